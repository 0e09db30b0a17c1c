// Measuring how a rig stands: which way it faces, and how each joint is turned from a T-pose with the palms down.
//
// That turn is the joint's frame. Rigs come in A-poses, T-poses and mid-stride, with any joint axes, and the frames are
// what lets two of them be compared. They are read from where the joints are, since nothing else can be trusted.
#include "retarget/stance.h"

#include "core/assert.h"

// Sines of angles. A level rig's limb shows its hinge only if clearly bent, as modellers nudge elbows any way.
#define CLEAR_BEND 0.42f
#define POSED_BEND 0.15f
#define WIDE_SPLAY 0.26f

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
    return snw_part_place(body, body->matrices, side, part);
}

static snw_vec3 between_sides(const snw_humanoid *body, int32_t part) {
    return snw_between_sides(body, body->matrices, part);
}

static snw_vec3 toward_left(const snw_humanoid *body, int32_t part) {
    return snw_toward_left(body, body->matrices, part);
}

// A joint whose frame has not been set has that of the joint that it hangs from, so callers work from the hips outward.
typedef struct framing {
    snw_humanoid *body;
    bool *is_set; // by joint
} framing;

static snw_quat frame_of(const framing *f, int32_t joint) {
    while (joint != SNW_NONE && !f->is_set[joint])
        joint = snw_carrier_of(f->body, joint);
    return joint != SNW_NONE ? f->body->frames[joint] : snw_quat_from_axis_angle(f->body->up, f->body->facing);
}

static void set_frame(const framing *f, int32_t joint, snw_quat frame) {
    if (joint == SNW_NONE)
        return;
    f->body->frames[joint] = frame;
    f->is_set[joint] = true;
}

// Swings a joint's frame the shortest way, so that `bone` of the T-pose points at a place.
static void swing_frame_to(const framing *f, int32_t joint, snw_vec3 bone, snw_vec3 place) {
    snw_quat frame = frame_of(f, joint);
    snw_vec3 direction = snw_direction(place_of(f->body, joint), place);
    set_frame(f, joint, snw_quat_mul(snw_quat_between(snw_quat_rotate(frame, bone), direction), frame));
}

static void swing_frame(const framing *f, int32_t joint, snw_vec3 bone, int32_t toward) {
    if (joint != SNW_NONE && toward != SNW_NONE)
        swing_frame_to(f, joint, bone, place_of(f->body, toward));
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
static void frame_trunk(const framing *f) {
    const snw_humanoid *body = f->body;
    bool may_lean = !body->is_level && snw_has_both(body, SNW_UPPER_ARM);
    snw_vec3 up = body->up;
    if (may_lean)
        up = snw_direction(between_sides(body, SNW_UPPER_LEG), between_sides(body, SNW_UPPER_ARM));
    set_frame(f, body->joints[SNW_HIPS], snw_align(body->left, body->up, toward_left(body, SNW_UPPER_LEG), up));
    if (may_lean)
        set_frame(f, body->joints[SNW_CHEST], snw_align(body->up, body->left, up, toward_left(body, SNW_UPPER_ARM)));
}

// `bone` is the limb's direction in the T-pose, and `fold` is where its lower half goes as it bends.
static void frame_limb(const framing *f, int32_t side, int32_t first_part, snw_vec3 bone, snw_vec3 fold) {
    const snw_humanoid *body = f->body;
    snw_limb limb = snw_get_limb(body, side, first_part);
    if (limb.root == SNW_NONE)
        return;
    snw_vec3 end = snw_limb_end(body, body->matrices, side, first_part);
    if (limb.middle == SNW_NONE) {
        swing_frame_to(f, limb.root, bone, end);
        return;
    }
    snw_vec3 upper = joint_direction(body, limb.root, limb.middle);
    snw_vec3 bend = snw_across(snw_direction(place_of(body, limb.middle), end), upper);
    float least_bend = body->is_level ? CLEAR_BEND : POSED_BEND;
    if (snw_vec3_length(bend) > least_bend)
        set_frame(f, limb.root, snw_align(bone, fold, upper, bend));
    else
        swing_frame(f, limb.root, bone, limb.middle);
    swing_frame_to(f, limb.middle, bone, end);
}

// In the T-pose the fingers point outward, and the thumb half way to the front.
static void frame_finger(const framing *f, int32_t side, int32_t finger) {
    const snw_humanoid *body = f->body;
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
        swing_frame(f, joint, bone, next);
    }
}

// With the palm down, the line across the knuckles points to the front.
static void frame_hand(const framing *f, int32_t side) {
    const snw_humanoid *body = f->body;
    int32_t hand = snw_part(body, side, SNW_HAND);
    int32_t index = snw_part(body, side, snw_finger_part(SNW_INDEX_FINGER, 0));
    int32_t middle = snw_part(body, side, snw_finger_part(SNW_MIDDLE_FINGER, 0));
    int32_t little = snw_part(body, side, snw_finger_part(SNW_LITTLE_FINGER, 0));
    snw_vec3 outward = snw_outward(body, side);
    if (hand != SNW_NONE && index != SNW_NONE && middle != SNW_NONE && little != SNW_NONE) {
        snw_vec3 along = joint_direction(body, hand, middle);
        snw_vec3 across_knuckles = joint_direction(body, little, index);
        set_frame(f, hand, snw_align(outward, body->front, along, across_knuckles));
    } else {
        swing_frame(f, hand, outward, middle);
    }
    for (int32_t finger = 0; finger < SNW_FINGER_COUNT; finger++)
        frame_finger(f, side, finger);
}

// A level rig stands flat, unless its legs are splayed so wide that the feet went with them, as in CMU captures.
static void frame_level_foot(const framing *f, int32_t side) {
    const snw_humanoid *body = f->body;
    int32_t foot = snw_part(body, side, SNW_FOOT);
    int32_t toes = snw_part(body, side, SNW_TOES);
    snw_vec3 front = snw_quat_rotate(frame_of(f, body->joints[SNW_HIPS]), body->front);
    if (foot == SNW_NONE)
        return;
    snw_vec3 leg = snw_across(joint_direction(body, foot, snw_part(body, side, SNW_UPPER_LEG)), front);
    bool is_splayed = snw_vec3_length(snw_across(leg, body->up)) > WIDE_SPLAY;
    snw_vec3 up = is_splayed ? snw_vec3_normalize(leg) : body->up;
    snw_vec3 heading = front;
    if (toes != SNW_NONE) {
        snw_vec3 to_toes = joint_direction(body, foot, toes);
        if (snw_vec3_dot(to_toes, front) > FORWARD_TOES)
            heading = to_toes;
    }
    set_frame(f, foot, snw_align(body->up, body->front, up, heading));
}

// In some frame of a clip, the lower foot is the best guess at a flat one. Its slope from ankle to toes serves both.
static void frame_posed_foot(const framing *f, int32_t side, int32_t lower_side) {
    const snw_humanoid *body = f->body;
    if (!snw_has_both(body, SNW_TOES) || !snw_has_both(body, SNW_FOOT))
        return;
    int32_t foot = snw_part(body, side, SNW_FOOT);
    int32_t toes = snw_part(body, side, SNW_TOES);
    snw_vec3 flat = snw_direction(part_place(body, lower_side, SNW_FOOT), part_place(body, lower_side, SNW_TOES));
    float rise = snw_vec3_dot(flat, body->up);
    float run = snw_vec3_length(snw_across(flat, body->up));
    snw_vec3 bone = snw_add_scaled(snw_vec3_scale(body->up, rise), body->front, run);
    snw_vec3 shin_left = snw_quat_rotate(frame_of(f, foot), body->left);
    set_frame(f, foot, snw_align(bone, body->left, joint_direction(body, foot, toes), shin_left));
    swing_frame(f, toes, body->front, first_child(body->skeleton, toes));
}

// A rig that does not stand on the origin's plane stands on its lowest foot joint.
static void measure_floors(snw_humanoid *body, int32_t side, int32_t flat_side) {
    float ankle = snw_vec3_dot(part_place(body, flat_side, SNW_FOOT), body->up);
    float toes = ankle;
    if (snw_has_both(body, SNW_TOES))
        toes = snw_vec3_dot(part_place(body, flat_side, SNW_TOES), body->up);
    float lowest = SNW_MIN(ankle, toes);
    bool is_on_origin = lowest > DEEPEST_FOOT * body->leg_length && lowest < HIGHEST_FOOT * body->leg_length;
    float ground = is_on_origin ? 0 : lowest;
    body->floors[side][SNW_AT_ANKLE] = ankle - ground;
    body->floors[side][SNW_AT_TOES] = toes - ground;
}

static void frame_biped(const framing *f, int32_t lower_side) {
    const snw_humanoid *body = f->body;
    frame_trunk(f);
    for (int32_t side = 0; side < 2; side++) {
        frame_limb(f, side, SNW_UPPER_ARM, snw_outward(body, side), body->front);
        frame_hand(f, side);
        frame_limb(f, side, SNW_UPPER_LEG, snw_vec3_scale(body->up, -1), snw_vec3_scale(body->front, -1));
        if (body->is_level)
            frame_level_foot(f, side);
        else
            frame_posed_foot(f, side, lower_side);
    }
}

static void inherit_frames(const framing *f) {
    for (int32_t j = 0; j < f->body->skeleton->data.joint_count; j++)
        set_frame(f, j, frame_of(f, j));
}

bool snw_measure_humanoid(snw_humanoid *body, const snw_witnesses *witnesses, snw_arena *arena) {
    SNW_ASSERT(snw_can_measure(body));
    const snw_skeleton_desc *rig = &body->skeleton->data;
    body->up = snw_up_vector(rig->axes);
    body->front = snw_front_vector(rig->axes);
    body->left = snw_left_vector(rig->axes, body->front);
    body->leg_length = snw_leg_length(body);
    body->frames = SNW_NEW(arena, snw_quat, rig->joint_count);
    const framing f = {.body = body, .is_set = SNW_NEW(arena, bool, rig->joint_count)};
    if (arena->failed || !snw_find_stance(body, witnesses ? witnesses : &(snw_witnesses){0}, arena))
        return false;
    int32_t lower_side = snw_vec3_dot(toward_left(body, SNW_FOOT), body->up) < 0 ? SNW_LEFT : SNW_RIGHT;
    if (!body->is_creature)
        frame_biped(&f, lower_side);
    inherit_frames(&f);
    for (int32_t side = 0; side < 2; side++)
        measure_floors(body, side, body->is_level ? side : lower_side);
    return true;
}
