// A chain of any length whose tip reaches for a target.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

static void compile_chain(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                          const int32_t *joints) {
    snw_chain chain = {.root = joints[0],
                       .tip = joints[desc->joint_count - 1],
                       .limits = desc->limits,
                       .limit_count = desc->limit_count,
                       .iterations = desc->iterations};
    modifier->settings = SNW_COPY(&builder->graph->arena, snw_chain, &chain, 1);
    snw_check_modifier_chain(builder, modifier, joints);
    if (!snw_has_usable_limits(&chain))
        snw_caution(&builder->faults, modifier->record,
                    "a limit's low end is above its high, so the chain never moves");
}

static void solve_chain(const snw_modifier *modifier, const snw_modifier_run *run) {
    snw_reach reach;
    snw_gather_reach(modifier, run, &reach);
    if (snw_has_usable_limits(modifier->settings))
        run->solvers->chain(&run->lanes, modifier->settings, &reach);
}

static int32_t list_chain_goals(const snw_modifier *modifier, const float *params, snw_goal goals[SNW_MOST_GOALS]) {
    const snw_chain *chain = modifier->settings;
    goals[0] = (snw_goal){.joint = chain->tip, .point = snw_point_value(modifier->target, params)};
    return 1;
}

const snw_modifier_type snw_chain_modifier =
    SNW_MODIFIER_TYPE(.key = "chain", .joints_wanted = "at least two joints", .takes_joints = snw_has_root_and_tip,
                      .joints_may_merge = true, .compile = compile_chain, .solve = solve_chain, .probe = solve_chain,
                      .shift_origin = NULL, .list_goals = list_chain_goals, .pack_version = SNW_GRAPH_V1);
