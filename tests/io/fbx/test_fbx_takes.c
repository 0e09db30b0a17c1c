#include "io/fbx/fbx_text.h"

#define SLIDER(keys) SCENE(NODE(1, "Box", "") TAKE(keys), DRIVE(1, "Lcl Translation", "d|X"))

static void assert_x(const char *text, float seconds, float x) {
    snw_model *model = load_text(text, NULL);
    assert_position(model, "Box", seconds, x, 0, 0);
    snw_model_destroy(model);
}

static void steps_stay_steps(void **state) {
    (void)state;
    assert_x(SLIDER(KEYS("0," T1, "1,3", STEP, "0,0,0,0")), 0.999f, 1);
    assert_x(SLIDER(KEYS("0," T1, "1,3", STEP, "0,0,0,0")), 1, 3);
    assert_x(SLIDER(KEYS("0," T1, "1,3", STEP_TO_NEXT, "0,0,0,0")), 0, 1);
    assert_x(SLIDER(KEYS("0," T1, "1,3", STEP_TO_NEXT, "0,0,0,0")), 0.001f, 3);
}

static void keys_between_frames_are_kept(void **state) {
    (void)state;
    assert_x(SLIDER(LINE("0,461861580," T1, "0,1,1")), 0.01f, 1);
}

static void cubic_tangents_shape_the_curve(void **state) {
    (void)state;
    // Halfway, a Hermite curve is above its chord by an eighth of the difference of its slopes. 1082130432 is 4.0f.
    assert_x(SLIDER(KEYS("0," T1, "0,1", USER, "1082130432,0,0,0")), 0.5f, 1);
    // The chords are 1 and 3, so the middle key's slope is 2.
    assert_x(SLIDER(KEYS("0," T1 "," T2, "0,1,4", AUTO, "0,0,0,0")), 0.5f, 0.375f);
    assert_x(SLIDER(KEYS("0," T1 "," T2, "0,4,3", AUTO_WITHOUT_OVERSHOOT, "0,0,0,0")), 0.5f, 2);
    // A tension of 0.5 halves the slopes to 0.5 and 1.
    assert_x(SLIDER(KEYS("0," T1 "," T2, "0,1,4", TCB, "1056964608,0,0,0")), 0.5f, 0.4375f);
    // Weights of 0.9 and 0.1 put the middle of the curve at (3 * 0.9 + 3 * 0.9 + 1) / 8 seconds.
    assert_x(SLIDER(KEYS("0," T1, "0,1", USER_WEIGHTED, "0,0,65545000,0")), 0.8f, 0.5f);
}

static void curves_extend_past_their_keys(void **state) {
    (void)state;
#define RULE(side, type, count) side "-Extrapolation: { Type: " type "\nRepetition: " count " }\n"
#define EXTENDED(type, count) SLIDER(LINE("0," T1, "0,1") RULE("Post", type, count))
    assert_x(EXTENDED("C", "-1"), 1.25f, 1);
    assert_x(EXTENDED("R", "-1"), 1.25f, 0.25f);
    assert_x(EXTENDED("R", "-1"), 1.99f, 0.99f);
    assert_x(EXTENDED("R", "1"), 2.25f, 1);
    assert_x(EXTENDED("M", "-1"), 1.25f, 0.75f);
    assert_x(EXTENDED("A", "-1"), 2.25f, 2.25f);
    assert_x(EXTENDED("K", "-1"), 3, 3);
    assert_x(SLIDER(LINE(T1 "," T2, "0,1") RULE("Pre", "A", "-1")), 0.25f, -0.75f);
}

static void a_fast_turn_goes_the_long_way(void **state) {
    (void)state;
    snw_model *model =
        load_text(SCENE(NODE(1, "Box", "") TAKE(LINE("0,1924423250", "0,270")), DRIVE(1, "Lcl Rotation", "d|Z")), NULL);
    assert_near(column_at(model, "Box", 1.0f / 72, 0), 0, 1, 0);
    snw_model_destroy(model);
}

static void an_angle_that_wraps_in_a_capture_goes_the_short_way(void **state) {
    (void)state;
    snw_model *model = load_text(SCENE(NODE(1, "Box", "") TAKE(LINE("0,1924423250,3848846500", "170,-170,-150")),
                                       DRIVE(1, "Lcl Rotation", "d|Z")),
                                 NULL);
    assert_near(column_at(model, "Box", 1.0f / 48, 0), -1, 0, 0);
    snw_model_destroy(model);
}

#define LAYERED(property, component, base, layer, values)                                                     \
    SCENE(NODE(1, "Box", "") TAKE(LINE("0", base)) OBJECT("AnimationLayer", 21, "Top", "", PROPERTIES(layer)) \
              OBJECT("AnimationCurveNode", 22, "", "", PROPERTIES(values)),                                   \
          DRIVE(1, property, component) LINK(21, 10) LINK(22, 21) LINK_TO(22, 1, property))

static void layers_blend_by_mode_and_weight(void **state) {
    (void)state;
#define MOVED(layer) LAYERED("Lcl Translation", "d|X", "2", P("Weight", "25") layer, P("d|X", "6"))
    assert_x(MOVED(P("BlendMode", "0")), 0, 3.5f);
    assert_x(MOVED(P("BlendMode", "1")), 0, 6);
    assert_x(MOVED(P("BlendMode", "2")), 0, 3);
    assert_x(MOVED(P("Mute", "1")), 0, 2);
}

static void assert_x_axis(const char *text, float x, float y, float z) {
    snw_model *model = load_text(text, NULL);
    assert_near(column_at(model, "Box", 0, 0), x, y, z);
    snw_model_destroy(model);
}

static void layers_accumulate_rotation_and_scale_either_way(void **state) {
    (void)state;
    assert_x_axis(LAYERED("Lcl Rotation", "d|X", "90", "", P("d|Z", "90")), 0, 0, 1);
    assert_x_axis(LAYERED("Lcl Rotation", "d|X", "90", P("RotationAccumulationMode", "1"), P("d|Z", "90")), 0, 1, 0);
    assert_x_axis(LAYERED("Lcl Scaling", "d|X", "2", P("Weight", "50"), P("d|X", "9")), 6, 0, 0);
    assert_x_axis(LAYERED("Lcl Scaling", "d|X", "2", P("ScaleAccumulationMode", "1"), P("d|X", "9")), 11, 0, 0);
}

static void version_6_takes_start_at_their_own_time(void **state) {
    (void)state;
    static const char text[] =
        "; FBX 6.1.0 project file\nObjects: { Model: \"Model::Box\", \"Null\" {\n"
        "Properties60: { Property: \"Lcl Translation\", \"Lcl Translation\", \"A\",0,0,0 } } }\n"
        "Connections: { Connect: \"OO\", \"Model::Box\", \"Model::Scene\" }\n"
        "Takes: { Take: \"Slide\" { LocalTime: " T1 "," T4 "\nModel: \"Model::Box\" { Channel: \"Transform\" {\n"
        "Channel: \"T\" { Channel: \"X\" { KeyCount: 3\n"
        "Key: " T1 ",0,U,s,400,0,n\n," T2 ",100,C,s," T4 ",300,L } } } } } }";
    assert_x(text, 0.5f, 1);
    assert_x(text, 2.9f, 1);
    assert_x(text, 3, 3);
    assert_prefixes_refused(text, sizeof text - 1);
    assert_allocation_failures_reported(text, sizeof text - 1);
}

static void faults_are_named(void **state) {
    (void)state;
    assert_refused(SLIDER(LINE("0," T1, "1")), SNW_ERROR_DATA, "2 times, but 1 values");
    assert_refused(SLIDER(LINE(T1 ",0", "1,2")), SNW_ERROR_DATA, "key 1 of a curve is earlier");
    assert_refused(SLIDER(LINE("0,1", "0,1") RULE("Post", "R", "-1")), SNW_ERROR_LIMIT, "repeats to more than");
    assert_refused(
        SCENE(NODE(1, "Box", "") OBJECT("AnimationStack", 2, "Long", "", PROPERTIES(P("LocalStop", T4 "000000"))), ""),
        SNW_ERROR_LIMIT, "take \"Long\" lasts 4e+06 seconds");
}

static void a_very_long_take_keeps_its_keys(void **state) {
    (void)state;
    snw_model *model = load_text(
        SCENE(NODE(1, "Box", "") OBJECT("AnimationStack", 10, "Long", "", PROPERTIES(P("LocalStop", T4 "00000")))
                  OBJECT("AnimationLayer", 11, "Base", "", "") OBJECT("AnimationCurveNode", 12, "", "", "")
                      OBJECT("AnimationCurve", 13, "", "", LINE("0," T1 "," T4 "00000", "0,1,3")),
              DRIVE(1, "Lcl Translation", "d|X")),
        "sampled only at its keys and every");
    assert_position(model, "Box", 0.5f, 0.5f, 0, 0);
    assert_position(model, "Box", 200000, 2, 0, 0);
    snw_model_destroy(model);
}

static void motion_before_the_start_gets_a_warning(void **state) {
    (void)state;
    snw_model *model = load_text(SLIDER(LINE("-" T2 ",-" T1 "," T1, "0,0,2")), "keys begin 1 s before it starts");
    assert_position(model, "Box", 0, 1, 0, 0);
    snw_model_destroy(model);
    assert_x(SLIDER(LINE("-" T1 ",0," T1, "1,1,2")), 0, 1);
    assert_x(SLIDER(LINE("-1000," T1, "1,2")), 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_stay_steps),
        cmocka_unit_test(keys_between_frames_are_kept),
        cmocka_unit_test(cubic_tangents_shape_the_curve),
        cmocka_unit_test(curves_extend_past_their_keys),
        cmocka_unit_test(a_fast_turn_goes_the_long_way),
        cmocka_unit_test(an_angle_that_wraps_in_a_capture_goes_the_short_way),
        cmocka_unit_test(layers_blend_by_mode_and_weight),
        cmocka_unit_test(layers_accumulate_rotation_and_scale_either_way),
        cmocka_unit_test(version_6_takes_start_at_their_own_time),
        cmocka_unit_test(a_very_long_take_keeps_its_keys),
        cmocka_unit_test(motion_before_the_start_gets_a_warning),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
