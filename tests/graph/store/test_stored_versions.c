// The committed pack and saved state of each version. The makers in tests/fixtures say what they hold.
#include "fixtures/fixtures.h"
#include "graph/store/stored.h"

static void open_pack(const char *path, uint32_t version) {
    blob pack = read_blob(path);
    assert_non_null(pack.bytes);
    assert_int_equal(version_after(find_graph_section(pack.bytes, pack.size)), version);
    clear_stage(NULL);
    stage.graph = expect_made(snw_graph_unpack(pack.bytes, pack.size, NULL, &stage.error), &stage.error);
    free(pack.bytes);
    start();
}

static void load_state(const char *path, uint32_t version) {
    blob saved = read_blob(path);
    assert_non_null(saved.bytes);
    assert_int_equal(version_after(saved.bytes), version);
    expect_ok(snw_load_state(stage.world, stage.hero, saved.bytes, saved.size, &stage.error));
    free(saved.bytes);
}

static double phase_of_clip(const char *name, double seconds) {
    const snw_clip *clip = snw_model_find_clip(snw_graph_data(stage.graph)->model, name);
    return fmod(seconds / snw_clip_data(clip)->duration, 1);
}

static float phase_of_stance(void) {
    return layer_status(snw_graph_find_layer(stage.graph, "stance")).phase;
}

TEST(the_select_of_the_version_2_pack_plays_each_of_its_options) {
    static const char *const options[] = {"idle", "walk", "run"};
    open_pack(FIXTURE("busy-v2.snw"), 2);
    for (int32_t i = 0; i < COUNT(options); i++) {
        start();
        set("stance", (float)i);
        expect_ok(snw_world_update(stage.world, 0.25f));
        expect_near(phase_of_stance(), phase_of_clip(options[i], 0.25), 1e-5);
    }
}

static void expect_halfway_to_strafe_in_a_wave(void) {
    assert_true(is_current("strafe") && is_current("wave"));
    expect_near(weight_of("move"), 0.5, 1e-5);
    expect_near(machine_status("wave").phase, 0.25, 1e-5);
}

TEST(the_version_1_saved_state_opens_in_both_packs) {
    open_pack(FIXTURE("busy-v1.snw"), 1);
    load_state(FIXTURE("busy-v1.state"), 1);
    expect_halfway_to_strafe_in_a_wave();
    open_pack(FIXTURE("busy-v2.snw"), 2);
    load_state(FIXTURE("busy-v1.state"), 1);
    expect_halfway_to_strafe_in_a_wave();
    expect_near(phase_of_stance(), 0, 0);
}

static void expect_a_quarter_into_the_action(void) {
    assert_true(is_current("action/mix") && is_current("wave"));
    expect_near(weight_of("action"), 0.25, 1e-5);
    expect_near(weight_of("move"), 0.75, 1e-5);
    expect_near(machine_status("wave").phase, 0.25, 1e-5);
}

TEST(the_version_2_saved_state_opens_in_both_packs) {
    open_pack(FIXTURE("busy-v2.snw"), 2);
    load_state(FIXTURE("busy-v2.state"), 2);
    expect_a_quarter_into_the_action();
    expect_near(phase_of_stance(), phase_of_clip("walk", 0.65), 1e-5); // though the parameter now says "run"
    open_pack(FIXTURE("busy-v1.snw"), 1);
    load_state(FIXTURE("busy-v2.state"), 2);
    expect_a_quarter_into_the_action();
}

TEST(the_version_3_pack_and_its_saved_state_keep_the_actions) {
    open_pack(FIXTURE("busy-v3.snw"), 3);
    load_state(FIXTURE("busy-v3.state"), 2);
    expect_a_quarter_into_the_action();
    expect_near(phase_of_stance(), phase_of_clip("run", 0.65), 1e-5); // which the set plays for "walk"
    snw_shot_status shot;
    expect_ok(snw_get_shot(stage.world, stage.hero, snw_graph_find_slot(stage.graph, "arms"), &shot));
    assert_int_equal(shot.clip.hash, snw_graph_find_clip(stage.graph, "idle").hash);
    expect_near(shot.time, 0.125, 1e-6);

    expect_ok(snw_world_update(stage.world, 0.1f));
    assert_true(is_current("free"));
    expect_ok(snw_world_update(stage.world, 0.1f));
    assert_true(is_current("fidget"));

    open_pack(FIXTURE("busy-v1.snw"), 1);
    load_state(FIXTURE("busy-v3.state"), 2);
    expect_a_quarter_into_the_action();
}

static void expect_feet_of_version_4(void) {
    int32_t record = 0;
    while (snw_graph_record_data(stage.graph, record)->kind != SNW_RECORD_MODIFIER)
        record++;
    const snw_modifier_desc *feet = snw_graph_record_data(stage.graph, record)->modifier;
    assert_true(feet->align.is_literal && feet->align.literal.x == 0.5f && feet->leg_count == 2);
    assert_true(feet->leg_joint_counts[0] == 4 && feet->leg_joint_counts[1] == 3);
    assert_true(feet->sole_heights[0] == 0.015625f && feet->sole_heights[1] == 0.03125f);
}

static float upper_arm_length(void) {
    const snw_skeleton *skeleton = snw_model_data(snw_graph_data(stage.graph)->model)->skeleton;
    const int32_t joints[] = {snw_skeleton_find_joint(skeleton, "LeftArm"),
                              snw_skeleton_find_joint(skeleton, "LeftForeArm")};
    snw_matrix models[2];
    expect_ok(snw_get_joints(stage.world, stage.hero, joints, 2, models));
    return snw_vec3_distance(snw_matrix_position(&models[0]), snw_matrix_position(&models[1]));
}

static snw_vec3 left_knee(void) {
    int32_t knee = snw_skeleton_find_joint(snw_model_data(snw_graph_data(stage.graph)->model)->skeleton, "LeftLeg");
    snw_matrix model;
    expect_ok(snw_get_joints(stage.world, stage.hero, &knee, 1, &model));
    return snw_matrix_position(&model);
}

// Setting the same mix again changes nothing, and setting a part of it does.
static void expect_mix_of_version_4(void) {
    const snw_mixed_clip mix[] = {{snw_graph_find_clip(stage.graph, "walk"), 0.25f, 0.5f},
                                  {snw_graph_find_clip(stage.graph, "run"), 0.5f, 0.25f}};
    snw_slot slot = snw_graph_find_slot(stage.graph, "scene");
    snw_vec3 loaded = left_knee();
    expect_ok(snw_play_mix(stage.world, stage.hero, slot, SNW_DESC(snw_mix_desc, .clips = mix, .clip_count = 1)));
    assert_true(snw_vec3_distance(left_knee(), loaded) > 0.01f);
    expect_ok(snw_play_mix(stage.world, stage.hero, slot, SNW_DESC(snw_mix_desc, .clips = mix, .clip_count = 2)));
    expect_near(snw_vec3_distance(left_knee(), loaded), 0, 1e-6);
}

TEST(the_version_4_pack_and_its_saved_state_keep_bodies_and_scenes) {
    open_pack(FIXTURE("busy-v4.snw"), 4);
    expect_feet_of_version_4();
    float own_length = upper_arm_length();
    load_state(FIXTURE("busy-v4.state"), 2);
    expect_a_quarter_into_the_action();
    expect_near(upper_arm_length(), own_length * 1.25 * 2, 1e-5);
    snw_proportions_status body;
    expect_ok(snw_get_proportions(stage.world, stage.hero, &body));
    assert_int_equal(body.name.hash, snw_id_of("tall").hash);
    expect_near(body.stride, 1.25, 1e-6);
    expect_mix_of_version_4();

    expect_near(machine_status("draw").phase, 0.75, 1e-6);
    set("drawn", 0.25f);
    expect_ok(snw_world_update(stage.world, 0.1f));
    expect_near(machine_status("draw").phase, 0.25, 1e-6);

    open_pack(FIXTURE("busy-v3.snw"), 3);
    load_state(FIXTURE("busy-v4.state"), 2);
    expect_a_quarter_into_the_action();
    expect_near(upper_arm_length(), own_length, 1e-5);
}

static void set_vector(const char *param, float x, float y, float z) {
    expect_ok(snw_set_vec3(stage.world, stage.hero, snw_graph_find_param(stage.graph, param), snw_vec3_make(x, y, z)));
}

// Its column 2 is the way that the hero faces, and 3 its place.
static snw_vec3 placement_column(int column) {
    snw_matrix placement;
    expect_ok(snw_get_placement(stage.world, stage.hero, &placement));
    return snw_matrix_column(&placement, column);
}

static void pass_seconds(float seconds) {
    expect_ok(snw_world_update(stage.world, seconds));
}

static snw_vec3 velocity_over(float seconds) {
    snw_vec3 from = placement_column(3);
    pass_seconds(seconds);
    return snw_vec3_scale(snw_vec3_sub(placement_column(3), from), 1 / seconds);
}

TEST(the_version_5_pack_and_its_saved_state_keep_a_match_node) {
    open_pack(FIXTURE("roaming-v5.snw"), 5);
    load_state(FIXTURE("roaming-v5.state"), 2);
    assert_true(is_current("roam/run"));
    snw_match_status match;
    expect_ok(snw_get_match(stage.world, stage.hero, &match));
    assert_int_equal(match.tag, 1);
    expect_point(placement_column(3), 15.4346f, 0, 21.2492f, 1e-3);
    expect_point(velocity_over(2), 3.25f, 0, 0, 0.05);

    set("hurrying", 0);
    set_vector("move", 0, 0, 1.125f);
    for (int32_t i = 0; i < 100; i++) {
        pass_seconds(0.05f);
        expect_ok(snw_get_match(stage.world, stage.hero, &match));
        assert_true(match.state == state_named("roam/wander") && match.time >= 0.25f);
    }
    expect_point(velocity_over(10), 0, 0, 1.125f, 0.15);
}

TEST(the_version_5_pack_keeps_its_warps_and_their_limit) {
    open_pack(FIXTURE("roaming-v5.snw"), 5);
    set_vector("face", 1, 0, 0);
    set_vector("goal", 2, 0, 1);
    play("lunge", 0);
    pass_seconds(0.75f);
    expect_point(placement_column(3), 2, 0, 1, CLOSE);
    expect_point(placement_column(2), 1, 0, 0, CLOSE);

    start();
    set_vector("goal", 0, 0, 4);
    play("lunge", 0);
    pass_seconds(0.75f);
    expect_point(placement_column(3), 0, 0, 1, CLOSE);
    assert_string_equal(detail_named(SNW_WARP_MISSED, SNW_EVENT_INSTANT)->text, "goal");
}

TEST(the_version_5_pack_keeps_its_speeds_its_stride_and_its_body) {
    static const float speeds[] = {1.3f, 2, 5};
    open_pack(FIXTURE("roaming-v5.snw"), 5);
    expect_near(snw_graph_param_data(stage.graph, snw_graph_find_param(stage.graph, "speed"))->high, 3.5, 0.01);
    play("gait", 0);
    for (int32_t i = 0; i < COUNT(speeds); i++) {
        set("speed", speeds[i]);
        expect_point(velocity_over(20), 0, 0, speeds[i], 0.02);
    }
    set("speed", 0.5f); // where "hover" lies, which has no root motion
    expect_point(velocity_over(1), 0, 0, 0, 1e-6);

    set("speed", 1.3f);
    set("striding", 1);
    set_vector("move", 1, 0, 1);
    expect_point(velocity_over(20), 1, 0, 1, 0.02);

    set("reach", 1);
    pass_seconds(0.1f);
    int32_t hand = snw_skeleton_find_joint(snw_model_data(snw_graph_data(stage.graph)->model)->skeleton, "LeftHand");
    snw_matrix model;
    expect_ok(snw_get_joints(stage.world, stage.hero, &hand, 1, &model));
    expect_point(snw_matrix_position(&model), 0.25f, 1, 0.5f, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_select_of_the_version_2_pack_plays_each_of_its_options),
        cmocka_unit_test(the_version_1_saved_state_opens_in_both_packs),
        cmocka_unit_test(the_version_2_saved_state_opens_in_both_packs),
        cmocka_unit_test(the_version_3_pack_and_its_saved_state_keep_the_actions),
        cmocka_unit_test(the_version_4_pack_and_its_saved_state_keep_bodies_and_scenes),
        cmocka_unit_test(the_version_5_pack_and_its_saved_state_keep_a_match_node),
        cmocka_unit_test(the_version_5_pack_keeps_its_warps_and_their_limit),
        cmocka_unit_test(the_version_5_pack_keeps_its_speeds_its_stride_and_its_body),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
