#include "support/retargeting.h"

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
        snw_clip_destroy(clip);
        snw_clip_destroy(marked);
    }
    snw_skeleton_destroy(b.skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(footfalls_are_found_in_place_and_travelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
