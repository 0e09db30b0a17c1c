// What a world keeps about an instance besides its bytes: matrices, history, placement, group and priority. Each must
// last as long as it is true, and no longer.
#include "worlds.h"

#include "support/random_graphs.h"

static snw_error error;
static const snw_detail seldom_posed = {.interval = 200};

typedef struct scene {
    snw_graph *graph;
    snw_world *world;
    snw_instance one;
} scene;

static void leave_pose(__attribute__((unused)) void *user, __attribute__((unused)) snw_instance instance,
                       __attribute__((unused)) snw_pose *pose) {
}

// Its one instance is a quarter of a second into its slide, and has not been drawn.
static scene start_scene(slider recipe) {
    scene s = {.graph = make_slider(recipe)};
    s.world = make_world((snw_world_desc){.max_instances = 4, .keep_matrices = true, .hook = leave_pose});
    s.one = spawn_sliding(s.world, s.graph);
    expect_ok(snw_world_update(s.world, 0.25f));
    return s;
}

static void end_scene(scene *s) {
    snw_world_destroy(s->world);
    snw_graph_destroy(s->graph);
}

static void reload(scene *s, slider recipe) {
    snw_graph *fresh = make_slider(recipe);
    expect_ok(snw_world_replace_graph(s->world, s->graph, fresh, &error));
    snw_graph_destroy(s->graph);
    s->graph = fresh;
}

// How far the hips have moved from rest, in the joint buffer and in the previous one.
typedef struct drawing {
    snw_vec3 now, before;
} drawing;

static drawing draw(const scene *s) {
    snw_matrix joints[BODY_JOINTS];
    snw_matrix previous[BODY_JOINTS];
    expect_ok(snw_world_evaluate_frame(s->world, SNW_DESC(snw_frame_desc, .joints = joints, .previous_joints = previous,
                                                          .joint_capacity = BODY_JOINTS)));
    return (drawing){.now = snw_matrix_position(&joints[HIPS]), .before = snw_matrix_position(&previous[HIPS])};
}

// The instance is drawn at 0.5, and would stay so for a long while.
static void hold_later_pose(const scene *s) {
    expect_ok(snw_set_detail(s->world, s->one, seldom_posed));
    expect_ok(snw_world_update(s->world, 0.25f));
    draw(s);
    expect_ok(snw_world_update(s->world, 0.25f));
    expect_near(draw(s).now.x, 0.5, 1e-3);
}

TEST(a_restored_instance_is_posed_at_once_whatever_its_interval) {
    static snapshot kept;
    scene s = start_scene((slider){.reach = 1});
    kept.size = snw_snapshot(s.world, s.one, kept.bytes, sizeof kept.bytes);
    hold_later_pose(&s);
    expect_ok(snw_restore(s.world, s.one, kept.bytes, kept.size, &error));
    expect_near(draw(&s).now.x, 0.25, 1e-3);
    end_scene(&s);
}

TEST(a_restored_world_is_posed_at_once_whatever_its_intervals) {
    static snapshot kept;
    scene s = start_scene((slider){.reach = 1});
    take_snapshot(s.world, &kept);
    hold_later_pose(&s);
    expect_restored(s.world, &kept);
    drawing drawn = draw(&s);
    expect_near(drawn.now.x, 0.25, 1e-3);
    expect_near(drawn.before.x, 0.5, 1e-3);
    end_scene(&s);
}

TEST(an_instance_that_restores_put_to_sleep_and_wake_has_no_previous_matrices) {
    static snapshot awake, asleep;
    scene s = start_scene((slider){.reach = 1});
    take_snapshot(s.world, &awake);
    expect_ok(snw_set_asleep(s.world, s.one, true));
    take_snapshot(s.world, &asleep);
    expect_ok(snw_set_asleep(s.world, s.one, false));
    hold_later_pose(&s);
    expect_restored(s.world, &asleep);
    expect_restored(s.world, &awake);
    expect_near(draw(&s).before.x, 0.25, 1e-3);
    end_scene(&s);
}

TEST(a_reloaded_instance_is_posed_at_once_and_has_no_previous_matrices) {
    scene s = start_scene((slider){.reach = 1});
    hold_later_pose(&s);
    reload(&s, (slider){.reach = 2});
    drawing drawn = draw(&s);
    expect_near(drawn.now.x, 1.5, 1e-3);
    expect_near(drawn.before.x, 1.5, 1e-3);
    end_scene(&s);
}

static int32_t count_steps(const snw_world *world) {
    int32_t count;
    const snw_event *events = snw_world_events(world, &count, NULL);
    int32_t steps = 0;
    for (int32_t i = 0; i < count; i++)
        steps += strcmp(events[i].name, "step") == 0;
    return steps;
}

TEST(a_reload_drops_the_old_graphs_events) {
    scene s = start_scene((slider){.steps = 2});
    assert_int_equal(count_steps(s.world), 1);
    reload(&s, (slider){.steps = 2});
    assert_int_equal(count_steps(s.world), 0);
    end_scene(&s);
}

static snw_ground_probe *only_probe(const scene *s) {
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(s->world, &count, NULL);
    assert_int_equal(count, 1);
    return probes;
}

TEST(a_reload_keeps_the_placement) {
    scene s = start_scene((slider){.has_modifiers = true});
    float at_origin = only_probe(&s)->origin.x;
    snw_matrix place = snw_matrix_from_transform((snw_transform){{10, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    expect_ok(snw_set_placement(s.world, s.one, &place));
    reload(&s, (slider){.has_modifiers = true});
    expect_near(only_probe(&s)->origin.x, at_origin + 10, 1e-3);
    end_scene(&s);
}

TEST(an_instance_that_skips_its_modifiers_has_probes_of_no_length) {
    scene s = start_scene((slider){.has_modifiers = true});
    assert_true(only_probe(&s)->length > 0);
    expect_ok(snw_set_detail(s.world, s.one, (snw_detail){.skip_modifiers = true}));
    expect_near(only_probe(&s)->length, 0, 0);
    end_scene(&s);
}

// How far the ground lowers or lifts the hips, if the answer is given before the last update or after it.
static float hips_height_over_a_pit(bool is_answer_stale) {
    scene s = start_scene((slider){.has_modifiers = true});
    snw_ground_probe *probe = only_probe(&s);
    probe->hit = true;
    probe->point = snw_vec3_make(probe->origin.x, -0.2f, probe->origin.z);
    probe->normal = snw_vec3_make(0, 1, 0);
    if (is_answer_stale)
        expect_ok(snw_world_update(s.world, 0.1f));
    float height = draw(&s).now.y;
    end_scene(&s);
    return height;
}

TEST(answers_to_probes_last_only_until_the_next_update) {
    assert_true(hips_height_over_a_pit(false) < -0.05f);
    expect_near(hips_height_over_a_pit(true), 0, 1e-3);
}

// How far the spring holds the hand from where the clip has it.
static float hand_lag(const scene *s) {
    snw_pose *pose = snw_pose_create(snw_model_data(snw_graph_data(s->graph)->model)->skeleton, NULL);
    expect_ok(snw_get_animated_pose(s->world, s->one, pose));
    snw_vec3 animated = position_of(pose, HAND);
    expect_ok(snw_get_pose(s->world, s->one, pose));
    snw_vec3 drawn = position_of(pose, HAND);
    snw_pose_destroy(pose);
    return snw_vec3_length(snw_vec3_sub(drawn, animated));
}

// It carries the instance across the line of its arm.
static scene start_swinging(void) {
    scene s = start_scene((slider){.has_modifiers = true});
    for (int frame = 0; frame < 4; frame++) {
        snw_transform place = {{0, 0, 0.05f * (float)frame}, {0, 0, 0, 1}, {1, 1, 1}};
        snw_matrix matrix = snw_matrix_from_transform(place);
        expect_ok(snw_set_placement(s.world, s.one, &matrix));
        expect_ok(snw_world_update(s.world, 0.02f));
        draw(&s);
    }
    assert_true(hand_lag(&s) > 0.02f);
    return s;
}

TEST(resetting_history_puts_a_spring_at_rest) {
    scene s = start_swinging();
    expect_ok(snw_reset_history(s.world, s.one));
    expect_near(hand_lag(&s), 0, 1e-3);
    end_scene(&s);
}

TEST(modifiers_that_were_skipped_resume_at_rest) {
    scene s = start_swinging();
    expect_ok(snw_set_detail(s.world, s.one, (snw_detail){.skip_modifiers = true}));
    expect_ok(snw_set_detail(s.world, s.one, (snw_detail){0}));
    expect_near(hand_lag(&s), 0, 1e-3);
    end_scene(&s);
}

TEST(a_hooked_instance_is_posed_with_all_its_joints) {
    scene s = start_scene((slider){0});
    expect_ok(snw_set_detail(s.world, s.one, (snw_detail){.joint_level = 2}));
    draw(&s);
    assert_int_equal(snw_world_counters(s.world)->reduced, 1);
    expect_ok(snw_set_hooked(s.world, s.one, true));
    draw(&s);
    assert_int_equal(snw_world_counters(s.world)->reduced, 0);
    end_scene(&s);
}

TEST(a_new_instance_does_not_inherit_the_group_of_a_killed_one) {
    scene s = start_scene((slider){0});
    expect_ok(snw_set_group(s.world, s.one, 7));
    expect_ok(snw_kill(s.world, s.one));
    snw_instance next = spawn_one(s.world, s.graph);
    snw_world_set_group_asleep(s.world, 7, true);
    assert_int_equal(snw_get_index(s.world, next), 0);
    snw_world_set_group_asleep(s.world, 0, true);
    assert_int_equal(snw_get_index(s.world, next), SNW_NONE);
    end_scene(&s);
}

TEST(a_priority_of_negative_zero_is_the_lowest) {
    scene s = start_scene((slider){0});
    snw_instance other = spawn_one(s.world, s.graph);
    expect_ok(snw_set_priority(s.world, s.one, -0.0f));
    const snw_tier tiers[] = {{.count = 1}, {.detail.joint_level = 2}};
    expect_ok(snw_world_apply_budget(s.world, tiers, COUNT(tiers)));
    snw_detail detail;
    expect_ok(snw_get_detail(s.world, s.one, &detail));
    assert_int_equal(detail.joint_level, 2);
    expect_ok(snw_get_detail(s.world, other, &detail));
    assert_int_equal(detail.joint_level, 0);
    end_scene(&s);
}

TEST(a_sleeping_instance_has_no_root_motion) {
    snw_model *model = make_random_graph_model(); // whose first clip goes a metre a second
    snw_graph *graph = expect_made(snw_graph_from_model(model, NULL, &error), &error);
    snw_world *world = make_world((snw_world_desc){.max_instances = 1});
    snw_instance one = spawn_one(world, graph);
    snw_motion motion;
    expect_ok(snw_world_update(world, 0.25f));
    expect_ok(snw_get_root_motion(world, one, &motion));
    expect_point(motion.translation, 0, 0, 0.25f, 1e-3);
    expect_ok(snw_set_asleep(world, one, true));
    expect_ok(snw_world_update(world, 0.25f));
    expect_ok(snw_get_root_motion(world, one, &motion));
    expect_point(motion.translation, 0, 0, 0, 0);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_instance_is_posed_at_once_whatever_its_interval),
        cmocka_unit_test(a_restored_world_is_posed_at_once_whatever_its_intervals),
        cmocka_unit_test(an_instance_that_restores_put_to_sleep_and_wake_has_no_previous_matrices),
        cmocka_unit_test(a_reloaded_instance_is_posed_at_once_and_has_no_previous_matrices),
        cmocka_unit_test(a_reload_drops_the_old_graphs_events),
        cmocka_unit_test(a_reload_keeps_the_placement),
        cmocka_unit_test(an_instance_that_skips_its_modifiers_has_probes_of_no_length),
        cmocka_unit_test(answers_to_probes_last_only_until_the_next_update),
        cmocka_unit_test(resetting_history_puts_a_spring_at_rest),
        cmocka_unit_test(modifiers_that_were_skipped_resume_at_rest),
        cmocka_unit_test(a_hooked_instance_is_posed_with_all_its_joints),
        cmocka_unit_test(a_new_instance_does_not_inherit_the_group_of_a_killed_one),
        cmocka_unit_test(a_priority_of_negative_zero_is_the_lowest),
        cmocka_unit_test(a_sleeping_instance_has_no_root_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
