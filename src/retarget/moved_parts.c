// What a clip moves. It does not remember which tracks it was made from, so this is found by playing it.
#include "retarget/retarget.h"

#include "asset/clip.h"
#include "pose/pose.h"

// Less than these is rounding: of a quaternion's component, which is half an angle, of a rig's size or a joint's
// scale, and of a channel's value.
#define LEAST_ROTATION 1e-3f
#define LEAST_SHARE 1e-3f
#define LEAST_VALUE 1e-4f

static bool is_shifted_or_scaled(const snw_pose *pose, int32_t joint) {
    const snw_skeleton *skeleton = pose->skeleton;
    snw_transform rest = skeleton->data.joints[joint].rest;
    snw_transform now = snw_pose_joint(pose, joint);
    float shift = snw_vec3_distance(now.translation, rest.translation);
    if (shift > 0 && shift * snw_parent_scale(skeleton, joint) > LEAST_SHARE * skeleton->data.extent)
        return true;
    return snw_vec3_distance(now.scale, rest.scale) > LEAST_SHARE * snw_vec3_length(rest.scale);
}

static void mark_moved(const snw_pose *pose, snw_moved_parts *moved) {
    const snw_skeleton_desc *rig = &pose->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        if (moved->rotations[j])
            continue;
        snw_quat turn = snw_turn_between(rig->joints[j].rest.rotation, snw_local_rotation(pose, j));
        moved->rotations[j] = snw_largest_component(snw_quat_xyz(turn)) > LEAST_ROTATION;
        moved->joints[j] |= moved->rotations[j] || is_shifted_or_scaled(pose, j);
    }
    for (int32_t c = 0; c < rig->channel_count; c++)
        moved->channels[c] |= fabsf(pose->channels[c] - rig->channels[c].rest) > LEAST_VALUE;
}

bool snw_find_moved_parts(const snw_clip *clip, snw_arena *arena, snw_moved_parts *out) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    int32_t count = 0;
    const float *times = snw_gather_key_times(clip, arena, &count);
    void *bytes = snw_arena_allocate(arena, 1, snw_pose_bytes(skeleton));
    out->joints = SNW_NEW(arena, bool, skeleton->data.joint_count);
    out->rotations = SNW_NEW(arena, bool, skeleton->data.joint_count);
    out->channels = SNW_NEW(arena, bool, skeleton->data.channel_count);
    if (arena->failed)
        return false;
    snw_pose pose = snw_pose_over(skeleton, bytes, NULL);
    snw_pose_reset(&pose);
    for (int32_t k = 0; k < count; k++) {
        snw_clip_sample(clip, times[k], &pose);
        mark_moved(&pose, out);
    }
    return true;
}
