// How fast a clip travels, or seems to. It needs no roles, so it serves a horse as it does a person.
#include "asset/clip.h"
#include "core/error.h"
#include "graph/root_path.h"
#include "pose/anatomy.h"
#include "pose/joints.h"
#include "pose/motion.h"

#include <stdlib.h>

enum { VELOCITY_SAMPLES_PER_SECOND = 120, MOST_VELOCITY_SAMPLES = 1200 };

// A sole is planted while it is this near to its floor, as a share of the rig's size.
#define PLANTED_HEIGHT 0.006f

// It sorts the values.
static float median_of(float *values, int32_t count) {
    qsort(values, (size_t)count, sizeof *values, snw_compare_floats);
    return count > 0 ? values[count / 2] : 0;
}

// Vectors, by their components, of which a few wild ones cannot sway the middle.
typedef struct vector_poll {
    float *x, *y, *z;
    int32_t count;
} vector_poll;

static vector_poll open_poll(snw_arena *arena, int32_t capacity) {
    return (vector_poll){.x = SNW_NEW(arena, float, capacity),
                         .y = SNW_NEW(arena, float, capacity),
                         .z = SNW_NEW(arena, float, capacity)};
}

static void add_to_poll(vector_poll *poll, snw_vec3 v) {
    poll->x[poll->count] = v.x;
    poll->y[poll->count] = v.y;
    poll->z[poll->count++] = v.z;
}

static snw_vec3 middle_of_poll(const vector_poll *poll) {
    return (snw_vec3){median_of(poll->x, poll->count), median_of(poll->y, poll->count),
                      median_of(poll->z, poll->count)};
}

// How the hips travel within the pose, from the first frame to the last. Without legs, it is how most joints do.
static snw_vec3 velocity_of_body(const snw_clip *clip, const snw_anatomy *anatomy, snw_pose *pose, snw_arena *arena) {
    const snw_skeleton_desc *rig = &clip->info.skeleton->data;
    snw_matrix *first = SNW_NEW(arena, snw_matrix, rig->joint_count);
    snw_matrix *last = SNW_NEW(arena, snw_matrix, rig->joint_count);
    vector_poll poll = open_poll(arena, rig->joint_count);
    if (arena->failed)
        return (snw_vec3){0};
    snw_clip_sample(clip, 0, pose);
    snw_pose_model_matrices(pose, first);
    snw_clip_sample(clip, clip->info.duration, pose);
    snw_pose_model_matrices(pose, last);
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_vec3 moved = snw_vec3_sub(snw_matrix_position(&last[j]), snw_matrix_position(&first[j]));
        if (anatomy->fork == SNW_NONE || j == anatomy->hips)
            add_to_poll(&poll, moved);
    }
    return snw_vec3_scale(snw_across(middle_of_poll(&poll), snw_up_vector(rig->axes)), 1 / clip->info.duration);
}

// `path` has a point at each end of `count` even steps, and `heights` room for as many. A sole may dip as it lands, so
// its floor is not the very lowest that it goes.
static void poll_planted_steps(vector_poll *poll, const snw_vec3 *path, float *heights, int32_t count,
                               const snw_skeleton_desc *rig) {
    snw_vec3 up = snw_up_vector(rig->axes);
    for (int32_t k = 0; k <= count; k++)
        heights[k] = snw_vec3_dot(path[k], up);
    qsort(heights, (size_t)count + 1, sizeof *heights, snw_compare_floats);
    float planted = heights[count / 10] + PLANTED_HEIGHT * rig->extent;
    for (int32_t k = 0; k < count; k++)
        if (snw_vec3_dot(path[k], up) <= planted && snw_vec3_dot(path[k + 1], up) <= planted)
            add_to_poll(poll, snw_across(snw_vec3_sub(path[k], path[k + 1]), up));
}

static snw_vec3 velocity_of_feet(const snw_clip *clip, const snw_anatomy *anatomy, snw_pose *pose, snw_arena *arena) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    int32_t legs = SNW_MIN(anatomy->leg_count, SNW_MAX_LEGS);
    float duration = clip->info.duration;
    int32_t steps = 1 + (int32_t)SNW_MIN(duration * VELOCITY_SAMPLES_PER_SECOND, MOST_VELOCITY_SAMPLES);
    snw_vec3 *paths = SNW_NEW(arena, snw_vec3, legs * (steps + 1));
    float *heights = SNW_NEW(arena, float, steps + 1);
    vector_poll poll = open_poll(arena, legs * steps);
    if (arena->failed || legs == 0)
        return (snw_vec3){0};
    for (int32_t k = 0; k <= steps; k++) {
        float time = duration * (float)k / (float)steps;
        snw_matrix root = snw_motion_matrix(snw_clip_root_motion(clip, time), skeleton->data.axes);
        snw_clip_sample(clip, time, pose);
        for (int32_t i = 0; i < legs; i++)
            paths[i * (steps + 1) + k] = snw_matrix_point(&root, snw_joint_position(pose, anatomy->legs[i].sole));
    }
    for (int32_t i = 0; i < legs; i++)
        poll_planted_steps(&poll, paths + (ptrdiff_t)i * (steps + 1), heights, steps, &skeleton->data);
    return snw_vec3_scale(middle_of_poll(&poll), (float)steps / duration);
}

static snw_vec3 travel_or_nothing(const snw_clip *clip, snw_vec3 velocity) {
    return snw_is_travel(clip->info.skeleton, velocity) ? velocity : (snw_vec3){0};
}

snw_status snw_clip_velocity(const snw_clip *clip, snw_vec3 *out, snw_error *error) {
    if (!clip || !out)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "measuring a velocity needs a clip, and a place for it");
    *out = snw_root_velocity(clip);
    if (!snw_is_zero_vector(*out) || clip->info.duration < 1.0f / VELOCITY_SAMPLES_PER_SECOND)
        return SNW_OK;
    snw_pose *pose = snw_pose_create(clip->info.skeleton, error);
    if (!pose)
        return SNW_ERROR_MEMORY;
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_anatomy anatomy = snw_find_anatomy(clip->info.skeleton, &arena);
    *out = travel_or_nothing(clip, velocity_of_body(clip, &anatomy, pose, &arena));
    if (snw_is_zero_vector(*out))
        *out = travel_or_nothing(clip, velocity_of_feet(clip, &anatomy, pose, &arena));
    bool has_failed = arena.failed;
    snw_arena_free(&arena);
    snw_pose_destroy(pose);
    return has_failed ? snw_set_memory_error(error) : SNW_OK;
}
