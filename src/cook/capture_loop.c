// The best loop in a capture. Each moment is described by where some joints are, seen from the ground under the hips,
// and by how fast they move. A loop runs between two moments that are alike.
//
// A body that stands still is alike at every moment, so the gap between a loop's ends is measured against the farthest
// that the body gets from its start in between.
#include "sinew/mocap.h"

#include "cook/capture.h"
#include "core/error.h"
#include "pose/motion.h"

// In seconds.
#define SHORTEST_LOOP 0.3f
#define LONGEST_LOOP 10.0f
#define MOMENT_INTERVAL (1.0f / 64) // keys that are closer are passed over
#define VELOCITY_TIME 0.1f          // a velocity counts as the distance that it covers in this time

// A seam may be at most this share of the farthest departure. The seam of any loop counts as at least the least, and
// each second adds to it, so that of two good loops the one with a single cycle wins.
#define WIDEST_SEAM 0.5f
#define LEAST_SEAM 0.02f
#define COST_OF_A_SECOND 0.25f

// A share of the rig's extent. A body that departs by less does not move.
#define LEAST_DEPARTURE 0.001f

enum { MOST_POINTS = 16 };

typedef struct moment {
    float time;
    snw_vec3 points[MOST_POINTS];
    snw_vec3 velocities[MOST_POINTS];
} moment;

typedef struct loop_search {
    snw_capture *capture;
    int32_t joints[MOST_POINTS];
    int32_t joint_count;
    moment *moments;
    int32_t moment_count;
} loop_search;

// Fingers and faces have most of a humanoid's joints, so its limbs are chosen by their roles.
static void choose_joints(loop_search *s) {
    static const int32_t parts[] = {SNW_LOWER_ARM, SNW_HAND, SNW_LOWER_LEG, SNW_FOOT, SNW_TOES};
    const snw_capture *c = s->capture;
    s->joints[s->joint_count++] = c->hips;
    if (snw_has_legs(&c->roles)) {
        for (int32_t i = 0; i < 2 * SNW_COUNT_OF(parts); i++)
            if (snw_part(&c->roles, i % 2, parts[i / 2]) != SNW_NONE)
                s->joints[s->joint_count++] = snw_part(&c->roles, i % 2, parts[i / 2]);
        if (c->roles.joints[SNW_HEAD] != SNW_NONE)
            s->joints[s->joint_count++] = c->roles.joints[SNW_HEAD];
        return;
    }
    int32_t stride = c->rig->joint_count / MOST_POINTS + 1;
    for (int32_t j = c->rig->joint_count - 1; j > c->hips && s->joint_count < MOST_POINTS; j -= stride)
        if (c->is_body[j])
            s->joints[s->joint_count++] = j;
}

static void describe_pose(const loop_search *s, float time, snw_vec3 points[MOST_POINTS]) {
    snw_capture *c = s->capture;
    snw_pose_capture(c, time);
    snw_vec3 under_hips = snw_level_part(c, snw_captured_position(c, c->hips));
    float yaw = snw_yaw_between(c, snw_captured_left(c), c->rest_left);
    for (int32_t i = 0; i < s->joint_count; i++)
        points[i] =
            snw_turn_about_up(snw_vec3_sub(snw_captured_position(c, s->joints[i]), under_hips), yaw, c->rig->axes);
}

static bool describe_moments(loop_search *s, float start, float end) {
    snw_capture *c = s->capture;
    double most = SNW_MIN((double)c->key_count, (double)(end - start) / MOMENT_INTERVAL + 2);
    s->moments = SNW_NEW(&c->arena, moment, (int32_t)most);
    if (!s->moments)
        return false;
    for (int32_t key = 0; key < c->key_count && s->moment_count < (int32_t)most; key++) {
        float time = c->times[key];
        bool is_too_soon = s->moment_count > 0 && time - s->moments[s->moment_count - 1].time < MOMENT_INTERVAL;
        if (time < start || time > end || is_too_soon)
            continue;
        moment *now = &s->moments[s->moment_count++];
        now->time = time;
        describe_pose(s, time, now->points);
    }
    for (int32_t m = 0; m < s->moment_count && s->moment_count > 1; m++) {
        const moment *before = &s->moments[SNW_MAX(m - 1, 0)];
        const moment *after = &s->moments[SNW_MIN(m + 1, s->moment_count - 1)];
        float scale = VELOCITY_TIME / (after->time - before->time);
        for (int32_t i = 0; i < s->joint_count; i++)
            s->moments[m].velocities[i] = snw_vec3_scale(snw_vec3_sub(after->points[i], before->points[i]), scale);
    }
    return true;
}

static float distance_between(const loop_search *s, const moment *a, const moment *b) {
    float sum = 0;
    for (int32_t i = 0; i < s->joint_count; i++) {
        snw_vec3 offset = snw_vec3_sub(a->points[i], b->points[i]);
        snw_vec3 change = snw_vec3_sub(a->velocities[i], b->velocities[i]);
        sum += snw_vec3_dot(offset, offset) + snw_vec3_dot(change, change);
    }
    return sqrtf(sum / (float)s->joint_count);
}

static bool choose_loop(const loop_search *s, float *start, float *end) {
    float least_cost = INFINITY;
    for (int32_t a = 0; a < s->moment_count; a++) {
        const moment *first = &s->moments[a];
        float departure = 0;
        for (int32_t b = a + 1; b < s->moment_count && s->moments[b].time - first->time <= LONGEST_LOOP; b++) {
            float gap = distance_between(s, first, &s->moments[b]);
            float length = s->moments[b].time - first->time;
            departure = SNW_MAX(departure, gap);
            if (length < SHORTEST_LOOP || departure < LEAST_DEPARTURE * s->capture->rig->extent)
                continue;
            float seam = gap / departure;
            float cost = (seam + LEAST_SEAM) * (1 + COST_OF_A_SECOND * length);
            if (seam <= WIDEST_SEAM && cost < least_cost) {
                least_cost = cost;
                *start = first->time;
                *end = s->moments[b].time;
            }
        }
    }
    return least_cost < INFINITY;
}

static snw_status find_loop(snw_capture *c, float *start, float *end, snw_error *error) {
    loop_search search = {.capture = c};
    choose_joints(&search);
    float last = SNW_MIN(*end, c->clip->info.duration);
    if (!describe_moments(&search, SNW_MIN(*start, last), last))
        return snw_set_memory_error(error);
    if (choose_loop(&search, start, end))
        return SNW_OK;
    return snw_set_error(
        error, SNW_ERROR_DATA,
        "clip \"%s\" has no loop from %g to %g s: its body never comes back to a pose that it has left",
        c->clip->info.name, (double)*start, (double)last);
}

snw_status snw_clip_find_loop(const snw_clip *clip, float *start, float *end, snw_error *error) {
    if (!clip || !start || !end || !(*start >= 0 && *start < *end))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "snw_clip_find_loop needs a clip, and a start before an end");
    snw_capture capture;
    snw_status status =
        snw_open_capture(&capture, clip, error) ? find_loop(&capture, start, end, error) : SNW_ERROR_MEMORY;
    snw_close_capture(&capture);
    return status;
}
