// Finds the joints that a graph's clips, and each layer that plays them, can move. The kernels then skip the others.
// Joints are ranked by their reach, so those are often the last: fingers that hold one pose, and the ends of limbs.
// Props that ride on a joint are folded into their skinning matrices wherever they lie.
#include "graph/compile/compiler.h"

#include "asset/clip.h"
#include "graph/clip_set.h"
#include "graph/modifiers/modifier.h"

#include <string.h>

#define ROUNDING 1e-6f

// Whether a tree has a leaf that plays no clip, where what is below can show.
static bool has_gap(const snw_node *node) {
    if (node->child_count == 0)
        return node->clip == SNW_NONE;
    for (int32_t i = 0; i < node->child_count; i++)
        if (has_gap(node->children[i]))
            return true;
    return false;
}

static bool always_stands_alone(const snw_graph *graph, const snw_layer *layer) {
    return layer->weight.at == SNW_NONE && snw_stands_alone(graph, layer, layer->weight.literal);
}

// A pose that the graph shows at some time: any clip's first frame will do, unless the rest pose can show.
static void choose_still_pose(const snw_graph *graph, snw_pose *still) {
    const snw_node *node = graph->layers[0].machine->node;
    snw_pose_reset(still);
    if (!always_stands_alone(graph, &graph->layers[0]) || has_gap(node))
        return;
    while (node->child_count > 0)
        node = node->children[0];
    snw_clip_sample(graph->timed_clips[node->clip].clip, 0, still);
}

static bool is_same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool is_near(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_distance(a, b) <= ROUNDING * snw_vec3_length(b);
}

// What the clips do between them.
typedef struct survey {
    const snw_pose *still;
    snw_pose *pose;         // scratch
    bool *moves;            // by joint
    bool *holds_socket;     // by joint: it, or one below it
    uint8_t *growing;       // as in a joint set
    int32_t *moving_groups; // by clip: past these, it never differs from the still pose, or from its reference
    int32_t kept_groups;    // that no level of detail may hold still
} survey;

// A lower detail holds small joints still, which goes unseen while they only turn. It would not if a clip hid one, or
// carried it across the body, as it may a prop.
static bool changes_plainly(const snw_skeleton *skeleton, int32_t joint, snw_transform a, snw_transform b) {
    const float plain_step = 0.05f * skeleton->data.extent;
    if (snw_vec3_distance(a.translation, b.translation) * snw_parent_scale(skeleton, joint) > plain_step)
        return true;
    float smaller = SNW_MIN(snw_vec3_length(a.scale), snw_vec3_length(b.scale));
    return snw_vec3_distance(a.scale, b.scale) > smaller + ROUNDING;
}

// A still joint that shares a group with moving ones is decoded with them, and so comes out a rounding error away.
static void survey_pose(survey *s, const snw_pose *reference) {
    const snw_skeleton *skeleton = s->pose->skeleton;
    int32_t always_kept = SNW_MAX(s->kept_groups, skeleton->plans[SNW_DETAIL_LEVELS - 1].group_count);
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t group = snw_group_of(skeleton, j);
        if (s->moves[j] && group < always_kept)
            continue;
        snw_transform a = snw_pose_joint(s->pose, j);
        snw_transform b = snw_pose_joint(reference, j);
        snw_quat turn = snw_quat_mul(a.rotation, snw_quat_inverse(b.rotation));
        bool turns = snw_vec3_length((snw_vec3){turn.x, turn.y, turn.z}) > ROUNDING;
        s->moves[j] |= turns || !is_near(a.translation, b.translation) || !is_near(a.scale, b.scale);
        bool is_drawn = group < skeleton->plans[0].group_count || s->holds_socket[j];
        if (is_drawn && group >= s->kept_groups && changes_plainly(skeleton, j, a, b))
            s->kept_groups = group + 1;
    }
}

static void survey_clip(survey *s, const snw_timed_clip *clip, snw_arena *scratch) {
    const snw_pose *reference = clip->reference ? clip->reference : s->still;
    int32_t count;
    const float *times = snw_gather_key_times(clip->clip, scratch, &count);
    for (int32_t k = 0; times && k < count; k++) {
        snw_clip_sample(clip->clip, times[k], s->pose);
        int32_t groups = s->pose->skeleton->group_count;
        while (groups > s->moving_groups[clip->index] &&
               is_same_bits(&s->pose->groups[groups - 1], &reference->groups[groups - 1], sizeof(snw_group)))
            groups--;
        s->moving_groups[clip->index] = groups;
        survey_pose(s, reference);
    }
    snw_add_growing(clip, s->pose->skeleton->group_count, s->growing);
}

// A clip that is at rest differs from a reference that is not.
static void add_parts_of_pose(const snw_pose *pose, uint8_t *parts) {
    const snw_group *rest = pose->skeleton->rest.groups;
    for (int32_t g = 0; g < pose->skeleton->group_count; g++) {
        if (!is_same_bits(pose->groups[g].translation, rest[g].translation, sizeof rest->translation))
            parts[g] |= SNW_PART_TRANSLATION;
        if (!is_same_bits(pose->groups[g].scale, rest[g].scale, sizeof rest->scale))
            parts[g] |= SNW_PART_SCALE;
    }
}

static void cover_tree(const snw_graph *graph, const survey *s, const snw_node *node, uint8_t *parts,
                       int32_t *group_count) {
    for (int32_t i = 0; node->clip != SNW_NONE && i < graph->set_count; i++) {
        const snw_timed_clip *clip = graph->sets[i]->clips[node->clip];
        if (i > 0 && clip->index == node->clip) // as in the first set
            continue;
        snw_clip_add_parts(clip->clip, parts);
        if (clip->reference)
            add_parts_of_pose(clip->reference, parts);
        *group_count = SNW_MAX(*group_count, s->moving_groups[clip->index]);
    }
    for (int32_t i = 0; i < node->child_count; i++)
        cover_tree(graph, s, node->children[i], parts, group_count);
}

// How many of the first groups a mask lets anything through to.
static int32_t masked_groups(const snw_mask *mask, int32_t group_count) {
    int32_t ranks = group_count * SNW_LANES;
    while (ranks > 1 && mask->weights[ranks - 1] == 0)
        ranks--;
    return (ranks + SNW_LANES - 1) / SNW_LANES;
}

// In model space a joint's local rotation changes with its parent's, and a user's blend may change anything.
static bool may_move_any_joint(const snw_graph *graph) {
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        if (graph->layers[i].in_model_space)
            return true;
    return graph->custom_blend_count > 0;
}

// Gives each layer what its own clips move, and returns how many groups they move between them.
static int32_t cover_layers(snw_graph *graph, const survey *s) {
    int32_t all = graph->skeleton->group_count;
    int32_t moving = may_move_any_joint(graph) ? all : SNW_MAX(graph->coverage.modifier_groups, 1);
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        uint8_t *parts = SNW_NEW(&graph->arena, uint8_t, all);
        if (!parts)
            return all;
        snw_joint_set *joints = &graph->coverage.layer_joints[i];
        *joints = (snw_joint_set){.parts = parts, .group_count = 1};
        cover_tree(graph, s, graph->layers[i].machine->node, parts, &joints->group_count);
        moving = SNW_MAX(moving, joints->group_count);
    }
    return moving;
}

static void narrow_layer(snw_graph *graph, int32_t index, const snw_joint_set *whole) {
    const snw_layer *layer = &graph->layers[index];
    snw_joint_set *joints = &graph->coverage.layer_joints[index];
    bool replaces_what_others_move = !layer->is_additive && !always_stands_alone(graph, layer);
    if (replaces_what_others_move)
        *joints = *whole;
    if (layer->mask != SNW_NONE)
        joints->group_count = masked_groups(graph->masks[layer->mask], joints->group_count);
    bool is_less = joints->group_count < whole->group_count ||
                   !is_same_bits(joints->parts, whole->parts, (size_t)whole->group_count);
    graph->coverage.is_layer_narrow[index] = is_less && !layer->in_model_space && graph->custom_blend_count == 0;
}

// A joint can be folded into its skinning matrix only if all below it can.
static void spread_to_ancestors(const snw_skeleton_desc *rig, bool *moves) {
    for (int32_t j = rig->joint_count - 1; j >= 0; j--)
        if (rig->joints[j].parent != SNW_NONE)
            moves[rig->joints[j].parent] |= moves[j];
}

// A modifier may turn the joints that it lists and any between them, and may move those that it lists.
static void cover_modifiers(snw_graph *graph, bool *is_modified, uint8_t *parts) {
    const snw_skeleton *skeleton = graph->skeleton;
    for (int32_t m = 0; m < graph->modifier_count; m++) {
        const snw_modifier *modifier = &graph->modifiers[m];
        for (int32_t i = 0; i < modifier->joint_count; i++) {
            int32_t group = snw_group_of(skeleton, modifier->joints[i]);
            is_modified[modifier->joints[i]] = true;
            parts[group] |= SNW_PART_TRANSLATION;
            graph->coverage.modifier_groups = SNW_MAX(graph->coverage.modifier_groups, group + 1);
            if (m < graph->probing_modifiers && modifier->type->probe)
                graph->coverage.probe_groups = SNW_MAX(graph->coverage.probe_groups, group + 1);
        }
    }
    spread_to_ancestors(&skeleton->data, is_modified);
    graph->coverage.modified_ranks = SNW_NEW(&graph->arena, uint16_t, graph->coverage.modifier_groups * SNW_LANES);
    for (int32_t j = 0; graph->coverage.modified_ranks && j < skeleton->data.joint_count; j++)
        if (is_modified[j])
            graph->coverage.modified_ranks[graph->coverage.modified_count++] = skeleton->joint_ranks[j];
}

static void mark_sockets(snw_graph *graph, bool *holds_socket) {
    for (int32_t i = 0; i < graph->info.socket_count; i++) {
        holds_socket[graph->sockets[i].joint] = true;
        graph->coverage.socket_groups =
            SNW_MAX(graph->coverage.socket_groups, snw_group_of(graph->skeleton, graph->sockets[i].joint) + 1);
    }
    spread_to_ancestors(&graph->skeleton->data, holds_socket);
}

// The groups that a level must chain for the sockets, whose joints need not move a vertex. A root cannot be folded.
static int32_t groups_for_sockets(const snw_skeleton *skeleton, const survey *s, int level) {
    int32_t groups = 0;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        bool is_needed = snw_parent_of(skeleton, j) == SNW_NONE || (level == 0 && s->moves[j]);
        if (s->holds_socket[j] && is_needed)
            groups = SNW_MAX(groups, snw_group_of(skeleton, j) + 1);
    }
    return groups;
}

static void plan_levels(snw_graph *graph, const snw_joint_set *whole, const survey *s) {
    const snw_skeleton *skeleton = graph->skeleton;
    for (int level = 0; level < SNW_DETAIL_LEVELS && !graph->arena.failed; level++) {
        int32_t drawn = SNW_MAX(skeleton->plans[level].group_count, s->kept_groups);
        int32_t groups = SNW_MIN(whole->group_count, drawn);
        int32_t for_sockets = groups_for_sockets(skeleton, s, level);
        groups = SNW_MAX(groups, SNW_MAX(skeleton->root_groups, for_sockets));
        graph->coverage.joints[level] = (snw_joint_set){.parts = whole->parts,
                                                        .rest = skeleton->rest.groups,
                                                        .still = s->still->groups,
                                                        .growing = s->growing,
                                                        .group_count = groups,
                                                        .channel_count = skeleton->everything.channel_count};
        snw_plan_desc desc = {.group_count = groups,
                              .still = s->still->groups,
                              .moves = s->moves,
                              .sockets = graph->sockets,
                              .socket_count = graph->info.socket_count};
        snw_plan_hierarchy(skeleton, &desc, &graph->arena, &graph->coverage.plans[level]);
    }
}

static void plan_whole_level(snw_graph *graph, const survey *s) {
    const snw_skeleton *skeleton = graph->skeleton;
    snw_joint_set *joints = &graph->coverage.joints[SNW_WHOLE_LEVEL];
    *joints = skeleton->everything;
    joints->growing = s->growing;
    snw_plan_desc desc = {.group_count = skeleton->group_count,
                          .still = skeleton->rest.groups,
                          .sockets = graph->sockets,
                          .socket_count = graph->info.socket_count};
    snw_plan_hierarchy(skeleton, &desc, &graph->arena, &graph->coverage.plans[SNW_WHOLE_LEVEL]);
}

static void find_moving_joints(snw_graph *graph, snw_arena *scratch) {
    const snw_skeleton *skeleton = graph->skeleton;
    graph->coverage.layer_joints = SNW_NEW(&graph->arena, snw_joint_set, graph->info.layer_count);
    graph->coverage.is_layer_narrow = SNW_NEW(&graph->arena, bool, graph->info.layer_count);
    uint8_t *parts = SNW_NEW(&graph->arena, uint8_t, skeleton->group_count);
    void *still_bytes = snw_arena_allocate(&graph->arena, 1, snw_pose_bytes(skeleton));
    void *pose_bytes = snw_arena_allocate(scratch, 1, snw_pose_bytes(skeleton));
    uint8_t *growing = SNW_NEW(&graph->arena, uint8_t, skeleton->group_count);
    bool *moves = SNW_NEW(scratch, bool, skeleton->data.joint_count);
    bool *holds_socket = SNW_NEW(scratch, bool, skeleton->data.joint_count);
    int32_t *moving_groups = SNW_NEW(scratch, int32_t, graph->clip_count);
    if (graph->arena.failed || scratch->failed)
        return;

    snw_pose still = snw_pose_over(skeleton, still_bytes, NULL);
    snw_pose pose = snw_pose_over(skeleton, pose_bytes, NULL);
    choose_still_pose(graph, &still);
    cover_modifiers(graph, moves, parts);
    mark_sockets(graph, holds_socket);
    for (int32_t j = 0; may_move_any_joint(graph) && j < skeleton->data.joint_count; j++)
        moves[j] = true;
    survey s = {.still = &still,
                .pose = &pose,
                .moves = moves,
                .holds_socket = holds_socket,
                .growing = growing,
                .moving_groups = moving_groups};
    for (int32_t i = 0; i < graph->clip_count; i++) {
        survey_clip(&s, &graph->timed_clips[i], scratch);
        snw_clip_add_parts(graph->timed_clips[i].clip, parts);
    }
    if (graph->custom_blend_count > 0)
        memset(parts, SNW_PART_TRANSLATION | SNW_PART_SCALE, (size_t)skeleton->group_count);
    spread_to_ancestors(&skeleton->data, moves);

    snw_joint_set whole = {.parts = parts, .group_count = cover_layers(graph, &s)};
    for (int32_t i = 0; i < graph->info.layer_count && !graph->arena.failed; i++)
        narrow_layer(graph, i, &whole);
    plan_levels(graph, &whole, &s);
    if (!graph->arena.failed)
        plan_whole_level(graph, &s);
}

void snw_find_moving_joints(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    snw_arena scratch = snw_arena_make(&graph->arena.allocator);
    find_moving_joints(graph, &scratch);
    graph->arena.failed |= scratch.failed;
    snw_arena_free(&scratch);
}
