// Which encoding a file is read in, what is said about it, and what may stand above or among its contents.
#include "io/samples.h"

#define HEAD "\xe9\xa0\xad"
#define HEAD_IN_SHIFT_JIS "\x93\xaa"
#define BVH(name) \
    "HIERARCHY\nROOT " name "\n{\nOFFSET 0 1 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 1\nFrame Time: 1\n0\n"
#define CLIP(name) "<clip version='1' rig='walk.bvh' name='" name "'><keyframe duration='1'/></clip>"
#define DECLARE(encoding) "<?xml version='1.0' encoding='" encoding "'?>\n"

typedef struct reading {
    const char *text;
    const char *encoding;
    const char *name; // of an XML clip, or else of the first joint. NULL if the load must fail.
    const char *said; // part of the error, or of the only warning. NULL for silence.
    size_t size;      // of text that holds zeros
} reading;

static const char *name_in(const snw_model *model) {
    const snw_model_desc *data = snw_model_data(model);
    const snw_skeleton_desc *rig = snw_skeleton_data(data->skeleton);
    bool is_xml_clip = rig->joint_count > 10; // it has the sample's biped
    return is_xml_clip ? snw_clip_data(data->clips[0])->name : rig->joints[0].name;
}

static void expect_reading(reading r) {
    snw_error error = {0};
    snw_report *report = snw_report_create(NULL, NULL);
    snw_load_desc desc = {
        .size = sizeof desc, .name = "a", .report = report, .resolve = serve_sample, .encoding = r.encoding};
    snw_model *model = snw_model_load_memory(r.text, r.size ? r.size : strlen(r.text), &desc, &error);
    if (r.name) {
        assert_string_equal(name_in(expect_made(model, &error)), r.name);
        assert_int_equal(snw_report_count(report), r.said ? 1 : 0);
    } else {
        assert_null(model);
    }
    const char *said = model ? snw_report_message(report, 0) : error.message;
    if (r.said && !strstr(said, r.said))
        fail_msg("wanted \"%s\" in: %s", r.said, said);
    snw_model_destroy(model);
    snw_report_destroy(report);
}

static void expect_readings(const reading *readings, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        expect_reading(readings[i]);
}

TEST(the_option_serves_text_that_is_not_unicode) {
    static const reading readings[] = {
        {.text = BVH(HEAD_IN_SHIFT_JIS), .encoding = "Shift_JIS", .name = HEAD},
        {.text = BVH(HEAD), .encoding = "shift_jis", .name = HEAD},
        {.text = BVH(HEAD_IN_SHIFT_JIS), .name = "\xe2\x80\x9c\xc2\xaa", .said = "--encoding"},
        {.text = BVH("\xd0\xf3\xea\xe0"), .encoding = "windows-1251", .name = "\xd0\xa0\xd1\x83\xd0\xba\xd0\xb0"},
        {.text = BVH("\x80\x81"), .encoding = "windows-1252", .name = "\xe2\x82\xac\xc2\x81"},
        {.text = BVH("\x93"), .encoding = "shift_jis", .said = "a:2: its text is neither UTF-8 nor shift_jis"},
        {.text = BVH("A"), .encoding = "klingon", .said = "no encoding \"klingon\""},
        // The second byte of this character is a backslash, and the escape after it is a real one.
        {.text = "{\"nodes\": [{\"name\": \"\x95\\\\u0041\"}], \"asset\": {\"version\": \"2.0\"}}",
         .encoding = "shift_jis",
         .name = "\xe8\xa1\xa8\x41"},
    };
    expect_readings(readings, COUNT(readings));
}

TEST(a_declared_encoding_is_obeyed) {
    static const reading readings[] = {
        {.text = DECLARE("Shift_JIS") CLIP(HEAD_IN_SHIFT_JIS), .name = HEAD},
        {.text = DECLARE("Shift_JIS") CLIP(HEAD_IN_SHIFT_JIS), .encoding = "gbk", .name = HEAD},
        {.text = DECLARE("GBK") CLIP("\xcd\xb7"), .name = "\xe5\xa4\xb4"}, // these bytes are also UTF-8
        {.text = DECLARE("ISO-8859-1") CLIP("\xe9"), .name = "\xc3\xa9"},
    };
    expect_readings(readings, COUNT(readings));
}

TEST(a_declaration_that_an_editor_left_behind_gives_way) {
    static const reading readings[] = {
        {.text = DECLARE("utf-16") CLIP(HEAD), .name = HEAD},
        {.text = DECLARE("ISO-8859-1") CLIP("\xc3\xa9"), .name = "\xc3\xa9"},
        {.text = "\xef\xbb\xbf" DECLARE("Shift_JIS") CLIP(HEAD), .name = HEAD},
        {.text = DECLARE("UTF-8") CLIP("\xe9"), .name = "\xc3\xa9", .said = "--encoding"},
        {.text = DECLARE("EUC-JP") CLIP(HEAD), .name = HEAD, .said = "line 2 is not in it"},
        {.text = DECLARE("klingon") CLIP("a"), .name = "a", .said = "does not know"},
    };
    expect_readings(readings, COUNT(readings));
}

TEST(broken_utf16_still_reads) {
    static const char text[] = BVH("A?");
    char wide[2 * sizeof text] = "";
    for (size_t i = 0; text[i]; i++)
        wide[2 * i] = text[i];
    wide[2 * (size_t)(strchr(text, '?') - text) + 1] = '\xd8'; // half of a pair
    wide[sizeof wide - 2] = '\n';                              // and an odd byte
    expect_reading((reading){.text = wide, .size = sizeof wide - 1, .name = "A\xef\xbf\xbd"});
}

static const char *below_notice(const char *line, const char *contents) {
    static char text[32768];
    size_t length = 0;
    while (length < 20000)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s\n", line);
    (void)snprintf(text + length, sizeof text - length, "%s", contents);
    return text;
}

TEST(a_notice_may_be_of_any_length) {
    static const char *const lines[] = {"# All rights reserved.", "// All rights reserved.", "Hierarchy by a studio.",
                                        "{c} A studio",           "<studio@example.com>",    "; FBX to BVH converter"};
    for (int32_t i = 0; i < COUNT(lines); i++) {
        const char *text = below_notice(lines[i], BVH("Hips"));
        expect_reading((reading){.text = text, .name = "Hips"});
        snw_error error;
        snw_graph_destroy(expect_made(snw_graph_load_memory(text, strlen(text), NULL, &error), &error));
    }
    expect_reading((reading){.text = "A title\n\nHIERARCHY\nROOT A\n{\nOFFSET x", .said = "a:6: expected"});
    const char *fbx =
        below_notice("; All rights reserved.", "; FBX 7.5.0 project file\n" SCENE(NODE(1, "Hips", ""), ""));
    expect_reading((reading){.text = fbx, .name = "Hips"});
}

TEST(namespaces_are_ordinary) {
    static const reading readings[] = {
        {.text = "<clip xmlns='urn:a' xmlns:xsi='urn:b' xsi:noNamespaceSchemaLocation='c.xsd' version='1' name='n' "
                 "rig='walk.bvh'><keyframe xml:space='default' duration='1'/></clip>",
         .name = "n"},
        {.text = "<s:clip xmlns:s='urn:a' version='1' name='n' rig='walk.bvh'><s:keyframe duration='1'/></s:clip>",
         .name = "n"},
        {.text = "<clip xmlns:s='urn:a' version='1' s:name='n'/>", .said = "no attribute \"s:name\""},
    };
    expect_readings(readings, COUNT(readings));
}

static int32_t times_said(sample graph, const char *message) {
    snw_error error;
    snw_report *report = snw_report_create(NULL, NULL);
    snw_graph_destroy(expect_made(load_sample(graph, (snw_load_desc){.report = report}, &error), &error));
    int32_t count = 0;
    for (int32_t i = 0; i < snw_report_count(report); i++)
        count += strstr(snw_report_message(report, i), message) != NULL;
    snw_report_destroy(report);
    return count;
}

TEST(a_graph_is_told_of_what_it_leaves_to_chance) {
    static const sample_edit edits[] = {
        {"`start`: `move`, ", "", "layers[0]: it has no \"start\""},
        {"`start`: `a`, ", "", "layers[0].states.act.machine: it has no \"start\""},
        {"`rig`: `walk.bvh`", "`rig`: `/old/walk.bvh`", "\"/old/walk.bvh\" is not followed, and \"walk.bvh\" is read"},
        {"`file`: `walk.bvh`", "`file`: `C:/old/walk.bvh`", "\"C:/old/walk.bvh\" is not followed"},
        {"`other.map`", "`/old/other.map`", "\"/old/other.map\" is not followed"},
    };
    for (const sample_edit *edit = edits; edit < edits + COUNT(edits); edit++) {
        assert_int_equal(times_said(samples[0], edit->message), 0);
        assert_int_equal(times_said(edit_sample(samples[0], edit->from, edit->to), edit->message), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_option_serves_text_that_is_not_unicode),
        cmocka_unit_test(a_declared_encoding_is_obeyed),
        cmocka_unit_test(a_declaration_that_an_editor_left_behind_gives_way),
        cmocka_unit_test(broken_utf16_still_reads),
        cmocka_unit_test(a_notice_may_be_of_any_length),
        cmocka_unit_test(namespaces_are_ordinary),
        cmocka_unit_test(a_graph_is_told_of_what_it_leaves_to_chance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
