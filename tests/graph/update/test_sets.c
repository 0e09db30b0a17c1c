// Clip sets: the graph's own, and those that are made from a library.
#include "support/stage.h"

static void start_with_sets(void) {
    begin_graph();
    add_clip(.name = "walk", .to = {1, 0, 0}, .seconds = 1, .events = {{"open", 0.25f, 0.5f}});
    add_clip(.name = "limp", .to = {0, 0, 1}, .seconds = 2, .events = {{"drag", 1.5f, 0}}, .grip = {{0, 1}},
             .grip_keys = 1);
    add_node(add_layer(.name = "base"), .name = "move", .clip = "walk");
    add_set("hurt", {"walk", "limp"});
    add_set("tall", {"walk", "up"});
    add_set("still", {"walk", "zero"});
    start();
}

static void use(const char *set, float fade) {
    expect_ok(snw_use_set(stage.world, stage.hero, snw_id_of(set), fade));
}

static bool is_in_set(const char *name) {
    snw_name_id set;
    expect_ok(snw_get_set(stage.world, stage.hero, &set));
    return set.hash == snw_id_of(name).hash;
}

static void add_axe_set(void) {
    add_library("axe",
                &(slide){.name = "walk", .joint = HAND, .to = {0, 0, 4}, .seconds = 4, .events = {{"swing", 0, 4}}}, 1);
    expect_ok(snw_world_add_set(stage.world, stage.graph, "axe", SNW_DESC(snw_set_desc, .name = "axe"), &stage.error));
}

TEST(a_change_keeps_the_phase_and_takes_the_new_length_and_events) {
    start_with_sets();
    run(3.5f);
    use("hurt", 0);
    expect_point(run(0.5f), 0, 0, 0.75f, CLOSE);
    assert_string_equal(stage.log, "]open .drag");
    assert_string_equal(detail_named("drag", SNW_EVENT_INSTANT)->clip, "limp");
    assert_true(is_in_set("hurt"));
    use("default", 0);
    expect_point(run(0.125f), 0.875f, 0, 0, CLOSE);
    assert_int_equal(snw_use_set(stage.world, stage.hero, snw_id_of("hrut"), 0), SNW_ERROR_ARGUMENT);
}

TEST(a_window_that_both_clips_are_in_stays_open_and_a_new_one_opens) {
    begin_graph();
    add_clip(.name = "cut", .seconds = 1, .events = {{"hit", 0.25f, 0.5f}, {"guard", 0.4f, 0.2f}});
    add_clip(.name = "chop", .seconds = 2, .events = {{"hit", 0, 0.2f}, {"armour", 0.5f, 1}, {"hit", 0.8f, 0.4f}});
    add_node(add_layer(.name = "base"), .name = "blow", .clip = "cut");
    add_set("axe", {"cut", "chop"});
    start();
    run(0.5f);
    use("axe", 0.1f);
    run(0.1f);
    assert_string_equal(stage.log, "]guard [armour");
    run(0.5f);
    assert_string_equal(stage.log, "]hit ]armour");
}

TEST(poses_and_curves_fade_at_one_phase) {
    start_with_sets();
    run(0.5f);
    use("hurt", 0.4f);
    expect_point(run(0.1f), 0.55f * 0.75f, 0, 0.55f * 0.25f, CLOSE);
    float grip;
    expect_ok(snw_get_curve(stage.world, stage.hero, snw_id_of("grip"), &grip));
    expect_near(grip, 0.25, 1e-6);
    expect_point(run(0.3f), 0, 0, 0.7f, CLOSE);
}

TEST(changes_that_interrupt_one_another_do_not_jump) {
    static const char *const order[] = {"hurt", "tall", "default", "hurt", "default", "tall"};
    start_with_sets();
    snw_vec3 last = run(0.1f);
    for (int32_t i = 0; i < COUNT(order); i++) {
        use(order[i], 0.2f);
        snw_vec3 now = run(0);
        expect_point(now, last.x, last.y, last.z, 1e-5);
        last = run(0.08f);
    }
    expect_point(run(0.2f), 0, 1, 0, CLOSE);
}

TEST(a_set_from_a_library_moves_other_joints_and_goes_with_it) {
    start_with_sets();
    add_axe_set();
    use("axe", 0);
    run(2);
    assert_string_equal(stage.log, ">move [swing");
    float reach = joint_position(HAND).z;
    expect_ok(snw_world_set_capacity(stage.world, stage.graph, 1, NULL));
    static uint8_t bytes[2048];
    size_t size = snw_snapshot(stage.world, stage.hero, bytes, sizeof bytes);

    expect_ok(snw_world_remove_library(stage.world, "axe", NULL));
    assert_true(is_in_set("default"));
    expect_point(run(0.1f), 0.6f, 0, 0, CLOSE);
    assert_string_equal(stage.log, "]swing [open");
    expect_near(reach - joint_position(HAND).z, 2, CLOSE);
    expect_ok(snw_restore(stage.world, stage.hero, bytes, size, NULL));
    assert_true(is_in_set("default"));
    add_axe_set();
    expect_ok(snw_restore(stage.world, stage.hero, bytes, size, NULL));
    assert_true(is_in_set("axe"));
}

TEST(a_reload_keeps_the_set_and_the_phase) {
    start_with_sets();
    snw_graph *fresh = snw_graph_retain(stage.graph);
    start_with_sets();
    add_axe_set();
    use("axe", 0);
    run(1);
    expect_ok(snw_world_replace_graph(stage.world, stage.graph, fresh, NULL));
    snw_graph_destroy(fresh);
    run(1);
    assert_true(is_in_set("axe"));
    assert_string_equal(stage.log, "");
    expect_near(layer_status(0).phase, 0.5, 1e-6);
}

TEST(a_set_that_does_not_fit_is_refused) {
    start_with_sets();
    add_library("spare", &(slide){.name = "skip", .seconds = 1}, 1);
    snw_set_desc desc = {.size = sizeof desc, .name = "new"};
    assert_int_equal(snw_world_add_set(stage.world, stage.graph, "spare", &desc, &stage.error), SNW_ERROR_ARGUMENT);
    expect_text(stage.error.message, "give the set its swaps");
    desc.swaps = &(snw_clip_swap){"wlak", "skip"};
    desc.swap_count = 1;
    assert_int_equal(snw_world_add_set(stage.world, stage.graph, "spare", &desc, &stage.error), SNW_ERROR_ARGUMENT);
    expect_text(stage.error.message, "did you mean \"walk\"");

    begin_graph();
    add_clip(.name = "nod", .seconds = 1, .additive = SNW_ADDITIVE_REST);
    add_node(add_layer(.name = "base"), .name = "move", .clip = "x");
    add_set("odd", {"x", "nod"});
    assert_null(build());
    expect_text(stage.error.message, "must both be additive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_keeps_the_phase_and_takes_the_new_length_and_events),
        cmocka_unit_test(a_window_that_both_clips_are_in_stays_open_and_a_new_one_opens),
        cmocka_unit_test(poses_and_curves_fade_at_one_phase),
        cmocka_unit_test(changes_that_interrupt_one_another_do_not_jump),
        cmocka_unit_test(a_set_from_a_library_moves_other_joints_and_goes_with_it),
        cmocka_unit_test(a_reload_keeps_the_set_and_the_phase),
        cmocka_unit_test(a_set_that_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
