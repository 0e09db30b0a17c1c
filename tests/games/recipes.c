// Runs the code of docs/recipes.md on its graphs, in the folder of the third-person example's files.
#include "support/support.h"

#include "recipes.inc"

#define DT (1 / 60.0f)

typedef struct scene {
    snw_world *world;
    snw_graph *graph;
    snw_instance fighter;
} scene;

static snw_graph *load(const char *file) {
    snw_error error;
    return expect_made(snw_graph_load(file, NULL, &error), &error);
}

static scene open_scene(const char *file) {
    snw_error error;
    scene s = {.world = expect_made(snw_world_create(SNW_DESC(snw_world_desc, .max_follows = 1), &error), &error),
               .graph = load(file)};
    s.fighter = snw_spawn(s.world, s.graph, &error);
    return s;
}

static void close_scene(const scene *s) {
    snw_world_destroy(s->world);
    snw_graph_destroy(s->graph);
}

// Returns the damage dealt.
static float run(const scene *s, int32_t ticks) {
    float damage = 0;
    for (int32_t tick = 0; tick < ticks; tick++) {
        expect_ok(snw_world_update(s->world, DT));
        damage += damage_dealt(s->world, s->fighter, snw_id_of("hit"));
    }
    return damage;
}

static float press(const scene *s, const char *trigger, int32_t ticks) {
    expect_ok(snw_trigger(s->world, s->fighter, snw_graph_find_param(s->graph, trigger)));
    return run(s, ticks);
}

static int32_t find_joint(const scene *s, const char *name) {
    return snw_skeleton_find_joint(snw_model_data(snw_graph_data(s->graph)->model)->skeleton, name);
}

static snw_matrix joint_matrix(const scene *s, const char *name) {
    int32_t joint = find_joint(s, name);
    snw_matrix model;
    expect_ok(snw_get_joints(s->world, s->fighter, &joint, 1, &model));
    return model;
}

static snw_vec3 facing(const scene *s, const char *joint) {
    snw_matrix model = joint_matrix(s, joint);
    return snw_matrix_vector(&model, snw_vec3_make(0, 0, 1));
}

static snw_shot_status gesture(const scene *s) {
    snw_shot_status shot;
    expect_ok(snw_get_shot(s->world, s->fighter, snw_graph_find_slot(s->graph, "gesture"), &shot));
    return shot;
}

TEST(an_early_press_continues_the_combo_and_a_cancelled_blow_is_harmless) {
    scene s = open_scene("combo.json");
    expect_near(press(&s, "attack", 18), 0, 0);
    expect_near(press(&s, "attack", 100), 10 + 25, 0);
    expect_near(press(&s, "attack", 18), 0, 0);
    expect_near(press(&s, "parry", 60), 0, 0);
    close_scene(&s);
}

TEST(the_maul_has_its_own_damage_and_grip) {
    scene s = open_scene("weapons.json");
    for (int is_maul = 1; is_maul >= 0; is_maul--) {
        float grip;
        equip(s.world, s.fighter, is_maul);
        expect_near(press(&s, "attack", 90), is_maul ? 30 : 10, 0);
        expect_ok(snw_get_curve(s.world, s.fighter, snw_id_of("grip"), &grip));
        expect_near(grip, is_maul, 1e-6);
    }
    close_scene(&s);
}

TEST(the_head_follows_the_aim) {
    static const snw_vec3 directions[] = {{0.6f, 0, 0.8f}, {-0.6f, 0, 0.8f}, {0, 0.6f, 0.8f}, {0.3f, -0.3f, 0.9f}};
    scene s = open_scene("aiming.json");
    for (int i = 0; i < 4; i++) {
        aim(s.world, s.fighter, snw_graph_find_param(s.graph, "yaw"), snw_graph_find_param(s.graph, "pitch"),
            directions[i]);
        run(&s, 30);
        assert_true(snw_vec3_distance(facing(&s, "Head"), directions[i]) < 0.2f);
    }
    close_scene(&s);
}

TEST(a_level_leaves_while_its_clip_plays) {
    snw_error error;
    scene s = open_scene("combo.json");
    const level yard = {"yard", load("enemy.json"), load("emotes.json")};
    assert_true(level_join(s.world, &yard, &error));
    snw_instance enemy = snw_spawn(s.world, yard.enemies, &error);
    expect_ok(play_gesture(s.world, s.fighter, snw_world_find_clip(s.world, "yard", "bow"), 0));
    run(&s, 30);
    assert_true(gesture(&s).clip.hash != 0);
    level_leave(s.world, &yard);
    run(&s, 1);
    assert_true(gesture(&s).clip.hash == 0);
    assert_null(snw_get_graph(s.world, enemy));
    close_scene(&s);
}

TEST(a_clip_that_code_made_plays) {
    snw_error error;
    scene s = open_scene("combo.json");
    expect_ok(play_gesture(s.world, s.fighter, add_nod(s.world, snw_graph_data(s.graph)->model, &error), 0));
    run(&s, 30);
    expect_near(facing(&s, "Head").y, -snw_sin(0.5f), 0.01);
    close_scene(&s);
}

TEST(a_peer_catches_up_by_a_message_and_by_a_snapshot) {
    snw_error error;
    scene host = open_scene("aiming.json"), peer = open_scene("aiming.json");
    gesture_message message = {add_nod(host.world, snw_graph_data(host.graph)->model, &error), .tick = 0};
    add_nod(peer.world, snw_graph_data(peer.graph)->model, &error);
    expect_ok(play_gesture(host.world, host.fighter, message.clip, 0));
    run(&host, 7);
    run(&peer, 6);
    expect_ok(receive_gesture(peer.world, peer.fighter, message, 6, DT));
    run(&peer, 1);
    expect_near(gesture(&peer).time, gesture(&host).time, 1e-5);

    instance_snapshot sent;
    equip(host.world, host.fighter, true);
    press(&host, "attack", 10);
    assert_true(capture(host.world, host.fighter, &sent) && apply(peer.world, peer.fighter, &sent, &error));
    expect_near(run(&peer, 40), run(&host, 40), 0);
    snw_matrix hands[] = {joint_matrix(&host, "LeftHand"), joint_matrix(&peer, "LeftHand")};
    assert_memory_equal(&hands[0], &hands[1], sizeof hands[0]);
    close_scene(&host);
    close_scene(&peer);
}

TEST(a_stand_in_has_the_joint_where_it_was) {
    enum { TICKS = 40 };
    static history past;
    scene s = open_scene("aiming.json");
    snw_instance stand_in = snw_spawn(s.world, s.graph, NULL);
    expect_ok(snw_set_asleep(s.world, stand_in, true));
    equip(s.world, s.fighter, true);
    press(&s, "attack", 0);
    snw_vec3 seen[TICKS], found;
    for (int32_t tick = 0; tick < TICKS; tick++) {
        run(&s, 1);
        assert_true(remember(&past, s.world, s.fighter, snw_matrix_identity(), tick));
        snw_matrix hand = joint_matrix(&s, "LeftHand");
        seen[tick] = snw_matrix_position(&hand);
    }
    for (int32_t tick = -1; tick <= TICKS; tick++) {
        bool is_known = joint_at(&past, s.world, stand_in, find_joint(&s, "LeftHand"), tick, &found);
        assert_int_equal(is_known, tick >= TICKS - HISTORY && tick < TICKS);
        if (is_known)
            assert_memory_equal(&found, &seen[tick], sizeof found);
    }
    assert_int_equal(snw_get_index(s.world, stand_in), SNW_NONE);
    close_scene(&s);
}

TEST(a_slider_raises_the_hips_and_leaves_the_feet_on_the_floor) {
    scene s = open_scene("combo.json");
    run(&s, 1);
    float hips = joint_matrix(&s, "Hips").m[1][3];
    float foot = joint_matrix(&s, "LeftFoot").m[1][3];
    float leg = joint_matrix(&s, "LeftUpLeg").m[1][3] - foot;
    for (int step = 0; step < 4; step++) {
        float legs = 0.8f + 0.2f * (float)step;
        assert_true(dress(s.world, s.fighter, "Ada", (looks){.legs = legs, .girth = 1.5f, .head = 1.2f}, NULL));
        expect_near(joint_matrix(&s, "Hips").m[1][3], hips + (legs - 1) * leg, 0.005);
        expect_near(joint_matrix(&s, "LeftFoot").m[1][3], foot, 0.005);
    }
    close_scene(&s);
}

TEST(a_rider_comes_into_step_and_a_scene_scrubs) {
    scene mount = open_scene("cutscene.json");
    run(&mount, 20);
    scene rider = mount;
    rider.fighter = snw_spawn(mount.world, mount.graph, NULL);
    run(&mount, 1);
    assert_true(mount_up(mount.world, rider.fighter, mount.fighter, "body", NULL));
    run(&mount, 20);
    snw_matrix saddle = seat(mount.world, mount.fighter, snw_matrix_identity(), find_joint(&mount, "LeftHand"));
    snw_matrix hand = joint_matrix(&rider, "LeftHand");
    assert_memory_equal(&saddle, &hand, sizeof hand);

    show_scene(mount.world, mount.fighter, 0.7f, 0);
    show_scene(mount.world, rider.fighter, 1, 0);
    show_scene(mount.world, rider.fighter, 0.7f, 0);
    snw_matrix hands[] = {joint_matrix(&mount, "LeftHand"), joint_matrix(&rider, "LeftHand")};
    assert_memory_equal(&hands[0], &hands[1], sizeof hand);
    assert_memory_not_equal(&hands[0], &hand, sizeof hand);
    close_scene(&mount);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_early_press_continues_the_combo_and_a_cancelled_blow_is_harmless),
        cmocka_unit_test(the_maul_has_its_own_damage_and_grip),
        cmocka_unit_test(the_head_follows_the_aim),
        cmocka_unit_test(a_level_leaves_while_its_clip_plays),
        cmocka_unit_test(a_clip_that_code_made_plays),
        cmocka_unit_test(a_peer_catches_up_by_a_message_and_by_a_snapshot),
        cmocka_unit_test(a_slider_raises_the_hips_and_leaves_the_feet_on_the_floor),
        cmocka_unit_test(a_stand_in_has_the_joint_where_it_was),
        cmocka_unit_test(a_rider_comes_into_step_and_a_scene_scrubs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
