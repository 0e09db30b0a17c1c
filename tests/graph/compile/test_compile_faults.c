// What the compiler refuses, and what it only warns of.
#include "support/stage.h"

// Returns the layer.
static int32_t begin_sound_graph(void) {
    begin_graph();
    add_param(.name = "p");
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "idle", .clip = "zero");
    return base;
}

static void expect_refusal(snw_status status, const char *message) {
    assert_null(build());
    expect_text(stage.error.message, message);
    assert_int_equal(stage.error.status, status);
}

static int32_t count_messages(const char *part) {
    int32_t count = 0;
    for (int32_t i = 0; i < snw_report_count(stage.report); i++)
        if (strstr(snw_report_message(stage.report, i), part))
            count++;
    return count;
}

TEST(a_wrong_node_is_refused) {
    static const struct {
        snw_node_desc node;
        const char *message;
    } cases[] = {
        {{.name = "idle"}, "the name \"idle\" is used twice"},
        {{.name = "*"}, "a state cannot be called \"*\""},
        {{.clip = "x"}, "it needs a name"},
        {{.name = "a", .clip = "zreo"}, "no clip \"zreo\"; did you mean \"zero\"?"},
        {{.name = "a", .clip = "x", .speed = SNW_PARAM("go")}, "parameter \"go\" is a trigger"},
        {{.name = "a", .clip = "x", .speed = SNW_LITERAL(10001, 0, 0)}, "10001 is not from -10000 to 10000"},
        {{.name = "a", .kind = SNW_NODE_LERP}, "it blends two nodes, but has 0"},
        {{.name = "a", .kind = SNW_NODE_MACHINE}, "it needs at least one state"},
        {{.name = "a", .kind = SNW_NODE_BLEND1D, .x = "p"}, "a blend space needs at least one point"},
        {{.name = "a", .kind = SNW_NODE_SELECT, .x = "p"}, "it needs at least one option"},
        {{.name = "a", .kind = SNW_NODE_SELECT}, "it needs the name of a parameter"},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        int32_t base = begin_sound_graph();
        snw_node_desc node = cases[i].node;
        node.size = sizeof node;
        snw_graph_add_node(stage.builder, base, &node);
        expect_refusal(SNW_ERROR_DATA, cases[i].message);
    }
}

TEST(a_wrong_transition_is_refused) {
    static const struct {
        snw_transition_desc transition;
        const char *message;
    } cases[] = {
        {{.from = "idle", .to = "idel"}, "no state \"idel\" in layer \"base\"; did you mean \"idle\"?"},
        {{.to = "idle"}, "it needs the name of a state, or \"*\""},
        {{.from = "*", .to = "idle", .at = SNW_PARAM("p")}, "it must be a number, not a parameter"},
        {{.from = "*", .to = "idle", .at = SNW_LITERAL(2, 0, 0)}, "2 is not from 0 to 1"},
        {{.from = "*", .to = "idle", .when = "go", .offset = 1.5f}, "1.5 is not from 0 to 1"},
        {{.from = "*", .to = "idle", .when = "go", .fade = -1}, "-1 is not from 0"},
        {{.from = "*", .to = "idle", .when = "p >"}, "expected a parameter or a number at character 4"},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        int32_t base = begin_sound_graph();
        snw_transition_desc transition = cases[i].transition;
        transition.size = sizeof transition;
        snw_graph_add_transition(stage.builder, base, &transition);
        expect_refusal(SNW_ERROR_DATA, cases[i].message);
    }
}

TEST(a_difference_and_a_pose_cannot_change_places) {
    int32_t base = begin_sound_graph();
    add_clip(.name = "lean", .seconds = 1, .additive = SNW_ADDITIVE_REST);
    add_node(base, .name = "lean", .clip = "lean");
    add_node(add_layer(.name = "upper", .is_additive = true), .name = "x", .clip = "x");
    expect_refusal(SNW_ERROR_DATA, "\"lean\" is additive");
    assert_int_equal(count_messages("\"x\" is added to a pose here"), 1);
}

TEST(all_faults_are_reported_and_the_error_holds_the_first) {
    static const char *const joints[] = {"Arm", "Hand"};
    begin_bare_graph(SNW_DESC(snw_graph_desc, .name = "hero"));
    add_mask("arm", "Amr", 1);
    add_node(add_layer(.name = "base"), .name = "idle");
    add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = joints, .joint_count = 2);
    add_modifier(.kind = SNW_MODIFIER_SPRING, .joints = joints, .joint_count = 2, .damping = -1);
    add_socket(.where = "props[3]", .name = "grip", .joint = "Hnad");
    expect_refusal(SNW_ERROR_DATA, "no joint \"Amr\"");
    assert_string_equal(stage.error.message, snw_report_message(stage.report, 0));
    assert_int_equal(count_messages("it needs a point"), 1);
    assert_int_equal(count_messages("it needs three joints, but names 2"), 1);
    assert_int_equal(count_messages("a setting is negative"), 1);
    assert_int_equal(count_messages("hero: props[3].joint: no joint \"Hnad\""), 1);
    assert_int_equal(snw_report_count(stage.report), 5);
}

TEST(a_graph_needs_a_layer) {
    begin_graph();
    add_param(.name = "p");
    expect_refusal(SNW_ERROR_DATA, "a graph needs at least one layer");
}

TEST(unused_clips_and_unreachable_states_only_warn) {
    int32_t base = begin_sound_graph();
    add_node(base, .name = "next", .clip = "one");
    add_node(base, .where = "the orphan", .name = "orphan", .clip = "up");
    add_transition(base, .from = "idle", .to = "next", .when = "go");
    expect_made(build(), &stage.error);
    assert_int_equal(count_messages("no state plays this clip"), 2);
    assert_int_equal(count_messages("the orphan: this state is unreachable"), 1);
    assert_int_equal(snw_report_count(stage.report), 3);
}

static void nest_lerps(int32_t depth) {
    int32_t parent = begin_sound_graph();
    for (int32_t i = 0; i < depth; i++) {
        parent = add_node(parent, .name = "deep", .kind = SNW_NODE_LERP);
        add_node(parent, .clip = "zero");
    }
    add_node(parent, .clip = "one");
}

TEST(nodes_nest_up_to_a_limit) {
    nest_lerps(SNW_MAX_NESTING - 1);
    start();
    play("deep", 0);
    expect_point(run(0.1f), 1, 0, 0, CLOSE);
    nest_lerps(SNW_MAX_NESTING + 1);
    expect_refusal(SNW_ERROR_LIMIT, "nodes inside one another");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_node_is_refused),
        cmocka_unit_test(a_wrong_transition_is_refused),
        cmocka_unit_test(a_difference_and_a_pose_cannot_change_places),
        cmocka_unit_test(all_faults_are_reported_and_the_error_holds_the_first),
        cmocka_unit_test(a_graph_needs_a_layer),
        cmocka_unit_test(unused_clips_and_unreachable_states_only_warn),
        cmocka_unit_test(nodes_nest_up_to_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
