// Builds a graph again on a rig that has only the joints that it needs.
#include "graph/compile/compiler.h"

#include "graph/modifiers/modifier.h"
#include "sinew/prune.h"

typedef struct name_list {
    snw_arena arena;
    const char **names;
    int32_t count;
} name_list;

static void keep_name(name_list *list, const char *name) {
    const char **added = SNW_PUSH(&list->arena, const char *, list->names, list->count);
    if (added)
        *added = name;
}

static void keep_named_joints(name_list *list, const snw_graph *graph, const snw_record *record) {
    switch (record->kind) {
    case SNW_RECORD_CLIP:
        // The name may be that of the rig which the clip came from.
        if (snw_skeleton_find_joint(graph->skeleton, record->clip.root_motion) != SNW_NONE)
            keep_name(list, record->clip.root_motion);
        break;
    case SNW_RECORD_MASK:
        for (int32_t i = 0; i < record->mask.entry_count; i++)
            keep_name(list, record->mask.entries[i].name);
        break;
    case SNW_RECORD_MODIFIER:
        for (int32_t i = 0; i < record->modifier.joint_count; i++)
            keep_name(list, record->modifier.joints[i]);
        break;
    case SNW_RECORD_SOCKET:
        keep_name(list, record->socket.joint);
        break;
    case SNW_RECORD_PROPORTIONS:
        for (int32_t i = 0; i < record->proportions.joint_count; i++)
            keep_name(list, record->proportions.joints[i].joint);
        break;
    case SNW_RECORD_NODE:
        for (int32_t i = 0; i < record->node.joint_count; i++)
            keep_name(list, record->node.joints[i]);
        break;
    case SNW_RECORD_PARAM:
    case SNW_RECORD_SET:
    case SNW_RECORD_LAYER:
    case SNW_RECORD_TRANSITION:
        break;
    }
}

// A strand without a tip takes joints that it does not name.
static void keep_strands(name_list *list, const snw_graph *graph, const snw_modifier *modifier) {
    const snw_modifier_desc *desc = &modifier->record->modifier;
    for (int32_t i = 0; desc->spring_group_count > 0 && i < modifier->joint_count; i++)
        keep_name(list, graph->skeleton->data.joints[modifier->joints[i]].name);
}

static snw_model *prune_model(const snw_graph *graph, const char *const *keep, int32_t keep_count, snw_error *error) {
    name_list list = {.arena = snw_arena_make(&graph->arena.allocator)};
    for (int32_t i = 0; i < keep_count; i++)
        keep_name(&list, keep[i]);
    for (int32_t i = 0; i < graph->info.record_count; i++)
        keep_named_joints(&list, graph, &graph->records[i]);
    for (int32_t i = 0; i < graph->modifier_count; i++)
        keep_strands(&list, graph, &graph->modifiers[i]);
    snw_model *model = NULL;
    if (list.arena.failed)
        snw_set_memory_error(error);
    else
        model = snw_model_prune(graph->info.model, list.names, list.count, error);
    snw_arena_free(&list.arena);
    return model;
}

snw_graph *snw_graph_prune(const snw_graph *graph, const char *const *keep, int32_t keep_count,
                           const snw_graph_desc *desc, snw_error *error) {
    if (!snw_check_array((const void *)keep, keep_count, SNW_MAX_JOINTS, "names to keep", error))
        return NULL;
    snw_model *model = prune_model(graph, keep, keep_count, error);
    if (!model)
        return NULL;
    snw_graph_builder *builder = snw_graph_builder_create(model, desc, error);
    for (int32_t i = 0; builder && i < graph->info.record_count; i++) {
        snw_record record = graph->records[i];
        if (record.kind == SNW_RECORD_CLIP)
            record.clip.clip = snw_model_data(model)->clips[graph->public_records[i].index];
        snw_add_record(builder, record);
    }
    snw_model_destroy(model);
    return snw_graph_build(builder, error);
}
