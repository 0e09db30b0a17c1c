// Building a curve from keys, and reading those of version 7. Its keys share their styles in runs: KeyAttrRefCount has
// the length of each run, KeyAttrFlags its flags, and KeyAttrDataFloat four words of data.
#include "io/fbx/keys.h"

#include "sinew/limits.h"

static bool mark_early_steps(key_builder *builder, int32_t first, int32_t count) {
    if (!builder->steps_early)
        builder->steps_early = SNW_NEW(builder->document->file->arena, bool, builder->count);
    if (!builder->steps_early)
        return snw_fbx_fail_memory(builder->document->file);
    for (int32_t i = first; i < first + count; i++)
        builder->steps_early[i] = true;
    return true;
}

bool snw_fbx_apply_style(key_builder *builder, int32_t first, int32_t count, const key_style *style) {
    snw_fbx_set_tangents(builder, first, count, style);
    if ((style->flags & KEY_CONSTANT) && (style->flags & KEY_STEPS_EARLY))
        return mark_early_steps(builder, first, count);
    return true;
}

bool snw_fbx_start_keys(key_builder *builder, int32_t count) {
    fbx_file *file = builder->document->file;
    if (count > SNW_MAX_KEYS)
        return snw_fbx_fail_limit(file, builder->record, "a curve has %d keys; the limit is %d", count, SNW_MAX_KEYS);
    builder->count = count;
    builder->keys = SNW_NEW(file->arena, fbx_key, count);
    if (!builder->keys)
        return snw_fbx_fail_memory(file);
    return true;
}

// Inline, since this file calls it for every key of a capture.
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

// A key that steps early still has its own value at its own time. That is two ordinary steps, a moment apart.
static bool split_early_steps(key_builder *builder) {
    const double moment = 1e-4;
    fbx_key *keys = SNW_NEW(builder->document->file->arena, fbx_key, 2 * builder->count);
    if (!keys)
        return snw_fbx_fail_memory(builder->document->file);
    int32_t count = 0;
    for (int32_t i = 0; i < builder->count; i++) {
        const fbx_key *key = &builder->keys[i];
        keys[count++] = *key;
        if (builder->steps_early[i] && i + 1 < builder->count && key->time + moment < key[1].time)
            keys[count++] = (fbx_key){.time = key->time + moment, .value = key[1].value, .interpolation = FBX_STEP};
    }
    builder->keys = keys;
    builder->count = count;
    return true;
}

static fbx_extrapolation read_extrapolation(const fbx_record *record) {
    int32_t mode = snw_fbx_to_integer(snw_fbx_number(snw_fbx_child(record, "Type"), 0, 0));
    int32_t cycles = snw_fbx_to_integer(snw_fbx_number(snw_fbx_child(record, "Repetition"), 0, -1));
    fbx_extrapolation extrapolation = {.mode = FBX_HOLD, .cycles = cycles < 0 ? (double)INFINITY : cycles};
    bool is_cyclic = mode == FBX_REPEAT || mode == FBX_MIRROR || mode == FBX_ACCUMULATE;
    if (mode == FBX_KEEP_SLOPE || (is_cyclic && cycles != 0))
        extrapolation.mode = (fbx_extrapolation_mode)mode;
    return extrapolation;
}

static bool segment_varies(const fbx_key *from, const fbx_key *to) {
    if (from->value != to->value)
        return true;
    return from->interpolation == FBX_CUBIC && (from->slope_out != 0 || to->slope_in != 0);
}

bool snw_fbx_finish_curve(key_builder *builder, fbx_curve **out) {
    fbx_file *file = builder->document->file;
    if (builder->steps_early && !split_early_steps(builder))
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
            curve->varies = segment_varies(from, to);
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
    bool file_writes_bits = !file->is_binary && file->version >= 7200;
    if (file_writes_bits && number == floor(number) && fabs(number) <= UINT32_MAX)
        return (uint32_t)(int64_t)number;
    float single = (float)number;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static key_style read_style(const fbx_file *file, const fbx_array *flags, const fbx_array *data, int32_t index) {
    key_style style = {.flags = (uint32_t)snw_fbx_integer_at(flags, index),
                       .weight_out = FBX_PLAIN_WEIGHT,
                       .next_weight_in = FBX_PLAIN_WEIGHT};
    uint32_t words[3];
    for (int32_t i = 0; i < 3; i++)
        words[i] = attribute_bits(file, data, 4 * index + i);
    memcpy(style.data, words, sizeof words);
    // The third word is also two weights of 16 bits each, in ten-thousandths.
    if (style.flags & KEY_WEIGHTED_OUT)
        style.weight_out = (float)(words[2] & 0xffff) / 10000;
    if (style.flags & KEY_WEIGHTED_NEXT_IN)
        style.next_weight_in = (float)(words[2] >> 16) / 10000;
    return style;
}

static bool apply_style_runs(key_builder *builder) {
    fbx_file *file = builder->document->file;
    fbx_array flags, data, runs;
    if (!snw_fbx_array(file, builder->record, "KeyAttrFlags", &flags) ||
        !snw_fbx_array(file, builder->record, "KeyAttrDataFloat", &data) ||
        !snw_fbx_array(file, builder->record, "KeyAttrRefCount", &runs))
        return false;
    int32_t run_count = SNW_MIN(runs.count, SNW_MIN(flags.count, data.count / 4));
    int32_t index = 0;
    for (int32_t run = 0; run < run_count; run++) {
        key_style style = read_style(file, &flags, &data, run);
        int32_t count = SNW_MIN(snw_fbx_integer_at(&runs, run), builder->count - index);
        if (count <= 0)
            continue;
        if (!snw_fbx_apply_style(builder, index, count, &style))
            return false;
        index += count;
    }
    if (index != builder->count)
        return snw_fbx_fail(file, builder->record, "a curve has %d keys, but attributes for %d", builder->count, index);
    return true;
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
