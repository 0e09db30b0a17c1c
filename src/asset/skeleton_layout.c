// Arranges a skeleton for the kernels: the order of its ranks, and how many of them each level of detail keeps.
//
// A joint's reach is how far its rotation is felt: the longest way along bones from it to a joint or a vertex that it
// moves. No joint reaches farther than its parent, so sorting by reach leaves parents first, and puts fingers last.
#include "asset/skeleton.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

// A joint whose reach is less than this share of the extent stays at rest at that level.
static const float least_reach[SNW_DETAIL_LEVELS] = {0, 0.07f, 0.16f};

typedef struct joint_reach {
    int32_t joint;
    int32_t below;  // joints in the longest chain under it
    bool is_drawn;  // a bind depends on it
    bool is_unseen; // at rest it is hidden, or one above it is
    float reach;    // zero if it is not drawn
} joint_reach;

static int compare_reaches(const void *left, const void *right) {
    const joint_reach *a = left;
    const joint_reach *b = right;
    if (a->is_drawn != b->is_drawn)
        return a->is_drawn ? -1 : 1;
    if (a->reach != b->reach)
        return a->reach > b->reach ? -1 : 1;
    return a->joint - b->joint;
}

// Fills in the skeleton's radii and reaches, and `reaches` by joint.
static void measure_reach(snw_skeleton *skeleton, joint_reach *reaches) {
    const snw_skeleton_desc *data = &skeleton->data;
    for (int32_t b = 0; b < data->bind_count; b++) {
        int32_t j = data->binds[b].joint;
        skeleton->radius[j] = SNW_MAX(skeleton->radius[j], data->binds[b].radius);
        reaches[j].is_drawn = true;
    }
    for (int32_t j = data->joint_count - 1; j >= 0; j--) {
        float to_own_vertices = skeleton->radius[j] * snw_matrix_largest_scale(&skeleton->rest_matrices[j]);
        skeleton->reach[j] = SNW_MAX(skeleton->reach[j], to_own_vertices);
        reaches[j].joint = j;
        if (reaches[j].is_drawn)
            reaches[j].reach = skeleton->reach[j];

        skeleton->depth = SNW_MAX(skeleton->depth, reaches[j].below + 1);
        int32_t parent = data->joints[j].parent;
        if (parent == SNW_NONE)
            continue;
        reaches[parent].below = SNW_MAX(reaches[parent].below, reaches[j].below + 1);
        float bone = snw_rest_distance(skeleton, j, parent);
        skeleton->reach[parent] = SNW_MAX(skeleton->reach[parent], bone + skeleton->reach[j]);
        if (reaches[j].is_drawn)
            reaches[parent].is_drawn = true;
    }
}

// A scale of 0.001 may also be a change from millimetres, but what it scales is then large enough to see.
static bool is_hidden_at_rest(const snw_skeleton *skeleton, int32_t joint) {
    const float least_visible = 0.005f; // of the extent
    snw_vec3 scale = skeleton->data.joints[joint].rest.scale;
    float largest = snw_largest_component(scale);
    float smallest = SNW_MIN(fabsf(scale.x), SNW_MIN(fabsf(scale.y), fabsf(scale.z)));
    if (smallest >= SNW_HIDDEN_SCALE)
        return false;
    bool is_flattened = smallest <= SNW_HIDDEN_SCALE * largest;
    return is_flattened || skeleton->reach[joint] < least_visible * skeleton->data.extent;
}

// What is hidden at rest has no reach there, but a clip may show it at any size. So it is ranked among the joints that
// every level keeps, with those below it and above it.
static void promote_hidden(snw_skeleton *skeleton, joint_reach *reaches) {
    const snw_skeleton_desc *data = &skeleton->data;
    float kept_reach = least_reach[SNW_DETAIL_LEVELS - 1] * data->extent;
    for (int32_t j = 0; j < data->joint_count; j++) {
        int32_t parent = data->joints[j].parent;
        skeleton->is_hidden[j] = is_hidden_at_rest(skeleton, j);
        reaches[j].is_unseen = skeleton->is_hidden[j] || (parent != SNW_NONE && reaches[parent].is_unseen);
    }
    for (int32_t j = data->joint_count - 1; j >= 0; j--) {
        if (reaches[j].is_unseen && reaches[j].is_drawn)
            reaches[j].reach = SNW_MAX(reaches[j].reach, kept_reach);
        int32_t parent = data->joints[j].parent;
        if (parent != SNW_NONE)
            reaches[parent].reach = SNW_MAX(reaches[parent].reach, reaches[j].reach);
    }
}

static bool is_ranked(const snw_skeleton *skeleton, int32_t joint) {
    return skeleton->joint_ranks[joint] != SNW_NO_RANK;
}

// A stored order may be damaged. It must name each joint once, after its parent.
static bool may_come_next(const snw_skeleton *skeleton, int32_t joint) {
    if (!snw_has_joint(skeleton, joint) || is_ranked(skeleton, joint))
        return false;
    int32_t parent = snw_parent_of(skeleton, joint);
    return parent == SNW_NONE || is_ranked(skeleton, parent);
}

static bool rank_joints(snw_skeleton *skeleton, const joint_reach *reaches, const int16_t *stored_order,
                        snw_arena *temporary, snw_error *error) {
    const snw_skeleton_desc *data = &skeleton->data;
    joint_reach *sorted = SNW_COPY(temporary, joint_reach, reaches, data->joint_count);
    if (!sorted)
        return snw_fail_memory(error);
    qsort(sorted, (size_t)data->joint_count, sizeof *sorted, compare_reaches);
    for (int32_t j = 0; j < data->joint_count; j++)
        skeleton->joint_ranks[j] = SNW_NO_RANK;
    for (int32_t rank = 0; rank < data->joint_count; rank++) {
        int32_t j = stored_order ? stored_order[rank] : sorted[rank].joint;
        if (!may_come_next(skeleton, j))
            return snw_fail(error, SNW_ERROR_DATA, "rank %d breaks the order of the joints", rank);
        skeleton->ranked_joints[rank] = (int16_t)j;
        skeleton->joint_ranks[j] = (uint16_t)rank;
        snw_set_transform_at(skeleton->rest.groups, (size_t)rank, data->joints[j].rest);
    }
    for (int32_t rank = data->joint_count; rank < skeleton->group_count * SNW_LANES; rank++) {
        skeleton->ranked_joints[rank] = SNW_NONE;
        snw_set_transform_at(skeleton->rest.groups, (size_t)rank, snw_transform_identity());
    }
    return true;
}

static bool plan_levels(snw_skeleton *skeleton, const joint_reach *reaches) {
    const snw_skeleton_desc *data = &skeleton->data;
    for (int32_t j = 0; j < data->joint_count; j++)
        if (data->joints[j].parent == SNW_NONE && reaches[j].is_drawn)
            skeleton->root_groups = SNW_MAX(skeleton->root_groups, snw_group_of(skeleton, j) + 1);
    for (int level = 0; level < SNW_DETAIL_LEVELS; level++) {
        int32_t group_count = 1;
        for (int32_t j = 0; j < data->joint_count; j++)
            if (reaches[j].is_drawn && reaches[j].reach >= least_reach[level] * data->extent)
                group_count = SNW_MAX(group_count, snw_group_of(skeleton, j) + 1);
        snw_plan_desc at_rest = {.group_count = group_count, .still = skeleton->rest.groups};
        if (!snw_plan_hierarchy(skeleton, &at_rest, &skeleton->arena, &skeleton->plans[level]))
            return false;
    }
    return snw_plan_model_matrices(skeleton, &skeleton->arena, &skeleton->model_plan);
}

static bool allocate_layout(snw_skeleton *skeleton) {
    const snw_skeleton_desc *data = &skeleton->data;
    snw_arena *arena = &skeleton->arena;
    int32_t group_count = (data->joint_count + SNW_LANES - 1) / SNW_LANES;
    int32_t padded_channels = (int32_t)snw_round_up((size_t)data->channel_count, SNW_LANES);
    skeleton->group_count = group_count;
    skeleton->joint_ranks = SNW_NEW(arena, uint16_t, data->joint_count);
    skeleton->ranked_joints = SNW_NEW(arena, int16_t, group_count * SNW_LANES);
    skeleton->radius = SNW_NEW(arena, float, data->joint_count);
    skeleton->reach = SNW_NEW(arena, float, data->joint_count);
    skeleton->is_hidden = SNW_NEW(arena, bool, data->joint_count);
    skeleton->rest.groups = SNW_NEW(arena, snw_group, group_count);
    skeleton->rest.channels = SNW_NEW(arena, float, padded_channels);
    skeleton->rest.skeleton = skeleton;
    uint8_t *parts = SNW_NEW(arena, uint8_t, group_count);
    if (arena->failed)
        return false;
    memset(parts, SNW_PART_TRANSLATION | SNW_PART_SCALE, (size_t)group_count);
    skeleton->everything = (snw_joint_set){.parts = parts,
                                           .rest = skeleton->rest.groups,
                                           .still = skeleton->rest.groups,
                                           .group_count = group_count,
                                           .channel_count = padded_channels};
    for (int32_t c = 0; c < data->channel_count; c++)
        skeleton->rest.channels[c] = data->channels[c].rest;
    return true;
}

static bool lay_out(snw_skeleton *skeleton, const int16_t *stored_order, snw_arena *temporary, snw_error *error) {
    joint_reach *reaches = SNW_NEW(temporary, joint_reach, skeleton->data.joint_count);
    if (!reaches || !allocate_layout(skeleton))
        return snw_fail_memory(error);
    measure_reach(skeleton, reaches);
    promote_hidden(skeleton, reaches);
    if (!rank_joints(skeleton, reaches, stored_order, temporary, error))
        return false;
    if (!plan_levels(skeleton, reaches))
        return snw_fail_memory(error);
    return true;
}

bool snw_skeleton_lay_out(snw_skeleton *skeleton, const int16_t *ranked_joints, snw_error *error) {
    snw_arena temporary = snw_arena_make(&skeleton->arena.allocator);
    bool is_done = lay_out(skeleton, ranked_joints, &temporary, error);
    snw_arena_free(&temporary);
    return is_done;
}
