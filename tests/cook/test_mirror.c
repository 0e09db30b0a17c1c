#include "support/acts.h"
#include "support/retargeting.h"

TEST(mirroring_exchanges_sides_and_undoes_itself) {
    const snw_clip_event events[] = {{"step_L", 0.1f, 0}, {"RightPunch", 0.2f, 0.1f}, {"roll", 0.3f, 0}};
    for (int c = 0; c < CONVENTIONS; c++) {
        biped b;
        make_biped(&b, (biped_style){.convention = c, .axes_seed = 11 + (uint64_t)c, .twist_joints = c == RIGIFY});
        snw_clip *plain = make_walk(&b, false), *rooted = snw_clip_extract_root_motion(plain, 0, 0, NULL);
        snw_clip *clip = snw_clip_edit(rooted,
                                       SNW_DESC(snw_clip_edit_desc, .events = events, .event_count = 3,
                                                .markers = &(snw_marker){"left", 0.1f}, .marker_count = 1),
                                       NULL);
        snw_clip *once = snw_clip_mirror(clip, NULL), *twice = snw_clip_mirror(once, NULL);
        for (int part = CLAVICLE; part < PARTS; part++) {
            snw_vec3 left = place_at(clip, b.parts[0][part], 0.3f);
            expect_point(place_at(once, b.parts[1][part], 0.3f), -left.x, left.y, left.z, 1e-4);
        }
        assert_string_equal(snw_clip_data(once)->events[0].name, "step_R");
        assert_string_equal(snw_clip_data(once)->events[1].name, "LeftPunch");
        assert_string_equal(snw_clip_data(once)->events[2].name, "roll");
        assert_string_equal(snw_clip_data(once)->markers[0].name, "right");
        expect_same_motion(twice, clip, 1, snw_clip_data(once)->precision + snw_clip_data(twice)->precision);
        snw_clip_destroy(plain);
        snw_clip_destroy(rooted);
        snw_clip_destroy(clip);
        snw_clip_destroy(once);
        snw_clip_destroy(twice);
        snw_skeleton_destroy(b.skeleton);
    }
}

// A body with two wings, which pair, and two limbs of the given names, the first of which has a rest scale.
static snw_skeleton *make_beast(const char *left, const char *right, float scale) {
    snw_joint joints[] = {joint_at("body", SNW_NONE, 0, 1, 0), joint_at(left, 0, 0.3f, 0, 1),
                          joint_at(right, 0, -0.3f, 0, 1),     joint_at("wing.L", 0, 0.5f, 0, 0),
                          joint_at("wing.R", 0, -0.5f, 0, 0),  joint_at("tail", 0, 0.2f, 0, -1)};
    joints[1].rest.rotation = turn('z', 30);
    joints[2].rest.rotation = turn('z', -30);
    joints[1].rest.scale = snw_vec3_make(scale, scale, scale);
    return snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = COUNT(joints)), NULL);
}

static void act_paw(void *user, float u, snw_pose *out) {
    (void)user;
    snw_pose_set_joint(out, 1,
                       (snw_transform){{0.3f, 0, 1}, snw_quat_mul(turn('z', 30), turn('x', 80 * u)), {1, 1, 1}});
}

static void expect_twins(const char *left, const char *right, float scale) {
    snw_skeleton *rig = make_beast(left, right, scale);
    snw_report *report = snw_report_create(NULL, NULL);
    expect_ok(snw_skeleton_check_mirror(rig, report, NULL));
    assert_int_equal(snw_report_count(report), 0);
    snw_clip *clip = make_act(rig, 1, act_paw, NULL), *mirrored = snw_clip_mirror(clip, NULL);
    snw_vec3 paw = point_at(clip, 1, 1, snw_vec3_make(0, -1, 0));
    expect_point(point_at(mirrored, 2, 1, snw_vec3_make(0, -1, 0)), -paw.x, paw.y, paw.z, 1e-3);
    snw_clip_destroy(mirrored);
    snw_clip_destroy(clip);
    snw_report_destroy(report);
    snw_skeleton_destroy(rig);
}

TEST(sides_pair_however_they_are_spelt) {
    const char *const names[][2] = {
        {"leg_FL", "leg_FR"},        {"BL_leg", "BR_leg"},       {"paw.hl.001", "paw.hr.001"},
        {"legLF", "legRF"},          {"LHLeg2", "RHLeg2"},       {"leg_RL", "leg_RR"},
        {"leg_LR", "leg_RR"},        {"leg_R_L", "leg_R_R"},     {"Lf_leg", "Rt_leg"},
        {"frontleft", "frontright"}, {"ns:leg_ML", "ns:leg_MR"}, {"\xe5\xb7\xa6_1", "\xe5\x8f\xb3_1"}};
    for (int i = 0; i < COUNT(names); i++)
        expect_twins(names[i][0], names[i][1], 1);
    expect_twins("leg_L_01", "leg_R_02", 1); // by their role, though their numbers differ
}

TEST(a_joint_that_is_hidden_at_rest_mirrors_as_the_clip_shows_it) {
    expect_twins("claw.L", "claw.R", 0);
    expect_twins("claw.L", "claw.R", 0.001f);
}

TEST(joints_without_a_twin_are_named) {
    const char *const names[][2] = {{"port", "starboard"}, {"fin_L_01", "fin_R_02"}};
    for (int i = 0; i < COUNT(names); i++) {
        snw_skeleton *rig = make_beast(names[i][0], names[i][1], 1);
        snw_report *report = snw_report_create(NULL, NULL);
        expect_ok(snw_skeleton_check_mirror(rig, report, NULL));
        assert_int_equal(snw_report_count(report), 1);
        expect_text(snw_report_message(report, 0), names[i][0]);
        expect_text(snw_report_message(report, 0), names[i][1]);
        assert_null(strstr(snw_report_message(report, 0), "tail"));
        snw_report_destroy(report);
        snw_skeleton_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirroring_exchanges_sides_and_undoes_itself),
        cmocka_unit_test(sides_pair_however_they_are_spelt),
        cmocka_unit_test(a_joint_that_is_hidden_at_rest_mirrors_as_the_clip_shows_it),
        cmocka_unit_test(joints_without_a_twin_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
