#include "support/support.h"

#include "sinew/limits.h"

enum { MOST_JOINTS = 40, MOST_KEYS = 150 };

typedef struct source {
    snw_track tracks[3 * MOST_JOINTS + 1];
    int32_t count;
    float times[3 * MOST_JOINTS + 1][MOST_KEYS], values[3 * MOST_JOINTS + 1][MOST_KEYS * 12];
} source;

static void add_random_track(uint64_t *seed, source *s, const snw_transform *rest, snw_track_kind kind, int32_t target,
                             float rate, bool is_irregular) {
    float *times = s->times[s->count], *values = s->values[s->count];
    snw_track *track = &s->tracks[s->count++];
    *track = (snw_track){kind,  is_irregular ? (snw_interpolation)random_below(seed, 3) : SNW_LINEAR, target, 0, times,
                         values};
    size_t width = kind == SNW_TRACK_ROTATION  ? 4
                   : kind == SNW_TRACK_CHANNEL ? 1
                                               : 3,
           parts = track->interpolation == SNW_CUBIC ? 3 : 1;
    snw_transform now = *rest;
    snw_quat spin = random_rotation(seed, random_below(seed, 8) ? 0.1f : 0.9f);
    for (float time = 0; track->key_count < MOST_KEYS && time <= 2.0001f; track->key_count++) {
        times[track->key_count] = time;
        time = is_irregular ? time + random_between(seed, 0.02f, 0.5f) : (float)(track->key_count + 1) / rate;
        now.rotation = snw_quat_normalize(snw_quat_mul(snw_quat_mul(now.rotation, spin), random_rotation(seed, 0.05f)));
        now.translation = snw_vec3_add(now.translation, random_vector(seed, 0.01f));
        now.scale = snw_vec3_add(now.scale, random_vector(seed, 0.01f));
        for (size_t i = 0; i < width * parts; i++)
            values[i] = random_between(seed, -0.3f, 0.3f);
        if (kind != SNW_TRACK_CHANNEL)
            memcpy(values + (parts == 3 ? width : 0),
                   kind == SNW_TRACK_ROTATION ? (void *)&now.rotation
                   : kind == SNW_TRACK_SCALE  ? (void *)&now.scale
                                              : (void *)&now.translation,
                   width * sizeof(float));
        values += width * parts;
    }
}

static void sample_source(const source *s, float seconds, snw_pose *pose) {
    snw_pose_reset(pose);
    for (const snw_track *track = s->tracks; track < s->tracks + s->count; track++) {
        float v[4];
        snw_track_sample(track, seconds, v);
        snw_transform local = snw_pose_joint(pose, track->target);
        if (track->kind == SNW_TRACK_CHANNEL)
            snw_pose_set_channel(pose, track->target, v[0]);
        else if (track->kind == SNW_TRACK_ROTATION)
            local.rotation = (snw_quat){v[0], v[1], v[2], v[3]};
        else
            *(track->kind == SNW_TRACK_SCALE ? &local.scale : &local.translation) = (snw_vec3){v[0], v[1], v[2]};
        snw_pose_set_joint(pose, track->target, local);
    }
}

// The farthest that a point at each bind's radius has moved, over its six axes.
static void expect_within(const snw_clip *clip, const source *s, float seconds, float bound, snw_pose *got,
                          snw_pose *want) {
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_clip_data(clip)->skeleton);
    snw_matrix a[MOST_JOINTS], b[MOST_JOINTS];
    expect_ok(snw_clip_sample(clip, seconds, got));
    sample_source(s, seconds, want);
    snw_pose_model_matrices(got, a);
    snw_pose_model_matrices(want, b);
    for (const snw_bind *bind = rig->binds; bind < rig->binds + rig->bind_count; bind++) {
        for (int axis = 0; axis < 6; axis++) {
            float r = axis % 2 ? bind->radius : -bind->radius;
            snw_vec3 point = {axis / 2 == 0 ? r : 0, axis / 2 == 1 ? r : 0, axis / 2 == 2 ? r : 0};
            expect_near(
                snw_vec3_distance(snw_matrix_point(&a[bind->joint], point), snw_matrix_point(&b[bind->joint], point)),
                0, bound);
        }
    }
    expect_near(snw_pose_channels(got)[0], snw_pose_channels(want)[0], 0.001);
}

TEST(random_clips_keep_their_bound_at_and_between_keys) {
    static source s;
    for (uint64_t round = 0; round < 36; round++) {
        uint64_t seed = round;
        snw_skeleton *skeleton =
            make_random_skeleton(&seed, 1 + (int32_t)random_below(&seed, MOST_JOINTS), SNW_KERNELS_BEST);
        const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
        float rate = (const float[]){24, 30, 60}[round % 3],
              precision = (const float[]){1e-4f, 1e-3f, 1e-4f, 5e-5f}[round % 4];
        s.count = 0;
        for (int32_t i = 0; i < 3 * rig->joint_count; i++)
            if (random_below(&seed, i % 3 == SNW_TRACK_ROTATION ? 2 : 6) == 0)
                add_random_track(&seed, &s, &rig->joints[i / 3].rest, (snw_track_kind)(i % 3), i / 3, rate,
                                 round % 2 && random_below(&seed, 4) == 0);
        add_random_track(&seed, &s, &rig->joints[0].rest, SNW_TRACK_CHANNEL, 0, rate, true);
        snw_error error;
        snw_clip *clip =
            expect_made(snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = skeleton, .tracks = s.tracks,
                                                 .track_count = s.count, .duration = 2, .precision = precision),
                                        &error),
                        &error);
        assert_true(snw_clip_data(clip)->precision == precision && snw_clip_data(clip)->error <= precision);
        snw_pose *got = snw_pose_create(skeleton, NULL), *want = snw_pose_create(skeleton, NULL);
        for (int32_t t = 0; t < s.count; t += 5)
            for (int32_t k = 0; k < s.tracks[t].key_count && s.tracks[t].kind != SNW_TRACK_CHANNEL; k++)
                expect_within(clip, &s, fminf(s.tracks[t].times[k], 2), precision, got, want);
        for (int i = 0; i < 200; i++)
            expect_within(clip, &s, random_between(&seed, 0, 2), 5 * precision, got, want);
        snw_pose_destroy(got), snw_pose_destroy(want), snw_clip_destroy(clip), snw_skeleton_destroy(skeleton);
    }
}

TEST(a_step_stays_a_step_and_times_are_clamped) {
    snw_skeleton *body = make_body(NULL);
    const snw_track track = {SNW_TRACK_TRANSLATION,
                             SNW_STEP,
                             HIPS,
                             3,
                             (const float[]){0, 0.37f, 1},
                             (const float[]){0, 1, 0, 2, 1, 0, 3, 1, 0}};
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = body, .tracks = &track, .track_count = 1), NULL);
    snw_pose *pose = snw_pose_create(body, NULL);
    const float times[] = {-1, 0.36999f, 0.37f, 0.99999f, 5}, xs[] = {0, 0, 2, 2, 3};
    for (int i = 0; i < COUNT(times); i++) {
        snw_clip_sample(clip, times[i], pose);
        expect_point(position_of(pose, HIPS), xs[i], 1, 0, 1e-6);
    }
    assert_int_equal(snw_clip_sample(clip, NAN, pose), SNW_ERROR_ARGUMENT);
    snw_pose_destroy(pose), snw_clip_destroy(clip), snw_skeleton_destroy(body);
}

TEST(still_joints_store_no_frames) {
    snw_skeleton *body = make_body(NULL);
    snw_clip *brief = make_spin(body, ARM, turn('y', 179.99f), turn('y', 179.99f), 1),
             *lasting = make_spin(body, ARM, turn('y', 179.99f), turn('y', 179.99f), 600);
    assert_int_equal(snw_clip_data(brief)->bytes, snw_clip_data(lasting)->bytes);
    snw_skeleton_destroy(body); // the clips keep it
    snw_pose *pose = snw_pose_create(snw_clip_data(lasting)->skeleton, NULL);
    snw_clip_sample(lasting, 77, pose);
    expect_point(position_of(pose, HAND), -0.4f, 1.5f, 0, 2e-4);
    snw_clip_destroy(brief), snw_clip_destroy(lasting), snw_pose_destroy(pose);
}

TEST(bad_tracks_are_refused_by_name) {
    snw_skeleton *body = make_body(NULL);
    const struct {
        snw_track track;
        const char *message;
    } cases[] = {
        {{SNW_TRACK_SCALE, SNW_LINEAR, HEAD, 2, (const float[]){0, 1}, (const float[]){1, 1, 1, 1, NAN, 1}},
         "scale of \"Head\": key 1 has a value that is NaN"},
        {{SNW_TRACK_CHANNEL, SNW_LINEAR, 0, 2, (const float[]){1, 0}, (const float[]){0, 1}}, "key 1 is earlier"},
        {{SNW_TRACK_ROTATION, SNW_LINEAR, ARM, 1, (const float[]){0}, (const float[]){0, 0, 0, 0}}, "length zero"},
        {{SNW_TRACK_TRANSLATION, SNW_LINEAR, 10, 1, (const float[]){0}, (const float[]){0, 0, 0}},
         "joint 10, but there are 10"},
        {{SNW_TRACK_CHANNEL, SNW_LINEAR, 0, 1, (const float[]){2.0f * SNW_MAX_SECONDS}, (const float[]){0}},
         "the limit is"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        snw_error error;
        assert_null(snw_clip_create(
            SNW_DESC(snw_clip_desc, .skeleton = body, .name = "bad", .tracks = &cases[i].track, .track_count = 1),
            &error));
        expect_text(error.message, "clip \"bad\"");
        expect_text(error.message, cases[i].message);
    }
    snw_skeleton_destroy(body);
}

TEST(an_edit_trims_renames_and_closes_the_loop) {
    snw_skeleton *body = make_body(NULL);
    snw_clip *raw = make_spin(body, ARM, turn('z', 0), turn('z', 80), 2);
    const snw_clip_event events[] = {{"late", 1.8f, 0}, {"kept", 1, 0}};
    snw_clip *marked = snw_clip_edit(raw, SNW_DESC(snw_clip_edit_desc, .events = events, .event_count = 2), NULL);
    snw_clip *clip = snw_clip_edit(
        marked, SNW_DESC(snw_clip_edit_desc, .name = "part", .start = 0.5f, .end = 1.5f, .loop_blend = 0.25f), NULL);
    const snw_clip_info *info = snw_clip_data(clip);
    assert_string_equal(info->name, "part");
    assert_int_equal(info->event_count, 1);
    expect_near(info->events[0].time, 0.5, 1e-6);
    snw_pose *pose = snw_pose_create(body, NULL);
    const float times[] = {0, 0.75f, 1}, degrees[] = {20, 50, 20};
    for (int i = 0; i < 3; i++) {
        snw_clip_sample(clip, times[i], pose);
        expect_near(snw_quat_angle(snw_pose_joint(pose, ARM).rotation) * 180 / SNW_PI, degrees[i], 0.05);
    }
    snw_pose_destroy(pose), snw_clip_destroy(clip), snw_clip_destroy(marked), snw_clip_destroy(raw),
        snw_skeleton_destroy(body);
}

TEST(root_times_pose_is_the_original_under_a_turned_and_scaled_armature) {
    const snw_joint joints[] = {{"Armature", SNW_NONE, {{0, 0, 0}, turn('x', 90), {0.01f, 0.01f, 0.01f}}},
                                {"Hips", 0, {{0, 0, -100}, {0, 0, 0, 1}, {1, 1, 1}}},
                                {"Hand", 1, {{50, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    snw_skeleton *rig = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 3), NULL);
    const snw_quat end = turn('z', -120);
    const snw_track tracks[] = {
        {SNW_TRACK_TRANSLATION, SNW_LINEAR, 1, 2, (const float[]){0, 1}, (const float[]){30, 0, -100, 80, 200, -120}},
        {SNW_TRACK_ROTATION, SNW_LINEAR, 1, 2, (const float[]){0, 1},
         (const float[]){0, 0, 0, 1, end.x, end.y, end.z, end.w}}};
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = rig, .tracks = tracks, .track_count = 2), NULL);
    snw_pose *pose = snw_pose_create(rig, NULL);
    const uint32_t axes[] = {0, SNW_ROOT_Z, SNW_ROOT_X | SNW_ROOT_Y | SNW_ROOT_Z};
    for (int i = 0; i < COUNT(axes); i++) {
        snw_clip *in_place = snw_clip_extract_root_motion(clip, 1, axes[i], NULL);
        for (int step = 0; step <= 4; step++) {
            float time = (float)step / 4;
            snw_clip_sample(clip, time, pose);
            snw_vec3 want = position_of(pose, 2);
            snw_clip_sample(in_place, time, pose);
            snw_matrix root =
                snw_matrix_from_transform(snw_motion_transform(snw_clip_root_motion(in_place, time), SNW_Y_UP));
            expect_point(snw_matrix_point(&root, position_of(pose, 2)), want.x - (axes[i] == SNW_ROOT_Z ? 0 : 0.3f),
                         want.y, want.z, 1e-3);
            expect_near(position_of(pose, 1).z, 0, 1e-3);
        }
        expect_near(snw_clip_root_motion(in_place, 1).yaw, i == 0 ? SNW_PI * 2 / 3 : 0, 1e-3);
        expect_near(snw_clip_root_motion(in_place, 1).translation.y, i == 2 ? 0.2 : 0, 1e-3);
        snw_clip_destroy(in_place);
    }
    snw_pose_destroy(pose), snw_clip_destroy(clip), snw_skeleton_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_clips_keep_their_bound_at_and_between_keys),
        cmocka_unit_test(a_step_stays_a_step_and_times_are_clamped),
        cmocka_unit_test(still_joints_store_no_frames),
        cmocka_unit_test(bad_tracks_are_refused_by_name),
        cmocka_unit_test(an_edit_trims_renames_and_closes_the_loop),
        cmocka_unit_test(root_times_pose_is_the_original_under_a_turned_and_scaled_armature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
