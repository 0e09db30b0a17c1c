// Curves and events' payloads: in a clip, in a pack, and in every clip that is made from it.
#include "fixtures/fixtures.h"
#include "support/curves.h"

#include "asset/pack_sections.h"
#include "sinew/sinew.h"

static snw_error error;

static const snw_clip_event events[] = {{"late", 1.75f, 0}, {"hit", 1, 0.25f}, {"early", 0.25f, 0}, {"also", 1, 0}};
static const snw_payload payloads[] = {{"thud", 3}, {"slash", 25}, {NULL, -1}, {"", 0}};
static const snw_curve_key ramp[] = {{0, 0}, {2, 8}};
static const snw_curve_key jump[] = {{0.5f, 1}, {1, 2}, {1, 5}, {1.5f, 7}};
static const snw_clip_curve curves[] = {{"reach", ramp, 2}, {"plant_left", jump, 4}};

// This is also the clip of tests/fixtures/blow-v3.snw.
static snw_clip *make_blow(const snw_allocator *allocator) {
    static const float times[] = {0, 2}, path[] = {0, 1, 0, 0, 1, 2};
    const snw_track track = {.target = HIPS, .key_count = 2, .times = times, .values = path};
    snw_skeleton *body = make_body(NULL);
    snw_clip *clip = snw_clip_create(SNW_DESC(snw_clip_desc, .allocator = allocator, .skeleton = body, .name = "blow",
                                              .tracks = &track, .track_count = 1, .events = events, .event_count = 4,
                                              .payloads = payloads, .curves = curves, .curve_count = 2),
                                     &error);
    snw_skeleton_destroy(body);
    return expect_made(clip, &error);
}

static void expect_blow(const snw_clip *clip) {
    const snw_clip_info *info = snw_clip_data(expect_made((void *)clip, &error));
    const int sorted[] = {2, 1, 3, 0};
    assert_int_equal(info->event_count, 4);
    for (int i = 0; i < 4; i++) {
        assert_string_equal(info->events[i].name, events[sorted[i]].name);
        expect_near(info->payloads[i].number, payloads[sorted[i]].number, 0);
        if (i > 0)
            assert_string_equal(info->payloads[i].text, payloads[sorted[i]].text);
    }
    assert_null(info->payloads[0].text);
    assert_int_equal(info->curve_count, 2);
    expect_keys(clip, "reach", {0, 0}, {2, 8});
    expect_keys(clip, "plant_left", {0.5f, 1}, {1, 2}, {1, 5}, {1.5f, 7});
}

static snw_model *make_model_of(const snw_clip *clip) {
    return expect_made(
        snw_model_create(SNW_DESC(snw_model_desc, .skeleton = clip->info.skeleton, .clips = &clip, .clip_count = 1),
                         &error),
        &error);
}

TEST(a_clip_has_its_own_copies_and_payloads_follow_their_events) {
    snw_clip *clip = make_blow(NULL);
    expect_blow(clip);
    assert_ptr_not_equal(clip->info.payloads[1].text, payloads[1].text);
    assert_ptr_not_equal(clip->info.curves[0].name, curves[0].name);
    assert_ptr_not_equal(clip->info.curves[0].keys, ramp);
    snw_clip_destroy(clip);
}

TEST(wrong_curves_and_payloads_are_named) {
    static const snw_curve_key backward[] = {{1, 0}, {0.5f, 0}}, unknown[] = {{0, 0}, {1, NAN}};
    const struct {
        snw_clip_curve second;
        snw_status status;
        const char *message;
    } cases[] = {
        {{"b", backward, 2}, SNW_ERROR_DATA, "curve \"b\": key 1 is at 0.5 s, after one at 1 s"},
        {{"b", unknown, 2}, SNW_ERROR_DATA, "curve \"b\": key 1 is NaN"},
        {{"b", ramp, 0}, SNW_ERROR_DATA, "at least one key"},
        {{"b", NULL, 1}, SNW_ERROR_ARGUMENT, "array is NULL"},
        {{"b", ramp, SNW_MAX_KEYS + 1}, SNW_ERROR_LIMIT, "limit is 4000000"},
        {{"", ramp, 2}, SNW_ERROR_DATA, "curve 1 needs a name"},
        {{NULL, ramp, 2}, SNW_ERROR_DATA, "curve 1 needs a name"},
        {{"reach", ramp, 2}, SNW_ERROR_DATA, "two curves are named \"reach\""},
    };
    snw_clip *clip = make_blow(NULL);
    for (int i = 0; i < COUNT(cases); i++) {
        const snw_clip_curve pair[] = {curves[0], cases[i].second};
        assert_null(snw_clip_create(
            SNW_DESC(snw_clip_desc, .skeleton = clip->info.skeleton, .curves = pair, .curve_count = 2), &error));
        assert_int_equal(error.status, cases[i].status);
        expect_text(error.message, cases[i].message);
        assert_null(snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .curves = pair, .curve_count = 2), &error));
        expect_text(error.message, cases[i].message);
    }
    assert_null(snw_clip_edit(
        clip, SNW_DESC(snw_clip_edit_desc, .curves = curves, .curve_count = SNW_MAX_CLIP_CURVES + 1), &error));
    expect_text(error.message, "4097 curves, but the limit is 4096");
    assert_null(snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .payloads = payloads), &error));
    expect_text(error.message, "must give their events too");
    const snw_payload endless = {.number = INFINITY};
    assert_null(snw_clip_edit(
        clip, SNW_DESC(snw_clip_edit_desc, .events = events, .event_count = 1, .payloads = &endless), &error));
    expect_text(error.message, "the number of event \"late\"");
    snw_clip_destroy(clip);
}

TEST(an_edit_overrides_curves_by_name_and_replaces_payloads_with_their_events) {
    snw_clip *clip = make_blow(NULL);
    const snw_clip_curve given[] = {{"glow", ramp, 1}, {"reach", jump, 1}};
    snw_clip *edited = snw_clip_edit(
        clip, SNW_DESC(snw_clip_edit_desc, .curves = given, .curve_count = 2, .events = events, .event_count = 2),
        &error);
    assert_int_equal(snw_clip_data(expect_made(edited, &error))->curve_count, 3);
    assert_string_equal(edited->info.curves[2].name, "glow");
    expect_keys(edited, "reach", {0.5f, 1});
    expect_near(curve_at(edited, "plant_left", 1), 5, 0);
    assert_null(edited->info.payloads);
    snw_clip_destroy(edited);
    snw_clip_destroy(clip);
}

static snw_clip *trimmed(const snw_clip *clip, float start, float end) {
    return expect_made(snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .start = start, .end = end), &error), &error);
}

TEST(a_trim_cuts_curves_and_keeps_the_payloads_of_its_events) {
    snw_clip *clip = make_blow(NULL);
    snw_clip *middle = trimmed(clip, 0.75f, 1.25f);
    expect_keys(middle, "reach", {0, 3}, {0.5f, 5});
    expect_keys(middle, "plant_left", {0, 1.5f}, {0.25f, 2}, {0.25f, 5}, {0.5f, 6});
    assert_int_equal(middle->info.event_count, 2);
    assert_string_equal(middle->info.payloads[0].text, "slash");

    snw_clip *from_jump = trimmed(clip, 1, 2);
    expect_keys(from_jump, "plant_left", {0, 5}, {0.5f, 7});
    snw_clip *to_jump = trimmed(clip, 0.25f, 1);
    expect_keys(to_jump, "plant_left", {0.25f, 1}, {0.75f, 2}, {0.75f, 5});
    snw_clip *before = trimmed(clip, 0, 0.125f);
    expect_keys(before, "plant_left", {0.125f, 1});
    assert_null(before->info.payloads);
    snw_clip *after = trimmed(clip, 1.75f, 2);
    expect_keys(after, "plant_left", {0, 7});
    assert_string_equal(after->info.payloads[0].text, "thud");

    snw_clip *all[] = {clip, middle, from_jump, to_jump, before, after};
    for (int i = 0; i < COUNT(all); i++)
        snw_clip_destroy(all[i]);
}

TEST(clips_that_keep_their_times_keep_all) {
    snw_clip *clip = make_blow(NULL);
    uint64_t seed = 1;
    snw_skeleton_desc rig = *snw_skeleton_data(clip->info.skeleton);
    snw_joint joints[BODY_JOINTS];
    for (int j = 0; j < BODY_JOINTS; j++) {
        joints[j] = rig.joints[j];
        joints[j].rest.translation = snw_vec3_scale(joints[j].rest.translation, random_between(&seed, 1.2f, 1.4f));
    }
    rig.joints = joints;
    const snw_bind bind = {.joint = HIPS, .inverse_bind = snw_matrix_identity()};
    rig.binds = &bind;
    rig.bind_count = 1;
    snw_skeleton *tall = expect_made(snw_skeleton_create(&rig, &error), &error);
    snw_clip *derived[] = {
        snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .name = "renamed"), &error),
        snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .loop_blend = 0.5f, .precision = 0.01f), &error),
        snw_clip_extract_root_motion(clip, HIPS, 0, &error),
        snw_clip_retarget(clip, tall, NULL, &error),
    };
    snw_model *model = make_model_of(expect_made(derived[3], &error));
    snw_model *pruned = expect_made(snw_model_prune(model, &joints[HIPS].name, 1, &error), &error);
    assert_int_equal(snw_skeleton_data(snw_model_data(pruned)->skeleton)->joint_count, 2);
    expect_blow(snw_model_data(pruned)->clips[0]);
    for (int i = 0; i < COUNT(derived); i++) {
        expect_blow(derived[i]);
        snw_clip_destroy(derived[i]);
    }
    snw_model_destroy(pruned);
    snw_model_destroy(model);
    snw_skeleton_destroy(tall);
    snw_clip_destroy(clip);
}

TEST(a_mirror_exchanges_the_sides_in_curves_names) {
    const snw_joint root = {.name = "root", .parent = SNW_NONE, .rest = snw_transform_identity()};
    snw_joint joints[] = {root, root, root};
    joints[1].name = "wing_left";
    joints[1].parent = 0;
    joints[1].rest.translation.x = 1;
    joints[2].name = "wing_right";
    joints[2].parent = 0;
    joints[2].rest.translation.x = -1;
    snw_skeleton *bird = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 3), &error);
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = bird, .duration = 2, .events = events, .event_count = 4,
                                 .payloads = payloads, .curves = curves, .curve_count = 2),
                        &error);
    snw_clip *once = expect_made(snw_clip_mirror(clip, &error), &error);
    expect_keys(once, "reach", {0, 0}, {2, 8});
    expect_near(curve_at(once, "plant_right", 1), 5, 0);
    snw_clip *twice = snw_clip_mirror(once, &error);
    expect_blow(twice);
    snw_clip_destroy(twice);
    snw_clip_destroy(once);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(bird);
}

TEST(a_pack_keeps_them_in_version_3) {
    static uint8_t bytes[1 << 13];
    snw_clip *clip = make_blow(NULL);
    assert_int_equal(snw_clip_section_version(clip), 3);
    snw_model *model = make_model_of(clip);
    size_t size = snw_model_pack(model, bytes, sizeof bytes);
    assert_in_range(size, 1, sizeof bytes);
    blob stored = read_blob(FIXTURE("blow-v3.snw"));
    snw_model *read[] = {snw_model_unpack(bytes, size, NULL, &error),
                         snw_model_unpack(stored.bytes, stored.size, NULL, &error)};
    for (int i = 0; i < COUNT(read); i++) {
        expect_blow(snw_model_find_clip(expect_made(read[i], &error), "blow"));
        snw_model_destroy(read[i]);
    }
    free(stored.bytes);
    snw_model_destroy(model);
    snw_clip_destroy(clip);
}

TEST(empty_payloads_need_no_new_version) {
    snw_skeleton *body = make_body(NULL);
    const snw_payload empty[2] = {{0}};
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = body, .duration = 2, .events = events, .event_count = 2, .payloads = empty),
        &error);
    assert_null(snw_clip_data(expect_made(clip, &error))->payloads);
    assert_int_equal(snw_clip_section_version(clip), 1);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(body);
}

// This goes behind the pack's checksum, as a crafted file would.
TEST(a_damaged_section_is_refused_or_whole) {
    static uint8_t bytes[1 << 12];
    snw_clip *clip = make_blow(NULL);
    snw_clip parts = snw_clip_parts(clip);
    snw_stream writer = snw_stream_writer(bytes, sizeof bytes);
    writer.version = 3;
    snw_stream_clip(&writer, &parts);
    assert_true(writer.position <= sizeof bytes);
    for (size_t bit = 0; bit < 8 * writer.position; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        snw_arena arena = snw_arena_make(NULL);
        snw_stream reader = snw_stream_reader(bytes, writer.position, &arena);
        reader.version = 3;
        snw_clip stored = {.allocator = arena.allocator, .info.skeleton = parts.info.skeleton};
        snw_stream_clip(&reader, &stored);
        snw_clip *read = snw_stream_failed(&reader) ? NULL : snw_clip_assemble(&stored, NULL);
        for (int32_t i = 0; read && i < read->info.curve_count; i++)
            assert_true(isfinite(curve_at(read, read->info.curves[i].name, 1.25f)));
        snw_clip_destroy(read);
        snw_arena_free(&arena);
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
    snw_clip_destroy(clip);
}

TEST(an_edit_survives_each_failed_allocation) {
    counter memory;
    counter_start(&memory, 0);
    snw_clip *clip = make_blow(&memory.allocator);
    snw_clip *edited = NULL;
    for (long nth = 1; !edited; nth++) {
        memory.fail_at = memory.made + nth;
        edited =
            snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .start = 1, .curves = curves, .curve_count = 1), &error);
        assert_true(edited || error.status == SNW_ERROR_MEMORY);
    }
    expect_keys(edited, "reach", {0, 0}, {2, 8});
    snw_clip_destroy(edited);
    snw_clip_destroy(clip);
    assert_int_equal(memory.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_has_its_own_copies_and_payloads_follow_their_events),
        cmocka_unit_test(wrong_curves_and_payloads_are_named),
        cmocka_unit_test(an_edit_overrides_curves_by_name_and_replaces_payloads_with_their_events),
        cmocka_unit_test(a_trim_cuts_curves_and_keeps_the_payloads_of_its_events),
        cmocka_unit_test(clips_that_keep_their_times_keep_all),
        cmocka_unit_test(a_mirror_exchanges_the_sides_in_curves_names),
        cmocka_unit_test(a_pack_keeps_them_in_version_3),
        cmocka_unit_test(empty_payloads_need_no_new_version),
        cmocka_unit_test(a_damaged_section_is_refused_or_whole),
        cmocka_unit_test(an_edit_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
