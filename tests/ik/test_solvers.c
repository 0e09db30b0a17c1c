// What holds for every solver.
#include "ik/figures.h"

#include <fenv.h>

TEST(bones_of_no_length_stay_finite) {
    uint64_t seed = 5;
    snw_pose *pose = make_chain(&seed, 0);
    snw_spring_state states[LINKS] = {0};
    for (int i = 0; i < 2; i++) {
        snw_vec3 target = {(float)i, 0, 0};
        expect_ok(snw_ik_two_bone(pose, &(snw_two_bone){.root = 1, .middle = 2, .end = 3, .softness = 1}, target, 1));
        expect_ok(snw_ik_aim(pose, &(snw_aim){.root = 1, .tip = 3}, target, 1));
        expect_ok(snw_ik_chain(pose, &(snw_chain){.root = 1, .tip = 5}, target, 1));
        expect_ok(snw_spring_update(pose, &(snw_spring){.root = 1, .tip = 5}, NULL, 0.1f, states, 1));
        expect_point(position_of(pose, LINKS - 1), 0, 0, 0, 0);
    }
    snw_pose_destroy(pose);
}

TEST(what_is_not_a_chain_is_refused_by_name) {
    snw_pose *pose = body_pose();
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_pose_skeleton(pose));
    snw_error error;
    assert_int_equal(snw_ik_check_chain(snw_pose_skeleton(pose), (int32_t[]){ARM, SHIN, FOOT}, 3, &error),
                     SNW_ERROR_ARGUMENT);
    expect_text(error.message, rig->joints[ARM].name);
    expect_text(error.message, rig->joints[SHIN].name);
    assert_int_not_equal(
        snw_ik_two_bone(pose, &(snw_two_bone){.root = ARM, .middle = SHIN, .end = FOOT}, (snw_vec3){0}, 1), SNW_OK);
    assert_int_not_equal(snw_ik_chain(pose, &(snw_chain){.root = ARM, .tip = 99}, (snw_vec3){0}, 1), SNW_OK);
    assert_int_not_equal(snw_ik_aim(pose, &(snw_aim){.root = ARM, .tip = HAND}, (snw_vec3){NAN, 0, 0}, 1), SNW_OK);
    expect_point(position_of(pose, HAND), 0.8f, 1.5f, 0, 1e-6);
    snw_pose_destroy(pose);
}

// A trap is taken where one of these flags would be raised. WebAssembly has neither, and Clang raises them at will
// unless it is given -ftrapping-math, which no macro tells.
#if defined(FE_INVALID) && !defined(__clang__)
#define CLEAR_EXCEPTIONS() feclearexcept(FE_ALL_EXCEPT)
#define RAISED_EXCEPTIONS() fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)
#else
#define CLEAR_EXCEPTIONS() (void)0
#define RAISED_EXCEPTIONS() 0
#endif

static void expect_no_exception(const char *solver, int trial) {
    if (RAISED_EXCEPTIONS())
        fail_msg("%s raised exceptions %#x in trial %d", solver, (unsigned)RAISED_EXCEPTIONS(), trial);
}

// Nothing, next to nothing, or 1.
static float random_size(uint64_t *seed) {
    const float sizes[] = {0, 0, 1e-38f, 1e-30f, 1e-19f, 1e-12f, 1e-8f, 1e-4f, -1, 1, 1, 1};
    return sizes[random_below(seed, COUNT(sizes))];
}

static void shrink_a_joint(snw_pose *pose, uint64_t *seed) {
    int32_t joint = (int32_t)random_below(seed, TOE + 1);
    snw_transform local = snw_pose_joint(pose, joint);
    float size = random_size(seed);
    uint32_t way = random_below(seed, 4);
    if (way == 0)
        local.translation = snw_vec3_scale(local.translation, size);
    else if (way == 1)
        local.scale.y = size;
    else
        local.scale = snw_vec3_make(size, size, size);
    if (random_below(seed, 2))
        local.rotation = random_rotation(seed, 3);
    snw_pose_set_joint(pose, joint, local);
}

// Makes a pose the rest pose of a new skeleton.
static snw_pose *take_as_rest(snw_pose *pose) {
    snw_joint joints[FIGURE_JOINTS];
    for (int32_t j = 0; j < FIGURE_JOINTS; j++) {
        joints[j] = snw_skeleton_data(snw_pose_skeleton(pose))->joints[j];
        joints[j].rest = snw_pose_joint(pose, j);
    }
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = FIGURE_JOINTS), NULL);
    snw_pose_destroy(pose);
    pose = snw_pose_create(skeleton, NULL);
    snw_skeleton_destroy(skeleton);
    return pose;
}

// The arm, from the chest, stands in for a long leg.
static void plant_creature(snw_pose *pose, const snw_matrix *world, float setting, float dt, snw_foot_state feet[3],
                           snw_lean_state *lean, float weight) {
    const int32_t joints[] = {
        CHEST, SHOULDER, ELBOW, PALM, HIP, KNEE, HOCK, TOE, HIP + SIDE_JOINTS, KNEE + SIDE_JOINTS, HOCK + SIDE_JOINTS};
    const int32_t counts[] = {4, 4, 3};
    const float soles[] = {setting, 0, 0.1f};
    const snw_creature_desc *creature =
        SNW_DESC(snw_creature_desc, .pelvis = WAIST, .joints = joints, .leg_joint_counts = counts,
                 .leg_count = COUNT(counts), .sole_heights = weight < 1 ? soles : NULL, .align = weight);
    snw_ground_probe probes[COUNT(counts)];
    expect_ok(snw_creature_probe(pose, creature, world, feet, lean, probes, NULL));
    for (int i = 0; i < COUNT(probes); i++) {
        probes[i].hit = i > 0 || dt > 0;
        probes[i].point = snw_vec3_make(0, 0.1f * setting * (float)i, 0);
        probes[i].normal = snw_vec3_make(setting, (float)i, 0);
    }
    expect_ok(snw_creature_plant(pose, creature, world, probes, NULL, dt, feet, lean, weight, NULL));
}

TEST(no_scale_length_or_step_raises_a_floating_point_exception) {
    uint64_t seed = 6;
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        snw_pose *pose = figure_pose((figure_style){.has_no_toes = trial % 2});
        if (trial % 3 == 0) {
            shrink_a_joint(pose, &seed);
            pose = take_as_rest(pose);
        }
        snw_spring_state bones[3] = {0};
        snw_foot_state feet[2] = {0};
        snw_foot_state paws[3] = {0};
        snw_lean_state lean = {0};
        CLEAR_EXCEPTIONS();
        for (int frame = 0; frame < 6; frame++) {
            snw_pose_reset(pose);
            for (uint32_t count = random_below(&seed, 4); count > 0; count--)
                shrink_a_joint(pose, &seed);
            const snw_vec3 targets[] = {position_of(pose, SHOULDER), position_of(pose, FACE), random_vector(&seed, 2),
                                        random_vector(&seed, 1e11f)};
            snw_vec3 target = targets[random_below(&seed, COUNT(targets))];
            float setting = fabsf(random_size(&seed)), dt = fabsf(random_size(&seed)) / 60, size = random_size(&seed);
            float weight = frame % 2 ? 1 : 0.5f;
            snw_matrix world = snw_matrix_from_transform(
                (snw_transform){random_vector(&seed, 0.02f), {0, 0, 0, 1}, {size, size, size}});
            const snw_matrix *placement = trial % 4 ? NULL : &world;
            snw_two_bone arm = {SHOULDER, ELBOW, PALM, frame % 2, true, .pole = target, .softness = setting};
            expect_ok(snw_ik_two_bone(pose, &arm, target, weight));
            expect_no_exception("two bones", trial);
            snw_aim aim = {CHEST, FACE, .offset = {0, 0, setting}, .max_angle = setting};
            expect_ok(snw_ik_aim(pose, &aim, target, weight));
            expect_no_exception("an aim", trial);
            snw_joint_limit limit = {.swing = setting};
            expect_ok(snw_ik_chain(pose, &(snw_chain){CHEST, PALM, &limit, 1, 6}, target, weight));
            expect_no_exception("a chain", trial);
            snw_spring spring = {CHEST, PALM, .frequency = setting, .gravity = target};
            expect_ok(snw_spring_update(pose, &spring, placement, dt, bones, weight));
            expect_no_exception("a spring", trial);
            plant_figure(pose, placement, 0.1f * setting, dt, feet);
            expect_no_exception("planting", trial);
            plant_creature(pose, placement, setting, dt, paws, &lean, weight);
            expect_no_exception("a creature", trial);
            for (int32_t j = 0; j < FIGURE_JOINTS; j++)
                assert_true(isfinite(snw_vec3_length(position_of(pose, j))));
        }
        snw_pose_destroy(pose);
    }
}

TEST(a_hidden_limb_asks_nothing_of_the_body_and_comes_back_at_rest) {
    snw_pose *pose = figure_pose((figure_style){0});
    snw_spring_state bones[2] = {0};
    snw_foot_state feet[2] = {0};
    for (int frame = 0; frame < 10; frame++) {
        float size = frame < 9 ? 0 : 1;
        snw_pose_reset(pose);
        set_scale(pose, CHEST, snw_vec3_make(size, size, size));
        set_scale(pose, HIP, snw_vec3_make(size, size, size));
        expect_ok(snw_spring_update(pose, &(snw_spring){.root = SHOULDER, .tip = PALM}, NULL, 0.02f, bones, 1));
        plant_figure(pose, NULL, 0.1f, 0.02f, feet);
        expect_point(position_of(pose, WAIST), 0, 1.1f, 0, 1e-4);
    }
    expect_point(position_of(pose, PALM), 0.76f, 1.6f, 0, 1e-4);
    expect_point(position_of(pose, HOCK), 0.1f, 0.18f, 0, 1e-4);
    snw_pose_destroy(pose);
}

TEST(shifting_the_origin_changes_no_pose) {
    snw_pose *poses[2] = {figure_pose((figure_style){0}), figure_pose((figure_style){0})};
    snw_spring_state bones[2][2] = {0};
    snw_foot_state feet[2][2] = {0};
    snw_vec3 origins[2] = {{0}};
    for (int frame = 0; frame < 90; frame++) {
        if (frame == 20) {
            origins[1] = snw_vec3_make(-8, 4, 16);
            expect_ok(snw_spring_shift_origin(bones[1], 2, origins[1]));
            expect_ok(snw_feet_shift_origin(feet[1], 2, origins[1]));
        }
        for (int i = 0; i < 2; i++) {
            snw_matrix world = placed_at(origins[i].x, origins[i].y, origins[i].z + 0.004f * (float)frame);
            stand_at(poses[i], 0.99f);
            expect_ok(
                snw_spring_update(poses[i], &(snw_spring){.root = SHOULDER, .tip = PALM}, &world, 0.02f, bones[i], 1));
            plant_figure(poses[i], &world, origins[i].y - 0.1f, 0.02f, feet[i]);
        }
        for (int32_t j = 0; j < FIGURE_JOINTS; j++)
            expect_near(snw_vec3_distance(position_of(poses[0], j), position_of(poses[1], j)), 0, 1e-3);
    }
    assert_int_equal(snw_spring_shift_origin(bones[0], 2, snw_vec3_make(INFINITY, 0, 0)), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_feet_shift_origin(NULL, 2, origins[0]), SNW_ERROR_ARGUMENT);
    snw_pose_destroy(poses[0]);
    snw_pose_destroy(poses[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bones_of_no_length_stay_finite),
        cmocka_unit_test(what_is_not_a_chain_is_refused_by_name),
        cmocka_unit_test(no_scale_length_or_step_raises_a_floating_point_exception),
        cmocka_unit_test(a_hidden_limb_asks_nothing_of_the_body_and_comes_back_at_rest),
        cmocka_unit_test(shifting_the_origin_changes_no_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
