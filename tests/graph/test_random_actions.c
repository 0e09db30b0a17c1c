// Shots, mixes, sets, libraries, random nodes and followers on random graphs. The library's assertions check every
// instance after each update; this checks what a game would notice.
#include "support/random_graphs.h"

enum { BYTES = 1 << 17, ROUNDS = 60 };

static snw_model *model;
static snw_graph *library;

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

// What a game would keep, and roll back.
typedef struct game {
    graph_recipe dice;
    bool is_asked[2]; // by slot, for the next update
    int32_t shots;    // that have started and not ended
    int32_t windows;
    uint64_t hash; // of all that was told and drawn
} game;

typedef struct scene {
    snw_graph *graph;
    snw_world *world;
    snw_instance one;
    snw_instance leader; // that it follows, or zero
    snw_pose *pose;
    game game;
    snw_matrix joints[BODY_JOINTS];
} scene;

static uint32_t pick(scene *s, uint32_t bound) {
    return random_below(&s->game.dice.seed, bound);
}

static void add_library(const scene *s) {
    expect_ok(snw_world_add_library(s->world, "more", library, NULL));
    expect_ok(snw_world_add_set(s->world, s->graph, "more", SNW_DESC(snw_set_desc, .name = "C"), NULL));
}

static scene start_scene(graph_recipe recipe) {
    recipe.has_actions = true;
    scene s = {.graph = make_random_graph(model, &recipe), .game.dice = recipe};
    s.world =
        snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 2, .max_follows = 3, .max_events = 1 << 16), NULL);
    s.one = snw_spawn(s.world, s.graph, NULL);
    s.pose = snw_pose_create(snw_model_data(model)->skeleton, NULL);
    add_library(&s);
    if (!recipe.has_phases)
        return s;
    s.leader = snw_spawn(s.world, s.graph, NULL);
    expect_ok(snw_set_visible(s.world, s.leader, false));
    for (int32_t i = 0; i < snw_graph_data(s.graph)->layer_count; i++)
        expect_ok(snw_follow(s.world, s.one, i,
                             SNW_DESC(snw_follow_desc, .leader = s.leader, .layer = i, .copies_states = pick(&s, 2)),
                             NULL));
    return s;
}

static void end_scene(const scene *s) {
    snw_pose_destroy(s->pose);
    snw_world_destroy(s->world);
    snw_graph_destroy(s->graph);
}

static snw_clip_key pick_clip(scene *s, snw_slot slot) {
    bool is_additive = strcmp(snw_graph_slot_name(s->graph, slot), "add") == 0;
    const char name[] = {is_additive ? 'd' : 'c', (char)('0' + pick(s, is_additive ? 2 : 4)), 0};
    return pick(s, 2) ? snw_graph_find_clip(s->graph, name) : snw_world_find_clip(s->world, "more", name);
}

// It is refused if the slot is not in a current state.
static void play_mix(scene *s, snw_slot slot) {
    snw_mixed_clip clips[SNW_MAX_MIXED_CLIPS];
    snw_mix_desc desc = {.size = sizeof desc, .clips = clips, .fade = random_fade(&s->game.dice)};
    for (uint32_t count = pick(s, SNW_MAX_MIXED_CLIPS + 1); desc.clip_count < (int32_t)count; desc.clip_count++) {
        clips[desc.clip_count].clip = pick_clip(s, slot);
        clips[desc.clip_count].time = random_between(&s->game.dice.seed, 0, 1);
        clips[desc.clip_count].weight = random_between(&s->game.dice.seed, 0, 0.6f);
    }
    if (snw_play_mix(s->world, s->one, slot, &desc) == SNW_OK)
        s->game.is_asked[slot.index] = false;
}

// Any but a mix's.
static int32_t pick_state(scene *s) {
    static int32_t states[SNW_MAX_STATES];
    uint32_t count = 0;
    for (int32_t i = 0; i < snw_graph_data(s->graph)->state_count; i++)
        if (!strstr(snw_graph_state_data(s->graph, i)->name, "(mix)"))
            states[count++] = i;
    return states[pick(s, count)];
}

static void shoot(scene *s, snw_slot slot) {
    snw_shot_desc desc = {.size = sizeof desc, .clip = pick_clip(s, slot)};
    desc.fade_in = random_fade(&s->game.dice);
    desc.fade_out = random_fade(&s->game.dice);
    desc.start = pick(s, 2) ? 0 : 0.1f;
    desc.speed = (snw_value)SNW_LITERAL(pick(s, 4) ? 1 : -1.5f, 0, 0);
    desc.loop_end = pick(s, 4) ? 0 : 9;
    desc.curve = (snw_curve)pick(s, 2);
    desc.is_inertial = pick(s, 3) == 0;
    expect_ok(snw_play_shot(s->world, s->one, slot, &desc));
}

static void act(scene *s) {
    static const char *const sets[] = {"default", "A", "C", "B"};
    uint32_t set_count = s->game.dice.is_smooth ? 3 : 4; // a fade holds three old sets, and drops the lightest of more
    const snw_graph_info *info = snw_graph_data(s->graph);
    float fade = random_fade(&s->game.dice);
    uint32_t kind = pick(s, 8);
    if (kind < 3 && info->slot_count > 0) {
        snw_slot slot = {(int32_t)pick(s, (uint32_t)info->slot_count)};
        s->game.is_asked[slot.index] = kind > 0;
        if (kind > 0)
            shoot(s, slot);
        else
            expect_ok(snw_stop_shot(s->world, s->one, slot, fade));
    } else if (kind == 3) {
        expect_ok(snw_use_set(s->world, s->one, snw_id_of(sets[pick(s, set_count)]), fade));
    } else if (kind == 4) {
        expect_ok(snw_trigger(s->world, s->one, PARAM_GO));
    } else if (kind == 5) {
        expect_ok(snw_set_bool(s->world, s->one, PARAM_FLAG, pick(s, 2)));
    } else {
        snw_play_desc desc = {.size = sizeof desc, .fade = fade};
        desc.start = pick(s, 2) ? 0 : 0.3f;
        desc.is_inertial = pick(s, 2);
        desc.restart = pick(s, 2);
        snw_play_state(s->world, s->one, pick_state(s), &desc); // a slot's is refused
    }
}

static void act_in_scene(scene *s) {
    int32_t slot_count = snw_graph_data(s->graph)->slot_count;
    if (slot_count > 0 && pick(s, 4) == 0)
        play_mix(s, (snw_slot){(int32_t)pick(s, (uint32_t)slot_count)});
    scene leading = *s;
    leading.one = s->leader;
    if (pick(s, 2))
        act(&leading);
    expect_ok(snw_set_float(s->world, s->leader, PARAM_Q, random_between(&s->game.dice.seed, -1, 2)));
}

static void mix(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
}

static void update(scene *s, float seconds) {
    game *g = &s->game;
    g->shots += g->is_asked[0] + g->is_asked[1];
    g->is_asked[0] = g->is_asked[1] = false;
    expect_ok(snw_world_update(s->world, seconds));
    int32_t count;
    const snw_event *events = snw_world_events(s->world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        if (events[i].instance.id != s->one.id)
            continue;
        assert_int_equal(snw_world_event_data(s->world, i)->id.hash, snw_id_of(events[i].name).hash);
        g->windows += (events[i].kind == SNW_EVENT_BEGIN) - (events[i].kind == SNW_EVENT_END);
        g->shots -= events[i].kind == SNW_EVENT_SHOT_CUT || events[i].kind == SNW_EVENT_SHOT_FINISHED;
        mix(&g->hash, events[i].name, strlen(events[i].name));
        mix(&g->hash, &events[i].weight, sizeof events[i].weight);
    }
    snw_get_open_windows(s->world, s->one, NULL, 0, &count);
    assert_int_equal(g->windows, count);
    assert_true(g->shots >= 0);
}

// What is drawn, with its kept offsets and folded joints, is the pose that a query works out afresh.
static void draw(scene *s) {
    snw_matrix direct[BODY_JOINTS];
    expect_ok(snw_get_pose(s->world, s->one, s->pose));
    snw_pose_skinning_matrices(s->pose, direct);
    expect_ok(snw_world_evaluate(s->world, s->joints, BODY_JOINTS));
    for (int j = 0; j < BODY_JOINTS; j++)
        expect_near(snw_vec3_distance(snw_matrix_position(&s->joints[j]), snw_matrix_position(&direct[j])), 0, 1e-4);
    expect_ok(snw_get_animated_pose(s->world, s->one, s->pose));
    snw_pose_skinning_matrices(s->pose, direct);
    mix(&s->game.hash, direct, sizeof direct);
}

static void play_frames(scene *s, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        while (pick(s, 2))
            act(s);
        if (s->leader.id)
            act_in_scene(s);
        expect_ok(snw_set_float(s->world, s->one, PARAM_Q, random_between(&s->game.dice.seed, 0, 1)));
        expect_ok(snw_set_float(s->world, s->one, PARAM_P, random_between(&s->game.dice.seed, 0, 1)));
        update(s, pick(s, 10) ? 0.02f : 0.7f);
        draw(s);
        snw_matrix ahead[BODY_JOINTS];
        expect_ok(snw_world_evaluate_frame(
            s->world, SNW_DESC(snw_frame_desc, .joints = ahead, .joint_capacity = BODY_JOINTS, .ahead = 0.1f)));
    }
}

static void play_twice(scene *s) {
    static uint8_t bytes[BYTES];
    size_t size =
        s->leader.id ? snw_world_snapshot(s->world, bytes, BYTES) : snw_snapshot(s->world, s->one, bytes, BYTES);
    game start = s->game;
    play_frames(s, 7);
    uint64_t first = s->game.hash;
    expect_ok(s->leader.id ? snw_world_restore(s->world, bytes, size, NULL)
                           : snw_restore(s->world, s->one, bytes, size, NULL));
    s->game = start;
    play_frames(s, 7);
    assert_int_equal(s->game.hash, first);
}

static void lose_library_for_an_update(scene *s) {
    expect_ok(snw_world_remove_library(s->world, "more", NULL));
    draw(s);
    update(s, 0.01f);
    add_library(s);
}

static void cut_everything(scene *s) {
    for (int32_t i = 0; i < snw_graph_data(s->graph)->state_count; i++)
        if (snw_graph_state_data(s->graph, i)->parent == SNW_NONE && snw_graph_state_data(s->graph, i)->is_start)
            expect_ok(snw_restart(s->world, s->one, i, 0));
    update(s, 0);
}

// Returns a hash of all that was told and drawn.
static uint64_t play_rounds(bool has_scenes, bool has_matching) {
    uint64_t hash = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        scene s = start_scene((graph_recipe){.seed = round,
                                             .is_rich = true,
                                             .is_deep = round % 8 == 0,
                                             .has_phases = has_scenes,
                                             .has_matching = has_matching});
        for (int part = 0; part < 4; part++) {
            play_twice(&s);
            lose_library_for_an_update(&s);
            play_frames(&s, 7);
        }
        cut_everything(&s);
        assert_int_equal(s.game.shots, 0);
        mix(&hash, &s.game.hash, sizeof hash);
        end_scene(&s);
    }
    return hash;
}

// The hashes are the same from every compiler and on every CPU.
TEST(every_shot_ends_once_every_window_closes_and_a_replay_is_exact) {
    assert_int_equal(play_rounds(false, false), UINT64_C(0xcef61aede97d2f33));
}

TEST(so_too_with_mixes_phases_and_a_leader) {
    assert_int_equal(play_rounds(true, false), UINT64_C(0x8c13aafac91e8010));
}

TEST(so_too_with_match_nodes) {
    assert_int_equal(play_rounds(true, true), UINT64_C(0x4c6a402d0d139486));
}

TEST(a_saved_state_loads_into_any_graph_and_is_saved_again_as_it_was_loaded) {
    static uint8_t first[BYTES], second[BYTES], third[BYTES];
    for (uint64_t round = 0; round < ROUNDS; round++) {
        graph_recipe recipe = {
            .seed = round, .is_rich = true, .has_phases = round % 3 == 0, .has_matching = round % 5 < 2};
        scene s = start_scene(recipe);
        recipe.seed += round % 2;
        scene other = start_scene(recipe);
        play_frames(&s, 20);
        act(&s);
        size_t size = snw_save_state(s.world, s.one, first, BYTES);
        expect_ok(snw_load_state(other.world, other.one, first, size, NULL));
        size = snw_save_state(other.world, other.one, second, BYTES);
        expect_ok(snw_load_state(other.world, other.one, second, size, NULL));
        assert_int_equal(snw_save_state(other.world, other.one, third, BYTES), size);
        assert_memory_equal(second, third, size);
        expect_ok(snw_world_update(other.world, 0.1f));
        draw(&other);
        end_scene(&other);
        end_scene(&s);
    }
}

TEST(poses_never_jump) {
    for (uint64_t round = 0; round < ROUNDS; round++) {
        scene s = start_scene((graph_recipe){.seed = round, .is_smooth = true, .has_matching = round % 3 == 0});
        update(&s, 0);
        draw(&s);
        for (int frame = 0; frame < 600; frame++) {
            snw_vec3 last = snw_matrix_position(&s.joints[HIPS]);
            if (pick(&s, 30) == 0)
                act(&s);
            update(&s, 0.002f);
            draw(&s);
            float jump = snw_vec3_distance(snw_matrix_position(&s.joints[HIPS]), last);
            if (!(jump < 0.1f))
                fail_msg("graph %d: the hips jumped by %g in frame %d", (int)round, (double)jump, frame);
        }
        end_scene(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shot_ends_once_every_window_closes_and_a_replay_is_exact),
        cmocka_unit_test(so_too_with_mixes_phases_and_a_leader),
        cmocka_unit_test(so_too_with_match_nodes),
        cmocka_unit_test(a_saved_state_loads_into_any_graph_and_is_saved_again_as_it_was_loaded),
        cmocka_unit_test(poses_never_jump),
    };
    return cmocka_run_group_tests(tests, make_clips, free_clips);
}
