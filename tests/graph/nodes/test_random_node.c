// A random node over three clips, which hold the hips at 0, 1 and 2 m along X for a quarter of a second.
#include "support/stage.h"

enum { PICKS = 24 };

static void start_with_random(snw_playback playback, float fade) {
    begin_bare_graph(NULL);
    int32_t base = add_layer(.name = "base");
    int32_t idle = add_node(base, .name = "idle", .kind = SNW_NODE_RANDOM, .fade = fade);
    static const char *const names[] = {"a", "b", "c"};
    for (int32_t i = 0; i < COUNT(names); i++) {
        add_clip(.name = names[i], .from = {(float)i, 0, 0}, .to = {(float)i, 0, 0}, .seconds = 0.25f);
        add_node(idle, .clip = names[i], .playback = playback);
    }
    start();
}

static void pick(uint64_t seed, int32_t steps, char picks[PICKS + 1]) {
    start_with_random(SNW_LOOP, 0);
    expect_ok(snw_set_seed(stage.world, stage.hero, seed));
    for (int32_t i = 0; i < PICKS; i++)
        picks[i] = (char)('0' + lroundf(run_in_steps(i == 0 ? 0.125f : 0.25f, steps).x));
    picks[PICKS] = 0;
}

TEST(it_never_repeats_and_follows_only_its_seed) {
    char first[PICKS + 1], again[PICKS + 1], other[PICKS + 1];
    pick(1, 1, first);
    pick(1, 5, again);
    pick(2, 1, other);
    assert_string_equal(first, again);
    assert_string_not_equal(first, other);
    for (int32_t i = 1; i < PICKS; i++)
        assert_int_not_equal(first[i], first[i - 1]);
    assert_true(strchr(first, '0') && strchr(first, '1') && strchr(first, '2'));
}

TEST(any_option_may_come_first) {
    int32_t counts[3] = {0};
    start_with_random(SNW_LOOP, 0);
    for (int32_t i = 0; i < 90; i++) {
        expect_ok(snw_kill(stage.world, stage.hero));
        stage.hero = snw_spawn(stage.world, stage.graph, NULL);
        counts[lroundf(run(0.1f).x)]++;
    }
    for (int32_t i = 0; i < 3; i++)
        assert_in_range(counts[i], 15, 45);
}

TEST(an_option_that_does_not_loop_holds_and_the_next_entry_takes_another) {
    start_with_random(SNW_ONCE, 0);
    float last = run(0.1f).x;
    for (int32_t i = 0; i < PICKS; i++) {
        expect_near(run(1).x, last, CLOSE);
        restart("idle", 0);
        float next = run(0.1f).x;
        assert_true(fabsf(next - last) > 0.5f);
        last = next;
    }
}

TEST(it_fades_from_one_choice_to_the_next) {
    start_with_random(SNW_LOOP, 0.1f);
    float first = run(0.2f).x;
    float midway = run(0.1f).x;
    expect_near(midway, (first + run(0.1f).x) / 2, CLOSE);
    assert_true(fabsf(midway - first) > 0.25f);
}

TEST(a_saved_state_goes_on_to_the_same_choices) {
    start_with_random(SNW_LOOP, 0);
    expect_ok(snw_set_seed(stage.world, stage.hero, 77));
    run(1.1f);
    static uint8_t bytes[2048];
    size_t size = snw_save_state(stage.world, stage.hero, bytes, sizeof bytes);
    float picks[PICKS];
    for (int32_t i = 0; i < PICKS; i++)
        picks[i] = run(0.25f).x;
    start_with_random(SNW_LOOP, 0);
    expect_ok(snw_load_state(stage.world, stage.hero, bytes, size, NULL));
    for (int32_t i = 0; i < PICKS; i++)
        expect_near(run(0.25f).x, picks[i], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_never_repeats_and_follows_only_its_seed),
        cmocka_unit_test(any_option_may_come_first),
        cmocka_unit_test(an_option_that_does_not_loop_holds_and_the_next_entry_takes_another),
        cmocka_unit_test(it_fades_from_one_choice_to_the_next),
        cmocka_unit_test(a_saved_state_goes_on_to_the_same_choices),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
