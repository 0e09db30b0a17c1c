#include "support/poses.h"

TEST(a_mask_covers_descendants_and_feathers) {
    snw_skeleton *body = make_body(NULL);
    const snw_mask_entry entries[] = {{"Spine", 0.4f, 0}, {"rig:Arm", 1, 3}};
    snw_mask *mask =
        snw_mask_create(SNW_DESC(snw_mask_desc, .skeleton = body, .entries = entries, .entry_count = 2), NULL);
    const float want[BODY_JOINTS] = {[SPINE] = 0.4f, [HEAD] = 0.4f, [ARM] = 0.6f, [FOREARM] = 0.8f, [HAND] = 1};
    for (int32_t j = 0; j < BODY_JOINTS; j++)
        expect_near(snw_mask_weight(mask, j), want[j], 1e-6);
    snw_pose *pose = snw_pose_create(body, NULL), *other = posed(body, HEAD, snw_quat_identity(), 1);
    expect_ok(snw_pose_lerp(pose, other, 0.5f, mask));
    expect_point(position_of(pose, HEAD), 0.2f, 1.6f, 0, 1e-6);
    snw_error error;
    assert_null(snw_mask_create(
        SNW_DESC(snw_mask_desc, .skeleton = body, .entries = &(snw_mask_entry){"Spien", 1, 0}, .entry_count = 1),
        &error));
    expect_text(error.message, "did you mean \"Spine\"?");
    snw_pose_destroy(pose);
    snw_pose_destroy(other);
    snw_mask_destroy(mask);
    snw_skeleton_destroy(body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mask_covers_descendants_and_feathers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
