// Builds a graph again on a rig that has only the joints that it needs.
#include "graph/compile.h"

#include "sinew/prune.h"

typedef struct name_list {
    snw_arena arena;
    const char **names;
    int32_t count;
} name_list;

static void keep_name(name_list *list, const char *name) {
    const char **slot = SNW_PUSH(&list->arena, const char *, list->names, list->count);
    if (slot)
        *slot = name;
}

static void keep_named_joints(name_list *list, const snw_graph *graph, const snw_record *record) {
    if (record->type == SNW_RECORD_SOCKET)
        keep_name(list, record->socket.joint);
    if (record->type == SNW_RECORD_CLIP &&
        snw_skeleton_find_joint(graph->skeleton, record->clip.root_motion) != SNW_NONE)
        keep_name(list, record->clip.root_motion);
    for (int32_t i = 0; record->type == SNW_RECORD_MASK && i < record->mask.entry_count; i++)
        keep_name(list, record->mask.entries[i].name);
    for (int32_t i = 0; record->type == SNW_RECORD_MODIFIER && i < record->modifier.joint_count; i++)
        keep_name(list, record->modifier.joints[i]);
}

snw_graph *snw_graph_prune(const snw_graph *graph, const char *const *keep, int32_t keep_count,
                           const snw_graph_desc *desc, snw_error *error) {
    if (!snw_check_array((const void *)keep, keep_count, SNW_MAX_JOINTS, "names to keep", error))
        return NULL;
    name_list list = {.arena = snw_arena_make(&graph->arena.allocator)};
    for (int32_t i = 0; i < keep_count; i++)
        keep_name(&list, keep[i]);
    for (int32_t i = 0; i < graph->record_count; i++)
        keep_named_joints(&list, graph, &graph->records[i]);
    snw_model *model = !list.arena.failed || snw_fail_memory(error)
                           ? snw_model_prune(graph->info.model, list.names, list.count, error)
                           : NULL;
    snw_arena_free(&list.arena);
    snw_graph_builder *b = model ? snw_graph_builder_create(model, desc, error) : NULL;
    for (int32_t i = 0, clips = 0; b && i < graph->record_count; i++) {
        snw_record record = graph->records[i];
        if (record.type == SNW_RECORD_CLIP)
            record.clip.clip = snw_model_data(model)->clips[clips++];
        snw_add_record(b, record);
    }
    snw_model_destroy(model);
    return snw_graph_build(b, error);
}
