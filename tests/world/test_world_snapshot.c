// A world's snapshots, as graphs come and go, and when their bytes are wrong though their checksum is right.
#include "worlds.h"

#include "core/stream.h"
#include "graph/instance.h"

static snw_error error;
static snapshot kept;

// Two graphs have two instances each, and the third graph is not registered. The first also has a free index.
typedef struct scene {
    snw_graph *graphs[3];
    snw_world *world;
    snw_instance instances[4];
} scene;

static scene start_scene(void) {
    scene s = {.world = make_world((snw_world_desc){.max_instances = 8, .keep_matrices = true})};
    for (int i = 0; i < 3; i++)
        s.graphs[i] = make_slider((slider){.layers = i + 1, .reach = 1});
    for (int i = 0; i < 4; i++)
        s.instances[i] = spawn_sliding(s.world, s.graphs[i / 2]);
    expect_ok(snw_kill(s.world, spawn_one(s.world, s.graphs[0])));
    expect_ok(snw_world_update(s.world, 0.25f));
    take_snapshot(s.world, &kept);
    return s;
}

static void end_scene(scene *s) {
    snw_world_destroy(s->world);
    for (int i = 0; i < 3; i++)
        snw_graph_destroy(s->graphs[i]);
}

TEST(a_snapshot_that_needs_a_graph_which_has_left_is_refused) {
    scene s = start_scene();
    expect_ok(snw_world_unregister(s.world, s.graphs[1], &error));
    expect_refused(s.world, &kept, SNW_ERROR_DATA, "graph 1 of the snapshot is not registered: it has left the world");
    spawn_one(s.world, s.graphs[2]);
    expect_refused(s.world, &kept, SNW_ERROR_DATA, "graph 1 of the snapshot is not registered");
    expect_ok(snw_world_register(s.world, s.graphs[1], 0, &error));
    expect_refused(s.world, &kept, SNW_ERROR_DATA, "graph 1 of the snapshot is graph 2 of the world");
    end_scene(&s);
}

TEST(graphs_that_come_back_in_order_get_their_handles_back) {
    scene s = start_scene();
    snw_instance next = spawn_one(s.world, s.graphs[1]);
    expect_ok(snw_world_unregister(s.world, s.graphs[1], &error));
    expect_ok(snw_world_unregister(s.world, s.graphs[0], &error));
    expect_ok(snw_world_register(s.world, s.graphs[2], 0, &error));
    snw_instance meanwhile = spawn_one(s.world, s.graphs[0]); // the third graph holds the tag that it had
    expect_ok(snw_world_unregister(s.world, s.graphs[2], &error));
    expect_ok(snw_world_register(s.world, s.graphs[1], 0, &error));

    expect_restored(s.world, &kept);
    expect_snapshot(s.world, &kept);
    for (int i = 0; i < 4; i++) {
        assert_ptr_equal(snw_get_graph(s.world, s.instances[i]), s.graphs[i / 2]);
        expect_near(hips_x(s.world, s.instances[i]), 0.25, 1e-3);
    }
    assert_null(snw_get_graph(s.world, meanwhile));
    assert_int_equal(spawn_one(s.world, s.graphs[1]).id, next.id);
    end_scene(&s);
}

static void play_two_levels(const scene *s, snw_instance handles[4]) {
    for (int level = 0; level < 2; level++) {
        handles[2 * level] = spawn_one(s->world, s->graphs[2]);
        handles[2 * level + 1] = spawn_one(s->world, s->graphs[0]);
        expect_ok(snw_kill(s->world, handles[2 * level + 1]));
        expect_ok(snw_world_unregister(s->world, s->graphs[2], &error));
    }
}

TEST(a_replay_across_levels_gives_the_same_handles) {
    scene s = start_scene();
    snw_instance first[4];
    snw_instance again[4];
    play_two_levels(&s, first);
    take_snapshot(s.world, &kept);
    play_two_levels(&s, first);
    expect_restored(s.world, &kept);
    play_two_levels(&s, again);
    assert_memory_equal(first, again, sizeof first);
    end_scene(&s);
}

TEST(a_graph_that_joined_later_is_emptied_and_gives_the_same_handles_again) {
    scene s = start_scene();
    snw_instance late = spawn_one(s.world, s.graphs[2]);
    expect_restored(s.world, &kept);
    assert_null(snw_get_graph(s.world, late));
    assert_int_equal(snw_world_counters(s.world)->instances, 4);
    assert_int_equal(snw_world_layout(s.world)->range_count, 3);
    assert_int_equal(spawn_one(s.world, s.graphs[2]).id, late.id);
    end_scene(&s);
}

// In the snapshot's world the only graph has the second tag, and the first is that of a graph which has left.
TEST(a_graph_that_the_snapshot_lacks_takes_none_of_its_handles) {
    scene s = start_scene();
    expect_ok(snw_world_unregister(s.world, s.graphs[0], &error));
    take_snapshot(s.world, &kept);
    snw_world *peer = make_world((snw_world_desc){0});
    expect_ok(snw_world_register(peer, s.graphs[1], 0, &error));
    expect_ok(snw_world_register(peer, s.graphs[2], 0, &error));
    expect_restored(peer, &kept);
    assert_ptr_equal(snw_get_graph(peer, spawn_one(peer, s.graphs[2])), s.graphs[2]);
    assert_null(snw_get_graph(peer, s.instances[0]));
    assert_ptr_equal(snw_get_graph(peer, s.instances[2]), s.graphs[1]);
    snw_world_destroy(peer);
    end_scene(&s);
}

TEST(only_an_instance_that_lived_through_a_restore_keeps_its_view) {
    scene s = start_scene();
    expect_ok(snw_set_visible(s.world, s.instances[0], false));
    expect_ok(snw_kill(s.world, s.instances[1]));
    expect_ok(snw_set_visible(s.world, spawn_one(s.world, s.graphs[0]), false));
    expect_ok(snw_set_visible(s.world, s.instances[2], false));
    expect_ok(snw_kill(s.world, s.instances[2]));
    expect_restored(s.world, &kept);
    assert_int_equal(snw_get_index(s.world, s.instances[0]), SNW_NONE);
    assert_int_equal(snw_get_index(s.world, s.instances[1]), 0);
    assert_int_equal(snw_get_index(s.world, s.instances[2]), 1);
    end_scene(&s);
}

TEST(a_snapshot_with_more_instances_than_the_world_holds_is_refused) {
    scene s = start_scene();
    snw_world *small = make_world((snw_world_desc){.max_instances = 3});
    expect_ok(snw_world_register(small, s.graphs[0], 0, &error));
    expect_ok(snw_world_register(small, s.graphs[1], 0, &error));
    expect_refused(small, &kept, SNW_ERROR_FULL, "has 4 instances, but the world holds 3");
    snw_world_destroy(small);
    end_scene(&s);
}

// Where a snapshot's fields lie, up to the first instance of its first graph.
enum {
    WORLD_GENERATION_BASE = SNW_ENVELOPE_SIZE,
    POOL_COUNT = WORLD_GENERATION_BASE + 8,
    FINGERPRINT = POOL_COUNT + 8,
    POOL_GENERATION_BASE = FINGERPRINT + 8,
    TAG = POOL_GENERATION_BASE + 8,
    AWAKE = TAG + 4,
    ALIVE = AWAKE + 4,
    USED = ALIVE + 4,
    INDEX = USED + 4,
    GENERATION = INDEX + 4,
    GROUP = GENERATION + 4,
    INSTANCE = GROUP + 4,
    HIGH_HALF = 4, // of a field of eight bytes
};

// Puts the envelope's size and checksum right.
static void reseal(snapshot *damaged) {
    snw_stream stream = snw_stream_writer(damaged->bytes, damaged->size);
    stream.position = damaged->size;
    snw_block_format format = {.tag = (const char *)kept.bytes, .newest_version = kept.bytes[4]};
    snw_stream_end_block(&stream, &format);
}

TEST(a_wrong_field_behind_a_right_checksum_is_refused) {
    static const struct {
        size_t at;
        int32_t value;
        snw_status status;
        const char *message;
    } cases[] = {
        {WORLD_GENERATION_BASE + HIGH_HALF, -1, SNW_ERROR_DATA, "list of graphs is malformed"},
        {POOL_COUNT, 1, SNW_ERROR_DATA, "list of graphs is malformed"},
        {POOL_COUNT, 3, SNW_ERROR_DATA, "list of graphs is malformed"},
        {POOL_COUNT + HIGH_HALF, -1, SNW_ERROR_DATA, "list of graphs is malformed"},
        {FINGERPRINT, 0, SNW_ERROR_DATA, "graph 0 of the snapshot is not registered"},
        {POOL_GENERATION_BASE + HIGH_HALF, -1, SNW_ERROR_DATA, "list of graphs is malformed"},
        {TAG, 1, SNW_ERROR_DATA, "list of graphs is malformed"}, // the second graph's
        {TAG, SNW_MAX_GRAPHS, SNW_ERROR_DATA, "list of graphs is malformed"},
        {AWAKE, -1, SNW_ERROR_DATA, "counts are malformed"},
        {AWAKE, 3, SNW_ERROR_DATA, "counts are malformed"},
        {ALIVE, 4, SNW_ERROR_DATA, "counts are malformed"},
        {USED, 9, SNW_ERROR_FULL, "needs room for 9 instances"},
        {INDEX, 1, SNW_ERROR_DATA, "handles are malformed"}, // the second instance's
        {INDEX, 3, SNW_ERROR_DATA, "handles are malformed"},
        {GENERATION, 0, SNW_ERROR_DATA, "handles are malformed"},
        {GENERATION, 1 << 30, SNW_ERROR_DATA, "handles are malformed"},
        {GROUP, UINT16_MAX + 1, SNW_ERROR_DATA, "handles are malformed"},
        {INSTANCE + offsetof(snw_instance_header, stacks_end), 0, SNW_ERROR_DATA, "an instance that is malformed"},
        {INSTANCE + offsetof(snw_instance_header, speed), -1, SNW_ERROR_DATA, "an instance that is malformed"}, // a NaN
    };
    static snapshot damaged;
    scene s = start_scene();
    expect_ok(snw_world_update(s.world, 0.25f));
    for (int i = 0; i < COUNT(cases); i++) {
        damaged = kept;
        memcpy(damaged.bytes + cases[i].at, &cases[i].value, sizeof cases[i].value);
        reseal(&damaged);
        expect_refused(s.world, &damaged, cases[i].status, cases[i].message);
    }
    end_scene(&s);
}

TEST(a_refused_snapshot_leaves_what_is_drawn) {
    static snapshot damaged;
    scene s = start_scene();
    snw_matrix before[4 * BODY_JOINTS];
    snw_matrix after[4 * BODY_JOINTS];
    expect_ok(snw_seek(s.world, s.instances[0], SNW_NONE, 0.7f));
    expect_ok(snw_world_evaluate(s.world, before, COUNT(before)));
    damaged = kept;
    damaged.size--;
    reseal(&damaged);
    expect_refused(s.world, &damaged, SNW_ERROR_DATA, "malformed");
    expect_ok(snw_world_evaluate(s.world, after, COUNT(after)));
    assert_memory_equal(before, after, sizeof before);
    end_scene(&s);
}

TEST(a_snapshot_of_any_other_length_behind_a_right_checksum_is_refused) {
    static snapshot damaged;
    scene s = start_scene();
    for (size_t size = SNW_ENVELOPE_SIZE; size < kept.size + 16; size++) {
        if (size == kept.size)
            continue;
        damaged = kept;
        damaged.size = size;
        reseal(&damaged);
        expect_refused(s.world, &damaged, SNW_ERROR_DATA, "malformed");
    }
    end_scene(&s);
}

// Many bits are free to take either value, such as those of a clock.
TEST(any_wrong_bit_behind_a_right_checksum_is_refused_or_gives_a_world_that_runs) {
    static snapshot damaged;
    scene s = start_scene();
    int32_t accepted = 0;
    for (size_t at = SNW_ENVELOPE_SIZE; at < kept.size; at++) {
        damaged = kept;
        damaged.bytes[at] ^= (uint8_t)(1U << at * 5 % 8);
        reseal(&damaged);
        if (snw_world_restore(s.world, damaged.bytes, damaged.size, &error) != SNW_OK) {
            expect_snapshot(s.world, &kept);
            continue;
        }
        accepted++;
        expect_snapshot(s.world, &damaged);
        expect_ok(snw_world_update(s.world, 0.3f));
        const snw_layout *layout = snw_world_layout(s.world);
        for (int32_t i = 0; i < layout->instance_count; i++)
            assert_true(isfinite(hips_x(s.world, layout->instances[i])));
        expect_restored(s.world, &kept);
    }
    assert_in_range(accepted, 1, kept.size - SNW_ENVELOPE_SIZE - 1);
    end_scene(&s);
}

TEST(generations_go_round_without_giving_zero) {
    const uint32_t last_generation = (1U << 30) - 1;
    scene s = start_scene();
    memcpy(kept.bytes + GENERATION, &last_generation, sizeof last_generation);
    reseal(&kept);
    expect_restored(s.world, &kept);
    snw_instance oldest = snw_world_layout(s.world)->instances[0];
    expect_ok(snw_kill(s.world, oldest));
    assert_ptr_equal(snw_get_graph(s.world, spawn_one(s.world, s.graphs[0])), s.graphs[0]);
    assert_null(snw_get_graph(s.world, oldest));
    end_scene(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_that_needs_a_graph_which_has_left_is_refused),
        cmocka_unit_test(graphs_that_come_back_in_order_get_their_handles_back),
        cmocka_unit_test(a_replay_across_levels_gives_the_same_handles),
        cmocka_unit_test(a_graph_that_joined_later_is_emptied_and_gives_the_same_handles_again),
        cmocka_unit_test(a_graph_that_the_snapshot_lacks_takes_none_of_its_handles),
        cmocka_unit_test(only_an_instance_that_lived_through_a_restore_keeps_its_view),
        cmocka_unit_test(a_snapshot_with_more_instances_than_the_world_holds_is_refused),
        cmocka_unit_test(a_wrong_field_behind_a_right_checksum_is_refused),
        cmocka_unit_test(a_refused_snapshot_leaves_what_is_drawn),
        cmocka_unit_test(a_snapshot_of_any_other_length_behind_a_right_checksum_is_refused),
        cmocka_unit_test(any_wrong_bit_behind_a_right_checksum_is_refused_or_gives_a_world_that_runs),
        cmocka_unit_test(generations_go_round_without_giving_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
