// Building a graph from clips as they were loaded: those of another rig are retargeted, and root motion is taken out.
// The rest is the compiler's work, which is all that a game that loads packs needs to link.
#include "graph/compile/compiler.h"

#include "asset/clip.h"
#include "cook/match_index.h"
#include "cook/take.h"
#include "retarget/retarget.h"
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

// The joint that root motion is taken from. Once it has been chosen, the other is SNW_NONE.
typedef struct root_joints {
    int32_t own;    // of the clip's rig, to extract from before retargeting
    int32_t in_rig; // of the graph's, to extract from afterwards
} root_joints;

// Retargeting may give the graph's joint no travel. One rig's "root" may be its hips, and the other's a bone on the
// floor; or the clip's rig may have no root bone at all.
static root_joints follow_travel(const snw_retargeter *r, root_joints named) {
    int32_t hips = r->target.joints[SNW_HIPS];
    // A capture with another axis up has no travel along the ground until it has been stood up.
    if (r->source.is_turned && named.in_rig == SNW_NONE)
        return (root_joints){.own = SNW_NONE, .in_rig = hips};
    if (!r->source.is_turned && named.own != SNW_NONE && snw_retargeter_target_joint(r, named.own) != named.in_rig)
        return (root_joints){.own = named.own, .in_rig = SNW_NONE};
    if (named.in_rig == SNW_NONE) // the graph's rig calls the joint something else
        return named;
    bool is_root_bone = r->is_measured && snw_is_below(r->target.skeleton, hips, named.in_rig);
    if (is_root_bone && r->drives[named.in_rig].source == SNW_NONE)
        return (root_joints){.own = SNW_NONE, .in_rig = hips};
    return (root_joints){.own = SNW_NONE, .in_rig = named.in_rig};
}

static bool find_root_joints(snw_graph_builder *builder, snw_record *record, root_joints *out) {
    const char *name = record->clip.root_motion;
    const snw_skeleton *own = record->clip.clip->info.skeleton;
    const snw_skeleton *rig = builder->graph->skeleton;
    *out = (root_joints){.own = snw_skeleton_find_joint(own, name), .in_rig = snw_skeleton_find_joint(rig, name)};
    if (out->own == SNW_NONE && out->in_rig == SNW_NONE) {
        snw_resolve_joint(builder, name, record, "root_motion");
        return false;
    }
    if (snw_skeleton_equal(own, rig)) {
        out->own = SNW_NONE;
        return true;
    }
    snw_error error;
    const snw_retarget_desc desc = {.size = sizeof desc,
                                    .allocator = builder->desc.allocator,
                                    .model = builder->rig,
                                    .source_clip = record->clip.clip};
    snw_retargeter *retargeter = snw_retargeter_create(own, rig, &desc, &error);
    if (!retargeter) {
        snw_fault_error(&builder->faults, record, NULL, &error);
        return false;
    }
    *out = follow_travel(retargeter, *out);
    snw_retargeter_destroy(retargeter);
    return true;
}

static bool is_take_record(const snw_graph_builder *builder, const snw_record *record) {
    const snw_graph *graph = builder->graph;
    return graph->clips[graph->public_records[record - graph->records].index].is_take;
}

// Its root follows the hips. The joint that `root_motion` names counts only on a rig that has none.
static bool prepare_take(snw_graph_builder *builder, snw_record *record) {
    const snw_graph_clip_desc *desc = &record->clip;
    root_joints named = {.in_rig = snw_skeleton_find_joint(builder->graph->skeleton, desc->root_motion)};
    if (desc->root_motion && desc->clip->info.root_key_count == 0 && !find_root_joints(builder, record, &named))
        return false;
    if (desc->root_axes != 0 && desc->root_axes != snw_ground_and_yaw(builder->graph->skeleton->data.axes))
        snw_caution(&builder->faults, record, "a take's root follows the ground and yaw, whatever its \"axes\" are");
    if (!snw_skeleton_equal(desc->clip->info.skeleton, builder->graph->skeleton) && !retarget_clip(builder, record))
        return false;
    snw_error error;
    if (!snw_has_take_root(desc->clip, named.in_rig) &&
        !replace_clip(builder, record, snw_give_take_root(desc->clip, named.in_rig, &error), NULL, &error))
        return false;
    return replace_clip(builder, record, snw_add_contact_curves(desc->clip, &error), NULL, &error);
}

static bool prepare_clip(snw_graph_builder *builder, snw_record *record) {
    if (is_take_record(builder, record))
        return prepare_take(builder, record);
    const snw_graph_clip_desc *desc = &record->clip;
    root_joints root = {.own = SNW_NONE, .in_rig = SNW_NONE};
    bool needs_root_motion = desc->root_motion && desc->clip->info.root_key_count == 0;
    if (needs_root_motion && !find_root_joints(builder, record, &root))
        return false;
    if (root.own != SNW_NONE && !extract_root_motion(builder, record, root.own))
        return false;
    if (!snw_skeleton_equal(desc->clip->info.skeleton, builder->graph->skeleton) && !retarget_clip(builder, record))
        return false;
    return root.in_rig == SNW_NONE || extract_root_motion(builder, record, root.in_rig);
}

static bool prepare_and_measure_clip(snw_graph_builder *builder, snw_record *record) {
    snw_graph_clip_desc *desc = &record->clip;
    if (!prepare_clip(builder, record))
        return false;
    if (desc->velocity.is_literal)
        return true;
    desc->velocity.literal = (snw_vec3){0};
    if (desc->additive != SNW_ADDITIVE_NONE || !snw_is_zero_vector(snw_root_velocity(desc->clip)))
        return true;
    snw_error error;
    if (snw_clip_velocity(desc->clip, &desc->velocity.literal, &error) == SNW_OK)
        return true;
    snw_fault_error(&builder->faults, record, NULL, &error);
    return false;
}

// A library cannot know which graph will play its clips.
static bool needs_velocities(const snw_graph *graph) {
    bool is_library = true;
    for (int32_t i = 0; i < graph->info.record_count; i++) {
        const snw_record *record = &graph->records[i];
        is_library &= record->kind != SNW_RECORD_LAYER;
        if (record->kind == SNW_RECORD_NODE && (record->node.is_at_own_speed || record->node.match_speed))
            return true;
        if (record->kind == SNW_RECORD_MODIFIER && record->modifier.kind == SNW_MODIFIER_STRIDE)
            return true;
    }
    return is_library;
}

snw_graph *snw_graph_build(snw_graph_builder *builder, snw_error *error) {
    if (!builder)
        return NULL;
    builder->cook_index = snw_cook_match_index;
    return snw_compile_graph(builder, needs_velocities(builder->graph) ? prepare_and_measure_clip : prepare_clip,
                             error);
}
