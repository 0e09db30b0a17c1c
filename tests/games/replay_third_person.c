#include "games/drawn.h"

#include "third_person/arena.h"

// A pop is a joint whose travel in one frame is this far from the mean of the frames before and after, both against
// the ground and against the capsule.
#define POP 0.06f
// A heel or a ball is planted while it stays this near the ground, for three frames or more.
#define PLANTED 0.003f
#define MOST_SLIDE 0.01f

enum { WORLD, CAPSULE, MOST_JOINTS = 32 };

typedef struct foot_record {
    snw_vec3 sole[2], slid;
    bool is_down[2];
    int32_t frames;
} foot_record;

typedef struct record {
    snw_vec3 places[2][MOST_JOINTS], travels[2][MOST_JOINTS], changes[2][MOST_JOINTS];
    foot_record feet[2];
    float jolt, slide;
    int32_t frames, planted, on_stairs, airborne, vaulting, striking, reduced, hidden;
} record;

static void watch_joints(game_session *session, record *r) {
    const snw_skeleton_desc *rig = snw_skeleton_data(player_skeleton(session));
    snw_vec3 capsule = snw_matrix_position(&session->scene.placements[0]);
    for (int32_t b = 0; b < rig->bind_count; b++) {
        const char *name = rig->joints[rig->binds[b].joint].name;
        snw_vec3 place = drawn_point(session, name, rest_point(session, name));
        float jolt = INFINITY;
        for (int space = WORLD; space <= CAPSULE; space++, place = snw_vec3_sub(place, capsule)) {
            snw_vec3 travel = snw_vec3_sub(place, r->places[space][b]);
            snw_vec3 change = snw_vec3_sub(travel, r->travels[space][b]);
            jolt = fminf(jolt, snw_vec3_distance(change, r->changes[space][b]) / 2);
            r->changes[space][b] = change;
            r->places[space][b] = place;
            r->travels[space][b] = travel;
        }
        if (r->frames >= 3)
            r->jolt = fmaxf(r->jolt, jolt);
    }
}

// A foot may roll and turn on its heel or its ball, so what counts is the one that moves less.
static bool watch_foot(game_session *session, const char *ankle, const char *toe, foot_record *foot, record *r) {
    const terrain *ground = ((arena_game *)session->game)->player.ground;
    snw_vec3 rest[2] = {game_flat(rest_point(session, ankle)), rest_point(session, toe)}, least = {INFINITY, 0, 0};
    bool is_planted = false;
    for (int i = 0; i < 2; i++) {
        snw_vec3 now = drawn_point(session, ankle, rest[i]), moved = game_flat(snw_vec3_sub(now, foot->sole[i]));
        bool is_down = fabsf(now.y - rest[i].y - terrain_height(ground, now, NULL)) < PLANTED;
        is_planted |= is_down && foot->is_down[i];
        least = snw_vec3_length(moved) < snw_vec3_length(least) ? moved : least;
        foot->sole[i] = now;
        foot->is_down[i] = is_down;
    }
    foot->slid = is_planted ? snw_vec3_add(foot->slid, least) : snw_vec3_make(0, 0, 0);
    foot->frames = is_planted ? foot->frames + 1 : 0;
    if (foot->frames > 1)
        r->slide = fmaxf(r->slide, snw_vec3_length(foot->slid));
    r->on_stairs += is_planted && foot->sole[0].y > 0.1f && foot->sole[0].y < 0.7f && foot->sole[0].z < 3.5f;
    return is_planted;
}

static void play_frame(game_session *session, game_input input, record *r) {
    step_and_draw(session, input);
    const hero *h = &((arena_game *)session->game)->player;
    const snw_counters *counters = snw_world_counters(session->scene.world);
    watch_joints(session, r);
    bool left = watch_foot(session, "LeftFoot", "LeftToeBase", &r->feet[0], r);
    bool right = watch_foot(session, "RightFoot", "RightToeBase", &r->feet[1], r);
    r->planted += left || right;
    r->airborne += h->is_airborne;
    r->vaulting += h->is_vaulting;
    r->striking += ((arena_game *)session->game)->fight.damage > 0;
    r->reduced += counters->reduced;
    r->hidden += counters->never_drawn;
    r->frames++;
}

static record play(replay *script, int32_t *slain) {
    snw_error error;
    game_session *session = expect_made(game_start(NULL, NULL, &error), &error);
    record r = {0};
    while (r.frames < script->frame_count)
        play_frame(session, script->frames[r.frames], &r);
    *slain = ((arena_game *)session->game)->enemies.slain;
    print_message("%d frames, %d airborne, %d planted, %d on stairs: jolt %.1f cm, slide %.2f cm\n", r.frames,
                  r.airborne, r.planted, r.on_stairs, 100.0 * r.jolt, 100.0 * r.slide);
    game_stop(session);
    free(script);
    return r;
}

TEST(a_minute_of_random_input_has_no_pop_and_no_slide) {
    for (uint64_t seed = 1; seed <= 4; seed *= 2) {
        snw_error error;
        int32_t slain;
        record r = play(expect_made(replay_random(seed, 60, &error), &error), &slain);
        assert_true(r.jolt < POP);
        assert_true(r.slide < MOST_SLIDE);
        assert_true(r.planted > (r.frames - r.airborne) / 2);
        assert_true(r.airborne > 0 && r.striking > 0 && slain > 0 && r.reduced > 0 && r.hidden > 0);
    }
}

TEST(feet_stand_on_stairs) {
    snw_error error;
    int32_t slain;
    record r =
        play(expect_made(replay_load(SINEW_SOURCE_DIR "/examples/third_person/tour.txt", &error), &error), &slain);
    assert_true(r.jolt < POP);
    assert_true(r.slide < MOST_SLIDE);
    assert_true(r.on_stairs > 20);
}

TEST(two_vaults_and_a_lunge_have_no_pop_and_no_slide) {
    snw_error error;
    int32_t slain;
    record r =
        play(expect_made(replay_load(SINEW_SOURCE_DIR "/examples/third_person/feats.txt", &error), &error), &slain);
    assert_true(r.jolt < POP);
    assert_true(r.slide < MOST_SLIDE);
    assert_true(r.vaulting > 90 && slain > 0);
}

TEST(a_cut_and_a_shove_are_noticed) {
    snw_error error;
    game_session *session = expect_made(game_start(NULL, NULL, &error), &error);
    hero *h = &((arena_game *)session->game)->player;
    record r = {0};
    while (r.frames < 30) {
        snw_reset_history(h->world, h->instance);
        h->position.x += 0.002f;
        play_frame(session, (game_input){0}, &r);
    }
    assert_true(r.slide > MOST_SLIDE && r.jolt < POP);
    snw_play(h->world, h->instance, snw_graph_find_state(snw_get_graph(h->world, h->instance), "arms", "first"), 0);
    while (r.frames < 33)
        play_frame(session, (game_input){0}, &r);
    assert_true(r.jolt > POP);
    game_stop(session);
}

TEST(a_wall_stops_the_capsule) {
    snw_error error;
    game_session *session = expect_made(game_start(NULL, NULL, &error), &error);
    for (int frame = 0; frame < 4 * REPLAY_RATE; frame++)
        step_and_draw(session, (game_input){.forward = -1});
    expect_near(((arena_game *)session->game)->player.position.z, -4.18, 0.02);
    game_stop(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_minute_of_random_input_has_no_pop_and_no_slide),
        cmocka_unit_test(feet_stand_on_stairs),
        cmocka_unit_test(two_vaults_and_a_lunge_have_no_pop_and_no_slide),
        cmocka_unit_test(a_cut_and_a_shove_are_noticed),
        cmocka_unit_test(a_wall_stops_the_capsule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
