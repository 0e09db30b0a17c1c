// Checking chains, and the geometry that every solver uses.
#include "ik/ik.h"

#include "core/error.h"

int32_t snw_ik_chain_length(const snw_skeleton *skeleton, int32_t root, int32_t tip) {
    if (root < 0 || tip >= skeleton->data.joint_count)
        return 0;
    int32_t length = 1;
    for (; tip > root; tip = snw_parent_of(skeleton, tip))
        length++;
    return tip == root ? length : 0;
}

static bool is_chain(const snw_skeleton *skeleton, const int32_t *joints, int32_t count, snw_error *error) {
    if (!skeleton || !joints || count < 1)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "a chain needs a skeleton and at least one joint");
    const snw_skeleton_desc *rig = &skeleton->data;
    for (int32_t i = 0; i < count; i++) {
        if (joints[i] < 0 || joints[i] >= rig->joint_count)
            return snw_fail(error, SNW_ERROR_ARGUMENT, "no joint %d; the skeleton has %d", joints[i], rig->joint_count);
        if (i > 0 && !snw_is_below(skeleton, joints[i], joints[i - 1]))
            return snw_fail(error, SNW_ERROR_ARGUMENT,
                            "not a chain: \"%s\" is not below \"%s\"; list the joints from the root to the tip",
                            rig->joints[joints[i]].name, rig->joints[joints[i - 1]].name);
    }
    return true;
}

snw_status snw_ik_check_chain(const snw_skeleton *skeleton, const int32_t *joints, int32_t count, snw_error *error) {
    return is_chain(skeleton, joints, count, error) ? SNW_OK : SNW_ERROR_ARGUMENT;
}

snw_matrix snw_inverse_of(const snw_matrix *matrix) {
    snw_matrix inverse;
    snw_matrix_invert(matrix, &inverse);
    return inverse;
}

snw_vec3 snw_perpendicular(snw_vec3 axis, snw_vec3 wanted) {
    snw_vec3 across = snw_across(snw_vec3_normalize(wanted), axis);
    if (snw_vec3_dot(across, across) < 1e-10f)
        across = fabsf(axis.x) < 0.7f ? (snw_vec3){1, 0, 0} : (snw_vec3){0, 1, 0};
    return snw_vec3_normalize(snw_across(across, axis));
}

static snw_quat basis_rotation(snw_vec3 first, snw_vec3 second) {
    snw_vec3 x = snw_vec3_normalize(first), y = snw_perpendicular(x, second), z = snw_vec3_cross(x, y);
    return snw_rotation_of(&(snw_matrix){{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}});
}

snw_quat snw_align(snw_vec3 from, snw_vec3 from_side, snw_vec3 to, snw_vec3 to_side) {
    if (snw_is_zero_vector(snw_vec3_normalize(from)) || snw_is_zero_vector(snw_vec3_normalize(to)))
        return snw_quat_identity();
    return snw_quat_mul(basis_rotation(to, to_side), snw_quat_inverse(basis_rotation(from, from_side)));
}

float snw_twist_angle(snw_quat q, snw_vec3 axis) {
    float along = snw_vec3_dot((snw_vec3){q.x, q.y, q.z}, axis);
    return 2 * (q.w < 0 ? snw_atan2(-along, -q.w) : snw_atan2(along, q.w));
}

snw_quat snw_limit_turn(snw_quat q, float most) {
    if (!(most > 0) || snw_quat_angle(q) <= most)
        return q;
    return snw_quat_from_axis_angle(snw_vec3_normalize(snw_quat_to_vector(q)), most);
}

snw_quat snw_turn_within(const snw_matrix *space, snw_quat turn) {
    snw_vec3 x = snw_vec3_normalize(snw_matrix_column(space, 0)), y = snw_vec3_normalize(snw_matrix_column(space, 1));
    snw_vec3 z = snw_vec3_normalize(snw_matrix_column(space, 2));
    float hand = snw_vec3_dot(snw_vec3_cross(x, y), z) < 0 ? -1.0f : 1.0f;
    snw_vec3 axis = {turn.x * hand, turn.y * hand, turn.z * hand};
    return snw_quat_normalize((snw_quat){snw_vec3_dot(x, axis), snw_vec3_dot(y, axis), snw_vec3_dot(z, axis), turn.w});
}

snw_matrix snw_matrix_under(const snw_pose *pose, int32_t joint, int32_t ancestor) {
    snw_matrix below = snw_matrix_identity();
    for (; joint > ancestor; joint = snw_parent_of(pose->skeleton, joint)) {
        snw_matrix local = snw_matrix_from_transform(snw_pose_joint(pose, joint));
        below = snw_matrix_mul(&local, &below);
    }
    return below;
}

snw_vec3 snw_joint_position(const snw_pose *pose, int32_t joint) {
    snw_matrix model = snw_pose_model_matrix(pose, joint);
    return snw_matrix_position(&model);
}

snw_quat snw_local_rotation(const snw_pose *pose, int32_t joint) {
    return snw_slot_rotation(pose->groups, pose->skeleton->joint_slots[joint]);
}

void snw_set_local_rotation(snw_pose *pose, int32_t joint, snw_quat rotation) {
    if (snw_is_usable(snw_quat_dot(rotation, rotation)))
        snw_slot_set_rotation(pose->groups, pose->skeleton->joint_slots[joint], snw_quat_normalize(rotation));
}

void snw_turn_joint(snw_pose *pose, int32_t joint, snw_quat turn) {
    snw_set_local_rotation(pose, joint, snw_quat_mul(turn, snw_local_rotation(pose, joint)));
}

void snw_weigh_rotation(snw_pose *pose, int32_t joint, snw_quat animated, float weight) {
    if (weight <= 0)
        snw_slot_set_rotation(pose->groups, pose->skeleton->joint_slots[joint], animated);
    else if (weight < 1)
        snw_set_local_rotation(pose, joint, snw_quat_slerp(animated, snw_local_rotation(pose, joint), weight));
}

void snw_set_model_rotation(snw_pose *pose, int32_t joint, snw_quat rotation) {
    snw_matrix parent = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, joint));
    snw_matrix model = snw_matrix_from_transform(snw_pose_joint(pose, joint));
    model = snw_matrix_mul(&parent, &model);
    snw_quat turn = snw_quat_mul(rotation, snw_quat_inverse(snw_rotation_of(&model)));
    snw_turn_joint(pose, joint, snw_turn_within(&parent, turn));
}

void snw_move_joint(snw_pose *pose, int32_t joint, snw_vec3 model_offset) {
    snw_matrix parent = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, joint));
    snw_matrix to_parent = snw_inverse_of(&parent);
    snw_transform local = snw_pose_joint(pose, joint);
    local.translation = snw_vec3_add(local.translation, snw_matrix_vector(&to_parent, model_offset));
    snw_pose_set_joint(pose, joint, local);
}

snw_chain_link *snw_list_chain(snw_pose *pose, int32_t tip, int32_t length) {
    _Static_assert(sizeof(snw_chain_link) <= sizeof(snw_matrix), "a link must fit a joint's scratch");
    snw_chain_link *links = (void *)pose->scratch;
    for (int32_t i = length - 1; i >= 0; i--, tip = snw_parent_of(pose->skeleton, tip))
        links[i] = (snw_chain_link){.animated = snw_local_rotation(pose, tip), .joint = tip};
    return links;
}
