// Checking chains, and calling a solver on one pose.
#include "ik/ik.h"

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

const snw_solvers *snw_find_solvers(const snw_kernels *kernels) {
#if defined(SNW_HAS_X86)
    if (kernels->set != SNW_KERNELS_PLAIN)
        return kernels->set == SNW_KERNELS_SSE2 ? &snw_solvers_sse2 : &snw_solvers_avx2;
#elif defined(SNW_HAS_NEON)
    if (kernels->set == SNW_KERNELS_NEON)
        return &snw_solvers_neon;
#elif defined(SNW_HAS_WASM)
    if (kernels->set == SNW_KERNELS_WASM)
        return &snw_solvers_wasm;
#else
    (void)kernels;
#endif
    return &snw_solvers_plain;
}

snw_half_angle snw_halve_angle(float radians) {
    return (snw_half_angle){.sine = snw_sin(radians / 2), .cosine = snw_cos(radians / 2)};
}

snw_half_angle snw_make_limit(float radians) {
    if (radians > 0 && radians < SNW_PI)
        return snw_halve_angle(radians);
    return (snw_half_angle){.sine = 1, .cosine = 0};
}

snw_lanes snw_lanes_of_pose(snw_pose *pose) {
    _Static_assert(sizeof(snw_chain_joint) <= SNW_SCRATCH_PER_LEVEL, "the notes on a chain fit a pose's scratch");
    return (snw_lanes){.skeleton = pose->skeleton, .shared = pose->groups, .notes = (void *)pose->scratch};
}

snw_reach snw_same_reach(snw_vec3 target, snw_vec3 pole, float weight) {
    snw_reach reach;
    reach.has_rotation = false;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        reach.weights[lane] = snw_clamp(weight, 0, 1);
        snw_set_lane_point(&reach.target, lane, target);
        snw_set_lane_point(&reach.pole, lane, pole);
    }
    return reach;
}

snw_motion_lanes snw_same_motion(const snw_matrix *world, float dt, void *states, snw_ground_probe *probes,
                                 float weight) {
    static const snw_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    snw_motion_lanes motion = {.measures = {NULL}};
    for (int lane = 0; lane < SNW_LANES; lane++) {
        motion.weights[lane] = snw_clamp(weight, 0, 1);
        motion.seconds[lane] = dt;
        motion.worlds[lane] = world ? world : &identity;
        motion.states[lane] = states;
        motion.probes[lane] = probes;
    }
    return motion;
}

static bool invert_if_visible(const snw_matrix *space, snw_matrix *inverse) {
    const float most_magnified = 1e9f;
    bool is_visible = snw_matrix_invert(space, inverse);
    for (int32_t c = 0; c < 3; c++)
        is_visible &= snw_largest_component(snw_matrix_column(inverse, c)) < most_magnified;
    return is_visible;
}

snw_matrix snw_rest_to_joint(const snw_skeleton *skeleton, int32_t joint) {
    snw_matrix inverse;
    if (invert_if_visible(&skeleton->rest_matrices[joint], &inverse))
        return inverse;
    snw_quat rotation = snw_quat_identity();
    for (int32_t j = joint; j != SNW_NONE; j = snw_parent_of(skeleton, j))
        rotation = snw_quat_mul(skeleton->data.joints[j].rest.rotation, rotation);
    snw_matrix unscaled = snw_matrix_from_transform(
        (snw_transform){.translation = snw_rest_position(skeleton, joint), .rotation = rotation, .scale = {1, 1, 1}});
    return snw_inverse_of(&unscaled);
}
