#include "support/acts.h"

TEST(root_times_pose_is_the_original_under_a_turned_and_scaled_armature) {
    const snw_joint joints[] = {{"Armature", SNW_NONE, {{0, 0, 0}, turn('x', 90), {0.01f, 0.01f, 0.01f}}},
                                {"Hips", 0, {{0, 0, -100}, {0, 0, 0, 1}, {1, 1, 1}}},
                                {"Hand", 1, {{50, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    snw_skeleton *rig = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 3), NULL);
    const snw_quat end = turn('z', -120);
    const snw_track tracks[] = {
        {SNW_TRACK_TRANSLATION, SNW_LINEAR, 1, 2, (const float[]){0, 1}, (const float[]){30, 0, -100, 80, 200, -120}},
        {SNW_TRACK_ROTATION, SNW_LINEAR, 1, 2, (const float[]){0, 1},
         (const float[]){0, 0, 0, 1, end.x, end.y, end.z, end.w}}};
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = rig, .tracks = tracks, .track_count = 2), NULL);
    snw_pose *pose = snw_pose_create(rig, NULL);
    const uint32_t axes[] = {0, SNW_ROOT_Z, SNW_ROOT_X | SNW_ROOT_Y | SNW_ROOT_Z};
    for (int i = 0; i < COUNT(axes); i++) {
        snw_clip *in_place = snw_clip_extract_root_motion(clip, 1, axes[i], NULL);
        for (int step = 0; step <= 4; step++) {
            float time = (float)step / 4;
            snw_clip_sample(clip, time, pose);
            snw_vec3 want = position_of(pose, 2);
            snw_clip_sample(in_place, time, pose);
            snw_matrix root =
                snw_matrix_from_transform(snw_motion_transform(snw_clip_root_motion(in_place, time), SNW_Y_UP));
            expect_point(snw_matrix_point(&root, position_of(pose, 2)), want.x - (axes[i] == SNW_ROOT_Z ? 0 : 0.3f),
                         want.y, want.z, 1e-3);
            expect_near(position_of(pose, 1).z, 0, 1e-3);
        }
        expect_near(snw_clip_root_motion(in_place, 1).yaw, i == 0 ? SNW_PI * 2 / 3 : 0, 1e-3);
        expect_near(snw_clip_root_motion(in_place, 1).translation.y, i == 2 ? 0.2 : 0, 1e-3);
        snw_clip_destroy(in_place);
    }
    snw_pose_destroy(pose);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(rig);
}

static void expect_same_joint(const snw_clip *got, const snw_clip *want, int32_t joint) {
    const snw_vec3 point = {0.1f, 0.1f, 0.1f};
    for (int k = 0; k <= 97; k++) {
        float time = (float)k / 97;
        expect_near(snw_vec3_distance(point_at(got, joint, time, point), point_at(want, joint, time, point)), 0, 5e-4);
    }
}

// In degrees over the clip: a turn about an axis that leans, and then a yaw.
typedef struct tumble {
    snw_vec3 axis;
    float from, to;
    float lean, log_roll, yaw;
    float final_heading, most_heading;
} tumble;

static void act_tumble(void *user, float u, snw_pose *out) {
    const tumble *t = user;
    float degrees = t->from + (t->to - t->from) * (t->log_roll != 0 ? fminf(2 * u, 1) : u);
    snw_quat q = snw_quat_from_axis_angle(snw_vec3_normalize(t->axis), degrees * SNW_PI / 180);
    q = snw_quat_mul(q, turn('y', t->log_roll * fmaxf(2 * u - 1, 0)));
    q = snw_quat_mul(turn('z', t->lean * snw_sin(SNW_PI * u)), q);
    move_by(out, ACT_HIPS, snw_vec3_make(0, 0, 3 * u), snw_quat_mul(turn('y', t->yaw * u), q));
}

TEST(tumbling_is_no_change_of_heading) {
    tumble tumbles[] = {
        {{1, 0, 0}, .to = 360, .lean = 3, .most_heading = 5},                          // a forward roll
        {{1, 0, 0}, .to = -720, .lean = -8, .most_heading = 10},                       // two back flips
        {{0.05f, 0.02f, 1}, .to = 360, .most_heading = 5},                             // a cartwheel
        {{1, 0.3f, 0.2f}, .to = 360, .most_heading = 20},                              // over one shoulder
        {{1, 0, 0}, .to = 180, .lean = 0.5f, .most_heading = 5},                       // into a handstand
        {{1, 0, 0}, .to = -90, .log_roll = 180, .most_heading = 5},                    // lying down and rolling over
        {{1, 0, 0}, .from = -90, .lean = 3, .most_heading = 5},                        // getting up
        {{1, 0, 0}, .to = 360, .yaw = 90, .final_heading = 90, .most_heading = 91},    // a flip with a quarter turn
        {{1, 0, 0}, 90, 90, .yaw = 400, .final_heading = 400, .most_heading = 401},    // spinning on the floor
        {{1, 0, 0}, .to = 20, .yaw = -720, .final_heading = -720, .most_heading = 721} // a pirouette
    };
    snw_skeleton *rig = make_actor();
    for (int i = 0; i < COUNT(tumbles); i++) {
        snw_clip *clip = make_act(rig, 30, act_tumble, &tumbles[i]);
        snw_clip *in_place = snw_clip_extract_root_motion(clip, ACT_HIPS, 0, NULL);
        for (int k = 0; k <= 60; k++)
            expect_near(snw_clip_root_motion(in_place, (float)k / 60).yaw * 180 / SNW_PI, 0, tumbles[i].most_heading);
        expect_near(snw_clip_root_motion(in_place, 1).yaw * 180 / SNW_PI, tumbles[i].final_heading, 1);
        expect_same_joint(in_place, clip, ACT_HIPS);
        snw_clip_destroy(in_place);
        snw_clip_destroy(clip);
    }
    snw_skeleton_destroy(rig);
}

static void act_beside(void *user, float u, snw_pose *out) {
    (void)user;
    move_by(out, ACT_HIPS, snw_vec3_make(u, 0, 4 * u), turn('y', 100 * u));
    move_by(out, ACT_PROP, snw_vec3_make(u, 0.2f * u, 4.5f * u), turn('x', 40 * u));
    move_by(out, ACT_IK_FOOT, snw_vec3_make(u, 0, 4 * u * u), turn('y', 0));
}

TEST(joints_beside_the_hips_keep_their_motion_between_keys_too) {
    snw_skeleton *rig = make_actor();
    const int32_t intervals[] = {1, 3, 30};
    for (int i = 0; i < COUNT(intervals); i++) {
        snw_clip *clip = make_act(rig, intervals[i], act_beside, NULL);
        snw_clip *in_place = snw_clip_extract_root_motion(clip, ACT_HIPS, 0, NULL);
        const int32_t exact[] = {ACT_HIPS, ACT_HEAD, ACT_FOOT, ACT_PROP, ACT_IK_FOOT};
        for (int k = 0; k < COUNT(exact); k++)
            expect_same_joint(in_place, clip, exact[k]);
        const snw_vec3 origin = {0, 0, 0};
        expect_point(point_at(in_place, ACT_POST, 1, origin), 0.5f, 0, 0, 2e-4);

        const snw_clip_info *info = snw_clip_data(in_place);
        for (int32_t k = 0; k < info->root_key_count; k++)
            expect_near(info->root_keys[k].time, (double)k / (info->root_key_count - 1), 1e-6);
        snw_pose *pose = snw_pose_create(rig, NULL);
        snw_clip_sample(in_place, 1, pose);
        expect_point(position_of(pose, ACT_ROOT), 0, 0, 0, 1e-4);
        expect_point(position_of(pose, ACT_IK), 0, 0, 0, 1e-4);
        expect_point(position_of(pose, ACT_LAMP), 0, 1.5f, 0.5f, 1e-4);
        snw_pose_destroy(pose);
        snw_clip_destroy(in_place);
        snw_clip_destroy(clip);
    }
    snw_skeleton_destroy(rig);
}

// `user` has the root bone's scale at the start.
static void act_on_root_bone(void *user, float u, snw_pose *out) {
    float scale = fminf(*(const float *)user + 2 * u, 1);
    snw_pose_set_joint(out, ACT_ROOT, (snw_transform){{0, 0, 40 * u}, turn('y', 170 * u), {scale, scale, scale}});
    move_by(out, ACT_HIPS, snw_vec3_make(0.03f * snw_sin(6 * u), 0, 0), turn('y', 5 * snw_sin(6 * u)));
}

TEST(a_root_bone_that_travels_or_grows_from_nothing_costs_no_keys) {
    snw_skeleton *rig = make_actor();
    float scales[] = {1, 0.001f, 0};
    for (int i = 0; i < COUNT(scales); i++) {
        snw_clip *clip = make_act(rig, 30, act_on_root_bone, &scales[i]);
        snw_clip *in_place = snw_clip_extract_root_motion(clip, ACT_HIPS, 0, NULL);
        for (int32_t j = 0; j < ACT_POST; j++)
            expect_same_joint(in_place, clip, j);
        assert_int_equal(snw_clip_data(in_place)->root_key_count, 31);
        expect_near(snw_clip_root_motion(in_place, 1).yaw * 180 / SNW_PI, 170 + 5 * snw_sin(6), 0.1);
        snw_clip_destroy(in_place);
        snw_clip_destroy(clip);
    }
    snw_skeleton_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(root_times_pose_is_the_original_under_a_turned_and_scaled_armature),
        cmocka_unit_test(tumbling_is_no_change_of_heading),
        cmocka_unit_test(joints_beside_the_hips_keep_their_motion_between_keys_too),
        cmocka_unit_test(a_root_bone_that_travels_or_grows_from_nothing_costs_no_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
