// Strands that branch and collide: a graph's own, or those that came with its rig.
#include "asset/avatar.h"
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

static bool takes_any_joints(int32_t count) {
    return count >= 0;
}

// In the skeleton's numbering. False after a fault.
static bool find_own_groups(snw_graph_builder *builder, const snw_modifier *modifier, snw_arena *scratch,
                            const snw_spring_group **out) {
    const snw_modifier_desc *desc = &modifier->record->modifier;
    snw_error error;
    if (snw_check_spring_settings(desc->spring_groups, desc->spring_group_count, desc->joint_count, &error)) {
        *out = snw_renumber_spring_groups(scratch, desc->spring_groups, desc->spring_group_count, modifier->joints);
        if (!*out)
            return false;
        if (snw_check_spring_groups(builder->graph->skeleton, *out, desc->spring_group_count, &error))
            return true;
    }
    snw_fault_error(&builder->faults, modifier->record, "springs", &error);
    return false;
}

// The rig's springs leave alone the joints that the graph has given springs of its own.
static void take_sprung_joints(const snw_graph *graph, bool *is_taken) {
    for (int32_t m = 0; m < graph->modifier_count; m++) {
        const snw_modifier *modifier = &graph->modifiers[m];
        snw_modifier_kind kind = modifier->record->modifier.kind;
        if (kind == SNW_MODIFIER_SPRING && modifier->settings) {
            const snw_swinger *spring = modifier->settings;
            int32_t joint = spring->tip;
            for (int32_t i = 0; i < spring->bone_count; i++) {
                joint = snw_parent_of(graph->skeleton, joint);
                is_taken[joint] = true;
            }
        } else if (kind == SNW_MODIFIER_SPRINGS && modifier->settings) {
            const snw_spring_plan *plan = modifier->settings;
            for (int32_t g = 0; g < plan->group_count; g++)
                for (int32_t i = 0; i < plan->groups[g].bone_count; i++)
                    is_taken[plan->groups[g].bones[i].at.joint] = true;
        }
    }
}

// The modifier's list becomes all the joints that the solver reads.
static void list_spring_joints(snw_graph_builder *builder, snw_modifier *modifier, const bool *is_used) {
    int32_t *joints = NULL;
    int32_t count = 0;
    for (int32_t j = 0; j < builder->graph->skeleton->data.joint_count; j++)
        if (is_used[j])
            snw_append_index(builder, &joints, &count, j);
    modifier->joints = joints;
    modifier->joint_count = count;
}

static void plan_modifier_springs(snw_graph_builder *builder, snw_modifier *modifier, snw_arena *scratch) {
    snw_graph *graph = builder->graph;
    const snw_avatar_desc *avatar = graph->skeleton->data.avatar;
    bool *is_taken = SNW_NEW(scratch, bool, graph->skeleton->data.joint_count);
    bool *is_used = SNW_NEW(scratch, bool, graph->skeleton->data.joint_count);
    if (!is_taken || !is_used)
        return;
    const snw_spring_group *groups = NULL;
    int32_t count = modifier->record->modifier.spring_group_count;
    if (!snw_runs_rig_springs(&modifier->record->modifier)) {
        if (!find_own_groups(builder, modifier, scratch, &groups))
            return;
    } else if (avatar) {
        groups = avatar->spring_groups;
        count = avatar->spring_group_count;
        take_sprung_joints(graph, is_taken);
    }
    snw_spring_plan plan = snw_plan_springs(graph->skeleton, groups, count, is_taken, &graph->arena);
    if (graph->arena.failed)
        return;
    modifier->settings = SNW_COPY(&graph->arena, snw_spring_plan, &plan, 1);
    snw_reserve_history(builder, modifier, plan.history_count, sizeof(float));
    if (snw_runs_rig_springs(&modifier->record->modifier))
        graph->rig_history_size = SNW_MAX(graph->rig_history_size, modifier->history_size);
    snw_mark_spring_joints(graph->skeleton, groups, count, is_used);
    list_spring_joints(builder, modifier, is_used);
}

static void compile_springs(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                            const int32_t *joints) {
    (void)joints;
    if (desc->spring_group_count == 0 && desc->joint_count > 0) {
        snw_fault(&builder->faults, modifier->record, "springs", "it names joints, but has no groups of strands");
        return;
    }
    snw_arena scratch = snw_arena_make(builder->desc.allocator);
    plan_modifier_springs(builder, modifier, &scratch);
    builder->graph->arena.failed |= scratch.failed;
    snw_arena_free(&scratch);
}

static void run_springs(const snw_modifier *modifier, const snw_modifier_run *run) {
    snw_motion_lanes motion;
    snw_gather_motion(modifier, run, &motion);
    run->solvers->springs(&run->lanes, modifier->settings, &motion);
}

static void shift_springs(const snw_modifier *modifier, void *own_history, snw_vec3 offset) {
    (void)modifier;
    snw_shift_spring_history(own_history, offset);
}

const snw_modifier_type snw_springs_modifier =
    SNW_MODIFIER_TYPE(.key = "springs", .joints_wanted = "the joints of its strands", .takes_joints = takes_any_joints,
                      .joints_may_merge = false, .compile = compile_springs, .solve = run_springs, .probe = NULL,
                      .shift_origin = shift_springs, .list_goals = NULL, .pack_version = SNW_GRAPH_V4);
