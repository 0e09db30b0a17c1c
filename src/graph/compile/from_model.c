// The graph that a bare model gets: one looping state for each clip.
#include "graph/compile/compiler.h"

#include <string.h>

// A clip's own name, unless it is empty, taken, or means something else to a transition. NULL if memory runs out.
static const char *choose_state_name(snw_arena *arena, snw_name_table *taken, const char *own, int32_t index,
                                     int32_t clip_count) {
    char name[256] = "";
    if (strcmp(own, "*") != 0 && strcmp(own, "@previous") != 0)
        snw_format(name, sizeof name, "%s", own);
    // Each clip tries suffixes that no other does, so many clips of one name take one try each.
    for (int32_t suffix = index; !*name || snw_name_table_find(taken, name) != SNW_NONE; suffix += clip_count)
        snw_format(name, sizeof name, "%.200s_%d", *own ? own : "clip", suffix);
    const char *kept = snw_arena_string(arena, name);
    return kept && snw_name_table_add(taken, arena, kept, index) ? kept : NULL;
}

snw_graph *snw_graph_from_model(const snw_model *model, const snw_graph_desc *desc, snw_error *error) {
    snw_graph_builder *builder = snw_graph_builder_create(model, desc, error);
    if (!builder)
        return NULL;
    const snw_model_desc *data = snw_model_data(model);
    const snw_clip *first = snw_model_find_clip(model, NULL);
    snw_name_table taken = {0};
    int32_t layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base"));
    for (int32_t i = 0; i < data->clip_count; i++) {
        const char *own = snw_clip_data(data->clips[i])->name;
        const char *name = choose_state_name(&builder->graph->arena, &taken, own, i, data->clip_count);
        if (snw_is_out_of_memory(builder))
            break;
        if (data->clips[i] == first)
            builder->graph->records[layer].layer.start = name;
        snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = name, .clip = data->clips[i]));
        snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = name, .clip = name));
    }
    if (data->clip_count == 0)
        snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "rest"));
    return snw_compile_graph(builder, NULL, error);
}
