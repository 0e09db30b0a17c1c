// Reading a curve's keys from either generation of the format, and working out the tangents that it leaves implicit.
#include "io/fbx/curves.h"

#include "core/number.h"

enum {
    KEY_CONSTANT = 0x2,
    KEY_LINEAR = 0x4,
    KEY_CUBIC = 0x8,
    KEY_TAKES_NEXT = 0x100, // on a constant key
    KEY_TCB = 0x200,
    KEY_USER = 0x400,
    KEY_FLAT_AT_EQUAL = 0x1000,
    KEY_TIME_INDEPENDENT = 0x2000,
    KEY_NO_OVERSHOOT = 0x4000,
    KEY_WEIGHTED_OUT = 0x1000000,
    KEY_WEIGHTED_NEXT_IN = 0x2000000,
};

// What the file says of a key and the segment after it.
typedef struct key_style {
    uint32_t flags;
    float data[3]; // this slope and the next key's; their biases if automatic; or tension, continuity and bias
    float weight_out, next_weight_in;
} key_style;

typedef struct key_builder {
    fbx_document *document;
    const fbx_record *record;
    fbx_key *keys;
    int32_t count;
    bool *takes_next; // NULL until some key does
} key_builder;

// The straight lines from a key to its neighbours. A side without a neighbour has a length of zero.
typedef struct chords {
    double length_in, length_out, slope_in, slope_out;
} chords;

static const float third = 1.0f / 3;

static chords chords_at(const key_builder *builder, int32_t index) {
    const fbx_key *key = &builder->keys[index];
    chords c = {0};
    if (index > 0 && key->time > key[-1].time) {
        c.length_in = key->time - key[-1].time;
        c.slope_in = ((double)key->value - key[-1].value) / c.length_in;
    }
    if (index + 1 < builder->count && key[1].time > key->time) {
        c.length_out = key[1].time - key->time;
        c.slope_out = ((double)key[1].value - key->value) / c.length_out;
    }
    return c;
}

// Past 500%, a bias also adds a slope of its own, which is how MotionBuilder stores steep automatic tangents.
static double excess_bias(double bias) {
    double excess = fmax(fabs(bias) / 100 - 5, 0);
    return 40 * excess * excess;
}

static double without_overshoot(double slope, const chords *c, const fbx_key *key) {
    double sign = slope < 0 ? -1 : 1;
    double room_in = key->weight_in > 0 ? sign * c->slope_in / key->weight_in : 0;
    double room_out = key->weight_out > 0 ? sign * c->slope_out / key->weight_out : 0;
    return sign * fmax(0, fmin(fabs(slope), fmin(room_in, room_out)));
}

static double inner_slope(const chords *c, const fbx_key *key, uint32_t flags, double bias) {
    if ((flags & KEY_FLAT_AT_EQUAL) && (c->slope_in == 0 || c->slope_out == 0))
        return 0;
    double slope = (c->slope_in * c->length_in + c->slope_out * c->length_out) / (c->length_in + c->length_out);
    if (!(flags & KEY_TIME_INDEPENDENT)) {
        slope = (c->slope_in + c->slope_out) / 2;
        double pull = (bias > 0 ? c->slope_out : c->slope_in) - slope;
        slope += pull * fabs(bias) / 100 + copysign(excess_bias(bias), fabs(pull) > 1e-5 ? pull : bias);
    }
    return flags & KEY_NO_OVERSHOOT ? without_overshoot(slope, c, key) : slope;
}

static double end_slope(double chord, uint32_t flags, double bias) {
    if ((flags & KEY_NO_OVERSHOOT) || ((flags & KEY_FLAT_AT_EQUAL) && chord == 0))
        return 0;
    return flags & KEY_TIME_INDEPENDENT ? chord : chord + copysign(excess_bias(bias), bias);
}

static void set_automatic_slopes(fbx_key *key, const chords *c, uint32_t flags) {
    double bias_in = -key->slope_in, bias_out = key->slope_out;
    if (c->length_in > 0 && c->length_out > 0) {
        key->slope_in = (float)inner_slope(c, key, flags, bias_in);
        key->slope_out = bias_in == bias_out ? key->slope_in : (float)inner_slope(c, key, flags, bias_out);
    } else if (c->length_in > 0) {
        key->slope_in = key->slope_out = (float)end_slope(c->slope_in, flags, bias_in);
    } else {
        key->slope_in = key->slope_out = c->length_out > 0 ? (float)end_slope(c->slope_out, flags, bias_out) : 0;
    }
}

// Kochanek and Bartels' tangents.
static void set_tcb_slopes(fbx_key *key, const chords *c, const float *parameters) {
    double tension = parameters[0], continuity = parameters[1], bias = parameters[2];
    double share = (1 - tension) * (c->length_in > 0 && c->length_out > 0 ? 0.5 : 1);
    double behind = share * (1 + bias) * c->slope_in, ahead = share * (1 - bias) * c->slope_out;
    key->slope_in = (float)(behind * (1 - continuity) + ahead * (1 + continuity));
    key->slope_out = (float)(behind * (1 + continuity) + ahead * (1 - continuity));
}

static bool mark_takes_next(key_builder *builder, int32_t index) {
    if (!builder->takes_next)
        builder->takes_next = SNW_NEW(builder->document->file->arena, bool, builder->count);
    if (!builder->takes_next)
        return snw_fbx_fail_memory(builder->document->file);
    builder->takes_next[index] = true;
    return true;
}

// Keys are styled in order, after every time and value is known.
static bool apply_style(key_builder *builder, int32_t index, const key_style *style) {
    fbx_key *key = &builder->keys[index];
    chords c = chords_at(builder, index);
    float next_slope = 0, next_weight = third;
    key->weight_out = third;
    if (style->flags & KEY_CONSTANT) {
        key->segment = FBX_STEP;
        if ((style->flags & KEY_TAKES_NEXT) && !mark_takes_next(builder, index))
            return false;
    } else if (style->flags & KEY_CUBIC) {
        key->segment = FBX_CUBIC;
        key->weight_out = fminf(fmaxf(style->weight_out, 0), 1);
        key->slope_out = style->data[0];
        if (style->flags & KEY_TCB) {
            set_tcb_slopes(key, &c, style->data);
        } else {
            next_slope = style->data[1];
            next_weight = fminf(fmaxf(style->next_weight_in, 0), 1);
            if (!(style->flags & KEY_USER))
                set_automatic_slopes(key, &c, style->flags);
        }
    } else {
        key->slope_out = next_slope = (float)c.slope_out;
    }
    if (index + 1 < builder->count) {
        key[1].slope_in = next_slope;
        key[1].weight_in = next_weight;
    }
    return true;
}

static bool start_keys(key_builder *builder, int32_t count) {
    fbx_file *file = builder->document->file;
    if (count > SNW_MAX_KEYS)
        return snw_fbx_fail_limit(file, builder->record, "a curve has %d keys; the limit is %d", count, SNW_MAX_KEYS);
    builder->count = count;
    builder->keys = SNW_NEW(file->arena, fbx_key, count);
    return builder->keys || snw_fbx_fail_memory(file);
}

static bool place_key(key_builder *builder, int32_t index, double ticks, double value) {
    fbx_file *file = builder->document->file;
    fbx_key *key = &builder->keys[index];
    if (!(fabs(ticks) <= 1e19) || !(fabs(value) <= SNW_MAX_MAGNITUDE))
        return snw_fbx_fail(file, builder->record, "key %d of a curve is too large or not a number", index);
    key->time = ticks / builder->document->ticks_per_second;
    key->value = (float)value;
    if (index > 0 && key->time < key[-1].time)
        return snw_fbx_fail(file, builder->record, "key %d of a curve is earlier than the one before it", index);
    return true;
}

// A key that takes the next value still has its own at its own time. That is two ordinary steps, a moment apart.
static bool split_early_steps(key_builder *builder) {
    const double moment = 1e-4;
    fbx_key *keys = SNW_NEW(builder->document->file->arena, fbx_key, 2 * builder->count);
    if (!keys)
        return snw_fbx_fail_memory(builder->document->file);
    int32_t count = 0;
    for (int32_t i = 0; i < builder->count; i++) {
        const fbx_key *key = &builder->keys[i];
        keys[count++] = *key;
        if (builder->takes_next[i] && i + 1 < builder->count && key->time + moment < key[1].time)
            keys[count++] = (fbx_key){.time = key->time + moment, .value = key[1].value, .segment = FBX_STEP};
    }
    builder->keys = keys;
    builder->count = count;
    return true;
}

static fbx_extrapolation read_extrapolation(const fbx_record *record) {
    int32_t mode = snw_fbx_to_integer(snw_fbx_number(snw_fbx_child(record, "Type"), 0, 0));
    int32_t cycles = snw_fbx_to_integer(snw_fbx_number(snw_fbx_child(record, "Repetition"), 0, -1));
    bool repeats = (mode == FBX_REPEAT || mode == FBX_MIRROR || mode == FBX_ACCUMULATE) && cycles != 0;
    return (fbx_extrapolation){repeats || mode == FBX_KEEP_SLOPE ? (fbx_extension)mode : FBX_HOLD,
                               cycles < 0 ? (double)INFINITY : cycles};
}

static bool finish_curve(key_builder *builder, fbx_curve **out) {
    fbx_file *file = builder->document->file;
    if (builder->takes_next && !split_early_steps(builder))
        return false;
    fbx_curve *curve = SNW_NEW(file->arena, fbx_curve, 1);
    if (!curve)
        return snw_fbx_fail_memory(file);
    curve->keys = builder->keys;
    curve->key_count = builder->count;
    curve->before = read_extrapolation(snw_fbx_child(builder->record, "Pre-Extrapolation"));
    curve->after = read_extrapolation(snw_fbx_child(builder->record, "Post-Extrapolation"));
    for (int32_t i = 0; i + 1 < curve->key_count; i++) {
        const fbx_key *from = &curve->keys[i], *to = from + 1;
        if (!isfinite(from->slope_out) || !isfinite(to->slope_in))
            return snw_fbx_fail(file, builder->record, "a tangent after key %d of a curve is not a number", i);
        curve->varies |= from->value != to->value;
        curve->varies |= from->segment == FBX_CUBIC && (from->slope_out != 0 || to->slope_in != 0);
    }
    *out = curve;
    return true;
}

// Some of these words are not floats at all, so text from version 7.2 on has the bits of each as an integer.
static uint32_t attribute_bits(const fbx_file *file, const fbx_array *data, int32_t index) {
    uint32_t bits;
    if (data->type == FBX_FLOAT_ARRAY || data->type == FBX_INT32_ARRAY) {
        memcpy(&bits, data->bytes + (size_t)index * sizeof bits, sizeof bits);
        return bits;
    }
    double number = snw_fbx_at(data, index);
    if (!file->is_binary && file->version >= 7200 && number == floor(number) && fabs(number) <= UINT32_MAX)
        return (uint32_t)(int64_t)number;
    float single = (float)number;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static key_style read_style(const fbx_file *file, const fbx_array *flags, const fbx_array *data, int32_t index) {
    key_style style = {.flags = (uint32_t)snw_fbx_integer_at(flags, index)};
    uint32_t words[3];
    for (int32_t i = 0; i < 3; i++)
        words[i] = attribute_bits(file, data, 4 * index + i);
    memcpy(style.data, words, sizeof words);
    style.weight_out = style.flags & KEY_WEIGHTED_OUT ? (float)(words[2] & 0xffff) / 10000 : third;
    style.next_weight_in = style.flags & KEY_WEIGHTED_NEXT_IN ? (float)(words[2] >> 16) / 10000 : third;
    return style;
}

static bool apply_style_runs(key_builder *builder) {
    fbx_file *file = builder->document->file;
    fbx_array flags, data, runs;
    if (!snw_fbx_array(file, builder->record, "KeyAttrFlags", &flags) ||
        !snw_fbx_array(file, builder->record, "KeyAttrDataFloat", &data) ||
        !snw_fbx_array(file, builder->record, "KeyAttrRefCount", &runs))
        return false;
    int32_t run_count = SNW_MIN(runs.count, SNW_MIN(flags.count, data.count / 4)), index = 0;
    for (int32_t run = 0; run < run_count; run++) {
        key_style style = read_style(file, &flags, &data, run);
        for (int32_t left = snw_fbx_integer_at(&runs, run); left > 0 && index < builder->count; left--)
            if (!apply_style(builder, index++, &style))
                return false;
    }
    return index == builder->count ||
           snw_fbx_fail(file, builder->record, "a curve has %d keys, but attributes for %d", builder->count, index);
}

bool snw_fbx_read_curve(fbx_document *document, const fbx_record *record, fbx_curve **out) {
    fbx_file *file = document->file;
    key_builder builder = {.document = document, .record = record};
    fbx_array times, values;
    *out = NULL;
    if (!snw_fbx_array(file, record, "KeyTime", &times) || !snw_fbx_array(file, record, "KeyValueFloat", &values))
        return false;
    if (times.count != values.count)
        return snw_fbx_fail(file, record, "a curve has %d times, but %d values", times.count, values.count);
    if (times.count == 0)
        return true;
    if (!start_keys(&builder, times.count))
        return false;
    for (int32_t i = 0; i < times.count; i++)
        if (!place_key(&builder, i, snw_fbx_at(&times, i), snw_fbx_at(&values, i)))
            return false;
    return apply_style_runs(&builder) && finish_curve(&builder, out);
}

// Before version 7, keys are one run of numbers and letters, in which each letter says what follows it.
typedef struct key_stream {
    fbx_array items;
    int32_t at, version;
    bool is_broken, has_unknown_tangent;
} key_stream;

static double next_number(key_stream *stream) {
    stream->is_broken |= stream->at == stream->items.count;
    return stream->is_broken ? 0 : snw_fbx_at(&stream->items, stream->at++);
}

static int32_t next_letter(key_stream *stream) {
    return snw_fbx_to_integer(next_number(stream));
}

static void read_legacy_weights(key_stream *stream, key_style *style) {
    int32_t letter = next_letter(stream);
    if (letter == 'a' || letter == 'r')
        style->weight_out = (float)next_number(stream);
    if (letter == 'a' || letter == 'l')
        style->next_weight_in = (float)next_number(stream);
    stream->is_broken |= letter != 'a' && letter != 'r' && letter != 'l' && letter != 'n' && letter != 'c';
}

static void read_legacy_tangent(key_stream *stream, key_style *style) {
    int32_t letter = next_letter(stream), weight_groups = 1, skipped = 0;
    bool is_latest = stream->version >= 4005;
    style->flags = KEY_CUBIC | KEY_NO_OVERSHOOT | KEY_TIME_INDEPENDENT;
    switch (letter) {
    case 's':
    case 'b':
        style->flags = KEY_CUBIC | KEY_USER;
        style->data[0] = (float)next_number(stream);
        style->data[1] = (float)next_number(stream);
        weight_groups = stream->version != 4003;
        break;
    case 'a':
        weight_groups = is_latest;
        break;
    case 'p':
    case 'q':
        skipped = 2;
        weight_groups += is_latest;
        break;
    case 't':
        skipped = 3;
        weight_groups = 0;
        break;
    case 'd':
        skipped = 1;
        break;
    default:
        stream->is_broken = true;
    }
    while (skipped-- > 0)
        stream->has_unknown_tangent |= fabs(next_number(stream)) > 1e-20;
    while (weight_groups-- > 0)
        read_legacy_weights(stream, style);
}

static key_style read_legacy_style(key_stream *stream) {
    key_style style = {.flags = KEY_LINEAR, .weight_out = third, .next_weight_in = third};
    int32_t letter = next_letter(stream);
    if (letter == 'U')
        read_legacy_tangent(stream, &style);
    else if (letter == 'C')
        style.flags =
            stream->version >= 4004 && next_letter(stream) == 'n' ? KEY_CONSTANT | KEY_TAKES_NEXT : KEY_CONSTANT;
    else
        stream->is_broken |= letter != 'L';
    return style;
}

bool snw_fbx_read_legacy_curve(fbx_document *document, const fbx_record *record, const char *owner, fbx_curve **out) {
    fbx_file *file = document->file;
    key_builder builder = {.document = document, .record = record};
    key_stream stream = {.version = snw_fbx_to_integer(snw_fbx_number(snw_fbx_child(record, "KeyVer"), 0, 4005))};
    int32_t count = snw_fbx_to_integer(snw_fbx_number(snw_fbx_child(record, "KeyCount"), 0, 0));
    *out = NULL;
    if (!snw_fbx_array(file, record, "Key", &stream.items))
        return false;
    if (stream.items.count == 0)
        return true;
    if (count <= 0 || count > stream.items.count / 3)
        return snw_fbx_fail(file, record, "a curve's KeyCount of %d does not match its keys", count);
    if (!start_keys(&builder, count))
        return false;
    key_style previous = {0};
    for (int32_t i = 0; i < count; i++) {
        double ticks = next_number(&stream), value = next_number(&stream);
        key_style style = read_legacy_style(&stream);
        if (stream.is_broken)
            return snw_fbx_fail(file, record, "key %d of a curve is incomplete or of an unknown kind", i);
        if (!place_key(&builder, i, ticks, value) || (i > 0 && !apply_style(&builder, i - 1, &previous)))
            return false;
        previous = style;
    }
    if (stream.at != stream.items.count)
        return snw_fbx_fail(file, record, "a curve has more keys than its KeyCount of %d", count);
    if (stream.has_unknown_tangent)
        snw_fbx_unsupported(document, "TCB and biased tangents in version 6", owner, "automatic tangents are used");
    return apply_style(&builder, count - 1, &previous) && finish_curve(&builder, out);
}
