// Arranges a skeleton for the kernels: the order of its ranks, and a plan of the hierarchy for each level of detail.
#include "asset/skeleton.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

// A joint whose reach is less than this share of the extent stays at rest at that level.
static const float least_reach[SNW_DETAIL_LEVELS] = {0, 0.07f, 0.16f};

typedef struct joint_reach {
    float reach; // its reach, or -1 if no bind depends on it
    int32_t joint;
} joint_reach;

static int compare_reaches(const void *left, const void *right) {
    const joint_reach *a = left, *b = right;
    if (a->reach != b->reach)
        return a->reach > b->reach ? -1 : 1;
    return a->joint - b->joint;
}

static void measure_reach(snw_skeleton *skeleton, joint_reach *reaches) {
    const snw_skeleton_desc *data = &skeleton->data;
    for (int32_t j = 0; j < data->joint_count; j++)
        reaches[j] = (joint_reach){-1, j};
    for (int32_t b = 0; b < data->bind_count; b++) {
        int32_t j = data->binds[b].joint;
        skeleton->radius[j] = SNW_MAX(skeleton->radius[j], data->binds[b].radius);
        reaches[j].reach = 0;
    }
    for (int32_t j = data->joint_count - 1; j >= 0; j--) {
        const snw_matrix *model = &skeleton->rest_matrices[j];
        float own = skeleton->radius[j] * snw_matrix_largest_scale(model);
        skeleton->reach[j] = SNW_MAX(skeleton->reach[j], own);
        bool used = reaches[j].reach >= 0;
        reaches[j].reach = used ? skeleton->reach[j] : -1;
        int32_t parent = data->joints[j].parent;
        if (parent == SNW_NONE)
            continue;
        float bone =
            snw_vec3_distance(snw_matrix_position(model), snw_matrix_position(&skeleton->rest_matrices[parent]));
        skeleton->reach[parent] = SNW_MAX(skeleton->reach[parent], bone + skeleton->reach[j]);
        reaches[parent].reach = used ? 0 : reaches[parent].reach;
    }
}

static bool rank_joints(snw_skeleton *skeleton, const joint_reach *reaches, const int16_t *given, snw_arena *temporary,
                        snw_error *error) {
    const snw_skeleton_desc *data = &skeleton->data;
    joint_reach *sorted = SNW_COPY(temporary, joint_reach, reaches, data->joint_count);
    if (!sorted)
        return snw_fail_memory(error);
    qsort(sorted, (size_t)data->joint_count, sizeof *sorted, compare_reaches);
    memset(skeleton->joint_ranks, 0xFF, (size_t)data->joint_count * sizeof(uint16_t));
    for (int32_t rank = 0; rank < skeleton->group_count * SNW_LANES; rank++) {
        skeleton->ranked_joints[rank] = SNW_NONE;
        snw_set_transform_at(skeleton->rest.groups, (size_t)rank, snw_transform_identity());
        if (rank >= data->joint_count)
            continue;
        int32_t j = given ? given[rank] : sorted[rank].joint;
        if (j < 0 || j >= data->joint_count || skeleton->joint_ranks[j] != SNW_NO_RANK ||
            (data->joints[j].parent != SNW_NONE && skeleton->joint_ranks[data->joints[j].parent] == SNW_NO_RANK))
            return snw_fail(error, SNW_ERROR_DATA, "rank %d breaks the order of the joints", rank);
        skeleton->ranked_joints[rank] = (int16_t)j;
        skeleton->joint_ranks[j] = (uint16_t)rank;
        snw_set_transform_at(skeleton->rest.groups, (size_t)rank, data->joints[j].rest);
    }
    return true;
}

// Working arrays, by joint, for one plan.
typedef struct planner {
    const snw_skeleton *skeleton;
    const snw_group *still;
    const bool *moves;
    int32_t *uses;       // steps still to come that read the joint's matrix
    uint16_t *registers; // where it is; 0 until it has been chained
    uint16_t *free_list; // registers whose joints are finished with
    int32_t *path;       // ancestors that are waiting to be chained
    int32_t *anchors;    // the joint itself, or its nearest ancestor at this level
    snw_matrix *from_anchor;
    int32_t free_count;
} planner;

// A bind of a joint that this plan leaves still follows that joint's anchor.
static void anchor_binds(planner *p, const snw_hierarchy_plan *plan, int16_t *bind_joints, snw_matrix *inverse_binds) {
    const snw_skeleton_desc *data = &p->skeleton->data;
    for (int32_t j = 0; j < data->joint_count; j++) {
        int32_t parent = data->joints[j].parent;
        bool moves = p->skeleton->joint_ranks[j] < plan->group_count * SNW_LANES && (!p->moves || p->moves[j]);
        p->anchors[j] = moves || parent < 0 ? j : p->anchors[parent];
        p->from_anchor[j] = snw_matrix_identity();
        if (p->anchors[j] != j) {
            snw_matrix local = snw_matrix_from_transform(snw_transform_at(p->still, p->skeleton->joint_ranks[j]));
            p->from_anchor[j] = snw_matrix_mul(&p->from_anchor[parent], &local);
        }
    }
    for (int32_t b = 0; b < data->bind_count; b++) {
        const snw_bind *bind = &data->binds[b];
        bind_joints[b] = (int16_t)p->anchors[bind->joint];
        inverse_binds[b] = bind_joints[b] == bind->joint
                               ? bind->inverse_bind
                               : snw_matrix_mul(&p->from_anchor[bind->joint], &bind->inverse_bind);
        p->uses[bind_joints[b]]++;
    }
    for (int32_t j = data->joint_count - 1; j >= 0; j--)
        if (p->uses[j] && data->joints[j].parent != SNW_NONE)
            p->uses[data->joints[j].parent]++;
}

static void finish_use(planner *p, int32_t joint) {
    if (joint != SNW_NONE && --p->uses[joint] == 0)
        p->free_list[p->free_count++] = p->registers[joint];
}

// Follows the order of the binds, so that the output is written front to back.
static void plan_steps(planner *p, snw_hierarchy_plan *plan, snw_chain_step *steps) {
    const snw_joint *joints = p->skeleton->data.joints;
    plan->register_count = 1;
    for (int32_t b = 0; b < plan->bind_count; b++) {
        int32_t bound = plan->bind_joints[b], waiting = 0;
        for (int32_t j = bound; j != SNW_NONE && !p->registers[j]; j = joints[j].parent)
            p->path[waiting++] = j;
        if (waiting == 0)
            steps[plan->step_count++] = (snw_chain_step){.rank = SNW_NO_RANK, .target = p->registers[bound]};
        while (waiting > 0) {
            int32_t j = p->path[--waiting], parent = joints[j].parent;
            snw_vec3 scale = joints[j].rest.scale;
            finish_use(p, parent); // a row is read before it is written, so a joint can take its parent's register
            p->registers[j] = p->free_count ? p->free_list[--p->free_count] : (uint16_t)plan->register_count++;
            steps[plan->step_count++] = (snw_chain_step){.rank = p->skeleton->joint_ranks[j],
                                                         .parent = parent == SNW_NONE ? 0 : p->registers[parent],
                                                         .target = p->registers[j],
                                                         .is_scaled = scale.x != 1 || scale.y != 1 || scale.z != 1};
        }
        steps[plan->step_count - 1].emits = 1;
        finish_use(p, bound);
    }
}

// `uses` picks the joints, or is NULL for all. A joint that has no partner is paired with itself.
static bool plan_links(const snw_skeleton *skeleton, const int32_t *uses, snw_arena *arena, snw_hierarchy_plan *plan) {
    snw_link *links = SNW_NEW(arena, snw_link, 2 * skeleton->data.joint_count);
    int32_t count = 0;
    for (int32_t rank = 0; links && rank < skeleton->data.joint_count; rank++) {
        int16_t j = skeleton->ranked_joints[rank];
        snw_link link = {j, (int16_t)skeleton->data.joints[j].parent};
        if (uses && !uses[j])
            continue;
        count += count % 2 && links[count].joint == link.parent;
        links[count] = links[count | 1] = link;
        count++;
    }
    plan->links = links;
    plan->link_count = count + count % 2;
    plan->ranked_joints = skeleton->ranked_joints;
    return links != NULL;
}

bool snw_plan_hierarchy(const snw_skeleton *skeleton, int32_t group_count, const snw_group *still, const bool *moves,
                        snw_arena *arena, snw_hierarchy_plan *plan) {
    int32_t joints = skeleton->data.joint_count, binds = skeleton->data.bind_count;
    snw_arena temporary = snw_arena_make(&arena->allocator);
    planner p = {.skeleton = skeleton,
                 .still = still,
                 .moves = moves,
                 .uses = SNW_NEW(&temporary, int32_t, joints),
                 .registers = SNW_NEW(&temporary, uint16_t, joints),
                 .free_list = SNW_NEW(&temporary, uint16_t, joints),
                 .path = SNW_NEW(&temporary, int32_t, joints),
                 .anchors = SNW_NEW(&temporary, int32_t, joints),
                 .from_anchor = SNW_NEW(&temporary, snw_matrix, joints)};
    int16_t *bind_joints = SNW_NEW(arena, int16_t, binds);
    snw_matrix *inverse_binds = SNW_NEW(arena, snw_matrix, binds);
    snw_chain_step *steps = SNW_NEW(arena, snw_chain_step, joints + binds);
    *plan = (snw_hierarchy_plan){.steps = steps,
                                 .bind_joints = bind_joints,
                                 .inverse_binds = inverse_binds,
                                 .bind_count = binds,
                                 .group_count = SNW_MAX(group_count, skeleton->root_groups)};
    arena->failed |= temporary.failed;
    if (!arena->failed) {
        anchor_binds(&p, plan, bind_joints, inverse_binds);
        plan_links(skeleton, p.uses, arena, plan);
        plan_steps(&p, plan, steps);
    }
    snw_arena_free(&temporary);
    return !arena->failed;
}

static bool make_plans(snw_skeleton *skeleton, const joint_reach *reaches) {
    const snw_skeleton_desc *data = &skeleton->data;
    for (int32_t j = 0; j < data->joint_count; j++)
        if (data->joints[j].parent == SNW_NONE && reaches[j].reach >= 0)
            skeleton->root_groups = SNW_MAX(skeleton->root_groups, skeleton->joint_ranks[j] / SNW_LANES + 1);
    for (int level = 0; level < SNW_DETAIL_LEVELS; level++) {
        int32_t groups = 1;
        for (int32_t j = 0; j < data->joint_count; j++)
            if (reaches[j].reach >= least_reach[level] * data->extent)
                groups = SNW_MAX(groups, skeleton->joint_ranks[j] / SNW_LANES + 1);
        if (!snw_plan_hierarchy(skeleton, groups, skeleton->rest.groups, NULL, &skeleton->arena,
                                &skeleton->plans[level]))
            return false;
    }
    skeleton->model_plan.group_count = skeleton->group_count;
    return plan_links(skeleton, NULL, &skeleton->arena, &skeleton->model_plan);
}

static bool allocate_layout(snw_skeleton *skeleton) {
    const snw_skeleton_desc *data = &skeleton->data;
    snw_arena *arena = &skeleton->arena;
    int32_t groups = skeleton->group_count = (data->joint_count + SNW_LANES - 1) / SNW_LANES;
    int32_t channels = (int32_t)snw_round_up((size_t)data->channel_count, SNW_LANES);
    skeleton->joint_ranks = SNW_NEW(arena, uint16_t, data->joint_count);
    skeleton->ranked_joints = SNW_NEW(arena, int16_t, groups * SNW_LANES);
    skeleton->radius = SNW_NEW(arena, float, data->joint_count);
    skeleton->reach = SNW_NEW(arena, float, data->joint_count);
    skeleton->rest = (snw_pose){SNW_NEW(arena, snw_group, groups), SNW_NEW(arena, float, channels), NULL, skeleton};
    uint8_t *parts = SNW_NEW(arena, uint8_t, groups);
    if (arena->failed)
        return false;
    memset(parts, SNW_PART_TRANSLATION | SNW_PART_SCALE, (size_t)groups);
    skeleton->everything = (snw_joint_set){parts, skeleton->rest.groups, skeleton->rest.groups, groups, channels};
    for (int32_t c = 0; c < data->channel_count; c++)
        skeleton->rest.channels[c] = data->channels[c].rest;
    return true;
}

bool snw_skeleton_lay_out(snw_skeleton *skeleton, const int16_t *ranked_joints, snw_error *error) {
    snw_arena temporary = snw_arena_make(&skeleton->arena.allocator);
    joint_reach *reaches = SNW_NEW(&temporary, joint_reach, skeleton->data.joint_count);
    bool done = (reaches && allocate_layout(skeleton)) || snw_fail_memory(error);
    if (done) {
        measure_reach(skeleton, reaches);
        done = rank_joints(skeleton, reaches, ranked_joints, &temporary, error) &&
               (make_plans(skeleton, reaches) || snw_fail_memory(error));
    }
    snw_arena_free(&temporary);
    return done;
}
