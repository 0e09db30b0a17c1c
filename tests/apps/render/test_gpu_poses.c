// The compute shader poses as the CPU does. With files as arguments, it compares every clip of each instead.
#include "gpu_beast.h"
#include "gpu_frames.h"

#include "sinew/io.h"

enum { CROWD = 24 };

static double largest_gap;

static comparison expect_same_frame(snw_world *world, const snw_gpu_limits *limits, float ahead) {
    comparison result = compare_frame(world, limits, ahead);
    expect_near(result.gap, 0, TOLERANCE);
    largest_gap = larger(largest_gap, result.gap);
    return result;
}

static void lift_hips(__attribute__((unused)) void *user, __attribute__((unused)) snw_instance instance,
                      snw_pose *pose) {
    snw_transform hips = snw_pose_joint(pose, HIPS);
    hips.translation.y += 1;
    snw_pose_set_joint(pose, HIPS, hips);
}

static void play_in_slot(uint64_t *seed, snw_world *world, snw_instance one) {
    static const char *const names[2][5] = {{"c0", "c1", "c2", "c3", "c4"}, {"d0", "d1", "d0", "d1", "d0"}};
    uint32_t is_added = random_below(seed, 2);
    snw_slot slot = snw_graph_find_slot(snw_get_graph(world, one), is_added ? "add" : "lerp");
    snw_mixed_clip clips[SNW_MAX_MIXED_CLIPS];
    for (int i = 0; i < COUNT(clips); i++)
        clips[i] = (snw_mixed_clip){snw_world_find_clip(world, "more", names[is_added][random_below(seed, 5)]),
                                    random_between(seed, 0, 1), random_between(seed, 0.1f, 0.3f)};
    if (slot.index == SNW_NONE)
        return;
    if (random_below(seed, 2))
        expect_ok(snw_play_shot(world, one, slot, SNW_DESC(snw_shot_desc, .clip = clips[0].clip, .fade_in = 0.2f)));
    else // which is refused unless the slot is in a current state
        snw_play_mix(
            world, one, slot,
            SNW_DESC(snw_mix_desc, .clips = clips, .clip_count = 1 + (int32_t)random_below(seed, COUNT(clips))));
}

static void direct_at_random(uint64_t *seed, snw_world *world, snw_instance one) {
    static const char *const sets[] = {"default", "A", "B", "added"};
    static const char *const bodies[] = {"default", "lanky", "squat"};
    uint32_t state_count = (uint32_t)snw_graph_data(snw_get_graph(world, one))->state_count;
    snw_detail detail = {.joint_level = (uint8_t)random_below(seed, 3), .skip_modifiers = random_below(seed, 4) > 0};
    snw_set_float(world, one, PARAM_P, random_between(seed, -0.5f, 1.2f));
    snw_set_float(world, one, PARAM_Q, random_between(seed, -1.5f, 2.2f));
    snw_play(world, one, (int32_t)random_below(seed, state_count), random_between(seed, 0, 1));
    expect_ok(snw_set_detail(world, one, detail));
    expect_ok(snw_set_visible(world, one, random_below(seed, 10) > 0));
    expect_ok(snw_set_hooked(world, one, random_below(seed, 16) == 0));
    expect_ok(snw_use_proportions(world, one, snw_id_of(bodies[random_below(seed, COUNT(bodies))])));
    if (random_below(seed, 4) == 0)
        expect_ok(snw_use_set(world, one, snw_id_of(sets[random_below(seed, COUNT(sets))]), 0.4f));
    if (random_below(seed, 4) == 0)
        snw_trigger(world, one, PARAM_GO);
    if (random_below(seed, 8) == 0)
        expect_ok(snw_set_channel(world, one, snw_id_of("morph1"), 0.9f, random_between(seed, 0, 1)));
    if (random_below(seed, 3) == 0)
        play_in_slot(seed, world, one);
}

TEST(random_graphs_pose_as_on_the_cpu) {
    enum { WORLDS = 12, GRAPHS = 3, FRAMES = 5 };
    snw_model *models[] = {make_beast((beast_motion){1, BEAST_JOINTS, true}),
                           make_beast((beast_motion){2, BEAST_LIMBS + 8, false})};
    snw_graph *library = make_random_graph_library(models[0]);
    snw_pool *threads = snw_pool_create(TEST_THREADS, NULL, NULL);
    int32_t drawn = 0, posed_on_cpu = 0;
    for (uint64_t w = 0; w < WORLDS; w++) {
        uint64_t seed = w;
        snw_world *world = make_world((snw_world_desc){.max_instances = CROWD,
                                                       .hook = lift_hips,
                                                       .worker_count = w % 2 ? TEST_THREADS : 1,
                                                       .parallel = snw_pool_run,
                                                       .parallel_user = threads,
                                                       .keep_matrices = w % 3 == 0});
        expect_ok(snw_world_add_library(world, "more", library, NULL));
        snw_instance crowd[CROWD];
        for (int g = 0; g < GRAPHS; g++) {
            graph_recipe recipe = {.seed = GRAPHS * w + g, .is_rich = g > 0, .has_actions = true, .has_bodies = true};
            recipe.is_deep = w % 4 == 0 && g == 0;
            snw_graph *graph = make_random_graph(models[(w + g) % 2], &recipe);
            for (int i = g; i < CROWD; i += GRAPHS)
                crowd[i] = spawn_one(world, graph);
            expect_ok(snw_world_add_set(world, graph, "more", SNW_DESC(snw_set_desc, .name = "added"), NULL));
            snw_graph_destroy(graph);
        }
        for (int frame = 0; frame < FRAMES; frame++) {
            for (int i = 0; i < CROWD; i++)
                direct_at_random(&seed, world, crowd[i]);
            expect_ok(snw_world_update(world, random_between(&seed, 0.02f, 0.5f)));
            posed_on_cpu += expect_same_frame(world, NULL, frame % 2 ? 0.01f : 0).posed_on_cpu;
            drawn += snw_world_layout(world)->instance_count;
        }
        snw_world_destroy(world);
    }
    assert_in_range(posed_on_cpu, drawn / 20, drawn / 2);
    snw_pool_destroy(threads);
    snw_graph_destroy(library);
    snw_model_destroy(models[0]);
    snw_model_destroy(models[1]);
}

// Four legs pitch the trunk, one only lifts the hips, and a rig of any other shape has no supports.
TEST(proportions_pose_as_on_the_cpu) {
    uint64_t seed = 5;
    snw_skeleton *tree = make_random_skeleton(&seed, 90, SNW_KERNELS_BEST);
    const snw_clip *clip = make_random_clip(&seed, tree, 3);
    snw_model *models[] = {
        make_beast((beast_motion){3, BEAST_LIMBS - 3, false}), make_random_graph_model(),
        snw_model_create(SNW_DESC(snw_model_desc, .skeleton = tree, .clips = &clip, .clip_count = 1), NULL)};
    snw_world *world = make_world((snw_world_desc){.max_instances = COUNT(models) * CROWD});
    for (int m = 0; m < COUNT(models); m++) {
        snw_graph *graph = snw_graph_from_model(models[m], NULL, NULL);
        const snw_skeleton_desc *rig = snw_skeleton_data(snw_model_data(models[m])->skeleton);
        for (int i = 0; i < CROWD; i++) {
            snw_instance one = spawn_one(world, graph);
            snw_joint_proportions joints[BODY_JOINTS];
            for (int j = 0; j < BODY_JOINTS; j++)
                joints[j] =
                    (snw_joint_proportions){rig->joints[j].name, random_between(&seed, 0.6f, 1.5f),
                                            random_between(&seed, 0.6f, 1.5f), random_between(&seed, 0.9f, 1.1f)};
            const char name[] = {(char)('a' + i), 0};
            expect_ok(snw_world_set_proportions(
                world, graph,
                SNW_DESC(snw_proportions_desc, .name = name, .joints = joints, .joint_count = BODY_JOINTS), NULL));
            expect_ok(snw_use_proportions(world, one, snw_id_of(name)));
            expect_ok(snw_set_detail(world, one, (snw_detail){.joint_level = (uint8_t)(i % 3)}));
            expect_ok(snw_seek(world, one, SNW_ALL_LAYERS, random_between(&seed, 0, 3)));
        }
        snw_graph_destroy(graph);
        snw_model_destroy(models[m]);
    }
    expect_ok(snw_world_update(world, 0.1f));
    assert_int_equal(expect_same_frame(world, NULL, 0).posed_on_cpu, 0);
    snw_world_destroy(world);
    snw_clip_destroy((snw_clip *)clip);
    snw_skeleton_destroy(tree);
}

// Two crowds with an empty range between them, and some of each posed on the CPU.
static snw_world *make_mixed_crowd(snw_world_desc desc) {
    snw_graph *graphs[] = {make_slider((slider){.reach = 1}), make_slider((slider){.layers = 2}),
                           make_slider((slider){.layers = 3, .reach = 2})};
    desc.hook = lift_hips;
    snw_world *world = make_world(desc);
    for (int g = 0; g < COUNT(graphs); g++) {
        expect_ok(snw_world_register(world, graphs[g], 0, NULL));
        for (int i = 0; g != 1 && i < desc.max_instances / 2; i++) {
            snw_instance one = spawn_sliding(world, graphs[g]);
            expect_ok(snw_seek(world, one, SNW_ALL_LAYERS, 0.0037f * (float)i));
            expect_ok(snw_set_hooked(world, one, i % 7 == 0));
        }
        snw_graph_destroy(graphs[g]);
    }
    expect_ok(snw_world_update(world, 0.1f));
    return world;
}

TEST(a_crowd_is_cut_to_the_limits_of_the_driver) {
    enum { MANY = 1200 };
    snw_world *world =
        make_mixed_crowd((snw_world_desc){.max_instances = MANY, .worker_count = 2, .parallel = run_backward});
    snw_gpu_limits few_groups = {.size = sizeof few_groups, .max_groups = 250, .max_buffer_bytes = 1 << 27};
    snw_gpu_limits small_buffers = {.size = sizeof small_buffers, .max_groups = 65535, .max_buffer_bytes = 40000};
    assert_int_equal(expect_same_frame(world, NULL, 0).dispatch_count, 1);
    assert_int_equal(expect_same_frame(world, &few_groups, 0).dispatch_count, 5);
    assert_true(expect_same_frame(world, &small_buffers, 0).dispatch_count > MANY * BODY_JOINTS * 48 / 40000);
    snw_world_destroy(world);
}

// The CPU's world fills one buffer again and again, as the GPU's does.
TEST(instances_that_are_not_due_keep_their_joints) {
    const snw_world_desc desc = {.max_instances = CROWD, .caller_keeps_matrices = true};
    snw_world *worlds[] = {make_mixed_crowd(desc), make_mixed_crowd(desc)};
    posed_frame gpu = make_frame(worlds[0]);
    posed_frame cpu = make_frame(worlds[1]);
    int32_t places[2][CROWD];
    for (int frame = 0; frame < 9; frame++) {
        for (int w = 0; w < 2; w++) {
            expect_ok(snw_world_apply_budget(worlds[w], &(snw_tier){.detail.interval = 3}, 1));
            if (frame == 5)
                expect_ok(snw_kill(worlds[w], snw_world_layout(worlds[w])->instances[2]));
            expect_ok(snw_world_update(worlds[w], 0.05f));
        }
        pose_on_gpu(worlds[0], NULL,
                    (snw_programs_desc){.keeps_joints = true, .last_places = places[0], .last_place_capacity = CROWD},
                    &gpu);
        pose_on_cpu(worlds[1],
                    (snw_frame_desc){.last_joints = cpu.joints, .last_places = places[1], .last_place_capacity = CROWD},
                    &cpu);
        expect_near(gap_between(worlds[0], &gpu, &cpu), 0, TOLERANCE);
        assert_memory_equal(places[0], places[1],
                            (size_t)snw_world_layout(worlds[0])->instance_count * sizeof(int32_t));
        if (frame == 4)
            assert_int_equal(snw_world_counters(worlds[0])->posed, CROWD / 3);
    }
    free_frame(&gpu);
    free_frame(&cpu);
    snw_world_destroy(worlds[0]);
    snw_world_destroy(worlds[1]);
}

static bool is_posed_on_cpu(snw_graph *graph) {
    snw_world *world = make_world((snw_world_desc){.max_instances = 1});
    spawn_one(world, graph);
    expect_ok(snw_world_update(world, 0.3f));
    comparison result = expect_same_frame(world, NULL, 0);
    snw_world_destroy(world);
    return result.posed_on_cpu == 1;
}

// Plays a clip on a chain of joints, and returns whether the CPU had to.
static bool is_chain_posed_on_cpu(int32_t length) {
    snw_joint joints[BEAST_JOINTS];
    place_beast_joints(joints);
    for (int32_t j = 0; j < length; j++)
        joints[j].parent = j - 1;
    uint64_t seed = 1;
    snw_skeleton *chain = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = length,
                                                       .channels = &(snw_channel){"blink", 0}, .channel_count = 1),
                                              NULL);
    const snw_clip *clip = make_random_clip(&seed, chain, 1);
    snw_model *model =
        snw_model_create(SNW_DESC(snw_model_desc, .skeleton = chain, .clips = &clip, .clip_count = 1), NULL);
    snw_graph *graph = snw_graph_from_model(model, NULL, NULL);
    bool is_on_cpu = is_posed_on_cpu(graph);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    snw_clip_destroy((snw_clip *)clip);
    snw_skeleton_destroy(chain);
    return is_on_cpu;
}

TEST(a_chain_that_is_longer_than_a_work_group_is_posed_on_the_cpu) {
    assert_false(is_chain_posed_on_cpu(64));
    assert_true(is_chain_posed_on_cpu(65));
}

// Each lerp holds its first child's pose while the second nests deeper. A wide tree has another lerp for both.
static void add_lerps(snw_graph_builder *builder, int32_t parent, int32_t depth, bool is_wide) {
    static const char *const names[] = {"c0", "c1", "c2"};
    snw_node_desc desc = {.size = sizeof desc, .name = "state", .clip = depth == 0 ? names[parent % 3] : NULL};
    if (depth > 0) {
        desc.kind = SNW_NODE_LERP;
        desc.weight = (snw_value)SNW_LITERAL(0.8f, 0, 0);
        desc.sync = SNW_NO;
    }
    int32_t node = snw_graph_add_node(builder, parent, &desc);
    if (depth > 0) {
        add_lerps(builder, node, is_wide ? depth - 1 : 0, is_wide);
        add_lerps(builder, node, depth - 1, is_wide);
    }
}

static bool is_tree_posed_on_cpu(int32_t depth, bool is_wide) {
    snw_error error;
    snw_model *model = make_random_graph_model();
    snw_graph_builder *builder = snw_graph_builder_create(model, NULL, NULL);
    for (int c = 0; c < 3; c++)
        snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = (const char[]){'c', (char)('0' + c), 0},
                                             .clip = snw_model_data(model)->clips[c]));
    add_lerps(builder, snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base")), depth, is_wide);
    snw_graph *graph = expect_made(snw_graph_build(builder, &error), &error);
    bool is_on_cpu = is_posed_on_cpu(graph);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    return is_on_cpu;
}

TEST(a_program_that_is_too_deep_or_too_long_is_run_on_the_cpu) {
    assert_false(is_tree_posed_on_cpu(11, false));
    assert_true(is_tree_posed_on_cpu(12, false));
    assert_false(is_tree_posed_on_cpu(6, true));
    assert_true(is_tree_posed_on_cpu(7, true));
}

// A copy of a clip with some of its compressed bytes changed, or NULL if the validation of a pack would refuse that.
static snw_clip *damage_clip(uint64_t *seed, const snw_clip *clip) {
    snw_clip parts = snw_clip_parts(clip);
    snw_channel_bank bank = clip->banks[0];
    bool is_in_bank = random_below(seed, 3) == 0;
    const uint8_t **segments = is_in_bank ? &bank.segments : &parts.segments;
    const uint32_t *offsets = is_in_bank ? bank.segment_offsets : clip->segment_offsets;
    int32_t count = snw_segments_for(is_in_bank ? bank.frame_count : clip->grid.frame_count);
    uint8_t *bytes = memcpy(malloc(offsets[count]), *segments, offsets[count]);
    uint32_t start = offsets[random_below(seed, (uint32_t)count)];
    uint32_t headers = ((const snw_segment *)(const void *)(bytes + start))->frames_offset;
    for (int i = 0; i < 4; i++)
        bytes[start + random_below(seed, headers)] ^= (uint8_t)(1U << random_below(seed, 8));
    *segments = bytes;
    parts.banks = &bank;
    parts.bank_count = 1;
    snw_clip *damaged = snw_clip_assemble(&parts, NULL);
    free(bytes);
    return damaged;
}

// Their poses may be far too large to compare. It is the device that checks each index.
TEST(damaged_clips_that_are_valid_stay_in_bounds) {
    enum { CLIPS = 40, SAMPLES = 4, LONGEST = 4 };
    uint64_t seed = 9;
    snw_model *beast = make_beast((beast_motion){4, BEAST_JOINTS, true});
    const snw_model_desc *data = snw_model_data(beast);
    snw_clip *clips[CLIPS];
    for (int c = 0; c < CLIPS; c++)
        do
            clips[c] = damage_clip(&seed, data->clips[LONGEST]);
        while (!clips[c]);
    snw_model *model = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = data->skeleton,
                                                 .clips = (const snw_clip *const *)clips, .clip_count = CLIPS),
                                        NULL);
    snw_error error;
    snw_graph *graph = expect_made(snw_graph_from_model(model, NULL, &error), &error);
    snw_world *world = make_world((snw_world_desc){.max_instances = CLIPS * SAMPLES});
    for (int i = 0; i < CLIPS * SAMPLES; i++) {
        snw_instance one = spawn_one(world, graph);
        expect_ok(snw_restart(world, one, i / SAMPLES, 0));
        expect_ok(snw_seek(world, one, SNW_ALL_LAYERS, 1.999f * (float)(i % SAMPLES) / (SAMPLES - 1)));
    }
    expect_ok(snw_world_update(world, 0));
    assert_int_equal(compare_frame(world, NULL, 0).posed_on_cpu, 0);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    snw_model_destroy(beast);
    for (int c = 0; c < CLIPS; c++)
        snw_clip_destroy(clips[c]);
}

static char **files;

// Each clip at its start, just short of its end, and at times between.
static void compare_file(const char *path) {
    enum { SAMPLES = 24 };
    snw_error error;
    snw_model *model = expect_made(snw_model_load(path, NULL, &error), &error);
    snw_graph *graph = expect_made(snw_graph_from_model(model, NULL, &error), &error);
    const snw_model_desc *data = snw_model_data(model);
    int32_t state_count = snw_graph_data(graph)->state_count;
    snw_world *world = make_world((snw_world_desc){.max_instances = state_count * SAMPLES});
    for (int32_t i = 0; i < state_count * SAMPLES; i++) {
        snw_instance one = spawn_one(world, graph);
        float duration = i / SAMPLES < data->clip_count ? snw_clip_data(data->clips[i / SAMPLES])->duration : 0;
        expect_ok(snw_restart(world, one, i / SAMPLES, 0));
        expect_ok(snw_seek(world, one, SNW_ALL_LAYERS, 0.9999f * duration * (float)(i % SAMPLES) / (SAMPLES - 1)));
        expect_ok(snw_set_detail(world, one, (snw_detail){.skip_modifiers = true}));
    }
    expect_ok(snw_world_update(world, 0));
    comparison result = compare_frame(world, NULL, 0);
    if (!(result.gap <= TOLERANCE) || result.posed_on_cpu > 0)
        fail_msg("%s: %g mm apart, and %d posed on the CPU", path, 1000 * result.gap, result.posed_on_cpu);
    largest_gap = larger(largest_gap, result.gap);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
}

TEST(every_clip_of_the_files_poses_as_on_the_cpu) {
    for (char **file = files; *file; file++)
        compare_file(*file);
}

int main(int argc, char **argv) {
    const char *missing = device_open();
    if (missing) {
        puts(missing);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_pose_as_on_the_cpu),
        cmocka_unit_test(proportions_pose_as_on_the_cpu),
        cmocka_unit_test(a_crowd_is_cut_to_the_limits_of_the_driver),
        cmocka_unit_test(instances_that_are_not_due_keep_their_joints),
        cmocka_unit_test(a_chain_that_is_longer_than_a_work_group_is_posed_on_the_cpu),
        cmocka_unit_test(a_program_that_is_too_deep_or_too_long_is_run_on_the_cpu),
        cmocka_unit_test(damaged_clips_that_are_valid_stay_in_bounds),
    };
    const struct CMUnitTest file_tests[] = {cmocka_unit_test(every_clip_of_the_files_poses_as_on_the_cpu)};
    files = argv + 1;
    int failures =
        argc > 1 ? cmocka_run_group_tests(file_tests, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
    printf("The largest gap was %.4f mm\n", 1000 * largest_gap);
    device_close();
    return failures;
}
