// A recording's lanes, its reasons and where an edit parts from it; and steering. None of it needs a window.
#include "scratch.h"

#include "viewer/model/rewinder.h"
#include "viewer/model/steering.h"

#include "sinew/sinew.h"

#include <stdio.h>

static const snw_graph *load_walker(const char *threshold, const char *step_time) {
    char text[1024];
    snprintf(text, sizeof text,
             "{'rig': 'hero.glb', 'parameters': {'speed': 0},"
             " 'clips': {'idle': {'file': 'hero.glb', 'name': 'idle'},"
             "  'walk': {'file': 'hero.glb', 'name': 'walk', 'root_motion': 'Hips',"
             "           'events': [{'name': 'open', 'time': %s, 'duration': 0.25}]}},"
             " 'layers': [{'name': 'base', 'states': {'idle': {'clip': 'idle'}, 'walk': {'clip': 'walk'}},"
             "  'transitions': [{'from': 'idle', 'to': 'walk', 'when': 'speed > %s', 'fade': 0.5}]}]}",
             step_time, threshold);
    write_file("hero.json", text);
    return load_graph("hero.json");
}

static bool write_to_file(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

// At eight frames a second. The first instance's speed is the frame's number; the second stands at x = 5, hidden,
// and from frame 30 sleeps through a speed that would make it walk.
static void record(int32_t frame_count) {
    snw_world *world = snw_world_create(NULL, NULL);
    const snw_graph *graph = load_walker("10", "0.3");
    const snw_instance instances[] = {snw_spawn(world, graph, NULL), snw_spawn(world, graph, NULL)};
    FILE *file = fopen("hero.rec", "wb");
    expect_ok(snw_world_start_recording(
        world,
        SNW_DESC(snw_recording_desc, .instances = instances, .instance_count = 2, .write = write_to_file, .user = file),
        NULL));
    snw_matrix place = snw_matrix_identity();
    place.m[0][3] = 5;
    expect_ok(snw_set_placement(world, instances[1], &place));
    expect_ok(snw_set_visible(world, instances[1], false));
    for (int32_t frame = 1; frame <= frame_count; frame++) {
        expect_ok(snw_set_float(world, instances[0], 0, (float)frame));
        expect_ok(snw_set_asleep(world, instances[1], frame >= 30));
        expect_ok(snw_set_float(world, instances[1], 0, frame >= 30 ? 99 : 0));
        expect_ok(snw_world_update(world, 0.125f));
    }
    snw_world_destroy(world);
    assert_int_equal(fclose(file), 0);
}

static rewinder *open_recording(void) {
    snw_error error;
    return expect_made(rewinder_open("hero.rec", &(snw_load_desc){.size = sizeof(snw_load_desc)}, 0, &error), &error);
}

static void expect_lane(const replay_side *side, const char *name, int32_t frame, const char *wanted) {
    char text[128] = "no such lane";
    for (int32_t i = 0; i < side->frames.row_count; i++)
        if (strcmp(side->frames.rows[i].own.name, name) == 0)
            lane_describe(&side->frames.rows[i].own, frame, text, sizeof text);
    assert_string_equal(text, wanted);
}

static snw_verdict verdict_at(rewinder *r, int32_t side, int32_t frame) {
    rewinder_seek(r, frame);
    return r->sides[side]->reasons.transitions[0].answer.verdict;
}

TEST(lanes_and_reasons_are_of_the_frame_that_is_asked_for) {
    record(400);
    rewinder *r = open_recording();
    const replay_side *side = r->sides[SIDE_RECORDED];
    expect_lane(side, "speed", 7, "7");
    expect_lane(side, "base", 10, "idle");
    expect_lane(side, "base", 11, "idle 0.75, walk 0.25");
    expect_lane(side, "open", 12, "nothing");
    expect_lane(side, "open", 13, "opens 50.0 ms in");
    expect_lane(side, "open", 14, "open");
    expect_lane(side, "open", 15, "nothing");
    assert_int_equal(survey_find_change(&side->frames, 1, 1), 11);
    assert_int_equal(survey_find_change(&side->frames, 11, 1), SNW_NONE);
    assert_int_equal(survey_find_change(&side->frames, 300, -1), 11);

    assert_int_equal(side->reasons.transitions[0].answer.verdict, SNW_VERDICT_CONDITION_FALSE);
    assert_int_not_equal(snw_get_index(side->info->world, side_instance(side)), SNW_NONE);
    assert_int_equal(verdict_at(r, SIDE_RECORDED, 999), SNW_VERDICT_OTHER_STATE);
    assert_int_equal(verdict_at(r, SIDE_RECORDED, 11), SNW_VERDICT_FIRES);
    assert_int_equal(verdict_at(r, SIDE_RECORDED, 10), SNW_VERDICT_CONDITION_FALSE);
    expect_near(side->reasons.clauses[1].value, 10, 0);

    for (int32_t i = 0; i < 10; i++)
        rewinder_play(r, 0.05);
    assert_int_equal(r->frame, 14);
    rewinder_close(r);
}

TEST(an_instance_is_where_the_game_put_it_or_else_where_its_root_went) {
    record(40);
    rewinder *r = open_recording();
    rewinder_seek(r, 40);
    assert_true(side_placement(r->sides[SIDE_RECORDED]).m[2][3] > 2);
    snw_error error;
    assert_false(rewinder_choose_instance(r, 2, &error));
    assert_true(rewinder_choose_instance(r, 1, &error));
    assert_int_equal(r->sides[SIDE_RECORDED]->info->frame, 40);
    expect_near(side_placement(r->sides[SIDE_RECORDED]).m[0][3], 5, 0);
    expect_lane(r->sides[SIDE_RECORDED], "base", 40, "idle");
    assert_int_not_equal(verdict_at(r, SIDE_RECORDED, 30), SNW_VERDICT_FIRES);
    assert_true(r->sides[SIDE_RECORDED]->reasons.was_asleep);
    assert_int_equal(verdict_at(r, SIDE_RECORDED, 29), SNW_VERDICT_CONDITION_FALSE);
    rewinder_close(r);
}

static int32_t parting_with(rewinder *r, const char *threshold, const char *step_time) {
    snw_error error;
    assert_true(rewinder_try_graph(r, load_walker(threshold, step_time), &error));
    return rewinder_find_parting(r, 0, 1);
}

TEST(an_edit_parts_from_the_recording_where_it_first_matters) {
    record(40);
    rewinder *r = open_recording();
    assert_int_equal(parting_with(r, "10.5", "0.3"), SNW_NONE);
    assert_int_equal(parting_with(r, "10", "0.31"), 13); // within one frame
    assert_int_equal(rewinder_find_parting(r, 14, -1), 13);
    assert_int_equal(parting_with(r, "99", "0.3"), 11); // it has no lane for the window
    assert_int_equal(parting_with(r, "4", "0.3"), 5);
    assert_int_equal(verdict_at(r, SIDE_EDITED, 5), SNW_VERDICT_FIRES);
    assert_int_equal(verdict_at(r, SIDE_RECORDED, 5), SNW_VERDICT_CONDITION_FALSE);

    rewinder_seek(r, 40);
    record(20); // the game has been run again
    assert_int_equal(parting_with(r, "10", "0.3"), SNW_NONE);
    assert_int_equal(r->frame, 20);
    rewinder_close(r);
}

TEST(a_recording_with_no_frames_is_refused) {
    record(0);
    snw_error error;
    assert_null(rewinder_open("hero.rec", &(snw_load_desc){.size = sizeof(snw_load_desc)}, 0, &error));
    assert_non_null(strstr(error.message, "hero.rec: it ends before its first update"));
}

static void expect_vector(const snw_world *world, snw_instance instance, int32_t param, snw_vec3 wanted) {
    snw_vec3 value;
    expect_ok(snw_get_param(world, instance, param, &value));
    expect_near(snw_vec3_distance(value, wanted), 0, 0.05);
}

TEST(a_stick_holds_the_facing_and_lets_go_of_the_parameters) {
    enum { MOVE, FACE };
    write_file("hero.json", "{'rig': 'hero.glb', 'parameters': {'move': [0, 0, 0], 'face': [0, 0, 0]},"
                            " 'clips': {'walk': {'file': 'hero.glb', 'name': 'walk'}}, 'layers': [{'name': 'base',"
                            " 'states': {'roam': {'match': ['walk'], 'move': 'move', 'face': 'face'}}}]}");
    snw_world *world = snw_world_create(NULL, NULL);
    snw_instance hero = snw_spawn(world, load_graph("hero.json"), NULL);
    steering stick = {.walk_speed = 1, .run_speed = 3};
    steer(&stick, (steering_input){.move = {0, 0, 1}}, world, &hero, 1);
    expect_ok(snw_world_update(world, 1));
    for (int32_t frame = 0; frame < 30; frame++) {
        steer(&stick, (steering_input){.move = {1, 0, 0}, .runs = true, .holds_facing = true}, world, &hero, 1);
        expect_ok(snw_world_update(world, 0.1f));
    }
    expect_vector(world, hero, MOVE, snw_vec3_make(3, 0, 0));
    expect_vector(world, hero, FACE, snw_vec3_make(0, 0, 1));
    steer(&stick, (steering_input){0}, world, &hero, 1);
    expect_vector(world, hero, MOVE, snw_vec3_make(0, 0, 0));
    expect_vector(world, hero, FACE, snw_vec3_make(0, 0, 0));
    expect_ok(snw_set_vec3(world, hero, MOVE, snw_vec3_make(0, 0, 2)));
    steer(&stick, (steering_input){0}, world, &hero, 1);
    expect_vector(world, hero, MOVE, snw_vec3_make(0, 0, 2));
    snw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(lanes_and_reasons_are_of_the_frame_that_is_asked_for, forget_changes),
        cmocka_unit_test_teardown(an_instance_is_where_the_game_put_it_or_else_where_its_root_went, forget_changes),
        cmocka_unit_test_teardown(an_edit_parts_from_the_recording_where_it_first_matters, forget_changes),
        cmocka_unit_test_teardown(a_recording_with_no_frames_is_refused, forget_changes),
        cmocka_unit_test_teardown(a_stick_holds_the_facing_and_lets_go_of_the_parameters, forget_changes),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
