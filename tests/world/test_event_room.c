// The room for an update's events.
#include "worlds.h"

static snw_error error;

typedef struct update_result {
    const snw_event *events;
    int32_t count;
    int64_t dropped;
} update_result;

static update_result update(snw_world *world, float dt) {
    update_result result;
    expect_ok(snw_world_update(world, dt));
    result.events = snw_world_events(world, &result.count, &result.dropped);
    return result;
}

TEST(by_default_every_instance_can_change_all_its_states_at_once) {
    enum { CROWD = 1000, LAYERS = MOST_SLIDER_LAYERS };
    static snw_instance instances[CROWD];
    snw_graph *small = make_slider((slider){0});
    snw_graph *graph = make_slider((slider){.layers = LAYERS});
    snw_world *world = make_world((snw_world_desc){.max_instances = CROWD});
    expect_ok(snw_world_register(world, graph, 1, &error));
    expect_ok(snw_world_register(world, small, 0, &error));
    expect_ok(snw_world_set_capacity(world, graph, 0, &error));
    for (int32_t i = 0; i < CROWD; i++)
        instances[i] = spawn_one(world, graph);
    update_result entered = update(world, 0.01f);
    assert_int_equal(entered.count, CROWD * LAYERS);
    assert_int_equal(entered.dropped, 0);

    expect_ok(snw_world_unregister(world, small, &error));
    for (int32_t i = 0; i < CROWD; i++)
        for (int32_t layer = 0; layer < LAYERS; layer++)
            expect_ok(snw_play(world, instances[i],
                               snw_graph_find_state(graph, snw_graph_layer_name(graph, layer), "slide"), 0.2f));
    update_result changed = update(world, 0.01f);
    assert_int_equal(changed.count, 2 * CROWD * LAYERS);
    assert_int_equal(changed.dropped, 0);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    snw_graph_destroy(small);
}

TEST(by_default_every_instance_can_also_fire_four_events_of_clips) {
    enum { CROWD = 1000, STEPS = 4 };
    static snw_instance instances[CROWD];
    snw_graph *graph = make_slider((slider){.steps = STEPS});
    snw_world *world = make_world((snw_world_desc){.max_instances = CROWD});
    for (int32_t i = 0; i < CROWD; i++)
        instances[i] = spawn_one(world, graph);
    update(world, 0.01f);
    for (int32_t i = 0; i < CROWD; i++)
        expect_ok(snw_play(world, instances[i], SLIDE, 0));
    update_result result = update(world, 0.6f);
    assert_int_equal(result.count, CROWD * (2 + STEPS));
    assert_int_equal(result.dropped, 0);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

TEST(the_room_can_grow_while_the_events_are_read) {
    enum { CROWD = 3 };
    counter memory;
    counter_start(&memory, 0);
    snw_graph *graphs[3];
    for (int i = 0; i < 3; i++)
        graphs[i] = make_slider((slider){.layers = 1 + 2 * i});
    snw_world *world = make_world((snw_world_desc){.allocator = &memory.allocator});
    for (int i = 0; i < CROWD; i++)
        spawn_one(world, graphs[0]);
    update_result first = update(world, 0.1f);
    assert_int_equal(first.count, CROWD);
    snw_event copy[CROWD];
    memcpy(copy, first.events, sizeof copy);

    spawn_one(world, graphs[1]);
    spawn_one(world, graphs[2]);
    int32_t count;
    assert_ptr_equal(snw_world_events(world, &count, NULL), first.events);
    assert_int_equal(count, CROWD);
    assert_memory_equal(first.events, copy, sizeof copy);

    long blocks = memory.live;
    assert_int_equal(update(world, 0.1f).count, 3 + 5);
    assert_int_equal(memory.live, blocks - 1); // the list that was being read
    snw_world_destroy(world);
    assert_int_equal(memory.live, 0);
    for (int i = 0; i < 3; i++)
        snw_graph_destroy(graphs[i]);
}

enum { BUSY_CROWD = 2100 }; // several of the chunks that workers take

static snw_world *make_busy_world(snw_world_desc desc, snw_graph *const graphs[2]) {
    desc.max_instances = BUSY_CROWD;
    snw_world *world = make_world(desc);
    for (int32_t i = 0; i < BUSY_CROWD; i++) {
        snw_instance instance = spawn_sliding(world, graphs[i % 3 == 0]);
        expect_ok(snw_set_speed(world, instance, SNW_NONE, 0.5f + 0.1f * (float)(i % 11)));
    }
    return world;
}

// A smaller room keeps the first events of a larger one, and counts the rest.
static void expect_first_events(update_result got, update_result all, int32_t room) {
    assert_int_equal(all.dropped, 0);
    assert_int_equal(got.count, all.count < room ? all.count : room);
    assert_int_equal(got.dropped, all.count - got.count);
    for (int32_t i = 0; i < got.count; i++) {
        assert_int_equal(got.events[i].instance.id, all.events[i].instance.id);
        assert_ptr_equal(got.events[i].name, all.events[i].name);
        assert_int_equal(got.events[i].kind, all.events[i].kind);
        expect_near(got.events[i].time, all.events[i].time, 0);
    }
}

static void expect_room_to_keep_the_first_events(snw_world_desc desc, snw_graph *const graphs[2]) {
    snw_world *roomy = make_busy_world((snw_world_desc){.max_events = 30000}, graphs);
    snw_world *world = make_busy_world(desc, graphs);
    for (int frame = 0; frame < 4; frame++)
        expect_first_events(update(world, 0.15f), update(roomy, 0.15f), desc.max_events);
    snw_world_destroy(world);
    snw_world_destroy(roomy);
}

// In the smaller rooms a worker's share fills within its first chunk, and in the larger ones within a later one.
TEST(what_is_kept_and_dropped_does_not_depend_on_the_workers) {
    static const int32_t rooms[] = {16, 701, 3001, 6001, 12001};
    snw_graph *graphs[2] = {make_slider((slider){.steps = 5}), make_slider((slider){.layers = 3, .steps = 2})};
    snw_pool *pool = snw_pool_create(TEST_THREADS, NULL, NULL);
    for (int i = 0; i < COUNT(rooms); i++) {
        snw_world_desc alone = {.max_events = rooms[i]};
        snw_world_desc in_turn = {.max_events = rooms[i], .worker_count = 2, .parallel = run_backward};
        snw_world_desc threads = {
            .max_events = rooms[i], .worker_count = 5, .parallel = snw_pool_run, .parallel_user = pool};
        expect_room_to_keep_the_first_events(alone, graphs);
        expect_room_to_keep_the_first_events(in_turn, graphs);
        expect_room_to_keep_the_first_events(threads, graphs);
    }
    snw_pool_destroy(pool);
    snw_graph_destroy(graphs[0]);
    snw_graph_destroy(graphs[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_every_instance_can_change_all_its_states_at_once),
        cmocka_unit_test(by_default_every_instance_can_also_fire_four_events_of_clips),
        cmocka_unit_test(the_room_can_grow_while_the_events_are_read),
        cmocka_unit_test(what_is_kept_and_dropped_does_not_depend_on_the_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
