// Saved states, loaded into a graph that has been edited since.
#include "graph/store/stored.h"

static void load(const stored *saved) {
    if (snw_load_state(stage.world, stage.hero, saved->bytes, saved->size, &stage.error) != SNW_OK)
        fail_msg("%s", stage.error.message);
}

// A letter stands for a machine: 'a' for arms, which move along X, 'l' for legs, along Z, and 'h' for a head. They are
// the two inputs of an even blend.
static void start_machines(const char *order) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    int32_t both = add_node(base, .name = "both", .kind = SNW_NODE_LERP, .weight = SNW_LITERAL(0.5f, 0, 0));
    for (const char *letter = order; *letter; letter++) {
        int32_t machine = add_node(both, .kind = SNW_NODE_MACHINE);
        if (*letter == 'a') {
            add_node(machine, .name = "hang", .clip = "zero");
            add_node(machine, .name = "wave", .clip = "x");
        } else if (*letter == 'l') {
            add_node(machine, .name = "stand", .clip = "zero");
            add_node(machine, .name = "walk", .clip = "z");
        } else {
            add_node(machine, .name = "nod", .clip = "up");
        }
    }
    start();
}

// "wave" is half faded in, at 0.25 s, and "walk" is at 0.75 s.
static void save_arms_and_legs(stored *saved) {
    start_machines("al");
    play("both/walk", 0);
    run(0.5f);
    play("both/wave", 0.5f);
    expect_point(run(0.25f), 0.5f * 0.5f * 0.25f, 0, 0.5f * 0.75f, CLOSE);
    store_state(saved);
}

TEST(nested_machines_that_have_changed_places_are_found_by_their_states) {
    stored saved;
    save_arms_and_legs(&saved);
    assert_int_equal(version_after(saved.bytes), 2);
    start_machines("la");
    load(&saved);
    assert_int_equal(machine_status("both/wave").previous, state_named("both/hang"));
    expect_point(run(0.125f), 0.5f * 0.75f * 0.375f, 0, 0.5f * 0.875f, CLOSE);
    assert_string_equal(stage.log, "");
}

TEST(a_machine_that_has_gone_is_skipped_and_a_new_one_starts_afresh) {
    stored saved;
    save_arms_and_legs(&saved);
    start_machines("lh");
    load(&saved);
    expect_point(run(0.125f), 0, 0.5f, 0.5f * 0.875f, CLOSE);
    expect_near(machine_status("both/nod").phase, 0.125, 1e-6);

    // The legs' old place is now the arms', who must get nothing of theirs.
    start_machines("ha");
    load(&saved);
    assert_int_equal(machine_status("both/wave").previous, state_named("both/hang"));
}

// The points of a blend, in the order given: 'w' is a walk of 1 s at 0, 'r' a run of 2 s at 1, and 's' a sprint at 2.
static void start_gaits(const char *order) {
    begin_bare_graph(NULL);
    add_clip(.name = "w", .seconds = 1, .events = {{"walk_step", 0.5f, 0}});
    add_clip(.name = "r", .seconds = 2, .events = {{"run_step", 1, 0}});
    add_clip(.name = "s", .seconds = 2, .events = {{"sprint_step", 1, 0}});
    add_param(.name = "p", .value = {1, 0, 0});
    int32_t base = add_layer(.name = "base");
    int32_t move = add_node(base, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "p");
    static const char by_place[] = "wrs";
    for (const char *letter = order; *letter; letter++) {
        const char clip[] = {*letter, 0};
        add_node(move, .at = {(float)strcspn(by_place, clip), 0}, .clip = clip);
    }
    start();
}

// The run still leads until the end of this cycle, though the walk has nearly all the weight.
TEST(the_leader_of_a_sync_is_found_by_its_clip) {
    stored saved;
    start_gaits("wr");
    run(0.5f);
    set("p", 0.25f);
    run(0);
    store_state(&saved);

    static const char *const orders[] = {"wr", "rw", "wsr", "swr"};
    for (int32_t i = 0; i < COUNT(orders); i++) {
        start_gaits(orders[i]);
        load(&saved);
        run(0.625f);
        assert_string_equal(stage.log, ".run_step");
        expect_near(event_named("run_step", SNW_EVENT_INSTANT).time, 0.25 * 1.25, 1e-5);
        run(1.25f);
        assert_string_equal(stage.log, ".walk_step");
    }
}

static void start_clocks(bool is_reordered) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    int32_t both = add_node(base, .name = "both", .kind = SNW_NODE_LERP, .weight = SNW_LITERAL(0.5f, 0, 0));
    add_node(both, .clip = is_reordered ? "z" : "x");
    add_node(both, .clip = is_reordered ? "x" : "z");
    start();
}

TEST(clocks_that_have_changed_places_are_found_by_their_clips) {
    stored saved;
    start_clocks(false);
    run(0.5f);
    store_state(&saved);
    start_clocks(true);
    load(&saved);
    expect_point(run(0.25f), 0.5f * 0.75f, 0, 0.5f * 0.75f, CLOSE);
}

static void start_busy(void) {
    begin_graph();
    add_clip(.name = "hit", .seconds = 1, .events = {{"hurt", 0.125f, 0.5f}});
    add_param(.name = "index", .value = {1, 0, 0});
    add_param(.name = "slow", .smoothing = 1);
    int32_t base = add_layer(.name = "base");
    int32_t pick = add_node(base, .name = "pick", .kind = SNW_NODE_SELECT, .x = "index");
    add_node(pick, .clip = "zero");
    add_node(pick, .clip = "up");
    add_node(base, .name = "one", .clip = "one");
    add_node(base, .name = "hit", .clip = "hit");
    add_node(base, .name = "once", .clip = "x", .playback = SNW_ONCE);
    int32_t lerp = add_node(base, .name = "lerp", .kind = SNW_NODE_LERP, .weight = SNW_PARAM("slow"));
    add_node(lerp, .clip = "zero");
    add_node(lerp, .clip = "one");
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    add_transition(base, .from = "pick", .to = "one", .when = "go", .fade = 2, .curve = SNW_CURVE_SMOOTH);
    start();
}

static void move_to_a_new_instance(void) {
    stored saved;
    store_state(&saved);
    start();
    load(&saved);
}

TEST(a_select_keeps_its_choice_and_a_fade_its_curve) {
    start_busy();
    run(0.1f);
    set("index", 0);
    trigger("go");
    run(0.25f);
    move_to_a_new_instance();
    expect_point(run(0.25f), 0.15625f, 1 - 0.15625f, 0, CLOSE);
}

TEST(speeds_queues_and_commands_that_wait_are_kept) {
    start_busy();
    expect_ok(snw_set_speed(stage.world, stage.hero, SNW_ALL_LAYERS, 4));
    expect_ok(snw_set_speed(stage.world, stage.hero, 0, 0.5f));
    queue("one", 1);
    run(0.25f);
    move_to_a_new_instance();
    expect_point(run(0.375f), 0.25f, 0.75f, 0, CLOSE);
    play("once", 0);
    move_to_a_new_instance();
    expect_point(run(0.25f), 0.5f, 0, 0, CLOSE);
}

TEST(a_parameter_goes_on_smoothing) {
    start_busy();
    play("lerp", 0);
    run(0);
    set("slow", 1);
    run(0.5f);
    move_to_a_new_instance();
    expect_near(run(0.5f).x, 1 - exp(-1), CLOSE);
}

TEST(an_open_window_closes_and_a_finished_state_does_not_finish_again) {
    start_busy();
    play("hit", 0);
    run(0.25f);
    move_to_a_new_instance();
    run(0.5f);
    assert_string_equal(stage.log, "]hurt");
    play("once", 0);
    run(2);
    move_to_a_new_instance();
    run(1);
    assert_string_equal(stage.log, "");
}

TEST(a_newer_version_is_refused_as_newer) {
    stored saved;
    save_arms_and_legs(&saved);
    set_version_after(saved.bytes, 3);
    assert_int_equal(snw_load_state(stage.world, stage.hero, saved.bytes, saved.size, &stage.error),
                     SNW_ERROR_UNSUPPORTED);
    expect_text(stage.error.message, "reads up to version 2");
}

TEST(a_state_that_is_cut_short_behind_a_right_checksum_changes_nothing) {
    stored saved, before, after;
    save_arms_and_legs(&saved);
    start();
    store_snapshot(&before);
    while (--saved.size >= SNW_ENVELOPE_SIZE) {
        reseal(&saved);
        assert_int_equal(snw_load_state(stage.world, stage.hero, saved.bytes, saved.size, NULL), SNW_ERROR_DATA);
    }
    store_snapshot(&after);
    expect_same_bytes(&after, &before);
}

TEST(a_speed_out_of_range_behind_a_right_checksum_is_refused) {
    const float too_fast = 2 * SNW_MAX_SPEED;
    stored saved;
    save_arms_and_legs(&saved);
    uint8_t *speed = saved.bytes + SNW_ENVELOPE_SIZE + sizeof(uint32_t); // the header's first field, after its length
    memcpy(speed, &too_fast, sizeof too_fast);
    reseal(&saved);
    assert_int_equal(snw_load_state(stage.world, stage.hero, saved.bytes, saved.size, &stage.error), SNW_ERROR_DATA);
    expect_text(stage.error.message, "malformed");
}

static void start_marked_gaits(bool is_reordered) {
    begin_bare_graph(NULL);
    add_clip(.name = "walk", .seconds = 1, .markers = {{"left", 0.25f}});
    add_clip(.name = "run", .seconds = 2, .markers = {{"left", 1.5f}});
    add_param(.name = "p", .value = {1, 0, 0});
    int32_t move = add_node(add_layer(.name = "base"), .name = "move", .kind = SNW_NODE_BLEND1D, .x = "p");
    for (int32_t i = 0; i < 2; i++) {
        bool is_run = (i == 1) != is_reordered;
        add_node(move, .at = {is_run ? 1.0f : 0.0f, 0}, .clip = is_run ? "run" : "walk");
    }
    start();
}

// By the walk's start, it would be 0.75.
TEST(the_phase_still_counts_from_the_start_of_the_clip_that_led_on_entry) {
    stored saved;
    start_marked_gaits(false);
    run(0.5f);
    set("p", 0);
    run(0);
    store_state(&saved);
    start_marked_gaits(true);
    load(&saved);
    expect_near(layer_status(0).phase, 0.25, 1e-5);
}

static void start_with_param(snw_param_type type) {
    begin_graph();
    add_param(.name = "p", .type = type);
    add_node(add_layer(.name = "base"), .name = "idle");
    start();
}

TEST(a_parameter_that_has_changed_its_type_starts_afresh) {
    stored saved;
    start_with_param(SNW_PARAM_FLOAT);
    set("p", 7);
    store_state(&saved);
    start_with_param(SNW_PARAM_BOOL);
    load(&saved);
    snw_vec3 value;
    expect_ok(snw_get_param(stage.world, stage.hero, 0, &value));
    expect_near(value.x, 0, 0);
}

TEST(a_load_repeats_no_event_and_knows_which_window_of_one_name_is_open) {
    begin_graph();
    add_clip(.name = "combo", .seconds = 2, .events = {{"hurt", 0.25f, 0.25f}, {"hurt", 1, 0.5f}, {"grunt", 1.25f, 0}});
    add_node(add_layer(.name = "base"), .name = "combo", .clip = "combo");
    start();
    run(1.25f);
    expect_text(stage.log, ".grunt");
    move_to_a_new_instance();
    run(0.5f);
    assert_string_equal(stage.log, "]hurt");
    expect_near(event_named("hurt", SNW_EVENT_END).time, 0.25, 1e-6);
}

TEST(an_inertial_fade_is_saved_as_finished) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "one", .clip = "one");
    add_node(base, .name = "up", .clip = "up");
    add_transition(base, .from = "one", .to = "up", .at = SNW_LITERAL(0.5f, 0, 0), .fade = 1, .is_inertial = true);
    start();
    expect_point(run(1), 0.5f, 0.5f, 0, CLOSE);
    move_to_a_new_instance();
    expect_point(run(0), 0, 1, 0, CLOSE);
}

TEST(a_fade_that_waits_is_saved_as_begun_in_the_place_of_the_oldest) {
    static const char *const states[] = {"one", "hit", "once", "lerp"};
    start_busy();
    for (int32_t i = 0; i < COUNT(states); i++) {
        play(states[i], 1);
        run(0);
    }
    assert_int_equal(layer_status(0).count, 5);
    move_to_a_new_instance();
    run(0.5f);
    expect_near(weight_of("lerp"), 0.5, 1e-6);
    expect_near(weight_of("one"), 0.125, 1e-6);
    expect_near(weight_of("pick"), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_machines_that_have_changed_places_are_found_by_their_states),
        cmocka_unit_test(a_machine_that_has_gone_is_skipped_and_a_new_one_starts_afresh),
        cmocka_unit_test(the_leader_of_a_sync_is_found_by_its_clip),
        cmocka_unit_test(clocks_that_have_changed_places_are_found_by_their_clips),
        cmocka_unit_test(a_select_keeps_its_choice_and_a_fade_its_curve),
        cmocka_unit_test(speeds_queues_and_commands_that_wait_are_kept),
        cmocka_unit_test(a_parameter_goes_on_smoothing),
        cmocka_unit_test(an_open_window_closes_and_a_finished_state_does_not_finish_again),
        cmocka_unit_test(a_newer_version_is_refused_as_newer),
        cmocka_unit_test(a_state_that_is_cut_short_behind_a_right_checksum_changes_nothing),
        cmocka_unit_test(a_speed_out_of_range_behind_a_right_checksum_is_refused),
        cmocka_unit_test(the_phase_still_counts_from_the_start_of_the_clip_that_led_on_entry),
        cmocka_unit_test(a_parameter_that_has_changed_its_type_starts_afresh),
        cmocka_unit_test(a_load_repeats_no_event_and_knows_which_window_of_one_name_is_open),
        cmocka_unit_test(an_inertial_fade_is_saved_as_finished),
        cmocka_unit_test(a_fade_that_waits_is_saved_as_begun_in_the_place_of_the_oldest),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
