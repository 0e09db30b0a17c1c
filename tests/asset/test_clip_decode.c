#include "support/support.h"

#include "asset/clip.h"
#include "pose/pose.h"

TEST(a_step_stays_a_step_and_times_are_clamped) {
    snw_skeleton *body = make_body(NULL);
    const snw_track track = {.kind = SNW_TRACK_TRANSLATION,
                             .interpolation = SNW_STEP,
                             .target = HIPS,
                             .key_count = 3,
                             .times = (const float[]){0, 0.37f, 1},
                             .values = (const float[]){0, 1, 0, 2, 1, 0, 3, 1, 0}};
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = body, .tracks = &track, .track_count = 1), NULL);
    snw_pose *pose = snw_pose_create(body, NULL);
    const float times[] = {-1, 0.36999f, 0.37f, 0.99999f, 5};
    const float xs[] = {0, 0, 2, 2, 3};
    for (int i = 0; i < COUNT(times); i++) {
        snw_clip_sample(clip, times[i], pose);
        expect_point(position_of(pose, HIPS), xs[i], 1, 0, 1e-6);
    }
    assert_int_equal(snw_clip_sample(clip, NAN, pose), SNW_ERROR_ARGUMENT);
    snw_pose_destroy(pose);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(body);
}

// The sampler finds a block only by reading all those before it, so a part that snw_clip_add_parts missed would spoil
// every group after it.
TEST(the_parts_that_a_clip_reports_are_enough_to_decode_it) {
    enum { JOINTS = 30, GROUPS = 4 };
    uint64_t seed = 7;
    snw_skeleton *skeleton = make_random_skeleton(&seed, JOINTS, SNW_KERNELS_BEST);
    assert_int_equal(skeleton->group_count, GROUPS);
    const float times[] = {0, 0.5f, 1};
    const float vectors[] = {1, 1, 1, 1.2f, 1.1f, 0.8f, 0.9f, 1, 1.3f};
    const snw_quat rotations[] = {turn('x', 10), turn('y', 30), turn('z', -20)};
    const int16_t *ranked = skeleton->ranked_joints;
    snw_track tracks[] = {
        {.kind = SNW_TRACK_SCALE, .target = ranked[0], .values = vectors},
        {.kind = SNW_TRACK_TRANSLATION, .target = ranked[SNW_LANES], .values = vectors},
        // A step stays off the grid, with keys of its own.
        {.kind = SNW_TRACK_TRANSLATION, .interpolation = SNW_STEP, .target = ranked[2 * SNW_LANES], .values = vectors},
        {.kind = SNW_TRACK_ROTATION, .target = ranked[3 * SNW_LANES], .values = &rotations[0].x},
    };
    for (int i = 0; i < COUNT(tracks); i++) {
        tracks[i].times = times;
        tracks[i].key_count = COUNT(times);
    }
    snw_error error;
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = skeleton, .tracks = tracks, .track_count = COUNT(tracks)), &error);
    expect_made(clip, &error);
    assert_true(clip->keyed_count > 0);

    uint8_t parts[GROUPS] = {0};
    snw_clip_add_parts(clip, parts);
    const uint8_t expected[GROUPS] = {SNW_PART_SCALE, SNW_PART_TRANSLATION, SNW_PART_TRANSLATION, 0};
    assert_memory_equal(parts, expected, sizeof parts);

    snw_joint_set joint_set = skeleton->everything;
    joint_set.parts = parts;
    snw_pose *whole = snw_pose_create(skeleton, NULL);
    snw_pose *narrow = snw_pose_create(skeleton, NULL);
    expect_ok(snw_clip_sample(clip, 0.75f, whole));
    memset(narrow->groups, 0, GROUPS * sizeof(snw_group));
    snw_clip_decode(clip, NULL, 0.75, skeleton->kernels, &joint_set, narrow);
    snw_pose_complete(narrow, &joint_set);
    assert_memory_equal(narrow->groups, whole->groups, GROUPS * sizeof(snw_group));
    snw_pose_destroy(narrow);
    snw_pose_destroy(whole);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(skeleton);
}

enum { SHAKEN_JOINTS = 40, SHAKEN_KEYS = 150 };

// Group by group: fast turns, slow turns with long steps, slow turns with scales, one pose, and nothing.
static void bake_shake(__attribute__((unused)) void *user, float seconds, snw_pose *out) {
    uint64_t seed = 3;
    for (int32_t rank = 0; rank < 4 * SNW_LANES; rank++) {
        int32_t group = rank / SNW_LANES;
        int32_t joint = snw_pose_skeleton(out)->ranked_joints[rank];
        float wave = group == 3 ? 1 : snw_sin(seconds * (group == 0 ? 20.0f : 0.5f));
        snw_transform local = snw_pose_joint(out, joint);
        local.rotation = snw_quat_from_vector(snw_vec3_scale(random_vector(&seed, 0.5f), wave));
        if (group % 2 == 1)
            local.translation = snw_vec3_scale(random_vector(&seed, group == 1 ? 30.0f : 0.1f), wave);
        if (group >= 2)
            local.scale = snw_vec3_scale(local.scale, 1 + 0.2f * wave);
        snw_pose_set_joint(out, joint, local);
    }
}

static void expect_every_kind_of_block(const snw_clip *clip) {
    const uint8_t *kinds = snw_segment_kinds(snw_clip_segment(clip, 0));
    unsigned seen = 0;
    for (int32_t g = 0; g < clip->info.skeleton->group_count; g++)
        for (int part = 0; part < SNW_GROUP_BLOCKS; part++)
            seen |= 1U << snw_kind_of_block(kinds[g], (snw_block_part)part);
    assert_int_equal(seen, 0xF);
    assert_true((kinds[0] & SNW_KINDS_ARC) && !(kinds[2] & SNW_KINDS_ARC));
}

TEST(an_expanded_clip_samples_to_the_same_bits_on_every_kernel_set) {
    float times[SHAKEN_KEYS];
    for (int k = 0; k < SHAKEN_KEYS; k++)
        times[k] = (float)k / 30;
    for (snw_kernel_set set = SNW_KERNELS_PLAIN; set <= SNW_KERNELS_WASM; set++) {
        if (!snw_kernel_set_name(set))
            continue;
        uint64_t seed = 7;
        snw_error error;
        snw_skeleton *skeleton = make_random_skeleton(&seed, SHAKEN_JOINTS, set);
        snw_clip *clip = expect_made(
            snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = skeleton), times, SHAKEN_KEYS, bake_shake, NULL, &error),
            &error);
        expect_every_kind_of_block(clip);
        snw_arena arena = snw_arena_make(NULL);
        const snw_expanded_segment *expanded = snw_expand_clip(clip, &arena);
        snw_pose *want = snw_pose_create(skeleton, NULL);
        snw_pose *got = snw_pose_create(skeleton, NULL);
        for (int step = 0; step <= 400; step++) {
            double seconds = clip->grid.duration * step / 400;
            snw_clip_decode(clip, NULL, seconds, skeleton->kernels, &skeleton->everything, want);
            snw_clip_decode(clip, expanded, seconds, skeleton->kernels, &skeleton->everything, got);
            assert_memory_equal(got->groups, want->groups, (size_t)skeleton->group_count * sizeof(snw_group));
        }
        snw_pose_destroy(got);
        snw_pose_destroy(want);
        snw_arena_free(&arena);
        snw_clip_destroy(clip);
        snw_skeleton_destroy(skeleton);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_stays_a_step_and_times_are_clamped),
        cmocka_unit_test(the_parts_that_a_clip_reports_are_enough_to_decode_it),
        cmocka_unit_test(an_expanded_clip_samples_to_the_same_bits_on_every_kernel_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
