#include "support/support.h"

#include "asset/clip.h"
#include "graph/graph.h"
#include "sinew/sinew.h"

enum { MOST = 150, MOST_JOINTS = 45, ROOM = MOST * MOST_JOINTS };

static snw_matrix buffer[ROOM], other[ROOM], previous[ROOM];

// It has a state for each of two random clips, and takes the rig over.
static snw_graph *animate_rig(snw_skeleton *rig, uint64_t seed) {
    snw_clip *clips[2];
    clips[0] = make_random_clip(&seed, rig, 1);
    clips[1] = make_random_clip(&seed, rig, 2.5f);
    snw_model *model = snw_model_create(
        SNW_DESC(snw_model_desc, .skeleton = rig, .clips = (const snw_clip *const *)clips, .clip_count = 2), NULL);
    snw_error error;
    snw_graph *graph = expect_made(snw_graph_from_model(model, NULL, &error), &error);
    snw_model_destroy(model), snw_clip_destroy(clips[0]), snw_clip_destroy(clips[1]), snw_skeleton_destroy(rig);
    return graph;
}

// A random rig with one mesh vertex at the radius of each bind.
static snw_graph *make_character(uint64_t seed, int32_t joint_count) {
    snw_skeleton *rig = make_random_skeleton(&seed, joint_count, SNW_KERNELS_BEST);
    return animate_rig(rig, seed);
}

// A long spine, and many small joints on it that a lower detail leaves out.
static snw_graph *make_centipede(void) {
    enum { SPINE_JOINTS = 10 };
    snw_joint joints[MOST_JOINTS];
    for (int32_t j = 0; j < MOST_JOINTS; j++) {
        joints[j] = (snw_joint){"joint", j < SPINE_JOINTS ? j - 1 : j % SPINE_JOINTS, snw_transform_identity()};
        joints[j].rest.translation.z = j < SPINE_JOINTS ? 1.0f : 0.05f;
    }
    return animate_rig(
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = MOST_JOINTS), NULL), 3);
}

static const snw_model_desc *model_of(const snw_graph *graph) {
    return snw_model_data(snw_graph_data(graph)->model);
}

static void spawn_crowd(snw_world *world, const snw_graph *graph, snw_instance *instances, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        instances[i] = snw_spawn(world, graph, NULL);
        expect_ok(snw_seek(world, instances[i], SNW_NONE, 0.013f * (float)i));
        expect_ok(snw_play(world, instances[i], i % 2, 0.5f));
    }
}

static void expect_matrices(const snw_matrix *got, const snw_matrix *want, int32_t count, double tolerance) {
    for (int32_t i = 0; i < count * 12; i++)
        expect_near(got[i / 12].m[i % 12 / 4][i % 4], want[i / 12].m[i % 12 / 4][i % 4], tolerance);
}

typedef struct entity {
    snw_instance handle;
    int32_t type, age;
    bool is_hidden, is_asleep;
} entity;

static void expect_layout(snw_world *world, snw_graph *const graphs[3], const entity *entities, int32_t count) {
    const snw_layout *layout = snw_world_layout(world);
    int32_t drawn[3] = {0}, next_instance = 0;
    uint64_t next_matrix = 0;
    for (const entity *e = entities; e < entities + count; e++) {
        int32_t index = snw_get_index(world, e->handle);
        assert_int_equal(index == SNW_NONE, e->is_hidden || e->is_asleep);
        if (index == SNW_NONE)
            continue;
        const snw_range *range = &layout->ranges[e->type];
        drawn[e->type]++;
        assert_in_range(index, range->first_instance, range->first_instance + range->instance_count - 1);
        assert_int_equal(layout->instances[index].id, e->handle.id);
        snw_pose *pose = snw_pose_create(model_of(graphs[e->type])->skeleton, NULL);
        snw_clip_sample(model_of(graphs[e->type])->clips[0], (float)(e->age % 50) / 50, pose);
        snw_pose_skinning_matrices(pose, other);
        expect_matrices(buffer + range->first_matrix + (size_t)(index - range->first_instance) * range->matrix_stride,
                        other, range->matrix_stride, 1e-4);
        snw_pose_destroy(pose);
    }
    for (int type = 0; type < 3; type++) {
        const snw_range *range = &layout->ranges[type];
        assert_ptr_equal(range->graph, graphs[type]);
        assert_true(range->instance_count == drawn[type] && range->first_instance == next_instance &&
                    range->first_matrix == next_matrix);
        next_instance += drawn[type];
        next_matrix += (uint64_t)drawn[type] * range->matrix_stride;
    }
    assert_int_equal(layout->matrix_count, next_matrix);
}

TEST(random_spawns_and_kills_match_a_simple_model) {
    enum { CAPACITY = 60 };
    snw_graph *graphs[3] = {make_character(1, 5), make_character(2, 17), make_character(3, 33)};
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CAPACITY), NULL);
    for (int type = 0; type < 3; type++)
        expect_ok(snw_world_register(world, graphs[type], 0, NULL));
    entity entities[CAPACITY];
    snw_instance dead[64] = {{0}};
    int32_t count = 0, refusals = 0;
    uint64_t seed = 7;
    for (int frame = 0; frame < 300; frame++) {
        for (uint32_t n = random_below(&seed, 8); n > 0; n--) {
            uint32_t action = random_below(&seed, 10);
            entity *e = &entities[random_below(&seed, (uint32_t)count)];
            if (action < (frame % 150 < 100 ? 5U : 1U) || count == 0) {
                snw_error error;
                entity fresh = {.type = (int32_t)random_below(&seed, 3)};
                fresh.handle = snw_spawn(world, graphs[fresh.type], &error);
                assert_int_equal(fresh.handle.id == 0, count == CAPACITY);
                if (fresh.handle.id)
                    entities[count++] = fresh;
                else
                    refusals += error.status == SNW_ERROR_FULL;
            } else if (action < 8) {
                expect_ok(snw_kill(world, dead[random_below(&seed, 64)] = e->handle));
                *e = entities[--count];
            } else if (action == 8) {
                expect_ok(snw_set_visible(world, e->handle, !(e->is_hidden = !e->is_hidden)));
            } else {
                expect_ok(snw_set_asleep(world, e->handle, e->is_asleep = !e->is_asleep));
            }
        }
        for (int i = 0; i < 64; i++)
            assert_true(snw_kill(world, dead[i]) == SNW_ERROR_STALE &&
                        snw_play(world, dead[i], 1, 0) == SNW_ERROR_STALE);
        expect_ok(snw_world_update(world, 0.02f));
        for (int32_t i = 0; i < count; i++)
            entities[i].age += !entities[i].is_asleep;
        buffer[snw_world_layout(world)->matrix_count].m[0][0] = 77;
        expect_ok(snw_world_evaluate(world, buffer, ROOM));
        assert_true(buffer[snw_world_layout(world)->matrix_count].m[0][0] == 77);
        expect_layout(world, graphs, entities, count);
    }
    assert_true(refusals > 0);
    snw_world_destroy(world);
    for (int type = 0; type < 3; type++)
        snw_graph_destroy(graphs[type]);
}

static void run_backward(__attribute__((unused)) void *user, snw_task_fn *task, void *context, int32_t count) {
    while (count-- > 0)
        task(context, count);
}

static void pose_crowd(const snw_graph *graph, snw_world_desc desc, int32_t count, snw_store_mode stores,
                       snw_matrix *out) {
    snw_instance instances[MOST];
    desc.size = sizeof desc;
    snw_world *world = snw_world_create(&desc, NULL);
    spawn_crowd(world, graph, instances, count);
    expect_ok(snw_world_update(world, 0.21f));
    expect_ok(snw_world_evaluate_frame(
        world, SNW_DESC(snw_frame_desc, .joints = out, .joint_capacity = ROOM, .stores = stores)));
    snw_world_destroy(world);
}

TEST(streaming_writes_the_same_bytes_and_no_others_at_any_alignment) {
    enum { CROWD = 13, LINE = 64 };
    for (int32_t joints = 1; joints <= MOST_JOINTS; joints++) {
        snw_graph *graph = make_character(5, joints);
        size_t size = (size_t)CROWD * (size_t)joints * sizeof(snw_matrix);
        pose_crowd(graph, (snw_world_desc){0}, CROWD, SNW_STORE_CACHED, buffer);
        for (size_t offset = LINE; offset < 2 * (size_t)LINE; offset += 8) {
            uint8_t *bytes = memset(other, 0xAB, size + 3 * (size_t)LINE);
            pose_crowd(graph, (snw_world_desc){0}, CROWD, SNW_STORE_STREAM, (snw_matrix *)(void *)(bytes + offset));
            assert_memory_equal(buffer, bytes + offset, size);
            for (size_t i = 0; i < LINE; i++)
                assert_true(bytes[offset - 1 - i] == 0xAB && bytes[offset + size + i] == 0xAB);
        }
        snw_graph_destroy(graph);
    }
}

TEST(every_kernel_set_batch_size_and_worker_count_gives_the_same_bits) {
    snw_graph *graph = make_character(11, MOST_JOINTS);
    snw_pool *pool = snw_pool_create(3, NULL, NULL);
    pose_crowd(graph, (snw_world_desc){.kernels = SNW_KERNELS_PLAIN}, MOST, SNW_STORE_CACHED, buffer);
    for (int set = SNW_KERNELS_PLAIN; set <= SNW_KERNELS_WASM; set++) {
        const int32_t counts[] = {1, 3, 6, 8, 75, MOST};
        for (int i = 0; i < COUNT(counts) && snw_kernel_set_name((snw_kernel_set)set); i++) {
            snw_world_desc desc = {.kernels = (snw_kernel_set)set,
                                   .worker_count = 1 + i,
                                   .parallel = i % 2 ? snw_pool_run : run_backward,
                                   .parallel_user = pool};
            memset(other, 0, sizeof other);
            pose_crowd(graph, desc, counts[i], (snw_store_mode)(i % 3), other);
            assert_memory_equal(buffer, other, (size_t)counts[i] * MOST_JOINTS * sizeof(snw_matrix));
        }
    }
    snw_pool_destroy(pool), snw_graph_destroy(graph);
}

TEST(a_frame_allocates_nothing_even_with_spawns_and_kills) {
    counter memory;
    counter_start(&memory, 0);
    uint64_t seed = 5;
    snw_skeleton *body = make_body(&memory.allocator);
    snw_clip *raw = make_random_clip(&seed, body, 1);
    snw_model *model = snw_model_create(
        SNW_DESC(snw_model_desc, .skeleton = body, .clips = (const snw_clip *[]){raw, raw}, .clip_count = 2), NULL);
    snw_graph *graph = snw_graph_from_model(model, SNW_DESC(snw_graph_desc, .allocator = &memory.allocator), NULL);
    snw_world *world =
        snw_world_create(SNW_DESC(snw_world_desc, .allocator = &memory.allocator, .max_instances = MOST), NULL);
    snw_instance instances[MOST];
    spawn_crowd(world, graph, instances, MOST);
    long made = memory.made;
    for (int frame = 0; frame < 100; frame++) {
        expect_ok(snw_kill(world, instances[frame]));
        instances[frame] = snw_spawn(world, graph, NULL);
        expect_ok(snw_restart(world, instances[frame % 7], frame % 2, 0.3f));
        expect_ok(snw_world_update(world, 1 / 60.0f));
        expect_ok(snw_world_evaluate(world, buffer, ROOM));
    }
    assert_true(made > 0 && memory.made == made);
    snw_world_destroy(world), snw_graph_destroy(graph), snw_model_destroy(model), snw_clip_destroy(raw),
        snw_skeleton_destroy(body);
    assert_int_equal(memory.live, 0);
}

TEST(bad_calls_change_nothing) {
    snw_graph *graph = make_character(4, 9);
    snw_world *world = snw_world_create(NULL, NULL);
    snw_instance instance = snw_spawn(world, graph, NULL);
    uint8_t before[2048], after[2048];
    size_t size = snw_world_snapshot(world, before, sizeof before);
    assert_true(size <= sizeof before);
    assert_int_equal(snw_world_update(world, -0.1f), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_world_update(world, NAN), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_play(world, instance, 2, 0), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_play(world, instance, 1, NAN), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_set_speed(world, instance, 0, NAN), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_set_float(world, instance, SNW_NONE, 1), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_seek(world, (snw_instance){0}, 0, 1), SNW_ERROR_STALE);
    assert_int_equal(snw_set_detail(world, instance, (snw_detail){.interval = 2}), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_world_evaluate(world, buffer, 8), SNW_ERROR_FULL);
    assert_int_equal(snw_world_snapshot(world, after, sizeof after), size);
    assert_memory_equal(before, after, size);
    snw_world_destroy(world), snw_graph_destroy(graph);
}

TEST(lower_rates_fill_every_buffer_and_keep_previous_matrices) {
    enum { CROWD = 12, JOINTS = 9, SIZE = CROWD * JOINTS };
    snw_graph *graph = make_character(6, JOINTS);
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .keep_matrices = true), NULL);
    snw_instance instances[CROWD];
    spawn_crowd(world, graph, instances, CROWD);
    for (int i = 0; i < CROWD; i++)
        expect_ok(snw_set_detail(world, instances[i], (snw_detail){.interval = 3}));
    float channels[CROWD];
    for (int frame = 0; frame < 10; frame++) {
        memcpy(other, buffer, sizeof(snw_matrix[SIZE]));
        memset(buffer, 0xFF, sizeof(snw_matrix[SIZE])); // as a buffer that another frame in flight had
        memset(channels, 0xFF, sizeof channels);
        snw_world_update(world, 0.03f);
        expect_ok(snw_world_evaluate_frame(world, SNW_DESC(snw_frame_desc, .joints = buffer,
                                                           .previous_joints = previous, .joint_capacity = SIZE,
                                                           .channels = channels, .channel_capacity = CROWD)));
        assert_memory_equal(previous, frame ? other : buffer, sizeof(snw_matrix[SIZE]));
        int32_t changed = 0;
        for (int i = 0; i < CROWD; i++) {
            changed +=
                memcmp((void *)(buffer + i * JOINTS), (void *)(previous + i * JOINTS), sizeof(snw_matrix[JOINTS])) != 0;
            assert_true(isfinite(buffer[i * JOINTS].m[0][0]) && channels[i] >= 0 && channels[i] <= 1);
        }
        assert_int_equal(snw_world_counters(world)->posed, frame ? CROWD / 3 : CROWD);
        assert_int_equal(changed, frame ? CROWD / 3 : 0);
    }
    snw_set_visible(world, instances[0], false);
    snw_world_update(world, 0.4f);
    assert_int_equal(snw_world_counters(world)->never_drawn, 1);
    snw_set_visible(world, instances[0], true);
    snw_world_evaluate(world, buffer, SIZE);
    snw_pose *pose = snw_pose_create(model_of(graph)->skeleton, NULL);
    snw_clip_sample(model_of(graph)->clips[0], 0.7f, pose);
    snw_pose_skinning_matrices(pose, other);
    expect_matrices(buffer + snw_get_index(world, instances[0]) * JOINTS, other, JOINTS, 1e-4);
    snw_pose_destroy(pose), snw_world_destroy(world), snw_graph_destroy(graph);
}

TEST(a_budget_follows_priority_with_hysteresis_and_groups_sleep) {
    snw_graph *graph = make_character(8, MOST_JOINTS);
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .keep_matrices = true), NULL);
    snw_instance instances[20];
    spawn_crowd(world, graph, instances, 20);
    const snw_tier tiers[] = {{2, {0, 1, false}}, {5, {1, 2, false}}, {0, {2, 4, true}}};
    for (int i = 0; i < 20; i++)
        snw_set_priority(world, instances[i], 100 - 4.0f * (float)i),
            snw_set_group(world, instances[i], (uint16_t)(i / 5));
    const float challenges[] = {0, 110, 130};
    for (int round = 0; round < 3; round++) {
        snw_set_priority(world, instances[2], round ? challenges[round] : 92);
        expect_ok(snw_world_apply_budget(world, tiers, 3));
        for (int i = 0; i < 20; i++) {
            snw_detail detail;
            snw_get_detail(world, instances[i], &detail);
            assert_int_equal(detail.joint_level, i == 0 || i == (round == 2 ? 2 : 1) ? 0 : i < 7 ? 1 : 2);
        }
    }
    snw_world_set_group_asleep(world, 1, true);
    snw_world_update(world, 0.1f);
    expect_ok(snw_world_evaluate(world, buffer, ROOM));
    const snw_counters *counters = snw_world_counters(world);
    assert_true(counters->instances == 20 && counters->updated == 15 && counters->drawn == 15 &&
                counters->reduced == 13);
    assert_int_equal(snw_get_index(world, instances[7]), SNW_NONE);
    snw_world_destroy(world), snw_graph_destroy(graph);
}

static bool holds(snw_box box, snw_vec3 p) {
    const float slack = 1e-4f;
    return p.x >= box.min.x - slack && p.y >= box.min.y - slack && p.z >= box.min.z - slack &&
           p.x <= box.max.x + slack && p.y <= box.max.y + slack && p.z <= box.max.z + slack;
}

TEST(bounds_hold_every_vertex_and_a_pose_ahead_leaves_the_state) {
    enum { CROWD = 20, JOINTS = 25 };
    snw_graph *graph = make_character(12, JOINTS);
    const snw_skeleton_desc *rig = snw_skeleton_data(model_of(graph)->skeleton);
    snw_world *world = snw_world_create(NULL, NULL);
    snw_instance instances[CROWD];
    snw_box boxes[CROWD];
    spawn_crowd(world, graph, instances, CROWD);
    snw_world_update(world, 0.1f);
    expect_ok(snw_world_evaluate_frame(world, SNW_DESC(snw_frame_desc, .joints = other, .joint_capacity = ROOM,
                                                       .bounds = boxes, .bounds_capacity = CROWD, .ahead = 0.125f)));
    snw_world_update(world, 0.125f);
    snw_world_evaluate(world, buffer, ROOM);
    assert_memory_equal(buffer, other, sizeof(snw_matrix[CROWD * JOINTS]));
    uint64_t seed = 1;
    for (int i = 0; i < CROWD * JOINTS; i++) {
        const snw_bind *bind = &rig->binds[i % JOINTS];
        snw_matrix joint;
        expect_ok(snw_get_joints(world, instances[i / JOINTS], &bind->joint, 1, &joint));
        snw_vec3 vertex =
            snw_matrix_point(&joint, snw_vec3_scale(snw_vec3_normalize(random_vector(&seed, 1)), bind->radius));
        assert_true(holds(boxes[i / JOINTS], vertex) && holds(snw_graph_data(graph)->bounds, vertex));
    }
    snw_world_destroy(world), snw_graph_destroy(graph);
}

// One world replays its kept poses, wherever it has put them, and the other copies the caller's last matrices.
TEST(kept_poses_outlast_changes_of_detail_and_of_capacity) {
    enum { CROWD = 70, FRAMES = 40 };
    static snw_matrix last[ROOM];
    snw_graph *graph = make_centipede();
    const snw_hierarchy_plan *plans = graph->coverage.plans;
    assert_true(2 * plans[2].group_count <= graph->skeleton->group_count);
    snw_world *worlds[] = {snw_world_create(SNW_DESC(snw_world_desc, .keep_matrices = true), NULL),
                           snw_world_create(SNW_DESC(snw_world_desc, .caller_keeps_matrices = true), NULL)};
    snw_instance instances[2][CROWD];
    const size_t size = (size_t)CROWD * MOST_JOINTS * sizeof(snw_matrix);
    uint64_t seed = 1;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int w = 0; w < 2; w++) {
            uint64_t same_seed = seed + (uint64_t)frame;
            if (frame == 0)
                spawn_crowd(worlds[w], graph, instances[w], CROWD);
            for (int change = 0; change < CROWD / 4; change++) {
                snw_detail detail = {.joint_level = (uint8_t)random_below(&same_seed, 3)};
                detail.interval = (uint8_t)(1 + random_below(&same_seed, 4));
                expect_ok(snw_set_detail(worlds[w], instances[w][random_below(&same_seed, CROWD)], detail));
            }
            if (frame % 7 == 6)
                expect_ok(snw_world_set_capacity(worlds[w], graph, CROWD + frame, NULL));
            expect_ok(snw_world_update(worlds[w], 0.03f));
        }
        expect_ok(
            snw_world_evaluate_frame(worlds[0], SNW_DESC(snw_frame_desc, .joints = buffer, .previous_joints = previous,
                                                         .joint_capacity = ROOM, .stores = SNW_STORE_STREAM)));
        expect_ok(snw_world_evaluate_frame(
            worlds[1], SNW_DESC(snw_frame_desc, .joints = other, .last_joints = last, .joint_capacity = ROOM)));
        assert_memory_equal(buffer, other, size);
        assert_memory_equal(previous, frame == 0 ? other : last, size);
        memcpy(last, other, size);
    }
    snw_world_destroy(worlds[0]);
    snw_world_destroy(worlds[1]);
    snw_graph_destroy(graph);
}

static size_t bytes_of_world(const snw_graph *graph, int64_t max_expanded_bytes) {
    counter memory;
    counter_start(&memory, 0);
    snw_world *world = snw_world_create(
        SNW_DESC(snw_world_desc, .allocator = &memory.allocator, .max_expanded_bytes = max_expanded_bytes), NULL);
    expect_ok(snw_world_register(world, graph, 0, NULL));
    size_t bytes = memory.live_bytes;
    snw_world_destroy(world);
    return bytes;
}

TEST(expanded_clips_keep_to_their_budget_and_change_no_pose) {
    enum { CROWD = 13, SLACK = 1 << 15 }; // an arena's block
    snw_graph *graph = make_character(5, MOST_JOINTS);
    const int64_t small = (int64_t)snw_expanded_clip_bytes(model_of(graph)->clips[0]);
    const int64_t large = (int64_t)snw_expanded_clip_bytes(model_of(graph)->clips[1]);
    assert_true(small < large && large > 2 * (int64_t)SLACK);
    const size_t bare = bytes_of_world(graph, SNW_NONE);
    assert_int_equal(bytes_of_world(graph, small - 1), bare);
    expect_near((double)(bytes_of_world(graph, small + large - 1) - bare), (double)small, SLACK);
    expect_near((double)(bytes_of_world(graph, 0) - bare), (double)(small + large), SLACK);
    assert_null(snw_world_create(SNW_DESC(snw_world_desc, .max_expanded_bytes = -5), NULL));
    assert_int_equal(bytes_of_world(graph, INT64_MAX), bytes_of_world(graph, 0));

    pose_crowd(graph, (snw_world_desc){.max_expanded_bytes = SNW_NONE}, CROWD, SNW_STORE_AUTO, buffer);
    pose_crowd(graph, (snw_world_desc){0}, CROWD, SNW_STORE_AUTO, other);
    assert_memory_equal(buffer, other, (size_t)CROWD * MOST_JOINTS * sizeof(snw_matrix));
    snw_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_spawns_and_kills_match_a_simple_model),
        cmocka_unit_test(kept_poses_outlast_changes_of_detail_and_of_capacity),
        cmocka_unit_test(expanded_clips_keep_to_their_budget_and_change_no_pose),
        cmocka_unit_test(streaming_writes_the_same_bytes_and_no_others_at_any_alignment),
        cmocka_unit_test(every_kernel_set_batch_size_and_worker_count_gives_the_same_bits),
        cmocka_unit_test(a_frame_allocates_nothing_even_with_spawns_and_kills),
        cmocka_unit_test(bad_calls_change_nothing),
        cmocka_unit_test(lower_rates_fill_every_buffer_and_keep_previous_matrices),
        cmocka_unit_test(a_budget_follows_priority_with_hysteresis_and_groups_sleep),
        cmocka_unit_test(bounds_hold_every_vertex_and_a_pose_ahead_leaves_the_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
