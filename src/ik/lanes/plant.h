// Posing a planted body: its pelvis, and then each leg. feet.h works out where the ankles go.

static void place_long_leg(const snw_lanes *lanes, const snw_leg_chain *chain, const snw_two_bone *limb,
                           const x8 *to_parent, p8 ankle, const end_axes *foot, v8 weight) {
    q8 animated[SNW_MAX_LEG_JOINTS];
    for (int32_t i = 0; i < chain->joint_count; i++)
        animated[i] = rotation_of(lanes, chain->joints[i]);
    solve_long_leg(lanes, chain, limb->bend, to_parent, ankle);
    turn_end(lanes, limb, foot, v8_is_positive(weight));
    for (int32_t i = 0; i < chain->joint_count; i++)
        weigh_rotation(lanes, chain->joints[i], animated[i], weight);
}

static void place_foot(const planting *p, int32_t index, v8 weight) {
    const snw_lanes *lanes = p->lanes;
    const snw_leg *leg = &p->planter->feet.legs[index];
    const snw_two_bone limb = {
        .root = leg->hip, .middle = leg->knee, .end = leg->ankle, .bend = shape_of(p, index).bend};
    void *states[SNW_LANES];
    find_foot_states(p, index, states);
    v8 floats[6];
    load_lanes((const void *const *)states, offsetof(snw_foot_state, ankle), 6, floats);
    m8 has_started = load_flags((const void *const *)states, offsetof(snw_foot_state, started));
    p8 ankle = {floats[0], floats[1], floats[2]};
    q8 tilt = turn_of_tilt((p8){floats[3], floats[4], floats[5]});
    if (p->planter->leans) // the foot has leaned with the body already
        tilt = q8_mul(tilt, q8_inverse(p->lean));

    x8 parent, to_parent;
    descend(lanes, &p->pelvis, p->planter->feet.pelvis, snw_parent_of(lanes->skeleton, leg->hip), &parent);
    m8 is_visible = m8_and(has_started, x8_invert(&parent, &to_parent));
    end_axes foot;
    measure_end(lanes, &limb, &foot);
    foot.x = x8_vector(&to_parent, q8_rotate(tilt, x8_vector(&parent, foot.x)));
    foot.y = x8_vector(&to_parent, q8_rotate(tilt, x8_vector(&parent, foot.y)));

    weight = v8_zero_unless(is_visible, weight);
    if (is_long_leg(p, index)) {
        place_long_leg(lanes, &p->planter->chains[index], &limb, &to_parent, ankle, &foot, weight);
        return;
    }
    q8 animated_hip = rotation_of(lanes, leg->hip);
    q8 animated_knee = rotation_of(lanes, leg->knee);
    q8 animated_ankle = rotation_of(lanes, leg->ankle);
    solve_limb(lanes, &limb, &to_parent, ankle, p8_zero());
    turn_end(lanes, &limb, &foot, is_visible);
    weigh_rotation(lanes, leg->hip, animated_hip, weight);
    weigh_rotation(lanes, leg->knee, animated_knee, weight);
    weigh_rotation(lanes, leg->ankle, animated_ankle, weight);
}

static void plant_on_ground(const snw_lanes *lanes, const snw_planter *planter, const snw_motion_lanes *motion) {
    const snw_feet *feet = &planter->feet;
    planting p;
    start_planting(&p, lanes, planter, motion);
    v8 shift = v8_set(SNW_MAX_MAGNITUDE);
    for (int32_t i = 0; i < feet->leg_count; i++) {
        foot_state state;
        stance leg;
        load_foot(&p, i, &state);
        measure_stance(&p, i, &state, &leg);
        update_foot(&p, i, &leg, &state);
        shift = v8_select(state.started, v8_min(shift, pelvis_shift(&p, i, &leg, &state)), shift);
        store_foot(&p, i, &state);
    }

    x8 parent, to_parent;
    matrix_under(lanes, snw_parent_of(lanes->skeleton, feet->pelvis), SNW_NONE, &parent);
    m8 has_a_leg = m8_and(x8_invert(&parent, &to_parent), v8_less(shift, v8_set(SNW_MAX_MAGNITUDE)));
    v8 weight = v8_zero_unless(has_a_leg, v8_load(motion->weights));
    p8 drop = p8_scale(p.up, v8_zero_unless(has_a_leg, shift));
    q8 unleaned = q8_identity();
    if (planter->leans) {
        p8 centre = follow_slope(&p);
        drop = p8_select(has_a_leg, move_leaning_pelvis(&p, centre), p8_zero());
        unleaned = rotation_of(lanes, feet->pelvis);
        lean_pelvis(&p, &parent, &to_parent, has_a_leg);
    }

    // The legs are solved under the whole shift and lean, and then weighed, so the pelvis takes only its share.
    p.pelvis.origin = p8_add(p.pelvis.origin, drop);
    for (int32_t i = 0; i < feet->leg_count; i++)
        place_foot(&p, i, weight);
    if (planter->leans)
        weigh_rotation(lanes, feet->pelvis, unleaned, weight);
    p8 animated = translation_of(lanes, feet->pelvis);
    p8 moved = p8_add_scaled(animated, x8_vector(&to_parent, drop), weight);
    store_translation(lanes, feet->pelvis,
                      p8_select(m8_and(v8_is_positive(weight), p8_is_usable(moved)), moved, animated));
}
