// What the tests of proportions share. They play on the stage, some with rigs of their own.
#ifndef TESTS_WORLD_PROPORTIONED_H
#define TESTS_WORLD_PROPORTIONED_H

#include "support/stage.h"

#define BODY(own_name, ...)                                                                                  \
    SNW_DESC(snw_proportions_desc, .name = own_name, .joints = (const snw_joint_proportions[]){__VA_ARGS__}, \
             .joint_count = COUNT(((const snw_joint_proportions[]){__VA_ARGS__})))

#define add_proportions(...) snw_graph_add_proportions(stage.builder, BODY(__VA_ARGS__))
#define set_proportions(...) snw_world_set_proportions(stage.world, stage.graph, BODY(__VA_ARGS__), &stage.error)

static inline void use_proportions(snw_instance instance, const char *name) {
    expect_ok(snw_use_proportions(stage.world, instance, snw_id_of(name)));
}

static inline void give_hero(const snw_proportions_desc *desc) {
    expect_ok(snw_world_set_proportions(stage.world, stage.graph, desc, &stage.error));
    use_proportions(stage.hero, desc->name);
}

#define reshape_hero(...) give_hero(BODY("own", __VA_ARGS__))

// Begins a graph that plays one clip, which it takes over. `root` is the joint for root motion, or NULL.
static inline void begin_graph_of_clip(snw_clip *clip, const char *root) {
    clear_stage(NULL);
    snw_model *model =
        expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = snw_clip_data(clip)->skeleton), &stage.error),
                    &stage.error);
    stage.builder = snw_graph_builder_create(model, NULL, &stage.error);
    snw_graph_add_clip(stage.builder, SNW_DESC(snw_graph_clip_desc, .name = "only", .clip = clip, .root_motion = root));
    add_node(add_layer(.name = "base"), .name = "only", .clip = "only");
    snw_model_destroy(model);
    snw_clip_destroy(clip);
}

static inline void start_in(const snw_world_desc *desc) {
    if (!stage.graph)
        stage.graph = expect_made(snw_graph_build(stage.builder, &stage.error), &stage.error);
    stage.builder = NULL;
    snw_world_destroy(stage.world);
    stage.world = expect_made(snw_world_create(desc, &stage.error), &stage.error);
    stage.hero = snw_spawn(stage.world, stage.graph, &stage.error);
}

static inline snw_matrix model_of(snw_instance instance, int32_t joint) {
    snw_matrix model;
    expect_ok(snw_get_joints(stage.world, instance, &joint, 1, &model));
    return model;
}

static inline snw_vec3 place_of(snw_instance instance, int32_t joint) {
    snw_matrix model = model_of(instance, joint);
    return snw_matrix_position(&model);
}

static inline snw_proportions_status proportions_of(snw_instance instance) {
    snw_proportions_status status;
    expect_ok(snw_get_proportions(stage.world, instance, &status));
    return status;
}

static inline void expect_same_matrix(const snw_matrix *got, const snw_matrix *want, double tolerance) {
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 4; c++)
            expect_near(got->m[r][c], want->m[r][c], tolerance * (1 + fabsf(want->m[r][c])));
}

#endif
