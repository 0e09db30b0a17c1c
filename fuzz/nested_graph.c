// A graph with what the version 1 fixture lacks: a select, machines nested three deep, and the action layer.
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

static void add_actions(snw_graph_builder *builder) {
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "held", .type = SNW_PARAM_TRIGGER, .hold = 0.2));
    int32_t layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "top", .root_motion = SNW_YES));
    int32_t random = snw_graph_add_node(builder, layer,
                                        SNW_DESC(snw_node_desc, .name = "any", .kind = SNW_NODE_RANDOM, .fade = 0.1f));
    snw_graph_add_node(builder, random, SNW_DESC(snw_node_desc, .clip = "first"));
    snw_graph_add_node(builder, random, SNW_DESC(snw_node_desc, .clip = "second"));
    snw_graph_add_transition(
        builder, layer, SNW_DESC(snw_transition_desc, .from = "any", .to = "any", .when = "held and time() > 0.3"));
    layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "shots", .root_motion = SNW_YES));
    snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "free", .kind = SNW_NODE_SLOT, .slot = "all"));
    snw_graph_add_set(builder, SNW_DESC(snw_set_desc, .name = "other", .swaps = &(snw_clip_swap){"first", "second"},
                                        .swap_count = 1));
}

void fuzz_act(snw_world *world, snw_instance instance, int32_t beat) {
    snw_clip_key clip = snw_graph_find_clip(snw_get_graph(world, instance), "first");
    snw_play_shot(world, instance, (snw_slot){0},
                  SNW_DESC(snw_shot_desc, .clip = clip, .fade_in = 0.2f, .fade_out = 0.2f,
                           .loop_end = beat % 3 ? 0 : 0.1f, .is_inertial = beat % 2 == 1));
    snw_use_set(world, instance, snw_id_of(beat % 2 ? "other" : "default"), 0.3f);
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
    add_actions(builder);
    snw_graph *graph = snw_graph_build(builder, &error);
    fuzz_require(graph, "the nested graph builds", &error);
    return graph;
}
