// The builder only records its calls. compiler.c runs the stages over them.
#include "graph/compile/compiler.h"

#include <string.h>

snw_graph_builder *snw_graph_builder_create(const snw_model *rig, const snw_graph_desc *desc, snw_error *error) {
    snw_graph_desc data;
    if (!SNW_READ_DESC(snw_graph_desc, &data, desc, error) ||
        !snw_check_array(data.ops, data.op_count, SNW_MAX_STATES, "blend operations", error))
        return NULL;
    if (!rig) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "a graph needs a rig");
        return NULL;
    }

    snw_arena arena = snw_arena_make(data.allocator);
    snw_graph *graph = SNW_NEW(&arena, snw_graph, 1);
    snw_graph_builder *builder = SNW_NEW(&arena, snw_graph_builder, 1);
    snw_blend_op *ops = SNW_COPY(&arena, snw_blend_op, data.ops, data.op_count);
    for (int32_t i = 0; ops && i < data.op_count; i++)
        ops[i].name = snw_arena_string(&arena, ops[i].name);
    data.ops = ops;
    if (data.name)
        data.name = snw_arena_string(&arena, data.name);
    if (arena.failed) {
        snw_arena_free(&arena);
        snw_set_memory_error(error);
        return NULL;
    }

    *graph = (snw_graph){.arena = arena, .references = {1}, .skeleton = snw_model_data(rig)->skeleton};
    data.allocator = &graph->arena.allocator;
    *builder = (snw_graph_builder){.graph = graph,
                                   .desc = data,
                                   .rig = snw_model_retain(rig),
                                   .faults = {.graph_name = data.name, .report = data.report},
                                   .root_joint = SNW_NONE};
    return builder;
}

void snw_graph_builder_destroy(snw_graph_builder *builder) {
    if (!builder)
        return;
    snw_model *rig = builder->rig;
    snw_graph_destroy(builder->graph);
    snw_model_destroy(rig);
}

void snw_append_pointer(snw_graph_builder *builder, void *array, int32_t *count, const void *item) {
    void *added = snw_arena_push(&builder->graph->arena, array, count, sizeof item);
    if (added)
        memcpy(added, (const void *)&item, sizeof item);
}

void snw_append_index(snw_graph_builder *builder, int32_t **array, int32_t *count, int32_t index) {
    int32_t *added = SNW_PUSH(&builder->graph->arena, int32_t, *array, *count);
    if (added)
        *added = index;
}

void snw_add_record(snw_graph_builder *builder, snw_record record) {
    snw_graph *graph = builder->graph;
    snw_stream copier = snw_stream_copier(&graph->arena);
    snw_stream_record(&copier, &record);
    if (copier.failed)
        snw_fault(&builder->faults, &record, NULL, "a count is negative, or its array is NULL");
    if (snw_is_out_of_memory(builder))
        return;
    snw_record *old = graph->records;
    snw_record *added = SNW_PUSH(&graph->arena, snw_record, graph->records, graph->info.record_count);
    if (!added)
        return;
    if (old && old != graph->records) // records are most of a graph, and nothing points to them yet
        snw_arena_give_back(&graph->arena, old, (size_t)(added - graph->records) * sizeof *old);
    *added = record;
    if (record.kind == SNW_RECORD_CLIP)
        snw_clip_retain(record.clip.clip);
}

// Returns the record's index, which is what its children name as their parent.
static int32_t add_call(snw_graph_builder *builder, snw_record_kind kind, int32_t parent, const void *desc, size_t size,
                        const char *type_name) {
    if (!builder)
        return SNW_NONE;
    snw_record record = {.kind = kind, .parent = parent};
    snw_error error;
    if (!snw_read_desc(&record.any, size, desc, type_name, &error)) {
        snw_fault_error(&builder->faults, NULL, NULL, &error);
        return SNW_NONE;
    }
    snw_add_record(builder, record);
    return builder->graph->info.record_count - 1;
}

#define ADD_CALL(builder, kind, parent, desc, type) add_call(builder, kind, parent, desc, sizeof(type), #type)

void snw_graph_add_param(snw_graph_builder *builder, const snw_param_desc *desc) {
    ADD_CALL(builder, SNW_RECORD_PARAM, SNW_NONE, desc, snw_param_desc);
}

void snw_graph_add_clip(snw_graph_builder *builder, const snw_graph_clip_desc *desc) {
    ADD_CALL(builder, SNW_RECORD_CLIP, SNW_NONE, desc, snw_graph_clip_desc);
}

void snw_graph_add_mask(snw_graph_builder *builder, const snw_graph_mask_desc *desc) {
    ADD_CALL(builder, SNW_RECORD_MASK, SNW_NONE, desc, snw_graph_mask_desc);
}

int32_t snw_graph_add_layer(snw_graph_builder *builder, const snw_layer_desc *desc) {
    return ADD_CALL(builder, SNW_RECORD_LAYER, SNW_NONE, desc, snw_layer_desc);
}

int32_t snw_graph_add_node(snw_graph_builder *builder, int32_t parent, const snw_node_desc *desc) {
    return ADD_CALL(builder, SNW_RECORD_NODE, parent, desc, snw_node_desc);
}

void snw_graph_add_transition(snw_graph_builder *builder, int32_t parent, const snw_transition_desc *desc) {
    ADD_CALL(builder, SNW_RECORD_TRANSITION, parent, desc, snw_transition_desc);
}

void snw_graph_add_modifier(snw_graph_builder *builder, const snw_modifier_desc *desc) {
    int32_t index = ADD_CALL(builder, SNW_RECORD_MODIFIER, SNW_NONE, desc, snw_modifier_desc);
    // A list that has no count is not copied, so the compiler could not tell that there was one.
    snw_modifier_desc given;
    if (index == SNW_NONE || !SNW_READ_DESC(snw_modifier_desc, &given, desc, NULL))
        return;
    if (given.leg_count == 0 && (given.leg_joint_counts || given.sole_heights))
        snw_fault(&builder->faults, &builder->graph->records[index], "feet",
                  "it has leg_joint_counts or sole_heights, but its leg_count is 0");
}

void snw_graph_add_socket(snw_graph_builder *builder, const snw_socket_desc *desc) {
    ADD_CALL(builder, SNW_RECORD_SOCKET, SNW_NONE, desc, snw_socket_desc);
}

void snw_graph_add_set(snw_graph_builder *builder, const snw_set_desc *desc) {
    ADD_CALL(builder, SNW_RECORD_SET, SNW_NONE, desc, snw_set_desc);
}

void snw_graph_add_proportions(snw_graph_builder *builder, const snw_proportions_desc *desc) {
    ADD_CALL(builder, SNW_RECORD_PROPORTIONS, SNW_NONE, desc, snw_proportions_desc);
}

void snw_graph_add_fault(snw_graph_builder *builder, snw_status status, const char *where, const char *message) {
    if (!builder)
        return;
    snw_error error;
    snw_set_error(&error, status, "%s", message ? message : "");
    if (where)
        snw_error_prefix(&error, "%s", where);
    snw_fault_error(&builder->faults, NULL, NULL, &error);
}
