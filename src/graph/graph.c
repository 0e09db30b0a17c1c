// A graph's lifetime, and what can be asked of it.
#include "graph/repertoire.h"

snw_name_id snw_id_of(const char *name) {
    if (!name)
        return (snw_name_id){0};
    uint64_t hash = snw_hash_string(SNW_HASH_SEED, name);
    return (snw_name_id){hash ? hash : 1};
}

void snw_graph_destroy(snw_graph *graph) {
    if (!graph || snw_references_add(&graph->references, -1) > 0)
        return;
    for (int32_t i = 0; i < graph->info.record_count; i++)
        if (graph->records[i].kind == SNW_RECORD_CLIP)
            snw_clip_destroy((snw_clip *)graph->records[i].clip.clip);
    for (int32_t i = 0; graph->timed_clips && i < graph->clip_count; i++)
        snw_pose_destroy(graph->timed_clips[i].reference);
    for (int32_t i = 0; i < graph->mask_count; i++)
        snw_mask_destroy(graph->masks[i]);
    snw_model_destroy((snw_model *)graph->info.model);
    snw_arena_free(&graph->arena);
}

snw_graph *snw_graph_retain(const snw_graph *graph) {
    snw_graph *shared = (snw_graph *)graph;
    if (shared)
        snw_references_add(&shared->references, 1);
    return shared;
}

const snw_graph_info *snw_graph_data(const snw_graph *graph) {
    return &graph->info;
}

const snw_param_info *snw_graph_param_data(const snw_graph *graph, int32_t param) {
    return param >= 0 && param < graph->info.param_count ? &graph->params[param].info : NULL;
}

const snw_state_info *snw_graph_state_data(const snw_graph *graph, int32_t state) {
    return state >= 0 && state < graph->info.state_count ? &graph->states[state].info : NULL;
}

const snw_transition_info *snw_graph_transition_data(const snw_graph *graph, int32_t transition) {
    return transition >= 0 && transition < graph->info.transition_count ? &graph->transitions[transition]->info : NULL;
}

const snw_graph_record *snw_graph_record_data(const snw_graph *graph, int32_t record) {
    return record >= 0 && record < graph->info.record_count ? &graph->public_records[record] : NULL;
}

const char *snw_graph_layer_name(const snw_graph *graph, int32_t layer) {
    return layer >= 0 && layer < graph->info.layer_count ? graph->layers[layer].name : NULL;
}

int32_t snw_graph_find_param(const snw_graph *graph, const char *name) {
    return snw_name_table_find(&graph->param_names, name);
}

int32_t snw_graph_find_socket(const snw_graph *graph, const char *name) {
    return snw_name_table_find(&graph->socket_names, name);
}

snw_clip_key snw_graph_find_clip(const snw_graph *graph, const char *name) {
    bool is_library = graph->info.layer_count == 0;
    if (is_library || snw_name_table_find(&graph->clip_names, name) == SNW_NONE)
        return (snw_clip_key){0};
    return (snw_clip_key){snw_hash_clip_name(NULL, name)};
}

snw_slot snw_graph_find_slot(const snw_graph *graph, const char *name) {
    return (snw_slot){snw_name_table_find(&graph->slot_names, name)};
}

const char *snw_graph_slot_name(const snw_graph *graph, snw_slot slot) {
    return slot.index >= 0 && slot.index < graph->info.slot_count ? graph->slots[slot.index].name : NULL;
}

const char *snw_graph_curve_name(const snw_graph *graph, int32_t curve) {
    return curve >= 0 && curve < graph->info.curve_count ? graph->curves[curve].name : NULL;
}

int32_t snw_graph_find_layer(const snw_graph *graph, const char *name) {
    return snw_name_table_find(&graph->layer_names, name);
}

int32_t snw_graph_find_state(const snw_graph *graph, const char *layer, const char *name) {
    if (layer) {
        int32_t index = snw_graph_find_layer(graph, layer);
        return index == SNW_NONE ? SNW_NONE : snw_name_table_find(&graph->layers[index].state_names, name);
    }
    int32_t state = SNW_NONE;
    for (int32_t i = 0; i < graph->info.layer_count && state == SNW_NONE; i++)
        state = snw_name_table_find(&graph->layers[i].state_names, name);
    return state;
}
