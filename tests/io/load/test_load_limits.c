// What bounds the memory and the work of a load, and how it tells of its progress.
#include "io/samples.h"
#include "support/aligned.h"

static snw_error error;
static char text[1 << 20];
static size_t length;

static void put(const char *part, int32_t times) {
    for (size_t size = strlen(part); times > 0; times--, length += size) {
        assert_true(length + size < sizeof text);
        memcpy(text + length, part, size + 1);
    }
}

static sample begin(const char *path, const char *start) {
    length = 0;
    put(start, 1);
    return (sample){path, text, 0};
}

static int32_t compressions;

static void count_compressions(__attribute__((unused)) void *user, const char *stage,
                               __attribute__((unused)) float fraction) {
    compressions += strstr(stage, "compressing") != NULL;
}

// A refusal must come before the slow part.
static void expect_past_limit(sample file, size_t memory_limit, const char *message) {
    file.size = length;
    compressions = 0;
    assert_null(
        load_sample(file, (snw_load_desc){.memory_limit = memory_limit, .progress = count_compressions}, &error));
    expect_text(error.message, message);
    assert_int_equal(error.status, SNW_ERROR_LIMIT);
    assert_int_equal(compressions, 0);
}

#define GLTF_START "{\"asset\": {\"version\": \"2.0\"}, "

TEST(a_json_tree_counts_toward_the_memory_limit) {
    sample file = begin("file", GLTF_START "\"nodes\": [{}], \"extras\": [");
    put("{},", 10000);
    put("{}]}", 1);
    expect_past_limit(file, 1000000, "more than 1 MB of memory");
}

TEST(many_clips_of_many_joints_are_refused) {
    sample file = begin("file", GLTF_START "\"nodes\": [");
    put("{},", 3000);
    put("{}], \"animations\": [", 1);
    put("{},", 3000);
    put("{}]}", 1);
    expect_past_limit(file, 0, "joints times frames, the limit for this load");
}

TEST(a_clip_counts_each_time_that_a_graph_names_it) {
    sample file = begin("hero.json", "{\"rig\": \"walk.bvh\", \"clips\": {");
    for (int32_t i = 0; i < 2000; i++) {
        char clip[64];
        (void)snprintf(clip, sizeof clip, "%s\"c%d\": {\"file\": \"walk.bvh\"}", i ? "," : "", i);
        put(clip, 1);
    }
    put("}}", 1);
    expect_past_limit(file, 2000000, "hero.json: clips: walk.bvh: the clips come to more than 250000 joints times");
}

TEST(a_clip_that_is_retargeted_counts_by_its_length) {
    sample slow = edit_sample(samples[5], "Frame Time: 0.5", "Frame Time: 65536");
    assert_null(load_sample(samples[0], (snw_load_desc){.user = &slow}, &error));
    expect_text(error.message, "other.bvh: the clips come to more than");
    assert_int_equal(error.status, SNW_ERROR_LIMIT);
}

TEST(masks_are_limited) {
    sample file = begin("hero.json", "{\"rig\": \"walk.bvh\", \"masks\": {");
    for (int32_t i = 0; i <= SNW_MAX_MASKS; i++) {
        char mask[64];
        (void)snprintf(mask, sizeof mask, "%s\"m%d\": {\"Head\": 1}", i ? "," : "", i);
        put(mask, 1);
    }
    put("}, \"layers\": [{\"name\": \"l\", \"mask\": \"m3\", \"states\": {\"s\": {}}}]}", 1);
    expect_past_limit(file, 0, "more than 256 masks");
}

static size_t allocated;

static void *allocate(__attribute__((unused)) void *user, size_t size, size_t alignment) {
    allocated += size;
    return allocate_aligned(size, alignment);
}

static void release(__attribute__((unused)) void *user, void *block) {
    free_aligned(block);
}

TEST(a_much_used_mesh_is_refused_before_it_is_copied) {
    begin("file", GLTF_START "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], \"accessors\": "
                             "[{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": 30000}], \"nodes\": [");
    put("{\"mesh\": 0},", 1000);
    put("{}]}", 1);
    allocated = 0;
    assert_null(load_sample((sample){"file", text, length},
                            (snw_load_desc){.allocator = &(snw_allocator){allocate, release, NULL}}, &error));
    assert_int_equal(error.status, SNW_ERROR_LIMIT);
    assert_true(allocated < 5000000);
}

TEST(a_long_fbx_take_is_refused_before_it_is_baked) {
    static const char take[] =
        SCENE(NODE(1, "Box", "") OBJECT("AnimationStack", 10, "Long", "", PROPERTIES(P("LocalStop", T4 "0000")))
                  OBJECT("AnimationLayer", 11, "Base", "", "") OBJECT("AnimationCurveNode", 12, "", "", "")
                      OBJECT("AnimationCurve", 13, "", "", LINE("0," T4 "0000", "0,1")),
              DRIVE(1, "Lcl Translation", "d|X"));
    allocated = 0;
    snw_load_desc desc = {.allocator = &(snw_allocator){allocate, release, NULL}, .memory_limit = 10000000};
    assert_null(load_sample((sample)TEXT_SAMPLE("file", take), desc, &error));
    assert_int_equal(error.status, SNW_ERROR_LIMIT);
    assert_true(allocated < 1000000);
}

TEST(a_large_polygon_is_a_warning_and_a_huge_one_is_refused) {
    static const char whole[] =
        SCENE(NODE(1, "Knot", "") OBJECT("Geometry", 2, "", "Mesh",
                                         ARRAY("Vertices", "0,0,0, 1,0,0, 2,0,0") ARRAY("PolygonVertexIndex", "@-1")),
              LINK(2, 1));
    for (int32_t corners = 10000; corners <= 300000; corners *= 30) {
        begin("file", whole);
        length = strcspn(whole, "@");
        put("0,1,2,", corners / 3);
        put(strchr(whole, '@') + 1, 1);
        if (corners == 10000)
            snw_model_destroy(load_text(text, "concave polygons with thousands of corners"));
        else
            assert_refused(text, SNW_ERROR_LIMIT, "1000000000 steps");
    }
}

TEST(a_file_is_read_once_however_it_is_named) {
    enum { SIZE = 500000, NAMES = 20 };
    const char *bin = "test_load_limits.bin", *path = "test_load_limits.json";
    begin(bin, "");
    put("#", SIZE);
    put("\n", 1);
    expect_ok(snw_file_write(bin, text, length, &error));
    begin(path, GLTF_START "\"nodes\": [{}], \"skins\": [");
    for (int32_t list = 0; list < 4; list++) {
        static const char *const items[] = {
            "{\"joints\": [0], \"inverseBindMatrices\": %d}",
            "{\"bufferView\": %d, \"componentType\": 5126, \"type\": \"MAT4\", \"count\": 1}",
            "{\"buffer\": %d, \"byteLength\": 64}", "{\"uri\": \".%.*s/test_load_limits.bin\"}"};
        static const char *const ends[] = {"], \"accessors\": [", "], \"bufferViews\": [", "], \"buffers\": [", "]}"};
        for (int32_t i = 0; i < NAMES; i++) {
            char item[128];
            (void)snprintf(item, sizeof item, items[list], i, "////////////////////");
            put(item, 1);
            put(i + 1 < NAMES ? "," : ends[list], 1);
        }
    }
    expect_ok(snw_file_write(path, text, length, &error));
    snw_model *model = snw_model_load(path, SNW_DESC(snw_load_desc, .memory_limit = 2 * SIZE), &error);
    (void)remove(bin);
    (void)remove(path);
    snw_model_destroy(expect_made(model, &error));
}

TEST(joints_times_keys_are_limited_off_the_grid_too) {
    enum { JOINTS = 2100, KEY_COUNT = 100000 };
    static snw_joint joints[JOINTS];
    static float times[KEY_COUNT], values[3 * KEY_COUNT];
    for (int32_t i = 0; i < JOINTS; i++)
        joints[i] = (snw_joint){"joint", SNW_NONE, snw_transform_identity()};
    for (int32_t i = 0; i < KEY_COUNT; i++)
        values[3 * (size_t)i] = (float)(i % 2), times[i] = (float)i / 100;
    snw_skeleton *rig =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = JOINTS), &error);
    snw_track track = {SNW_TRACK_TRANSLATION, SNW_STEP, 0, KEY_COUNT, times, values};
    assert_null(snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = expect_made(rig, &error), .tracks = &track, .track_count = 1), &error));
    assert_int_equal(error.status, SNW_ERROR_LIMIT);
    snw_skeleton_destroy(rig);
}

static float fractions[4096];

static void keep_fraction(__attribute__((unused)) void *user, const char *stage, float fraction) {
    if (strcmp(stage, "compressing clips") == 0 && compressions < COUNT(fractions))
        fractions[compressions++] = fraction;
}

TEST(one_long_clip_reports_its_progress) {
    sample clip = begin("walk.bvh", "HIERARCHY\nROOT Hips\n{\nOFFSET 0 1 0\nCHANNELS 1 Xrotation\n}\n"
                                    "MOTION\nFrames: 3000\nFrame Time: 0.125\n");
    put("0\n1\n3\n", 1000);
    clip.size = length;
    const sample files[] = {clip, TEXT_SAMPLE("hero.json", JSON({
                                                  "rig" : "walk.bvh",
                                                  "clips" : {"a" : {"file" : "walk.bvh"}},
                                                  "layers" : [ {"name" : "l", "states" : {"a" : {}}} ]
                                              }))};
    for (int32_t i = 0; i < COUNT(files); i++) {
        compressions = 0;
        snw_graph *graph = load_sample(files[i], (snw_load_desc){.progress = keep_fraction, .user = &clip}, &error);
        snw_graph_destroy(expect_made(graph, &error));
        assert_true(compressions > 20 && fractions[0] == 0 && fractions[compressions - 1] == 1);
        for (int32_t k = 1; k < compressions; k++)
            assert_true(fractions[k] >= fractions[k - 1] && fractions[k] < fractions[k - 1] + 0.2f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_json_tree_counts_toward_the_memory_limit),
        cmocka_unit_test(many_clips_of_many_joints_are_refused),
        cmocka_unit_test(a_clip_counts_each_time_that_a_graph_names_it),
        cmocka_unit_test(a_clip_that_is_retargeted_counts_by_its_length),
        cmocka_unit_test(masks_are_limited),
        cmocka_unit_test(a_much_used_mesh_is_refused_before_it_is_copied),
        cmocka_unit_test(a_long_fbx_take_is_refused_before_it_is_baked),
        cmocka_unit_test(a_large_polygon_is_a_warning_and_a_huge_one_is_refused),
        cmocka_unit_test(a_file_is_read_once_however_it_is_named),
        cmocka_unit_test(joints_times_keys_are_limited_off_the_grid_too),
        cmocka_unit_test(one_long_clip_reports_its_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
