// The time of one clip: how it loops, and how fast it runs.
#include "support/stage.h"

static void start_clip(const char *clip, snw_playback playback, float speed) {
    add_param(.name = "speed", .value = {speed, 0, 0});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "only", .clip = clip, .playback = playback, .speed = SNW_PARAM("speed"));
    start();
}

TEST(a_loop_wraps_and_never_finishes) {
    begin_graph();
    start_clip("z", SNW_LOOP, 1);
    expect_point(run(1.5f), 0, 0, 1.5f, CLOSE);
    expect_point(run(1), 0, 0, 0.5f, CLOSE);
    expect_near(layer_status(0).phase, 0.25, 1e-6);
    assert_string_equal(stage.log, "");
}

TEST(a_clip_that_plays_once_holds_its_end_and_finishes_once) {
    begin_graph();
    start_clip("x", SNW_ONCE, 1);
    run(0.75f);
    expect_point(run(0.75f), 1, 0, 0, CLOSE);
    expect_near(event_named("only", SNW_EVENT_FINISHED).time, 0.25, 1e-6);
    expect_point(run(5), 1, 0, 0, CLOSE);
    assert_string_equal(stage.log, "");

    set("speed", -1); // the time that it stood still is not owed
    expect_point(run(0.25f), 0.75f, 0, 0, CLOSE);
}

TEST(a_ping_pong_turns_at_each_end) {
    begin_graph();
    start_clip("x", SNW_PING_PONG, 1);
    expect_point(run_in_steps(1.25f, 4), 0.75f, 0, 0, CLOSE);
    expect_point(run(1), 0.25f, 0, 0, CLOSE);
}

TEST(an_intro_plays_only_once) {
    begin_graph();
    add_clip(.name = "wind_up", .to = {2, 0, 0}, .seconds = 2, .loop_start = 1.5f, .events = {{"intro", 1, 0}});
    start_clip("wind_up", SNW_LOOP, 1);
    expect_point(run(1.25f), 1.25f, 0, 0, CLOSE);
    assert_string_equal(stage.log, ">only .intro");
    expect_point(run(1), 1.75f, 0, 0, CLOSE);
    expect_point(run(5.125f), 1.875f, 0, 0, CLOSE);
    assert_string_equal(stage.log, "");
}

TEST(a_negative_speed_starts_from_the_end) {
    begin_graph();
    start_clip("z", SNW_ONCE, -2);
    expect_point(run(0.25f), 0, 0, 1.5f, CLOSE);
    expect_near(layer_status(0).phase, 0.25, 1e-6);
    expect_point(run(1), 0, 0, 0, CLOSE);
    assert_string_equal(stage.log, "!only");
}

TEST(a_pause_keeps_the_place_and_the_direction) {
    begin_graph();
    start_clip("x", SNW_LOOP, -1);
    run(0.25f);
    set("speed", 0);
    expect_point(run(3.5f), 0.75f, 0, 0, CLOSE);
    expect_near(layer_status(0).phase, 0.25, 1e-6);
}

TEST(a_clip_of_no_length_is_a_pose_that_finishes_at_once) {
    begin_graph();
    add_clip(.name = "key", .from = {0, 0, 3});
    start_clip("key", SNW_LOOP, 1);
    expect_point(run(0.5f), 0, 0, 3, CLOSE);
    assert_string_equal(stage.log, ">only !only");
}

TEST(a_clock_is_exact_after_an_hour_of_frames) {
    begin_graph();
    start_clip("x", SNW_LOOP, 0.7f);
    for (int32_t frame = 0; frame < 60 * 3600 + 30; frame++)
        snw_world_update(stage.world, 1 / 60.0f);
    expect_near(layer_status(0).phase, 0.35, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_wraps_and_never_finishes),
        cmocka_unit_test(a_clip_that_plays_once_holds_its_end_and_finishes_once),
        cmocka_unit_test(a_ping_pong_turns_at_each_end),
        cmocka_unit_test(an_intro_plays_only_once),
        cmocka_unit_test(a_negative_speed_starts_from_the_end),
        cmocka_unit_test(a_pause_keeps_the_place_and_the_direction),
        cmocka_unit_test(a_clip_of_no_length_is_a_pose_that_finishes_at_once),
        cmocka_unit_test(a_clock_is_exact_after_an_hour_of_frames),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
