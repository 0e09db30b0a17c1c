// The stage's hero follows a hidden leader of another graph. Its clips slide the hips along X by their own seconds.
#include "support/stage.h"

static snw_graph *leader_graph;
static snw_instance leader;

static int clear_both(void **state) {
    snw_graph_destroy(leader_graph);
    leader_graph = NULL;
    return clear_stage(state);
}

static void make_leader_graph(bool has_first_layer) {
    begin_graph();
    add_param(.name = "t");
    add_param(.name = "fire", .type = SNW_PARAM_TRIGGER);
    add_clip(.name = "trot", .seconds = 1, .markers = {{"front", 0}, {"own", 0.1f}, {"hind", 0.5f}});
    if (has_first_layer)
        add_node(add_layer(.name = "first"), .name = "still", .clip = "zero");
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "idle", .clip = "trot");
    add_node(base, .name = "reload", .clip = "x", .playback = SNW_ONCE, .speed = SNW_LITERAL(2, 0, 0));
    add_node(base, .name = "dodge", .clip = "z");
    add_node(base, .name = "draw", .clip = "x", .playback = SNW_ONCE, .phase = SNW_PARAM("t"));
    add_transition(base, .from = "idle", .to = "reload", .when = "fire", .fade = 0.2f);
    add_transition(base, .from = "reload", .to = "idle", .at = SNW_LITERAL(1, 0, 0));
    snw_graph_destroy(leader_graph);
    leader_graph = snw_graph_retain(expect_made(build(), &stage.error));
}

static snw_instance spawn_hidden(const snw_graph *graph) {
    snw_instance one = snw_spawn(stage.world, graph, NULL);
    expect_ok(snw_set_visible(stage.world, one, false));
    return one;
}

static void make_world(int32_t max_follows, bool is_leader_first) {
    snw_world_destroy(stage.world);
    stage.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 8, .max_follows = max_follows), NULL);
    if (is_leader_first)
        leader = spawn_hidden(leader_graph);
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
    if (!is_leader_first)
        leader = spawn_hidden(leader_graph);
}

static void start_both(void) {
    make_leader_graph(false);
    begin_graph();
    add_clip(.name = "ride", .to = {2, 0, 0}, .seconds = 2, .markers = {{"hind", 1}, {"front", 0.5f}},
             .events = {{"bump", 0.75f, 0}});
    add_clip(.name = "slide", .to = {4, 0, 0}, .seconds = 4, .events = {{"out", 0, 0}, {"in", 3.96f, 0}});
    add_clip(.name = "walk", .to = {0, 0, 3}, .seconds = 3, .moves_root = true, .events = {{"step", 1.5f, 0}});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "idle", .clip = "ride");
    add_node(base, .name = "reload", .clip = "slide", .playback = SNW_ONCE);
    add_node(base, .name = "walk", .clip = "walk");
    expect_made(build(), &stage.error);
    make_world(4, false);
}

#define try_follow(follower, ...) \
    snw_follow(stage.world, follower, 0, SNW_DESC(snw_follow_desc, __VA_ARGS__), &stage.error)
#define follow(...) expect_ok(try_follow(stage.hero, .leader = leader, __VA_ARGS__))

static void play_leader(const char *state, float fade) {
    expect_ok(snw_restart(stage.world, leader, snw_graph_find_state(leader_graph, "base", state), fade));
}

static float phase_of(snw_instance one) {
    snw_machine_status status;
    expect_ok(snw_get_layer(stage.world, one, 0, &status));
    return status.phase;
}

TEST(a_follower_passes_the_markers_that_both_have_with_its_leader) {
    start_both();
    for (int is_leader_first = 0; is_leader_first < 2; is_leader_first++) {
        make_world(1, is_leader_first);
        follow(.fade = 0);
        expect_point(run(0.3f), 0.8f, 0, 0, CLOSE);
        expect_text(stage.log, ".bump");
        expect_near(event_named("bump", SNW_EVENT_INSTANT).time, 0.25, 1e-6);
        expect_point(run(0.2f), 1, 0, 0, CLOSE);
        expect_point(run(0.25f), 1.75f, 0, 0, CLOSE);
        expect_point(run_in_steps(1000, 3), 1.75f, 0, 0, CLOSE);
        int32_t count;
        const snw_event *events = snw_world_events(stage.world, &count, NULL);
        assert_in_range(count, 333, 334);
        assert_int_equal(events[0].instance.id, stage.hero.id);
    }
}

TEST(a_follower_has_its_own_travel_at_any_step_and_either_way) {
    for (int32_t steps = 1; steps < 200; steps *= 11) {
        start_both();
        play("walk", 0);
        follow(.fade = 0);
        run(0);
        run_in_steps(2.25f, steps);
        assert_string_equal(stage.log, ".step .step");
        expect_point(stage.motion.translation, 0, 0, 6.75f, CLOSE);
        expect_ok(snw_set_speed(stage.world, leader, SNW_ALL_LAYERS, -1));
        run_in_steps(1, steps);
        assert_string_equal(stage.log, ".step");
        expect_point(stage.motion.translation, 0, 0, -3, CLOSE);
    }
}

TEST(a_follower_that_is_out_of_step_jumps_in_silence_or_catches_up_going_forward) {
    for (int32_t tenths = 1; tenths < 10; tenths++) {
        start_both();
        play("walk", 0);
        run(0);
        expect_ok(snw_seek(stage.world, leader, 0, 0.1f * (float)tenths));
        follow(.fade = 0.2f);
        for (int frame = 0; frame < 10; frame++) {
            run(0.02f);
            assert_true(stage.motion.translation.z > -1e-6f && stage.motion.translation.z < 0.35f);
        }
        expect_near(sinf(SNW_PI * (phase_of(stage.hero) - phase_of(leader))), 0, 1e-5);
    }
    expect_ok(snw_seek(stage.world, leader, 0, 0.55f));
    run(0.1f);
    expect_near(phase_of(stage.hero), 0.65, 1e-6);
    assert_string_equal(stage.log, "");
    expect_point(stage.motion.translation, 0, 0, 0.3f, CLOSE);
}

TEST(a_follower_does_not_jump_while_its_leader_fades_to_another_phase) {
    start_both();
    play("walk", 0);
    follow(.fade = 0);
    run(0.6f);
    play_leader("dodge", 0.4f);
    run(0.2f);
    expect_near(phase_of(stage.hero), 0.6 + 0.1 + 0.2, 1e-6);
    run(0.2f);
    expect_near(phase_of(stage.hero), 0.2, 1e-6);
}

TEST(a_gun_starts_and_ends_its_state_at_its_owners_instant) {
    for (int32_t steps = 1; steps < 200; steps *= 7) {
        start_both();
        follow(.copies_states = true);
        run(0.1f);
        expect_ok(snw_trigger(stage.world, leader, snw_graph_find_param(leader_graph, "fire")));
        run(0.1f);
        assert_string_equal(stage.log, "<idle >reload .out <idle >reload");
        expect_near(weight_of("reload"), 0.5, 1e-6);
        expect_near(phase_of(stage.hero), 0.2, 1e-6);
        expect_point(run_in_steps(0.6f, steps), 0.7f, 0, 0, CLOSE);
        expect_text(stage.log, ".in !reload <reload >idle !reload <reload >idle");
        if (steps == 1)
            expect_near(event_named("idle", SNW_EVENT_ENTERED).time, 0.4, 1e-6);
    }

    play_leader("reload", 0);
    run(0.2f);
    play_leader("reload", 0);
    expect_point(run(0.1f), 0.8f, 0, 0, CLOSE);
    expect_text(stage.log, "<reload >reload .out");
    // It has no "dodge", so it goes back to its start, and keeps its own time.
    play_leader("dodge", 0);
    expect_point(run(0.3f), 0.3f, 0, 0, CLOSE);
    assert_true(is_current("idle"));
}

TEST(a_follower_that_restarts_by_its_own_transition_does_not_do_so_twice) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "again", .clip = "x");
    add_transition(base, .from = "again", .to = "again", .at = SNW_LITERAL(0.5f, 0, 0), .fade = 0.1f);
    snw_graph_destroy(leader_graph);
    leader_graph = snw_graph_retain(expect_made(build(), &stage.error));
    make_world(1, false);
    follow(.copies_states = true);
    run(0.4f);
    expect_point(run(0.3f), 0.2f, 0, 0, CLOSE);
    assert_string_equal(stage.log, "<again >again <again >again"); // once for each of the two
}

TEST(a_follower_that_has_gone_into_a_nested_state_by_itself_is_not_taken_back) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "idle", .clip = "zero");
    int32_t armed = add_node(base, .name = "armed", .kind = SNW_NODE_MACHINE);
    add_node(armed, .name = "aim", .clip = "zero");
    add_node(armed, .name = "reload", .clip = "x");
    snw_graph_destroy(leader_graph);
    leader_graph = snw_graph_retain(expect_made(build(), &stage.error));
    for (int is_told_too = 0; is_told_too < 2; is_told_too++) {
        make_world(1, false);
        follow(.copies_states = true);
        run(0.1f);
        expect_ok(snw_play(stage.world, leader, state_named("armed/reload"), 0.2f));
        if (is_told_too)
            play("armed/reload", 0.2f);
        expect_point(run(0.1f), 0.05f, 0, 0, CLOSE);
        assert_string_equal(stage.log, "<idle >armed >armed/aim <armed/aim >armed/reload "
                                       "<idle >armed >armed/aim <armed/aim >armed/reload");
    }
}

TEST(an_update_of_no_time_leaves_a_follower_its_pace) {
    start_both();
    play("walk", 0);
    follow(.fade = 0);
    run(0.1f);
    run(0);
    // The walk goes 3 m a second, and has three quarters of the weight as it fades.
    play("reload", 0.2f);
    run(0.1f);
    expect_point(stage.motion.translation, 0, 0, 0.225f, CLOSE);
}

TEST(a_chain_follows_a_phase_from_a_parameter_in_one_update) {
    start_both();
    snw_instance middle = spawn_hidden(stage.graph);
    expect_ok(try_follow(stage.hero, .leader = middle));
    expect_ok(try_follow(middle, .leader = leader));
    expect_ok(snw_play(stage.world, middle, state_named("reload"), 0));
    play("walk", 0);
    play_leader("draw", 0);
    run(0.1f);
    const float phases[] = {0.75f, 0.25f};
    for (int i = 0; i < 2; i++) {
        expect_ok(snw_set_float(stage.world, leader, 0, phases[i]));
        run(0.1f * (float)i);
        expect_near(phase_of(stage.hero), phases[i], 1e-6);
        expect_point(stage.motion.translation, 0, 0, i == 0 ? 2.25f : -1.5f, CLOSE);
        assert_string_equal(stage.log, ".step");
    }
}

TEST(a_follower_waits_for_a_sleeping_leader_and_runs_on_without_one) {
    start_both();
    follow(.fade = 0);
    run(0.75f);
    snw_matrix ahead[BODY_JOINTS];
    run(0.05f);
    expect_ok(snw_world_evaluate_frame(
        stage.world, SNW_DESC(snw_frame_desc, .joints = ahead, .joint_capacity = BODY_JOINTS, .ahead = 0.02f)));
    expect_point(run(0.02f), 1.96f, 0, 0, CLOSE);
    expect_near(ahead[HIPS].m[0][3], stage.joints[HIPS].m[0][3], 1e-5);

    expect_ok(snw_set_asleep(stage.world, leader, true));
    expect_point(run(0.3f), 1.96f, 0, 0, CLOSE);
    expect_ok(snw_kill(stage.world, leader));
    assert_int_equal(snw_get_leader(stage.world, stage.hero, 0).id, 0);
    expect_point(run(0.24f), 0.2f, 0, 0, CLOSE);

    leader = spawn_hidden(leader_graph);
    follow(.fade = 0);
    expect_point(run(0.6f), 1.3f, 0, 0, CLOSE);
    expect_ok(snw_follow(stage.world, stage.hero, 0, NULL, NULL));
    expect_point(run(0.1f), 1.4f, 0, 0, CLOSE);
}

TEST(a_worlds_snapshot_and_a_reload_keep_who_follows_whom) {
    static uint8_t bytes[1 << 14];
    start_both();
    follow(.copies_states = true);
    run(0.25f);
    size_t size = snw_world_snapshot(stage.world, bytes, sizeof bytes);
    make_world(0, false);
    assert_int_equal(snw_world_restore(stage.world, bytes, size, &stage.error), SNW_ERROR_FULL);
    expect_text(stage.error.message, "max_follows");
    make_world(1, false);
    expect_ok(snw_world_restore(stage.world, bytes, size, NULL));
    expect_point(run(0.5f), 1.75f, 0, 0, CLOSE);

    // The leader's layer gets another index.
    snw_world *world = stage.world;
    snw_graph *old = snw_graph_retain(leader_graph);
    test_stage kept = stage;
    memset(&stage, 0, sizeof stage);
    make_leader_graph(true);
    clear_stage(NULL);
    stage = kept;
    expect_ok(snw_world_replace_graph(world, old, leader_graph, NULL));
    snw_graph_destroy(old);
    expect_point(run(0.5f), 0.75f, 0, 0, CLOSE);
    play_leader("reload", 0);
    expect_point(run(0.25f), 2, 0, 0, CLOSE);

    size = snw_snapshot(world, stage.hero, bytes, sizeof bytes);
    make_world(0, false);
    expect_ok(snw_restore(stage.world, stage.hero, bytes, size, NULL));
    expect_point(run(0.25f), 2.25f, 0, 0, CLOSE);
}

TEST(cycles_and_bad_arguments_are_refused_and_change_nothing) {
    start_both();
    snw_instance third = spawn_hidden(stage.graph);
    follow(.fade = 0);
    expect_ok(try_follow(third, .leader = stage.hero));
    assert_int_equal(try_follow(leader, .leader = third), SNW_ERROR_ARGUMENT);
    expect_text(stage.error.message, "cycle");
    assert_int_equal(try_follow(stage.hero, .leader = stage.hero), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_follow(third, .leader = third), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_follow(stage.hero, .leader = third), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_follow(stage.hero, .leader = leader, .layer = 1), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_follow(stage.hero, .leader = leader, .fade = NAN), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_follow(stage.hero, .layer = 0), SNW_ERROR_STALE);
    assert_int_equal(snw_get_leader(stage.world, stage.hero, 0).id, leader.id);
    expect_ok(snw_kill(stage.world, stage.hero));
    expect_ok(try_follow(leader, .leader = third));

    make_world(0, false);
    assert_int_equal(try_follow(stage.hero, .leader = leader), SNW_ERROR_FULL);
    expect_text(stage.error.message, "max_follows");
}

TEST(a_long_chain_keeps_step_and_its_events_keep_their_order_on_any_workers) {
    enum { CHAIN = 1500, LONER = 5 };
    static snw_instance chain[CHAIN];
    start_both();
    snw_pool *pool = snw_pool_create(TEST_THREADS, NULL, NULL);
    for (int32_t workers = 1; workers <= 3; workers += 2) {
        snw_world *world =
            snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CHAIN + 1, .max_follows = CHAIN,
                                      .worker_count = workers, .parallel = snw_pool_run, .parallel_user = pool),
                             NULL);
        for (int32_t i = 0; i < CHAIN; i++)
            chain[i] = snw_spawn(world, stage.graph, NULL);
        snw_instance ahead = snw_spawn(world, leader_graph, NULL);
        for (int32_t i = CHAIN - 1; i >= 0; i--) {
            if (i % LONER == 0)
                continue;
            expect_ok(snw_follow(world, chain[i], 0, SNW_DESC(snw_follow_desc, .leader = ahead), NULL));
            ahead = chain[i];
        }
        expect_ok(snw_world_update(world, 0));
        expect_ok(snw_world_update(world, 0.8f));
        int32_t count;
        const snw_event *events = snw_world_events(world, &count, NULL);
        assert_int_equal(count, CHAIN);
        for (int32_t i = 0; i < CHAIN; i++) {
            assert_int_equal(events[i].instance.id, chain[i].id);
            snw_machine_status status;
            expect_ok(snw_get_layer(world, chain[i], 0, &status));
            expect_near(status.phase, i % LONER == 0 ? 0.4 : 0.95, 1e-6);
        }
        snw_world_destroy(world);
    }
    snw_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_follower_passes_the_markers_that_both_have_with_its_leader),
        cmocka_unit_test(a_follower_has_its_own_travel_at_any_step_and_either_way),
        cmocka_unit_test(a_follower_that_is_out_of_step_jumps_in_silence_or_catches_up_going_forward),
        cmocka_unit_test(a_follower_does_not_jump_while_its_leader_fades_to_another_phase),
        cmocka_unit_test(a_gun_starts_and_ends_its_state_at_its_owners_instant),
        cmocka_unit_test(a_follower_that_restarts_by_its_own_transition_does_not_do_so_twice),
        cmocka_unit_test(a_follower_that_has_gone_into_a_nested_state_by_itself_is_not_taken_back),
        cmocka_unit_test(an_update_of_no_time_leaves_a_follower_its_pace),
        cmocka_unit_test(a_chain_follows_a_phase_from_a_parameter_in_one_update),
        cmocka_unit_test(a_follower_waits_for_a_sleeping_leader_and_runs_on_without_one),
        cmocka_unit_test(a_worlds_snapshot_and_a_reload_keep_who_follows_whom),
        cmocka_unit_test(cycles_and_bad_arguments_are_refused_and_change_nothing),
        cmocka_unit_test(a_long_chain_keeps_step_and_its_events_keep_their_order_on_any_workers),
    };
    return cmocka_run_group_tests(tests, NULL, clear_both);
}
