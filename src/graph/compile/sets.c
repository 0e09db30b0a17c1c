// The sets that a graph is written with. Their names are checked with the rest, and they are made once it has no fault.
#include "graph/compile/compiler.h"

#include "graph/repertoire.h"

#include <string.h>

static bool is_additive(const snw_graph *graph, int32_t clip) {
    return graph->clips[clip].record->clip.additive != SNW_ADDITIVE_NONE;
}

// `last_swaps` has, for each clip, the last set that swaps it.
static void check_swap(snw_graph_builder *builder, const snw_record *record, snw_clip_swap swap,
                       const snw_record **last_swaps) {
    snw_graph *graph = builder->graph;
    int32_t clip = snw_resolve_name(builder, &graph->clip_names, swap.clip, "clip", record, swap.clip);
    int32_t with = snw_resolve_name(builder, &graph->clip_names, swap.with, "clip", record, swap.clip);
    if (clip == SNW_NONE || with == SNW_NONE)
        return;
    graph->clips[with].is_used = true;
    if (is_additive(graph, clip) != is_additive(graph, with))
        snw_fault(&builder->faults, record, swap.clip, "\"%s\" and \"%s\" must both be additive, or neither", swap.clip,
                  swap.with);
    if (last_swaps[clip] == record)
        snw_fault(&builder->faults, record, swap.clip, "the set swaps this clip twice");
    last_swaps[clip] = record;
}

static void check_set_name(snw_graph_builder *builder, const snw_record *record, snw_name_table *names) {
    const char *name = record->set.name;
    if (name && strcmp(name, SNW_DEFAULT_SET) == 0)
        snw_fault(&builder->faults, record, NULL, "\"" SNW_DEFAULT_SET "\" is the graph as it is written");
    else if (names->count == SNW_MAX_SETS)
        snw_fault_limit(&builder->faults, record, "sets", SNW_MAX_SETS);
    else
        snw_claim_name(builder, names, name, 0, record);
}

void snw_check_sets(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    snw_name_table names = {0};
    const snw_record **last_swaps = NULL;
    for (int32_t i = 0; i < graph->info.record_count; i++) {
        const snw_record *record = &graph->records[i];
        if (record->kind != SNW_RECORD_SET)
            continue;
        if (!last_swaps)
            last_swaps = SNW_NEW(&graph->arena, const snw_record *, graph->clip_count);
        check_set_name(builder, record, &names);
        for (int32_t s = 0; last_swaps && s < record->set.swap_count; s++)
            check_swap(builder, record, record->set.swaps[s], last_swaps);
    }
}

static void make_set(snw_graph_builder *builder, const snw_record *record) {
    snw_graph *graph = builder->graph;
    const snw_set_desc *desc = &record->set;
    for (int32_t i = 0; i < graph->set_count; i++)
        if (snw_key_of_set(graph->sets[i]->name) == snw_key_of_set(desc->name))
            snw_fault(&builder->faults, record, NULL, "its name has the same hash as \"%s\"; rename one",
                      graph->sets[i]->name);

    snw_clip_set *set = snw_begin_clip_set(graph, desc->name, &graph->arena);
    if (!set)
        return;
    for (int32_t i = 0; i < desc->swap_count; i++) {
        int32_t clip = snw_name_table_find(&graph->clip_names, desc->swaps[i].clip);
        set->clips[clip] = &graph->timed_clips[snw_name_table_find(&graph->clip_names, desc->swaps[i].with)];
    }
    snw_time_clip_set(set, graph, &graph->arena, &builder->faults);
    SNW_APPEND(builder, graph->sets, graph->set_count, set);
}

void snw_make_sets(snw_graph_builder *builder) {
    const snw_graph *graph = builder->graph;
    make_set(builder, &(snw_record){.kind = SNW_RECORD_SET, .set = {.name = SNW_DEFAULT_SET}});
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++)
        if (graph->records[i].kind == SNW_RECORD_SET)
            make_set(builder, &graph->records[i]);
}
