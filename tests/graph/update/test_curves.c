// Curves, which blend by the clips' weights with no pose.
#include "support/stage.h"

static int32_t begin_with_grip(void) {
    begin_graph();
    add_clip(.name = "rise", .seconds = 1, .grip = {{0, 0}, {1, 1}}, .grip_keys = 2);
    add_clip(.name = "firm", .seconds = 1, .grip = {{0.5f, 2}}, .grip_keys = 1);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "rise", .clip = "rise");
    add_node(base, .name = "none", .clip = "zero");
    return base;
}

static float grip(void) {
    float value;
    expect_ok(snw_get_curve(stage.world, stage.hero, snw_id_of("grip"), &value));
    return value;
}

TEST(a_curve_is_zero_in_clips_that_lack_it) {
    begin_with_grip();
    start();
    run(0.5f);
    expect_near(grip(), 0.5, 1e-6);
    play("none", 0.5f);
    run(0.25f);
    expect_near(grip(), 0.375, 1e-6);
    assert_string_equal(snw_graph_curve_name(stage.graph, 0), "grip");
}

TEST(a_masked_layer_replaces_only_the_curves_that_it_has) {
    for (int is_masked = 0; is_masked < 2; is_masked++) {
        begin_with_grip();
        add_mask("arm", "Arm", 1);
        int32_t top = add_layer(.name = "top", .mask = is_masked ? "arm" : NULL, .weight = SNW_LITERAL(0.5f, 0, 0));
        add_node(top, .name = "empty");
        add_node(top, .name = "plain", .clip = "one");
        add_node(top, .name = "firm", .clip = "firm");
        start();
        run(0.4f);
        expect_near(grip(), 0.4, 1e-6);
        play("plain", 0);
        run(0);
        expect_near(grip(), is_masked ? 0.4 : 0.2, 1e-6);
        play("firm", 0);
        run(0);
        expect_near(grip(), 1.2, 1e-6);
    }
}

TEST(a_weight_follows_a_curve_in_the_same_update_and_a_condition_in_the_next) {
    int32_t base = begin_with_grip();
    add_transition(base, .from = "rise", .to = "none", .when = "grip > 0.5");
    add_node(add_layer(.name = "top", .weight = SNW_PARAM("grip"), .mask = "hips"), .name = "up", .clip = "up");
    add_mask("hips", "Hips", 1);
    start();
    expect_point(run(0.75f), 0, 0.75f, 0, CLOSE);
    assert_true(is_current("rise"));
    expect_point(run(0.1f), 0, 0, 0, CLOSE);
    assert_true(is_current("none"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_curve_is_zero_in_clips_that_lack_it),
        cmocka_unit_test(a_masked_layer_replaces_only_the_curves_that_it_has),
        cmocka_unit_test(a_weight_follows_a_curve_in_the_same_update_and_a_condition_in_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
