// Questions about one instance's pose, between frames. Each poses it afresh, and changes nothing.
#include "world/misuse.h"

#include <string.h>

// The pose of the layers, complete in its first `group_count` groups.
static snw_pose *pose_layers_only(const snw_world *world, const snw_found *found, int32_t group_count) {
    snw_joint_set moving = found->pool->set->joints[0];
    snw_joint_set whole = found->pool->graph->skeleton->everything;
    moving.group_count = group_count;
    whole.group_count = group_count;
    snw_pose *pose = snw_pose_layers(world, found->pool, &found->pool->scratch[0], found->animator.bytes, &moving);
    snw_pose_widen(pose, &moving, &whole);
    return pose;
}

// The pose as it would be drawn. The caller will look at no more than `group_count` groups.
static snw_pose *pose_as_drawn(const snw_world *world, const snw_found *found, int32_t group_count) {
    const snw_instance_pool *pool = found->pool;
    const snw_graph *graph = pool->graph;
    bool may_read_any_joint = graph->modifier_count > 0 || graph->custom_blend_count > 0 || found->record->is_hooked;
    snw_pose *pose = pose_layers_only(world, found, may_read_any_joint ? graph->skeleton->group_count : group_count);
    snw_history *history = NULL;
    if (pool->histories) {
        history = pool->scratch[0].spare_history;
        memcpy(history, snw_instance_history(pool, found->index), (size_t)graph->history_size);
    }
    snw_pose_modifiers(world, pool, found->index, history, 0, pose);
    if (found->record->is_hooked)
        world->desc.hook(world->desc.hook_user, snw_make_handle(pool, found->index), pose);
    return pose;
}

static snw_status hand_over(const snw_world *world, const char *call, const snw_pose *pose, snw_pose *out) {
    if (snw_pose_copy(pose, out) != SNW_OK)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`out` is a pose of another skeleton than the instance's");
    return SNW_OK;
}

snw_status snw_get_pose(snw_world *world, snw_instance instance, snw_pose *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    return hand_over(world, __func__, pose_as_drawn(world, &found, found.pool->graph->skeleton->group_count), out);
}

snw_status snw_get_animated_pose(snw_world *world, snw_instance instance, snw_pose *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    return hand_over(world, __func__, pose_layers_only(world, &found, found.pool->graph->skeleton->group_count), out);
}

snw_status snw_get_joints(snw_world *world, snw_instance instance, const int32_t *joints, int32_t count,
                          snw_matrix *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (count < 0)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`count` is negative");
    // A joint's ancestors are ranked before it.
    const snw_skeleton *skeleton = found.pool->graph->skeleton;
    int32_t last_rank = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!snw_is_index(joints[i], skeleton->data.joint_count))
            return snw_refuse_index(world, __func__, "joint", joints[i], skeleton->data.joint_count);
        last_rank = SNW_MAX(last_rank, skeleton->joint_ranks[joints[i]]);
    }
    const snw_pose *pose = pose_as_drawn(world, &found, last_rank / SNW_LANES + 1);
    for (int32_t i = 0; i < count; i++)
        out[i] = snw_pose_model_matrix(pose, joints[i]);
    return SNW_OK;
}

snw_status snw_get_socket(snw_world *world, snw_instance instance, int32_t socket, snw_matrix *out) {
    const snw_graph *graph = snw_get_graph(world, instance);
    if (!graph)
        return snw_refuse_handle(world, __func__, instance);
    if (!snw_is_index(socket, graph->socket_count))
        return snw_refuse_index(world, __func__, "socket", socket, graph->socket_count);
    snw_matrix joint = snw_matrix_identity();
    snw_status status = snw_get_joints(world, instance, &graph->sockets[socket].joint, 1, &joint);
    *out = snw_matrix_mul(&joint, &graph->sockets[socket].offset);
    return status;
}
