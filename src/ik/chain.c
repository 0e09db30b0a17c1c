// Reaching with a chain of any length. lanes/chain.h has the solver.
#include "ik/ik.h"

snw_joint_range snw_joint_range_of(const snw_chain *chain, int32_t index) {
    snw_joint_limit limit = {.low = 0};
    if (chain->limit_count > 0)
        limit = chain->limits[SNW_MIN(index, chain->limit_count - 1)];
    return (snw_joint_range){.hinge = snw_vec3_normalize(limit.hinge),
                             .low = snw_halve_angle(snw_clamp(limit.low, -SNW_PI, SNW_PI)),
                             .high = snw_halve_angle(snw_clamp(limit.high, -SNW_PI, SNW_PI)),
                             .swing = snw_make_limit(limit.swing),
                             .twist = snw_make_limit(limit.twist)};
}

bool snw_has_usable_limits(const snw_chain *chain) {
    if (chain->limit_count < 0 || (chain->limit_count > 0 && !chain->limits))
        return false;
    for (int32_t i = 0; i < chain->limit_count; i++) {
        const snw_joint_limit *limit = &chain->limits[i];
        if (!SNW_ALL_USABLE(*limit) || limit->low > limit->high)
            return false;
    }
    return true;
}

snw_status snw_ik_chain(snw_pose *pose, const snw_chain *chain, snw_vec3 target, float weight) {
    int32_t count = snw_chain_length(pose->skeleton, chain->root, chain->tip) - 1;
    if (count < 1 || !snw_has_usable_limits(chain) || !snw_is_usable_vector(target) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    if (weight <= 0)
        return SNW_OK;
    snw_lanes lanes = snw_lanes_of_pose(pose);
    snw_reach reach = snw_same_reach(target, (snw_vec3){0}, weight);
    snw_find_solvers(pose->skeleton->kernels)->chain(&lanes, chain, &reach);
    return SNW_OK;
}
