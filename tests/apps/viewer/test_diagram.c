// Laying machines out with Graphviz.
#include "support/stage.h"
#include "viewer/model/diagram.h"

#include <stdio.h>

static diagram picture;

static diagram_point measure(const char *text) {
    return (diagram_point){7 * (float)strcspn(text, "\n"), strchr(text, '\n') ? 30 : 15};
}

static float gap_between(diagram_point a, diagram_point a_size, diagram_point b, diagram_point b_size) {
    return fmaxf(fabsf(a.x - b.x) - (a_size.x + b_size.x) / 2, fabsf(a.y - b.y) - (a_size.y + b_size.y) / 2);
}

// No box covers another or a label, and each arrow runs from the edge of its source to that of its target.
static void lay_out(int32_t machine, int32_t focus) {
    snw_error error;
    diagram_desc desc = {
        .graph = stage.graph, .machine = machine, .focus = focus, .room = {600, 400}, .measure = measure};
    expect_made(diagram_build(&picture, &desc, &error) ? &picture : NULL, &error);
    const diagram_point none = {0, 0};
    for (const diagram_box *box = picture.boxes; box != picture.boxes + picture.box_count; box++) {
        assert_true(box->centre.x > box->size.x / 2 && box->centre.x + box->size.x / 2 < picture.size.x);
        assert_true(box->centre.y > box->size.y / 2 && box->centre.y + box->size.y / 2 < picture.size.y);
        for (const diagram_box *other = picture.boxes; other != box; other++)
            assert_true(gap_between(box->centre, box->size, other->centre, other->size) > 0);
        for (const diagram_arrow *arrow = picture.arrows; arrow != picture.arrows + picture.arrow_count; arrow++)
            assert_true(!*arrow->label ||
                        gap_between(box->centre, box->size, arrow->label_centre, arrow->label_size) > 0);
    }
    for (const diagram_arrow *arrow = picture.arrows; arrow != picture.arrows + picture.arrow_count; arrow++) {
        const diagram_box *from = &picture.boxes[arrow->from];
        const diagram_box *to = &picture.boxes[arrow->to];
        assert_int_equal(arrow->point_count % 3, 1);
        expect_near(gap_between(from->centre, from->size, picture.points[arrow->first_point], none), 0, 3);
        expect_near(gap_between(to->centre, to->size, arrow->tip, none), 0, 3);
    }
}

static int clear_all(void **state) {
    diagram_free(&picture);
    return clear_stage(state);
}

TEST(draws_each_machine_by_itself) {
    begin_graph();
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "\"} -> <odd>", .clip = "x");
    int32_t blend = add_node(base, .name = "outer", .kind = SNW_NODE_LERP);
    add_node(blend, .clip = "x");
    int32_t inner = add_node(blend, .kind = SNW_NODE_MACHINE);
    add_node(inner, .name = "p", .clip = "z");
    add_transition(base, .from = "*", .to = "outer", .when = "go");
    add_transition(base, .from = "outer", .to = "@previous", .at = SNW_LITERAL(1),
                   .when = "go and not go or go and go");
    add_transition(base, .from = "outer", .to = "outer", .when = "go");
    assert_non_null(build());
    lay_out(base, SNW_NONE);
    assert_int_equal(picture.box_count, 4);
    assert_int_equal(picture.arrow_count, 3);
    assert_int_equal(picture.boxes[picture.arrows[0].from].state, DIAGRAM_ANY);
    assert_int_equal(picture.boxes[picture.arrows[1].to].state, DIAGRAM_PREVIOUS);
    assert_int_equal(picture.boxes[diagram_find_box(&picture, state_named("outer"))].inner, inner);
    lay_out(base, SNW_NONE); // which keeps its layout
    lay_out(inner, SNW_NONE);
    assert_int_equal(picture.box_count, 1);
    assert_string_equal(picture.boxes[0].title, "p");
}

TEST(draws_300_states_whole_and_about_one) {
    enum { STATES = 300 };
    static char names[STATES][16];
    begin_graph();
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    int32_t base = add_layer(.name = "base");
    for (int i = 0; i < STATES; i++) {
        snprintf(names[i], sizeof names[i], "s%d", i);
        add_node(base, .name = names[i], .clip = "x");
    }
    for (int i = 0; i < STATES; i++) {
        add_transition(base, .from = names[i], .to = names[(i + 1) % STATES], .at = SNW_LITERAL(1));
        add_transition(base, .from = names[i], .to = names[(i * 7 + 3) % STATES], .when = "go");
    }
    for (int i = 100; i < 200; i++)
        add_transition(base, .from = names[i], .to = "s0", .when = "go");
    assert_non_null(build());
    assert_true(machine_is_large(stage.graph, base));
    lay_out(base, state_named("s0"));
    assert_int_equal(picture.arrow_count + picture.left_out, 104);
    assert_int_equal(picture.arrow_count, 12);
    lay_out(base, SNW_NONE);
    assert_int_equal(picture.box_count, STATES);
    assert_int_equal(picture.arrow_count, 2 * STATES + 100);
    lay_out(base, state_named("s10"));
    assert_int_equal(picture.box_count, 5);
    assert_int_not_equal(diagram_find_box(&picture, state_named("s73")), SNW_NONE);
}

// With `extra`, its records have other indices. Returns that of the second transition between "a" and "b".
static int32_t build_version(bool extra) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    if (extra)
        add_node(base, .name = "new", .clip = "x");
    add_node(base, .name = "a", .clip = "x");
    add_node(base, .name = "b", .clip = "x");
    if (extra)
        add_transition(base, .from = "new", .to = "a", .at = SNW_LITERAL(1));
    add_transition(base, .from = "a", .to = "b", .at = SNW_LITERAL(0.5f));
    add_transition(base, .from = "a", .to = "b", .at = SNW_LITERAL(1));
    return snw_graph_data(build())->record_count - 1;
}

TEST(finds_a_record_again_after_a_reload) {
    int32_t before = build_version(false);
    snw_graph *old = snw_graph_retain(stage.graph);
    int32_t after = build_version(true);
    assert_int_equal(record_counterpart(old, before, stage.graph), after);
    assert_int_equal(record_counterpart(stage.graph, record_of(stage.graph, SNW_RECORD_NODE, 0), old), SNW_NONE);
    snw_graph_destroy(old);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(draws_each_machine_by_itself, clear_all),
        cmocka_unit_test_teardown(draws_300_states_whole_and_about_one, clear_all),
        cmocka_unit_test_teardown(finds_a_record_again_after_a_reload, clear_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
