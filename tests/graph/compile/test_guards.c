// A state's guards let an update pass over its conditions, so no condition may hold within them.
#include "support/stage.h"

#include "graph/update/step.h"

static void build_with_condition(const char *when) {
    begin_graph();
    add_param(.name = "p");
    add_param(.name = "q");
    add_param(.name = "a", .type = SNW_PARAM_BOOL);
    add_param(.name = "b", .type = SNW_PARAM_BOOL);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "first", .clip = "x");
    add_node(base, .name = "second", .clip = "z");
    add_transition(base, .from = "first", .to = "second", .when = when);
    expect_made(build(), &stage.error);
}

static bool is_within_guards(const snw_state *state, const float *params) {
    for (int32_t i = 0; i < state->guard_count; i++)
        if (params[state->guards[i].at] < state->guards[i].low || params[state->guards[i].at] > state->guards[i].high)
            return false;
    return true;
}

// Tries each parameter at and beside every number that the conditions use.
static void expect_sound_guards(const char *when) {
    const float numbers[] = {-3, -1e-30f, 0, 1e-30f, 1.9999999f, 2, 2.0000002f, 5};
    build_with_condition(when);
    const snw_state *first = &stage.graph->states[0];
    assert_true(first->is_guarded);
    _Alignas(8) uint8_t bytes[64];
    const snw_animator animator = {.graph = stage.graph, .bytes = bytes};
    int32_t within = 0;
    for (int32_t i = 0; i < 8 * 8 * 4; i++) {
        const float params[] = {numbers[i % 8], numbers[i / 8 % 8], (float)(i >> 6 & 1), (float)(i >> 7)};
        if (!is_within_guards(first, params))
            continue;
        within++;
        memcpy(snw_params(&animator), params, sizeof params);
        if (snw_condition_holds(&animator, NULL, &first->transitions[0]->condition))
            fail_msg("\"%s\" holds within its guards", when);
    }
    assert_true(within > 0);
}

TEST(no_condition_holds_within_its_guards) {
    const char *conditions[] = {"a",
                                "not a",
                                "p < 2",
                                "p <= 2",
                                "p > 2",
                                "p >= 2",
                                "p != 2",
                                "p >= 0",
                                "p <= 0",
                                "not p < 2",
                                "not p <= 2",
                                "not p > 0",
                                "not p >= 2",
                                "not p == 2",
                                "a != true",
                                "a and p == q",
                                "a or not b",
                                "not (a and q > 2)",
                                "not (a or b)",
                                "(p > 2 or a) and b",
                                "p < 0 or (not b and q > 2) or not (a or q < 2)"};
    for (int32_t i = 0; i < COUNT(conditions); i++)
        expect_sound_guards(conditions[i]);
}

TEST(a_condition_that_no_range_rules_out_is_always_tried) {
    const char *conditions[] = {"true", "p == 2", "p > q", "1 < p", "a or p == 2", "a != (p < q)"};
    for (int32_t i = 0; i < COUNT(conditions); i++) {
        build_with_condition(conditions[i]);
        assert_false(stage.graph->states[0].is_guarded);
        start();
        set("p", 2);
        set("a", 1);
        run(0.1f);
        assert_true(is_current("second"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_condition_holds_within_its_guards),
        cmocka_unit_test(a_condition_that_no_range_rules_out_is_always_tried),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
