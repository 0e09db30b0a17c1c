#include "graph/compile/compiler.h"

static snw_mask *create_mask(snw_graph_builder *builder, const snw_mask_entry *entries, int32_t count,
                             snw_error *error) {
    return snw_mask_create(SNW_DESC(snw_mask_desc, .allocator = builder->desc.allocator,
                                    .skeleton = builder->graph->skeleton, .entries = entries, .entry_count = count),
                           error);
}

// A mask's error names only its first wrong entry. Trying each alone finds them all.
static void report_each_entry(snw_graph_builder *builder, const snw_record *record) {
    enum { MOST_TRIED = 1000 };
    for (int32_t i = 0; i < SNW_MIN(record->mask.entry_count, MOST_TRIED) && snw_wants_detail(&builder->faults); i++) {
        snw_error error;
        snw_mask *alone = create_mask(builder, &record->mask.entries[i], 1, &error);
        if (!alone)
            snw_fault_error(&builder->faults, record, NULL, &error);
        snw_mask_destroy(alone);
    }
}

static snw_mask *compile_mask(snw_graph_builder *builder, const snw_record *record) {
    snw_error error;
    snw_mask *mask = create_mask(builder, record->mask.entries, record->mask.entry_count, &error);
    if (mask)
        return mask;
    int32_t faults_before = builder->faults.count;
    if (error.status == SNW_ERROR_DATA)
        report_each_entry(builder, record);
    if (builder->faults.count == faults_before)
        snw_fault_error(&builder->faults, record, NULL, &error);
    return NULL;
}

void snw_compile_masks(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    int32_t total = 0;
    for (int32_t i = 0; i < graph->info.record_count; i++)
        if (graph->records[i].kind == SNW_RECORD_MASK)
            total++;
    if (total > SNW_MAX_MASKS)
        snw_fault_limit(&builder->faults, NULL, "masks", SNW_MAX_MASKS);

    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++) {
        const snw_record *record = &graph->records[i];
        if (record->kind != SNW_RECORD_MASK ||
            !snw_claim_name(builder, &builder->mask_names, record->mask.name, graph->mask_count, record))
            continue;
        snw_mask **mask = SNW_PUSH(&graph->arena, snw_mask *, graph->masks, graph->mask_count);
        // Each mask, good or bad, costs a pass over the joints. A graph that is already refused needs only the names.
        if (mask && total <= SNW_MAX_MASKS && snw_wants_detail(&builder->faults))
            *mask = compile_mask(builder, record);
    }
}
