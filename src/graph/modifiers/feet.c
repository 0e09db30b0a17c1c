// Legs that stand on the ground that the game's probes have found.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

enum { MOST_LEGS = 32, JOINTS_PER_LEG = 3 };

static bool is_pelvis_and_legs(int32_t count) {
    int32_t legs = count / JOINTS_PER_LEG;
    return count % JOINTS_PER_LEG == 1 && legs >= 1 && legs <= MOST_LEGS;
}

static void compile_feet(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                         const int32_t *joints) {
    snw_graph *graph = builder->graph;
    int32_t count = desc->joint_count / JOINTS_PER_LEG;
    snw_leg *legs = SNW_NEW(&graph->arena, snw_leg, count);
    snw_leg_shape *shapes = SNW_NEW(&graph->arena, snw_leg_shape, count);
    if (!legs || !shapes)
        return;
    for (int32_t i = 0; i < count; i++) {
        const int32_t *own = &joints[1 + JOINTS_PER_LEG * i];
        legs[i] = (snw_leg){.hip = own[0], .knee = own[1], .ankle = own[2]};
        shapes[i] = snw_measure_leg(graph->skeleton, &legs[i]);
    }
    snw_feet feet = {.pelvis = joints[0],
                     .legs = legs,
                     .leg_count = count,
                     .max_step = desc->max_step,
                     .max_tilt = desc->max_tilt,
                     .max_slide = desc->max_slide,
                     .contact_height = desc->contact_height,
                     .settle_time = desc->settle_time,
                     .never_lock = desc->never_lock};
    snw_planter planter = snw_make_planter(&feet);
    planter.shapes = shapes;
    modifier->settings = SNW_COPY(&graph->arena, snw_planter, &planter, 1);
    snw_reserve_history(builder, modifier, count, sizeof(snw_foot_state));
    snw_reserve_probes(builder, modifier, count);
    snw_error error;
    if (snw_feet_check(graph->skeleton, &feet, &error) != SNW_OK)
        snw_fault(&builder->faults, modifier->record, "feet", "%s", error.message);
}

static void solve_feet(const snw_modifier *modifier, const snw_modifier_run *run) {
    static const snw_ground_probe misses[MOST_LEGS];
    snw_motion_lanes motion;
    snw_gather_motion(modifier, run, &motion);
    for (int lane = 0; lane < SNW_LANES; lane++)
        if (!motion.probes[lane])
            motion.probes[lane] = (snw_ground_probe *)misses;
    run->solvers->plant_feet(&run->lanes, modifier->settings, &motion);
}

static void probe_feet(const snw_modifier *modifier, const snw_modifier_run *run) {
    snw_motion_lanes motion;
    snw_gather_motion(modifier, run, &motion);
    run->solvers->probe_feet(&run->lanes, modifier->settings, &motion);
}

static void shift_feet(const snw_modifier *modifier, void *own_history, snw_vec3 offset) {
    snw_feet_shift_origin(own_history, modifier->history_count, offset);
}

const snw_modifier_type snw_feet_modifier =
    SNW_MODIFIER_TYPE(.key = "feet", .joints_wanted = "a pelvis, and from 1 to 32 legs of three joints",
                      .takes_joints = is_pelvis_and_legs, .joints_may_merge = false, .compile = compile_feet,
                      .solve = solve_feet, .probe = probe_feet, .shift_origin = shift_feet, .list_goals = NULL,
                      .pack_version = SNW_GRAPH_V1);
