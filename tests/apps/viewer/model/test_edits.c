// Changing JSON and keeping its other bytes; history; and files that are edited outside meanwhile.
#include "scratch.h"

#include "viewer/model/json_text.h"

#include <stdlib.h>

static json_t *parse(const char *text) {
    char copy[256];
    for (size_t i = 0; i <= strlen(text); i++)
        copy[i] = text[i] == '\'' ? '"' : text[i];
    json_t *json = json_loads(copy, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    assert_non_null(json);
    return json;
}

// `value` is NULL to remove the key.
static void set(const char *key, const char *value) {
    snw_error error;
    edited_file *file = expect_made(edits_open(&changes, "a.json", true, &error), &error);
    edits_set(&changes, (entry_address){.file = file, .keys = {key}}, value ? parse(value) : NULL);
    edits_end_step(&changes);
}

static void expect_patch(const char *before, const char *key, const char *value, const char *after) {
    write_file("a.json", before);
    set(key, value);
    save();
    expect_file("a.json", after);
    edits_close(&changes);
}

TEST(keeps_all_other_bytes) {
    expect_patch("\xEF\xBB\xBF{\r\n\t'a' :[ 1.50,{'t':2e0 , 'n':'\\u00e9]\\''} ],\r\n'b':1}\r\n", "a",
                 "[1.5, {'t': 0.25, 'n': '\xC3\xA9]\\''}]",
                 "\xEF\xBB\xBF{\r\n\t'a' :[ 1.50,{'t':0.25 , 'n':'\\u00e9]\\''} ],\r\n'b':1}\r\n");
    expect_patch("{'a': [\r\n  1.0,\r\n  2.0\r\n]}", "a", "[1, 2, [3, 4]]",
                 "{'a': [\r\n  1.0,\r\n  2.0,\r\n  [3, 4]\r\n]}");
    expect_patch("{'a': [1.0, 2.0, 3.0]}", "a", "[2, 3]", "{'a': [2.0, 3.0]}");
    expect_patch("{'a': [1.0, 2.0, 3.0]}", "a", "[0, 1, 3]", "{'a': [0, 1.0, 3.0]}");
    expect_patch("{'a': {'x' : 1.0, 'y' : 2.0}}", "a", "{'z': 1, 'y': 2}", "{'a': {'z' : 1.0, 'y' : 2.0}}");
    expect_patch("{'a': 1.0,\n 'b': 2.0\n}", "b", NULL, "{'a': 1.0\n}");
    expect_patch("{}", "a", "{'b': []}", "{'a': {'b': []}}");
}

static json_t *random_value(uint64_t *seed, int depth) {
    static const char *const names[] = {"a", "b", "c.d", "\"}", "\\"};
    uint32_t kind = depth == 0 ? 0 : random_below(seed, depth < 3 ? 5 : 3) + (depth < 3 ? 0 : 2);
    if (kind >= 2)
        return kind == 2 ? json_string(names[random_below(seed, 5)]) : json_real(random_below(seed, 3) / 4.0);
    json_t *json = kind == 0 ? json_object() : json_array();
    for (uint32_t count = random_below(seed, 5); count > 0; count--) {
        json_t *item = random_value(seed, depth + 1);
        if (kind == 0)
            json_object_set_new(json, names[random_below(seed, 5)], item);
        else
            json_array_append_new(json, item);
    }
    return json;
}

TEST(any_patch_parses_as_what_was_wanted) {
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        json_t *before = random_value(&seed, 0);
        json_t *after = random_value(&seed, 0);
        char *text = json_dumps(before, round % 2 ? JSON_INDENT(2) : JSON_COMPACT);
        char *patched = json_text_patch(text, before, after);
        json_t *parsed = json_text_parse(patched);
        if (!json_equal(parsed, after))
            fail_msg("%s became %s", text, patched);
        free(text);
        free(patched);
        json_decref(before);
        json_decref(after);
        json_decref(parsed);
    }
}

TEST(undoes_across_saves) {
    write_file("a.json", "{'a': 1}");
    set("a", "2");
    set("b", "3");
    save();
    edits_undo(&changes);
    edits_undo(&changes);
    assert_non_null(edits_unsaved(&changes));
    edits_redo(&changes);
    edits_redo(&changes);
    assert_null(edits_unsaved(&changes));
    edits_undo(&changes);
    edits_undo(&changes);
    save();
    expect_file("a.json", "{'a': 1}");
    set("c", "4");
    edits_redo(&changes);
    save();
    expect_file("a.json", "{'a': 1, 'c': 4}");
}

TEST(keeps_an_outside_edit_of_another_entry) {
    char message[256];
    write_file("a.json", "{'a': 1, 'b': 1}");
    set("a", "2");
    write_file("a.json", "{'new': 0,\n 'a': 1, 'b': 5}");
    edits_refresh(&changes);
    assert_false(edits_conflict(&changes, message, sizeof message));
    save();
    expect_file("a.json", "{'new': 0,\n 'a': 2, 'b': 5}");
}

TEST(tells_of_an_outside_edit_of_the_same_entry) {
    char message[256];
    write_file("a.json", "{'a': 1}");
    set("a", "2");
    write_file("a.json", "{'a': 7}");
    edits_refresh(&changes);
    assert_true(edits_conflict(&changes, message, sizeof message));
    expect_text(message, "a.json: a has been changed outside");

    edits_undo(&changes); // which gives way to it
    edits_refresh(&changes);
    edits_redo(&changes);
    save();
    expect_file("a.json", "{'a': 7}");
}

TEST(tells_of_every_entry_that_saving_would_replace) {
    char message[256];
    write_file("a.json", "{'a': 1, 'b': 1}");
    set("a", "2");
    set("b", "2");
    assert_false(edits_refresh(&changes));
    write_file("a.json", "{'a': 7, 'b': 7}");
    assert_true(edits_refresh(&changes));
    assert_true(edits_conflict(&changes, message, sizeof message));
    expect_text(message, "a.json: a and a.json: b have been changed outside");
}

TEST(tells_of_a_change_whose_clip_has_gone) {
    char message[256];
    snw_error error;
    write_file("a.json", "{'clips': {'old': {}}}");
    edited_file *file = expect_made(edits_open(&changes, "a.json", true, &error), &error);
    edits_set(&changes, (entry_address){.file = file, .keys = {"clips", "old", "events"}}, parse("[1]"));
    assert_false(edits_stranded(&changes, message, sizeof message));
    write_file("a.json", "{'clips': {'new': {}}}");
    edits_refresh(&changes);
    assert_false(edits_conflict(&changes, message, sizeof message));
    assert_true(edits_stranded(&changes, message, sizeof message));
    expect_text(message, "a.json: clips.old.events");
}

TEST(an_undo_cannot_bring_back_what_was_replaced_outside) {
    write_file("a.json", "{'a': 1}");
    set("a", "2");
    save();
    write_file("a.json", "{'a': 7}");
    edits_refresh(&changes);
    edits_undo(&changes);
    save();
    expect_file("a.json", "{'a': 7}");
}

TEST(waits_for_a_broken_file_to_be_mended) {
    snw_error error;
    write_file("a.json", "{'a': 1}");
    set("a", "2");
    write_file("a.json", "{'a': 1, 'b'");
    assert_false(edits_save(&changes, &error));
    expect_text(error.message, "a.json: the viewer can change it only while it is valid JSON");
    expect_file("a.json", "{'a': 1, 'b'");
    write_file("a.json", "{'a': 1, 'b': 0}");
    save();
    expect_file("a.json", "{'a': 2, 'b': 0}");

    write_file("latin.json", "{'\xE9': 1}");
    assert_null(edits_open(&changes, "latin.json", true, &error));
    expect_text(error.message, "UTF-8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_all_other_bytes),
        cmocka_unit_test(any_patch_parses_as_what_was_wanted),
        cmocka_unit_test_teardown(undoes_across_saves, forget_changes),
        cmocka_unit_test_teardown(keeps_an_outside_edit_of_another_entry, forget_changes),
        cmocka_unit_test_teardown(tells_of_an_outside_edit_of_the_same_entry, forget_changes),
        cmocka_unit_test_teardown(tells_of_every_entry_that_saving_would_replace, forget_changes),
        cmocka_unit_test_teardown(tells_of_a_change_whose_clip_has_gone, forget_changes),
        cmocka_unit_test_teardown(an_undo_cannot_bring_back_what_was_replaced_outside, forget_changes),
        cmocka_unit_test_teardown(waits_for_a_broken_file_to_be_mended, forget_changes),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
