// Checking and listing chains, and the spaces that they are solved in.
#include "ik/ik.h"

#include "core/assert.h"
#include "core/error.h"

int32_t snw_ik_chain_length(const snw_skeleton *skeleton, int32_t root, int32_t tip) {
    return snw_chain_length(skeleton, root, tip);
}

snw_status snw_ik_check_chain(const snw_skeleton *skeleton, const int32_t *joints, int32_t count, snw_error *error) {
    if (!skeleton || !joints || count < 1)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "a chain needs a skeleton and at least one joint");
    const snw_skeleton_desc *rig = &skeleton->data;
    for (int32_t i = 0; i < count; i++) {
        if (!snw_has_joint(skeleton, joints[i]))
            return snw_set_error(error, SNW_ERROR_ARGUMENT, "no joint %d; the skeleton has %d", joints[i],
                                 rig->joint_count);
        if (i > 0 && !snw_is_below(skeleton, joints[i], joints[i - 1]))
            return snw_set_error(error, SNW_ERROR_ARGUMENT,
                                 "not a chain: \"%s\" is not below \"%s\"; list the joints from the root to the tip",
                                 rig->joints[joints[i]].name, rig->joints[joints[i - 1]].name);
    }
    return SNW_OK;
}

snw_chain_joint *snw_list_chain(snw_pose *pose, int32_t tip, int32_t length) {
    _Static_assert(sizeof(snw_chain_joint) <= sizeof(snw_matrix), "the notes on a joint must fit its scratch");
    snw_chain_joint *joints = (void *)pose->scratch;
    int32_t joint = tip;
    for (int32_t i = length - 1; i >= 0; i--) {
        SNW_ASSERT(snw_has_joint(pose->skeleton, joint));
        joints[i] = (snw_chain_joint){.animated = snw_local_rotation(pose, joint), .joint = joint};
        joint = snw_parent_of(pose->skeleton, joint);
    }
    return joints;
}

void snw_weigh_chain(snw_pose *pose, const snw_chain_joint *joints, int32_t count, float weight) {
    for (int32_t i = 0; i < count; i++)
        snw_weigh_rotation(pose, joints[i].joint, joints[i].animated, weight);
}

bool snw_invert_space(const snw_matrix *space, snw_matrix *inverse) {
    const float most_magnified = 1e9f;
    bool is_visible = snw_matrix_invert(space, inverse);
    for (int32_t c = 0; c < 3; c++)
        is_visible &= snw_largest_component(snw_matrix_column(inverse, c)) < most_magnified;
    if (!is_visible)
        *inverse = snw_matrix_identity();
    return is_visible;
}

snw_matrix snw_rest_to_joint(const snw_skeleton *skeleton, int32_t joint) {
    snw_matrix inverse;
    if (snw_invert_space(&skeleton->rest_matrices[joint], &inverse))
        return inverse;
    snw_quat rotation = snw_quat_identity();
    for (int32_t j = joint; j != SNW_NONE; j = snw_parent_of(skeleton, j))
        rotation = snw_quat_mul(skeleton->data.joints[j].rest.rotation, rotation);
    snw_matrix unscaled = snw_matrix_from_transform(
        (snw_transform){.translation = snw_rest_position(skeleton, joint), .rotation = rotation, .scale = {1, 1, 1}});
    return snw_inverse_of(&unscaled);
}
