// Random graphs under random commands. Every clip loops smoothly and keeps the hips' x within -1..1, so the pose can
// only jump if the graph makes it.
#include "support/support.h"

#include "sinew/sinew.h"

enum { CLIPS = 6, ADDITIVE_CLIPS = 2, MOST_EVENTS = 4096 };

typedef struct maker {
    uint64_t seed;
    snw_graph_builder *builder;
    bool is_smooth; // no cuts, so that the pose is continuous
    bool is_timed;  // it has transitions that wait for a phase
} maker;

static const char *const clip_names[CLIPS + ADDITIVE_CLIPS] = {"c0", "c1", "c2", "c3", "c4", "c5", "d0", "d1"};
static const char *const state_names[] = {"s0", "s1", "s2", "s3"};
static snw_model *model;

typedef struct sway {
    float centre, duration;
} sway;

static void bake_sway(void *user, float seconds, snw_pose *out) {
    const sway *s = user;
    float wave = s->duration > 0 ? snw_sin(2 * SNW_PI * seconds / s->duration) : 0;
    snw_transform hips = snw_pose_joint(out, HIPS), arm = snw_pose_joint(out, ARM);
    hips.translation.x = s->centre + 0.02f * wave;
    arm.rotation = turn('z', 30 * s->centre + 5 * wave);
    snw_pose_set_joint(out, HIPS, hips);
    snw_pose_set_joint(out, ARM, arm);
}

static int make_clips(__attribute__((unused)) void **state) {
    snw_skeleton *body = make_body(NULL);
    snw_clip *clips[CLIPS + ADDITIVE_CLIPS];
    for (int c = 0; c < COUNT(clips); c++) {
        sway s = {0.35f * (float)(c % CLIPS) - 0.9f, (const float[]){1, 0.7f, 1.3f, 0.5f, 2, 0, 0.9f, 1.1f}[c]};
        float times[21];
        for (int k = 0; k < 21; k++)
            times[k] = s.duration * (float)k / 20;
        const snw_clip_event events[] = {
            {"start", 0, 0}, {"step", 0.3137f * s.duration, 0}, {"window", 0.4219f * s.duration, 0.3f * s.duration}};
        const snw_marker markers[] = {{"left", (0.1f + 0.13f * (float)c) * s.duration},
                                      {"right", (c < 3 ? 0.7f : 0.2f) * s.duration}};
        const snw_root_key path[] = {{0, {{0, 0, 0}, 0}}, {s.duration, {{0, 0, s.duration}, 0}}};
        clips[c] = snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = body, .events = events, .event_count = 3,
                                          .markers = markers, .marker_count = c < 4 ? 2 : 0, .root_keys = path,
                                          .root_key_count = 2),
                                 times, s.duration > 0 ? 21 : 1, bake_sway, &s, NULL);
    }
    model = snw_model_create(
        SNW_DESC(snw_model_desc, .skeleton = body, .clips = (const snw_clip *const *)clips, .clip_count = COUNT(clips)),
        NULL);
    for (int c = 0; c < COUNT(clips); c++)
        snw_clip_destroy(clips[c]);
    snw_skeleton_destroy(body);
    return model ? 0 : 1;
}

static int free_clips(__attribute__((unused)) void **state) {
    snw_model_destroy(model);
    return 0;
}

static uint32_t pick(maker *m, uint32_t bound) {
    return random_below(&m->seed, bound);
}

static float random_fade(maker *m) {
    return m->is_smooth || pick(m, 4) ? random_between(&m->seed, 0.2f, 1) : 0;
}

static void add_random_node(maker *m, int32_t parent, snw_node_desc desc, bool is_difference, int depth);

static void fill_machine(maker *m, int32_t machine, bool is_difference, int depth) {
    static const char *const conditions[] = {"go", "flag and p > 0.5", "not flag and go",
                                             "(p < 0.3 or q >= 0.8) and go", NULL};
    uint32_t count = 1 + pick(m, 4);
    for (uint32_t i = 0; i < count; i++)
        add_random_node(m, machine, (snw_node_desc){.name = state_names[i]}, is_difference, depth);
    for (uint32_t n = pick(m, 5); n > 0; n--) {
        snw_transition_desc desc = {.size = sizeof desc};
        desc.from = pick(m, 4) ? state_names[pick(m, count)] : "*";
        desc.to = pick(m, 5) ? state_names[pick(m, count)] : "@previous";
        // A condition that stays true fires in every update, which does depend on the step.
        desc.when = conditions[m->is_timed ? 4 * pick(m, 2) : pick(m, 5)];
        if (!desc.when)
            desc.at = (snw_value)SNW_LITERAL(pick(m, 3) ? random_between(&m->seed, 0.3f, 0.99f) : 1, 0, 0);
        desc.fade = random_fade(m);
        desc.curve = (snw_curve)pick(m, 2);
        desc.is_inertial = pick(m, 4) == 0;
        desc.sync = !m->is_timed && pick(m, 3) == 0;
        desc.offset = pick(m, 4) ? 0 : 0.25f;
        snw_graph_add_transition(m->builder, machine, &desc);
    }
}

static void add_random_node(maker *m, int32_t parent, snw_node_desc desc, bool is_difference, int depth) {
    static const snw_node_kind kinds[] = {SNW_NODE_CLIP,  SNW_NODE_CLIP,    SNW_NODE_CLIP,
                                          SNW_NODE_EMPTY, SNW_NODE_BLEND1D, SNW_NODE_BLEND2D,
                                          SNW_NODE_LERP,  SNW_NODE_ADD,     SNW_NODE_MACHINE};
    desc.size = sizeof desc;
    desc.kind = kinds[pick(m, depth < 2 ? 9 : 4)];
    // An empty or a zero-length state lasts one update, whatever its size.
    if (m->is_timed && desc.kind == SNW_NODE_EMPTY)
        desc.kind = SNW_NODE_CLIP;
    if (desc.kind == SNW_NODE_CLIP)
        desc.clip = clip_names[is_difference ? CLIPS + pick(m, ADDITIVE_CLIPS) : pick(m, CLIPS - m->is_timed)];
    desc.playback = pick(m, 2) ? SNW_LOOP : (snw_playback)pick(m, 3);
    desc.speed = (snw_value)SNW_LITERAL((const float[]){1, 1, 1, 1.2f, -1, 0.5f}[pick(m, 6)], 0, 0);
    desc.sync = pick(m, 3) ? SNW_DEFAULT : (snw_choice)pick(m, 3);
    desc.x = "p", desc.y = "q";
    desc.weight = (snw_value)SNW_PARAM("q");
    desc.mask = pick(m, 3) ? NULL : "upper";
    int32_t node = snw_graph_add_node(m->builder, parent, &desc);
    if (desc.kind == SNW_NODE_MACHINE)
        fill_machine(m, node, is_difference, depth + 1);
    uint32_t count = desc.kind <= SNW_NODE_CLIP || desc.kind == SNW_NODE_MACHINE ? 0
                     : desc.kind <= SNW_NODE_BLEND2D                             ? 1 + pick(m, 5)
                                                                                 : 2;
    for (uint32_t i = 0; i < count; i++)
        add_random_node(m, node, (snw_node_desc){.at = {0.25f * (float)i, 0.5f * (float)pick(m, 3)}},
                        is_difference || (desc.kind == SNW_NODE_ADD && i == 1), depth + 1);
}

static snw_graph *make_random_graph(maker *m) {
    snw_error error;
    snw_graph_builder *b = m->builder = snw_graph_builder_create(model, NULL, &error);
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "p"));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "q"));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "go", .type = SNW_PARAM_TRIGGER));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "flag", .type = SNW_PARAM_BOOL));
    snw_graph_add_mask(b, SNW_DESC(snw_graph_mask_desc, .name = "upper", .entries = &(snw_mask_entry){"Hips", 1, 3},
                                   .entry_count = 1));
    for (int c = 0; c < CLIPS + ADDITIVE_CLIPS; c++)
        snw_graph_add_clip(b,
                           SNW_DESC(snw_graph_clip_desc, .name = clip_names[c], .clip = snw_model_data(model)->clips[c],
                                    .additive = c < CLIPS ? SNW_ADDITIVE_NONE : SNW_ADDITIVE_FIRST_FRAME));
    for (uint32_t i = 0, count = 1 + pick(m, 3); i < count; i++) {
        snw_layer_desc desc = {.size = sizeof desc, .name = state_names[i], .weight = SNW_LITERAL(i ? 0.5f : 1, 0, 0)};
        desc.is_additive = i > 0 && pick(m, 2);
        desc.in_model_space = i > 0 && pick(m, 3) == 0;
        desc.mask = i > 0 && pick(m, 2) ? "upper" : NULL;
        fill_machine(m, snw_graph_add_layer(b, &desc), desc.is_additive, 0);
    }
    return expect_made(snw_graph_build(b, &error), &error);
}

static void give_random_command(maker *m, snw_world *world, snw_instance instance) {
    const snw_graph *graph = snw_get_graph(world, instance);
    int32_t target = (int32_t)pick(m, (uint32_t)snw_graph_data(graph)->state_count);
    uint32_t kind = pick(m, 6);
    if (kind < 3)
        expect_ok((kind == 0   ? snw_play
                   : kind == 1 ? snw_restart
                               : snw_queue)(world, instance, target, random_fade(m)));
    else if (kind == 3)
        expect_ok(snw_set_bool(world, instance, 3, pick(m, 2)));
    else
        expect_ok(snw_trigger(world, instance, 2));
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
        maker m = {.seed = round, .is_smooth = true};
        snw_graph *graph = make_random_graph(&m);
        snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1), NULL);
        snw_instance instance = snw_spawn(world, graph, NULL);
        snw_pose *pose = snw_pose_create(snw_model_data(model)->skeleton, NULL);
        snw_matrix last[BODY_JOINTS], now[BODY_JOINTS], direct[BODY_JOINTS];
        uint32_t calm = 1 + pick(&m, 60);
        int32_t open_windows = 0, count;
        for (int frame = 0; frame < 600; frame++) {
            while (pick(&m, calm + 1) == 0)
                give_random_command(&m, world, instance);
            snw_set_float(world, instance, 0, 0.5f + 0.6f * snw_sin((float)frame * 0.002f + (float)round));
            snw_set_float(world, instance, 1, 0.5f + 0.6f * snw_sin((float)frame * 0.003f + 2.0f * (float)round));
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
static void record_run(const snw_graph *graph, maker m, int32_t steps, history *out) {
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1), NULL);
    snw_instance instance = snw_spawn(world, graph, NULL);
    out->count = 0;
    for (int beat = 0; beat < 12; beat++) {
        snw_set_float(world, instance, 0, random_between(&m.seed, 0, 1));
        snw_set_float(world, instance, 1, random_between(&m.seed, 0, 1));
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

TEST(step_size_changes_neither_states_nor_events) {
    static history coarse, fine;
    int64_t total = 0;
    for (uint64_t round = 0; round < 300; round++) {
        maker m = {.seed = round + 1000, .is_timed = true};
        snw_graph *graph = make_random_graph(&m);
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
