// Text that earlier releases read must keep its meaning. Packs, saved states and scripts have their own tests.
#include "fixtures/fixtures.h"
#include "support/support.h"

#include "sinew/io.h"

static snw_error error;

TEST(the_version_1_xml_clip_opens) {
    snw_model *model = expect_made(snw_model_load(FIXTURE("hop-v1.xml"), NULL, &error), &error);
    const snw_clip *clip = snw_model_find_clip(model, "hop");
    assert_non_null(clip);
    const snw_clip_info *info = snw_clip_data(clip);
    expect_near(info->duration, 1, 0);
    expect_near(info->loop_start, 0.5, 0);
    assert_true(info->event_count == 1 && info->marker_count == 1);
    assert_string_equal(info->events[0].name, "airborne");
    assert_true(info->events[0].time == 0.625f && info->events[0].duration == 0.25f && info->markers[0].time == 0.75f);

    snw_pose *pose = expect_made(snw_pose_create(info->skeleton, &error), &error);
    int32_t hips = snw_skeleton_find_joint(info->skeleton, "Hips");
    expect_ok(snw_clip_sample(clip, 0.25f, pose));
    expect_point(position_of(pose, hips), 0, 0.75f, 0, 1e-3);
    expect_ok(snw_clip_sample(clip, 0.75f, pose));
    expect_point(position_of(pose, hips), 0, 2, 0, 1e-3);
    snw_transform head = snw_pose_joint(pose, snw_skeleton_find_joint(info->skeleton, "Head"));
    expect_point(head.scale, 1, 2, 1, 2e-3);
    expect_near(fabsf(snw_quat_dot(head.rotation, snw_quat_make(0, 0.6f, 0, 0.8f))), 1, 1e-5);
    snw_pose_destroy(pose);
    snw_model_destroy(model);
}

TEST(the_version_1_map_opens) {
    snw_model *model = expect_made(snw_model_load(FIXTURE("busy-v1.snw"), NULL, &error), &error);
    char *map = expect_made(snw_text_load(FIXTURE("stiff-v1.map"), NULL, &error), &error);
    const snw_skeleton *rig = snw_model_data(model)->skeleton;
    snw_retargeter *retargeter = snw_retargeter_create(rig, rig, SNW_DESC(snw_retarget_desc, .map = map), &error);
    expect_made(retargeter, &error);
    assert_int_equal(snw_retargeter_role(retargeter, "hips").target, snw_skeleton_find_joint(rig, "Hips"));
    assert_int_equal(snw_retargeter_role(retargeter, "left_toes").target, SNW_NONE);
    assert_int_not_equal(snw_retargeter_role(retargeter, "right_toes").target, SNW_NONE);
    expect_text(snw_retargeter_map(retargeter), "joint: Head -> Spine1");
    snw_retargeter_destroy(retargeter);
    snw_text_destroy(map, NULL);
    snw_model_destroy(model);
}

typedef struct hero {
    snw_graph *graph;
    snw_world *world;
    snw_instance one;
} hero;

// Returns how far the root went.
static snw_vec3 advance(const hero *h, float seconds, const char *state) {
    snw_machine_status status;
    snw_motion motion;
    expect_ok(snw_world_update(h->world, seconds));
    expect_ok(snw_get_layer(h->world, h->one, 0, &status));
    assert_int_equal(status.state, snw_graph_find_state(h->graph, "base", state));
    expect_ok(snw_get_root_motion(h->world, h->one, &motion));
    return motion.translation;
}

static void set(const hero *h, const char *param, float value) {
    expect_ok(snw_set_float(h->world, h->one, snw_graph_find_param(h->graph, param), value));
}

static float time_of_event(const hero *h, const char *name, snw_event_kind kind) {
    int32_t count;
    const snw_event *events = snw_world_events(h->world, &count, NULL);
    for (int32_t i = 0; i < count; i++)
        if (events[i].kind == kind && strcmp(events[i].name, name) == 0)
            return events[i].time;
    return -1;
}

TEST(the_version_1_graph_opens) {
    hero h = {.graph = expect_made(snw_graph_load(FIXTURE("hero-v1.json"), NULL, &error), &error)};
    h.world = expect_made(snw_world_create(NULL, &error), &error);
    h.one = snw_spawn(h.world, h.graph, &error);
    const snw_graph_info *info = snw_graph_data(h.graph);
    assert_true(info->param_count == 6 && info->layer_count == 3 && info->state_count == 9);
    expect_near(snw_clip_data(snw_model_find_clip(info->model, "wave"))->duration, 1, 1e-6);
    expect_point(advance(&h, 1, "move"), 0, 0, 1.3f, 0.01);

    snw_matrix matrix;
    int32_t hand = snw_skeleton_find_joint(snw_model_data(info->model)->skeleton, "LeftHand");
    set(&h, "reach", 1);
    advance(&h, 0, "move");
    expect_ok(snw_get_joints(h.world, h.one, &hand, 1, &matrix));
    expect_point(snw_matrix_position(&matrix), 0.3f, 1.2f, 0.3f, 1e-3);

    expect_ok(snw_trigger(h.world, h.one, snw_graph_find_param(h.graph, "jump")));
    advance(&h, 0.75f, "hop");
    expect_ok(snw_get_socket(h.world, h.one, snw_graph_find_socket(h.graph, "belt"), &matrix));
    expect_point(snw_matrix_position(&matrix), 0, 1.875f, 0, 1e-3);
    expect_point(snw_matrix_column(&matrix, 0), -1, 0, 0, 1e-3);
    advance(&h, 1, "move");
    expect_near(time_of_event(&h, "move", SNW_EVENT_ENTERED), 0.25, 1e-5);

    expect_ok(snw_set_bool(h.world, h.one, snw_graph_find_param(h.graph, "armed"), true));
    set(&h, "side", 1);
    advance(&h, 0.75f, "strafe");
    expect_near(time_of_event(&h, "greeting", SNW_EVENT_BEGIN), 0.125, 1e-5);
    expect_near(time_of_event(&h, "greeting", SNW_EVENT_END), 0.375, 1e-5);
    set(&h, "side", -1);
    expect_point(advance(&h, 0.75f, "action"), 0, 1.5f, 0, 1e-3);
    snw_world_destroy(h.world);
    snw_graph_destroy(h.graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_1_xml_clip_opens),
        cmocka_unit_test(the_version_1_map_opens),
        cmocka_unit_test(the_version_1_graph_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
