// The end of each bone is a damped spring about its animated place. The step is the equation's exact solution for a
// place that moves in a straight line, so no dt is too long.
#include "ik/ik.h"

// How a step maps an offset from equilibrium, and its rate, to the next.
typedef struct spring_step {
    float dt;
    float offset_from_offset, offset_from_rate, rate_from_offset, rate_from_rate;
    snw_vec3 sag;
} spring_step;

static spring_step plan_spring_step(const snw_spring *spring, float dt) {
    float omega = 2 * SNW_PI * (spring->frequency > 0 ? snw_clamp(spring->frequency, 1e-3f, 1e4f) : 2);
    float damping = spring->damping > 0 ? snw_clamp(spring->damping, 1e-3f, 0.999f) : 0.4f;
    float decay = damping * omega, swing = omega * sqrtf(1 - damping * damping);
    spring_step step = {.dt = dt, .sag = snw_vec3_scale(spring->gravity, 1 / (omega * omega))};
    if (decay * dt > 20)
        return step;
    float fade = snw_exp(-decay * dt), cosine = fade * snw_cos(swing * dt), sine = fade * snw_sin(swing * dt) / swing;
    step.offset_from_offset = cosine + decay * sine;
    step.offset_from_rate = sine;
    step.rate_from_offset = -omega * omega * sine;
    step.rate_from_rate = cosine - decay * sine;
    return step;
}

// Returns the velocity of the animated place. An offset, unlike a position, keeps its precision far from the origin.
static snw_vec3 advance_particle(snw_spring_state *state, const spring_step *step, snw_vec3 animated) {
    if (!state->started || !snw_is_usable_vector(state->offset) || !snw_is_usable_vector(state->velocity))
        *state = (snw_spring_state){.animated = animated, .started = 1};
    snw_vec3 moved = snw_vec3_sub(animated, state->animated), offset = snw_vec3_sub(state->offset, step->sag);
    state->animated = animated;
    if (step->dt < 1e-6f)
        return state->velocity;
    snw_vec3 carried = snw_vec3_scale(moved, 1 / step->dt), rate = snw_vec3_sub(state->velocity, carried);
    state->offset =
        snw_add_scaled(snw_add_scaled(step->sag, offset, step->offset_from_offset), rate, step->offset_from_rate);
    state->velocity =
        snw_add_scaled(snw_add_scaled(carried, offset, step->rate_from_offset), rate, step->rate_from_rate);
    return carried;
}

// Puts the particle at the end of `bone`, and stops it from leaving along the bone or past the limit.
static void hold_particle(snw_spring_state *state, snw_vec3 carried, snw_vec3 animated_bone, snw_vec3 bone,
                          bool limited) {
    snw_vec3 along = snw_vec3_normalize(bone), rate = snw_across(snw_vec3_sub(state->velocity, carried), along);
    state->offset = snw_vec3_sub(bone, animated_bone);
    snw_vec3 outward = snw_vec3_normalize(snw_across(state->offset, along));
    if (limited && snw_vec3_dot(rate, outward) > 0)
        rate = snw_across(rate, outward);
    state->velocity = snw_vec3_add(carried, rate);
}

// Swings one bone toward its particle. `space` goes from the joint's parent to the world, and is left going from the
// joint.
static void swing_bone(snw_pose *pose, const snw_chain_link *link, const snw_spring *spring, const spring_step *step,
                       snw_matrix *space, snw_spring_state *state) {
    snw_matrix local = snw_matrix_from_transform(snw_pose_joint(pose, link->joint)), inward = snw_inverse_of(space);
    snw_vec3 child = snw_pose_joint(pose, link[1].joint).translation, bone = snw_matrix_vector(&local, child);
    snw_vec3 carried = advance_particle(state, step, snw_matrix_point(space, snw_matrix_point(&local, child)));
    snw_quat wanted = snw_quat_between(bone, snw_vec3_add(bone, snw_matrix_vector(&inward, state->offset)));
    snw_quat turn = snw_limit_turn(wanted, spring->max_angle);
    hold_particle(state, carried, snw_matrix_vector(space, bone), snw_matrix_vector(space, snw_quat_rotate(turn, bone)),
                  turn.w != wanted.w);
    snw_turn_joint(pose, link->joint, turn);
    local = snw_matrix_from_transform(snw_pose_joint(pose, link->joint));
    *space = snw_matrix_mul(space, &local);
}

snw_status snw_spring_update(snw_pose *pose, const snw_spring *spring, const snw_matrix *world, float dt,
                             snw_spring_state *states, float weight) {
    int32_t count = snw_chain_length(pose->skeleton, spring->root, spring->tip) - 1;
    if (count < 1 || !states || dt < 0 || !snw_is_usable(dt) || !snw_is_usable(weight) ||
        !snw_is_usable_vector(spring->gravity) || (world && snw_find_unusable(world, 12) >= 0) ||
        !snw_is_usable_vector((snw_vec3){spring->frequency, spring->damping, spring->max_angle}))
        return SNW_ERROR_ARGUMENT;
    snw_matrix space = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, spring->root));
    if (world)
        space = snw_matrix_mul(world, &space);
    spring_step step = plan_spring_step(spring, dt);
    const snw_chain_link *links = snw_list_chain(pose, spring->tip, count + 1);
    for (int32_t i = 0; i < count; i++) {
        swing_bone(pose, &links[i], spring, &step, &space, &states[i]);
        snw_weigh_rotation(pose, links[i].joint, links[i].animated, weight);
    }
    return SNW_OK;
}
