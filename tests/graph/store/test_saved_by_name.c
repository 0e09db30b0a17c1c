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
    expect_ok(snw_set_speed(stage.world, stage.hero, SNW_NONE, 4));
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
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
