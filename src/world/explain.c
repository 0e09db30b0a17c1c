// The questions of sinew/explain.h.
#include "sinew/explain.h"

#include "graph/nodes/gait.h"
#include "graph/update/inquiry.h"
#include "world/misuse.h"

#include <string.h>

// `full` and `out` each begin with a size, and the caller's says how much it has room for.
static snw_status hand_over_sized(const snw_world *world, const char *call, const void *full, size_t full_size,
                                  uint32_t *out) {
    if (!out || *out < sizeof *out)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "set the size of `out` first");
    uint32_t size = *out;
    memcpy(out, full, SNW_MIN(size, full_size));
    *out = size;
    return SNW_OK;
}

snw_status snw_explain_transition(snw_world *world, snw_instance instance, int32_t transition, float dt,
                                  snw_explanation *out, snw_clause *clauses, int32_t capacity) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_instance_pool *pool = found.pool;
    const snw_graph *graph = pool->graph;
    if (!snw_is_index(transition, graph->info.transition_count))
        return snw_refuse_index(world, __func__, "transition", transition, graph->info.transition_count);
    if (!snw_is_duration(dt))
        return snw_refuse_seconds(world, __func__, "dt", dt);
    if (capacity < 0 || (capacity > 0 && !clauses))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`capacity` is negative, or `clauses` is NULL");

    snw_animator copy = found.animator;
    copy.bytes = memcpy(pool->scratch[0].spare_bytes, copy.bytes, (size_t)graph->instance_size);
    const snw_body *body = snw_body_of(pool, found.index);
    snw_update_time time = {.ticks = snw_ticks(dt), .stride = body ? snw_body_stride(body) : 0};
    snw_inquiry inquiry = {.transition = graph->transitions[transition], .clauses = clauses, .capacity = capacity};
    snw_inquire(&copy, &time, &inquiry);
    return hand_over_sized(world, __func__, &inquiry.answer, sizeof inquiry.answer, (uint32_t *)out);
}

typedef struct node_in_state {
    const snw_node *node; // or NULL
    const snw_state *state;
} node_in_state;

static node_in_state find_blend_space(const snw_graph *graph, const snw_record *record) {
    for (const snw_state *state = graph->states; state != graph->states + graph->info.state_count; state++) {
        for (int32_t i = 0; i < state->node_count; i++) {
            const snw_node *node = state->nodes[i];
            if (node->record == record && (node->kind == SNW_NODE_BLEND1D || node->kind == SNW_NODE_BLEND2D))
                return (node_in_state){.node = node, .state = state};
        }
    }
    return (node_in_state){.node = NULL};
}

// NULL for a blend space whose points are as they were written.
static const snw_speed_space *find_gait_of(node_in_state place) {
    for (int32_t i = 0; i < place.state->gait_count; i++)
        if (place.state->gaits[i]->node == place.node)
            return place.state->gaits[i];
    return NULL;
}

// The reverse of snw_place_in_space, along one axis.
static double value_on_axis(const snw_space_axis *axis, double place) {
    return axis->scale > 0 ? axis->origin + place / axis->scale : axis->origin;
}

static void describe_points(const snw_found *found, node_in_state place, snw_blend_space_status *out) {
    const snw_speed_space *gait = find_gait_of(place);
    const snw_blend_space *space = gait ? &found->animator.set->gaits[gait->index] : place.node->settings;
    const snw_body *body = snw_body_of(found->pool, found->index);
    double stride = gait && gait->has_own_speeds && body ? snw_body_stride(body) : 1;
    out->point_count = space->triangulation.point_count;
    out->triangle_count = space->triangulation.triangle_count;
    for (int32_t i = 0; i < out->point_count; i++) {
        out->at[i][0] = (float)(stride * value_on_axis(&space->x, space->triangulation.points[i].x));
        out->at[i][1] = (float)(stride * value_on_axis(&space->y, space->triangulation.points[i].y));
    }
    for (int32_t i = 0; i < out->triangle_count; i++)
        memcpy(out->triangles[i], snw_triangle_corners(&space->triangulation, i), sizeof out->triangles[i]);
}

static void describe_point_weights(const snw_animator *animator, node_in_state place, snw_blend_space_status *out) {
    const snw_fade_stack *stack = snw_find_current_stack(animator, place.state->machine);
    if (!stack)
        return;
    snw_playing current = snw_current(animator->graph, stack);
    out->is_playing = current.state == place.state;
    if (out->is_playing)
        memcpy(out->weights, snw_point_weights(place.node, current.tree), (size_t)out->point_count * sizeof(float));
}

snw_status snw_get_blend_space(const snw_world *world, snw_instance instance, int32_t record,
                               snw_blend_space_status *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = found.pool->graph;
    if (!snw_is_index(record, graph->info.record_count))
        return snw_refuse_index(world, __func__, "record", record, graph->info.record_count);
    node_in_state place = find_blend_space(graph, &graph->records[record]);
    if (!place.node)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "record %d is not a blend space", record);
    snw_blend_space_status status = {0};
    describe_points(&found, place, &status);
    describe_point_weights(&found.animator, place, &status);
    return hand_over_sized(world, __func__, &status, sizeof status, (uint32_t *)out);
}
