// Measuring how a rig stands: which way it faces, and how each joint is turned from a T-pose with the palms down.
#include "retarget/humanoid.h"

#include "pose/pose.h"

// Sines of angles. A level rig's limb shows its hinge only if clearly bent, as modellers nudge elbows any way.
#define CLEAR_BEND 0.42f
#define POSED_BEND 0.15f
#define WIDE_SPLAY 0.26f

static snw_vec3 place_of(const snw_humanoid *body, int32_t joint) {
    return snw_matrix_position(&body->matrices[joint]);
}

static snw_vec3 part_place(const snw_humanoid *body, int32_t side, int32_t part) {
    return place_of(body, snw_part(body, side, part));
}

static snw_vec3 between_sides(const snw_humanoid *body, int32_t part) {
    return snw_vec3_lerp(part_place(body, SNW_LEFT, part), part_place(body, SNW_RIGHT, part), 0.5f);
}

static snw_vec3 toward_left(const snw_humanoid *body, int32_t part) {
    return snw_direction(part_place(body, SNW_RIGHT, part), part_place(body, SNW_LEFT, part));
}

static bool has_both(const snw_humanoid *body, int32_t part) {
    return snw_part(body, SNW_LEFT, part) != SNW_NONE && snw_part(body, SNW_RIGHT, part) != SNW_NONE;
}

static bool is_level(const snw_humanoid *body) {
    snw_vec3 centre = between_sides(body, SNW_UPPER_LEG), left = toward_left(body, SNW_UPPER_LEG);
    for (int32_t part = SNW_UPPER_ARM; part <= SNW_TOES; part++) {
        if (!has_both(body, part))
            continue;
        snw_vec3 span = snw_vec3_sub(part_place(body, SNW_LEFT, part), part_place(body, SNW_RIGHT, part));
        if (snw_vec3_length(snw_across(span, left)) > 0.06f * body->leg_length ||
            fabsf(snw_vec3_dot(snw_vec3_sub(between_sides(body, part), centre), left)) > 0.06f * body->leg_length)
            return false;
    }
    return snw_vec3_dot(snw_direction(between_sides(body, SNW_FOOT), centre), body->up) > 0.9f;
}

// Binds are in the mesh's space, which may have other axes and units than the model's. `binds` has one for each joint.
static void pose_as_bound(snw_humanoid *body, const snw_bind *const *binds) {
    const snw_skeleton *skeleton = body->skeleton;
    int32_t thigh = snw_part(body, SNW_LEFT, SNW_UPPER_LEG), top = thigh;
    for (int32_t j = thigh; j >= body->joints[SNW_HIPS]; j = snw_parent_of(skeleton, j))
        top = binds[j] ? j : top;
    if (!binds[top])
        return;
    snw_matrix space = snw_matrix_mul(&skeleton->rest_matrices[top], &binds[top]->inverse_bind);
    float scale = snw_matrix_largest_scale(&space);
    space = snw_snap_axes(&space);
    for (int32_t j = top; j < skeleton->data.joint_count; j++) {
        if (!binds[j] || snw_chain_length(skeleton, top, j) == 0)
            continue;
        snw_matrix bound = snw_inverse_of(&binds[j]->inverse_bind);
        bound = snw_matrix_mul(&space, &bound);
        snw_vec3 place = snw_vec3_scale(snw_matrix_position(&bound), scale);
        if (j != top && snw_is_zero_vector(place)) // a rigid attachment, whose vertices are in its own space
            continue;
        snw_set_model_rotation(&body->reference, j, snw_rotation_of(&bound));
        if (j == top)
            snw_move_joint(&body->reference, j, snw_vec3_sub(place, snw_joint_position(&body->reference, j)));
    }
}

static bool choose_reference(snw_humanoid *body, snw_arena *arena) {
    const snw_skeleton_desc *rig = &body->skeleton->data;
    void *bytes = snw_arena_allocate(arena, snw_round_up(snw_pose_bytes(body->skeleton), 32) / 32, 32);
    const snw_bind **binds = SNW_NEW(arena, const snw_bind *, rig->joint_count);
    body->matrices = SNW_NEW(arena, snw_matrix, rig->joint_count);
    if (arena->failed)
        return false;
    for (int32_t b = rig->bind_count - 1; b >= 0; b--)
        binds[rig->binds[b].joint] = &rig->binds[b];
    body->reference = snw_pose_over(body->skeleton, bytes, NULL);
    for (int attempt = 0; attempt < 3 && !body->level; attempt++) { // rest, bind, and rest again for want of better
        snw_pose_reset(&body->reference);
        if (attempt == 1)
            pose_as_bound(body, binds);
        snw_pose_model_matrices(&body->reference, body->matrices);
        body->level = is_level(body);
    }
    return true;
}

// Gives a frame to a joint and all below it. Callers work from the hips outward.
static void set_frame(snw_humanoid *body, int32_t joint, snw_quat frame) {
    for (int32_t j = joint; joint != SNW_NONE && j < body->skeleton->data.joint_count; j++)
        if (snw_chain_length(body->skeleton, joint, j) > 0)
            body->frames[j] = frame;
}

// Swings a joint's frame the shortest way, so that `bone` of the T-pose points at another joint.
static void swing_frame(snw_humanoid *body, int32_t joint, snw_vec3 bone, int32_t toward) {
    if (joint == SNW_NONE || toward == SNW_NONE)
        return;
    snw_quat frame = body->frames[joint];
    snw_vec3 direction = snw_direction(place_of(body, joint), place_of(body, toward));
    set_frame(body, joint, snw_quat_mul(snw_quat_between(snw_quat_rotate(frame, bone), direction), frame));
}

static int32_t first_child(const snw_skeleton *skeleton, int32_t joint) {
    for (int32_t j = joint + 1; joint != SNW_NONE && j < skeleton->data.joint_count; j++)
        if (snw_parent_of(skeleton, j) == joint)
            return j;
    return SNW_NONE;
}

// A level trunk counts as upright however its spine curves, so each character keeps its own posture.
static void frame_trunk(snw_humanoid *body) {
    bool arms = has_both(body, SNW_UPPER_ARM);
    snw_vec3 up = body->level || !arms
                      ? body->up
                      : snw_direction(between_sides(body, SNW_UPPER_LEG), between_sides(body, SNW_UPPER_ARM));
    set_frame(body, body->joints[SNW_HIPS], snw_align(body->left, body->up, toward_left(body, SNW_UPPER_LEG), up));
    if (arms && !body->level)
        set_frame(body, body->joints[SNW_CHEST], snw_align(body->up, body->left, up, toward_left(body, SNW_UPPER_ARM)));
}

// `bone` is the limb's direction in the T-pose, and `fold` is where its lower half goes as it bends.
static void frame_limb(snw_humanoid *body, const int32_t *limb, snw_vec3 bone, snw_vec3 fold) {
    if (limb[0] == SNW_NONE || limb[1] == SNW_NONE || limb[2] == SNW_NONE)
        return;
    snw_vec3 upper = snw_direction(place_of(body, limb[0]), place_of(body, limb[1]));
    snw_vec3 bend = snw_across(snw_direction(place_of(body, limb[1]), place_of(body, limb[2])), upper);
    if (snw_vec3_length(bend) > (body->level ? CLEAR_BEND : POSED_BEND))
        set_frame(body, limb[0], snw_align(bone, fold, upper, bend));
    else
        swing_frame(body, limb[0], bone, limb[1]);
    swing_frame(body, limb[1], bone, limb[2]);
}

static void frame_hand(snw_humanoid *body, int32_t side, snw_vec3 outward) {
    const int32_t *fingers = &body->joints[snw_role(side, SNW_FINGERS)];
    int32_t hand = snw_part(body, side, SNW_HAND), index = fingers[3], middle = fingers[6], little = fingers[12];
    if (hand == SNW_NONE)
        return;
    if (index != SNW_NONE && middle != SNW_NONE && little != SNW_NONE)
        set_frame(body, hand,
                  snw_align(outward, body->front, snw_direction(place_of(body, hand), place_of(body, middle)),
                            snw_direction(place_of(body, little), place_of(body, index))));
    else
        swing_frame(body, hand, outward, middle);
    for (int32_t i = 0; i < 15; i++) {
        snw_vec3 bone = i < 3 ? snw_vec3_normalize(snw_vec3_add(outward, body->front)) : outward;
        bool has_next = i % 3 < 2 && fingers[i + 1] != SNW_NONE;
        swing_frame(body, fingers[i], bone, has_next ? fingers[i + 1] : first_child(body->skeleton, fingers[i]));
    }
}

// A level rig stands flat, unless its legs are splayed so wide that the feet went with them, as in CMU captures.
static void frame_level_foot(snw_humanoid *body, int32_t side) {
    int32_t foot = snw_part(body, side, SNW_FOOT), toes = snw_part(body, side, SNW_TOES);
    snw_vec3 front = snw_quat_rotate(body->frames[body->joints[SNW_HIPS]], body->front);
    snw_vec3 leg = snw_across(snw_direction(place_of(body, foot), part_place(body, side, SNW_UPPER_LEG)), front);
    snw_vec3 up = snw_vec3_length(snw_across(leg, body->up)) > WIDE_SPLAY ? snw_vec3_normalize(leg) : body->up;
    snw_vec3 heading = toes != SNW_NONE ? snw_direction(place_of(body, foot), place_of(body, toes)) : front;
    set_frame(body, foot, snw_align(body->up, body->front, up, snw_vec3_dot(heading, front) > 0.2f ? heading : front));
}

// In some frame of a clip, the lower foot is the best guess at a flat one.
static void frame_posed_foot(snw_humanoid *body, int32_t side, int32_t lower_side) {
    if (!has_both(body, SNW_TOES))
        return;
    int32_t foot = snw_part(body, side, SNW_FOOT), toes = snw_part(body, side, SNW_TOES);
    snw_vec3 flat = snw_direction(part_place(body, lower_side, SNW_FOOT), part_place(body, lower_side, SNW_TOES));
    snw_vec3 bone = snw_add_scaled(snw_vec3_scale(body->up, snw_vec3_dot(flat, body->up)), body->front,
                                   snw_vec3_length(snw_across(flat, body->up)));
    set_frame(body, foot,
              snw_align(bone, body->left, snw_direction(place_of(body, foot), place_of(body, toes)),
                        snw_quat_rotate(body->frames[foot], body->left)));
    swing_frame(body, toes, body->front, first_child(body->skeleton, toes));
}

// A rig that does not stand on the origin's plane stands on its lowest foot joint.
static void measure_floors(snw_humanoid *body, int32_t side, int32_t flat_side) {
    float ankle = snw_vec3_dot(part_place(body, flat_side, SNW_FOOT), body->up);
    float toes = has_both(body, SNW_TOES) ? snw_vec3_dot(part_place(body, flat_side, SNW_TOES), body->up) : ankle;
    float lowest = SNW_MIN(ankle, toes);
    float ground = lowest > -0.05f * body->leg_length && lowest < 0.3f * body->leg_length ? 0 : lowest;
    body->floors[side][0] = ankle - ground;
    body->floors[side][1] = toes - ground;
}

bool snw_measure_humanoid(snw_humanoid *body, snw_arena *arena) {
    const snw_skeleton_desc *rig = &body->skeleton->data;
    body->up = snw_up_vector(rig->axes);
    body->front = snw_front_vector(rig->axes);
    body->left = snw_left_vector(rig->axes, body->front);
    body->leg_length = snw_leg_length(body);
    body->frames = SNW_NEW(arena, snw_quat, rig->joint_count);
    if (!choose_reference(body, arena))
        return false;
    snw_vec3 left = toward_left(body, SNW_UPPER_LEG);
    float along = snw_vec3_dot(left, body->left), across = snw_vec3_dot(snw_vec3_cross(body->left, left), body->up);
    body->facing = fabsf(along) >= fabsf(across) ? (along < 0 ? SNW_PI : 0) : (across < 0 ? -SNW_PI : SNW_PI) / 2;
    for (int32_t j = 0; j < rig->joint_count; j++)
        body->frames[j] = snw_quat_from_axis_angle(body->up, body->facing);
    frame_trunk(body);
    int32_t lower_side = snw_vec3_dot(toward_left(body, SNW_FOOT), body->up) < 0 ? SNW_LEFT : SNW_RIGHT;
    for (int32_t side = 0; side < 2; side++) {
        snw_vec3 outward = snw_vec3_scale(body->left, side == SNW_LEFT ? 1.0f : -1.0f);
        frame_limb(body, &body->joints[snw_role(side, SNW_UPPER_ARM)], outward, body->front);
        frame_hand(body, side, outward);
        frame_limb(body, &body->joints[snw_role(side, SNW_UPPER_LEG)], snw_vec3_scale(body->up, -1),
                   snw_vec3_scale(body->front, -1));
        if (body->level)
            frame_level_foot(body, side);
        else
            frame_posed_foot(body, side, lower_side);
        measure_floors(body, side, body->level ? side : lower_side);
    }
    return true;
}
