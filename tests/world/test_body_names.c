// Proportions being made, changed, refused and removed, and their names in snapshots and saved states.
#include "world/proportioned.h"

#include <math.h>

// The hand is at 0.8, and the arm is 0.3 of that.
static void expect_arm(float length) {
    expect_near(place_of(stage.hero, HAND).x, 0.5f + 0.3f * length, 1e-5);
}

static void begin_with_long_arm(float length) {
    begin_graph();
    add_node(add_layer(.name = "base"), .name = "still", .clip = "zero");
    add_proportions("long", {"Arm", .length = length});
}

TEST(code_can_replace_the_graphs_own_and_bring_them_back) {
    begin_with_long_arm(2);
    start();
    expect_arm(1);
    assert_int_equal(proportions_of(stage.hero).name.hash, snw_id_of("default").hash);
    use_proportions(stage.hero, "long");
    expect_arm(2);
    expect_ok(set_proportions("long", {"Arm", .length = 3}));
    expect_arm(3);
    expect_ok(snw_world_remove_proportions(stage.world, stage.graph, "long", NULL));
    expect_arm(2);
    assert_int_equal(snw_world_remove_proportions(stage.world, stage.graph, "long", NULL), SNW_ERROR_ARGUMENT);

    expect_ok(snw_kill(stage.world, stage.hero));
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
    expect_arm(1);
}

static void expect_refused(snw_status status, snw_status wanted, const char *message) {
    assert_int_equal(status, wanted);
    expect_text(stage.error.message, message);
    expect_arm(2);
}

TEST(a_bad_value_is_refused_and_changes_nothing) {
    begin_with_long_arm(2);
    start();
    use_proportions(stage.hero, "long");
    expect_refused(set_proportions("long", {"Arm", .length = 3}, {"Leg", .width = NAN}), SNW_ERROR_ARGUMENT,
                   "proportions \"long\": Leg: its width is");
    expect_refused(set_proportions("long", {"Arm", .size = -1}), SNW_ERROR_ARGUMENT, "its size is -1");
    expect_refused(set_proportions("long", {"Arm", .length = 101}), SNW_ERROR_LIMIT, "from 0.01 to 100");
    expect_refused(set_proportions("long", {"Arm", .size = 20}, {"Hand", .size = 20}), SNW_ERROR_LIMIT,
                   "multiply to 400");
    expect_refused(set_proportions("long", {"Arn", .size = 2}), SNW_ERROR_ARGUMENT, "\"Arm\"");
    expect_refused(set_proportions("long", {NULL, .size = 2}), SNW_ERROR_ARGUMENT, "no joint");
    expect_refused(set_proportions("long", {"Arm", .size = 2}, {"Arm", .width = 2}), SNW_ERROR_ARGUMENT, "twice");
    expect_refused(set_proportions("default", {"Arm", .size = 2}), SNW_ERROR_ARGUMENT, "as it was made");
    expect_refused(set_proportions(NULL, {"Arm", .size = 2}), SNW_ERROR_ARGUMENT, "need a name");
    assert_int_equal(snw_use_proportions(stage.world, stage.hero, snw_id_of("lung")), SNW_ERROR_ARGUMENT);
    expect_arm(2);

    begin_with_long_arm(-2);
    assert_null(build());
    expect_text(stage.error.message, "proportions \"long\", Arm: its length is -2");
}

static void count_warning(void *user, const snw_error *error) {
    assert_int_equal(error->status, SNW_OK);
    expect_text(error->message, "names proportions that the world lacks");
    ++*(int *)user;
}

TEST(a_snapshot_names_them_whatever_their_order_and_values) {
    static uint8_t world[2][4096], instance[4096], saved[4096];
    size_t world_size = 0;
    begin_with_long_arm(2);
    for (int peer = 0; peer < 2; peer++) {
        start();
        expect_ok(set_proportions(peer ? "mine" : "yours", {"Arm", .length = 3}));
        expect_ok(set_proportions(peer ? "yours" : "mine", {"Arm", .length = 4}));
        use_proportions(stage.hero, "mine");
        world_size = snw_world_snapshot(stage.world, world[peer], sizeof world[peer]);
    }
    assert_memory_equal(world[0], world[1], world_size);
    size_t instance_size = snw_snapshot(stage.world, stage.hero, instance, sizeof instance);
    size_t saved_size = snw_save_state(stage.world, stage.hero, saved, sizeof saved);

    int warnings = 0;
    for (int way = 0; way < 3; way++) {
        start_in(SNW_DESC(snw_world_desc, .on_misuse = count_warning, .misuse_user = &warnings));
        for (int is_set = 0; is_set < 2; is_set++) {
            use_proportions(stage.hero, "long");
            if (way == 0)
                expect_ok(snw_world_restore(stage.world, world[0], world_size, NULL));
            else if (way == 1)
                expect_ok(snw_restore(stage.world, stage.hero, instance, instance_size, NULL));
            else
                expect_ok(snw_load_state(stage.world, stage.hero, saved, saved_size, NULL));
            expect_arm(is_set ? 5 : 1);
            expect_ok(set_proportions("mine", {"Arm", .length = 5}));
            expect_arm(5);
        }
        assert_int_equal(warnings, way + 1);
    }
    expect_ok(snw_world_remove_proportions(stage.world, stage.graph, "mine", NULL));
    expect_arm(1);
    assert_int_equal(proportions_of(stage.hero).name.hash, snw_id_of("mine").hash);
    expect_ok(set_proportions("mine", {"Arm", .length = 6}));
    expect_arm(6);
}

TEST(a_reload_takes_the_new_graphs_own_and_keeps_those_from_code) {
    begin_with_long_arm(3);
    snw_graph *fresh = snw_graph_retain(build());
    begin_with_long_arm(2);
    start();
    use_proportions(stage.hero, "long");
    expect_ok(set_proportions("mine", {"Arm", .length = 4}));
    expect_ok(snw_world_replace_graph(stage.world, stage.graph, fresh, NULL));
    snw_graph_destroy(fresh);
    expect_arm(3);
    use_proportions(stage.hero, "mine");
    expect_arm(4);
}

TEST(a_pack_holds_them) {
    begin_with_long_arm(2);
    size_t size = snw_graph_pack(build(), NULL, 0);
    void *pack = malloc(size);
    snw_graph_pack(stage.graph, pack, size);
    clear_stage(NULL);
    stage.graph = expect_made(snw_graph_unpack(pack, size, NULL, &stage.error), &stage.error);
    free(pack);
    start();
    use_proportions(stage.hero, "long");
    expect_arm(2);
}

TEST(only_a_new_name_allocates_and_each_failure_is_clean) {
    begin_graph();
    add_node(add_layer(.name = "base"), .name = "still", .clip = "zero");
    counter c;
    snw_status status = SNW_ERROR_MEMORY;
    for (long later = 1; status != SNW_OK; later++) {
        counter_start(&c, 0);
        start_in(SNW_DESC(snw_world_desc, .allocator = &c.allocator));
        c.fail_at = c.made + later;
        status = set_proportions("mine", {"Arm", .length = 2});
        c.fail_at = 0;
        assert_true(status == SNW_OK || status == SNW_ERROR_MEMORY);
        expect_arm(1);
        expect_ok(set_proportions("mine", {"Arm", .length = 2}));

        long made = c.made;
        use_proportions(stage.hero, "mine");
        expect_ok(set_proportions("mine", {"Arm", .length = 3}, {"Leg", .size = 2}));
        run(0.1f);
        expect_arm(3);
        assert_int_equal(c.made, made);
        snw_world_destroy(stage.world);
        stage.world = NULL;
        assert_int_equal(c.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_can_replace_the_graphs_own_and_bring_them_back),
        cmocka_unit_test(a_bad_value_is_refused_and_changes_nothing),
        cmocka_unit_test(a_snapshot_names_them_whatever_their_order_and_values),
        cmocka_unit_test(a_reload_takes_the_new_graphs_own_and_keeps_those_from_code),
        cmocka_unit_test(a_pack_holds_them),
        cmocka_unit_test(only_a_new_name_allocates_and_each_failure_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
