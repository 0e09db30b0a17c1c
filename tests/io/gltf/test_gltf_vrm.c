// The springs, expressions and look-at of both versions of VRM, from the file to a world.
#include "io/reader_checks.h"
#include "support/support.h"

#include "sinew/export.h"
#include "sinew/sinew.h"

#define JSON(...) #__VA_ARGS__

enum { V_HIPS, V_HEAD, V_LEFT_EYE, V_RIGHT_EYE, V_FACE, V_HAIR, V_KNOT, V_TIP, V_BOW, V_JOINTS };
enum { V_SMILE, V_SHUT };

// clang-format off
#define MODEL JSON("asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], \
    "nodes": [{"name": "Hips", "translation": [0, 1, 0], "children": [1]}, \
        {"name": "Head", "translation": [0, 0.5, 0], "children": [2, 3, 4, 5]}, \
        {"name": "EyeA", "translation": [0.03, 0.1, 0]}, {"name": "EyeB", "translation": [-0.03, 0.1, 0]}, \
        {"name": "Face", "mesh": 0}, {"name": "Hair", "translation": [0, 0.2, -0.15], "children": [6]}, \
        {"name": "Knot", "translation": [0, -0.1, 0], "children": [7, 8]}, \
        {"name": "Tip", "translation": [0, -0.1, 0]}, {"name": "Bow", "translation": [0.1, 0, 0], "mesh": 1}], \
    "meshes": [{"extras": {"targetNames": ["smile", "blink"]}, \
            "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}, {"POSITION": 0}]}]}, \
        {"primitives": [{"attributes": {"POSITION": 0}}]}], \
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}], \
    "bufferViews": [{"buffer": 0, "byteLength": 36}], \
    "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}])

static const char version_1[] = "{" MODEL "," JSON("extensions": {
    "VRMC_vrm": {"specVersion": "1.0",
        "humanoid": {"humanBones": {"hips": {"node": 0}, "head": {"node": 1}, "leftEye": {"node": 2}, "rightEye": {"node": 3}}},
        "lookAt": {"type": "bone", "offsetFromHeadBone": [0, 0.1, 0],
            "rangeMapHorizontalInner": {"inputMaxValue": 90, "outputScale": 10},
            "rangeMapHorizontalOuter": {"inputMaxValue": 30, "outputScale": 20},
            "rangeMapVerticalUp": {"inputMaxValue": 90, "outputScale": 30}},
        "expressions": {
            "preset": {"happy": {"overrideBlink": "blend", "overrideMouth": "block",
                    "morphTargetBinds": [{"node": 4, "index": 0, "weight": 0.8}]},
                "aa": {"morphTargetBinds": [{"node": 4, "index": 0, "weight": 0.1}]},
                "blink": {"morphTargetBinds": [{"node": 4, "index": 1, "weight": 1}]},
                "blinkLeft": {"isBinary": true, "morphTargetBinds": [{"node": 4, "index": 1, "weight": 0.5}]}},
            "custom": {"sly": {"isBinary": true, "overrideBlink": "block"}}}},
    "VRMC_springBone": {"specVersion": "1.0",
        "colliders": [{"node": 1, "shape": {"sphere": {"offset": [0, 0.1, 0.01], "radius": 0.1}}},
            {"node": 0, "shape": {"capsule": {"radius": 0.1, "tail": [0, 0.4, 0]}}},
            {"node": 0, "shape": {"sphere": {"radius": 1000}}, "extensions": {"VRMC_springBone_extended_collider":
                {"shape": {"plane": {"offset": [0, -1, 0], "normal": [0, 1, 0]}}}}}],
        "colliderGroups": [{"colliders": [0, 1]}, {"colliders": [1, 2]}],
        "springs": [{"colliderGroups": [0, 1], "joints": [
            {"node": 5, "stiffness": 1, "dragForce": 0.4, "hitRadius": 0.02, "gravityPower": 0.5, "gravityDir": [1, 0, 0]},
            {"node": 7}]}]}}) "}";

static const char version_0[] = "{" MODEL "," JSON("extensions": {"VRM": {
    "humanoid": {"humanBones": [{"bone": "hips", "node": 0}, {"bone": "head", "node": 1}]},
    "firstPerson": {"firstPersonBoneOffset": {"x": 0, "y": 0.1, "z": 0.05}, "lookAtTypeName": "BlendShape",
        "lookAtHorizontalOuter": {"xRange": 90, "yRange": 1}},
    "blendShapeMaster": {"blendShapeGroups": [
        {"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 80}]},
        {"name": "Left", "presetName": "lookleft", "binds": [{"mesh": 0, "index": 1, "weight": 50}]},
        {"name": "Smug", "presetName": "unknown", "binds": []}]},
    "secondaryAnimation": {
        "colliderGroups": [{"node": 1, "colliders": [{"offset": {"x": 0.01, "y": 0.1, "z": 0.02}, "radius": 0.1}]}],
        "boneGroups": [{"bones": [5], "center": -1, "colliderGroups": [0], "stiffiness": 2, "dragForce": 0.4,
            "hitRadius": 0.02, "gravityPower": 0, "gravityDir": {"x": 0, "y": -1, "z": 0}}]}}}) "}";

#define GRAPH(...) JSON({"rig": "rig.vrm", "layers": [{"name": "base", "states": {"rest": {}}}], \
    "parameters": {"look": [0, 0, 0], "amount": 0}, "modifiers": [__VA_ARGS__]})
// clang-format on

static const snw_skeleton *skeleton_of(const snw_model *model) {
    return snw_model_data(model)->skeleton;
}

static const snw_avatar_desc *avatar_of(const snw_model *model) {
    return snw_skeleton_data(skeleton_of(model))->avatar;
}

static const char *edited(const char *text, const char *from, const char *to) {
    static char buffer[8192];
    const char *at = strstr(text, from);
    assert_non_null(at);
    (void)snprintf(buffer, sizeof buffer, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
    return buffer;
}

TEST(version_1_has_pairs_of_joints_and_three_shapes) {
    snw_model *model = load_text(version_1, NULL);
    assert_int_equal(avatar_of(model)->spring_group_count, 1);
    const snw_spring_group *group = avatar_of(model)->spring_groups;
    assert_true(group->strand_count == 1 && group->collider_count == 3 && !group->has_center);
    assert_true(group->strands[0].root == V_HAIR && group->strands[0].tip == V_HAIR); // the knot is passed over
    expect_point(group->strands[0].end, 0, -0.2f, 0, 1e-6);
    expect_point(group->colliders[0].offset, 0, 0.1f, 0.01f, 0);
    assert_int_equal(group->colliders[1].shape, SNW_COLLIDER_CAPSULE);
    expect_point(group->colliders[1].end, 0, 0.4f, 0, 0);
    assert_int_equal(group->colliders[2].shape, SNW_COLLIDER_PLANE);
    snw_model_destroy(model);
    assert_allocation_failures_reported(version_1, strlen(version_1));
}

TEST(version_0_has_trees_in_unitys_axes) {
    snw_model *model = load_text(version_0, NULL);
    const snw_spring_group *group = avatar_of(model)->spring_groups;
    assert_int_equal(group->strand_count, 3); // the tip moves no vertex
    assert_true(group->strands[1].root == V_KNOT && group->strands[1].tip == V_TIP);
    assert_int_equal(group->strands[2].root, V_BOW);
    expect_point(group->strands[2].end, 0.07f, 0, 0, 1e-6);
    expect_point(group->colliders[0].offset, 0.01f, 0.1f, -0.02f, 0);
    expect_point(avatar_of(model)->look_at->offset, 0, 0.1f, -0.05f, 0);
    assert_int_equal(snw_skeleton_find_channel(skeleton_of(model), "happy"), 2);
    assert_int_equal(snw_skeleton_find_channel(skeleton_of(model), "Smug"), 4);
    snw_model_destroy(model);
    assert_allocation_failures_reported(version_0, strlen(version_0));
}

TEST(a_part_that_makes_no_sense_costs_a_warning) {
    static const struct {
        const char *text, *from, *to, *warning;
    } cases[] = {
        {version_1, "{\"node\": 7}", "{\"node\": 70}", "springs[0].joints[1].node: must be the index"},
        {version_1, "{\"node\": 7}", "{\"node\": 2}", "\"Hair\" to \"EyeA\" is left out"},
        {version_1, "\"stiffness\": 1", "\"stiffness\": -1", "stiffness: must not be negative"},
        {version_1, "\"sphere\": {\"offset", "\"cube\": {\"offset", "colliders[0].shape: needs a sphere"},
        {version_1, "\"colliderGroups\": [0, 1]", "\"colliderGroups\": [0, 2]", "colliderGroups[1]: must be the index"},
        {version_1, "\"index\": 1", "\"index\": 2", "names morph 2, but \"Face\" has 2"},
        {version_1, "\"sly\"", "\"happy\"", "custom.happy: its name"},
        {version_1, "\"blend\"", "\"mix\"", "happy.overrideBlink: must be"},
        {version_1, "\"sly\": {", "\"sly\": {\"materialColorBinds\": [{}], ", "what expressions do to materials"},
        {version_1, "\"Knot\",", "\"Knot\", \"extensions\": {\"VRMC_node_constraint\": {}},",
         "node constraints (\"Knot\")"},
        {version_1, "\"stiffness\"", "\"extensions\": {\"VRMC_springBone_limit\": {}}, \"stiffness\"",
         "springs' angles (\"Hair\")"},
        {version_0, "\"xRange\"", "\"curve\": [0, 0, 0, 0, 1, 1, 0, 0], \"xRange\"",
         "curves (\"lookAtHorizontalOuter\")"},
        {version_0, "\"xRange\"", "\"curve\": [0, 0, 0, 1, 1, 1, 1, 0], \"xRange\"", NULL},
        {version_0, "\"bones\": [5]", "\"bones\": [5, 5, 6, 99]", "bones[3]: must be the index"},
        {version_0, "\"mesh\": 0, \"index\": 0", "\"mesh\": 1, \"index\": 0", "its mesh has no morphs"},
        {version_0, "\"x\": 0.01", "\"x\": \"NaN\"", "colliders[0].offset.x: must be a number"},
    };
    for (int32_t i = 0; i < COUNT(cases); i++)
        snw_model_destroy(load_text(edited(cases[i].text, cases[i].from, cases[i].to), cases[i].warning));
}

TEST(a_part_that_the_scale_makes_too_large_costs_a_warning) {
    static const char *const cases[][3] = {
        {"\"radius\": 0.1}", "\"radius\": 1e11}", "the collider on \"Head\" is left out"},
        {"\"hitRadius\": 0.02", "\"hitRadius\": 1e11", "the spring on \"Hair\" is left out"},
        {"Bone\": [0, 0.1, 0]", "Bone\": [0, 1e11, 0]", "the look-at on \"Head\" is left out"},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        const char *text = edited(version_1, cases[i][0], cases[i][1]);
        snw_report *report = snw_report_create(NULL, NULL);
        const snw_load_desc *desc = SNW_DESC(snw_load_desc, .scale = 100, .report = report);
        snw_error error;
        snw_model_destroy(expect_made(snw_model_load_memory(text, strlen(text), desc, &error), &error));
        expect_text(snw_report_message(report, 0), cases[i][2]);
        snw_report_destroy(report);
    }
}

TEST(an_avatar_that_lies_along_z_can_be_turned_to_the_front) {
    // clang-format off
    static const char text[] = JSON({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Hips", "translation": [0, 0, 1], "children": [1, 3, 6, 9, 12]},
            {"name": "Spine", "translation": [0, 0, 0.3], "children": [2]}, {"name": "Head", "translation": [0, 0, 0.3]},
            {"name": "LeftUpLeg", "translation": [0.1, 0, 0], "children": [4]},
            {"name": "LeftLeg", "translation": [0, 0, -0.5], "children": [5]}, {"name": "LeftFoot", "translation": [0, 0, -0.4]},
            {"name": "RightUpLeg", "translation": [-0.1, 0, 0], "children": [7]},
            {"name": "RightLeg", "translation": [0, 0, -0.5], "children": [8]}, {"name": "RightFoot", "translation": [0, 0, -0.4]},
            {"name": "LeftArm", "translation": [0.2, 0, 0.4], "children": [10]},
            {"name": "LeftForeArm", "translation": [0.3, 0, 0], "children": [11]}, {"name": "LeftHand", "translation": [0.3, 0, 0]},
            {"name": "RightArm", "translation": [-0.2, 0, 0.4], "children": [13]},
            {"name": "RightForeArm", "translation": [-0.3, 0, 0], "children": [14]}, {"name": "RightHand", "translation": [-0.3, 0, 0]}],
        "extensions": {"VRMC_vrm": {"humanoid": {"humanBones": {"head": {"node": 2}}}, "lookAt": {}}}});
    // clang-format on
    snw_report *report = snw_report_create(NULL, NULL);
    const snw_load_desc *desc = SNW_DESC(snw_load_desc, .face_front = true, .report = report);
    snw_error error;
    snw_model_destroy(expect_made(snw_model_load_memory(text, strlen(text), desc, &error), &error));
    assert_int_equal(snw_report_count(report), 1);
    expect_text(snw_report_message(report, 0), "the look-at is left out");
    snw_report_destroy(report);
}

// It puts copies of `item` after `place`. Each has its number in place of the '#'. Free the result.
static char *with_copies(const char *text, const char *place, const char *item, int count) {
    size_t size = strlen(text) + (size_t)count * (strlen(item) + 8) + 1;
    char *out = malloc(size);
    const char *rest = strstr(text, place) + strlen(place);
    const char *number = strchr(item, '#');
    int length = snprintf(out, size, "%.*s", (int)(rest - text), text);
    for (int i = 0; i < count; i++)
        length += snprintf(out + length, size - (size_t)length, "%.*s%d%s", (int)(number - item), item, i, number + 1);
    (void)snprintf(out + length, size - (size_t)length, "%s", rest);
    return out;
}

TEST(expressions_past_a_limit_cost_a_warning) {
    enum { CHANNELS_IN_FILE = 7 };
    char *text = with_copies(version_1, "\"custom\": {", "\"e#\": {},", SNW_MAX_CHANNELS - CHANNELS_IN_FILE + 1);
    snw_model_destroy(load_text(text, "custom.sly: there are more than 32767 morphs and expressions"));
    free(text);
    text = with_copies(version_0, "\"lookleft\", \"binds\": [", "{\"mesh\": 0, \"index\": 0, \"weight\": #},",
                       SNW_MAX_CHANNELS - 1);
    snw_model_destroy(load_text(text, "the expressions drive more than 32767 morphs"));
    free(text);
}

// The reference implementation of the specification, in two dimensions and at the rate that files are tuned for.
static float reference_lean(int frames) {
    float x = 0, y = -0.2f, last_x = x, last_y = y;
    for (int frame = 0; frame < frames; frame++) {
        float next_x = x + (x - last_x) * 0.6f + 0.5f / 60;
        float next_y = y + (y - last_y) * 0.6f - 1.0f / 60;
        last_x = x;
        last_y = y;
        x = next_x * 0.2f / hypotf(next_x, next_y);
        y = next_y * 0.2f / hypotf(next_x, next_y);
    }
    return x;
}

static snw_vec3 tip_after(const snw_model *model, int frames) {
    snw_springs *springs = snw_springs_create(SNW_DESC(snw_springs_desc, .skeleton = skeleton_of(model)), NULL);
    snw_pose *pose = snw_pose_create(skeleton_of(model), NULL);
    float history[128] = {0};
    for (int frame = 0; frame < frames; frame++) {
        snw_pose_reset(pose);
        expect_ok(snw_springs_update(pose, springs, NULL, 1 / 60.0f, history, 1));
    }
    snw_vec3 tip = position_of(pose, snw_skeleton_find_joint(skeleton_of(model), "Tip"));
    snw_pose_destroy(pose);
    snw_springs_destroy(springs);
    return tip;
}

TEST(hair_moves_as_the_specification_has_it_in_any_units) {
    snw_model *model = load_text(version_1, NULL);
    for (int frames = 1; frames < 30; frames++) // to within two degrees
        expect_near(tip_after(model, frames).x, reference_lean(frames), 0.007);
    snw_vec3 want = tip_after(model, 120);
    expect_near(want.x, reference_lean(120), 1e-4);

    snw_model *pruned = snw_model_prune(model, NULL, 0, NULL);
    expect_near(snw_skeleton_data(skeleton_of(pruned))->joint_count, V_JOINTS - 1, 0);
    assert_int_equal(avatar_of(pruned)->spring_groups[0].strands[0].root, V_HAIR);
    snw_model_destroy(pruned);
    snw_model_destroy(model);

    model = snw_model_load_memory(version_1, strlen(version_1),
                                  SNW_DESC(snw_load_desc, .scale = 100, .axes = SNW_Z_UP_LEFT_HANDED), NULL);
    expect_point(tip_after(model, 120), 100 * want.x, 100 * want.z, 100 * want.y, 1e-2);
    snw_model_destroy(model);
}

static void expect_morphs(snw_pose *pose, const float asked[5], float smile, float shut) {
    static const char *const names[] = {"happy", "aa", "blink", "blinkLeft", "sly"};
    snw_pose_reset(pose);
    for (int32_t i = 0; i < COUNT(names); i++)
        expect_ok(snw_pose_set_channel(pose, snw_skeleton_find_channel(snw_pose_skeleton(pose), names[i]), asked[i]));
    snw_pose_apply_expressions(pose);
    expect_near(snw_pose_channels(pose)[V_SMILE], smile, 1e-6);
    expect_near(snw_pose_channels(pose)[V_SHUT], shut, 1e-6);
}

TEST(expressions_add_up_and_override_one_another) {
    snw_model *model = load_text(version_1, NULL);
    snw_pose *pose = snw_pose_create(skeleton_of(model), NULL);
    expect_morphs(pose, (float[]){7, 0, 0, 0, 0}, 0.8f, 0);
    expect_morphs(pose, (float[]){0, 1, 0.25f, 0.6f, 0}, 0.1f, 0.75f);
    expect_morphs(pose, (float[]){0, 0, 0, 0.5f, 0}, 0, 0);
    expect_morphs(pose, (float[]){0.25f, 1, 1, 1, 0}, 0.2f, 0.75f);
    expect_morphs(pose, (float[]){0, 0, 1, 0, 0.4f}, 0, 1);
    expect_morphs(pose, (float[]){0, 0, 1, 0, 0.6f}, 0, 0);
    snw_pose_destroy(pose);
    snw_model_destroy(model);
}

static snw_vec3 axis_of(const snw_pose *pose, int32_t joint, int32_t column) {
    snw_matrix matrix = snw_pose_model_matrix(pose, joint);
    return snw_matrix_column(&matrix, column);
}

TEST(eyes_turn_within_their_ranges) {
    const float degree = SNW_PI / 180;
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        float left = is_mirrored ? -1.0f : 1.0f;
        const snw_load_desc *desc = SNW_DESC(snw_load_desc, .axes = is_mirrored ? SNW_Y_UP_LEFT_HANDED : SNW_Y_UP);
        snw_model *model = snw_model_load_memory(version_1, strlen(version_1), desc, NULL);
        snw_pose *pose = snw_pose_create(skeleton_of(model), NULL);
        expect_ok(snw_pose_look_at(pose, (snw_vec3){left, 1.6f, 1}, 1));
        expect_point(axis_of(pose, V_LEFT_EYE, 2), left * sinf(20 * degree), 0, cosf(20 * degree), 1e-5);
        expect_point(axis_of(pose, V_RIGHT_EYE, 2), left * sinf(5 * degree), 0, cosf(5 * degree), 1e-5);
        expect_ok(snw_pose_look_at(pose, (snw_vec3){0, 2.6f, 1}, 1));
        expect_point(axis_of(pose, V_LEFT_EYE, 2), 0, sinf(15 * degree), cosf(15 * degree), 1e-5);
        snw_pose_destroy(pose);
        snw_model_destroy(model);
    }
}

typedef struct served_file {
    const void *bytes;
    size_t size;
} served_file;

static bool serve_file(void *user, const char *path, const void **bytes, size_t *size) {
    const served_file *file = user;
    *bytes = file->bytes;
    *size = file->size;
    return strcmp(path, "rig.vrm") == 0;
}

static snw_graph *try_graph(const char *rig, const char *text, snw_error *error) {
    served_file file = {.bytes = rig, .size = strlen(rig)};
    return snw_graph_load_memory(text, strlen(text), SNW_DESC(snw_load_desc, .resolve = serve_file, .user = &file),
                                 error);
}

static snw_graph *load_graph(const char *rig, const char *text) {
    snw_error error;
    return expect_made(try_graph(rig, text, &error), &error);
}

enum { CROWD = 11 };

typedef struct drawn {
    snw_matrix bow; // its skinning matrix, of the last instance
    float channels[5];
} drawn;

// Each instance sways in its own way, and the last has an expression and a target. It destroys the graph.
static drawn play_crowd(snw_graph *graph, int32_t count, snw_detail detail, const char *proportions) {
    static snw_matrix joints[CROWD * V_JOINTS];
    static float channels[CROWD * 8];
    snw_world *world = snw_world_create(NULL, NULL);
    expect_ok(snw_world_register(world, graph, count, NULL));
    if (proportions) {
        const snw_joint_proportions wide = {.joint = proportions, .width = 1.4f};
        expect_ok(snw_world_set_proportions(
            world, graph, SNW_DESC(snw_proportions_desc, .name = "wide", .joints = &wide, .joint_count = 1), NULL));
    }
    snw_instance instances[CROWD];
    for (int32_t i = 0; i < count; i++)
        instances[i] = snw_spawn(world, graph, NULL);
    snw_instance last = instances[count - 1];
    if (proportions)
        expect_ok(snw_use_proportions(world, last, snw_id_of("wide")));
    expect_ok(snw_set_detail(world, last, detail));
    expect_ok(snw_set_channel(world, last, snw_id_of("happy"), 0.5f, 1));
    expect_ok(snw_set_vec3(world, last, 0, (snw_vec3){-1, 1.6f, -1.05f}));
    expect_ok(snw_set_float(world, last, 1, 0.5f));
    for (int frame = 0; frame < 20; frame++) {
        snw_world_update(world, 1 / 30.0f);
        for (int32_t i = 0; i < count; i++) {
            snw_matrix place = snw_matrix_identity();
            place.m[2][3] = 0.1f * snw_sin(0.3f * (float)(frame * (count - i)));
            expect_ok(snw_set_placement(world, instances[i], &place));
        }
        expect_ok(
            snw_world_evaluate_frame(world, SNW_DESC(snw_frame_desc, .joints = joints, .joint_capacity = COUNT(joints),
                                                     .channels = channels, .channel_capacity = COUNT(channels))));
    }
    const snw_range *range = snw_world_layout(world)->ranges;
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton_of(snw_graph_data(graph)->model));
    drawn out = {.bow = joints[(count - 1) * (int32_t)range->matrix_stride + rig->bind_count - 1]};
    memcpy(out.channels, channels + (size_t)(count - 1) * (size_t)range->channel_stride, sizeof out.channels);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    return out;
}

static drawn play_one(snw_graph *graph) {
    return play_crowd(graph, 1, (snw_detail){0}, NULL);
}

static void expect_same(drawn got, drawn want) {
    assert_memory_equal(&got, &want, sizeof want);
}

static float bows_apart(drawn a, drawn b) {
    return snw_vec3_distance(snw_matrix_position(&a.bow), snw_matrix_position(&b.bow));
}

static snw_graph *through_a_pack(snw_graph *graph) {
    static uint8_t bytes[1 << 14];
    size_t size = snw_graph_pack(graph, bytes, sizeof bytes);
    snw_graph_destroy(graph);
    snw_error error;
    return expect_made(snw_graph_unpack(bytes, size, NULL, &error), &error);
}

static snw_graph *pruned_and_retargeted(snw_graph *graph) {
    snw_error error;
    snw_graph *pruned = expect_made(snw_graph_prune(graph, NULL, 0, NULL, &error), &error);
    snw_graph *back = expect_made(snw_graph_retarget(pruned, snw_graph_data(graph)->model, NULL, NULL, &error), &error);
    snw_graph_destroy(pruned);
    snw_graph_destroy(graph);
    return back;
}

// clang-format off
#define OWN_SPRINGS                                                                                              \
    GRAPH({"springs" : ["Hair"], "end" : [ 0, -0.05, 0 ], "radius" : 0.01, "drag" : 3, "weight" : "amount", \
           "colliders" : [ {"joint" : "Head", "radius" : 0.13, "end" : [ 0, 0.2, 0 ]},                      \
                           {"joint" : "Hips", "offset" : [ 0, 0, -0.17 ], "normal" : [ 0, 0, 1 ]} ]})

// clang-format on

TEST(a_graph_swings_its_rigs_hair_unless_it_says_otherwise) {
    drawn swung = play_one(load_graph(version_0, GRAPH()));
    drawn still = play_one(load_graph(version_0, GRAPH({"springs" : "rig", "weight" : 0})));
    expect_point(snw_matrix_position(&still.bow), 0.1f, 1.6f, -0.15f, 1e-6);
    assert_true(bows_apart(swung, still) > 0.005f);
    expect_near(swung.channels[V_SMILE], 0.4, 1e-6);
    expect_same(play_crowd(load_graph(version_0, GRAPH()), 1, (snw_detail){.skip_modifiers = true}, NULL), still);
    expect_same(play_one(load_graph(version_0, GRAPH({"springs" : ["Hair"], "end" : [ 1, 0, 0 ], "weight" : 0}))),
                still);
    expect_same(play_one(load_graph(version_0, GRAPH({"springs" : ["Hair"], "end" : [ 1, 0, 0 ], "center" : "Hips"}))),
                still);

    const char *spine = GRAPH({
        "springs" : ["Hair"],
        "center" : "Hips",
        "colliders" : [ {"joint" : "Hips", "end" : [ 0, 1, 0 ], "radius" : 0.13} ]
    });
    drawn wide = play_crowd(load_graph(version_1, spine), 1, (snw_detail){0}, "Hips");
    expect_near(wide.bow.m[2][3], -0.13 * 1.4, 1e-4);
}

TEST(springs_are_the_same_in_a_batch_a_pack_and_a_rebuilt_graph) {
    const char *const texts[] = {GRAPH(), OWN_SPRINGS};
    for (int32_t i = 0; i < COUNT(texts); i++) {
        drawn want = play_one(load_graph(version_0, texts[i]));
        expect_same(play_crowd(load_graph(version_0, texts[i]), CROWD, (snw_detail){0}, NULL), want);
        expect_same(play_one(through_a_pack(load_graph(version_0, texts[i]))), want);
        expect_near(bows_apart(play_one(pruned_and_retargeted(load_graph(version_0, texts[i]))), want), 0, 1e-5);
    }
}

// It was cooked from `version_0`, with the modifier of OWN_SPRINGS and then eyes on "look".
TEST(a_stored_avatar_and_its_modifiers_open) {
    snw_error error;
    snw_graph *graph =
        expect_made(snw_graph_load(SINEW_SOURCE_DIR "/tests/fixtures/avatar-v4.snw", NULL, &error), &error);
    const snw_spring_group *group = avatar_of(snw_graph_data(graph)->model)->spring_groups;
    expect_point(group->colliders[0].offset, 0.01f, 0.1f, -0.02f, 0);
    expect_near(group->strands[0].drag, 30, 1e-4);
    drawn got = play_one(graph);
    expect_near(bows_apart(got, play_one(load_graph(version_0, OWN_SPRINGS))), 0, 0);
    expect_near(got.channels[V_SMILE], 0.4, 1e-6);
    expect_near(got.channels[V_SHUT], 0.25, 1e-5);
}

TEST(a_modifier_moves_eyes_that_are_morphs) {
    const char *text = GRAPH({"eyes" : "rig", "target" : "look", "weight" : "amount"});
    drawn want = play_one(load_graph(version_0, text));
    expect_near(want.channels[V_SHUT], 0.5 * 0.5 * 0.5, 1e-5); // the angle, the weight and the bind
    expect_same(play_crowd(through_a_pack(load_graph(version_0, text)), CROWD, (snw_detail){0}, NULL), want);
    expect_near(play_one(pruned_and_retargeted(load_graph(version_0, text))).channels[V_SHUT], 0.125, 1e-5);
    drawn far = play_crowd(load_graph(version_0, text), CROWD, (snw_detail){.joint_level = 1}, NULL);
    expect_near(far.channels[V_SHUT], 0, 0);
}

static void expect_blink_by_name(const char *rig) {
    snw_graph *graph = load_graph(rig, GRAPH());
    snw_world *world = snw_world_create(NULL, NULL);
    snw_instance instance = snw_spawn(world, graph, NULL);
    snw_pose *pose = snw_pose_create(skeleton_of(snw_graph_data(graph)->model), NULL);
    expect_ok(snw_set_channel(world, instance, snw_id_of("blink"), 0.5f, 1));
    expect_ok(snw_get_pose(world, instance, pose));
    expect_near(snw_pose_channels(pose)[V_SHUT], 0.5, 0);
    snw_pose_destroy(pose);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

TEST(a_name_that_an_expression_and_a_morph_share_sets_the_morph_once) {
    expect_blink_by_name(version_1);
    expect_blink_by_name(edited(version_1, "{\"node\": 4, \"index\": 1, \"weight\": 1}", ""));
}

// Its one clip has a length of 1, and takes node 0 from the origin to (0.5, 0, 0).
// clang-format off
static const char animation[] = JSON({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"name": "Key"}, {"name": "Hips", "translation": [0, 1, 0]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "VEC3", "count": 2}],
    "bufferViews": [{"buffer": 0, "byteLength": 32}],
    "buffers": [{"byteLength": 32, "uri": "data:;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAAA/AAAAAAAAAAA="}],
    "animations": [{"samplers": [{"input": 0, "output": 1}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "extensions": {"VRMC_vrm_animation": {"expressions": {"preset": {"blink": {"node": 0}}}}}});
// clang-format on

// It destroys the source.
static float blink_on_avatar(snw_model *source) {
    snw_model *avatar = load_text(version_1, NULL);
    snw_error error;
    snw_clip *clip =
        expect_made(snw_clip_retarget(snw_model_data(source)->clips[0], skeleton_of(avatar), NULL, &error), &error);
    snw_pose *pose = snw_pose_create(skeleton_of(avatar), NULL);
    expect_ok(snw_clip_sample(clip, 1, pose));
    snw_pose_apply_expressions(pose);
    float shut = snw_pose_channels(pose)[V_SHUT];
    snw_pose_destroy(pose);
    snw_clip_destroy(clip);
    snw_model_destroy(avatar);
    snw_model_destroy(source);
    return shut;
}

TEST(a_clip_of_an_expression_or_a_morph_moves_the_morph_once) {
    expect_near(blink_on_avatar(load_text(animation, NULL)), 0.5, 1e-3);
    expect_near(blink_on_avatar(load_text(edited(animation, "blink", "Head.blink"), NULL)), 0.5, 1e-3);
    const char *looking = edited(animation, "\"expressions\"", "\"lookAt\": {\"node\": 1}, \"expressions\"");
    snw_model_destroy(load_text(looking, "where a clip's eyes look"));
    snw_model_destroy(load_text(edited(animation, "{\"node\": 0}}}", "{\"node\": 9}}}"), "preset.blink.node: must be"));
    assert_allocation_failures_reported(animation, strlen(animation));
}

TEST(a_clips_expressions_are_written_as_morphs) {
    snw_model *source = load_text(animation, NULL);
    snw_model *avatar = load_text(version_1, NULL);
    snw_clip *clip = snw_clip_retarget(snw_model_data(source)->clips[0], skeleton_of(avatar), NULL, NULL);
    snw_model_desc desc = *snw_model_data(avatar);
    const snw_clip *const clips[] = {clip};
    desc.clips = clips;
    desc.clip_count = 1;
    snw_error error;
    snw_model *blinking = expect_made(snw_model_create(&desc, &error), &error);
    const char *path = "test_gltf_vrm.glb";
    expect_ok(snw_model_save_glb(blinking, path, NULL, &error));
    snw_model *written = expect_made(snw_model_load(path, NULL, &error), &error);
    assert_int_equal(remove(path), 0);
    snw_pose *pose = pose_at(written, 1);
    expect_near(snw_pose_channels(pose)[V_SHUT], 0.5, 1e-3);
    snw_pose_destroy(pose);
    snw_model_destroy(written);
    snw_model_destroy(blinking);
    snw_clip_destroy(clip);
    snw_model_destroy(avatar);
    snw_model_destroy(source);
}

TEST(a_graph_fits_on_a_rig_with_any_number_of_springs) {
    enum { LOCKS = 5000 }; // whose history alone is more than an instance may have
    static snw_joint joints[LOCKS];
    static snw_strand strands[LOCKS];
    for (int32_t j = 0; j < LOCKS; j++) {
        joints[j] = (snw_joint){.name = "lock", .parent = SNW_NONE, .rest = snw_transform_identity()};
        strands[j] = (snw_strand){.root = j, .tip = j, .end = {0, -1, 0}, .gravity = {9, 0, 0}};
    }
    const snw_spring_group group = {.strands = strands, .strand_count = LOCKS};
    const snw_avatar_desc *avatar = SNW_DESC(snw_avatar_desc, .spring_groups = &group, .spring_group_count = 1);
    snw_error error;
    snw_skeleton *skeleton = snw_skeleton_create(
        SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = LOCKS, .avatar = avatar), &error);
    snw_model *model = expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = skeleton), &error), &error);
    static uint8_t pack[1 << 21];
    size_t size = snw_model_pack(model, pack, sizeof pack);
    const served_file file = {.bytes = pack, .size = size};
    const char *text = GRAPH();
    const snw_load_desc *desc = SNW_DESC(snw_load_desc, .resolve = serve_file, .user = (void *)&file);
    snw_graph *graph = expect_made(snw_graph_load_memory(text, strlen(text), desc, &error), &error);
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1), NULL);
    snw_instance instance = snw_spawn(world, graph, NULL);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    snw_world_update(world, 0.1f);
    expect_ok(snw_get_pose(world, instance, pose));
    assert_true(axis_of(pose, LOCKS - 1, 1).x < -0.01f);
    snw_pose_destroy(pose);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    snw_skeleton_destroy(skeleton);
}

TEST(a_graphs_faults_are_named) {
    static const char *const cases[][2] = {
        {GRAPH({"springs" : ["Haire"]}), "did you mean \"Hair\""},
        {GRAPH({"springs" : [[ "Knot", "Head" ]]}), "modifiers[0].springs: not a strand"},
        {GRAPH({"springs" : []}), "at least one strand"},
        {GRAPH({"springs" : "rig", "radius" : 1}), "unknown key \"radius\""},
        {GRAPH({"springs" : ["Hair"], "colliders" : [ {"joint" : "Head"} ]}), "radius"},
        {GRAPH({"eyes" : "rig", "target" : "look"}), "the rig has no look-at"},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        snw_error error;
        assert_null(try_graph("{" MODEL "}", cases[i][0], &error));
        expect_text(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_has_pairs_of_joints_and_three_shapes),
        cmocka_unit_test(version_0_has_trees_in_unitys_axes),
        cmocka_unit_test(a_part_that_makes_no_sense_costs_a_warning),
        cmocka_unit_test(hair_moves_as_the_specification_has_it_in_any_units),
        cmocka_unit_test(expressions_add_up_and_override_one_another),
        cmocka_unit_test(eyes_turn_within_their_ranges),
        cmocka_unit_test(a_graph_swings_its_rigs_hair_unless_it_says_otherwise),
        cmocka_unit_test(springs_are_the_same_in_a_batch_a_pack_and_a_rebuilt_graph),
        cmocka_unit_test(a_stored_avatar_and_its_modifiers_open),
        cmocka_unit_test(a_modifier_moves_eyes_that_are_morphs),
        cmocka_unit_test(a_name_that_an_expression_and_a_morph_share_sets_the_morph_once),
        cmocka_unit_test(a_clip_of_an_expression_or_a_morph_moves_the_morph_once),
        cmocka_unit_test(a_clips_expressions_are_written_as_morphs),
        cmocka_unit_test(a_graph_fits_on_a_rig_with_any_number_of_springs),
        cmocka_unit_test(a_part_that_the_scale_makes_too_large_costs_a_warning),
        cmocka_unit_test(an_avatar_that_lies_along_z_can_be_turned_to_the_front),
        cmocka_unit_test(expressions_past_a_limit_cost_a_warning),
        cmocka_unit_test(a_graphs_faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
