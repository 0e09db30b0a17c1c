// Springs and foot locks step by the time between the poses that are drawn, however the updates between them went.
#include "world/worlds.h"

#include "support/stage.h"

enum { FRAMES = 60 };

// Of a frame of 1/120 s.
typedef void frame_fn(int frame, snw_frame_desc *desc);

static void tick_every_frame(int frame, snw_frame_desc *desc) {
    (void)frame;
    (void)desc;
    expect_ok(snw_world_update(stage.world, 1.0f / 120));
}

static void tick_every_fourth_frame(int frame, snw_frame_desc *desc) {
    if (frame % 4 == 0)
        expect_ok(snw_world_update(stage.world, frame == 0 ? 1.0f / 120 : 4.0f / 120));
    desc->ahead = (float)(frame % 4) / 120;
}

static void replay_three_ticks(int frame, snw_frame_desc *desc) {
    static snapshot ring[4];
    tick_every_frame(frame, desc);
    take_snapshot(stage.world, &ring[frame % 4]);
    if (frame < 3)
        return;
    expect_restored(stage.world, &ring[(frame - 3) % 4]);
    for (int i = 0; i < 3; i++)
        tick_every_frame(frame, desc);
}

static void record_hand(frame_fn *advance, snw_vec3 path[FRAMES]) {
    static const char *const arm[] = {"Arm", "Hand"};
    begin_graph();
    add_node(add_layer(.name = "base"), .name = "sway", .clip = "z", .playback = SNW_PING_PONG,
             .speed = SNW_LITERAL(2, 0, 0));
    add_modifier(.kind = SNW_MODIFIER_SPRING, .joints = arm, .joint_count = COUNT(arm));
    start();
    for (int frame = 0; frame < FRAMES; frame++) {
        snw_frame_desc desc = {.size = sizeof desc, .joints = stage.joints, .joint_capacity = BODY_JOINTS};
        advance(frame, &desc);
        expect_ok(snw_world_evaluate_frame(stage.world, &desc));
        path[frame] = snw_vec3_sub(joint_position(HAND), joint_position(HIPS));
    }
}

static void expect_same_swing(frame_fn *advance) {
    snw_vec3 plain[FRAMES];
    snw_vec3 other[FRAMES];
    record_hand(tick_every_frame, plain);
    record_hand(advance, other);
    assert_true(plain[10].z < -0.03f); // the hand trails
    for (int frame = 0; frame < FRAMES; frame++)
        expect_near(snw_vec3_distance(plain[frame], other[frame]), 0, 1e-4);
}

TEST(a_spring_swings_the_same_when_it_is_drawn_between_ticks) {
    expect_same_swing(tick_every_fourth_frame);
}

TEST(a_spring_swings_the_same_when_ticks_are_replayed) {
    expect_same_swing(replay_three_ticks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spring_swings_the_same_when_it_is_drawn_between_ticks),
        cmocka_unit_test(a_spring_swings_the_same_when_ticks_are_replayed),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
