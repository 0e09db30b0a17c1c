// The end of each bone is a particle, on a damped spring about its animated place. The step is the equation's exact
// solution for a place that moves in a straight line, so no dt is too long.
//
// A particle is kept as an offset from that place, which unlike a position keeps its precision far from the origin.
#include "ik/ik.h"

#define DEFAULT_FREQUENCY 2.0f
#define DEFAULT_DAMPING 0.4f

// The solution is that of a spring which swings, and divides by how fast. So damping stops just short of critical.
#define LEAST_DAMPING 1e-3f
#define MOST_DAMPING 0.999f
#define LOWEST_FREQUENCY 1e-3f
#define HIGHEST_FREQUENCY 1e4f

// After this many time constants a float has nothing left of a swing.
#define SETTLED 20

// How a step maps an offset from equilibrium, and its rate, to the next.
typedef struct spring_step {
    float dt;
    float offset_from_offset, offset_from_rate;
    float rate_from_offset, rate_from_rate;
    snw_vec3 sag; // from the animated place to equilibrium, under gravity
} spring_step;

static spring_step solve_spring_step(const snw_spring *spring, float dt) {
    float frequency = DEFAULT_FREQUENCY;
    if (spring->frequency > 0)
        frequency = snw_clamp(spring->frequency, LOWEST_FREQUENCY, HIGHEST_FREQUENCY);
    float damping = DEFAULT_DAMPING;
    if (spring->damping > 0)
        damping = snw_clamp(spring->damping, LEAST_DAMPING, MOST_DAMPING);
    float omega = 2 * SNW_PI * frequency;
    float decay_rate = damping * omega;
    float damped_omega = omega * sqrtf(1 - damping * damping);

    spring_step step = {.dt = dt, .sag = snw_vec3_scale(spring->gravity, 1 / (omega * omega))};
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

// Returns the velocity of the animated place.
static snw_vec3 advance_particle(snw_spring_state *state, const spring_step *step, snw_vec3 animated) {
    bool is_usable = snw_is_usable_vector(state->offset) && snw_is_usable_vector(state->velocity);
    if (!state->started || !is_usable)
        *state = (snw_spring_state){.animated = animated, .started = 1};
    snw_vec3 moved = snw_vec3_sub(animated, state->animated);
    state->animated = animated;
    if (step->dt < SNW_SHORTEST_STEP)
        return state->velocity;

    snw_vec3 animated_velocity = snw_vec3_scale(moved, 1 / SNW_MAX(step->dt, SNW_SHORTEST_STEP));
    snw_vec3 offset = snw_vec3_sub(state->offset, step->sag);
    snw_vec3 rate = snw_vec3_sub(state->velocity, animated_velocity);
    state->offset = snw_add_scaled(step->sag, offset, step->offset_from_offset);
    state->offset = snw_add_scaled(state->offset, rate, step->offset_from_rate);
    state->velocity = snw_add_scaled(animated_velocity, offset, step->rate_from_offset);
    state->velocity = snw_add_scaled(state->velocity, rate, step->rate_from_rate);
    return animated_velocity;
}

// Puts the particle at the end of `bone`, and stops it from leaving along the bone or past the limit.
static void constrain_particle(snw_spring_state *state, snw_vec3 animated_velocity, snw_vec3 animated_bone,
                               snw_vec3 bone, bool is_at_limit) {
    snw_vec3 along = snw_vec3_normalize(bone);
    snw_vec3 rate = snw_across(snw_vec3_sub(state->velocity, animated_velocity), along);
    state->offset = snw_vec3_sub(bone, animated_bone);
    snw_vec3 outward = snw_vec3_normalize(snw_across(state->offset, along));
    if (is_at_limit && snw_vec3_dot(rate, outward) > 0)
        rate = snw_across(rate, outward);
    state->velocity = snw_vec3_add(animated_velocity, rate);
}

// Swings the bone from `joint` to `child` toward its particle.
static void swing_bone(snw_pose *pose, int32_t joint, int32_t child, const snw_matrix *parent_to_world, float max_angle,
                       const spring_step *step, snw_spring_state *state) {
    snw_matrix local = snw_local_matrix(pose, joint);
    snw_vec3 end = snw_pose_joint(pose, child).translation;
    snw_vec3 bone = snw_matrix_vector(&local, end);
    snw_matrix world_to_parent;
    if (!snw_invert_space(parent_to_world, &world_to_parent) || snw_is_zero_vector(bone)) {
        // It starts afresh when it is shown again, or it would whip out from the point that it had shrunk to.
        *state = (snw_spring_state){0};
        return;
    }
    snw_vec3 animated_place = snw_matrix_point(parent_to_world, snw_matrix_point(&local, end));
    snw_vec3 animated_velocity = advance_particle(state, step, animated_place);

    // The turn is found in the parent's space.
    snw_vec3 to_particle = snw_vec3_add(bone, snw_bounded(snw_matrix_vector(&world_to_parent, state->offset)));
    snw_quat wanted = snw_quat_between(bone, to_particle);
    snw_quat turn = snw_limit_turn(wanted, max_angle);
    snw_turn_joint(pose, joint, turn);

    bool is_at_limit = turn.w != wanted.w;
    constrain_particle(state, animated_velocity, snw_matrix_vector(parent_to_world, bone),
                       snw_matrix_vector(parent_to_world, snw_quat_rotate(turn, bone)), is_at_limit);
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
    snw_matrix parent_to_world = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, spring->root));
    if (world)
        parent_to_world = snw_matrix_mul(world, &parent_to_world);
    spring_step step = solve_spring_step(spring, dt);
    const snw_chain_joint *joints = snw_list_chain(pose, spring->tip, bone_count + 1);
    for (int32_t i = 0; i < bone_count; i++) {
        int32_t joint = joints[i].joint;
        swing_bone(pose, joint, joints[i + 1].joint, &parent_to_world, spring->max_angle, &step, &states[i]);
        // The next bone hangs from this one before it is weighed, so the weight does not change the simulation.
        snw_matrix local = snw_local_matrix(pose, joint);
        parent_to_world = snw_matrix_mul(&parent_to_world, &local);
        snw_weigh_rotation(pose, joint, joints[i].animated, weight);
    }
    return SNW_OK;
}

snw_status snw_spring_shift_origin(snw_spring_state *states, int32_t count, snw_vec3 offset) {
    if (!states || count < 0 || !snw_is_usable_vector(offset))
        return SNW_ERROR_ARGUMENT;
    for (int32_t i = 0; i < count; i++)
        states[i].animated = snw_vec3_add(states[i].animated, offset);
    return SNW_OK;
}
