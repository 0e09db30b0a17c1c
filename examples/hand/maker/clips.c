// The hand's clips. Each places the palm and the fingertips at a phase, and IK turns that into keyframes.
#include "hand/maker/maker.h"

#include "sinew/keyframes.h"

#include <stdio.h>

enum { MOST_KEYFRAMES = 16 };

#define STANCE 0.66f // the part of a cycle that a finger is down

typedef struct stance {
    snw_vec3 shift, tilt; // of the palm, from where it stands
    snw_motion travel;
    snw_vec3 tips[FINGERS]; // in the frame that `travel` has reached
} stance;

static const stance standing = {
    .tips = {{0.076f, 0, -0.03f}, {0.06f, 0, 0.078f}, {0.012f, 0, 0.094f}, {-0.037f, 0, 0.081f}, {-0.078f, 0, 0.02f}}};

static float wave(float phase) {
    return snw_sin(2 * SNW_PI * phase);
}

static stance idle(float phase) {
    stance s = standing;
    s.shift = snw_vec3_make(0.002f * wave(phase), 0.002f * wave(2 * phase), 0);
    s.tilt.z = 0.03f * wave(phase);
    s.tips[INDEX].y = 0.02f * (game_ease(phase, 0.5f, 0.625f) - game_ease(phase, 0.625f, 0.75f));
    return s;
}

// Neighbours are never in the air together, and the last three also alternate among themselves.
static stance scuttle(float phase, snw_motion cycle) {
    static const float lifts_at[FINGERS] = {0.4f, 0, 0.6f, 0.2f, 0.8f};
    stance s = standing;
    s.travel = (snw_motion){snw_vec3_scale(cycle.translation, phase), cycle.yaw * phase};
    s.shift.y = 0.0012f * wave(2 * phase);
    s.tilt.z = 0.04f * wave(phase);
    for (int32_t f = 0; f < FINGERS; f++) {
        float since = phase - lifts_at[f] + (phase < lifts_at[f] ? 1.0f : 0.0f), swing = fminf(since / (1 - STANCE), 1);
        float ahead = game_ease(swing, 0, 1) - since - STANCE / 2;
        s.tips[f] = snw_vec3_add(snw_quat_rotate(game_heading(cycle.yaw * ahead), s.tips[f]),
                                 snw_vec3_scale(cycle.translation, ahead));
        s.tips[f].y = 0.024f * 4 * swing * (1 - swing);
    }
    return s;
}

static stance walk(float phase) {
    return scuttle(phase, (snw_motion){{0, 0, 0.056f}, 0});
}

static stance turn(float phase) {
    return scuttle(phase, (snw_motion){{0, 0, 0}, 0.62f});
}

// The thumb and the index finger open over a thing, close on it halfway through, and lift it.
static stance grab(float phase) {
    stance s = standing;
    float raised = game_ease(phase, 0, 0.25f), closed = game_ease(phase, 0.25f, 0.5f),
          lifted = game_ease(phase, 0.6f, 1);
    float bow = game_ease(phase, 0.15f, 0.5f) - lifted;
    s.shift = snw_vec3_make(0.007f * bow, -0.006f * bow, 0.005f * bow);
    s.tilt = snw_vec3_make(0.06f * bow, 0, 0.1f * raised * (1 - closed) - 0.12f * bow);
    snw_vec3 centre =
        snw_vec3_lerp(snw_vec3_make(0.078f, 0.022f, 0.054f), snw_vec3_make(0.082f, 0.06f, 0.062f), lifted);
    centre.y += 0.03f * (1 - closed);
    for (int32_t f = THUMB; f <= INDEX; f++) {
        float gap = (f == THUMB ? 1.0f : -1.0f) * (0.04f - 0.026f * closed);
        s.tips[f] = snw_vec3_lerp(s.tips[f], snw_vec3_add(centre, snw_vec3_make(0.6f * gap, 0, -0.8f * gap)), raised);
    }
    return s;
}

static void bend(snw_pose *pose, int32_t joint, float angle) {
    snw_transform local = snw_pose_joint(pose, joint);
    local.rotation = snw_quat_mul(local.rotation, snw_quat_from_axis_angle(snw_vec3_make(1, 0, 0), angle));
    snw_pose_set_joint(pose, joint, local);
}

static void solve(const stance *s, snw_pose *pose) {
    static const snw_joint_limit limits[] = {{.twist = 0.1f}, {{1, 0, 0}, .high = 2.1f}, {{1, 0, 0}, .high = 1.2f}};
    snw_pose_reset(pose);
    snw_transform palm = snw_pose_joint(pose, PALM);
    palm.translation = snw_vec3_add(palm.translation, s->shift);
    palm.rotation = snw_quat_from_vector(snw_vec3_add(s->tilt, snw_vec3_make(0.14f, 0, 0)));
    snw_pose_set_joint(pose, PALM, palm);
    bend(pose, WRIST, 0.55f);
    for (int32_t f = 0; f < FINGERS; f++) {
        bend(pose, finger_joint(f, 0), -0.1f);
        bend(pose, finger_joint(f, 1), 1.2f);
        bend(pose, finger_joint(f, 2), 0.5f);
        snw_ik_chain(pose, &(snw_chain){finger_joint(f, 0), finger_joint(f, 3), limits, COUNT_OF(limits), 512},
                     s->tips[f], 1);
    }
    palm.translation =
        snw_vec3_add(snw_quat_rotate(game_heading(s->travel.yaw), palm.translation), s->travel.translation);
    palm.rotation = snw_quat_mul(game_heading(s->travel.yaw), palm.rotation);
    snw_pose_set_joint(pose, PALM, palm);
}

// Five decimals keep the files readable.
static snw_transform rounded(snw_transform t) {
    float *const numbers[] = {&t.translation.x, &t.translation.y, &t.translation.z, &t.rotation.x,
                              &t.rotation.y,    &t.rotation.z,    &t.rotation.w};
    for (int32_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = roundf(*numbers[i] * 1e5f) / 1e5f + 0.0f;
    return t;
}

typedef struct recipe {
    const char *name;
    stance (*at)(float phase);
    int32_t intervals;
    float interval;
} recipe;

static bool write_clip(const recipe *r, snw_pose *pose, const char *folder, snw_error *error) {
    static snw_keyframe_joint joints[MOST_KEYFRAMES][JOINTS];
    const snw_joint *rig = snw_skeleton_data(snw_pose_skeleton(pose))->joints;
    snw_keyframe keyframes[MOST_KEYFRAMES];
    for (int32_t k = 0; k <= r->intervals; k++) {
        stance s = r->at((float)k / (float)r->intervals);
        solve(&s, pose);
        keyframes[k] = (snw_keyframe){k < r->intervals ? r->interval : 0, SNW_NONE, joints[k], 0};
        for (int32_t j = 0; j < JOINTS; j++)
            if (j + 1 < JOINTS && rig[j + 1].parent == j)
                joints[k][keyframes[k].joint_count++] =
                    (snw_keyframe_joint){rig[j].name, rounded(snw_pose_joint(pose, j)),
                                         1U << SNW_TRACK_ROTATION | (j == PALM ? 1U << SNW_TRACK_TRANSLATION : 0), 0};
    }
    const snw_clip_event touch = {"touch", 0.55f * r->interval * (float)r->intervals, 0};
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.xml", folder, r->name);
    return snw_keyframes_save(
               &(snw_keyframes){r->name, "hand.glb", keyframes, r->intervals + 1, &touch, r->at == grab, NULL, 0}, path,
               NULL, error) == SNW_OK;
}

bool write_clips(const snw_skeleton *skeleton, const char *folder, snw_error *error) {
    static const recipe recipes[] = {
        {"idle", idle, 8, 0.25f}, {"walk", walk, 15, 0.03f}, {"turn", turn, 15, 0.03f}, {"grab", grab, 12, 0.07f}};
    snw_pose *pose = snw_pose_create(skeleton, error);
    bool is_well = pose != NULL;
    for (int32_t i = 0; is_well && i < COUNT_OF(recipes); i++)
        is_well = write_clip(&recipes[i], pose, folder, error);
    snw_pose_destroy(pose);
    return is_well;
}
