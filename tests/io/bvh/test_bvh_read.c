#include "io/reader_checks.h"

#define ARM(channels, frames)                                                                        \
    "HIERARCHY\nROOT Arm\n{\nOFFSET 1 2 3\nCHANNELS " channels "\nEnd Site\n{\nOFFSET 1 0 0\n}\n}\n" \
    "MOTION\nFrames: " frames "\nFrame Time: 0.5\n"

static void assert_end(const char *text, float seconds, float x, float y, float z) {
    snw_model *model = load_text(text, NULL);
    assert_position(model, "Arm_End", seconds, x, y, z);
    snw_model_destroy(model);
}

static void the_first_rotation_listed_is_the_outermost(void **state) {
    (void)state;
    assert_end(ARM("2 Xrotation Zrotation", "1") "90 90", 0, 1, 2, 4);
    assert_end(ARM("2 Zrotation Xrotation", "1") "90 90", 0, 1, 3, 3);
}

static void positions_replace_the_offset_in_any_column(void **state) {
    (void)state;
    assert_end(ARM("3 Zposition Zrotation Xposition", "2") "0 0 0\n4 180 2\n", 0.5f, 1, 2, 4);
    assert_end(ARM("1 Xscale", "2") "1\n3\n", 0.25f, 3, 2, 3);
}

static void files_are_read_as_tools_write_them(void **state) {
    (void)state;
    static const char text[] = "\xef\xbb\xbfhierarchy\r\nroot Left Hip {\r\n\toffset\t0,5 0 0\r\n\tchannels 0\r\n"
                               "\tJoint Left Knee\r\t{ OFFSET 0 0 0 CHANNELS 1 YPOSITION }\r\n}\r\n"
                               "ROOT Prop\n{\nOFFSET 0 0 0\nCHANNELS 1 xPosition\n}\n"
                               "Motion\r\nframes :\t2\r\nframe  time: 0,25\r\n0\t0 \r\n\r\n-,5 1,5e0\r\n\r\n\x1a";
    snw_model *model = load_text(text, NULL);
    assert_position(model, "Left Knee", 0.25f, 0.5f, -0.5f, 0);
    assert_position(model, "Prop", 0.125f, 0.75f, 0, 0);
    snw_model_destroy(model);
    assert_allocation_failures_reported(text, sizeof text - 1);
}

static void a_wrong_frame_count_is_a_warning(void **state) {
    (void)state;
    snw_model *model =
        load_text(ARM("1 Xposition", "2000000000") "0\n1\n2\n", "Frames is 2000000000, but the file has 3");
    assert_float_equal(snw_clip_data(snw_model_data(model)->clips[0])->duration, 1, 1e-6f);
    snw_model_destroy(model);
    snw_model_destroy(load_text(ARM("1 Xposition", "1") "0\n1\n", "Frames is 1, but the file has 2"));
}

static void a_skeleton_needs_no_frames(void **state) {
    (void)state;
    assert_end(ARM("1 Xposition", "0"), 0, 2, 2, 3);
}

static void faults_name_their_line(void **state) {
    (void)state;
    assert_refused(ARM("2 Xposition Yposition", "2") "0 0\n1\n", SNW_ERROR_DATA,
                   "file:15: frame 2 has 1 values, but the hierarchy has 2 channels");
    assert_refused(ARM("1 Xposition", "1") "nan\n", SNW_ERROR_DATA, "file:14: expected a number, but found \"nan\"");
    assert_refused(ARM("1 Wposition", "1") "0\n", SNW_ERROR_DATA, "file:5: expected a channel");
    assert_refused(ARM("1 Xposition", "1") "1e99\n", SNW_ERROR_LIMIT, "file:14: the number 1e+99 is too large");
}

static void a_cut_before_the_first_whole_frame_is_an_error(void **state) {
    (void)state;
    static const char text[] = ARM("2 Xposition Yposition", "1") "1 2";
    assert_prefixes_refused(text, sizeof text - 1);
}

static void a_long_capture_keeps_its_last_frames(void **state) {
    (void)state;
    enum { FRAMES = 100000 };
    static const char header[] = ARM("1 Xposition", "100000");
    char *text = calloc(sizeof header + (size_t)2 * FRAMES, 1);
    assert_non_null(text);
    memcpy(text, header, sizeof header);
    char *rows = text + strlen(header);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        rows[2 * frame] = (char)('0' + frame % 10);
        rows[2 * frame + 1] = '\n';
    }
    assert_end(text, 49999, 9, 2, 3);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_rotation_listed_is_the_outermost),
        cmocka_unit_test(positions_replace_the_offset_in_any_column),
        cmocka_unit_test(files_are_read_as_tools_write_them),
        cmocka_unit_test(a_wrong_frame_count_is_a_warning),
        cmocka_unit_test(a_skeleton_needs_no_frames),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(a_cut_before_the_first_whole_frame_is_an_error),
        cmocka_unit_test(a_long_capture_keeps_its_last_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
