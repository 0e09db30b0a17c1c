#include "support/retargeting.h"

static snw_vec3 bone_at(const snw_clip *clip, const biped *b, int side, int part, float seconds) {
    return snw_vec3_sub(place_at(clip, b->parts[side][part + 1], seconds),
                        place_at(clip, b->parts[side][part], seconds));
}

TEST(limbs_point_as_the_sources_do_in_every_convention) {
    static const int bones[] = {UPPER_ARM, LOWER_ARM, THIGH, CALF, ANKLE};
    biped source, target;
    make_biped(&source, (biped_style){.axes_seed = 3});
    snw_clip *clip = make_walk(&source, false);
    for (int c = 0; c < CONVENTIONS; c++) {
        make_biped(&target, other_style(c));
        snw_clip *result = retargeted(clip, target.skeleton, SNW_CONTACTS_IGNORE, NULL);
        snw_quat facing = snw_quat_from_axis_angle(snw_vec3_make(0, 1, 0), target.style.yaw);
        for (int i = 0; i < 100; i++) {
            int side = i % 2, part = bones[i / 2 % 5], key = i / 10;
            snw_vec3 wanted = snw_quat_rotate(facing, bone_at(clip, &source, side, part, (float)key / 10));
            expect_near(snw_quat_angle(snw_quat_between(wanted, bone_at(result, &target, side, part, (float)key / 10))),
                        0, 0.005);
        }
        snw_clip_destroy(result);
        snw_skeleton_destroy(target.skeleton);
    }
    snw_clip_destroy(clip);
    snw_skeleton_destroy(source.skeleton);
}

TEST(any_creature_scales_by_name_with_its_root_motion) {
    snw_skeleton *source = make_body(NULL);
    snw_skeleton_desc desc = *snw_skeleton_data(source);
    snw_joint joints[BODY_JOINTS];
    for (int32_t j = 0; j < BODY_JOINTS; j++) {
        joints[j] = desc.joints[j];
        joints[j].rest.translation = snw_vec3_scale(joints[j].rest.translation, 0.5f);
    }
    desc.joints = joints;
    desc.binds = NULL;
    desc.bind_count = 0;
    desc.extent /= 2;
    snw_skeleton *half = snw_skeleton_create(&desc, NULL);
    snw_clip *slide = make_slide(source, HIPS, (snw_vec3){0}, snw_vec3_make(1, -0.4f, 2), 1);
    snw_clip *clip = snw_clip_extract_root_motion(slide, HIPS, 0, NULL), *result = retargeted(clip, half, 0, NULL);
    expect_same_motion(result, clip, 0.5f, 2e-4f);
    snw_clip_destroy(slide);
    snw_clip_destroy(clip);
    snw_clip_destroy(result);
    snw_skeleton_destroy(source);
    snw_skeleton_destroy(half);
}

TEST(a_clip_only_rig_binds_through_namespaces_and_helpers) {
    biped b;
    make_biped(&b, (biped_style){.axes_seed = 5});
    snw_joint joints[40] = {{"Armature", SNW_NONE, {{0, 0, 0}, turn('x', 90), {0.01f, 0.01f, 0.01f}}}};
    for (int32_t j = 0; j < b.count - 1; j++) { // all but the right toes, in centimetres under an armature
        joints[j + 1] = (snw_joint){strchr(b.names[j], ':') + 1, b.joints[j].parent + 1, b.joints[j].rest};
        joints[j + 1].rest.translation = snw_vec3_scale(b.joints[j].rest.translation, 100);
    }
    joints[1].rest.translation = snw_quat_rotate(turn('x', -90), joints[1].rest.translation);
    joints[1].rest.rotation = snw_quat_mul(turn('x', -90), joints[1].rest.rotation);
    snw_skeleton *rig =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = b.count), NULL);
    snw_report *report = snw_report_create(NULL, NULL);
    snw_clip *clip = make_walk(&b, false),
             *result = snw_clip_retarget(clip, rig, SNW_DESC(snw_retarget_desc, .report = report), NULL);
    assert_int_equal(snw_report_count(report), 0); // the walk leaves the toes alone, but some other clip may not
    snw_retargeter_destroy(snw_retargeter_create(b.skeleton, rig, SNW_DESC(snw_retarget_desc, .report = report), NULL));
    assert_int_equal(snw_report_count(report), 1);
    expect_text(snw_report_message(report, 0), "rig: mixamorig:RightToeBase");
    for (int32_t j = 0; j < b.count - 1; j++)
        expect_near(snw_vec3_distance(place_at(result, j + 1, 0.3f), place_at(clip, j, 0.3f)), 0, 2e-4);
    snw_clip_destroy(clip);
    snw_clip_destroy(result);
    snw_report_destroy(report);
    snw_skeleton_destroy(rig);
    snw_skeleton_destroy(b.skeleton);
}

static void expect_refusal(const snw_skeleton *source, const snw_skeleton *target, const char *map, const char *part) {
    snw_error error;
    assert_null(snw_retargeter_create(source, target, SNW_DESC(snw_retarget_desc, .map = map), &error));
    expect_text(error.message, part);
}

TEST(a_map_is_printed_edited_and_given_back) {
    biped source, target;
    make_biped(&source, (biped_style){0});
    make_biped(&target, other_style(UNREAL));
    snw_retargeter *first = snw_retargeter_create(source.skeleton, target.skeleton, NULL, NULL);
    expect_text(snw_retargeter_map(first), "left_lower_leg: mixamorig:LeftLeg -> calf_l\n");
    char map[4000];
    snprintf(map, sizeof map, "%s\r\n  head : Head ->\r\n", snw_retargeter_map(first));
    snw_retargeter *second =
        snw_retargeter_create(source.skeleton, target.skeleton, SNW_DESC(snw_retarget_desc, .map = map), NULL);
    for (int32_t j = 0; j < source.count; j++)
        assert_int_equal(snw_retargeter_target_joint(second, j),
                         j == source.parts[0][SKULL] ? SNW_NONE : snw_retargeter_target_joint(first, j));
    expect_refusal(source.skeleton, target.skeleton, "\nleft_fot: a -> b",
                   "line 2: no role \"left_fot\"; did you mean \"left_foot\"");
    expect_refusal(source.skeleton, target.skeleton, "head: Head -> haed", "the target has no joint \"haed\"");
    expect_refusal(source.skeleton, target.skeleton, "head", "expected");
    expect_refusal(source.skeleton, target.skeleton, "left_foot: LeftFoot -> hand_l",
                   "\"hand_l\" is not below left_lower_leg");
    snw_skeleton *body = make_body(NULL);
    expect_refusal(target.skeleton, body, NULL, "right_upper_leg");
    expect_refusal(target.skeleton, body, NULL, "Supply a map");
    snw_retargeter_destroy(first);
    snw_retargeter_destroy(second);
    snw_skeleton_destroy(body);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(target.skeleton);
}

TEST(live_retargeting_matches_baking_without_allocating) {
    counter c;
    counter_start(&c, 0);
    biped source, target;
    make_biped(&source, (biped_style){.allocator = &c.allocator});
    make_biped(&target, other_style(CMU));
    snw_clip *clip = make_walk(&source, false), *baked = retargeted(clip, target.skeleton, SNW_CONTACTS_IGNORE, NULL);
    snw_retargeter *r = snw_retargeter_create(source.skeleton, target.skeleton,
                                              SNW_DESC(snw_retarget_desc, .allocator = &c.allocator), NULL);
    snw_pose *from = snw_pose_create(source.skeleton, NULL), *to = snw_pose_create(target.skeleton, NULL);
    long made = c.made;
    snw_clip_sample(clip, 0.5f, from);
    expect_ok(snw_retargeter_apply(r, from, to));
    assert_int_equal(c.made, made);
    for (int32_t j = 0; j < target.count; j++)
        expect_near(snw_vec3_distance(position_of(to, j), place_at(baked, j, 0.5f)), 0, 1e-4);
    assert_int_equal(snw_retargeter_apply(r, to, from), SNW_ERROR_ARGUMENT);
    snw_pose_destroy(from);
    snw_pose_destroy(to);
    snw_clip_destroy(clip);
    snw_clip_destroy(baked);
    snw_retargeter_destroy(r);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(target.skeleton);
    assert_int_equal(c.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limbs_point_as_the_sources_do_in_every_convention),
        cmocka_unit_test(any_creature_scales_by_name_with_its_root_motion),
        cmocka_unit_test(a_clip_only_rig_binds_through_namespaces_and_helpers),
        cmocka_unit_test(a_map_is_printed_edited_and_given_back),
        cmocka_unit_test(live_retargeting_matches_baking_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
