// The names of a graph's clips, and what the additive ones are differences from. All else is in timed_clips.c.
#include "graph/compile/compiler.h"

#include "asset/clip.h"

// A take is prepared in a way of its own, and that is before any node has been compiled.
static snw_name_table list_takes(snw_graph *graph) {
    snw_name_table takes = {0};
    for (int32_t i = 0; i < graph->info.record_count; i++) {
        const snw_record *record = &graph->records[i];
        if (record->kind != SNW_RECORD_NODE || !record->node.clip || record->parent < 0 || record->parent >= i)
            continue;
        const snw_record *parent = &graph->records[record->parent];
        if (parent->kind == SNW_RECORD_NODE && parent->node.kind == SNW_NODE_MATCH)
            snw_name_table_add(&takes, &graph->arena, record->node.clip, i);
    }
    return takes;
}

static void compile_clip(snw_graph_builder *builder, snw_record *record, const snw_name_table *takes) {
    snw_graph *graph = builder->graph;
    const snw_graph_clip_desc *desc = &record->clip;
    if (!snw_claim_name(builder, &builder->graph->clip_names, desc->name, graph->clip_count, record))
        return;
    snw_publish_index(builder, record, graph->clip_count);
    snw_graph_clip *clip = SNW_PUSH(&graph->arena, snw_graph_clip, graph->clips, graph->clip_count);
    if (!clip)
        return;
    *clip = (snw_graph_clip){
        .record = record, .reference = SNW_NONE, .is_take = snw_name_table_find(takes, desc->name) != SNW_NONE};

    if ((unsigned)desc->additive > SNW_ADDITIVE_CLIP)
        snw_fault(&builder->faults, record, "additive", "it is not a value of snw_additive");
    if (desc->velocity.param || !snw_is_usable_vector(desc->velocity.literal))
        snw_fault(&builder->faults, record, "velocity", "it must be three numbers, and not NaN or too large");
    if (!desc->clip) {
        if (builder->faults.count == 0) // else a loader has said why it is missing
            snw_fault(&builder->faults, record, NULL, "it has no clip");
        return;
    }
    if (builder->prepare_clip && !builder->prepare_clip(builder, record))
        return;
    if (desc->velocity.is_literal && !snw_is_zero_vector(snw_root_velocity(desc->clip)))
        snw_fault(&builder->faults, record, "velocity",
                  "it is for a clip that plays in place, and this has root motion");
    if (builder->root_joint == SNW_NONE)
        builder->root_joint = snw_skeleton_find_joint(graph->skeleton, desc->root_motion);
}

static void resolve_reference(snw_graph_builder *builder, snw_graph_clip *clip) {
    const float rounding = 1e-4f;
    const snw_graph_clip_desc *desc = &clip->record->clip;
    clip->reference =
        snw_resolve_name(builder, &builder->graph->clip_names, desc->reference, "clip", clip->record, "additive.clip");
    if (clip->reference == SNW_NONE)
        return;
    snw_graph_clip *reference = &builder->graph->clips[clip->reference];
    reference->is_used = true;
    const snw_clip *source = reference->record->clip.clip;
    if (source && !(desc->reference_time >= 0 && desc->reference_time <= source->info.duration + rounding))
        snw_fault(&builder->faults, clip->record, "additive.time", "%g s is not within \"%s\", which lasts %g s",
                  (double)desc->reference_time, desc->reference, (double)source->info.duration);
}

// A clip may be a difference from one of its own frames, so that ends a chain.
static int32_t next_in_chain(const snw_graph *graph, int32_t clip) {
    int32_t reference = graph->clips[clip].reference;
    return reference == clip ? SNW_NONE : reference;
}

// Each walk marks its clips, and stops at the first marked one: its own mark means a cycle.
static void refuse_reference_cycles(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    int32_t *marks = SNW_NEW(&graph->arena, int32_t, graph->clip_count);
    for (int32_t start = 0; marks && start < graph->clip_count; start++) {
        int32_t mark = start + 1;
        int32_t at = start;
        for (; at != SNW_NONE && marks[at] == 0; at = next_in_chain(graph, at))
            marks[at] = mark;
        if (at == SNW_NONE || marks[at] != mark)
            continue;
        const snw_record *record = graph->clips[at].record;
        snw_fault(&builder->faults, record, "additive.clip", "the references form a cycle: \"%s\" leads back to \"%s\"",
                  record->clip.reference, record->clip.name);
    }
}

void snw_compile_clips(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    snw_name_table takes = list_takes(graph);
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++)
        if (graph->records[i].kind == SNW_RECORD_CLIP)
            compile_clip(builder, &graph->records[i], &takes);
    if (snw_is_out_of_memory(builder))
        return;
    for (int32_t i = 0; i < graph->clip_count; i++)
        if (graph->clips[i].record->clip.additive == SNW_ADDITIVE_CLIP)
            resolve_reference(builder, &graph->clips[i]);
    refuse_reference_cycles(builder);
}
