// A clip as the clean-up of a capture reads it: one body, posed in model space at any time.
#ifndef SNW_COOK_CAPTURE_H
#define SNW_COOK_CAPTURE_H

#include "asset/clip.h"
#include "retarget/humanoid.h"

typedef struct snw_capture {
    const snw_clip *clip;
    const snw_skeleton_desc *rig;
    snw_arena arena;
    snw_humanoid roles; // any of them may be missing
    int32_t hips;       // or whichever joint carries a rig that has none
    bool *is_body;      // by joint: the hips, what hangs from them, and feet that hang from elsewhere
    snw_vec3 up;
    snw_vec3 rest_left;    // across the hips at rest, and level
    snw_vec3 left_in_hips; // the same, in their own space
    snw_matrix *rest;      // by joint
    const float *times;    // of the clip's keys
    int32_t key_count;

    // Of the time in hand, and without root motion.
    snw_pose *pose;
    snw_matrix *matrices;
} snw_capture;

// Close it whether or not this succeeds.
bool snw_open_capture(snw_capture *capture, const snw_clip *clip, snw_error *error);
void snw_close_capture(snw_capture *capture);

// For a rig without hips, whose carrying joint is otherwise only a guess. SNW_NONE keeps the guess.
void snw_name_captured_hips(snw_capture *capture, int32_t joint);

void snw_pose_capture(snw_capture *capture, float seconds);

static inline snw_vec3 snw_captured_position(const snw_capture *capture, int32_t joint) {
    return snw_matrix_position(&capture->matrices[joint]);
}

static inline snw_vec3 snw_level_part(const snw_capture *capture, snw_vec3 v) {
    return snw_across(v, capture->up);
}

// The level direction across the hips in the pose in hand. It is short where the body lies on its side.
snw_vec3 snw_captured_left(const snw_capture *capture);

// The yaw that turns one level direction into another.
float snw_yaw_between(const snw_capture *capture, snw_vec3 from, snw_vec3 to);

#endif
