#include "io/scene/samples.h"

#include "sinew/clip_edit.h"

static uint8_t kinds_that_differ(snw_transform a, snw_transform b) {
    const float rounding = 3e-7f;
    uint8_t kinds = 0;
    if (snw_vec3_distance(a.translation, b.translation) > rounding * snw_vec3_length(b.translation))
        kinds |= 1 << SNW_TRACK_TRANSLATION;
    if (snw_quat_angle(snw_quat_mul(a.rotation, snw_quat_inverse(b.rotation))) > 2 * rounding)
        kinds |= 1 << SNW_TRACK_ROTATION;
    if (snw_vec3_distance(a.scale, b.scale) > rounding * snw_vec3_length(b.scale))
        kinds |= 1 << SNW_TRACK_SCALE;
    return kinds;
}

static void store_sample(snw_samples *out, const snw_clip *clip, snw_pose *pose, int32_t key) {
    const snw_skeleton_desc *skeleton = snw_skeleton_data(snw_pose_skeleton(pose));
    snw_clip_sample(clip, out->times[key], pose);
    snw_transform root = snw_motion_transform(snw_clip_root_motion(clip, out->times[key]), skeleton->axes);
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        snw_transform local = snw_pose_joint(pose, i);
        if (skeleton->joints[i].parent == SNW_NONE) {
            local.translation = snw_vec3_add(root.translation, snw_quat_rotate(root.rotation, local.translation));
            local.rotation = snw_quat_mul(root.rotation, local.rotation);
        }
        local.rotation = snw_quat_normalize(local.rotation);
        // Some players blend quaternions by component, whatever their signs.
        snw_quat before = key > 0 ? snw_sampled_local(out, i, key - 1)->rotation : skeleton->joints[i].rest.rotation;
        if (snw_quat_dot(before, local.rotation) < 0)
            local.rotation = snw_quat_make(-local.rotation.x, -local.rotation.y, -local.rotation.z, -local.rotation.w);
        *snw_sampled_local(out, i, key) = local;
        out->moved[i] |= kinds_that_differ(local, skeleton->joints[i].rest);
    }
    for (int32_t i = 0; i < skeleton->channel_count; i++)
        *snw_sampled_channel(out, i, key) = snw_pose_channels(pose)[i];
}

// The clip's own frames, each split evenly if they are too far apart: for a tool that interpolates Euler angles, or to
// show the keys that lie between them.
static int32_t count_even_frames(const snw_clip_info *info, const float *key_times, int32_t key_count) {
    enum { LEAST_RATE = 20, RATE_FOR_LOOSE_KEYS = 60, MOST_ADDED_FRAMES = 100000 };
    if (key_count == 1 || info->duration == 0)
        return 1;
    double intervals = SNW_MAX(info->frame_count - 1, 1);
    bool has_loose_keys = key_count > info->frame_count;
    for (int32_t i = 1; i < key_count; i++)
        has_loose_keys |= key_times[i] - key_times[i - 1] > 1.5 * info->duration / intervals;
    double wanted = (has_loose_keys ? RATE_FOR_LOOSE_KEYS : LEAST_RATE) * (double)info->duration;
    double splits = ceil(fmin(wanted, MOST_ADDED_FRAMES) / intervals - 0.01);
    return (int32_t)(intervals * fmax(splits, 1)) + 1;
}

// Returns false for want of memory, which listing a clip's key times also needs.
static bool choose_times(snw_arena *arena, const snw_clip *clip, snw_sample_times when, snw_samples *out) {
    const snw_clip_info *info = snw_clip_data(clip);
    out->count = snw_clip_key_times(clip, NULL, 0);
    out->times = SNW_NEW(arena, float, out->count);
    if (!out->times || out->count == 0 || snw_clip_key_times(clip, out->times, out->count) == 0)
        return false;
    if (when == SNW_AT_KEYS)
        return true;
    out->count = count_even_frames(info, out->times, out->count);
    out->times = SNW_NEW(arena, float, out->count);
    for (int32_t key = 1; out->times && key < out->count; key++)
        out->times[key] = (float)(info->duration * (double)key / (double)(out->count - 1));
    return out->times != NULL;
}

bool snw_sample_clip(snw_arena *arena, const snw_clip *clip, snw_sample_times when, snw_samples *out) {
    const snw_clip_info *info = snw_clip_data(clip);
    const snw_skeleton_desc *skeleton = snw_skeleton_data(info->skeleton);
    if (!choose_times(arena, clip, when, out)) {
        arena->failed = true;
        return false;
    }
    size_t count = (size_t)out->count;
    out->locals = snw_arena_allocate(arena, count, (size_t)skeleton->joint_count * sizeof(snw_transform));
    out->channels = snw_arena_allocate(arena, count, (size_t)skeleton->channel_count * sizeof(float));
    out->moved = SNW_NEW(arena, uint8_t, skeleton->joint_count);
    if (arena->failed)
        return false;
    snw_pose *pose = snw_pose_create(info->skeleton, NULL);
    if (!pose) {
        arena->failed = true;
        return false;
    }
    for (int32_t key = 0; key < out->count; key++)
        store_sample(out, clip, pose, key);
    snw_pose_destroy(pose);
    return true;
}

bool snw_samples_move_channels(const snw_samples *samples, const snw_skeleton_desc *skeleton) {
    for (int32_t channel = 0; channel < skeleton->channel_count; channel++)
        for (int32_t key = 0; key < samples->count; key++)
            if (*snw_sampled_channel(samples, channel, key) != skeleton->channels[channel].rest)
                return true;
    return false;
}
