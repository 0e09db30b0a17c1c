// Reading a curve's keys, and working out the tangents that the file leaves implicit.
#include "io/fbx/keys.h"

#include "sinew/limits.h"

// The straight lines from a key to its neighbours. A side without a neighbour has a length of zero.
typedef struct chords {
    double length_in, length_out, slope_in, slope_out;
} chords;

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

bool snw_fbx_apply_style(key_builder *builder, int32_t index, const key_style *style) {
    fbx_key *key = &builder->keys[index];
    chords c = chords_at(builder, index);
    float next_slope = 0, next_weight = FBX_PLAIN_WEIGHT;
    key->weight_out = FBX_PLAIN_WEIGHT;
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

bool snw_fbx_start_keys(key_builder *builder, int32_t count) {
    fbx_file *file = builder->document->file;
    if (count > SNW_MAX_KEYS)
        return snw_fbx_fail_limit(file, builder->record, "a curve has %d keys; the limit is %d", count, SNW_MAX_KEYS);
    builder->count = count;
    builder->keys = SNW_NEW(file->arena, fbx_key, count);
    return builder->keys || snw_fbx_fail_memory(file);
}

bool snw_fbx_place_key(key_builder *builder, int32_t index, double ticks, double value) {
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
        for (int32_t left = snw_fbx_integer_at(&runs, run); left > 0 && index < builder->count; left--)
            if (!snw_fbx_apply_style(builder, index++, &style))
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
    if (!snw_fbx_start_keys(&builder, times.count))
        return false;
    for (int32_t i = 0; i < times.count; i++)
        if (!snw_fbx_place_key(&builder, i, snw_fbx_at(&times, i), snw_fbx_at(&values, i)))
            return false;
    return apply_style_runs(&builder) && snw_fbx_finish_curve(&builder, out);
}
