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

// A longer clip is searched, since the rounding of its keys' times grows with them.
enum { MOST_PATH_KEYS = 32768 };

// How a turn about the up axis acts on each float of a motion.
typedef struct path_ground {
    float has[MOTION_FLOATS];    // 1 for those that it changes
    float from_y[MOTION_FLOATS]; // the signs of a right angle, if it takes X to Y...
    float from_z[MOTION_FLOATS]; // ...or Z to X
} path_ground;

static const path_ground y_up_ground = {.has = {1, 0, 1, 0}, .from_z = {1, 0, -1, 0}};
static const path_ground z_up_ground = {.has = {1, 1, 0, 0}, .from_y = {-1, 1, 0, 0}};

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

snw_root_path snw_make_root_path(const snw_clip *clip, int64_t length, snw_arena *arena) {
    (void)arena;
    const snw_clip_info *info = &clip->info;
    int32_t count = info->root_key_count;
    snw_root_path path = {.clip = clip, .moves = count > 0};
    if (length == 0 || count < 2 || count > MOST_PATH_KEYS || !has_even_keys(info))
        return path;

    path.keys = info->root_keys;
    path.is_z_up = snw_is_z_up(info->skeleton->data.axes);
    path.keys_per_tick = (count - 1) / (double)length;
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
    // The clip has its last key twice, so even its very end has a key after it.
    const snw_root_key *a = &path->keys[(int64_t)from];
    const snw_root_key *b = &path->keys[(int64_t)to];
    float u = (float)(from - (double)(int64_t)from);
    float v = (float)(to - (double)(int64_t)to);
    path_turn back = path_turn_by((a[0].motion.yaw - a[1].motion.yaw) * u - a[0].motion.yaw);

    float ends[4][MOTION_FLOATS];
    memcpy(ends[0], &a[0].motion, sizeof(snw_motion));
    memcpy(ends[1], &a[1].motion, sizeof(snw_motion));
    memcpy(ends[2], &b[0].motion, sizeof(snw_motion));
    memcpy(ends[3], &b[1].motion, sizeof(snw_motion));
    float along[MOTION_FLOATS];
    for (int i = 0; i < MOTION_FLOATS; i++)
        along[i] = path_difference(ends[0][i], ends[1][i], u, ends[2][i], ends[3][i], v);

    // A turn mixes X with the ground's other axis, which one of these two swaps brings into its place.
    const float swapped_with_y[MOTION_FLOATS] = {along[1], along[0], along[3], along[2]};
    const float swapped_with_z[MOTION_FLOATS] = {along[2], along[3], along[0], along[1]};
    const path_ground *ground = path->is_z_up ? &z_up_ground : &y_up_ground;
    float total[MOTION_FLOATS] = {sum->translation.x, sum->translation.y, sum->translation.z, sum->yaw};
    for (int i = 0; i < MOTION_FLOATS; i++) {
        float across = swapped_with_y[i] * ground->from_y[i] + swapped_with_z[i] * ground->from_z[i];
        total[i] += (along[i] + across * back.sine + along[i] * ground->has[i] * back.cosine_less_one) * weight;
    }
    memcpy(sum, total, sizeof total); // in one store, or a caller that reads it whole would stall
}

bool snw_is_travel(const snw_skeleton *skeleton, snw_vec3 velocity) {
    const float slowest = 0.02f; // of the rig's size, in a second
    return snw_is_usable_vector(velocity) && snw_vec3_length(velocity) > slowest * skeleton->data.extent;
}

snw_vec3 snw_root_velocity(const snw_clip *clip) {
    enum { PIECES = 32 };
    const snw_clip_info *info = &clip->info;
    snw_axes axes = info->skeleton->data.axes;
    float start = info->loop_start < info->duration ? info->loop_start : 0;
    float seconds = info->duration - start;
    if (info->root_key_count == 0 || !(seconds > 1e-6f))
        return (snw_vec3){0};
    snw_motion first = snw_clip_root_motion(clip, start);
    float turn = snw_clip_root_motion(clip, info->duration).yaw - first.yaw;
    snw_vec3 from = first.translation;
    snw_vec3 travel = {0, 0, 0};
    for (int32_t i = 1; i <= PIECES; i++) {
        snw_vec3 to = snw_clip_root_motion(clip, start + seconds * (float)i / PIECES).translation;
        float yaw = first.yaw + turn * ((float)i - 0.5f) / PIECES;
        travel = snw_vec3_add(travel, snw_turn_about_up(snw_vec3_sub(to, from), -yaw, axes));
        from = to;
    }
    snw_vec3 velocity = snw_vec3_scale(snw_across(travel, snw_up_vector(axes)), 1 / seconds);
    return snw_is_travel(info->skeleton, velocity) ? velocity : (snw_vec3){0};
}
