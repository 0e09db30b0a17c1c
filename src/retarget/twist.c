// Twist joints spread a limb's roll along it, so that the skin is not wrung at the wrist or the shoulder.
//
//     shoulder ====o======= elbow =======o==== wrist
//              0  1/3     1        0    2/3   1          the share of the roll at each place
//
// A forearm's or a shin's take up the roll of the hand or the foot. An upper arm's or a thigh's give back the roll of
// their own bone. Rigs place them too differently for one's to drive another's, so they go by the target's own pose.
#include "retarget/retarget.h"

#include "retarget/survey.h"

#include <string.h>

// In lengths of the bone: how far from it a twist joint may lie, if its name says what it is and if not.
#define NAMED_DISTANCE 0.25f
#define UNNAMED_DISTANCE 0.03f

// One without such a name must also be this far from either end, where other helpers sit.
#define UNNAMED_MARGIN 0.2f

// Past this roll the shares shrink, to nothing at a half turn, where the roll changes its sign.
#define FULL_ROLL (0.75f * SNW_PI)

typedef struct limb_bone {
    int32_t start, end;
    bool is_upper;
} limb_bone;

static snw_vec3 reference_place(const snw_humanoid *body, int32_t joint) {
    return snw_matrix_position(&body->matrices[joint]);
}

static snw_vec3 axis_within(const snw_humanoid *body, int32_t joint, snw_vec3 axis) {
    snw_matrix inward = snw_inverse_of(&body->matrices[joint]);
    return snw_vec3_normalize(snw_matrix_vector(&inward, axis));
}

static bool has_twist_name(const char *name) {
    snw_name_parts parts = snw_split_name(name);
    return strstr(parts.word, "twist") || strstr(parts.word, "roll") || strstr(name, "\xE6\x8D\xA9"); // as in MMD
}

// How far along the bone a twist joint lies, from 0 to 1. Negative for any other joint.
static float place_on_bone(const snw_humanoid *body, limb_bone bone, int32_t joint) {
    snw_vec3 line = snw_vec3_sub(reference_place(body, bone.end), reference_place(body, bone.start));
    snw_vec3 offset = snw_vec3_sub(reference_place(body, joint), reference_place(body, bone.start));
    float along = snw_vec3_dot(offset, line) / snw_length_squared(line);
    float distance = snw_vec3_distance(offset, snw_vec3_scale(line, along)) / snw_vec3_length(line);
    bool is_inside = along > UNNAMED_MARGIN && along < 1 - UNNAMED_MARGIN;
    bool is_twist = has_twist_name(body->skeleton->data.joints[joint].name) && distance < NAMED_DISTANCE;
    is_twist |= is_inside && (distance < UNNAMED_DISTANCE || snw_is_below(body->skeleton, bone.end, joint));
    return is_twist ? snw_clamp(along, 0, 1) : -1;
}

// `shares` has, for each joint, how much more of the roll it has than it would without twist joints.
static bool add_twist(snw_retargeter *r, limb_bone bone, int32_t joint, float along, float *shares, snw_roll *roll) {
    const snw_humanoid *body = &r->target;
    snw_twist *twist = SNW_PUSH(&r->arena, snw_twist, roll->twists, roll->twist_count);
    if (!twist)
        return false;
    int32_t next = snw_child_toward(body->skeleton, joint, bone.end);
    int32_t axis_start = next != SNW_NONE ? joint : bone.start; // so that the bone's end stays where it is
    snw_vec3 axis = snw_direction(reference_place(body, axis_start), reference_place(body, bone.end));
    if (snw_is_zero_vector(axis))
        axis = snw_direction(reference_place(body, bone.start), reference_place(body, bone.end));
    shares[joint] = bone.is_upper ? along - 1 : along;
    float inherited = next != SNW_NONE ? 0 : shares[snw_parent_of(body->skeleton, joint)];
    *twist = (snw_twist){
        .joint = joint, .next = next, .axis = axis_within(body, joint, axis), .share = shares[joint] - inherited};
    return true;
}

// The rotation of `end` in the space of `above`.
static snw_quat rotation_below(const snw_pose *pose, int32_t above, int32_t end) {
    snw_quat rotation = snw_quat_identity();
    for (int32_t j = end; j != above; j = snw_parent_of(pose->skeleton, j))
        rotation = snw_quat_mul(snw_local_rotation(pose, j), rotation);
    return rotation;
}

static bool may_twist(const snw_retargeter *r, int32_t joint) {
    return r->by_role ? snw_is_spare(r, joint) : r->drives[joint].source == SNW_NONE;
}

static bool find_bone_twists(snw_retargeter *r, limb_bone bone, float *shares, bool *is_on_bone) {
    const snw_humanoid *body = &r->target;
    const snw_skeleton *skeleton = body->skeleton;
    if (!snw_is_below(skeleton, bone.end, bone.start))
        return true;
    snw_vec3 axis = snw_direction(reference_place(body, bone.start), reference_place(body, bone.end));
    if (snw_is_zero_vector(axis))
        return true;
    snw_roll *roll = &r->rolls[r->roll_count];
    *roll = (snw_roll){.above = bone.start, .joint = bone.end};
    if (bone.is_upper)
        *roll = (snw_roll){.above = snw_parent_of(skeleton, bone.start), .joint = bone.start};
    roll->axis = axis_within(body, roll->joint, axis);
    roll->rest = rotation_below(&body->reference, roll->above, roll->joint);

    // Where the bone is cut in two, its first part is the one that gives the roll back.
    int32_t second_part = snw_child_toward(skeleton, bone.start, bone.end);
    bool is_cut = second_part != bone.end && may_twist(r, second_part) && place_on_bone(body, bone, second_part) >= 0;
    if (bone.is_upper && is_cut && !add_twist(r, bone, bone.start, 0, shares, roll))
        return false;
    is_on_bone[bone.start] = true;
    for (int32_t j = bone.start + 1; j < skeleton->data.joint_count; j++) {
        int32_t parent = snw_parent_of(skeleton, j);
        is_on_bone[j] = false;
        if (parent < bone.start || !is_on_bone[parent] || j == bone.end || !may_twist(r, j))
            continue;
        float along = place_on_bone(body, bone, j);
        if (along < 0)
            continue;
        is_on_bone[j] = true;
        snw_derive_joint(r, j);
        if (!add_twist(r, bone, j, along, shares, roll))
            return false;
    }
    r->roll_count += roll->twist_count > 0;
    return true;
}

bool snw_find_twists(snw_retargeter *r) {
    int32_t joint_count = r->target.skeleton->data.joint_count;
    float *shares = SNW_NEW(&r->arena, float, joint_count);
    bool *is_on_bone = SNW_NEW(&r->arena, bool, joint_count);
    if (r->arena.failed)
        return false;
    for (int32_t i = 0; i < 4; i++) {
        snw_limb limb = snw_get_limb(&r->target, i % 2, i < 2 ? SNW_UPPER_ARM : SNW_UPPER_LEG);
        limb_bone upper = {.start = limb.root, .end = limb.middle, .is_upper = true};
        limb_bone lower = {.start = limb.middle, .end = limb.end};
        if (!find_bone_twists(r, upper, shares, is_on_bone) || !find_bone_twists(r, lower, shares, is_on_bone))
            return false;
    }
    return true;
}

static float roll_angle(const snw_roll *roll, const snw_pose *pose) {
    snw_quat turn = snw_quat_mul(snw_quat_inverse(roll->rest), rotation_below(pose, roll->above, roll->joint));
    float angle = snw_signed_angle(snw_vec3_dot(snw_quat_xyz(turn), roll->axis), turn.w);
    float excess = snw_clamp((fabsf(angle) - FULL_ROLL) / (SNW_PI - FULL_ROLL), 0, 1);
    return angle * (1 - snw_smoothstep(excess));
}

static void roll_joint(const snw_twist *twist, float angle, snw_pose *pose) {
    snw_quat turn = snw_quat_from_axis_angle(twist->axis, twist->share * angle);
    snw_set_local_rotation(pose, twist->joint, snw_quat_mul(snw_local_rotation(pose, twist->joint), turn));
    if (twist->next == SNW_NONE)
        return;
    snw_transform next = snw_pose_joint(pose, twist->next);
    next.translation = snw_quat_rotate(snw_quat_inverse(turn), next.translation);
    next.rotation = snw_quat_mul(snw_quat_inverse(turn), next.rotation);
    snw_pose_set_joint(pose, twist->next, next);
}

void snw_share_rolls(const snw_retargeter *r, snw_pose *pose) {
    for (int32_t i = 0; i < r->roll_count; i++) {
        const snw_roll *roll = &r->rolls[i];
        float angle = roll_angle(roll, pose);
        for (int32_t k = 0; k < roll->twist_count; k++)
            roll_joint(&roll->twists[k], angle, pose);
    }
}
