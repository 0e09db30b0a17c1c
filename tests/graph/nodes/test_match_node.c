// A match node's faults and stored forms. tests/apps/characters has how a character moves on one.
#include "graph/store/stored.h"

#define MOVE .move = SNW_LITERAL(0, 0, 1)

static int32_t begin_with_params(void) {
    begin_graph();
    add_param(.name = "p");
    add_param(.name = "v", .type = SNW_PARAM_VEC3);
    return add_layer(.name = "base");
}

static void expect_refusal(const char *message) {
    assert_null(build());
    expect_text(stage.error.message, message);
}

TEST(a_wrong_node_or_take_is_refused) {
    static const float negative[SNW_MATCH_FEATURE_GROUPS] = {1, -1, 1, 1};
    static const char *const joints[SNW_MAX_MATCHED_JOINTS + 1] = {"Fot",  "Hips", "Hips", "Hips", "Hips",
                                                                   "Hips", "Hips", "Hips", "Hips"};
    static const snw_skip backward = {1, 0.5f}, all = {0, 5};
    static const struct {
        snw_node_desc node, take;
        const char *message;
    } cases[] = {
        {{.x = NULL}, {.clip = "z"}, "it needs either a velocity here, or a \"path\""},
        {{MOVE, .path = {"v", "v", "v"}}, {.clip = "z"}, "it needs either a velocity here, or a \"path\""},
        {{.path = {"v", "v"}}, {.clip = "z"}, "it needs the names of three parameters"},
        {{.move = SNW_PARAM("p")}, {.clip = "z"}, "parameter \"p\" is not a vector"},
        {{MOVE, .response = -1}, {.clip = "z"}, "-1 is not from 0.01 to 10"},
        {{MOVE, .match_weights = negative}, {.clip = "z"}, "-1 is not from 0 to 1000"},
        {{MOVE, .joints = joints, .joint_count = 1}, {.clip = "z"}, "did you mean \"Foot\"?"},
        {{MOVE, .joints = joints, .joint_count = COUNT(joints)}, {.clip = "z"}, "joints to match"},
        {{MOVE}, {.clip = "z", .speed = SNW_LITERAL(2, 0, 0)}, "a take must be a clip, with no speed"},
        {{MOVE}, {.clip = "z", .tag = 256}, "256 is not from 0 to 255"},
        {{MOVE}, {.clip = "z", .tag = 1}, "it needs the parameter that selects one"},
        {{MOVE, .x = "p"}, {.clip = "z", .tag = 1}, "no take has tag 0"},
        {{MOVE}, {.clip = "z", .skips = &backward, .skip_count = 1}, "[1, 0.5] is not a start and a later end"},
        {{MOVE}, {.clip = "z", .skips = &all, .skip_count = 1}, "all that do are skipped"},
        {{MOVE}, {.clip = "blink"}, "\"blink\" lasts 0.05 s, and a take must last 0.1 s or more"},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        int32_t base = begin_with_params();
        add_clip(.name = "blink", .seconds = 0.05f);
        snw_node_desc node = cases[i].node, take = cases[i].take;
        node.size = take.size = sizeof node;
        node.name = "roam";
        node.kind = SNW_NODE_MATCH;
        snw_graph_add_node(stage.builder, snw_graph_add_node(stage.builder, base, &node), &take);
        expect_refusal(cases[i].message);
    }
}

TEST(it_needs_takes_that_are_whole_poses_and_stay_themselves) {
    add_node(begin_with_params(), .name = "roam", .kind = SNW_NODE_MATCH, MOVE);
    expect_refusal("it needs at least one take");

    add_node(begin_with_params(), .name = "idle", .clip = "zero");
    int32_t top = add_layer(.name = "top", .is_additive = true);
    add_node(add_node(top, .name = "roam", .kind = SNW_NODE_MATCH, MOVE), .clip = "z");
    expect_refusal("it cannot be added to another");

    add_node(add_node(begin_with_params(), .name = "roam", .kind = SNW_NODE_MATCH, MOVE), .clip = "z");
    add_set("other", {"z", "x"});
    expect_refusal("\"z\"");
}

static bool has_warning(const char *part) {
    for (int32_t i = 0; i < snw_report_count(stage.report); i++)
        if (strstr(snw_report_message(stage.report, i), part))
            return true;
    return false;
}

TEST(settings_that_can_do_nothing_are_warned_of) {
    static const snw_skip skips[] = {{0, 0.25f}, {30, 45}};
    for (int32_t is_wrong = 0; is_wrong < 2; is_wrong++) {
        add_node(begin_with_params(), .name = "idle", .clip = "zero");
        int32_t top = add_layer(.name = "top", .root_motion = is_wrong ? SNW_DEFAULT : SNW_YES);
        add_node(add_node(top, .name = "roam", .kind = SNW_NODE_MATCH, MOVE), .clip = "z", .skips = skips,
                 .skip_count = 1 + is_wrong);
        add_node(top, .name = "none");
        add_transition(top, .from = "roam", .to = "none", .when = "p > 0", .at = {.is_literal = is_wrong});
        start();
        assert_int_equal(has_warning("its layer does not move the root"), is_wrong);
        assert_int_equal(has_warning("skips nothing, since the take lasts 2 s"), is_wrong);
        assert_int_equal(has_warning("a match node has no phase"), is_wrong);
    }
}

TEST(a_creature_that_was_made_facing_another_way_goes_head_first) {
    begin_turned_creature();
    add_clip(.name = "trot", .to = {4, 0, 0}, .seconds = 4, .moves_root = true);
    add_node(add_node(add_layer(.name = "base"), .name = "roam", .kind = SNW_NODE_MATCH, MOVE), .clip = "trot");
    start();
    run_in_steps(4, 120);
    snw_matrix place;
    expect_ok(snw_get_placement(stage.world, stage.hero, &place));
    expect_point(snw_matrix_column(&place, 0), 0, 0, 1, 0.05);
}

TEST(a_tag_is_not_entered_where_its_take_still_stands_like_the_others) {
    int32_t match =
        add_node(begin_with_params(), .name = "roam", .kind = SNW_NODE_MATCH, .move = SNW_PARAM("v"), .x = "p");
    add_clip(.name = "sink", .to = {0, -0.4f, 0}, .seconds = 20);
    add_node(match, .clip = "zero");
    add_node(match, .clip = "sink", .tag = 1);
    start();
    run(0.5f);
    set("p", 1);
    expect_near(run_in_steps(1, 60).y, -0.2, 0.11);
}

static void add_small_match(int32_t base) {
    int32_t match = add_node(base, .name = "roam", .kind = SNW_NODE_MATCH, .move = SNW_PARAM("v"));
    add_node(match, .clip = "zero");
    add_node(match, .clip = "z");
}

static void start_and_stop(void) {
    int32_t v = snw_graph_find_param(stage.graph, "v");
    for (int32_t speed = 1; speed >= 0; speed--) {
        snw_set_vec3(stage.world, stage.hero, v, (snw_vec3){0, 0, (float)speed});
        assert_true(isfinite(snw_vec3_length(run_in_steps(0.15f, 2))));
    }
}

TEST(a_pack_with_a_wrong_byte_is_refused_or_plays) {
    static stored sound, damaged;
    add_small_match(begin_with_params());
    start();
    store_pack(&sound);
    int32_t refused = 0;
    size_t first = (size_t)(find_graph_section(sound.bytes, sound.size) - sound.bytes);
    for (size_t at = first; at < sound.size; at++) {
        damaged = sound;
        damaged.bytes[at] ^= (uint8_t)(at % 3 ? 0x41 : 0x80);
        reseal(&damaged);
        clear_stage(NULL);
        stage.graph = snw_graph_unpack(damaged.bytes, damaged.size, NULL, NULL);
        refused += !stage.graph;
        if (stage.graph) {
            start();
            start_and_stop();
        }
    }
    assert_in_range(refused, 100, sound.size - first - 100);
}

TEST(a_snapshot_with_a_wrong_bit_is_refused_or_plays) {
    static stored sound, damaged;
    add_small_match(begin_with_params());
    start();
    start_and_stop();
    store_snapshot(&sound);
    int32_t refused = 0;
    for (size_t bit = (size_t)8 * SNW_ENVELOPE_SIZE; bit < 8 * sound.size; bit++) {
        damaged = sound;
        damaged.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        reseal(&damaged);
        if (snw_restore(stage.world, stage.hero, damaged.bytes, damaged.size, NULL) == SNW_OK)
            start_and_stop();
        else
            refused++;
    }
    assert_in_range(refused, 100, 8 * sound.size - 100);
}

TEST(any_allocation_may_fail) {
    for (long n = 1; !stage.graph || n == 1; n++) {
        static counter c;
        clear_stage(NULL);
        counter_start(&c, n);
        begin_bare_graph(SNW_DESC(snw_graph_desc, .allocator = &c.allocator));
        add_param(.name = "v", .type = SNW_PARAM_VEC3);
        add_clip(.name = "zero", .seconds = 1);
        add_clip(.name = "z", .to = {0, 0, 2}, .seconds = 2);
        add_small_match(add_layer(.name = "base"));
        if (!build()) {
            assert_int_equal(stage.error.status, SNW_ERROR_MEMORY);
            assert_int_equal(c.live, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_node_or_take_is_refused),
        cmocka_unit_test(it_needs_takes_that_are_whole_poses_and_stay_themselves),
        cmocka_unit_test(settings_that_can_do_nothing_are_warned_of),
        cmocka_unit_test(a_creature_that_was_made_facing_another_way_goes_head_first),
        cmocka_unit_test(a_tag_is_not_entered_where_its_take_still_stands_like_the_others),
        cmocka_unit_test(a_pack_with_a_wrong_byte_is_refused_or_plays),
        cmocka_unit_test(a_snapshot_with_a_wrong_bit_is_refused_or_plays),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
