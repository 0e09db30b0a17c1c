#include "bipeds.h"

#include "sinew/retarget.h"

static snw_clip *retargeted(const snw_clip *clip, const snw_skeleton *onto, snw_contact_mode contacts,
                            const char *map) {
    snw_error error;
    return expect_made(
        snw_clip_retarget(clip, onto, SNW_DESC(snw_retarget_desc, .contacts = contacts, .map = map), &error), &error);
}

static void expect_same_motion(const snw_clip *got, const snw_clip *want, float scale, float tolerance) {
    for (int32_t j = 0; j < snw_skeleton_data(snw_clip_data(want)->skeleton)->joint_count; j++)
        for (int k = 0; k <= 10; k++)
            expect_near(snw_vec3_distance(place_at(got, j, (float)k / 10),
                                          snw_vec3_scale(place_at(want, j, (float)k / 10), scale)),
                        0, tolerance);
}

static snw_vec3 bone_at(const snw_clip *clip, const biped *b, int side, int part, float seconds) {
    return snw_vec3_sub(place_at(clip, b->parts[side][part + 1], seconds),
                        place_at(clip, b->parts[side][part], seconds));
}

static biped_style other_style(int convention) {
    return (biped_style){.convention = convention,
                         .extra_spines = convention % 3,
                         .axes_seed = 7 + (uint64_t)convention,
                         .arm_drop = 0.7f,
                         .yaw = SNW_PI / 2 * (float)convention,
                         .unit = convention % 2 ? 100 : 1,
                         .shorter_shins = 0.2f,
                         .twist_joints = convention == RIGIFY};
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

static float ankle_slide(const snw_clip *clip, const biped *b) {
    float slide = 0;
    for (int k = 13; k < 68; k++)
        slide = fmaxf(slide, snw_vec3_distance(place_at(clip, b->parts[0][ANKLE], (float)k / 100),
                                               place_at(clip, b->parts[0][ANKLE], 0.4f)));
    return slide;
}

TEST(planted_feet_stay_put_on_other_legs) {
    biped source, target;
    make_biped(&source, (biped_style){0});
    make_biped(&target, other_style(RIGIFY));
    snw_clip *travelling = make_walk(&source, false);
    snw_clip *clips[2] = {travelling, snw_clip_extract_root_motion(travelling, 0, 0, NULL)};
    for (int i = 0; i < 2; i++) {
        snw_clip *loose = retargeted(clips[i], target.skeleton, SNW_CONTACTS_IGNORE, NULL);
        snw_clip *held = retargeted(clips[i], target.skeleton, SNW_CONTACTS_AUTO, NULL);
        assert_true(ankle_slide(loose, &target) > 0.01f);
        expect_near(ankle_slide(held, &target), 0, 0.002);
        expect_near(place_at(held, target.parts[0][ANKLE], 0.4f).y, 0.08, 0.002);
        for (int32_t j = 0; j < target.count; j++) { // it still loops
            snw_vec3 gap = snw_vec3_sub(place_at(held, j, 1), place_at(held, j, 0));
            expect_point(gap, 0, 0, -0.9f * 0.67f / 0.87f, 0.002);
        }
        snw_clip_destroy(loose), snw_clip_destroy(held);
    }
    snw_clip_destroy(clips[0]), snw_clip_destroy(clips[1]);
    snw_skeleton_destroy(source.skeleton), snw_skeleton_destroy(target.skeleton);
}

TEST(a_clip_on_its_own_rig_is_unchanged) {
    biped b;
    make_biped(&b, (biped_style){.axes_seed = 5, .arm_drop = 0.5f});
    snw_clip *clip = make_walk(&b, false);
    const char *maps[] = {NULL, "", "hips: Hips -> Hips"}; // retained, by name and by role
    for (int i = 0; i < COUNT(maps); i++) {
        snw_clip *same = retargeted(clip, b.skeleton, SNW_CONTACTS_IGNORE, maps[i]);
        assert_int_equal(same == clip, i == 0);
        expect_same_motion(same, clip, 1, 1e-4f);
        snw_clip_destroy(same);
    }
    snw_clip_destroy(clip);
    snw_skeleton_destroy(b.skeleton);
}

TEST(any_creature_scales_by_name_with_its_root_motion) {
    snw_skeleton *source = make_body(NULL);
    snw_skeleton_desc desc = *snw_skeleton_data(source);
    snw_joint joints[BODY_JOINTS];
    for (int32_t j = 0; j < BODY_JOINTS; j++) {
        joints[j] = desc.joints[j];
        joints[j].rest.translation = snw_vec3_scale(joints[j].rest.translation, 0.5f);
    }
    desc.joints = joints, desc.binds = NULL, desc.bind_count = 0, desc.extent /= 2;
    snw_skeleton *half = snw_skeleton_create(&desc, NULL);
    snw_clip *slide = make_slide(source, HIPS, (snw_vec3){0}, snw_vec3_make(1, -0.4f, 2), 1);
    snw_clip *clip = snw_clip_extract_root_motion(slide, HIPS, 0, NULL), *result = retargeted(clip, half, 0, NULL);
    expect_same_motion(result, clip, 0.5f, 2e-4f);
    snw_clip_destroy(slide), snw_clip_destroy(clip), snw_clip_destroy(result);
    snw_skeleton_destroy(source), snw_skeleton_destroy(half);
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
    assert_int_equal(snw_report_count(report), 1);
    expect_text(snw_report_message(report, 0), "rig: mixamorig:RightToeBase");
    for (int32_t j = 0; j < b.count - 1; j++)
        expect_near(snw_vec3_distance(place_at(result, j + 1, 0.3f), place_at(clip, j, 0.3f)), 0, 2e-4);
    snw_clip_destroy(clip), snw_clip_destroy(result), snw_report_destroy(report);
    snw_skeleton_destroy(rig), snw_skeleton_destroy(b.skeleton);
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
    snw_retargeter_destroy(first), snw_retargeter_destroy(second);
    snw_skeleton_destroy(body), snw_skeleton_destroy(source.skeleton), snw_skeleton_destroy(target.skeleton);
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
    snw_pose_destroy(from), snw_pose_destroy(to), snw_clip_destroy(clip), snw_clip_destroy(baked);
    snw_retargeter_destroy(r), snw_skeleton_destroy(source.skeleton), snw_skeleton_destroy(target.skeleton);
    assert_int_equal(c.live, 0);
}

TEST(footfalls_are_found_in_place_and_travelling) {
    biped b;
    make_biped(&b, (biped_style){0});
    for (int in_place = 0; in_place < 2; in_place++) {
        snw_clip *clip = make_walk(&b, in_place), *marked = snw_clip_mark_footfalls(clip, NULL);
        snw_contact contacts[3];
        snw_gait gait;
        expect_ok(snw_clip_find_contacts(clip, contacts, 3, &gait, NULL));
        assert_int_equal(gait.contact_count, 3);
        expect_point(gait.ground_velocity, 0, 0, in_place ? -0.9f : 0, 0.01);
        assert_int_equal(contacts[1].foot, 0);
        expect_point(snw_vec3_make(contacts[0].end, contacts[1].start, contacts[1].end), 0.2f, 0.1f, 0.7f, 0.02);
        const snw_clip_info *info = snw_clip_data(marked);
        assert_int_equal(info->marker_count, 2);
        assert_string_equal(info->markers[1].name, "right");
        expect_near(info->markers[1].time, 0.6, 0.02);
        snw_clip_destroy(clip), snw_clip_destroy(marked);
    }
    snw_skeleton_destroy(b.skeleton);
}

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
        snw_clip_destroy(plain), snw_clip_destroy(rooted), snw_clip_destroy(clip);
        snw_clip_destroy(once), snw_clip_destroy(twice), snw_skeleton_destroy(b.skeleton);
    }
}

TEST(each_failed_allocation_is_an_error_without_a_leak) {
    counter c;
    counter_start(&c, 0);
    biped source, target;
    make_biped(&source, (biped_style){.allocator = &c.allocator});
    make_biped(&target, other_style(UNREAL));
    snw_clip *clip = make_walk(&source, false);
    for (int call = 0; call < 3; call++) {
        snw_clip *result = NULL;
        for (long live = c.live, n = 1; !result; n++) {
            snw_error error = {0};
            c.fail_at = c.made + n;
            result = call == 0   ? snw_clip_retarget(clip, target.skeleton,
                                                     SNW_DESC(snw_retarget_desc, .allocator = &c.allocator), &error)
                     : call == 1 ? snw_clip_mirror(clip, &error)
                                 : snw_clip_mark_footfalls(clip, &error);
            assert_true(result ? c.made < c.fail_at : error.status == SNW_ERROR_MEMORY && c.live == live);
        }
        snw_clip_destroy(result);
    }
    snw_clip_destroy(clip), snw_skeleton_destroy(source.skeleton), snw_skeleton_destroy(target.skeleton);
    assert_int_equal(c.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limbs_point_as_the_sources_do_in_every_convention),
        cmocka_unit_test(planted_feet_stay_put_on_other_legs),
        cmocka_unit_test(a_clip_on_its_own_rig_is_unchanged),
        cmocka_unit_test(any_creature_scales_by_name_with_its_root_motion),
        cmocka_unit_test(a_clip_only_rig_binds_through_namespaces_and_helpers),
        cmocka_unit_test(a_map_is_printed_edited_and_given_back),
        cmocka_unit_test(live_retargeting_matches_baking_without_allocating),
        cmocka_unit_test(footfalls_are_found_in_place_and_travelling),
        cmocka_unit_test(mirroring_exchanges_sides_and_undoes_itself),
        cmocka_unit_test(each_failed_allocation_is_an_error_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
