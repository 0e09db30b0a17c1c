// That a match node's keys reach the builder, and that their faults are named.
#include "io/samples.h"

static snw_error error;

static snw_graph *load_node(const char *node) {
    static char text[1024];
    (void)snprintf(text, sizeof text,
                   "{\"rig\": \"walk.bvh\", \"parameters\": {\"v\": [0, 0, 0], \"w\": [0, 0, 0], \"stance\": 0},"
                   " \"clips\": {\"a\": {\"file\": \"walk.bvh\"}},"
                   " \"layers\": [{\"name\": \"base\", \"states\": {\"roam\": %s}}]}",
                   node);
    return load_sample((sample){"match.json", text, strlen(text)}, (snw_load_desc){0}, &error);
}

static const snw_node_desc *nth_node(const snw_graph *graph, int32_t n) {
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++)
        if (snw_graph_record_data(graph, i)->node && n-- == 0)
            return snw_graph_record_data(graph, i)->node;
    fail();
    return NULL;
}

// clang-format off
TEST(each_key_reaches_its_field) {
    snw_graph *graph = load_node(JSON({"match": ["a", {"clip": "a", "name": "low", "tag": 1, "skip": [[0, 0.125]]}],
        "path": ["v", "w", "v"], "face": [1, 0, 0], "tag": "stance", "joints": ["LeftFoot", "Head"],
        "weights": {"facings": 2, "velocities": 0}, "response": 0.5, "fade": 0.125}));
    const snw_node_desc *match = nth_node(expect_made(graph, &error), 0), *low = nth_node(graph, 2);
    assert_int_equal(match->kind, SNW_NODE_MATCH);
    assert_string_equal(match->path[1], "w");
    expect_point(match->face.literal, 1, 0, 0, 0);
    assert_string_equal(match->x, "stance");
    assert_string_equal(match->joints[1], "Head");
    assert_memory_equal(match->match_weights, ((float[]){1, 2, 1, 0}), 4 * sizeof(float));
    expect_near(match->response, 0.5, 0);
    expect_near(match->fade, 0.125, 0);
    assert_int_equal(low->tag, 1);
    expect_near(low->skips[0].end, 0.125, 0);
    assert_int_not_equal(snw_graph_find_state(graph, "base", "roam/low"), SNW_NONE);
    snw_graph_destroy(graph);
}

TEST(a_fault_has_its_place) {
    static const char *const cases[][2] = {
        {JSON({"match": "a", "move": "v"}), "roam.match: expected"},
        {JSON({"match": ["b"], "move": "v"}), "no clip \"b\""},
        {JSON({"match": ["a"]}), "roam.move: it needs either"},
        {JSON({"match": ["a"], "path": ["v"]}), "roam.path: expected the names of three"},
        {JSON({"match": ["a"], "move": "v", "fade": 0}), "roam.fade: 0 is not from"},
        {JSON({"match": ["a"], "move": "v", "joints": []}), "roam.joints: it needs at least one"},
        {JSON({"match": ["a"], "move": "v", "weights": {"facing": 1}}), "did you mean \"facings\"?"},
        {JSON({"match": [{"clip": "a", "skip": [0, 1]}], "move": "v"}), "roam.match[0].skip[0]: expected"},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        assert_null(load_node(cases[i][0]));
        expect_text(error.message, cases[i][1]);
    }
}
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_reaches_its_field),
        cmocka_unit_test(a_fault_has_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
