#include "graph/root_path.h"

#include "asset/clip.h"
#include "core/assert.h"
#include "core/ticks.h"
#include "pose/motion.h"

#include <string.h>

// A motion as an array, in which a compiler can see a vector.
enum { MOTION_FLOATS = 4, MOTION_YAW = 3 };
_Static_assert(sizeof(snw_motion) == MOTION_FLOATS * sizeof(float) &&
                   offsetof(snw_motion, yaw) == MOTION_YAW * sizeof(float),
               "a motion is a translation and then a yaw");

// A longer clip is searched, so that no set holds a second copy of minutes of keys.
enum { MOST_PATH_KEYS = 4096 };

typedef struct snw_path_key {
    float motion[MOTION_FLOATS];
    float across[MOTION_FLOATS]; // its travel over the ground, turned by a right angle
} snw_path_key;

static bool has_even_keys(const snw_clip_info *info) {
    const double float_rounding = 2.4e-7;
    int32_t last = info->root_key_count - 1;
    for (int32_t i = 0; i <= last; i++) {
        double even = (double)info->duration * i / last;
        if (fabs(info->root_keys[i].time - even) > even * float_rounding)
            return false;
    }
    return true;
}

static snw_path_key make_path_key(snw_motion motion, bool is_z_up) {
    snw_vec3 at = motion.translation;
    if (is_z_up)
        return (snw_path_key){.motion = {at.x, at.y, at.z, motion.yaw}, .across = {-at.y, at.x, 0, 0}};
    return (snw_path_key){.motion = {at.x, at.y, at.z, motion.yaw}, .across = {at.z, 0, -at.x, 0}};
}

snw_root_path snw_make_root_path(const snw_clip *clip, int64_t length, snw_arena *arena) {
    const snw_clip_info *info = &clip->info;
    int32_t count = info->root_key_count;
    snw_root_path path = {.clip = clip, .moves = count > 0};
    if (length == 0 || count < 2 || count > MOST_PATH_KEYS || !has_even_keys(info))
        return path;

    // The last key is there twice, so that the clip's very end has a key after it.
    bool is_z_up = snw_is_z_up(info->skeleton->data.axes);
    snw_path_key *keys = SNW_NEW(arena, snw_path_key, count + 1);
    for (int32_t i = 0; keys && i <= count; i++)
        keys[i] = make_path_key(info->root_keys[SNW_MIN(i, count - 1)].motion, is_z_up);
    path.keys = keys;
    path.keys_per_tick = (count - 1) / (double)length;
    path.on_ground[0] = 1;
    path.on_ground[is_z_up ? 1 : 2] = 1;
    return path;
}

static snw_motion search_motion(const snw_clip *clip, double from, double to) {
    snw_motion start = snw_clip_root_motion(clip, (float)(from * snw_seconds(1)));
    snw_motion end = snw_clip_root_motion(clip, (float)(to * snw_seconds(1)));
    return snw_motion_between(start, end, clip->info.skeleton->data.axes);
}

typedef struct path_turn {
    float sine;
    float cosine_less_one;
} path_turn;

// Within an eighth of a circle, short Taylor series in float are good enough. Their terms are grouped so that few wait
// for one another.
static path_turn path_turn_by(float yaw) {
    const float least_yaw = 1e-8f; // the powers of anything less would be denormal
    if (fabsf(yaw) < least_yaw)
        return (path_turn){.sine = 0};
    if (fabsf(yaw) > SNW_PI / 4)
        return (path_turn){.sine = snw_sin(yaw), .cosine_less_one = snw_cos(yaw) - 1};
    float s = yaw * yaw;
    float sine_tail = (-1 / 6.0f + s * (1 / 120.0f)) + s * s * (-1 / 5040.0f + s * (1 / 362880.0f));
    float cosine_tail = (-1 / 2.0f + s * (1 / 24.0f)) + s * s * (-1 / 720.0f + s * (1 / 40320.0f));
    return (path_turn){.sine = yaw + yaw * s * sine_tail, .cosine_less_one = s * cosine_tail};
}

// From `u` of the way between two values to `v` of the way between two others.
static float path_difference(float a, float after_a, float u, float b, float after_b, float v) {
    return (b - a) + ((after_b - b) * v - (after_a - a) * u);
}

void snw_add_path_motion(snw_motion *sum, const snw_root_path *path, double from, double to, float weight) {
    if (!path->keys) {
        snw_add_motion(sum, search_motion(path->clip, from, to), weight);
        return;
    }
    from *= path->keys_per_tick;
    to *= path->keys_per_tick;
    SNW_ASSERT(SNW_MIN(from, to) >= 0 && SNW_MAX(from, to) < path->clip->info.root_key_count);
    const snw_path_key *a = &path->keys[(int64_t)from];
    const snw_path_key *b = &path->keys[(int64_t)to];
    float u = (float)(from - (double)(int64_t)from);
    float v = (float)(to - (double)(int64_t)to);
    path_turn back = path_turn_by((a[0].motion[MOTION_YAW] - a[1].motion[MOTION_YAW]) * u - a[0].motion[MOTION_YAW]);

    float total[MOTION_FLOATS] = {sum->translation.x, sum->translation.y, sum->translation.z, sum->yaw};
    for (int i = 0; i < MOTION_FLOATS; i++) {
        float along = path_difference(a[0].motion[i], a[1].motion[i], u, b[0].motion[i], b[1].motion[i], v);
        float across = path_difference(a[0].across[i], a[1].across[i], u, b[0].across[i], b[1].across[i], v);
        total[i] += (along + across * back.sine + along * path->on_ground[i] * back.cosine_less_one) * weight;
    }
    memcpy(sum, total, sizeof total); // in one store, or a caller that reads it whole would stall
}
