// Version 2 of a pack's clip section. fixtures/make_face.c says what its fixture holds.
#include "fixtures/fixtures.h"
#include "support/support.h"

#include "asset/pack_sections.h"

static snw_error error;

static snw_model *read_model(const char *path) {
    blob pack = read_blob(path);
    snw_model *model = expect_made(snw_model_unpack(pack.bytes, pack.size, NULL, &error), &error);
    free(pack.bytes);
    return model;
}

TEST(the_version_2_clip_plays) {
    snw_model *model = read_model(FIXTURE("face-v2.snw"));
    const snw_clip *clip = snw_model_find_clip(model, "talk");
    assert_true(clip->grid.times && clip->bank_count == 1 && clip->keyed_count == 0);
    snw_pose *pose = snw_pose_create(snw_model_data(model)->skeleton, NULL);
    const float *channels = snw_pose_channels(pose);

    snw_clip_sample(clip, 65 / 30.0f + 0.002f, pose);
    expect_point(position_of(pose, 0), 0.1f, 0, 0, 1e-4);
    expect_near(channels[2], 0.3, 0.0003);
    snw_clip_sample(clip, 1.5f / 30, pose);
    expect_near(channels[0], 0.25, 0.0003);
    expect_near(channels[10], 0.25, 0);
    expect_near(channels[16], 0.6, 0.0003);
    snw_clip_sample(clip, 2.5f, pose);
    expect_near(channels[6], 1, 0);
    expect_near(channels[18], 0, 0);

    blob stored = read_blob(FIXTURE("face-v2.snw"));
    uint8_t *written = malloc(stored.size);
    assert_int_equal(snw_model_pack(model, written, stored.size), stored.size);
    assert_memory_equal(written, stored.bytes, stored.size);
    free(written);
    free(stored.bytes);
    snw_pose_destroy(pose);
    snw_model_destroy(model);
}

TEST(a_clip_that_needs_nothing_new_is_written_in_version_1) {
    snw_skeleton *body = make_body(NULL);
    snw_clip *clip = make_spin(body, ARM, turn('y', 0), turn('y', 90), 1);
    assert_int_equal(snw_clip_section_version(clip), 1);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(body);
}

static void expect_playable(const snw_clip *clip, snw_pose *pose) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    for (int i = 0; i <= 10; i++) {
        snw_clip_sample(clip, 0.25f * (float)i, pose);
        assert_true(isfinite(position_of(pose, 0).x));
        for (int32_t c = 0; c < skeleton->data.channel_count; c++)
            assert_true(isfinite(snw_pose_channels(pose)[c]));
    }
    assert_true(snw_clip_key_times(clip, NULL, 0) > 0);
}

// This goes behind the pack's checksum, as a crafted file would.
TEST(a_damaged_clip_is_refused_or_plays_safely) {
    snw_model *model = read_model(FIXTURE("face-v2.snw"));
    snw_clip parts = snw_clip_parts(snw_model_data(model)->clips[0]);
    snw_pose *pose = snw_pose_create(parts.info.skeleton, NULL);
    static uint8_t bytes[1 << 13];
    snw_stream writer = snw_stream_writer(bytes, sizeof bytes);
    writer.version = SNW_CLIP_SECTION_VERSION;
    snw_stream_clip(&writer, &parts);
    assert_true(writer.position <= sizeof bytes);
    int refused = 0;
    for (size_t bit = 0; bit < 8 * writer.position; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        snw_arena arena = snw_arena_make(NULL);
        snw_stream reader = snw_stream_reader(bytes, writer.position, &arena);
        reader.version = SNW_CLIP_SECTION_VERSION;
        snw_clip stored = {.allocator = arena.allocator, .info.skeleton = parts.info.skeleton};
        snw_stream_clip(&reader, &stored);
        snw_clip *clip = snw_stream_failed(&reader) ? NULL : snw_clip_assemble(&stored, NULL);
        if (clip)
            expect_playable(clip, pose);
        else
            refused++;
        snw_clip_destroy(clip);
        snw_arena_free(&arena);
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
    assert_true(refused > 1000);
    snw_pose_destroy(pose);
    snw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_2_clip_plays),
        cmocka_unit_test(a_clip_that_needs_nothing_new_is_written_in_version_1),
        cmocka_unit_test(a_damaged_clip_is_refused_or_plays_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
