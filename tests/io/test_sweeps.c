// Every truncation of a file, and a failure of each allocation in turn: each gives an error, no leak and no change.
#include "io/samples.h"

#include "sinew/check.h"
#include "sinew/export.h"
#include "sinew/keyframes.h"
#include "sinew/prune.h"

#define OUTPUT "test_sweeps.out"

static snw_error error;
static counter memory;
static const snw_allocator *const allocator = &memory.allocator;

static snw_graph *load(sample file) {
    return load_sample(file, (snw_load_desc){.allocator = allocator}, &error);
}

static sample read_output(void) {
    static char bytes[1 << 16];
    FILE *file = fopen(OUTPUT, "rb");
    assert_non_null(file);
    sample read = {OUTPUT, bytes, fread(bytes, 1, sizeof bytes, file)};
    (void)fclose(file);
    return read;
}

static sample make_glb(void) {
    snw_graph *card = expect_made(load(samples[4]), &error);
    expect_ok(snw_model_save_glb(snw_graph_data(card)->model, OUTPUT, NULL, &error));
    snw_graph_destroy(card);
    sample glb = read_output();
    (void)remove(OUTPUT);
    return glb;
}

// A BVH that is cut between frames is only warned of.
static void cut_everywhere(sample whole) {
    for (size_t size = 0; size < whole.size; size++) {
        void *prefix = malloc(size + !size); // a block of its own, so that a sanitizer sees a read past it
        assert_non_null(prefix);
        snw_report *report = snw_report_create(NULL, NULL);
        snw_graph *graph = load_sample((sample){whole.path, memcpy(prefix, whole.bytes, size), size},
                                       (snw_load_desc){.allocator = allocator, .report = report}, &error);
        if (graph && (whole.bytes != sample_bvh || snw_report_count(report) != 1))
            fail_msg("the first %zu bytes of %s load", size, whole.path);
        expect_text(graph ? snw_report_message(report, 0) : error.message, graph ? "Frames is 3" : whole.path);
        assert_true(graph || error.status == SNW_ERROR_DATA || error.status == SNW_ERROR_UNSUPPORTED);
        snw_graph_destroy(graph);
        snw_report_destroy(report);
        free(prefix);
        assert_int_equal(memory.live, 0);
    }
}

TEST(every_truncation_is_noticed) {
    for (int32_t i = 0; i < LOADABLE_SAMPLES; i++)
        cut_everywhere(samples[i]);
    cut_everywhere(make_glb());
}

// Runs the statement with its first allocation failing, then its second, and so on until `succeeded` holds.
#define SWEEP(succeeded, undo)                                               \
    for (long skipped = 0, live = memory.live, done = 0; !done; skipped++) { \
        memory.fail_at = memory.made + skipped + 1;                          \
        error.status = SNW_OK;                                               \
        done = (succeeded) ? 1 : 0;                                          \
        check_attempt(#succeeded, skipped, done);                            \
        undo;                                                                \
        assert_true(done || memory.live == live);                            \
    }

static void check_attempt(const char *call, long skipped, bool succeeded) {
    bool was_denied = memory.made >= memory.fail_at;
    memory.fail_at = 0;
    if (succeeded ? was_denied || skipped == 0 : error.status != SNW_ERROR_MEMORY)
        fail_msg("%s, allocation %ld: %s", call, skipped + 1, succeeded ? "no failure" : error.message);
}

static int start(__attribute__((unused)) void **state) {
    counter_start(&memory, 0);
    return 0;
}

static int expect_no_leak(__attribute__((unused)) void **state) {
    (void)remove(OUTPUT);
    return memory.live != 0;
}

TEST(loads_may_run_out_of_memory) {
    snw_graph *graph;
    for (int32_t i = 0; i <= LOADABLE_SAMPLES; i++) {
        sample file = i < LOADABLE_SAMPLES ? samples[i] : make_glb();
        SWEEP(graph = load(file), snw_graph_destroy(graph));
    }
    char *text;
    snw_keyframes *keys;
    const snw_load_desc *desc = SNW_DESC(snw_load_desc, .allocator = allocator);
    expect_ok(snw_file_write(OUTPUT, sample_xml, strlen(sample_xml), &error));
    SWEEP(text = snw_text_load(OUTPUT, desc, &error), snw_text_destroy(text, allocator));
    SWEEP(keys = snw_keyframes_load(OUTPUT, desc, &error), snw_keyframes_destroy(keys));
}

static void expect_kept_unless(bool replaced) {
    assert_int_equal(read_output().size != 3, replaced);
    expect_ok(snw_file_write(OUTPUT, "old", 3, NULL));
}

TEST(an_export_that_fails_leaves_the_old_file) {
    const snw_export_desc *desc = SNW_DESC(snw_export_desc, .allocator = allocator, .rig = "rig.glb");
    expect_ok(snw_file_write(OUTPUT, "old", 3, NULL));
    for (int32_t i = 0; i < LOADABLE_SAMPLES; i++) {
        snw_graph *graph = expect_made(load(samples[i]), &error);
        const snw_model *model = snw_graph_data(graph)->model;
        const snw_clip *clip = snw_model_data(model)->clips[0];
        SWEEP(snw_model_save_glb(model, OUTPUT, desc, &error) == SNW_OK, expect_kept_unless(done));
        SWEEP(snw_clip_save_bvh(clip, OUTPUT, desc, &error) == SNW_OK, expect_kept_unless(done));
        SWEEP(snw_clip_save_xml(clip, OUTPUT, desc, &error) == SNW_OK, expect_kept_unless(done));
        snw_graph_destroy(graph);
    }
}

TEST(tools_may_run_out_of_memory) {
    snw_graph *hero = expect_made(load(samples[0]), &error), *other = expect_made(load(samples[5]), &error), *graph;
    const snw_model *model = snw_graph_data(hero)->model;
    const snw_skeleton *rig = snw_model_data(model)->skeleton;
    const snw_clip *walk = snw_model_data(snw_graph_data(other)->model)->clips[0];
    const snw_retarget_desc *desc =
        SNW_DESC(snw_retarget_desc, .allocator = allocator, .contacts = SNW_CONTACTS_KEEP, .model = model);
    snw_clip *clip;
    snw_pose *pose;
    snw_pool *pool;
    snw_report *report;
    SWEEP(clip = snw_clip_retarget(walk, rig, desc, &error), snw_clip_destroy(clip));
    SWEEP(clip = snw_clip_mirror(walk, &error), snw_clip_destroy(clip));
    SWEEP(clip = snw_clip_mark_footfalls(walk, &error), snw_clip_destroy(clip));
    SWEEP(clip = snw_clip_extract_root_motion(walk, 0, 0, &error), snw_clip_destroy(clip));
    SWEEP(clip = snw_clip_edit(walk, SNW_DESC(snw_clip_edit_desc, .start = 0.2f), &error), snw_clip_destroy(clip));
    SWEEP(graph = snw_graph_prune(hero, NULL, 0, SNW_DESC(snw_graph_desc, .allocator = allocator), &error),
          snw_graph_destroy(graph));
    SWEEP(pose = snw_pose_create(rig, &error), snw_pose_destroy(pose));
    SWEEP(pool = snw_pool_create(2, allocator, &error), snw_pool_destroy(pool));
    SWEEP(report = snw_report_create(allocator, &error), snw_report_destroy(report));
    report = snw_report_create(NULL, NULL);
    SWEEP(snw_model_check(model, report, &error) == SNW_OK, (void)0);
    snw_report_destroy(report);
    snw_graph_destroy(hero);
    snw_graph_destroy(other);
}

typedef struct world_state {
    uint8_t bytes[16384];
} world_state;

static world_state state_of(const snw_world *world) {
    world_state kept = {{0}};
    assert_in_range(snw_world_snapshot(world, kept.bytes, sizeof kept.bytes), 1, sizeof kept.bytes);
    return kept;
}

// The world must also still evaluate.
static void expect_unchanged_unless(bool changed, snw_world *world, const world_state *before) {
    static snw_matrix joints[64];
    world_state now = state_of(world);
    assert_int_equal(memcmp(now.bytes, before->bytes, sizeof now.bytes) != 0, changed);
    expect_ok(snw_world_evaluate(world, joints, COUNT(joints)));
}

TEST(a_world_that_runs_out_of_memory_carries_on) {
    snw_graph *hero = expect_made(load(samples[0]), &error), *walker = expect_made(load(samples[1]), &error);
    snw_graph *edited = expect_made(load(edit_sample(samples[0], "`on`: true", "`new`: 1, `on`: true")), &error);
    snw_world *world;
    SWEEP(world = snw_world_create(
              SNW_DESC(snw_world_desc, .allocator = allocator, .max_instances = 4, .worker_count = 2), &error),
          (void)0);
    world_state before = state_of(world);
    SWEEP(snw_spawn(world, hero, &error).id, expect_unchanged_unless(done, world, &before));
    expect_ok(snw_world_update(world, 0.3f));
    before = state_of(world);
    SWEEP(snw_world_register(world, walker, 2, &error) == SNW_OK, expect_unchanged_unless(done, world, &before));
    before = state_of(world);
    SWEEP(snw_world_replace_graph(world, hero, edited, &error) == SNW_OK,
          expect_unchanged_unless(done, world, &before));
    snw_world_destroy(world);
    snw_graph_destroy(hero);
    snw_graph_destroy(walker);
    snw_graph_destroy(edited);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_truncation_is_noticed, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(loads_may_run_out_of_memory, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(an_export_that_fails_leaves_the_old_file, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(tools_may_run_out_of_memory, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(a_world_that_runs_out_of_memory_carries_on, start, expect_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
