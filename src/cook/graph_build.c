// Building a graph from clips as they were loaded: those of another rig are retargeted, and root motion is taken out.
// The rest is the compiler's work, which is all that a game that loads packs needs to link.
#include "graph/compile/compiler.h"

#include "asset/clip.h"
#include "sinew/clip_edit.h"
#include "sinew/retarget.h"

// The record owns its clip, and each step of preparation replaces it.
static bool replace_clip(snw_graph_builder *builder, snw_record *record, snw_clip *clip, const char *key,
                         const snw_error *error) {
    if (!clip) {
        snw_fault_error(&builder->faults, record, key, error);
        return false;
    }
    snw_clip_destroy((snw_clip *)record->clip.clip);
    record->clip.clip = clip;
    return true;
}

static bool retarget_clip(snw_graph_builder *builder, snw_record *record) {
    const snw_allocator *allocator = builder->desc.allocator;
    snw_error error;
    snw_report *notes = snw_report_create(allocator, &error);
    snw_clip *clip = NULL;
    if (notes)
        clip = snw_clip_retarget(
            record->clip.clip, builder->graph->skeleton,
            SNW_DESC(snw_retarget_desc, .allocator = allocator, .report = notes, .model = builder->rig), &error);
    for (int32_t i = 0; i < snw_report_count(notes); i++)
        if (snw_report_severity(notes, i) != SNW_NOTE)
            snw_caution(&builder->faults, record, "%s", snw_report_message(notes, i));
    snw_report_destroy(notes);
    return replace_clip(builder, record, clip, NULL, &error);
}

static bool extract_root_motion(snw_graph_builder *builder, snw_record *record, int32_t joint) {
    snw_error error;
    snw_clip *clip = snw_clip_extract_root_motion(record->clip.clip, joint, record->clip.root_axes, &error);
    return replace_clip(builder, record, clip, "root_motion", &error);
}

// Finds whether retargeting gives a joint of the clip's own rig to its namesake. One rig's "root" may be its hips, and
// the other's a bone on the floor that would get no travel.
static bool check_drive(snw_graph_builder *builder, snw_record *record, int32_t own_joint, int32_t joint,
                        bool *is_driven) {
    const snw_skeleton *own = record->clip.clip->info.skeleton;
    *is_driven = true;
    if (snw_skeleton_equal(own, builder->graph->skeleton))
        return true;
    snw_error error;
    snw_retargeter *retargeter = snw_retargeter_create(
        own, builder->graph->skeleton, SNW_DESC(snw_retarget_desc, .allocator = builder->desc.allocator), &error);
    if (!retargeter) {
        snw_fault_error(&builder->faults, record, NULL, &error);
        return false;
    }
    *is_driven = snw_retargeter_target_joint(retargeter, own_joint) == joint;
    snw_retargeter_destroy(retargeter);
    return true;
}

static bool prepare_clip(snw_graph_builder *builder, snw_record *record) {
    const snw_graph_clip_desc *desc = &record->clip;
    const snw_skeleton *skeleton = builder->graph->skeleton;
    bool needs_root_motion = desc->root_motion && desc->clip->info.root_key_count == 0;
    int32_t joint = snw_skeleton_find_joint(skeleton, desc->root_motion);
    int32_t own_joint = snw_skeleton_find_joint(desc->clip->info.skeleton, desc->root_motion);
    if (needs_root_motion && joint == SNW_NONE && own_joint == SNW_NONE) {
        snw_resolve_joint(builder, desc->root_motion, record, "root_motion");
        return false;
    }

    // The name may be that of the clip's own rig, where the graph's calls the joint something else.
    if (needs_root_motion && own_joint != SNW_NONE) {
        bool is_driven = false;
        if (joint != SNW_NONE && !check_drive(builder, record, own_joint, joint, &is_driven))
            return false;
        if (!is_driven && !extract_root_motion(builder, record, own_joint))
            return false;
        needs_root_motion = is_driven;
    }
    if (!snw_skeleton_equal(desc->clip->info.skeleton, skeleton) && !retarget_clip(builder, record))
        return false;
    return !needs_root_motion || extract_root_motion(builder, record, joint);
}

snw_graph *snw_graph_build(snw_graph_builder *builder, snw_error *error) {
    return snw_compile_graph(builder, prepare_clip, error);
}
