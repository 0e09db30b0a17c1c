// A box that holds an instance whatever it plays from a clip set, for culling those that have no pose.
#include "graph/clip_set.h"

#include "asset/clip.h"
#include "sinew/limits.h"

// By joint, over every frame of every clip.
typedef struct extremes {
    snw_box translation;
    float scale;
    snw_vec3 added_translation; // by additive clips, either way
    float added_scale;
    float reach; // of its vertices and of all below it, in its own space
} extremes;

static float largest_component(snw_vec3 v) {
    return SNW_MAX(fabsf(v.x), SNW_MAX(fabsf(v.y), fabsf(v.z)));
}

static snw_vec3 farthest_corner(snw_vec3 a, snw_vec3 b) {
    return (snw_vec3){SNW_MAX(fabsf(a.x), fabsf(b.x)), SNW_MAX(fabsf(a.y), fabsf(b.y)),
                      SNW_MAX(fabsf(a.z), fabsf(b.z))};
}

// `reference` is NULL unless the pose is an additive clip's.
static void include_pose(extremes *joints, snw_pose *pose, const snw_pose *reference) {
    if (reference)
        snw_pose_subtract(pose, reference);
    for (int32_t j = 0; j < pose->skeleton->data.joint_count; j++) {
        snw_transform local = snw_pose_joint(pose, j);
        float scale = largest_component(local.scale);
        extremes *joint = &joints[j];
        if (reference) {
            joint->added_translation = farthest_corner(joint->added_translation, local.translation);
            joint->added_scale = SNW_MAX(joint->added_scale, scale);
        } else {
            joint->translation = snw_box_include(joint->translation, local.translation, 0);
            joint->scale = SNW_MAX(joint->scale, scale);
        }
    }
}

// `pose` starts at rest.
static void find_extremes(const snw_clip_set *set, snw_pose *pose, snw_arena *scratch, extremes *joints) {
    const snw_skeleton *skeleton = pose->skeleton;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        joints[j] = (extremes){.translation = snw_box_empty(), .added_scale = 1, .reach = skeleton->radius[j]};
    include_pose(joints, pose, NULL);
    for (int32_t i = 0; i < set->clip_count; i++) {
        const snw_timed_clip *clip = &set->clips[i];
        int32_t count;
        const float *times = snw_gather_key_times(clip->clip, scratch, &count);
        for (int32_t k = 0; times && k < count; k++) {
            snw_clip_sample(clip->clip, times[k], pose);
            include_pose(joints, pose, clip->reference);
        }
    }
}

// A blend can turn any joint any way, so only the lengths of the bones limit how far a vertex gets. Each of the graph's
// additive layers and nodes may add the most that any clip does.
static snw_box sum_reaches(const snw_graph *graph, extremes *joints) {
    const snw_skeleton_desc *rig = &graph->skeleton->data;
    float adders = (float)graph->adder_count;
    snw_box bounds = snw_box_empty();
    for (int32_t j = rig->joint_count - 1; j >= 0; j--) {
        const extremes *joint = &joints[j];
        float growth = snw_exp((joint->added_scale - 1) * adders); // at least added_scale to the power of `adders`
        float reach = joint->reach * joint->scale * growth + snw_vec3_length(joint->added_translation) * adders;
        reach = SNW_MIN(reach, SNW_MAX_MAGNITUDE);
        int32_t parent = rig->joints[j].parent;
        if (parent == SNW_NONE) {
            bounds = snw_box_include(bounds, joint->translation.min, reach);
            bounds = snw_box_include(bounds, joint->translation.max, reach);
        } else {
            float bone = snw_vec3_length(farthest_corner(joint->translation.min, joint->translation.max));
            joints[parent].reach = SNW_MAX(joints[parent].reach, reach + bone);
        }
    }
    return bounds;
}

void snw_find_bounds(snw_clip_set *set, const snw_graph *graph) {
    snw_arena scratch = snw_arena_make(&set->arena.allocator);
    extremes *joints = SNW_NEW(&scratch, extremes, graph->skeleton->data.joint_count);
    snw_pose *pose = snw_pose_create(graph->skeleton, NULL);
    if (joints && pose) {
        find_extremes(set, pose, &scratch, joints);
        set->bounds = sum_reaches(graph, joints);
    }
    set->arena.failed |= scratch.failed || !pose;
    snw_pose_destroy(pose);
    snw_arena_free(&scratch);
}
