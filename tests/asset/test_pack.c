// Packs of models and graphs.
#include "fixtures/fixtures.h"
#include "support/support.h"

static snw_error error;

static blob pack_model(const snw_model *model) {
    size_t size = snw_model_pack(model, NULL, 0);
    blob pack = {malloc(size), size};
    assert_int_equal(snw_model_pack(model, pack.bytes, size), size);
    return pack;
}

// `filler` shows up any byte that the writer leaves as it was.
static blob pack_graph(const snw_graph *graph, int filler) {
    size_t size = snw_graph_pack(graph, NULL, 0);
    blob pack = {memset(malloc(size), filler, size), size};
    assert_int_equal(snw_graph_pack(graph, pack.bytes, size), size);
    return pack;
}

static void expect_equal_and_free(blob a, blob b) {
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.bytes, b.bytes, a.size);
    free(a.bytes);
    free(b.bytes);
}

static snw_model *make_seeded_model(uint64_t seed) {
    snw_skeleton *skeleton = make_random_skeleton(&seed, 21, SNW_KERNELS_BEST);
    snw_clip *clip = make_random_clip(&seed, skeleton, 0.7f);
    snw_model *model = snw_model_create(
        SNW_DESC(snw_model_desc, .skeleton = skeleton, .clips = &(const snw_clip *){clip}, .clip_count = 1), &error);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(skeleton);
    return expect_made(model, &error);
}

static blob sample_first_clip(const snw_model *model, float seconds) {
    const snw_model_desc *data = snw_model_data(model);
    size_t size = (size_t)snw_skeleton_data(data->skeleton)->bind_count * sizeof(snw_matrix);
    snw_matrix *matrices = malloc(size);
    snw_pose *pose = expect_made(snw_pose_create(data->skeleton, &error), &error);
    expect_ok(snw_clip_sample(data->clips[0], seconds, pose));
    snw_pose_skinning_matrices(pose, matrices);
    snw_pose_destroy(pose);
    return (blob){(uint8_t *)matrices, size};
}

TEST(a_model_made_twice_packs_to_the_same_bytes) {
    snw_model *first = make_seeded_model(3), *second = make_seeded_model(3);
    expect_equal_and_free(pack_model(first), pack_model(second));
    snw_model_destroy(first);
    snw_model_destroy(second);
}

TEST(a_model_comes_back_as_it_was) {
    snw_model *model = make_seeded_model(5);
    blob pack = pack_model(model);
    assert_true(snw_is_pack(pack.bytes, pack.size));
    assert_false(snw_pack_has_graph(pack.bytes, pack.size));
    snw_model *copy = expect_made(snw_model_unpack(pack.bytes, pack.size, NULL, &error), &error);
    expect_equal_and_free(pack, pack_model(copy));
    assert_true(snw_skeleton_equal(snw_model_data(model)->skeleton, snw_model_data(copy)->skeleton));
    for (int32_t step = 0; step < 8; step++)
        expect_equal_and_free(sample_first_clip(model, 0.11f * step), sample_first_clip(copy, 0.11f * step));
    snw_model_destroy(model);
    snw_model_destroy(copy);
}

// The joint matrices of one instance in each frame of a seeded run.
static blob record_run(const snw_graph *graph) {
    enum { FRAMES = 300, BINDS = 32 };
    snw_matrix *joints = calloc((size_t)FRAMES * BINDS, sizeof *joints);
    snw_world *world = expect_made(snw_world_create(NULL, &error), &error);
    snw_instance one = snw_spawn(world, graph, &error);
    uint64_t seed = 11;
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        expect_ok(give_random_command(world, one, &seed));
        expect_ok(snw_world_update(world, 0.05f));
        expect_ok(snw_world_evaluate(world, &joints[frame * BINDS], BINDS));
    }
    snw_world_destroy(world);
    return (blob){(uint8_t *)joints, sizeof *joints * FRAMES * BINDS};
}

TEST(a_graph_comes_back_as_it_was) {
    snw_graph *graph = expect_made(read_graph(FIXTURE("busy-v1.snw"), &error), &error);
    blob pack = pack_graph(graph, 0);
    assert_true(snw_pack_has_graph(pack.bytes, pack.size));
    snw_graph *copy = expect_made(snw_graph_unpack(pack.bytes, pack.size, NULL, &error), &error);
    expect_equal_and_free(pack, pack_graph(copy, 0xff));
    assert_true(snw_graph_data(graph)->fingerprint == snw_graph_data(copy)->fingerprint);
    expect_equal_and_free(record_run(graph), record_run(copy));
    snw_graph_destroy(graph);
    snw_graph_destroy(copy);
}

TEST(the_version_1_pack_opens) {
    snw_graph *graph = expect_made(read_graph(FIXTURE("busy-v1.snw"), &error), &error);
    const snw_graph_info *info = snw_graph_data(graph);
    assert_int_equal(info->param_count, 8);
    assert_int_equal(info->layer_count, 4);
    assert_int_equal(info->transition_count, 11);
    assert_int_not_equal(snw_graph_find_state(graph, "base", "action/mix"), SNW_NONE);
    assert_int_equal(snw_graph_find_socket(graph, "grip"), 0);
    const snw_model_desc *model = snw_model_data(info->model);
    assert_true(model->mesh_count == 1 && model->image_count == 1 && model->clip_count == 6);
    assert_memory_equal(model->images[0].bytes, "\1\2\3\4\5", 5);
    const snw_clip *walk = snw_model_find_clip(info->model, "walk");
    assert_string_equal(snw_clip_data(walk)->markers[1].name, "right");
    expect_point(snw_clip_root_motion(walk, 1).translation, 0, 0, 1.3f, 0.01);
    snw_graph_destroy(graph);
}

static void expect_refused(const uint8_t *bytes, size_t size) {
    error.status = SNW_OK;
    assert_null(snw_model_unpack(bytes, size, NULL, &error));
    assert_null(snw_graph_unpack(bytes, size, NULL, NULL));
    assert_true(error.status == SNW_ERROR_DATA || error.status == SNW_ERROR_UNSUPPORTED);
}

TEST(a_pack_that_is_cut_or_damaged_is_refused) {
    blob pack = read_blob(FIXTURE("busy-v1.snw"));
    assert_true(pack.size > 0);
    for (size_t size = 0; size < pack.size; size++)
        expect_refused(pack.bytes, size);
    for (size_t at = 0; at < pack.size; at += at < 64 ? 1 : 97) {
        pack.bytes[at] ^= 1u << at % 8;
        expect_refused(pack.bytes, pack.size);
        pack.bytes[at] ^= 1u << at % 8;
    }
    free(pack.bytes);
}

static bool opens(blob pack, bool as_graph, const snw_allocator *allocator) {
    const snw_graph_desc *desc = SNW_DESC(snw_graph_desc, .allocator = allocator);
    snw_graph *graph = as_graph ? snw_graph_unpack(pack.bytes, pack.size, desc, &error) : NULL;
    snw_model *model = as_graph ? NULL : snw_model_unpack(pack.bytes, pack.size, allocator, &error);
    bool opened = graph || model;
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    return opened;
}

static void fail_each_allocation(blob pack, bool as_graph) {
    counter memory;
    counter_start(&memory, 0);
    assert_true(opens(pack, as_graph, &memory.allocator));
    assert_true(memory.made > 0 && memory.live == 0);
    for (long fail_at = memory.made; fail_at > 0; fail_at--) {
        counter_start(&memory, fail_at);
        assert_false(opens(pack, as_graph, &memory.allocator));
        assert_int_equal(error.status, SNW_ERROR_MEMORY);
        assert_int_equal(memory.live, 0);
    }
}

TEST(each_allocation_may_fail) {
    snw_model *model = make_seeded_model(9);
    blob packs[] = {read_blob(FIXTURE("busy-v1.snw")), pack_model(model)};
    for (int32_t i = 0; i < COUNT(packs); i++) {
        fail_each_allocation(packs[i], false);
        fail_each_allocation(packs[i], true);
        free(packs[i].bytes);
    }
    snw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_made_twice_packs_to_the_same_bytes),
        cmocka_unit_test(a_model_comes_back_as_it_was),
        cmocka_unit_test(a_graph_comes_back_as_it_was),
        cmocka_unit_test(the_version_1_pack_opens),
        cmocka_unit_test(a_pack_that_is_cut_or_damaged_is_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
