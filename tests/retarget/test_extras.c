// What comes along beside the limbs: twist joints, like-named joints, IK and root bones, scales and morphs.
#include "support/fleshed.h"

static const snw_vec3 UP = {0, 1, 0};

static snw_vec3 along_arm(const figure *f, int part, float share) {
    return snw_vec3_lerp(rest_place(f, part_of(f, 0, part)), rest_place(f, part_of(f, 0, part + 1)), share);
}

// In degrees about X, for a joint of a left arm that is held straight out.
static float roll_of(const snw_clip *clip, const figure *f, int32_t joint) {
    snw_vec3 up = carried_vector(clip, f, joint, 0.5f, UP);
    return snw_atan2(up.z, up.y) * 180 / SNW_PI;
}

TEST(twist_joints_beside_a_bone_share_its_roll) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.convention = UNREAL, .axes_seed = 4}, NULL);
    int32_t upper = part_of(&to, 0, UPPER_ARM), lower = part_of(&to, 0, LOWER_ARM);
    int32_t shoulder =
        add_figure_joint(&to, "upperarm_twist_01_l", upper, along_arm(&to, UPPER_ARM, 0.25f), turn('y', 50));
    int32_t first =
        add_figure_joint(&to, "lowerarm_twist_01_l", lower, along_arm(&to, LOWER_ARM, 0.25f), turn('z', 70));
    int32_t second =
        add_figure_joint(&to, "lowerarm_twist_02_l", first, along_arm(&to, LOWER_ARM, 0.75f), turn('x', 9));
    finish_figure(&to);
    const held_joint rolls[] = {{part_of(&from, 0, UPPER_ARM), turn('x', 40), {0, 0, 0}},
                                {part_of(&from, 0, WRIST), turn('x', 80), {0, 0, 0}}};
    snw_clip *clip = hold(&from, rolls, COUNT(rolls)), *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_near(roll_of(result, &to, shoulder), 10, 0.5);
    expect_near(roll_of(result, &to, lower), 40, 0.5);
    expect_near(roll_of(result, &to, first), 60, 0.5);
    expect_near(roll_of(result, &to, second), 100, 0.5);
    expect_near(roll_of(result, &to, part_of(&to, 0, WRIST)), 120, 0.5);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

TEST(twist_joints_within_a_limb_share_its_roll_and_give_it_to_a_plain_one) {
    figure plain, cut;
    make_figure(&plain, (biped_style){0});
    make_figure(&cut, (biped_style){.convention = RIGIFY, .twist_joints = true});
    const held_joint rolls[] = {{part_of(&plain, 0, UPPER_ARM), turn('x', 40), {0, 0, 0}},
                                {part_of(&plain, 0, WRIST), turn('x', 80), {0, 0, 0}}};
    snw_clip *clip = hold(&plain, rolls, COUNT(rolls)), *result = play_on(clip, &cut, SNW_CONTACTS_AUTO, NULL);
    const float wanted[] = {0, 20, 40, 80, 120};
    for (int32_t i = 0; i < COUNT(wanted); i++)
        expect_near(roll_of(result, &cut, part_of(&cut, 0, UPPER_ARM) + i), wanted[i], 0.5);
    expect_point(place_at(result, part_of(&cut, 0, WRIST), 0.5f), 0.74f, 1.45f, 0, 1e-3);
    snw_clip *rolled = hold(&cut, &(held_joint){part_of(&cut, 0, UPPER_ARM) + 1, turn('x', 40), {0, 0, 0}}, 1);
    snw_clip *back = play_on(rolled, &plain, SNW_CONTACTS_AUTO, NULL);
    expect_near(roll_of(back, &plain, part_of(&plain, 0, UPPER_ARM)), 40, 0.5);
    snw_clip_destroy(back);
    snw_clip_destroy(rolled);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(plain.model);
    snw_model_destroy(cut.model);
}

TEST(like_named_joints_come_along_whatever_their_axes) {
    figure from, to;
    begin_figure(&from, (biped_style){0}, NULL);
    begin_figure(&to, (biped_style){.convention = UNREAL, .axes_seed = 4, .unit = 2}, NULL);
    snw_quat plain = snw_quat_identity();
    int32_t source_jaw = add_figure_joint(&from, "Jaw", part_of(&from, 0, SKULL), (snw_vec3){0, 1.6f, 0.03f}, plain);
    int32_t source_tail = add_figure_joint(&from, "Tail1", 0, (snw_vec3){0, 1, -0.1f}, plain);
    int32_t source_pin = add_figure_joint(&from, "Pin", 0, (snw_vec3){0, 1, 0.1f}, plain);
    int32_t jaw = add_figure_joint(&to, "Jaw", part_of(&to, 0, SKULL), (snw_vec3){0, 3.2f, 0.1f}, turn('y', 70));
    int32_t tail = add_figure_joint(&to, "DEF-tail.001", 0, (snw_vec3){0, 2, -0.3f}, turn('z', 120));
    int32_t pin = add_figure_joint(&to, "Pin", part_of(&to, 0, SKULL), (snw_vec3){0, 3.4f, 0}, plain);
    finish_figure(&from);
    finish_figure(&to);
    const held_joint moves[] = {{source_jaw, turn('x', 30), {0, -0.01f, 0}},
                                {source_tail, turn('y', 90), {0, 0, 0}},
                                {source_pin, turn('x', 90), {0, 0, 0}}};
    snw_clip *clip = hold(&from, moves, COUNT(moves)), *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_point(carried_vector(result, &to, jaw, 0.5f, (snw_vec3){0, 0, 1}), 0, -0.5f, 0.866f, 5e-3);
    expect_point(place_at(result, jaw, 0.5f), 0, 3.18f, 0.1f, 2e-3);
    expect_point(carried_vector(result, &to, tail, 0.5f, (snw_vec3){0, 0, -1}), -1, 0, 0, 5e-3);
    expect_point(carried_vector(result, &to, pin, 0.5f, UP), 0, 1, 0, 5e-3); // one is on a belt, and one in the hair

    snw_retargeter *r = snw_retargeter_create(from.skeleton, to.skeleton, NULL, NULL);
    expect_text(snw_retargeter_map(r), "joint: Tail1 -> DEF-tail.001\n");
    snw_clip *again = retargeted(clip, to.skeleton, SNW_CONTACTS_AUTO, snw_retargeter_map(r));
    expect_same_motion(again, result, 1, 1e-4f);
    snw_clip *shut = retargeted(clip, to.skeleton, SNW_CONTACTS_AUTO, "joint: Jaw ->");
    expect_point(carried_vector(shut, &to, jaw, 0.5f, UP), 0, 1, 0, 5e-3);
    snw_retargeter_destroy(r);
    snw_clip_destroy(shut);
    snw_clip_destroy(again);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

static void act_swell(void *user, float u, snw_pose *out) {
    int32_t joint = *(const int32_t *)user;
    snw_transform local = snw_pose_joint(out, joint);
    local.scale = snw_vec3_make(1, 1 + u, 1);
    snw_pose_set_joint(out, joint, local);
}

TEST(a_keyed_scale_follows_the_bodys_axes_and_not_the_joints) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.convention = UNREAL}, NULL);
    int32_t head = part_of(&to, 0, SKULL), source_head = part_of(&from, 0, SKULL);
    to.joints[head].rest.rotation = turn('z', 90);
    to.models[head] = snw_matrix_from_transform((snw_transform){rest_place(&to, head), turn('z', 90), {1, 1, 1}});
    finish_figure(&to);
    snw_clip *clip = make_act(from.skeleton, 2, act_swell, &source_head);
    snw_clip *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_point(carried_vector(result, &to, head, 1, (snw_vec3){1, 1, 1}), 1, 2, 1, 5e-3);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

TEST(a_root_bone_takes_the_travel_and_ik_bones_follow_their_limbs) {
    biped from;
    figure to;
    make_biped(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.convention = UNREAL, .axes_seed = 4, .arm_drop = 0.7f}, "root");
    const int32_t leaders[] = {part_of(&to, 0, ANKLE), part_of(&to, 1, WRIST), part_of(&to, 0, WRIST)};
    int32_t holder = add_figure_joint(&to, "ik_foot_root", 0, (snw_vec3){0}, snw_quat_identity());
    int32_t foot = add_figure_joint(&to, "ik_foot_l", holder, rest_place(&to, leaders[0]), turn('x', 20));
    int32_t gun = add_figure_joint(&to, "ik_hand_gun", 0, rest_place(&to, leaders[1]), turn('y', 40));
    add_figure_joint(&to, "ik_hand_l", gun, rest_place(&to, leaders[2]), turn('z', 60));
    finish_figure(&to);
    for (int in_place = 0; in_place < 2; in_place++) {
        snw_clip *clip = make_walk(&from, in_place), *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
        expect_point(place_at(result, 0, 1), 0, 0, in_place ? 0 : 0.9f, 2e-3);
        expect_near(place_at(result, 1, 1).z, in_place ? 0 : 0.9f, 2e-3);
        if (in_place)
            expect_point(place_at(result, 0, 0.25f), 0, 0, 0, 1e-6);
        for (int32_t i = 0; i < COUNT(leaders); i++)
            expect_near(snw_vec3_distance(carried_point(result, &to, foot + i, 0.3f, UP),
                                          carried_point(result, &to, leaders[i], 0.3f, UP)),
                        0, 5e-3);
        snw_clip_destroy(result);
        snw_clip_destroy(clip);
    }
    snw_skeleton_destroy(from.skeleton);
    snw_model_destroy(to.model);
}

static void act_on_root(void *user, float u, snw_pose *out) {
    (void)user;
    move_by(out, 0, snw_vec3_make(0, 0, 0.3f * u), turn('y', 60 * u));
}

TEST(a_root_bone_of_another_name_gives_its_travel_and_its_turn) {
    figure from, to;
    begin_figure(&from, (biped_style){0}, "Mover");
    begin_figure(&to, (biped_style){.convention = UNREAL}, "root");
    finish_figure(&from);
    finish_figure(&to);
    snw_clip *clip = make_act(from.skeleton, 30, act_on_root, NULL);
    snw_clip *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_point(point_at(result, 0, 1, (snw_vec3){0, 0, 1}), 0.866f, 0, 0.8f, 2e-3);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

// By name: each rig has two joints called "Tip", in the opposite order, a stub of a bone, and a hat that rests askew.
TEST(by_name_joints_stay_apart_and_keep_their_own_shape) {
    figure from, to;
    begin_figure(&from, (biped_style){0}, NULL);
    begin_figure(&to, (biped_style){0}, NULL);
    snw_quat plain = snw_quat_identity();
    int32_t head = part_of(&to, 0, SKULL), chest = part_of(&to, 0, BACK);
    add_figure_joint(&from, "Tip", head, (snw_vec3){0, 1.7f, 0}, plain);
    int32_t source_tip = add_figure_joint(&from, "Tip", 0, (snw_vec3){0, 1, -0.1f}, plain);
    int32_t source_stub = add_figure_joint(&from, "Stub", chest, (snw_vec3){0, 1.35f, 0.005f}, plain);
    add_figure_joint(&from, "Hat", head, (snw_vec3){0, 1.7f, 0}, plain);
    int32_t low_tip = add_figure_joint(&to, "Tip", 0, (snw_vec3){0, 1, -0.2f}, plain);
    int32_t high_tip = add_figure_joint(&to, "Tip", head, (snw_vec3){0, 1.7f, 0}, plain);
    int32_t stub = add_figure_joint(&to, "Stub", chest, (snw_vec3){0, 1.35f, 0.1f}, plain);
    int32_t hat = add_figure_joint(&to, "Hat", head, (snw_vec3){0.05f, 1.7f, 0}, turn('z', 25));
    finish_figure(&from);
    finish_figure(&to);
    const held_joint moves[] = {{source_tip, plain, {0, 0, -0.1f}}, {source_stub, plain, {0, 0, 0.15f}}};
    snw_clip *clip = hold(&from, moves, COUNT(moves)), *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_point(place_at(result, low_tip, 0.5f), 0, 1, -0.4f, 1e-3);
    expect_point(place_at(result, high_tip, 0.5f), 0, 1.7f, 0, 1e-3);
    expect_point(place_at(result, stub, 0.5f), 0, 1.35f, 0.25f, 1e-3);
    expect_point(carried_point(result, &to, hat, 0.5f, UP), 0, 1, 0, 1e-3);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

static void act_face(void *user, float u, snw_pose *out) {
    (void)user;
    for (int32_t c = 0; c < 3; c++)
        snw_pose_set_channel(out, c, u * (float)(c + 1) / 4);
}

TEST(a_morph_drives_its_namesakes_on_other_meshes_or_is_named_in_a_warning) {
    static const char *const names[2][4] = {{"Face.Smile", "Face.blink.L", "Face.0", "Face.frown"},
                                            {"Head.001.smile", "Teeth.smile", "Head.001.blink.R", "Cape.0"}};
    figure figures[2];
    for (int i = 0; i < 2; i++) {
        begin_figure(&figures[i], (biped_style){0}, NULL);
        for (int c = 0; c < 4; c++)
            figures[i].channels[figures[i].channel_count++].name = names[i][c];
        finish_figure(&figures[i]);
    }
    snw_report *report = snw_report_create(NULL, NULL);
    snw_clip *clip = make_act(figures[0].skeleton, 2, act_face, NULL);
    snw_clip *result = play_on(clip, &figures[1], SNW_CONTACTS_AUTO, report);
    snw_pose *pose = snw_pose_create(figures[1].skeleton, NULL);
    expect_ok(snw_clip_sample(result, 1, pose));
    for (int c = 0; c < 4; c++)
        expect_near(snw_pose_channels(pose)[c], c < 2 ? 0.25 : 0, 1e-3);
    assert_int_equal(snw_report_count(report), 1);
    expect_text(snw_report_message(report, 0), "2 of the clip's: Face.blink.L, Face.0");
    snw_pose_destroy(pose);
    snw_report_destroy(report);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(figures[0].model);
    snw_model_destroy(figures[1].model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twist_joints_beside_a_bone_share_its_roll),
        cmocka_unit_test(twist_joints_within_a_limb_share_its_roll_and_give_it_to_a_plain_one),
        cmocka_unit_test(like_named_joints_come_along_whatever_their_axes),
        cmocka_unit_test(a_keyed_scale_follows_the_bodys_axes_and_not_the_joints),
        cmocka_unit_test(a_root_bone_takes_the_travel_and_ik_bones_follow_their_limbs),
        cmocka_unit_test(a_root_bone_of_another_name_gives_its_travel_and_its_turn),
        cmocka_unit_test(by_name_joints_stay_apart_and_keep_their_own_shape),
        cmocka_unit_test(a_morph_drives_its_namesakes_on_other_meshes_or_is_named_in_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
