// The end of each bone is a particle, on a damped spring about its animated place. The step is the equation's exact
// solution for a place that moves in a straight line, so no dt is too long. ik/spring.c works it out.
//
// A particle is kept as an offset from that place, which unlike a position keeps its precision far from the origin.

// The floats of an snw_spring_state.
enum { PARTICLE_FLOATS = 9 };

typedef union spring_particle {
    struct {
        p8 animated, offset, velocity;
    };
    v8 floats[PARTICLE_FLOATS];
} spring_particle;

// An snw_spring_step for each lane.
enum { STEP_FLOATS = sizeof(snw_spring_step) / sizeof(float) };

typedef union spring_steps {
    struct {
        v8 per_second;
        v8 offset_from_offset, offset_from_rate;
        v8 rate_from_offset, rate_from_rate;
    };
    v8 floats[STEP_FLOATS];
} spring_steps;

// Returns the velocity of the animated place.
static p8 advance_particle(spring_particle *particle, m8 has_started, const spring_steps *step, p8 sag, p8 animated) {
    m8 goes_on = m8_and(has_started, m8_and(p8_is_usable(particle->offset), p8_is_usable(particle->velocity)));
    p8 old_offset = p8_select(goes_on, particle->offset, p8_zero());
    p8 old_velocity = p8_select(goes_on, particle->velocity, p8_zero());
    p8 moved = p8_sub(animated, p8_select(goes_on, particle->animated, animated));

    p8 animated_velocity = p8_scale(moved, step->per_second);
    p8 offset = p8_sub(old_offset, sag);
    p8 rate = p8_sub(old_velocity, animated_velocity);
    p8 new_offset = p8_add_scaled(p8_add_scaled(sag, offset, step->offset_from_offset), rate, step->offset_from_rate);
    p8 new_velocity = p8_add_scaled(animated_velocity, offset, step->rate_from_offset);
    new_velocity = p8_add_scaled(new_velocity, rate, step->rate_from_rate);

    m8 has_time = v8_is_positive(step->per_second);
    particle->animated = animated;
    particle->offset = p8_select(has_time, new_offset, old_offset);
    particle->velocity = p8_select(has_time, new_velocity, old_velocity);
    return p8_select(has_time, animated_velocity, old_velocity);
}

// Puts the particle at the end of `bone`, and stops it from leaving along the bone or past the limit.
static void constrain_particle(spring_particle *particle, p8 animated_velocity, p8 animated_bone, p8 bone,
                               m8 is_at_limit) {
    p8 along = p8_normalize(bone);
    p8 rate = p8_across(p8_sub(particle->velocity, animated_velocity), along);
    particle->offset = p8_sub(bone, animated_bone);
    if (m8_any(is_at_limit)) {
        p8 outward = p8_normalize(p8_across(particle->offset, along));
        m8 is_leaving = m8_and(is_at_limit, v8_is_positive(p8_dot(rate, outward)));
        rate = p8_select(is_leaving, p8_across(rate, outward), rate);
    }
    particle->velocity = p8_add(animated_velocity, rate);
}

// Swings the bone from a joint to the next in the list toward its particle.
static void swing_bone(const snw_lanes *lanes, const snw_swinger *spring, const snw_chain_joint *own,
                       const x8 *parent_to_world, const spring_steps *step, void *const states[SNW_LANES]) {
    local_transform local = transform_of(lanes, own->joint);
    p8 bone = vector_out_of(&local, translation_of(lanes, own[1].joint));
    x8 world_to_parent;
    m8 is_visible = m8_and(x8_invert(parent_to_world, &world_to_parent), p8_has_length(bone));
    spring_particle particle;
    load_lanes((const void *const *)states, 0, PARTICLE_FLOATS, particle.floats);
    m8 has_started = load_flags((const void *const *)states, offsetof(snw_spring_state, started));
    p8 animated_place = x8_point(parent_to_world, p8_add(bone, local.translation));
    p8 animated_velocity = advance_particle(&particle, has_started, step, p8_set(spring->sag), animated_place);

    // The turn is found in the parent's space.
    p8 to_particle = p8_add(bone, p8_bounded(x8_vector(&world_to_parent, particle.offset)));
    q8 wanted = q8_between(bone, to_particle);
    q8 turn = q8_limit(wanted, spring->max_angle);
    q8 rotation = q8_unit_or(q8_mul(turn, local.rotation), local.rotation);
    store_rotation(lanes, own->joint, q8_select(is_visible, rotation, local.rotation));
    constrain_particle(&particle, animated_velocity, x8_vector(parent_to_world, bone),
                       x8_vector(parent_to_world, q8_rotate(turn, bone)), q8_exceeds(wanted, spring->max_angle));

    // A hidden bone starts afresh when it is shown again, or it would whip out from the point that it had shrunk to.
    for (int i = 0; i < PARTICLE_FLOATS; i++)
        particle.floats[i] = v8_zero_unless(is_visible, particle.floats[i]);
    store_lanes(states, 0, PARTICLE_FLOATS, particle.floats);
    store_flags(states, offsetof(snw_spring_state, started), is_visible);
}

// The characters of a batch nearly always have the same dt.
static void find_spring_steps(const snw_swinger *spring, const snw_motion_lanes *motion, spring_steps *out) {
    snw_spring_step steps[SNW_LANES];
    const void *own[SNW_LANES];
    for (int i = 0; i < SNW_LANES; i++) {
        if (i > 0 && motion->seconds[i] == motion->seconds[i - 1]) {
            own[i] = own[i - 1];
        } else {
            steps[i] = snw_solve_spring_step(spring, motion->seconds[i]);
            own[i] = &steps[i];
        }
    }
    load_lanes(own, 0, STEP_FLOATS, out->floats);
}

static void solve_spring(const snw_lanes *lanes, const snw_swinger *spring, const snw_motion_lanes *motion) {
    spring_steps step;
    find_spring_steps(spring, motion, &step);
    x8 parent_to_world;
    x8_load(motion->worlds, &parent_to_world);
    descend(lanes, &parent_to_world, SNW_NONE, snw_parent_of(lanes->skeleton, spring->root), &parent_to_world);
    const snw_chain_joint *joints = list_chain(lanes, spring->tip, spring->bone_count + 1);
    for (int32_t i = 0; i < spring->bone_count; i++) {
        void *states[SNW_LANES];
        for (int lane = 0; lane < SNW_LANES; lane++)
            states[lane] = (snw_spring_state *)motion->states[lane] + i;
        swing_bone(lanes, spring, &joints[i], &parent_to_world, &step, states);
        // The next bone hangs from this one before it is weighed, so the weight does not change the simulation.
        x8 local;
        local_matrix_of(lanes, joints[i].joint, &local);
        x8_mul(&parent_to_world, &local, &parent_to_world);
    }
    weigh_chain(lanes, spring->bone_count, v8_load(motion->weights));
}
