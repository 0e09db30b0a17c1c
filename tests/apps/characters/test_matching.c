// What a character does on a match node.
#include "matching_scene.h"

static void start_plain(void) {
    add_all_takes(add_match(begin_matching(), WISHES));
    start();
}

static void expect_to_obey(float size) {
    static const float wishes[][2] = {{0, 1}, {1.5f, 0}, {-1, -1}, {0, 0}, {0.4f, 0}, {-1.8f, 0}};
    for (int32_t i = 0; i < COUNT(wishes); i++) {
        float x = size * wishes[i][0], z = size * wishes[i][1];
        expect_point(settled_velocity(x, z), x, 0, z, 0.12f * size);
    }
}

TEST(it_goes_at_the_velocity_that_is_wanted_and_faces_that_way) {
    start_plain();
    assert_int_equal(snw_report_count(stage.report), 0);
    expect_to_obey(1);
    expect_point(facing_now(), -1, 0, 0, 0.1);
}

TEST(it_stands_still_and_turns_on_the_spot) {
    start_plain();
    expect_point(roam(20), 0, 0, 0, 0.01);
    expect_point(facing_now(), 0, 0, 1, 0.2);
    snw_vec3 spot = place_now();
    wish("face", 5, 0);
    roam(1.5f);
    expect_point(facing_now(), 1, 0, 0, 0.2);
    expect_point(place_now(), spot.x, 0, spot.z, 0.2);
}

TEST(wishes_are_in_the_world_wherever_the_character_is_put) {
    start_plain();
    snw_matrix place = snw_matrix_from_transform((snw_transform){{50, 2, 7}, turn('y', 130), {2, 2, 2}});
    expect_ok(snw_set_placement(stage.world, stage.hero, &place));
    expect_to_obey(2);
}

// A power of two changes no rounding. A rig in centimetres is placed in a world of metres in such a way.
TEST(a_placement_that_scales_changes_no_choice) {
    static const float sizes[] = {1, 1.0f / 128, 128};
    snw_vec3 ends[COUNT(sizes)];
    start_plain();
    for (int32_t i = 0; i < COUNT(sizes); i++) {
        float size = sizes[i];
        start();
        snw_matrix place = snw_matrix_from_transform((snw_transform){{0, 0, 0}, {0, 0, 0, 1}, {size, size, size}});
        expect_ok(snw_set_placement(stage.world, stage.hero, &place));
        for (int32_t frame = 0; frame < 10 * RATE; frame++) {
            wish("move", size * snw_sin((float)frame / 50), size * (float)(frame / 47 % 2));
            step();
        }
        ends[i] = snw_vec3_scale(place_now(), 1 / size);
        expect_near(snw_vec3_distance(ends[i], ends[0]), 0, 1e-4);
    }
}

TEST(played_backward_it_rewinds_its_take_and_stops_steering) {
    start_plain();
    settled_velocity(0, 1);
    wish("move", 1.5f, 0);
    roam(0.25f);
    snw_match_status turning = match_now();
    expect_ok(snw_set_speed(stage.world, stage.hero, 0, -1));
    roam(TAKE_SECONDS + 1);
    assert_int_equal(match_now().state, turning.state);
    expect_near(match_now().time, 0, 0);
    snw_vec3 facing = facing_now();
    expect_point(roam(1), 0, 0, 0, 1e-5);
    expect_point(facing_now(), facing.x, 0, facing.z, 1e-5);
    expect_ok(snw_set_speed(stage.world, stage.hero, 0, 1));
    expect_to_obey(1);
}

TEST(a_take_may_start_anywhere_and_face_any_way) {
    start_plain();
    snw_pose *pose = snw_pose_create(rig, NULL);
    for (int32_t frame = 0; frame < 10 * RATE; frame++) {
        wish("move", snw_sin((float)frame / 70), snw_cos((float)frame / 50));
        step();
        expect_ok(snw_get_pose(stage.world, stage.hero, pose));
        snw_vec3 hips = position_of(pose, 0);
        expect_point(hips, 0, hips.y, 0, 0.08);
        expect_point(snw_quat_rotate(snw_pose_joint(pose, 0).rotation, (snw_vec3){0, 0, 1}), 0, 0, 1, 0.45);
    }
    snw_pose_destroy(pose);
}

TEST(the_step_of_the_update_changes_little) {
    start_plain();
    wish("move", 1, 1);
    for (int32_t i = 0; i < 4; i++)
        expect_ok(snw_world_update(stage.world, 2.5f));
    expect_point(place_now(), 9.5f, 0, 9.5f, 0.8);
}

// A fade above the node ends a part of the step, and so does each of its own in a graph that has warps.
TEST(a_long_step_that_is_taken_in_parts_turns_only_once) {
    const snw_warp warp = {.duration = 0.5f, .to = SNW_PARAM("face")};
    for (int32_t warp_count = 0; warp_count < 2; warp_count++) {
        int32_t base = begin_matching();
        snw_graph_add_clip(stage.builder,
                           SNW_DESC(snw_graph_clip_desc, .name = "idle", .clip = snw_model_find_clip(mannequin, "idle"),
                                    .warps = &warp, .warp_count = warp_count));
        add_node(base, .name = "idle", .clip = "idle");
        add_all_takes(add_match(base, WISHES));
        start();
        step();
        wish("move", 1.5f, 0);
        play("roam", 0);
        step();
        restart("roam", 1.5f);
        expect_ok(snw_world_update(stage.world, 4));
        expect_point(facing_now(), 1, 0, 0, 0.15);
        expect_point(place_now(), 5.4f, 0, 0, 0.8);
    }
}

TEST(a_larger_body_and_a_smaller_rig_keep_to_the_wish) {
    static const snw_joint_proportions giant[] = {{"Hips", .size = 2}};
    add_all_takes(add_match(begin_matching(), WISHES));
    snw_graph_add_proportions(stage.builder,
                              SNW_DESC(snw_proportions_desc, .name = "giant", .joints = giant, .joint_count = 1));
    start();
    expect_ok(snw_use_proportions(stage.world, stage.hero, snw_id_of("giant")));
    expect_to_obey(2);

    snw_joint joints[RIG_JOINTS];
    for (int32_t j = 0; j < RIG_JOINTS; j++) {
        joints[j] = snw_skeleton_data(rig)->joints[j];
        joints[j].rest.translation = snw_vec3_scale(joints[j].rest.translation, 0.5f);
    }
    stage.skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = RIG_JOINTS), NULL);
    snw_model *child = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = stage.skeleton), NULL);
    snw_graph *retargeted = snw_graph_retarget(stage.graph, child, NULL, NULL, &stage.error);
    snw_model_destroy(child);
    snw_graph_destroy(stage.graph);
    stage.graph = expect_made(retargeted, &stage.error);
    start();
    expect_to_obey(0.5f);
}

TEST(a_few_cycles_are_enough_to_walk_and_run_on) {
    static const char *const cycles[] = {"idle", "walk", "run"};
    int32_t match = add_match(begin_matching(), WISHES);
    for (int32_t i = 0; i < COUNT(cycles); i++) {
        add_clip_named(cycles[i], snw_model_find_clip(mannequin, cycles[i]));
        add_node(match, .clip = cycles[i]);
    }
    start();
    expect_point(settled_velocity(0, 1.3f), 0, 0, 1.3f, 0.1);
    expect_point(settled_velocity(3.5f, 0), 3.5f, 0, 0, 0.2);
    expect_point(settled_velocity(0, -1.3f), 0, 0, -1.3f, 0.1);
    expect_point(settled_velocity(0, 0), 0, 0, 0, 0.01);
    expect_point(settled_velocity(0, 1.3f), 0, 0, 1.3f, 0.1); // from standing, and the other way
}

TEST(a_parameter_selects_the_takes_of_one_tag) {
    int32_t match = add_match(begin_matching(), WISHES, .x = "stance");
    add_param(.name = "stance");
    add_node(match, .clip = "a");
    add_node(match, .clip = "b", .tag = 1);
    add_node(match, .clip = "c");
    start();
    for (int32_t frame = 0; frame < 20 * RATE; frame++) {
        int32_t tag = frame / 100 % 2;
        set("stance", tag ? 7.0f : -1.0f);
        wish("move", snw_sin((float)frame / 40), 1);
        step();
        assert_int_equal(match_now().state == state_named("roam/b"), tag);
        assert_int_equal(match_now().tag, tag);
    }
}

TEST(a_range_to_skip_is_never_played) {
    static const snw_skip skips[] = {{0, 10}, {14, 50}};
    add_node(add_match(begin_matching(), WISHES), .clip = "a", .skips = skips, .skip_count = COUNT(skips));
    start();
    for (int32_t frame = 0; frame < 60 * RATE; frame++) {
        wish("move", snw_sin((float)frame / 90), snw_sin((float)frame / 200));
        step();
        float time = match_now().time;
        assert_true((time >= 10 && time <= 14) || time >= 50);
    }
}

TEST(it_follows_a_path_that_the_game_supplies) {
    static const char *const names[] = {"soon", "later", "last"};
    int32_t base = begin_matching();
    for (int32_t i = 0; i < COUNT(names); i++)
        add_param(.name = names[i], .type = SNW_PARAM_VEC3);
    add_all_takes(add_match(base, .path = {"soon", "later", "last"}));
    start();
    for (int32_t frame = 0; frame < 20 * RATE; frame++) {
        float seconds = (float)frame / RATE;
        for (int32_t i = 0; i < COUNT(names); i++) {
            float angle = (seconds + (float)(i + 1) / 3) / 3;
            wish(names[i], 3 - 3 * snw_cos(angle), 3 * snw_sin(angle));
        }
        expect_point(place_now(), 3 - 3 * snw_cos(seconds / 3), 0, 3 * snw_sin(seconds / 3), 0.35);
        step();
    }
}

TEST(the_status_has_both_paths_and_the_costs) {
    static const float weights[SNW_MATCH_FEATURE_GROUPS] = {1, 1, 0, 1};
    static const char *const joints[] = {"LeftFoot", "RightHand"};
    add_all_takes(add_match(begin_matching(), WISHES, .match_weights = weights, .joints = joints, .joint_count = 2));
    start();
    settled_velocity(1.5f, 0);
    snw_match_status status = match_now();
    expect_point(status.wanted.places[2], 0, 0, 1.5f, 0.15);
    expect_point(status.chosen.places[2], 0, 0, 1.5f, 0.35);
    expect_point(status.chosen.facings[0], 0, 0, 1, 0.2);
    assert_true(status.costs[SNW_MATCH_PATH] > 0 && status.costs[SNW_MATCH_VELOCITIES] > 0);
    expect_near(status.costs[SNW_MATCH_POSITIONS], 0, 1e-9);

    snw_line lines[64];
    snw_line_list list = {.lines = lines, .capacity = COUNT(lines)};
    expect_ok(snw_debug_match(&list, stage.world, stage.hero, 0.1f));
    assert_int_equal(lines[0].color, SNW_COLOR_TARGET);
    expect_near(snw_vec3_distance(lines[0].to, status.wanted.places[0]), 0, 0);
    expect_near(snw_vec3_distance(lines[list.count - 1].from, status.chosen.places[2]), 0, 0);

    settled_velocity(9, 0); // faster than any take
    assert_true(match_now().costs[SNW_MATCH_PATH] > 100 * status.costs[SNW_MATCH_PATH]);
}

// The longest way that a hand or a foot goes in one frame, over the root.
static float roam_and_find_worst_jump(float seconds) {
    const int32_t ends[] = {snw_skeleton_find_joint(rig, "RightHand"), snw_skeleton_find_joint(rig, "LeftFoot")};
    snw_matrix before[2], after[2];
    float worst = 0;
    for (int32_t i = 0; i < (int32_t)(seconds * RATE); i++) {
        expect_ok(snw_get_joints(stage.world, stage.hero, ends, 2, before));
        step();
        expect_ok(snw_get_joints(stage.world, stage.hero, ends, 2, after));
        for (int32_t j = 0; j < 2; j++)
            worst = fmaxf(worst, snw_vec3_distance(snw_matrix_position(&before[j]), snw_matrix_position(&after[j])));
    }
    return worst;
}

TEST(it_fades_to_and_from_states_and_shots_and_keeps_its_speed) {
    int32_t base = begin_matching();
    add_clip_named("walk", snw_model_find_clip(mannequin, "walk"));
    add_clip_named("wave", snw_model_find_clip(mannequin, "wave"));
    add_node(base, .name = "walk", .clip = "walk");
    add_all_takes(add_match(base, WISHES));
    add_node(add_layer(.name = "top", .root_motion = SNW_YES), .name = "s", .kind = SNW_NODE_SLOT, .slot = "whole");
    start();
    wish("move", 0, 1.3f);
    roam(1);
    assert_int_equal(match_now().state, SNW_NONE);

    for (int32_t is_inertial = 0; is_inertial < 2; is_inertial++) {
        const snw_play_desc *how = SNW_DESC(snw_play_desc, .fade = 0.3f, .is_inertial = is_inertial);
        expect_ok(snw_play_state(stage.world, stage.hero, state_named("roam"), how));
        float from = place_now().z;
        assert_true(roam_and_find_worst_jump(0.5f) < 0.09f);
        expect_near(place_now().z - from, 0.65, 0.1);
        assert_int_not_equal(match_now().state, SNW_NONE);
        expect_ok(snw_play_state(stage.world, stage.hero, state_named("walk"), how));
        assert_true(roam_and_find_worst_jump(1) < 0.09f);
    }

    play("roam", 0.3f);
    expect_ok(snw_play_shot(
        stage.world, stage.hero, snw_graph_find_slot(stage.graph, "whole"),
        SNW_DESC(snw_shot_desc, .clip = snw_graph_find_clip(stage.graph, "wave"), .fade_in = 0.3f, .fade_out = 0.3f)));
    assert_true(roam_and_find_worst_jump(0.5f) < 0.09f);
    expect_point(roam(1.5f), 0, 0, 0, 1e-4);
    assert_true(roam_and_find_worst_jump(1.5f) < 0.09f);
    expect_point(roam(2), 0, 0, 1.3f, 0.12);
}

// How far the left foot goes over the ground while it is down. It may pivot on either end.
static float measure_sliding(bool has_feet) {
    static const char *const legs[] = {"Hips",       "LeftUpLeg", "LeftLeg",  "LeftFoot",
                                       "RightUpLeg", "RightLeg",  "RightFoot"};
    add_all_takes(add_match(begin_matching(), WISHES));
    add_modifier(.kind = SNW_MODIFIER_FEET, .joints = legs, .joint_count = 7, .weight = SNW_LITERAL(has_feet, 0, 0));
    start();
    const int32_t ends[] = {snw_skeleton_find_joint(rig, "LeftFoot"), snw_skeleton_find_joint(rig, "LeftToeBase")};
    float sliding = 0;
    snw_vec3 last[2] = {{0}};
    for (int32_t frame = 0; frame < 20 * RATE; frame++) {
        wish("move", snw_sin(floorf((float)frame / 80)), snw_cos(floorf((float)frame / 130)));
        step();
        int32_t count;
        snw_ground_probe *probes = snw_world_ground_probes(stage.world, &count, NULL);
        for (int32_t i = 0; i < count; i++) {
            probes[i].hit = true;
            probes[i].point = (snw_vec3){probes[i].origin.x, 0, probes[i].origin.z};
            probes[i].normal = (snw_vec3){0, 1, 0};
        }
        snw_matrix matrices[RIG_JOINTS], foot[2], place = placement();
        expect_ok(snw_world_evaluate(stage.world, matrices, RIG_JOINTS));
        expect_ok(snw_get_joints(stage.world, stage.hero, ends, 2, foot));
        float least = INFINITY;
        for (int32_t i = 0; i < 2; i++) {
            snw_vec3 now = snw_matrix_point(&place, snw_matrix_position(&foot[i]));
            least = fminf(least, hypotf(now.x - last[i].x, now.z - last[i].z));
            last[i] = now;
        }
        float contact;
        expect_ok(snw_get_curve(stage.world, stage.hero, snw_id_of("LeftFoot.contact"), &contact));
        if (contact > 0.9f && frame > 0)
            sliding += least;
    }
    return sliding;
}

TEST(planted_feet_take_up_the_steering) {
    float loose = measure_sliding(false);
    assert_true(loose > 0.5f);
    assert_true(measure_sliding(true) < loose / 2);
}

TEST(a_wish_that_is_absurd_does_no_harm) {
    start_plain();
    wish("move", 1e9f, -1e9f);
    wish("face", 1e-30f, 0);
    assert_true(snw_vec3_length(roam(3)) < 4);
    snw_matrix flat = {0};
    expect_ok(snw_set_placement(stage.world, stage.hero, &flat));
    roam(1);
    snw_matrix whole = snw_matrix_identity();
    expect_ok(snw_set_placement(stage.world, stage.hero, &whole));
    wish("face", 0, 0);
    expect_point(settled_velocity(0, 1), 0, 0, 1, 0.12);
}

static bool has_message(const char *part) {
    for (int32_t i = 0; i < snw_report_count(stage.report); i++)
        if (strstr(snw_report_message(stage.report, i), part))
            return true;
    return false;
}

TEST(what_the_takes_lack_is_named) {
    start_plain();
    snw_graph_note_coverage(stage.graph, stage.report);
    assert_true(has_message("speeds forward: over 2."));
    assert_true(has_message("speeds backward: any"));
    assert_false(has_message("turns at a walk, in degrees within a second: 45"));

    int32_t match = add_match(begin_matching(), WISHES);
    add_clip_named("walk", snw_model_find_clip(mannequin, "walk"));
    add_node(match, .clip = "walk");
    start();
    snw_graph_note_coverage(stage.graph, stage.report);
    assert_true(has_message("never stand still"));
    assert_true(has_message("turns at a walk, in degrees within a second: 45, 90, 135, 180"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_goes_at_the_velocity_that_is_wanted_and_faces_that_way),
        cmocka_unit_test(it_stands_still_and_turns_on_the_spot),
        cmocka_unit_test(wishes_are_in_the_world_wherever_the_character_is_put),
        cmocka_unit_test(a_placement_that_scales_changes_no_choice),
        cmocka_unit_test(played_backward_it_rewinds_its_take_and_stops_steering),
        cmocka_unit_test(a_take_may_start_anywhere_and_face_any_way),
        cmocka_unit_test(the_step_of_the_update_changes_little),
        cmocka_unit_test(a_long_step_that_is_taken_in_parts_turns_only_once),
        cmocka_unit_test(a_larger_body_and_a_smaller_rig_keep_to_the_wish),
        cmocka_unit_test(a_few_cycles_are_enough_to_walk_and_run_on),
        cmocka_unit_test(a_parameter_selects_the_takes_of_one_tag),
        cmocka_unit_test(a_range_to_skip_is_never_played),
        cmocka_unit_test(it_follows_a_path_that_the_game_supplies),
        cmocka_unit_test(the_status_has_both_paths_and_the_costs),
        cmocka_unit_test(it_fades_to_and_from_states_and_shots_and_keeps_its_speed),
        cmocka_unit_test(planted_feet_take_up_the_steering),
        cmocka_unit_test(a_wish_that_is_absurd_does_no_harm),
        cmocka_unit_test(what_the_takes_lack_is_named),
    };
    return cmocka_run_group_tests(tests, make_takes, destroy_takes);
}
