// Target warps. The hero's "lunge" goes 2 m along Z in a second.
#include "support/stage.h"

#include <math.h>

#define TO_SPOT .to = SNW_PARAM("spot")
#define FACING .face = SNW_PARAM("facing")

static const slide lunge = {.name = "lunge",
                            .to = {0, 0, 2},
                            .seconds = 1,
                            .moves_root = true,
                            .warps = {{.time = 0.25f, .duration = 0.5f, TO_SPOT, FACING}}};

static const int32_t step_counts[] = {1, 2, 3, 7, 60, 240};

// It has a "walk" of 1 m a second, in a state of that name. Returns the base.
static int32_t begin_fight(void) {
    begin_graph();
    add_param(.name = "spot", .type = SNW_PARAM_VEC3, .value = {1, 0, 3});
    add_param(.name = "facing", .type = SNW_PARAM_VEC3, .value = {1, 0, 0});
    add_clip(.name = "walk", .to = {0, 0, 2}, .seconds = 2, .moves_root = true);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "walk", .clip = "walk");
    return base;
}

static int32_t add_attack(const slide *plan) {
    int32_t base = begin_fight();
    add_slide(plan);
    add_node(base, .name = "attack", .clip = plan->name, .playback = SNW_ONCE);
    return base;
}

static void attack(float fade) {
    start();
    play("attack", fade);
}

static void aim(const char *param, float x, float y, float z) {
    expect_ok(snw_set_vec3(stage.world, stage.hero, snw_graph_find_param(stage.graph, param), snw_vec3_make(x, y, z)));
}

static snw_matrix placement(void) {
    snw_matrix matrix;
    expect_ok(snw_get_placement(stage.world, stage.hero, &matrix));
    return matrix;
}

static snw_vec3 place(void) {
    snw_matrix matrix = placement();
    return snw_matrix_position(&matrix);
}

static snw_vec3 front(void) {
    snw_matrix matrix = placement();
    return snw_matrix_column(&matrix, 2);
}

static void shoot(snw_clip_key clip, float fade_in, float fade_out) {
    expect_ok(snw_play_shot(stage.world, stage.hero, snw_graph_find_slot(stage.graph, "top"),
                            SNW_DESC(snw_shot_desc, .clip = clip, .fade_in = fade_in, .fade_out = fade_out)));
}

static void add_top_slot(void) {
    add_node(add_layer(.name = "top", .root_motion = SNW_YES), .name = "slot", .kind = SNW_NODE_SLOT, .slot = "top");
}

TEST(the_root_takes_one_way_to_its_target_whatever_the_step) {
    add_attack(&lunge);
    for (int32_t i = 0; i < COUNT(step_counts); i++) {
        attack(0);
        run_in_steps(0.5f, step_counts[i]);
        expect_point(place(), 0.5f, 0, 1.75f, CLOSE);
        run_in_steps(0.5f, step_counts[i]);
        expect_point(place(), 1.5f, 0, 3, CLOSE);
        expect_point(front(), 1, 0, 0, CLOSE);

        attack(0);
        run_in_steps(1, step_counts[i]);
        expect_point(stage.motion.translation, 1.5f, 0, 3, CLOSE);
    }
}

TEST(a_vault_meets_each_of_its_targets_in_height_too) {
    add_attack(&(slide){.name = "vault",
                        .to = {0, 0, 2},
                        .seconds = 1,
                        .moves_root = true,
                        .warps = {{.time = 0, .duration = 0.4f, .to = SNW_LITERAL(0, 1.25f, 1)},
                                  {.time = 0.6f, .duration = 0.4f, .to = SNW_LITERAL(0, -0.5f, 3)}}});
    for (int32_t i = 0; i < COUNT(step_counts); i++) {
        attack(0);
        run_in_steps(0.5f, step_counts[i]);
        expect_point(place(), 0, 1.25f, 1.2f, CLOSE);
        attack(0);
        run_in_steps(1.5f, step_counts[i]);
        expect_point(place(), 0, -0.5f, 3, CLOSE);
    }
}

TEST(a_warp_that_only_faces_takes_the_clips_travel_round_with_it) {
    slide plan = lunge;
    plan.warps[0].to = (snw_value){0};
    add_attack(&plan);
    attack(0);
    run_in_steps(1, 500);
    snw_vec3 end = place();
    assert_true(end.x > 1 && end.z > 1);
    for (int32_t i = 0; i < COUNT(step_counts); i++) {
        attack(0);
        run_in_steps(1, step_counts[i]);
        expect_point(place(), end.x, 0, end.z, CLOSE);
        expect_point(front(), 1, 0, 0, CLOSE);
    }
}

TEST(a_turn_and_a_move_may_have_windows_that_overlap) {
    slide plan = lunge;
    plan.warps[0].face = (snw_value){0};
    plan.warps[1] = (snw_warp){.time = 0.1f, .duration = 0.3f, FACING};
    add_attack(&plan);
    for (int32_t i = 0; i < COUNT(step_counts); i++) {
        attack(0);
        run_in_steps(1, step_counts[i]);
        expect_point(place(), 1.5f, 0, 3, CLOSE);
    }
}

TEST(a_facing_of_zero_leaves_the_heading_alone) {
    add_attack(&lunge);
    attack(0);
    aim("facing", 0, 0, 0);
    run_in_steps(1, 9);
    expect_point(place(), 1, 0, 3.5f, CLOSE);
    assert_null(strstr(stage.log, SNW_WARP_MISSED));
}

TEST(a_clip_that_plays_in_place_is_carried_to_its_target) {
    slide plan = lunge;
    plan.to = (snw_vec3){0};
    plan.moves_root = false;
    add_attack(&plan);
    attack(0);
    run_in_steps(1, 9);
    expect_point(place(), 1, 0, 3, CLOSE);
}

TEST(a_target_may_move) {
    add_attack(&lunge);
    attack(0);
    for (int32_t frame = 1; frame <= 45; frame++) {
        aim("spot", (float)frame / 30, 0, 2);
        run(1 / 60.0f);
        assert_true(snw_vec3_length(stage.motion.translation) < 0.2f);
    }
    expect_point(place(), 1.5f, 0, 2, CLOSE);
}

TEST(targets_are_in_world_space) {
    add_attack(&lunge);
    attack(0);
    snw_matrix there = snw_matrix_from_transform((snw_transform){{100, 5, -40}, turn('y', -130), {2, 2, 2}});
    expect_ok(snw_set_placement(stage.world, stage.hero, &there));
    aim("spot", 97, 6, -43);
    aim("facing", -3, 1, 0);
    run_in_steps(0.75f, 45);
    expect_point(place(), 97, 6, -43, CLOSE);
    expect_point(front(), -2, 0, 0, CLOSE);
}

TEST(a_rig_that_was_made_facing_another_way_turns_its_own_front) {
    begin_turned_creature();
    add_clip(.name = "turn", .seconds = 1, .warps = {{.duration = 0.5f, .face = SNW_LITERAL(0, 0, 1)}});
    add_node(add_layer(.name = "base"), .name = "turn", .clip = "turn", .playback = SNW_ONCE);
    start();
    run(1);
    snw_matrix matrix = placement();
    expect_point(snw_matrix_column(&matrix, 0), 0, 0, 1, CLOSE);
}

TEST(a_fade_in_is_made_up_for) {
    int32_t base = add_attack(&lunge);
    add_transition(base, .from = "attack", .to = "walk", .at = SNW_LITERAL(1, 0, 0));
    for (int32_t i = 0; i < 2 * COUNT(step_counts); i++) {
        start();
        run(0.5f);
        expect_ok(snw_play_state(stage.world, stage.hero, state_named("attack"),
                                 SNW_DESC(snw_play_desc, .fade = 0.5f, .is_inertial = i % 2)));
        run_in_steps(2, step_counts[i / 2]);
        expect_point(place(), 2.5f, 0, 3, CLOSE);
    }
}

TEST(a_state_that_leaves_at_its_phase_still_meets_its_target) {
    int32_t base = add_attack(&lunge);
    add_transition(base, .from = "attack", .to = "walk", .at = SNW_LITERAL(0.5f, 0, 0), .fade = 0.4f);
    for (int32_t i = 0; i < COUNT(step_counts); i++) {
        attack(0);
        run_in_steps(0.75f, step_counts[i]);
        expect_point(place(), 1, 0, 3, CLOSE);
    }
}

TEST(a_state_that_is_interrupted_lets_go) {
    add_attack(&lunge);
    attack(0);
    run(0.25f);
    play("walk", 0.5f);
    run_in_steps(0.5f, 30);
    expect_point(place(), 0, 0, 1.25f, CLOSE);
}

TEST(a_shot_from_a_library_warps_to_the_graphs_parameters) {
    begin_fight();
    add_top_slot();
    for (int32_t i = 0; i < COUNT(step_counts); i++) {
        start();
        add_library("moves", &lunge, 1);
        shoot(snw_world_find_clip(stage.world, "moves", "lunge"), 0.1f, 0.25f);
        run_in_steps(2, step_counts[i]);
        expect_point(place(), 1 + 0.375f + 1, 0, 3, CLOSE);

        start();
        add_library("moves", &lunge, 1);
        shoot(snw_world_find_clip(stage.world, "moves", "lunge"), 0.3f, 0.5f);
        run_in_steps(0.75f, step_counts[i]);
        expect_point(place(), 1, 0, 3, CLOSE);
    }
}

TEST(a_layer_that_takes_over_the_root_ends_the_warps_below) {
    add_attack(&lunge);
    add_top_slot();
    attack(0);
    shoot(snw_graph_find_clip(stage.graph, "walk"), 0, 0);
    run_in_steps(1, 10);
    expect_point(place(), 0, 0, 1, CLOSE);
}

TEST(a_layer_that_does_not_move_the_root_does_not_warp) {
    begin_fight();
    add_slide(&lunge);
    add_node(add_layer(.name = "upper"), .name = "attack", .clip = "lunge");
    start();
    run_in_steps(1, 10);
    expect_point(place(), 0, 0, 1, CLOSE);
}

TEST(a_sets_clip_brings_its_own_warps) {
    begin_fight();
    add_slide(&lunge);
    add_set("armed", {"walk", "lunge"});
    start();
    expect_ok(snw_use_set(stage.world, stage.hero, snw_id_of("armed"), 0));
    run_in_steps(0.75f, 4);
    expect_point(place(), 1, 0, 3, CLOSE);
    run_in_steps(3, 1); // and again in each cycle
    expect_point(place(), 1, 0, 3, CLOSE);
}

TEST(a_taller_body_meets_the_same_target) {
    add_attack(&lunge);
    const snw_joint_proportions large = {.joint = "Hips", .size = 1.5f};
    snw_graph_add_proportions(stage.builder,
                              SNW_DESC(snw_proportions_desc, .name = "tall", .joints = &large, .joint_count = 1));
    attack(0);
    expect_ok(snw_use_proportions(stage.world, stage.hero, snw_id_of("tall")));
    run_in_steps(1, 10);
    expect_point(place(), 1.75f, 0, 3, CLOSE);
}

TEST(a_follower_warps_on_its_leaders_time) {
    add_attack(&lunge);
    expect_made(build(), &stage.error);
    stage.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 2, .max_follows = 1), NULL);
    snw_instance leader = snw_spawn(stage.world, stage.graph, NULL);
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
    expect_ok(snw_set_visible(stage.world, leader, false));
    expect_ok(snw_set_speed(stage.world, leader, SNW_NONE, 2));
    expect_ok(snw_play(stage.world, leader, state_named("attack"), 0));
    play("attack", 0);
    expect_ok(snw_follow(stage.world, stage.hero, 0, SNW_DESC(snw_follow_desc, .leader = leader), NULL));
    run_in_steps(0.5f, 7);
    expect_point(place(), 1.5f, 0, 3, CLOSE);
    stage.hero = leader;
    expect_point(place(), 1.5f, 0, 3, CLOSE);
}

TEST(a_snapshot_and_a_saved_state_go_on_from_the_middle_of_a_window) {
    add_attack(&lunge);
    attack(0);
    run_in_steps(0.4f, 5);
    uint8_t snapshot[4096], saved[4096];
    size_t snapshot_size = snw_snapshot(stage.world, stage.hero, snapshot, sizeof snapshot);
    size_t saved_size = snw_save_state(stage.world, stage.hero, saved, sizeof saved);
    run_in_steps(0.2f, 5);
    snw_matrix first = placement();

    expect_ok(snw_restore(stage.world, stage.hero, snapshot, snapshot_size, NULL));
    run_in_steps(0.2f, 5);
    snw_matrix again = placement();
    assert_memory_equal(&first, &again, sizeof first);

    start();
    expect_ok(snw_load_state(stage.world, stage.hero, saved, saved_size, NULL));
    run_in_steps(0.35f, 5);
    expect_point(place(), 1, 0, 3, CLOSE);
}

TEST(a_pack_keeps_the_warps) {
    add_attack(&lunge);
    size_t size = snw_graph_pack(expect_made(build(), &stage.error), NULL, 0);
    void *bytes = malloc(size);
    snw_graph_pack(stage.graph, bytes, size);
    snw_graph_destroy(stage.graph);
    stage.graph = expect_made(snw_graph_unpack(bytes, size, NULL, &stage.error), &stage.error);
    free(bytes);
    attack(0);
    run(0.75f);
    expect_point(place(), 1, 0, 3, CLOSE);
}

TEST(a_target_beyond_the_limit_is_ignored_and_told_of) {
    add_attack(&lunge);
    attack(0);
    aim("facing", 0, 0, 0);
    aim("spot", 1e9f, 0, 0);
    assert_int_equal(snw_set_vec3(stage.world, stage.hero, 0, snw_vec3_make(NAN, 0, 0)), SNW_ERROR_ARGUMENT);
    run_in_steps(0.7f, 7);
    assert_null(strstr(stage.log, SNW_WARP_MISSED));
    run(0.3f);
    expect_point(place(), 0, 0, 2, CLOSE);
    expect_near(event_named(SNW_WARP_MISSED, SNW_EVENT_INSTANT).time, 0.05, 1e-5);
    assert_string_equal(detail_named(SNW_WARP_MISSED, SNW_EVENT_INSTANT)->text, "spot");
}

TEST(a_graph_without_a_librarys_parameter_tells_of_it) {
    begin_graph();
    add_node(add_layer(.name = "base"), .name = "slot", .kind = SNW_NODE_SLOT, .slot = "top");
    start();
    add_library("moves", &lunge, 1);
    shoot(snw_world_find_clip(stage.world, "moves", "lunge"), 0, 0);
    run(0.8f);
    expect_point(stage.motion.translation, 0, 0, 1.6f, CLOSE);
    assert_string_equal(detail_named(SNW_WARP_MISSED, SNW_EVENT_INSTANT)->clip, "lunge");
}

static void expect_fault(snw_warp first, snw_warp second, const char *message) {
    slide plan = lunge;
    plan.warps[0] = first;
    plan.warps[1] = second;
    add_attack(&plan);
    add_param(.name = "number");
    assert_null(build());
    expect_text(stage.error.message, message);
}

TEST(faults_name_the_warp) {
    const snw_warp none = {.duration = 0};
    expect_fault((snw_warp){.duration = 1}, none, "warps[0]: it needs a \"to\" or a \"face\"");
    expect_fault((snw_warp){.time = 0.6f, .duration = 0.5f, TO_SPOT}, none, "within the clip's 1 s");
    expect_fault((snw_warp){.time = NAN, .duration = 0.5f, TO_SPOT}, none, "within the clip's 1 s");
    expect_fault((snw_warp){.duration = 1, .to = SNW_PARAM("spott")}, none, "did you mean \"spot\"");
    expect_fault((snw_warp){.duration = 1, .face = SNW_PARAM("number")}, none, "warps[0].face: parameter");
    expect_fault((snw_warp){.duration = 1, .to = SNW_LITERAL(NAN, 0, 0)}, none, "NaN");
    expect_fault((snw_warp){.duration = 1, TO_SPOT, .limit = -1}, none, "warps[0].limit");
    expect_fault(lunge.warps[0], (snw_warp){.duration = 0.3f, FACING}, "warps[1]: it overlaps warp 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_root_takes_one_way_to_its_target_whatever_the_step),
        cmocka_unit_test(a_vault_meets_each_of_its_targets_in_height_too),
        cmocka_unit_test(a_warp_that_only_faces_takes_the_clips_travel_round_with_it),
        cmocka_unit_test(a_turn_and_a_move_may_have_windows_that_overlap),
        cmocka_unit_test(a_facing_of_zero_leaves_the_heading_alone),
        cmocka_unit_test(a_clip_that_plays_in_place_is_carried_to_its_target),
        cmocka_unit_test(a_target_may_move),
        cmocka_unit_test(targets_are_in_world_space),
        cmocka_unit_test(a_rig_that_was_made_facing_another_way_turns_its_own_front),
        cmocka_unit_test(a_fade_in_is_made_up_for),
        cmocka_unit_test(a_state_that_leaves_at_its_phase_still_meets_its_target),
        cmocka_unit_test(a_state_that_is_interrupted_lets_go),
        cmocka_unit_test(a_shot_from_a_library_warps_to_the_graphs_parameters),
        cmocka_unit_test(a_layer_that_takes_over_the_root_ends_the_warps_below),
        cmocka_unit_test(a_layer_that_does_not_move_the_root_does_not_warp),
        cmocka_unit_test(a_sets_clip_brings_its_own_warps),
        cmocka_unit_test(a_taller_body_meets_the_same_target),
        cmocka_unit_test(a_follower_warps_on_its_leaders_time),
        cmocka_unit_test(a_snapshot_and_a_saved_state_go_on_from_the_middle_of_a_window),
        cmocka_unit_test(a_pack_keeps_the_warps),
        cmocka_unit_test(a_target_beyond_the_limit_is_ignored_and_told_of),
        cmocka_unit_test(a_graph_without_a_librarys_parameter_tells_of_it),
        cmocka_unit_test(faults_name_the_warp),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
