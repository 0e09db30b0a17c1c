// User properties as curves.
#include "io/fbx/fbx_text.h"
#include "support/curves.h"

#define USERS(name, type) "P: \"" name "\", \"" type "\", \"\", \"A+U\",0,0,1\n"
#define KEYED(type, keys) SCENE(NODE(1, "Root", USERS("grip", type)) TAKE(keys), DRIVE(1, "grip", "d|grip"))
#define MORE_KEYS(node, curve, keys) \
    OBJECT("AnimationCurveNode", node, "", "", "") OBJECT("AnimationCurve", curve, "", "", keys)
#define ALSO_DRIVE(layer, node, curve, object, property) \
    LINK(node, layer) LINK_TO(node, object, property) LINK_TO(curve, node, "d|" property)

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

TEST(lines_and_steps_keep_only_the_keys_that_they_need) {
    expect_keys(load_clip(KEYED("Number", LINE(T1 "," T2, "1,30")), NULL), "grip", {0, 1}, {1, 1}, {2, 30}, {4, 30});
    expect_keys(load_clip(KEYED("Bool", KEYS("0," T1, "0,1", STEP, "0,0,0,0")), NULL), "grip", {0, 0}, {1, 0}, {1, 1},
                {4, 1});
}

TEST(a_cubic_is_followed_to_a_share_of_its_size) {
    const snw_clip *clip = load_clip(KEYED("Number", KEYS("0," T1, "0,500", USER, "0,0,0,0")), NULL);
    for (int i = 0; i <= 200; i++) {
        double u = i / 200.0;
        expect_near(curve_at(clip, "grip", (float)u), 500 * u * u * (3 - 2 * u), 0.2);
    }
    assert_in_range(curve_of(clip, "grip")->key_count, 25, 60);
}

TEST(a_property_may_be_named_like_an_axis) {
    const snw_clip *clip =
        load_clip(SCENE(NODE(1, "Root", USERS("Y", "Float")) TAKE(LINE("0," T4, "0,4")), DRIVE(1, "Y", "d|Y")), NULL);
    expect_keys(clip, "Y", {0, 0}, {4, 4});
}

TEST(what_no_one_animated_is_no_curve) {
    assert_int_equal(curves_in(KEYED("Short", LINE("0," T1, "5,5")), NULL), 0);
    assert_int_equal(curves_in(KEYED("Bool", LINE("0", "1")), NULL), 0);
    assert_int_equal(curves_in(KEYED("Number", LINE("0," T1, "0,0")), NULL), 0);
    assert_int_equal(curves_in(KEYED("Number", ""), NULL), 0);
    assert_int_equal(curves_in(KEYED("Vector", LINE("0," T1, "0,1")), NULL), 0);
    assert_int_equal(
        curves_in(SCENE(NODE(1, "Root", "P: \"Show\", \"Number\", \"\", \"A+\",1\n") TAKE(LINE("0," T1, "0,1")),
                        DRIVE(1, "Show", "d|Show")),
                  NULL),
        0);
    expect_keys(load_clip(KEYED("Number", LINE("0," T1, "1,1")), NULL), "grip", {0, 1});
}

TEST(only_a_clash_brings_in_the_nodes_names) {
    static const char text[] =
        SCENE(NODE(1, "Left", USERS("ik", "Number") USERS("grip", "Number"))
                  NODE(2, "Right", USERS("ik", "Number") USERS("grip", "Number")) TAKE(LINE("0", "1"))
                      MORE_KEYS(20, 21, LINE("0", "2")) MORE_KEYS(22, 23, LINE("0", "3")),
              DRIVE(1, "ik", "d|ik") ALSO_DRIVE(11, 20, 21, 2, "ik") ALSO_DRIVE(11, 22, 23, 2, "grip"));
    const snw_clip *clip = load_clip(text, NULL);
    assert_int_equal(snw_clip_data(clip)->curve_count, 3);
    expect_keys(clip, "Left.ik", {0, 1});
    expect_keys(clip, "Right.ik", {0, 2});
    expect_keys(clip, "grip", {0, 3});
    assert_allocation_failures_reported(text, sizeof text - 1);
}

TEST(a_flag_that_moves_in_one_take_is_a_curve_in_all) {
    load_clip(SCENE(NODE(1, "Root", USERS("armed", "Bool")) TAKE(LINE("0", "1"))
                        OBJECT("AnimationStack", 30, "Drop", "", PROPERTIES(P("LocalStart", T1) P("LocalStop", T4)))
                            OBJECT("AnimationLayer", 31, "", "", "")
                                MORE_KEYS(20, 21, KEYS("0," T2, "1,0", STEP, "0,0,0,0")),
                    DRIVE(1, "armed", "d|armed") LINK(31, 30) ALSO_DRIVE(31, 20, 21, 1, "armed")),
              NULL);
    expect_keys(snw_model_data(model)->clips[0], "armed", {0, 1});
    expect_keys(snw_model_data(model)->clips[1], "armed", {0, 1}, {1, 1}, {1, 0}, {3, 0});
}

#define LAYERED(keys)                                                                                      \
    SCENE(NODE(1, "Root", USERS("grip", "Number")) TAKE(LINE("0," T4, "0,4"))                              \
              OBJECT("AnimationLayer", 31, "", "", PROPERTIES(P("Weight", "50"))) MORE_KEYS(20, 21, keys), \
          DRIVE(1, "grip", "d|grip") LINK(31, 10) ALSO_DRIVE(31, 20, 21, 1, "grip"))

TEST(layers_blend) {
    expect_keys(load_clip(LAYERED(LINE("0", "6")), NULL), "grip", {0, 3}, {4, 7});
}

TEST(a_broken_property_costs_only_its_curve) {
    assert_int_equal(
        curves_in(KEYED("Number", LINE("0," T1, "1")), "but 1 values; so clip \"Take\" has no curve \"grip\""), 0);
    assert_int_equal(curves_in(LAYERED(LINE(T1 ",0", "1,2")), "key 1 of a curve is earlier"), 0);
    assert_int_equal(curves_in(KEYED("Number", LINE("0,1", "0,1") "Post-Extrapolation: { Type: R\nRepetition: -1 }\n"),
                               "repeats to more than"),
                     0);
}

TEST(a_take_without_a_span_lasts_as_long_as_its_motion) {
    const snw_clip *clip =
        load_clip(SCENE(NODE(1, "Root", USERS("grip", "Number")) OBJECT("AnimationStack", 10, "Take", "", "")
                            OBJECT("AnimationLayer", 11, "", "", "") MORE_KEYS(12, 13, LINE("0," T1, "0,1"))
                                MORE_KEYS(20, 21, LINE("0," T4, "0,4")),
                        DRIVE(1, "Lcl Translation", "d|X") ALSO_DRIVE(11, 20, 21, 1, "grip")),
                  NULL);
    expect_near(snw_clip_data(clip)->duration, 1, 0);
    expect_keys(clip, "grip", {0, 0}, {1, 1});
}

TEST(version_6_has_them_too) {
    static const char text[] =
        "; FBX 6.1.0 project file\nObjects: { Model: \"Model::Box\", \"Null\" {\n"
        "Properties60: { Property: \"grip\", \"Number\", \"A+U\",0 } } }\n"
        "Connections: { Connect: \"OO\", \"Model::Box\", \"Model::Scene\" }\n"
        "Takes: { Take: \"Grab\" { LocalTime: " T1 "," T2 "\nModel: \"Model::Box\" { Channel: \"grip\" {\n"
        "Default: 0\nKeyCount: 2\nKey: " T1 ",2,L," T2 ",100,L } } } }";
    expect_keys(load_clip(text, NULL), "grip", {0, 2}, {1, 100});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_and_steps_keep_only_the_keys_that_they_need),
        cmocka_unit_test(a_cubic_is_followed_to_a_share_of_its_size),
        cmocka_unit_test(a_property_may_be_named_like_an_axis),
        cmocka_unit_test(what_no_one_animated_is_no_curve),
        cmocka_unit_test(only_a_clash_brings_in_the_nodes_names),
        cmocka_unit_test(a_flag_that_moves_in_one_take_is_a_curve_in_all),
        cmocka_unit_test(layers_blend),
        cmocka_unit_test(a_broken_property_costs_only_its_curve),
        cmocka_unit_test(a_take_without_a_span_lasts_as_long_as_its_motion),
        cmocka_unit_test(version_6_has_them_too),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    snw_model_destroy(model);
    return failures;
}
