// What the hero does while standing still.
#include "third_person/maker/moves.h"

// Idles. Each starts and ends as the mannequin's own does, with its feet in the same places.
static controls look_around(float phase) {
    controls set = controls_standing();
    float turn = pulse(phase, 0.05f, 0.28f, 0.55f) - pulse(phase, 0.45f, 0.72f, 0.95f);
    set.hips_turn.y = 5 * turn;
    set.chest_turn.y = 28 * turn;
    set.head_turn.y = 65 * turn;
    return set;
}

// An idle blends with the run at any moment, so no joint turns more than a right angle from that.
static controls stretch(float phase) {
    controls set = controls_standing();
    float out = ease(phase, 0.05f, 0.4f) - ease(phase, 0.6f, 0.95f);
    set.chest_turn = snw_vec3_make(-9 * out, -12 * out, -8 * out);
    set.arms[LEFT].lower -= 62 * out;
    set.arms[LEFT].twist += 45 * out;
    set.arms[LEFT].elbow -= 10 * out;
    set.blink = out;
    return set;
}

// Emotes.
static controls bow(float phase) {
    controls set = controls_standing();
    float down = ease(phase, 0.05f, 0.4f) - ease(phase, 0.6f, 0.95f);
    set.hips_offset = snw_vec3_add(set.hips_offset, snw_vec3_make(0, -0.03f * down, -0.1f * down));
    set.hips_turn.x = 25 * down;
    set.chest_turn.x = 55 * down;
    set.head_turn.x = 65 * down;
    set.arms[LEFT].twist -= 60 * down;
    set.arms[LEFT].swing += 25 * down;
    set.arms[LEFT].elbow += 80 * down;
    set.arms[RIGHT].lower -= 35 * down;
    set.arms[RIGHT].twist += 55 * down;
    return set;
}

static controls cheer(float phase) {
    controls set = controls_standing();
    float up = ease(phase, 0, 0.25f) - ease(phase, 0.75f, 1), pump = up * cycle_sin(4 * phase);
    set.hips_offset.y -= 0.015f * (up + pump);
    set.chest_turn.x = -8 * up;
    set.head_turn.x = -18 * up;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.arms[side].swing += 125 * up - 12 * pump;
        set.arms[side].lower -= 20 * up;
        set.arms[side].elbow += 10 * up + 15 * pump;
    }
    set.smile = up;
    return set;
}

// The poses of an aim offset, for docs/recipes.md.
static controls aiming(float yaw, float pitch) {
    controls set = controls_standing();
    set.chest_turn = set.head_turn = snw_vec3_make(-pitch, yaw, 0);
    return set;
}

#define AIM_POSE(name, yaw, pitch)      \
    static controls name(float phase) { \
        (void)phase;                    \
        return aiming(yaw, pitch);      \
    }

AIM_POSE(aim_ahead, 0, 0)
AIM_POSE(aim_left, 60, 0)
AIM_POSE(aim_right, -60, 0)
AIM_POSE(aim_up, 0, 45)
AIM_POSE(aim_down, 0, -45)

const motion gestures[GESTURE_COUNT] = {
    {"look_around", 120, look_around, NULL},
    {"stretch", 105, stretch, NULL},
    {"bow", 66, bow, NULL},
    {"cheer", 66, cheer, NULL},
    {"aim_ahead", 1, aim_ahead, NULL},
    {"aim_left", 1, aim_left, NULL},
    {"aim_right", 1, aim_right, NULL},
    {"aim_up", 1, aim_up, NULL},
    {"aim_down", 1, aim_down, NULL},
};
