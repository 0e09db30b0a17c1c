#include "sinew/debug.h"

#include "world/world.h"

static snw_vec3 read_point(const snw_operand point[3], const float *params) {
    return snw_vec3_make(snw_operand_value(point[0], params), snw_operand_value(point[1], params),
                         snw_operand_value(point[2], params));
}

// SNW_NONE for a modifier that has no target.
static int32_t reaching_joint(const snw_modifier *modifier) {
    if (modifier->kind == SNW_MODIFIER_TWO_BONE)
        return modifier->two_bone.end;
    if (modifier->kind == SNW_MODIFIER_AIM)
        return modifier->aim.tip;
    return modifier->kind == SNW_MODIFIER_CHAIN ? modifier->chain.tip : SNW_NONE;
}

static void mark_goal(snw_line_list *list, snw_world *world, snw_instance instance, int32_t joint, snw_vec3 goal,
                      float size, uint32_t color) {
    snw_matrix matrix = snw_matrix_identity();
    snw_get_joints(world, instance, &joint, 1, &matrix);
    snw_debug_cross(list, goal, size, color);
    snw_debug_line(list, snw_matrix_position(&matrix), goal, color);
}

snw_status snw_debug_ik_targets(snw_line_list *list, snw_world *world, snw_instance instance, float size) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = found.flock->graph;
    const float *params = snw_params(found.state);
    for (int32_t i = 0; i < graph->modifier_count; i++) {
        const snw_modifier *modifier = &graph->modifiers[i];
        int32_t joint = reaching_joint(modifier);
        if (joint == SNW_NONE || snw_operand_value(modifier->weight, params) <= 0)
            continue;
        mark_goal(list, world, instance, joint, read_point(modifier->target, params), size, SNW_COLOR_TARGET);
        if (modifier->kind == SNW_MODIFIER_TWO_BONE && modifier->two_bone.has_pole)
            mark_goal(list, world, instance, modifier->two_bone.middle, read_point(modifier->pole, params), size,
                      SNW_COLOR_POLE);
    }
    return SNW_OK;
}
