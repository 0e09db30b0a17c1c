#include "support/stage.h"

static void start_poses(void) {
    begin_graph();
    add_param(.name = "which");
    int32_t base = add_layer(.name = "base");
    int32_t pick = add_node(base, .name = "pick", .kind = SNW_NODE_SELECT, .x = "which");
    add_node(pick, .clip = "zero");
    add_node(pick, .clip = "one");
    add_node(pick, .clip = "up");
    start();
}

static snw_vec3 pose_on_entering_with(float which) {
    set("which", which);
    restart("pick", 0);
    return run(0.1f);
}

TEST(the_index_is_rounded_and_clamped) {
    start_poses();
    expect_point(pose_on_entering_with(-3), 0, 0, 0, CLOSE);
    expect_point(pose_on_entering_with(0.4f), 0, 0, 0, CLOSE);
    expect_point(pose_on_entering_with(0.6f), 1, 0, 0, CLOSE);
    expect_point(pose_on_entering_with(2), 0, 1, 0, CLOSE);
    expect_point(pose_on_entering_with(1e9f), 0, 1, 0, CLOSE);
    expect_near(snw_graph_param_data(stage.graph, 0)->high, 2, 0);
}

TEST(each_entry_keeps_the_choice_that_it_was_entered_with) {
    start_poses();
    set("which", 1); // before the first update, so it counts for the first state
    expect_point(run(0.1f), 1, 0, 0, CLOSE);
    set("which", 2);
    expect_point(run(3), 1, 0, 0, CLOSE);
    restart("pick", 1);
    expect_point(run(0.25f), 0.75f, 0.25f, 0, CLOSE);
}

TEST(only_the_chosen_option_fires_moves_the_root_and_gives_the_phase) {
    begin_graph();
    add_param(.name = "which", .value = {1, 0, 0});
    add_clip(.name = "jab", .to = {1, 0, 0}, .seconds = 1, .moves_root = true, .events = {{"jab", 0.5f, 0}});
    add_clip(.name = "lunge", .to = {0, 0, 3}, .seconds = 2, .moves_root = true, .events = {{"lunge", 0.5f, 0}});
    int32_t base = add_layer(.name = "base");
    int32_t attack = add_node(base, .name = "attack", .kind = SNW_NODE_SELECT, .x = "which");
    add_node(attack, .clip = "jab", .playback = SNW_ONCE);
    add_node(attack, .clip = "lunge", .playback = SNW_ONCE);
    add_node(base, .name = "idle");
    add_transition(base, .from = "attack", .to = "idle", .at = SNW_LITERAL(1, 0, 0));
    start();
    run(3);
    assert_string_equal(stage.log, ">attack .lunge !attack <attack >idle");
    expect_near(event_named("idle", SNW_EVENT_ENTERED).time, 2, 1e-6);
    expect_point(stage.motion.translation, 0, 0, 3, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_is_rounded_and_clamped),
        cmocka_unit_test(each_entry_keeps_the_choice_that_it_was_entered_with),
        cmocka_unit_test(only_the_chosen_option_fires_moves_the_root_and_gives_the_phase),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
