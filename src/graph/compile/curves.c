// The names of the curves that a graph's clips have. One that the graph itself reads gets a float among the instance's
// parameters, which each update fills in. The others cost nothing until a game asks for them.
#include "graph/compile/compiler.h"

#include <string.h>

static void list_curve(snw_graph_builder *builder, const snw_record *record, const char *name) {
    snw_graph *graph = builder->graph;
    if (snw_name_table_find(&graph->curve_names, name) != SNW_NONE)
        return;
    if (snw_graph_find_param(graph, name) != SNW_NONE)
        snw_caution(&builder->faults, record,
                    "its curve \"%s\" has the name of a parameter, so the graph reads the parameter", name);
    snw_name_table_add(&graph->curve_names, &graph->arena, name, graph->info.curve_count);
    snw_graph_curve *curve = SNW_PUSH(&graph->arena, snw_graph_curve, graph->curves, graph->info.curve_count);
    if (curve)
        *curve = (snw_graph_curve){.name = name, .id = snw_id_of(name), .at = SNW_NONE};
}

void snw_list_curves(snw_graph_builder *builder) {
    const snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->clip_count; i++) {
        const snw_record *record = graph->clips[i].record;
        if (!record->clip.clip)
            continue;
        const snw_clip_info *info = snw_clip_data(record->clip.clip);
        for (int32_t c = 0; c < info->curve_count && !snw_is_out_of_memory(builder); c++)
            list_curve(builder, record, info->curves[c].name);
    }
}

int32_t snw_read_curve(snw_graph_builder *builder, const char *name) {
    snw_graph *graph = builder->graph;
    int32_t index = snw_name_table_find(&graph->curve_names, name);
    if (index == SNW_NONE || snw_graph_find_param(graph, name) != SNW_NONE)
        return SNW_NONE;
    snw_graph_curve *curve = &graph->curves[index];
    if (curve->at == SNW_NONE) {
        curve->at = graph->float_count++;
        snw_append_index(builder, &graph->read_curves, &graph->read_curve_count, index);
    }
    return curve->at;
}

const char *snw_contact_curve_name(const char *ankle, snw_arena *arena) {
    size_t size = strlen(ankle) + sizeof ".contact";
    char *name = SNW_NEW(arena, char, size);
    if (name)
        snw_format(name, size, "%s.contact", ankle);
    return name;
}
