// Joints that turn so that the last of them faces a target.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

static bool has_a_joint(int32_t count) {
    return count >= 1;
}

static void compile_aim(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                        const int32_t *joints) {
    snw_aim aim = {.root = joints[0],
                   .tip = joints[desc->joint_count - 1],
                   .forward = desc->forward,
                   .offset = desc->offset,
                   .max_angle = desc->max_angle,
                   .max_joint_angle = desc->max_joint_angle};
    snw_aimer aimer = snw_make_aimer(builder->graph->skeleton, &aim);
    modifier->settings = SNW_COPY(&builder->graph->arena, snw_aimer, &aimer, 1);
    snw_check_modifier_chain(builder, modifier, joints);
}

static void solve_aim(const snw_modifier *modifier, const snw_modifier_run *run) {
    snw_reach reach;
    snw_gather_reach(modifier, run, &reach);
    run->solvers->aim(&run->lanes, modifier->settings, &reach);
}

static int32_t list_aim_goals(const snw_modifier *modifier, const float *params, snw_goal goals[SNW_MOST_GOALS]) {
    const snw_aimer *aim = modifier->settings;
    goals[0] = (snw_goal){.joint = aim->tip, .point = snw_point_value(modifier->target, params)};
    return 1;
}

const snw_modifier_type snw_aim_modifier =
    SNW_MODIFIER_TYPE(.key = "aim", .joints_wanted = "at least one joint", .takes_joints = has_a_joint,
                      .joints_may_merge = true, .compile = compile_aim, .solve = solve_aim, .probe = solve_aim,
                      .shift_origin = NULL, .list_goals = list_aim_goals, .pack_version = SNW_GRAPH_V1);
