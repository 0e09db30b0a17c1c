// Random calls, good and bad, on a world of random graphs. Nothing may be NaN, a call that fails may change nothing,
// no handle may be given twice, and neither a replay, nor the number of threads, nor moving the instances to other
// memory may change a bit.
//
// `test_random_operations FIRST COUNT` runs those seeds, and prints a hash of all that the API showed in each. That is
// for longer runs, and for comparing two builds.
#include "support/random_graphs.h"

#include <inttypes.h>
#include <math.h>

enum { GRAPHS = 3, HANDLES = 24, FRAMES = 60, REPLAY_FRAMES = 6, MOST_MATRICES = HANDLES * BODY_JOINTS };
enum { MOST_INSTANCES = HANDLES - 4, MOST_SPAWNS = 4096, BYTES = 1 << 22 };

typedef struct bytes {
    uint8_t data[BYTES];
    size_t size;
} bytes;

// What the game itself must roll back.
typedef struct game {
    uint64_t seed;
    snw_instance handles[HANDLES]; // alive, dead or zero
    int32_t graph_of[HANDLES];     // SNW_NONE unless it is alive
    int32_t capacities[GRAPHS];    // 0 unless it is registered
    int32_t order[GRAPHS];         // of those that are
    int32_t registered_count;
    int32_t spawn_count;
    uint64_t logic; // a hash of all that snapshots decide
} game;

typedef struct run {
    snw_world *world;
    snw_graph *graphs[GRAPHS];
    graph_recipe recipes[GRAPHS];
    snw_pose *pose;
    game game;
    uint64_t drawing; // a hash of the rest, which depends on what was drawn before
    uint32_t calm;    // how seldom commands come
    bool is_repeat;   // of a run that has checked what the failed calls left
    int32_t failures;
} run;

static snw_model *model;
static bytes before, after, kept;
static snw_instance spawned[MOST_SPAWNS];

static uint32_t pick(run *r, uint32_t bound) {
    return random_below(&r->game.seed, bound);
}

static void mix(uint64_t *hash, uint64_t value) {
    *hash = (*hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    *hash ^= *hash >> 29;
}

static void mix_floats(uint64_t *hash, const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        uint32_t bits;
        memcpy(&value, (const char *)floats + at, sizeof value);
        memcpy(&bits, &value, sizeof bits);
        assert_true(isfinite(value));
        mix(hash, bits);
    }
}

static void take_snapshot(const run *r, bytes *out) {
    out->size = snw_world_snapshot(r->world, out->data, BYTES);
    assert_in_range(out->size, 1, BYTES);
}

// Mostly within a range, and now and then a value that no call may take.
static float pick_number(run *r, float low, float high) {
    static const float bad[] = {NAN, INFINITY, -1e30f};
    if (pick(r, 25) == 0)
        return bad[pick(r, COUNT(bad))];
    return pick(r, 8) == 0 ? 0 : random_between(&r->game.seed, low, high);
}

// Now and then past either end.
static int32_t pick_index(run *r, int32_t count) {
    if (pick(r, 25) == 0)
        return pick(r, 2) ? count : -2;
    return (int32_t)pick(r, (uint32_t)count);
}

static snw_vec3 pick_point(run *r) {
    snw_vec3 point = random_vector(&r->game.seed, 2);
    point.y = pick_number(r, 0, 2);
    return point;
}

static snw_status set_param(run *r, snw_instance one) {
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

static snw_status command(run *r, snw_instance one, const snw_graph_info *info) {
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

static snw_status change_drawing(run *r, snw_instance one) {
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

static int32_t settled_capacity(int32_t capacity) {
    return capacity == 0 || capacity > MOST_INSTANCES ? MOST_INSTANCES : capacity;
}

static snw_status register_graph(run *r, int32_t graph, int32_t capacity) {
    snw_status status = snw_world_register(r->world, r->graphs[graph], capacity, NULL);
    assert_int_equal(status == SNW_OK, r->game.capacities[graph] == 0 && capacity >= 0);
    if (status == SNW_OK) {
        r->game.capacities[graph] = settled_capacity(capacity);
        r->game.order[r->game.registered_count++] = graph;
    }
    return status;
}

static snw_status unregister_graph(run *r, int32_t graph) {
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

static int32_t count_instances(const game *g, int32_t graph) {
    int32_t count = 0;
    for (int i = 0; i < HANDLES; i++)
        count += g->graph_of[i] == graph;
    return count;
}

static snw_status set_capacity(run *r, int32_t graph, int32_t capacity) {
    snw_status status = snw_world_set_capacity(r->world, r->graphs[graph], capacity, NULL);
    bool has_room = settled_capacity(capacity) >= count_instances(&r->game, graph);
    assert_int_equal(status == SNW_OK, r->game.capacities[graph] > 0 && has_room);
    if (status == SNW_OK)
        r->game.capacities[graph] = settled_capacity(capacity);
    return status;
}

static snw_status spawn(run *r, uint32_t handle) {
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
    for (int32_t i = 0; i < g->spawn_count; i++)
        assert_int_not_equal(spawned[i].id, born.id);
    assert_true(g->spawn_count < MOST_SPAWNS);
    spawned[g->spawn_count++] = born;
    mix(&g->logic, born.id);
    return SNW_OK;
}

static snw_status change_life(run *r, uint32_t handle) {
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
static snw_status copy_instance(run *r, snw_instance one) {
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
    return status;
}

static snw_status call_at_random(run *r) {
    uint32_t handle = pick(r, HANDLES);
    snw_instance one = r->game.handles[handle];
    const snw_graph *graph = snw_get_graph(r->world, one);
    uint32_t choice = pick(r, 16 + r->calm);
    if (choice < 5)
        return command(r, one, snw_graph_data(graph ? graph : r->graphs[0]));
    if (choice < 11)
        return set_param(r, one);
    if (choice < 12)
        return copy_instance(r, one);
    if (choice < 14 || !graph)
        return change_life(r, handle);
    return change_drawing(r, one);
}

static snw_status change_graphs(run *r) {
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
static snw_status reload(run *r) {
    uint32_t index = pick(r, GRAPHS);
    snw_graph *graph = r->graphs[index];
    r->recipes[index].seed += pick(r, 2);
    snw_graph *fresh = make_random_graph(model, &(graph_recipe){.seed = r->recipes[index].seed, .is_rich = true});
    snw_status status = snw_world_replace_graph(r->world, graph, fresh, NULL);
    assert_int_equal(status == SNW_OK, r->game.capacities[index] > 0);
    snw_graph_destroy(status == SNW_OK ? graph : fresh);
    r->graphs[index] = status == SNW_OK ? fresh : graph;
    return status;
}

static snw_status update(run *r) {
    float longest = pick(r, 10) ? 0.05f : 1.5f;
    return snw_world_update(r->world, pick_number(r, 0.001f, longest));
}

static void try_call(run *r, snw_status (*call)(run *)) {
    if (r->is_repeat) {
        mix(&r->game.logic, call(r));
        return;
    }
    int32_t events_before, events_after;
    take_snapshot(r, &before);
    snw_world_events(r->world, &events_before, NULL);
    snw_layout layout = *snw_world_layout(r->world);
    snw_status status = call(r);
    mix(&r->game.logic, status);
    if (status == SNW_OK)
        return;
    r->failures++;
    take_snapshot(r, &after);
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.data, after.data, before.size);
    snw_world_events(r->world, &events_after, NULL);
    assert_int_equal(events_before, events_after);
    assert_int_equal(layout.instance_count, snw_world_layout(r->world)->instance_count);
    assert_int_equal(layout.range_count, snw_world_layout(r->world)->range_count);
}

static void read_events(run *r) {
    int32_t count;
    int64_t dropped;
    const snw_event *events = snw_world_events(r->world, &count, &dropped);
    mix(&r->game.logic, (uint64_t)dropped);
    for (const snw_event *event = events; event < events + count; event++) {
        mix(&r->game.logic, event->instance.id);
        mix(&r->game.logic, (uint64_t)event->kind << 32 | (uint64_t)event->layer << 16 | (uint64_t)event->state);
        mix(&r->game.logic, strlen(event->name));
        mix_floats(&r->game.logic, &event->time, sizeof event->time);
        mix_floats(&r->game.logic, &event->weight, sizeof event->weight);
    }
}

static void read_machine(run *r, const snw_machine_status *status) {
    const int32_t facts[] = {status->state, status->previous, status->queued, status->cause, status->transition};
    for (int i = 0; i < COUNT(facts); i++)
        mix(&r->game.logic, (uint32_t)facts[i]);
    mix_floats(&r->game.logic, &status->phase, sizeof status->phase);
    mix_floats(&r->game.logic, &status->layer_weight, sizeof status->layer_weight);
    float sum = 0;
    for (int32_t i = 0; i < status->count; i++) {
        mix(&r->game.logic, (uint32_t)status->states[i]);
        mix_floats(&r->game.logic, &status->weights[i], sizeof(float));
        sum += status->weights[i];
    }
    expect_near(sum, 1, 1e-5);
}

static void read_instance(run *r, snw_instance one, const snw_graph *graph) {
    snw_machine_status status;
    for (int32_t state = 0; state < snw_graph_data(graph)->state_count; state++)
        if (snw_graph_state_data(graph, state)->is_start && snw_get_machine(r->world, one, state, &status) == SNW_OK)
            read_machine(r, &status);
    expect_ok(snw_get_layer(r->world, one, 0, &status));
    read_machine(r, &status);

    snw_motion motion;
    snw_vec3 value;
    snw_matrix matrices[BODY_JOINTS];
    expect_ok(snw_get_root_motion(r->world, one, &motion));
    mix_floats(&r->game.logic, &motion, sizeof motion);
    expect_ok(snw_get_param(r->world, one, PARAM_P, &value));
    mix_floats(&r->game.logic, &value, sizeof value);
    expect_ok(snw_get_animated_pose(r->world, one, r->pose));
    snw_pose_model_matrices(r->pose, matrices);
    mix_floats(&r->game.logic, matrices, sizeof matrices);
}

static void read_drawn_instance(run *r, snw_instance one) {
    snw_matrix matrices[BODY_JOINTS];
    snw_detail detail;
    expect_ok(snw_get_pose(r->world, one, r->pose));
    snw_pose_model_matrices(r->pose, matrices);
    expect_ok(snw_get_socket(r->world, one, 0, &matrices[0]));
    expect_ok(snw_get_joints(r->world, one, &(int32_t){FOOT}, 1, &matrices[1]));
    mix_floats(&r->drawing, matrices, sizeof matrices);
    expect_ok(snw_get_detail(r->world, one, &detail));
    mix(&r->drawing, (uint64_t)detail.interval << 32 | (uint32_t)snw_get_index(r->world, one));

    snw_line lines[32];
    snw_line_list list = {.lines = lines, .capacity = COUNT(lines)};
    expect_ok(snw_debug_ik_targets(&list, r->world, one, 0.1f));
    for (int32_t i = 0; i < list.count; i++)
        mix_floats(&r->drawing, &lines[i].from, sizeof lines[i].from);
}

static void draw(run *r) {
    static snw_matrix joints[MOST_MATRICES], previous[MOST_MATRICES];
    static snw_box bounds[HANDLES];
    static float channels[HANDLES];
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(r->world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        probes[i].hit = i % 5 != 0;
        probes[i].point = snw_vec3_make(probes[i].origin.x, 0.1f, probes[i].origin.z);
        probes[i].normal = snw_vec3_make(0, 0.96f, 0.28f);
    }
    float ahead = pick(r, 3) ? 0 : 0.03f;
    expect_ok(snw_world_evaluate_frame(r->world, SNW_DESC(snw_frame_desc, .joints = joints, .previous_joints = previous,
                                                          .joint_capacity = MOST_MATRICES, .bounds = bounds,
                                                          .bounds_capacity = HANDLES, .channels = channels,
                                                          .channel_capacity = HANDLES, .ahead = ahead)));
    const snw_layout *layout = snw_world_layout(r->world);
    mix_floats(&r->drawing, joints, (size_t)layout->matrix_count * sizeof *joints);
    mix_floats(&r->drawing, previous, (size_t)layout->matrix_count * sizeof *previous);
    mix_floats(&r->drawing, bounds, (size_t)layout->instance_count * sizeof *bounds);
    mix_floats(&r->drawing, channels, (size_t)layout->channel_count * sizeof *channels);
    mix(&r->drawing, (uint32_t)snw_world_counters(r->world)->posed);
    if (pick(r, 8) == 0) {
        expect_ok(snw_world_evaluate(r->world, joints, MOST_MATRICES));
        mix_floats(&r->drawing, joints, (size_t)layout->matrix_count * sizeof *joints);
    }
    snw_instance one = r->game.handles[pick(r, HANDLES)];
    if (snw_get_graph(r->world, one))
        read_drawn_instance(r, one);
}

static void expect_world_to_match_game(run *r) {
    const game *g = &r->game;
    for (int i = 0; i < HANDLES; i++) {
        const snw_graph *graph = g->graph_of[i] == SNW_NONE ? NULL : r->graphs[g->graph_of[i]];
        assert_ptr_equal(snw_get_graph(r->world, g->handles[i]), graph);
    }
    assert_int_equal(snw_world_counters(r->world)->instances, HANDLES - count_instances(g, SNW_NONE));
    const snw_layout *layout = snw_world_layout(r->world);
    assert_int_equal(layout->range_count, g->registered_count);
    for (int32_t i = 0; i < layout->range_count; i++)
        assert_ptr_equal(layout->ranges[i].graph, r->graphs[g->order[i]]);
}

// Each change of capacity copies the instances to new memory.
static void move_instances(run *r, int32_t graph) {
    int32_t capacity = r->game.capacities[graph];
    if (capacity == 0)
        return;
    expect_ok(set_capacity(r, graph, 0));
    expect_ok(set_capacity(r, graph, capacity));
}

static void play_frame(run *r) {
    for (int i = 0; i < HANDLES; i++)
        try_call(r, call_at_random);
    try_call(r, update);
    try_call(r, update);
    if (pick(r, 4) == 0)
        try_call(r, change_graphs);
    uint32_t moved = pick(r, 4 * GRAPHS);
    if (r->is_repeat && moved < GRAPHS)
        move_instances(r, (int32_t)moved);
    read_events(r);
    expect_world_to_match_game(r);
    for (int i = 0; i < HANDLES; i++) {
        const snw_graph *graph = snw_get_graph(r->world, r->game.handles[i]);
        if (graph)
            read_instance(r, r->game.handles[i], graph);
    }
    draw(r);
}

static snw_status restore(run *r) {
    return snw_world_restore(r->world, kept.data, kept.size, NULL);
}

static snw_status restore_in_vain(run *r) {
    assert_int_not_equal(restore(r), SNW_OK);
    return SNW_ERROR_DATA;
}

// Graphs and capacities are the game's to put back. It leaves those that are still in their places.
static void roll_back(run *r, const game *then) {
    game *now = &r->game;
    int32_t same = 0;
    while (same < now->registered_count && same < then->registered_count && now->order[same] == then->order[same])
        same++;
    if (same < then->registered_count)
        try_call(r, restore_in_vain);
    while (now->registered_count > same)
        expect_ok(unregister_graph(r, now->order[same]));
    for (int32_t i = same; i < then->registered_count; i++)
        expect_ok(register_graph(r, then->order[i], then->capacities[then->order[i]]));
    if (restore(r) == SNW_ERROR_FULL) {
        for (int32_t i = 0; i < now->registered_count; i++)
            expect_ok(set_capacity(r, now->order[i], 0));
    }
    expect_ok(restore(r));

    *now = *then;
    for (int32_t i = 0; i < now->registered_count; i++)
        expect_ok(set_capacity(r, now->order[i], now->capacities[now->order[i]]));
}

// Returns the checksum of the world after some frames.
static uint64_t play_on(run *r) {
    for (int frame = 0; frame < REPLAY_FRAMES; frame++)
        play_frame(r);
    take_snapshot(r, &after);
    return snw_snapshot_checksum(after.data, after.size);
}

static void play_twice(run *r) {
    game start = r->game;
    take_snapshot(r, &kept);
    expect_ok(restore(r)); // which clears the events, as the second will
    uint64_t checksum = play_on(r);
    uint64_t logic = r->game.logic;
    roll_back(r, &start);
    assert_int_equal(play_on(r), checksum);
    assert_int_equal(r->game.logic, logic);
}

static void lift_head(__attribute__((unused)) void *user, __attribute__((unused)) snw_instance one, snw_pose *pose) {
    snw_transform head = snw_pose_joint(pose, HEAD);
    head.translation.y += 0.01f;
    snw_pose_set_joint(pose, HEAD, head);
}

// Returns a hash of all that the API showed.
static uint64_t play(uint64_t seed, snw_pool *pool, int32_t workers) {
    static const int32_t event_rooms[] = {0, 0, 4096, 12};
    snw_error error;
    run r = {
        .game.seed = seed, .is_repeat = workers > 1, .pose = snw_pose_create(snw_model_data(model)->skeleton, NULL)};
    r.calm = pick(&r, 3) * 20;
    for (int i = 0; i < HANDLES; i++)
        r.game.graph_of[i] = SNW_NONE;
    int32_t max_events = event_rooms[pick(&r, COUNT(event_rooms))];
    r.world =
        expect_made(snw_world_create(SNW_DESC(snw_world_desc, .max_instances = MOST_INSTANCES, .max_events = max_events,
                                              .worker_count = workers, .parallel = snw_pool_run, .parallel_user = pool,
                                              .keep_matrices = true, .hook = lift_head),
                                     &error),
                    &error);
    for (int g = 0; g < GRAPHS; g++) {
        r.recipes[g].seed = 100 * (seed * GRAPHS + (uint64_t)g);
        r.graphs[g] = make_random_graph(model, &(graph_recipe){.seed = r.recipes[g].seed, .is_rich = true});
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        play_frame(&r);
        if (pick(&r, 7) == 0)
            try_call(&r, reload);
        if (pick(&r, 15) == 0)
            play_twice(&r);
    }
    assert_true(r.is_repeat || r.failures > 0);
    snw_world_destroy(r.world);
    snw_pose_destroy(r.pose);
    for (int g = 0; g < GRAPHS; g++)
        snw_graph_destroy(r.graphs[g]);
    mix(&r.drawing, r.game.logic);
    return r.drawing;
}

static void play_seeds(uint64_t first, uint64_t count, bool prints) {
    model = make_random_graph_model();
    snw_pool *pool = snw_pool_create(TEST_THREADS, NULL, NULL);
    assert_non_null(pool);
    for (uint64_t seed = first; seed < first + count; seed++) {
        uint64_t hash = play(seed, pool, 1);
        if (play(seed, pool, 2 + (int32_t)(seed % 3)) != hash)
            fail_msg("seed %d: more workers, or moving the instances, gave other bits", (int)seed);
        if (prints) {
            printf("%" PRIu64 " %016" PRIx64 "\n", seed, hash);
            (void)fflush(stdout); // so that the last line tells which seed stopped a run
        }
    }
    snw_pool_destroy(pool);
    snw_model_destroy(model);
}

TEST(random_calls_keep_every_promise) {
    play_seeds(0, 20, false);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        play_seeds(strtoull(argv[1], NULL, 10), strtoull(argv[2], NULL, 10), true);
        return 0;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_calls_keep_every_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
