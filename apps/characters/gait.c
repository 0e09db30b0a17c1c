// Walking and running. The feet follow paths over the ground, so a planted foot cannot slide.
#include "characters/mannequin.h"

static void plant(const gait *style, float progress, foot_controls *foot) {
    float rise = snw_clamp((progress - 0.45f) / 0.55f, 0, 1);
    foot->pitch = style->strike_pitch * (1 - ease(progress, -0.05f, 0.22f)) + style->off_pitch * rise * rise;
}

static void swing(const gait *style, snw_vec3 stride, float progress, foot_controls *foot) {
    float rest = 1 - progress;
    float arc = 4 * progress * rest;
    float early = 16 * progress * progress * rest * rest * (1 + 1.6f * (rest - progress));
    foot->offset = snw_vec3_add(foot->offset, snw_vec3_scale(stride, ease(progress, 0, 1)));
    foot->offset.y = style->lift * arc + style->kick * (early > 0 ? early : 0);
    // The heel goes on rising for a moment after the toes leave.
    float follow_through = 2 * style->off_pitch * progress * rest * rest * rest;
    foot_controls landed = {0};
    plant(style, 0, &landed);
    foot->pitch = style->off_pitch + (landed.pitch - style->off_pitch) * ease(progress, 0, 0.95f) + follow_through;
    foot->toe_follow = ease(progress, 0, 0.45f);
}

// The phase at which a foot last landed. The right lands half way, so until then it is in the step of the cycle before.
static float last_landing(float phase, int32_t side) {
    if (side == LEFT)
        return 0;
    return phase < 0.5f ? -0.5f : 0.5f;
}

static foot_controls step(const gait *style, snw_vec3 stride, float phase, int32_t side) {
    float landed_at = last_landing(phase, side);
    float since = phase - landed_at;
    foot_controls foot = {.offset = snw_vec3_scale(stride, landed_at + style->stance * style->landing), .toe_out = 4};
    foot.offset.x -= side_sign(side) * style->narrow;
    if (since <= style->stance)
        plant(style, since / style->stance, &foot);
    else
        swing(style, stride, (since - style->stance) / (1 - style->stance), &foot);
    return foot;
}

static arm_controls swing_arm(const gait *style, float phase, int32_t side) {
    float forward = -side_sign(side) * cycle_cos(phase + 0.5f * (0.6f - style->stance) - 0.02f);
    return (arm_controls){.lower = 79,
                          .swing = style->arm_swing * forward - style->arm_back,
                          .twist = -12,
                          .elbow = style->elbow + style->elbow_swing * forward,
                          .shrug = -6};
}

controls gait_controls(const gait *style, float duration, float phase) {
    snw_vec3 stride = snw_vec3_scale(style->velocity, duration);
    float on_left = cycle_cos(phase - style->stance / 2);
    float left_ahead = cycle_cos(phase + 0.5f * (0.6f - style->stance));
    float low = cycle_cos(2 * (phase - style->lowest_at));
    controls set = {.hips_offset = snw_vec3_scale(stride, phase),
                    .hips_turn = {style->lean * 0.6f, -style->twist * left_ahead, 2.5f * on_left},
                    .chest_turn = {style->lean + 0.7f * low, style->twist * left_ahead, -on_left},
                    .head_turn = {style->lean * 0.3f, left_ahead, 0}};
    set.hips_offset.x += style->sway * on_left;
    set.hips_offset.y = -style->crouch - style->bounce * low;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.feet[side] = step(style, stride, phase, side);
        set.arms[side] = swing_arm(style, phase, side);
    }
    return set;
}
