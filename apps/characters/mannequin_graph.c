// The mannequin on three layers: a locomotion blend, an additive sway, and a wave of the right arm.
#include "characters/characters.h"

#include "sinew/graph_builder.h"

static void add_locomotion(snw_graph_builder *b, const snw_model *mannequin) {
    int32_t layer = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base"));
    int32_t move =
        snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed"));
    snw_graph_add_node(b, move, SNW_DESC(snw_node_desc, .clip = "idle", .sync = SNW_NO));
    static const char *const gaits[] = {"walk", "run"};
    for (int i = 0; i < 2; i++) { // each sits at the speed that it travels at
        const snw_clip *clip = snw_model_find_clip(mannequin, gaits[i]);
        float duration = clip ? snw_clip_data(clip)->duration : 0;
        float speed = clip ? snw_vec3_length(snw_clip_root_motion(clip, duration).translation) / duration : 0;
        snw_graph_add_node(b, move, SNW_DESC(snw_node_desc, .clip = gaits[i], .at = {speed}));
    }
}

static void add_gesture(snw_graph_builder *b) {
    snw_graph_add_mask(b, SNW_DESC(snw_graph_mask_desc, .name = "arm",
                                   .entries = &(snw_mask_entry){"RightShoulder", 1, 0}, .entry_count = 1));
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

void mannequin_direct(snw_world *world, const snw_instance *instances, int32_t count, int32_t frame) {
    enum { FRAMES_BETWEEN_WAVES = 480 };
    const snw_graph *graph = count > 0 ? snw_get_graph(world, instances[0]) : NULL;
    if (!graph)
        return;
    int32_t speed = snw_graph_find_param(graph, "speed"), wave = snw_graph_find_param(graph, "wave");
    for (int32_t i = 0; i < count && frame <= 1; i++)
        snw_set_float(world, instances[i], speed, (float)((i * 7 + 4) % 12) * (3.5f / 11));
    for (int32_t i = (frame - 1) % FRAMES_BETWEEN_WAVES * 37 % FRAMES_BETWEEN_WAVES; i >= 0 && i < count;
         i += FRAMES_BETWEEN_WAVES)
        snw_trigger(world, instances[i], wave);
}
