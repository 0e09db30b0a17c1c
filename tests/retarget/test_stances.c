// Captures whose zero pose is no stance, or whose axes are not the usual ones.
#include "support/retargeting.h"

// A walk as some capture system would write it.
typedef struct capture {
    biped walker;
    snw_clip *walk;
    snw_quat motion_turn; // from the usual axes to the file's
    snw_vec3 offset;      // of the motion, after that
    snw_skeleton *skeleton;
    snw_clip *clip;
    snw_pose *scratch;
} capture;

typedef struct capture_style {
    int convention;
    bool has_no_stance; // every joint's rotation is lost from its rest pose, so the bones point anywhere
    snw_quat rest_turn, motion_turn;
    snw_vec3 offset;
} capture_style;

static void pose_capture(void *user, float seconds, snw_pose *out) {
    capture *c = user;
    snw_clip_sample(c->walk, seconds, c->scratch);
    for (int32_t j = 0; j < c->walker.count; j++) {
        snw_transform local = snw_pose_joint(c->scratch, j);
        if (j == 0) {
            local.translation = snw_vec3_add(snw_quat_rotate(c->motion_turn, local.translation), c->offset);
            local.rotation = snw_quat_mul(c->motion_turn, local.rotation);
        }
        snw_pose_set_joint(out, j, local);
    }
}

static void make_capture(capture *c, capture_style style) {
    make_biped(&c->walker, (biped_style){.convention = style.convention, .axes_seed = 11});
    c->walk = make_walk(&c->walker, false);
    c->motion_turn = style.motion_turn;
    c->offset = style.offset;
    c->scratch = snw_pose_create(c->walker.skeleton, NULL);
    snw_joint joints[40];
    for (int32_t j = 0; j < c->walker.count; j++) {
        joints[j] = c->walker.joints[j];
        if (style.has_no_stance)
            joints[j].rest.rotation = snw_quat_identity();
    }
    joints[0].rest.translation = snw_quat_rotate(style.rest_turn, joints[0].rest.translation);
    joints[0].rest.rotation = snw_quat_mul(style.rest_turn, joints[0].rest.rotation);
    c->skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = c->walker.count), NULL);
    float times[51];
    for (int k = 0; k < COUNT(times); k++)
        times[k] = (float)k / 50;
    c->clip =
        snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = c->skeleton), times, COUNT(times), pose_capture, c, NULL);
    assert_non_null(c->clip);
}

static void destroy_capture(capture *c) {
    snw_pose_destroy(c->scratch);
    snw_clip_destroy(c->walk);
    snw_clip_destroy(c->clip);
    snw_skeleton_destroy(c->skeleton);
    snw_skeleton_destroy(c->walker.skeleton);
}

static snw_vec3 step_at(const snw_clip *clip, int32_t from, int32_t to, float seconds) {
    return snw_vec3_normalize(snw_vec3_sub(place_at(clip, to, seconds), place_at(clip, from, seconds)));
}

// The result must be the plain walk, turned by `result_turn`. The first message must have `said`, or be none if NULL.
static void expect_walk(capture_style style, snw_retarget_desc desc, snw_quat result_turn, const char *said) {
    capture c;
    biped target;
    make_capture(&c, style);
    make_biped(&target, (biped_style){.convention = UNREAL});
    desc.size = sizeof desc;
    desc.report = snw_report_create(NULL, NULL);
    desc.contacts = SNW_CONTACTS_IGNORE;
    snw_error error;
    snw_clip *result = expect_made(snw_clip_retarget(c.clip, target.skeleton, &desc, &error), &error);
    if (said)
        expect_text(snw_report_message(desc.report, 0), said);
    else
        assert_int_equal(snw_report_count(desc.report), 0);
    // A leg, the back, and the line of the shoulders.
    static const int lines[][4] = {{0, THIGH, 0, CALF}, {0, PELVIS, 0, NECK}, {0, UPPER_ARM, 1, UPPER_ARM}};
    for (int i = 0; i < 10 * COUNT(lines); i++) {
        const int *line = lines[i % COUNT(lines)];
        float seconds = (float)i / 30;
        snw_vec3 wanted = step_at(c.walk, c.walker.parts[line[0]][line[1]], c.walker.parts[line[2]][line[3]], seconds);
        snw_vec3 got = step_at(result, target.parts[line[0]][line[1]], target.parts[line[2]][line[3]], seconds);
        expect_near(snw_vec3_distance(snw_quat_rotate(result_turn, wanted), got), 0, 0.05);
    }
    snw_report_destroy(desc.report);
    snw_clip_destroy(result);
    snw_skeleton_destroy(target.skeleton);
    destroy_capture(&c);
}

#define NO_TURN snw_quat_identity()
#define Z_UP turn('x', 90)

TEST(a_stance_is_found_among_the_frames) {
    expect_walk((capture_style){.has_no_stance = true, .rest_turn = NO_TURN, .motion_turn = NO_TURN},
                (snw_retarget_desc){0}, NO_TURN, "it is measured in its frame at");
    expect_walk((capture_style){.has_no_stance = true, .rest_turn = NO_TURN, .motion_turn = turn('y', 90)},
                (snw_retarget_desc){0}, NO_TURN, "to have +y up and to face +x");
}

TEST(the_up_axis_is_detected_and_said) {
    const char *said = "to have +z up and to face -y";
    expect_walk((capture_style){.rest_turn = Z_UP, .motion_turn = Z_UP}, (snw_retarget_desc){0}, NO_TURN, said);
    expect_walk((capture_style){.rest_turn = NO_TURN, .motion_turn = Z_UP}, (snw_retarget_desc){0}, NO_TURN, said);
    expect_walk((capture_style){.has_no_stance = true, .rest_turn = NO_TURN, .motion_turn = Z_UP},
                (snw_retarget_desc){0}, NO_TURN, said);
    expect_walk((capture_style){.convention = NAMELESS, .rest_turn = Z_UP, .motion_turn = Z_UP}, (snw_retarget_desc){0},
                NO_TURN, said);
    // A rest pose along another axis says nothing of the way that the motion faces.
    expect_walk((capture_style){.rest_turn = NO_TURN, .motion_turn = snw_quat_mul(Z_UP, turn('y', 180))},
                (snw_retarget_desc){0}, NO_TURN, "to have +z up and to face +y");
}

TEST(options_override_what_is_detected) {
    const capture_style z_up = {.rest_turn = Z_UP, .motion_turn = Z_UP};
    expect_walk(z_up, (snw_retarget_desc){.source_up = {0, 0, 1}}, NO_TURN, NULL);
    expect_walk(z_up, (snw_retarget_desc){.source_up = {0, 0, 1}, .source_front = {0, 1, 0}}, turn('y', 180), NULL);
    expect_walk(z_up, (snw_retarget_desc){.source_up = {0, 1, 0}}, Z_UP, NULL);

    capture c;
    make_capture(&c, z_up);
    snw_error error;
    assert_null(
        snw_clip_retarget(c.clip, c.walker.skeleton, SNW_DESC(snw_retarget_desc, .source_front = {0, 0, -1}), &error));
    expect_text(error.message, "cannot face -z, as its up is +z");
    assert_null(
        snw_clip_retarget(c.clip, c.walker.skeleton, SNW_DESC(snw_retarget_desc, .source_up = {1, 1, 0}), &error));
    expect_text(error.message, "along an axis");
    destroy_capture(&c);
}

TEST(one_who_only_lies_keeps_lying) {
    snw_quat on_back = turn('x', -90);
    expect_walk((capture_style){.rest_turn = NO_TURN, .motion_turn = on_back, .offset = {0, 0.2f, 0.9f}},
                (snw_retarget_desc){0}, on_back, NULL);
    expect_walk(
        (capture_style){.has_no_stance = true, .rest_turn = NO_TURN, .motion_turn = on_back, .offset = {0, 0.2f, 0.9f}},
        (snw_retarget_desc){0}, on_back, "it is measured in its frame at");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stance_is_found_among_the_frames),
        cmocka_unit_test(the_up_axis_is_detected_and_said),
        cmocka_unit_test(options_override_what_is_detected),
        cmocka_unit_test(one_who_only_lies_keeps_lying),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
