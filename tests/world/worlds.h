// What the tests of a world share: a small graph, and ways to compare worlds.
#ifndef TESTS_WORLD_WORLDS_H
#define TESTS_WORLD_WORLDS_H

#include "support/support.h"

#include "sinew/sinew.h"

enum { STAND, SLIDE }; // the states of a slider's first layer
enum { MOST_SLIDER_LAYERS = 10 };

// Each layer of a slider starts in "stand", and has a "slide" that moves the hips along x for a second. Sliders with
// different numbers of layers have different fingerprints.
typedef struct slider {
    int32_t layers; // by default 1
    float reach;    // of the slide, in metres
    int32_t steps;  // events in the slide, spread over its first half
    bool has_modifiers;
    const snw_allocator *allocator;
} slider;

static inline snw_clip *make_slider_clip(const snw_skeleton *body, slider recipe) {
    snw_clip_event events[16];
    assert_true(recipe.steps <= COUNT(events));
    for (int32_t i = 0; i < recipe.steps; i++)
        events[i] = (snw_clip_event){.name = "step", .time = 0.5f * (float)(i + 1) / (float)(recipe.steps + 1)};
    const float times[] = {0, 1};
    const float places[] = {0, 1, 0, recipe.reach, 1, 0};
    const float smiles[] = {0, 1};
    const snw_track tracks[] = {{SNW_TRACK_TRANSLATION, SNW_LINEAR, HIPS, 2, times, places},
                                {SNW_TRACK_CHANNEL, SNW_LINEAR, 0, 2, times, smiles}};
    snw_error error;
    return expect_made(snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = body, .tracks = tracks, .track_count = 2,
                                                .events = events, .event_count = recipe.steps),
                                       &error),
                       &error);
}

static inline void add_spring_and_foot(snw_graph_builder *builder) {
    static const char *const arm[] = {"Arm", "Hand"};
    static const char *const leg[] = {"Hips", "Leg", "Shin", "Foot"};
    snw_graph_add_modifier(
        builder, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_SPRING, .joints = arm, .joint_count = COUNT(arm)));
    snw_graph_add_modifier(
        builder, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_FEET, .joints = leg, .joint_count = COUNT(leg)));
}

static inline snw_graph *make_slider(slider recipe) {
    static const char *const layer_names[MOST_SLIDER_LAYERS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    snw_error error;
    snw_skeleton *body = make_body(NULL);
    snw_model *rig = expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = body), &error), &error);
    snw_clip *clip = make_slider_clip(body, recipe);
    snw_graph_builder *builder =
        snw_graph_builder_create(rig, SNW_DESC(snw_graph_desc, .allocator = recipe.allocator), &error);
    snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = "slide", .clip = clip));
    int32_t layer_count = recipe.layers > 0 ? recipe.layers : 1;
    for (int32_t i = 0; i < layer_count; i++) {
        int32_t layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = layer_names[i]));
        snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "stand"));
        snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "slide", .clip = "slide"));
    }
    if (recipe.has_modifiers)
        add_spring_and_foot(builder);
    snw_graph *graph = expect_made(snw_graph_build(builder, &error), &error);
    snw_clip_destroy(clip);
    snw_model_destroy(rig);
    snw_skeleton_destroy(body);
    return graph;
}

static inline snw_world *make_world(snw_world_desc desc) {
    snw_error error;
    desc.size = sizeof desc;
    return expect_made(snw_world_create(&desc, &error), &error);
}

static inline snw_instance spawn_one(snw_world *world, const snw_graph *graph) {
    snw_error error;
    snw_instance instance = snw_spawn(world, graph, &error);
    if (!instance.id)
        fail_msg("%s", error.message);
    return instance;
}

static inline snw_instance spawn_sliding(snw_world *world, const snw_graph *graph) {
    snw_instance instance = spawn_one(world, graph);
    expect_ok(snw_play(world, instance, SLIDE, 0));
    return instance;
}

static inline float hips_x(snw_world *world, snw_instance instance) {
    snw_matrix hips;
    expect_ok(snw_get_joints(world, instance, &(int32_t){HIPS}, 1, &hips));
    return snw_matrix_position(&hips).x;
}

typedef struct snapshot {
    uint8_t bytes[1 << 15];
    size_t size;
} snapshot;

static inline void take_snapshot(const snw_world *world, snapshot *out) {
    out->size = snw_world_snapshot(world, out->bytes, sizeof out->bytes);
    assert_in_range(out->size, 1, sizeof out->bytes);
}

static inline void expect_snapshot(const snw_world *world, const snapshot *want) {
    static snapshot now;
    take_snapshot(world, &now);
    assert_int_equal(now.size, want->size);
    assert_memory_equal(now.bytes, want->bytes, now.size);
}

static inline void expect_restored(snw_world *world, const snapshot *kept) {
    snw_error error;
    if (snw_world_restore(world, kept->bytes, kept->size, &error) != SNW_OK)
        fail_msg("%s", error.message);
}

// The restore must fail, with a message that has `part` in it, and change nothing.
static inline void expect_refused(snw_world *world, const snapshot *kept, snw_status status, const char *part) {
    static snapshot before;
    take_snapshot(world, &before);
    snw_error error;
    assert_int_equal(snw_world_restore(world, kept->bytes, kept->size, &error), status);
    expect_text(error.message, part);
    expect_snapshot(world, &before);
}

static inline void run_backward(__attribute__((unused)) void *user, snw_task_fn *task, void *context, int32_t count) {
    for (int32_t worker = count - 1; worker >= 0; worker--)
        task(context, worker);
}

#endif
