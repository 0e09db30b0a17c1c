// An arm or a leg that reaches for a target.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

static bool is_one_limb(int32_t count) {
    return count == 3;
}

static void compile_two_bone(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                             const int32_t *joints) {
    snw_two_bone limb = {.root = joints[0],
                         .middle = joints[1],
                         .end = joints[2],
                         .has_pole = snw_is_value_given(desc->pole),
                         .keep_end_rotation = desc->keep_end_rotation,
                         .bend = desc->bend,
                         .softness = desc->softness};
    limb.bend = snw_usual_bend(builder->graph->skeleton, &limb);
    modifier->settings = SNW_COPY(&builder->graph->arena, snw_two_bone, &limb, 1);
    snw_check_modifier_chain(builder, modifier, joints);
}

static void solve_two_bone(const snw_modifier *modifier, const snw_modifier_run *run) {
    snw_reach reach;
    snw_gather_reach(modifier, run, &reach);
    run->solvers->two_bone(&run->lanes, modifier->settings, &reach);
}

static int32_t list_two_bone_goals(const snw_modifier *modifier, const float *params, snw_goal goals[SNW_MOST_GOALS]) {
    const snw_two_bone *limb = modifier->settings;
    goals[0] = (snw_goal){.joint = limb->end, .point = snw_point_value(modifier->target, params)};
    goals[1] = (snw_goal){.joint = limb->middle, .point = snw_point_value(modifier->pole, params), .is_pole = true};
    return limb->has_pole ? 2 : 1;
}

const snw_modifier_type snw_two_bone_modifier =
    SNW_MODIFIER_TYPE(.key = "two_bone", .joints_wanted = "three joints", .takes_joints = is_one_limb,
                      .joints_may_merge = false, .compile = compile_two_bone, .solve = solve_two_bone,
                      .probe = solve_two_bone, .shift_origin = NULL, .list_goals = list_two_bone_goals,
                      .pack_version = SNW_GRAPH_V1);
