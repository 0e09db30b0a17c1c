// One instance's pose: for evaluate, for questions about its joints, and for its ground probes.
#include "world/world.h"

#include "core/number.h"

#include <string.h>

int32_t snw_pose_layers(const snw_world *world, const snw_flock *flock, const snw_workbench *bench,
                        const uint8_t *state, const snw_joint_set *scope) {
    int32_t count = snw_state_emit(flock->graph, state, bench->ops), samples = 0;
    snw_run_program(bench->ops, count, world->kernels, scope, bench->stack);
    for (int32_t i = 0; i < count; i++)
        samples += bench->ops[i].code == SNW_OP_SAMPLE;
    return samples;
}

void snw_pose_modifiers(const snw_world *world, const snw_flock *flock, const snw_workbench *bench, uint32_t home,
                        snw_history *history) {
    const snw_graph *graph = flock->graph;
    int32_t index = flock->members[home].index;
    bool is_answered = world->has_probes && graph->probe_count > 0 && index != SNW_NONE;
    snw_run_modifiers(graph, snw_params(snw_flock_state(flock, home)), history,
                      is_answered ? world->probes + flock->first_probe + (size_t)index * (size_t)graph->probe_count
                                  : NULL,
                      bench->stack);
}

// The pose of the layers, complete in its first `group_count` groups.
static snw_pose *layers_on_demand(const snw_world *world, const snw_found *found, int32_t group_count) {
    const snw_graph *graph = found->flock->graph;
    const snw_workbench *bench = &found->flock->benches[0];
    snw_joint_set scope = graph->scopes[0], whole = graph->skeleton->everything;
    scope.group_count = whole.group_count = group_count;
    snw_pose_layers(world, found->flock, bench, found->state, &scope);
    snw_pose_widen(bench->stack, &scope, &whole);
    return bench->stack;
}

// `last_group` is how far into the skeleton the caller will look.
static snw_pose *pose_on_demand(const snw_world *world, const snw_found *found, snw_instance instance,
                                int32_t last_group) {
    const snw_flock *flock = found->flock;
    const snw_graph *graph = flock->graph;
    const snw_workbench *bench = &flock->benches[0];
    bool needs_all = graph->modifier_count > 0 || graph->has_custom_blends || found->member->is_hooked;
    layers_on_demand(world, found, needs_all ? graph->skeleton->group_count : last_group + 1);
    if (flock->histories)
        memcpy(bench->history, snw_flock_history(flock, found->home), (size_t)graph->history_size);
    snw_pose_modifiers(world, flock, bench, found->home, flock->histories ? bench->history : NULL);
    if (found->member->is_hooked)
        world->desc.hook(world->desc.hook_user, instance, bench->stack);
    return bench->stack;
}

snw_status snw_get_pose(snw_world *world, snw_instance instance, snw_pose *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    return snw_pose_copy(pose_on_demand(world, &found, instance, found.flock->graph->skeleton->group_count - 1), out);
}

snw_status snw_get_animated_pose(snw_world *world, snw_instance instance, snw_pose *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    return snw_pose_copy(layers_on_demand(world, &found, found.flock->graph->skeleton->group_count), out);
}

snw_status snw_get_joints(snw_world *world, snw_instance instance, const int32_t *joints, int32_t count,
                          snw_matrix *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    const snw_skeleton *skeleton = found.flock->graph->skeleton;
    int32_t last_slot = 0;
    for (int32_t i = 0; i < count; i++) {
        if (joints[i] < 0 || joints[i] >= skeleton->data.joint_count)
            return SNW_ERROR_ARGUMENT;
        last_slot = SNW_MAX(last_slot, skeleton->joint_ranks[joints[i]]);
    }
    const snw_pose *pose = pose_on_demand(world, &found, instance, last_slot / SNW_LANES);
    for (int32_t i = 0; i < count; i++)
        out[i] = snw_pose_model_matrix(pose, joints[i]);
    return count < 0 ? SNW_ERROR_ARGUMENT : SNW_OK;
}

snw_status snw_get_socket(snw_world *world, snw_instance instance, int32_t socket, snw_matrix *out) {
    const snw_graph *graph = snw_get_graph(world, instance);
    if (!graph)
        return SNW_ERROR_STALE;
    if (socket < 0 || socket >= graph->socket_count)
        return SNW_ERROR_ARGUMENT;
    snw_matrix joint = snw_matrix_identity();
    snw_status status = snw_get_joints(world, instance, &graph->sockets[socket].joint, 1, &joint);
    *out = snw_matrix_mul(&joint, &graph->sockets[socket].offset);
    return status;
}

snw_status snw_set_hooked(snw_world *world, snw_instance instance, bool is_hooked) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (is_hooked && !world->desc.hook)
        return SNW_ERROR_ARGUMENT;
    found.member->is_hooked = is_hooked;
    return SNW_OK;
}

snw_status snw_set_placement(snw_world *world, snw_instance instance, const snw_matrix *model_to_world) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (!model_to_world || snw_find_unusable(model_to_world, 12) >= 0)
        return SNW_ERROR_ARGUMENT;
    if (found.flock->histories)
        snw_flock_history(found.flock, found.home)->world = *model_to_world;
    return SNW_OK;
}

snw_status snw_reset_history(snw_world *world, snw_instance instance) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (found.flock->histories)
        snw_history_reset(found.flock->graph, snw_flock_history(found.flock, found.home));
    return SNW_OK;
}

// Each instance has a place for its probes, whose length stays zero if it skips its modifiers.
static void probe_chunk(const snw_job *job, int32_t worker, int32_t f, int32_t first, int32_t end) {
    const snw_world *world = job->world;
    const snw_flock *flock = world->flocks[f];
    const snw_workbench *bench = &flock->benches[worker];
    size_t count = (size_t)flock->graph->probe_count;
    for (int32_t i = first; i < end && count > 0; i++) {
        uint32_t home = flock->drawn[i];
        size_t at = (size_t)flock->first_probe + (size_t)i * count;
        memset(world->probes + at, 0, count * sizeof *world->probes);
        for (size_t p = 0; p < count; p++)
            world->probe_owners[at + p] = snw_make_handle(flock, f, home);
        const snw_detail *detail = &flock->members[home].detail;
        if (detail->skip_modifiers)
            continue;
        const uint8_t *state = snw_flock_state(flock, home);
        snw_pose_layers(world, flock, bench, state, &flock->graph->scopes[detail->joint_level]);
        snw_pose_complete(bench->stack, &flock->graph->scopes[detail->joint_level]);
        snw_make_probes(flock->graph, snw_params(state), snw_flock_history(flock, home), bench->stack,
                        world->probes + at);
    }
}

snw_ground_probe *snw_world_ground_probes(snw_world *world, int32_t *count, const snw_instance **owners) {
    const snw_layout *layout = snw_world_layout(world);
    *count = 0;
    for (int32_t f = 0; f < world->flock_count; f++) {
        world->flocks[f]->first_probe = *count;
        *count += layout->ranges[f].instance_count * world->flocks[f]->graph->probe_count;
    }
    snw_run_job(&(snw_job){.world = world, .run = probe_chunk, .over_drawn = true, .chunk_size = SNW_EVALUATE_CHUNK});
    world->has_probes = true;
    if (owners)
        *owners = world->probe_owners;
    return world->probes;
}
