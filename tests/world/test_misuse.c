// Each refusal of a frame's call reaches the world's callback, with the call's name and the cause.
#include "world/worlds.h"

#include "support/stage.h"

#include <math.h>

static snw_error heard;
static int32_t times_heard;

static void hear(void *user, const snw_error *error) {
    assert_true(user == &heard);
    heard = *error;
    times_heard++;
}

static void expect_heard(snw_status returned, snw_status status, const char *part) {
    assert_int_equal(returned, status);
    assert_int_equal(times_heard, 1);
    assert_int_equal(heard.status, status);
    expect_text(heard.message, part);
    times_heard = 0;
}

enum { SPEED, JUMP };

static snw_world *start_listening(void) {
    begin_graph();
    add_param(.name = "speed");
    add_param(.name = "jump", .type = SNW_PARAM_TRIGGER);
    add_node(add_layer(.name = "base"), .name = "x", .clip = "x");
    expect_made(build(), &stage.error);
    stage.world = make_world((snw_world_desc){.on_misuse = hear, .misuse_user = &heard});
    stage.hero = spawn_one(stage.world, stage.graph);
    times_heard = 0;
    return stage.world;
}

TEST(a_wrong_argument_is_named) {
    snw_world *world = start_listening();
    const snw_instance hero = stage.hero;
    const snw_status wrong = SNW_ERROR_ARGUMENT;
    snw_matrix matrices[BODY_JOINTS];
    snw_machine_status status;
    expect_heard(snw_set_float(world, hero, JUMP, 1), wrong,
                 "snw_set_float: parameter \"jump\" is a trigger, not a float");
    expect_heard(snw_set_float(world, hero, SPEED, NAN), wrong, "\"speed\" is NaN");
    expect_heard(snw_trigger(world, hero, SNW_NONE), wrong, "snw_trigger: the parameter is SNW_NONE");
    expect_heard(snw_set_many(world, JUMP, 1, &hero, 0, &(float){1}, 0), wrong, "snw_set_many: parameter \"jump\"");
    expect_heard(snw_play(world, hero, 1, 0), wrong, "snw_play: there is no state 1");
    expect_heard(snw_queue(world, hero, 0, -1), wrong, "snw_queue: `fade` is -1");
    expect_heard(snw_set_speed(world, hero, 0, INFINITY), wrong, "snw_set_speed: `speed`");
    expect_heard(snw_seek(world, hero, -2, 0), wrong, "snw_seek: there is no layer -2");
    expect_heard(snw_get_layer(world, hero, SNW_NONE, &status), wrong, "snw_get_layer: the layer is SNW_NONE");
    expect_heard(snw_get_joints(world, hero, &(int32_t){99}, 1, matrices), wrong, "there is no joint 99");
    expect_heard(snw_get_socket(world, hero, SNW_NONE, matrices), wrong, "snw_get_socket: the socket is SNW_NONE");
    expect_heard(snw_set_hooked(world, hero, true), wrong, "without a `hook`");
    expect_heard(snw_set_placement(world, hero, NULL), wrong, "snw_set_placement");
    expect_heard(snw_set_priority(world, hero, -1), wrong, "`priority` is -1");
    expect_heard(snw_set_detail(world, hero, (snw_detail){.joint_level = 9}), wrong, "`joint_level` is 9");
    expect_heard(snw_world_apply_budget(world, &(snw_tier){.count = -1}, 1), wrong, "tier 0");
    expect_heard(snw_world_update(world, -1), wrong, "snw_world_update: `dt` is -1");
    expect_heard(snw_world_evaluate_frame(world, &(snw_frame_desc){0}), wrong, "size");
    expect_heard(snw_world_evaluate(world, matrices, 3), SNW_ERROR_FULL, "room for 3 matrices, but the layout has 10");
}

TEST(a_stale_handle_is_named_but_asking_whether_it_is_stale_is_no_misuse) {
    snw_world *world = start_listening();
    expect_ok(snw_kill(world, stage.hero));
    assert_null(snw_get_graph(world, stage.hero));
    assert_int_equal(snw_get_index(world, stage.hero), SNW_NONE);
    expect_heard(snw_kill(world, stage.hero), SNW_ERROR_STALE, "snw_kill: the instance has been killed");
    expect_heard(snw_set_visible(world, (snw_instance){0}, true), SNW_ERROR_STALE, "the handle is zero");
    assert_int_equal(snw_snapshot(world, stage.hero, NULL, 0), 0);
    expect_text(heard.message, "snw_snapshot");
}

TEST(a_misspelt_layer_is_told_and_all_layers_are_not) {
    snw_world *world = start_listening();
    expect_ok(snw_set_speed(world, stage.hero, SNW_ALL_LAYERS, 2));
    expect_ok(snw_seek(world, stage.hero, SNW_ALL_LAYERS, 0.25f));
    expect_point(run(0.125f), 0.5f, 0, 0, CLOSE);
    assert_int_equal(times_heard, 0);

    int32_t misspelt = snw_graph_find_layer(stage.graph, "bsae");
    expect_heard(snw_set_speed(world, stage.hero, misspelt, 1), SNW_OK, "taken as all layers");
    expect_heard(snw_seek(world, stage.hero, misspelt, 0), SNW_OK, "snw_seek");
    expect_point(run(0.125f), 0.125f, 0, 0, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_argument_is_named),
        cmocka_unit_test(a_stale_handle_is_named_but_asking_whether_it_is_stale_is_no_misuse),
        cmocka_unit_test(a_misspelt_layer_is_told_and_all_layers_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
