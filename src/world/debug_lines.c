// Drawing what an instance's modifiers reach for.
#include "sinew/debug.h"

#include "world/misuse.h"

// Returns false if the goal has no place in model space. A socket is shown where it ends up, so that a later modifier
// which carries both it and the limb opens no gap between them.
static bool bring_into_model(snw_world *world, snw_instance instance, const snw_graph *graph,
                             const snw_modifier *modifier, snw_goal *goal) {
    snw_matrix matrix = snw_matrix_identity();
    if (modifier->socket && !goal->is_pole) {
        snw_get_socket(world, instance, snw_graph_find_socket(graph, modifier->record->modifier.target_socket),
                       &matrix);
        goal->point = snw_matrix_position(&matrix);
    } else if (modifier->in_world_space) {
        snw_matrix to_model;
        snw_get_placement(world, instance, &matrix);
        if (!snw_matrix_invert(&matrix, &to_model))
            return false;
        goal->point = snw_matrix_vector(&to_model, snw_vec3_sub(goal->point, snw_matrix_position(&matrix)));
    }
    return snw_is_usable_vector(goal->point);
}

static void mark_goal(snw_line_list *list, snw_world *world, snw_instance instance, snw_goal goal, float size) {
    uint32_t color = goal.is_pole ? SNW_COLOR_POLE : SNW_COLOR_TARGET;
    snw_matrix joint = snw_matrix_identity();
    snw_get_joints(world, instance, &goal.joint, 1, &joint);
    snw_debug_cross(list, goal.point, size, color);
    snw_debug_line(list, snw_matrix_position(&joint), goal.point, color);
}

snw_status snw_debug_ik_targets(snw_line_list *list, snw_world *world, snw_instance instance, float size) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = found.pool->graph;
    const float *params = snw_params(&found.animator);
    for (int32_t i = 0; i < graph->modifier_count; i++) {
        const snw_modifier *modifier = &graph->modifiers[i];
        if (!modifier->type->list_goals || snw_operand_value(modifier->weight, params) <= 0)
            continue;
        snw_goal goals[SNW_MOST_GOALS];
        int32_t count = modifier->type->list_goals(modifier, params, goals);
        for (int32_t g = 0; g < count; g++)
            if (bring_into_model(world, instance, graph, modifier, &goals[g]))
                mark_goal(list, world, instance, goals[g], size);
    }
    return SNW_OK;
}
