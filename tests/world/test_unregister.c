// Graphs that leave a world.
#include "worlds.h"

static snw_error error;

TEST(memory_is_flat_and_handles_stay_stale_over_many_levels) {
    enum { LEVELS = 100000 };
    counter memory;
    counter_start(&memory, 0);
    snw_graph *graphs[2] = {make_slider((slider){.layers = 1}), make_slider((slider){.layers = 2})};
    snw_world *world = make_world((snw_world_desc){.allocator = &memory.allocator, .max_instances = 4});
    snw_instance first = {0};
    snw_instance previous = {0};
    size_t settled_bytes = 0;
    for (int32_t level = 0; level < LEVELS; level++) {
        const snw_graph *graph = graphs[level % 2];
        expect_ok(snw_world_register(world, graph, 2, &error));
        snw_instance instance = spawn_one(world, graph);
        assert_null(snw_get_graph(world, first));
        assert_null(snw_get_graph(world, previous));
        expect_ok(snw_world_update(world, 0.1f));
        expect_ok(snw_world_unregister(world, graph, &error));
        previous = instance;
        if (level == 0) {
            first = instance;
            settled_bytes = memory.live_bytes;
        }
        assert_int_equal(memory.live_bytes, settled_bytes);
    }
    snw_world_destroy(world);
    assert_int_equal(memory.live, 0);
    snw_graph_destroy(graphs[0]);
    snw_graph_destroy(graphs[1]);
}

// Each level has another number of spawns, and the one with the most is not the last to leave.
TEST(no_handle_is_given_twice_whichever_graph_takes_the_place) {
    enum { LEVELS = 12, MOST_HANDLES = 200 };
    snw_graph *graphs[2] = {make_slider((slider){.layers = 1}), make_slider((slider){.layers = 2})};
    snw_world *world = make_world((snw_world_desc){0});
    snw_instance handles[MOST_HANDLES];
    int32_t count = 0;
    for (int32_t level = 0; level < LEVELS; level++) {
        const snw_graph *busy = graphs[level % 2];
        const snw_graph *quiet = graphs[1 - level % 2];
        handles[count++] = spawn_one(world, busy);
        handles[count++] = spawn_one(world, quiet);
        for (int32_t i = 0; i <= level; i++) {
            handles[count] = spawn_one(world, busy);
            expect_ok(snw_kill(world, handles[count++]));
        }
        handles[count++] = spawn_one(world, busy);
        handles[count++] = spawn_one(world, busy);
        expect_ok(snw_world_set_capacity(world, busy, 3, &error));
        expect_ok(snw_world_unregister(world, busy, &error));
        expect_ok(snw_world_unregister(world, quiet, &error));
    }
    for (int32_t i = 0; i < count; i++) {
        assert_int_equal(snw_kill(world, handles[i]), SNW_ERROR_STALE);
        for (int32_t earlier = 0; earlier < i; earlier++)
            assert_int_not_equal(handles[i].id, handles[earlier].id);
    }
    snw_world_destroy(world);
    snw_graph_destroy(graphs[0]);
    snw_graph_destroy(graphs[1]);
}

TEST(later_ranges_move_down_and_play_their_own_clips) {
    snw_graph *graphs[4];
    snw_instance instances[4];
    for (int i = 0; i < 4; i++)
        graphs[i] = make_slider((slider){.reach = (float)(i + 1)});
    snw_world *world = make_world((snw_world_desc){.max_instances = 3});
    for (int i = 0; i < 3; i++)
        instances[i] = spawn_sliding(world, graphs[i]);
    assert_int_equal(snw_get_index(world, instances[2]), 2);

    expect_ok(snw_world_unregister(world, graphs[0], &error));
    assert_int_equal(snw_world_counters(world)->instances, 2);
    assert_int_equal(snw_get_index(world, instances[0]), SNW_NONE);
    assert_int_equal(snw_get_index(world, instances[2]), 1);

    instances[3] = spawn_sliding(world, graphs[3]);
    snw_matrix joints[3 * BODY_JOINTS];
    expect_ok(snw_world_update(world, 0.25f));
    expect_ok(snw_world_evaluate(world, joints, COUNT(joints)));
    const snw_layout *layout = snw_world_layout(world);
    assert_int_equal(layout->range_count, 3);
    for (int i = 0; i < 3; i++) {
        const snw_range *range = &layout->ranges[i];
        assert_ptr_equal(range->graph, graphs[i + 1]);
        assert_int_equal(range->first_matrix, i * BODY_JOINTS);
        assert_int_equal(layout->instances[i].id, instances[i + 1].id);
        expect_near(snw_matrix_position(&joints[range->first_matrix + HIPS]).x, 0.25 * (i + 2), 1e-3);
    }
    snw_world_destroy(world);
    for (int i = 0; i < 4; i++)
        snw_graph_destroy(graphs[i]);
}

static void expect_names_to_outlast_the_graph(bool changes_capacity) {
    counter memory;
    counter_start(&memory, 0);
    snw_graph *graph = make_slider((slider){.allocator = &memory.allocator});
    snw_world *world = make_world((snw_world_desc){0});
    snw_instance instance = spawn_one(world, graph);
    snw_graph_destroy(graph);
    expect_ok(snw_world_update(world, 0.1f));
    if (changes_capacity)
        expect_ok(snw_world_set_capacity(world, graph, 1, &error));
    expect_ok(snw_world_unregister(world, graph, &error));

    assert_true(memory.live > 0);
    int32_t count;
    const snw_event *events = snw_world_events(world, &count, NULL);
    assert_int_equal(count, 1);
    assert_int_equal(events[0].instance.id, instance.id);
    assert_string_equal(events[0].name, "stand");

    expect_ok(snw_world_update(world, 0.1f));
    assert_int_equal(memory.live, 0);
    snw_world_destroy(world);
}

TEST(events_and_their_names_last_until_the_next_update) {
    expect_names_to_outlast_the_graph(false);
    expect_names_to_outlast_the_graph(true);
}

TEST(a_graph_without_events_is_let_go_at_once) {
    counter memory;
    counter_start(&memory, 0);
    snw_graph *graph = make_slider((slider){.allocator = &memory.allocator});
    snw_world *world = make_world((snw_world_desc){0});
    spawn_one(world, graph);
    snw_graph_destroy(graph);
    expect_ok(snw_world_update(world, 0.1f));
    expect_ok(snw_world_update(world, 0.1f));
    expect_ok(snw_world_unregister(world, graph, &error));
    assert_int_equal(memory.live, 0);
    snw_world_destroy(world);
}

TEST(a_world_that_is_full_of_graphs_has_room_once_one_leaves) {
    static snw_graph *graphs[SNW_MAX_GRAPHS + 1];
    snw_world *world = make_world((snw_world_desc){.max_instances = SNW_MAX_GRAPHS});
    for (int32_t i = 0; i < COUNT(graphs); i++)
        graphs[i] = make_slider((slider){0});
    for (int32_t i = 1; i < COUNT(graphs); i++)
        expect_ok(snw_world_register(world, graphs[i], 1, &error));
    assert_int_equal(snw_world_register(world, graphs[0], 1, &error), SNW_ERROR_LIMIT);
    expect_text(error.message, "snw_world_unregister");

    expect_ok(snw_world_unregister(world, graphs[SNW_MAX_GRAPHS], &error));
    expect_ok(snw_world_register(world, graphs[0], 1, &error));
    for (int32_t i = 0; i < SNW_MAX_GRAPHS; i++)
        assert_ptr_equal(snw_get_graph(world, spawn_one(world, graphs[i])), graphs[i]);
    int32_t count;
    expect_ok(snw_world_update(world, 0.1f));
    snw_world_events(world, &count, NULL);
    assert_int_equal(count, SNW_MAX_GRAPHS);
    snw_world_destroy(world);
    for (int32_t i = 0; i < COUNT(graphs); i++)
        snw_graph_destroy(graphs[i]);
}

TEST(only_a_registered_graph_can_leave_and_only_another_can_join) {
    snw_graph *graph = make_slider((slider){0});
    snw_world *world = make_world((snw_world_desc){0});
    assert_int_equal(snw_world_unregister(world, NULL, &error), SNW_ERROR_ARGUMENT);
    expect_ok(snw_world_register(world, graph, 1, &error));
    assert_int_equal(snw_world_register(world, graph, 2, &error), SNW_ERROR_ARGUMENT);
    expect_text(error.message, "snw_world_set_capacity");
    expect_ok(snw_world_unregister(world, graph, &error));
    assert_int_equal(snw_world_unregister(world, graph, &error), SNW_ERROR_ARGUMENT);
    expect_text(error.message, "not registered");
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_flat_and_handles_stay_stale_over_many_levels),
        cmocka_unit_test(no_handle_is_given_twice_whichever_graph_takes_the_place),
        cmocka_unit_test(later_ranges_move_down_and_play_their_own_clips),
        cmocka_unit_test(events_and_their_names_last_until_the_next_update),
        cmocka_unit_test(a_graph_without_events_is_let_go_at_once),
        cmocka_unit_test(a_world_that_is_full_of_graphs_has_room_once_one_leaves),
        cmocka_unit_test(only_a_registered_graph_can_leave_and_only_another_can_join),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
