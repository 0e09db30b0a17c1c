#include "support/retargeting.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_feet_stay_put_on_other_legs),
        cmocka_unit_test(a_clip_on_its_own_rig_is_unchanged),
        cmocka_unit_test(each_failed_allocation_is_an_error_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
