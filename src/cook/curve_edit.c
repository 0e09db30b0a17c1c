#include "cook/curve_edit.h"

#include "core/names.h"

// How many keys are at or before a time.
static int32_t keys_until(const snw_clip_curve *curve, float time) {
    int32_t count = 0;
    while (count < curve->key_count && curve->keys[count].time <= time)
        count++;
    return count;
}

static float curve_value(const snw_clip_curve *curve, float time) {
    int32_t next = keys_until(curve, time);
    if (next == 0)
        return curve->keys[0].value;
    snw_curve_key before = curve->keys[next - 1];
    if (next == curve->key_count)
        return before.value;
    snw_curve_key after = curve->keys[next];
    double u = ((double)time - before.time) / ((double)after.time - before.time);
    return (float)(before.value + ((double)after.value - before.value) * u);
}

bool snw_trim_curve(snw_clip_curve *curve, float start, float end, snw_arena *arena) {
    int32_t first = keys_until(curve, start);
    int32_t past = keys_until(curve, end);
    snw_curve_key *keys = SNW_NEW(arena, snw_curve_key, past - first + 2);
    if (!keys)
        return false;

    // A curve holds its ends, so a cut needs a key only where it takes some away.
    int32_t count = 0;
    if (first > 0)
        keys[count++] = (snw_curve_key){.time = 0, .value = curve_value(curve, start)};
    for (int32_t k = first; k < past; k++)
        keys[count++] = (snw_curve_key){.time = curve->keys[k].time - start, .value = curve->keys[k].value};
    bool has_key_at_end = past > 0 && curve->keys[past - 1].time == end;
    if (past < curve->key_count && !has_key_at_end)
        keys[count++] = (snw_curve_key){.time = end - start, .value = curve_value(curve, end)};
    curve->keys = keys;
    curve->key_count = count;
    return true;
}

bool snw_override_curves(snw_clip_info *info, const snw_clip_curve *curves, int32_t count, snw_arena *arena) {
    if (count == 0)
        return true;
    snw_clip_curve *merged = SNW_NEW(arena, snw_clip_curve, info->curve_count + count);
    if (!merged)
        return false;
    snw_name_table own = {0};
    for (int32_t i = 0; i < info->curve_count; i++) {
        merged[i] = info->curves[i];
        if (!snw_name_table_add(&own, arena, merged[i].name, i))
            return false;
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t index = snw_name_table_find(&own, curves[i].name);
        if (index == SNW_NONE)
            index = info->curve_count++;
        merged[index] = curves[i];
    }
    info->curves = merged;
    return true;
}
