// Graphs as users write them, against values worked out on paper. The clips are XML, served from memory.
#include "support/support.h"

#include "sinew/io.h"
#include "sinew/sinew.h"

#define SLIDE(seconds, from, to)                                                                              \
    "<clip version='1' rig='rig.gltf'><keyframe duration='" seconds "'><joint name='Hips' translation='" from \
    "'/></keyframe><keyframe duration='0'><joint name='Hips' translation='" to "'/></keyframe></clip>"

static const char *const files[][2] = {
    {"rig.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Hips\", \"translation\": [0, 1, 0], "
                 "\"children\": [1]},"
                 "{\"name\": \"Arm\", \"translation\": [0, 0.5, 0], \"children\": [2]}, {\"name\": \"Forearm\", "
                 "\"translation\": [0.3, 0, 0.1],"
                 "\"children\": [3]}, {\"name\": \"Hand\", \"translation\": [0.3, 0, -0.1]}]}"},
    {"zero.xml", SLIDE("1", "0 1 0", "0 1 0")},
    {"one.xml", SLIDE("1", "1 1 0", "1 1 0")},
    {"x.xml", SLIDE("1", "0 1 0", "1 1 0")},
    {"z.xml", SLIDE("2", "0 1 0", "0 1 2")},
    {"key.xml", "<clip version='1' rig='rig.gltf'><keyframe duration='0'/></clip>"},
};

#define CLIPS "'zero': {'file': 'zero.xml'}, 'one': {'file': 'one.xml'}, 'x': {'file': 'x.xml'}, 'z': {'file': 'z.xml'}"

static bool serve(__attribute__((unused)) void *user, const char *path, const void **bytes, size_t *size) {
    for (int i = 0; i < COUNT(files); i++) {
        if (strcmp(files[i][0], path) == 0) {
            *bytes = files[i][1];
            *size = strlen(files[i][1]);
            return true;
        }
    }
    return false;
}

static void keep_higher(__attribute__((unused)) void *user, snw_pose *pose, const snw_pose *other, float weight,
                        __attribute__((unused)) const snw_mask *mask) {
    snw_transform hips = snw_pose_joint(pose, 0);
    hips.translation.x = fmaxf(hips.translation.x, snw_pose_joint(other, 0).translation.x * weight);
    snw_pose_set_joint(pose, 0, hips);
}

static void raise_hips(__attribute__((unused)) void *user, __attribute__((unused)) snw_instance instance,
                       snw_pose *pose) {
    snw_transform hips = snw_pose_joint(pose, 0);
    hips.translation.y += 2;
    snw_pose_set_joint(pose, 0, hips);
}

// Single quotes stand for double ones.
static snw_graph *load(const char *body, const snw_allocator *allocator, snw_report *report, snw_error *error) {
    static char text[8192];
    (void)snprintf(text, sizeof text, "{'version': 1, 'rig': 'rig.gltf', %s}", body);
    for (char *c = text; (c = strchr(c, '\''));)
        *c = '"';
    return snw_graph_load_memory(text, strlen(text),
                                 SNW_DESC(snw_load_desc, .name = "hero.json", .allocator = allocator, .report = report,
                                          .resolve = serve, .ops = &(snw_blend_op){"higher", keep_higher, NULL},
                                          .op_count = 1),
                                 error);
}

static struct {
    snw_graph *graph;
    snw_world *world;
    snw_instance hero;
    char log[1024]; // of events, with a mark for each kind
    snw_motion root;
} stage;

static int strike(__attribute__((unused)) void **state) {
    snw_world_destroy(stage.world);
    snw_graph_destroy(stage.graph);
    memset(&stage, 0, sizeof stage);
    return 0;
}

static void start(const char *body) {
    snw_error error;
    strike(NULL);
    stage.graph = expect_made(load(body, NULL, NULL, &error), &error);
    stage.world =
        snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1, .max_events = 64, .hook = raise_hips), NULL);
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
}

// Returns where the hips are afterwards.
static snw_vec3 run(float seconds, int steps) {
    stage.log[0] = 0;
    for (int step = 0; step < steps; step++) {
        int32_t count;
        snw_motion motion;
        expect_ok(snw_world_update(stage.world, seconds / (float)steps));
        const snw_event *events = snw_world_events(stage.world, &count, NULL);
        for (int32_t i = 0; i < count; i++)
            (void)snprintf(stage.log + strlen(stage.log), sizeof stage.log - strlen(stage.log), "%c%s ",
                           ".[]>!<"[events[i].kind], events[i].name);
        snw_get_root_motion(stage.world, stage.hero, &motion);
        stage.root = snw_motion_then(stage.root, motion, SNW_Y_UP);
    }
    snw_matrix joints[4];
    expect_ok(snw_world_evaluate(stage.world, joints, 4));
    return snw_matrix_point(&joints[0], (snw_vec3){0, 1, 0});
}

static int32_t named(const char *state) {
    return snw_graph_find_state(stage.graph, NULL, state);
}

static void set(const char *param, float value) {
    int32_t index = snw_graph_find_param(stage.graph, param);
    snw_param_type type = snw_graph_param_data(stage.graph, index)->type;
    expect_ok(type == SNW_PARAM_FLOAT  ? snw_set_float(stage.world, stage.hero, index, value)
              : type == SNW_PARAM_BOOL ? snw_set_bool(stage.world, stage.hero, index, value != 0)
                                       : snw_trigger(stage.world, stage.hero, index));
}

static snw_machine_status base(void) {
    snw_machine_status status;
    expect_ok(snw_get_layer(stage.world, stage.hero, 0, &status));
    return status;
}

TEST(fades_nest_and_queues_wait_for_the_cycle) {
    start(
        "'clips': {" CLIPS
        "}, 'layers': [{'name': 'base', 'states': {'a': {'clip': 'zero'}, 'b': {'clip': 'one'}, 'c': {'clip': 'z'}}}]");
    snw_play(stage.world, stage.hero, named("b"), 1);
    expect_point(run(0.5f, 3), 0.5f, 1, 0, 1e-3);
    snw_play(stage.world, stage.hero, named("c"), 1);
    expect_point(run(0.25f, 1), 0.5625f, 1, 0.0625f, 1e-3);
    assert_int_equal(base().count, 3);
    snw_queue(stage.world, stage.hero, named("b"), 0);
    expect_point(run(1.5f, 2), 0, 1, 1.75f, 1e-3);
    expect_point(run(0.5f, 1), 1, 1, 0, 1e-3);
    assert_true(base().cause == SNW_CAUSE_QUEUE && base().previous == named("c") && base().count == 1);
    expect_near(base().phase, 0.25, 1e-6);
    for (int i = 0; i < 40; i++) // far more commands than an instance has room for
        snw_play(stage.world, stage.hero, i % 3, 0.1f);
    expect_point(run(1, 10), 0, 1, 0, 1e-3);
}

TEST(conditions_keep_their_precedence_and_say_why_they_fired) {
    for (int bits = 0; bits < 16; bits++) {
        bool a = bits & 1, b = bits & 2, go = bits & 4, fast = bits & 8;
        start("'parameters': {'a': false, 'b': false, 'go': 'trigger', 'speed': 0}, 'clips': {" CLIPS
              "}, 'layers': [{'name': 'base', 'states': {'idle': {}, 'on': {}},"
              "'transitions': [{'from': 'idle', 'to': 'on', 'when': 'a or not b and (go or speed >= 2.5)'}]}]");
        set("a", a), set("b", b), set("speed", fast ? 2.5f : -3);
        if (go)
            set("go", 1);
        run(0.1f, 1);
        assert_int_equal(base().state == named("on"), a || (!b && (go || fast)));
        assert_int_equal(base().transition, base().state == named("on") ? 0 : SNW_NONE);
    }
    assert_int_equal(snw_set_float(stage.world, stage.hero, snw_graph_find_param(stage.graph, "speed"), NAN),
                     SNW_ERROR_ARGUMENT);
}

TEST(windows_close_when_interrupted_and_states_are_told_in_order) {
    start("'clips': {'hit': {'file': 'x.xml', 'events': [{'name': 'hurt', 'time': 0.2, 'duration': 0.5}, {'name': "
          "'end', 'time': 1}]}},"
          "'layers': [{'name': 'base', 'start': 'idle', 'states': {'hit': {'clip': 'hit', 'loop': false}, 'idle': {}},"
          "'transitions': [{'from': 'hit', 'to': '@previous', 'at': 1}]}]");
    snw_play(stage.world, stage.hero, named("hit"), 0);
    run(2, 1);
    assert_string_equal(stage.log, ">idle <idle >hit [hurt ]hurt .end !hit <hit >idle ");
    snw_play(stage.world, stage.hero, named("hit"), 0);
    run(0.3f, 2);
    snw_play(stage.world, stage.hero, named("idle"), 0.1f);
    run(1, 9);
    assert_string_equal(stage.log, "<hit >idle ]hurt ");
}

TEST(events_that_do_not_fit_are_counted) {
    start("'clips': {'a': {'file': 'x.xml', 'events': [{'name': 'step', 'time': 0.5}]}}, 'layers': [{'name': 'base', "
          "'states': {'a': {'clip': 'a'}}}]");
    int32_t count;
    int64_t dropped;
    run(100, 1);
    snw_world_events(stage.world, &count, &dropped);
    assert_true(count == 64 && dropped == 101 - 64);
}

TEST(time_runs_backward_and_ping_pongs_and_a_seek_is_silent) {
    start(
        "'clips': {'a': {'file': 'z.xml', 'root_motion': 'Hips', 'events': [{'name': 'mid', 'time': 1}]}, 'x': "
        "{'file': 'x.xml'}},"
        "'layers': [{'name': 'base', 'states': {'walk': {'clip': 'a'}, 'swing': {'clip': 'x', 'loop': 'ping_pong'}}}]");
    run(0.5f, 1);
    expect_ok(snw_seek(stage.world, stage.hero, 0, 1.5f));
    run(0.25f, 1);
    assert_string_equal(stage.log, "");
    expect_point(stage.root.translation, 0, 0, 0.75f, 1e-3);
    snw_set_speed(stage.world, stage.hero, SNW_NONE, -4);
    snw_set_speed(stage.world, stage.hero, 0, 0.5f);
    expect_point(run(2, 3), 0, 1, 0, 1e-3);
    assert_string_equal(stage.log, ".mid .mid ");
    expect_point(stage.root.translation, 0, 0, -3.25f, 1e-3);
    snw_set_speed(stage.world, stage.hero, SNW_NONE, 2);
    snw_play(stage.world, stage.hero, named("swing"), 0);
    expect_near(run(1.25f, 4).x, 0.75, 1e-3);
    expect_near(run(1, 1).x, 0.25, 1e-3);
}

TEST(a_clock_is_exact_after_an_hour_of_frames) {
    start("'clips': {" CLIPS "}, 'layers': [{'name': 'base', 'states': {'a': {'clip': 'x', 'speed': 0.7}}}]");
    for (int frame = 0; frame < 60 * 3600 + 30; frame++)
        snw_world_update(stage.world, 1 / 60.0f);
    expect_near(base().phase, 0.35, 1e-5);
}

TEST(an_inertial_transition_starts_with_the_old_velocity) {
    start("'parameters': {'go': 'trigger'}, 'clips': {" CLIPS
          "}, 'layers': [{'name': 'base', 'states': {'a': {'clip': 'x'}, 'b': {'clip': 'z'}},"
          "'transitions': [{'from': 'a', 'to': 'b', 'when': 'go', 'fade': 0.5, 'mode': 'inertial'}]}]");
    run(0.5f, 5);
    set("go", 1);
    expect_point(run(0.002f, 1), 0.502f, 1, 0, 2e-4);
    assert_true(base().count == 1 && base().weights[0] == 1);
    expect_point(run(0.248f, 1), 0.25f + 0.0625f, 1, 0.25f - 0.0625f, 2e-3);
    expect_point(run(0.25f, 1), 0, 1, 0.5f, 1e-3);
}

TEST(a_synced_transition_keeps_markers_together) {
    start("'parameters': {'go': 'trigger'}, 'clips': {'x': {'file': 'x.xml', 'markers': {'left': 0.1, 'right': 0.6}}, "
          "'z': {'file': 'z.xml', 'markers': {'left': 1.0, 'right': 1.5}}},"
          "'layers': [{'name': 'base', 'states': {'a': {'clip': 'x'}, 'b': {'clip': 'z'}}, 'transitions': [{'from': "
          "'a', 'to': 'b', 'when': 'go', 'fade': 10, 'sync': true}]}]");
    run(0.35f, 1);
    set("go", 1);
    run(0, 1);
    expect_near(base().phase, 0.625, 1e-5);
    int checked = 0;
    for (int frame = 0; frame < 400; frame++) {
        snw_vec3 hips = run(0.02f, 1);
        float a = hips.x / base().weights[0], b = base().phase * 2;
        if (b > 1.01f && b < 1.49f && ++checked)
            expect_near(a, b - 0.9, 2e-3);
    }
    assert_true(checked > 50);
}

TEST(machines_nest_and_a_nested_state_can_be_played) {
    start("'clips': {" CLIPS
          "}, 'layers': [{'name': 'base', 'states': {'idle': {'clip': 'zero'}, 'jump': {'speed': 2, 'machine': {"
          "'states': {'up': {'clip': 'x', 'loop': false}, 'down': {'clip': 'z', 'loop': false}}, 'transitions': "
          "[{'from': 'up', 'to': 'down', 'at': 0.5, 'offset': 0.25}]}}},"
          "'transitions': [{'from': 'jump', 'to': 'idle', 'at': 1}]}]");
    run(0.1f, 1);
    snw_play(stage.world, stage.hero, named("jump"), 0);
    expect_point(run(0.5f, 1), 0, 1, 1, 1e-3);
    assert_string_equal(stage.log, "<idle >jump >jump/up <jump/up >jump/down ");
    run(0.75f, 1);
    assert_string_equal(stage.log, "!jump/down <jump/down <jump >idle ");
    expect_near(base().phase, 0.25, 1e-5);
    snw_play(stage.world, stage.hero, named("jump/down"), 0);
    expect_point(run(0.25f, 1), 0, 1, 0.5f, 1e-3);
}

TEST(blend_spaces_smooth_their_parameters_and_users_add_blends) {
    start("'parameters': {'p': {'value': 0, 'smooth': 0.5}, 'q': 9}, 'clips': {" CLIPS
          ", 'key': {'file': 'key.xml'}}, 'layers': [{'name': 'base', 'states': {"
          "'line': {'blend1d': 'p', 'points': [{'at': 2, 'clip': 'one'}, {'at': 0, 'clip': 'key'}]},"
          "'plane': {'blend2d': ['q', 'q'], 'points': [{'at': [0, 0], 'clip': 'key'}, {'at': [4, 0], 'clip': 'one'}, "
          "{'at': [0, 4], 'clip': 'zero'}]},"
          "'own': {'op': 'higher', 'weight': 0.5, 'inputs': [{'clip': 'x'}, {'clip': 'one'}]}}}]");
    run(0.1f, 1);
    set("p", 2);
    expect_near(run(0.5f, 7).x, 1 - exp(-1), 1e-3);
    snw_play(stage.world, stage.hero, named("plane"), 0);
    expect_near(run(0.1f, 1).x, 0.5, 1e-3);
    set("q", 1);
    expect_near(run(0.1f, 1).x, 0.25, 1e-3);
    snw_play(stage.world, stage.hero, named("own"), 0);
    expect_near(run(0.25f, 1).x, 0.5, 1e-3);
    expect_near(run(0.5f, 1).x, 0.75, 1e-3);
}

TEST(modifiers_sockets_and_the_hook_follow_the_layers) {
    start("'parameters': {'goal': [0.2, 1.3, 0.3]}, 'clips': {" CLIPS
          "}, 'layers': [{'name': 'base', 'states': {'a': {'clip': 'zero'}}}],"
          "'modifiers': [{'two_bone': ['Arm', 'Forearm', 'Hand'], 'target': 'goal', 'keep_end_rotation': true}],"
          "'sockets': {'grip': {'joint': 'Hand', 'translation': [0.1, 0, 0]}}");
    struct {
        snw_instance who;
        int padding;
        float goal[3];
    } row = {stage.hero, 0, {0.1f, 1.2f, 0.3f}};
    expect_ok(snw_set_many(stage.world, 0, 1, &row.who, sizeof row, row.goal, sizeof row));
    run(0.1f, 1);
    snw_matrix grip;
    snw_set_visible(stage.world, stage.hero, false);
    expect_ok(snw_get_socket(stage.world, stage.hero, snw_graph_find_socket(stage.graph, "grip"), &grip));
    expect_point(snw_matrix_position(&grip), 0.2f, 1.2f, 0.3f, 1e-3);
    snw_set_visible(stage.world, stage.hero, true);
    expect_ok(snw_set_hooked(stage.world, stage.hero, true));
    expect_point(run(0.1f, 1), 0, 3, 0, 1e-3);
}

TEST(feet_stand_on_the_ground_that_the_probes_find) {
    start("'clips': {" CLIPS "}, 'layers': [{'name': 'base', 'states': {'a': {'clip': 'zero'}}}],"
          "'modifiers': [{'feet': [['Arm', 'Forearm', 'Hand']], 'pelvis': 'Hips'}]");
    snw_matrix place = snw_matrix_identity(), foot;
    place.m[0][3] = 10;
    for (int frame = 0; frame < 60; frame++) {
        int32_t count;
        const snw_instance *owners;
        snw_matrix joints[4];
        snw_world_update(stage.world, 1 / 60.0f);
        snw_set_placement(stage.world, stage.hero, &place);
        snw_ground_probe *probe = snw_world_ground_probes(stage.world, &count, &owners);
        assert_true(count == 1 && owners[0].id == stage.hero.id);
        expect_near(probe->origin.x, 10.6, 1e-3);
        *probe = (snw_ground_probe){
            probe->origin, probe->direction, probe->length, true, {probe->origin.x, -0.1f, probe->origin.z}, {0, 1, 0}};
        snw_world_evaluate(stage.world, joints, 4);
        foot = joints[3];
    }
    expect_point(snw_matrix_point(&foot, (snw_vec3){0.6f, 1.5f, 0}), 0.6f, 1.4f, 0, 2e-3);
}

TEST(every_fault_is_reported_at_once_with_its_path) {
    snw_report *report = snw_report_create(NULL, NULL);
    snw_error error;
    assert_null(load("'parameters': {'speed': 0, 'goal': [0, 0, 0]}, 'clips': {'walk': {'file': 'x.xml', "
                     "'root_motion': 'Hisp'}, 'gone': {'file': 'none.xml'}},"
                     "'masks': {'m': {'Amr': 1, 'Hnad': 1}}, 'layers': [{'name': 'base', 'wieght': 1, 'states': "
                     "{'attack': {'clip': 'wakl', 'loop': 3}},"
                     "'transitions': [{'from': '*', 'to': 'atack', 'when': 'sped > 1 and goal'}, {'from': '*', 'to': "
                     "'attack', 'when': 'speed >', 'fade': -1}]}],"
                     "'modifiers': [{'two_bone': ['Hand', 'Forearm', 'Arm'], 'target': 'speed'}]",
                     NULL, report, &error));
    static const char *const wanted[] = {
        "hero.json: clips.gone.file:",
        "layers[0]: unknown key \"wieght\"; did you mean \"weight\"?",
        "states.attack.loop: expected true or false",
        "clips.walk.root_motion: no joint \"Hisp\"; did you mean \"Hips\"?",
        "masks.m: no joint \"Amr\"",
        "masks.m: no joint \"Hnad\"",
        "layers[0].states.attack.clip: no clip \"wakl\"; did you mean \"walk\"?",
        "hero.json: layers[0].transitions[0].to: no state \"atack\" in layer \"base\"; did you mean \"attack\"?",
        "no parameter \"sped\"",
        "\"goal\" is a vector",
        "transitions[1].fade: -1 is not from 0",
        "transitions[1].when: expected a parameter or a number at character 8",
        "modifiers[0].target: parameter \"speed\" is not a vector",
        "modifiers[0].two_bone:"};
    assert_int_equal(snw_report_count(report), COUNT(wanted));
    for (int i = 0; i < COUNT(wanted); i++)
        expect_text(snw_report_message(report, i), wanted[i]);
    assert_string_equal(error.message, snw_report_message(report, 0));
    snw_report_destroy(report);
}

TEST(unused_parts_warn_and_deep_nesting_is_refused) {
    snw_report *report = snw_report_create(NULL, NULL);
    snw_error error;
    snw_graph *graph = load("'clips': {'spare': {'file': 'x.xml'}}, 'layers': [{'name': 'base', 'states': {'a': {}, "
                            "'b': {}}, 'transitions': [{'from': 'b', 'to': 'a'}]}]",
                            NULL, report, &error);
    snw_graph_destroy(expect_made(graph, &error));
    expect_text(snw_report_message(report, 0), "clips.spare: no state plays this clip");
    expect_text(snw_report_message(report, 1), "layers[0].states.b: this state is unreachable");
    snw_report_destroy(report);
    char body[4096];
    int length = snprintf(body, sizeof body, "'layers': [{'name': 'base', 'states': {'a': ");
    for (int i = 0; i < 2 * (SNW_MAX_NESTING + 1); i++)
        length += snprintf(body + length, sizeof body - (size_t)length, "%s",
                           i <= SNW_MAX_NESTING       ? "{'lerp': [{}, "
                           : i == SNW_MAX_NESTING + 1 ? "{}]}"
                                                      : "]}");
    (void)snprintf(body + length, sizeof body - (size_t)length, "}}]");
    assert_null(load(body, NULL, NULL, &error));
    assert_int_equal(error.status, SNW_ERROR_LIMIT);
}

TEST(each_allocation_can_fail_without_a_leak) {
    for (long fail_at = 1;; fail_at++) {
        counter memory;
        snw_error error = {0};
        counter_start(&memory, fail_at);
        snw_graph *graph =
            load("'parameters': {'p': 0}, 'clips': {'x': {'file': 'x.xml', 'markers': {'l': 0.5}}, 'z': {'file': "
                 "'z.xml', 'root_motion': 'Hips', 'markers': {'l': 1}},"
                 "'d': {'file': 'x.xml', 'additive': 'rest', 'trim': [0, 0.5]}}, 'masks': {'m': {'Arm': 1}}, 'layers': "
                 "[{'name': 'base', 'states': {"
                 "'a': {'blend1d': 'p', 'points': [{'at': 0, 'clip': 'x'}, {'at': 1, 'clip': 'z'}]}, 'b': {'machine': "
                 "{'states': {'c': {'add': [{}, {'clip': 'd'}], 'mask': 'm'}}}}},"
                 "'transitions': [{'from': 'a', 'to': 'b', 'when': 'p > 1'}]}], 'modifiers': [{'spring': ['Arm', "
                 "'Hand']}, {'feet': [['Arm', 'Forearm', 'Hand']], 'pelvis': 'Hips'}]",
                 &memory.allocator, NULL, &error);
        snw_world *world =
            graph
                ? snw_world_create(SNW_DESC(snw_world_desc, .allocator = &memory.allocator, .max_instances = 2), &error)
                : NULL;
        bool spawned = world && snw_spawn(world, graph, &error).id;
        snw_world_destroy(world);
        snw_graph_destroy(graph);
        assert_int_equal(memory.live, 0);
        if (memory.made < fail_at) {
            assert_true(spawned && fail_at > 20);
            return;
        }
        if (spawned || error.status != SNW_ERROR_MEMORY)
            fail_msg("allocation %ld: %s", fail_at, spawned ? "its failure went unnoticed" : error.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fades_nest_and_queues_wait_for_the_cycle),
        cmocka_unit_test(conditions_keep_their_precedence_and_say_why_they_fired),
        cmocka_unit_test(windows_close_when_interrupted_and_states_are_told_in_order),
        cmocka_unit_test(events_that_do_not_fit_are_counted),
        cmocka_unit_test(time_runs_backward_and_ping_pongs_and_a_seek_is_silent),
        cmocka_unit_test(a_clock_is_exact_after_an_hour_of_frames),
        cmocka_unit_test(an_inertial_transition_starts_with_the_old_velocity),
        cmocka_unit_test(a_synced_transition_keeps_markers_together),
        cmocka_unit_test(machines_nest_and_a_nested_state_can_be_played),
        cmocka_unit_test(blend_spaces_smooth_their_parameters_and_users_add_blends),
        cmocka_unit_test(modifiers_sockets_and_the_hook_follow_the_layers),
        cmocka_unit_test(feet_stand_on_the_ground_that_the_probes_find),
        cmocka_unit_test(every_fault_is_reported_at_once_with_its_path),
        cmocka_unit_test(unused_parts_warn_and_deep_nesting_is_refused),
        cmocka_unit_test(each_allocation_can_fail_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, strike);
}
