#include "graph/nodes/gait.h"

#include "graph/compile/compiler.h"

#include "core/axes.h"

bool snw_is_gait(const snw_node *space) {
    bool is_gait = space->record->node.match_speed;
    for (int32_t i = 0; i < space->child_count; i++)
        is_gait |= space->children[i]->record->node.is_at_own_speed;
    return is_gait;
}

static void take_over_speeds(snw_graph_builder *builder, snw_speed_space *gait) {
    const snw_node *node = gait->node;
    if (node->clock && node->clock->has_phase)
        snw_fault(&builder->faults, node->record, "match_speed",
                  "\"phase\" takes the place of its clock, so it has no speed to change");
    snw_operand *speeds = SNW_NEW(&builder->graph->arena, snw_operand, node->child_count);
    for (int32_t i = 0; speeds && i < node->child_count; i++) {
        speeds[i] = node->children[i]->speed;
        node->children[i]->speed = (snw_operand){.at = builder->graph->float_count++};
    }
    gait->speeds = speeds;
}

void snw_compile_gait(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_graph *graph = builder->graph;
    snw_speed_space *gait = SNW_NEW(&graph->arena, snw_speed_space, 1);
    if (!gait)
        return;
    *gait = (snw_speed_space){.node = node, .index = graph->gait_count};
    for (int32_t i = 0; i < node->child_count; i++) {
        const snw_record *point = node->children[i]->record;
        gait->has_own_speeds |= point->node.is_at_own_speed;
        if (point->node.is_at_own_speed && (snw_kind_of_node(&point->node) != SNW_NODE_CLIP || point->node.speed.param))
            snw_fault(&builder->faults, point, "at", "only a clip whose \"speed\" is a number can be at \"auto\"");
    }
    if (graph->gait_count == 0)
        graph->gait_scale_at = graph->float_count++;
    if (node->record->node.match_speed)
        take_over_speeds(builder, gait);
    SNW_APPEND(builder, graph->gaits, graph->gait_count, gait);
    SNW_APPEND(builder, context->state->gaits, context->state->gait_count, gait);
}

static snw_point2 find_gait_point(const snw_clip_set *set, const snw_node *space, const snw_node *point) {
    const snw_node_desc *desc = &point->record->node;
    bool is_plane = space->kind == SNW_NODE_BLEND2D;
    if (!desc->is_at_own_speed)
        return (snw_point2){desc->at[0], is_plane ? desc->at[1] : 0};
    const snw_timed_clip *clip = set->clips[point->clip];
    snw_vec3 velocity = snw_vec3_scale(clip->velocity, desc->speed.is_literal ? desc->speed.literal.x : 1);
    if (is_plane)
        return (snw_point2){velocity.x, snw_is_z_up(clip->owner->skeleton->data.axes) ? velocity.y : velocity.z};
    bool is_backward = desc->speed.is_literal && desc->speed.literal.x < 0;
    return (snw_point2){is_backward ? -snw_vec3_length(velocity) : snw_vec3_length(velocity), 0};
}

// Both axes are in one unit, so they share a scale.
static void fit_gait_axes(snw_blend_space *space, const snw_point2 *points, int32_t count) {
    snw_point2 low = points[0];
    snw_point2 high = points[0];
    for (int32_t i = 1; i < count; i++) {
        low = (snw_point2){SNW_MIN(low.x, points[i].x), SNW_MIN(low.y, points[i].y)};
        high = (snw_point2){SNW_MAX(high.x, points[i].x), SNW_MAX(high.y, points[i].y)};
    }
    double size = SNW_MAX(high.x - low.x, high.y - low.y);
    space->x.origin = low.x;
    space->y.origin = low.y;
    space->x.scale = size > 0 ? 1 / size : 1;
    space->y.scale = space->x.scale;
}

// The earlier point that one is too near to, or SNW_NONE.
static int32_t find_twin_point(const snw_point2 *points, int32_t index, double distance) {
    for (int32_t i = 0; i < index; i++)
        if (snw_squared_distance2(points[i], points[index]) < distance * distance)
            return i;
    return SNW_NONE;
}

// A set that code adds is never refused for this, so such points are moved apart.
static void part_gait_points(const snw_clip_set *set, const snw_node *node, snw_point2 *points, double size,
                             snw_faults *faults) {
    const double apart = size * 1e-4;
    for (int32_t i = 1; i < node->child_count; i++) {
        int32_t twin = find_twin_point(points, i, apart);
        if (twin != SNW_NONE)
            snw_fault(
                faults, node->children[i]->record, "at",
                "in set \"%s\", point %d travels as fast, at %.3g; give one a number, or its clip \"root_motion\" "
                "or a \"velocity\"",
                set->name, twin, sqrt(snw_squared_distance2(points[i], (snw_point2){0, 0})));
        for (int32_t tries = 0; tries < 2 * i && find_twin_point(points, i, apart) != SNW_NONE; tries++)
            points[i].x += 2 * apart;
    }
}

static void place_gait(const snw_clip_set *set, const snw_node *node, snw_blend_space *space, snw_arena *arena,
                       snw_faults *faults) {
    snw_point2 *points = SNW_NEW(arena, snw_point2, node->child_count);
    if (!points)
        return;
    *space = *(const snw_blend_space *)node->settings;
    for (int32_t i = 0; i < node->child_count; i++)
        points[i] = find_gait_point(set, node, node->children[i]);
    fit_gait_axes(space, points, node->child_count);
    part_gait_points(set, node, points, 1 / space->x.scale, faults);
    fit_gait_axes(space, points, node->child_count);
    for (int32_t i = 0; i < node->child_count; i++)
        points[i] = snw_place_in_space(space, points[i].x, points[i].y);
    space->triangulation = snw_triangulate(points, node->child_count, arena);
}

void snw_place_gaits(snw_clip_set *set, const snw_graph *graph, snw_arena *arena, snw_faults *faults) {
    if (graph->gait_count == 0)
        return;
    snw_blend_space *spaces = SNW_NEW(arena, snw_blend_space, graph->gait_count);
    for (int32_t i = 0; i < graph->gait_count && !arena->failed; i++)
        place_gait(set, graph->gaits[i]->node, &spaces[i], arena, faults);
    set->gaits = spaces;
}

void snw_publish_gaits(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    for (int32_t g = 0; g < graph->gait_count; g++) {
        const snw_node *node = graph->gaits[g]->node;
        for (int32_t i = 0; i < node->child_count; i++) {
            snw_point2 point = find_gait_point(graph->sets[0], node, node->children[i]);
            float *at = graph->records[node->children[i]->record - graph->records].node.at;
            at[0] = (float)point.x;
            at[1] = (float)point.y;
            snw_widen_slider(builder, node->record->node.x, at[0]);
            snw_widen_slider(builder, node->record->node.y, at[1]);
        }
    }
}

void snw_set_gait_scale(const snw_animator *animator, float stride) {
    float *scale = &snw_params(animator)[animator->graph->gait_scale_at];
    if (*scale != stride)
        snw_header(animator)->staleness |= SNW_STALE_PARAMS;
    *scale = stride;
}

// The place that the weights stand for, in the parameters' units.
static snw_point2 weighted_place(const snw_blend_space *space, const float *weights) {
    snw_point2 sum = {space->x.origin, space->y.origin};
    for (int32_t i = 0; i < space->triangulation.point_count; i++) {
        sum.x += weights[i] * space->triangulation.points[i].x / space->x.scale;
        sum.y += weights[i] * space->triangulation.points[i].y / space->y.scale;
    }
    return sum;
}

static double dot_places(snw_point2 a, snw_point2 b) {
    return a.x * b.x + a.y * b.y;
}

// Beyond its outline a space takes the nearest place, which lies in another direction. This finds the one in the same
// direction instead, by halving the way there.
static void weigh_along_ray(const snw_blend_space *space, snw_point2 wanted, float *weights) {
    enum { HALVINGS = 12 };
    const double on_the_spot = 1e-5 / space->x.scale;
    double length = sqrt(dot_places(wanted, wanted));
    double farthest = fabs(space->x.origin) + fabs(space->y.origin) + 2 / space->x.scale;
    if (snw_squared_distance2(weighted_place(space, weights), wanted) <= on_the_spot * on_the_spot)
        return;
    double inside = 0;
    double outside = length > farthest ? farthest / length : 1;
    for (int i = 0; i < HALVINGS; i++) {
        double share = (inside + outside) / 2;
        snw_point2 place = {wanted.x * share, wanted.y * share};
        snw_weigh_points(&space->triangulation, snw_place_in_space(space, place.x, place.y), weights);
        if (snw_squared_distance2(weighted_place(space, weights), place) <= on_the_spot * on_the_spot)
            inside = share;
        else
            outside = share;
    }
    double share = inside > 0 ? outside : 1; // a direction that misses the outline keeps the nearest place
    snw_weigh_points(&space->triangulation, snw_place_in_space(space, wanted.x * share, wanted.y * share), weights);
}

// How long a synced point would take for a cycle, in any unit, or 0 if it is not such a clip.
static double cycle_of_point(const snw_animator *animator, const snw_node *point) {
    float speed = fabsf(snw_operand_value(point->speed, snw_params(animator)));
    bool is_synced = point->clip != SNW_NONE && point->clock == point->parent->clock;
    return is_synced && speed > 0 ? (double)animator->set->clips[point->clip]->length / speed : 0;
}

// In sync each clip goes a whole cycle's way in the same time, so a slow one pulls the blend's direction its own way.
// Less weight makes up for that.
static void even_out_cycles(const snw_animator *animator, const snw_node *node, float *weights) {
    double before = 0;
    double after = 0;
    for (int32_t i = 0; i < node->child_count; i++) {
        double cycle = cycle_of_point(animator, node->children[i]);
        before += cycle > 0 ? weights[i] : 0;
        after += cycle > 0 ? weights[i] / cycle : 0;
    }
    for (int32_t i = 0; after > 0 && i < node->child_count; i++) {
        double cycle = cycle_of_point(animator, node->children[i]);
        if (cycle > 0)
            weights[i] = (float)(weights[i] / cycle * before / after);
    }
}

// 0 for a node that is not below `top`, or that.
static float weight_within(const snw_node *node, const snw_node *top, const uint8_t *tree) {
    float weight = 1;
    for (; node != top; node = node->parent) {
        if (!node->parent)
            return 0;
        weight *= snw_share_weight(node, tree, node->share.root_factor);
    }
    return weight;
}

// The mean velocity of the clips at and below a node, with their weights within it, and the speeds that lie below
// `outer`.
static snw_vec3 velocity_within(const snw_animator *animator, snw_playing playing, const snw_node *node,
                                const snw_node *outer) {
    const snw_clock *clocks = snw_state_clocks(animator->set, playing.state);
    snw_vec3 velocity = {0, 0, 0};
    for (const snw_clock *clock = clocks; clock < clocks + playing.state->clock_count; clock++) {
        snw_vec3 travel = {0, 0, 0}; // in one cycle
        double weighted_seconds = 0;
        double total_weight = 0;
        for (const snw_member *member = clock->members; member < clock->members + clock->member_count; member++) {
            float weight = weight_within(member->node, node, playing.tree);
            double speed = weight > 0 ? snw_times_speeds(1, member->node, outer, snw_params(animator)) : 0;
            if (speed == 0 || member->clip->length == 0)
                continue;
            double seconds = snw_seconds(member->clip->length);
            bool is_backward = member->node->is_reversed || speed < 0;
            travel = snw_add_scaled(travel, member->clip->velocity, (float)(is_backward ? -seconds : seconds) * weight);
            weighted_seconds += weight * seconds / fabs(speed);
            total_weight += weight;
        }
        if (weighted_seconds > 0)
            velocity = snw_add_scaled(velocity, travel, (float)SNW_MIN(total_weight / weighted_seconds, 1e6));
    }
    return velocity;
}

snw_vec3 snw_state_velocity(const snw_animator *animator, snw_playing playing) {
    return velocity_within(animator, playing, playing.state->root, NULL);
}

// A point that keeps its own time and goes nowhere, such as an idle, is left at its own pace.
static void match_gait_speed(const snw_animator *animator, snw_playing playing, const snw_node *node, double wanted) {
    float own = snw_vec3_length(velocity_within(animator, playing, node, node));
    if (!(own > 0))
        return;
    for (int32_t i = 0; i < node->child_count; i++) {
        const snw_node *point = node->children[i];
        bool is_synced = node->clock && point->clock == node->clock;
        if (!is_synced && snw_is_zero_vector(velocity_within(animator, playing, point, node)))
            continue;
        float *speed = &snw_params(animator)[point->speed.at];
        double matched = *speed * wanted / own;
        *speed = (float)SNW_MIN(SNW_MAX(matched, -SNW_MAX_SPEED), SNW_MAX_SPEED);
    }
}

static void weigh_gait(const snw_animator *animator, snw_playing playing, const snw_speed_space *gait) {
    const snw_node *node = gait->node;
    const snw_blend_space *space = &animator->set->gaits[gait->index];
    float *params = snw_params(animator);
    float *weights = snw_point_weights(node, playing.tree);
    float noted = params[animator->graph->gait_scale_at];
    double scale = noted > 1e-12f ? noted : 1;
    snw_point2 wanted = {snw_operand_value(space->x.value, params), snw_operand_value(space->y.value, params)};
    snw_point2 place = gait->has_own_speeds ? (snw_point2){wanted.x / scale, wanted.y / scale} : wanted;
    snw_weigh_points(&space->triangulation, snw_place_in_space(space, place.x, place.y), weights);
    if (!gait->speeds)
        return;

    for (int32_t i = 0; i < node->child_count; i++)
        params[node->children[i]->speed.at] = snw_operand_value(gait->speeds[i], params);
    if (node->kind == SNW_NODE_BLEND2D) {
        weigh_along_ray(space, place, weights);
        even_out_cycles(animator, node, weights);
    }
    bool has_no_such_way = dot_places(weighted_place(space, weights), wanted) < 0;
    match_gait_speed(animator, playing, node, has_no_such_way ? 0 : sqrt(dot_places(wanted, wanted)) / scale);
}

void snw_weigh_gaits(const snw_animator *animator, snw_playing playing) {
    for (int32_t i = 0; i < playing.state->gait_count; i++) // inner ones come first
        weigh_gait(animator, playing, playing.state->gaits[i]);
}
