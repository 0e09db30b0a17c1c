// Hair and tails: the step of a damped spring. lanes/spring.h has the solver.
#include "ik/ik.h"

#define DEFAULT_FREQUENCY 2.0f

// The solution is that of a spring which swings, and divides by how fast. So damping stops just short of critical.
#define LEAST_DAMPING 1e-3f
#define MOST_DAMPING 0.999f
#define LOWEST_FREQUENCY 1e-3f
#define HIGHEST_FREQUENCY 1e4f

// After this many time constants a float has nothing left of a swing.
#define SETTLED 20

float snw_spring_omega(float frequency) {
    return 2 * SNW_PI * (frequency > 0 ? snw_clamp(frequency, LOWEST_FREQUENCY, HIGHEST_FREQUENCY) : DEFAULT_FREQUENCY);
}

snw_swinger snw_make_swinger(const snw_skeleton *skeleton, const snw_spring *spring) {
    float damping = SNW_SPRING_DAMPING;
    if (spring->damping > 0)
        damping = snw_clamp(spring->damping, LEAST_DAMPING, MOST_DAMPING);
    float omega = snw_spring_omega(spring->frequency);
    return (snw_swinger){.root = spring->root,
                         .tip = spring->tip,
                         .bone_count = snw_chain_length(skeleton, spring->root, spring->tip) - 1,
                         .omega = omega,
                         .damping = damping,
                         .sag = snw_vec3_scale(spring->gravity, 1 / (omega * omega)),
                         .max_angle = snw_make_limit(spring->max_angle)};
}

snw_spring_step snw_solve_spring_step(const snw_swinger *spring, float dt) {
    float omega = spring->omega;
    float decay_rate = spring->damping * omega;
    float damped_omega = omega * sqrtf(1 - spring->damping * spring->damping);
    snw_spring_step step = {.per_second = dt < SNW_SHORTEST_STEP ? 0 : 1 / SNW_MAX(dt, SNW_SHORTEST_STEP)};
    if (decay_rate * dt > SETTLED)
        return step;
    float envelope = snw_exp(-decay_rate * dt);
    float cosine = envelope * snw_cos(damped_omega * dt);
    float sine = envelope * snw_sin(damped_omega * dt) / damped_omega;
    step.offset_from_offset = cosine + decay_rate * sine;
    step.offset_from_rate = sine;
    step.rate_from_offset = -omega * omega * sine;
    step.rate_from_rate = cosine - decay_rate * sine;
    return step;
}

static bool is_usable_spring(const snw_spring *spring) {
    return snw_is_usable(spring->frequency) && snw_is_usable(spring->damping) && snw_is_usable(spring->max_angle) &&
           snw_is_usable_vector(spring->gravity);
}

snw_status snw_spring_update(snw_pose *pose, const snw_spring *spring, const snw_matrix *world, float dt,
                             snw_spring_state *states, float weight) {
    int32_t bone_count = snw_chain_length(pose->skeleton, spring->root, spring->tip) - 1;
    if (bone_count < 1 || !states || !is_usable_spring(spring))
        return SNW_ERROR_ARGUMENT;
    if (!snw_is_usable_placement(world) || !snw_is_usable_dt(dt) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    snw_lanes lanes = snw_lanes_of_pose(pose);
    snw_swinger swinger = snw_make_swinger(pose->skeleton, spring);
    snw_motion_lanes motion = snw_same_motion(world, dt, states, NULL, weight);
    snw_find_solvers(pose->skeleton->kernels)->spring(&lanes, &swinger, &motion);
    return SNW_OK;
}

snw_status snw_spring_shift_origin(snw_spring_state *states, int32_t count, snw_vec3 offset) {
    if (!states || count < 0 || !snw_is_usable_vector(offset))
        return SNW_ERROR_ARGUMENT;
    for (int32_t i = 0; i < count; i++)
        states[i].animated = snw_vec3_add(states[i].animated, offset);
    return SNW_OK;
}
