// Curves in an animation's extras, and in channels that point into a node's.
#include "io/samples.h"
#include "support/curves.h"

#include "sinew/export.h"

// Accessor 0 has the times 0 and 2. Accessor 1 has the values 0 and 2, and 2 has a spline from 0 to 1 that leaves with
// a slope of 2 and arrives level. Accessor 3 is a vector.
// clang-format off
#define ANIMATED(sampler, channels, extras) \
    "{" JSON("asset": {"version": "2.0"}, "nodes": [{"name": "Left"}, {"name": "Right"}], \
    "buffers": [{"byteLength": 32, \
        "uri": "data:application/octet-stream;base64,AAAAAAAAAEAAAAAAAAAAAAAAAEAAAAAAAACAPwAAAAA="}], \
    "bufferViews": [{"buffer": 0, "byteLength": 32}], \
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2}, \
        {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2}, \
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "SCALAR", "count": 6}, \
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2}]) \
    ", \"animations\": [{\"name\": \"grab\", \"samplers\": [{\"input\": 0, " sampler "}], " \
    "\"channels\": [" channels "], \"extras\": " extras "}]}"
#define POINTER(path) \
    "{\"sampler\": 0, \"target\": {\"path\": \"pointer\", " \
    "\"extensions\": {\"KHR_animation_pointer\": {\"pointer\": \"" path "\"}}}}"
// clang-format on
#define PLAIN "\"output\": 1"
#define GRIP POINTER("/nodes/0/extras/grip")
#define LISTED(extras) ANIMATED(PLAIN, "", extras)

static snw_model *model;

// The first clip, which lasts until the next call.
static const snw_clip *load_clip(const char *text, const char *warning) {
    snw_model_destroy(model);
    model = load_text(text, warning);
    return snw_model_data(model)->clips[0];
}

static int32_t curves_in(const char *text, const char *warning) {
    return snw_clip_data(load_clip(text, warning))->curve_count;
}

TEST(a_pointer_into_extras_is_a_curve_of_any_interpolation) {
    expect_keys(load_clip(ANIMATED(PLAIN, GRIP, "{}"), NULL), "grip", {0, 0}, {2, 2});
    expect_keys(load_clip(ANIMATED(PLAIN ", \"interpolation\": \"STEP\"", GRIP, "{}"), NULL), "grip", {0, 0}, {2, 0},
                {2, 2});
    const snw_clip *clip = load_clip(ANIMATED("\"output\": 2, \"interpolation\": \"CUBICSPLINE\"", GRIP, "{}"), NULL);
    for (int i = 0; i <= 200; i++) {
        double u = i / 200.0;
        expect_near(curve_at(clip, "grip", (float)(2 * u)), u * u * (3 - 2 * u) + 4 * u * (1 - u) * (1 - u), 4e-4);
    }
}

TEST(names_are_unescaped_and_told_apart) {
    static const char text[] =
        ANIMATED(PLAIN, GRIP "," POINTER("/nodes/1/extras/grip") "," POINTER("/nodes/1/extras/ik/a~1b~0"),
                 "{\"curves\": {\"glow\": [[0, 1]]}}");
    const snw_clip *clip = load_clip(text, NULL);
    const char *const names[] = {"glow", "Left.grip", "Right.grip", "ik.a/b~"};
    assert_int_equal(snw_clip_data(clip)->curve_count, COUNT(names));
    for (int i = 0; i < COUNT(names); i++)
        assert_string_equal(snw_clip_data(clip)->curves[i].name, names[i]);
    assert_allocation_failures_reported(text, sizeof text - 1);
}

TEST(other_extras_are_ignored) {
    assert_int_equal(curves_in(LISTED("7"), NULL), 0);
    assert_int_equal(curves_in(LISTED("{\"speed\": 2, \"curves\": \"smooth\"}"), NULL), 0);
}

TEST(a_wrong_curve_is_only_a_warning) {
    assert_int_equal(curves_in(LISTED("{\"curves\": {\"a\": [[0]], \"b\": [[0, 1]]}}"),
                               "animations[0].extras.curves.a: must be a list of [time, value]"),
                     1);
    assert_int_equal(curves_in(LISTED("{\"curves\": {\"a\": [[1, 0], [0, 0]]}}"), "times must not decrease"), 0);
    assert_int_equal(curves_in(LISTED("{\"curves\": {\"\": [[1, 0]]}}"), "needs a name"), 0);
    assert_int_equal(curves_in(ANIMATED("\"output\": 3", GRIP, "{}"), "SCALAR; so clip \"grab\" has no curve \"grip\""),
                     0);
    assert_int_equal(curves_in(ANIMATED(PLAIN, GRIP "," GRIP, "{}"), "two curves named \"grip\""), 1);
    assert_int_equal(curves_in(ANIMATED(PLAIN, POINTER("/nodes/2/extras/grip"), "{}"), "tracks with nothing to drive"),
                     0);
}

TEST(saved_curves_come_back_exactly) {
    const char *path = "test_gltf_curves.glb";
    load_clip(ANIMATED(PLAIN, GRIP, "{\"curves\": {\"glow\": [[-1, 0.1], [0.333333343, 1e-9], [0.333333343, -7e11]]}}"),
              NULL);
    snw_error error;
    expect_ok(snw_model_save_glb(model, path, NULL, &error));
    snw_model *saved = expect_made(snw_model_load(path, NULL, &error), &error);
    assert_int_equal(remove(path), 0);
    const snw_clip *clip = snw_model_find_clip(saved, "grab");
    expect_keys(clip, "glow", {-1, 0.1f}, {0.333333343f, 1e-9f}, {0.333333343f, -7e11f});
    expect_keys(clip, "grip", {0, 0}, {2, 2});
    snw_model_destroy(saved);
}

TEST(scale_and_axes_change_no_curve) {
    static const char text[] = ANIMATED(PLAIN, GRIP, "{}");
    snw_error error;
    snw_model *large =
        snw_model_load_memory(text, sizeof text - 1, SNW_DESC(snw_load_desc, .scale = 100, .axes = SNW_Z_UP), &error);
    expect_keys(snw_model_find_clip(expect_made(large, &error), "grab"), "grip", {0, 0}, {2, 2});
    snw_model_destroy(large);
}

TEST(formats_without_curves_warn) {
    const snw_clip *clip = load_clip(ANIMATED(PLAIN, GRIP, "{}"), NULL);
    snw_report *report = snw_report_create(NULL, NULL);
    const snw_export_desc desc = {.size = sizeof desc, .report = report};
    expect_ok(snw_clip_save_xml(clip, "test_gltf_curves.xml", &desc, NULL));
    expect_ok(snw_clip_save_bvh(clip, "test_gltf_curves.bvh", &desc, NULL));
    assert_int_equal(remove("test_gltf_curves.xml") | remove("test_gltf_curves.bvh"), 0);
    assert_int_equal(snw_report_count(report), 2);
    for (int i = 0; i < 2; i++)
        expect_text(snw_report_message(report, i), "holds no curves");
    snw_report_destroy(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pointer_into_extras_is_a_curve_of_any_interpolation),
        cmocka_unit_test(names_are_unescaped_and_told_apart),
        cmocka_unit_test(other_extras_are_ignored),
        cmocka_unit_test(a_wrong_curve_is_only_a_warning),
        cmocka_unit_test(saved_curves_come_back_exactly),
        cmocka_unit_test(scale_and_axes_change_no_curve),
        cmocka_unit_test(formats_without_curves_warn),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    snw_model_destroy(model);
    return failures;
}
