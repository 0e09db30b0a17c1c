// A walk, a step or a turn ends somewhere else than it began, and that is no seam. An idle's hips end a little off too,
// and that is one. Where the caller does not say which, the feet do: they go along with a step, and not with a sway.
#include "cook/loop_target.h"

#include "cook/heading.h"
#include "pose/motion.h"
#include "retarget/humanoid.h"

// Shares of the rig's extent, and radians. Less than the least is a seam, and more than the clear is not, whatever the
// feet do.
#define LEAST_STEP 0.01f
#define CLEAR_STEP 0.1f
#define LEAST_TURN 0.035f
#define CLEAR_TURN 0.35f

typedef struct loop_ends {
    const snw_skeleton *skeleton;
    snw_axes axes;
    const snw_pose *first, *last;
} loop_ends;

static snw_vec3 shift_of(const loop_ends *ends, int32_t joint) {
    return snw_vec3_sub(snw_joint_position(ends->last, joint), snw_joint_position(ends->first, joint));
}

static snw_quat turn_of(const loop_ends *ends, int32_t joint) {
    return snw_turn_between(snw_model_rotation(ends->first, joint), snw_model_rotation(ends->last, joint));
}

static float yaw_of(const loop_ends *ends, int32_t joint) {
    snw_quat turn = turn_of(ends, joint);
    return snw_stays_upright(turn, ends->axes) ? snw_quat_yaw(turn, ends->axes) : 0;
}

// The hips, or else the highest joint that ends elsewhere and has most of the rig below it. It may be SNW_NONE.
static int32_t find_loop_carrier(const loop_ends *ends, snw_arena *arena) {
    const snw_skeleton_desc *rig = &ends->skeleton->data;
    snw_humanoid body;
    int32_t *below = SNW_NEW(arena, int32_t, rig->joint_count);
    if (!below || !snw_find_roles(&body, ends->skeleton, NULL, arena))
        return SNW_NONE;
    if (snw_has_legs(&body))
        return body.joints[SNW_HIPS];
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_name_parts name = snw_split_name(rig->joints[j].name);
        if (name.side == SNW_NONE && snw_is_hips_word(name.word))
            return j;
    }
    for (int32_t b = 0; b < rig->bind_count; b++)
        below[rig->binds[b].joint]++;
    for (int32_t j = rig->joint_count - 1; j >= 0; j--)
        if (rig->joints[j].parent != SNW_NONE)
            below[rig->joints[j].parent] += below[j];
    for (int32_t j = 0; j < rig->joint_count; j++) {
        if (2 * below[j] <= rig->bind_count)
            continue;
        if (snw_vec3_length(shift_of(ends, j)) > LEAST_STEP * rig->extent)
            return j;
        // A joint that only bends is part of the body, unless the whole body turns with it.
        if (below[j] + 1 >= rig->bind_count && fabsf(yaw_of(ends, j)) > LEAST_TURN)
            return j;
    }
    return SNW_NONE;
}

static int32_t lowest_below(const loop_ends *ends, int32_t carrier) {
    snw_vec3 up = snw_up_vector(ends->axes);
    int32_t lowest = carrier;
    float least_height = snw_vec3_dot(snw_joint_position(ends->first, carrier), up);
    for (int32_t j = carrier + 1; j < ends->skeleton->data.joint_count; j++) {
        float height = snw_vec3_dot(snw_joint_position(ends->first, j), up);
        if (height < least_height && snw_is_below(ends->skeleton, j, carrier)) {
            lowest = j;
            least_height = height;
        }
    }
    return lowest;
}

// Whether the body's motion is meant, given its size and how much of it the foot shares.
static bool is_meant(float size, float foot_size, float least, float clear) {
    return size > clear || (size > least && foot_size > size / 2);
}

static uint32_t guess_root_axes(const loop_ends *ends, int32_t carrier) {
    int32_t foot = lowest_below(ends, carrier);
    uint32_t all = snw_ground_and_yaw(ends->axes);
    float yaw = yaw_of(ends, carrier);
    float foot_yaw = yaw < 0 ? -yaw_of(ends, foot) : yaw_of(ends, foot);
    if (is_meant(fabsf(yaw), foot_yaw, LEAST_TURN, CLEAR_TURN))
        return all;
    float extent = ends->skeleton->data.extent;
    snw_vec3 step = snw_across(shift_of(ends, carrier), snw_up_vector(ends->axes));
    float foot_step = snw_vec3_dot(shift_of(ends, foot), snw_vec3_normalize(step));
    if (is_meant(snw_vec3_length(step), foot_step, LEAST_STEP * extent, CLEAR_STEP * extent))
        return all & ~(uint32_t)SNW_ROOT_YAW;
    return 0;
}

// The motion in model space that takes the carrier from its first place to its last, along those axes.
static snw_motion kept_motion(const loop_ends *ends, int32_t carrier, uint32_t root_axes) {
    snw_vec3 shift = shift_of(ends, carrier);
    snw_vec3 kept = {root_axes & SNW_ROOT_X ? shift.x : 0, root_axes & SNW_ROOT_Y ? shift.y : 0,
                     root_axes & SNW_ROOT_Z ? shift.z : 0};
    float yaw = root_axes & SNW_ROOT_YAW ? yaw_of(ends, carrier) : 0;
    snw_vec3 start = snw_joint_position(ends->first, carrier);
    snw_vec3 swing = snw_vec3_sub(snw_turn_about_up(start, yaw, ends->axes), start);
    return (snw_motion){.translation = snw_vec3_sub(kept, swing), .yaw = yaw};
}

// A joint above or beside the carrier either went along or stayed, whichever is nearer to what it did. A root bone may
// travel and not turn, so its place and its rotation are judged apart.
static void aim_joint(const loop_ends *ends, int32_t joint, bool is_carrier, snw_motion motion, snw_pose *out) {
    int32_t above = snw_parent_of(ends->skeleton, joint);
    snw_matrix new_parent = snw_pose_model_matrix(out, above);
    snw_matrix parent = snw_pose_model_matrix(ends->first, above);
    snw_matrix travel = snw_motion_matrix(motion, ends->axes);
    snw_matrix moved_parent = snw_matrix_mul(&travel, &parent);
    snw_transform local = snw_pose_joint(ends->first, joint);
    snw_transform stayed = snw_change_parent(local, &parent, &new_parent);
    snw_transform went = snw_change_parent(local, &moved_parent, &new_parent);

    snw_vec3 start = snw_joint_position(ends->first, joint);
    snw_vec3 end = snw_joint_position(ends->last, joint);
    bool has_travelled = snw_vec3_distance(snw_matrix_point(&travel, start), end) < snw_vec3_distance(start, end);
    snw_quat turn = turn_of(ends, joint);
    snw_quat yaw = snw_motion_transform(motion, ends->axes).rotation;
    bool has_turned = snw_quat_angle(snw_turn_between(yaw, turn)) < snw_quat_angle(turn);
    local.translation = is_carrier || has_travelled ? went.translation : stayed.translation;
    local.rotation = is_carrier || has_turned ? went.rotation : stayed.rotation;
    snw_pose_set_joint(out, joint, local);
}

bool snw_find_loop_target(const snw_pose *first, const snw_pose *last, const snw_clip_edit_desc *edit, snw_arena *arena,
                          snw_pose *out) {
    const snw_skeleton *skeleton = first->skeleton;
    const loop_ends ends = {.skeleton = skeleton, .axes = skeleton->data.axes, .first = first, .last = last};
    snw_pose_copy(first, out);
    int32_t carrier = snw_skeleton_find_joint(skeleton, edit->root_motion);
    if (carrier == SNW_NONE)
        carrier = find_loop_carrier(&ends, arena);
    if (carrier == SNW_NONE)
        return !arena->failed;
    uint32_t root_axes = edit->root_axes != 0 ? edit->root_axes : snw_ground_and_yaw(ends.axes);
    if (!edit->root_motion)
        root_axes = guess_root_axes(&ends, carrier);
    if (root_axes == 0)
        return true;
    snw_motion motion = kept_motion(&ends, carrier, root_axes);
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        if (!snw_is_below(skeleton, j, carrier))
            aim_joint(&ends, j, j == carrier, motion, out);
    return true;
}
