// That each kind of modifier hands its settings to its solver, and runs in its turn. tests/ik/ has the solvers.
#include "support/stage.h"

static const char *const arm[] = {"Arm", "Forearm", "Hand"};

// The shoulder is at (0.2, 1.5, 0), and the arm is 0.6 m long.
static void begin_still_figure(void) {
    begin_graph();
    add_param(.name = "goal", .type = SNW_PARAM_VEC3, .value = {0.5f, 1.5f, 0.3f});
    add_param(.name = "w", .value = {1, 0, 0});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "still", .clip = "zero");
    add_node(base, .name = "up", .clip = "up");
}

static void set_goal(float x, float y, float z) {
    expect_ok(snw_set_vec3(stage.world, stage.hero, snw_graph_find_param(stage.graph, "goal"), snw_vec3_make(x, y, z)));
}

TEST(a_limb_reaches_its_target_after_the_layers_and_bends_toward_its_pole) {
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = arm, .joint_count = 3, .target = SNW_PARAM("goal"),
                 .pole = SNW_LITERAL(0.2f, 2.5f, -5), .weight = SNW_PARAM("w"));
    start();
    play("up", 0);
    set_goal(0.68f, 2.5f, 0);
    run(0.1f);
    expect_point(joint_position(HAND), 0.68f, 2.5f, 0, CLOSE);
    expect_point(joint_position(FOREARM), 0.44f, 2.5f, -0.18f, CLOSE);
    set("w", 0);
    run(0.1f);
    expect_point(joint_position(HAND), 0.8f, 2.5f, 0, CLOSE);
}

TEST(a_socket_follows_the_modifiers_even_on_a_hidden_instance) {
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = arm, .joint_count = 3, .target = SNW_PARAM("goal"),
                 .keep_end_rotation = true);
    add_socket(.name = "grip", .joint = "Hand", .translation = {0.1f, 0, 0}, .rotation = {0, 2, 0, 0});
    start();
    expect_ok(snw_set_visible(stage.world, stage.hero, false));
    run(0.1f);
    snw_matrix grip;
    expect_ok(snw_get_socket(stage.world, stage.hero, snw_graph_find_socket(stage.graph, "grip"), &grip));
    expect_point(snw_matrix_position(&grip), 0.6f, 1.5f, 0.3f, CLOSE);
    expect_point(snw_matrix_column(&grip, 0), -1, 0, 0, CLOSE);
}

// The shoulder alone points the arm at a goal that is straight ahead of it.
static void add_pointing(float max_angle) {
    add_modifier(.kind = SNW_MODIFIER_AIM, .joints = arm, .joint_count = 1, .target = SNW_LITERAL(0.2f, 1.5f, 5),
                 .forward = {1, 0, 0}, .max_angle = max_angle, .weight = SNW_PARAM("w"));
}

static snw_vec3 hand_after_a_step(void) {
    start();
    run(0.1f);
    return joint_position(HAND);
}

TEST(an_aim_turns_its_own_forward_to_the_target_within_its_limit) {
    begin_still_figure();
    add_pointing(0);
    expect_point(hand_after_a_step(), 0.2f, 1.5f, 0.6f, CLOSE);
    begin_still_figure();
    add_pointing(SNW_PI / 6);
    expect_point(hand_after_a_step(), 0.2f + 0.5196f, 1.5f, 0.3f, CLOSE);
}

TEST(a_chain_reaches_its_target_within_its_limits) {
    static const char *const ends[] = {"Arm", "Hand"};
    static const snw_joint_limit limit = {.swing = SNW_PI / 6};
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_CHAIN, .joints = ends, .joint_count = 2, .target = SNW_PARAM("goal"));
    expect_point(hand_after_a_step(), 0.5f, 1.5f, 0.3f, CLOSE);

    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_CHAIN, .joints = arm, .joint_count = 2, .target = SNW_LITERAL(0.2f, 1.5f, 0.3f),
                 .limits = &limit, .limit_count = 1);
    expect_point(hand_after_a_step(), 0.2f + 0.5196f, 1.5f, 0.3f, CLOSE);
}

TEST(modifiers_run_in_the_order_that_they_were_added) {
    begin_still_figure();
    add_pointing(0);
    add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = arm, .joint_count = 3, .target = SNW_PARAM("goal"));
    expect_point(hand_after_a_step(), 0.5f, 1.5f, 0.3f, CLOSE);
}

static snw_vec3 settled_elbow(float frequency, float gravity) {
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_SPRING, .joints = arm, .joint_count = 2, .frequency = frequency, .damping = 1,
                 .max_angle = SNW_PI / 6, .gravity = {0, gravity, 0});
    start();
    for (int32_t frame = 0; frame < 180; frame++)
        run(1 / 60.0f);
    return joint_position(FOREARM);
}

// A spring of angular frequency w comes to rest g / w^2 from the animation.
TEST(a_spring_sags_by_its_gravity_and_its_frequency_up_to_its_limit) {
    const float w = 2 * SNW_PI * 3;
    expect_near(settled_elbow(3, -10).y, 1.5f - 10 / (w * w), CLOSE);
    expect_point(settled_elbow(1, -100), 0.2f + 0.2598f, 1.35f, 0, CLOSE);
}

TEST(feet_stand_on_the_ground_that_the_probes_find) {
    static const char *const leg[] = {"Hips", "Leg", "Shin", "Foot"};
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_FEET, .joints = leg, .joint_count = 4);
    start();
    snw_matrix place = snw_matrix_identity();
    place.m[0][3] = 10;
    for (int32_t frame = 0; frame < 60; frame++) {
        expect_ok(snw_world_update(stage.world, 1 / 60.0f));
        expect_ok(snw_set_placement(stage.world, stage.hero, &place));
        int32_t count;
        const snw_instance *owners;
        snw_ground_probe *probe = snw_world_ground_probes(stage.world, &count, &owners);
        assert_true(count == 1 && owners[0].id == stage.hero.id);
        expect_near(probe->origin.x, 10.1, CLOSE);
        *probe = (snw_ground_probe){
            probe->origin, probe->direction, probe->length, true, {probe->origin.x, -0.1f, probe->origin.z}, {0, 1, 0}};
        expect_ok(snw_world_evaluate(stage.world, stage.joints, BODY_JOINTS));
    }
    expect_point(joint_position(FOOT), 0.1f, -0.1f, 0, 2 * CLOSE);
}

static void raise_hips(__attribute__((unused)) void *user, __attribute__((unused)) snw_instance instance,
                       snw_pose *pose) {
    snw_transform hips = snw_pose_joint(pose, HIPS);
    hips.translation.y += 2;
    snw_pose_set_joint(pose, HIPS, hips);
}

TEST(the_hook_comes_after_the_modifiers) {
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = arm, .joint_count = 3, .target = SNW_PARAM("goal"));
    expect_made(build(), &stage.error);
    stage.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1, .hook = raise_hips), NULL);
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
    expect_point(run(0.1f), 0, 0, 0, CLOSE);
    expect_ok(snw_set_hooked(stage.world, stage.hero, true));
    run(0.1f);
    expect_point(joint_position(HAND), 0.5f, 3.5f, 0.3f, CLOSE);
}

TEST(a_soft_limb_stops_short_of_straight) {
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = arm, .joint_count = 3,
                 .target = SNW_LITERAL(0.2f, 1.5f, 0.6f), .softness = 0.5f);
    float reach = hand_after_a_step().z;
    assert_true(reach > 0.3f && reach < 0.58f);
}

TEST(a_spring_does_not_move_again_until_more_time_has_passed) {
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_SPRING, .joints = arm, .joint_count = 2, .gravity = {0, -10, 0});
    start();
    for (int32_t frame = 0; frame < 6; frame++)
        run(1 / 60.0f);
    snw_vec3 falling = joint_position(FOREARM);
    assert_true(falling.y < 1.49f);
    expect_ok(snw_world_evaluate(stage.world, stage.joints, BODY_JOINTS));
    expect_point(joint_position(FOREARM), falling.x, falling.y, falling.z, 1e-5);
}

TEST(each_feet_modifier_has_probes_of_its_own) {
    static const char *const hind[] = {"Hips", "Leg", "Shin", "Foot"};
    static const char *const fore[] = {"Spine", "Arm", "Forearm", "Hand"};
    begin_still_figure();
    add_modifier(.kind = SNW_MODIFIER_FEET, .joints = hind, .joint_count = 4);
    add_modifier(.kind = SNW_MODIFIER_FEET, .joints = fore, .joint_count = 4);
    start();
    run(0.1f);
    int32_t count;
    const snw_ground_probe *probes = snw_world_ground_probes(stage.world, &count, NULL);
    assert_int_equal(count, 2);
    expect_near(probes[0].origin.x, 0.1, CLOSE);
    expect_near(probes[1].origin.x, 0.8, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limb_reaches_its_target_after_the_layers_and_bends_toward_its_pole),
        cmocka_unit_test(a_socket_follows_the_modifiers_even_on_a_hidden_instance),
        cmocka_unit_test(an_aim_turns_its_own_forward_to_the_target_within_its_limit),
        cmocka_unit_test(a_chain_reaches_its_target_within_its_limits),
        cmocka_unit_test(modifiers_run_in_the_order_that_they_were_added),
        cmocka_unit_test(a_spring_sags_by_its_gravity_and_its_frequency_up_to_its_limit),
        cmocka_unit_test(feet_stand_on_the_ground_that_the_probes_find),
        cmocka_unit_test(the_hook_comes_after_the_modifiers),
        cmocka_unit_test(a_soft_limb_stops_short_of_straight),
        cmocka_unit_test(a_spring_does_not_move_again_until_more_time_has_passed),
        cmocka_unit_test(each_feet_modifier_has_probes_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
