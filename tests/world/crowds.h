// A crowd whose members all do something different, each of which can also be played in a world of its own.
#ifndef TESTS_WORLD_CROWDS_H
#define TESTS_WORLD_CROWDS_H

#include "world/worlds.h"

#include "support/stage.h"

enum { CROWD = 21, SOCKETS = 2 };
enum { WEIGHT, TARGET, GO };

// It sways its arm and slides, and "go" swaps between two states by an inertial fade.
static inline void begin_performer(void) {
    begin_graph();
    snw_clip *wave = make_spin(stage.skeleton, ARM, turn('z', -40), turn('y', 50), 0.7f);
    snw_graph_add_clip(stage.builder, SNW_DESC(snw_graph_clip_desc, .name = "wave", .clip = wave));
    snw_clip_destroy(wave);
    add_param(.name = "weight", .value = {1, 0, 0});
    add_param(.name = "target", .type = SNW_PARAM_VEC3, .value = {0.3f, 1.4f, 0.4f});
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "wave", .clip = "wave", .playback = SNW_PING_PONG);
    add_node(base, .name = "slide", .clip = "x", .playback = SNW_PING_PONG);
    add_transition(base, .from = "wave", .to = "slide", .when = "go", .fade = 0.5f, .is_inertial = true);
    add_transition(base, .from = "slide", .to = "wave", .when = "go", .fade = 0.5f, .is_inertial = true);
    add_socket(.name = "grip", .joint = "Hand", .translation = {0.1f, 0, 0});
    add_socket(.name = "hat", .joint = "Head");
}

#define add_solver(which, list, ...)                                                                           \
    add_modifier(.kind = (which), .joints = (list), .joint_count = COUNT(list), .weight = SNW_PARAM("weight"), \
                 .target = SNW_PARAM("target"), __VA_ARGS__)

static inline void add_every_modifier(void) {
    static const char *const leg[] = {"Hips", "Leg", "Shin", "Foot"};
    static const char *const neck[] = {"Spine", "Head"};
    static const char *const arm[] = {"Arm", "Forearm", "Hand"};
    static const snw_joint_limit limits[] = {{.swing = 1}, {.hinge = {0, 1, 0}, .low = -2, .high = 0}};
    add_solver(SNW_MODIFIER_AIM, neck, .max_angle = 0.8f);
    add_solver(SNW_MODIFIER_FEET, leg, .max_tilt = 0.2f);
    add_solver(SNW_MODIFIER_TWO_BONE, arm, .softness = 0.2f, .keep_end_rotation = true);
    add_solver(SNW_MODIFIER_CHAIN, arm, .limits = limits, .limit_count = COUNT(limits));
    add_solver(SNW_MODIFIER_SPRING, arm, .max_angle = 0.3f);
}

// `member` is the instance's number in the crowd.
static inline void direct(snw_world *world, snw_instance instance, int32_t member, int32_t frame) {
    static const float weights[] = {1, 0.4f, 0, 1};
    uint64_t seed = (uint64_t)member * 1000 + (uint64_t)frame / 5;
    if (frame == 0)
        expect_ok(snw_seek(world, instance, SNW_ALL_LAYERS, 0.03f * (float)member));
    expect_ok(snw_set_float(world, instance, WEIGHT, weights[(member + frame / 10) % COUNT(weights)]));
    expect_ok(snw_set_vec3(world, instance, TARGET, snw_vec3_add(random_vector(&seed, 1), snw_vec3_make(0, 1.5f, 0))));
    if ((frame + member) % 9 == 0)
        expect_ok(snw_trigger(world, instance, GO));
    snw_matrix place = snw_matrix_identity();
    place.m[2][3] = 0.002f * (float)(member * frame);
    expect_ok(snw_set_placement(world, instance, &place));
}

// Returns how many there were to answer.
static inline int32_t answer_probes(snw_world *world) {
    int32_t count;
    int32_t asked = 0;
    snw_ground_probe *probes = snw_world_ground_probes(world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        probes[i].hit = probes[i].length > 0;
        probes[i].point = snw_vec3_make(probes[i].origin.x, 0.3f * probes[i].origin.x, probes[i].origin.z);
        probes[i].normal = snw_vec3_make(-0.287f, 0.958f, 0);
        asked += probes[i].hit;
    }
    return asked;
}

typedef struct picture {
    snw_matrix joints[CROWD][BODY_JOINTS];
    snw_matrix sockets[CROWD][SOCKETS];
    snw_box bounds[CROWD];
    float channels[CROWD];
} picture;

static inline snw_frame_desc frame_for(picture *out) {
    return (snw_frame_desc){.size = sizeof(snw_frame_desc),
                            .joints = out->joints[0],
                            .joint_capacity = (size_t)CROWD * BODY_JOINTS,
                            .sockets = out->sockets[0],
                            .socket_capacity = (size_t)CROWD * SOCKETS,
                            .bounds = out->bounds,
                            .bounds_capacity = CROWD,
                            .channels = out->channels,
                            .channel_capacity = CROWD};
}

static inline void draw_picture(snw_world *world, float ahead, picture *out) {
    snw_frame_desc desc = frame_for(out);
    desc.ahead = ahead;
    expect_ok(snw_world_evaluate_frame(world, &desc));
}

// Zeros may differ in sign, and nothing else.
static inline void expect_same_floats(const void *got, const void *want, size_t size) {
    for (size_t i = 0; i < size / sizeof(float); i++)
        expect_near(((const float *)got)[i], ((const float *)want)[i], 0);
}

#endif
