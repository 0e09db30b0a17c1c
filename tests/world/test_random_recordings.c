// Random games, in which every call that changes an instance is made, must replay to the bit.
#include "recorded.h"
#include "support/random_graphs.h"

#include "fixtures/fixtures.h"

enum { PLAYERS = 3, RECORDED = 2, FRAMES = 260, BYTES = 1 << 17 };

static snw_model *model;
static snw_graph *library;
static tape recording;

static int make_clips(__attribute__((unused)) void **state) {
    model = make_random_graph_model();
    library = make_random_graph_library(model);
    return 0;
}

static int free_clips(__attribute__((unused)) void **state) {
    snw_graph_destroy(library);
    snw_model_destroy(model);
    return 0;
}

// Hashes of one frame of the instances that are recorded.
typedef struct seen {
    uint64_t logic, events, poses;
} seen;

typedef struct game {
    uint64_t seed;
    counter memory;
    snw_graph *graphs[2];
    snw_world *world;
    snw_instance players[PLAYERS];
    uint8_t kept[3][BYTES]; // an instance's snapshot, its saved state, and the world's snapshot
    size_t kept_sizes[3];
    seen frames[FRAMES + 1];
} game;

static game g;

static void mix(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3) + 1;
}

static seen look(snw_world *world, const snw_instance *instances) {
    static uint8_t bytes[BYTES];
    seen now = {0};
    snw_pose *pose = snw_pose_create(snw_model_data(model)->skeleton, NULL);
    int32_t count;
    const snw_event *events = snw_world_events(world, &count, NULL);
    for (int32_t i = 0; i < RECORDED; i++) {
        mix(&now.logic, bytes + 16, snw_snapshot(world, instances[i], bytes, BYTES) > 0 ? 8 : 0); // its checksum
        for (const snw_event *event = events; event < events + count; event++)
            if (event->instance.id == instances[i].id)
                mix(&now.events, event->name, strlen(event->name));
        snw_matrix matrices[BODY_JOINTS];
        expect_ok(snw_get_pose(world, instances[i], pose));
        snw_pose_model_matrices(pose, matrices);
        mix(&now.poses, matrices, sizeof matrices);
        mix(&now.poses, snw_pose_channels(pose), sizeof(float));
    }
    snw_pose_destroy(pose);
    return now;
}

static void act_on_slot(snw_instance one, float amount) {
    const snw_graph *graph = snw_get_graph(g.world, one);
    snw_slot slot = snw_graph_find_slot(graph, "lerp");
    snw_clip_key clip =
        draw(&g.seed, 2) ? snw_graph_find_clip(graph, "c1") : snw_world_find_clip(g.world, "more", "c2");
    const snw_mixed_clip clips[] = {
        {clip, amount, 0.5f}, {clip, 0, 0}, {snw_graph_find_clip(graph, "c0"), 0.1f, amount}};
    int32_t kind = draw(&g.seed, 4);
    if (kind == 0)
        snw_stop_shot(g.world, one, slot, amount);
    else if (kind == 1)
        snw_play_mix(g.world, one, slot, SNW_DESC(snw_mix_desc, .clips = clips, .clip_count = 3, .fade = amount));
    else
        snw_play_shot(g.world, one, slot,
                      SNW_DESC(snw_shot_desc, .clip = clip, .fade_in = amount, .fade_out = 0.2f, .start = 0.1f,
                               .speed = SNW_LITERAL(amount + 0.5f, 0, 0), .loop_end = kind == 2 ? 0.6f : 0,
                               .curve = SNW_CURVE_SMOOTH, .is_inertial = amount < 0.3f));
}

static void keep_or_put_back(void) {
    int32_t kind = draw(&g.seed, 6);
    if (kind == 0)
        g.kept_sizes[0] = snw_snapshot(g.world, g.players[0], g.kept[0], BYTES);
    if (kind == 1)
        g.kept_sizes[1] = snw_save_state(g.world, g.players[1], g.kept[1], BYTES);
    if (kind == 2)
        g.kept_sizes[2] = snw_world_snapshot(g.world, g.kept[2], BYTES);
    if (kind == 3)
        snw_restore(g.world, g.players[0], g.kept[0], g.kept_sizes[0], NULL);
    if (kind == 4)
        snw_load_state(g.world, g.players[1], g.kept[1], g.kept_sizes[1], NULL);
    if (kind == 5)
        snw_world_restore(g.world, g.kept[2], g.kept_sizes[2], NULL);
}

static void act(void) {
    static const char *const sets[] = {"default", "A", "C"}, *const bodies[] = {"default", "lanky", "made"};
    snw_instance one = g.players[draw(&g.seed, PLAYERS)];
    float amount = draw_unit(&g.seed);
    int32_t choice = draw(&g.seed, 3);
    switch (draw(&g.seed, 20)) {
    case 0:
    case 1:
        act_on_slot(one, amount);
        break;
    case 2:
        snw_use_set(g.world, one, snw_id_of(sets[choice]), amount);
        break;
    case 3:
        snw_use_proportions(g.world, one, snw_id_of(bodies[choice]));
        break;
    case 4:
        snw_set_channel(g.world, one, snw_id_of("Smile"), amount, (float)choice / 2);
        break;
    case 5:
        snw_set_asleep(g.world, one, amount < 0.15f);
        snw_set_visible(g.world, one, choice > 0);
        break;
    case 6:
        snw_set_seed(g.world, one, g.seed);
        snw_reset_history(g.world, one);
        break;
    case 7:
        snw_follow(g.world, g.players[1], 0,
                   choice
                       ? SNW_DESC(snw_follow_desc, .leader = g.players[0], .fade = amount, .copies_states = choice > 1)
                       : NULL,
                   NULL);
        break;
    case 8:
        keep_or_put_back();
        break;
    case 9:
        snw_world_shift_origin(g.world, (snw_vec3){amount, 0, 1});
        snw_set_many(g.world, PARAM_P, PLAYERS, g.players, sizeof(snw_instance), &amount, 0);
        break;
    case 10:
        snw_play_state(g.world, one, choice,
                       SNW_DESC(snw_play_desc, .fade = amount, .start = choice ? 0.2f : 0, .sync = !choice,
                                .curve = SNW_CURVE_SMOOTH, .is_inertial = amount > 0.6f));
        break;
    default:
        give_random_command(g.world, one, &g.seed);
    }
}

static void place_and_draw(int32_t frame) {
    static snw_matrix joints[PLAYERS * BODY_JOINTS];
    for (int32_t i = 0; i < PLAYERS && frame % 5 != 0; i++) {
        snw_matrix place = snw_matrix_identity();
        place.m[2][3] = 0.01f * (float)(frame + i);
        snw_set_placement(g.world, g.players[i], &place);
    }
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(g.world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        probes[i].hit = (frame + i) % 7 != 0;
        probes[i].point = (snw_vec3){probes[i].origin.x, 0.1f * snw_sin((float)frame / 9), probes[i].origin.z};
        probes[i].normal = (snw_vec3){0, 1, 0};
    }
    expect_ok(
        snw_world_evaluate_frame(g.world, SNW_DESC(snw_frame_desc, .joints = joints, .joint_capacity = COUNT(joints),
                                                   .ahead = frame % 3 ? 0 : 0.01f)));
}

static void add_assets(void) {
    static const snw_joint_proportions joints[] = {{"Leg", .length = 1.25f}, {"Head", .size = 2}};
    expect_ok(snw_world_add_library(g.world, "more", library, NULL));
    for (int32_t i = 0; i < COUNT(g.graphs); i++) {
        snw_world_add_set(g.world, g.graphs[i], "more", SNW_DESC(snw_set_desc, .name = "C"), NULL);
        expect_ok(snw_world_set_proportions(
            g.world, g.graphs[i], SNW_DESC(snw_proportions_desc, .name = "made", .joints = joints, .joint_count = 2),
            NULL));
    }
}

// With `seconds` it records into a ring.
static void play_game(uint64_t seed, float seconds) {
    memset(&g, 0, sizeof g);
    g.seed = seed;
    counter_start(&g.memory, 0);
    g.world = snw_world_create(SNW_DESC(snw_world_desc, .allocator = &g.memory.allocator, .max_instances = PLAYERS,
                                        .max_follows = 2, .max_events = 1 << 15),
                               NULL);
    for (int32_t i = 0; i < COUNT(g.graphs); i++)
        g.graphs[i] = make_random_graph(model, &(graph_recipe){.seed = 2 * seed + (uint64_t)i,
                                                               .is_rich = true,
                                                               .has_actions = true,
                                                               .has_bodies = true,
                                                               .has_creature = true,
                                                               .has_matching = seed % 3 == 0});
    for (int32_t i = 0; i < PLAYERS; i++)
        g.players[i] = snw_spawn(g.world, g.graphs[i % 2], NULL);
    if (seed % 2)
        add_assets();
    recording.size = 0;
    if (seconds == 0)
        record_to(&recording, g.world, g.players, RECORDED);
    else
        expect_ok(snw_world_start_recording(
            g.world,
            SNW_DESC(snw_recording_desc, .instances = g.players, .instance_count = RECORDED, .seconds = seconds),
            NULL));
    if (seed % 2 == 0)
        add_assets();

    long allocations = g.memory.made;
    for (int32_t frame = 1; frame <= FRAMES; frame++) {
        while (draw(&g.seed, 2))
            act();
        expect_ok(snw_world_update(g.world, frame % 20 ? 0.05f : draw_unit(&g.seed)));
        place_and_draw(frame);
        g.frames[frame] = look(g.world, g.players);
    }
    assert_int_equal(g.memory.made, allocations);
    if (seconds > 0)
        expect_ok(snw_world_save_recording(g.world, write_tape, &recording, NULL));
    snw_world_destroy(g.world);
    assert_int_equal(g.memory.live, 0);
    for (int32_t i = 0; i < COUNT(g.graphs); i++)
        snw_graph_destroy(g.graphs[i]);
}

static snw_replay *open_recording(void) {
    const snw_graph_desc *graphs = SNW_DESC(snw_graph_desc, .ops = &random_graph_op, .op_count = 1);
    return open_tape(&recording, SNW_DESC(snw_replay_desc, .graph_desc = graphs));
}

static void expect_frame(const snw_replay_info *info, bool has_poses) {
    seen now = look(info->world, info->instances);
    const seen *want = &g.frames[info->frame];
    if (now.logic != want->logic || now.events != want->events || (has_poses && now.poses != want->poses))
        fail_msg("frame %d differs in its %s", (int)info->frame,
                 now.logic != want->logic     ? "bytes"
                 : now.events != want->events ? "events"
                                              : "poses");
}

TEST(every_frame_comes_again_and_a_seek_finds_it) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        play_game(seed, 0);
        snw_replay *replay = open_recording();
        const snw_replay_info *info = snw_replay_data(replay);
        while (snw_replay_step(replay))
            expect_frame(info, true);
        assert_int_equal(info->frame, FRAMES);
        for (int32_t i = 0; i < 8; i++) {
            int32_t frame = i == 0 ? FRAMES : 1 + draw(&g.seed, FRAMES);
            snw_replay_seek(replay, frame);
            assert_int_equal(info->frame, frame);
            expect_frame(info, false);
        }
        assert_false(info->is_cut);
        assert_int_equal(info->strayed_at, SNW_NONE);
        snw_replay_destroy(replay);
    }
}

// A copy of the graph takes the path of an edited one, and seeks by snapshots of its own.
TEST(a_seek_on_another_graph_finds_what_stepping_did) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        play_game(seed, 0);
        snw_replay *own = open_recording();
        const snw_replay_info *first = snw_replay_data(own);
        const snw_graph_desc *graphs = SNW_DESC(snw_graph_desc, .ops = &random_graph_op, .op_count = 1);
        snw_replay *replay = open_tape(&recording, SNW_DESC(snw_replay_desc, .graph_desc = graphs,
                                                            .graph = snw_get_graph(first->world, first->instances[0])));
        const snw_replay_info *info = snw_replay_data(replay);
        while (snw_replay_step(replay))
            expect_frame(info, true);
        for (int32_t i = 0; i < 8; i++) {
            snw_replay_seek(replay, FRAMES - i * FRAMES / 9);
            expect_frame(info, false);
        }
        snw_replay_destroy(replay);
        snw_replay_destroy(own);
    }
}

TEST(a_ring_has_the_last_seconds) {
    for (uint64_t seed = 20; seed < 26; seed++) {
        play_game(seed, 4);
        snw_replay *replay = open_recording();
        const snw_replay_info *info = snw_replay_data(replay);
        double start = info->time;
        snw_replay_step(replay); // which may lack the events of a mix or a load just before it
        while (snw_replay_step(replay))
            expect_frame(info, false);
        assert_int_equal(info->frame, FRAMES);
        expect_near(info->time - start, 5.5, 1.5);
        assert_int_equal(info->strayed_at, SNW_NONE);
        snw_replay_destroy(replay);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_comes_again_and_a_seek_finds_it),
        cmocka_unit_test(a_seek_on_another_graph_finds_what_stepping_did),
        cmocka_unit_test(a_ring_has_the_last_seconds),
    };
    return cmocka_run_group_tests(tests, make_clips, free_clips);
}
