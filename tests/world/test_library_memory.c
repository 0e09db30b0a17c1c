// What libraries and sets allocate, and when.
#include "support/stage.h"

static counter memory;

static void start_in_counted_world(void) {
    begin_graph();
    add_clip(.name = "guard", .seconds = 1, .events = {{"block", 0, 1}});
    add_node(add_layer(.name = "base"), .name = "stand", .clip = "zero");
    add_node(add_layer(.name = "top"), .name = "free", .kind = SNW_NODE_SLOT, .slot = "all");
    expect_made(build(), &stage.error);
    counter_start(&memory, 0);
    stage.world = snw_world_create(SNW_DESC(snw_world_desc, .allocator = &memory.allocator, .max_instances = 2), NULL);
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
    run(0);
}

// Any graph can serve as a library, even its own.
static snw_status add_library_and_set(void) {
    snw_status status = snw_world_add_library(stage.world, "more", stage.graph, NULL);
    if (status != SNW_OK)
        return status;
    return snw_world_add_set(
        stage.world, stage.graph, "more",
        SNW_DESC(snw_set_desc, .name = "other", .swaps = &(snw_clip_swap){"zero", "one"}, .swap_count = 1), NULL);
}

static void act_and_remove_library(void) {
    long made = memory.made;
    expect_ok(snw_use_set(stage.world, stage.hero, snw_id_of("other"), 0.2f));
    expect_ok(snw_play_shot(
        stage.world, stage.hero, (snw_slot){0},
        SNW_DESC(snw_shot_desc, .clip = snw_world_find_clip(stage.world, "more", "guard"), .fade_in = 0.2f)));
    expect_point(run(0.1f), 0.25f, 0, 0, CLOSE);
    expect_ok(snw_world_remove_library(stage.world, "more", NULL));
    expect_point(run(0.1f), 0, 0, 0, CLOSE);
    assert_int_equal(stage.open_windows, 0);
    assert_int_equal(memory.made, made);
}

TEST(only_adding_allocates_and_loading_levels_does_not_grow_a_world) {
    start_in_counted_world();
    size_t after_first = 0;
    for (int level = 0; level < 50; level++) {
        expect_ok(add_library_and_set());
        act_and_remove_library();
        if (level == 0)
            after_first = memory.live_bytes;
    }
    assert_int_equal(memory.live_bytes, after_first);
}

TEST(each_allocation_can_fail_and_leave_the_world_running) {
    for (long failing = 1;; failing++) {
        start_in_counted_world();
        memory.fail_at = memory.made + failing;
        snw_status status = add_library_and_set();
        bool has_failed = memory.made >= memory.fail_at;
        assert_int_equal(status, has_failed ? SNW_ERROR_MEMORY : SNW_OK);
        memory.fail_at = 0;
        snw_world_remove_library(stage.world, "more", NULL);
        expect_ok(add_library_and_set());
        act_and_remove_library();
        clear_stage(NULL);
        assert_int_equal(memory.live, 0);
        if (!has_failed)
            return;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_adding_allocates_and_loading_levels_does_not_grow_a_world),
        cmocka_unit_test(each_allocation_can_fail_and_leave_the_world_running),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
