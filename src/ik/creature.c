// Planting for legs of any number of bones, under a body that leans. It shares the solver in lanes/ with snw_feet.
#include "ik/ik.h"

#include "core/error.h"

static snw_status check_creature_leg(const snw_skeleton *skeleton, const snw_creature_desc *creature, int32_t leg,
                                     const int32_t *joints, snw_error *error) {
    int32_t count = creature->leg_joint_counts[leg];
    if (count < SNW_LEAST_LEG_JOINTS || count > SNW_MAX_LEG_JOINTS)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "leg %d has %d joints, but needs from %d to %d", leg, count,
                             SNW_LEAST_LEG_JOINTS, SNW_MAX_LEG_JOINTS);
    if (creature->sole_heights && !(snw_is_usable(creature->sole_heights[leg]) && creature->sole_heights[leg] >= 0))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the sole height of leg %d is negative, NaN or too large", leg);
    const int32_t top[] = {creature->pelvis, joints[0]};
    snw_status status = snw_ik_check_chain(skeleton, top, SNW_COUNT_OF(top), error);
    if (status != SNW_OK)
        return status;
    return snw_ik_check_chain(skeleton, joints, count, error);
}

snw_status snw_check_creature(const snw_skeleton *skeleton, const snw_creature_desc *creature, snw_error *error) {
    if (!creature->joints || !creature->leg_joint_counts || creature->leg_count < 1 ||
        creature->leg_count > SNW_MAX_LEGS)
        return snw_set_error(error, SNW_ERROR_ARGUMENT,
                             "a creature needs from 1 to %d legs, with their joints and how many each has",
                             SNW_MAX_LEGS);
    const float settings[] = {creature->align,     creature->max_step,       creature->max_tilt,
                              creature->max_slide, creature->contact_height, creature->settle_time};
    for (int32_t i = 0; i < SNW_COUNT_OF(settings); i++)
        if (!snw_is_usable(settings[i]) || settings[i] < 0)
            return snw_set_error(error, SNW_ERROR_ARGUMENT, "a setting of the creature is negative, NaN or too large");
    if (creature->align > 1)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "align is %g, but must be from 0 to 1",
                             (double)creature->align);
    const int32_t *joints = creature->joints;
    for (int32_t i = 0; i < creature->leg_count; i++) {
        snw_status status = check_creature_leg(skeleton, creature, i, joints, error);
        if (status != SNW_OK)
            return status;
        joints += creature->leg_joint_counts[i];
    }
    return SNW_OK;
}

snw_planter snw_make_creature_planter(const snw_skeleton *skeleton, const snw_creature_desc *creature, snw_leg *legs,
                                      snw_leg_chain *chains, snw_leg_shape *shapes) {
    const int32_t *joints = creature->joints;
    bool has_long_leg = false;
    for (int32_t i = 0; i < creature->leg_count; i++) {
        int32_t count = creature->leg_joint_counts[i];
        chains[i] = snw_make_leg_chain(skeleton, joints, count);
        legs[i] = (snw_leg){.hip = joints[0], .knee = joints[chains[i].knee], .ankle = joints[count - 1]};
        shapes[i] = snw_measure_leg(skeleton, &chains[i]);
        if (creature->sole_heights)
            snw_give_sole_height(skeleton, legs[i].ankle, creature->sole_heights[i], &shapes[i]);
        has_long_leg |= count > SNW_LEAST_LEG_JOINTS;
        joints += count;
    }
    snw_planter planter = snw_make_planter(&(snw_feet){.pelvis = creature->pelvis,
                                                       .legs = legs,
                                                       .leg_count = creature->leg_count,
                                                       .max_step = creature->max_step,
                                                       .max_tilt = creature->max_tilt,
                                                       .max_slide = creature->max_slide,
                                                       .contact_height = creature->contact_height,
                                                       .settle_time = creature->settle_time,
                                                       .never_lock = creature->never_lock});
    planter.shapes = shapes;
    planter.chains = has_long_leg ? chains : NULL;
    planter.knows_soles = creature->sole_heights != NULL;
    return planter;
}

// All that one call on a pose works out. The planter points into it.
typedef struct creature_call {
    snw_leg legs[SNW_MAX_LEGS];
    snw_leg_chain chains[SNW_MAX_LEGS];
    snw_leg_shape shapes[SNW_MAX_LEGS];
    snw_planter planter;
    float align;
} creature_call;

static snw_status prepare_creature_call(const snw_pose *pose, const snw_creature_desc *desc, const snw_matrix *world,
                                        creature_call *call, snw_error *error) {
    snw_error unused;
    if (!error)
        error = &unused;
    snw_creature_desc creature;
    if (!SNW_READ_DESC(snw_creature_desc, &creature, desc, error))
        return error->status;
    snw_status status = snw_check_creature(pose->skeleton, &creature, error);
    if (status != SNW_OK)
        return status;
    if (!snw_is_usable_placement(world))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the creature's placement is NaN or too large");
    call->planter = snw_make_creature_planter(pose->skeleton, &creature, call->legs, call->chains, call->shapes);
    call->align = creature.align;
    return SNW_OK;
}

static void give_lean(creature_call *call, snw_lean_state *lean, snw_motion_lanes *motion) {
    call->planter.leans = lean != NULL;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        motion->aligns[lane] = call->align;
        motion->leans[lane] = lean;
    }
}

static bool has_lean_if_needed(const creature_call *call, const snw_lean_state *lean, snw_error *error) {
    if (call->align > 0 && !lean)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "a creature that aligns needs an snw_lean_state");
    return true;
}

snw_status snw_creature_probe(const snw_pose *pose, const snw_creature_desc *creature, const snw_matrix *world,
                              const snw_foot_state *states, const snw_lean_state *lean, snw_ground_probe *probes,
                              snw_error *error) {
    creature_call call;
    snw_status status = prepare_creature_call(pose, creature, world, &call, error);
    if (status != SNW_OK)
        return status;
    if (!probes || !states)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "a creature needs a probe and a state for each leg");
    if (!has_lean_if_needed(&call, lean, error))
        return SNW_ERROR_ARGUMENT;
    snw_lanes lanes = snw_lanes_of_pose((snw_pose *)pose);
    snw_motion_lanes motion = snw_same_motion(world, 0, (snw_foot_state *)states, probes, 1);
    give_lean(&call, (snw_lean_state *)lean, &motion);
    snw_find_solvers(pose->skeleton->kernels)->probe_feet(&lanes, &call.planter, &motion);
    return SNW_OK;
}

snw_status snw_creature_plant(snw_pose *pose, const snw_creature_desc *creature, const snw_matrix *world,
                              const snw_ground_probe *probes, const bool *contacts, float dt, snw_foot_state *states,
                              snw_lean_state *lean, float weight, snw_error *error) {
    creature_call call;
    snw_status status = prepare_creature_call(pose, creature, world, &call, error);
    if (status != SNW_OK)
        return status;
    if (!probes || !states)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "a creature needs a probe and a state for each leg");
    if (!has_lean_if_needed(&call, lean, error))
        return SNW_ERROR_ARGUMENT;
    if (!snw_are_usable_probes(probes, call.planter.feet.leg_count))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "a probe's point or normal is NaN or too large");
    if (!snw_is_usable_dt(dt) || !snw_is_usable(weight))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "dt is negative, or it or the weight is NaN or too large");
    call.planter.contacts = contacts;
    snw_lanes lanes = snw_lanes_of_pose(pose);
    snw_motion_lanes motion = snw_same_motion(world, dt, states, (snw_ground_probe *)probes, weight);
    give_lean(&call, lean, &motion);
    snw_find_solvers(pose->skeleton->kernels)->plant_feet(&lanes, &call.planter, &motion);
    return SNW_OK;
}
