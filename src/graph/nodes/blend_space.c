// A blend of the children that lie nearest to one or two parameters. A line is a plane whose points all have y = 0.
#include "graph/nodes/blend_space.h"

#include "graph/compile/compiler.h"
#include "graph/nodes/gait.h"
#include "graph/update/emit.h"

#include "core/number.h"

static void measure_axis(snw_graph_builder *builder, const snw_node *node, int index, const char *param,
                         snw_space_axis *axis) {
    double low = SNW_MAX_MAGNITUDE;
    double high = -SNW_MAX_MAGNITUDE;
    for (int32_t i = 0; i < node->child_count; i++) {
        const snw_record *point = node->children[i]->record;
        float at = point->node.at[index];
        if (!snw_is_usable(at))
            snw_fault(&builder->faults, point, "at", "it is NaN or too large");
        snw_widen_slider(builder, param, at);
        low = SNW_MIN(low, at);
        high = SNW_MAX(high, at);
    }
    axis->origin = low;
    axis->scale = high > low ? 1 / (high - low) : 0;
}

static void place_points(snw_graph_builder *builder, const snw_node *node, snw_blend_space *space) {
    bool is_plane = node->kind == SNW_NODE_BLEND2D;
    int32_t faults_before = builder->faults.count;
    measure_axis(builder, node, 0, node->record->node.x, &space->x);
    if (is_plane)
        measure_axis(builder, node, 1, node->record->node.y, &space->y);
    if (snw_is_gait(node)) // whose points wait for the clips
        return;
    snw_point2 *points = SNW_NEW(&builder->graph->arena, snw_point2, node->child_count);
    if (!points)
        return;
    for (int32_t i = 0; i < node->child_count; i++) {
        const snw_record *record = node->children[i]->record;
        points[i] = snw_place_in_space(space, record->node.at[0], is_plane ? record->node.at[1] : 0);
        for (int32_t j = 0; j < i; j++)
            if (snw_squared_distance2(points[i], points[j]) < SNW_FLAT * SNW_FLAT)
                snw_fault(&builder->faults, record, "at", "point %d is at the same place", j);
    }
    if (builder->faults.count == faults_before)
        space->triangulation = snw_triangulate(points, node->child_count, &builder->graph->arena);
}

static void compile_space(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    const snw_record *record = node->record;
    bool is_plane = node->kind == SNW_NODE_BLEND2D;
    const char *key = is_plane ? "blend2d" : "blend1d";
    const char *y = is_plane ? record->node.y : NULL;
    snw_blend_space *space = SNW_NEW(&builder->graph->arena, snw_blend_space, 1);
    if (!space)
        return;
    node->settings = space;
    if (!record->node.x || (is_plane && !y))
        snw_fault(&builder->faults, record, key, "it needs a parameter for each axis");
    space->x.value = snw_resolve_number(builder, record->node.x, record, key);
    space->y.value = snw_resolve_number(builder, y, record, key);

    if (node->child_count == 0)
        snw_fault(&builder->faults, record, "points", "a blend space needs at least one point");
    else if (node->child_count > SNW_MAX_POINTS)
        snw_fault_limit(&builder->faults, record, "points", SNW_MAX_POINTS);
    else
        place_points(builder, node, space);

    snw_give_each_a_share(node, context);
    snw_node_context below = snw_sync_blend(builder, node, context, true);
    snw_compile_children(builder, node, &below);
    if (snw_is_gait(node))
        snw_compile_gait(builder, node, context);
}

static void weigh_space(const snw_node *node, uint8_t *tree, const float *params) {
    const snw_blend_space *space = node->settings;
    snw_point2 at =
        snw_place_in_space(space, snw_operand_value(space->x.value, params), snw_operand_value(space->y.value, params));
    snw_weigh_points(&space->triangulation, at, snw_point_weights(node, tree));
}

static void emit_space(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const float *all = snw_point_weights(node, tree);
    float weights[SNW_MOST_BLENDED] = {0};
    uint8_t count = 0;
    for (int32_t i = 0; i < node->child_count && count < SNW_MOST_BLENDED; i++) {
        if (all[i] > 0) {
            weights[count++] = all[i];
            snw_emit_node(emitter, node->children[i], tree, when);
        }
    }
    if (count == 1)
        return;
    snw_op *op = snw_program_add(emitter->program, SNW_OP_BLEND);
    op->blend.count = count;
    for (int32_t i = 0; i < SNW_MOST_BLENDED; i++)
        op->blend.weights[i] = weights[i];
}

static int32_t space_held_poses(const snw_node *node) {
    return SNW_MIN(node->child_count, SNW_MOST_BLENDED) - 1;
}

static bool is_valid_space(const snw_node *node, const uint8_t *tree) {
    const float *weights = snw_point_weights(node, tree);
    float sum = 0;
    int32_t playing = 0;
    for (int32_t i = 0; i < node->child_count; i++) {
        if (!(weights[i] >= 0))
            return false;
        sum += weights[i];
        if (weights[i] > 0)
            playing++;
    }
    return playing <= SNW_MOST_BLENDED && fabsf(sum - 1) < 1e-3f;
}

const snw_node_type snw_blend_space_node =
    SNW_NODE_TYPE(.compile = compile_space, .enter = NULL, .weigh = weigh_space, .phase_child = snw_heaviest_child,
                  .emit = emit_space, .held_poses = space_held_poses, .is_valid = is_valid_space, .stream = NULL,
                  .pack_version = SNW_GRAPH_V1);
