// Full-body IK on one pose. Points are written for a rig in metres that faces +Z.
#include "ik/reachers.h"

#include <fenv.h>

static const biped_style styles[] = {
    {.convention = MIXAMO},
    {.convention = UNREAL, .extra_spines = 3, .axes_seed = 1, .arm_drop = 0.8f, .twist_joints = true},
    {.convention = BIPED, .extra_spines = -1, .axes_seed = 2, .yaw = SNW_PI, .unit = 100},
    {.convention = NAMELESS, .extra_spines = 7, .axes_seed = 3, .arm_drop = 1.3f, .yaw = SNW_PI / 2, .unit = 0.01f},
};

static reacher r;

// Each style at rest, and then the first in two moments of a walk.
enum { BODIES = COUNT(styles) + 2 };

static void make_nth(int32_t i) {
    bool walks = i >= COUNT(styles);
    make_reacher(&r, styles[walks ? 0 : i], walks ? 0.15f + 0.2f * (float)(i - COUNT(styles)) : 0);
}

static snw_quat facing(void) {
    return snw_quat_from_axis_angle(snw_vec3_make(0, 1, 0), r.rig.style.yaw);
}

static snw_body_target target(int side, int part, snw_vec3 point) {
    return (snw_body_target){part_of(&r, side, part),
                             snw_quat_rotate(facing(), snw_vec3_scale(point, r.rig.style.unit)), 1};
}

static snw_vec3 place_in(const snw_pose *pose, int side, int part) {
    snw_vec3 place = snw_quat_rotate(snw_quat_inverse(facing()), position_of(pose, part_of(&r, side, part)));
    return snw_vec3_scale(place, 1 / r.rig.style.unit);
}

static snw_vec3 place(int side, int part) {
    return place_in(r.pose, side, part);
}

static float moved(int side, int part) {
    return snw_vec3_distance(place(side, part), place_in(r.animated, side, part));
}

static void expect_reached(const snw_body_target *targets, int32_t count, float tolerance) {
    reach(&r, targets, count, 1);
    for (int32_t i = 0; i < count; i++)
        expect_near(snw_vec3_distance(position_of(r.pose, targets[i].joint), targets[i].point) / r.rig.style.unit, 0,
                    tolerance);
}

static void expect_foot_stays(int side) {
    expect_near(moved(side, ANKLE), 0, 0.002);
    expect_near(moved(side, TOES), 0, 0.002);
}

static void expect_bones_keep_their_length(void) {
    for (int32_t j = 1; j < r.rig.count; j++) {
        snw_transform local = snw_pose_joint(r.pose, j), animated = snw_pose_joint(r.animated, j);
        assert_memory_equal(&local.translation, &animated.translation, sizeof local.translation);
        assert_memory_equal(&local.scale, &animated.scale, sizeof local.scale);
    }
}

static float degrees_between(snw_quat a, snw_quat b) {
    return snw_quat_angle(snw_quat_mul(a, snw_quat_inverse(b))) * 180 / SNW_PI;
}

TEST(a_hand_reaches_low_high_far_across_and_behind_while_the_feet_stay) {
    const snw_vec3 points[] = {{0.3f, 0.5f, 0.5f}, {0.2f, 0.2f, 0.4f},  {0.2f, 1.3f, 1},     {0.25f, 1.9f, 0.15f},
                               {1.05f, 1.2f, 0},   {-0.5f, 1.2f, 0.4f}, {0.3f, 1.2f, -0.6f}, {0.1f, 1.3f, 0.3f}};
    for (int32_t i = 0; i < BODIES; i++) {
        make_nth(i);
        for (int32_t p = 0; p < 2 * COUNT(points); p++) {
            snw_vec3 point = points[p / 2];
            point.x *= p % 2 ? -1.0f : 1.0f;
            snw_body_target hand = target(p % 2, WRIST, point);
            expect_reached(&hand, 1, 0.005f);
            expect_foot_stays(0);
            expect_foot_stays(1);
            expect_bones_keep_their_length();
        }
        free_reacher(&r);
    }
}

TEST(several_targets_are_met_at_once) {
    for (int32_t i = 0; i < COUNT(styles); i++) {
        make_nth(i);
        const snw_body_target climb[] = {
            target(0, WRIST, (snw_vec3){0.3f, 1.85f, 0.3f}), target(1, WRIST, (snw_vec3){-0.3f, 1.4f, 0.35f}),
            target(0, ANKLE, (snw_vec3){0.15f, 0.5f, 0.3f}), target(1, ANKLE, (snw_vec3){-0.15f, 0.1f, 0.2f})};
        expect_reached(climb, COUNT(climb), 0.005f);
        const snw_body_target lift[] = {target(0, WRIST, (snw_vec3){0.25f, 0.3f, 0.45f}),
                                        target(1, WRIST, (snw_vec3){-0.25f, 0.3f, 0.45f})};
        expect_reached(lift, COUNT(lift), 0.005f);
        expect_near(place(0, SKULL).x, 0, 0.002); // as symmetric as its targets
        const snw_body_target duck[] = {target(0, SKULL, (snw_vec3){0.1f, 1.1f, 0.2f}),
                                        target(0, WRIST, (snw_vec3){0.3f, 0.9f, 0.5f})};
        expect_reached(duck, COUNT(duck), 0.005f);
        const snw_body_target squat[] = {target(0, PELVIS, (snw_vec3){0, 0.6f, -0.15f}),
                                         target(0, SKULL, (snw_vec3){0, 1.12f, 0.12f})};
        expect_reached(squat, 1, 0.001f);
        expect_reached(squat, COUNT(squat), 0.02f);
        snw_body_target chest = target(0, BACK, (snw_vec3){0.1f, 1.2f, 0.2f});
        expect_reached(&chest, 1, 0.005f);
        snw_body_target lunge = target(0, TOES, (snw_vec3){0.1f, 0.02f, 0.8f});
        expect_reached(&lunge, 1, 0.005f);
        expect_foot_stays(1);
        free_reacher(&r);
    }
}

TEST(the_trunk_stays_for_a_target_that_the_arm_reaches) {
    make_nth(1);
    snw_body_target hand = target(0, WRIST, (snw_vec3){0.25f, 1.3f, 0.35f});
    expect_reached(&hand, 1, 0.001f);
    expect_near(moved(0, SKULL) + moved(1, WRIST) + moved(0, PELVIS), 0, 1e-4);
    assert_true(place(0, LOWER_ARM).y < 1.25f); // the elbow hangs
    free_reacher(&r);
}

TEST(targets_where_the_animation_has_the_joints_change_nothing) {
    for (int32_t i = COUNT(styles); i < BODIES; i++) {
        make_nth(i);
        const int parts[][2] = {{0, WRIST}, {1, WRIST}, {0, ANKLE}, {1, ANKLE}, {0, SKULL}, {0, PELVIS}};
        snw_body_target targets[COUNT(parts)];
        for (int32_t t = 0; t < COUNT(parts); t++)
            targets[t] = target(parts[t][0], parts[t][1], place_in(r.animated, parts[t][0], parts[t][1]));
        reach(&r, targets, COUNT(targets), 1);
        for (int32_t j = 0; j < r.rig.count; j++)
            expect_near(snw_vec3_distance(position_of(r.pose, j), position_of(r.animated, j)), 0, 0.001);
        free_reacher(&r);
    }
}

// On the first style, whose joints all have the model's axes and whose arms lie along X.
static void expect_human_angles(void) {
    const snw_quat none = snw_quat_identity();
    snw_matrix chest = snw_pose_model_matrix(r.pose, part_of(&r, 0, BACK));
    snw_quat spine =
        snw_quat_mul(snw_quat_inverse(snw_pose_joint(r.pose, 0).rotation), snw_matrix_to_transform(&chest).rotation);
    snw_vec3 back = snw_quat_rotate(spine, snw_vec3_make(0, 1, 0));
    assert_true(degrees_between(spine, none) < 75 && back.y > 0.48f && back.z > -0.6f);
    for (int side = 0; side < 2; side++) {
        float outward = side ? -1.0f : 1.0f;
        snw_vec3 elbow = snw_quat_to_vector(snw_pose_joint(r.pose, part_of(&r, side, LOWER_ARM)).rotation);
        snw_vec3 knee = snw_quat_to_vector(snw_pose_joint(r.pose, part_of(&r, side, CALF)).rotation);
        expect_near(fabsf(elbow.x) + fabsf(elbow.z) + fabsf(knee.y) + fabsf(knee.z), 0, 0.01); // they are hinges
        assert_true(-outward * elbow.y > -0.01f && -outward * elbow.y < 2.63f);                // 150 degrees
        assert_true(knee.x > -0.06f && knee.x < 2.63f);
        assert_true(degrees_between(snw_pose_joint(r.pose, part_of(&r, side, CLAVICLE)).rotation, none) < 25.1f);
        snw_vec3 arm = snw_vec3_normalize(snw_vec3_sub(place(side, WRIST), place(side, UPPER_ARM)));
        snw_vec3 across_the_back = snw_matrix_vector(&chest, snw_vec3_make(-0.57f * outward, 0, -0.82f));
        assert_true(snw_vec3_dot(arm, across_the_back) < 0.65f);
        snw_vec3 thigh =
            snw_quat_rotate(snw_pose_joint(r.pose, part_of(&r, side, THIGH)).rotation, snw_vec3_make(0, -1, 0));
        assert_true(thigh.y < 0.2f || thigh.z > 0); // it is never raised behind
    }
}

TEST(no_target_takes_a_joint_past_its_range) {
    make_nth(0);
    uint64_t seed = 1;
    const int parts[][2] = {{0, WRIST}, {1, WRIST}, {0, ANKLE}, {0, SKULL}, {0, PELVIS}, {0, LOWER_ARM}, {1, CALF}};
    for (int trial = 0; trial < 4000; trial++) {
        snw_body_target targets[COUNT(parts)];
        int32_t count = 0;
        for (int32_t t = 0; t < COUNT(parts); t++)
            if (random_below(&seed, 3) == 0)
                targets[count++] = target(parts[t][0], parts[t][1],
                                          snw_vec3_add(random_vector(&seed, trial % 4 ? 1 : 5), (snw_vec3){0, 1, 0}));
        reach(&r, targets, count, 1);
        expect_human_angles();
        expect_near(moved(1, ANKLE), 0, 0.002);
    }
    free_reacher(&r);
}

// How far any joint turns between two places of a target.
static float turn_between(int side, int part, snw_vec3 from, snw_vec3 to) {
    snw_quat before[COUNT(r.rig.joints)];
    snw_body_target one = target(side, part, from);
    reach(&r, &one, 1, 1);
    for (int32_t j = 0; j < r.rig.count; j++)
        before[j] = snw_pose_joint(r.pose, j).rotation;
    one = target(side, part, to);
    reach(&r, &one, 1, 1);
    float most = 0;
    for (int32_t j = 0; j < r.rig.count; j++)
        most = fmaxf(most, degrees_between(snw_pose_joint(r.pose, j).rotation, before[j]));
    return most;
}

// A flip stays however short the step. So a step that turns a joint much is halved until it does not.
static void expect_no_flip(int side, int part, snw_vec3 from, snw_vec3 to) {
    const float most_degrees = 10, shortest_step = 0.002f;
    float degrees = turn_between(side, part, from, to);
    if (degrees <= most_degrees)
        return;
    if (snw_vec3_distance(from, to) < shortest_step)
        fail_msg("part %d at (%g, %g, %g) turns a joint by %g degrees", part, (double)to.x, (double)to.y, (double)to.z,
                 (double)degrees);
    snw_vec3 middle = snw_vec3_lerp(from, to, 0.5f);
    expect_no_flip(side, part, from, middle);
    expect_no_flip(side, part, middle, to);
}

static void sweep(int side, int part, snw_vec3 from, snw_vec3 to) {
    int steps = (int)(snw_vec3_distance(from, to) / 0.03f) + 1;
    for (int i = 0; i < steps; i++)
        expect_no_flip(side, part, snw_vec3_lerp(from, to, (float)i / (float)steps),
                       snw_vec3_lerp(from, to, (float)(i + 1) / (float)steps));
}

TEST(nothing_flips_as_a_target_sweeps_around_through_and_beyond_the_body) {
    const int parts[] = {WRIST, ANKLE, SKULL, PELVIS, LOWER_ARM, CALF};
    const int roots[] = {UPPER_ARM, THIGH, PELVIS, ANKLE, UPPER_ARM, THIGH};
    uint64_t seed = 2;
    for (int32_t i = 0; i < BODIES; i++) {
        make_nth(i);
        for (int32_t p = 0; p < COUNT(parts); p++) {
            snw_vec3 root = place_in(r.animated, 0, roots[p]);
            for (int line = 0; line < 12; line++) { // every third goes through the joint that the limb turns about
                snw_vec3 from = random_vector(&seed, line % 3 == 1 ? 2.5f : 0.8f);
                snw_vec3 to =
                    line % 3 == 0 ? snw_vec3_scale(from, -1) : random_vector(&seed, line % 3 == 1 ? 2.5f : 0.8f);
                sweep(0, parts[p], snw_vec3_add(root, from), snw_vec3_add(root, to));
            }
        }
        // Straight through the one direction that an arm cannot take.
        snw_vec3 shoulder = place_in(r.animated, 0, UPPER_ARM);
        for (int step = 1; step < 8; step++) {
            snw_vec3 behind =
                snw_vec3_add(shoulder, snw_vec3_scale((snw_vec3){-0.57f, 0.05f, -0.82f}, 0.15f * (float)step));
            sweep(0, WRIST, snw_vec3_add(behind, (snw_vec3){0.8f, 0, -0.55f}),
                  snw_vec3_add(behind, (snw_vec3){-0.8f, 0, 0.55f}));
            sweep(0, WRIST, snw_vec3_add(behind, (snw_vec3){0, 1, 0}), snw_vec3_add(behind, (snw_vec3){0, -1, 0}));
        }
        free_reacher(&r);
    }
}

TEST(the_weight_blends_the_upper_body_in_joint_space_and_keeps_the_feet) {
    make_nth(COUNT(styles));
    snw_body_target hand = target(0, WRIST, (snw_vec3){0.2f, 0.25f, 0.4f});
    snw_pose *full = snw_pose_create(r.rig.skeleton, NULL);
    reach(&r, &hand, 1, 1);
    expect_ok(snw_pose_copy(r.pose, full));
    const float weights[] = {0, 0.001f, 0.25f, 0.5f, 0.9f};
    for (int32_t w = 0; w < COUNT(weights); w++) {
        reach(&r, &hand, 1, weights[w]);
        for (int32_t j = 0; j <= part_of(&r, 0, WRIST); j++) {
            snw_quat blend =
                snw_quat_slerp(snw_pose_joint(r.animated, j).rotation, snw_pose_joint(full, j).rotation, weights[w]);
            expect_near(degrees_between(snw_pose_joint(r.pose, j).rotation, blend), 0, 0.1);
        }
        expect_foot_stays(0);
        expect_foot_stays(1);
    }
    snw_pose_destroy(full);
    free_reacher(&r);
}

TEST(a_target_of_no_weight_is_no_target) {
    make_nth(COUNT(styles));
    snw_body_target targets[] = {target(0, WRIST, (snw_vec3){0.2f, 0.4f, 0.5f}), target(1, WRIST, (snw_vec3){-2, 2, 0}),
                                 target(0, ANKLE, (snw_vec3){1, 1, 1}), target(0, SKULL, (snw_vec3){0, 0, -1})};
    snw_pose *alone = snw_pose_create(r.rig.skeleton, NULL);
    reach(&r, targets, 1, 1);
    expect_ok(snw_pose_copy(r.pose, alone));
    for (int32_t t = 1; t < COUNT(targets); t++)
        targets[t].weight = 0;
    reach(&r, targets, COUNT(targets), 1);
    for (int32_t j = 0; j < r.rig.count; j++)
        expect_near(snw_vec3_distance(position_of(r.pose, j), position_of(alone, j)), 0, 1e-4);
    snw_pose_destroy(alone);
    free_reacher(&r);
}

TEST(an_elbow_and_a_knee_point_at_their_targets) {
    make_nth(1);
    const snw_body_target targets[] = {
        target(0, WRIST, (snw_vec3){0.18f, 1.45f, 0.35f}), target(0, PELVIS, (snw_vec3){0, 0.7f, 0}),
        target(0, LOWER_ARM, (snw_vec3){2, 1.3f, 0}), target(0, CALF, (snw_vec3){1.1f, 0.4f, 1})};
    reach(&r, targets, COUNT(targets), 1);
    expect_point(place(0, WRIST), 0.18f, 1.45f, 0.35f, 0.002);
    assert_true(place(0, LOWER_ARM).x > 0.33f);
    expect_near(place(0, CALF).x - 0.1f, place(0, CALF).z, 0.01);
    expect_near(place(1, CALF).x, -0.1f, 0.02);
    expect_foot_stays(0);
    free_reacher(&r);
}

TEST(a_mirrored_body_reaches_as_its_reflection) {
    make_nth(0);
    snw_body_target hand = target(0, WRIST, (snw_vec3){-0.4f, 0.7f, 0.5f});
    snw_pose *plain = snw_pose_create(r.rig.skeleton, NULL);
    reach(&r, &hand, 1, 1);
    expect_ok(snw_pose_copy(r.pose, plain));
    snw_transform hips = snw_pose_joint(r.animated, 0);
    hips.scale.x = -1;
    expect_ok(snw_pose_set_joint(r.animated, 0, hips));
    hand.point.x *= -1;
    reach(&r, &hand, 1, 1);
    for (int32_t j = 0; j < r.rig.count; j++) {
        snw_vec3 place = position_of(plain, j);
        expect_point(position_of(r.pose, j), -place.x, place.y, place.z, 1e-4);
    }
    snw_pose_destroy(plain);
    free_reacher(&r);
}

// Its feet hang from a root, as IK controls do.
TEST(a_foot_that_does_not_hang_from_its_shin_stays_on_it) {
    make_nth(0);
    snw_joint joints[COUNT(r.rig.joints) + 1] = {{"root", SNW_NONE, snw_transform_identity()}};
    for (int32_t j = 0; j < r.rig.count; j++) {
        joints[j + 1] = r.rig.joints[j];
        joints[j + 1].parent++;
        if (j == part_of(&r, 0, ANKLE) || j == part_of(&r, 1, ANKLE))
            joints[j + 1] = (snw_joint){r.rig.names[j], 0, snw_matrix_to_transform(&r.rig.models[j])};
    }
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = r.rig.count + 1), NULL);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    expect_ok(snw_find_full_body(skeleton, NULL, &r.body, NULL));
    const snw_body_target targets[] = {{part_of(&r, 0, ANKLE) + 1, {0.1f, 0.3f, 0.3f}, 1}, {1, {0, 0.8f, 0}, 1}};
    expect_ok(snw_ik_full_body(pose, &r.body, targets, COUNT(targets), 1, NULL));
    expect_point(position_of(pose, targets[0].joint), 0.1f, 0.3f, 0.3f, 0.001);
    expect_point(position_of(pose, 1), 0, 0.8f, 0, 0.001);
    for (int side = 0; side < 2; side++) {
        snw_matrix shin = snw_pose_model_matrix(pose, part_of(&r, side, CALF) + 1);
        snw_vec3 end = snw_matrix_point(&shin, r.rig.joints[part_of(&r, side, ANKLE)].rest.translation);
        expect_near(snw_vec3_distance(end, position_of(pose, part_of(&r, side, ANKLE) + 1)), 0, 0.001);
    }
    snw_pose_destroy(pose);
    snw_skeleton_destroy(skeleton);
    free_reacher(&r);
}

static void expect_refusal(const snw_body_target *targets, int32_t count, const char *message) {
    snw_error error;
    expect_ok(snw_pose_copy(r.animated, r.pose));
    assert_int_equal(snw_ik_full_body(r.pose, &r.body, targets, count, 1, &error), SNW_ERROR_ARGUMENT);
    expect_text(error.message, message);
    expect_near(moved(0, WRIST), 0, 0);
}

TEST(what_cannot_be_solved_is_refused_with_a_reason) {
    make_nth(0);
    const snw_vec3 point = {0.3f, 1, 0.3f};
    snw_body_target hand = target(0, WRIST, point);
    expect_refusal((snw_body_target[]){hand, target(0, CLAVICLE, point)}, 2,
                   "\"mixamorig:LeftShoulder\" is not on the trunk");
    expect_refusal((snw_body_target[]){target(0, ANKLE, point), target(0, TOES, point)}, 2,
                   "are of one part of the body");
    expect_refusal((snw_body_target[]){hand, {99, point, 1}}, 2, "no joint 99");
    expect_refusal((snw_body_target[]){{hand.joint, {NAN, 0, 0}, 1}}, 1, "NaN");
    r.body.roles[SNW_BODY_HEAD].joint = 99;
    expect_refusal(&hand, 1, "role 3 of the body is joint 99");
    r.body.size = 0;
    expect_refusal(&hand, 1, "its size is not set");

    snw_error error;
    snw_skeleton *stick = make_body(NULL);
    assert_int_equal(snw_find_full_body(stick, NULL, SNW_DESC(snw_full_body, .roles = {{0}}), &error), SNW_ERROR_DATA);
    expect_text(error.message, "needs a humanoid");
    snw_skeleton_destroy(stick);
    free_reacher(&r);
}

// test_solvers.c says why Clang is left out of the exceptions.
TEST(no_scale_length_or_missing_role_gives_an_exception_or_a_pose_that_is_not_finite) {
    const float sizes[] = {0, 0, 1e-38f, 1e-30f, 1e-19f, 1e-12f, 1e-8f, 1e-4f, -1, 1};
    const int parts[][2] = {{0, WRIST},  {1, WRIST}, {0, TOES},      {0, SKULL},
                            {0, PELVIS}, {0, BACK},  {0, LOWER_ARM}, {1, CALF}};
    make_nth(0);
    uint64_t seed = 3;
    int solved = 0;
    for (int trial = 0; trial < 6000; trial++) {
        snw_pose_reset(r.pose);
        for (uint32_t count = random_below(&seed, 5); count > 0; count--) {
            int32_t joint = (int32_t)random_below(&seed, (uint32_t)r.rig.count);
            snw_transform local = snw_pose_joint(r.pose, joint);
            snw_vec3 *shrunk = random_below(&seed, 2) ? &local.translation : &local.scale;
            *shrunk = snw_vec3_scale(*shrunk, sizes[random_below(&seed, COUNT(sizes))]);
            local.rotation = random_rotation(&seed, trial % 2 ? 3 : 0);
            expect_ok(snw_pose_set_joint(r.pose, joint, local));
        }
        snw_full_body body = r.body;
        if (trial % 3 == 0)
            body.roles[random_below(&seed, SNW_BODY_ROLES)] =
                (snw_body_joint){.joint = (int32_t)random_below(&seed, 2 * (uint32_t)r.rig.count) / 2 - 1};
        snw_body_target targets[COUNT(parts)];
        int32_t count = 0;
        for (int32_t t = 0; t < COUNT(parts); t++) {
            const snw_vec3 points[] = {position_of(r.pose, (int32_t)random_below(&seed, (uint32_t)r.rig.count)),
                                       random_vector(&seed, 2), random_vector(&seed, 1e11f)};
            if (random_below(&seed, 2))
                targets[count++] =
                    (snw_body_target){part_of(&r, parts[t][0], parts[t][1]), points[random_below(&seed, COUNT(points))],
                                      (float)random_below(&seed, 3) / 2};
        }
#if defined(FE_INVALID) && !defined(__clang__)
        feclearexcept(FE_ALL_EXCEPT);
#endif
        solved += snw_ik_full_body(r.pose, &body, targets, count, trial % 4 ? 1 : 0.5f, NULL) == SNW_OK;
#if defined(FE_INVALID) && !defined(__clang__)
        if (fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW))
            fail_msg("trial %d raised an exception", trial);
#endif
        for (int32_t j = 0; j < r.rig.count; j++)
            assert_true(isfinite(snw_vec3_length(position_of(r.pose, j))));
    }
    assert_true(solved > 4500);
    free_reacher(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hand_reaches_low_high_far_across_and_behind_while_the_feet_stay),
        cmocka_unit_test(several_targets_are_met_at_once),
        cmocka_unit_test(the_trunk_stays_for_a_target_that_the_arm_reaches),
        cmocka_unit_test(targets_where_the_animation_has_the_joints_change_nothing),
        cmocka_unit_test(no_target_takes_a_joint_past_its_range),
        cmocka_unit_test(nothing_flips_as_a_target_sweeps_around_through_and_beyond_the_body),
        cmocka_unit_test(the_weight_blends_the_upper_body_in_joint_space_and_keeps_the_feet),
        cmocka_unit_test(a_target_of_no_weight_is_no_target),
        cmocka_unit_test(an_elbow_and_a_knee_point_at_their_targets),
        cmocka_unit_test(a_mirrored_body_reaches_as_its_reflection),
        cmocka_unit_test(a_foot_that_does_not_hang_from_its_shin_stays_on_it),
        cmocka_unit_test(what_cannot_be_solved_is_refused_with_a_reason),
        cmocka_unit_test(no_scale_length_or_missing_role_gives_an_exception_or_a_pose_that_is_not_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
