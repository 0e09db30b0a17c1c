// Nodes whose phase is the parameter "t".
#include "support/stage.h"

static int32_t begin_with_bow(void) {
    begin_graph();
    add_param(.name = "t");
    add_param(.name = "w");
    add_clip(.name = "draw", .to = {0, 0, 2}, .seconds = 2, .moves_root = true,
             .events = {{"creak", 0.5f, 0}, {"taut", 1, 0.5f}, {"wrap", 1.9f, 0}});
    return add_layer(.name = "base");
}

static void start_with_bow(snw_playback playback) {
    int32_t base = begin_with_bow();
    add_node(base, .name = "bow", .clip = "draw", .playback = playback, .phase = SNW_PARAM("t"));
    start();
    run(0.1f);
}

static void expect_move(float phase, float travel, const char *log) {
    set("t", phase);
    run_in_steps(0.2f, 2);
    expect_point(stage.motion.translation, 0, 0, travel, CLOSE);
    assert_string_equal(stage.log, log);
}

TEST(events_windows_and_travel_are_those_of_play_both_ways) {
    start_with_bow(SNW_ONCE);
    expect_move(0.25f, 0.5f, ".creak");
    expect_move(0.25f, 0, "");
    expect_move(0.6f, 0.7f, "[taut");
    expect_move(0.1f, -1, "]taut .creak");
    expect_near(layer_status(0).phase, 0.1, 1e-6);
    expect_move(7, 1.8f, ".creak [taut ]taut .wrap !bow");
}

TEST(turning_back_at_the_end_of_a_window_opens_it_again) {
    start_with_bow(SNW_ONCE);
    expect_move(0.75f, 1.5f, ".creak [taut ]taut");
    expect_move(0.7f, -0.1f, "[taut");
    expect_move(0.75f, 0.1f, "]taut");
    expect_move(0.8f, 0.1f, "");
}

TEST(a_loop_takes_the_shorter_way_round) {
    start_with_bow(SNW_LOOP);
    expect_move(0.9f, -0.2f, ".wrap");
    expect_move(0.1f, 0.4f, ".wrap");
    expect_move(0.6f, 1, ".creak [taut");
    expect_move(0.1f, -1, "]taut .creak");
    expect_move(-3.8f, 0.2f, "");
    expect_near(layer_status(0).phase, 0.2, 1e-5);
    expect_move(1e12f, -0.4f, "");
}

TEST(a_state_starts_at_its_phase_and_no_seek_or_speed_moves_it) {
    int32_t base = begin_with_bow();
    add_node(base, .name = "idle", .clip = "zero");
    add_node(base, .name = "slide", .clip = "x", .playback = SNW_PING_PONG, .phase = SNW_PARAM("t"));
    add_node(base, .name = "bow", .clip = "draw", .phase = SNW_PARAM("t"));
    start();
    set("t", 0.6f);
    play("bow", 0);
    run(0.1f);
    assert_string_equal(stage.log, ">idle <idle >bow [taut");
    expect_point(stage.motion.translation, 0, 0, 0, CLOSE);

    expect_ok(snw_play_state(stage.world, stage.hero, state_named("slide"), SNW_DESC(snw_play_desc, .start = 0.2f)));
    expect_point(run(0.1f), 0.6f, 0, 0, CLOSE);
    expect_ok(snw_seek(stage.world, stage.hero, 0, 0.1f));
    expect_ok(snw_set_speed(stage.world, stage.hero, 0, 0));
    set("t", 0.3f);
    expect_point(run(0), 0.3f, 0, 0, CLOSE);

    // Only an update reads a parameter.
    snw_matrix ahead[BODY_JOINTS];
    set("t", 0.9f);
    expect_ok(snw_world_evaluate_frame(
        stage.world, SNW_DESC(snw_frame_desc, .joints = ahead, .joint_capacity = BODY_JOINTS, .ahead = 0.5f)));
    assert_memory_equal(ahead, stage.joints, sizeof ahead);
}

TEST(a_transition_at_a_phase_starts_in_the_update_that_gets_there) {
    for (int playback = SNW_LOOP; playback <= SNW_ONCE; playback++) {
        int32_t base = begin_with_bow();
        add_node(base, .name = "bow", .clip = "draw", .playback = (snw_playback)playback, .phase = SNW_PARAM("t"));
        add_node(base, .name = "slide", .clip = "x");
        add_transition(base, .from = "bow", .to = "slide", .when = "w == 0", .at = SNW_LITERAL(0.3f, 0, 0));
        start();
        run(5);
        assert_true(is_current("bow"));
        set("t", 0.4f);
        expect_point(run(0.25f), 0.25f, 0, 0, CLOSE);
        assert_string_equal(stage.log, ".creak <bow >slide");
        expect_point(stage.motion.translation, 0, 0, 0.8f, CLOSE);
    }
}

TEST(a_blend_passes_its_markers_together_whichever_clip_leads) {
    for (int lead = 0; lead < 2; lead++) {
        int32_t base = begin_with_bow();
        add_clip(.name = "walk", .to = {2, 0, 0}, .seconds = 2, .markers = {{"l", 0}, {"r", 1}},
                 .events = {{"step", 0.9f, 0}});
        add_clip(.name = "run", .to = {0, 1, 0}, .seconds = 1, .markers = {{"l", 0.25f}, {"r", 0.5f}},
                 .events = {{"step", 0.45f, 0}});
        int32_t blend = add_node(base, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "w", .phase = SNW_PARAM("t"));
        add_node(blend, .clip = "walk");
        add_node(blend, .at = {1}, .clip = "run");
        start();
        set("w", (float)lead);
        run(0.1f);
        set("w", 0.5f);
        set("t", 0.5f);
        expect_point(run(0.1f), 0.5f, 0.25f, 0, CLOSE);
        assert_string_equal(stage.log, ".step");
        set("t", 0.25f);
        expect_point(run(0.1f), 0.25f, 0.1875f, 0, CLOSE);
        assert_string_equal(stage.log, ".step");
    }
}

TEST(a_blend_goes_round_only_if_all_its_clips_can) {
    for (int swings = 0; swings < 2; swings++) {
        int32_t base = begin_with_bow();
        add_clip(.name = "other", .to = {0, 1, 0}, .seconds = 1);
        int32_t blend = add_node(base, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "w", .phase = SNW_PARAM("t"));
        add_node(blend, .clip = "x");
        add_node(blend, .at = {1}, .clip = "other", .playback = swings ? SNW_PING_PONG : SNW_ONCE);
        start();
        set("w", 0.5f);
        const float phases[] = {0.2f, 0.6f, 0.9f, 0.2f, 0.9f};
        for (int i = 0; i < COUNT(phases); i++) {
            set("t", phases[i]);
            expect_point(run(0.1f), phases[i] / 2, phases[i] / 2, 0, CLOSE);
        }
    }
}

static void start_with_gaits(const char *first, const char *second) {
    int32_t base = begin_with_bow();
    add_clip(.name = "walk", .to = {2, 0, 0}, .seconds = 2, .markers = {{"l", 0}, {"r", 1}});
    add_clip(.name = "run", .to = {0, 1, 0}, .seconds = 1, .markers = {{"l", 0.25f}, {"r", 0.5f}});
    int32_t blend = add_node(base, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "w", .phase = SNW_PARAM("t"));
    add_node(blend, .clip = first);
    add_node(blend, .at = {1}, .clip = second);
    start();
}

TEST(a_state_from_before_an_edit_counts_its_phase_from_the_new_first_clip) {
    static uint8_t bytes[1 << 12];
    start_with_gaits("run", "walk");
    set("t", 0.25f);
    run(0.1f);
    size_t size = snw_save_state(stage.world, stage.hero, bytes, sizeof bytes);
    start_with_gaits("walk", "run");
    expect_ok(snw_load_state(stage.world, stage.hero, bytes, size, NULL));
    expect_point(run(0.1f), 0.5f, 0, 0, CLOSE);
}

TEST(a_saved_state_and_a_pack_keep_the_phase) {
    static uint8_t bytes[1 << 16];
    start_with_bow(SNW_ONCE);
    expect_move(0.3f, 0.6f, ".creak");
    set("t", 0.6f);
    size_t size = snw_save_state(stage.world, stage.hero, bytes, sizeof bytes);
    size_t pack_size = snw_graph_pack(stage.graph, bytes + size, sizeof bytes - size);
    snw_graph_destroy(stage.graph);
    stage.graph = expect_made(snw_graph_unpack(bytes + size, pack_size, NULL, &stage.error), &stage.error);
    start();
    expect_ok(snw_load_state(stage.world, stage.hero, bytes, size, NULL));
    expect_move(0.6f, 0.6f, "[taut");
}

TEST(a_phase_that_could_do_nothing_is_a_fault) {
    int32_t base = begin_with_bow();
    add_node(base, .name = "s", .clip = "x", .phase = SNW_PARAM("t"), .speed = SNW_LITERAL(2, 0, 0));
    assert_null(build());
    expect_text(stage.error.message, "give one of them");
    base = begin_with_bow();
    add_node(base, .name = "s", .kind = SNW_NODE_SLOT, .slot = "all", .phase = SNW_PARAM("t"));
    assert_null(build());
    expect_text(stage.error.message, "no clip to move");
    base = begin_with_bow();
    add_node(base, .name = "s", .clip = "x", .phase = SNW_LITERAL(NAN, 0, 0));
    assert_null(build());
    expect_text(stage.error.message, "not from 0 to 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_windows_and_travel_are_those_of_play_both_ways),
        cmocka_unit_test(turning_back_at_the_end_of_a_window_opens_it_again),
        cmocka_unit_test(a_loop_takes_the_shorter_way_round),
        cmocka_unit_test(a_state_starts_at_its_phase_and_no_seek_or_speed_moves_it),
        cmocka_unit_test(a_transition_at_a_phase_starts_in_the_update_that_gets_there),
        cmocka_unit_test(a_blend_passes_its_markers_together_whichever_clip_leads),
        cmocka_unit_test(a_blend_goes_round_only_if_all_its_clips_can),
        cmocka_unit_test(a_state_from_before_an_edit_counts_its_phase_from_the_new_first_clip),
        cmocka_unit_test(a_saved_state_and_a_pack_keep_the_phase),
        cmocka_unit_test(a_phase_that_could_do_nothing_is_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
