// Finds the joints that a graph, and each of its layers, can move. The kernels then skip the others. Slots are in order
// of reach, so those are often the last: fingers that hold one pose, and the ends of limbs. Props that
// ride on a joint are folded into their skinning matrices wherever they lie.
#include "graph/compile.h"

#include "asset/clip.h"

#include <string.h>

#define ROUNDING 1e-6f

static bool has_empty_node(const snw_node *node) {
    bool found = node->kind == SNW_NODE_EMPTY;
    for (int32_t i = 0; i < node->child_count && !found; i++)
        found = has_empty_node(node->children[i]);
    return found;
}

// Whether the first layer always gives the whole pose by itself.
static bool is_solid(const snw_layer *layer) {
    return !layer->is_additive && !layer->mask && layer->weight.slot == SNW_NONE && layer->weight.literal == 1;
}

// A pose that the graph shows at some time: any clip's first frame will do, unless the rest pose can show.
static void choose_still_pose(const snw_graph *graph, snw_pose *still) {
    const snw_node *node = graph->layers[0].machine->node;
    snw_pose_reset(still);
    if (!is_solid(&graph->layers[0]) || has_empty_node(node))
        return;
    while (node->child_count > 0)
        node = node->children[0];
    snw_clip_sample(node->clip->clip, 0, still);
}

static bool is_same_group(const snw_group *a, const snw_group *b) {
    return memcmp((const uint8_t *)a, (const uint8_t *)b, sizeof *a) == 0;
}

static bool is_near(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_distance(a, b) <= ROUNDING * snw_vec3_length(b);
}

// A still joint that shares a group with moving ones is decoded with them, and so comes out a rounding error away.
static void mark_moving_joints(const snw_pose *pose, const snw_pose *reference, bool *moves) {
    for (int32_t j = 0; j < pose->skeleton->data.joint_count; j++) {
        if (moves[j])
            continue;
        snw_transform a = snw_pose_joint(pose, j), b = snw_pose_joint(reference, j);
        snw_quat turn = snw_quat_mul(a.rotation, snw_quat_inverse(b.rotation));
        moves[j] = snw_vec3_length((snw_vec3){turn.x, turn.y, turn.z}) > ROUNDING ||
                   !is_near(a.translation, b.translation) || !is_near(a.scale, b.scale);
    }
}

static bool measure_clip(snw_graph_clip *clip, const snw_pose *still, snw_pose *pose, bool *moves, snw_arena *arena) {
    const snw_pose *reference = clip->reference ? clip->reference : still;
    int32_t count;
    const float *times = snw_gather_key_times(clip->clip, arena, &count);
    for (int32_t k = 0; times && k < count; k++) {
        snw_clip_sample(clip->clip, times[k], pose);
        int32_t groups = pose->skeleton->group_count;
        while (groups > clip->moving_groups && is_same_group(&pose->groups[groups - 1], &reference->groups[groups - 1]))
            groups--;
        clip->moving_groups = groups;
        mark_moving_joints(pose, reference, moves);
    }
    return times != NULL;
}

// A clip that is at rest differs from a reference that is not.
static void add_parts_of(const snw_pose *pose, uint8_t *parts) {
    const snw_group *rest = pose->skeleton->rest.groups;
    for (int32_t g = 0; g < pose->skeleton->group_count; g++) {
        if (memcmp((const uint8_t *)pose->groups[g].translation, (const uint8_t *)rest[g].translation,
                   sizeof rest->translation) != 0)
            parts[g] |= SNW_PART_TRANSLATION;
        if (memcmp((const uint8_t *)pose->groups[g].scale, (const uint8_t *)rest[g].scale, sizeof rest->scale) != 0)
            parts[g] |= SNW_PART_SCALE;
    }
}

static void cover_node(const snw_node *node, uint8_t *parts, int32_t *groups) {
    if (node->clip) {
        snw_clip_add_parts(node->clip->clip, parts);
        if (node->clip->reference)
            add_parts_of(node->clip->reference, parts);
        *groups = SNW_MAX(*groups, node->clip->moving_groups);
    }
    for (int32_t i = 0; i < node->child_count; i++)
        cover_node(node->children[i], parts, groups);
}

static int32_t masked_groups(const snw_mask *mask, int32_t groups) {
    int32_t slots = groups * SNW_LANES;
    while (mask && slots > 1 && mask->weights[slots - 1] == 0)
        slots--;
    return (slots + SNW_LANES - 1) / SNW_LANES;
}

// In model space a joint's local rotation changes with its parent's, and a user's blend may change anything.
static bool may_move_any_joint(const snw_graph *graph) {
    bool may = graph->has_custom_blends;
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        may |= graph->layers[i].in_model_space;
    return may;
}

// Returns how many groups the layers move between them.
static int32_t narrow_layers(snw_graph *graph) {
    int32_t all = graph->skeleton->group_count, moving = may_move_any_joint(graph) ? all : 1;
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        snw_layer *layer = &graph->layers[i];
        uint8_t *parts = SNW_NEW(&graph->arena, uint8_t, all);
        if (!parts)
            return all;
        layer->scope = (snw_joint_set){.parts = parts, .group_count = 1};
        cover_node(layer->machine->node, parts, &layer->scope.group_count);
        moving = SNW_MAX(moving, layer->scope.group_count);
    }
    for (int32_t i = 0; i < graph->info.layer_count && !graph->has_custom_blends; i++) {
        snw_layer *layer = &graph->layers[i];
        if (!layer->is_additive && !(i == 0 && is_solid(layer))) // it replaces what others move, too
            layer->scope = (snw_joint_set){.parts = graph->parts, .group_count = moving};
        layer->scope.group_count = masked_groups(layer->mask, layer->scope.group_count);
        layer->is_narrow = !layer->in_model_space && (layer->scope.group_count < moving ||
                                                      memcmp(layer->scope.parts, graph->parts, (size_t)moving) != 0);
    }
    return moving;
}

// A joint can be folded into its skinning matrix only if all below it can.
static void spread_movement(const snw_skeleton_desc *rig, bool *moves) {
    for (int32_t j = rig->joint_count - 1; j >= 0; j--)
        if (rig->joints[j].parent != SNW_NONE)
            moves[rig->joints[j].parent] |= moves[j];
}

void snw_compile_scopes(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    const snw_skeleton *skeleton = graph->skeleton;
    snw_arena arena = snw_arena_make(b->desc.allocator);
    void *still_bytes = snw_arena_allocate(&graph->arena, 1, snw_pose_bytes(skeleton));
    void *pose_bytes = snw_arena_allocate(&arena, 1, snw_pose_bytes(skeleton));
    bool *moves = SNW_NEW(&arena, bool, skeleton->data.joint_count);
    graph->arena.failed |= arena.failed;
    if (!graph->arena.failed) {
        snw_pose still = snw_pose_over(skeleton, still_bytes, NULL), pose = snw_pose_over(skeleton, pose_bytes, NULL);
        choose_still_pose(graph, &still);
        // Where nothing will be folded, marking every joint now saves comparing them at every key.
        bool folds_nothing = graph->modifier_count > 0 || may_move_any_joint(graph);
        for (int32_t j = 0; j < skeleton->data.joint_count; j++)
            moves[j] = folds_nothing;
        for (int32_t i = 0; i < graph->clip_count; i++)
            graph->arena.failed |= !measure_clip(&graph->clips[i], &still, &pose, moves, &arena);
        spread_movement(&skeleton->data, moves);
        int32_t moving = narrow_layers(graph);
        for (int level = 0; level < SNW_DETAIL_LEVELS && !graph->arena.failed; level++) {
            // A modifier may turn any joint, so those graphs chain them all.
            graph->plans[level] = skeleton->plans[level];
            int32_t groups = SNW_MAX(SNW_MIN(moving, skeleton->plans[level].group_count), skeleton->root_groups);
            if (graph->modifier_count == 0)
                snw_plan_hierarchy(skeleton, groups, still.groups, moves, &graph->arena, &graph->plans[level]);
            graph->scopes[level] = (snw_joint_set){graph->parts, skeleton->rest.groups, still.groups, groups,
                                                   skeleton->everything.channel_count};
        }
    }
    snw_arena_free(&arena);
}
