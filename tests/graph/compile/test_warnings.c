// Graphs that compile, but will not do what their author meant.
#include "support/stage.h"

static bool is_told(const char *part) {
    expect_made(build(), &stage.error);
    for (int32_t i = 0; i < snw_report_count(stage.report); i++)
        if (strstr(snw_report_message(stage.report, i), part))
            return true;
    return false;
}

TEST(two_machines_in_one_state_that_share_a_name_are_told) {
    for (int shares = 0; shares <= 1; shares++) {
        begin_graph();
        int32_t lerp = add_node(add_layer(.name = "base"), .name = "s", .kind = SNW_NODE_LERP);
        add_node(add_node(lerp, .kind = SNW_NODE_MACHINE), .name = "idle", .clip = "x");
        add_node(add_node(lerp, .kind = SNW_NODE_MACHINE), .name = shares ? "idle" : "rest", .clip = "z");
        assert_int_equal(is_told("\"s/idle\" names two states"), shares);
    }
}

#define AT(phase) .at = SNW_LITERAL(phase, 0, 0)

typedef struct loop_case {
    bool loops;
    snw_transition_desc transitions[3];
} loop_case;

// "a" and "b" loop, "once" does not, "nest" holds a one-shot, and "none" is empty.
static const loop_case loop_cases[] = {
    {true, {{.from = "a", .to = "a"}}},
    {true, {{.from = "a", .to = "a", AT(0)}}},
    {false, {{.from = "a", .to = "a", AT(1)}}},
    {true, {{.from = "a", .to = "a", AT(0.5f), .offset = 0.5f}}},
    {false, {{.from = "a", .to = "a", AT(0.5f), .offset = 0.75f}}},
    {true, {{.from = "once", .to = "once", AT(0.5f), .offset = 0.75f}}},
    {true, {{.from = "nest", .to = "nest", AT(0.5f), .offset = 0.75f}}},
    {false, {{.from = "once", .to = "once", AT(0.5f), .offset = 0.25f}}},
    {true, {{.from = "none", .to = "none", AT(1)}}},
    {true, {{.from = "a", .to = "b"}, {.from = "b", .to = "once", AT(0)}, {.from = "once", .to = "a"}}},
    {false, {{.from = "a", .to = "b"}, {.from = "b", .to = "a", AT(0.1f)}}},
    {true, {{.from = "a", .to = "a", .when = "flag"}}},
    {false, {{.from = "a", .to = "a", .when = "go and flag"}}},
    {true, {{.from = "a", .to = "b", .when = "flag"}, {.from = "b", .to = "a", .when = "flag"}}},
    {false, {{.from = "a", .to = "b", .when = "flag"}, {.from = "b", .to = "a", .when = "not flag"}}},
    {false,
     {{.from = "a", .to = "b", .when = "flag"},
      {.from = "b", .to = "once"},
      {.from = "once", .to = "a", .when = "!flag"}}},
    {false, {{.from = "*", .to = "b", .when = "flag"}}},
    {true, {{.from = "*", .to = "b", .when = "flag"}, {.from = "b", .to = "@previous"}}},
    {false, {{.from = "*", .to = "b", .when = "go"}, {.from = "b", .to = "@previous"}}},
    {true, {{.from = "*", .to = "@previous", .when = "flag"}}},
    {true, {{.from = "*", .to = "b", .when = "flag", .restart = SNW_YES}}},
    {false, {{.from = "*", .to = "b", .when = "go", .restart = SNW_YES}}},
    {false, {{.from = "a", .to = "b", .when = "time() > 1"}, {.from = "b", .to = "a", .when = "time() > 1"}}},
    {true, {{.from = "a", .to = "random"}, {.from = "random", .to = "a"}}},
};

TEST(transitions_that_go_round_in_no_time_are_told) {
    for (int32_t c = 0; c < COUNT(loop_cases); c++) {
        begin_graph();
        add_param(.name = "flag", .type = SNW_PARAM_BOOL);
        add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
        int32_t base = add_layer(.name = "base");
        add_node(base, .name = "a", .clip = "x");
        add_node(base, .name = "b", .clip = "z");
        add_node(base, .name = "once", .clip = "x", .playback = SNW_ONCE);
        add_node(add_node(base, .name = "nest", .kind = SNW_NODE_MACHINE), .name = "in", .clip = "x",
                 .playback = SNW_ONCE);
        add_node(base, .name = "none");
        int32_t random = add_node(base, .name = "random", .kind = SNW_NODE_RANDOM);
        add_node(random, .clip = "x");
        add_node(random, .clip = "z");
        for (int32_t t = 0; t < COUNT(loop_cases[c].transitions) && loop_cases[c].transitions[t].from; t++) {
            snw_transition_desc desc = loop_cases[c].transitions[t];
            desc.size = sizeof desc;
            snw_graph_add_transition(stage.builder, base, &desc);
        }
        if (is_told("loops in no time") != loop_cases[c].loops)
            fail_msg("case %d", c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_machines_in_one_state_that_share_a_name_are_told),
        cmocka_unit_test(transitions_that_go_round_in_no_time_are_told),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
