#include "io/fbx/fbx_text.h"

#define TIP NODE(2, "Tip", P("Lcl Translation", "1,0,0"))

static void assert_tip(const char *text, float x, float y, float z) {
    snw_model *model = load_text(text, NULL);
    assert_position(model, "Tip", 0, x, y, z);
    snw_model_destroy(model);
}

#define ARM(properties) SCENE(NODE(1, "Arm", properties) TIP, LINK(2, 1))

static void rotation_orders_turn_about_their_first_axis_first(void **state) {
    (void)state;
#define TURNED(order) ARM(P("RotationOrder", order) P("Lcl Rotation", "90,90,90"))
    assert_tip(TURNED("0"), 0, 0, -1);
    assert_tip(TURNED("1"), 0, 1, 0);
    assert_tip(TURNED("2"), 0, 1, 0);
    assert_tip(TURNED("3"), -1, 0, 0);
    assert_tip(TURNED("4"), 1, 0, 0);
    assert_tip(TURNED("5"), 0, 0, 1);
}

static void pre_and_post_rotation_surround_the_rotation(void **state) {
    (void)state;
#define AROUND P("PreRotation", "90,0,0") P("Lcl Rotation", "0,0,90") P("PostRotation", "0,0,180")
    assert_tip(ARM(AROUND), 0, 0, -1);
    assert_tip(ARM(AROUND P("RotationActive", "0")), 0, 1, 0);
    assert_tip(ARM(P("PostRotation", "0,0,90")), 0, -1, 0);
}

static void pivots_and_offsets_move_the_node(void **state) {
    (void)state;
    assert_tip(ARM(P("RotationPivot", "2,0,0") P("Lcl Rotation", "0,0,90") P("RotationOffset", "0,0,5")), 2, -1, 5);
    assert_tip(ARM(P("ScalingPivot", "2,0,0") P("Lcl Scaling", "3,3,3") P("ScalingOffset", "0,4,0")), -1, 4, 0);
}

static void inherit_modes_differ_under_an_uneven_scale(void **state) {
    (void)state;
#define CHAIN(mode)                                                                                                 \
    SCENE(NODE(3, "Root", P("Lcl Scaling", "2,3,1"))                                                                \
              TIP NODE(1, "Arm", P("InheritType", mode) P("Lcl Translation", "1,0,0") P("Lcl Rotation", "0,0,90")), \
          LINK(1, 3) LINK(2, 1))
    assert_tip(CHAIN("0"), 2, 2, 0);
    assert_tip(CHAIN("1"), 2, 3, 0);
    assert_tip(CHAIN("2"), 2, 1, 0);
}

static void an_even_scale_is_undone_without_a_helper(void **state) {
    (void)state;
    snw_model *model = load_text(SCENE(NODE(3, "Root", P("Lcl Scaling", "2,2,2"))
                                           TIP NODE(1, "Arm", P("InheritType", "2") P("Lcl Translation", "1,0,0")),
                                       LINK(1, 3) LINK(2, 1)),
                                 NULL);
    assert_int_equal(snw_skeleton_data(snw_model_data(model)->skeleton)->joint_count, 3);
    assert_position(model, "Tip", 0, 3, 0, 0);
    snw_model_destroy(model);
}

static void an_animated_scale_is_undone_at_every_time(void **state) {
    (void)state;
    static const char text[] =
        SCENE(NODE(3, "Root", "") TIP NODE(1, "Arm", P("InheritType", "2") P("Lcl Translation", "1,0,0"))
                  TAKE(LINE("0," T4, "1,5")),
              LINK(1, 3) LINK(2, 1) DRIVE(3, "Lcl Scaling", "d|X"));
    snw_model *model = load_text(text, NULL);
    assert_near(column_at(model, "Root", 1.01f, 0), 2.01f, 0, 0);
    assert_position(model, "Tip", 1.01f, 3.01f, 0, 0);
    snw_model_destroy(model);
    assert_allocation_failures_reported(text, sizeof text - 1);
}

static void units_and_axes_are_converted(void **state) {
    (void)state;
    assert_tip(FILE_WITH(PROPERTIES(P("UpAxis", "2") P("FrontAxis", "1") P("FrontAxisSign", "-1")),
                         NODE(1, "Tip", P("Lcl Translation", "100,200,300")), ""),
               1, 3, -2);
}

static void templates_supply_missing_properties(void **state) {
    (void)state;
    assert_tip(SCENE(NODE(1, "Arm", "") TIP,
                     LINK(2, 1)) "Definitions: { ObjectType: \"Model\" {"
                                 "PropertyTemplate: \"FbxNode\" {" PROPERTIES(P("Lcl Translation", "0,7,0")) "}}}",
               1, 7, 0);
}

static void faults_are_named(void **state) {
    (void)state;
    assert_refused(SCENE(NODE(1, "Arm", "") TIP, LINK(2, 1) LINK(1, 2)), SNW_ERROR_DATA, "\"Arm\" form a cycle");
    assert_refused(ARM(P("Lcl Scaling", "nan,1,1")), SNW_ERROR_DATA, "file:9: Lcl Scaling of \"Arm\"");
    snw_model_destroy(
        load_text(SCENE(TIP OBJECT("Constraint", 5, "Aim", "Aim", ""), ""), "constraints are not supported"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotation_orders_turn_about_their_first_axis_first),
        cmocka_unit_test(pre_and_post_rotation_surround_the_rotation),
        cmocka_unit_test(pivots_and_offsets_move_the_node),
        cmocka_unit_test(inherit_modes_differ_under_an_uneven_scale),
        cmocka_unit_test(an_even_scale_is_undone_without_a_helper),
        cmocka_unit_test(an_animated_scale_is_undone_at_every_time),
        cmocka_unit_test(units_and_axes_are_converted),
        cmocka_unit_test(templates_supply_missing_properties),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
