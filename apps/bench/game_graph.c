#include "bench/game_graph.h"

#include "sinew/graph_builder.h"

static void add_params(snw_graph_builder *b) {
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "speed", .value = {2, 0, 0}, .smoothing = 0.1f));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "look", .type = SNW_PARAM_VEC3, .value = {0, 1.6f, 3}));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "gesture", .type = SNW_PARAM_TRIGGER));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "sprint", .type = SNW_PARAM_BOOL));
}

static void add_clip(snw_graph_builder *b, const snw_model *mannequin, const char *name, snw_additive additive) {
    const snw_clip *clip = snw_model_find_clip(mannequin, name);
    snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = name, .clip = clip, .additive = additive));
}

static void add_locomotion(snw_graph_builder *b) {
    int32_t layer = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base"));
    int32_t move =
        snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed"));
    snw_graph_add_node(b, move, SNW_DESC(snw_node_desc, .clip = "walk", .at = {1.3f}));
    snw_graph_add_node(b, move, SNW_DESC(snw_node_desc, .clip = "run", .at = {3.5f}));
    snw_graph_add_node(b, layer,
                       SNW_DESC(snw_node_desc, .name = "sprint", .clip = "run", .speed = SNW_LITERAL(1.2f, 0, 0)));
    snw_graph_add_transition(b, layer,
                             SNW_DESC(snw_transition_desc, .from = "move", .to = "sprint", .when = "sprint",
                                      .fade = 0.25f, .is_inertial = true, .sync = true));
    snw_graph_add_transition(b, layer,
                             SNW_DESC(snw_transition_desc, .from = "sprint", .to = "move", .when = "not sprint",
                                      .fade = 0.25f, .sync = true));
}

static void add_gesture(snw_graph_builder *b) {
    const snw_mask_entry upper = {.name = "Spine1", .weight = 1};
    snw_graph_add_mask(b, SNW_DESC(snw_graph_mask_desc, .name = "upper", .entries = &upper, .entry_count = 1));
    int32_t layer = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "arms", .mask = "upper"));
    snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "none"));
    snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "gesture", .clip = "wave", .playback = SNW_ONCE));
    snw_graph_add_transition(
        b, layer, SNW_DESC(snw_transition_desc, .from = "none", .to = "gesture", .when = "gesture", .fade = 0.2f));
    snw_graph_add_transition(
        b, layer,
        SNW_DESC(snw_transition_desc, .from = "gesture", .to = "none", .at = SNW_LITERAL(0.9f, 0, 0), .fade = 0.2f));
}

static void add_sway(snw_graph_builder *b) {
    int32_t layer = snw_graph_add_layer(
        b, SNW_DESC(snw_layer_desc, .name = "sway", .is_additive = true, .weight = SNW_LITERAL(0.5f, 0, 0)));
    snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "on", .clip = "lean"));
}

static void add_ik(snw_graph_builder *b) {
    static const char *const legs[] = {"Hips",       "LeftUpLeg", "LeftLeg",  "LeftFoot",
                                       "RightUpLeg", "RightLeg",  "RightFoot"};
    static const char *const spine[] = {"Spine1", "Spine2", "Neck", "Head"};
    snw_graph_add_modifier(b, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_FEET, .joints = legs, .joint_count = 7));
    snw_graph_add_modifier(b, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_AIM, .joints = spine, .joint_count = 4,
                                       .target = SNW_PARAM("look"), .max_angle = 1.2f));
}

snw_graph *game_graph_create(const snw_model *mannequin, bool has_ik, snw_error *error) {
    snw_graph_builder *b = snw_graph_builder_create(mannequin, SNW_DESC(snw_graph_desc, .name = "game"), error);
    add_params(b);
    add_clip(b, mannequin, "walk", SNW_ADDITIVE_NONE);
    add_clip(b, mannequin, "run", SNW_ADDITIVE_NONE);
    add_clip(b, mannequin, "wave", SNW_ADDITIVE_NONE);
    add_clip(b, mannequin, "lean", SNW_ADDITIVE_FIRST_FRAME);
    add_locomotion(b);
    add_gesture(b);
    add_sway(b);
    if (has_ik)
        add_ik(b);
    return snw_graph_build(b, error);
}
