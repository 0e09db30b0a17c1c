// One small file of each text format, using most of what it can hold, and a resolver that serves them.
#ifndef TESTS_SAMPLES_H
#define TESTS_SAMPLES_H

#include "io/fbx/fbx_text.h"
#include "support/support.h"

#include "sinew/sinew.h"

#define JSON(...) #__VA_ARGS__

// clang-format off
#define BVH_JOINT(name, offset, children) \
    "JOINT " name "\n{\nOFFSET " offset "\nCHANNELS 1 Xrotation\n" children "}\n"
#define BVH_SIDE(side, sign) \
    BVH_JOINT(side "UpLeg", sign "0.1 0 0", BVH_JOINT(side "Leg", "0 -0.5 0.02", \
    BVH_JOINT(side "Foot", "0 -0.45 -0.02", ""))) \
    BVH_JOINT(side "Arm", sign "0.2 0.5 0", BVH_JOINT(side "ForeArm", sign "0.3 0 -0.02", \
    BVH_JOINT(side "Hand", sign "0.3 0 0.02", "")))
#define BVH_BIPED(hips, height) \
    "HIERARCHY\nROOT " hips "\n{\nOFFSET 0 " height " 0\nCHANNELS 1 Zposition\n" \
    BVH_SIDE("Left", "") BVH_SIDE("Right", "-") BVH_JOINT("Head", "0 0.7 0", "") "}\n" \
    "MOTION\nFrames: 3\nFrame Time: 0.5\n" \
    "0 20 0 0 0 0 0 -20 0 0 0 0 0 0\n0.5 -20 0 0 0 0 0 20 0 0 0 0 0 10\n1 20 0 0 0 0 0 -20 0 0 0 0 0 0"

static const char sample_bvh[] = BVH_BIPED("Hips", "1");
static const char sample_other_bvh[] = BVH_BIPED("H\xc3\xbc" "fte", "1.2");
static const char sample_map[] = "# by hand\nhips: H\xc3\xbc" "fte -> Hips\njoint: Head -> Head\n";

static const char sample_xml[] =
    "<?xml version='1.0' encoding='UTF-8'?>\n<clip version='1' name='salu\xc3\xa9' rig='walk.bvh'>\n"
    "<!-- up and down -->\n<keyframe duration='0.25'/>\n"
    "<keyframe duration='0.5'><joint name='LeftArm' translation='0.2 0.6 0' scale='1 2 1'/></keyframe>\n"
    "<keyframe duration='1' next='1'><joint name='LeftArm' rotation='0 0 0.6 0.8'/></keyframe>\n"
    "<event name='touch' time='0.75' duration='0.5'/><marker name='left' time='1'/>\n</clip>";

static const char sample_fbx[] = "; FBX 7.5.0 project file\n" SCENE(
    NODE(1, "Caf\xc3\xa9", P("Lcl Translation", "0,0,5")) NODE(3, "Bone", "")
    OBJECT("Geometry", 2, "", "Mesh", ARRAY("Vertices", "0,0,0,\n1,0,0,\n0,1,0") ARRAY("PolygonVertexIndex", "0,1,-3"))
    OBJECT("Deformer", 5, "", "Skin", "")
    OBJECT("Deformer", 6, "", "Cluster", ARRAY("Indexes", "0,1,2") ARRAY("Weights", "1,1,1"))
    OBJECT("Material", 7, "Paint", "", "") OBJECT("Texture", 8, "", "", "RelativeFilename: \"art\\my skin.png\"\n")
    TAKE(LINE("0," T4, "0,4")),
    LINK(2, 1) LINK(5, 2) LINK(6, 5) LINK(3, 6) LINK(7, 1) LINK_TO(8, 7, "DiffuseColor")
    DRIVE(3, "Lcl Translation", "d|Y"));

typedef struct sample_buffer {
    float positions[9], times[2], lift[3], inverse_bind[16], spline[24];
    uint8_t uvs[12], weights[12];
    int8_t smiles[4];
    uint8_t corners[3], lifted;
} sample_buffer;

static const sample_buffer sample_bin = {
    .positions = {0, 0, 0, 1, 0, 0, 0, 2, 0}, .times = {0, 2}, .lift = {0, 0, 4},
    .inverse_bind = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1},
    .spline = {[7] = 1, [18] = 1}, .uvs = {0, 0, 0, 0, 255, 0, 0, 0, 0, 255},
    .weights = {255, 0, 0, 0, 255, 0, 0, 0, 255}, .smiles = {-128, 127}, .corners = {0, 1, 2}, .lifted = 2};

// A textured triangle on one joint, which makes half a turn about Z while a morph lifts the third corner.
static const char sample_gltf[] = JSON({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "Root", "children": [1, 2], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1]},
              {"name": "Bone"}, {"name": "Face", "mesh": 0, "skin": 0, "weights": [0.25]}, {"name": "Unused"}],
    "skins": [{"joints": [1], "inverseBindMatrices": 7}],
    "meshes": [{"name": "Card", "weights": [0.5], "extras": {"targetNames": ["Smile"]}, "primitives": [
        {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 4, "material": 0,
         "targets": [{"POSITION": 5}]}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 1], "rotation": 1.5707963}}}}}],
    "textures": [{"source": 0}], "images": [{"uri": "art/my%20skin.png"}],
    "animations": [{"name": "turn",
        "samplers": [{"input": 6, "output": 8, "interpolation": "CUBICSPLINE"}, {"input": 6, "output": 9}],
        "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}},
                     {"sampler": 1, "target": {"node": 2, "path": "weights"}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
        {"bufferView": 1, "componentType": 5121, "normalized": true, "type": "VEC2", "count": 3},
        {"componentType": 5121, "type": "VEC4", "count": 3},
        {"bufferView": 0, "byteOffset": 228, "componentType": 5121, "normalized": true, "type": "VEC4", "count": 3},
        {"bufferView": 0, "byteOffset": 244, "componentType": 5121, "type": "SCALAR", "count": 3.0},
        {"componentType": 5126, "type": "VEC3", "count": 3, "sparse": {"count": 1,
         "indices": {"bufferView": 0, "byteOffset": 247, "componentType": 5121},
         "values": {"bufferView": 0, "byteOffset": 44}}},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 2},
        {"bufferView": 0, "byteOffset": 56, "componentType": 5126, "type": "MAT4", "count": 1},
        {"bufferView": 0, "byteOffset": 1.2e2, "componentType": 5126, "type": "VEC4", "count": 6},
        {"bufferView": 0, "byteOffset": 240, "componentType": 5120, "normalized": true, "type": "SCALAR", "count": 2}],
    "bufferViews": [{"buffer": 0, "byteLength": 248},
                    {"buffer": 0, "byteOffset": 216, "byteLength": 12, "byteStride": 4}],
    "buffers": [{"uri": "card.bin", "byteLength": 248}]});

static const char sample_graph[] = JSON({"version": 1, "rig": "walk.bvh",
    "parameters": {"speed": {"value": 0.5, "smooth": 0.1}, "go": "trigger", "on": true, "goal": [0.3, 1.2, 0.3]},
    "clips": {
        "walk": {"file": "walk.bvh", "root_motion": {"joint": "Hips", "axes": ["z", "yaw"]}, "markers": {"l": 0.2},
                 "events": [{"name": "step", "time": 0.5}, {"name": "hurt", "time": 0.1, "duration": 0.3}]},
        "limp": {"file": "walk.bvh", "mirror": true, "trim": [0.1, 0.9], "loop_blend": 0.2, "markers": "auto"},
        "mapped": {"file": "other.bvh", "map": "other.map", "precision": 0.001},
        "other": {"file": "other.bvh", "root_motion": "Hips"},
        "wave": {"file": "my wave.xml", "additive": {"clip": "walk", "time": 0.5}}},
    "masks": {"arm": {"LeftArm": {"weight": 1, "feather": 2}, "LeftHand": 0}},
    "layers": [
        {"name": "base", "start": "move", "states": {
            "move": {"blend1d": "speed", "points": [{"at": 0, "clip": "walk"}, {"at": 1, "clip": "limp", "speed": -1}]},
            "plane": {"blend2d": ["speed", "on"], "points": [{"at": [0, 0], "clip": "walk", "sync": false},
                      {"at": [1, 0], "clip": "mapped"}, {"at": [0, 1], "clip": "other"}]},
            "act": {"machine": {"start": "a", "states": {"a": {"clip": "limp", "loop": false},
                    "b": {"lerp": [{"clip": "walk", "loop": "ping_pong"}, {"add": [{}, {"clip": "wave"}]}],
                          "weight": "speed", "mask": "arm"}},
                    "transitions": [{"from": "a", "to": "b", "at": 0.5, "offset": 0.2, "fade": 0.1}]}}},
         "transitions": [{"from": "move", "to": "plane", "when": "speed > 1 and not (go or speed == 3)", "fade": 0.2,
                          "sync": true, "curve": "smooth"},
                         {"from": "*", "to": "act", "when": "go", "fade": 0.3, "mode": "inertial"},
                         {"from": "act", "to": "@previous", "at": 1}]},
        {"name": "extra", "blend": "additive", "mask": "arm", "weight": "speed", "speed": 2, "root_motion": false,
         "states": {"wave": {"clip": "wave"}}},
        {"name": "look", "space": "model", "weight": 0.5, "states": {"still": {"clip": "limp"}}}],
    "modifiers": [
        {"two_bone": ["LeftArm", "LeftForeArm", "LeftHand"], "target": "goal", "pole": [0, 0, -1], "softness": 0.1},
        {"aim": ["Head"], "target": "goal", "forward": [0, 0, 1], "max_angle": 1, "weight": "on"},
        {"chain": ["RightArm", "RightForeArm", "RightHand"], "target": [-0.4, 1.3, 0.2], "iterations": 4,
         "limits": [{"swing": 1, "twist": 0.5}, {"hinge": [0, 1, 0], "low": 0, "high": 2}]},
        {"spring": ["LeftForeArm", "LeftHand"], "frequency": 3, "damping": 0.5, "gravity": [0, -9, 0]},
        {"feet": [["LeftUpLeg", "LeftLeg", "LeftFoot"], ["RightUpLeg", "RightLeg", "RightFoot"]], "pelvis": "Hips"}],
    "sockets": {"grip": {"joint": "RightHand", "translation": [0.1, 0, 0], "rotation": [0, 0, 0, 1]}}});
// clang-format on

typedef struct sample {
    const char *path;
    const void *bytes;
    size_t size;
} sample;

#define TEXT_SAMPLE(path, text) \
    { path, text, sizeof(text) - 1 }

// Those that can be loaded come first.
enum { LOADABLE_SAMPLES = 5, TEXT_SAMPLES = 7 };
static const sample samples[] = {
    TEXT_SAMPLE("hero.json", sample_graph),
    TEXT_SAMPLE("walk.bvh", sample_bvh),
    TEXT_SAMPLE("my wave.xml", sample_xml),
    TEXT_SAMPLE("card.fbx", sample_fbx),
    TEXT_SAMPLE("card.gltf", sample_gltf),
    TEXT_SAMPLE("other.bvh", sample_other_bvh),
    TEXT_SAMPLE("other.map", sample_map),
    {"card.bin", &sample_bin, sizeof sample_bin},
    TEXT_SAMPLE("art/my skin.png", "\x89PNG\r\n\x1a\n"),
};

// `user` may be a sample to serve in place of the one with its path.
static inline bool serve_sample(void *user, const char *path, const void **bytes, size_t *size) {
    const sample *found = user;
    for (int32_t i = 0; !found || strcmp(found->path, path) != 0; found = &samples[i++])
        if (i == COUNT(samples))
            return false;
    *bytes = found->bytes;
    *size = found->size;
    return true;
}

static inline snw_graph *load_sample(sample file, snw_load_desc desc, snw_error *error) {
    desc.size = sizeof desc;
    desc.name = file.path;
    desc.resolve = serve_sample;
    return snw_graph_load_memory(file.bytes, file.size, &desc, error);
}

// A text sample with the first `from` changed to `to`, valid until the next call. Backticks stand for double quotes.
static inline sample edit_sample(sample file, const char *from, const char *to) {
    static char text[8192], wanted[256];
    (void)snprintf(wanted, sizeof wanted, "%s", from);
    for (char *c = wanted; (c = strchr(c, '`'));)
        *c = '"';
    const char *old = file.bytes, *at = strstr(old, wanted);
    if (!at)
        fail_msg("%s lacks %s", file.path, wanted);
    int size = snprintf(text, sizeof text, "%.*s%s%s", (int)(at - old), old, to, at + strlen(wanted));
    assert_in_range(size, 0, sizeof text - 1);
    for (char *c = text; (c = strchr(c, '`'));)
        *c = '"';
    return (sample){file.path, text, (size_t)size};
}

// Of all that a graph holds. It destroys the graph.
static inline uint64_t digest_graph(snw_graph *graph, const snw_error *error) {
    static uint8_t pack[1 << 16];
    size_t size = snw_graph_pack(expect_made(graph, error), pack, sizeof pack);
    assert_in_range(size, 1, sizeof pack);
    snw_graph_destroy(graph);
    uint64_t digest = 0;
    for (size_t i = 0; i < size; i++)
        digest = digest * 1099511628211u + pack[i];
    return digest;
}

typedef struct sample_edit {
    const char *from, *to, *message;
} sample_edit;

// Each edit must give exactly one fault or warning, which has the message in it.
static inline void expect_edits_say(sample file, const sample_edit *edits, int32_t count, snw_status status) {
    for (const sample_edit *edit = edits; edit < edits + count; edit++) {
        snw_error error = {0};
        snw_report *report = snw_report_create(NULL, NULL);
        snw_graph *graph =
            load_sample(edit_sample(file, edit->from, edit->to), (snw_load_desc){.report = report}, &error);
        int32_t lines = snw_report_count(report);
        const char *said = lines ? snw_report_message(report, lines - 1) : error.message;
        if (lines > 1 || (graph ? SNW_OK : error.status) != status || !strstr(said, edit->message))
            fail_msg("%s: status %d and %d lines: %s", edit->to, error.status, lines, said);
        snw_graph_destroy(graph);
        snw_report_destroy(report);
    }
}

#endif
