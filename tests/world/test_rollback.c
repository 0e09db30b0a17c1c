// Snapshots, saved states and hot reload.
#include "fixtures/fixtures.h"
#include "support/support.h"

enum { SLOTS = 4, ROOM = 32 << 10 };

typedef struct game {
    const snw_graph *graph;
    snw_world *world;
    snw_instance slots[SLOTS];
} game;

typedef struct kept {
    uint8_t bytes[ROOM];
    size_t size;
    snw_instance slots[SLOTS];
} kept;

static snw_error error;

static snw_graph *open_busy_graph(void) {
    return expect_made(read_graph(FIXTURE("busy-v1.snw"), &error), &error);
}

static game start_game(const snw_graph *graph, const snw_allocator *allocator) {
    game g = {.graph = graph};
    g.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = SLOTS, .allocator = allocator), &error);
    expect_made(g.world, &error);
    for (int32_t i = 0; i < SLOTS; i++)
        g.slots[i] = snw_spawn(g.world, graph, &error);
    return g;
}

static void keep(const game *g, kept *out) {
    out->size = snw_world_snapshot(g->world, out->bytes, ROOM);
    assert_in_range(out->size, 1, ROOM);
    memcpy(out->slots, g->slots, sizeof g->slots);
}

static void expect_unchanged(const game *g, const kept *before) {
    static kept now;
    keep(g, &now);
    assert_int_equal(now.size, before->size);
    assert_memory_equal(now.bytes, before->bytes, now.size);
}

// The inputs depend only on `number`, so a tick can be played again.
static void play_tick(game *g, int32_t number) {
    uint64_t seed = (uint64_t)number * 0x9e3779b97f4a7c15u;
    snw_instance *one = &g->slots[draw(&seed, SLOTS)];
    int32_t pick = draw(&seed, 100);
    if (!one->id) {
        *one = snw_spawn(g->world, g->graph, &error);
    } else if (pick == 0) {
        expect_ok(snw_kill(g->world, *one));
        one->id = 0;
    } else if (pick < 6) {
        expect_ok(snw_set_asleep(g->world, *one, pick == 1));
    } else if (pick < 60) {
        expect_ok(give_random_command(g->world, *one, &seed));
    }
    expect_ok(snw_world_update(g->world, 1.0f / 60));
}

static void expect_same_events(const game *a, const game *b) {
    int32_t count, other_count;
    const snw_event *events = snw_world_events(a->world, &count, NULL);
    const snw_event *others = snw_world_events(b->world, &other_count, NULL);
    assert_int_equal(count, other_count);
    for (int32_t i = 0; i < count; i++) {
        assert_true(events[i].instance.id == others[i].instance.id && events[i].name == others[i].name);
        assert_true(events[i].kind == others[i].kind && events[i].time == others[i].time);
        assert_true(events[i].weight == others[i].weight);
    }
}

static void show_at_random(game *g, uint64_t *seed) {
    static snw_matrix joints[SLOTS * 32];
    snw_instance one = g->slots[draw(seed, SLOTS)];
    if (one.id)
        expect_ok(snw_set_visible(g->world, one, draw(seed, 2)));
    if (draw(seed, 16) == 0)
        expect_ok(snw_world_evaluate_frame(
            g->world, SNW_DESC(snw_frame_desc, .joints = joints, .joint_capacity = COUNT(joints), .ahead = 0.01f)));
}

TEST(rollbacks_and_visibility_do_not_change_states) {
    enum { TICKS = 100000, DEPTH = 8 };
    static kept past[DEPTH];
    snw_graph *graph = open_busy_graph();
    game straight = start_game(graph, NULL), rolled = start_game(graph, NULL);
    uint64_t seed = 7;
    keep(&straight, &past[0]);
    for (int32_t tick = 0; tick < TICKS; tick++) {
        int32_t next = tick;
        if (tick >= DEPTH && draw(&seed, 8) == 0) {
            play_tick(&rolled, -tick); // a wrong prediction
            next -= draw(&seed, DEPTH);
            const kept *then = &past[next % DEPTH];
            expect_ok(snw_world_restore(rolled.world, then->bytes, then->size, &error));
            memcpy(rolled.slots, then->slots, sizeof rolled.slots);
        }
        for (; next <= tick; next++) {
            play_tick(&rolled, next);
            show_at_random(&rolled, &seed);
        }
        play_tick(&straight, tick);
        keep(&straight, &past[next % DEPTH]);
        expect_unchanged(&rolled, &past[next % DEPTH]);
        expect_same_events(&straight, &rolled);
        assert_memory_equal(rolled.slots, straight.slots, sizeof rolled.slots);
    }
    snw_world_destroy(straight.world);
    snw_world_destroy(rolled.world);
    snw_graph_destroy(graph);
}

// The two versions share "pace", "base", "stand" and "slide", at different indices. The slide covers a metre.
static snw_graph *make_small_graph(bool is_edited) {
    snw_skeleton *body = make_body(NULL);
    snw_model *rig = expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = body), &error), &error);
    snw_clip *slide = make_slide(body, HIPS, snw_vec3_make(0, 0, 0), snw_vec3_make(1, 0, 0), is_edited ? 2 : 1);
    snw_graph_builder *b = snw_graph_builder_create(rig, NULL, &error);
    if (is_edited)
        snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "fresh", .value = {9, 0, 0}));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "pace"));
    snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = "slide", .clip = slide));
    int32_t base = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(b, base, SNW_DESC(snw_node_desc, .name = "stand"));
    if (!is_edited)
        snw_graph_add_node(b, base, SNW_DESC(snw_node_desc, .name = "dropped", .clip = "slide"));
    snw_graph_add_node(b, base, SNW_DESC(snw_node_desc, .name = "slide", .clip = "slide"));
    snw_graph *graph = expect_made(snw_graph_build(b, &error), &error);
    snw_clip_destroy(slide);
    snw_model_destroy(rig);
    snw_skeleton_destroy(body);
    return graph;
}

static snw_machine_status layer_of(const game *g, int32_t slot, int32_t layer) {
    snw_machine_status status;
    expect_ok(snw_get_layer(g->world, g->slots[slot], layer, &status));
    return status;
}

static const char *state_of(const game *g, int32_t slot, int32_t layer) {
    return snw_graph_state_data(g->graph, layer_of(g, slot, layer).state)->name;
}

static float param_of(const game *g, int32_t slot, const char *name) {
    snw_vec3 value;
    expect_ok(snw_get_param(g->world, g->slots[slot], snw_graph_find_param(g->graph, name), &value));
    return value.x;
}

static game start_small_game(const snw_graph *graph, const snw_allocator *allocator) {
    game g = start_game(graph, allocator);
    expect_ok(snw_set_float(g.world, g.slots[0], snw_graph_find_param(graph, "pace"), 3));
    expect_ok(snw_play(g.world, g.slots[0], snw_graph_find_state(graph, NULL, "slide"), 0));
    expect_ok(snw_play(g.world, g.slots[1], snw_graph_find_state(graph, NULL, "dropped"), 0));
    expect_ok(snw_world_update(g.world, 0.25f));
    return g;
}

static void expect_carried_over(const game *g) {
    snw_matrix hips;
    assert_string_equal(state_of(g, 0, 0), "slide");
    assert_string_equal(state_of(g, 1, 0), "stand");
    expect_near(param_of(g, 0, "pace"), 3, 0);
    expect_near(param_of(g, 0, "fresh"), 9, 0);
    expect_near(layer_of(g, 0, 0).phase, 0.25, 1e-6);
    expect_ok(snw_world_update(g->world, 0.5f));
    expect_ok(snw_get_joints(g->world, g->slots[0], &(int32_t){HIPS}, 1, &hips));
    expect_point(snw_matrix_position(&hips), 0.5f, 1, 0, 1e-3);
}

TEST(a_saved_state_outlives_an_edit) {
    static uint8_t bytes[ROOM];
    snw_graph *old = make_small_graph(false), *fresh = make_small_graph(true);
    game before = start_small_game(old, NULL), after = start_game(fresh, NULL);
    for (int32_t i = 0; i < 2; i++) {
        size_t size = snw_save_state(before.world, before.slots[i], bytes, ROOM);
        expect_ok(snw_load_state(after.world, after.slots[i], bytes, size, &error));
    }
    expect_carried_over(&after);
    snw_world_destroy(before.world);
    snw_world_destroy(after.world);
    snw_graph_destroy(old);
    snw_graph_destroy(fresh);
}

TEST(hot_reload_moves_every_instance_or_none) {
    static kept before;
    counter memory;
    counter_start(&memory, 0);
    snw_graph *old = make_small_graph(false), *fresh = make_small_graph(true);
    game g = start_small_game(old, &memory.allocator);
    keep(&g, &before);
    long failures = 0;
    for (memory.fail_at = memory.made + 1; snw_world_replace_graph(g.world, old, fresh, &error) != SNW_OK;) {
        assert_int_equal(error.status, SNW_ERROR_MEMORY);
        assert_ptr_equal(snw_get_graph(g.world, g.slots[0]), old);
        expect_unchanged(&g, &before);
        memory.fail_at = memory.made + 1 + ++failures;
    }
    assert_true(failures > 0);
    snw_graph_destroy(old);
    assert_ptr_equal(snw_get_graph(g.world, g.slots[0]), g.graph = fresh);
    expect_carried_over(&g);
    snw_world_destroy(g.world);
    snw_graph_destroy(fresh);
    assert_int_equal(memory.live, 0);
}

enum { OF_INSTANCE, OF_WORLD, SAVED_STATE, FORMS };

static size_t write_form(const game *g, int form, uint8_t *out) {
    return form == OF_INSTANCE ? snw_snapshot(g->world, g->slots[0], out, ROOM)
           : form == OF_WORLD  ? snw_world_snapshot(g->world, out, ROOM)
                               : snw_save_state(g->world, g->slots[0], out, ROOM);
}

// From a copy of the exact size, so that a sanitizer sees a read past the end.
static snw_status read_form(game *g, int form, const uint8_t *bytes, size_t size) {
    uint8_t *copy = memcpy(malloc(size ? size : 1), bytes, size);
    snw_status status = form == OF_INSTANCE ? snw_restore(g->world, g->slots[0], copy, size, &error)
                        : form == OF_WORLD  ? snw_world_restore(g->world, copy, size, &error)
                                            : snw_load_state(g->world, g->slots[0], copy, size, &error);
    free(copy);
    return status;
}

TEST(bytes_that_are_cut_damaged_or_of_another_kind_change_nothing) {
    static uint8_t bytes[ROOM];
    static kept before;
    snw_graph *graph = open_busy_graph();
    for (int form = 0; form < FORMS; form++) {
        game g = start_game(graph, NULL);
        size_t size = write_form(&g, form, bytes);
        expect_ok(snw_world_update(g.world, 0.25f));
        keep(&g, &before);
        for (size_t at = 0; at < size; at++) {
            assert_int_not_equal(read_form(&g, form, bytes, at), SNW_OK);
            bytes[at] ^= 1u << at % 8;
            assert_int_not_equal(read_form(&g, form, bytes, size), SNW_OK);
            bytes[at] ^= 1u << at % 8;
        }
        assert_int_not_equal(read_form(&g, (form + 1) % FORMS, bytes, size), SNW_OK);
        expect_unchanged(&g, &before);
        assert_true(layer_of(&g, 0, 0).phase > 0);
        expect_ok(read_form(&g, form, bytes, size));
        expect_near(layer_of(&g, 0, 0).phase, 0, 0);
        snw_world_destroy(g.world);
    }
    snw_graph_destroy(graph);
}

TEST(a_snapshot_of_another_graph_changes_nothing) {
    static uint8_t bytes[ROOM];
    static kept before;
    snw_graph *old = make_small_graph(false), *fresh = make_small_graph(true);
    game source = start_game(fresh, NULL), target = start_small_game(old, NULL);
    keep(&target, &before);
    for (int form = OF_INSTANCE; form <= OF_WORLD; form++) {
        assert_int_equal(read_form(&target, form, bytes, write_form(&source, form, bytes)), SNW_ERROR_DATA);
        expect_text(error.message, "another graph");
        expect_unchanged(&target, &before);
    }
    snw_world_destroy(source.world);
    snw_world_destroy(target.world);
    snw_graph_destroy(old);
    snw_graph_destroy(fresh);
}

TEST(the_version_1_saved_state_opens) {
    snw_graph *graph = open_busy_graph();
    game g = start_game(graph, NULL);
    blob saved = read_blob(FIXTURE("busy-v1.state"));
    expect_ok(snw_load_state(g.world, g.slots[0], saved.bytes, saved.size, &error));
    assert_string_equal(state_of(&g, 0, 0), "strafe");
    assert_int_equal(layer_of(&g, 0, 0).count, 2);
    expect_near(layer_of(&g, 0, 0).weights[0], 0.5, 1e-5);
    expect_near(param_of(&g, 0, "speed"), 2.5, 0);
    int32_t gesture = snw_graph_find_layer(graph, "gesture");
    assert_string_equal(state_of(&g, 0, gesture), "wave");
    expect_near(layer_of(&g, 0, gesture).phase, 0.25, 1e-5);
    free(saved.bytes);
    snw_world_destroy(g.world);
    snw_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rollbacks_and_visibility_do_not_change_states),
        cmocka_unit_test(a_saved_state_outlives_an_edit),
        cmocka_unit_test(hot_reload_moves_every_instance_or_none),
        cmocka_unit_test(bytes_that_are_cut_damaged_or_of_another_kind_change_nothing),
        cmocka_unit_test(a_snapshot_of_another_graph_changes_nothing),
        cmocka_unit_test(the_version_1_saved_state_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
