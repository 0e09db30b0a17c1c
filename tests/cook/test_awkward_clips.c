// Clips with many channels, with keys between their frames, or of great length.
#include "support/support.h"

#include "asset/clip.h"
#include "sinew/clip_edit.h"

enum { CHANNELS = 52, KEYS = 301 };

static snw_error error;

static snw_skeleton *make_face(snw_kernel_set kernels) {
    static char names[CHANNELS][8];
    snw_channel channels[CHANNELS];
    for (int c = 0; c < CHANNELS; c++) {
        snprintf(names[c], sizeof names[c], "c%d", c);
        channels[c] = (snw_channel){.name = names[c], .rest = c == 9 ? 0.3f : 0};
    }
    snw_skeleton *body = make_body(NULL);
    snw_skeleton_desc desc = *snw_skeleton_data(body);
    desc.channels = channels;
    desc.channel_count = CHANNELS;
    desc.kernels = kernels;
    snw_skeleton *face = expect_made(snw_skeleton_create(&desc, &error), &error);
    snw_skeleton_destroy(body);
    return face;
}

static snw_clip *make_clip(const snw_skeleton *skeleton, const snw_track *tracks, int32_t count, float duration) {
    return expect_made(snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = skeleton, .tracks = tracks,
                                                .track_count = count, .duration = duration),
                                       &error),
                       &error);
}

typedef enum style { SMOOTH, STEPPED, SPARSE, RESTING, STYLES, JUMBLED } style;

static void make_channels(style wanted, uint64_t seed, snw_track *tracks) {
    static float times[CHANNELS][KEYS], values[CHANNELS][3 * KEYS];
    for (int c = 0; c < CHANNELS; c++) {
        int spacing = wanted == SPARSE ? 5 + c % 11 : 1;
        tracks[c] = (snw_track){.kind = SNW_TRACK_CHANNEL,
                                .interpolation = wanted == STEPPED ? SNW_STEP : SNW_LINEAR,
                                .target = c,
                                .key_count = (KEYS - 1) / spacing + 1,
                                .times = times[c],
                                .values = values[c]};
        for (int k = 0; k < tracks[c].key_count; k++) {
            times[c][k] = (float)(k * spacing) / 30;
            float wave = sinf(times[c][k] * (1 + 0.07f * (float)c) + (float)c);
            values[c][k] = wanted == RESTING ? fmaxf(10 * wave - 9, 0) : (wave + 1) / 2;
        }
        if (wanted != JUMBLED)
            continue;
        // Keys before the clip, at both its ends and after it, jumps, and values far outside 0 to 1.
        tracks[c].interpolation = (snw_interpolation)random_below(&seed, c < 40 ? 2 : 3);
        tracks[c].key_count = 1 + (int32_t)random_below(&seed, 60);
        float size = c < 40 ? (const float[]){1, 1, 1, 100, 100, 1500}[random_below(&seed, 6)] : 1;
        float time = (float)random_below(&seed, 5) / 2 - 1;
        for (int k = 0; k < tracks[c].key_count; k++) {
            times[c][k] = time;
            time += (float)random_below(&seed, 4) / 4;
        }
        for (int i = 0; i < 3 * tracks[c].key_count; i++)
            values[c][i] = random_between(&seed, -size, size);
    }
}

static void expect_channels_at(const snw_clip *clip, const snw_track *tracks, float time, snw_pose *pose) {
    time = snw_clamp(time, 0, snw_clip_data(clip)->duration);
    expect_ok(snw_clip_sample(clip, time, pose));
    for (int c = 0; c < CHANNELS; c++) {
        float wanted;
        snw_track_sample(&tracks[c], time, &wanted);
        expect_near(snw_pose_channels(pose)[c], wanted, 0.001);
    }
}

static void expect_channels(const snw_clip *clip, const snw_track *tracks) {
    snw_pose *pose = snw_pose_create(snw_clip_data(clip)->skeleton, NULL);
    for (int f = 0; f <= 1200; f++) {
        float time = (float)f / 120;
        expect_channels_at(clip, tracks, time, pose);
        expect_channels_at(clip, tracks, nextafterf(time, -1), pose);
    }
    snw_pose_destroy(pose);
}

TEST(channels_take_under_half_their_raw_size) {
    snw_skeleton *face = make_face(SNW_KERNELS_BEST);
    for (style each = SMOOTH; each < STYLES; each++) {
        snw_track tracks[CHANNELS];
        make_channels(each, 0, tracks);
        snw_clip *clip = make_clip(face, tracks, CHANNELS, 10);
        assert_true(clip->bank_count == 1 && clip->keyed_count == 0);
        assert_true(snw_clip_data(clip)->bytes < sizeof(float[CHANNELS][KEYS]) / 2);
        expect_channels(clip, tracks);
        snw_clip_destroy(clip);
    }
    snw_skeleton_destroy(face);
}

static void resample(void *clip, float seconds, snw_pose *out) {
    snw_clip_sample(clip, seconds, out);
}

static snw_clip *bake_again(snw_clip *clip) {
    int32_t count = snw_clip_key_times(clip, NULL, 0);
    float *times = malloc((size_t)count * sizeof *times);
    snw_clip_key_times(clip, times, count);
    const snw_clip_desc *desc = SNW_DESC(snw_clip_desc, .skeleton = snw_clip_data(clip)->skeleton);
    snw_clip *again = expect_made(snw_clip_bake(desc, times, count, resample, clip, &error), &error);
    free(times);
    return again;
}

TEST(baking_again_keeps_steps_and_size) {
    snw_skeleton *face = make_face(SNW_KERNELS_BEST);
    for (style each = SMOOTH; each < STYLES; each++) {
        snw_track tracks[CHANNELS];
        make_channels(each, 0, tracks);
        snw_clip *clip = make_clip(face, tracks, CHANNELS, 10);
        snw_clip *again = bake_again(clip);
        assert_true(snw_clip_data(again)->bytes <= snw_clip_data(clip)->bytes * 1.02);
        expect_channels(again, tracks);
        snw_clip_destroy(again);
        snw_clip_destroy(clip);
    }
    snw_skeleton_destroy(face);
}

TEST(jumbled_channels_keep_their_bound_with_the_same_bits_in_every_kernel_set) {
    snw_skeleton *faces[] = {make_face(SNW_KERNELS_BEST), make_face(SNW_KERNELS_PLAIN)};
    snw_pose *poses[] = {snw_pose_create(faces[0], NULL), snw_pose_create(faces[1], NULL)};
    int32_t bank_count = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        snw_track tracks[CHANNELS];
        make_channels(JUMBLED, seed, tracks);
        float duration = seed % 2 ? 10 : 2.25f;
        snw_clip *clips[] = {make_clip(faces[0], tracks, CHANNELS, duration),
                             make_clip(faces[1], tracks, CHANNELS, duration)};
        bank_count += clips[0]->bank_count;
        expect_channels(clips[0], tracks);
        for (int i = 0; i < 100; i++) {
            snw_clip_sample(clips[0], 0.101f * (float)i, poses[0]);
            snw_clip_sample(clips[1], 0.101f * (float)i, poses[1]);
            assert_memory_equal(snw_pose_channels(poses[0]), snw_pose_channels(poses[1]), sizeof(float[CHANNELS]));
        }
        snw_clip_destroy(clips[0]);
        snw_clip_destroy(clips[1]);
    }
    assert_true(bank_count > 8);
    for (int i = 0; i < 2; i++) {
        snw_pose_destroy(poses[i]);
        snw_skeleton_destroy(faces[i]);
    }
}

// A swing about Z, once a second, of up to 9 radians a second. It trembles if its keys are fine. The caller frees its
// times.
static snw_track make_swing(int32_t joint, double rate, double seconds) {
    int32_t count = (int32_t)(rate * seconds + 0.5) + 1;
    float *times = malloc((size_t)count * sizeof(float[5]));
    snw_quat *values = (snw_quat *)(times + count);
    for (int32_t k = 0; k < count; k++) {
        times[k] = (float)(k / rate);
        values[k] = turn('z', 80 * (float)sin(k / rate * 6.283185307179586 + joint) + (rate > 100 ? k % 3 : 0));
    }
    return (snw_track){
        .kind = SNW_TRACK_ROTATION, .target = joint, .key_count = count, .times = times, .values = &values->x};
}

static const int32_t swinging[] = {HAND, HIPS, SPINE, HEAD, ARM, FOREARM, LEG, SHIN, FOOT};

// The first joint has `first_rate`. It checks the bound at each of its keys, and between them.
static snw_clip *make_swings(const snw_skeleton *body, double rate, double first_rate, double seconds) {
    snw_track tracks[COUNT(swinging)];
    for (int i = 0; i < COUNT(swinging); i++)
        tracks[i] = make_swing(swinging[i], i == 0 ? first_rate : rate, seconds);
    snw_clip *clip = make_clip(body, tracks, COUNT(swinging), 0);
    snw_pose *got = snw_pose_create(body, NULL), *want = snw_pose_create(body, NULL);
    for (int32_t k = 2; k < 2 * tracks[0].key_count; k++) {
        bool is_key = k % 2;
        const float *times = &tracks[0].times[k / 2];
        float time = is_key ? times[0] : (times[-1] + times[0]) / 2;
        snw_clip_sample(clip, time, got);
        for (int i = 0; i < COUNT(swinging); i++) {
            snw_transform local = snw_pose_joint(want, swinging[i]);
            snw_track_sample(&tracks[i], time, &local.rotation.x);
            snw_pose_set_joint(want, swinging[i], local);
        }
        float bound = snw_default_precision(body) * (is_key ? 1 : 5);
        expect_near(snw_vec3_distance(position_of(got, HAND), position_of(want, HAND)), 0, bound);
        expect_near(snw_vec3_distance(position_of(got, FOOT), position_of(want, FOOT)), 0, bound);
    }
    snw_pose_destroy(got);
    snw_pose_destroy(want);
    for (int i = 0; i < COUNT(swinging); i++)
        free((void *)tracks[i].times);
    return clip;
}

TEST(only_the_track_with_keys_between_frames_pays) {
    snw_skeleton *body = make_body(NULL);
    const double rates[] = {30, 24, 48, 30000 / 1001.0};
    for (int i = 0; i < COUNT(rates); i++) {
        double seconds = 60 / rates[i];
        snw_clip *clip = make_swings(body, rates[i], 10 * rates[i], seconds);
        assert_int_equal(snw_clip_data(clip)->frame_count, 61);
        assert_int_equal(clip->keyed_count, 1);
        snw_clip_destroy(clip);
    }
    snw_skeleton_destroy(body);
}

TEST(a_long_clip_grows_only_with_its_length) {
    snw_skeleton *body = make_body(NULL);
    const double rates[] = {30, 30000 / 1001.0};
    for (int i = 0; i < COUNT(rates); i++) {
        snw_clip *brief = make_swings(body, rates[i], rates[i], 10);
        snw_clip *lasting = make_swings(body, rates[i], rates[i], 600);
        assert_null(brief->grid.times);
        assert_int_equal(lasting->keyed_count, 0);
        assert_true(snw_clip_data(lasting)->bytes < 75 * snw_clip_data(brief)->bytes);
        snw_clip_destroy(brief);
        snw_clip_destroy(lasting);
    }
    snw_skeleton_destroy(body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_take_under_half_their_raw_size),
        cmocka_unit_test(baking_again_keeps_steps_and_size),
        cmocka_unit_test(jumbled_channels_keep_their_bound_with_the_same_bits_in_every_kernel_set),
        cmocka_unit_test(only_the_track_with_keys_between_frames_pays),
        cmocka_unit_test(a_long_clip_grows_only_with_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
