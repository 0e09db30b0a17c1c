// A box that holds an instance whatever it plays, for culling those that have no pose.
#include "graph/compile.h"

#include "asset/clip.h"

// By joint, over every frame of every clip.
typedef struct extremes {
    snw_box translation;
    snw_vec3 added; // by additive clips, either way
    float scale, added_scale;
    float reach;
} extremes;

static float largest(snw_vec3 v) {
    return SNW_MAX(fabsf(v.x), SNW_MAX(fabsf(v.y), fabsf(v.z)));
}

static snw_vec3 farthest(snw_vec3 a, snw_vec3 b) {
    return (snw_vec3){SNW_MAX(fabsf(a.x), fabsf(b.x)), SNW_MAX(fabsf(a.y), fabsf(b.y)),
                      SNW_MAX(fabsf(a.z), fabsf(b.z))};
}

static void widen(extremes *joints, snw_pose *pose, const snw_pose *reference) {
    if (reference)
        snw_pose_subtract(pose, reference);
    for (int32_t j = 0; j < pose->skeleton->data.joint_count; j++) {
        snw_transform local = snw_pose_joint(pose, j);
        extremes *e = &joints[j];
        if (reference) {
            e->added = farthest(e->added, local.translation);
            e->added_scale = SNW_MAX(e->added_scale, largest(local.scale));
        } else {
            e->translation = snw_box_include(e->translation, local.translation, 0);
            e->scale = SNW_MAX(e->scale, largest(local.scale));
        }
    }
}

static bool find_extremes(const snw_graph *graph, snw_pose *pose, snw_arena *arena, extremes *joints) {
    for (int32_t j = 0; j < graph->skeleton->data.joint_count; j++)
        joints[j] = (extremes){.translation = snw_box_empty(), .added_scale = 1, .reach = graph->skeleton->radius[j]};
    widen(joints, pose, NULL);
    for (const snw_graph_clip *clip = graph->clips; clip != SNW_END(graph->clips, graph->clip_count); clip++) {
        int32_t count;
        const float *times = snw_gather_key_times(clip->clip, arena, &count);
        if (!times)
            return false;
        for (int32_t k = 0; k < count; k++) {
            snw_clip_sample(clip->clip, times[k], pose);
            widen(joints, pose, clip->reference);
        }
    }
    return true;
}

// A blend can turn any joint any way, so only the lengths of the bones limit how far a vertex gets.
void snw_compile_bounds(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    const snw_skeleton_desc *rig = &graph->skeleton->data;
    snw_arena arena = snw_arena_make(b->desc.allocator);
    extremes *joints = SNW_NEW(&arena, extremes, rig->joint_count);
    snw_pose *pose = snw_pose_create(graph->skeleton, NULL);
    graph->arena.failed |= !joints || !pose || !find_extremes(graph, pose, &arena, joints);
    float adders = 0;
    for (const snw_record *r = graph->records; r != SNW_END(graph->records, graph->record_count); r++)
        adders += (r->type == SNW_RECORD_LAYER && r->layer.is_additive) ||
                  (r->type == SNW_RECORD_NODE && r->node.kind == SNW_NODE_ADD);
    graph->info.bounds = snw_box_empty();
    for (int32_t j = rig->joint_count - 1; j >= 0 && !graph->arena.failed; j--) {
        const extremes *e = &joints[j];
        float reach = e->reach * e->scale * snw_exp((e->added_scale - 1) * adders) + snw_vec3_length(e->added) * adders;
        reach = reach < SNW_MAX_MAGNITUDE ? reach : SNW_MAX_MAGNITUDE;
        int32_t parent = rig->joints[j].parent;
        if (parent == SNW_NONE)
            graph->info.bounds = snw_box_include(snw_box_include(graph->info.bounds, e->translation.min, reach),
                                                 e->translation.max, reach);
        else
            joints[parent].reach = SNW_MAX(joints[parent].reach,
                                           reach + snw_vec3_length(farthest(e->translation.min, e->translation.max)));
    }
    snw_pose_destroy(pose);
    snw_arena_free(&arena);
}
