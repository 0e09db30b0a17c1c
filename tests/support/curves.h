// Reading a clip's curves in tests.
#ifndef TESTS_CURVES_H
#define TESTS_CURVES_H

#include "support/support.h"

static inline const snw_clip_curve *curve_of(const snw_clip *clip, const char *name) {
    const snw_clip_info *info = snw_clip_data(clip);
    for (int32_t i = 0; i < info->curve_count; i++)
        if (strcmp(info->curves[i].name, name) == 0)
            return &info->curves[i];
    fail_msg("no curve \"%s\"", name);
    abort();
}

static inline float curve_at(const snw_clip *clip, const char *name, float time) {
    const snw_clip_curve *curve = curve_of(clip, name);
    const snw_curve_key *keys = curve->keys;
    int32_t next = 0;
    while (next < curve->key_count && keys[next].time <= time)
        next++;
    if (next == 0 || next == curve->key_count)
        return keys[next == 0 ? 0 : next - 1].value;
    float u = (time - keys[next - 1].time) / (keys[next].time - keys[next - 1].time);
    return keys[next - 1].value + (keys[next].value - keys[next - 1].value) * u;
}

// Exactly these keys, as in expect_keys(clip, "grip", {0, 1}, {2, 0}).
#define expect_keys(clip, name, ...)                             \
    do {                                                         \
        const snw_curve_key wanted[] = {__VA_ARGS__};            \
        const snw_clip_curve *found = curve_of(clip, name);      \
        assert_int_equal(found->key_count, COUNT(wanted));       \
        assert_memory_equal(found->keys, wanted, sizeof wanted); \
    } while (0)

#endif
