// A pack stores the builder's calls, not the compiled tables. So the compiler validates whatever is loaded, and the
// tables can change without a new format.
#include "graph/compile/compiler.h"

#include "asset/model.h"
#include "asset/pack_shared.h"

#include <string.h>

static void write_graph_section(snw_stream *stream, const snw_graph *graph) {
    uint32_t version = snw_records_version(graph->records, graph->info.record_count);
    size_t start = snw_pack_begin_section(stream, SNW_GRAPH_SECTION, version);
    for (int32_t i = 0; i < graph->info.record_count; i++)
        snw_stream_record(stream, &graph->records[i]);
    snw_pack_end_section(stream, start);
}

size_t snw_graph_pack(const snw_graph *graph, void *out, size_t capacity) {
    return snw_pack_write(SNW_DESC(snw_pack_desc, .graph = graph), out, capacity, NULL);
}

static bool start_sharing(snw_stream *stream, const snw_model_desc *model, const snw_pack_desc *desc,
                          snw_error *error) {
    if (!snw_skeleton_equal(model->skeleton, snw_model_data(desc->shared)->skeleton))
        return snw_fail(error, SNW_ERROR_ARGUMENT,
                        "the shared pack has another skeleton; cook both from one rig, with the same joints and axes");
    snw_arena arena = snw_arena_make(model->allocator);
    snw_lender lender = snw_make_lender(desc->shared, &arena);
    snw_pack_start_sharing(stream, model, &lender, desc->shared_path);
    bool had_memory = !arena.failed;
    snw_arena_free(&arena);
    return had_memory || snw_fail_memory(error);
}

size_t snw_pack_write(const snw_pack_desc *desc, void *out, size_t capacity, snw_error *error) {
    snw_pack_desc data;
    if (!SNW_READ_DESC(snw_pack_desc, &data, desc, error))
        return 0;
    if (!data.graph == !data.model) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "a pack needs either a graph or a model");
        return 0;
    }
    snw_model_desc model = *snw_model_data(data.graph ? data.graph->info.model : data.model);
    if (data.skip_meshes) {
        model.mesh_count = 0;
        model.image_count = 0;
    }
    snw_stream stream = snw_stream_writer(out, capacity);
    if (!data.shared)
        snw_pack_start(&stream, &model);
    else if (!start_sharing(&stream, &model, &data, error))
        return 0;
    if (data.graph)
        write_graph_section(&stream, data.graph);
    return snw_pack_finish(&stream);
}

// The clips' records take the model's clips in order.
static bool replay_records(snw_graph_builder *builder, snw_stream *section, const snw_model_desc *model,
                           snw_error *error) {
    int32_t next_clip = 0;
    while (section->position < section->size) {
        snw_record record;
        memset(&record, 0, sizeof record);
        snw_stream_record(section, &record);
        if (section->arena->failed)
            return snw_fail_memory(error);
        if (section->failed)
            return snw_fail(error, SNW_ERROR_DATA, "the pack's graph is malformed");
        if (record.kind == SNW_RECORD_CLIP && next_clip < model->clip_count)
            record.clip.clip = model->clips[next_clip++];
        snw_add_record(builder, record);
    }
    return true;
}

static snw_graph *compile_section(snw_stream *section, const snw_model *model, const snw_graph_desc *desc,
                                  snw_error *error) {
    snw_graph_builder *builder = snw_graph_builder_create(model, desc, error);
    if (!builder)
        return NULL;
    if (replay_records(builder, section, snw_model_data(model), error))
        return snw_compile_graph(builder, NULL, error);
    if (desc->name)
        snw_error_prefix(error, "%s", desc->name);
    snw_graph_builder_destroy(builder);
    return NULL;
}

snw_graph *snw_graph_unpack(const void *bytes, size_t size, const snw_graph_desc *desc, snw_error *error) {
    return snw_graph_unpack_shared(bytes, size, NULL, desc, error);
}

snw_graph *snw_graph_unpack_shared(const void *bytes, size_t size, const snw_model *shared, const snw_graph_desc *desc,
                                   snw_error *error) {
    snw_graph_desc data;
    if (!SNW_READ_DESC(snw_graph_desc, &data, desc, error))
        return NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_wanted_section wanted = {.tag = SNW_GRAPH_SECTION, .newest_version = SNW_GRAPH_SECTION_VERSION};
    snw_model *model = snw_pack_read(bytes, size, shared, &arena, &wanted, error);
    snw_graph *graph = NULL;
    if (model && wanted.reader.bytes)
        graph = compile_section(&wanted.reader, model, &data, error);
    else if (model)
        graph = snw_graph_from_model(model, &data, error);
    else if (data.name)
        snw_error_prefix(error, "%s", data.name);
    if (graph && shared)
        snw_model_borrow_images(graph->info.model, model);
    snw_model_destroy(model);
    snw_arena_free(&arena);
    return graph;
}
