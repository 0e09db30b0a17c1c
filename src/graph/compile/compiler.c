// Running the compiler's stages, and the last few of them.
#include "graph/compile/compiler.h"

#include "graph/update/update.h"

static snw_graph_record make_public_record(snw_record *record) {
    snw_graph_record view = {.kind = record->kind, .parent = SNW_NONE, .index = SNW_NONE};
    // A pack does not store the sizes, and a reader who passes a descriptor back to a builder needs them.
    switch (record->kind) {
    case SNW_RECORD_PARAM:
        record->any.size = sizeof record->param;
        view.param = &record->param;
        break;
    case SNW_RECORD_CLIP:
        record->any.size = sizeof record->clip;
        view.clip = &record->clip;
        break;
    case SNW_RECORD_MASK:
        record->any.size = sizeof record->mask;
        view.mask = &record->mask;
        break;
    case SNW_RECORD_LAYER:
        record->any.size = sizeof record->layer;
        view.layer = &record->layer;
        break;
    case SNW_RECORD_NODE:
        record->any.size = sizeof record->node;
        view.node = &record->node;
        view.parent = record->parent;
        break;
    case SNW_RECORD_TRANSITION:
        record->any.size = sizeof record->transition;
        view.transition = &record->transition;
        view.parent = record->parent;
        break;
    case SNW_RECORD_MODIFIER:
        record->any.size = sizeof record->modifier;
        view.modifier = &record->modifier;
        break;
    case SNW_RECORD_SOCKET:
        record->any.size = sizeof record->socket;
        view.socket = &record->socket;
        break;
    case SNW_RECORD_SET:
        record->any.size = sizeof record->set;
        view.set = &record->set;
        break;
    case SNW_RECORD_PROPORTIONS:
        record->any.size = sizeof record->proportions;
        view.proportions = &record->proportions;
        break;
    }
    return view;
}

static void publish_records(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    graph->public_records = SNW_NEW(&graph->arena, snw_graph_record, graph->info.record_count);
    for (int32_t i = 0; graph->public_records && i < graph->info.record_count; i++)
        graph->public_records[i] = make_public_record(&graph->records[i]);
}

static void make_model(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    const snw_clip **clips = SNW_NEW(&graph->arena, const snw_clip *, graph->clip_count);
    if (!clips)
        return;
    for (int32_t i = 0; i < graph->clip_count; i++)
        clips[i] = graph->clips[i].record->clip.clip;
    snw_model_desc desc = *snw_model_data(builder->rig);
    desc.allocator = builder->desc.allocator;
    desc.clips = clips;
    desc.clip_count = graph->clip_count;
    snw_error error;
    graph->info.model = snw_model_create(&desc, &error);
    if (!graph->info.model)
        snw_fault_error(&builder->faults, NULL, NULL, &error);
}

static void make_initial_bytes(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    graph->initial_bytes = snw_arena_allocate(&graph->arena, 1, (size_t)graph->instance_size);
    if (graph->initial_bytes)
        snw_start_instance(&(snw_animator){.graph = graph, .set = graph->sets[0], .bytes = graph->initial_bytes});
}

static uint64_t hash_record(uint64_t hash, snw_record *record, uint32_t version, snw_arena *scratch) {
    snw_stream counter = snw_stream_writer(NULL, 0);
    counter.version = version;
    snw_stream_record(&counter, record);
    snw_stream writer = snw_stream_writer(SNW_NEW(scratch, uint8_t, counter.position), counter.position);
    writer.version = version;
    snw_stream_record(&writer, record);
    return snw_hash(hash, writer.bytes, writer.size);
}

// It covers all that the meaning of an instance's bytes depends on, and nothing that varies with the machine or the
// file's name.
static void take_fingerprint(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    uint64_t hash = graph->skeleton->hash;
    snw_arena scratch = snw_arena_make(builder->desc.allocator);
    // A later version's settings count only in a graph that has some, so that the others' snapshots still fit.
    uint32_t version = snw_records_version(graph->records, graph->info.record_count);
    for (int32_t i = 0; i < graph->info.record_count; i++)
        hash = hash_record(hash, &graph->records[i], SNW_MAX(version, SNW_GRAPH_V4), &scratch);
    for (int32_t i = 0; i < graph->clip_count; i++) {
        const snw_timed_clip *clip = &graph->timed_clips[i];
        const snw_clip_info *info = snw_clip_data(clip->clip);
        const int64_t facts[] = {clip->length, clip->loop_start, info->event_count, info->marker_count};
        hash = snw_hash(hash, facts, sizeof facts);
    }
    graph->info.fingerprint = snw_hash(hash, &graph->instance_size, sizeof graph->instance_size);
    graph->arena.failed |= scratch.failed;
    snw_arena_free(&scratch);
}

typedef void compiler_stage(snw_graph_builder *);

// These may take it that the graph has no fault.
static void finish_graph(snw_graph_builder *builder, compiler_stage *const *stages, int32_t count) {
    for (int32_t i = 0; i < count && !snw_is_out_of_memory(builder) && !builder->faults.count; i++)
        stages[i](builder);
}

snw_graph *snw_compile_graph(snw_graph_builder *builder, snw_prepare_clip_fn *prepare_clip, snw_error *error) {
    static compiler_stage *const checking[] = {publish_records,       snw_compile_params,      snw_compile_clips,
                                               snw_list_curves,       snw_check_sets,          snw_compile_masks,
                                               snw_compile_layers,    snw_compile_transitions, snw_compile_sockets,
                                               snw_compile_modifiers, snw_check_proportions,   snw_check_warps};
    static compiler_stage *const for_clips[] = {make_model, snw_time_clips, snw_index_matchers};
    static compiler_stage *const for_layers[] = {snw_compile_guards, snw_lay_out_instance,     snw_make_sets,
                                                 snw_publish_gaits,  snw_find_moving_joints,   snw_find_bounds,
                                                 make_initial_bytes, snw_warn_of_instant_loops};
    if (!builder)
        return NULL;
    builder->prepare_clip = prepare_clip;
    for (int32_t i = 0; i < SNW_COUNT_OF(checking) && !snw_is_out_of_memory(builder); i++)
        checking[i](builder);
    finish_graph(builder, for_clips, SNW_COUNT_OF(for_clips));
    if (builder->graph->info.layer_count > 0) // a library has none
        finish_graph(builder, for_layers, SNW_COUNT_OF(for_layers));
    finish_graph(builder, (compiler_stage *const[]){take_fingerprint}, 1);

    if (snw_is_out_of_memory(builder)) {
        snw_set_memory_error(error);
    } else if (builder->faults.count == 0) {
        snw_model_destroy(builder->rig);
        return builder->graph;
    } else if (error) {
        *error = builder->faults.first;
    }
    snw_graph_builder_destroy(builder);
    return NULL;
}
