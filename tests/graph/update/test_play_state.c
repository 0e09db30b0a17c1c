// Playing a state from code, with all that a transition can do.
#include "support/stage.h"

#define play_state(name, ...) \
    expect_ok(snw_play_state(stage.world, stage.hero, state_named(name), SNW_DESC(snw_play_desc, __VA_ARGS__)))

static void start_with_states(void) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    static const char *const names[] = {"zero", "one", "up", "x", "z"};
    for (int32_t i = 0; i < COUNT(names); i++)
        add_node(base, .name = names[i], .clip = names[i]);
    start();
    run(0.25f);
}

TEST(it_starts_at_a_time_and_so_does_a_seek_after_a_play) {
    start_with_states();
    play_state("x", .start = 0.5f);
    expect_point(run(0.1f), 0.6f, 0, 0, CLOSE);
    play("z", 0.2f);
    expect_ok(snw_seek(stage.world, stage.hero, 0, 1));
    expect_point(run(0.1f), 0.35f, 0, 0.55f, CLOSE);
    play_state("z", .restart = true);
    expect_point(run(0.1f), 0, 0, 0.1f, CLOSE);
}

TEST(a_start_inside_a_window_opens_it) {
    begin_graph();
    add_clip(.name = "blow", .seconds = 1, .events = {{"step", 0.1f, 0}, {"hit", 0.25f, 0.5f}});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "zero", .clip = "zero");
    add_node(base, .name = "blow", .clip = "blow");
    start();
    run(0);
    play_state("blow", .start = 0.5f);
    run(0.1f);
    assert_string_equal(stage.log, "<zero >blow [hit");
}

TEST(it_takes_a_curve_and_a_sync) {
    start_with_states();
    play_state("one", .fade = 1, .curve = SNW_CURVE_SMOOTH);
    expect_point(run(0.25f), 0.15625f, 0, 0, CLOSE);
    play_state("z", .sync = true);
    expect_point(run(0), 0, 0, 0.5f, CLOSE);
}

TEST(a_machine_with_no_inertial_transition_can_fade_inertially_however_often) {
    start_with_states();
    play_state("one", .fade = 0.4f, .is_inertial = true);
    snw_vec3 last = run(0.1f);
    expect_point(last, 0.15625f, 0, 0, CLOSE);
    assert_int_equal(layer_status(0).count, 1);
    static const char *const order[] = {"up", "zero", "one"};
    for (int32_t frame = 0; frame < 60; frame++) {
        if (frame % 2 == 0)
            play_state(order[frame / 2 % 3], .fade = 0.4f, .is_inertial = true);
        snw_vec3 now = run(0.01f);
        assert_true(snw_vec3_distance(now, last) < 0.2f);
        last = now;
    }
    expect_point(run_in_steps(0.6f, 6), 1, 0, 0, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_starts_at_a_time_and_so_does_a_seek_after_a_play),
        cmocka_unit_test(a_start_inside_a_window_opens_it),
        cmocka_unit_test(it_takes_a_curve_and_a_sync),
        cmocka_unit_test(a_machine_with_no_inertial_transition_can_fade_inertially_however_often),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
