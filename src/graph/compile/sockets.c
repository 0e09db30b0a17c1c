#include "graph/compile/compiler.h"

#include "core/number.h"

static void compile_socket(snw_graph_builder *builder, const snw_record *record) {
    snw_graph *graph = builder->graph;
    const snw_socket_desc *desc = &record->socket;
    if (snw_find_unusable(&desc->translation, 3) >= 0 || snw_find_unusable(&desc->rotation, 4) >= 0)
        snw_fault(&builder->faults, record, NULL, "its translation or rotation is NaN or too large");
    if (!snw_claim_name(builder, &graph->socket_names, desc->name, graph->info.socket_count, record))
        return;
    snw_publish_index(builder, record, graph->info.socket_count);
    snw_bind *socket = SNW_PUSH(&graph->arena, snw_bind, graph->sockets, graph->info.socket_count);
    if (!socket)
        return;
    snw_transform offset = {
        .translation = desc->translation, .rotation = snw_quat_normalize(desc->rotation), .scale = {1, 1, 1}};
    socket->joint = snw_resolve_joint(builder, desc->joint, record, "joint");
    socket->inverse_bind = snw_matrix_from_transform(offset);
}

void snw_compile_sockets(snw_graph_builder *builder) {
    const snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++)
        if (graph->records[i].kind == SNW_RECORD_SOCKET)
            compile_socket(builder, &graph->records[i]);
}
