// Changing the room for a graph's instances.
#include "worlds.h"

enum { CROWD = 40, SURVIVORS = 4 };

static snw_error error;

// A crowd of which only the last few to be spawned are left, so their indices are high. One sleeps, and one is posed
// only every third frame.
typedef struct scene {
    snw_world *world;
    snw_instance dead;
    snw_instance survivors[SURVIVORS];
} scene;

typedef struct frame {
    snw_matrix joints[CROWD * BODY_JOINTS];
    snw_matrix previous[CROWD * BODY_JOINTS];
    float channels[CROWD];
    snw_instance probe_owners[CROWD];
} frame;

static scene start_scene(const snw_graph *graph, const snw_allocator *allocator) {
    scene s = {.world = make_world(
                   (snw_world_desc){.allocator = allocator, .max_instances = 10 * CROWD, .keep_matrices = true})};
    expect_ok(snw_world_register(s.world, graph, CROWD, &error));
    snw_instance crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = spawn_sliding(s.world, graph);
        expect_ok(snw_set_speed(s.world, crowd[i], SNW_NONE, 1 + 0.05f * (float)i));
    }
    for (int i = 0; i < CROWD - SURVIVORS; i++)
        expect_ok(snw_kill(s.world, crowd[i]));
    s.dead = crowd[0];
    memcpy(s.survivors, crowd + CROWD - SURVIVORS, sizeof s.survivors);
    expect_ok(snw_set_asleep(s.world, s.survivors[0], true));
    expect_ok(snw_set_detail(s.world, s.survivors[1], (snw_detail){.interval = 3}));
    return s;
}

static void play_frame(snw_world *world, frame *out) {
    memset(out, 0, sizeof *out);
    expect_ok(snw_world_update(world, 0.02f));
    int32_t count;
    const snw_instance *owners;
    snw_ground_probe *probes = snw_world_ground_probes(world, &count, &owners);
    assert_int_equal(count, snw_world_layout(world)->instance_count);
    for (int32_t i = 0; i < count; i++) {
        probes[i].hit = true;
        probes[i].point = snw_vec3_make(probes[i].origin.x, 0.1f, probes[i].origin.z);
        probes[i].normal = snw_vec3_make(0, 1, 0);
        out->probe_owners[i] = owners[i];
    }
    expect_ok(
        snw_world_evaluate_frame(world, SNW_DESC(snw_frame_desc, .joints = out->joints,
                                                 .previous_joints = out->previous, .joint_capacity = COUNT(out->joints),
                                                 .channels = out->channels, .channel_capacity = COUNT(out->channels))));
}

static void expect_same_frame(snw_world *world, snw_world *twin) {
    static frame got;
    static frame want;
    static snapshot twin_snapshot;
    play_frame(world, &got);
    play_frame(twin, &want);
    assert_memory_equal(&got, &want, sizeof got);
    take_snapshot(twin, &twin_snapshot);
    expect_snapshot(world, &twin_snapshot);
}

TEST(a_change_of_capacity_changes_no_bit_that_is_drawn) {
    static const int32_t capacities[] = {CROWD, SURVIVORS, 0, SURVIVORS + 1, 3 * CROWD, SURVIVORS, CROWD};
    snw_graph *graph = make_slider((slider){.reach = 1, .has_modifiers = true});
    scene changed = start_scene(graph, NULL);
    scene twin = start_scene(graph, NULL);
    for (int i = 0; i < COUNT(capacities); i++) {
        expect_ok(snw_world_set_capacity(changed.world, graph, capacities[i], &error));
        expect_same_frame(changed.world, twin.world);
        expect_same_frame(changed.world, twin.world);
        assert_null(snw_get_graph(changed.world, changed.dead));
    }
    expect_ok(snw_set_asleep(changed.world, changed.survivors[0], false));
    expect_ok(snw_set_asleep(twin.world, twin.survivors[0], false));
    for (int i = SURVIVORS; i < CROWD; i++)
        assert_int_equal(spawn_sliding(changed.world, graph).id, spawn_sliding(twin.world, graph).id);
    expect_same_frame(changed.world, twin.world);
    snw_world_destroy(changed.world);
    snw_world_destroy(twin.world);
    snw_graph_destroy(graph);
}

static int32_t spawn_until_full(snw_world *world, const snw_graph *graph) {
    int32_t count = 0;
    while (snw_spawn(world, graph, &error).id)
        count++;
    assert_int_equal(error.status, SNW_ERROR_FULL);
    return count;
}

TEST(a_graph_holds_as_many_as_its_capacity_and_has_probes_for_them) {
    snw_graph *graph = make_slider((slider){.has_modifiers = true});
    snw_world *world = make_world((snw_world_desc){.max_instances = CROWD, .keep_matrices = true});
    expect_ok(snw_world_register(world, graph, 2, &error));
    assert_int_equal(spawn_until_full(world, graph), 2);
    expect_text(error.message, "snw_world_set_capacity");
    expect_ok(snw_world_set_capacity(world, graph, 5, &error));
    assert_int_equal(spawn_until_full(world, graph), 3);
    expect_ok(snw_world_set_capacity(world, graph, INT32_MAX, &error));
    assert_int_equal(spawn_until_full(world, graph), CROWD - 5);
    expect_text(error.message, "max_instances");

    static frame drawn;
    play_frame(world, &drawn);
    assert_memory_equal(drawn.probe_owners, snw_world_layout(world)->instances, sizeof drawn.probe_owners);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

TEST(shrinking_gives_memory_back) {
    enum { LARGE = 1000 };
    counter memory;
    counter_start(&memory, 0);
    snw_graph *graph = make_slider((slider){.layers = 3});
    snw_world *world = make_world((snw_world_desc){.allocator = &memory.allocator, .max_instances = LARGE});
    spawn_one(world, graph);
    size_t before = memory.live_bytes;
    expect_ok(snw_world_set_capacity(world, graph, 1, &error));
    assert_true(memory.live_bytes + (size_t)snw_graph_data(graph)->instance_bytes * LARGE / 2 < before);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

TEST(a_capacity_that_cannot_be_had_is_refused) {
    snw_graph *graph = make_slider((slider){0});
    snw_graph *stranger = make_slider((slider){0});
    scene s = start_scene(graph, NULL);
    assert_int_equal(snw_world_set_capacity(s.world, graph, SURVIVORS - 1, &error), SNW_ERROR_FULL);
    expect_text(error.message, "has 4 instances");
    assert_int_equal(snw_world_set_capacity(s.world, graph, -1, &error), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_world_set_capacity(s.world, stranger, 1, &error), SNW_ERROR_ARGUMENT);
    assert_int_equal(spawn_until_full(s.world, graph), CROWD - SURVIVORS);
    snw_world_destroy(s.world);
    snw_graph_destroy(graph);
    snw_graph_destroy(stranger);
}

TEST(a_snapshot_fits_any_capacity_that_holds_its_instances) {
    static snapshot few;
    static snapshot many;
    snw_graph *graph = make_slider((slider){.reach = 1, .has_modifiers = true});
    scene s = start_scene(graph, NULL);
    take_snapshot(s.world, &few);
    spawn_until_full(s.world, graph);
    take_snapshot(s.world, &many);
    expect_restored(s.world, &few);

    expect_ok(snw_world_set_capacity(s.world, graph, SURVIVORS, &error));
    expect_ok(snw_kill(s.world, s.survivors[2]));
    spawn_one(s.world, graph);
    expect_restored(s.world, &few);
    expect_snapshot(s.world, &few);
    expect_refused(s.world, &many, SNW_ERROR_FULL, "needs room for 40 instances of a graph that has 4");

    expect_ok(snw_world_set_capacity(s.world, graph, CROWD, &error));
    expect_restored(s.world, &many);
    expect_snapshot(s.world, &many);
    snw_world_destroy(s.world);
    snw_graph_destroy(graph);
}

TEST(another_world_needs_room_for_the_highest_index_in_a_snapshot) {
    static snapshot few;
    snw_graph *graph = make_slider((slider){0});
    scene s = start_scene(graph, NULL);
    take_snapshot(s.world, &few);
    snw_world *other = make_world((snw_world_desc){0});
    expect_ok(snw_world_register(other, graph, SURVIVORS, &error));
    expect_refused(other, &few, SNW_ERROR_FULL, "needs room for 40 instances");
    expect_ok(snw_world_set_capacity(other, graph, CROWD, &error));
    expect_restored(other, &few);
    assert_ptr_equal(snw_get_graph(other, s.survivors[3]), graph);
    snw_world_destroy(other);
    snw_world_destroy(s.world);
    snw_graph_destroy(graph);
}

typedef snw_status change_room_fn(snw_world *world, const snw_graph *graph, int32_t capacity, snw_error *error);

// Fails each of a call's allocations in turn, until it has all that it needs.
static void expect_failures_to_change_nothing(change_room_fn *change, const snw_graph *playing,
                                              const snw_graph *changed) {
    counter memory;
    counter_start(&memory, 0);
    scene s = start_scene(playing, &memory.allocator);
    scene twin = start_scene(playing, NULL);
    size_t live_bytes = memory.live_bytes;
    long failing = 1;
    for (;; failing++) {
        memory.fail_at = memory.made + failing;
        snw_status status = change(s.world, changed, 0, &error);
        if (status == SNW_OK)
            break;
        assert_int_equal(status, SNW_ERROR_MEMORY);
        assert_int_equal(memory.live_bytes, live_bytes);
        expect_same_frame(s.world, twin.world);
    }
    assert_true(failing > 5);
    assert_true(memory.made < memory.fail_at); // no failure was ignored
    expect_ok(change(twin.world, changed, 0, &error));
    expect_same_frame(s.world, twin.world);
    snw_world_destroy(s.world);
    snw_world_destroy(twin.world);
    assert_int_equal(memory.live, 0);
}

TEST(running_out_of_memory_changes_nothing) {
    snw_graph *graph = make_slider((slider){.reach = 1, .has_modifiers = true});
    snw_graph *other = make_slider((slider){.layers = 2, .has_modifiers = true});
    expect_failures_to_change_nothing(snw_world_set_capacity, graph, graph);
    expect_failures_to_change_nothing(snw_world_register, graph, other);
    snw_graph_destroy(graph);
    snw_graph_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_of_capacity_changes_no_bit_that_is_drawn),
        cmocka_unit_test(a_graph_holds_as_many_as_its_capacity_and_has_probes_for_them),
        cmocka_unit_test(shrinking_gives_memory_back),
        cmocka_unit_test(a_capacity_that_cannot_be_had_is_refused),
        cmocka_unit_test(a_snapshot_fits_any_capacity_that_holds_its_instances),
        cmocka_unit_test(another_world_needs_room_for_the_highest_index_in_a_snapshot),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
