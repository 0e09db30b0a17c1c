#include "games/drawn.h"

#include "hand/table.h"

static const char *const finger_names[FINGERS] = {"Thumb", "Index", "Middle", "Ring", "Little"};

typedef struct record {
    float worst_planted, worst_grip; // from the surface, over the finger's length
    int32_t frames, plantings, steps[FINGERS];
    bool was_planted[FINGERS];
    snw_vec3 tips[FINGERS];
    float steepest_pitch; // of the palm, from its pitch in the clip, as a sine
} record;

static snw_vec3 drawn_tip(game_session *session, int f, float *length) {
    char knuckle[32], last[32], tip[32];
    snprintf(knuckle, sizeof knuckle, "%s1", finger_names[f]);
    snprintf(last, sizeof last, "%s3", finger_names[f]);
    snprintf(tip, sizeof tip, "%sTip", finger_names[f]);
    *length = snw_vec3_distance(rest_point(session, knuckle), rest_point(session, tip));
    return drawn_point(session, last, rest_point(session, tip));
}

static float from_thing(const thing *t, snw_vec3 point) {
    snw_vec3 p = snw_quat_rotate(game_heading(-t->yaw), snw_vec3_sub(point, t->position));
    return fabsf((t->is_cube ? fmaxf(fabsf(p.x), fmaxf(fabsf(p.y), fabsf(p.z))) : snw_vec3_length(p)) - t->radius);
}

// A tip on the very edge of a step is on whichever side is nearer.
static float from_ground(const terrain *ground, snw_vec3 point) {
    float least = INFINITY;
    for (int i = 0; i < 4; i++) {
        snw_vec3 beside = snw_vec3_add(point, snw_vec3_make(i & 1 ? 2e-4f : -2e-4f, 0, i & 2 ? 2e-4f : -2e-4f));
        least = fminf(least, fabsf(point.y - terrain_height(ground, beside, NULL)));
    }
    return least;
}

static float clip_lift(game_session *session, const hand *h, int f) {
    char tip[32];
    snprintf(tip, sizeof tip, "%sTip", finger_names[f]);
    return position_of(h->animated, snw_skeleton_find_joint(player_skeleton(session), tip)).y;
}

static float palm_pitch(game_session *session, const hand *h) {
    snw_vec3 ahead = snw_vec3_sub(drawn_point(session, "Palm", snw_vec3_make(0, 0, 1)),
                                  drawn_point(session, "Palm", snw_vec3_make(0, 0, 0)));
    return ahead.y - snw_pose_model_matrix(h->animated, h->palm).m[1][2];
}

// A tip is planted if the clip has it down, over the table, and it is drawn where it was in the last frame. So fingers
// that slide are not counted, and those that are must be on the ground.
static void play_frame(game_session *session, game_input input, record *r) {
    step_and_draw(session, input);
    const hand *h = &((table_game *)session->game)->player;
    expect_ok(snw_get_animated_pose(h->world, h->instance, h->animated));
    r->steepest_pitch = fmaxf(r->steepest_pitch, palm_pitch(session, h));
    for (int f = 0; f < FINGERS; f++) {
        float length;
        snw_vec3 tip = drawn_tip(session, f, &length);
        if (h->held && f <= INDEX)
            r->worst_grip = fmaxf(r->worst_grip, from_thing(h->held, tip) / length);
        bool is_over_table = terrain_height(h->ground, tip, NULL) > h->ground->floor;
        bool is_down = clip_lift(session, h, f) < 0.002f && is_over_table;
        bool is_planted = is_down && snw_vec3_distance(tip, r->tips[f]) < 1e-4f;
        r->tips[f] = tip;
        if (is_planted)
            r->worst_planted = fmaxf(r->worst_planted, from_ground(h->ground, tip) / length);
        r->plantings += is_planted;
        r->steps[f] += is_planted && !r->was_planted[f];
        r->was_planted[f] = is_planted;
    }
    r->frames++;
}

static void expect_contact(const record *r) {
    print_message("%d frames: planted tips within %.2f%%, gripping tips within %.2f%%, %.1f fingers down\n", r->frames,
                  100.0 * r->worst_planted, 100.0 * r->worst_grip, (double)r->plantings / r->frames);
    assert_true(r->worst_planted < 0.02f);
    assert_true(r->worst_grip < 0.02f);
    assert_true(r->plantings > 2 * r->frames);
    for (int f = 0; f < FINGERS; f++)
        assert_true(r->steps[f] >= 5);
}

TEST(it_walks_to_a_ball_grabs_it_carries_it_and_throws_it_off_the_table) {
    snw_error error;
    replay *script = expect_made(replay_load(GAME_FOLDER "/fetch.txt", &error), &error);
    game_session *session = expect_made(game_start(NULL, NULL, &error), &error);
    const table_game *g = session->game;
    const thing *ball = &g->things[0];
    snw_vec3 start = g->player.position, taken = {0}, released = {0};
    float walked = 0, highest = 0;
    record r = {0};
    for (int32_t frame = 0; frame < script->frame_count; frame++) {
        play_frame(session, script->frames[frame], &r);
        if (g->player.held != ball)
            continue;
        if (walked == 0) {
            walked = snw_vec3_distance(start, g->player.position);
            taken = ball->position;
        }
        released = ball->position;
        highest = fmaxf(highest, ball->position.y - terrain_height(g->player.ground, ball->position, NULL));
    }
    expect_contact(&r);
    assert_true(r.steepest_pitch > 0.2f); // the slope rises by 0.24
    assert_true(walked > 0.25f);
    assert_true(highest > ball->radius + 0.02f);
    assert_true(snw_vec3_distance(taken, released) > 0.25f);
    assert_null(g->player.held);
    assert_int_equal(g->left, THINGS - 1);
    game_stop(session);
    free(script);
}

// Steers the gap between the fingers at the first thing that is left, or the nearest edge once it holds one.
static game_input play_well(const table_game *g, int32_t frame) {
    const hand *h = &g->player;
    const thing *t = g->things;
    while (t < g->things + THINGS - 1 && t->position.y < -0.05f)
        t++;
    bool is_near_edge = fabsf(h->position.x) > 0.36f;
    snw_vec3 way = h->held ? snw_vec3_make(h->position.x, 0, 0) : snw_vec3_sub(t->position, h->position);
    float turn = game_turn_to(h->yaw, way) - (h->held ? 0 : 0.06f / fmaxf(snw_vec3_length(way), 0.06f));
    bool is_near = snw_vec3_distance(t->position, hand_grip_spot(h)) < 0.05f;
    return (game_input){
        .right = snw_clamp(-3 * turn, -1, 1),
        .forward = fabsf(turn) < 0.5f ? 1.0f : 0.0f,
        .held = {!h->wanted && is_near && frame % 2, h->held && is_near_edge && fabsf(turn) < 0.3f, false, true}};
}

TEST(the_table_can_be_cleared) {
    snw_error error;
    game_session *session = expect_made(game_start(NULL, NULL, &error), &error);
    const table_game *g = session->game;
    record r = {0};
    do
        play_frame(session, play_well(g, r.frames), &r);
    while (g->left > 0 && r.frames < 120 * REPLAY_RATE);
    expect_contact(&r);
    expect_text(session->scene.status, "You cleared the table");
    game_stop(session);
}

TEST(a_faulty_script_names_its_line) {
    static const char text[] = "0 forward 1\r\n1 fly 1\r\n2 end\r\n";
    snw_error error;
    expect_ok(snw_file_write("faulty-replay.txt", text, sizeof text - 1, &error));
    assert_null(replay_load("faulty-replay.txt", &error));
    expect_text(error.message, "faulty-replay.txt:2: \"1 fly 1\": no such control");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_walks_to_a_ball_grabs_it_carries_it_and_throws_it_off_the_table),
        cmocka_unit_test(the_table_can_be_cleared),
        cmocka_unit_test(a_faulty_script_names_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
