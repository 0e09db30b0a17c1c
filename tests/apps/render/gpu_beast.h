// A rig with all that the shader treats differently, and clips for random graphs to play on it: four legs, more joints
// and more channels than one pass holds, expressions, a joint that grows out of nothing, and keyed tracks of each kind.
#ifndef TESTS_APPS_RENDER_GPU_BEAST_H
#define TESTS_APPS_RENDER_GPU_BEAST_H

#include "support/random_graphs.h"

#include "asset/clip.h"

enum { BEAST_LIMBS = 16, BEAST_JOINTS = 100, BEAST_CHANNELS = 70, HORN = BEAST_LIMBS, MOST_BEAST_KEYS = 128 };

static inline void place_beast_joints(snw_joint *joints) {
    static const struct {
        const char *name;
        int32_t parent;
        snw_vec3 offset;
    } limbs[BEAST_LIMBS] = {
        {"Root", SNW_NONE, {0, 0, 0}},     {"Hips", 0, {0, 0.8f, -0.4f}}, {"Spine", 1, {0, 0, 0.8f}},
        {"Head", 2, {0, 0.2f, 0.3f}},      {"Arm", 2, {0.2f, 0, 0}},      {"Forearm", 4, {0, -0.4f, -0.05f}},
        {"Hand", 5, {0, -0.4f, 0.05f}},    {"Leg", 1, {0.2f, 0, 0}},      {"Shin", 7, {0, -0.4f, 0.05f}},
        {"Foot", 8, {0, -0.4f, -0.05f}},   {"Arm.R", 2, {-0.2f, 0, 0}},   {"Forearm.R", 10, {0, -0.4f, -0.05f}},
        {"Hand.R", 11, {0, -0.4f, 0.05f}}, {"Leg.R", 1, {-0.2f, 0, 0}},   {"Shin.R", 13, {0, -0.4f, 0.05f}},
        {"Foot.R", 14, {0, -0.4f, -0.05f}}};
    static char names[BEAST_JOINTS][16];
    for (int32_t j = 0; j < BEAST_JOINTS; j++) {
        snprintf(names[j], sizeof names[j], "hair%d", j);
        joints[j] = (snw_joint){names[j], j % 4 == 0 ? HEAD : j - 1, snw_transform_identity()};
        joints[j].rest.translation = snw_vec3_make(0.002f * (float)(j % 7), 0.01f, 0);
        if (j < BEAST_LIMBS) {
            joints[j].name = limbs[j].name;
            joints[j].parent = limbs[j].parent;
            joints[j].rest.translation = limbs[j].offset;
        }
    }
}

static inline snw_skeleton *make_beast_skeleton(void) {
    static char names[BEAST_CHANNELS][16];
    static const snw_expression_morph morphs[] = {{10, 0.5f}, {66, 1}, {10, 0.25f}};
    static const snw_expression expressions[] = {
        {0, morphs, 2, SNW_EXPRESSION_OTHER, {SNW_OVERRIDE_BLEND, SNW_OVERRIDE_NONE, SNW_OVERRIDE_NONE}, false},
        {1, morphs + 1, 2, SNW_EXPRESSION_MOUTH, {SNW_OVERRIDE_BLOCK}, false},
        {2, morphs, 1, SNW_EXPRESSION_BLINK, {SNW_OVERRIDE_NONE, SNW_OVERRIDE_NONE, SNW_OVERRIDE_BLOCK}, true},
        {69, morphs, 3, SNW_EXPRESSION_LOOK, {SNW_OVERRIDE_NONE}, false}};
    snw_joint joints[BEAST_JOINTS];
    snw_channel channels[BEAST_CHANNELS];
    place_beast_joints(joints);
    for (int32_t c = 0; c < BEAST_CHANNELS; c++) {
        snprintf(names[c], sizeof names[c], "morph%d", c);
        channels[c] = (snw_channel){names[c], 0.01f * (float)c};
    }
    snw_error error;
    snw_skeleton_desc desc = {
        .size = sizeof desc,
        .joints = joints,
        .joint_count = BEAST_JOINTS,
        .channels = channels,
        .channel_count = BEAST_CHANNELS,
        .avatar = SNW_DESC(snw_avatar_desc, .expressions = expressions, .expression_count = COUNT(expressions))};
    return expect_made(snw_skeleton_create(&desc, &error), &error);
}

typedef struct beast_motion {
    uint64_t seed;
    int32_t moving_joints; // the rest stay as they are, so that a graph can fold them away
    bool grows_horn;
} beast_motion;

static inline void bake_beast(void *user, float seconds, snw_pose *out) {
    const beast_motion *motion = user;
    uint64_t seed = motion->seed;
    for (int32_t j = HIPS; j < motion->moving_joints; j++) {
        snw_transform local = snw_pose_joint(out, j);
        float wave = snw_sin(random_between(&seed, 1, 14) * seconds + random_between(&seed, 0, 6));
        local.rotation = snw_quat_from_vector(snw_vec3_scale(random_vector(&seed, 0.4f), wave));
        if (j == HIPS || random_below(&seed, 12) == 0)
            local.translation = snw_vec3_add(local.translation, snw_vec3_scale(random_vector(&seed, 0.04f), wave));
        if (random_below(&seed, 20) == 0)
            local.scale = snw_vec3_make(1 + 0.1f * wave, 1, 1 - 0.1f * wave);
        if (j == HORN && motion->grows_horn)
            local.scale = snw_vec3_make(seconds, seconds, seconds);
        snw_pose_set_joint(out, j, local);
    }
    for (int32_t c = 0; c < BEAST_CHANNELS; c++)
        if (c / SNW_LANES != 3) // so that a bank has a gap
            snw_pose_set_channel(out, c, 0.5f + 0.6f * snw_sin(random_between(&seed, 1, 9) * seconds + (float)c));
}

// The compressor seldom keeps a track's own keys, so these are put in by hand.
static inline snw_clip *with_keyed_tracks(snw_clip *clip, uint64_t *seed, snw_interpolation interpolation) {
    enum { KEYS = 5, FLOATS = 12 * KEYS };
    const float times[KEYS] = {0.1f, 0.2f, 0.35f, 0.35f, 0.6f};
    float turns[FLOATS], sizes[FLOATS], steps[FLOATS];
    for (int i = 0; i < FLOATS; i++) {
        turns[i] = i % 4 == 3 ? random_between(seed, 1, 2) : random_between(seed, -0.5f, 0.5f);
        sizes[i] = random_between(seed, 0.8f, 1.2f);
        steps[i] = random_between(seed, -0.1f, 0.1f);
    }
    const snw_track tracks[] = {{SNW_TRACK_ROTATION, interpolation, FOREARM, KEYS, times, turns},
                                {SNW_TRACK_SCALE, interpolation, HEAD, KEYS, times, sizes},
                                {SNW_TRACK_TRANSLATION, interpolation, SPINE, KEYS, times, steps},
                                {SNW_TRACK_CHANNEL, interpolation, 25, KEYS, times, sizes}};
    snw_clip parts = snw_clip_parts(clip);
    parts.keyed = tracks;
    parts.keyed_count = COUNT(tracks);
    snw_error error;
    snw_clip *keyed = expect_made(snw_clip_assemble(&parts, &error), &error);
    snw_clip_destroy(clip);
    return keyed;
}

// It has the length, the events, the markers and the curves of `like`.
static inline snw_clip *make_beast_clip(const snw_skeleton *skeleton, const snw_clip_info *like, beast_motion motion) {
    float times[MOST_BEAST_KEYS];
    int32_t count = (int32_t)(like->duration * 50 + 1.5f);
    for (int32_t k = 0; k < count; k++)
        times[k] = count > 1 ? like->duration * (float)k / (float)(count - 1) : 0;
    snw_error error;
    const snw_clip_desc desc = {.size = sizeof desc,
                                .skeleton = skeleton,
                                .events = like->events,
                                .event_count = like->event_count,
                                .markers = like->markers,
                                .marker_count = like->marker_count,
                                .curves = like->curves,
                                .curve_count = like->curve_count};
    return expect_made(snw_clip_bake(&desc, times, count, bake_beast, &motion, &error), &error);
}

// Its clips can take the place of those of make_random_graph_model.
static inline snw_model *make_beast(beast_motion motion) {
    enum { CLIPS = 8 };
    snw_model *pattern = make_random_graph_model();
    snw_skeleton *skeleton = make_beast_skeleton();
    snw_clip *clips[CLIPS];
    for (int c = 0; c < CLIPS; c++) {
        motion.seed += 1000;
        clips[c] = make_beast_clip(skeleton, snw_clip_data(snw_model_data(pattern)->clips[c]), motion);
        if (c <= SNW_CUBIC)
            clips[c] = with_keyed_tracks(clips[c], &motion.seed, (snw_interpolation)c);
    }
    snw_error error;
    snw_model *model = snw_model_create(
        SNW_DESC(snw_model_desc, .skeleton = skeleton, .clips = (const snw_clip *const *)clips, .clip_count = CLIPS),
        &error);
    for (int c = 0; c < CLIPS; c++)
        snw_clip_destroy(clips[c]);
    snw_skeleton_destroy(skeleton);
    snw_model_destroy(pattern);
    return expect_made(model, &error);
}

#endif
