// Finding when a biped's feet are planted: a foot is if it is low, and its heel or toes keep still on the ground.
//
// Neither can be taken at face value. A capture's floor is wherever its feet happen to rest, and under a clip that
// walks in place the ground moves. So both are first estimated from the clip, by percentiles, which a few wild keys
// cannot sway.
#include "cook/footfalls.h"

#include "pose/motion.h"

#include <stdlib.h>

// In seconds: the most between two keys, and the least that counts as a contact.
#define LONGEST_INTERVAL 0.02f
#define SHORTEST_CONTACT 0.04f

// In leg lengths.
#define LOW_HEIGHT 0.05f    // a point this near to its floor may be planted
#define HIGHEST_FLOOR 0.2f  // toes that stay this far over the rig's own floor are in the air
#define TIPTOE_HEIGHT 0.08f // a heel that stays this far up has not come down
#define LOOP_GAP 0.04f      // the feet of a loop end this near to where they began, both together

// In leg lengths a second: a point is still below the first, and the ground moves above the second.
#define STILL_SPEED 0.4f
#define SLOWEST_GROUND 0.15f

// A walk in place is keyed by eye, and its feet keep to the ground's speed only to this share of it.
#define GROUND_SPEED_SLACK 0.5f

// A point is taken to be on its floor for at least this share of a clip, in percent.
enum { FLOOR_PERCENTILE = 12, MEDIAN = 50 };

static int32_t intervals_between(float from, float to) {
    return (int32_t)((to - from) / LONGEST_INTERVAL) + 1;
}

float *snw_contact_times(const snw_clip *clip, snw_arena *arena, int32_t *count) {
    int32_t key_count;
    const float *keys = snw_gather_key_times(clip, arena, &key_count);
    if (!keys)
        return NULL;
    int32_t capacity = 1;
    for (int32_t k = 1; k < key_count; k++)
        capacity += intervals_between(keys[k - 1], keys[k]);
    float *times = SNW_NEW(arena, float, capacity);
    if (!times)
        return NULL;
    times[0] = keys[0];
    int32_t kept = 1;
    for (int32_t k = 1; k < key_count; k++) {
        int32_t intervals = intervals_between(keys[k - 1], keys[k]);
        // Counting back from the key makes the last of them the key itself, exactly.
        for (int32_t left = intervals - 1; left >= 0; left--) {
            float time = keys[k] - (keys[k] - keys[k - 1]) * (float)left / (float)intervals;
            if (time > times[kept - 1])
                times[kept++] = time;
        }
    }
    *count = kept;
    return times;
}

static snw_vec3 ankle_place(const snw_humanoid *body, int32_t side, const snw_pose *pose) {
    snw_limb leg = snw_get_limb(body, side, SNW_UPPER_LEG);
    if (leg.end != SNW_NONE)
        return snw_upright_position(body, pose, leg.end);
    snw_matrix last = snw_pose_model_matrix(pose, snw_last_joint(leg));
    return snw_quat_rotate(body->upright, snw_matrix_point(&last, body->tips[side][1]));
}

void snw_read_foot(const snw_humanoid *body, int32_t side, const snw_pose *pose, const snw_matrix *root,
                   snw_vec3 points[SNW_FOOT_POINTS]) {
    int32_t toes = snw_part(body, side, SNW_TOES);
    points[SNW_AT_ANKLE] = snw_matrix_point(root, ankle_place(body, side, pose));
    points[SNW_AT_TOES] = points[SNW_AT_ANKLE];
    if (toes != SNW_NONE)
        points[SNW_AT_TOES] = snw_matrix_point(root, snw_upright_position(body, pose, toes));
}

static void sample_feet(const snw_clip *clip, const snw_humanoid *body, snw_pose *pose, snw_footfalls *falls) {
    for (int32_t k = 0; k < falls->count; k++) {
        snw_matrix root = snw_motion_matrix(snw_clip_root_motion(clip, falls->times[k]), body->skeleton->data.axes);
        snw_clip_sample(clip, falls->times[k], pose);
        for (int32_t side = 0; side < 2; side++)
            snw_read_foot(body, side, pose, &root, falls->keys[side][k].points);
    }
}

static snw_vec3 hips_to_foot(const snw_clip *clip, const snw_humanoid *body, int32_t side, float time, snw_pose *pose) {
    snw_clip_sample(clip, time, pose);
    return snw_vec3_sub(ankle_place(body, side, pose), snw_upright_position(body, pose, body->joints[SNW_HIPS]));
}

// Whether the feet end where they began, as seen from the hips.
static bool seems_to_loop(const snw_clip *clip, const snw_humanoid *body, snw_pose *pose, const snw_footfalls *falls) {
    if (falls->count <= 2)
        return false;
    float gap = 0;
    for (int32_t side = 0; side < 2; side++) {
        snw_vec3 first = hips_to_foot(clip, body, side, falls->times[0], pose);
        snw_vec3 last = hips_to_foot(clip, body, side, falls->times[falls->count - 1], pose);
        gap += snw_vec3_distance(first, last);
    }
    return gap < LOOP_GAP * body->leg_length;
}

// It sorts the samples. Zero if there are none.
static float percentile(float *samples, int32_t count, int32_t percent) {
    if (count == 0)
        return 0;
    qsort(samples, (size_t)count, sizeof(float), snw_compare_floats);
    return samples[(int64_t)count * percent / 100];
}

static void find_floors(const snw_humanoid *body, snw_footfalls *falls, int32_t side, float *samples) {
    const float *rig_floors = body->floors[side];
    float *floors = falls->floors[side];
    for (int32_t point = 0; point < SNW_FOOT_POINTS; point++) {
        for (int32_t k = 0; k < falls->count; k++)
            samples[k] = snw_vec3_dot(falls->keys[side][k].points[point], body->up);
        floors[point] = percentile(samples, falls->count, FLOOR_PERCENTILE);
    }
    if (floors[SNW_AT_TOES] > rig_floors[SNW_AT_TOES] + HIGHEST_FLOOR * body->leg_length)
        floors[SNW_AT_TOES] = rig_floors[SNW_AT_TOES];
    float flat_ankle = floors[SNW_AT_TOES] + rig_floors[SNW_AT_ANKLE] - rig_floors[SNW_AT_TOES];
    if (floors[SNW_AT_ANKLE] > flat_ankle + TIPTOE_HEIGHT * body->leg_length)
        floors[SNW_AT_ANKLE] = flat_ankle;
}

typedef struct foot_point {
    int32_t side;
    int32_t point;
} foot_point;

// In leg lengths.
static float clearance_of(const snw_humanoid *body, const snw_footfalls *falls, foot_point at, int32_t key) {
    return snw_foot_clearance(falls, at.side, key, at.point, body->up) / body->leg_length;
}

// Along the ground, from the key before.
static snw_vec3 velocity_of(const snw_humanoid *body, const snw_footfalls *falls, foot_point at, int32_t key) {
    const snw_foot_key *keys = falls->keys[at.side];
    snw_vec3 moved = snw_vec3_sub(keys[key].points[at.point], keys[key - 1].points[at.point]);
    return snw_vec3_scale(snw_across(moved, body->up), 1 / (falls->times[key] - falls->times[key - 1]));
}

static foot_point lowest_point(const snw_humanoid *body, const snw_footfalls *falls, int32_t key) {
    foot_point lowest = {.side = SNW_LEFT, .point = SNW_AT_ANKLE};
    for (int32_t side = 0; side < 2; side++) {
        for (int32_t point = 0; point < SNW_FOOT_POINTS; point++) {
            foot_point other = {.side = side, .point = point};
            if (clearance_of(body, falls, other, key) < clearance_of(body, falls, lowest, key))
                lowest = other;
        }
    }
    return lowest;
}

// How fast the lowest point usually goes along an axis, while it is surely on the ground.
static float usual_speed(const snw_humanoid *body, const snw_footfalls *falls, snw_vec3 axis, float *samples) {
    int32_t count = 0;
    for (int32_t k = 1; k < falls->count; k++) {
        foot_point lowest = lowest_point(body, falls, k);
        if (clearance_of(body, falls, lowest, k) < LOW_HEIGHT / 2)
            samples[count++] = snw_vec3_dot(velocity_of(body, falls, lowest, k), axis);
    }
    return percentile(samples, count, MEDIAN);
}

// The ground moves as the lowest point usually does, but only if the feet do not really go that far.
static snw_vec3 find_ground_velocity(const snw_humanoid *body, const snw_footfalls *falls, float *samples) {
    snw_vec3 velocity = {0};
    velocity = snw_add_scaled(velocity, body->left, usual_speed(body, falls, body->left, samples));
    velocity = snw_add_scaled(velocity, body->front, usual_speed(body, falls, body->front, samples));
    int32_t last = falls->count - 1;
    const snw_foot_key *keys = falls->keys[SNW_LEFT];
    float travel = snw_vec3_distance(keys[0].points[SNW_AT_ANKLE], keys[last].points[SNW_AT_ANKLE]);
    float speed = snw_vec3_length(velocity);
    bool walks_in_place = speed > SLOWEST_GROUND * body->leg_length && travel < speed * falls->times[last];
    return walks_in_place ? velocity : (snw_vec3){0};
}

static void mark_planted(const snw_humanoid *body, snw_footfalls *falls, int32_t side) {
    float still = STILL_SPEED * body->leg_length + GROUND_SPEED_SLACK * snw_vec3_length(falls->ground_velocity);
    for (int32_t k = 1; k < falls->count; k++) {
        float speeds[SNW_FOOT_POINTS];
        bool is_low = false;
        for (int32_t point = 0; point < SNW_FOOT_POINTS; point++) {
            foot_point at = {.side = side, .point = point};
            speeds[point] = snw_vec3_distance(velocity_of(body, falls, at, k), falls->ground_velocity);
            if (clearance_of(body, falls, at, k) < LOW_HEIGHT)
                is_low = true;
        }
        snw_foot_key *key = &falls->keys[side][k];
        key->pivot = speeds[SNW_AT_TOES] < speeds[SNW_AT_ANKLE] ? SNW_AT_TOES : SNW_AT_ANKLE;
        key->is_planted = is_low && speeds[key->pivot] < still;
    }
}

// A run at an end of a loop may go on at the other, and one at an end of any other clip may have been cut short.
static bool may_be_longer(const snw_footfalls *falls, const snw_foot_key *keys, int32_t start, int32_t end) {
    if (start > 1 && end < falls->count)
        return false;
    return !falls->loops || keys[1].is_planted == keys[falls->count - 1].is_planted;
}

// Turns over each run of keys that has this `is_planted`, and is shorter than `shortest`.
static void drop_short_runs(const snw_footfalls *falls, snw_foot_key *keys, bool is_planted, float shortest) {
    int32_t start = 1;
    while (start < falls->count) {
        int32_t end = start + 1;
        while (end < falls->count && keys[end].is_planted == keys[start].is_planted)
            end++;
        float duration = falls->times[end - 1] - falls->times[start - 1];
        bool is_short = duration < shortest && !may_be_longer(falls, keys, start, end);
        if (is_short && keys[start].is_planted == is_planted)
            for (int32_t k = start; k < end; k++)
                keys[k].is_planted = !is_planted;
        start = end;
    }
}

bool snw_find_footfalls(const snw_clip *clip, const snw_humanoid *body, snw_arena *arena, snw_footfalls *out) {
    *out = (snw_footfalls){0};
    out->times = snw_contact_times(clip, arena, &out->count);
    float *samples = SNW_NEW(arena, float, out->count);
    for (int32_t side = 0; side < 2; side++)
        out->keys[side] = SNW_NEW(arena, snw_foot_key, out->count);
    if (!out->times || arena->failed)
        return false;
    snw_pose *pose = snw_pose_create(body->skeleton, NULL);
    if (!pose)
        return false;
    sample_feet(clip, body, pose, out);
    out->loops = seems_to_loop(clip, body, pose, out);
    snw_pose_destroy(pose);
    for (int32_t side = 0; side < 2; side++)
        find_floors(body, out, side, samples);
    out->ground_velocity = find_ground_velocity(body, out, samples);
    for (int32_t side = 0; side < 2; side++) {
        mark_planted(body, out, side);
        drop_short_runs(out, out->keys[side], false, SNW_LONGEST_FLICKER);
        drop_short_runs(out, out->keys[side], true, SHORTEST_CONTACT);
    }
    int32_t planted_count = 0;
    for (int32_t k = 0; k < out->count; k++)
        planted_count += out->keys[SNW_LEFT][k].is_planted || out->keys[SNW_RIGHT][k].is_planted;
    out->planted_share = (float)planted_count / (float)out->count;
    return true;
}
