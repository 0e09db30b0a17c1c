// A take's root is where its body is and the way that it faces, without the sway of each step. Every frame of every
// take then stands over the root and faces forward, so that any can follow any other.
#include "cook/take.h"

#include "cook/root_motion.h"
#include "core/error.h"
#include "sinew/mocap.h"

enum { HIP_SAMPLES_PER_SECOND = 30 };

// The deviations of the Gaussians that smooth the hips' path and their facing, in seconds.
#define PLACE_SMOOTHING 0.12f
#define FACING_SMOOTHING 0.16f

// A root is taken to be a take's if it is this near to one: in radians, and as a share of the rig's extent.
#define NEAR_FACING 0.1f
#define NEAR_PLACE 0.05f

// The hips over the ground, at even times from the clip's start to its end.
typedef struct hip_path {
    snw_motion *samples;
    int32_t count;
    float interval;
} hip_path;

snw_vec3 snw_rest_front(const snw_capture *capture) {
    if (!snw_has_legs(&capture->roles))
        return snw_nearest_axis(capture->clip->info.skeleton->body.front);
    return snw_nearest_axis(snw_vec3_scale(snw_left_vector(capture->rig->axes, capture->rest_left), -1));
}

// The hip joints say where the body faces whatever its rest pose is.
static snw_vec3 left_of_body(const snw_capture *c) {
    if (!snw_has_legs(&c->roles))
        return snw_captured_left(c);
    snw_vec3 left = snw_captured_position(c, snw_part(&c->roles, SNW_LEFT, SNW_UPPER_LEG));
    snw_vec3 right = snw_captured_position(c, snw_part(&c->roles, SNW_RIGHT, SNW_UPPER_LEG));
    return snw_level_part(c, snw_vec3_sub(left, right));
}

static bool trace_hips(snw_capture *c, int32_t stand_in, hip_path *path) {
    snw_name_captured_hips(c, stand_in);
    float duration = c->clip->info.duration;
    path->count = SNW_MAX((int32_t)(duration * HIP_SAMPLES_PER_SECOND + 0.5f), 1) + 1;
    path->interval = duration / (float)(path->count - 1);
    path->samples = SNW_NEW(&c->arena, snw_motion, path->count);
    snw_vec3 last_left = snw_has_legs(&c->roles) ? snw_left_vector(c->rig->axes, snw_rest_front(c)) : c->rest_left;
    float yaw = 0;
    for (int32_t i = 0; path->samples && i < path->count; i++) {
        float seconds = (float)i * path->interval;
        snw_pose_capture(c, seconds);
        snw_motion root = snw_clip_root_motion(c->clip, seconds);
        snw_vec3 left = snw_turn_about_up(left_of_body(c), root.yaw, c->rig->axes);
        yaw += snw_yaw_between(c, last_left, left);
        last_left = left;
        snw_motion hips = snw_motion_then(root, (snw_motion){snw_captured_position(c, c->hips), 0}, c->rig->axes);
        path->samples[i] = (snw_motion){.translation = snw_level_part(c, hips.translation), .yaw = yaw};
    }
    return path->samples != NULL;
}

// Past an end, the path goes on as it came: turned half round about that end.
static snw_motion sample_beyond_ends(const hip_path *path, int32_t i) {
    int32_t last = path->count - 1;
    if (i >= 0 && i <= last)
        return path->samples[i];
    int32_t end = i < 0 ? 0 : last;
    snw_motion sample = {0};
    snw_add_motion(&sample, path->samples[end], 2);
    snw_add_motion(&sample, sample_beyond_ends(path, 2 * end - i), -1);
    return sample;
}

static snw_motion smoothed_hips(const hip_path *path, float seconds, float deviation) {
    enum { MOST_REACH = HIP_SAMPLES_PER_SECOND };
    if (path->interval == 0)
        return path->samples[0];
    float middle = seconds / path->interval;
    float width = deviation / path->interval;
    int32_t nearest = SNW_MIN((int32_t)(middle + 0.5f), path->count - 1);
    int32_t reach = (int32_t)SNW_MIN(4 * width + 1, MOST_REACH);
    // Sums of differences keep their digits far from the origin.
    snw_motion near = path->samples[nearest];
    snw_motion sum = {0};
    float total = 0;
    for (int32_t i = nearest - reach; i <= nearest + reach; i++) {
        float distance = ((float)i - middle) / width;
        float weight = snw_exp(-distance * distance / 2);
        snw_motion difference = sample_beyond_ends(path, i);
        snw_add_motion(&difference, near, -1);
        snw_add_motion(&sum, difference, weight);
        total += weight;
    }
    snw_add_motion(&near, sum, 1 / total);
    return near;
}

static snw_motion take_root_at(const void *path, float seconds) {
    return (snw_motion){.translation = smoothed_hips(path, seconds, PLACE_SMOOTHING).translation,
                        .yaw = smoothed_hips(path, seconds, FACING_SMOOTHING).yaw};
}

static bool follows_hips(const snw_capture *c, const hip_path *path) {
    enum { STRIDE = HIP_SAMPLES_PER_SECOND / 6 };
    for (int32_t i = 0; i < path->count; i += STRIDE) {
        float seconds = (float)i * path->interval;
        snw_motion gap =
            snw_motion_between(snw_clip_root_motion(c->clip, seconds), take_root_at(path, seconds), c->rig->axes);
        if (fabsf(gap.yaw) > NEAR_FACING || snw_vec3_length(gap.translation) > NEAR_PLACE * c->rig->extent)
            return false;
    }
    return true;
}

bool snw_has_take_root(const snw_clip *clip, int32_t stand_in) {
    if (clip->info.root_key_count == 0)
        return false;
    snw_capture capture;
    hip_path path;
    bool has_one = snw_open_capture(&capture, clip, NULL) && trace_hips(&capture, stand_in, &path) &&
                   follows_hips(&capture, &path);
    snw_close_capture(&capture);
    return has_one;
}

static snw_clip *extract_take_root(const snw_clip *clip, int32_t stand_in, snw_error *error) {
    snw_capture capture;
    hip_path path;
    snw_clip *take = NULL;
    if (snw_open_capture(&capture, clip, error) && trace_hips(&capture, stand_in, &path))
        take = snw_clip_extract_path(clip, capture.hips, take_root_at, &path, error);
    else
        snw_set_memory_error(error);
    snw_close_capture(&capture);
    return take;
}

snw_clip *snw_give_take_root(const snw_clip *clip, int32_t stand_in, snw_error *error) {
    if (clip->info.root_key_count == 0)
        return extract_take_root(clip, stand_in, error);
    snw_clip *travelling = snw_clip_place(clip, 0, error); // which puts the root's motion back into the joints
    snw_clip *take = travelling ? extract_take_root(travelling, stand_in, error) : NULL;
    snw_clip_destroy(travelling);
    return take;
}
