// The clips of the enemies' sets.
#include "third_person/maker/moves.h"

// The brute holds its arms wide, and brings both fists down.
static const gait stomp = {.velocity = {0, 0, 0.8f},
                           .stance = 0.62f,
                           .landing = 0.45f,
                           .strike_pitch = -8,
                           .off_pitch = 20,
                           .lift = 0.11f,
                           .narrow = -0.09f,
                           .crouch = 0.08f,
                           .bounce = 0.025f,
                           .sway = 0.07f,
                           .twist = 14,
                           .lean = 10,
                           .arm_swing = 25,
                           .elbow = 65};

static controls loom(float phase) {
    controls set = controls_standing();
    set.hips_offset.y = -0.07f;
    set.chest_turn.x = 10 + 3 * cycle_sin(phase);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.feet[side].offset.x = 0.1f * side_sign(side);
        set.arms[side] = (arm_controls){.lower = 55, .twist = -45, .elbow = 60, .shrug = 6};
    }
    return set;
}

static controls pound(float phase) {
    controls set = loom(0);
    float swing = ease(phase, 0.42f, 0.62f), raised = ease(phase, 0, 0.4f) - swing, down = swing - ease(phase, 0.7f, 1);
    set.chest_turn.x += 35 * down - 25 * raised;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.arms[side].swing += 150 * raised + 70 * down;
        set.arms[side].lower += 25 * (raised + down);
        set.arms[side].elbow -= 40 * down;
    }
    return set;
}

// The ghoul is bent double, with its arms out before it.
static const gait scuttle = {.velocity = {0, 0, 2},
                             .stance = 0.5f,
                             .landing = 0.4f,
                             .strike_pitch = 5,
                             .off_pitch = 40,
                             .lift = 0.08f,
                             .crouch = 0.2f,
                             .bounce = 0.02f,
                             .twist = 8,
                             .lean = 42,
                             .arm_swing = 12,
                             .arm_back = -95,
                             .elbow = 30};

static controls lurk(float phase) {
    controls set = controls_standing();
    set.hips_offset = snw_vec3_make(0.03f * cycle_sin(phase), -0.24f, -0.1f);
    set.hips_turn.x = 25;
    set.chest_turn.x = 45;
    set.head_turn.z = 15 * cycle_sin(phase);
    for (int32_t side = LEFT; side <= RIGHT; side++)
        set.arms[side] = (arm_controls){.lower = 72, .swing = 75, .elbow = 50};
    return set;
}

static controls claw(float phase) {
    controls set = lurk(0);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        float swipe = pulse(phase - 0.25f * (float)side, 0, 0.3f, 0.7f);
        set.chest_turn.y -= 25 * swipe * side_sign(side);
        set.arms[side].swing += 75 * swipe;
        set.arms[side].elbow -= 35 * swipe;
    }
    return set;
}

const motion monsters[MONSTER_COUNT] = {
    {"stomp", 40, NULL, &stomp},     {"loom", 60, loom, NULL}, {"pound", 30, pound, NULL},
    {"scuttle", 18, NULL, &scuttle}, {"lurk", 40, lurk, NULL}, {"claw", 18, claw, NULL},
};
