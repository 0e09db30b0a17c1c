// One graph's logic over a second set of clips. No public call makes one, so these drive an instance's bytes directly.
#include "support/stage.h"

#include "graph/compile/faults.h"
#include "graph/update/update.h"

enum { WALK, RUN, HIT, CLIPS };

// The graph's own clips have no events, markers or root motion, and each lasts a second.
static void build_with_plain_clips(const snw_allocator *allocator) {
    begin_bare_graph(SNW_DESC(snw_graph_desc, .allocator = allocator));
    add_clip(.name = "walk", .seconds = 1);
    add_clip(.name = "run", .seconds = 1);
    add_clip(.name = "hit", .seconds = 1);
    add_param(.name = "p", .value = {0.5f, 0, 0});
    int32_t base = add_layer(.name = "base");
    int32_t move = add_node(base, .name = "move", .kind = SNW_NODE_BLEND1D, .x = "p");
    add_node(move, .at = {0, 0}, .clip = "walk");
    add_node(move, .at = {1, 0}, .clip = "run");
    add_node(base, .name = "hit", .clip = "hit", .playback = SNW_ONCE);
    add_transition(base, .from = "hit", .to = "move", .at = SNW_LITERAL(1, 0, 0));
    expect_made(build(), &stage.error);
}

static const slide slow_clips[CLIPS] = {
    [WALK] = {.name = "limp", .seconds = 2, .events = {{"step", 1, 0}}},
    [RUN] = {.name = "hobble", .to = {0, 0, 7}, .seconds = 6},
    [HIT] = {.name = "shove", .seconds = 4, .events = {{"hurt", 1, 2}}},
};

// The set alone keeps the clips alive.
static snw_clip_set *create_set(const slide plans[CLIPS]) {
    snw_clip *clips[CLIPS];
    for (int32_t i = 0; i < CLIPS; i++)
        clips[i] = create_slide(&plans[i]);
    snw_faults faults = {.report = stage.report};
    snw_clip_set *set = snw_clip_set_create(stage.graph, (const snw_clip *const *)clips, &faults);
    for (int32_t i = 0; i < CLIPS; i++)
        snw_clip_destroy(clips[i]);
    return set;
}

typedef struct player {
    _Alignas(64) uint8_t bytes[1024];
    snw_animator animator;
    snw_event events[16];
    int32_t event_count;
} player;

static void start_player(player *p, const snw_clip_set *set) {
    assert_non_null(set);
    assert_in_range(stage.graph->instance_size, 1, sizeof p->bytes);
    *p = (player){.animator = {.graph = stage.graph, .set = set, .bytes = p->bytes}};
    snw_start_instance(&p->animator);
}

static snw_machine_status advance(player *p, float seconds) {
    snw_event_list list = {.events = p->events, .capacity = COUNT(p->events)};
    snw_update_instance(&p->animator, &(snw_update_time){.ticks = snw_ticks(seconds)}, (snw_instance){1}, &list);
    p->event_count = list.count;
    snw_machine_status status;
    snw_describe_stack(&p->animator, snw_layer_stack(&p->animator, 0), &status);
    return status;
}

static float time_of(const player *p, const char *name, snw_event_kind kind) {
    for (int32_t i = 0; i < p->event_count; i++)
        if (p->events[i].kind == kind && strcmp(p->events[i].name, name) == 0)
            return p->events[i].time;
    return -1;
}

TEST(a_blend_takes_its_length_and_its_events_from_the_set_that_plays) {
    build_with_plain_clips(NULL);
    snw_clip_set *set = create_set(slow_clips);
    player own, slow;
    start_player(&own, stage.graph->own_clips);
    start_player(&slow, set);
    expect_near(advance(&own, 2.5f).phase, 0.5, 1e-6);
    expect_near(advance(&slow, 2.5f).phase, 2.5 / 4, 1e-6);
    expect_near(time_of(&own, "step", SNW_EVENT_INSTANT), -1, 0);
    expect_near(time_of(&slow, "step", SNW_EVENT_INSTANT), 2, 1e-5);
    snw_clip_set_destroy(set);
}

TEST(windows_and_phases_follow_the_set_though_the_graphs_own_clip_has_no_window) {
    build_with_plain_clips(NULL);
    snw_clip_set *set = create_set(slow_clips);
    player slow;
    start_player(&slow, set);
    snw_add_command(&slow.animator, SNW_CAUSE_PLAY, state_named("hit"), 0);
    assert_int_equal(advance(&slow, 2).state, state_named("hit"));
    expect_near(time_of(&slow, "hurt", SNW_EVENT_BEGIN), 1, 1e-5);
    expect_near(advance(&slow, 3).phase, 0.25, 1e-6);
    expect_near(time_of(&slow, "hurt", SNW_EVENT_END), 1, 1e-5);
    expect_near(time_of(&slow, "move", SNW_EVENT_ENTERED), 2, 1e-5);
    snw_clip_set_destroy(set);
}

TEST(a_set_has_its_own_bounds_and_leaves_the_graph_as_it_was) {
    build_with_plain_clips(NULL);
    snw_box before = snw_graph_data(stage.graph)->bounds;
    snw_clip_set *set = create_set(slow_clips);
    assert_non_null(set);
    expect_near(set->bounds.max.z - before.max.z, sqrt(1 + 7 * 7) - 1,
                10 * CLOSE); // the bone from the root to the hips
    snw_clip_set_destroy(set);
    assert_memory_equal(&snw_graph_data(stage.graph)->bounds, &before, sizeof before);
    start();
    expect_point(run(0.25f), 0, 0, 0, CLOSE);
    expect_near(layer_status(0).phase, 0.25, 1e-6);
}

TEST(a_set_warns_of_markers_that_its_own_clips_do_not_share) {
    static const slide unlike[CLIPS] = {[WALK] = {.name = "a", .seconds = 1, .markers = {{"left", 0.5f}}},
                                        [RUN] = {.name = "b", .seconds = 1, .markers = {{"right", 0.5f}}},
                                        [HIT] = {.name = "c", .seconds = 1}};
    build_with_plain_clips(NULL);
    int32_t before = snw_report_count(stage.report);
    snw_clip_set_destroy(create_set(unlike));
    assert_int_equal(snw_report_count(stage.report), before + 1);
    expect_text(snw_report_message(stage.report, before), "so they sync by phase");
}

TEST(each_allocation_of_a_set_can_fail_without_a_leak) {
    static counter memory;
    counter_start(&memory, 0);
    build_with_plain_clips(&memory.allocator);
    long live = memory.live;
    for (long failing = 1;; failing++) {
        memory.fail_at = memory.made + failing;
        snw_clip_set *set = create_set(slow_clips);
        bool has_failed = memory.made >= memory.fail_at;
        assert_int_equal(set == NULL, has_failed);
        snw_clip_set_destroy(set);
        assert_int_equal(memory.live, live);
        if (!has_failed) {
            assert_true(failing > 1);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_takes_its_length_and_its_events_from_the_set_that_plays),
        cmocka_unit_test(windows_and_phases_follow_the_set_though_the_graphs_own_clip_has_no_window),
        cmocka_unit_test(a_set_has_its_own_bounds_and_leaves_the_graph_as_it_was),
        cmocka_unit_test(a_set_warns_of_markers_that_its_own_clips_do_not_share),
        cmocka_unit_test(each_allocation_of_a_set_can_fail_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
