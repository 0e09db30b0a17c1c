// Legs that stand on the ground that the game's probes have found.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

typedef struct feet_settings {
    snw_planter planter;
    snw_operand align;
    const snw_operand *contacts; // by leg, or NULL if no clip has a curve for any
} feet_settings;

// count_leg_joints says more, once it has the descriptor.
static bool is_pelvis_and_legs(int32_t count) {
    return count > SNW_LEAST_LEG_JOINTS;
}

// How many joints each leg has, or NULL after a fault. Without a list of those, every leg has three.
static const int32_t *count_leg_joints(snw_graph_builder *builder, const snw_record *record, int32_t leg_count) {
    const snw_modifier_desc *desc = &record->modifier;
    if (leg_count < 1 || leg_count > SNW_MAX_LEGS) {
        snw_fault(&builder->faults, record, "feet", "it needs from 1 to %d legs, but has %d", SNW_MAX_LEGS, leg_count);
        return NULL;
    }
    int32_t *counts = SNW_NEW(&builder->graph->arena, int32_t, leg_count);
    if (!counts)
        return NULL;
    int64_t total = 1;
    for (int32_t i = 0; i < leg_count; i++) {
        counts[i] = desc->leg_joint_counts ? desc->leg_joint_counts[i] : SNW_LEAST_LEG_JOINTS;
        total += counts[i];
    }
    if (total == desc->joint_count)
        return counts;
    snw_fault(&builder->faults, record, "feet", "a pelvis and its legs need %lld joints, but it names %d",
              (long long)total, desc->joint_count);
    return NULL;
}

// A literal 0 is the same as none.
static bool may_lean(snw_value align) {
    return align.param || (align.is_literal && align.literal.x != 0);
}

static const snw_operand *find_contact_curves(snw_graph_builder *builder, const snw_feet *feet) {
    snw_graph *graph = builder->graph;
    snw_operand *contacts = SNW_NEW(&graph->arena, snw_operand, feet->leg_count);
    bool has_any = false;
    for (int32_t i = 0; contacts && i < feet->leg_count; i++) {
        const char *name =
            snw_contact_curve_name(graph->skeleton->data.joints[feet->legs[i].ankle].name, &graph->arena);
        contacts[i] = (snw_operand){.at = name ? snw_read_curve(builder, name) : SNW_NONE};
        has_any |= contacts[i].at != SNW_NONE;
    }
    return has_any ? contacts : NULL;
}

// The history has a state for each foot, and then one for the lean if there is any.
static void compile_feet(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                         const int32_t *joints) {
    snw_graph *graph = builder->graph;
    int32_t count = desc->leg_count != 0 ? desc->leg_count : desc->joint_count / SNW_LEAST_LEG_JOINTS;
    const snw_creature_desc creature = {.pelvis = joints[0],
                                        .joints = joints + 1,
                                        .leg_joint_counts = count_leg_joints(builder, modifier->record, count),
                                        .leg_count = count,
                                        .sole_heights = desc->sole_heights,
                                        .max_step = desc->max_step,
                                        .max_tilt = desc->max_tilt,
                                        .max_slide = desc->max_slide,
                                        .contact_height = desc->contact_height,
                                        .settle_time = desc->settle_time,
                                        .never_lock = desc->never_lock};
    if (!creature.leg_joint_counts)
        return;
    snw_error error;
    if (snw_check_creature(graph->skeleton, &creature, &error) != SNW_OK) {
        snw_fault(&builder->faults, modifier->record, "feet", "%s", error.message);
        return;
    }
    snw_leg *legs = SNW_NEW(&graph->arena, snw_leg, count);
    snw_leg_chain *chains = SNW_NEW(&graph->arena, snw_leg_chain, count);
    snw_leg_shape *shapes = SNW_NEW(&graph->arena, snw_leg_shape, count);
    feet_settings *settings = SNW_NEW(&graph->arena, feet_settings, 1);
    if (!legs || !chains || !shapes || !settings)
        return;
    settings->planter = snw_make_creature_planter(graph->skeleton, &creature, legs, chains, shapes);
    size_t history_size = (size_t)count * sizeof(snw_foot_state);
    if (may_lean(desc->align)) {
        settings->planter.leans = true;
        settings->align = snw_resolve_value(builder, desc->align, SNW_UNIT_RANGE, modifier->record, "align");
        history_size += sizeof(snw_lean_state);
    }
    if (!desc->never_lock)
        settings->contacts = find_contact_curves(builder, &settings->planter.feet);
    modifier->settings = settings;
    snw_reserve_history(builder, modifier, 1, history_size);
    snw_reserve_probes(builder, modifier, count);
}

static void gather_feet(const snw_modifier *modifier, const snw_modifier_run *run, snw_motion_lanes *motion) {
    const feet_settings *settings = modifier->settings;
    snw_gather_motion(modifier, run, motion);
    if (!settings->planter.leans)
        return;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        const float *params = run->instances[lane].params;
        motion->aligns[lane] = params ? snw_clamp(snw_operand_value(settings->align, params), 0, 1) : 0;
        motion->leans[lane] = (snw_foot_state *)motion->states[lane] + settings->planter.feet.leg_count;
    }
}

static void gather_contacts(const feet_settings *settings, const snw_modifier_run *run, float (*out)[SNW_LANES]) {
    for (int32_t leg = 0; leg < settings->planter.feet.leg_count; leg++) {
        for (int lane = 0; lane < SNW_LANES; lane++) {
            const float *params = run->instances[lane].params;
            out[leg][lane] = params ? snw_operand_value(settings->contacts[leg], params) : 0;
        }
    }
}

static void solve_feet(const snw_modifier *modifier, const snw_modifier_run *run) {
    static const snw_ground_probe misses[SNW_MAX_LEGS];
    const feet_settings *settings = modifier->settings;
    snw_motion_lanes motion;
    gather_feet(modifier, run, &motion);
    for (int lane = 0; lane < SNW_LANES; lane++)
        if (!motion.probes[lane])
            motion.probes[lane] = (snw_ground_probe *)misses;
    float contacts[SNW_MAX_LEGS][SNW_LANES];
    if (settings->contacts) {
        gather_contacts(settings, run, contacts);
        motion.contact_curves = contacts;
    }
    run->solvers->plant_feet(&run->lanes, &settings->planter, &motion);
}

static void probe_feet(const snw_modifier *modifier, const snw_modifier_run *run) {
    const feet_settings *settings = modifier->settings;
    snw_motion_lanes motion;
    gather_feet(modifier, run, &motion);
    run->solvers->probe_feet(&run->lanes, &settings->planter, &motion);
}

static void shift_feet(const snw_modifier *modifier, void *own_history, snw_vec3 offset) {
    const feet_settings *settings = modifier->settings;
    snw_feet_shift_origin(own_history, settings->planter.feet.leg_count, offset);
}

const snw_modifier_type snw_feet_modifier =
    SNW_MODIFIER_TYPE(.key = "feet", .joints_wanted = "a pelvis, and from 1 to 32 legs of three or more joints",
                      .takes_joints = is_pelvis_and_legs, .joints_may_merge = false, .compile = compile_feet,
                      .solve = solve_feet, .probe = probe_feet, .shift_origin = shift_feet, .list_goals = NULL,
                      .pack_version = SNW_GRAPH_V1);
