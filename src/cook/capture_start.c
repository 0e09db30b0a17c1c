// Where a capture's calibration pose ends. Converters put one frame of it before the motion, with a jump between them.
// In a studio the actor holds a T-pose, and then lowers their arms.
#include "sinew/mocap.h"

#include "cook/capture.h"
#include "core/error.h"

// Mean movements of the body's joints between two keys, as shares of the rig's extent.
#define STILL_STEP 0.001f
#define LEAST_JUMP 0.02f

// A jump is this many times the step that follows it.
#define JUMP_RATIO 5

// Sines of an arm's angle from level: that of a T-pose, and that of an arm which has left it.
#define LEVEL_ARM 0.35f
#define LOWERED_ARM 0.6f

// In seconds: the most that arms take to settle once they have left the T-pose.
#define LONGEST_SETTLING 1.0f

// Moves on to a key, and returns how far the body has come from `last`, which it updates.
static float step_to(snw_capture *c, int32_t key, snw_vec3 *last) {
    snw_pose_capture(c, c->times[key]);
    float sum = 0, count = 0;
    for (int32_t j = 0; j < c->rig->joint_count; j++) {
        if (!c->is_body[j])
            continue;
        sum += snw_vec3_distance(snw_captured_position(c, j), last[j]);
        count++;
        last[j] = snw_captured_position(c, j);
    }
    return sum / (count * c->rig->extent);
}

// The key after the jump, or 0 if the first movement is no jump.
static int32_t key_after_jump(snw_capture *c, snw_vec3 *last) {
    step_to(c, 0, last);
    for (int32_t key = 1; key + 1 < c->key_count; key++) {
        float step = step_to(c, key, last);
        if (step <= STILL_STEP)
            continue;
        float next_step = step_to(c, key + 1, last);
        float interval = c->times[key] - c->times[key - 1];
        float next_interval = c->times[key + 1] - c->times[key];
        bool is_jump = step > LEAST_JUMP && step * next_interval > JUMP_RATIO * next_step * interval;
        return is_jump ? key : 0;
    }
    return 0;
}

static bool has_arms(const snw_humanoid *roles) {
    return snw_has_both(roles, SNW_UPPER_ARM) && snw_has_both(roles, SNW_LOWER_ARM);
}

// From the shoulder to the elbow.
static snw_vec3 arm_direction(const snw_capture *c, int32_t side) {
    snw_vec3 shoulder = snw_captured_position(c, snw_part(&c->roles, side, SNW_UPPER_ARM));
    snw_vec3 elbow = snw_captured_position(c, snw_part(&c->roles, side, SNW_LOWER_ARM));
    return snw_direction(shoulder, elbow);
}

static bool is_t_pose(const snw_capture *c) {
    const float opposite = -0.75f;
    snw_vec3 left = arm_direction(c, SNW_LEFT), right = arm_direction(c, SNW_RIGHT);
    bool are_level = fabsf(snw_vec3_dot(left, c->up)) < LEVEL_ARM && fabsf(snw_vec3_dot(right, c->up)) < LEVEL_ARM;
    return are_level && snw_vec3_dot(left, right) < opposite;
}

// 0 for level arms, and 1 for arms that hang.
static float arm_drop(snw_capture *c, int32_t key) {
    snw_pose_capture(c, c->times[key]);
    return -snw_vec3_dot(snw_vec3_add(arm_direction(c, SNW_LEFT), arm_direction(c, SNW_RIGHT)), c->up) / 2;
}

// `first` itself if there is no T-pose there, or the arms never come down.
static int32_t key_after_t_pose(snw_capture *c, int32_t first) {
    snw_pose_capture(c, c->times[first]);
    if (!has_arms(&c->roles) || !is_t_pose(c))
        return first;
    int32_t key = first;
    while (key < c->key_count && arm_drop(c, key) < LOWERED_ARM)
        key++;
    if (key == c->key_count)
        return first;
    float latest = c->times[key] + LONGEST_SETTLING;
    for (float drop = arm_drop(c, key); key + 1 < c->key_count && c->times[key + 1] <= latest; key++) {
        const float least_sinking = 0.05f; // in a second
        float next = arm_drop(c, key + 1);
        if (next - drop < least_sinking * (c->times[key + 1] - c->times[key]))
            break;
        drop = next;
    }
    return key + 1 < c->key_count ? key : first;
}

static snw_status find_start(snw_capture *c, float *seconds, snw_error *error) {
    snw_vec3 *last = SNW_NEW(&c->arena, snw_vec3, c->rig->joint_count);
    if (!last)
        return snw_set_memory_error(error);
    *seconds = c->times[key_after_t_pose(c, key_after_jump(c, last))];
    return SNW_OK;
}

snw_status snw_clip_find_start(const snw_clip *clip, float *seconds, snw_error *error) {
    if (!clip || !seconds)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "snw_clip_find_start needs a clip, and room for its answer");
    snw_capture capture;
    snw_status status =
        snw_open_capture(&capture, clip, error) ? find_start(&capture, seconds, error) : SNW_ERROR_MEMORY;
    snw_close_capture(&capture);
    return status;
}
