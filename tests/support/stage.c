#include "support/stage.h"

test_stage stage;

int clear_stage(__attribute__((unused)) void **state) {
    snw_world_destroy(stage.world);
    snw_graph_destroy(stage.graph);
    snw_graph_builder_destroy(stage.builder);
    snw_report_destroy(stage.report);
    snw_skeleton_destroy(stage.skeleton);
    memset(&stage, 0, sizeof stage);
    return 0;
}

static void begin_on(snw_skeleton *skeleton, const snw_graph_desc *desc) {
    stage.skeleton = skeleton;
    stage.report = snw_report_create(NULL, NULL);
    snw_graph_desc own = desc ? *desc : (snw_graph_desc){.size = sizeof own};
    own.report = stage.report;
    snw_model *rig = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = stage.skeleton), &stage.error);
    stage.builder = snw_graph_builder_create(expect_made(rig, &stage.error), &own, &stage.error);
    snw_model_destroy(rig);
}

void begin_bare_graph(const snw_graph_desc *desc) {
    clear_stage(NULL);
    begin_on(make_body(NULL), desc);
}

void begin_turned_creature(void) {
    static const snw_joint joints[] = {{"Root", SNW_NONE, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
                                       {"Hips", ROOT, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
                                       {"LeftFin", HIPS, {{0, 0, -0.5f}, {0, 0, 0, 1}, {1, 1, 1}}},
                                       {"RightFin", HIPS, {{0, 0, 0.5f}, {0, 0, 0, 1}, {1, 1, 1}}}};
    clear_stage(NULL);
    begin_on(snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = COUNT(joints)), NULL),
             NULL);
}

void begin_graph(void) {
    begin_bare_graph(NULL);
    add_clip(.name = "zero", .seconds = 1);
    add_clip(.name = "one", .from = {1, 0, 0}, .to = {1, 0, 0}, .seconds = 1);
    add_clip(.name = "up", .from = {0, 1, 0}, .to = {0, 1, 0}, .seconds = 1);
    add_clip(.name = "x", .to = {1, 0, 0}, .seconds = 1);
    add_clip(.name = "z", .to = {0, 0, 2}, .seconds = 2);
}

snw_clip *create_slide(const slide *plan) {
    int32_t joint = plan->joint == ROOT ? HIPS : plan->joint;
    snw_vec3 rest = snw_skeleton_data(stage.skeleton)->joints[joint].rest.translation;
    snw_vec3 from = snw_vec3_add(rest, plan->from);
    snw_vec3 to = snw_vec3_add(rest, plan->to);
    const float times[] = {0, plan->seconds};
    const float values[] = {from.x, from.y, from.z, to.x, to.y, to.z};
    snw_track track = {.kind = SNW_TRACK_TRANSLATION, .target = joint, .times = times, .values = values};
    track.key_count = plan->seconds > 0 ? 2 : 1;

    snw_clip_desc desc = {.size = sizeof desc,
                          .skeleton = stage.skeleton,
                          .name = plan->name,
                          .tracks = &track,
                          .track_count = 1,
                          .loop_start = plan->loop_start,
                          .events = plan->events,
                          .payloads = plan->payloads,
                          .markers = plan->markers,
                          .curves = &(snw_clip_curve){"grip", plan->grip, plan->grip_keys},
                          .curve_count = plan->grip_keys > 0};
    while (desc.event_count < COUNT(plan->events) && plan->events[desc.event_count].name)
        desc.event_count++;
    while (desc.marker_count < COUNT(plan->markers) && plan->markers[desc.marker_count].name)
        desc.marker_count++;
    snw_error error;
    return expect_made(snw_clip_create(&desc, &error), &error);
}

void add_slide(const slide *plan) {
    snw_clip *clip = create_slide(plan);
    int32_t warp_count = 0;
    while (warp_count < COUNT(plan->warps) && plan->warps[warp_count].duration != 0)
        warp_count++;
    snw_graph_add_clip(stage.builder,
                       SNW_DESC(snw_graph_clip_desc, .name = plan->name, .clip = clip,
                                .root_motion = plan->moves_root ? "Hips" : NULL, .additive = plan->additive,
                                .reference = plan->reference, .reference_time = plan->reference_time,
                                .warps = plan->warps, .warp_count = warp_count));
    snw_clip_destroy(clip);
}

void add_mask(const char *name, const char *joint, float weight) {
    const snw_mask_entry entry = {.name = joint, .weight = weight};
    snw_graph_add_mask(stage.builder, SNW_DESC(snw_graph_mask_desc, .name = name, .entries = &entry, .entry_count = 1));
}

snw_graph *build(void) {
    stage.graph = snw_graph_build(stage.builder, &stage.error);
    stage.builder = NULL;
    return stage.graph;
}

void add_library(const char *name, const slide *plans, int32_t count) {
    stage.builder = snw_graph_builder_create(snw_graph_data(stage.graph)->model, NULL, NULL);
    for (int32_t i = 0; i < count; i++)
        add_slide(&plans[i]);
    snw_graph *library = snw_graph_build(stage.builder, &stage.error);
    stage.builder = NULL;
    expect_made(library, &stage.error);
    expect_ok(snw_world_add_library(stage.world, name, library, NULL));
    snw_graph_destroy(library);
}

void start(void) {
    if (!stage.graph)
        expect_made(build(), &stage.error);
    snw_world_destroy(stage.world);
    stage.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1, .max_events = STAGE_EVENTS), NULL);
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
    stage.open_windows = 0;
    assert_int_not_equal(stage.hero.id, 0);
}

static void log_events(void) {
    int32_t count;
    const snw_event *events = snw_world_events(stage.world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        size_t length = strlen(stage.log);
        char mark = ".[]>!<$#"[events[i].kind];
        (void)snprintf(stage.log + length, sizeof stage.log - length, "%s%c%s", length ? " " : "", mark,
                       events[i].name);
        if (events[i].kind == SNW_EVENT_BEGIN)
            stage.open_windows++;
        if (events[i].kind == SNW_EVENT_END)
            stage.open_windows--;
    }
}

snw_vec3 run_in_steps(float seconds, int32_t steps) {
    stage.log[0] = 0;
    stage.motion = (snw_motion){0};
    for (int32_t step = 0; step < steps; step++) {
        expect_ok(snw_world_update(stage.world, seconds / (float)steps));
        log_events();
        snw_motion motion;
        expect_ok(snw_get_root_motion(stage.world, stage.hero, &motion));
        stage.motion = snw_motion_then(stage.motion, motion, SNW_Y_UP);
    }
    expect_ok(snw_world_evaluate(stage.world, stage.joints, BODY_JOINTS));
    return snw_vec3_sub(joint_position(HIPS), snw_vec3_make(0, 1, 0));
}

snw_vec3 run(float seconds) {
    return run_in_steps(seconds, 1);
}

snw_vec3 joint_position(int32_t joint) {
    const snw_matrix *rest = snw_skeleton_rest_matrices(snw_model_data(snw_graph_data(stage.graph)->model)->skeleton);
    return snw_matrix_point(&stage.joints[joint], snw_matrix_position(&rest[joint]));
}

snw_event event_named(const char *name, snw_event_kind kind) {
    int32_t count;
    const snw_event *events = snw_world_events(stage.world, &count, NULL);
    for (int32_t i = 0; i < count; i++)
        if (events[i].kind == kind && strcmp(events[i].name, name) == 0)
            return events[i];
    fail_msg("no such event \"%s\" in \"%s\"", name, stage.log);
    abort();
}

const snw_event_detail *detail_named(const char *name, snw_event_kind kind) {
    int32_t count;
    const snw_event *events = snw_world_events(stage.world, &count, NULL);
    int32_t i = 0;
    while (i < count && (events[i].kind != kind || strcmp(events[i].name, name) != 0))
        i++;
    assert_true(i < count);
    return snw_world_event_data(stage.world, i);
}

void set(const char *param, float value) {
    int32_t index = snw_graph_find_param(stage.graph, param);
    assert_int_not_equal(index, SNW_NONE);
    if (snw_graph_param_data(stage.graph, index)->type == SNW_PARAM_BOOL)
        expect_ok(snw_set_bool(stage.world, stage.hero, index, value != 0));
    else
        expect_ok(snw_set_float(stage.world, stage.hero, index, value));
}

void trigger(const char *param) {
    expect_ok(snw_trigger(stage.world, stage.hero, snw_graph_find_param(stage.graph, param)));
}

void play(const char *state, float fade) {
    expect_ok(snw_play(stage.world, stage.hero, state_named(state), fade));
}

void restart(const char *state, float fade) {
    expect_ok(snw_restart(stage.world, stage.hero, state_named(state), fade));
}

void queue(const char *state, float fade) {
    expect_ok(snw_queue(stage.world, stage.hero, state_named(state), fade));
}

int32_t state_named(const char *state) {
    int32_t index = snw_graph_find_state(stage.graph, NULL, state);
    if (index == SNW_NONE)
        fail_msg("no state \"%s\"", state);
    return index;
}

snw_machine_status layer_status(int32_t layer) {
    snw_machine_status status;
    expect_ok(snw_get_layer(stage.world, stage.hero, layer, &status));
    return status;
}

snw_machine_status machine_status(const char *state) {
    snw_machine_status status;
    expect_ok(snw_get_machine(stage.world, stage.hero, state_named(state), &status));
    return status;
}

bool is_current(const char *state) {
    snw_machine_status status;
    int32_t index = state_named(state);
    return snw_get_machine(stage.world, stage.hero, index, &status) == SNW_OK && status.state == index;
}

float weight_of(const char *state) {
    snw_machine_status status = machine_status(state);
    for (int32_t i = 0; i < status.count; i++)
        if (status.states[i] == state_named(state))
            return status.weights[i];
    return 0;
}
