// The third-person example's combo, lunge, vault, weapons, emotes, idles and enemies, and its rollback.
#include "games/drawn.h"

#include "game/rollback.h"
#include "sinew/export.h"
#include "third_person/arena.h"

#include <stdio.h>
#include <string.h>

enum { JUMP, ATTACK, FLINCH, GUARD, CHANGE, EMOTE };

static game_session *start(void) {
    snw_error error;
    return expect_made(game_start(NULL, NULL, &error), &error);
}

static arena_game *arena(const game_session *session) {
    return session->game;
}

// Returns the damage of the blows that began meanwhile.
static float play_for(game_session *session, game_input input, int32_t frames) {
    const combat *fight = &arena(session)->fight;
    float damage = 0;
    for (int32_t frame = 0; frame < frames; frame++) {
        bool was_striking = fight->damage > 0;
        game_step(session, input, 1.0f / REPLAY_RATE);
        damage += was_striking ? 0 : fight->damage;
    }
    return damage;
}

// A press of one frame, and then a wait.
static float press(game_session *session, int button, int32_t frames) {
    game_input input = {0};
    input.held[button] = true;
    float damage = play_for(session, input, 1);
    return damage + play_for(session, (game_input){0}, frames - 1);
}

// How far the left wrist is from where it holds the maul.
static float gap_to_haft(game_session *session) {
    const hero *h = &arena(session)->player;
    int32_t wrist = snw_skeleton_find_joint(player_skeleton(session), "LeftHand");
    snw_matrix haft, hand;
    expect_ok(snw_get_socket(h->world, h->instance, snw_graph_find_socket(snw_get_graph(h->world, h->instance), "haft"),
                             &haft));
    expect_ok(snw_get_joints(h->world, h->instance, &wrist, 1, &hand));
    return snw_vec3_distance(snw_matrix_position(&haft), snw_matrix_position(&hand));
}

static snw_vec3 joint_in_world(game_session *session, const char *name) {
    const hero *h = &arena(session)->player;
    int32_t joint = snw_skeleton_find_joint(player_skeleton(session), name);
    snw_matrix matrix;
    expect_ok(snw_get_joints(h->world, h->instance, &joint, 1, &matrix));
    return snw_matrix_point(&h->placement, snw_matrix_position(&matrix));
}

static bool is_emoting(const game_session *session) {
    const hero *h = &arena(session)->player;
    snw_shot_status shot;
    expect_ok(
        snw_get_shot(h->world, h->instance, snw_graph_find_slot(snw_get_graph(h->world, h->instance), "emote"), &shot));
    return shot.clip.hash != 0;
}

TEST(early_presses_make_a_combo_with_each_weapons_damage) {
    game_session *session = start();
    float sword = press(session, ATTACK, 18);
    sword += press(session, ATTACK, 30);
    sword += press(session, ATTACK, 90);
    expect_near(sword, 10 + 10 + 20, 0);
    press(session, CHANGE, 70);
    float maul = press(session, ATTACK, 30);
    maul += press(session, ATTACK, 42);
    maul += press(session, ATTACK, 90);
    expect_near(maul, 20 + 20 + 40, 0);
    game_stop(session);
}

// The blow's window opens while it fades out.
TEST(a_cancelled_blow_deals_no_damage) {
    game_session *session = start();
    press(session, ATTACK, 16);
    expect_near(press(session, GUARD, 60), 0, 0);
    press(session, ATTACK, 20);
    expect_near(press(session, JUMP, 60), 10, 0);
    game_stop(session);
}

TEST(a_blow_that_is_cut_off_stops_hurting) {
    game_session *session = start();
    const hero *h = &arena(session)->player;
    expect_near(press(session, ATTACK, 23), 10, 0);
    snw_play(h->world, h->instance, snw_graph_find_state(snw_get_graph(h->world, h->instance), "arms", "free"), 0.3f);
    play_for(session, (game_input){0}, 1);
    expect_near(arena(session)->fight.damage, 0, 0);
    game_stop(session);
}

TEST(both_hands_stay_on_the_maul_until_an_emote) {
    game_session *session = start();
    press(session, CHANGE, 80);
    for (int32_t frame = 0; frame < 180; frame++) {
        game_input input = {.forward = -1, .held = {[ATTACK] = frame % 20 == 0, [FLINCH] = frame % 50 == 0}};
        play_for(session, input, 1);
        assert_true(gap_to_haft(session) < 0.005f);
    }
    play_for(session, (game_input){0}, 90);
    press(session, EMOTE, 50);
    assert_true(gap_to_haft(session) > 0.2f);
    game_stop(session);
}

TEST(the_weapons_change_places_without_a_jump) {
    game_session *session = start();
    const arena_game *g = arena(session);
    press(session, CHANGE, 1);
    for (int32_t frame = 0; frame < 60 && g->fight.held == SWORD; frame++)
        play_for(session, (game_input){0}, 1);
    assert_int_equal(g->fight.held, MAUL);
    snw_matrix sword = combat_place(&g->fight, &g->player, SWORD), maul = combat_place(&g->fight, &g->player, MAUL);
    snw_vec3 tip = {0, 0, 0.7f};
    assert_true(snw_vec3_distance(snw_matrix_point(&sword, tip), snw_matrix_point(&maul, tip)) < 0.01f);
    game_stop(session);
}

TEST(an_emote_loads_its_library_and_ends_when_the_hero_moves) {
    game_session *session = start();
    assert_true(snw_world_find_clip(session->scene.world, "emotes", "bow").hash == 0);
    press(session, EMOTE, 30);
    assert_true(is_emoting(session));
    play_for(session, (game_input){.forward = 1}, 2);
    assert_false(is_emoting(session));
    game_stop(session);
}

// The walls are 1.1 m and 0.85 m high, and 0.5 m and 0.7 m thick.
TEST(a_vault_meets_each_walls_ledge_from_near_and_far) {
    const struct {
        snw_vec3 middle, across;
        float half;
    } walls[] = {{{0, 1.1f, -4.75f}, {0, 0, -1}, 0.25f}, {{-5.85f, 0.85f, 0.5f}, {-1, 0, 0}, 0.35f}};
    for (int32_t i = 0; i < 2 * COUNT_OF(walls); i++) {
        game_session *session = start();
        hero *h = &arena(session)->player;
        snw_vec3 middle = walls[i / 2].middle, across = walls[i / 2].across;
        h->position =
            snw_vec3_sub(game_flat(middle), snw_vec3_scale(across, walls[i / 2].half + (i % 2 ? 1.6f : 0.4f)));
        h->yaw = game_turn_to(0, across);
        press(session, JUMP, 24);
        snw_vec3 hips = snw_vec3_sub(joint_in_world(session, "Hips"), middle);
        expect_near(snw_vec3_dot(hips, across), 0, 0.05);
        expect_near(hips.y, 0.27, 0.02);
        expect_near(joint_in_world(session, "LeftHand").y - middle.y, 0.09, 0.03);
        assert_true(fminf(joint_in_world(session, "LeftToeBase").y, joint_in_world(session, "RightToeBase").y) >
                    middle.y);
        play_for(session, (game_input){0}, 60);
        expect_near(snw_vec3_dot(snw_vec3_sub(h->position, middle), across), walls[i / 2].half + 0.85, 0.1);
        expect_near(h->position.y, 0, 0.001);
        assert_false(h->is_airborne);
        game_stop(session);
    }
}

// The enemy walks toward the hero meanwhile.
TEST(a_lunge_lands_on_an_enemy_from_near_and_far) {
    const snw_vec3 places[] = {{-1.2f, 0, -2.2f}, {1.5f, 0, -3.5f}};
    for (int32_t i = 0; i < COUNT_OF(places); i++) {
        game_session *session = start();
        arena_game *g = arena(session);
        enemy *prey = &g->enemies.enemies[0];
        play_for(session, (game_input){0}, 1);
        g->player.yaw = SNW_PI;
        prey->position = places[i];
        prey->yaw = game_turn_to(0, snw_vec3_scale(places[i], -1));
        play_for(session, (game_input){.held = {[GUARD] = true, [ATTACK] = true}}, 1);
        expect_near(play_for(session, (game_input){0}, 38), 20, 0);
        snw_vec3 way = snw_vec3_sub(prey->position, g->player.position);
        expect_near(snw_vec3_length(way), LUNGE_GAP, 0.05);
        expect_near(game_turn_to(g->player.yaw, way), 0, 0.03);
        assert_int_equal(g->enemies.slain, 1);
        game_stop(session);
    }
}

// The hero with legs of half the length for its height, made facing backward.
static void save_stubby_character(const char *path) {
    game_session *session = start();
    const snw_skeleton_desc *rig = snw_skeleton_data(player_skeleton(session));
    snw_joint joints[64];
    assert_true(rig->joint_count <= COUNT_OF(joints));
    for (int32_t j = 0; j < rig->joint_count; j++) {
        joints[j] = rig->joints[j];
        if (strcmp(joints[j].name, "Head") == 0)
            joints[j].rest.translation.y += 1.8f;
        if (joints[j].parent == SNW_NONE)
            joints[j].rest.rotation = game_heading(SNW_PI);
    }
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = rig->joint_count), NULL);
    snw_model *model = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = skeleton), NULL);
    expect_ok(snw_model_save_glb(model, path, NULL, NULL));
    snw_model_destroy(model);
    snw_skeleton_destroy(skeleton);
    game_stop(session);
}

TEST(another_character_runs_as_fast_as_the_hero) {
    save_stubby_character("stubby.glb");
    snw_vec3 velocities[2];
    for (int32_t i = 0; i < 2; i++) {
        snw_error error;
        game_session *session = expect_made(game_start(i ? "stubby.glb" : NULL, NULL, &error), &error);
        play_for(session, (game_input){.right = 1}, 80);
        velocities[i] = arena(session)->player.velocity;
        game_stop(session);
    }
    expect_near(snw_vec3_length(velocities[0]), 3.5, 0.05);
    expect_near(snw_vec3_distance(velocities[1], velocities[0]), 0, 0.05);
    remove("stubby.glb");
}

TEST(three_kinds_of_enemy_are_one_range) {
    game_session *session = start();
    play_for(session, (game_input){0}, 40);
    const horde *h = &arena(session)->enemies;
    static const char *const sets[] = {"default", "ghoul", "brute"};
    for (int32_t i = 0; i < COUNT_OF(sets); i++) {
        snw_name_id set;
        expect_ok(snw_get_set(session->scene.world, h->enemies[i].instance, &set));
        assert_true(set.hash == snw_id_of(sets[i]).hash);
        assert_ptr_equal(snw_get_graph(session->scene.world, h->enemies[i].instance), h->graph);
    }
    game_stop(session);
}

// The order within a range may differ, so instances are matched by handle.
static void expect_same_picture(game_session *const sessions[2], int32_t frame) {
    static snw_matrix joints[2][MOST_MATRICES];
    const snw_layout *layouts[2];
    for (int i = 0; i < 2; i++) {
        expect_ok(snw_world_evaluate(sessions[i]->scene.world, joints[i], MOST_MATRICES));
        layouts[i] = snw_world_layout(sessions[i]->scene.world);
    }
    assert_int_equal(layouts[0]->instance_count, layouts[1]->instance_count);
    assert_memory_equal(&sessions[0]->scene.camera, &sessions[1]->scene.camera, sizeof(render_camera));
    for (int32_t r = 0; r < layouts[0]->range_count; r++) {
        const snw_range *range = &layouts[0]->ranges[r];
        size_t stride = (size_t)range->matrix_stride;
        for (int32_t i = 0; i < range->instance_count; i++) {
            int32_t index = range->first_instance + i;
            int32_t twin = snw_get_index(sessions[1]->scene.world, layouts[0]->instances[index]);
            assert_in_range(twin, range->first_instance, range->first_instance + range->instance_count - 1);
            assert_memory_equal(&sessions[0]->scene.placements[index], &sessions[1]->scene.placements[twin],
                                sizeof(snw_matrix));
            const snw_matrix *plain = &joints[0][range->first_matrix + (size_t)i * stride];
            const snw_matrix *rolled =
                &joints[1][range->first_matrix + (size_t)(twin - range->first_instance) * stride];
            if (memcmp((const void *)plain, (const void *)rolled, stride * sizeof *plain) != 0)
                fail_msg("frame %d: instance %d of range %d is drawn differently", frame, i, r);
        }
    }
}

static void expect_rollback_draws_the_same(replay *script, bool has_emotes) {
    snw_error error;
    game_session *const sessions[2] = {start(), start()};
    sessions[1]->rollback = expect_made(rollback_create(7, &error), &error);
    for (int32_t frame = 0; frame < script->frame_count; frame++) {
        for (int i = 0; i < 2; i++)
            game_step(sessions[i], script->frames[frame], 1.0f / REPLAY_RATE);
        assert_null(rollback_fault(sessions[1]->rollback));
        expect_same_picture(sessions, frame);
    }
    assert_true(arena(sessions[1])->enemies.slain > 0 && (arena(sessions[1])->emotes > 0) == has_emotes);
    game_stop(sessions[0]);
    game_stop(sessions[1]);
    free(script);
}

TEST(a_rollback_of_seven_ticks_in_every_frame_draws_the_same) {
    snw_error error;
    expect_rollback_draws_the_same(
        expect_made(replay_load(SINEW_SOURCE_DIR "/examples/third_person/tour.txt", &error), &error), true);
    expect_rollback_draws_the_same(
        expect_made(replay_load(SINEW_SOURCE_DIR "/examples/third_person/feats.txt", &error), &error), false);
    expect_rollback_draws_the_same(expect_made(replay_random(1, 25, &error), &error), true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(early_presses_make_a_combo_with_each_weapons_damage),
        cmocka_unit_test(a_cancelled_blow_deals_no_damage),
        cmocka_unit_test(a_blow_that_is_cut_off_stops_hurting),
        cmocka_unit_test(both_hands_stay_on_the_maul_until_an_emote),
        cmocka_unit_test(the_weapons_change_places_without_a_jump),
        cmocka_unit_test(an_emote_loads_its_library_and_ends_when_the_hero_moves),
        cmocka_unit_test(a_vault_meets_each_walls_ledge_from_near_and_far),
        cmocka_unit_test(a_lunge_lands_on_an_enemy_from_near_and_far),
        cmocka_unit_test(another_character_runs_as_fast_as_the_hero),
        cmocka_unit_test(three_kinds_of_enemy_are_one_range),
        cmocka_unit_test(a_rollback_of_seven_ticks_in_every_frame_draws_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
