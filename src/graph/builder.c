// The builder only records its calls. snw_graph_build runs the compiler's stages over them.
#include "graph/compile.h"

#include "graph/state.h"

#include <string.h>

snw_graph_builder *snw_graph_builder_create(const snw_model *rig, const snw_graph_desc *desc, snw_error *error) {
    snw_graph_desc data;
    if (!SNW_READ_DESC(snw_graph_desc, &data, desc, error) ||
        !snw_check_array(data.ops, data.op_count, SNW_MAX_STATES, "blend operations", error))
        return NULL;
    if (!rig)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "a graph needs a rig"), NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_graph *graph = SNW_NEW(&arena, snw_graph, 1);
    snw_graph_builder *b = SNW_NEW(&arena, snw_graph_builder, 1);
    snw_blend_op *ops = SNW_COPY(&arena, snw_blend_op, data.ops, data.op_count);
    for (int32_t i = 0; ops && i < data.op_count; i++)
        ops[i].name = snw_arena_string(&arena, ops[i].name);
    data.ops = ops;
    data.name = data.name ? snw_arena_string(&arena, data.name) : NULL;
    if (arena.failed) {
        snw_arena_free(&arena);
        return (void)snw_fail_memory(error), NULL;
    }
    *graph = (snw_graph){.arena = arena, .references = {1}, .skeleton = snw_model_data(rig)->skeleton};
    data.allocator = &graph->arena.allocator;
    *b = (snw_graph_builder){.graph = graph, .desc = data, .rig = snw_model_retain(rig), .root_joint = SNW_NONE};
    return b;
}

void snw_graph_builder_destroy(snw_graph_builder *builder) {
    if (!builder)
        return;
    snw_model *rig = builder->rig;
    snw_graph_destroy(builder->graph);
    snw_model_destroy(rig);
}

void snw_append_pointer(snw_graph_builder *b, void *array, int32_t *count, const void *item) {
    void *slot = snw_arena_push(&b->graph->arena, array, count, sizeof item);
    if (slot)
        memcpy(slot, (const void *)&item, sizeof item);
}

void snw_add_record(snw_graph_builder *b, snw_record record) {
    snw_graph *graph = b->graph;
    snw_stream copier = {.mode = SNW_STREAM_COPY, .arena = &graph->arena};
    snw_stream_record(&copier, &record);
    if (copier.failed)
        snw_fault(b, &record, NULL, "a count is negative, or its array is NULL");
    snw_record *slot =
        graph->arena.failed ? NULL : SNW_PUSH(&graph->arena, snw_record, graph->records, graph->record_count);
    if (!slot)
        return;
    *slot = record;
    if (record.type == SNW_RECORD_CLIP)
        snw_clip_retain(record.clip.clip);
}

static int32_t add(snw_graph_builder *b, snw_record_type type, int32_t parent, const void *desc, size_t size,
                   const char *name) {
    if (!b)
        return SNW_NONE;
    snw_record record = {.type = (int32_t)type, .parent = parent};
    snw_error error;
    if (!snw_read_desc(&record.any, size, desc, name, &error)) {
        snw_fault_error(b, NULL, NULL, &error);
        return SNW_NONE;
    }
    snw_add_record(b, record);
    return b->graph->record_count - 1;
}

#define ADD(builder, record_type, parent, desc, type) add(builder, record_type, parent, desc, sizeof(type), #type)

void snw_graph_add_param(snw_graph_builder *builder, const snw_param_desc *desc) {
    ADD(builder, SNW_RECORD_PARAM, SNW_NONE, desc, snw_param_desc);
}

void snw_graph_add_clip(snw_graph_builder *builder, const snw_graph_clip_desc *desc) {
    ADD(builder, SNW_RECORD_CLIP, SNW_NONE, desc, snw_graph_clip_desc);
}

void snw_graph_add_mask(snw_graph_builder *builder, const snw_graph_mask_desc *desc) {
    ADD(builder, SNW_RECORD_MASK, SNW_NONE, desc, snw_graph_mask_desc);
}

int32_t snw_graph_add_layer(snw_graph_builder *builder, const snw_layer_desc *desc) {
    return ADD(builder, SNW_RECORD_LAYER, SNW_NONE, desc, snw_layer_desc);
}

int32_t snw_graph_add_node(snw_graph_builder *builder, int32_t parent, const snw_node_desc *desc) {
    return ADD(builder, SNW_RECORD_NODE, parent, desc, snw_node_desc);
}

void snw_graph_add_transition(snw_graph_builder *builder, int32_t parent, const snw_transition_desc *desc) {
    ADD(builder, SNW_RECORD_TRANSITION, parent, desc, snw_transition_desc);
}

void snw_graph_add_modifier(snw_graph_builder *builder, const snw_modifier_desc *desc) {
    ADD(builder, SNW_RECORD_MODIFIER, SNW_NONE, desc, snw_modifier_desc);
}

void snw_graph_add_socket(snw_graph_builder *builder, const snw_socket_desc *desc) {
    ADD(builder, SNW_RECORD_SOCKET, SNW_NONE, desc, snw_socket_desc);
}

static void make_model(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    snw_model_desc desc = *snw_model_data(b->rig);
    const snw_clip **clips = SNW_NEW(&graph->arena, const snw_clip *, graph->clip_count);
    for (int32_t i = 0; clips && i < graph->clip_count; i++)
        clips[i] = graph->clips[i].clip;
    desc.allocator = b->desc.allocator;
    desc.clips = clips;
    desc.clip_count = graph->clip_count;
    snw_error error;
    if (clips && !(graph->info.model = snw_model_create(&desc, &error)))
        snw_fault_error(b, NULL, NULL, &error);
}

// It covers all that a state's meaning depends on, and nothing that varies with the machine or the file's name.
static void take_fingerprint(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    uint64_t hash = graph->skeleton->hash;
    snw_arena scratch = snw_arena_make(b->desc.allocator);
    for (int32_t i = 0; i < graph->record_count && !scratch.failed; i++) {
        snw_stream counter = snw_stream_writer(NULL, 0);
        snw_stream_record(&counter, &graph->records[i]);
        snw_stream writer = snw_stream_writer(SNW_NEW(&scratch, uint8_t, counter.position), counter.position);
        snw_stream_record(&writer, &graph->records[i]);
        hash = snw_hash(hash, writer.bytes, writer.size);
    }
    for (const snw_graph_clip *clip = graph->clips; clip != SNW_END(graph->clips, graph->clip_count); clip++) {
        const snw_clip_info *info = snw_clip_data(clip->clip);
        const int64_t facts[] = {clip->length, clip->loop_start, info->event_count, info->marker_count,
                                 graph->state_size};
        hash = snw_hash(hash, facts, sizeof facts);
    }
    graph->info.fingerprint = hash;
    graph->arena.failed |= scratch.failed;
    snw_arena_free(&scratch);
}

static void make_initial_state(snw_graph_builder *b) {
    b->graph->initial_state = SNW_NEW(&b->graph->arena, uint8_t, b->graph->state_size);
    if (b->graph->initial_state)
        snw_state_start(b->graph, b->graph->initial_state);
}

snw_graph *snw_graph_build(snw_graph_builder *builder, snw_error *error) {
    typedef void stage(snw_graph_builder *);
    static stage *const checking[] = {snw_compile_params, snw_compile_clips, snw_compile_masks,
                                      snw_compile_nodes,  snw_compile_rules, snw_compile_modifiers};
    static stage *const finishing[] = {snw_compile_layout, snw_compile_scopes, make_initial_state,
                                       make_model,         snw_compile_bounds, take_fingerprint};
    if (!builder)
        return NULL;
    snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < SNW_COUNT_OF(checking) && !graph->arena.failed; i++)
        checking[i](builder);
    for (int32_t i = 0; i < SNW_COUNT_OF(finishing) && !graph->arena.failed && !builder->fault_count; i++)
        finishing[i](builder);
    if (!graph->arena.failed && !builder->fault_count) {
        snw_model_destroy(builder->rig);
        return graph;
    }
    if (graph->arena.failed)
        snw_set_error(error, SNW_ERROR_MEMORY, "out of memory");
    else if (error)
        *error = builder->first_fault;
    snw_graph_builder_destroy(builder);
    return NULL;
}

snw_graph *snw_graph_from_model(const snw_model *model, const snw_graph_desc *desc, snw_error *error) {
    snw_graph_builder *b = snw_graph_builder_create(model, desc, error);
    if (!b)
        return NULL;
    const snw_model_desc *data = snw_model_data(model);
    snw_arena *arena = &b->graph->arena;
    snw_name_table taken = {0};
    const snw_clip *first = snw_model_find_clip(model, NULL);
    int32_t layer = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base"));
    for (int32_t i = 0; i < data->clip_count && !arena->failed; i++) {
        const char *own = snw_clip_data(data->clips[i])->name;
        char name[256];
        snw_format(name, sizeof name, "%s", strcmp(own, "*") == 0 || strcmp(own, "@previous") == 0 ? "" : own);
        for (int32_t suffix = i; !*name || snw_name_table_find(&taken, name) != SNW_NONE; suffix += data->clip_count)
            snw_format(name, sizeof name, "%.200s_%d", *own ? own : "clip", suffix);
        const char *kept = snw_arena_string(arena, name);
        if (!kept || !snw_name_table_add(&taken, arena, kept, i))
            break;
        snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = name, .clip = data->clips[i]));
        snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = name, .clip = name));
        if (data->clips[i] == first && !arena->failed)
            b->graph->records[layer].layer.start = kept;
    }
    if (data->clip_count == 0)
        snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "rest"));
    return snw_graph_build(b, error);
}
