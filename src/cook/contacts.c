// Finding when a biped's feet are planted: a foot is if it is low, and its heel or toes keep still on the ground.
#include "cook/footfalls.h"

#include "cook/rebake.h"
#include "core/error.h"
#include "sinew/retarget.h"

#include <stdlib.h>

// Lengths are in leg lengths, and times in seconds.
#define LONGEST_STEP 0.02f
#define LOW_HEIGHT 0.05f
#define HIGHEST_FLOOR 0.2f
#define STILL_SPEED 0.4f
#define SHORTEST_CONTACT 0.04f
#define LONGEST_FLICKER 0.07f

static int32_t steps_between(float from, float to) {
    return (int32_t)((to - from) / LONGEST_STEP) + 1;
}

float *snw_contact_times(const snw_clip *clip, snw_arena *arena, int32_t *count) {
    int32_t key_count, total = 1;
    const float *keys = snw_gather_key_times(clip, arena, &key_count);
    for (int32_t k = 1; keys && k < key_count; k++)
        total += steps_between(keys[k - 1], keys[k]);
    float *times = keys ? SNW_NEW(arena, float, total) : NULL;
    if (!times)
        return NULL;
    times[0] = keys[0];
    *count = 1;
    for (int32_t k = 1; k < key_count; k++) {
        int32_t steps = steps_between(keys[k - 1], keys[k]);
        for (int32_t i = steps - 1; i >= 0; i--) {
            float time = keys[k] - (keys[k] - keys[k - 1]) * (float)i / (float)steps;
            if (time > times[*count - 1])
                times[(*count)++] = time;
        }
    }
    return times;
}

snw_matrix snw_root_matrix(snw_motion motion, snw_axes axes) {
    return snw_matrix_from_transform(snw_motion_transform(motion, axes));
}

void snw_read_foot(const snw_humanoid *body, int32_t side, const snw_pose *pose, const snw_matrix *root,
                   snw_vec3 *points) {
    int32_t toes = snw_part(body, side, SNW_TOES);
    points[0] = snw_matrix_point(root, snw_joint_position(pose, snw_part(body, side, SNW_FOOT)));
    points[1] = toes != SNW_NONE ? snw_matrix_point(root, snw_joint_position(pose, toes)) : points[0];
}

// Returns whether the feet end where they began, as seen from the hips.
static bool sample_feet(const snw_clip *clip, const snw_humanoid *body, snw_pose *pose, snw_footfalls *falls) {
    snw_vec3 first[2] = {{0}};
    float gap = 0;
    for (int32_t k = 0; k < falls->count; k++) {
        snw_matrix root = snw_root_matrix(snw_clip_root_motion(clip, falls->times[k]), body->skeleton->data.axes);
        snw_clip_sample(clip, falls->times[k], pose);
        gap = 0;
        for (int32_t side = 0; side < 2; side++) {
            snw_read_foot(body, side, pose, &root, falls->keys[side][k].points);
            snw_vec3 leg = snw_vec3_sub(snw_joint_position(pose, snw_part(body, side, SNW_FOOT)),
                                        snw_joint_position(pose, body->joints[SNW_HIPS]));
            first[side] = k == 0 ? leg : first[side];
            gap += snw_vec3_distance(first[side], leg);
        }
    }
    return falls->count > 2 && gap < 0.04f * body->leg_length;
}

static int compare_samples(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static float percentile(float *samples, int32_t count, int32_t percent) {
    qsort(samples, (size_t)count, sizeof(float), compare_samples);
    return count > 0 ? samples[(int64_t)count * percent / 100] : 0;
}

// A capture's floor is wherever its feet rest. A foot that never comes near the rig's own floor is in the air, and a
// heel that never comes down is on tiptoe.
static void find_floors(const snw_humanoid *body, snw_footfalls *falls, int32_t side, float *samples) {
    const float *own = body->floors[side];
    float *floors = falls->floors[side];
    for (int32_t point = 0; point < 2; point++) {
        for (int32_t k = 0; k < falls->count; k++)
            samples[k] = snw_vec3_dot(falls->keys[side][k].points[point], body->up);
        floors[point] = percentile(samples, falls->count, 12);
    }
    if (floors[1] > own[1] + HIGHEST_FLOOR * body->leg_length)
        floors[1] = own[1];
    if (floors[0] > floors[1] + own[0] - own[1] + 0.08f * body->leg_length)
        floors[0] = floors[1] + own[0] - own[1];
}

static float clearance_of(const snw_humanoid *body, const snw_footfalls *falls, int32_t side, int32_t key,
                          int32_t point) {
    return (snw_vec3_dot(falls->keys[side][key].points[point], body->up) - falls->floors[side][point]) /
           body->leg_length;
}

static snw_vec3 point_velocity(const snw_humanoid *body, const snw_footfalls *falls, int32_t side, int32_t key,
                               int32_t point) {
    const snw_foot_key *now = &falls->keys[side][key];
    return snw_vec3_scale(snw_across(snw_vec3_sub(now->points[point], now[-1].points[point]), body->up),
                          1 / (falls->times[key] - falls->times[key - 1]));
}

// The ground moves as the lowest point usually does. It moves at all only if the body stays behind that speed.
static snw_vec3 find_ground_velocity(const snw_humanoid *body, const snw_footfalls *falls, float *samples) {
    const snw_vec3 axes[2] = {body->left, body->front};
    snw_vec3 velocity = {0};
    for (int32_t axis = 0; axis < 2; axis++) {
        int32_t count = 0;
        for (int32_t k = 1; k < falls->count; k++) {
            int32_t low = 0;
            for (int32_t i = 1; i < 4; i++)
                if (clearance_of(body, falls, i / 2, k, i % 2) < clearance_of(body, falls, low / 2, k, low % 2))
                    low = i;
            if (clearance_of(body, falls, low / 2, k, low % 2) < LOW_HEIGHT / 2)
                samples[count++] = snw_vec3_dot(point_velocity(body, falls, low / 2, k, low % 2), axes[axis]);
        }
        velocity = snw_add_scaled(velocity, axes[axis], percentile(samples, count, 50));
    }
    float speed = snw_vec3_length(velocity), duration = falls->times[falls->count - 1];
    float travel = snw_vec3_distance(falls->keys[0][0].points[0], falls->keys[0][falls->count - 1].points[0]);
    return speed > 0.15f * body->leg_length && travel < speed * duration ? velocity : (snw_vec3){0};
}

static void mark_planted(const snw_humanoid *body, snw_footfalls *falls, int32_t side) {
    // A walk in place is keyed by eye, and its feet keep to the ground's speed only roughly.
    float still = STILL_SPEED * body->leg_length + 0.5f * snw_vec3_length(falls->ground_velocity);
    for (int32_t k = 1; k < falls->count; k++) {
        float speeds[2];
        bool low = false;
        for (int32_t point = 0; point < 2; point++) {
            speeds[point] = snw_vec3_distance(point_velocity(body, falls, side, k, point), falls->ground_velocity);
            low |= clearance_of(body, falls, side, k, point) < LOW_HEIGHT;
        }
        snw_foot_key *key = &falls->keys[side][k];
        key->pivot = speeds[1] < speeds[0];
        key->planted = low && speeds[key->pivot] < still;
    }
}

// A run at an end of a loop may go on at the other, and one at an end of any other clip may have been cut short.
static bool may_be_longer(const snw_footfalls *falls, const snw_foot_key *keys, int32_t start, int32_t end) {
    if (start > 1 && end < falls->count)
        return false;
    return !falls->loops || keys[1].planted == keys[falls->count - 1].planted;
}

// Turns over each run of `planted` keys that is shorter than `shortest`.
static void drop_short_runs(const snw_footfalls *falls, snw_foot_key *keys, bool planted, float shortest) {
    for (int32_t start = 1, end; start < falls->count; start = end) {
        for (end = start; end < falls->count && keys[end].planted == keys[start].planted;)
            end++;
        if (keys[start].planted == planted && !may_be_longer(falls, keys, start, end) &&
            falls->times[end - 1] - falls->times[start - 1] < shortest)
            for (int32_t k = start; k < end; k++)
                keys[k].planted = !planted;
    }
}

bool snw_find_footfalls(const snw_clip *clip, const snw_humanoid *body, snw_arena *arena, snw_footfalls *out) {
    *out = (snw_footfalls){0};
    out->times = snw_contact_times(clip, arena, &out->count);
    float *samples = SNW_NEW(arena, float, out->count);
    for (int32_t side = 0; side < 2; side++)
        out->keys[side] = SNW_NEW(arena, snw_foot_key, out->count);
    snw_pose *pose = out->times && !arena->failed ? snw_pose_create(body->skeleton, NULL) : NULL;
    if (!pose)
        return false;
    out->loops = sample_feet(clip, body, pose, out);
    snw_pose_destroy(pose);
    for (int32_t side = 0; side < 2; side++)
        find_floors(body, out, side, samples);
    out->ground_velocity = find_ground_velocity(body, out, samples);
    for (int32_t side = 0; side < 2; side++) {
        mark_planted(body, out, side);
        drop_short_runs(out, out->keys[side], false, LONGEST_FLICKER);
        drop_short_runs(out, out->keys[side], true, SHORTEST_CONTACT);
    }
    return true;
}

static snw_status analyse_clip(const snw_clip *clip, snw_arena *arena, snw_footfalls *falls, snw_error *error) {
    snw_humanoid body;
    bool found = snw_find_roles(&body, clip->info.skeleton, NULL, arena);
    if (found && !snw_has_legs(&body))
        return (void)snw_fail(error, SNW_ERROR_DATA,
                              "clip \"%s\": its rig has no two legs of a thigh, a shin and a foot each",
                              clip->info.name),
               SNW_ERROR_DATA;
    if (!found || !snw_measure_humanoid(&body, arena) || !snw_find_footfalls(clip, &body, arena, falls))
        return (void)snw_fail_memory(error), SNW_ERROR_MEMORY;
    return SNW_OK;
}

static int32_t list_contacts(const snw_footfalls *falls, snw_contact *contacts, int32_t capacity) {
    int32_t count = 0, open[2] = {0};
    for (int32_t k = 1; k < falls->count; k++) {
        for (int32_t side = 0; side < 2; side++) {
            const snw_foot_key *key = &falls->keys[side][k];
            if (key->planted && !key[-1].planted && (open[side] = count++) < capacity)
                contacts[open[side]] = (snw_contact){side, falls->times[k - 1], 0};
            if (key->planted && open[side] < capacity)
                contacts[open[side]].end = falls->times[k];
        }
    }
    return count;
}

snw_status snw_clip_find_contacts(const snw_clip *clip, snw_contact *contacts, int32_t capacity, snw_gait *gait,
                                  snw_error *error) {
    if (!clip || !gait || (capacity > 0 && !contacts))
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "finding contacts needs a clip, and room for the results"),
               SNW_ERROR_ARGUMENT;
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_footfalls falls;
    snw_status status = analyse_clip(clip, &arena, &falls, error);
    if (status == SNW_OK)
        *gait = (snw_gait){list_contacts(&falls, contacts, capacity), falls.ground_velocity};
    snw_arena_free(&arena);
    return status;
}

// A foot that is down from the start fell there only if the clip loops and ends with it up.
static snw_clip *with_footfalls(const snw_clip *clip, const snw_footfalls *falls, snw_arena *arena, snw_error *error) {
    int32_t count = list_contacts(falls, NULL, 0), marker_count = 0;
    snw_contact *contacts = SNW_NEW(arena, snw_contact, count);
    snw_marker *markers = SNW_NEW(arena, snw_marker, count);
    if (arena->failed)
        return (void)snw_fail_memory(error), NULL;
    list_contacts(falls, contacts, count);
    for (const snw_contact *c = contacts; c != SNW_END(contacts, count); c++)
        if (falls->loops ? c->start > 0 || !falls->keys[c->foot][falls->count - 1].planted : c->start > LONGEST_FLICKER)
            markers[marker_count++] = (snw_marker){c->foot == SNW_LEFT ? "left" : "right", c->start};
    return snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .markers = markers, .marker_count = marker_count), error);
}

snw_clip *snw_clip_mark_footfalls(const snw_clip *clip, snw_error *error) {
    if (!clip)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "marking footfalls needs a clip"), NULL;
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_footfalls falls;
    snw_clip *result =
        analyse_clip(clip, &arena, &falls, error) == SNW_OK ? with_footfalls(clip, &falls, &arena, error) : NULL;
    snw_arena_free(&arena);
    return result;
}
