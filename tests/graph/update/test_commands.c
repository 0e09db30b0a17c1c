// What a program can tell an instance between updates.
#include "support/stage.h"

static void start_two_layers(void) {
    begin_graph();
    add_param(.name = "rate", .value = {1, 0, 0});
    int32_t base = add_layer(.name = "base", .speed = SNW_PARAM("rate"));
    add_node(base, .name = "z", .clip = "z");
    add_node(base, .name = "x", .clip = "x", .speed = SNW_LITERAL(0.5f, 0, 0));
    add_node(base, .name = "up", .clip = "up");
    int32_t inner = add_node(base, .name = "m", .kind = SNW_NODE_MACHINE);
    add_node(inner, .name = "x", .clip = "x");
    add_node(inner, .name = "up", .clip = "up");
    int32_t upper = add_layer(.name = "upper", .weight = SNW_LITERAL(0, 0, 0));
    add_node(upper, .name = "wave", .clip = "z");
    add_node(upper, .name = "point", .clip = "x");
    start();
    run(0.5f);
}

TEST(playing_the_current_state_does_nothing_and_restarting_it_enters_it_again) {
    start_two_layers();
    play("z", 0);
    expect_point(run(0.25f), 0, 0, 0.75f, CLOSE);
    assert_string_equal(stage.log, "");
    restart("z", 0);
    expect_point(run(0.25f), 0, 0, 0.25f, CLOSE);
    assert_string_equal(stage.log, "<z >z");
    assert_int_equal(layer_status(0).cause, SNW_CAUSE_RESTART);
}

TEST(a_queue_waits_for_the_end_of_the_cycle) {
    start_two_layers();
    queue("up", 1);
    expect_point(run_in_steps(1.25f, 2), 0, 0, 1.75f, CLOSE);
    assert_int_equal(layer_status(0).queued, state_named("up"));
    expect_point(run(0.5f), 0, 0.25f, 0.75f * 0.25f, CLOSE);
    snw_machine_status status = layer_status(0);
    assert_int_equal(status.cause, SNW_CAUSE_QUEUE);
    assert_int_equal(status.previous, state_named("z"));
    assert_int_equal(status.queued, SNW_NONE);
}

TEST(another_change_of_state_cancels_a_queue) {
    start_two_layers();
    queue("up", 0);
    play("x", 0);
    run(10);
    assert_true(is_current("x"));
}

TEST(queuing_a_nested_state_waits_in_its_own_machine_if_that_is_playing) {
    start_two_layers();
    play("m", 0);
    run(0.5f);
    queue("m/up", 0);
    run(1);
    assert_string_equal(stage.log, "<m/x >m/up");
    expect_near(event_named("m/up", SNW_EVENT_ENTERED).time, 0.5, 1e-6);
}

TEST(of_too_many_commands_the_latest_for_each_layer_and_the_last_cut_stand) {
    start_two_layers();
    play("point", 0);
    play("up", 0);
    for (int32_t i = 0; i < 40; i++)
        restart("x", 1);
    play("m", 1);
    run(0);
    assert_true(is_current("point"));
    assert_true(is_current("m"));
    expect_near(weight_of("up"), 1, 0);
}

TEST(the_speeds_of_the_instance_and_of_a_layer_multiply_and_scale_fades) {
    start_two_layers();
    expect_ok(snw_set_speed(stage.world, stage.hero, SNW_ALL_LAYERS, 2));
    expect_ok(snw_set_speed(stage.world, stage.hero, 0, 3));
    set("rate", 0.25f);
    expect_point(run(0.25f), 0, 0, 0.5f + 0.375f, CLOSE);
    expect_near(layer_status(1).phase, 0.5, 1e-6);
    play("up", 1);
    expect_near(run(0.5f).y, 0.75, CLOSE);
}

TEST(a_seek_is_in_the_seconds_of_the_clip_and_for_one_layer_or_all) {
    start_two_layers();
    play("x", 0);
    run(0);
    expect_ok(snw_seek(stage.world, stage.hero, 0, 0.75f));
    expect_near(layer_status(0).phase, 0.75, 1e-6);
    expect_near(layer_status(1).phase, 0.25, 1e-6);
    play("m", 0);
    run(0);
    expect_ok(snw_seek(stage.world, stage.hero, SNW_ALL_LAYERS, 1.25f));
    expect_point(run(0), 0.25f, 0, 0, CLOSE);
    expect_near(layer_status(1).phase, 0.625, 1e-6);
}

TEST(a_seek_before_the_first_update_holds) {
    start_two_layers();
    start();
    expect_ok(snw_seek(stage.world, stage.hero, 0, 1));
    set("rate", 2);
    expect_point(run(0.25f), 0, 0, 1.5f, CLOSE);
}

TEST(a_wrong_command_or_value_is_refused) {
    start_two_layers();
    int32_t state_count = snw_graph_data(stage.graph)->state_count;
    assert_int_equal(snw_play(stage.world, stage.hero, state_count, 0), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_play(stage.world, stage.hero, SNW_NONE, 0), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_restart(stage.world, stage.hero, 1, -1), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_queue(stage.world, stage.hero, 1, NAN), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_set_float(stage.world, stage.hero, 0, NAN), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_set_bool(stage.world, stage.hero, 0, false), SNW_ERROR_ARGUMENT);
    expect_point(run(2.25f), 0, 0, 0.75f, CLOSE);
}

TEST(a_state_that_is_sought_back_from_its_end_finishes_again) {
    begin_graph();
    add_node(add_layer(.name = "base"), .name = "once", .clip = "x", .playback = SNW_ONCE);
    start();
    run(2);
    expect_ok(snw_seek(stage.world, stage.hero, 0, 0.75f));
    run(1);
    expect_near(event_named("once", SNW_EVENT_FINISHED).time, 0.25, 1e-6);
}

TEST(no_number_of_commands_to_one_machine_undoes_those_to_others) {
    static const char *const sides[2][2] = {{"a0", "a1"}, {"b0", "b1"}};
    begin_graph();
    int32_t lerp = add_node(add_layer(.name = "base"), .name = "s", .kind = SNW_NODE_LERP);
    for (int side = 0; side < 2; side++) {
        int32_t machine = add_node(lerp, .kind = SNW_NODE_MACHINE);
        add_node(machine, .name = sides[side][0], .clip = "x");
        add_node(machine, .name = sides[side][1], .clip = "x");
    }
    int32_t upper = add_layer(.name = "upper");
    add_node(upper, .name = "c0", .clip = "z");
    add_node(upper, .name = "c1", .clip = "z");
    start();
    play("s/a1", 0.1f);
    queue("s/a0", 0);
    play("c1", 0.1f);
    for (int i = 0; i < 100; i++)
        restart(i % 2 ? "s/b1" : "s/b0", 0.1f);
    run(0.5f);
    assert_true(is_current("s/a1") && is_current("s/b1") && is_current("c1"));
    assert_int_equal(machine_status("s/a1").queued, state_named("s/a0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(playing_the_current_state_does_nothing_and_restarting_it_enters_it_again),
        cmocka_unit_test(a_queue_waits_for_the_end_of_the_cycle),
        cmocka_unit_test(another_change_of_state_cancels_a_queue),
        cmocka_unit_test(queuing_a_nested_state_waits_in_its_own_machine_if_that_is_playing),
        cmocka_unit_test(of_too_many_commands_the_latest_for_each_layer_and_the_last_cut_stand),
        cmocka_unit_test(the_speeds_of_the_instance_and_of_a_layer_multiply_and_scale_fades),
        cmocka_unit_test(a_seek_is_in_the_seconds_of_the_clip_and_for_one_layer_or_all),
        cmocka_unit_test(a_seek_before_the_first_update_holds),
        cmocka_unit_test(a_wrong_command_or_value_is_refused),
        cmocka_unit_test(a_state_that_is_sought_back_from_its_end_finishes_again),
        cmocka_unit_test(no_number_of_commands_to_one_machine_undoes_those_to_others),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
