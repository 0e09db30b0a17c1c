// Random calls, good and bad, on a world of random graphs. Nothing may be NaN, a call that fails may change nothing,
// no handle may be given twice, every window must close, and events must be in order of time. Neither a replay, nor the
// number of threads, nor the kernels, nor moving the instances to other memory may change a bit.
//
// `test_random_operations FIRST COUNT` runs those seeds, and prints a hash of all that the API showed in each. That is
// for longer runs, and for comparing two builds.
#include "random_calls.h"
#include "random_reads.h"

#include <inttypes.h>

enum { FRAMES = 60, REPLAY_FRAMES = 6 };

static bytes before, after, kept;

static void take_snapshot(const run *r, bytes *out) {
    out->size = snw_world_snapshot(r->world, out->data, BYTES);
    assert_in_range(out->size, 1, BYTES);
}

static void try_call(run *r, snw_status (*call)(run *)) {
    if (r->is_repeat) {
        mix(&r->game.logic, call(r));
        return;
    }
    int32_t events_before, events_after;
    take_snapshot(r, &before);
    snw_world_events(r->world, &events_before, NULL);
    snw_layout layout = *snw_world_layout(r->world);
    snw_status status = call(r);
    mix(&r->game.logic, status);
    if (status == SNW_OK)
        return;
    r->failures++;
    take_snapshot(r, &after);
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.data, after.data, before.size);
    snw_world_events(r->world, &events_after, NULL);
    assert_int_equal(events_before, events_after);
    assert_int_equal(layout.instance_count, snw_world_layout(r->world)->instance_count);
    assert_int_equal(layout.range_count, snw_world_layout(r->world)->range_count);
}

// Each change of capacity copies the instances to new memory.
static void move_instances(run *r, int32_t graph) {
    int32_t capacity = r->game.capacities[graph];
    if (capacity == 0)
        return;
    expect_ok(set_capacity(r, graph, 0));
    expect_ok(set_capacity(r, graph, capacity));
}

static void play_frame(run *r) {
    for (int i = 0; i < HANDLES; i++)
        try_call(r, call_at_random);
    if (pick(r, 2) == 0)
        try_call(r, flurry);
    try_call(r, update);
    try_call(r, update);
    if (pick(r, 4) == 0)
        try_call(r, change_graphs);
    uint32_t moved = pick(r, 4 * GRAPHS);
    if (r->is_repeat && moved < GRAPHS)
        move_instances(r, (int32_t)moved);
    read_events(r);
    expect_world_to_match_game(r);
    for (int i = 0; i < HANDLES; i++) {
        const snw_graph *graph = snw_get_graph(r->world, r->game.handles[i]);
        if (graph)
            read_instance(r, r->game.handles[i], graph);
    }
    draw(r);
}

static snw_status restore(run *r) {
    return snw_world_restore(r->world, kept.data, kept.size, NULL);
}

static snw_status restore_in_vain(run *r) {
    assert_int_not_equal(restore(r), SNW_OK);
    return SNW_ERROR_DATA;
}

// Graphs and capacities are the game's to put back. It leaves those that are still in their places.
static void roll_back(run *r, const game *then) {
    game *now = &r->game;
    int32_t same = 0;
    while (same < now->registered_count && same < then->registered_count && now->order[same] == then->order[same])
        same++;
    if (same < then->registered_count)
        try_call(r, restore_in_vain);
    while (now->registered_count > same)
        expect_ok(unregister_graph(r, now->order[same]));
    for (int32_t i = same; i < then->registered_count; i++)
        expect_ok(register_graph(r, then->order[i], then->capacities[then->order[i]]));
    if (restore(r) == SNW_ERROR_FULL) {
        for (int32_t i = 0; i < now->registered_count; i++)
            expect_ok(set_capacity(r, now->order[i], 0));
    }
    expect_ok(restore(r));

    *now = *then;
    for (int i = 0; i < HANDLES; i++)
        ask_for_windows(r, now->handles[i]);
    for (int32_t i = 0; i < now->registered_count; i++)
        expect_ok(set_capacity(r, now->order[i], now->capacities[now->order[i]]));
}

// Returns the checksum of the world after some frames.
static uint64_t play_on(run *r) {
    for (int frame = 0; frame < REPLAY_FRAMES; frame++)
        play_frame(r);
    take_snapshot(r, &after);
    return snw_snapshot_checksum(after.data, after.size);
}

static void play_twice(run *r) {
    game start = r->game;
    take_snapshot(r, &kept);
    roll_back(r, &start); // which clears the events, as the second will
    uint64_t checksum = play_on(r);
    uint64_t logic = r->game.logic;
    roll_back(r, &start);
    assert_int_equal(play_on(r), checksum);
    assert_int_equal(r->game.logic, logic);
}

static void lift_head(__attribute__((unused)) void *user, __attribute__((unused)) snw_instance one, snw_pose *pose) {
    snw_transform head = snw_pose_joint(pose, HEAD);
    head.translation.y += 0.01f;
    snw_pose_set_joint(pose, HEAD, head);
}

static snw_world *make_world(run *r, snw_pool *pool, int32_t workers) {
    static const int32_t event_rooms[] = {0, 0, 4096, 12};
    const snw_world_desc desc = {.size = sizeof desc,
                                 .max_instances = MOST_INSTANCES,
                                 .max_events = event_rooms[pick(r, COUNT(event_rooms))],
                                 .worker_count = workers,
                                 .parallel = snw_pool_run,
                                 .parallel_user = pool,
                                 .kernels = r->is_repeat ? SNW_KERNELS_PLAIN : SNW_KERNELS_BEST,
                                 .max_follows = 12,
                                 .keep_matrices = true,
                                 .hook = lift_head};
    snw_error error;
    snw_world *world = expect_made(snw_world_create(&desc, &error), &error);
    if (r->is_repeat)
        assert_string_equal(snw_world_kernels(world), "plain");
    return world;
}

typedef struct outcome {
    uint64_t hash; // of all that the API showed
    int32_t full_pools;
} outcome;

static outcome play(const snw_model *model, uint64_t seed, snw_pool *pool, int32_t workers) {
    run r = {.model = model, .game.seed = seed, .is_repeat = workers > 1};
    r.pose = snw_pose_create(snw_model_data(model)->skeleton, NULL);
    r.calm = pick(&r, 3) * 20;
    for (int i = 0; i < HANDLES; i++)
        r.game.graph_of[i] = SNW_NONE;
    r.world = make_world(&r, pool, workers);
    for (uint32_t g = 0; g < GRAPHS; g++) {
        r.graph_seeds[g] = 100 * (seed * GRAPHS + g);
        r.graphs[g] = make_graph(&r, g);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        play_frame(&r);
        if (pick(&r, 7) == 0)
            try_call(&r, reload);
        if (pick(&r, 15) == 0)
            play_twice(&r);
    }
    assert_true(r.is_repeat || r.failures > 0);
    snw_world_destroy(r.world);
    snw_pose_destroy(r.pose);
    for (int g = 0; g < GRAPHS; g++)
        snw_graph_destroy(r.graphs[g]);
    mix(&r.drawing, r.game.logic);
    return (outcome){.hash = r.drawing, .full_pools = r.full_pools};
}

// Returns how many of the seeds filled a pool of fades.
static int32_t play_seeds(uint64_t first, uint64_t count, bool prints) {
    int32_t filling = 0;
    snw_model *model = make_random_graph_model();
    snw_pool *pool = snw_pool_create(TEST_THREADS, NULL, NULL);
    assert_non_null(pool);
    for (uint64_t seed = first; seed < first + count; seed++) {
        outcome alone = play(model, seed, pool, 1);
        outcome repeat = play(model, seed, pool, 2 + (int32_t)(seed % 3));
        if (repeat.hash != alone.hash)
            fail_msg("seed %d: more workers, plain kernels or moving the instances gave other bits", (int)seed);
        filling += alone.full_pools > 0;
        if (prints) {
            printf("%" PRIu64 " %016" PRIx64 "\n", seed, alone.hash);
            (void)fflush(stdout); // so that the last line tells which seed stopped a run
        }
    }
    snw_pool_destroy(pool);
    snw_model_destroy(model);
    return filling;
}

TEST(random_calls_keep_every_promise) {
    enum { SEEDS = 12 };
    int32_t filling = play_seeds(0, SEEDS, false);
    assert_in_range(filling, SEEDS / 2, SEEDS);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        play_seeds(strtoull(argv[1], NULL, 10), strtoull(argv[2], NULL, 10), true);
        return 0;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_calls_keep_every_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
