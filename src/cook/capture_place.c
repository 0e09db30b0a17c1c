// Putting a capture on the floor, at the origin, or on the spot.
//
// The body is moved at its hips, and not at the top of the rig, so that it blends with the rig's other clips. Whatever
// moves beside it, such as an IK bone or a prop, goes along. A root bone that follows it does too, but stays at its
// height.
#include "sinew/mocap.h"

#include "cook/capture.h"
#include "cook/rebake.h"
#include "core/error.h"

#include <stdlib.h>

// Shares of the rig's extent.
#define FOOT_HEIGHT 0.12f   // a joint that rests lower is part of a foot
#define LEAST_MOVE 0.001f   // of a joint that moves
#define LEAST_TRAVEL 0.5f   // that has a direction
#define MOST_WANDERING 0.1f // of a steady walk's hips from their mean path

// The floor is where the lowest point is, or under it, for this share of the time. A run is in the air for the rest.
#define GROUNDED_SHARE 0.2f

// Hips swing to and fro with each step, so their heading is a mean over so many seconds.
#define HEADING_TIME 1.0f

// In radians. A path that is this near to straight ahead, back or sideways is meant to be so.
#define MOST_VEERING 0.35f

enum { ALL_PLACING = SNW_PLACE_ON_FLOOR | SNW_PLACE_AT_ORIGIN | SNW_PLACE_IN_PLACE };

typedef enum joint_move { STAYS, SLIDES, SLIDES_AND_RISES } joint_move;

typedef struct clip_placing {
    snw_capture *capture;
    uint32_t steps;
    joint_move *moves; // by joint, in model space
    snw_vec3 *path;    // by key: the ground under the hips, with root motion
    bool is_steady;    // that is near to a straight line at one speed
    snw_motion shift;  // of the whole clip over the ground
    float lift;
    int32_t next_key; // to be baked
} clip_placing;

static snw_vec3 moved_by(snw_motion motion, snw_vec3 point, snw_axes axes) {
    return snw_vec3_add(motion.translation, snw_turn_about_up(point, motion.yaw, axes));
}

static void note_movers(clip_placing *p, const snw_matrix *first) {
    const snw_capture *c = p->capture;
    for (int32_t j = 0; j < c->rig->joint_count; j++) {
        float distance = snw_vec3_distance(snw_captured_position(c, j), snw_matrix_position(&first[j]));
        if (c->is_body[j] || distance > LEAST_MOVE * c->rig->extent)
            p->moves[j] = SLIDES_AND_RISES;
    }
}

static bool trace_path(clip_placing *p) {
    snw_capture *c = p->capture;
    p->moves = SNW_NEW(&c->arena, joint_move, c->rig->joint_count);
    p->path = SNW_NEW(&c->arena, snw_vec3, c->key_count);
    snw_pose_capture(c, 0);
    const snw_matrix *first = SNW_COPY(&c->arena, snw_matrix, c->matrices, c->rig->joint_count);
    if (c->arena.failed)
        return false;
    for (int32_t key = 0; key < c->key_count; key++) {
        snw_pose_capture(c, c->times[key]);
        snw_motion root = snw_clip_root_motion(c->clip, c->times[key]);
        p->path[key] = snw_level_part(c, moved_by(root, snw_captured_position(c, c->hips), c->rig->axes));
        note_movers(p, first);
    }
    for (int32_t j = c->rig->joints[c->hips].parent; j != SNW_NONE; j = c->rig->joints[j].parent)
        if (p->moves[j] != STAYS)
            p->moves[j] = SLIDES;
    for (int32_t j = 0; j < c->rig->joint_count; j++)
        if (p->moves[j] == STAYS && c->rig->joints[j].parent != SNW_NONE)
            p->moves[j] = p->moves[c->rig->joints[j].parent];
    return true;
}

// From the start, if the clip kept to one speed and one direction.
static snw_vec3 steady_travel(const clip_placing *p, int32_t key) {
    const snw_capture *c = p->capture;
    int32_t last = c->key_count - 1;
    float share = last > 0 ? c->times[key] / c->times[last] : 0;
    return snw_vec3_scale(snw_vec3_sub(p->path[last], p->path[0]), share);
}

static bool is_steady(const clip_placing *p) {
    for (int32_t key = 0; key < p->capture->key_count; key++) {
        snw_vec3 expected = snw_vec3_add(p->path[0], steady_travel(p, key));
        if (snw_vec3_distance(p->path[key], expected) > MOST_WANDERING * p->capture->rig->extent)
            return false;
    }
    return true;
}

static float starting_heading(const clip_placing *p) {
    snw_capture *c = p->capture;
    snw_vec3 left = {0};
    for (int32_t key = 0; key < c->key_count && c->times[key] <= HEADING_TIME; key++) {
        snw_pose_capture(c, c->times[key]);
        float root_yaw = snw_clip_root_motion(c->clip, c->times[key]).yaw;
        left = snw_vec3_add(left, snw_turn_about_up(snw_captured_left(c), root_yaw, c->rig->axes));
    }
    snw_pose_capture(c, 0);
    bool turns_at_once = fabsf(snw_yaw_between(c, snw_captured_left(c), left)) > MOST_VEERING;
    if (turns_at_once)
        left = snw_captured_left(c);
    float heading = snw_yaw_between(c, c->rest_left, left);
    snw_vec3 travel = steady_travel(p, c->key_count - 1);
    if (!p->is_steady || snw_vec3_length(travel) < LEAST_TRAVEL * c->rig->extent)
        return heading;
    for (int32_t quarter = 0; quarter < 4; quarter++) {
        float veering = snw_yaw_between(c, snw_turn_about_up(left, (float)quarter * SNW_PI / 2, c->rig->axes), travel);
        if (fabsf(veering) < MOST_VEERING)
            return heading + veering;
    }
    return heading;
}

static float rest_height(const snw_capture *c, int32_t joint) {
    return snw_vec3_dot(snw_matrix_position(&c->rest[joint]), c->up);
}

// A rig that is made to stand on 0 shows how thick its soles are. A capture's own stands on its lowest joint.
static float rest_floor(const snw_capture *c) {
    float lowest = INFINITY;
    for (int32_t j = 0; j < c->rig->joint_count; j++)
        if (c->is_body[j])
            lowest = SNW_MIN(lowest, rest_height(c, j));
    return lowest > 0 && lowest < FOOT_HEIGHT * c->rig->extent ? 0 : lowest;
}

// In the pose in hand. A joint of a foot is taken to be as far over its sole as it is at rest.
static float lowest_point(const snw_capture *c, float floor) {
    float lowest = INFINITY;
    for (int32_t j = 0; j < c->rig->joint_count; j++) {
        if (!c->is_body[j])
            continue;
        float height = snw_vec3_dot(snw_captured_position(c, j), c->up);
        float clearance = rest_height(c, j) - floor;
        if (clearance < FOOT_HEIGHT * c->rig->extent)
            height -= clearance;
        lowest = SNW_MIN(lowest, height);
    }
    return lowest;
}

static bool find_lift(clip_placing *p) {
    snw_capture *c = p->capture;
    float *heights = SNW_NEW(&c->arena, float, c->key_count);
    if (!heights)
        return false;
    float floor = rest_floor(c);
    for (int32_t key = 0; key < c->key_count; key++) {
        snw_pose_capture(c, c->times[key]);
        snw_motion root = snw_clip_root_motion(c->clip, c->times[key]);
        heights[key] = lowest_point(c, floor) + snw_vec3_dot(root.translation, c->up);
    }
    qsort(heights, (size_t)c->key_count, sizeof *heights, snw_compare_floats);
    p->lift = -heights[(int32_t)(GROUNDED_SHARE * (float)c->key_count)];
    return true;
}

static snw_motion shift_at(const clip_placing *p, int32_t key) {
    if (!(p->steps & SNW_PLACE_IN_PLACE))
        return p->shift;
    snw_vec3 travel = p->is_steady ? steady_travel(p, key) : snw_vec3_sub(p->path[key], p->path[0]);
    return snw_motion_then(p->shift, (snw_motion){.translation = snw_vec3_scale(travel, -1)}, p->capture->rig->axes);
}

// Root motion is put back into the joints, so the new clip has none.
static void bake_placed(void *user, float seconds, snw_pose *out) {
    clip_placing *p = user;
    snw_capture *c = p->capture;
    snw_axes axes = c->rig->axes;
    snw_pose_capture(c, seconds);
    snw_pose_copy(c->pose, out);
    snw_motion slide = snw_motion_then(shift_at(p, p->next_key++), snw_clip_root_motion(c->clip, seconds), axes);
    snw_quat turn = snw_motion_transform(slide, axes).rotation;
    for (int32_t j = 0; j < c->rig->joint_count; j++) {
        int32_t parent = c->rig->joints[j].parent;
        if (p->moves[j] == (parent == SNW_NONE ? STAYS : p->moves[parent]))
            continue;
        snw_vec3 position = moved_by(slide, snw_captured_position(c, j), axes);
        if (p->moves[j] == SLIDES_AND_RISES)
            position = snw_add_scaled(position, c->up, p->lift);
        snw_place_joint(out, j, position);
        snw_set_model_rotation(out, j, snw_quat_mul(turn, snw_rotation_of(&c->matrices[j])));
    }
}

static snw_clip *place(snw_capture *c, uint32_t steps, snw_error *error) {
    clip_placing p = {.capture = c, .steps = steps};
    if (!trace_path(&p) || ((steps & SNW_PLACE_ON_FLOOR) && !find_lift(&p))) {
        snw_set_memory_error(error);
        return NULL;
    }
    p.is_steady = is_steady(&p);
    if (steps & SNW_PLACE_AT_ORIGIN) {
        snw_motion start = {.translation = p.path[0], .yaw = starting_heading(&p)};
        p.shift = snw_motion_between(start, (snw_motion){0}, c->rig->axes);
    }
    snw_clip_desc desc = snw_derived_clip_desc(c->clip, c->clip->info.skeleton);
    desc.root_keys = NULL;
    desc.root_key_count = 0;
    return snw_clip_bake(&desc, c->times, c->key_count, bake_placed, &p, error);
}

snw_clip *snw_clip_place(const snw_clip *clip, uint32_t placing, snw_error *error) {
    if (placing & ~(uint32_t)ALL_PLACING) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "%u is no combination of snw_placing values", (unsigned)placing);
        return NULL;
    }
    snw_capture capture;
    snw_clip *placed = snw_open_capture(&capture, clip, error) ? place(&capture, placing, error) : NULL;
    snw_close_capture(&capture);
    return placed;
}
