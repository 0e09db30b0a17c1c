// Blend spaces whose points lie at their clips' speeds, and that match their parameters'.
#include "support/stage.h"

#define AUTO .is_at_own_speed = true

// "walk" goes at 1 m/s in cycles of a second, and "run" at 4 m/s in half that. Returns the base.
static int32_t begin_gaits(void) {
    begin_graph();
    add_param(.name = "speed");
    add_param(.name = "side");
    add_clip(.name = "idle", .seconds = 4, .events = {{"breath", 2, 0}});
    add_clip(.name = "walk", .to = {0, 0, 1}, .seconds = 1, .moves_root = true, .markers = {{"l", 0}, {"r", 0.5f}});
    add_clip(.name = "run", .to = {0, 0, 2}, .seconds = 0.5f, .moves_root = true, .markers = {{"l", 0}, {"r", 0.25f}});
    return add_layer(.name = "base");
}

static int32_t add_line(int32_t parent, bool match_speed) {
    int32_t line = add_node(parent, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed", .match_speed = match_speed);
    add_node(line, .clip = "idle", AUTO, .sync = SNW_NO);
    add_node(line, .clip = "walk", AUTO);
    add_node(line, .clip = "run", AUTO);
    return line;
}

static snw_vec3 velocity_at(float side, float speed) {
    set("side", side);
    set("speed", speed);
    run_in_steps(2, 9);
    return snw_vec3_scale(stage.motion.translation, 0.5f);
}

static void expect_to_match(void) {
    const float speeds[] = {0, 0.3f, 1, 2.5f, 4, 7};
    for (int32_t i = 0; i < COUNT(speeds); i++)
        expect_point(velocity_at(0, speeds[i]), 0, 0, speeds[i], CLOSE);
}

TEST(a_point_lies_at_its_clips_speed) {
    add_line(begin_gaits(), false);
    start();
    expect_point(velocity_at(0, 1), 0, 0, 1, CLOSE);
    expect_point(velocity_at(0, 2.5f), 0, 0, 1.5f / 0.75f, CLOSE); // half of each one's way, in the mean time
    expect_point(velocity_at(0, 9), 0, 0, 4, CLOSE);
    expect_near(snw_graph_param_data(stage.graph, 0)->high, 4, CLOSE);
}

TEST(a_matched_space_travels_at_its_parameter_between_its_points_and_beyond) {
    add_line(begin_gaits(), true);
    start();
    expect_to_match();
    expect_point(velocity_at(0, -2), 0, 0, 0, 0);
}

TEST(points_that_are_numbers_need_not_be_right) {
    int32_t line = add_node(begin_gaits(), .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed", .match_speed = true);
    add_node(line, .clip = "walk", .at = {-2}, .speed = SNW_LITERAL(-1, 0, 0));
    add_node(line, .clip = "idle", .at = {0}, .sync = SNW_NO);
    add_node(line, .clip = "walk", .at = {2}, .speed = SNW_LITERAL(1.5f, 0, 0));
    add_node(line, .clip = "run", .at = {3}, .sync = SNW_NO);
    start();
    expect_to_match();
    expect_point(velocity_at(0, -1.5f), 0, 0, -1.5f, CLOSE);
}

TEST(an_idle_with_its_own_clock_keeps_its_pace) {
    int32_t line = add_node(begin_gaits(), .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed", .match_speed = true);
    add_node(line, .clip = "idle", .at = {0}, .sync = SNW_NO);
    add_node(line, .clip = "walk", .at = {3});
    start();
    set("speed", 1);
    run(3);
    expect_near(event_named("breath", SNW_EVENT_INSTANT).time, 2, 1e-4);
}

TEST(two_matched_spaces_may_be_in_sync) {
    int32_t both = add_node(begin_gaits(), .name = "both", .kind = SNW_NODE_LERP, .sync = SNW_YES,
                            .weight = SNW_LITERAL(0.3f, 0, 0));
    for (int32_t i = 0; i < 2; i++)
        add_node(add_node(both, .kind = SNW_NODE_BLEND1D, .x = "speed", .match_speed = true),
                 .clip = i ? "run" : "walk", AUTO);
    start();
    expect_to_match();
}

TEST(slow_motion_is_on_top_of_the_match) {
    add_line(begin_gaits(), true);
    start();
    expect_ok(snw_set_speed(stage.world, stage.hero, SNW_NONE, 0.5f));
    expect_point(velocity_at(0, 3), 0, 0, 1.5f, CLOSE);
}

TEST(a_plane_matches_the_direction_too) {
    int32_t base = begin_gaits();
    add_clip(.name = "left", .to = {1.6f, 0, 0}, .seconds = 2, .moves_root = true);
    add_clip(.name = "right", .to = {-0.6f, 0, 0}, .seconds = 0.6f, .moves_root = true);
    int32_t plane =
        add_node(base, .name = "move", .kind = SNW_NODE_BLEND2D, .x = "side", .y = "speed", .match_speed = true);
    add_node(plane, .clip = "idle", AUTO, .sync = SNW_NO);
    add_node(plane, .clip = "left", AUTO);
    add_node(plane, .clip = "right", AUTO);
    add_node(plane, .clip = "run", AUTO);
    add_node(plane, .clip = "walk", AUTO, .speed = SNW_LITERAL(-1, 0, 0));
    start();
    for (int32_t degrees = 0; degrees < 360; degrees += 25) {
        for (int32_t i = 0; i < 3; i++) {
            float speed = 0.4f + 2.5f * (float)i;
            snw_vec3 wanted = snw_quat_rotate(turn('y', (float)degrees), snw_vec3_make(0, 0, speed));
            expect_point(velocity_at(wanted.x, wanted.z), wanted.x, 0, wanted.z, 0.005 * speed);
        }
    }
}

TEST(each_set_has_its_own_points) {
    int32_t base = begin_gaits();
    add_clip(.name = "limp", .to = {0, 0, 1}, .seconds = 2, .moves_root = true);
    add_set("hurt", {"walk", "limp"}, {"run", "walk"});
    add_line(base, false);
    start();
    expect_ok(snw_use_set(stage.world, stage.hero, snw_id_of("hurt"), 0));
    expect_point(velocity_at(0, 0.5f), 0, 0, 0.5f, CLOSE);
    expect_point(velocity_at(0, 1), 0, 0, 1, CLOSE);
}

TEST(a_set_from_a_library_is_matched_even_if_two_of_its_clips_go_as_fast) {
    add_line(begin_gaits(), true);
    start();
    add_library("more", &(slide){.name = "run", .to = {0, 0, 3}, .seconds = 3, .moves_root = true}, 1);
    expect_ok(snw_world_add_set(stage.world, stage.graph, "more", SNW_DESC(snw_set_desc, .name = "tired"), NULL));
    expect_ok(snw_use_set(stage.world, stage.hero, snw_id_of("tired"), 0));
    expect_to_match();
}

static void start_large(bool match_speed) {
    add_line(begin_gaits(), match_speed);
    const snw_joint_proportions large = {.joint = "Hips", .size = 2};
    snw_graph_add_proportions(stage.builder,
                              SNW_DESC(snw_proportions_desc, .name = "large", .joints = &large, .joint_count = 1));
    start();
    velocity_at(0, 2);
    expect_ok(snw_use_proportions(stage.world, stage.hero, snw_id_of("large")));
}

TEST(a_larger_body_walks_where_a_smaller_one_runs) {
    start_large(false);
    expect_point(velocity_at(0, 2), 0, 0, 2, CLOSE);
    expect_point(velocity_at(0, 8), 0, 0, 8, CLOSE);
    start_large(true);
    expect_to_match();
}

TEST(a_saved_state_goes_on_at_the_same_speed) {
    add_line(begin_gaits(), true);
    start();
    velocity_at(0, 6);
    uint8_t saved[4096];
    size_t size = snw_save_state(stage.world, stage.hero, saved, sizeof saved);
    start();
    expect_ok(snw_load_state(stage.world, stage.hero, saved, size, NULL));
    run(1);
    expect_point(stage.motion.translation, 0, 0, 6, CLOSE);
}

static void expect_fault(const char *message) {
    assert_null(build());
    expect_text(stage.error.message, message);
}

TEST(faults) {
    add_node(add_line(begin_gaits(), false), .clip = "zero", AUTO);
    expect_fault("point 0 travels as fast, at 0");
    add_node(add_line(begin_gaits(), false), .kind = SNW_NODE_EMPTY, AUTO);
    expect_fault("only a clip");
    add_node(add_line(begin_gaits(), false), .clip = "run", .speed = SNW_PARAM("side"), AUTO);
    expect_fault("only a clip");
    add_node(begin_gaits(), .name = "walk", .clip = "walk", AUTO);
    expect_fault("only a point of a blend space");
    add_node(begin_gaits(), .name = "walk", .clip = "walk", .match_speed = true);
    expect_fault("only a blend space");
    add_node(add_node(begin_gaits(), .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed", .match_speed = true,
                      .phase = SNW_PARAM("side")),
             .clip = "walk");
    expect_fault("no speed to change");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_lies_at_its_clips_speed),
        cmocka_unit_test(a_matched_space_travels_at_its_parameter_between_its_points_and_beyond),
        cmocka_unit_test(points_that_are_numbers_need_not_be_right),
        cmocka_unit_test(an_idle_with_its_own_clock_keeps_its_pace),
        cmocka_unit_test(two_matched_spaces_may_be_in_sync),
        cmocka_unit_test(slow_motion_is_on_top_of_the_match),
        cmocka_unit_test(a_plane_matches_the_direction_too),
        cmocka_unit_test(each_set_has_its_own_points),
        cmocka_unit_test(a_set_from_a_library_is_matched_even_if_two_of_its_clips_go_as_fast),
        cmocka_unit_test(a_larger_body_walks_where_a_smaller_one_runs),
        cmocka_unit_test(a_saved_state_goes_on_at_the_same_speed),
        cmocka_unit_test(faults),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
