// Questions about instances' poses, between frames. They change nothing that a frame or a snapshot can show.
//
// A pool keeps the last pose that it was asked for, with a copy of all that the pose came from. The next question is
// answered from it if those bytes are still the same, so no other call has to say that it changes a pose.
#include "world/misuse.h"

#include "sinew/avatar.h"

#include <string.h>

// The groups that must be posed for the first `wanted` to be right.
static int32_t groups_needed(const snw_instance_pool *pool, bool is_hooked, int32_t wanted) {
    bool may_read_any_joint = pool->graph->custom_blend_count > 0 || pool->graph->has_eyes || is_hooked;
    if (may_read_any_joint)
        return pool->graph->skeleton->group_count;
    return snw_groups_with_supports(pool, SNW_MAX(wanted, pool->coverage->modifier_groups));
}

static snw_joint_set first_groups(const snw_joint_set *joints, int32_t group_count) {
    snw_joint_set first = *joints;
    first.group_count = group_count;
    return first;
}

// The pose of the layers, complete in its first `group_count` groups.
static snw_pose *pose_first_groups(const snw_poser *poser, uint32_t index, int32_t group_count, snw_batch *batch) {
    int level = snw_pose_level(poser->pool, index, 0);
    snw_joint_set moving = first_groups(&poser->pool->coverage->joints[level], group_count);
    snw_joint_set whole = first_groups(&poser->pool->graph->skeleton->everything, group_count);
    snw_pose *pose = snw_pose_layers(poser, index, level, &moving, batch);
    snw_pose_widen(pose, &moving, &whole);
    return pose;
}

static snw_pose *pose_alone(const snw_poser *poser, uint32_t index, int32_t group_count) {
    snw_batch batch = {.poses = {poser->scratch->batches[0].poses[0]}};
    snw_pose *pose = pose_first_groups(poser, index, group_count, &batch);
    snw_fit_pose(poser, index, pose, group_count);
    return pose;
}

static snw_pose *pose_as_drawn(const snw_poser *poser, uint32_t index, int32_t group_count) {
    const snw_world_desc *desc = &poser->world->desc;
    snw_pose *pose = pose_alone(poser, index, group_count);
    if (poser->pool->graph->modifier_count > 0)
        snw_modify_pose(poser, index, pose, poser->pool->graph->has_eyes);
    if (poser->pool->records[index].is_hooked)
        desc->hook(desc->hook_user, snw_make_handle(poser->pool, index), pose);
    snw_pose_apply_expressions(pose);
    return pose;
}

// Returns whether `kept` was the same already.
static bool keep_bytes(void *kept, const void *bytes, size_t size) {
    if (size == 0 || memcmp(kept, bytes, size) == 0)
        return true;
    memcpy(kept, bytes, size);
    return false;
}

static bool keep_inputs(const snw_world *world, const snw_found *found, snw_last_query *last) {
    const snw_instance_pool *pool = found->pool;
    const snw_ground_probe *probes = snw_answered_probes(world, pool, found->index);
    size_t probe_bytes = probes ? (size_t)pool->graph->probe_count * sizeof *probes : 0;
    bool is_same = keep_bytes(last->bytes, found->animator.bytes, (size_t)pool->graph->instance_size);
    is_same &= keep_bytes(last->history, snw_instance_history(pool, found->index), (size_t)pool->graph->history_size);
    is_same &= keep_bytes(last->probes, probes, probe_bytes);
    is_same &= last->has_probes == (probes != NULL);
    last->has_probes = probes != NULL;
    return is_same;
}

// The pose as it would be drawn. The caller will look at no more than `group_count` groups.
static const snw_pose *find_pose(snw_world *world, const snw_found *found, int32_t group_count) {
    const snw_instance_pool *pool = found->pool;
    const snw_poser poser = snw_make_poser(world, pool, 0, true);
    group_count = groups_needed(pool, found->record->is_hooked, group_count);
    bool calls_the_user = found->record->is_hooked || pool->graph->custom_blend_count > 0;
    if (calls_the_user || found->record->has_face)
        return pose_as_drawn(&poser, found->index, group_count);

    snw_last_query *last = pool->last_query;
    bool is_same = keep_inputs(world, found, last);
    if (is_same && last->group_count >= group_count)
        return &last->pose;
    if (is_same && last->group_count > 0) // so that a third question needs no third pose
        group_count = pool->graph->skeleton->group_count;
    snw_joint_set posed = first_groups(&pool->graph->skeleton->everything, group_count);
    snw_pose_copy_joints(pose_as_drawn(&poser, found->index, group_count), &posed, &last->pose);
    last->group_count = group_count;
    return &last->pose;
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
    return hand_over(world, __func__, find_pose(world, &found, found.pool->graph->skeleton->group_count), out);
}

snw_status snw_get_animated_pose(snw_world *world, snw_instance instance, snw_pose *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_poser poser = snw_make_poser(world, found.pool, 0, true);
    return hand_over(world, __func__, pose_alone(&poser, found.index, found.pool->graph->skeleton->group_count), out);
}

// The joints that a call asks for.
typedef struct joint_list {
    const int32_t *joints;
    int32_t count;
} joint_list;

static snw_status check_joints(const snw_world *world, const char *call, const snw_skeleton *skeleton,
                               joint_list list) {
    if (list.count < 0)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "the count of joints is negative");
    for (int32_t i = 0; i < list.count; i++)
        if (!snw_has_joint(skeleton, list.joints[i]))
            return snw_refuse_index(world, call, "joint", list.joints[i], skeleton->data.joint_count);
    return SNW_OK;
}

// A joint's ancestors are ranked before it.
static int32_t groups_of_joints(const snw_skeleton *skeleton, joint_list list) {
    int32_t last_group = 0;
    for (int32_t i = 0; i < list.count; i++)
        last_group = SNW_MAX(last_group, snw_group_of(skeleton, list.joints[i]));
    return last_group + 1;
}

// `models` is scratch.
static void write_joints(const snw_world *world, const snw_skeleton *skeleton, const snw_group *pose, joint_list list,
                         snw_matrix *models, snw_matrix *out) {
    snw_hierarchy_plan plan = snw_plan_first_groups(skeleton, groups_of_joints(skeleton, list));
    world->kernels->chain_one(pose, &skeleton->everything, &plan, models);
    for (int32_t i = 0; i < list.count; i++)
        out[i] = models[list.joints[i]];
}

snw_status snw_get_joints(snw_world *world, snw_instance instance, const int32_t *joints, int32_t count,
                          snw_matrix *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_skeleton *skeleton = found.pool->graph->skeleton;
    joint_list list = {.joints = joints, .count = count};
    snw_status status = check_joints(world, __func__, skeleton, list);
    if (status != SNW_OK)
        return status;
    const snw_pose *pose = find_pose(world, &found, groups_of_joints(skeleton, list));
    write_joints(world, skeleton, pose->groups, list, pose->scratch, out);
    return SNW_OK;
}

snw_status snw_get_socket(snw_world *world, snw_instance instance, int32_t socket, snw_matrix *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = found.pool->graph;
    if (!snw_is_index(socket, graph->info.socket_count))
        return snw_refuse_index(world, __func__, "socket", socket, graph->info.socket_count);
    const snw_pose *pose = find_pose(world, &found, found.pool->coverage->socket_groups);
    snw_matrix joint = snw_pose_model_matrix(pose, graph->sockets[socket].joint);
    snw_matrix offset = snw_socket_offset(found.pool, found.index, socket);
    *out = snw_matrix_mul(&joint, &offset);
    return SNW_OK;
}

typedef struct joints_job {
    const snw_world *world;
    const snw_instance *instances;
    int32_t instance_count;
    joint_list list;
    snw_matrix *out;
    snw_references next_chunk;
} joints_job;

// The poses have every part of their first groups.
static void fit_and_modify(const snw_poser *poser, const snw_batch *batch, int32_t group_count) {
    snw_modifier_run run;
    snw_gather_batch(poser, batch, &poser->pool->graph->skeleton->everything, group_count, &run);
    snw_modify_batch(poser, batch, &run);
    snw_scatter_groups(poser, batch, group_count);
}

static bool is_answered_alone(const snw_found *found) {
    return found->record->is_hooked || snw_has_moving_eyes(found->pool, found->index);
}

static bool can_join_batch(const snw_found *found, const snw_instance_pool *pool, bool has_bodies) {
    if (found->pool != pool || is_answered_alone(found))
        return false;
    return (snw_body_of(pool, found->index) != NULL) == has_bodies;
}

// Answers for the instances from `first` that fit one batch, and returns how many that is.
static int32_t answer_batch(const joints_job *job, int32_t worker, int32_t first, int32_t end) {
    const snw_world *world = job->world;
    snw_found found;
    if (!snw_find(world, job->instances[first], &found))
        return 1;
    const snw_instance_pool *pool = found.pool;
    const snw_skeleton *skeleton = pool->graph->skeleton;
    const snw_poser poser = snw_make_poser(world, pool, worker, true);
    int32_t group_count = groups_needed(pool, found.record->is_hooked, groups_of_joints(skeleton, job->list));
    snw_batch batch = poser.scratch->batches[0];
    if (is_answered_alone(&found)) {
        pose_as_drawn(&poser, found.index, group_count);
        batch.count = 1;
    } else {
        bool has_bodies = snw_body_of(pool, found.index) != NULL;
        while (batch.count < SNW_LANES && first + batch.count < end &&
               snw_find(world, job->instances[first + batch.count], &found) && can_join_batch(&found, pool, has_bodies))
            pose_first_groups(&poser, found.index, group_count, &batch);
        if (has_bodies)
            fit_and_modify(&poser, &batch, group_count);
        else if (pool->graph->modifier_count > 0)
            snw_modify_in_place(&poser, &batch, pool->may_need_whole_level ? SNW_WHOLE_LEVEL : 0);
    }
    for (int32_t lane = 0; lane < batch.count; lane++)
        write_joints(world, skeleton, batch.poses[lane], job->list, poser.scratch->program.stack->scratch,
                     job->out + (size_t)(first + lane) * (size_t)job->list.count);
    return batch.count;
}

static int32_t count_chunks(const joints_job *job) {
    return (int32_t)(((int64_t)job->instance_count + SNW_EVALUATE_CHUNK - 1) / SNW_EVALUATE_CHUNK);
}

static void answer_chunks(void *context, int32_t worker) {
    joints_job *job = context;
    for (int32_t chunk = snw_take_chunk(&job->next_chunk); chunk < count_chunks(job);
         chunk = snw_take_chunk(&job->next_chunk)) {
        int32_t first = chunk * SNW_EVALUATE_CHUNK;
        int32_t end = first + SNW_MIN(SNW_EVALUATE_CHUNK, job->instance_count - first);
        while (first < end)
            first += answer_batch(job, worker, first, end);
    }
}

snw_status snw_get_many_joints(snw_world *world, const snw_instance *instances, int32_t instance_count,
                               const int32_t *joints, int32_t joint_count, snw_matrix *out) {
    if (instance_count < 0 || (instance_count > 0 && (!instances || !out)))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`instance_count` is negative, or an array is NULL");
    joints_job job = {.world = world,
                      .instances = instances,
                      .instance_count = instance_count,
                      .list = {.joints = joints, .count = joint_count},
                      .out = out};
    const snw_instance_pool *checked = NULL;
    for (int32_t i = 0; i < instance_count; i++) {
        snw_found found;
        if (!snw_find_for(world, __func__, instances[i], &found))
            return SNW_ERROR_STALE;
        if (found.pool == checked)
            continue;
        checked = found.pool;
        snw_status status = check_joints(world, __func__, checked->graph->skeleton, job.list);
        if (status != SNW_OK)
            return status;
    }
    snw_run_workers(world, answer_chunks, &job, count_chunks(&job));
    return SNW_OK;
}
