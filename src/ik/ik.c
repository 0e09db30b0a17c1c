// Checking and listing chains.
#include "ik/ik.h"

#include "core/error.h"

int32_t snw_ik_chain_length(const snw_skeleton *skeleton, int32_t root, int32_t tip) {
    return snw_chain_length(skeleton, root, tip);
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

snw_chain_link *snw_list_chain(snw_pose *pose, int32_t tip, int32_t length) {
    _Static_assert(sizeof(snw_chain_link) <= sizeof(snw_matrix), "a link must fit a joint's scratch");
    snw_chain_link *links = (void *)pose->scratch;
    for (int32_t i = length - 1; i >= 0; i--, tip = snw_parent_of(pose->skeleton, tip))
        links[i] = (snw_chain_link){.animated = snw_local_rotation(pose, tip), .joint = tip};
    return links;
}

void snw_weigh_chain(snw_pose *pose, const snw_chain_link *links, int32_t count, float weight) {
    for (int32_t i = 0; i < count; i++)
        snw_weigh_rotation(pose, links[i].joint, links[i].animated, weight);
}
