// An update's quick reading of a clip's root motion must agree with the clip's own.
#include "support/support.h"

#include "core/ticks.h"
#include "graph/root_path.h"
#include "pose/motion.h"

enum { KEYS = 31, PLACES = 47 };

// A second in which the root winds through most of a circle each way. `stagger` moves one key off its even place.
static snw_clip *create_winding_clip(snw_axes axes, float stagger) {
    snw_error error;
    const snw_joint root = {.name = "root", .parent = SNW_NONE, .rest = snw_transform_identity()};
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = &root, .joint_count = 1, .axes = axes), &error);
    expect_made(skeleton, &error);
    snw_root_key keys[KEYS];
    for (int32_t i = 0; i < KEYS; i++) {
        float t = (float)i / (KEYS - 1);
        keys[i] = (snw_root_key){t, {.translation = {t * t, snw_sin(3 * t), 1 - t}, .yaw = 5 * t * snw_sin(6 * t)}};
    }
    keys[KEYS / 2].time += stagger;
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = skeleton, .duration = 1, .root_keys = keys, .root_key_count = KEYS),
        &error);
    expect_made(clip, &error);
    snw_skeleton_destroy(skeleton);
    return clip;
}

static void expect_path_to_follow_clip(snw_axes axes, float stagger) {
    snw_clip *clip = create_winding_clip(axes, stagger);
    snw_arena arena = snw_arena_make(NULL);
    snw_root_path path = snw_make_root_path(clip, SNW_TICKS_PER_SECOND, &arena);
    assert_int_equal(path.keys != NULL, stagger == 0);
    assert_int_equal(arena.total, 0); // a second graph of the clip pays nothing for its keys
    for (int32_t i = 0; i <= PLACES; i++) {
        for (int32_t j = 0; j <= PLACES; j++) {
            double from = (double)i / PLACES;
            double to = (double)j / PLACES;
            snw_motion own = snw_motion_between(snw_clip_root_motion(clip, (float)from),
                                                snw_clip_root_motion(clip, (float)to), axes);
            snw_motion sum = {.translation = {1, 2, 3}, .yaw = 4};
            snw_add_path_motion(&sum, &path, from * SNW_TICKS_PER_SECOND, to * SNW_TICKS_PER_SECOND, 0.5f);
            snw_vec3 half = snw_vec3_scale(own.translation, 0.5f);
            expect_point(sum.translation, 1 + half.x, 2 + half.y, 3 + half.z, 3e-6);
            expect_near(sum.yaw, 4 + own.yaw / 2, 3e-6);
        }
    }
    snw_arena_free(&arena);
    snw_clip_destroy(clip);
}

TEST(even_keys_give_the_motion_that_a_search_does) {
    expect_path_to_follow_clip(SNW_Y_UP, 0);
    expect_path_to_follow_clip(SNW_Z_UP, 0);
}

TEST(uneven_keys_are_searched) {
    expect_path_to_follow_clip(SNW_Y_UP, 0.01f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(even_keys_give_the_motion_that_a_search_does),
        cmocka_unit_test(uneven_keys_are_searched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
