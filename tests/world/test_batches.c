// Modifiers, sockets and bounds in batches of eight, and the calls that pose no more than they must.
#include "world/crowds.h"

#include "world/world.h"

static snw_instance members[CROWD];

static void start_crowd(snw_world_desc desc) {
    desc.max_instances = CROWD;
    stage.world = make_world(desc);
    expect_made(build(), &stage.error);
    for (int32_t i = 0; i < CROWD; i++)
        members[i] = spawn_one(stage.world, stage.graph);
}

static void direct_crowd(int32_t frame) {
    for (int32_t i = 0; i < CROWD; i++)
        direct(stage.world, members[i], i, frame);
    expect_ok(snw_world_update(stage.world, 1.0f / 60));
}

TEST(a_character_has_the_same_bits_in_any_batch_as_alone_on_the_plain_kernels) {
    enum { FRAMES = 45 };
    static picture together[FRAMES], alone;
    begin_performer();
    add_every_modifier();
    static const char *const limbs[] = {"Hips", "Leg", "Shin", "Foot", "Spine", "Arm", "Forearm", "Hand"};
    static const int32_t counts[] = {3, 4};
    add_solver(SNW_MODIFIER_FEET, limbs, .leg_joint_counts = counts, .leg_count = 2, .align = SNW_PARAM("weight"));
    start_crowd((snw_world_desc){0});
    for (int32_t i = 0; i < CROWD; i += 7)
        expect_ok(snw_set_detail(stage.world, members[i], (snw_detail){.skip_modifiers = true}));
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        direct_crowd(frame);
        answer_probes(stage.world);
        draw_picture(stage.world, 0, &together[frame]);
    }

    for (int32_t i = 0; i < CROWD; i++) {
        snw_world *world = make_world((snw_world_desc){.max_instances = 1, .kernels = SNW_KERNELS_PLAIN});
        snw_instance one = spawn_one(world, stage.graph);
        expect_ok(snw_set_detail(world, one, (snw_detail){.skip_modifiers = i % 7 == 0}));
        for (int32_t frame = 0; frame < FRAMES; frame++) {
            direct(world, one, i, frame);
            expect_ok(snw_world_update(world, 1.0f / 60));
            answer_probes(world);
            draw_picture(world, 0, &alone);
            assert_memory_equal(alone.joints[0], together[frame].joints[i], sizeof alone.joints[0]);
            assert_memory_equal(alone.sockets[0], together[frame].sockets[i], sizeof alone.sockets[0]);
            assert_memory_equal(&alone.bounds[0], &together[frame].bounds[i], sizeof(snw_box));
        }
        snw_world_destroy(world);
    }
}

TEST(a_modifier_gives_what_the_call_on_one_pose_does) {
    static const char *const neck[] = {"Spine", "Head"};
    begin_performer();
    add_solver(SNW_MODIFIER_AIM, neck, .max_angle = 0.8f);
    start_crowd((snw_world_desc){0});
    direct_crowd(0);
    static picture drawn;
    draw_picture(stage.world, 0, &drawn);
    snw_pose *pose = snw_pose_create(stage.skeleton, NULL);
    for (int32_t i = 0; i < CROWD; i++) {
        snw_vec3 weight, target;
        snw_matrix joints[BODY_JOINTS];
        expect_ok(snw_get_param(stage.world, members[i], WEIGHT, &weight));
        expect_ok(snw_get_param(stage.world, members[i], TARGET, &target));
        expect_ok(snw_get_animated_pose(stage.world, members[i], pose));
        expect_ok(snw_ik_aim(pose, &(snw_aim){.root = SPINE, .tip = HEAD, .max_angle = 0.8f}, target, weight.x));
        snw_pose_skinning_matrices(pose, joints);
        expect_same_floats(&joints[HEAD], &drawn.joints[i][HEAD], sizeof joints[HEAD]);
    }
    snw_pose_destroy(pose);
}

static void raise_hand(__attribute__((unused)) void *user, __attribute__((unused)) snw_instance one, snw_pose *pose) {
    snw_transform hand = snw_pose_joint(pose, HAND);
    hand.translation.y += 0.2f;
    snw_pose_set_joint(pose, HAND, hand);
}

TEST(a_socket_is_in_the_hand_that_is_drawn_whatever_its_interval_or_time) {
    static picture drawn;
    begin_performer();
    add_every_modifier();
    start_crowd((snw_world_desc){.keep_matrices = true, .hook = raise_hand});
    for (int32_t i = 0; i < CROWD; i++)
        expect_ok(snw_set_detail(stage.world, members[i], (snw_detail){.interval = (uint8_t)(1 + i % 4)}));
    expect_ok(snw_set_hooked(stage.world, members[5], true));
    const snw_layout *layout = snw_world_layout(stage.world);
    assert_int_equal(layout->socket_count, CROWD * SOCKETS);
    assert_int_equal(layout->first_sockets[0], 0);
    for (int32_t frame = 0; frame < 12; frame++) {
        direct_crowd(frame);
        draw_picture(stage.world, 0.1f, &drawn);
        for (int32_t i = 0; i < CROWD; i++) {
            snw_vec3 grip = snw_matrix_point(&drawn.joints[i][HAND], snw_vec3_make(0.9f, 1.5f, 0));
            expect_point(snw_matrix_position(&drawn.sockets[i][0]), grip.x, grip.y, grip.z, 1e-5);
        }
    }
    snw_frame_desc desc = frame_for(&drawn);
    desc.socket_capacity--;
    assert_int_equal(snw_world_evaluate_frame(stage.world, &desc), SNW_ERROR_FULL);
}

TEST(only_an_instance_that_will_be_posed_with_some_weight_has_probes) {
    static picture drawn;
    begin_performer();
    add_every_modifier();
    start_crowd((snw_world_desc){.keep_matrices = true});
    for (int32_t i = 0; i < CROWD; i++)
        expect_ok(snw_set_detail(stage.world, members[i], (snw_detail){.interval = 3}));
    for (int32_t frame = 0; frame < 7; frame++) {
        expect_ok(snw_world_update(stage.world, 0.01f));
        int32_t asked = answer_probes(stage.world);
        draw_picture(stage.world, 0, &drawn);
        assert_int_equal(asked, frame == 0 ? CROWD : CROWD / 3);
        assert_int_equal(snw_world_counters(stage.world)->posed, asked);
    }
    // A game that draws twice for one update may pose any of them.
    draw_picture(stage.world, 0.005f, &drawn);
    expect_ok(snw_set_float(stage.world, members[0], WEIGHT, 0));
    expect_ok(snw_world_update(stage.world, 0.01f));
    assert_int_equal(answer_probes(stage.world), CROWD - 1);
}

TEST(three_questions_pose_once_until_the_instance_changes) {
    begin_performer();
    add_every_modifier();
    start_crowd((snw_world_desc){0});
    direct_crowd(0);
    // The API does not count these. A pose would set it again.
    int32_t *samples = &stage.world->pools[0]->scratch[0].program.sample_count;
    snw_matrix before, again, other;
    expect_ok(snw_get_socket(stage.world, members[0], 0, &before));
    *samples = -1;
    expect_ok(snw_get_socket(stage.world, members[0], 1, &other));
    expect_ok(snw_get_socket(stage.world, members[0], 0, &again));
    assert_int_equal(*samples, -1);
    assert_memory_equal(&before, &again, sizeof before);

    expect_ok(snw_set_vec3(stage.world, members[0], TARGET, snw_vec3_make(0.3f, 1.2f, 0.3f)));
    expect_ok(snw_get_socket(stage.world, members[0], 0, &again));
    assert_true(snw_vec3_distance(snw_matrix_position(&before), snw_matrix_position(&again)) > 0.05f);
}

TEST(many_joints_are_those_of_each_instance_asked_alone) {
    enum { ASKED = 150, JOINTS = 3 };
    static const int32_t joints[JOINTS] = {FOOT, HAND, HIPS};
    static snw_matrix many[ASKED][JOINTS];
    static picture drawn;
    begin_performer();
    add_every_modifier();
    start_crowd((snw_world_desc){.hook = raise_hand, .worker_count = 3, .parallel = run_backward});
    expect_ok(snw_set_hooked(stage.world, members[5], true));
    expect_ok(snw_set_visible(stage.world, members[9], false));
    for (int32_t frame = 0; frame < 12; frame++) {
        draw_picture(stage.world, 0, &drawn);
        direct_crowd(frame);
        answer_probes(stage.world);
    }
    snw_instance asked[ASKED];
    for (int32_t i = 0; i < ASKED; i++)
        asked[i] = members[i * 5 % CROWD];
    expect_ok(snw_get_many_joints(stage.world, asked, ASKED, joints, JOINTS, many[0]));
    for (int32_t i = 0; i < ASKED; i++) {
        snw_matrix own[JOINTS];
        expect_ok(snw_get_joints(stage.world, asked[i], joints, JOINTS, own));
        assert_memory_equal(own, many[i], sizeof own);
    }

    assert_int_equal(snw_get_many_joints(stage.world, asked, 1, &(int32_t){BODY_JOINTS}, 1, many[0]),
                     SNW_ERROR_ARGUMENT);
    expect_ok(snw_kill(stage.world, asked[ASKED - 1]));
    assert_int_equal(snw_get_many_joints(stage.world, asked, ASKED, joints, JOINTS, many[0]), SNW_ERROR_STALE);
}

// A question measures every offset afresh.
static void expect_as_asked(snw_instance instance, const snw_matrix *drawn_hand) {
    snw_matrix joints[BODY_JOINTS];
    snw_pose *pose = snw_pose_create(stage.skeleton, NULL);
    expect_ok(snw_get_animated_pose(stage.world, instance, pose));
    snw_pose_skinning_matrices(pose, joints);
    expect_near(snw_vec3_distance(snw_matrix_position(&joints[HAND]), snw_matrix_position(drawn_hand)), 0, 1e-6);
    snw_pose_destroy(pose);
}

TEST(an_inertial_fade_samples_only_its_target_however_often_it_is_interrupted) {
    begin_performer();
    start();
    run(0.2f);
    for (int interruptions = 0; interruptions < 12; interruptions++) {
        // From the fourth on, the stack is full. Each then starts a hurry, and its fade begins when that ends.
        bool hurries = interruptions >= 3;
        int32_t measuring_frames = 0;
        int32_t extra_samples = 0;
        trigger("go");
        for (int frame = 0; frame < 8; frame++) {
            run(0.02f);
            int32_t samples = snw_world_counters(stage.world)->clips_sampled;
            if (!hurries)
                assert_int_equal(samples, frame == 0 ? 5 : 1);
            measuring_frames += samples > 1;
            extra_samples += samples - 1;
            expect_as_asked(stage.hero, &stage.joints[HAND]);
        }
        assert_true(measuring_frames <= (hurries ? 2 : 1));
        assert_true(extra_samples <= (hurries ? 12 : 4)); // fewer where an earlier offset happens to be the same
    }
}

TEST(a_full_shelf_gives_an_interrupting_fade_the_place_of_the_one_below) {
    enum { HEROES = 4 }; // as many offsets as a shelf of a large pool has
    static picture drawn;
    begin_performer();
    stage.world = make_world((snw_world_desc){.max_instances = 1024});
    expect_made(build(), &stage.error);
    for (int32_t i = 0; i < HEROES; i++) {
        members[i] = spawn_one(stage.world, stage.graph);
        expect_ok(snw_seek(stage.world, members[i], SNW_ALL_LAYERS, 0.03f * (float)i));
    }
    for (int frame = 0; frame < 12; frame++) {
        for (int32_t i = 0; i < HEROES && frame % 4 == 1; i++)
            expect_ok(snw_trigger(stage.world, members[i], GO));
        expect_ok(snw_world_update(stage.world, 0.02f));
        draw_picture(stage.world, 0, &drawn);
        for (int32_t i = 0; i < HEROES; i++)
            expect_as_asked(members[i], &drawn.joints[i][HAND]);
        if (frame % 4 == 0)
            assert_int_equal(snw_world_counters(stage.world)->clips_sampled, HEROES);
    }
}

TEST(an_inertial_fade_that_only_code_asks_for_is_kept_too) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "here", .clip = "x");
    add_node(base, .name = "there", .clip = "z");
    start();
    run(0.2f);
    expect_ok(snw_play_state(stage.world, stage.hero, 1, SNW_DESC(snw_play_desc, .fade = 0.5f, .is_inertial = true)));
    run(0.02f);
    assert_int_equal(snw_world_counters(stage.world)->clips_sampled, 5);
    run(0.02f);
    assert_int_equal(snw_world_counters(stage.world)->clips_sampled, 1);
}

TEST(offsets_that_find_no_room_or_are_lost_come_out_the_same) {
    static picture warm, cold;
    static snapshot kept;
    begin_performer();
    start_crowd((snw_world_desc){0});
    for (int32_t frame = 0; frame < 60; frame++) {
        direct_crowd(frame);
        draw_picture(stage.world, 0, &warm);
        take_snapshot(stage.world, &kept);
        snw_world *fresh = make_world((snw_world_desc){.max_instances = CROWD});
        expect_ok(snw_world_register(fresh, stage.graph, 0, NULL));
        expect_restored(fresh, &kept);
        draw_picture(fresh, 0, &cold);
        assert_memory_equal(&warm, &cold, sizeof warm);
        snw_world_destroy(fresh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_has_the_same_bits_in_any_batch_as_alone_on_the_plain_kernels),
        cmocka_unit_test(a_modifier_gives_what_the_call_on_one_pose_does),
        cmocka_unit_test(a_socket_is_in_the_hand_that_is_drawn_whatever_its_interval_or_time),
        cmocka_unit_test(only_an_instance_that_will_be_posed_with_some_weight_has_probes),
        cmocka_unit_test(three_questions_pose_once_until_the_instance_changes),
        cmocka_unit_test(many_joints_are_those_of_each_instance_asked_alone),
        cmocka_unit_test(an_inertial_fade_samples_only_its_target_however_often_it_is_interrupted),
        cmocka_unit_test(an_inertial_fade_that_only_code_asks_for_is_kept_too),
        cmocka_unit_test(a_full_shelf_gives_an_interrupting_fade_the_place_of_the_one_below),
        cmocka_unit_test(offsets_that_find_no_room_or_are_lost_come_out_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
