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
        snw_pose_destroy(got);
        snw_pose_destroy(want);
        snw_clip_destroy(clip);
        snw_skeleton_destroy(skeleton);
    }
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
    snw_clip_destroy(brief);
    snw_clip_destroy(lasting);
    snw_pose_destroy(pose);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_clips_keep_their_bound_at_and_between_keys),
        cmocka_unit_test(still_joints_store_no_frames),
        cmocka_unit_test(bad_tracks_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
