// Every window that opens must close, or a game's hit box stays on: also across loads and hot reloads.
#include "world/worlds.h"

#include "support/stage.h"

// The window is open from 0.2 s to 0.6 s of the state.
static void build_swing(const char *state, const char *window) {
    begin_graph();
    add_clip(.name = "swing", .seconds = 1, .events = {{window, 0.2f, 0.4f}});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = state, .clip = "swing");
    add_node(base, .name = "idle", .clip = "zero");
    expect_made(build(), &stage.error);
}

static void start_in_window(void) {
    build_swing("attack", "hit");
    start();
    run(0.3f);
    assert_int_equal(stage.open_windows, 1);
}

static int32_t count_open_windows(void) {
    int32_t count;
    snw_get_open_windows(stage.world, stage.hero, NULL, 0, &count);
    return count;
}

static void reload(const char *state, const char *window) {
    test_stage playing = stage;
    stage = (test_stage){.graph = NULL};
    build_swing(state, window);
    expect_ok(snw_world_replace_graph(playing.world, playing.graph, stage.graph, NULL));
    stage.world = playing.world;
    stage.hero = playing.hero;
    stage.open_windows = playing.open_windows;
    snw_graph_destroy(playing.graph);
    snw_report_destroy(playing.report);
    snw_skeleton_destroy(playing.skeleton);
}

TEST(a_window_that_a_reload_keeps_closes_at_its_end) {
    start_in_window();
    reload("attack", "hit");
    run(0.1f);
    assert_string_equal(stage.log, "");
    run(0.3f);
    assert_string_equal(stage.log, "]hit");
}

TEST(a_window_that_a_reload_renames_closes_under_its_old_name) {
    start_in_window();
    reload("attack", "strike");
    reload("attack", "strike");
    run(0.5f);
    assert_string_equal(stage.log, "]hit");
}

TEST(a_window_closes_when_a_reload_takes_its_state_away) {
    start_in_window();
    reload("slash", "hit");
    run(0.1f);
    expect_text(stage.log, "]hit");
    assert_int_equal(stage.open_windows, count_open_windows());
}

TEST(a_load_closes_the_windows_that_it_leaves_even_for_a_sleeper) {
    build_swing("attack", "hit");
    start();
    run(0.1f);
    uint8_t saved[1024];
    size_t size = snw_save_state(stage.world, stage.hero, saved, sizeof saved);
    run(0.2f);
    expect_ok(snw_load_state(stage.world, stage.hero, saved, size, NULL));
    expect_ok(snw_set_asleep(stage.world, stage.hero, true));
    expect_ok(snw_world_update(stage.world, 0.05f));
    expect_ok(snw_set_asleep(stage.world, stage.hero, false));
    run(0.05f);
    assert_string_equal(stage.log, "]hit");
    run(0.1f);
    assert_string_equal(stage.log, "[hit");
}

TEST(a_state_saved_among_five_fades_closes_all_its_windows) {
    start_in_window();
    for (int i = 0; i < 4; i++) {
        restart("attack", 5);
        run(i < 3 ? 0.05f : 0.01f);
    }
    uint8_t saved[4096];
    size_t size = snw_save_state(stage.world, stage.hero, saved, sizeof saved);
    expect_ok(snw_load_state(stage.world, stage.hero, saved, size, NULL));
    play("idle", 0);
    run(0.01f);
    assert_int_equal(stage.open_windows, 0);
}

TEST(after_a_restore_the_game_can_ask_and_the_replay_fires_nothing_extra) {
    start_in_window();
    static snapshot kept;
    take_snapshot(stage.world, &kept);
    run(0.5f);
    assert_string_equal(stage.log, "]hit");
    assert_int_equal(count_open_windows(), 0);

    expect_restored(stage.world, &kept);
    snw_event open;
    int32_t count;
    assert_int_equal(snw_get_open_windows(stage.world, stage.hero, NULL, 0, &count), SNW_ERROR_FULL);
    expect_ok(snw_get_open_windows(stage.world, stage.hero, &open, 1, &count));
    assert_int_equal(count, 1);
    assert_string_equal(open.name, "hit");
    assert_int_equal(open.instance.id, stage.hero.id);
    assert_int_equal(open.state, state_named("attack"));
    expect_near(open.weight, 1, 0);
    run(0.5f);
    assert_string_equal(stage.log, "]hit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_that_a_reload_keeps_closes_at_its_end),
        cmocka_unit_test(a_window_that_a_reload_renames_closes_under_its_old_name),
        cmocka_unit_test(a_window_closes_when_a_reload_takes_its_state_away),
        cmocka_unit_test(a_load_closes_the_windows_that_it_leaves_even_for_a_sleeper),
        cmocka_unit_test(a_state_saved_among_five_fades_closes_all_its_windows),
        cmocka_unit_test(after_a_restore_the_game_can_ask_and_the_replay_fires_nothing_extra),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
