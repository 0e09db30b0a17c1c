// Recordings that are cut, damaged or played on another graph, and what the calls refuse.
#include "recorded.h"
#include "support/stage.h"

#include "world/record/format.h"
#include "world/world.h"

static tape recording;

// An edited one has its parameters and states in another order, starts elsewhere, and needs more speed to walk.
static void build_walker(bool is_edited) {
    begin_graph();
    if (is_edited)
        add_param(.name = "mood");
    add_param(.name = "speed");
    if (!is_edited) {
        add_param(.name = "gone");
        add_node(add_layer(.name = "old"), .name = "none");
    }
    int32_t base = add_layer(.name = "base", .start = is_edited ? "sit" : "idle");
    if (is_edited)
        add_node(base, .name = "sit", .clip = "up");
    add_node(base, .name = "idle", .clip = "zero");
    add_node(base, .name = "walk", .clip = "x");
    add_transition(base, .from = "*", .to = "walk", .when = is_edited ? "speed > 2" : "speed > 1");
    expect_made(build(), &stage.error);
}

// Its speed is a tenth of the frame until frame 30, and then 0. It is told to idle in frame 40.
static void walk_and_stop(void) {
    for (int32_t frame = 1; frame <= 50; frame++) {
        set("speed", frame < 30 ? (float)frame / 10 : 0);
        set("gone", (float)frame);
        expect_ok(snw_set_speed(stage.world, stage.hero, 0, 0));
        if (frame == 40)
            play("idle", 0);
        run(0.125f);
    }
}

static void record_walker(void) {
    build_walker(false);
    start();
    record_to(&recording, stage.world, &stage.hero, 1);
    walk_and_stop();
    expect_ok(snw_world_stop_recording(stage.world, NULL));
}

static snw_machine_status base_at(snw_replay *replay, int32_t frame, const char *state) {
    snw_replay_seek(replay, frame);
    const snw_replay_info *info = snw_replay_data(replay);
    const snw_graph *graph = snw_get_graph(info->world, info->instances[0]);
    snw_machine_status status;
    expect_ok(snw_get_layer(info->world, info->instances[0], snw_graph_find_layer(graph, "base"), &status));
    assert_string_equal(snw_graph_state_data(graph, status.state)->name, state);
    return status;
}

TEST(the_same_calls_play_on_an_edited_graph_by_name) {
    record_walker();
    build_walker(true);
    snw_replay *first = open_tape(&recording, NULL);
    snw_replay *edited = open_tape(&recording, SNW_DESC(snw_replay_desc, .graph = stage.graph));
    assert_string_equal(snw_replay_data(first)->note, "build 7");
    base_at(first, 11, "walk");
    base_at(first, 10, "idle");
    base_at(edited, 40, "idle");
    base_at(edited, 20, "sit");
    expect_near(base_at(edited, 24, "walk").phase, 0.5, 1e-6); // the layer that was stopped has gone
    expect_near(snw_replay_data(edited)->time, 3, 1e-9);
    snw_replay_destroy(first);
    snw_replay_destroy(edited);
}

static void explain_walking(void *verdicts, snw_world *world, int32_t frame, float dt) {
    snw_explanation why = {.size = sizeof why};
    expect_ok(snw_explain_transition(world, snw_world_layout(world)->instances[0], 0, dt, &why, NULL, 0));
    ((snw_verdict *)verdicts)[frame] = why.verdict;
}

TEST(a_frame_can_be_asked_why_before_it_is_played) {
    snw_verdict verdicts[51];
    record_walker();
    snw_replay *replay =
        open_tape(&recording, SNW_DESC(snw_replay_desc, .before_update = explain_walking, .user = verdicts));
    snw_replay_seek(replay, 11);
    assert_int_equal(verdicts[10], SNW_VERDICT_CONDITION_FALSE);
    assert_int_equal(verdicts[11], SNW_VERDICT_FIRES);
    snw_replay_destroy(replay);
}

static void count_frames(void *count, snw_world *world, int32_t frame, float dt) {
    (void)world;
    (void)frame;
    (void)dt;
    ++*(int32_t *)count;
}

// The speed is never enough for the edited graph to walk, so the recording's own snapshots would be wrong for it.
TEST(another_graph_does_not_play_from_the_start_for_each_seek) {
    build_walker(false);
    start();
    record_to(&recording, stage.world, &stage.hero, 1);
    set("speed", 1.5f);
    run_in_steps(125, 2000);
    expect_ok(snw_world_stop_recording(stage.world, NULL));
    build_walker(true);
    int32_t played = 0;
    snw_replay *replay = open_tape(
        &recording, SNW_DESC(snw_replay_desc, .graph = stage.graph, .before_update = count_frames, .user = &played));
    float phase = base_at(replay, 1899, "sit").phase;
    base_at(replay, 2000, "sit");
    played = 0;
    expect_near(base_at(replay, 1899, "sit").phase, phase, 0);
    assert_in_range(played, 1, 200);
    snw_replay_destroy(replay);
}

// A saved state would finish the inertial fade.
TEST(a_graph_that_is_not_edited_starts_exactly_as_the_recording_does) {
    build_walker(false);
    start();
    run(0.125f);
    expect_ok(snw_play_state(stage.world, stage.hero, snw_graph_find_state(stage.graph, "base", "walk"),
                             SNW_DESC(snw_play_desc, .fade = 1, .is_inertial = true)));
    run(0.125f);
    record_to(&recording, stage.world, &stage.hero, 1);
    run(0.125f);
    expect_ok(snw_world_stop_recording(stage.world, NULL));
    static uint8_t wanted[4096], got[4096];
    size_t size = snw_snapshot(stage.world, stage.hero, wanted, sizeof wanted);
    snw_replay *replay = open_tape(&recording, SNW_DESC(snw_replay_desc, .graph = stage.graph));
    base_at(replay, 1, "walk");
    const snw_replay_info *info = snw_replay_data(replay);
    assert_int_equal(snw_snapshot(info->world, info->instances[0], got, sizeof got), size);
    assert_memory_equal(got, wanted, size);
    snw_replay_destroy(replay);
}

TEST(a_placement_is_there_after_a_seek_though_the_graph_has_no_use_for_it) {
    build_walker(false);
    start();
    record_to(&recording, stage.world, &stage.hero, 1);
    run(0.125f);
    snw_matrix place = snw_matrix_identity();
    place.m[0][3] = 7;
    expect_ok(snw_set_placement(stage.world, stage.hero, &place));
    run_in_steps(50, 400);
    expect_ok(snw_world_stop_recording(stage.world, NULL));
    snw_replay *replay = open_tape(&recording, NULL);
    snw_replay_seek(replay, 400);
    assert_memory_equal(snw_replay_data(replay)->placements, &place, sizeof place);
    snw_replay_seek(replay, 1);
    assert_memory_equal(snw_replay_data(replay)->placements, &(snw_matrix){0}, sizeof place);
    snw_replay_destroy(replay);
}

TEST(the_first_straying_is_the_one_that_is_told_whichever_is_found_first) {
    build_walker(false);
    start();
    record_to(&recording, stage.world, &stage.hero, 1);
    snw_found found = {0};
    assert_true(snw_find(stage.world, stage.hero, &found));
    for (int32_t change = 1; change <= 2; change++) {
        run_in_steps(25, 200);
        snw_params(&found.animator)[1] = (float)change;
    }
    run_in_steps(5, 40);
    expect_ok(snw_world_stop_recording(stage.world, NULL));
    snw_replay *replay = open_tape(&recording, NULL);
    snw_replay_seek(replay, 440);
    assert_int_equal(snw_replay_data(replay)->strayed_at, 400);
    snw_replay_seek(replay, 220);
    assert_int_equal(snw_replay_data(replay)->strayed_at, 208);
    snw_replay_destroy(replay);
}

TEST(a_recording_plays_up_to_wherever_it_is_cut_or_damaged) {
    record_walker();
    size_t whole = recording.size;
    int32_t last_end = -1;
    for (size_t size = 0; size < whole; size += 7) {
        recording.bytes[size] ^= 1;
        snw_replay *damaged = snw_replay_create(recording.bytes, whole, NULL, NULL);
        recording.bytes[size] ^= 1;
        snw_replay *cut = snw_replay_create(recording.bytes, size, NULL, &stage.error);
        assert_int_equal(damaged != NULL, cut != NULL);
        assert_true(cut || last_end < 0);
        if (!cut)
            continue;
        const snw_replay_info *info = snw_replay_data(cut);
        assert_true(info->is_cut && snw_replay_data(damaged)->is_cut);
        assert_int_equal(snw_replay_data(damaged)->end_frame, info->end_frame);
        assert_in_range(info->end_frame - last_end, 0, 1);
        last_end = info->end_frame;
        base_at(cut, 99, last_end > 10 && last_end < 40 ? "walk" : "idle");
        snw_replay_destroy(cut);
        snw_replay_destroy(damaged);
    }
    assert_int_equal(last_end, 50);
}

TEST(a_change_that_was_not_recorded_is_noticed_and_put_right) {
    build_walker(false);
    start();
    record_to(&recording, stage.world, &stage.hero, 1);
    run_in_steps(3, 3);
    snw_found found = {0};
    assert_true(snw_find(stage.world, stage.hero, &found));
    snw_params(&found.animator)[0] = 5;
    run_in_steps(3, 3);
    expect_ok(snw_world_stop_recording(stage.world, NULL));
    snw_replay *replay = open_tape(&recording, NULL);
    base_at(replay, 4, "idle");
    base_at(replay, 5, "walk");
    assert_int_equal(snw_replay_data(replay)->strayed_at, 4);
    snw_replay_destroy(replay);
}

// Gives every snapshot a version that this release does not read.
static void age_snapshots(void) {
    for (size_t at = 8; at < recording.size;) {
        snw_block_head head;
        memcpy(&head, recording.bytes + at, sizeof head);
        uint8_t *items = recording.bytes + at + sizeof head;
        for (size_t i = 0; i < head.size; i += 4)
            if (memcmp(items + i, "\x89SNI", 4) == 0)
                items[i + 4] = 1;
        head.checksum = snw_items_checksum(items, head.size);
        memcpy(recording.bytes + at, &head, sizeof head);
        at += sizeof head + head.size;
    }
}

TEST(a_later_release_starts_from_the_saved_states) {
    build_walker(false);
    start();
    expect_ok(snw_world_start_recording(
        stage.world, SNW_DESC(snw_recording_desc, .instances = &stage.hero, .instance_count = 1, .seconds = 1.5f),
        NULL));
    walk_and_stop();
    recording.size = 0;
    expect_ok(snw_world_save_recording(stage.world, write_tape, &recording, NULL));
    age_snapshots();
    snw_replay *replay = open_tape(&recording, NULL);
    assert_int_equal(snw_replay_data(replay)->start_frame, 32);
    expect_near(base_at(replay, 36, "walk").phase, 0.25, 1e-6);
    base_at(replay, 50, "idle");
    snw_replay_destroy(replay);
}

TEST(a_ring_that_overflows_keeps_its_last_frames) {
    build_walker(false);
    start();
    expect_ok(snw_world_start_recording(
        stage.world, SNW_DESC(snw_recording_desc, .instances = &stage.hero, .instance_count = 1, .seconds = 1), NULL));
    for (int32_t frame = 1; frame <= 40; frame++) {
        for (int32_t i = 0; i < 2000; i++)
            set("speed", (float)i);
        run(0.01f);
    }
    recording.size = 0;
    expect_ok(snw_world_save_recording(stage.world, write_tape, &recording, NULL));
    snw_replay *replay = open_tape(&recording, NULL);
    assert_in_range(snw_replay_data(replay)->start_frame, 30, 38);
    base_at(replay, 40, "walk");
    snw_replay_destroy(replay);
}

TEST(an_instance_that_is_killed_or_reloaded_stands_still_from_then) {
    for (int32_t is_killed = 0; is_killed < 2; is_killed++) {
        build_walker(true);
        snw_graph *edited = snw_graph_retain(stage.graph);
        build_walker(false);
        start();
        record_to(&recording, stage.world, &stage.hero, 1);
        run(0.25f);
        expect_ok(is_killed ? snw_kill(stage.world, stage.hero)
                            : snw_world_replace_graph(stage.world, stage.graph, edited, NULL));
        snw_set_float(stage.world, stage.hero, 0, 5);
        for (int32_t i = 0; i < 299; i++)
            snw_world_update(stage.world, 0.3f);
        clear_stage(NULL);
        snw_graph_destroy(edited);
        snw_replay *replay = open_tape(&recording, NULL);
        expect_near(base_at(replay, 10, "idle").phase, 0.25, 1e-6);
        expect_near(base_at(replay, 300, "idle").phase, 0.25, 1e-6);
        expect_near(base_at(replay, 250, "idle").phase, 0.25, 1e-6);
        snw_replay_destroy(replay);
    }
}

static void expect_refusal(const snw_recording_desc *desc, const char *message) {
    assert_int_not_equal(snw_world_start_recording(stage.world, desc, &stage.error), SNW_OK);
    expect_text(stage.error.message, message);
}

TEST(misuse_and_a_full_disk_are_told) {
    build_walker(false);
    start();
    const snw_instance listed[] = {stage.hero, stage.hero, {0}};
    expect_refusal(NULL, "at least one instance");
    expect_refusal(SNW_DESC(snw_recording_desc, .instances = listed, .instance_count = 1), "give either `write`");
    expect_refusal(SNW_DESC(snw_recording_desc, .instances = listed, .instance_count = 2, .seconds = 1),
                   "listed twice");
    expect_refusal(SNW_DESC(snw_recording_desc, .instances = listed + 1, .instance_count = 2, .seconds = 1), "killed");
    record_to(&recording, stage.world, &stage.hero, 1);
    expect_refusal(SNW_DESC(snw_recording_desc, .instances = listed, .instance_count = 1, .seconds = 1), "already");
    assert_int_equal(snw_world_save_recording(stage.world, write_tape, &recording, NULL), SNW_ERROR_ARGUMENT);
    recording.limit = recording.size + 200;
    walk_and_stop();
    assert_int_equal(snw_world_stop_recording(stage.world, NULL), SNW_ERROR_FILE);

    assert_null(snw_replay_create(recording.bytes, recording.size,
                                  SNW_DESC(snw_replay_desc, .graph = stage.graph, .replaced = 1), &stage.error));
    expect_text(stage.error.message, "there is no instance 1");
    recording.bytes[4] = 9;
    assert_null(snw_replay_create(recording.bytes, recording.size, NULL, &stage.error));
    expect_text(stage.error.message, "of version 9");
}

TEST(any_allocation_may_fail) {
    record_walker();
    snw_replay *replay = NULL;
    counter c;
    for (long n = 1; !replay; n++) {
        counter_start(&c, n);
        const snw_graph_desc *graphs = SNW_DESC(snw_graph_desc, .allocator = &c.allocator);
        replay = snw_replay_create(recording.bytes, recording.size, SNW_DESC(snw_replay_desc, .graph_desc = graphs),
                                   &stage.error);
        assert_true(replay || (stage.error.status == SNW_ERROR_MEMORY && c.live == 0));
    }
    snw_replay_destroy(replay);

    counter_start(&c, 0);
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .allocator = &c.allocator), NULL);
    snw_instance one = snw_spawn(world, stage.graph, NULL);
    const snw_recording_desc *desc =
        SNW_DESC(snw_recording_desc, .instances = &one, .instance_count = 1, .write = write_tape, .user = &recording);
    snw_status status = SNW_ERROR_MEMORY;
    for (long n = 1, live = c.live; status != SNW_OK; n++) {
        c.fail_at = c.made + n;
        status = snw_world_start_recording(world, desc, NULL);
        assert_true(status == SNW_OK || (status == SNW_ERROR_MEMORY && c.live == live));
    }
    snw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_calls_play_on_an_edited_graph_by_name),
        cmocka_unit_test(a_frame_can_be_asked_why_before_it_is_played),
        cmocka_unit_test(another_graph_does_not_play_from_the_start_for_each_seek),
        cmocka_unit_test(a_graph_that_is_not_edited_starts_exactly_as_the_recording_does),
        cmocka_unit_test(a_placement_is_there_after_a_seek_though_the_graph_has_no_use_for_it),
        cmocka_unit_test(the_first_straying_is_the_one_that_is_told_whichever_is_found_first),
        cmocka_unit_test(a_recording_plays_up_to_wherever_it_is_cut_or_damaged),
        cmocka_unit_test(a_change_that_was_not_recorded_is_noticed_and_put_right),
        cmocka_unit_test(a_later_release_starts_from_the_saved_states),
        cmocka_unit_test(a_ring_that_overflows_keeps_its_last_frames),
        cmocka_unit_test(an_instance_that_is_killed_or_reloaded_stands_still_from_then),
        cmocka_unit_test(misuse_and_a_full_disk_are_told),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
