// Why a transition fires or does not, and the picture of a blend space.
#include "support/random_graphs.h"
#include "support/stage.h"

#include <stdio.h>

enum { MOST_CLAUSES = 16 };

// Of the last call. Each clause is "DEPTH:TEXT=VALUE", with a "!" if it decides.
static char clause_list[1024];

static snw_explanation explain(int32_t transition, float dt) {
    snw_explanation answer = {.size = sizeof answer};
    snw_clause clauses[MOST_CLAUSES];
    expect_ok(snw_explain_transition(stage.world, stage.hero, transition, dt, &answer, clauses, MOST_CLAUSES));
    clause_list[0] = 0;
    for (const snw_clause *c = clauses; c != clauses + answer.clause_count; c++) {
        size_t used = strlen(clause_list);
        snprintf(clause_list + used, sizeof clause_list - used, c->is_number ? "%d:%.*s=%.2f%s; " : "%d:%.*s=%.0f%s; ",
                 c->depth, c->length, c->text, (double)c->value, c->decides ? "!" : "");
    }
    return answer;
}

static int32_t begin_machine(void) {
    begin_graph();
    add_param(.name = "speed");
    add_param(.name = "armed", .type = SNW_PARAM_BOOL);
    add_param(.name = "attack", .type = SNW_PARAM_TRIGGER);
    add_clip(.name = "cut", .seconds = 1, .events = {{.name = "combo", .time = 0.5f, .duration = 0.25f}});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "a", .clip = "cut");
    add_node(base, .name = "b", .clip = "x");
    add_node(base, .name = "c", .clip = "z");
    return base;
}

TEST(names_the_false_clause) {
    int32_t base = begin_machine();
    add_transition(base, .from = "a", .to = "b",
                   .when = " attack and window( combo ) and not (abs(speed) > 2 or armed) ");
    start();
    set("speed", -3);
    trigger("attack");
    assert_int_equal(explain(0, 0.1f).verdict, SNW_VERDICT_CONDITION_FALSE);
    assert_string_equal(clause_list, "0:attack and window( combo ) and not (abs(speed) > 2 or armed)=0!; 1:attack=1; "
                                     "1:window( combo )=0!; 1:not (abs(speed) > 2 or armed)=0!; "
                                     "2:abs(speed) > 2 or armed=1!; 3:abs(speed) > 2=1!; 4:abs(speed)=3.00!; "
                                     "5:speed=-3.00!; 3:armed=0; ");
    run(0.6f);
    set("speed", 1);
    explain(0, 0.1f);
    expect_text(clause_list, "1:attack=0!; 1:window( combo )=1; ");
    trigger("attack");
    assert_int_equal(explain(0, 0.1f).verdict, SNW_VERDICT_FIRES);
    assert_true(is_current("a"));
    run(0.1f);
    assert_true(is_current("b"));
}

TEST(gives_each_reason) {
    int32_t base = begin_machine();
    add_transition(base, .from = "a", .to = "@previous");
    add_transition(base, .from = "*", .to = "a", .when = "speed > 5");
    add_transition(base, .from = "a", .to = "b", .when = "armed");
    add_transition(base, .from = "*", .to = "c", .when = "armed");
    add_transition(base, .from = "a", .to = "b", .at = SNW_LITERAL(0.5f));
    add_transition(base, .from = "a", .to = "c", .at = SNW_LITERAL(0.5f));
    add_transition(base, .from = "b", .to = "c", .when = "time() > 9");
    start();
    run(0.25f);
    assert_int_equal(explain(0, 0.1f).verdict, SNW_VERDICT_NO_PREVIOUS);
    assert_int_equal(explain(1, 0.1f).verdict, SNW_VERDICT_ALREADY_THERE);
    assert_int_equal(explain(6, 0.1f).verdict, SNW_VERDICT_OTHER_STATE);
    snw_explanation waiting = explain(4, 0.1f);
    assert_int_equal(waiting.verdict, SNW_VERDICT_WAITS_FOR_PHASE);
    assert_int_equal(waiting.state, state_named("a"));
    expect_near(waiting.phase, 0.25, 1e-6);
    assert_int_equal(explain(4, 0.3f).verdict, SNW_VERDICT_FIRES);
    assert_int_equal(explain(5, 0.3f).verdict, SNW_VERDICT_OUTRANKED);
    assert_int_equal(explain(5, 0.3f).rival, 4);

    set("armed", 1);
    assert_int_equal(explain(2, 0.1f).verdict, SNW_VERDICT_FIRES);
    assert_int_equal(explain(3, 0.1f).verdict, SNW_VERDICT_OUTRANKED);
    assert_int_equal(explain(3, 0.1f).rival, 2);
    assert_int_equal(explain(4, 0.3f).verdict, SNW_VERDICT_WAITS_FOR_PHASE);
    assert_int_equal(explain(4, 0.3f).rival, 2);
    play("c", 0);
    assert_int_equal(explain(2, 0.1f).verdict, SNW_VERDICT_COMMANDED);
}

TEST(an_outer_machine_goes_first) {
    int32_t base = begin_machine();
    int32_t inner = add_node(base, .name = "in", .kind = SNW_NODE_MACHINE);
    add_node(inner, .name = "p", .clip = "x");
    add_node(inner, .name = "q", .clip = "x");
    add_transition(inner, .from = "p", .to = "q", .when = "armed or time() > 5");
    add_transition(base, .from = "in", .to = "a", .when = "armed");
    start();
    assert_int_equal(explain(0, 0.1f).verdict, SNW_VERDICT_OTHER_STATE);
    assert_int_equal(explain(0, 0.1f).state, SNW_NONE);
    play("in", 0);
    run(0.5f);
    set("armed", 1);
    assert_int_equal(explain(0, 0.1f).verdict, SNW_VERDICT_OUTRANKED);
    assert_int_equal(explain(0, 0.1f).rival, 1);
    expect_text(clause_list, "2:time()=0.50; ");
}

TEST(refuses_misuse_and_keeps_to_its_room) {
    int32_t base = begin_machine();
    add_transition(base, .from = "a", .to = "b", .when = "armed and attack");
    start();
    snw_explanation answer = {0};
    snw_clause clauses[2] = {{0}};
    assert_int_equal(snw_explain_transition(stage.world, stage.hero, 0, 0, &answer, NULL, 0), SNW_ERROR_ARGUMENT);
    answer.size = sizeof answer;
    assert_int_equal(snw_explain_transition(stage.world, stage.hero, 1, 0, &answer, NULL, 0), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_explain_transition(stage.world, stage.hero, 0, -1, &answer, NULL, 0), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_explain_transition(stage.world, stage.hero, 0, 0, &answer, NULL, 1), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_explain_transition(stage.world, (snw_instance){0}, 0, 0, &answer, NULL, 0), SNW_ERROR_STALE);
    expect_ok(snw_explain_transition(stage.world, stage.hero, 0, 0, &answer, clauses, 1));
    assert_int_equal(answer.clause_count, 3);
    assert_null(clauses[1].text);
}

TEST(describes_a_blend_space) {
    int32_t base = begin_machine();
    add_param(.name = "turn");
    int32_t space = add_node(base, .name = "move", .kind = SNW_NODE_BLEND2D, .x = "speed", .y = "turn");
    add_node(space, .clip = "zero", .at = {1, -90});
    add_node(space, .clip = "one", .at = {3, -90});
    add_node(space, .clip = "up", .at = {1, 90});
    add_node(space, .clip = "x", .at = {4, 120});
    start();
    snw_blend_space_status status = {.size = sizeof status};
    assert_int_equal(snw_get_blend_space(stage.world, stage.hero, base, &status), SNW_ERROR_ARGUMENT);
    expect_ok(snw_get_blend_space(stage.world, stage.hero, space, &status));
    assert_false(status.is_playing);
    assert_int_equal(status.point_count, 4);
    assert_int_equal(status.triangle_count, 2);
    expect_near(status.at[3][0], 4, 1e-5);
    expect_near(status.at[3][1], 120, 1e-4);
    for (int32_t i = 0; i < 2; i++) { // both have the short diagonal, from point 1 to point 2
        int sum = status.triangles[i][0] + status.triangles[i][1] + status.triangles[i][2];
        assert_true(sum == 3 || sum == 6);
    }
    play("move", 0);
    set("speed", 2);
    set("turn", -90);
    run(0.1f);
    expect_ok(snw_get_blend_space(stage.world, stage.hero, space, &status));
    assert_true(status.is_playing);
    expect_near(status.weights[0], 0.5, 1e-5);
    expect_near(status.weights[1], 0.5, 1e-5);
}

TEST(puts_points_at_their_own_speeds) {
    int32_t base = begin_machine();
    add_clip(.name = "slow", .to = {0, 0, 1}, .seconds = 1, .moves_root = true);
    add_clip(.name = "fast", .to = {0, 0, 3}, .seconds = 1, .moves_root = true);
    int32_t space = add_node(base, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "speed");
    add_node(space, .clip = "slow", .is_at_own_speed = true);
    add_node(space, .clip = "fast", .is_at_own_speed = true);
    start();
    snw_blend_space_status status = {.size = sizeof status};
    expect_ok(snw_get_blend_space(stage.world, stage.hero, space, &status));
    expect_near(status.at[0][0], 1, CLOSE);
    expect_near(status.at[1][0], 3, CLOSE);
}

enum { MOST_TRANSITIONS = 1024, SNAPSHOT_BYTES = 1 << 17 };

static uint64_t checksum_of(const snw_world *world, snw_instance one) {
    static uint8_t bytes[SNAPSHOT_BYTES];
    return snw_snapshot_checksum(bytes, snw_snapshot(world, one, bytes, sizeof bytes));
}

// The states that the last update entered, and each machine's last transition, must be as was foretold.
static int32_t check_forecast(const snw_world *world, snw_instance one, const snw_explanation *answers) {
    const snw_graph *graph = snw_get_graph(world, one);
    int32_t event_count;
    const snw_event *events = snw_world_events(world, &event_count, NULL);
    int32_t fired = 0;
    for (int32_t t = 0; t < snw_graph_data(graph)->transition_count; t++) {
        const snw_transition_info *info = snw_graph_transition_data(graph, t);
        bool is_entered = false;
        for (int32_t i = 0; i < event_count; i++)
            is_entered |= events[i].kind == SNW_EVENT_ENTERED && (events[i].state == info->to || info->to == SNW_NONE);
        snw_machine_status now;
        bool is_last = info->to != SNW_NONE && snw_get_machine(world, one, info->to, &now) == SNW_OK &&
                       now.cause == SNW_CAUSE_TRANSITION && now.transition == t;
        bool fires = answers[t].verdict == SNW_VERDICT_FIRES;
        assert_true(!fires || is_entered);
        assert_true(fires || !(is_last && is_entered));
        if (answers[t].verdict == SNW_VERDICT_OUTRANKED)
            assert_int_not_equal(answers[t].rival, SNW_NONE);
        if (answers[t].rival != SNW_NONE)
            assert_int_equal(answers[answers[t].rival].verdict, SNW_VERDICT_FIRES);
        fired += fires;
    }
    return fired;
}

static int32_t forecast_and_update(snw_world *world, snw_instance one, uint64_t *seed) {
    static snw_explanation answers[MOST_TRANSITIONS];
    const snw_graph_info *info = snw_graph_data(snw_get_graph(world, one));
    assert_true(info->transition_count <= MOST_TRANSITIONS);
    expect_ok(snw_set_float(world, one, random_below(seed, 2) ? PARAM_P : PARAM_Q, random_between(seed, -1, 2)));
    expect_ok(snw_set_bool(world, one, PARAM_FLAG, random_below(seed, 2)));
    if (random_below(seed, 4) == 0)
        expect_ok(snw_trigger(world, one, PARAM_GO));
    float dt = random_between(seed, 0, 0.4f);
    uint64_t before = checksum_of(world, one);
    for (int32_t t = 0; t < info->transition_count; t++) {
        answers[t].size = sizeof answers[t];
        expect_ok(snw_explain_transition(world, one, t, dt, &answers[t], NULL, 0));
    }
    assert_true(checksum_of(world, one) == before);
    expect_ok(snw_world_update(world, dt));
    return check_forecast(world, one, answers);
}

TEST(agrees_with_the_update_on_random_graphs) {
    snw_model *model = make_random_graph_model();
    int32_t fired = 0;
    for (uint64_t round = 1; round <= 80; round++) {
        graph_recipe recipe = {.seed = round,
                               .is_rich = true,
                               .is_deep = round % 4 == 0,
                               .has_actions = round % 2,
                               .has_phases = round % 3 == 0};
        snw_graph *graph = make_random_graph(model, &recipe);
        snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1, .max_events = 1 << 16), NULL);
        snw_instance one = snw_spawn(world, graph, NULL);
        for (int32_t frame = 0; frame < 60; frame++)
            fired += forecast_and_update(world, one, &recipe.seed);
        snw_world_destroy(world);
        snw_graph_destroy(graph);
    }
    snw_model_destroy(model);
    assert_true(fired > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(names_the_false_clause, clear_stage),
        cmocka_unit_test_teardown(gives_each_reason, clear_stage),
        cmocka_unit_test_teardown(an_outer_machine_goes_first, clear_stage),
        cmocka_unit_test_teardown(refuses_misuse_and_keeps_to_its_room, clear_stage),
        cmocka_unit_test_teardown(describes_a_blend_space, clear_stage),
        cmocka_unit_test_teardown(puts_points_at_their_own_speeds, clear_stage),
        cmocka_unit_test(agrees_with_the_update_on_random_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
