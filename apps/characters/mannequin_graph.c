// The mannequin on three layers: a locomotion blend, an additive sway, and a wave of the right arm.
#include "characters/characters.h"

#include "sinew/graph_builder.h"

// 0 for a missing clip, which the builder reports.
static float travel_speed(const snw_clip *clip) {
    if (!clip)
        return 0;
    float duration = snw_clip_data(clip)->duration;
    return snw_vec3_length(snw_clip_root_motion(clip, duration).translation) / duration;
}

static void add_locomotion(snw_graph_builder *b, const snw_model *mannequin) {
    int32_t layer = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base"));
    int32_t move =
        snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed"));
    snw_graph_add_node(b, move, SNW_DESC(snw_node_desc, .clip = "idle", .sync = SNW_NO));
    static const char *const gaits[] = {"walk", "run"};
    for (int i = 0; i < 2; i++) { // each sits at the speed that it travels at
        float speed = travel_speed(snw_model_find_clip(mannequin, gaits[i]));
        snw_graph_add_node(b, move, SNW_DESC(snw_node_desc, .clip = gaits[i], .at = {speed}));
    }
}

static void add_gesture(snw_graph_builder *b) {
    snw_graph_add_mask(b,
                       SNW_DESC(snw_graph_mask_desc, .name = "arm",
                                .entries = &(snw_mask_entry){.name = "RightShoulder", .weight = 1}, .entry_count = 1));
    int32_t layer = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "gesture", .mask = "arm"));
    snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "none"));
    snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "wave", .clip = "wave", .playback = SNW_ONCE));
    snw_graph_add_transition(b, layer,
                             SNW_DESC(snw_transition_desc, .from = "none", .to = "wave", .when = "wave", .fade = 0.25f,
                                      .curve = SNW_CURVE_SMOOTH));
    snw_graph_add_transition(b, layer,
                             SNW_DESC(snw_transition_desc, .from = "wave", .to = "none", .at = SNW_LITERAL(0.85f, 0, 0),
                                      .fade = 0.3f, .curve = SNW_CURVE_SMOOTH));
}

snw_graph *mannequin_graph_create(const snw_model *mannequin, snw_error *error) {
    static const char *const clips[] = {"idle", "walk", "run", "wave"};
    snw_graph_builder *b = snw_graph_builder_create(mannequin, SNW_DESC(snw_graph_desc, .name = "mannequin"), error);
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "speed", .value = {2, 0, 0}, .smoothing = 0.15f));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "sway", .value = {0.5f, 0, 0}));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "wave", .type = SNW_PARAM_TRIGGER));
    for (int i = 0; i < 4; i++)
        snw_graph_add_clip(
            b, SNW_DESC(snw_graph_clip_desc, .name = clips[i], .clip = snw_model_find_clip(mannequin, clips[i])));
    snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = "lean", .clip = snw_model_find_clip(mannequin, "lean"),
                                   .additive = SNW_ADDITIVE_FIRST_FRAME));
    add_locomotion(b, mannequin);
    int32_t sway = snw_graph_add_layer(
        b, SNW_DESC(snw_layer_desc, .name = "sway", .is_additive = true, .weight = SNW_PARAM("sway")));
    snw_graph_add_node(b, sway, SNW_DESC(snw_node_desc, .name = "lean", .clip = "lean"));
    add_gesture(b);
    return snw_graph_build(b, error);
}

// Twelve speeds from standing to running, dealt so that neighbours differ.
static void deal_speeds(snw_world *world, const snw_instance *instances, int32_t count, int32_t param) {
    enum { SPEEDS = 12, STRIDE = 7, FIRST = 4 };
    const float running_speed = 3.5f;
    for (int32_t i = 0; i < count; i++) {
        int32_t rank = (FIRST + i * STRIDE) % SPEEDS;
        snw_set_float(world, instances[i], param, (float)rank * (running_speed / (SPEEDS - 1)));
    }
}

// The stride shares no factor with the period, so everyone's turn comes once in each.
static void trigger_waves(snw_world *world, const snw_instance *instances, int32_t count, int32_t param,
                          int32_t frame) {
    enum { FRAMES_BETWEEN_WAVES = 480, STRIDE = 37 };
    int32_t turn = (frame - 1) % FRAMES_BETWEEN_WAVES;
    int32_t first = turn * STRIDE % FRAMES_BETWEEN_WAVES;
    for (int32_t i = first; i >= 0 && i < count; i += FRAMES_BETWEEN_WAVES)
        snw_trigger(world, instances[i], param);
}

void mannequin_direct(snw_world *world, const snw_instance *instances, int32_t count, int32_t frame) {
    const snw_graph *graph = count > 0 ? snw_get_graph(world, instances[0]) : NULL;
    if (!graph)
        return;
    if (frame <= 1)
        deal_speeds(world, instances, count, snw_graph_find_param(graph, "speed"));
    trigger_waves(world, instances, count, snw_graph_find_param(graph, "wave"), frame);
}
