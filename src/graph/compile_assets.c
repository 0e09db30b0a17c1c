// Parameters, clips and masks.
#include "graph/compile.h"

#include "asset/clip.h"
#include "core/number.h"
#include "core/ticks.h"
#include "sinew/clip_edit.h"
#include "sinew/retarget.h"

#include <string.h>

static void add_index(snw_graph *graph, int32_t **list, int32_t *count, int32_t index) {
    int32_t *slot = SNW_PUSH(&graph->arena, int32_t, *list, *count);
    if (slot)
        *slot = index;
}

static void compile_param(snw_graph_builder *b, const snw_record *record) {
    snw_graph *graph = b->graph;
    const snw_param_desc *desc = &record->param;
    int32_t index = graph->info.param_count;
    if ((unsigned)desc->type > SNW_PARAM_VEC3 || snw_find_unusable(&desc->value, 3) >= 0) {
        snw_fault(b, record, NULL, "its type is unknown, or its value is NaN or too large");
        return;
    }
    bool is_truth = desc->type == SNW_PARAM_BOOL || desc->type == SNW_PARAM_TRIGGER;
    if (!(desc->smoothing >= 0 && desc->smoothing <= SNW_MAX_SECONDS) ||
        (desc->smoothing > 0 && desc->type == SNW_PARAM_TRIGGER))
        snw_fault(b, record, "smooth", "it must be a time in seconds, and a trigger cannot have one");
    snw_param *param = snw_claim_name(b, &graph->param_names, desc->name, index, record)
                           ? SNW_PUSH(&graph->arena, snw_param, graph->params, graph->info.param_count)
                           : NULL;
    if (!param)
        return;
    int32_t width = desc->type == SNW_PARAM_VEC3 ? 3 : 1;
    *param = (snw_param){.info = {desc->name, desc->type, SNW_MIN(desc->value.x, 0), SNW_MAX(desc->value.x, 1)},
                         .slot = graph->slot_count,
                         .target = graph->slot_count + (desc->smoothing > 0 ? width : 0),
                         .smoothing = desc->smoothing,
                         .initial = desc->value};
    if (is_truth)
        param->initial.x = desc->type == SNW_PARAM_BOOL && desc->value.x != 0 ? 1.0f : 0.0f;
    graph->slot_count = param->target + width;
    if (desc->type == SNW_PARAM_TRIGGER)
        add_index(graph, &graph->triggers, &graph->trigger_count, index);
    if (desc->smoothing > 0)
        add_index(graph, &graph->smoothed, &graph->smoothed_count, index);
}

void snw_compile_params(snw_graph_builder *b) {
    for (int32_t i = 0; i < b->graph->record_count && !b->graph->arena.failed; i++)
        if (b->graph->records[i].type == SNW_RECORD_PARAM)
            compile_param(b, &b->graph->records[i]);
    if (b->graph->info.param_count > SNW_MAX_STATES)
        snw_fault_limit(b, NULL, "parameters", SNW_MAX_STATES);
}

// The record owns its clip, and each step of preparation replaces it.
static bool replace_clip(snw_graph_builder *b, snw_record *record, snw_clip *clip, const char *key,
                         const snw_error *error) {
    if (!clip) {
        snw_fault_error(b, record, key, error);
        return false;
    }
    snw_clip_destroy((snw_clip *)record->clip.clip);
    record->clip.clip = clip;
    return true;
}

static bool retarget(snw_graph_builder *b, snw_record *record) {
    snw_error error;
    snw_report *notes = snw_report_create(b->desc.allocator, &error);
    snw_clip *clip = notes ? snw_clip_retarget(record->clip.clip, b->graph->skeleton,
                                               SNW_DESC(snw_retarget_desc, .allocator = b->desc.allocator,
                                                        .report = notes, .model = b->rig),
                                               &error)
                           : NULL;
    for (int32_t i = 0; i < snw_report_count(notes); i++)
        if (snw_report_severity(notes, i) != SNW_NOTE)
            snw_caution(b, record, "%s", snw_report_message(notes, i));
    snw_report_destroy(notes);
    return replace_clip(b, record, clip, NULL, &error);
}

static bool prepare_clip(snw_graph_builder *b, snw_record *record) {
    const snw_graph_clip_desc *desc = &record->clip;
    const snw_skeleton *skeleton = b->graph->skeleton, *own = desc->clip->info.skeleton;
    // The name may be that of the clip's own rig, where the graph's calls the joint something else.
    int32_t joint = snw_skeleton_find_joint(skeleton, desc->root_motion),
            own_joint = snw_skeleton_find_joint(own, desc->root_motion);
    bool extracts = desc->root_motion && desc->clip->info.root_key_count == 0;
    snw_error error;
    if (extracts && joint == SNW_NONE && own_joint == SNW_NONE) {
        snw_fault(b, record, "root_motion", "no joint \"%s\"%s", desc->root_motion,
                  snw_suggest_joint(skeleton, &(snw_suggestion){.wanted = desc->root_motion}));
        return false;
    }
    if (extracts && joint == SNW_NONE &&
        !replace_clip(b, record, snw_clip_extract_root_motion(desc->clip, own_joint, desc->root_axes, &error),
                      "root_motion", &error))
        return false;
    if (!snw_skeleton_equal(desc->clip->info.skeleton, skeleton) && !retarget(b, record))
        return false;
    if (b->root_joint == SNW_NONE)
        b->root_joint = joint;
    return !extracts || joint == SNW_NONE ||
           replace_clip(b, record, snw_clip_extract_root_motion(desc->clip, joint, desc->root_axes, &error),
                        "root_motion", &error);
}

static void time_events(snw_graph *graph, snw_graph_clip *clip) {
    const snw_clip_info *info = &clip->clip->info;
    snw_timed_event *events = SNW_NEW(&graph->arena, snw_timed_event, info->event_count);
    clip->length = snw_ticks(info->duration);
    clip->loop_start = SNW_MIN(snw_ticks(info->loop_start), clip->length);
    clip->events = events;
    clip->event_count = events ? info->event_count : 0;
    uint32_t bit = 1;
    for (int32_t i = 0; i < clip->event_count; i++) {
        const snw_clip_event *event = &info->events[i];
        int64_t start = SNW_MIN(snw_ticks(event->time), clip->length),
                end = SNW_MIN(start + snw_ticks(event->duration), clip->length);
        events[i] = (snw_timed_event){event->name, start, end, event->duration > 0 ? bit : 0};
        bit <<= event->duration > 0;
        clip->has_windows |= event->duration > 0;
    }
}

static void make_reference(snw_graph_builder *b, snw_graph_clip *clip) {
    const snw_graph_clip_desc *desc = &clip->record->clip;
    const snw_clip *source = desc->additive == SNW_ADDITIVE_FIRST_FRAME ? clip->clip : NULL;
    float time = 0;
    if (desc->additive == SNW_ADDITIVE_CLIP) {
        int32_t index = snw_resolve_name(b, &b->clip_names, desc->reference, "clip", clip->record, "additive.clip");
        if (index == SNW_NONE)
            return;
        b->graph->clips[index].is_used = true;
        source = b->graph->clips[index].clip;
        time = desc->reference_time;
        if (source && !(time >= 0 && time <= source->info.duration + 1e-4f))
            snw_fault(b, clip->record, "additive.time", "%g s is not within \"%s\", which lasts %g s", (double)time,
                      desc->reference, (double)source->info.duration);
    }
    clip->reference = snw_pose_create(b->graph->skeleton, NULL);
    b->graph->arena.failed |= !clip->reference;
    if (clip->reference && source)
        snw_clip_sample(source, time, clip->reference);
}

// A clip may be a difference from one of its own frames, so that ends a chain.
static int32_t referred_clip(const snw_graph_builder *b, int32_t index) {
    const snw_graph_clip_desc *desc = &b->graph->clips[index].record->clip;
    int32_t next = desc->additive == SNW_ADDITIVE_CLIP ? snw_name_table_find(&b->clip_names, desc->reference) : index;
    return next == index ? SNW_NONE : next;
}

// Each walk marks its clips, and stops at the first marked one: its own mark means a cycle.
static void refuse_reference_cycles(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    int32_t *walks = SNW_NEW(&graph->arena, int32_t, graph->clip_count);
    for (int32_t start = 0; walks && start < graph->clip_count; start++) {
        int32_t at = start;
        for (; at != SNW_NONE && !walks[at]; at = referred_clip(b, at))
            walks[at] = start + 1;
        const snw_record *record = at != SNW_NONE && walks[at] == start + 1 ? graph->clips[at].record : NULL;
        if (record)
            snw_fault(b, record, "additive.clip", "the references form a cycle: \"%s\" leads back to \"%s\"",
                      record->clip.reference, record->clip.name);
    }
}

void snw_compile_clips(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    graph->parts = SNW_NEW(&graph->arena, uint8_t, graph->skeleton->group_count);
    for (int32_t i = 0; i < graph->record_count && !graph->arena.failed; i++) {
        snw_record *record = &graph->records[i];
        if (record->type != SNW_RECORD_CLIP ||
            !snw_claim_name(b, &b->clip_names, record->clip.name, graph->clip_count, record))
            continue;
        snw_graph_clip *clip = SNW_PUSH(&graph->arena, snw_graph_clip, graph->clips, graph->clip_count);
        if (!clip)
            return;
        clip->record = record;
        if ((unsigned)record->clip.additive > SNW_ADDITIVE_CLIP)
            snw_fault(b, record, "additive", "it is not a value of snw_additive");
        else if (!record->clip.clip && b->fault_count == 0) // else a loader has said why it is missing
            snw_fault(b, record, NULL, "it has no clip");
        if (!record->clip.clip || !prepare_clip(b, record))
            continue;
        clip->clip = record->clip.clip;
        time_events(graph, clip);
        snw_clip_add_parts(clip->clip, graph->parts);
        graph->has_root_motion |= clip->clip->info.root_key_count > 0;
    }
    for (int32_t i = 0; i < graph->clip_count; i++)
        if (graph->clips[i].record->clip.additive != SNW_ADDITIVE_NONE)
            make_reference(b, &graph->clips[i]);
    refuse_reference_cycles(b);
}

void snw_compile_masks(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    int32_t count = 0;
    for (int32_t i = 0; i < graph->record_count; i++)
        count += graph->records[i].type == SNW_RECORD_MASK;
    if (count > SNW_MAX_MASKS)
        snw_fault_limit(b, NULL, "masks", SNW_MAX_MASKS);
    for (int32_t i = 0; i < graph->record_count; i++) {
        const snw_record *record = &graph->records[i];
        if (record->type != SNW_RECORD_MASK ||
            !snw_claim_name(b, &b->mask_names, record->mask.name, graph->mask_count, record))
            continue;
        snw_mask **mask = SNW_PUSH(&graph->arena, snw_mask *, graph->masks, graph->mask_count);
        snw_mask_desc desc = {sizeof desc, b->desc.allocator, graph->skeleton, record->mask.entries,
                              record->mask.entry_count};
        snw_error error;
        // Each mask, good or bad, costs a pass over the joints.
        if (!mask || count > SNW_MAX_MASKS || b->fault_count >= SNW_FAULTS_IN_DETAIL ||
            (*mask = snw_mask_create(&desc, &error)))
            continue;
        int32_t before = b->fault_count;
        for (int32_t e = 0; e < SNW_MIN(record->mask.entry_count, 1000) && error.status == SNW_ERROR_DATA &&
                            b->fault_count < SNW_FAULTS_IN_DETAIL;
             e++) {
            snw_error own;
            desc.entries = &record->mask.entries[e];
            desc.entry_count = 1;
            snw_mask *alone = snw_mask_create(&desc, &own);
            if (!alone)
                snw_fault_error(b, record, NULL, &own);
            snw_mask_destroy(alone);
        }
        if (b->fault_count == before)
            snw_fault_error(b, record, NULL, &error);
    }
}
