// Plans the work that is the same for every body of a graph.
#include "graph/body/body.h"

// Front legs and hind legs stand at least this share of the hips' height apart.
#define LEAST_WHEELBASE 0.25f

static void mark_upward(const snw_skeleton *skeleton, int32_t joint, bool *marks) {
    for (; joint != SNW_NONE && !marks[joint]; joint = snw_parent_of(skeleton, joint))
        marks[joint] = true;
}

static void list_parent_axes(snw_figure *figure, snw_arena *arena) {
    const snw_skeleton *skeleton = figure->graph->skeleton;
    snw_vec3 *axes = SNW_NEW(arena, snw_vec3, skeleton->data.joint_count);
    for (int32_t j = 0; axes && j < skeleton->data.joint_count; j++)
        if (snw_parent_of(skeleton, j) != SNW_NONE)
            axes[skeleton->joint_ranks[j]] = figure->anatomy.axes[snw_parent_of(skeleton, j)];
    figure->plan.parent_axes = axes;
}

static snw_support make_support(const snw_figure *figure, int32_t joint) {
    const snw_skeleton *skeleton = figure->graph->skeleton;
    const snw_anatomy *anatomy = &figure->anatomy;
    snw_support support = {.parent = SNW_NONE,
                           .clearance = anatomy->clearances[joint],
                           .rank = skeleton->joint_ranks[joint],
                           .may_touch = joint > anatomy->fork};
    if (joint == anatomy->fork)
        support.may_touch = snw_rest_height(skeleton, joint) > anatomy->foot_height;
    return support;
}

static void list_supports(snw_figure *figure, snw_arena *arena, snw_arena *temporary) {
    const snw_skeleton *skeleton = figure->graph->skeleton;
    const snw_anatomy *anatomy = &figure->anatomy;
    snw_body_plan *plan = &figure->plan;
    bool *is_support = SNW_NEW(temporary, bool, skeleton->data.joint_count);
    int32_t *places = SNW_NEW(temporary, int32_t, skeleton->data.joint_count);
    snw_support *supports = SNW_NEW(arena, snw_support, skeleton->data.joint_count);
    if (!is_support || !places || !supports)
        return;
    for (int32_t i = 0; i < anatomy->leg_count; i++)
        mark_upward(skeleton, anatomy->legs[i].sole, is_support);
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        if (!is_support[j])
            continue;
        places[j] = plan->support_count++;
        supports[places[j]] = make_support(figure, j);
        int32_t parent = snw_parent_of(skeleton, j);
        if (parent != SNW_NONE) {
            supports[places[j]].parent = places[parent];
            supports[places[parent]].has_children = true;
        }
        if (j == anatomy->hips)
            plan->hips = places[j];
        if (j == anatomy->fork)
            plan->fork = places[j];
        plan->group_count = SNW_MAX(plan->group_count, snw_group_of(skeleton, j) + 1);
    }
    plan->supports = supports;
}

// The axis of a turn in model space, as a joint's parent has it.
static snw_vec3 axis_in_parent(const snw_skeleton *skeleton, int32_t joint, snw_vec3 axis) {
    int32_t parent = snw_parent_of(skeleton, joint);
    if (parent == SNW_NONE)
        return axis;
    snw_quat half_turn = {axis.x, axis.y, axis.z, 0};
    snw_vec3 own = snw_vec3_normalize(snw_quat_xyz(snw_turn_within(&skeleton->rest_matrices[parent], half_turn)));
    return snw_is_usable_vector(own) ? own : axis;
}

static void list_pitched_joints(snw_figure *figure, snw_arena *arena) {
    const snw_skeleton *skeleton = figure->graph->skeleton;
    const snw_anatomy *anatomy = &figure->anatomy;
    if (anatomy->leg_count < 3)
        return;
    float hindmost = SNW_MAX_MAGNITUDE;
    float foremost = -SNW_MAX_MAGNITUDE;
    for (int32_t i = 0; i < anatomy->leg_count; i++) {
        float ahead = snw_vec3_dot(snw_rest_position(skeleton, anatomy->legs[i].ankle), skeleton->body.front);
        hindmost = SNW_MIN(hindmost, ahead);
        foremost = SNW_MAX(foremost, ahead);
    }
    float height = snw_rest_height(skeleton, anatomy->legs[0].top) - skeleton->body.bottom;
    snw_pitched_joint *pitched = SNW_NEW(arena, snw_pitched_joint, 1 + anatomy->leg_count);
    if (!pitched || foremost - hindmost <= LEAST_WHEELBASE * height)
        return;
    figure->front_from = (hindmost + foremost) / 2;
    snw_vec3 nose_up = snw_vec3_cross(skeleton->body.front, figure->plan.up);
    snw_quat into_hips = snw_quat_inverse(skeleton->data.joints[anatomy->hips].rest.rotation);
    pitched[0] =
        (snw_pitched_joint){.axis = snw_quat_rotate(into_hips, axis_in_parent(skeleton, anatomy->hips, nose_up)),
                            .rank = skeleton->joint_ranks[anatomy->hips],
                            .is_hips = true};
    for (int32_t i = 0; i < anatomy->leg_count; i++) {
        int32_t top = anatomy->legs[i].top;
        pitched[1 + i] = (snw_pitched_joint){.axis = axis_in_parent(skeleton, top, snw_vec3_scale(nose_up, -1)),
                                             .rank = skeleton->joint_ranks[top]};
    }
    figure->plan.pitched = pitched;
    figure->plan.pitched_count = 1 + anatomy->leg_count;
}

static void choose_chained_joints(const snw_figure *figure, const snw_hierarchy_plan *usual, bool *is_chained) {
    const snw_skeleton *skeleton = figure->graph->skeleton;
    for (int32_t i = 0; i < usual->link_count; i++)
        mark_upward(skeleton, usual->links[i].joint, is_chained);
    mark_upward(skeleton, figure->anatomy.hips, is_chained);
    for (int32_t i = 0; i < figure->plan.pitched_count; i++)
        mark_upward(skeleton, skeleton->ranked_joints[figure->plan.pitched[i].rank], is_chained);
}

static snw_bind_stretch stretch_in_kernel(const snw_figure *figure, const snw_bind *bind) {
    snw_bind_stretch stretch = {.axis = figure->anatomy.axes[bind->joint],
                                .at = (uint32_t)snw_factors_at(figure->graph->skeleton->joint_ranks[bind->joint])};
    for (int32_t c = 0; c < 4; c++)
        stretch.along[c] = snw_vec3_dot(stretch.axis, snw_matrix_column(&bind->inverse_bind, c));
    return stretch;
}

static void plan_figure_level(snw_figure *figure, int index, snw_arena *arena) {
    const snw_graph *graph = figure->graph;
    const snw_skeleton_desc *rig = &graph->skeleton->data;
    snw_figure_level *level = &figure->levels[index];
    level->is_chained = SNW_NEW(arena, bool, rig->joint_count);
    level->stretches = SNW_NEW(arena, snw_bind_stretch, rig->bind_count + graph->info.socket_count);
    level->still = graph->coverage.joints[index].still;
    if (arena->failed)
        return;
    choose_chained_joints(figure, &graph->coverage.plans[index], level->is_chained);
    snw_plan_desc desc = {.still = level->still,
                          .moves = level->is_chained,
                          .sockets = graph->sockets,
                          .socket_count = graph->info.socket_count};
    for (int32_t j = 0; j < rig->joint_count; j++)
        if (level->is_chained[j])
            desc.group_count = SNW_MAX(desc.group_count, snw_group_of(graph->skeleton, j) + 1);
    if (!snw_plan_hierarchy(graph->skeleton, &desc, arena, &level->plan))
        return;

    level->first_matrix = figure->float_count;
    for (int32_t b = 0; b < rig->bind_count + graph->info.socket_count; b++) {
        if (b < rig->bind_count && level->is_chained[rig->binds[b].joint]) {
            level->stretches[b] = stretch_in_kernel(figure, &rig->binds[b]);
            continue;
        }
        level->stretches[b] = (snw_bind_stretch){.at = figure->float_count, .has_matrix = true};
        figure->float_count += SNW_MATRIX_FLOATS;
    }
    level->matrices_end = figure->float_count;
}

void snw_make_figure(snw_figure *figure, const snw_graph *graph, snw_arena *arena) {
    const snw_skeleton_desc *rig = &graph->skeleton->data;
    *figure = (snw_figure){.graph = graph,
                           .anatomy = snw_find_anatomy(graph->skeleton, arena),
                           .plan = {.joint_count = rig->joint_count, .up = snw_up_vector(rig->axes)},
                           .float_count = (uint32_t)snw_factors_at((size_t)rig->joint_count),
                           .scratch = SNW_NEW(arena, snw_matrix, rig->joint_count)};
    if (arena->failed)
        return;
    snw_arena temporary = snw_arena_make(&arena->allocator);
    list_parent_axes(figure, arena);
    list_supports(figure, arena, &temporary);
    list_pitched_joints(figure, arena);
    arena->failed |= temporary.failed;
    snw_arena_free(&temporary);
    for (int level = 0; level < SNW_POSE_LEVELS; level++)
        plan_figure_level(figure, level, arena);
    figure->sockets_at = figure->float_count;
    figure->float_count += (uint32_t)graph->info.socket_count * SNW_MATRIX_FLOATS;
}
