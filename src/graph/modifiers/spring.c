// A chain that lags behind its animation, as hair and tails do.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

static void compile_spring(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                           const int32_t *joints) {
    snw_spring spring = {.root = joints[0],
                         .tip = joints[desc->joint_count - 1],
                         .frequency = desc->frequency,
                         .damping = desc->damping,
                         .max_angle = desc->max_angle,
                         .gravity = desc->gravity};
    snw_swinger swinger = snw_make_swinger(builder->graph->skeleton, &spring);
    modifier->settings = SNW_COPY(&builder->graph->arena, snw_swinger, &swinger, 1);
    snw_reserve_history(builder, modifier, SNW_MAX(swinger.bone_count, 0), sizeof(snw_spring_state));
    snw_check_modifier_chain(builder, modifier, joints);
}

static void solve_spring(const snw_modifier *modifier, const snw_modifier_run *run) {
    snw_motion_lanes motion;
    snw_gather_motion(modifier, run, &motion);
    run->solvers->spring(&run->lanes, modifier->settings, &motion);
}

static void shift_spring(const snw_modifier *modifier, void *own_history, snw_vec3 offset) {
    snw_spring_shift_origin(own_history, modifier->history_count, offset);
}

const snw_modifier_type snw_spring_modifier =
    SNW_MODIFIER_TYPE(.key = "spring", .joints_wanted = "at least two joints", .takes_joints = snw_has_root_and_tip,
                      .joints_may_merge = true, .compile = compile_spring, .solve = solve_spring, .probe = NULL,
                      .shift_origin = shift_spring, .list_goals = NULL, .pack_version = SNW_GRAPH_V1);
