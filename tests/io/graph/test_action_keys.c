// That the keys of the action layer reach the builder.
#include "io/samples.h"

// clang-format off
static const char actions[] = JSON({"rig": "walk.bvh",
    "parameters": {"go": {"value": "trigger", "hold": 0.25}, "spot": [0, 1, 0]},
    "clips": {"a": {"file": "walk.bvh", "curves": {"grip": [[0, 1], [0.5, 3]]},
                    "events": [{"name": "late", "time": 0.5, "number": 25, "text": "cut"}, {"name": "early", "time": 0.1}]},
              "b": {"file": "walk.bvh"}},
    "sets": {"axe": {"a": "b"}},
    "layers": [{"name": "base", "start": "one",
                "states": {"one": {"random": [{"clip": "a", "name": "first"}, {"clip": "b"}], "fade": 0.5},
                           "two": {"clip": "a"}},
                "transitions": [{"from": ["two", "one"], "to": "one", "when": "go", "restart": true},
                                {"from": "one", "to": "two", "at": 1}]},
               {"name": "top", "states": {"on": {"slot": "upper"}}}],
    "sockets": {"hilt": {"joint": "RightHand"}},
    "modifiers": [{"two_bone": ["LeftArm", "LeftForeArm", "LeftHand"], "target": {"socket": "hilt"}, "match_rotation": true},
                  {"aim": ["Head"], "target": "spot", "space": "world"}]});
// clang-format on

static const sample file = TEXT_SAMPLE("actions.json", actions);

static const snw_graph_record *nth(const snw_graph *graph, snw_record_kind kind, int32_t n) {
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++)
        if (snw_graph_record_data(graph, i)->kind == kind && n-- == 0)
            return snw_graph_record_data(graph, i);
    fail();
    return NULL;
}

TEST(each_key_reaches_its_field) {
    snw_error error;
    snw_graph *graph = expect_made(load_sample(file, (snw_load_desc){0}, &error), &error);
    expect_near(nth(graph, SNW_RECORD_PARAM, 0)->param->hold, 0.25, 0);

    const snw_clip_info *clip = snw_clip_data(nth(graph, SNW_RECORD_CLIP, 0)->clip->clip);
    assert_string_equal(clip->curves[0].name, "grip");
    expect_near(clip->curves[0].keys[1].time, 0.5, 0);
    expect_near(clip->curves[0].keys[1].value, 3, 0);
    assert_null(clip->payloads[0].text);
    assert_string_equal(clip->payloads[1].text, "cut");
    expect_near(clip->payloads[1].number, 25, 0);

    assert_int_equal(nth(graph, SNW_RECORD_NODE, 0)->node->kind, SNW_NODE_RANDOM);
    expect_near(nth(graph, SNW_RECORD_NODE, 0)->node->fade, 0.5, 0);
    assert_string_equal(nth(graph, SNW_RECORD_NODE, 1)->node->name, "first");
    assert_string_equal(nth(graph, SNW_RECORD_NODE, 4)->node->slot, "upper");

    assert_string_equal(nth(graph, SNW_RECORD_TRANSITION, 0)->transition->from, "two");
    assert_string_equal(nth(graph, SNW_RECORD_TRANSITION, 1)->transition->from, "one");
    assert_int_equal(nth(graph, SNW_RECORD_TRANSITION, 1)->transition->restart, SNW_YES);
    assert_int_equal(nth(graph, SNW_RECORD_TRANSITION, 2)->transition->restart, SNW_DEFAULT);

    assert_string_equal(nth(graph, SNW_RECORD_MODIFIER, 0)->modifier->target_socket, "hilt");
    assert_true(nth(graph, SNW_RECORD_MODIFIER, 0)->modifier->match_rotation);
    assert_false(nth(graph, SNW_RECORD_MODIFIER, 0)->modifier->in_world_space);
    assert_true(nth(graph, SNW_RECORD_MODIFIER, 1)->modifier->in_world_space);

    assert_string_equal(nth(graph, SNW_RECORD_SET, 0)->set->swaps[0].clip, "a");
    assert_string_equal(nth(graph, SNW_RECORD_SET, 0)->set->swaps[0].with, "b");
    snw_graph_destroy(graph);
}

TEST(each_mistake_gives_one_fault) {
    static const sample_edit edits[] = {
        {"[`two`, `one`]", "[]", "transitions[0].from: it needs at least one state"},
        {"[`two`, `one`]", "[`two`, 1]", "transitions[0].from[1]: expected a string"},
        {"`when`: `go`", "`when`: `og`", "transitions[0].when: "},
        {"[[0, 1], [0.5, 3]]", "[]", "curves.grip: it needs at least one key"},
        {"[[0, 1], [0.5, 3]]", "[[0.6, 1], [0.5, 3]]", "curves.grip[1]: its time, 0.5 s, is before"},
        {"[0.5, 3]", "3", "curves.grip[1]: expected an array of 2 numbers"},
        {"`text`: `cut`", "`text`: 1", "events[0].text: expected a string"},
        {"`slot`: `upper`", "`slot`: 1", "on.slot: expected a string"},
        {"`two`: {", "`two`: {`name`: `x`, ", "unknown key \"name\""},
        {"{`a`: `b`}", "{`a`: 1}", "sets.axe.a: expected a string"},
        {"`space`: `world`", "`space`: `wrold`", "did you mean \"world\"?"},
    };
    expect_edits_say(file, edits, COUNT(edits), SNW_ERROR_DATA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_reaches_its_field),
        cmocka_unit_test(each_mistake_gives_one_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
