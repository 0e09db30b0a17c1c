// An avatar's eyes, which follow a target. They may be morphs, which a batch does not hold, so an instance whose eyes
// have any weight is posed alone.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"
#include "sinew/avatar.h"

static bool takes_no_joints(int32_t count) {
    return count == 0;
}

static void compile_eyes(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                         const int32_t *joints) {
    (void)desc;
    (void)joints;
    const snw_avatar_desc *avatar = builder->graph->skeleton->data.avatar;
    if (!avatar || !avatar->look_at) {
        snw_fault(&builder->faults, modifier->record, "eyes",
                  "the rig has no look-at, as a VRM file has; turn its eyes with an aim modifier");
        return;
    }
    modifier->settings = avatar->look_at;
    builder->graph->has_eyes = true;
}

static void solve_eyes(const snw_modifier *modifier, const snw_modifier_run *run) {
    if (!run->whole_pose)
        return;
    snw_reach reach;
    snw_gather_reach(modifier, run, &reach);
    snw_vec3 target = {reach.target.x[0], reach.target.y[0], reach.target.z[0]};
    snw_pose_look_at(run->whole_pose, target, reach.weights[0]);
}

static int32_t list_eye_goals(const snw_modifier *modifier, const float *params, snw_goal goals[SNW_MOST_GOALS]) {
    const snw_look_at *look = modifier->settings;
    goals[0] = (snw_goal){.joint = look->head, .point = snw_point_value(modifier->target, params)};
    return 1;
}

const snw_modifier_type snw_eyes_modifier =
    SNW_MODIFIER_TYPE(.key = "eyes", .joints_wanted = "no joints", .takes_joints = takes_no_joints,
                      .joints_may_merge = false, .compile = compile_eyes, .solve = solve_eyes, .probe = NULL,
                      .shift_origin = NULL, .list_goals = list_eye_goals, .pack_version = SNW_GRAPH_V4);

bool snw_moves_eyes(const snw_graph *graph, const float *params) {
    for (int32_t i = 0; i < graph->modifier_count; i++)
        if (graph->modifiers[i].type == &snw_eyes_modifier && snw_operand_value(graph->modifiers[i].weight, params) > 0)
            return true;
    return false;
}
