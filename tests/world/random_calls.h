// Every call that changes a world, with random arguments, some of them bad. Where the game can know whether a call
// should succeed, that is checked.
#ifndef TESTS_WORLD_RANDOM_CALLS_H
#define TESTS_WORLD_RANDOM_CALLS_H

#include "random_windows.h"

// Mostly within a range, and now and then a value that no call may take.
static inline float pick_number(run *r, float low, float high) {
    static const float bad[] = {NAN, INFINITY, -1e30f};
    if (pick(r, 25) == 0)
        return bad[pick(r, COUNT(bad))];
    return pick(r, 8) == 0 ? 0 : random_between(&r->game.seed, low, high);
}

// Now and then past either end.
static inline int32_t pick_index(run *r, int32_t count) {
    if (pick(r, 25) == 0)
        return pick(r, 2) ? count : -2;
    return (int32_t)pick(r, (uint32_t)count);
}

static inline snw_vec3 pick_point(run *r) {
    snw_vec3 point = random_vector(&r->game.seed, 2);
    point.y = pick_number(r, 0, 2);
    return point;
}

static inline snw_status set_param(run *r, snw_instance one) {
    enum { PARAM_PACE = PARAM_FLAG + 1, PARAM_TARGET };
    static const int32_t floats[] = {PARAM_P, PARAM_Q, PARAM_PACE, PARAM_P, PARAM_Q, PARAM_FLAG};
    int32_t param = floats[pick(r, COUNT(floats))];
    float values[2] = {pick_number(r, -0.5f, 1.5f), 0.5f};
    snw_instance pair[2] = {r->game.handles[pick(r, HANDLES)], one};
    switch (pick(r, 6)) {
    case 0:
        return snw_set_bool(r->world, one, PARAM_FLAG, pick(r, 2));
    case 1:
        return snw_trigger(r->world, one, PARAM_GO);
    case 2:
        return snw_set_vec3(r->world, one, PARAM_TARGET, pick_point(r));
    case 3:
        return snw_set_many(r->world, param, 2, pair, sizeof *pair, values, sizeof *values);
    default:
        return snw_set_float(r->world, one, param, values[0]);
    }
}

static inline snw_status command(run *r, snw_instance one, const snw_graph_info *info) {
    int32_t state = pick_index(r, info->state_count);
    int32_t layer = pick_index(r, info->layer_count + 1) - 1;
    float fade = pick_number(r, 0.01f, 0.6f);
    switch (pick(r, 8)) {
    case 0:
        return snw_set_speed(r->world, one, layer, pick_number(r, -1, 3));
    case 1:
        return snw_seek(r->world, one, layer, pick_number(r, 0, 3));
    case 2:
        return snw_restart(r->world, one, state, fade);
    case 3:
        return snw_queue(r->world, one, state, fade);
    default:
        return snw_play(r->world, one, state, fade);
    }
}

static inline snw_status change_drawing(run *r, snw_instance one) {
    snw_detail detail = {.joint_level = (uint8_t)pick(r, 4)};
    detail.interval = (uint8_t)pick(r, 4);
    detail.skip_modifiers = pick(r, 4) == 0;
    snw_matrix place = snw_matrix_from_transform((snw_transform){pick_point(r), turn('y', 40), {1, 1, 1}});
    const snw_tier tiers[] = {{3, {0, 0, false}}, {0, detail}};
    switch (pick(r, 7)) {
    case 0:
        return snw_set_visible(r->world, one, pick(r, 4));
    case 1:
        return snw_set_detail(r->world, one, detail);
    case 2:
        return snw_set_priority(r->world, one, pick_number(r, -1, 9));
    case 3:
        return snw_world_apply_budget(r->world, tiers, COUNT(tiers));
    case 4:
        return snw_set_hooked(r->world, one, pick(r, 2));
    case 5:
        return snw_set_placement(r->world, one, &place);
    default:
        return snw_reset_history(r->world, one);
    }
}

// No rollback undoes the values that code sets, so those are the graph's own again, or else are refused.
static inline snw_status change_body(run *r, snw_instance one, const snw_graph *graph) {
    static const char *const names[] = {"lanky", "squat", "default", "nobody"};
    static const snw_joint_proportions bad[] = {{"Shin", .length = 2}, {"Arm", .size = -1}};
    snw_proportions_desc desc = lanky_proportions;
    uint32_t choice = pick(r, 8);
    if (choice > 1)
        return snw_use_proportions(r->world, one, snw_id_of(names[pick(r, COUNT(names))]));
    if (choice == 0)
        desc.joints = bad;
    else if (graph == r->graphs[GRAPH_WITHOUT_BODIES])
        return SNW_OK;
    snw_status status = snw_world_set_proportions(r->world, graph, &desc, NULL);
    assert_int_equal(status == SNW_OK, choice == 1);
    return status;
}

static inline int32_t settled_capacity(int32_t capacity) {
    return capacity == 0 || capacity > MOST_INSTANCES ? MOST_INSTANCES : capacity;
}

static inline snw_status register_graph(run *r, int32_t graph, int32_t capacity) {
    snw_status status = snw_world_register(r->world, r->graphs[graph], capacity, NULL);
    assert_int_equal(status == SNW_OK, r->game.capacities[graph] == 0 && capacity >= 0);
    if (status == SNW_OK) {
        r->game.capacities[graph] = settled_capacity(capacity);
        r->game.order[r->game.registered_count++] = graph;
    }
    return status;
}

static inline snw_status unregister_graph(run *r, int32_t graph) {
    game *g = &r->game;
    snw_status status = snw_world_unregister(r->world, r->graphs[graph], NULL);
    assert_int_equal(status == SNW_OK, g->capacities[graph] > 0);
    g->capacities[graph] = 0;
    int32_t remaining = 0;
    for (int32_t i = 0; i < g->registered_count; i++)
        if (g->order[i] != graph)
            g->order[remaining++] = g->order[i];
    g->registered_count = remaining;
    for (int i = 0; i < HANDLES; i++)
        if (g->graph_of[i] == graph)
            g->graph_of[i] = SNW_NONE;
    return status;
}

static inline snw_status set_capacity(run *r, int32_t graph, int32_t capacity) {
    snw_status status = snw_world_set_capacity(r->world, r->graphs[graph], capacity, NULL);
    bool has_room = settled_capacity(capacity) >= count_instances(&r->game, graph);
    assert_int_equal(status == SNW_OK, r->game.capacities[graph] > 0 && has_room);
    if (status == SNW_OK)
        r->game.capacities[graph] = settled_capacity(capacity);
    return status;
}

static inline snw_status spawn(run *r, uint32_t handle) {
    static snw_instance spawned[MOST_SPAWNS];
    game *g = &r->game;
    int32_t graph = (int32_t)pick(r, GRAPHS);
    bool world_has_room = HANDLES - count_instances(g, SNW_NONE) < MOST_INSTANCES;
    bool graph_has_room = count_instances(g, graph) < settled_capacity(g->capacities[graph]);
    snw_error error;
    snw_instance born = snw_spawn(r->world, r->graphs[graph], &error);
    assert_int_equal(born.id != 0, world_has_room && graph_has_room);
    if (!born.id)
        return error.status;

    if (g->capacities[graph] == 0) {
        g->capacities[graph] = MOST_INSTANCES;
        g->order[g->registered_count++] = graph;
    }
    g->handles[handle] = born;
    g->graph_of[handle] = graph;
    ask_for_windows(r, born);
    for (int32_t i = 0; i < g->spawn_count; i++)
        assert_int_not_equal(spawned[i].id, born.id);
    assert_true(g->spawn_count < MOST_SPAWNS);
    spawned[g->spawn_count++] = born;
    mix(&g->logic, born.id);
    return SNW_OK;
}

static inline snw_status change_life(run *r, uint32_t handle) {
    snw_instance one = r->game.handles[handle];
    uint16_t group = (uint16_t)pick(r, 3);
    switch (pick(r, 8)) {
    case 0:
        r->game.graph_of[handle] = SNW_NONE;
        return snw_kill(r->world, one);
    case 1:
        return snw_set_asleep(r->world, one, pick(r, 3) == 0);
    case 2:
        return snw_set_group(r->world, one, group);
    case 3:
        snw_world_set_group_asleep(r->world, group, pick(r, 4) == 0);
        return SNW_OK;
    default:
        return snw_get_graph(r->world, one) ? SNW_OK : spawn(r, handle);
    }
}

// From any instance, which may be dead or of another graph. The bytes may be cut short on the way.
static inline snw_status copy_instance(run *r, snw_instance one) {
    static bytes copy;
    snw_instance source = pick(r, 2) ? one : r->game.handles[pick(r, HANDLES)];
    bool by_name = pick(r, 2);
    copy.size = (by_name ? snw_save_state : snw_snapshot)(r->world, source, copy.data, BYTES);
    assert_true(copy.size <= BYTES);
    bool is_cut = pick(r, 8) == 0;
    if (is_cut)
        copy.size /= 2;
    snw_status status = (by_name ? snw_load_state : snw_restore)(r->world, one, copy.data, copy.size, NULL);
    const snw_graph *from = snw_get_graph(r->world, source);
    const snw_graph *to = snw_get_graph(r->world, one);
    assert_int_equal(status == SNW_OK, from && to && !is_cut && (by_name || from == to));
    if (status == SNW_OK)
        (by_name ? doubt_windows : ask_for_windows)(r, one);
    return status;
}

// Any instance may lead: a dead one, the follower itself, or one that would close a cycle.
static inline snw_status follow(run *r, snw_instance one) {
    snw_follow_desc desc = {.size = sizeof desc, .leader = r->game.handles[pick(r, HANDLES)]};
    desc.layer = pick_index(r, 2);
    desc.fade = pick_number(r, 0, 0.5f);
    desc.copies_states = pick(r, 2);
    int32_t layer = pick_index(r, 2);
    bool ends_it = pick(r, 5) == 0;
    snw_status status = snw_follow(r->world, one, layer, ends_it ? NULL : &desc, NULL);
    if (status == SNW_OK)
        assert_int_equal(snw_get_leader(r->world, one, layer).id, ends_it ? 0 : desc.leader.id);
    return status;
}

static inline snw_status call_at_random(run *r) {
    uint32_t handle = pick(r, HANDLES);
    snw_instance one = r->game.handles[handle];
    const snw_graph *graph = snw_get_graph(r->world, one);
    uint32_t choice = pick(r, 16 + r->calm);
    if (pick(r, 12) == 0)
        return follow(r, one);
    if (choice < 5)
        return command(r, one, snw_graph_data(graph ? graph : r->graphs[0]));
    if (choice < 11)
        return set_param(r, one);
    if (choice < 12)
        return copy_instance(r, one);
    if (choice < 14 || !graph)
        return change_life(r, handle);
    return pick(r, 4) == 0 ? change_body(r, one, graph) : change_drawing(r, one);
}

static inline snw_status change_graphs(run *r) {
    int32_t graph = (int32_t)pick(r, GRAPHS);
    int32_t capacity = pick_index(r, HANDLES);
    switch (pick(r, 6)) {
    case 0:
        return unregister_graph(r, graph);
    case 1:
    case 2:
        return register_graph(r, graph, capacity);
    case 3:
        return set_capacity(r, graph, count_instances(&r->game, graph));
    default:
        return set_capacity(r, graph, capacity);
    }
}

// It puts in the same graph made again, or quite another.
static inline snw_status reload(run *r) {
    uint32_t index = pick(r, GRAPHS);
    snw_graph *graph = r->graphs[index];
    r->graph_seeds[index] += pick(r, 2);
    snw_graph *fresh = make_graph(r, index);
    snw_status status = snw_world_replace_graph(r->world, graph, fresh, NULL);
    assert_int_equal(status == SNW_OK, r->game.capacities[index] > 0);
    snw_graph_destroy(status == SNW_OK ? graph : fresh);
    r->graphs[index] = status == SNW_OK ? fresh : graph;
    for (int i = 0; i < HANDLES; i++)
        if (r->game.graph_of[i] == (int32_t)index)
            doubt_windows(r, r->game.handles[i]);
    return status;
}

// Entering a state of any other machine would start those around it afresh, with no fades inside them.
static inline int32_t pick_state_of_current_machine(run *r, snw_instance one) {
    uint32_t state_count = (uint32_t)snw_graph_data(snw_get_graph(r->world, one))->state_count;
    for (;;) {
        int32_t state = (int32_t)pick(r, state_count);
        snw_machine_status status;
        if (snw_get_machine(r->world, one, state, &status) == SNW_OK)
            return state;
    }
}

// Changes the states of a deeply nested instance far faster than their fades end, which is what fills a pool.
static inline snw_status flurry(run *r) {
    enum { STEPS = 24 };
    uint32_t handle = pick(r, HANDLES);
    if (r->game.graph_of[handle] != DEEP_GRAPH)
        return SNW_OK;
    snw_instance one = r->game.handles[handle];
    for (int step = 0; step < STEPS; step++) {
        expect_ok(snw_restart(r->world, one, pick_state_of_current_machine(r, one), 1));
        expect_ok(snw_world_update(r->world, 0.002f));
        listen_for_windows(r);
    }
    return SNW_OK;
}

static inline snw_status update(run *r) {
    float longest = pick(r, 10) ? 0.05f : 1.5f;
    snw_status status = snw_world_update(r->world, pick_number(r, 0.001f, longest));
    if (status == SNW_OK)
        listen_for_windows(r);
    return status;
}

#endif
