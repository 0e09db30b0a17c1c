// The mannequin on a match node of generated takes, in the stage of support/stage.h.
#ifndef TESTS_MATCHING_SCENE_H
#define TESTS_MATCHING_SCENE_H

#include "support/stage.h"

#include "characters/characters.h"

enum { TAKES = 3, TAKE_SECONDS = 60, RIG_JOINTS = 25, RATE = 60 };

static const char *const take_names[TAKES] = {"a", "b", "c"};
static snw_model *mannequin;
static const snw_skeleton *rig;
static snw_clip *takes[TAKES];

static int make_takes(__attribute__((unused)) void **state) {
    mannequin = mannequin_create(NULL);
    rig = snw_model_data(mannequin)->skeleton;
    for (int32_t i = 0; i < TAKES; i++)
        takes[i] = mannequin_take(rig, (uint64_t)i + 1, TAKE_SECONDS, NULL);
    return 0;
}

static int destroy_takes(void **state) {
    for (int32_t i = 0; i < TAKES; i++)
        snw_clip_destroy(takes[i]);
    snw_model_destroy(mannequin);
    return clear_stage(state);
}

static inline void add_clip_named(const char *name, const snw_clip *clip) {
    snw_graph_add_clip(stage.builder, SNW_DESC(snw_graph_clip_desc, .name = name, .clip = clip));
}

// Returns the base layer.
static inline int32_t begin_matching(void) {
    clear_stage(NULL);
    stage.report = snw_report_create(NULL, NULL);
    stage.builder = snw_graph_builder_create(mannequin, SNW_DESC(snw_graph_desc, .report = stage.report), NULL);
    add_param(.name = "move", .type = SNW_PARAM_VEC3);
    add_param(.name = "face", .type = SNW_PARAM_VEC3);
    for (int32_t i = 0; i < TAKES; i++)
        add_clip_named(take_names[i], takes[i]);
    return add_layer(.name = "base");
}

#define add_match(parent, ...) add_node(parent, .name = "roam", .kind = SNW_NODE_MATCH, __VA_ARGS__)
#define WISHES .move = SNW_PARAM("move"), .face = SNW_PARAM("face")

static inline void add_all_takes(int32_t match) {
    for (int32_t i = 0; i < TAKES; i++)
        add_node(match, .clip = take_names[i]);
}

static inline void wish(const char *param, float x, float z) {
    expect_ok(snw_set_vec3(stage.world, stage.hero, snw_graph_find_param(stage.graph, param), (snw_vec3){x, 0, z}));
}

static inline snw_matrix placement(void) {
    snw_matrix place;
    expect_ok(snw_get_placement(stage.world, stage.hero, &place));
    return place;
}

static inline snw_vec3 place_now(void) {
    snw_matrix place = placement();
    return snw_matrix_position(&place);
}

static inline snw_vec3 facing_now(void) {
    snw_matrix place = placement();
    return snw_matrix_column(&place, 2);
}

static inline snw_match_status match_now(void) {
    snw_match_status status;
    expect_ok(snw_get_match(stage.world, stage.hero, &status));
    return status;
}

static inline void step(void) {
    expect_ok(snw_world_update(stage.world, 1.0f / RATE));
}

// Returns the mean velocity.
static inline snw_vec3 roam(float seconds) {
    snw_vec3 from = place_now();
    for (int32_t i = 0; i < (int32_t)(seconds * RATE); i++)
        step();
    return snw_vec3_scale(snw_vec3_sub(place_now(), from), 1 / seconds);
}

static inline snw_vec3 settled_velocity(float x, float z) {
    wish("move", x, z);
    roam(2);
    return roam(3);
}

#endif
