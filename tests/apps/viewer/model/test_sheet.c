// Changing a clip's marks, in whichever file they are written.
#include "scratch.h"

#include "viewer/model/sheet.h"

#include <stdio.h>
#include <sys/stat.h>

#define WAVE "{'rig': 'hero.glb', 'clips': {'c': {'file': 'hero.glb', 'name': 'wave'"
#define WALK "{'rig': 'hero.glb', 'clips': {'c': {'file': 'hero.glb', 'name': 'walk'"

static clip_sheet sheet;

// Of the clip "c", as the viewer does after each step.
static void open_sheet(const char *path) {
    edits_end_step(&changes);
    edits_refresh(&changes);
    const snw_graph *graph = load_graph(path);
    int32_t record = 0;
    while (!snw_graph_record_data(graph, record)->clip)
        record++;
    snw_error error;
    bool is_open = sheet_open_written(&sheet, snw_graph_record_data(graph, record)->clip, &changes, path, &error);
    expect_made(is_open ? &sheet : NULL, &error);
}

static int close_sheet(void **state) {
    sheet_close(&sheet);
    return forget_changes(state);
}

static int32_t named(const char *name) {
    for (int32_t i = 0; i < sheet.mark_count; i++)
        if (strcmp(sheet.marks[i].name, name) == 0)
            return i;
    fail_msg("no mark \"%s\"", name);
    return 0;
}

static void move(int32_t mark, float time) {
    clip_mark wanted = sheet.marks[mark];
    wanted.time = time;
    sheet_move(&sheet, mark, wanted);
}

TEST(a_change_plays_before_it_is_saved) {
    write_file("g.json", WAVE ", 'events': [{'time':0.50,'name':'hi', 'text': 'x'}]}}}");
    open_sheet("g.json");
    move(named("hi"), 0.6f);
    move(named("hi"), 0.7f);
    open_sheet("g.json");
    expect_near(snw_clip_data(sheet.clip)->events[0].time, 0.7, 1e-6);
    expect_file("g.json", WAVE ", 'events': [{'time':0.50,'name':'hi', 'text': 'x'}]}}}");
    save();
    expect_file("g.json", WAVE ", 'events': [{'time':0.7,'name':'hi', 'text': 'x'}]}}}");
    edits_undo(&changes); // the whole drag
    open_sheet("g.json");
    expect_near(snw_clip_data(sheet.clip)->events[0].time, 0.5, 1e-6);
}

TEST(each_mark_goes_back_to_its_own_file) {
    write_file("base.json", WAVE ", 'events': [{'name': 'old', 'time': 0.1}], 'markers': {'m': 0.1, 'n': 0.2}}}}");
    write_file("g.json", "{'extends': 'base.json', 'clips': {'c': {'events': ['...', {'name': 'new', 'time': 0.2}], "
                         "'markers': {'n': 0.3}}}}");
    open_sheet("g.json");
    assert_int_equal(sheet.mark_count, 4);
    move(named("old"), 0.4f);
    move(named("new"), 0.5f);
    move(named("m"), 0.6f);
    sheet_remove(&sheet, named("n"));
    save();
    expect_file("base.json", WAVE ", 'events': [{'name': 'old', 'time': 0.4}], 'markers': {'m': 0.6, 'n': 0.2}}}}");
    expect_file("g.json", "{'extends': 'base.json', 'clips': {'c': {'events': ['...', {'name': 'new', 'time': 0.5}], "
                          "'markers': {'n': null}}}}");
    open_sheet("g.json");
    assert_int_equal(snw_clip_data(sheet.clip)->marker_count, 1);
}

TEST(an_included_clip_is_saved_in_the_included_file) {
    const char *outer =
        "{'rig': 'hero.glb', 'layers': [{'name': 'base', 'states': {'in': {'include': 'sub/part.json'}}}]}";
    mkdir("sub", 0700);
    write_file("sub/part.json", "{'clips': {'c': {'file': '../hero.glb', 'name': 'wave'}},\n"
                                " 'layers': [{'name': 'part', 'states': {'s': {'clip': 'c'}}}]}");
    write_file("g.json", outer);
    open_sheet("g.json");
    sheet_add(&sheet, (clip_mark){.kind = MARK_KEY, .name = "grip", .time = 0.5f, .value = 1});
    int32_t key = sheet_add(&sheet, (clip_mark){.kind = MARK_KEY, .name = "grip", .time = 0.25f});
    move(key, 0.9f); // it stops at the next
    save();
    expect_file("g.json", outer);
    expect_file("sub/part.json",
                "{'clips': {'c': {'file': '../hero.glb', 'name': 'wave', 'curves': {'grip': [[0.5, 0], [0.5, 1]]}}},\n"
                " 'layers': [{'name': 'part', 'states': {'s': {'clip': 'c'}}}]}");
}

TEST(marks_of_the_motion_are_kept_when_one_moves) {
    write_file("g.json", WALK ", 'markers': 'auto'}}}");
    open_sheet("g.json");
    int32_t count = sheet.mark_count;
    float right = sheet.marks[named("right")].time;
    assert_int_equal(sheet.marks[named("step")].file, SNW_NONE);
    move(named("step"), 0.05f);
    move(named("left"), 0.06f);
    open_sheet("g.json");
    assert_int_equal(sheet.mark_count, count);
    expect_near(snw_clip_data(sheet.clip)->events[0].time, 0.05, 1e-6);
    expect_near(sheet.marks[named("left")].time, 0.06, 1e-6);
    expect_near(sheet.marks[named("right")].time, right, 1e-4);
    assert_false(sheet_rename(&sheet, named("left"), "right"));
    edits_undo(&changes);
    assert_null(edits_unsaved(&changes));
}

TEST(a_trim_keeps_marks_on_their_moments) {
    const char *base =
        WAVE ", 'events': [{'name': 'early', 'time': 0.1}, {'name': 'w', 'time': 0.15, 'duration': 0.25}],"
             " 'curves': {'k': [[0.1, 1], [0.5, 0]]}}}}";
    write_file("base.json", base);
    write_file("g.json", "{'extends': 'base.json', 'clips': {'c': {'markers': {'m': 0.5, 'late': 1}}}}");
    open_sheet("g.json");
    assert_int_equal(sheet_trim(&sheet, 0.2f, 0.9f, sheet.duration), 2);
    save();
    expect_file("base.json", base);
    expect_file("g.json", "{'extends': 'base.json', 'clips': {'c': {'markers': {'m': 0.3}, "
                          "'events': [{'name': 'w', 'time': 0, 'duration': 0.2}], "
                          "'curves': {'k': [[-0.1, 1], [0.3, 0]]}, 'trim': [0.2, 0.9]}}}");
    open_sheet("g.json");
    expect_near(sheet.duration, 0.7, 1e-5);
    edits_undo(&changes);
    save();
    expect_file("g.json", "{'extends': 'base.json', 'clips': {'c': {'markers': {'m': 0.5, 'late': 1}}}}");
}

TEST(what_is_timed_by_a_variants_motion_leaves_its_base_alone) {
    const char *base = WAVE ", 'markers': 'auto', 'events': [{'name': 'old', 'time': 0.3}], "
                            "'warps': [{'time': 0.2, 'duration': 0.1, 'to': [0, 0, 1]}]}}}";
    const char *variant = "{'extends': 'base.json', 'clips': {'c': {'name': 'walk'}}}";
    for (int change = 0; change < 4; change++) {
        write_file("base.json", base);
        write_file("g.json", variant);
        open_sheet("g.json");
        int32_t count = sheet.mark_count;
        if (change == 0) {
            count -= sheet_trim(&sheet, 0, sheet.duration - 0.01f, sheet.duration);
        } else if (change == 1) {
            move(named("left"), 0.06f);
        } else if (change == 2) {
            assert_int_equal(sheet_add(&sheet, (clip_mark){.kind = MARK_EVENT, .name = "new", .time = 0.5f}), 1);
            count++;
        } else {
            int32_t warp = sheet_add(&sheet, (clip_mark){.kind = MARK_WARP, .time = 0.5f, .duration = 0.1f});
            sheet_set_member(&sheet, warp, "to", json_pack("[fff]", 0.0, 0.0, 2.0));
            count++;
        }
        assert_non_null(edits_unsaved(&changes));
        save();
        expect_file("base.json", base);
        open_sheet("g.json");
        assert_int_equal(sheet.mark_count, count);
        close_sheet(NULL);
    }
}

static void change_at_random(uint64_t *seed, float whole) {
    static const char *const names[] = {"a", "b", "c"};
    clip_mark wanted = {.kind = (mark_kind)random_below(seed, 4),
                        .name = names[random_below(seed, 3)],
                        .time = random_between(seed, -1, 2),
                        .value = random_between(seed, -1, 1)};
    uint32_t choice = sheet.mark_count > 0 ? random_below(seed, 6) : 0;
    int32_t mark = sheet.mark_count > 0 ? (int32_t)random_below(seed, (uint32_t)sheet.mark_count) : 0;
    if (choice < 2 && wanted.kind != MARK_WARP) { // two warps may not overlap
        wanted.duration = wanted.kind == MARK_EVENT && choice == 1 ? random_between(seed, 0, 2) : 0;
        assert_int_not_equal(sheet_add(&sheet, wanted), SNW_NONE);
    } else if (choice == 2) {
        move(mark, wanted.time);
    } else if (choice == 3) {
        sheet_remove(&sheet, mark);
    } else if (choice == 4 && sheet.marks[mark].kind != MARK_WARP) {
        sheet_rename(&sheet, mark, wanted.name);
    } else if (choice == 5) {
        sheet_trim(&sheet, random_between(seed, -0.2f, 0.3f), random_between(seed, 0.6f, 1.3f), whole);
    }
}

// What the loader makes of the text has just the marks that the sheet lists.
static void expect_agreement(void) {
    const snw_clip_info *clip = snw_clip_data(sheet.clip);
    int32_t counts[MARK_KEY + 1] = {0};
    for (int32_t i = 0; i < sheet.mark_count; i++)
        counts[sheet.marks[i].kind]++;
    for (int32_t i = 0; i < clip->curve_count; i++)
        counts[MARK_KEY] -= clip->curves[i].key_count;
    assert_int_equal(counts[MARK_EVENT], clip->event_count);
    assert_int_equal(counts[MARK_MARKER], clip->marker_count);
    assert_int_equal(counts[MARK_KEY], 0);
}

TEST(any_changes_load_and_all_undo) {
    for (uint64_t round = 1; round <= 16; round++) {
        uint64_t seed = round;
        write_file("base.json", WALK ", 'markers': {'a': 0.2}, 'curves': {'b': [[0, 1]]}, "
                                     "'warps': [{'time': 0.5, 'duration': 0.4, 'to': [0, 0, 1]}]}}}");
        write_file("g.json", round % 4 == 1 ? "{'extends': 'base.json', 'clips': {'c': {'markers': {'b': 0.7}}}}"
                                            : "{'extends': 'base.json', 'clips': {'c': {'name': 'walk'}}}");
        const char *path = round % 2 ? "g.json" : "base.json";
        open_sheet(path);
        float whole = sheet.duration;
        for (int step = 0; step < 40; step++) {
            change_at_random(&seed, whole);
            open_sheet(path);
            expect_agreement();
        }
        assert_non_null(edits_unsaved(&changes));
        while (changes.position > 0)
            edits_undo(&changes);
        assert_null(edits_unsaved(&changes));
        close_sheet(NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_change_plays_before_it_is_saved, close_sheet),
        cmocka_unit_test_teardown(each_mark_goes_back_to_its_own_file, close_sheet),
        cmocka_unit_test_teardown(an_included_clip_is_saved_in_the_included_file, close_sheet),
        cmocka_unit_test_teardown(marks_of_the_motion_are_kept_when_one_moves, close_sheet),
        cmocka_unit_test_teardown(a_trim_keeps_marks_on_their_moments, close_sheet),
        cmocka_unit_test_teardown(what_is_timed_by_a_variants_motion_leaves_its_base_alone, close_sheet),
        cmocka_unit_test_teardown(any_changes_load_and_all_undo, close_sheet),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
