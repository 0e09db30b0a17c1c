// The room that the fades of a layer's machines share.
#include "support/stage.h"

// Nothing plays this state. Each fade of its machine is priced by it, so a few of them fill the pool.
static void add_large_state(int32_t machine) {
    enum { CLOCKS = 16 };
    int32_t large = add_node(machine, .name = "large", .kind = SNW_NODE_BLEND1D, .x = "p", .sync = SNW_NO);
    for (int32_t i = 0; i < CLOCKS; i++)
        add_node(large, .at = {(float)i, 0}, .clip = "zero");
}

static int32_t add_inner_machine(int32_t base, const char *name, const char *clip_of_c, const char *clip_of_d) {
    int32_t machine = add_node(base, .name = name, .kind = SNW_NODE_MACHINE);
    add_node(machine, .name = "a", .clip = "zero");
    add_node(machine, .name = "b", .clip = "zero");
    add_node(machine, .name = "c", .clip = clip_of_c);
    add_node(machine, .name = "d", .clip = clip_of_d);
    add_large_state(machine);
    return machine;
}

// The hips' y is the weight of "left/c" in the layer, and their x that of "right/d". Returns "left".
//
// The pool has room for three outer fades and three inner ones, and an outer one costs a little more than an inner.
static int32_t begin_three_machines(void) {
    begin_graph();
    add_param(.name = "p");
    int32_t base = add_layer(.name = "base");
    int32_t left = add_inner_machine(base, "left", "up", "zero");
    add_inner_machine(base, "right", "zero", "one");
    add_inner_machine(base, "third", "zero", "one");
    return left;
}

static void begin_fade(const char *state, float fade) {
    play(state, fade);
    run(0);
}

static void fade_from_a_busy_left_to_right(void) {
    start();
    begin_fade("left/b", 2);
    begin_fade("left/c", 10);
    begin_fade("left/d", 4);
    begin_fade("right", 2);
}

// With one outer fade and five inner ones, there is no room for another of either.
static void fill_pool(void) {
    fade_from_a_busy_left_to_right();
    begin_fade("right/b", 2);
    begin_fade("right/c", 2);
}

// After a second "left/c" weighs 0.0375 in the layer, and each of the others at least 0.125.
static void ask_for_one_fade_too_many(void) {
    begin_three_machines();
    fill_pool();
    expect_point(run(1), 0, 0.5f * 0.75f * 0.1f, 0, CLOSE);
    begin_fade("right/d", 1);
}

TEST(a_full_pool_hurries_out_the_lightest_entry_of_the_whole_layer) {
    ask_for_one_fade_too_many();
    assert_string_equal(stage.log, "<right/c >right/d");
    expect_point(run(0.05f), 0, 0.475f * 0.7375f * 0.105f * 0.5f, 0, CLOSE);
    expect_near(weight_of("right/d"), 0, 0);

    // The fade that waited begins at the end of the step in which the hurry ends.
    expect_point(run(0.06f), 0, 0, 0, CLOSE);
    expect_point(run(0.25f), 0.68f * 0.25f, 0, 0, CLOSE);
    expect_near(weight_of("right/a"), 0.75 * 0.32 * 0.32, 1e-6);
    expect_near(weight_of("left"), 0.32, 1e-6);
}

// The layer's own stack is settled before those inside it, which are the ones that give room back.
TEST(a_fade_begins_in_the_step_that_makes_room_further_inside) {
    begin_three_machines();
    fill_pool();
    run(1);
    begin_fade("third", 1);
    run(0.11f);
    expect_near(weight_of("third"), 0, 0);
    run(0.25f);
    expect_near(weight_of("third"), 0.25, 1e-6);
}

// The hurry takes 0.0375 m away in 0.1 s, and then the new fade moves the hips by less than 1 m a second.
TEST(the_pose_does_not_jump_while_room_is_made) {
    ask_for_one_fade_too_many();
    snw_vec3 before = run(0);
    expect_point(before, 0, 0.0375f, 0, CLOSE);
    for (int32_t step = 0; step < 100; step++) {
        snw_vec3 now = run(0.004f);
        expect_near(snw_vec3_distance(now, before), 0, 0.004);
        before = now;
    }
    expect_point(before, 0.7f * 0.3f, 0, 0, 0.004);
}

TEST(room_is_made_even_in_a_machine_that_is_paused) {
    begin_graph();
    add_param(.name = "p");
    add_param(.name = "speed", .value = {1, 0, 0});
    int32_t base = add_layer(.name = "base");
    int32_t left = add_node(base, .name = "left", .kind = SNW_NODE_MACHINE, .speed = SNW_PARAM("speed"));
    static const char *const names[] = {"a", "b", "c", "d"};
    for (int32_t i = 0; i < COUNT(names); i++)
        add_node(left, .name = names[i], .clip = i == 2 ? "up" : "zero");
    add_large_state(left);
    add_inner_machine(base, "right", "zero", "one");
    fill_pool();
    run(1);
    set("speed", 0);
    begin_fade("right/d", 1);
    expect_near(run(0.05f).y, 0.475 * 0.75 * 0.1 * 0.5, CLOSE);
    run(0.06f);
    expect_point(run(0.25f), 0.68f * 0.25f, 0, 0, CLOSE);
}

TEST(a_change_of_state_inside_an_entry_that_waits_for_the_pool_is_a_cut) {
    begin_three_machines();
    fill_pool();
    run(1);
    begin_fade("third", 1);
    assert_true(is_current("third/a"));
    begin_fade("third/d", 1);
    expect_near(weight_of("third"), 0, 0);
    expect_near(weight_of("third/d"), 1, 0);
    expect_point(run(0), 0, 0.0375f, 0, CLOSE);
}

// Returns the weight in the layer of a state that "left/d" leads to after 0.75 s, when "left" is no longer current.
static float weight_of_a_late_transition(void (*set_going)(void)) {
    int32_t left = begin_three_machines();
    add_node(left, .name = "late", .clip = "one");
    add_transition(left, .from = "d", .to = "late", .at = SNW_LITERAL(0.75f, 0, 0), .fade = 1);
    set_going();
    return run(1).x;
}

// With room in the pool it still waits 0.1 s, as the fifth on its own stack.
TEST(a_machine_that_has_been_left_takes_no_transition_that_the_pool_cannot_pay_for) {
    expect_near(weight_of_a_late_transition(fade_from_a_busy_left_to_right), 0.5 * 0.15, CLOSE);
    expect_near(weight_of_a_late_transition(fill_pool), 0, CLOSE);
}

// In their own machines "left/c" weighs 0.075 and "right/c" 0.01. In the layer they weigh 0.00375 and 0.008.
TEST(an_entry_is_as_light_as_the_fades_and_the_blends_above_it_make_it) {
    begin_graph();
    add_param(.name = "p");
    int32_t base = add_layer(.name = "base");
    int32_t lerp = add_node(base, .name = "left", .kind = SNW_NODE_LERP, .weight = SNW_LITERAL(0.25f, 0, 0));
    add_node(lerp, .clip = "zero");
    add_inner_machine(lerp, NULL, "up", "zero");
    add_inner_machine(base, "right", "zero", "one");
    start();
    begin_fade("left/b", 2);
    begin_fade("left/c", 10);
    begin_fade("left/d", 4);
    begin_fade("right", 1.25f);
    begin_fade("right/b", 2);
    begin_fade("right/c", 100);
    expect_near(run(1).y, 0.00375, 1e-4);
    begin_fade("right/d", 1);
    expect_near(run(0.11f).y, 0, 1e-4);
    expect_near(weight_of("right/c"), 0.0111, 1e-6);
}

TEST(a_saved_state_with_more_fades_than_the_pool_holds_loses_the_oldest) {
    begin_graph();
    add_param(.name = "p");
    int32_t base = add_layer(.name = "base");
    add_inner_machine(base, "left", "up", "zero");
    add_inner_machine(base, "right", "zero", "one");
    int32_t roomy = add_node(base, .name = "roomy", .kind = SNW_NODE_LERP); // which doubles the price of outer fades
    add_large_state(roomy);
    add_large_state(roomy);
    fill_pool();
    begin_fade("right/d", 2);
    run(1);
    expect_near(weight_of("right/a"), 0.125, 1e-6);
    uint8_t saved[4096];
    size_t size = snw_save_state(stage.world, stage.hero, saved, sizeof saved);
    assert_in_range(size, 1, sizeof saved);

    begin_three_machines();
    start();
    expect_ok(snw_load_state(stage.world, stage.hero, saved, size, NULL));
    expect_near(weight_of("right/a"), 0, 0);
    expect_near(weight_of("right/b"), 0.25, 1e-6);
    expect_point(run(0), 0.25f, 0.0375f, 0, CLOSE);
}

enum { LEVELS = 4 };

// Each machine has the states "a", "b" and "c", and "in", which holds the next machine.
static void add_nested_layer(const char *name, int32_t levels, bool has_large_state) {
    int32_t machine = add_layer(.name = name);
    for (int32_t level = 1; level <= levels; level++) {
        add_node(machine, .name = "a", .clip = "zero");
        add_node(machine, .name = "b", .clip = "one");
        add_node(machine, .name = "c", .clip = "up");
        if (level < levels)
            machine = add_node(machine, .name = "in", .kind = SNW_NODE_MACHINE);
    }
    add_node(machine, .name = "in", .clip = "zero");
    if (has_large_state)
        add_large_state(machine);
}

static void start_nested(void) {
    begin_graph();
    add_param(.name = "p");
    add_nested_layer("base", LEVELS, true);
    start();
}

static const char *at_level(int32_t level, const char *name) {
    static char path[64];
    (void)snprintf(path, sizeof path, "%.*s%s", 3 * level, "in/in/in/in/", name);
    return path;
}

TEST(every_current_machine_can_fade_four_states_at_once) {
    start_nested();
    for (int32_t level = 0; level < LEVELS; level++) {
        begin_fade(at_level(level, "b"), 1);
        begin_fade(at_level(level, "c"), 1);
        begin_fade(at_level(level, "in"), 1);
    }
    // Each machine gives 0.125 to "b" and 0.25 to "c", and half to the next.
    const float levels_together = 1 + 0.5f + 0.25f + 0.125f;
    expect_point(run(0.5f), 0.125f * levels_together, 0.25f * levels_together, 0, CLOSE);
    for (int32_t level = 0; level < LEVELS; level++) {
        assert_int_equal(machine_status(at_level(level, "a")).count, 4);
        expect_near(weight_of(at_level(level, "a")), 0.125, 1e-6);
    }
}

TEST(a_state_is_current_at_once_however_full_the_pool) {
    static const char *const names[] = {"a", "b", "c", "in"};
    start_nested();
    uint64_t seed = 1;
    for (int32_t i = 0; i < 2000; i++) {
        int32_t level = LEVELS - 1;
        if (random_below(&seed, 4) == 0)
            level = (int32_t)random_below(&seed, LEVELS);
        const char *name = at_level(level, names[random_below(&seed, 4)]);
        restart(name, 5);
        run(0.01f);
        assert_true(is_current(name));
    }
    play("b", 0.5f);
    expect_point(run_in_steps(1, 50), 1, 0, 0, CLOSE);
    assert_int_equal(layer_status(0).count, 1);
}

static uint32_t instance_bytes(int32_t layers, int32_t levels) {
    begin_graph();
    for (int32_t i = 0; i < layers; i++)
        add_nested_layer((const char[]){(char)('a' + i), 0}, levels, false);
    return snw_graph_data(expect_made(build(), &stage.error))->instance_bytes;
}

// With five entries of its own for each machine, the eighth level alone would need 5^8 of them.
TEST(nesting_adds_to_the_size_of_an_instance_and_does_not_multiply_it) {
    assert_in_range(instance_bytes(1, 1), 1, 512);
    for (int32_t levels = 2; levels <= 8; levels++)
        assert_in_range(instance_bytes(1, levels) - instance_bytes(1, levels - 1), 0, 2048);
    assert_in_range(instance_bytes(10, 3), instance_bytes(1, 3), 10 * instance_bytes(1, 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_pool_hurries_out_the_lightest_entry_of_the_whole_layer),
        cmocka_unit_test(a_fade_begins_in_the_step_that_makes_room_further_inside),
        cmocka_unit_test(the_pose_does_not_jump_while_room_is_made),
        cmocka_unit_test(room_is_made_even_in_a_machine_that_is_paused),
        cmocka_unit_test(a_change_of_state_inside_an_entry_that_waits_for_the_pool_is_a_cut),
        cmocka_unit_test(a_machine_that_has_been_left_takes_no_transition_that_the_pool_cannot_pay_for),
        cmocka_unit_test(an_entry_is_as_light_as_the_fades_and_the_blends_above_it_make_it),
        cmocka_unit_test(a_saved_state_with_more_fades_than_the_pool_holds_loses_the_oldest),
        cmocka_unit_test(every_current_machine_can_fade_four_states_at_once),
        cmocka_unit_test(a_state_is_current_at_once_however_full_the_pool),
        cmocka_unit_test(nesting_adds_to_the_size_of_an_instance_and_does_not_multiply_it),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
