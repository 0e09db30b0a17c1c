// "extends" and "include". A graph in several files must be the very graph that one file would have made.
#include "io/graph/graph_files.h"

static folder files;
static snw_error error;

// clang-format off
static const char base[] = JSON({"rig": "../walk.bvh", "parameters": {"go": "trigger", "speed": 1},
    "clips": {"a": {"file": "../walk.bvh", "events": [{"name": "x", "time": 0.1}]}, "b": {"file": "../other.bvh"}},
    "masks": {"arm": {"LeftArm": 1}},
    "layers": [{"name": "base", "start": "one", "transitions": [{"from": "one", "to": "two", "when": "go"}],
                "states": {"one": {"clip": "a", "speed": 2}, "two": {"clip": "b", "loop": false}}},
               {"name": "top", "mask": "arm", "states": {"on": {"clip": "a"}}}]});

static const char part[] = JSON({"rig": "missing.glb", "parameters": {"go": "trigger"},
    "clips": {"p": {"file": "../walk.bvh"}, "q": {"file": "../other.bvh"}},
    "layers": [{"name": "unused", "start": "q", "states": {"p": {"clip": "p"}, "q": {"clip": "q"}},
                "transitions": [{"from": "q", "to": "p", "when": "go"}]},
               {"name": "ignored", "states": {"s": {"include": "missing.json"}}}]});
// clang-format on

static int start(void **state) {
    (void)state;
    files = (folder){0};
    put(&files, "lib/base.json", base);
    put(&files, "lib/part.json", part);
    return 0;
}

static uint64_t digest_of(const char *text) {
    put(&files, "top.json", text);
    return digest_graph(load_from(&files, "top.json", (snw_load_desc){0}, &error), &error);
}

// The only fault, which must also be the error.
static void expect_fault(const char *text, snw_status status, const char *message) {
    put(&files, "top.json", text);
    snw_report *report = snw_report_create(NULL, NULL);
    assert_null(load_from(&files, "top.json", (snw_load_desc){.report = report}, &error));
    if (strncmp(error.message, message, strlen(message)) != 0)
        fail_msg("it says: %s", error.message);
    assert_int_equal(error.status, status);
    for (int32_t i = 0, faults = 0; i < snw_report_count(report); i++) {
        if (snw_report_severity(report, i) != SNW_FAULT)
            continue;
        assert_string_equal(snw_report_message(report, i), error.message);
        assert_int_equal(++faults, 1);
    }
    snw_report_destroy(report);
}

// clang-format off
#define EXTENDING(...) "{\"extends\": \"lib/base.json\", " #__VA_ARGS__ "}"
#define WITH_STATES(...) \
    "{\"rig\": \"walk.bvh\", \"layers\": [{\"name\": \"l\", \"start\": \"s\", \"states\": " #__VA_ARGS__ "}]}"

TEST(objects_merge_by_key_and_layers_by_name) {
    uint64_t merged = digest_of(EXTENDING("parameters": {"new": true, "speed": 3},
        "clips": {"a": {"trim": [0, 0.5]}, "b": {"file": "my wave.xml"}},
        "layers": [{"name": "last", "states": {"on": {}}}, {"name": "top", "weight": 0.5, "mask": null},
                   {"name": "base", "states": {"one": {"loop": false}, "three": {}}}]));
    expect_text(files.opened, "lib/base.json lib/../walk.bvh my wave.xml ");
    assert_null(strstr(files.opened, "other.bvh"));
    assert_int_equal(merged, digest_of(JSON({"rig": "walk.bvh", "parameters": {"go": "trigger", "speed": 3, "new": true},
        "clips": {"a": {"file": "walk.bvh", "trim": [0, 0.5], "events": [{"name": "x", "time": 0.1}]},
                  "b": {"file": "my wave.xml"}},
        "masks": {"arm": {"LeftArm": 1}},
        "layers": [{"name": "base", "start": "one", "transitions": [{"from": "one", "to": "two", "when": "go"}],
                    "states": {"one": {"clip": "a", "speed": 2, "loop": false}, "two": {"clip": "b", "loop": false},
                               "three": {}}},
                   {"name": "top", "weight": 0.5, "states": {"on": {"clip": "a"}}},
                   {"name": "last", "states": {"on": {}}}]})));
}

TEST(lists_are_replaced_or_spliced_and_a_new_kind_starts_afresh) {
    put(&files, "middle.json", EXTENDING("clips": {"a": {"events": [{"name": "y", "time": 0.2}]}}, "masks": null,
                                         "layers": [{"name": "top", "remove": true}]));
    uint64_t merged = digest_of(JSON({"extends": "middle.json", "layers": [{"name": "base",
        "states": {"one": {"clip": null}, "two": {"lerp": [{"clip": "a"}, {"clip": "b"}]}},
        "transitions": [{"from": "two", "to": "one", "at": 1}, "...", {"from": "*", "to": "two", "when": "speed > 2"}]}]}));
    assert_int_equal(merged, digest_of(JSON({"rig": "walk.bvh", "parameters": {"go": "trigger", "speed": 1},
        "clips": {"a": {"file": "walk.bvh", "events": [{"name": "y", "time": 0.2}]}, "b": {"file": "other.bvh"}},
        "layers": [{"name": "base", "start": "one", "states": {"one": {}, "two": {"lerp": [{"clip": "a"}, {"clip": "b"}]}},
            "transitions": [{"from": "two", "to": "one", "at": 1}, {"from": "one", "to": "two", "when": "go"},
                            {"from": "*", "to": "two", "when": "speed > 2"}]}]})));
}

TEST(an_include_is_a_nested_machine_and_the_includer_wins) {
    uint64_t included = digest_of(JSON({"rig": "walk.bvh", "clips": {"q": {"file": "my wave.xml"}},
        "layers": [{"name": "l", "states": {"s": {"include": "lib/part.json", "speed": 2}}}]}));
    assert_int_equal(included, digest_of(JSON({"rig": "walk.bvh", "parameters": {"go": "trigger"},
        "clips": {"q": {"file": "my wave.xml"}, "p": {"file": "walk.bvh"}},
        "layers": [{"name": "l", "states": {"s": {"speed": 2, "machine": {"start": "q",
            "states": {"p": {"clip": "p"}, "q": {"clip": "q"}},
            "transitions": [{"from": "q", "to": "p", "when": "go"}]}}}}]})));
}

TEST(included_files_must_agree) {
    static const char both[] = WITH_STATES({"s": {"include": "lib/part.json"}, "t": {"include": "twin.json"}});
    put(&files, "twin.json", JSON({"parameters": {"go": "trigger"}, "clips": {"p": {"file": "./walk.bvh"}},
                                   "layers": [{"states": {"u": {"include": "lib/part.json"}}}]}));
    digest_of(both);
    put(&files, "twin.json", JSON({"clips": {"p": {"file": "other.bvh"}}, "layers": [{"states": {"u": {"clip": "p"}}}]}));
    expect_fault(both, SNW_ERROR_DATA,
                 "twin.json: clips.p: it differs from the one in lib/part.json; rename one, or define it in top.json");
    put(&files, "both.json", both);
    digest_of(JSON({"extends": "both.json", "clips": {"p": {"file": "walk.bvh"}}}));
}

TEST(each_included_file_adds_its_swaps_to_a_set) {
    put(&files, "twin.json", JSON({"extends": "lib/part.json", "sets": {"axe": {"p": "q", "q": "p"}, "bow": {"p": "q"}}}));
    put(&files, "top.json", JSON({"rig": "walk.bvh", "clips": {"r": {"file": "walk.bvh"}}, "sets": {"axe": {"q": "r"}},
                                  "layers": [{"name": "l", "states": {"s": {"include": "twin.json"}}}]}));
    snw_graph *graph = expect_made(load_from(&files, "top.json", (snw_load_desc){0}, &error), &error);
    int32_t count = snw_graph_data(graph)->record_count;
    const snw_set_desc *axe = snw_graph_record_data(graph, count - 2)->set;
    assert_int_equal(axe->swap_count, 2);
    assert_string_equal(axe->swaps[0].with, "r");
    assert_string_equal(axe->swaps[1].with, "q");
    assert_string_equal(snw_graph_record_data(graph, count - 1)->set->name, "bow");
    snw_graph_destroy(graph);
}

TEST(a_fault_names_the_file_that_it_is_in) {
    static const char *const cases[][2] = {
        {EXTENDING("clips": {"b": null}, "layers": [{"name": "top"}, {"name": "base", "states": {"two": {"speed": 3}}}]),
         "lib/base.json: layers[0].states.two.clip: no clip \"b\""},
        {EXTENDING("layers": [{"name": "top", "states": {"on": {"clip": "c"}}}]),
         "top.json: layers[0].states.on.clip: no clip \"c\""},
        {EXTENDING("layers": [{"name": "top", "wieght": 1}]), "top.json: layers[0] (merged with lib/base.json): unknown key"},
        {EXTENDING("masks": null), "lib/base.json: layers[1].mask: no mask \"arm\""},
        {EXTENDING("parameters": {"go": null}), "lib/base.json: layers[0].transitions[0].when: "},
        {EXTENDING("clips": {"a": {"name": "b"}}), "top.json: clips.a.name: lib/../walk.bvh: no clip \"b\""},
        {EXTENDING("masks": {"leg": null}), "top.json: masks.leg: expected an object, but found null"},
        {EXTENDING("layers": [{"name": "tpo", "remove": true}]), "top.json: layers[0].remove: it must be true, for a layer"},
        {JSON({"extends": 1}), "top.json: extends: expected the path"},
        {WITH_STATES({"s": {"include": 1}}), "top.json: layers[0].states.s.include: expected a string"},
        {WITH_STATES({"s": {"include": "empty.json"}}), "top.json: layers[0].states.s.include: empty.json has no layer"},
        {WITH_STATES({"s": {"include": "start.json"}}), "start.json: layers[0].start: no state \"b\""},
        {WITH_STATES({"s": {"include": "key.json"}, "t": {"include": "key.json"}}), "key.json: layers[0].states.a: unknown key"},
        {JSON({"extends": "top_key.json"}), "top_key.json: unknown key \"clisp\""},
        {JSON({"extends": "broken.json"}), "broken.json:1:"},
    };
    put(&files, "empty.json", "{}");
    put(&files, "start.json", JSON({"layers": [{"start": "b", "states": {"a": {}}}]}));
    put(&files, "key.json", JSON({"layers": [{"states": {"a": {"sped": 1}}}]}));
    put(&files, "top_key.json", EXTENDING("clisp": {}));
    put(&files, "broken.json", "{,}");
    for (int32_t i = 0; i < COUNT(cases); i++)
        expect_fault(cases[i][0], SNW_ERROR_DATA, cases[i][1]);
    expect_fault(JSON({"extends": "none.json"}), SNW_ERROR_FILE, "top.json: extends: none.json: the resolver has no");
}

TEST(a_warning_names_its_file_too) {
    put(&files, "top.json", EXTENDING("layers": [{"name": "base", "states": {"two": {"clip": "a"}}}]));
    snw_report *report = snw_report_create(NULL, NULL);
    snw_graph_destroy(expect_made(load_from(&files, "top.json", (snw_load_desc){.report = report}, &error), &error));
    expect_text(snw_report_message(report, snw_report_count(report) - 1), "lib/base.json: clips.b: ");
    snw_report_destroy(report);
}

TEST(a_cycle_is_listed) {
    expect_fault(JSON({"extends": "top.json"}), SNW_ERROR_DATA,
                 "top.json: extends: the files form a cycle: top.json -> top.json");
    put(&files, "lib/a.json", JSON({"extends": "../top.json"}));
    expect_fault(JSON({"extends": "lib/a.json"}), SNW_ERROR_DATA,
                 "lib/a.json: extends: the files form a cycle: top.json -> lib/a.json -> top.json");
    put(&files, "a.json", JSON({"extends": "b.json"}));
    put(&files, "b.json", WITH_STATES({"s": {"lerp": [{}, {"include": "c.json"}]}}));
    put(&files, "c.json", WITH_STATES({"s": {"include": "a.json"}}));
    expect_fault(WITH_STATES({"s": {"include": "a.json"}}), SNW_ERROR_DATA,
                 "c.json: layers[0].states.s.include: the files form a cycle: a.json -> b.json -> c.json -> a.json");
    // A graph may include its own base.
    digest_of(EXTENDING("layers": [{"name": "top", "states": {"on": {"include": "lib/base.json"}}}]));
}

// Each file has `format`, with the number of the next in place of NEXT.
static void put_chain(const char *format, int length, const char *last) {
    static char texts[40][200];
    for (int i = 0; i <= length; i++) {
        char path[32];
        (void)snprintf(texts[i], sizeof texts[i], "%s", i < length ? format : last);
        for (char *mark = texts[i]; (mark = strstr(mark, "NEXT"));) {
            char number[16];
            (void)snprintf(number, sizeof number, "%04d", i + 1);
            memcpy(mark, number, strlen("NEXT"));
        }
        (void)snprintf(path, sizeof path, "%04d.json", i);
        put(&files, path, texts[i]);
    }
}

TEST(depth_and_size_are_limited) {
    put_chain(JSON({"extends": "NEXT.json"}), 39, "{}");
    expect_fault(JSON({"extends": "0000.json"}), SNW_ERROR_LIMIT, "0030.json: extends: more than 32 files lead");
    put_chain(WITH_STATES({"s": {"include": "NEXT.json"}, "t": {"include": "NEXT.json"}}), 30, WITH_STATES({"s": {}}));
    expect_fault(WITH_STATES({"s": {"include": "0000.json"}}), SNW_ERROR_LIMIT,
                 "0016.json: layers[0].states.t.include: with every include written out there are more than 32767");

    static char wordy[100000];
    int length = snprintf(wordy, sizeof wordy, "{\"layers\": [{\"states\": {\"%090000d\": {}}}]}", 0);
    put_bytes(&files, "0030.json", wordy, (size_t)length);
    expect_fault(WITH_STATES({"s": {"include": "0020.json"}}), SNW_ERROR_LIMIT, "top.json: its contents need more than");
}

TEST(any_allocation_may_fail) {
    put(&files, "top.json", EXTENDING("clips": {"b": {"file": "walk.bvh"}, "q": {"file": "walk.bvh"}}, "layers": [
        {"name": "top", "states": {"on": {"include": "lib/part.json"}}, "transitions": ["..."]}]));
    snw_graph *graph = NULL;
    for (long fail_at = 1; !graph; fail_at++) {
        counter memory;
        counter_start(&memory, fail_at);
        graph = load_from(&files, "top.json", (snw_load_desc){.allocator = &memory.allocator}, &error);
        assert_true(graph || error.status == SNW_ERROR_MEMORY);
        snw_graph_destroy(graph);
        assert_int_equal(memory.live, 0);
    }
}
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(objects_merge_by_key_and_layers_by_name, start),
        cmocka_unit_test_setup(lists_are_replaced_or_spliced_and_a_new_kind_starts_afresh, start),
        cmocka_unit_test_setup(an_include_is_a_nested_machine_and_the_includer_wins, start),
        cmocka_unit_test_setup(included_files_must_agree, start),
        cmocka_unit_test_setup(each_included_file_adds_its_swaps_to_a_set, start),
        cmocka_unit_test_setup(a_fault_names_the_file_that_it_is_in, start),
        cmocka_unit_test_setup(a_warning_names_its_file_too, start),
        cmocka_unit_test_setup(a_cycle_is_listed, start),
        cmocka_unit_test_setup(depth_and_size_are_limited, start),
        cmocka_unit_test_setup(any_allocation_may_fail, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
