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
    int32_t length = snw_ik_chain_length(builder->graph->skeleton, spring.root, spring.tip);
    modifier->settings = SNW_COPY(&builder->graph->arena, snw_spring, &spring, 1);
    modifier->history_at = snw_reserve_history(builder, (size_t)length * sizeof(snw_spring_state));
    modifier->history_count = length - 1;
    snw_check_modifier_chain(builder, modifier, joints);
}

// It runs at weight 0 too, so that it is up to date when the weight returns.
static void solve_spring(const snw_modifier *modifier, const snw_modifier_run *run) {
    snw_spring_update(run->pose, modifier->settings, &run->history->world, run->seconds, snw_own_history(modifier, run),
                      snw_operand_value(modifier->weight, run->params));
}

static void shift_spring(const snw_modifier *modifier, void *own_history, snw_vec3 offset) {
    snw_spring_shift_origin(own_history, modifier->history_count, offset);
}

const snw_modifier_type snw_spring_modifier =
    SNW_MODIFIER_TYPE(.key = "spring", .joints_wanted = "at least two joints", .takes_joints = snw_has_root_and_tip,
                      .joints_may_merge = true, .compile = compile_spring, .solve = solve_spring, .probe = NULL,
                      .shift_origin = shift_spring, .list_goals = NULL, .pack_version = 1);
