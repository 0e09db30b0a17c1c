// Measuring how a rig stands: which way it faces, and how each joint is turned from a T-pose with the palms down.
//
// That turn is the joint's frame. Rigs come in A-poses, T-poses and mid-stride, with any joint axes, and the frames are
// what lets two of them be compared. They are read from where the joints are, since nothing else can be trusted.
#include "retarget/humanoid.h"

#include "core/assert.h"
#include "pose/pose.h"

// Sines of angles. A level rig's limb shows its hinge only if clearly bent, as modellers nudge elbows any way.
#define CLEAR_BEND 0.42f
#define POSED_BEND 0.15f
#define WIDE_SPLAY 0.26f

// The cosine within which a level rig's legs are upright, and how far from symmetric it may be, in leg lengths.
#define UPRIGHT_COSINE 0.9f
#define MOST_ASYMMETRY 0.06f

// Toes say which way a foot points only if they lie forward by this cosine. Some hang straight under the ankle.
#define FORWARD_TOES 0.2f

// A rig stands on the origin's plane if its lowest foot joint is between these heights, in leg lengths.
#define DEEPEST_FOOT (-0.05f)
#define HIGHEST_FOOT 0.3f

// In the reference pose.
static snw_vec3 place_of(const snw_humanoid *body, int32_t joint) {
    return snw_matrix_position(&body->matrices[joint]);
}

static snw_vec3 joint_direction(const snw_humanoid *body, int32_t from, int32_t to) {
    return snw_direction(place_of(body, from), place_of(body, to));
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

static bool stands_level(const snw_humanoid *body) {
    snw_vec3 centre = between_sides(body, SNW_UPPER_LEG);
    snw_vec3 left = toward_left(body, SNW_UPPER_LEG);
    float most = MOST_ASYMMETRY * body->leg_length;
    for (int32_t part = SNW_UPPER_ARM; part <= SNW_TOES; part++) {
        if (!has_both(body, part))
            continue;
        snw_vec3 span = snw_vec3_sub(part_place(body, SNW_LEFT, part), part_place(body, SNW_RIGHT, part));
        float skew = snw_vec3_length(snw_across(span, left));
        float off_centre = fabsf(snw_vec3_dot(snw_vec3_sub(between_sides(body, part), centre), left));
        if (skew > most || off_centre > most)
            return false;
    }
    return snw_vec3_dot(snw_direction(between_sides(body, SNW_FOOT), centre), body->up) > UPRIGHT_COSINE;
}

// Puts the reference in the bind pose, from the highest joint between the hips and a thigh that has a bind. `binds` has
// one for each joint, or NULL.
static void pose_as_bound(snw_humanoid *body, const snw_bind *const *binds) {
    const snw_skeleton *skeleton = body->skeleton;
    int32_t thigh = snw_part(body, SNW_LEFT, SNW_UPPER_LEG);
    int32_t top = thigh;
    for (int32_t j = thigh; j >= body->joints[SNW_HIPS]; j = snw_parent_of(skeleton, j))
        if (binds[j])
            top = j;
    if (!binds[top])
        return;
    // Binds are in the mesh's space, which may have other axes and units than the model's.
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

static void judge_reference(snw_humanoid *body) {
    snw_shown_matrices(&body->reference, body->matrices);
    body->is_level = stands_level(body);
}

static bool choose_reference(snw_humanoid *body, snw_arena *arena) {
    const snw_skeleton_desc *rig = &body->skeleton->data;
    void *bytes = snw_arena_allocate(arena, 1, snw_pose_bytes(body->skeleton));
    const snw_bind **binds = SNW_NEW(arena, const snw_bind *, rig->joint_count);
    body->matrices = SNW_NEW(arena, snw_matrix, rig->joint_count);
    if (arena->failed)
        return false;
    for (int32_t b = rig->bind_count - 1; b >= 0; b--) // so that a joint is left with its first
        binds[rig->binds[b].joint] = &rig->binds[b];
    body->reference = snw_pose_over(body->skeleton, bytes, NULL);
    snw_pose_reset(&body->reference);
    judge_reference(body);
    if (!body->is_level) {
        pose_as_bound(body, binds);
        judge_reference(body);
    }
    if (!body->is_level) { // the rest pose again, for want of better
        snw_pose_reset(&body->reference);
        judge_reference(body);
    }
    return true;
}

// Gives a frame to a joint and all below it. Callers work from the hips outward.
static void set_frame(snw_humanoid *body, int32_t joint, snw_quat frame) {
    if (joint == SNW_NONE)
        return;
    for (int32_t j = joint; j < body->skeleton->data.joint_count; j++)
        if (snw_chain_length(body->skeleton, joint, j) > 0)
            body->frames[j] = frame;
}

// Swings a joint's frame the shortest way, so that `bone` of the T-pose points at another joint.
static void swing_frame(snw_humanoid *body, int32_t joint, snw_vec3 bone, int32_t toward) {
    if (joint == SNW_NONE || toward == SNW_NONE)
        return;
    snw_quat frame = body->frames[joint];
    snw_vec3 direction = joint_direction(body, joint, toward);
    set_frame(body, joint, snw_quat_mul(snw_quat_between(snw_quat_rotate(frame, bone), direction), frame));
}

static int32_t first_child(const snw_skeleton *skeleton, int32_t joint) {
    if (joint == SNW_NONE)
        return SNW_NONE;
    for (int32_t j = joint + 1; j < skeleton->data.joint_count; j++)
        if (snw_parent_of(skeleton, j) == joint)
            return j;
    return SNW_NONE;
}

// A level trunk counts as upright however its spine curves, so each character keeps its own posture.
static void frame_trunk(snw_humanoid *body) {
    bool may_lean = !body->is_level && has_both(body, SNW_UPPER_ARM);
    snw_vec3 up = body->up;
    if (may_lean)
        up = snw_direction(between_sides(body, SNW_UPPER_LEG), between_sides(body, SNW_UPPER_ARM));
    set_frame(body, body->joints[SNW_HIPS], snw_align(body->left, body->up, toward_left(body, SNW_UPPER_LEG), up));
    if (may_lean)
        set_frame(body, body->joints[SNW_CHEST], snw_align(body->up, body->left, up, toward_left(body, SNW_UPPER_ARM)));
}

// `bone` is the limb's direction in the T-pose, and `fold` is where its lower half goes as it bends.
static void frame_limb(snw_humanoid *body, snw_limb limb, snw_vec3 bone, snw_vec3 fold) {
    if (limb.root == SNW_NONE || limb.middle == SNW_NONE || limb.end == SNW_NONE)
        return;
    snw_vec3 upper = joint_direction(body, limb.root, limb.middle);
    snw_vec3 bend = snw_across(joint_direction(body, limb.middle, limb.end), upper);
    float least_bend = body->is_level ? CLEAR_BEND : POSED_BEND;
    if (snw_vec3_length(bend) > least_bend)
        set_frame(body, limb.root, snw_align(bone, fold, upper, bend));
    else
        swing_frame(body, limb.root, bone, limb.middle);
    swing_frame(body, limb.middle, bone, limb.end);
}

// In the T-pose the fingers point outward, and the thumb half way to the front.
static void frame_finger(snw_humanoid *body, int32_t side, int32_t finger) {
    snw_vec3 bone = snw_outward(body, side);
    if (finger == SNW_THUMB)
        bone = snw_vec3_normalize(snw_vec3_add(bone, body->front));
    for (int32_t knuckle = 0; knuckle < SNW_FINGER_JOINTS; knuckle++) {
        int32_t joint = snw_part(body, side, snw_finger_part(finger, knuckle));
        int32_t next = SNW_NONE;
        if (knuckle + 1 < SNW_FINGER_JOINTS)
            next = snw_part(body, side, snw_finger_part(finger, knuckle + 1));
        if (next == SNW_NONE)
            next = first_child(body->skeleton, joint);
        swing_frame(body, joint, bone, next);
    }
}

// With the palm down, the line across the knuckles points to the front.
static void frame_hand(snw_humanoid *body, int32_t side) {
    int32_t hand = snw_part(body, side, SNW_HAND);
    if (hand == SNW_NONE)
        return;
    int32_t index = snw_part(body, side, snw_finger_part(SNW_INDEX_FINGER, 0));
    int32_t middle = snw_part(body, side, snw_finger_part(SNW_MIDDLE_FINGER, 0));
    int32_t little = snw_part(body, side, snw_finger_part(SNW_LITTLE_FINGER, 0));
    snw_vec3 outward = snw_outward(body, side);
    if (index != SNW_NONE && middle != SNW_NONE && little != SNW_NONE) {
        snw_vec3 along = joint_direction(body, hand, middle);
        snw_vec3 across_knuckles = joint_direction(body, little, index);
        set_frame(body, hand, snw_align(outward, body->front, along, across_knuckles));
    } else {
        swing_frame(body, hand, outward, middle);
    }
    for (int32_t finger = 0; finger < SNW_FINGER_COUNT; finger++)
        frame_finger(body, side, finger);
}

// A level rig stands flat, unless its legs are splayed so wide that the feet went with them, as in CMU captures.
static void frame_level_foot(snw_humanoid *body, int32_t side) {
    int32_t foot = snw_part(body, side, SNW_FOOT);
    int32_t toes = snw_part(body, side, SNW_TOES);
    snw_vec3 front = snw_quat_rotate(body->frames[body->joints[SNW_HIPS]], body->front);
    snw_vec3 leg = snw_across(joint_direction(body, foot, snw_part(body, side, SNW_UPPER_LEG)), front);
    bool is_splayed = snw_vec3_length(snw_across(leg, body->up)) > WIDE_SPLAY;
    snw_vec3 up = is_splayed ? snw_vec3_normalize(leg) : body->up;
    snw_vec3 heading = front;
    if (toes != SNW_NONE) {
        snw_vec3 to_toes = joint_direction(body, foot, toes);
        if (snw_vec3_dot(to_toes, front) > FORWARD_TOES)
            heading = to_toes;
    }
    set_frame(body, foot, snw_align(body->up, body->front, up, heading));
}

// In some frame of a clip, the lower foot is the best guess at a flat one. Its slope from ankle to toes serves both.
static void frame_posed_foot(snw_humanoid *body, int32_t side, int32_t lower_side) {
    if (!has_both(body, SNW_TOES))
        return;
    int32_t foot = snw_part(body, side, SNW_FOOT);
    int32_t toes = snw_part(body, side, SNW_TOES);
    snw_vec3 flat = snw_direction(part_place(body, lower_side, SNW_FOOT), part_place(body, lower_side, SNW_TOES));
    float rise = snw_vec3_dot(flat, body->up);
    float run = snw_vec3_length(snw_across(flat, body->up));
    snw_vec3 bone = snw_add_scaled(snw_vec3_scale(body->up, rise), body->front, run);
    snw_vec3 shin_left = snw_quat_rotate(body->frames[foot], body->left);
    set_frame(body, foot, snw_align(bone, body->left, joint_direction(body, foot, toes), shin_left));
    swing_frame(body, toes, body->front, first_child(body->skeleton, toes));
}

// A rig that does not stand on the origin's plane stands on its lowest foot joint.
static void measure_floors(snw_humanoid *body, int32_t side, int32_t flat_side) {
    float ankle = snw_vec3_dot(part_place(body, flat_side, SNW_FOOT), body->up);
    float toes = ankle;
    if (has_both(body, SNW_TOES))
        toes = snw_vec3_dot(part_place(body, flat_side, SNW_TOES), body->up);
    float lowest = SNW_MIN(ankle, toes);
    bool is_on_origin = lowest > DEEPEST_FOOT * body->leg_length && lowest < HIGHEST_FOOT * body->leg_length;
    float ground = is_on_origin ? 0 : lowest;
    body->floors[side][SNW_AT_ANKLE] = ankle - ground;
    body->floors[side][SNW_AT_TOES] = toes - ground;
}

// The yaw of the line between the hips, to the nearest quarter turn.
static float measure_facing(const snw_humanoid *body) {
    snw_vec3 left = toward_left(body, SNW_UPPER_LEG);
    float cosine = snw_vec3_dot(left, body->left);
    float sine = snw_vec3_dot(snw_vec3_cross(body->left, left), body->up);
    if (fabsf(cosine) >= fabsf(sine))
        return cosine < 0 ? SNW_PI : 0;
    return sine < 0 ? -SNW_PI / 2 : SNW_PI / 2;
}

bool snw_measure_humanoid(snw_humanoid *body, snw_arena *arena) {
    SNW_ASSERT(snw_has_legs(body));
    const snw_skeleton_desc *rig = &body->skeleton->data;
    body->up = snw_up_vector(rig->axes);
    body->front = snw_front_vector(rig->axes);
    body->left = snw_left_vector(rig->axes, body->front);
    body->leg_length = snw_leg_length(body);
    body->frames = SNW_NEW(arena, snw_quat, rig->joint_count);
    if (!body->frames || !choose_reference(body, arena))
        return false;
    body->facing = measure_facing(body);
    for (int32_t j = 0; j < rig->joint_count; j++)
        body->frames[j] = snw_quat_from_axis_angle(body->up, body->facing);
    frame_trunk(body);
    snw_vec3 down = snw_vec3_scale(body->up, -1);
    snw_vec3 back = snw_vec3_scale(body->front, -1);
    int32_t lower_side = snw_vec3_dot(toward_left(body, SNW_FOOT), body->up) < 0 ? SNW_LEFT : SNW_RIGHT;
    for (int32_t side = 0; side < 2; side++) {
        frame_limb(body, snw_get_limb(body, side, SNW_UPPER_ARM), snw_outward(body, side), body->front);
        frame_hand(body, side);
        frame_limb(body, snw_get_limb(body, side, SNW_UPPER_LEG), down, back);
        if (body->is_level) {
            frame_level_foot(body, side);
            measure_floors(body, side, side);
        } else {
            frame_posed_foot(body, side, lower_side);
            measure_floors(body, side, lower_side);
        }
    }
    return true;
}
