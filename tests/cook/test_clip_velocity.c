// A clip's velocity, and the graphs that go by it. The bipeds' walk goes at 0.9 m/s.
#include "support/bipeds.h"

#include "sinew/sinew.h"

static snw_vec3 velocity_of(snw_clip *clip) {
    snw_vec3 velocity;
    expect_ok(snw_clip_velocity(clip, &velocity, NULL));
    snw_clip_destroy(clip);
    return velocity;
}

TEST(a_walk_has_one_velocity_in_its_root_in_its_hips_or_in_its_feet) {
    for (int style = MIXAMO; style < CONVENTIONS; style++) {
        biped walker;
        make_biped(&walker, (biped_style){.convention = style, .axes_seed = (uint64_t)style});
        snw_clip *travelling = make_walk(&walker, false);
        snw_clip *in_place = make_walk(&walker, true);
        expect_point(velocity_of(snw_clip_extract_root_motion(travelling, 0, 0, NULL)), 0, 0, 0.9f, 1e-3);
        expect_point(velocity_of(snw_clip_extract_root_motion(in_place, 0, 0, NULL)), 0, 0, 0.9f, 0.01);
        expect_point(velocity_of(travelling), 0, 0, 0.9f, 1e-3);
        expect_point(velocity_of(in_place), 0, 0, 0.9f, 0.01);
        snw_skeleton_destroy(walker.skeleton);
    }
}

TEST(a_clip_that_stands_still_or_has_no_length_has_none) {
    snw_skeleton *body = make_body(NULL);
    expect_point(velocity_of(make_spin(body, ARM, turn('z', 0), turn('z', 80), 1)), 0, 0, 0, 0);
    expect_point(velocity_of(snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = body), NULL)), 0, 0, 0, 0);
    assert_int_equal(snw_clip_velocity(NULL, &(snw_vec3){0}, NULL), SNW_ERROR_ARGUMENT);
    snw_skeleton_destroy(body);
}

TEST(a_walk_in_an_arc_has_the_velocity_with_which_it_sets_out) {
    snw_root_key keys[65];
    for (int32_t k = 0; k < COUNT(keys); k++) {
        float angle = SNW_PI * (float)k / 64;
        keys[k] = (snw_root_key){angle, {{1 - snw_cos(angle), 0, snw_sin(angle)}, angle}};
    }
    snw_skeleton *body = make_body(NULL);
    snw_clip *arc = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = body, .duration = SNW_PI, .root_keys = keys, .root_key_count = 65), NULL);
    expect_point(velocity_of(arc), 0, 0, 1, 2e-3);
    snw_skeleton_destroy(body);
}

static snw_model *model_of(const biped *walker) {
    return snw_model_create(SNW_DESC(snw_model_desc, .skeleton = walker->skeleton), NULL);
}

// A matched blend of the one walk, which is asked for 1.8 m/s.
static snw_graph *make_matched_walk(const biped *walker, bool in_place, snw_value velocity) {
    snw_model *rig = model_of(walker);
    snw_clip *clip = make_walk(walker, in_place);
    snw_graph_builder *b = snw_graph_builder_create(rig, NULL, NULL);
    snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = "walk", .clip = clip, .velocity = velocity,
                                   .root_motion = in_place ? NULL : walker->names[0]));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "speed", .value = {1.8f, 0, 0}));
    int32_t move = snw_graph_add_node(
        b, snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base")),
        SNW_DESC(snw_node_desc, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed", .match_speed = true));
    snw_graph_add_node(b, move, SNW_DESC(snw_node_desc, .clip = "walk", .is_at_own_speed = true));
    snw_clip_destroy(clip);
    snw_model_destroy(rig);
    snw_error error;
    return expect_made(snw_graph_build(b, &error), &error);
}

typedef struct progress {
    float phase;
    float travel;
} progress;

static progress play_for(const snw_graph *graph, float seconds) {
    snw_world *world = snw_world_create(NULL, NULL);
    snw_instance hero = snw_spawn(world, graph, NULL);
    expect_ok(snw_world_update(world, seconds));
    snw_machine_status status;
    snw_motion motion;
    expect_ok(snw_get_layer(world, hero, 0, &status));
    expect_ok(snw_get_root_motion(world, hero, &motion));
    snw_world_destroy(world);
    return (progress){status.phase, motion.translation.z};
}

TEST(a_walk_in_place_keeps_its_pace_in_a_pack_and_takes_a_given_one) {
    biped walker;
    make_biped(&walker, (biped_style){0});
    snw_graph *graph = make_matched_walk(&walker, true, (snw_value){0});
    size_t size = snw_graph_pack(graph, NULL, 0);
    void *bytes = malloc(size);
    snw_graph_pack(graph, bytes, size);
    snw_graph *unpacked = snw_graph_unpack(bytes, size, NULL, NULL);
    expect_near(play_for(unpacked, 0.25f).phase, 0.5, 0.005);
    expect_near(play_for(unpacked, 0.25f).travel, 0, 0);

    snw_graph *given = make_matched_walk(&walker, true, (snw_value)SNW_LITERAL(0, 0, 0.6f));
    expect_near(play_for(given, 0.25f).phase, 0.75, 1e-4);
    free(bytes);
    snw_graph_destroy(given);
    snw_graph_destroy(unpacked);
    snw_graph_destroy(graph);
    snw_skeleton_destroy(walker.skeleton);
}

TEST(a_smaller_rig_takes_quicker_steps_to_go_as_fast) {
    biped walker, child;
    make_biped(&walker, (biped_style){0});
    make_biped(&child, (biped_style){.convention = UNREAL, .unit = 0.5f});
    snw_model *onto = model_of(&child);
    for (int variant = 0; variant < 3; variant++) {
        snw_value velocity = {.literal = {0, 0, 0.9f}, .is_literal = variant == 2};
        snw_graph *graph = make_matched_walk(&walker, variant > 0, velocity);
        snw_error error;
        snw_graph *small = expect_made(snw_graph_retarget(graph, onto, NULL, NULL, &error), &error);
        expect_near(play_for(small, 0.125f).phase, 0.5, 0.01);
        expect_near(play_for(small, 1).travel, variant > 0 ? 0 : 1.8, 0.02);
        snw_graph_destroy(small);
        snw_graph_destroy(graph);
    }
    snw_model_destroy(onto);
    snw_skeleton_destroy(child.skeleton);
    snw_skeleton_destroy(walker.skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_has_one_velocity_in_its_root_in_its_hips_or_in_its_feet),
        cmocka_unit_test(a_clip_that_stands_still_or_has_no_length_has_none),
        cmocka_unit_test(a_walk_in_an_arc_has_the_velocity_with_which_it_sets_out),
        cmocka_unit_test(a_walk_in_place_keeps_its_pace_in_a_pack_and_takes_a_given_one),
        cmocka_unit_test(a_smaller_rig_takes_quicker_steps_to_go_as_fast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
