// A humanoid that reaches with its whole body.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

static bool takes_any_joints(int32_t count) {
    return count >= 0;
}

static void compile_full_body(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                              const int32_t *joints) {
    (void)desc;
    (void)joints;
    snw_fault(&builder->faults, modifier->record, "body", "full-body IK has no solver yet");
}

static int32_t list_body_goals(const snw_modifier *modifier, const float *params, snw_goal goals[SNW_MOST_GOALS]) {
    (void)modifier;
    (void)params;
    (void)goals;
    return 0;
}

const snw_modifier_type snw_full_body_modifier =
    SNW_MODIFIER_TYPE(.key = "body", .joints_wanted = "joints", .takes_joints = takes_any_joints,
                      .joints_may_merge = false, .compile = compile_full_body, .solve = NULL, .probe = NULL,
                      .shift_origin = NULL, .list_goals = list_body_goals, .pack_version = SNW_GRAPH_V5);
