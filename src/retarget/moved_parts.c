// What a clip moves. It does not remember which tracks it was made from, so this is found by playing it.
#include "retarget/retarget.h"

#include "asset/clip.h"
#include "pose/pose.h"

// Less than these is rounding: of a quaternion's component, which is half an angle, and of a channel's value.
#define LEAST_ROTATION 1e-3f
#define LEAST_VALUE 1e-4f

static void mark_moved(const snw_pose *pose, snw_moved_parts *moved) {
    const snw_skeleton_desc *rig = &pose->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        if (moved->rotations[j])
            continue;
        snw_quat turn = snw_turn_between(rig->joints[j].rest.rotation, snw_local_rotation(pose, j));
        moved->rotations[j] = snw_largest_component(snw_quat_xyz(turn)) > LEAST_ROTATION;
    }
    for (int32_t c = 0; c < rig->channel_count; c++)
        moved->channels[c] |= fabsf(pose->channels[c] - rig->channels[c].rest) > LEAST_VALUE;
}

bool snw_find_moved_parts(const snw_clip *clip, snw_arena *arena, snw_moved_parts *out) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    int32_t count = 0;
    const float *times = snw_gather_key_times(clip, arena, &count);
    void *bytes = snw_arena_allocate(arena, 1, snw_pose_bytes(skeleton));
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
