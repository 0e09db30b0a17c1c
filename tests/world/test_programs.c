// What a world writes for the GPU, as far as that can be seen without one. tests/apps/render/ runs the shader.
#include "worlds.h"

enum { CROWD = 100, ROOM = 1 << 20 };

static _Alignas(16) uint8_t buffer[ROOM];

static snw_gpu_assets assets_of(snw_world *world) {
    snw_error error;
    return *(const snw_gpu_assets *)expect_made((void *)snw_world_gpu_assets(world, NULL, &error), &error);
}

static snw_status write_into(snw_world *world, size_t capacity, const snw_gpu_frame **frame, snw_error *error) {
    return snw_world_write_programs(world, SNW_DESC(snw_programs_desc, .programs = buffer, .capacity = capacity), frame,
                                    error);
}

static snw_gpu_frame write_frame(snw_world *world) {
    const snw_gpu_frame *frame;
    assets_of(world);
    expect_ok(write_into(world, ROOM, &frame, NULL));
    return *frame;
}

static void do_nothing(__attribute__((unused)) void *user, __attribute__((unused)) snw_instance instance,
                       __attribute__((unused)) snw_pose *pose) {
}

static snw_world *make_sliding_crowd(snw_world_desc desc, const snw_graph *graph) {
    desc.max_instances = CROWD;
    desc.hook = do_nothing;
    snw_world *world = make_world(desc);
    for (int i = 0; i < CROWD; i++)
        spawn_sliding(world, graph);
    expect_ok(snw_world_update(world, 0.1f));
    return world;
}

TEST(one_clip_takes_24_bytes_and_a_frame_allocates_nothing) {
    counter memory;
    counter_start(&memory, 0);
    snw_graph *graph = make_slider((slider){.reach = 1});
    snw_world *world = make_sliding_crowd((snw_world_desc){.allocator = &memory.allocator}, graph);
    assets_of(world);
    long made = memory.made;
    snw_gpu_frame frame = write_frame(world);
    assert_int_equal(memory.made, made);
    assert_in_range(frame.size, 24 * CROWD, 24 * CROWD + 32);
    assert_int_equal(frame.dispatch_count, 1);
    assert_int_equal(frame.dispatches[0].group_count, CROWD);
    assert_int_equal(frame.dispatches[0].joints.size, sizeof(snw_matrix[CROWD][BODY_JOINTS]));
    assert_int_equal(snw_world_counters(world)->posed, CROWD);
    assert_int_equal(snw_world_counters(world)->clips_sampled, CROWD);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    assert_int_equal(memory.live, 0);
}

TEST(only_instances_that_need_the_cpu_are_posed_there) {
    snw_graph *graph = make_slider((slider){.reach = 1, .has_modifiers = true});
    snw_world *world = make_sliding_crowd((snw_world_desc){.size = 0}, graph);
    assert_int_equal(write_frame(world).posed_on_cpu, CROWD);
    expect_ok(snw_world_apply_budget(world, &(snw_tier){.detail.skip_modifiers = true}, 1));
    assert_int_equal(write_frame(world).posed_on_cpu, 0);

    const snw_instance *crowd = snw_world_layout(world)->instances;
    expect_ok(snw_set_hooked(world, crowd[1], true));
    expect_ok(snw_play(world, crowd[2], STAND, 0.5f));
    expect_ok(snw_play_state(world, crowd[3], STAND, SNW_DESC(snw_play_desc, .fade = 0.5f, .is_inertial = true)));
    expect_ok(snw_world_update(world, 0.1f));
    assert_int_equal(write_frame(world).posed_on_cpu, 2);
    expect_ok(snw_world_update(world, 1));
    assert_int_equal(write_frame(world).posed_on_cpu, 1);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

TEST(too_small_a_buffer_is_told_the_size_and_is_not_overrun) {
    snw_graph *graph = make_slider((slider){.reach = 1});
    snw_world *world = make_sliding_crowd((snw_world_desc){.size = 0}, graph);
    expect_ok(snw_set_hooked(world, snw_world_layout(world)->instances[0], true));
    size_t size = (size_t)write_frame(world).size;
    for (size_t capacity = 0; capacity < size; capacity += 97) {
        const snw_gpu_frame *frame;
        snw_error error;
        memset(buffer, 7, size);
        assert_int_equal(write_into(world, capacity, &frame, &error), SNW_ERROR_FULL);
        expect_text(error.message, "bytes of programs");
        assert_int_equal(frame->size, size);
        assert_int_equal(frame->dispatch_count, 0);
        for (size_t i = capacity; i < size; i++)
            assert_int_equal(buffer[i], 7);
    }
    const snw_gpu_frame *frame;
    expect_ok(write_into(world, size, &frame, NULL));
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

static snw_status write_keeping_joints(snw_world *world, size_t capacity, const snw_gpu_frame **frame) {
    assets_of(world);
    return snw_world_write_programs(
        world, SNW_DESC(snw_programs_desc, .programs = buffer, .capacity = capacity, .keeps_joints = true), frame,
        NULL);
}

// The frame that failed left most instances alone, and the next cannot.
TEST(the_size_that_is_told_is_enough_for_a_world_that_keeps_joints) {
    snw_graph *graph = make_slider((slider){.reach = 1});
    snw_world *world = make_sliding_crowd((snw_world_desc){.caller_keeps_matrices = true}, graph);
    expect_ok(snw_world_apply_budget(world, &(snw_tier){.detail.interval = 4}, 1));
    const snw_gpu_frame *frame;
    expect_ok(write_keeping_joints(world, ROOM, &frame));
    assert_int_equal(write_keeping_joints(world, 16, &frame), SNW_ERROR_FULL);
    expect_ok(write_keeping_joints(world, (size_t)frame->size, &frame));
    assert_int_equal(snw_world_counters(world)->posed, CROWD);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

TEST(a_change_of_capacity_keeps_the_joints_on_the_gpu) {
    snw_graph *graphs[] = {make_slider((slider){.reach = 1}), make_slider((slider){.reach = 2})};
    snw_world *world = make_world((snw_world_desc){.max_instances = 3 * CROWD, .caller_keeps_matrices = true});
    for (int i = 0; i < 2 * CROWD; i++)
        spawn_sliding(world, graphs[i % 2]);
    expect_ok(snw_world_apply_budget(world, &(snw_tier){.detail.interval = 4}, 1));
    const snw_gpu_frame *frame;
    expect_ok(write_keeping_joints(world, ROOM, &frame));
    expect_ok(snw_world_set_capacity(world, graphs[1], CROWD, NULL));
    expect_ok(write_keeping_joints(world, ROOM, &frame));
    assert_int_equal(snw_world_counters(world)->posed, 2 * CROWD / 4);
    snw_world_destroy(world);
    snw_graph_destroy(graphs[0]);
    snw_graph_destroy(graphs[1]);
}

// Returns whether the clips have changed too.
static bool expect_new_assets(snw_world *world, snw_gpu_assets *last) {
    const snw_gpu_frame *frame;
    snw_error error;
    assert_int_equal(write_into(world, ROOM, &frame, &error), SNW_ERROR_ARGUMENT);
    expect_text(error.message, "call snw_world_gpu_assets");
    snw_gpu_assets before = *last;
    *last = assets_of(world);
    assert_int_not_equal(last->version, before.version);
    expect_ok(write_into(world, ROOM, &frame, &error));
    return last->clip_version != before.clip_version;
}

TEST(assets_change_only_with_the_clip_table_and_the_proportions) {
    snw_graph *graph = make_slider((slider){.reach = 1});
    snw_graph *other = make_slider((slider){.reach = 2});
    snw_world *world = make_sliding_crowd((snw_world_desc){.size = 0}, graph);
    snw_gpu_assets last = {.version = 0};
    assert_true(expect_new_assets(world, &last));
    expect_ok(snw_kill(world, snw_world_layout(world)->instances[0]));
    spawn_one(world, graph);
    expect_ok(snw_world_update(world, 0.1f));
    assert_int_equal(assets_of(world).version, last.version);

    snw_joint_proportions leg = {"Leg", .length = 2};
    const snw_proportions_desc tall = {.size = sizeof tall, .name = "tall", .joints = &leg, .joint_count = 1};
    expect_ok(snw_world_set_proportions(world, graph, &tall, NULL));
    assert_false(expect_new_assets(world, &last));
    leg.length = 3;
    expect_ok(snw_world_set_proportions(world, graph, &tall, NULL));
    assert_false(expect_new_assets(world, &last));
    expect_ok(snw_world_remove_proportions(world, graph, "tall", NULL));
    assert_false(expect_new_assets(world, &last));

    expect_ok(snw_world_add_library(world, "more", other, NULL));
    assert_true(expect_new_assets(world, &last));
    expect_ok(snw_world_remove_library(world, "more", NULL));
    assert_true(expect_new_assets(world, &last));
    expect_ok(snw_world_replace_graph(world, graph, other, NULL));
    assert_true(expect_new_assets(world, &last));
    expect_ok(snw_world_unregister(world, other, NULL));
    assert_true(expect_new_assets(world, &last));
    assert_int_equal(write_frame(world).dispatch_count, 0);
    snw_world_destroy(world);
    snw_graph_destroy(other);
    snw_graph_destroy(graph);
}

TEST(assets_that_cannot_be_made_can_be_asked_for_again) {
    snw_graph *graph = make_slider((slider){.reach = 1});
    const snw_joint_proportions leg = {"Leg", .length = 2};
    bool has_failed = true;
    for (long failing = 1; has_failed; failing++) {
        counter memory;
        counter_start(&memory, 0);
        snw_world *world = make_sliding_crowd((snw_world_desc){.allocator = &memory.allocator}, graph);
        expect_ok(snw_world_set_proportions(
            world, graph, SNW_DESC(snw_proportions_desc, .name = "tall", .joints = &leg, .joint_count = 1), NULL));
        snw_error error;
        memory.fail_at = memory.made + failing;
        has_failed = !snw_world_gpu_assets(world, NULL, &error);
        assert_true(has_failed ? error.status == SNW_ERROR_MEMORY : memory.made < memory.fail_at);
        memory.fail_at = 0;
        assert_null(snw_world_gpu_assets(world, SNW_DESC(snw_gpu_limits, .max_buffer_bytes = 3000), &error));
        assert_int_equal(error.status, SNW_ERROR_LIMIT);
        assert_int_equal(write_frame(world).posed_on_cpu, 0);
        snw_world_destroy(world);
        assert_int_equal(memory.live, 0);
    }
    snw_graph_destroy(graph);
}

// The world has no kept pose of an instance that the GPU has posed.
TEST(a_world_that_goes_back_to_the_cpu_poses_everyone_afresh) {
    static snw_matrix joints[CROWD * BODY_JOINTS];
    snw_graph *graph = make_slider((slider){.reach = 1});
    snw_world *world = make_sliding_crowd((snw_world_desc){.keep_matrices = true}, graph);
    expect_ok(snw_world_apply_budget(world, &(snw_tier){.detail.interval = 4}, 1));
    expect_ok(snw_world_evaluate(world, joints, COUNT(joints)));
    expect_ok(snw_world_update(world, 0.4f));
    write_frame(world);
    expect_ok(snw_world_evaluate(world, joints, COUNT(joints)));
    for (int i = 0; i < CROWD; i++)
        expect_near(snw_matrix_position(&joints[i * BODY_JOINTS + HIPS]).x, 0.5, 1e-3);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_clip_takes_24_bytes_and_a_frame_allocates_nothing),
        cmocka_unit_test(only_instances_that_need_the_cpu_are_posed_there),
        cmocka_unit_test(too_small_a_buffer_is_told_the_size_and_is_not_overrun),
        cmocka_unit_test(the_size_that_is_told_is_enough_for_a_world_that_keeps_joints),
        cmocka_unit_test(a_change_of_capacity_keeps_the_joints_on_the_gpu),
        cmocka_unit_test(assets_change_only_with_the_clip_table_and_the_proportions),
        cmocka_unit_test(assets_that_cannot_be_made_can_be_asked_for_again),
        cmocka_unit_test(a_world_that_goes_back_to_the_cpu_poses_everyone_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
