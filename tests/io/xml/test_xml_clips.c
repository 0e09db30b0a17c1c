#include "io/reader_checks.h"
#include "support/support.h"

#include "sinew/export.h"
#include "sinew/keyframes.h"

static const char rig[] =
    "HIERARCHY\nROOT Hips\n{\nOFFSET 0 1 0\nCHANNELS 0\nJOINT Hand\n{\nOFFSET 1 0 0\nCHANNELS 0\n}\n}\n"
    "MOTION\nFrames: 0\nFrame Time: 1\n";

static const char grab[] = "<clip version='1' name='a &lt;grab&gt;' rig='rig.bvh'>\n"
                           "<keyframe duration='0.25'/>\n"
                           "<keyframe duration='0.5'><joint name='Hand' translation='2 0 0'/></keyframe>\n"
                           "<keyframe duration='1' next='1'><joint name='Hand' translation='2 0.1 3'/></keyframe>\n"
                           "<event name='touch' time='0.75' duration='0.5'/><marker name='left' time='1'/>\n"
                           "</clip>";

static bool resolve(void *user, const char *path, const void **bytes, size_t *size) {
    (void)user;
    *bytes = rig;
    *size = strlen(rig);
    return strcmp(path, "rig.bvh") == 0;
}

static snw_model *load(const char *text, size_t size, const snw_allocator *allocator, snw_error *error) {
    return snw_model_load_memory(
        text, size, SNW_DESC(snw_load_desc, .name = "file", .resolve = resolve, .allocator = allocator), error);
}

TEST(next_makes_a_loop_with_an_intro) {
    snw_error error;
    snw_model *model = expect_made(load(grab, strlen(grab), NULL, &error), &error);
    const snw_clip_info *info = snw_clip_data(snw_model_find_clip(model, "a <grab>"));
    expect_near(info->duration, 1.75, 0);
    expect_near(info->loop_start, 0.25, 0);
    assert_position(model, "Hand", 0.125f, 1.5f, 1, 0);
    assert_position(model, "Hand", 1.25f, 2, 1.05f, 1.5f);
    assert_position(model, "Hand", 1.75f, 2, 1, 0);
    assert_int_equal(info->event_count, 1);
    assert_string_equal(info->events[0].name, "touch");
    expect_near(info->events[0].duration, 0.5, 0);
    assert_int_equal(info->marker_count, 1);
    expect_near(info->markers[0].time, 1, 0);
    snw_model_destroy(model);
}

TEST(errors_name_their_place) {
#define CLIP(body) "<clip version='1' rig='rig.bvh'>\n" body "</clip>"
    static const char *const cases[][2] = {
        {"<!DOCTYPE clip [<!ENTITY a 'b'>]>" CLIP("<keyframe duration='1'/>"), "DOCTYPE"},
        {"\n\n<?xml version='1.0'?>" CLIP("<keyfram duration='1'/>"), "file:4:"},
        {CLIP("<keyfram duration='1'/>"), "file:2:"},
        {CLIP("<keyframe duration='1' nxt='0'/>"), "nxt"},
        {CLIP("<keyframe/>"), "duration"},
        {CLIP("<keyframe duration='-1'/>"), "file:2:"},
        {CLIP("<keyframe duration='1' next='5'/>"), "next"},
        {CLIP("<keyframe duration='1'><joint name='Hnd'/></keyframe>"), "did you mean \"Hand\""},
        {CLIP("<keyframe duration='1'><joint name='Hand' rotation='0 0 1'/></keyframe>"), "rotation"},
        {"<clip version='1' rig='gone.bvh'><keyframe duration='1'/></clip>", "gone.bvh"},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        snw_error error;
        assert_null(load(cases[i][0], strlen(cases[i][0]), NULL, &error));
        expect_text(error.message, cases[i][1]);
    }
}

TEST(every_prefix_is_refused) {
    assert_prefixes_refused(grab, strlen(grab));
}

TEST(each_failed_allocation_is_reported) {
    snw_model *model = NULL;
    for (long fail_at = 1; !model; fail_at++) {
        counter memory;
        counter_start(&memory, fail_at);
        snw_error error;
        model = load(grab, strlen(grab), &memory.allocator, &error);
        assert_true(model ? memory.made < fail_at : error.status == SNW_ERROR_MEMORY);
        snw_model_destroy(model);
        assert_int_equal(memory.live, 0);
    }
}

TEST(saving_keyframes_keeps_every_value) {
    const char *path = "test_xml_clips.xml";
    snw_error error;
    expect_ok(snw_file_write(path, grab, strlen(grab), &error));
    snw_keyframes *first = expect_made(snw_keyframes_load(path, NULL, &error), &error);
    expect_ok(snw_keyframes_save(first, path, NULL, &error));
    snw_keyframes_destroy(first);
    snw_keyframes *clip = expect_made(snw_keyframes_load(path, NULL, &error), &error);
    (void)remove(path);
    assert_string_equal(clip->name, "a <grab>");
    assert_string_equal(clip->rig, "rig.bvh");
    assert_int_equal(clip->keyframe_count, 3);
    assert_int_equal(clip->keyframes[1].next, SNW_NONE);
    assert_int_equal(clip->keyframes[2].next, 1);
    assert_int_equal(clip->keyframes[2].joints[0].given, 1 << SNW_TRACK_TRANSLATION);
    expect_point(clip->keyframes[2].joints[0].local.translation, 2, 0.1f, 3, 0);
    expect_near(clip->events[0].duration, 0.5, 0);
    assert_string_equal(clip->markers[0].name, "left");
    snw_keyframes_destroy(clip);
}

TEST(joints_of_one_name_are_numbered_and_read_back) {
    static const char tips[] = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 0\n"
                               "JOINT Tip\n{\nOFFSET 1 0 0\nCHANNELS 0\n}\n"
                               "JOINT Tip\n{\nOFFSET 2 0 0\nCHANNELS 0\n}\n"
                               "JOINT Tip#2\n{\nOFFSET 3 0 0\nCHANNELS 0\n}\n}\nMOTION\nFrames: 0\nFrame Time: 1\n";
    const char *rig_path = "test_xml_tips.bvh", *path = "test_xml_tips.xml";
    snw_error error;
    expect_ok(snw_file_write(rig_path, tips, strlen(tips), &error));
    snw_model *model = expect_made(snw_model_load(rig_path, NULL, &error), &error);
    snw_clip *clip = make_slide(snw_model_data(model)->skeleton, 2, snw_vec3_make(0, 0, 0), snw_vec3_make(0, 0, 1), 1);
    expect_ok(snw_clip_save_xml(clip, path, SNW_DESC(snw_export_desc, .rig = rig_path), &error));
    char *text = snw_text_load(path, NULL, NULL);
    expect_text(text, "name=\"Tip#3\""); // as a joint is really named Tip#2
    snw_model *read = expect_made(snw_model_load(path, NULL, &error), &error);
    snw_pose *pose = pose_at(read, 1);
    expect_point(position_of(pose, 1), 1, 0, 0, 1e-3);
    expect_point(position_of(pose, 2), 2, 0, 1, 1e-3);
    snw_pose_destroy(pose);
    snw_model_destroy(read);
    snw_text_destroy(text, NULL);
    snw_clip_destroy(clip);
    snw_model_destroy(model);
    assert_int_equal(remove(path) | remove(rig_path), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(next_makes_a_loop_with_an_intro),
        cmocka_unit_test(errors_name_their_place),
        cmocka_unit_test(every_prefix_is_refused),
        cmocka_unit_test(each_failed_allocation_is_reported),
        cmocka_unit_test(saving_keyframes_keeps_every_value),
        cmocka_unit_test(joints_of_one_name_are_numbered_and_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
