// A graph with what the version 1 fixture lacks: a select, and machines nested three deep.
#include "harness.h"

enum { DEPTH = 3 };

static void add_select(snw_graph_builder *builder, int32_t machine) {
    int32_t select = snw_graph_add_node(
        builder, machine, SNW_DESC(snw_node_desc, .name = "choose", .kind = SNW_NODE_SELECT, .x = "option"));
    snw_graph_add_node(builder, select, SNW_DESC(snw_node_desc, .clip = "first", .playback = SNW_ONCE));
    int32_t blend =
        snw_graph_add_node(builder, select, SNW_DESC(snw_node_desc, .kind = SNW_NODE_BLEND1D, .x = "speed"));
    snw_graph_add_node(builder, blend, SNW_DESC(snw_node_desc, .clip = "first", .at = {0}));
    snw_graph_add_node(builder, blend, SNW_DESC(snw_node_desc, .clip = "second", .at = {1}));
}

static void fill_machine(snw_graph_builder *builder, int32_t machine, int depth) {
    if (depth < DEPTH) {
        int32_t inner =
            snw_graph_add_node(builder, machine, SNW_DESC(snw_node_desc, .name = "inner", .kind = SNW_NODE_MACHINE));
        fill_machine(builder, inner, depth + 1);
    }
    add_select(builder, machine);
    snw_graph_add_node(builder, machine, SNW_DESC(snw_node_desc, .name = "plain", .clip = "second"));
    snw_graph_add_transition(builder, machine,
                             SNW_DESC(snw_transition_desc, .from = "*", .to = "plain", .when = "go", .fade = 0.4f,
                                      .is_inertial = depth % 2 == 1));
    snw_graph_add_transition(builder, machine,
                             SNW_DESC(snw_transition_desc, .from = "plain", .to = "@previous",
                                      .at = SNW_LITERAL(0.5f, 0, 0), .fade = 0.3f, .sync = true));
}

snw_graph *fuzz_make_nested_graph(const snw_model *model) {
    const snw_clip *const *clips = snw_model_data(model)->clips;
    snw_error error;
    snw_graph_builder *builder = snw_graph_builder_create(model, NULL, &error);
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "option"));
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "speed", .smoothing = 0.1f));
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "go", .type = SNW_PARAM_TRIGGER));
    snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = "first", .clip = clips[0]));
    snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = "second", .clip = clips[1]));
    fill_machine(builder, snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base")), 0);
    snw_graph *graph = snw_graph_build(builder, &error);
    fuzz_require(graph, "the nested graph builds", &error);
    return graph;
}
