#include "support/acts.h"
#include "support/retargeting.h"

#include "sinew/graph_builder.h"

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
        snw_clip_destroy(loose);
        snw_clip_destroy(held);
    }
    snw_clip_destroy(clips[0]);
    snw_clip_destroy(clips[1]);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(target.skeleton);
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
    snw_clip_destroy(clip);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(target.skeleton);
    assert_int_equal(c.live, 0);
}

// A biped under a root bone, whose left wrist has a rest scale.
static snw_skeleton *put_under_root(const biped *b, const char *name, float wrist_scale) {
    snw_joint joints[COUNT(b->joints) + 1] = {joint_at(name, SNW_NONE, 0, 0, 0)};
    for (int32_t j = 0; j < b->count; j++) {
        joints[j + 1] = b->joints[j];
        joints[j + 1].parent++;
    }
    joints[b->parts[0][WRIST] + 1].rest.scale = snw_vec3_make(wrist_scale, wrist_scale, wrist_scale);
    return snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = b->count + 1), NULL);
}

static void act_on_root_bone(void *user, float u, snw_pose *out) {
    (void)user;
    move_by(out, 0, snw_vec3_make(0, 0, 2 * u), turn('y', 60 * u));
}

TEST(travel_on_a_root_bone_reaches_the_other_rigs_root_bone) {
    biped from, to;
    make_biped(&from, (biped_style){0});
    make_biped(&to, (biped_style){.convention = UNREAL, .axes_seed = 5, .yaw = SNW_PI / 2, .unit = 2});
    snw_skeleton *source = put_under_root(&from, "Root", 1), *target = put_under_root(&to, "root", 1);
    snw_clip *clip = make_act(source, 30, act_on_root_bone, NULL);
    snw_clip *moved = retargeted(clip, target, SNW_CONTACTS_AUTO, NULL);
    snw_clip *in_place = snw_clip_extract_root_motion(moved, 0, 0, NULL);
    expect_point(snw_clip_root_motion(in_place, 1).translation, 4, 0, 0, 1e-3);
    expect_near(snw_clip_root_motion(in_place, 1).yaw, SNW_PI / 3, 1e-3);
    expect_point(place_at(in_place, 1, 1), 4, 2, 0, 0.02);
    snw_clip_destroy(in_place);
    snw_clip_destroy(moved);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(source);
    snw_skeleton_destroy(target);
    snw_skeleton_destroy(from.skeleton);
    snw_skeleton_destroy(to.skeleton);
}

static void expect_travel_from_root(biped_style source) {
    biped from, to;
    make_biped(&from, source);
    make_biped(&to, (biped_style){.convention = UNREAL});
    snw_skeleton *target = put_under_root(&to, "root", 1);
    snw_model *rig = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = target), NULL);
    snw_clip *clip = make_walk(&from, false);
    snw_graph_builder *builder = snw_graph_builder_create(rig, NULL, NULL);
    snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = "walk", .clip = clip, .root_motion = "root"));
    int32_t layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "walk", .clip = "walk"));
    snw_error error;
    snw_graph *graph = expect_made(snw_graph_build(builder, &error), &error);
    const snw_clip *played = snw_model_data(snw_graph_data(graph)->model)->clips[0];
    expect_point(snw_clip_root_motion(played, 1).translation, 0, 0, 0.9f, 1e-3);
    snw_graph_destroy(graph);
    snw_clip_destroy(clip);
    snw_model_destroy(rig);
    snw_skeleton_destroy(target);
    snw_skeleton_destroy(from.skeleton);
    snw_skeleton_destroy(to.skeleton);
}

TEST(root_motion_is_kept_where_root_is_one_rigs_hips_and_the_others_root_bone) {
    expect_travel_from_root((biped_style){.convention = CMU});
}

TEST(root_motion_is_kept_where_only_the_graphs_rig_has_a_root_bone) {
    expect_travel_from_root((biped_style){.convention = MIXAMO});
}

// `user` has the joint, which is shown at full size.
static void act_wave(void *user, float u, snw_pose *out) {
    int32_t wrist = *(const int32_t *)user;
    snw_transform local = snw_pose_joint(out, wrist);
    local.rotation = snw_quat_mul(local.rotation, turn('z', 50 * u));
    local.scale = snw_vec3_make(1 - u, 1 - u, 1 - u);
    snw_pose_set_joint(out, wrist, local);
}

TEST(a_hidden_joint_keeps_its_rotation_and_by_name_its_keyed_scale) {
    const float scales[][2] = {{1, 1}, {0, 1}, {0.001f, 1}, {1, 0}, {1, 0.001f}, {0, 0.001f}};
    for (int by_role = 0; by_role < 2; by_role++) {
        biped from, to;
        make_biped(&from, (biped_style){.axes_seed = 3});
        make_biped(&to, (biped_style){.convention = by_role ? UNREAL : MIXAMO, .axes_seed = 3, .unit = 2});
        int32_t wrist = from.parts[0][WRIST] + 1;
        for (int i = 0; i < COUNT(scales); i++) {
            snw_skeleton *source = put_under_root(&from, "Root", scales[i][0]);
            snw_skeleton *target = put_under_root(&to, "Root", scales[i][1]);
            snw_clip *clip = make_act(source, 4, act_wave, &wrist);
            snw_clip *moved = retargeted(clip, target, SNW_CONTACTS_AUTO, NULL);
            snw_pose *pose = snw_pose_create(target, NULL);
            snw_quat want = snw_quat_mul(snw_pose_joint(pose, wrist).rotation, turn('z', 50));
            snw_clip_sample(moved, 1, pose);
            expect_near(snw_quat_angle(snw_quat_mul(snw_pose_joint(pose, wrist).rotation, snw_quat_inverse(want))), 0,
                        0.01);
            snw_clip_sample(moved, 0.5f, pose);
            if (!by_role)
                expect_near(snw_pose_joint(pose, wrist).scale.x, 0.5, 0.01);
            snw_pose_destroy(pose);
            snw_clip_destroy(moved);
            snw_clip_destroy(clip);
            snw_skeleton_destroy(source);
            snw_skeleton_destroy(target);
        }
        snw_skeleton_destroy(from.skeleton);
        snw_skeleton_destroy(to.skeleton);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_feet_stay_put_on_other_legs),
        cmocka_unit_test(a_clip_on_its_own_rig_is_unchanged),
        cmocka_unit_test(each_failed_allocation_is_an_error_without_a_leak),
        cmocka_unit_test(travel_on_a_root_bone_reaches_the_other_rigs_root_bone),
        cmocka_unit_test(root_motion_is_kept_where_root_is_one_rigs_hips_and_the_others_root_bone),
        cmocka_unit_test(root_motion_is_kept_where_only_the_graphs_rig_has_a_root_bone),
        cmocka_unit_test(a_hidden_joint_keeps_its_rotation_and_by_name_its_keyed_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
