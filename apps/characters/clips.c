// The mannequin's clips. Each is a row of `motions`: a gait, or a function from phase to controls.
#include "characters/mannequin.h"

enum { FRAME_RATE = 30, MOST_FRAMES = 120 };

controls controls_standing(void) {
    arm_controls arm = {.lower = 79, .swing = -3, .twist = -15, .elbow = 16, .shrug = -6};
    return (controls){.hips_offset = {0, -0.008f, 0.01f},
                      .arms = {arm, arm},
                      .feet = {{.offset = {0.025f, 0, 0}, .toe_out = 8}, {.offset = {-0.025f, 0, 0}, .toe_out = 8}}};
}

static controls idle(float phase) {
    controls set = controls_standing();
    float shift = cycle_sin(phase);
    float breath = 0.5f - 0.5f * cycle_cos(2 * phase);
    set.hips_offset.x = 0.018f * shift;
    set.hips_turn.z = 1.5f * shift;
    set.chest_turn = snw_vec3_make(1 - 2 * breath, 1.5f * shift, -0.8f * shift);
    set.head_turn = snw_vec3_make(-breath, 7 * cycle_sin(phase - 0.1f), 0);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.arms[side].shrug += 2 * breath;
        set.arms[side].elbow += 3 * breath;
    }
    set.blink = ease(phase, 0.6f, 0.625f) - ease(phase, 0.625f, 0.675f);
    return set;
}

static controls wave(float phase) {
    controls set = controls_standing();
    float raised = ease(phase, 0, 0.22f) - ease(phase, 0.78f, 1);
    float waving = ease(phase, 0.14f, 0.26f) - ease(phase, 0.72f, 0.84f);
    arm_controls *arm = &set.arms[RIGHT];
    arm->lower -= 84 * raised;
    arm->twist += 95 * raised;
    arm->shrug += 14 * raised;
    arm->elbow += 58 * (ease(phase, 0, 0.15f) - ease(phase, 0.85f, 1)) + 22 * waving * cycle_sin(6 * phase);
    arm->wrist = 14 * waving * cycle_sin(6 * phase - 0.15f);
    set.hips_offset.x = 0.015f * raised;
    set.chest_turn.z = -3 * raised;
    set.head_turn = snw_vec3_make(-2 * raised, 0, 4 * raised);
    set.smile = raised;
    return set;
}

// The hips stay still, so that adding this to a gait leaves its feet planted.
static controls lean(float phase) {
    controls set = controls_standing();
    set.chest_turn = snw_vec3_make(2 - 2 * cycle_cos(2 * phase), 3 * cycle_sin(phase), 6 * cycle_sin(phase));
    set.head_turn = snw_vec3_scale(set.chest_turn, 0.4f);
    return set;
}

static const gait walk = {.velocity = {0, 0, 1.3f},
                          .stance = 0.6f,
                          .landing = 0.4f,
                          .strike_pitch = -20,
                          .off_pitch = 52,
                          .lift = 0.028f,
                          .kick = 0.012f,
                          .narrow = 0.015f,
                          .crouch = 0.026f,
                          .bounce = 0.017f,
                          .lowest_at = 0.02f,
                          .sway = 0.018f,
                          .twist = 5,
                          .lean = 3,
                          .arm_swing = 18,
                          .arm_back = 3,
                          .elbow = 24,
                          .elbow_swing = 11};

static const gait run = {.velocity = {0, 0, 3.5f},
                         .stance = 0.3f,
                         .landing = 0.3f,
                         .strike_pitch = -8,
                         .off_pitch = 55,
                         .lift = 0.14f,
                         .kick = 0.17f,
                         .narrow = 0.035f,
                         .crouch = 0.052f,
                         .bounce = 0.032f,
                         .lowest_at = 0.14f,
                         .sway = 0.008f,
                         .twist = 9,
                         .lean = 11,
                         .arm_swing = 34,
                         .arm_back = 10,
                         .elbow = 88,
                         .elbow_swing = 14};

static const motion motions[MANNEQUIN_CLIPS] = {
    {.name = "idle", .frames = 120, .pose = idle}, {.name = "walk", .frames = 32, .style = &walk},
    {.name = "run", .frames = 22, .style = &run},  {.name = "wave", .frames = 78, .pose = wave},
    {.name = "lean", .frames = 90, .pose = lean},
};

static void bake(void *user, float seconds, snw_pose *out) {
    const motion *m = user;
    float duration = (float)m->frames / FRAME_RATE;
    float phase = seconds / duration;
    controls set = m->style ? gait_controls(m->style, duration, phase) : m->pose(phase);
    controls_apply(&set, out);
}

static snw_clip *bake_gait(snw_clip_desc desc, const float *times, motion *m, snw_error *error) {
    const snw_marker markers[] = {{.name = "left", .time = 0}, {.name = "right", .time = times[m->frames / 2]}};
    const snw_clip_event events[] = {{.name = "step", .time = markers[0].time},
                                     {.name = "step", .time = markers[1].time}};
    desc.markers = markers;
    desc.marker_count = COUNT(markers);
    desc.events = events;
    desc.event_count = COUNT(events);
    desc.precision = 2e-5f; // it is compressed twice
    snw_clip *travelling = snw_clip_bake(&desc, times, m->frames + 1, bake, m, error);
    if (!travelling)
        return NULL;
    // Only the travel leaves the pose: a root that took the hips' sway and twist would weave.
    uint32_t axes = 0;
    if (m->style->velocity.x != 0)
        axes |= SNW_ROOT_X;
    if (m->style->velocity.z != 0)
        axes |= SNW_ROOT_Z;
    snw_clip *clip = snw_clip_extract_root_motion(travelling, HIPS, axes, error);
    snw_clip_destroy(travelling);
    return clip;
}

snw_clip *mannequin_bake(const snw_skeleton *skeleton, motion m, snw_error *error) {
    float times[MOST_FRAMES + 1];
    for (int32_t frame = 0; frame <= MOST_FRAMES; frame++)
        times[frame] = (float)frame / FRAME_RATE;
    snw_clip_desc desc = {.size = sizeof desc, .skeleton = skeleton, .name = m.name};
    return m.style ? bake_gait(desc, times, &m, error) : snw_clip_bake(&desc, times, m.frames + 1, bake, &m, error);
}

snw_clip *mannequin_clip(const snw_skeleton *skeleton, int32_t index, snw_error *error) {
    return mannequin_bake(skeleton, motions[index], error);
}
