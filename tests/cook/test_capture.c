// Cleaning up a capture, which is made here from a known walk.
#include "support/retargeting.h"

#include "sinew/mocap.h"

enum { RATE = 50 };

// A calibration pose, a pause, and then a walk that sets off somewhere else, facing another way.
typedef struct take {
    float t_pose; // seconds of it, after which the body jumps to the walk...
    float easing; // ...or takes so long to get there
    float pause;  // in the walk's first pose
    float walking;
    snw_motion offset;
    const biped *walker;
} take;

static void pose_take(void *user, float seconds, snw_pose *out) {
    const take *t = user;
    if (seconds < t->t_pose)
        return;
    pose_walk(&(walk){t->walker, false}, fmaxf(seconds - t->t_pose - t->easing - t->pause, 0), out);
    for (int32_t j = 0; j < t->walker->count && seconds < t->t_pose + t->easing; j++) {
        snw_transform local = snw_pose_joint(out, j);
        float share = (seconds - t->t_pose) / t->easing;
        local.rotation = snw_quat_slerp(t->walker->joints[j].rest.rotation, local.rotation, share);
        local.translation = snw_vec3_lerp(t->walker->joints[j].rest.translation, local.translation, share);
        snw_pose_set_joint(out, j, local);
    }
    snw_transform hips = snw_pose_joint(out, 0), offset = snw_motion_transform(t->offset, SNW_Y_UP);
    hips.translation = snw_vec3_add(offset.translation, snw_quat_rotate(offset.rotation, hips.translation));
    hips.rotation = snw_quat_mul(offset.rotation, hips.rotation);
    snw_pose_set_joint(out, 0, hips);
}

static biped walker;

static snw_clip *make_take(take t) {
    static float times[10 * RATE];
    int32_t count = (int32_t)((t.t_pose + t.easing + t.pause + t.walking) * RATE + 1.5f);
    for (int32_t k = 0; k < count; k++)
        times[k] = (float)k / RATE;
    t.walker = &walker;
    snw_error error;
    snw_clip_desc desc = {
        .size = sizeof desc, .allocator = walker.style.allocator, .skeleton = walker.skeleton, .name = "take"};
    return expect_made(snw_clip_bake(&desc, times, count, pose_take, &t, &error), &error);
}

static float start_of(take t) {
    snw_clip *clip = make_take(t);
    float start = -1;
    expect_ok(snw_clip_find_start(clip, &start, NULL));
    snw_clip_destroy(clip);
    return start;
}

TEST(a_calibration_pose_is_found_whether_it_ends_in_a_jump_or_eases_out) {
    expect_near(start_of((take){.t_pose = 0.01f, .walking = 2}), 1.0 / RATE, 1e-5);
    expect_near(start_of((take){.t_pose = 0.49f, .walking = 2}), 0.5, 1e-5);
    expect_near(start_of((take){.t_pose = 1, .easing = 0.5f, .pause = 0.5f, .walking = 1}), 1.5, 0.05);
}

TEST(a_clip_without_one_loses_nothing) {
    expect_near(start_of((take){.walking = 2}), 0, 0);
    expect_near(start_of((take){.pause = 1, .walking = 1}), 0, 0);
    expect_near(start_of((take){.t_pose = 1.01f}), 0, 0);
}

TEST(the_best_loop_is_one_cycle_and_not_the_pause) {
    snw_clip *clip = make_take((take){.pause = 2, .walking = 3.3f, .offset = {{4, 0, 1}, 2}});
    float start = 0, end = 100;
    expect_ok(snw_clip_find_loop(clip, &start, &end, NULL));
    assert_true(start >= 2);
    expect_near(end - start, 1, 1e-4);

    start = 3.5f;
    end = 4.7f;
    expect_ok(snw_clip_find_loop(clip, &start, &end, NULL));
    assert_true(start >= 3.5f && end <= 4.7f);
    expect_near(end - start, 1, 1e-4);

    snw_error error;
    start = 0;
    end = 1.9f;
    assert_int_equal(snw_clip_find_loop(clip, &start, &end, &error), SNW_ERROR_DATA);
    expect_text(error.message, "\"take\" has no loop from 0 to 1.9 s");
    assert_true(start == 0 && end == 1.9f);
    start = NAN;
    assert_int_equal(snw_clip_find_loop(clip, &start, &end, NULL), SNW_ERROR_ARGUMENT);
    snw_clip_destroy(clip);
}

static void expect_placed_like(const snw_clip *clip, uint32_t placing, bool in_place) {
    snw_error error;
    snw_clip *placed = expect_made(snw_clip_place(clip, placing, &error), &error);
    snw_clip *wanted = make_walk(&walker, in_place);
    expect_same_motion(placed, wanted, 1, 0.004f);
    snw_clip_destroy(wanted);
    snw_clip_destroy(placed);
}

TEST(placing_undoes_any_offset) {
    snw_clip *clip = make_take((take){.walking = 2, .offset = {{4, -0.7f, 1}, 2.5f}});
    expect_placed_like(clip, SNW_PLACE_ON_FLOOR | SNW_PLACE_AT_ORIGIN, false);
    expect_placed_like(clip, SNW_PLACE_ON_FLOOR | SNW_PLACE_AT_ORIGIN | SNW_PLACE_IN_PLACE, true);

    snw_clip *lifted = snw_clip_place(clip, SNW_PLACE_ON_FLOOR, NULL);
    snw_vec3 before = place_at(clip, 0, 1);
    expect_point(place_at(lifted, 0, 1), before.x, 0.93f, before.z, 0.002);
    assert_null(snw_clip_place(clip, 8, NULL));
    snw_clip_destroy(lifted);
    snw_clip_destroy(clip);
}

TEST(placing_takes_root_motion_into_account) {
    snw_clip *clip = make_take((take){.walking = 2, .offset = {{0, 0.3f, 0}, -1}});
    snw_clip *rooted = snw_clip_extract_root_motion(clip, 0, 0, NULL);
    expect_placed_like(rooted, SNW_PLACE_ON_FLOOR | SNW_PLACE_AT_ORIGIN, false);
    snw_clip_destroy(rooted);
    snw_clip_destroy(clip);
}

TEST(each_allocation_may_fail) {
    counter memory;
    counter_start(&memory, 0);
    biped usual = walker;
    make_biped(&walker, (biped_style){.allocator = &memory.allocator});
    snw_clip *clip = make_take((take){.walking = 1.5f});
    long live = memory.live;
    for (bool is_done = false; !is_done;) {
        static long attempt;
        memory.fail_at = memory.made + ++attempt;
        float first, start = 0, end = 2;
        snw_error error = {0};
        snw_clip *placed = NULL;
        if (snw_clip_find_start(clip, &first, &error) == SNW_OK &&
            snw_clip_find_loop(clip, &start, &end, &error) == SNW_OK)
            placed = snw_clip_place(clip, SNW_PLACE_ON_FLOOR | SNW_PLACE_AT_ORIGIN, &error);
        is_done = placed != NULL;
        assert_true(is_done || error.status == SNW_ERROR_MEMORY);
        snw_clip_destroy(placed);
        assert_int_equal(memory.live, live);
    }
    snw_clip_destroy(clip);
    snw_skeleton_destroy(walker.skeleton);
    walker = usual;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_calibration_pose_is_found_whether_it_ends_in_a_jump_or_eases_out),
        cmocka_unit_test(a_clip_without_one_loses_nothing),
        cmocka_unit_test(the_best_loop_is_one_cycle_and_not_the_pause),
        cmocka_unit_test(placing_undoes_any_offset),
        cmocka_unit_test(placing_takes_root_motion_into_account),
        cmocka_unit_test(each_allocation_may_fail),
    };
    make_biped(&walker, (biped_style){.convention = UNREAL, .axes_seed = 5});
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    snw_skeleton_destroy(walker.skeleton);
    return failed;
}
