// A match node in snapshots, saved states and packs, and on each kernel set.
#include "matching_scene.h"

typedef struct outcome {
    snw_matrix place;
    snw_matrix joints[RIG_JOINTS];
} outcome;

static outcome drive(int32_t first, int32_t end) {
    for (int32_t frame = first; frame < end; frame++) {
        wish("move", snw_sin(floorf((float)frame / 45)), frame % 300 < 200 ? 1.0f : 0.0f);
        step();
    }
    outcome out = {.place = placement()};
    expect_ok(snw_world_evaluate(stage.world, out.joints, RIG_JOINTS));
    return out;
}

static void expect_same(outcome got, outcome want) {
    assert_memory_equal(&got, &want, sizeof got);
}

static void start_plain(void) {
    add_all_takes(add_match(begin_matching(), WISHES));
    start();
}

TEST(a_snapshot_replays_to_the_bit_and_a_saved_state_goes_on_from_the_same_frame) {
    static uint8_t snapshot[4096], saved[4096];
    start_plain();
    for (int32_t frame = 0; frame < 600; frame += 47) {
        drive(frame, frame + 7);
        size_t snapshot_size = snw_snapshot(stage.world, stage.hero, snapshot, sizeof snapshot);
        size_t saved_size = snw_save_state(stage.world, stage.hero, saved, sizeof saved);
        snw_match_status status = match_now();
        outcome then = drive(0, 0), later = drive(frame + 7, frame + 47);
        expect_ok(snw_restore(stage.world, stage.hero, snapshot, snapshot_size, NULL));
        expect_same(drive(0, 0), then);
        expect_same(drive(frame + 7, frame + 47), later);
        start();
        expect_ok(snw_load_state(stage.world, stage.hero, saved, saved_size, NULL));
        assert_int_equal(match_now().state, status.state);
        expect_near(match_now().time, status.time, 1e-4);
        drive(frame + 7, frame + 47);
        expect_near(snw_vec3_distance(place_now(), snw_matrix_position(&later.place)), 0, 0.1);
    }
}

TEST(a_hidden_character_goes_where_a_drawn_one_does) {
    start_plain();
    outcome drawn = drive(0, 0);
    for (int32_t frame = 0; frame < 400; frame++) {
        drive(frame, frame + 1);
        expect_ok(snw_world_evaluate_frame(stage.world, SNW_DESC(snw_frame_desc, .joints = drawn.joints,
                                                                 .joint_capacity = RIG_JOINTS, .ahead = 0.2f)));
    }
    drawn = drive(0, 0);
    start();
    expect_same(drive(0, 400), drawn);
}

TEST(every_kernel_set_makes_the_same_choices_and_allocates_nothing) {
    start_plain();
    outcome want = drive(0, 900);
    for (int set = SNW_KERNELS_PLAIN; set <= SNW_KERNELS_WASM; set++) {
        if (!snw_kernel_set_name((snw_kernel_set)set))
            continue;
        counter c;
        counter_start(&c, 0);
        snw_world_destroy(stage.world);
        stage.world = snw_world_create(
            SNW_DESC(snw_world_desc, .max_instances = 1, .kernels = (snw_kernel_set)set, .allocator = &c.allocator),
            NULL);
        stage.hero = snw_spawn(stage.world, stage.graph, NULL);
        long made = c.made;
        expect_same(drive(0, 900), want);
        assert_int_equal(c.made, made);
        start();
    }
}

TEST(a_reload_with_other_takes_goes_on_walking) {
    start_plain();
    settled_velocity(1, 0);
    test_stage old = stage;
    stage = (test_stage){0};
    int32_t match = add_match(begin_matching(), WISHES);
    add_clip_named("walk", snw_model_find_clip(mannequin, "walk"));
    add_node(match, .clip = "walk");
    expect_ok(snw_world_replace_graph(old.world, old.graph, build(), NULL));
    stage.world = old.world;
    stage.hero = old.hero;
    snw_graph_destroy(old.graph);
    snw_report_destroy(old.report);
    expect_point(roam(2), 1.05f, 0, 0, 0.15);
}

static uint8_t *pack_graph(size_t *size) {
    *size = snw_graph_pack(stage.graph, NULL, 0);
    uint8_t *pack = malloc(*size);
    assert_int_equal(snw_graph_pack(stage.graph, pack, *size), *size);
    return pack;
}

TEST(a_pack_plays_the_same) {
    start_plain();
    outcome want = drive(0, 900);
    size_t size;
    uint8_t *pack = pack_graph(&size);
    clear_stage(NULL);
    stage.graph = expect_made(snw_graph_unpack(pack, size, NULL, &stage.error), &stage.error);
    free(pack);
    start();
    expect_same(drive(0, 900), want);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_replays_to_the_bit_and_a_saved_state_goes_on_from_the_same_frame),
        cmocka_unit_test(a_hidden_character_goes_where_a_drawn_one_does),
        cmocka_unit_test(every_kernel_set_makes_the_same_choices_and_allocates_nothing),
        cmocka_unit_test(a_reload_with_other_takes_goes_on_walking),
        cmocka_unit_test(a_pack_plays_the_same),
    };
    return cmocka_run_group_tests(tests, make_takes, destroy_takes);
}
