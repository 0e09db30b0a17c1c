#include "support/retargeting.h"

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
        snw_clip_destroy(plain);
        snw_clip_destroy(rooted);
        snw_clip_destroy(clip);
        snw_clip_destroy(once);
        snw_clip_destroy(twice);
        snw_skeleton_destroy(b.skeleton);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirroring_exchanges_sides_and_undoes_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
