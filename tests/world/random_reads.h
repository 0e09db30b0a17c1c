// Every call that reads a world or draws it. What they give must be finite, and goes into the run's hashes.
#ifndef TESTS_WORLD_RANDOM_READS_H
#define TESTS_WORLD_RANDOM_READS_H

#include "random_run.h"

#include "world/world.h"

static inline void read_events(run *r) {
    int32_t count;
    int64_t dropped;
    const snw_event *events = snw_world_events(r->world, &count, &dropped);
    mix(&r->game.logic, (uint64_t)dropped);
    for (const snw_event *event = events; event < events + count; event++) {
        if (event > events && event[-1].instance.id == event->instance.id)
            assert_true(event[-1].time <= event->time);
        mix(&r->game.logic, event->instance.id);
        mix(&r->game.logic, (uint64_t)event->kind << 32 | (uint64_t)event->layer << 16 | (uint64_t)event->state);
        mix(&r->game.logic, strlen(event->name));
        mix_floats(&r->game.logic, &event->time, sizeof event->time);
        mix_floats(&r->game.logic, &event->weight, sizeof event->weight);
    }
}

static inline void read_machine(run *r, const snw_machine_status *status) {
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

// The API does not show this. It is only counted, to be sure that the runs come to it.
static inline bool has_full_pool(const run *r, snw_instance one) {
    snw_found found;
    return snw_find(r->world, one, &found) && snw_layer_data_of(&found.animator, 0)->is_pool_full;
}

static inline void read_instance(run *r, snw_instance one, const snw_graph *graph) {
    snw_machine_status status;
    for (int32_t state = 0; state < snw_graph_data(graph)->state_count; state++)
        if (snw_graph_state_data(graph, state)->is_start && snw_get_machine(r->world, one, state, &status) == SNW_OK)
            read_machine(r, &status);
    expect_ok(snw_get_layer(r->world, one, 0, &status));
    read_machine(r, &status);
    r->full_pools += has_full_pool(r, one);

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

static inline void read_drawn_instance(run *r, snw_instance one) {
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

static inline void draw(run *r) {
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

static inline void expect_world_to_match_game(run *r) {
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

#endif
