// What holds for any graph under any commands, tried on random ones.
#include "support/random_graphs.h"

enum { MOST_EVENTS = 4096 };

static snw_model *model;

static int make_clips(__attribute__((unused)) void **state) {
    model = make_random_graph_model();
    return 0;
}

static int free_clips(__attribute__((unused)) void **state) {
    snw_model_destroy(model);
    return 0;
}

static uint32_t pick(graph_recipe *m, uint32_t bound) {
    return random_below(&m->seed, bound);
}

static void give_random_command(graph_recipe *m, snw_world *world, snw_instance instance) {
    const snw_graph *graph = snw_get_graph(world, instance);
    int32_t target = (int32_t)pick(m, (uint32_t)snw_graph_data(graph)->state_count);
    uint32_t kind = pick(m, 6);
    if (kind == 2 && m->has_gaps) // a queue waits for a phase
        kind = 0;
    if (kind < 3)
        expect_ok((kind == 0   ? snw_play
                   : kind == 1 ? snw_restart
                               : snw_queue)(world, instance, target, random_fade(m)));
    else if (kind == 3)
        expect_ok(snw_set_bool(world, instance, PARAM_FLAG, pick(m, 2)));
    else
        expect_ok(snw_trigger(world, instance, PARAM_GO));
}

static void expect_weights_sum_to_one(snw_world *world, snw_instance instance) {
    for (int32_t s = 0; s < snw_graph_data(snw_get_graph(world, instance))->state_count; s++) {
        snw_machine_status status;
        if (snw_get_machine(world, instance, s, &status) != SNW_OK)
            continue;
        float sum = 0;
        for (int32_t i = 0; i < status.count; i++) {
            assert_true(status.weights[i] >= 0);
            sum += status.weights[i];
        }
        expect_near(sum, 1, 1e-5);
    }
}

TEST(weights_sum_to_one_and_poses_never_jump) {
    for (uint64_t round = 0; round < 300; round++) {
        graph_recipe m = {.seed = round, .is_smooth = true};
        snw_graph *graph = make_random_graph(model, &m);
        snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1), NULL);
        snw_instance instance = snw_spawn(world, graph, NULL);
        snw_pose *pose = snw_pose_create(snw_model_data(model)->skeleton, NULL);
        snw_matrix last[BODY_JOINTS], now[BODY_JOINTS], direct[BODY_JOINTS];
        uint32_t calm = 1 + pick(&m, 60);
        int32_t open_windows = 0, count;
        for (int frame = 0; frame < 600; frame++) {
            while (pick(&m, calm + 1) == 0)
                give_random_command(&m, world, instance);
            snw_set_float(world, instance, PARAM_P, 0.5f + 0.6f * snw_sin((float)frame * 0.002f + (float)round));
            snw_set_float(world, instance, PARAM_Q, 0.5f + 0.6f * snw_sin((float)frame * 0.003f + 2.0f * (float)round));
            expect_ok(snw_world_update(world, 0.002f));
            expect_ok(snw_world_evaluate(world, now, BODY_JOINTS));
            expect_weights_sum_to_one(world, instance);
            snw_get_pose(world, instance, pose);
            snw_pose_skinning_matrices(pose, direct);
            // At the quickest, a hurried fade of 0.1 s moves the hips by 2 m. A pop would be many times this.
            for (int j = 0; j < BODY_JOINTS; j++) {
                expect_near(snw_vec3_distance(snw_matrix_position(&now[j]), snw_matrix_position(&direct[j])), 0, 1e-5);
                if (frame > 0 &&
                    !(snw_vec3_distance(snw_matrix_position(&now[j]), snw_matrix_position(&last[j])) < 0.1f))
                    fail_msg("graph %d: joint %d jumped by %g in frame %d", (int)round, j,
                             snw_vec3_distance(snw_matrix_position(&now[j]), snw_matrix_position(&last[j])), frame);
            }
            memcpy(last, now, sizeof now);
            const snw_event *events = snw_world_events(world, &count, NULL);
            for (int32_t i = 0; i < count; i++)
                assert_true((open_windows += (events[i].kind == SNW_EVENT_BEGIN) - (events[i].kind == SNW_EVENT_END)) >=
                            0);
        }
        for (int32_t s = 0; s < snw_graph_data(graph)->state_count; s++)
            if (snw_graph_state_data(graph, s)->parent == SNW_NONE && snw_graph_state_data(graph, s)->is_start)
                snw_restart(world, instance, s, 0);
        snw_world_update(world, 0);
        const snw_event *events = snw_world_events(world, &count, NULL);
        for (int32_t i = 0; i < count; i++)
            open_windows += (events[i].kind == SNW_EVENT_BEGIN) - (events[i].kind == SNW_EVENT_END);
        assert_true(open_windows >= 0 && open_windows <= count);
        snw_pose_destroy(pose), snw_world_destroy(world), snw_graph_destroy(graph);
    }
}

typedef struct history {
    snw_event events[MOST_EVENTS];
    int32_t count;
    snw_machine_status layers[12][3];
    snw_matrix poses[12][BODY_JOINTS];
} history;

// Commands come twice a second, and each half second is cut into `steps`.
static void record_run(const snw_graph *graph, graph_recipe m, int32_t steps, history *out) {
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1), NULL);
    snw_instance instance = snw_spawn(world, graph, NULL);
    out->count = 0;
    for (int beat = 0; beat < 12; beat++) {
        snw_set_float(world, instance, PARAM_P, random_between(&m.seed, 0, 1));
        snw_set_float(world, instance, PARAM_Q, random_between(&m.seed, 0, 1));
        for (uint32_t n = pick(&m, 4); n > 0; n--)
            give_random_command(&m, world, instance);
        for (int32_t step = 0; step < steps; step++) {
            int32_t count;
            snw_world_update(world, 0.5f / (float)steps);
            const snw_event *events = snw_world_events(world, &count, NULL);
            assert_true(out->count + count <= MOST_EVENTS);
            for (int32_t i = 0; i < count; i++) {
                out->events[out->count] = events[i];
                out->events[out->count++].time += 0.5f * ((float)beat + (float)step / (float)steps);
            }
        }
        for (int32_t layer = 0; layer < snw_graph_data(graph)->layer_count; layer++)
            snw_get_layer(world, instance, layer, &out->layers[beat][layer]);
        snw_world_evaluate(world, out->poses[beat], BODY_JOINTS);
    }
    snw_world_destroy(world);
}

static bool is_same_event(const snw_event *a, const snw_event *b) {
    return a->name == b->name && a->kind == b->kind && a->state == b->state && fabsf(a->time - b->time) < 1e-5f &&
           fabsf(a->weight - b->weight) < 1e-3f;
}

// NULL if its transitions go round in no time, which they then do in each update.
static snw_graph *make_timed_graph(graph_recipe *m) {
    m->report = snw_report_create(NULL, NULL);
    snw_graph *graph = make_random_graph(model, m);
    for (int32_t i = 0; i < snw_report_count(m->report); i++) {
        if (strstr(snw_report_message(m->report, i), "loops in no time")) {
            snw_graph_destroy(graph);
            graph = NULL;
        }
    }
    snw_report_destroy(m->report);
    return graph;
}

TEST(step_size_changes_neither_states_nor_events) {
    static history coarse, fine;
    int64_t total = 0;
    for (uint64_t round = 0; round < 300; round++) {
        graph_recipe m = {.seed = round + 1000, .is_timed = true, .has_gaps = round % 4 == 0};
        snw_graph *graph = make_timed_graph(&m);
        if (!graph)
            continue;
        record_run(graph, m, 1, &coarse);
        record_run(graph, m, (const int32_t[]){7, 30, 120}[round % 3], &fine);
        for (int32_t i = 0; i < coarse.count; i++) {
            int32_t twin = i; // events of one instant may come in another order
            while (twin < fine.count && !is_same_event(&coarse.events[i], &fine.events[twin]))
                twin++;
            if (twin == fine.count)
                fail_msg("graph %d: \"%s\" of kind %d at %.7f s, weight %g, has no twin", (int)round,
                         coarse.events[i].name, coarse.events[i].kind, coarse.events[i].time, coarse.events[i].weight);
            expect_near(fine.events[i].time, coarse.events[i].time, 1e-5);
            fine.events[twin] = fine.events[i];
        }
        assert_int_equal(coarse.count, fine.count);
        for (int beat = 0; beat < 12; beat++) {
            for (int32_t layer = 0; layer < snw_graph_data(graph)->layer_count; layer++)
                assert_int_equal(coarse.layers[beat][layer].state, fine.layers[beat][layer].state);
            expect_near(snw_vec3_distance(snw_matrix_position(&coarse.poses[beat][HAND]),
                                          snw_matrix_position(&fine.poses[beat][HAND])),
                        0, 1e-4);
        }
        total += coarse.count;
        snw_graph_destroy(graph);
    }
    assert_true(total > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(weights_sum_to_one_and_poses_never_jump),
                                       cmocka_unit_test(step_size_changes_neither_states_nor_events)};
    return cmocka_run_group_tests(tests, make_clips, free_clips);
}
