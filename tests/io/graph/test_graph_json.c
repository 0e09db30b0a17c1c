// That the keys of a graph's JSON reach the builder, and that faults name their paths. tests/graph/ has what the parts
// then do. The clips are XML, served from memory.
#include "support/stage.h"

#include "sinew/io.h"

#define SLIDE(seconds, from, to)                                                                              \
    "<clip version='1' rig='rig.gltf'><keyframe duration='" seconds "'><joint name='Hips' translation='" from \
    "'/></keyframe><keyframe duration='0'><joint name='Hips' translation='" to "'/></keyframe></clip>"

static const char *const files[][2] = {
    {"rig.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Hips\", \"translation\": [0, 1, 0], "
                 "\"children\": [1]},"
                 "{\"name\": \"Arm\", \"translation\": [0, 0.5, 0], \"children\": [2]}, {\"name\": \"Forearm\", "
                 "\"translation\": [0.3, 0, 0.1],"
                 "\"children\": [3]}, {\"name\": \"Hand\", \"translation\": [0.3, 0, -0.1]}]}"},
    // The hips are keyed at -1 s and at 1 s.
    {"early.gltf",
     "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Hips\"}], \"buffers\": [{\"byteLength\": 32, "
     "\"uri\": \"data:application/octet-stream;base64,AACAvwAAgD8AAAAAAACAPwAAAAAAAIA/AACAPwAAAAA=\"}], "
     "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 32}], \"accessors\": [{\"bufferView\": 0, \"componentType\": "
     "5126, \"count\": 2, \"type\": \"SCALAR\"}, {\"bufferView\": 0, \"byteOffset\": 8, \"componentType\": 5126, "
     "\"count\": 2, \"type\": \"VEC3\"}], \"animations\": [{\"samplers\": [{\"input\": 0, \"output\": 1}], "
     "\"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}}]}]}"},
    {"zero.xml", SLIDE("1", "0 1 0", "0 1 0")},
    {"one.xml", SLIDE("1", "1 1 0", "1 1 0")},
    {"x.xml", SLIDE("1", "0 1 0", "1 1 0")},
    {"z.xml", SLIDE("2", "0 1 0", "0 1 2")},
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

static void blend_nothing(__attribute__((unused)) void *user, __attribute__((unused)) snw_pose *pose,
                          __attribute__((unused)) const snw_pose *other, __attribute__((unused)) float weight,
                          __attribute__((unused)) const snw_mask *mask) {
}

// Single quotes stand for double ones.
static snw_graph *load(const char *body, const snw_allocator *allocator, snw_report *report, snw_error *error) {
    static char text[8192];
    (void)snprintf(text, sizeof text, "{'version': 1, 'rig': 'rig.gltf', %s}", body);
    for (char *c = text; (c = strchr(c, '\''));)
        *c = '"';
    return snw_graph_load_memory(text, strlen(text),
                                 SNW_DESC(snw_load_desc, .name = "hero.json", .allocator = allocator, .report = report,
                                          .resolve = serve, .ops = &(snw_blend_op){"own", blend_nothing, NULL},
                                          .op_count = 1),
                                 error);
}

static void open_graph(const char *body) {
    clear_stage(NULL);
    stage.graph = expect_made(load(body, NULL, NULL, &stage.error), &stage.error);
}

// The record of the part at that path in the file.
static const snw_graph_record *record_at(const char *path) {
    for (int32_t i = 0; i < snw_graph_data(stage.graph)->record_count; i++) {
        const snw_graph_record *record = snw_graph_record_data(stage.graph, i);
        const char *where = NULL;
        if (record->param)
            where = record->param->where;
        if (record->clip)
            where = record->clip->where;
        if (record->layer)
            where = record->layer->where;
        if (record->node)
            where = record->node->where;
        if (record->transition)
            where = record->transition->where;
        if (record->modifier)
            where = record->modifier->where;
        if (record->socket)
            where = record->socket->where;
        if (where && strcmp(where, path) == 0)
            return record;
    }
    fail_msg("no part at %s", path);
    abort();
}

#define STATES(text) \
    "'parameters': {'p': 0, 'q': 0}, 'clips': {" CLIPS "}, 'layers': [{'name': 'base', 'states': {" text "}}]"
#define NODE_AT(path) record_at("layers[0].states." path)->node

TEST(a_parameter_takes_its_type_from_its_value) {
    open_graph("'parameters': {'f': 2, 'b': true, 't': 'trigger', 'v': [1, 2, 3], 's': {'value': 4, 'smooth': 0.5}},"
               "'layers': [{'name': 'base', 'states': {'a': {}}}]");
    const snw_param_desc *number = record_at("parameters.f")->param;
    const snw_param_desc *truth = record_at("parameters.b")->param;
    const snw_param_desc *smoothed = record_at("parameters.s")->param;
    assert_true(number->type == SNW_PARAM_FLOAT && number->value.x == 2);
    assert_true(truth->type == SNW_PARAM_BOOL && truth->value.x == 1);
    assert_true(smoothed->value.x == 4 && smoothed->smoothing == 0.5f);
    assert_int_equal(record_at("parameters.t")->param->type, SNW_PARAM_TRIGGER);
    expect_point(record_at("parameters.v")->param->value, 1, 2, 3, 0);
}

TEST(a_clip_takes_events_markers_and_root_motion) {
    open_graph("'clips': {'a': {'file': 'z.xml', 'root_motion': 'Hips', 'markers': {'left': 1.5},"
               "'events': [{'name': 'hurt', 'time': 0.25, 'duration': 0.5}]}},"
               "'layers': [{'name': 'base', 'states': {'a': {'clip': 'a'}}}]");
    const snw_graph_clip_desc *desc = record_at("clips.a")->clip;
    const snw_clip_info *clip = snw_clip_data(desc->clip);
    assert_string_equal(desc->root_motion, "Hips");
    assert_true(clip->event_count == 1 && clip->events[0].time == 0.25f && clip->events[0].duration == 0.5f);
    assert_true(clip->marker_count == 1 && clip->markers[0].time == 1.5f);
    assert_string_equal(clip->events[0].name, "hurt");
    assert_string_equal(clip->markers[0].name, "left");
}

TEST(a_clip_node_takes_a_loop_and_a_speed) {
    open_graph(STATES("'a': {'clip': 'x', 'speed': 0.5}, 'b': {'clip': 'x', 'loop': false, 'speed': 'p'},"
                      "'c': {'clip': 'x', 'loop': 'ping_pong'}, 'd': {}"));
    assert_true(NODE_AT("a")->playback == SNW_LOOP && NODE_AT("a")->speed.literal.x == 0.5f);
    assert_int_equal(NODE_AT("b")->playback, SNW_ONCE);
    assert_string_equal(NODE_AT("b")->speed.param, "p");
    assert_int_equal(NODE_AT("c")->playback, SNW_PING_PONG);
    assert_int_equal(NODE_AT("d")->kind, SNW_NODE_EMPTY);
}

TEST(each_blend_has_its_own_keys) {
    open_graph(STATES("'line': {'blend1d': 'p', 'points': [{'at': 2, 'clip': 'one'}], 'sync': false},"
                      "'plane': {'blend2d': ['p', 'q'], 'points': [{'at': [3, 4], 'clip': 'one'}]},"
                      "'lerp': {'lerp': [{'clip': 'x'}, {'clip': 'z'}], 'weight': 'q', 'sync': true},"
                      "'own': {'op': 'own', 'weight': 0.5, 'inputs': [{'clip': 'x'}, {'clip': 'one'}]}"));
    assert_true(NODE_AT("line")->kind == SNW_NODE_BLEND1D && NODE_AT("line")->sync == SNW_NO);
    assert_string_equal(NODE_AT("line")->x, "p");
    expect_near(NODE_AT("line.points[0]")->at[0], 2, 0);
    assert_string_equal(NODE_AT("plane")->y, "q");
    expect_near(NODE_AT("plane.points[0]")->at[1], 4, 0);
    assert_true(NODE_AT("lerp")->kind == SNW_NODE_LERP && NODE_AT("lerp")->sync == SNW_YES);
    assert_string_equal(NODE_AT("lerp")->weight.param, "q");
    assert_string_equal(NODE_AT("lerp.lerp[1]")->clip, "z");
    assert_true(NODE_AT("own")->kind == SNW_NODE_CUSTOM && NODE_AT("own")->weight.literal.x == 0.5f);
    assert_string_equal(NODE_AT("own")->op, "own");
    assert_string_equal(NODE_AT("own.inputs[1]")->clip, "one");
}

TEST(a_select_names_a_parameter_and_lists_its_options) {
    open_graph(STATES("'pick': {'select': 'q', 'options': [{'clip': 'x'}, {'clip': 'z'}]}"));
    assert_int_equal(NODE_AT("pick")->kind, SNW_NODE_SELECT);
    assert_string_equal(NODE_AT("pick")->x, "q");
    assert_string_equal(NODE_AT("pick.options[0]")->clip, "x");
    assert_string_equal(NODE_AT("pick.options[1]")->clip, "z");

    static const char *const mistakes[][2] = {
        {STATES("'pick': {'select': 'q', 'options': []}"), "states.pick.options: it needs at least one option"},
        {STATES("'pick': {'select': 'r', 'options': [{}]}"), "states.pick.select: no parameter \"r\""},
        {STATES("'pick': {'select': 'q', 'optoins': [{}]}"), "unknown key \"optoins\"; did you mean \"options\"?"},
        {STATES("'pick': {'select': 'q', 'options': [{'at': 1}]}"), "states.pick.options[0]: unknown key \"at\""},
    };
    for (int32_t i = 0; i < COUNT(mistakes); i++) {
        assert_null(load(mistakes[i][0], NULL, NULL, &stage.error));
        expect_text(stage.error.message, mistakes[i][1]);
    }
}

TEST(a_nested_machine_has_a_start_and_transitions_of_its_own) {
    open_graph(STATES("'jump': {'machine': {'start': 'b', 'states': {'a': {}, 'b': {}}, 'transitions': ["
                      "{'from': 'b', 'to': 'a', 'at': 0.5, 'offset': 0.25, 'fade': 2, 'curve': 'smooth', 'sync': true},"
                      "{'from': '*', 'to': '@previous', 'when': 'p > 1', 'mode': 'inertial'}]}}"));
    assert_true(snw_graph_state_data(stage.graph, state_named("jump/b"))->is_start);
    const snw_transition_desc *timed = record_at("layers[0].states.jump.machine.transitions[0]")->transition;
    assert_true(timed->at.literal.x == 0.5f && timed->offset == 0.25f && timed->fade == 2);
    assert_true(timed->curve == SNW_CURVE_SMOOTH && timed->sync && !timed->is_inertial);
    const snw_transition_info *back = snw_graph_transition_data(stage.graph, 1);
    assert_true(back->parent == state_named("jump") && back->from == SNW_NONE && back->to == SNW_NONE);
    assert_true(back->is_inertial);
    assert_string_equal(back->when, "p > 1");
}

TEST(feet_take_a_lean_and_the_heights_of_their_soles) {
    open_graph("'layers': [{'name': 'base', 'states': {'a': {}}}],"
               "'modifiers': [{'feet': [['Arm', 'Forearm', 'Hand']], 'pelvis': 'Hips', 'align': 0.5,"
               "'sole_heights': [0.25]}]");
    const snw_modifier_desc *feet = record_at("modifiers[0]")->modifier;
    assert_true(feet->joint_count == 4 && feet->leg_count == 1);
    assert_true(feet->align.literal.x == 0.5f && feet->sole_heights[0] == 0.25f);
}

TEST(modifiers_and_sockets_name_their_joints) {
    open_graph("'parameters': {'goal': [0, 0, 0]}, 'layers': [{'name': 'base', 'states': {'a': {}}}],"
               "'modifiers': [{'two_bone': ['Arm', 'Forearm', 'Hand'], 'target': 'goal', 'keep_end_rotation': true},"
               "{'feet': [['Arm', 'Forearm', 'Hand']], 'pelvis': 'Hips'}],"
               "'sockets': {'grip': {'joint': 'Hand', 'translation': [0.5, 0, 0]}}");
    const snw_modifier_desc *limb = record_at("modifiers[0]")->modifier;
    assert_true(limb->kind == SNW_MODIFIER_TWO_BONE && limb->joint_count == 3 && limb->keep_end_rotation);
    assert_string_equal(limb->target.param, "goal");
    const snw_modifier_desc *feet = record_at("modifiers[1]")->modifier;
    assert_true(feet->kind == SNW_MODIFIER_FEET && feet->joint_count == 4);
    assert_string_equal(feet->joints[0], "Hips");
    assert_string_equal(feet->joints[3], "Hand");
    const snw_socket_desc *grip = record_at("sockets.grip")->socket;
    assert_string_equal(grip->joint, "Hand");
    expect_point(grip->translation, 0.5f, 0, 0, 0);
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

TEST(a_trim_past_the_end_and_keys_before_time_zero_warn) {
    const char *const clips[][2] = {
        {"'file': 'x.xml', 'trim': [0, 30]", "clips.a.trim: it ends at 30 s, but the clip lasts 1 s"},
        {"'file': 'x.xml', 'trim': [0.5, 1.004]", NULL},
        {"'file': 'early.gltf'", "its keys start at -1 s, and the motion before time 0 is left out"}};
    for (int i = 0; i < COUNT(clips); i++) {
        char body[256];
        (void)snprintf(body, sizeof body,
                       "'clips': {'a': {%s}}, 'layers': [{'name': 'base', 'states': {'a': {'clip': 'a'}}}]",
                       clips[i][0]);
        snw_report *report = snw_report_create(NULL, NULL);
        snw_error error;
        snw_graph_destroy(expect_made(load(body, NULL, report, &error), &error));
        assert_int_equal(snw_report_count(report), clips[i][1] ? 1 : 0);
        if (clips[i][1])
            expect_text(snw_report_message(report, 0), clips[i][1]);
        snw_report_destroy(report);
    }
}

TEST(a_loop_blend_leaves_the_least_root_motion_alone) {
    snw_error error;
    snw_graph *graph = load("'clips': {'a': {'file': 'x.xml', 'trim': [0, 0.004], 'loop_blend': 0.002, 'root_motion': "
                            "'Hips'}}, 'layers': [{'name': 'base', 'states': {'a': {'clip': 'a'}}}]",
                            NULL, NULL, &error);
    expect_made(graph, &error);
    const snw_clip *clip = snw_model_data(snw_graph_data(graph)->model)->clips[0];
    expect_point(snw_clip_root_motion(clip, 1).translation, 0.004f, 0, 0, 1e-4);
    snw_graph_destroy(graph);
}

TEST(unused_parts_warn_and_deep_nesting_is_refused) {
    snw_report *report = snw_report_create(NULL, NULL);
    snw_error error;
    snw_graph *graph = load("'clips': {'spare': {'file': 'x.xml'}}, 'layers': [{'name': 'base', 'start': 'a', "
                            "'states': {'a': {}, 'b': {}}, 'transitions': [{'from': 'b', 'to': 'a'}]}]",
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
        cmocka_unit_test(a_parameter_takes_its_type_from_its_value),
        cmocka_unit_test(a_clip_takes_events_markers_and_root_motion),
        cmocka_unit_test(a_clip_node_takes_a_loop_and_a_speed),
        cmocka_unit_test(each_blend_has_its_own_keys),
        cmocka_unit_test(a_select_names_a_parameter_and_lists_its_options),
        cmocka_unit_test(a_nested_machine_has_a_start_and_transitions_of_its_own),
        cmocka_unit_test(feet_take_a_lean_and_the_heights_of_their_soles),
        cmocka_unit_test(modifiers_and_sockets_name_their_joints),
        cmocka_unit_test(every_fault_is_reported_at_once_with_its_path),
        cmocka_unit_test(a_trim_past_the_end_and_keys_before_time_zero_warn),
        cmocka_unit_test(a_loop_blend_leaves_the_least_root_motion_alone),
        cmocka_unit_test(unused_parts_warn_and_deep_nesting_is_refused),
        cmocka_unit_test(each_allocation_can_fail_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
