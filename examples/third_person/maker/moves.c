#include "third_person/maker/moves.h"

#define SIDESTEP(speed)                                                                                            \
    {                                                                                                              \
        .velocity = {speed, 0, 0}, .stance = 0.6f, .landing = 0.5f, .strike_pitch = 10, .off_pitch = 18,           \
        .lift = 0.07f, .narrow = -0.11f, .crouch = 0.075f, .bounce = 0.01f, .lean = 5, .arm_swing = 3, .elbow = 30 \
    }

static const gait left = SIDESTEP(0.8f), right = SIDESTEP(-0.8f);

static const gait back = {.velocity = {0, 0, -1},
                          .stance = 0.6f,
                          .landing = 0.5f,
                          .strike_pitch = 24,
                          .off_pitch = -10,
                          .lift = 0.06f,
                          .crouch = 0.055f,
                          .bounce = 0.012f,
                          .sway = 0.015f,
                          .twist = -4,
                          .lean = 4,
                          .arm_swing = -12,
                          .elbow = 28};

static controls airborne(float tuck, float flail) {
    controls set = controls_standing();
    set.hips_turn.x = 6 * tuck;
    set.chest_turn.x = 10 * tuck;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.feet[side].offset.y = (side == LEFT ? 0.3f : 0.2f) * tuck + 0.02f * flail * side_sign(side);
        set.feet[side].offset.z = (side == LEFT ? 0.14f : -0.2f) * tuck;
        set.feet[side].pitch = 25;
        set.feet[side].toe_follow = 1;
        set.arms[side].lower -= 24 + 5 * flail;
        set.arms[side].swing += (side == LEFT ? -15.0f : 35.0f) * tuck;
        set.arms[side].elbow += 40;
    }
    return set;
}

static controls jump(float phase) {
    return airborne(ease(phase, 0, 0.55f) - 0.6f * ease(phase, 0.55f, 1), 0);
}

static controls fall(float phase) {
    return airborne(0.4f, cycle_sin(phase));
}

static controls land(float phase) {
    controls set = controls_standing();
    float squat = pulse(phase, -0.1f, 0.3f, 1);
    set.hips_offset = snw_vec3_add(set.hips_offset, snw_vec3_make(0, -0.2f * squat, -0.07f * squat));
    set.hips_turn.x = 18 * squat;
    set.chest_turn.x = 26 * squat;
    set.head_turn.x = 8 * squat;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.arms[side].swing += 35 * squat;
        set.arms[side].elbow += 25 * squat;
    }
    return set;
}

// Over a wall on the left hand, with the legs swung to the right. The hips are over it half way through.
static controls vault(float phase) {
    controls set = controls_standing();
    float over = ease(phase, 0, 0.42f) - ease(phase, 0.62f, 1), through = ease(phase, 0.3f, 0.8f);
    float rise = 4 * phase * (1 - phase);
    snw_vec3 root = {0, 0.42f * rise, 2.2f * (0.5f * phase + 0.5f * ease(phase, 0, 1))};
    set.hips_offset = snw_vec3_add(set.hips_offset, root);
    set.hips_offset.y -= 0.07f; // it lands on bent knees
    set.hips_turn = snw_vec3_scale(snw_vec3_make(15 - 35 * through, -15, -48), over);
    set.chest_turn = snw_vec3_scale(snw_vec3_make(48 - 38 * through, -10, -42), over);
    set.head_turn = snw_vec3_scale(snw_vec3_make(10, 0, -15), over);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        snw_vec3 tuck = {side == LEFT ? -0.5f : -0.42f, side == LEFT ? 0.7f : 0.8f, 0.6f * through - 0.2f};
        set.feet[side].offset = snw_vec3_add(snw_vec3_add(set.feet[side].offset, root), snw_vec3_scale(tuck, over));
        set.feet[side].pitch = 20 * over;
        set.feet[side].toe_follow = 1;
    }
    set.arms[LEFT].lower -= 32 * over;
    set.arms[LEFT].swing += (75 - 95 * through) * over;
    set.arms[LEFT].elbow += 25 * over;
    set.arms[LEFT].wrist += 65 * over;
    set.arms[RIGHT].lower -= 45 * over;
    set.arms[RIGHT].swing += 20 * over;
    set.arms[RIGHT].elbow += 30 * over;
    return set;
}

// The right arm rises behind the shoulder, and cuts down across the body.
static controls attack(float phase) {
    controls set = controls_standing();
    set.chest_turn = snw_vec3_make(6, -10, 0);
    set.arms[LEFT] = (arm_controls){.lower = 72, .swing = 25, .twist = -35, .elbow = 95};
    set.arms[RIGHT] = (arm_controls){.lower = 68, .swing = 12, .twist = -10, .elbow = 72};
    float cut = ease(phase, 0.3f, 0.62f), raised = ease(phase, 0, 0.32f) - cut, across = cut - ease(phase, 0.65f, 1);
    set.chest_turn =
        snw_vec3_add(set.chest_turn, snw_vec3_make(14 * across - 8 * raised, 42 * across - 25 * raised, 0));
    set.arms[RIGHT].swing += 105 * raised + 35 * across;
    set.arms[RIGHT].lower += 14 * across - 18 * raised;
    set.arms[RIGHT].twist -= 30 * across;
    set.arms[RIGHT].elbow += 15 * raised - 58 * across;
    set.arms[LEFT].swing -= 45 * across;
    return set;
}

// The hips stay still, so that adding this to a gait leaves its feet planted.
static controls flinch(float phase) {
    controls set = controls_standing();
    float hurt = pulse(phase, 0, 0.3f, 1);
    set.chest_turn = snw_vec3_make(-16 * hurt, 12 * hurt, 0);
    set.head_turn = snw_vec3_make(-24 * hurt, 20 * hurt, 0);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.arms[side].shrug += 10 * hurt;
        set.arms[side].elbow += 20 * hurt;
    }
    return set;
}

static controls die(float phase) {
    controls set = controls_standing();
    float reel = ease(phase, 0, 0.5f), down = ease(phase, 0.2f, 0.85f);
    set.hips_offset = snw_vec3_make(0, -0.86f * down, -0.3f * reel - 0.4f * down);
    set.hips_turn.x = -20 * reel - 68 * down;
    set.chest_turn.x = -30 * reel - 58 * down;
    set.head_turn = snw_vec3_make(-35 * reel - 55 * down, 0, 0);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.feet[side].pitch = -60 * down;
        set.feet[side].offset.z = (side == LEFT ? 0.1f : -0.1f) * down;
        set.arms[side].lower -= 45 * reel;
        set.arms[side].swing += 50 * (reel - down);
    }
    set.blink = down;
    return set;
}

const motion moves[MOVE_COUNT] = {
    {"left", 24, NULL, &left}, {"right", 24, NULL, &right}, {"back", 28, NULL, &back},    {"jump", 20, jump, NULL},
    {"fall", 24, fall, NULL},  {"land", 16, land, NULL},    {"attack", 24, attack, NULL}, {"flinch", 15, flinch, NULL},
    {"die", 36, die, NULL},    {"vault", 24, vault, NULL},
};
