// Reading a curve's keys, and working out the tangents that the file leaves implicit.
#include "io/fbx/keys.h"

#include "sinew/limits.h"

// The straight lines from a key to its neighbours. A side without a neighbour has a length of zero.
typedef struct chords {
    double length_in, length_out, slope_in, slope_out;
} chords;

// Moves on to the key after, whose chord in is the last one's chord out.
static inline chords chords_after(chords last, const fbx_key *key, bool has_next) {
    chords c = {.length_in = last.length_out, .slope_in = last.slope_out};
    if (has_next && key[1].time > key->time) {
        c.length_out = key[1].time - key->time;
        c.slope_out = ((double)key[1].value - key->value) / c.length_out;
    }
    return c;
}

// Past 500%, a bias also adds a slope of its own, which is how MotionBuilder stores steep automatic tangents.
static double excess_bias(double bias) {
    double excess = fabs(bias) / 100 - 5;
    return excess > 0 ? 40 * excess * excess : 0;
}

static double without_overshoot(double slope, const chords *c, const fbx_key *key) {
    double sign = slope < 0 ? -1 : 1;
    double room_in = key->weight_in > 0 ? sign * c->slope_in / key->weight_in : 0;
    double room_out = key->weight_out > 0 ? sign * c->slope_out / key->weight_out : 0;
    return sign * fmax(0, fmin(fabs(slope), fmin(room_in, room_out)));
}

static inline double inner_slope(const chords *c, const fbx_key *key, uint32_t flags, double bias) {
    if ((flags & KEY_FLAT_AT_EQUAL) && (c->slope_in == 0 || c->slope_out == 0))
        return 0;
    double slope = (c->slope_in + c->slope_out) / 2;
    if (flags & KEY_TIME_INDEPENDENT) {
        slope = (c->slope_in * c->length_in + c->slope_out * c->length_out) / (c->length_in + c->length_out);
    } else if (bias != 0) {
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

static bool mark_takes_next(key_builder *builder, int32_t first, int32_t count) {
    if (!builder->takes_next)
        builder->takes_next = SNW_NEW(builder->document->file->arena, bool, builder->count);
    if (!builder->takes_next)
        return snw_fbx_fail_memory(builder->document->file);
    for (int32_t i = first; i < first + count; i++)
        builder->takes_next[i] = true;
    return true;
}

// Gives the slope with which the segment arrives at the next key.
static inline float style_key(fbx_key *key, const chords *c, uint32_t flags, const float *data) {
    if (key->segment == FBX_STEP)
        return 0;
    if (key->segment == FBX_LINEAR)
        return key->slope_out = (float)c->slope_out;
    key->slope_out = data[0];
    if (flags & KEY_TCB) {
        set_tcb_slopes(key, c, data);
        return 0;
    }
    if (!(flags & KEY_USER))
        set_automatic_slopes(key, c, flags);
    return data[1];
}

bool snw_fbx_apply_style(key_builder *builder, int32_t first, int32_t count, const key_style *style) {
    uint32_t flags = style->flags;
    fbx_segment segment = flags & KEY_CONSTANT ? FBX_STEP : flags & KEY_CUBIC ? FBX_CUBIC : FBX_LINEAR;
    bool is_cubic = segment == FBX_CUBIC;
    float weight = is_cubic ? fminf(fmaxf(style->weight_out, 0), 1) : FBX_PLAIN_WEIGHT;
    float next_weight = is_cubic && !(flags & KEY_TCB) ? fminf(fmaxf(style->next_weight_in, 0), 1) : FBX_PLAIN_WEIGHT;
    fbx_key *key = &builder->keys[first], *last = &builder->keys[builder->count - 1];
    chords c = first > 0 ? chords_after((chords){0}, key - 1, true) : (chords){0};
    for (const fbx_key *end = SNW_END(key, count); key != end; key++) {
        c = chords_after(c, key, key < last);
        key->segment = segment;
        key->weight_out = weight;
        float next_slope = style_key(key, &c, flags, style->data);
        if (key < last) {
            key[1].slope_in = next_slope;
            key[1].weight_in = next_weight;
        }
    }
    return segment != FBX_STEP || !(flags & KEY_TAKES_NEXT) || mark_takes_next(builder, first, count);
}

bool snw_fbx_start_keys(key_builder *builder, int32_t count) {
    fbx_file *file = builder->document->file;
    if (count > SNW_MAX_KEYS)
        return snw_fbx_fail_limit(file, builder->record, "a curve has %d keys; the limit is %d", count, SNW_MAX_KEYS);
    builder->count = count;
    builder->keys = SNW_NEW(file->arena, fbx_key, count);
    return builder->keys || snw_fbx_fail_memory(file);
}

static inline bool place_key(key_builder *builder, int32_t index, double ticks, double value) {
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

bool snw_fbx_place_key(key_builder *builder, int32_t index, double ticks, double value) {
    return place_key(builder, index, ticks, value);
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

bool snw_fbx_finish_curve(key_builder *builder, fbx_curve **out) {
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
        if (!curve->varies)
            curve->varies =
                from->value != to->value || (from->segment == FBX_CUBIC && (from->slope_out != 0 || to->slope_in != 0));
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
    style.weight_out = style.flags & KEY_WEIGHTED_OUT ? (float)(words[2] & 0xffff) / 10000 : FBX_PLAIN_WEIGHT;
    style.next_weight_in = style.flags & KEY_WEIGHTED_NEXT_IN ? (float)(words[2] >> 16) / 10000 : FBX_PLAIN_WEIGHT;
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
        int32_t count = SNW_MIN(snw_fbx_integer_at(&runs, run), builder->count - index);
        if (count > 0 && !snw_fbx_apply_style(builder, index, count, &style))
            return false;
        index += SNW_MAX(count, 0);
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
    if (!snw_fbx_start_keys(&builder, times.count))
        return false;
    for (int32_t i = 0; i < times.count; i++)
        if (!place_key(&builder, i, snw_fbx_at(&times, i), snw_fbx_at(&values, i)))
            return false;
    return apply_style_runs(&builder) && snw_fbx_finish_curve(&builder, out);
}
