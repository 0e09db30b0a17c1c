// What proportions do to a pose and its mesh, and to all that follows from those.
#include "world/proportioned.h"

#include "support/bipeds.h"

// Where a vertex of a joint goes, which lies so far from that joint at rest.
static snw_vec3 skinned(int32_t joint, float x, float y, float z) {
    snw_vec3 rest = snw_matrix_position(&snw_skeleton_rest_matrices(stage.skeleton)[joint]);
    return snw_matrix_point(&stage.joints[joint], snw_vec3_add(rest, snw_vec3_make(x, y, z)));
}

static void begin_standing(void) {
    begin_graph();
    add_node(add_layer(.name = "base"), .name = "still", .clip = "zero");
}

static void draw(void) {
    expect_ok(snw_world_evaluate(stage.world, stage.joints, BODY_JOINTS));
}

// The arm runs along X, from 0.2 to the elbow at 0.5 and the hand at 0.8. No clip moves it, so it is folded.
TEST(length_and_width_stretch_one_bone_and_size_reaches_all_below) {
    begin_standing();
    start();
    for (uint8_t level = 0; level < 3; level++) {
        expect_ok(snw_set_detail(stage.world, stage.hero, (snw_detail){.joint_level = level}));
        reshape_hero({"Arm", .length = 2, .width = 3});
        draw();
        expect_point(skinned(ARM, 0.15f, 0.1f, -0.1f), 0.5f, 1.8f, -0.3f, 1e-5);
        expect_point(skinned(FOREARM, 0.15f, 0.1f, -0.1f), 0.95f, 1.6f, -0.1f, 1e-5);
        expect_point(place_of(stage.hero, HAND), 1.1f, 1.5f, 0, 1e-5);

        reshape_hero({"Arm", .size = 2}, {"Hand", .length = 3});
        draw();
        expect_point(skinned(FOREARM, 0.15f, 0.1f, -0.1f), 1.1f, 1.7f, -0.2f, 1e-5);
        expect_point(skinned(HAND, 0.1f, 0.1f, 0), 2, 1.7f, 0, 1e-5);
    }
    use_proportions(stage.hero, "default");
    draw();
    expect_point(skinned(HAND, 0, 0, 0), 0.8f, 1.5f, 0, 1e-5);
}

TEST(a_thick_thigh_leaves_a_bent_shin_as_it_was) {
    snw_skeleton *skeleton = make_body(NULL);
    begin_graph_of_clip(make_spin(skeleton, SHIN, turn('x', 90), turn('x', 90), 1), NULL);
    snw_skeleton_destroy(skeleton);
    start_in(NULL);
    draw();
    snw_matrix shin = stage.joints[SHIN];
    reshape_hero({"Leg", .width = 1.5f});
    draw();
    expect_same_matrix(&stage.joints[SHIN], &shin, 1e-6);
    expect_near(snw_vec3_length(snw_matrix_column(&stage.joints[LEG], 2)), 1.5, 1e-6);
}

TEST(a_longer_chest_carries_the_shoulders_up_and_not_apart) {
    biped b;
    make_biped(&b, (biped_style){.axes_seed = 3});
    begin_graph_of_clip(make_slide(b.skeleton, 0, (snw_vec3){0}, (snw_vec3){0}, 1), NULL);
    start_in(NULL);
    reshape_hero({b.names[b.parts[0][BACK]], .length = 2});
    expect_point(place_of(stage.hero, b.parts[0][NECK]), 0, 1.65f, 0, CLOSE);
    expect_point(place_of(stage.hero, b.parts[0][CLAVICLE]), 0.05f, 1.55f, 0, CLOSE);
    snw_skeleton_destroy(b.skeleton);
}

static void give_legs(const biped *b, float thigh, float shin) {
    reshape_hero({b->names[b->parts[0][THIGH]], .length = thigh}, {b->names[b->parts[1][THIGH]], .length = thigh},
                 {b->names[b->parts[0][CALF]], .length = shin}, {b->names[b->parts[1][CALF]], .length = shin});
}

// The hips sink by half a metre in a second, and the feet stay flat.
static void pose_crouch(void *user, float seconds, snw_pose *out) {
    const biped *b = user;
    snw_transform hips = snw_pose_joint(out, 0);
    hips.translation.y -= 0.5f * seconds * b->style.unit;
    snw_pose_set_joint(out, 0, hips);
    for (int side = 0; side < 2; side++) {
        const int32_t *parts = b->parts[side];
        snw_two_bone leg = {parts[THIGH], parts[CALF], parts[ANKLE], .keep_end_rotation = true};
        expect_ok(snw_ik_two_bone(out, &leg, snw_matrix_position(&b->models[parts[ANKLE]]), 1));
    }
}

static snw_clip *make_crouch(biped *b) {
    float times[61];
    for (int k = 0; k < COUNT(times); k++)
        times[k] = (float)k / 60;
    return expect_made(snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = b->skeleton), times, COUNT(times), pose_crouch,
                                     b, &stage.error),
                       &stage.error);
}

TEST(feet_stay_on_the_floor_through_a_crouch_whichever_bone_grows) {
    static const float legs[][2] = {{1.3f, 1.3f}, {1.6f, 1}, {1, 1.6f}, {0.6f, 0.9f}};
    for (int style = 0; style < CONVENTIONS; style++) {
        biped b;
        float unit = style % 2 ? 100 : 1;
        make_biped(&b, (biped_style){.convention = style, .axes_seed = (uint64_t)style, .unit = unit});
        begin_graph_of_clip(make_crouch(&b), NULL);
        start_in(NULL);
        for (int step = 0; step < 20; step++) {
            give_legs(&b, legs[step % 4][0], legs[step % 4][1]);
            expect_near(place_of(stage.hero, b.parts[0][ANKLE]).y / unit, 0.08, CLOSE);
            expect_near(place_of(stage.hero, b.parts[1][TOES]).y / unit, 0.02, CLOSE);
            expect_ok(snw_world_update(stage.world, 0.05f));
        }
        reshape_hero({b.names[0], .size = 2});
        expect_near(place_of(stage.hero, b.parts[0][ANKLE]).y / unit, 0.16, CLOSE);
        snw_skeleton_destroy(b.skeleton);
    }
}

TEST(large_feet_have_thick_soles_but_do_not_jump_higher) {
    biped b;
    make_biped(&b, (biped_style){0});
    begin_graph_of_clip(make_slide(b.skeleton, 0, (snw_vec3){0}, (snw_vec3){0, 1, 0}, 1), NULL);
    start_in(NULL);
    const char *left = b.names[b.parts[0][ANKLE]];
    const char *right = b.names[b.parts[1][ANKLE]];
    for (int step = 0; step < 3; step++) {
        float jump = 0.4f * (float)step;
        reshape_hero({left, .size = 2}, {right, .size = 2});
        expect_near(place_of(stage.hero, b.parts[0][TOES]).y, 0.04 + jump, CLOSE);
        reshape_hero({b.names[0], .size = 0.5f}, {left, .size = 2}, {right, .size = 2});
        expect_near(place_of(stage.hero, b.parts[0][TOES]).y, 0.02 + jump / 2, CLOSE);
        expect_ok(snw_world_update(stage.world, 0.4f));
    }
    snw_skeleton_destroy(b.skeleton);
}

TEST(a_rig_that_rests_with_one_foot_in_the_air_still_has_two_legs) {
    biped b;
    make_biped(&b, (biped_style){0});
    int32_t lifted = b.parts[0][THIGH];
    b.joints[lifted].rest.rotation = turn('x', -80);
    snw_skeleton *kicking =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = b.joints, .joint_count = b.count), NULL);
    begin_graph_of_clip(make_spin(kicking, lifted, turn('x', 0), turn('x', 0), 1), NULL);
    start_in(NULL);
    reshape_hero({b.names[lifted], .length = 2});
    expect_near(place_of(stage.hero, b.parts[0][ANKLE]).y, 0.08, CLOSE);
    give_legs(&b, 1.5f, 1.5f);
    expect_near(proportions_of(stage.hero).stride, 1.5, 1e-5);
    snw_skeleton_destroy(kicking);
    snw_skeleton_destroy(b.skeleton);
}

static void expect_left_foot_to_hold(const biped *b, float stride) {
    snw_motion root = {0};
    snw_vec3 landed = {0};
    for (int step = 1; step <= 10; step++) {
        snw_motion motion;
        expect_ok(snw_world_update(stage.world, 0.05f));
        expect_ok(snw_get_root_motion(stage.world, stage.hero, &motion));
        root = snw_motion_then(root, motion, SNW_Y_UP);
        snw_matrix placement = snw_matrix_from_transform(snw_motion_transform(root, SNW_Y_UP));
        snw_vec3 ankle = snw_matrix_point(&placement, place_of(stage.hero, b->parts[0][ANKLE]));
        if (step <= 4)
            landed = ankle;
        else // the hips turn, and are no wider
            expect_near(snw_vec3_distance(ankle, landed), 0, 0.005);
    }
    expect_near(proportions_of(stage.hero).stride, stride, 1e-5);
}

TEST(travel_follows_the_legs_as_root_motion_and_within_a_clip) {
    biped b;
    make_biped(&b, (biped_style){0});
    for (int is_extracted = 0; is_extracted < 2; is_extracted++) {
        begin_graph_of_clip(make_walk(&b, false), is_extracted ? b.names[0] : NULL);
        start_in(NULL);
        give_legs(&b, 1.3f, 1.3f);
        expect_left_foot_to_hold(&b, 1.3f);
        start_in(NULL);
        reshape_hero({b.names[0], .size = 0.5f});
        expect_left_foot_to_hold(&b, 0.5f);
    }
    snw_skeleton_destroy(b.skeleton);
}

TEST(a_placement_that_the_graph_keeps_goes_as_far) {
    static const char *const arm[] = {"Arm", "Forearm", "Hand"};
    begin_graph();
    add_clip(.name = "go", .to = {0, 0, 1}, .seconds = 1, .moves_root = true);
    add_node(add_layer(.name = "base"), .name = "go", .clip = "go");
    add_modifier(.joints = arm, .joint_count = 3, .target = SNW_LITERAL(0, 1, 1), .in_world_space = true);
    start();
    reshape_hero({"Leg", .length = 2}, {"Shin", .length = 2}, {"Arm", .length = 3});
    run(0.25f);
    snw_matrix placement;
    expect_ok(snw_get_placement(stage.world, stage.hero, &placement));
    expect_point(snw_matrix_position(&placement), 0, 0, 0.5f, CLOSE);
}

enum { TRUNK = 1, FIRST_LEG, BEAST_JOINTS = FIRST_LEG + 4 * 3 + 1 };

// Its front legs come first. Its tail hangs to the floor.
static snw_skeleton *make_beast(void) {
    static const char *const names[4][3] = {{"Arm_L", "Forearm_L", "Paw_L"},
                                            {"Arm_R", "Forearm_R", "Paw_R"},
                                            {"Thigh_L", "Shin_L", "Foot_L"},
                                            {"Thigh_R", "Shin_R", "Foot_R"}};
    const snw_quat still = snw_quat_identity();
    snw_joint joints[BEAST_JOINTS] = {{"Root", SNW_NONE, snw_transform_identity()},
                                      {"Trunk", 0, {{0, 0.6f, 0}, still, {1, 1, 1}}}};
    for (int leg = 0; leg < 4; leg++) {
        int32_t top = FIRST_LEG + 3 * leg;
        snw_vec3 place = {leg % 2 ? -0.15f : 0.15f, 0, leg < 2 ? 0.4f : -0.4f};
        joints[top] = (snw_joint){names[leg][0], TRUNK, {place, still, {1, 1, 1}}};
        joints[top + 1] = (snw_joint){names[leg][1], top, {{0, -0.3f, 0.1f}, still, {1, 1, 1}}};
        joints[top + 2] = (snw_joint){names[leg][2], top + 1, {{0, -0.3f, -0.1f}, still, {1, 1, 1}}};
    }
    joints[BEAST_JOINTS - 1] = (snw_joint){"Tail", TRUNK, {{0, -0.6f, -0.8f}, still, {1, 1, 1}}};
    return expect_made(
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = BEAST_JOINTS), &stage.error),
        &stage.error);
}

TEST(a_beast_with_longer_front_legs_pitches_and_stands_on_all_four) {
    snw_skeleton *beast = make_beast();
    begin_graph_of_clip(make_spin(beast, TRUNK, turn('y', 0), turn('y', 170), 1), NULL);
    snw_skeleton_destroy(beast);
    start_in(NULL);
    reshape_hero({"Arm_L", .length = 2}, {"Arm_R", .length = 2});
    for (int step = 0; step < 3; step++) {
        snw_matrix drawn[BEAST_JOINTS];
        expect_ok(snw_world_evaluate(stage.world, drawn, BEAST_JOINTS));
        for (int leg = 0; leg < 4; leg++) {
            int32_t paw = FIRST_LEG + 3 * leg + 2;
            snw_vec3 rest = {leg % 2 ? -0.15f : 0.15f, 0, leg < 2 ? 0.4f : -0.4f};
            expect_near(snw_matrix_point(&drawn[paw], rest).y, 0, CLOSE);
            expect_near(model_of(stage.hero, paw).m[1][1], 1, CLOSE);
        }
        expect_near(model_of(stage.hero, TRUNK).m[1][2], 0.3 / 0.8, CLOSE);
        expect_ok(snw_world_update(stage.world, 0.4f));
    }
}

TEST(a_socket_keeps_its_place_on_the_mesh_and_its_shape) {
    begin_standing();
    add_socket(.name = "shield", .joint = "Forearm", .translation = {0.1f, 0.05f, 0});
    start();
    reshape_hero({"Arm", .length = 2}, {"Forearm", .length = 2, .width = 3});
    const snw_matrix want = {{{1, 0, 0, 1}, {0, 1, 0, 1.65f}, {0, 0, 1, 0}}};
    snw_matrix asked, drawn;
    expect_ok(snw_get_socket(stage.world, stage.hero, 0, &asked));
    expect_ok(snw_world_evaluate_frame(stage.world, SNW_DESC(snw_frame_desc, .sockets = &drawn, .socket_capacity = 1)));
    expect_same_matrix(&asked, &want, 1e-5);
    expect_same_matrix(&drawn, &want, 1e-5);
}

TEST(a_longer_arm_reaches_a_socket_that_has_moved) {
    static const char *const arm[] = {"Arm", "Forearm", "Hand"};
    begin_standing();
    add_socket(.name = "horn", .joint = "Head", .translation = {0.2f, 0, 0.4f});
    add_modifier(.joints = arm, .joint_count = 3, .target_socket = "horn");
    start();
    reshape_hero({"Arm", .length = 2}, {"Head", .width = 2});
    snw_matrix horn;
    expect_ok(snw_get_socket(stage.world, stage.hero, 0, &horn));
    expect_point(snw_matrix_position(&horn), 0.4f, 1.6f, 0.8f, 1e-5);
    expect_point(place_of(stage.hero, HAND), 0.4f, 1.6f, 0.8f, CLOSE);
}

TEST(a_retargeted_graph_has_them_on_the_new_rigs_joints) {
    biped from, to;
    make_biped(&from, (biped_style){0});
    make_biped(&to, (biped_style){.convention = UNREAL, .axes_seed = 5});
    begin_graph_of_clip(make_walk(&from, true), NULL);
    add_proportions("long", {"mixamorig:LeftForeArm", .length = 2});
    snw_model *rig = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = to.skeleton), NULL);
    snw_graph *retargeted = expect_made(snw_graph_retarget(build(), rig, NULL, NULL, &stage.error), &stage.error);
    clear_stage(NULL);
    stage.graph = retargeted;
    start_in(NULL);
    use_proportions(stage.hero, "long");
    snw_vec3 elbow = place_of(stage.hero, to.parts[0][LOWER_ARM]);
    expect_near(snw_vec3_distance(elbow, place_of(stage.hero, to.parts[0][WRIST])), 0.56, CLOSE);
    snw_model_destroy(rig);
    snw_skeleton_destroy(from.skeleton);
    snw_skeleton_destroy(to.skeleton);
}

// The height of the left toes over level ground at `floor`, once they have settled.
static float planted_height(const biped *b, float floor) {
    snw_matrix drawn[COUNT(b->joints)];
    for (int frame = 0; frame < 90; frame++) {
        expect_ok(snw_world_update(stage.world, 1 / 60.0f));
        int32_t count;
        snw_ground_probe *probes = snw_world_ground_probes(stage.world, &count, NULL);
        for (int32_t i = 0; i < count; i++) {
            probes[i].hit = probes[i].origin.y - probes[i].length <= floor;
            probes[i].point = snw_vec3_make(probes[i].origin.x, floor, probes[i].origin.z);
            probes[i].normal = snw_vec3_make(0, 1, 0);
        }
        expect_ok(snw_world_evaluate(stage.world, drawn, COUNT(drawn)));
    }
    return place_of(stage.hero, b->parts[0][TOES]).y - floor;
}

TEST(planted_feet_have_the_soles_and_the_reach_of_their_body) {
    biped b;
    make_biped(&b, (biped_style){0});
    const char *legs[7] = {b.names[0]};
    for (int i = 0; i < 6; i++)
        legs[1 + i] = b.names[b.parts[i / 3][THIGH + i % 3]];
    begin_graph_of_clip(make_slide(b.skeleton, 0, (snw_vec3){0}, (snw_vec3){0}, 1), NULL);
    add_modifier(.kind = SNW_MODIFIER_FEET, .joints = legs, .joint_count = 7);
    start_in(NULL);
    give_legs(&b, 2, 2);
    expect_near(planted_height(&b, -0.6f), 0.02, CLOSE); // which is too deep for the rig's own legs
    start_in(NULL);
    reshape_hero({b.names[0], .size = 4});
    expect_near(planted_height(&b, 0.3f), 0.08, CLOSE);
    start_in(NULL);
    reshape_hero({legs[3], .length = 2}, {legs[6], .length = 2});
    expect_near(planted_height(&b, 0.2f), 0.02, CLOSE);
    snw_skeleton_destroy(b.skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(length_and_width_stretch_one_bone_and_size_reaches_all_below),
        cmocka_unit_test(a_thick_thigh_leaves_a_bent_shin_as_it_was),
        cmocka_unit_test(a_longer_chest_carries_the_shoulders_up_and_not_apart),
        cmocka_unit_test(feet_stay_on_the_floor_through_a_crouch_whichever_bone_grows),
        cmocka_unit_test(large_feet_have_thick_soles_but_do_not_jump_higher),
        cmocka_unit_test(a_rig_that_rests_with_one_foot_in_the_air_still_has_two_legs),
        cmocka_unit_test(travel_follows_the_legs_as_root_motion_and_within_a_clip),
        cmocka_unit_test(a_placement_that_the_graph_keeps_goes_as_far),
        cmocka_unit_test(a_beast_with_longer_front_legs_pitches_and_stands_on_all_four),
        cmocka_unit_test(a_socket_keeps_its_place_on_the_mesh_and_its_shape),
        cmocka_unit_test(a_longer_arm_reaches_a_socket_that_has_moved),
        cmocka_unit_test(a_retargeted_graph_has_them_on_the_new_rigs_joints),
        cmocka_unit_test(planted_feet_have_the_soles_and_the_reach_of_their_body),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
