// A pose's storage, and reading it as transforms and matrices.
#include "pose/pose.h"

#include "asset/clip.h"
#include "core/error.h"
#include "core/number.h"

#include <string.h>

size_t snw_pose_bytes(const snw_skeleton *skeleton) {
    return (size_t)skeleton->group_count * sizeof(snw_group) +
           (size_t)skeleton->everything.channel_count * sizeof(float);
}

snw_pose snw_pose_over(const snw_skeleton *skeleton, void *bytes, snw_matrix *scratch) {
    snw_group *groups = bytes;
    return (snw_pose){groups, (float *)(groups + skeleton->group_count), scratch, skeleton};
}

snw_pose *snw_pose_create(const snw_skeleton *skeleton, snw_error *error) {
    if (!skeleton)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "a pose needs a skeleton"), NULL;
    size_t header = snw_round_up(sizeof(snw_pose), 64), bytes = snw_pose_bytes(skeleton);
    size_t scratch = (size_t)skeleton->data.joint_count * sizeof(snw_matrix);
    snw_pose *pose = snw_allocate(&skeleton->arena.allocator, 1, header + bytes + scratch);
    if (!pose)
        return (void)snw_fail_memory(error), NULL;
    uint8_t *block = (uint8_t *)pose + header;
    *pose = snw_pose_over(snw_skeleton_retain(skeleton), block, (snw_matrix *)(void *)(block + bytes));
    snw_pose_reset(pose);
    return pose;
}

void snw_pose_destroy(snw_pose *pose) {
    if (!pose)
        return;
    snw_skeleton *skeleton = (snw_skeleton *)pose->skeleton;
    snw_release(&skeleton->arena.allocator, pose);
    snw_skeleton_destroy(skeleton);
}

const snw_skeleton *snw_pose_skeleton(const snw_pose *pose) {
    return pose->skeleton;
}

void snw_pose_copy_joints(const snw_pose *pose, const snw_joint_set *joint_set, snw_pose *out) {
    memmove(out->groups, pose->groups, (size_t)joint_set->group_count * sizeof(snw_group));
    memmove(out->channels, pose->channels, (size_t)joint_set->channel_count * sizeof(float));
}

void snw_pose_set_neutral(const snw_joint_set *joint_set, snw_pose *out) {
    for (size_t lane = 0; lane < SNW_LANES; lane++)
        snw_set_transform_at(out->groups, lane, snw_transform_identity());
    for (int32_t g = 1; g < joint_set->group_count; g++)
        out->groups[g] = out->groups[0];
    memset(out->channels, 0, (size_t)joint_set->channel_count * sizeof(float));
}

void snw_pose_widen(snw_pose *pose, const snw_joint_set *narrow, const snw_joint_set *wide) {
    for (int32_t g = 0; g < wide->group_count; g++) {
        snw_group *group = &pose->groups[g];
        bool is_still = g >= narrow->group_count;
        const snw_group *source = is_still ? &narrow->still[g] : &narrow->rest[g];
        unsigned missing = wide->parts[g] & ~(is_still ? 0U : narrow->parts[g]);
        if (is_still)
            memcpy(group->rotation, source->rotation, sizeof group->rotation);
        if (missing & SNW_PART_TRANSLATION)
            memcpy(group->translation, source->translation, sizeof group->translation);
        if (missing & SNW_PART_SCALE)
            memcpy(group->scale, source->scale, sizeof group->scale);
    }
}

void snw_pose_reset(snw_pose *pose) {
    snw_pose_copy_joints(&pose->skeleton->rest, &pose->skeleton->everything, pose);
}

snw_status snw_pose_copy(const snw_pose *pose, snw_pose *out) {
    if (!snw_skeleton_equal(pose->skeleton, out->skeleton))
        return SNW_ERROR_ARGUMENT;
    snw_pose_copy_joints(pose, &out->skeleton->everything, out);
    return SNW_OK;
}

static bool has_joint(const snw_pose *pose, int32_t joint) {
    return joint >= 0 && joint < pose->skeleton->data.joint_count;
}

snw_transform snw_pose_joint(const snw_pose *pose, int32_t joint) {
    return has_joint(pose, joint) ? snw_transform_at(pose->groups, pose->skeleton->joint_ranks[joint])
                                  : snw_transform_identity();
}

snw_status snw_pose_set_joint(snw_pose *pose, int32_t joint, snw_transform local) {
    if (!has_joint(pose, joint) || snw_find_unusable(&local, sizeof local / sizeof(float)) >= 0)
        return SNW_ERROR_ARGUMENT;
    if (fabsf(snw_quat_dot(local.rotation, local.rotation) - 1) > 5e-7f)
        local.rotation = snw_quat_normalize(local.rotation);
    snw_set_transform_at(pose->groups, pose->skeleton->joint_ranks[joint], local);
    return SNW_OK;
}

const float *snw_pose_channels(const snw_pose *pose) {
    return pose->channels;
}

snw_status snw_pose_set_channel(snw_pose *pose, int32_t channel, float value) {
    if (channel < 0 || channel >= pose->skeleton->data.channel_count || !snw_is_usable(value))
        return SNW_ERROR_ARGUMENT;
    pose->channels[channel] = value;
    return SNW_OK;
}

snw_status snw_clip_sample(const snw_clip *clip, float seconds, snw_pose *out) {
    const snw_skeleton *skeleton = out->skeleton;
    if (isnan(seconds) || (skeleton != clip->info.skeleton && !snw_skeleton_equal(skeleton, clip->info.skeleton)))
        return SNW_ERROR_ARGUMENT;
    snw_clip_decode(clip, snw_clamp(seconds, 0, clip->info.duration), skeleton->kernels, &skeleton->everything, out);
    return SNW_OK;
}

void snw_pose_model_matrices(const snw_pose *pose, snw_matrix *out) {
    const snw_skeleton *skeleton = pose->skeleton;
    skeleton->kernels->chain_one(pose->groups, &skeleton->everything, &skeleton->model_plan, out);
}

snw_matrix snw_pose_model_matrix(const snw_pose *pose, int32_t joint) {
    enum { RUN = 64 };
    // Chaining from the root gives the same bits as the kernels. Only a chain longer than RUN is split.
    snw_matrix below = snw_matrix_identity();
    for (bool first = true; has_joint(pose, joint); first = false) {
        int32_t path[RUN], count = 0;
        for (; count < RUN && joint != SNW_NONE; joint = pose->skeleton->data.joints[joint].parent)
            path[count++] = joint;
        snw_matrix run = snw_matrix_identity();
        while (count > 0) {
            snw_matrix local = snw_matrix_from_transform(snw_pose_joint(pose, path[--count]));
            run = snw_matrix_mul(&run, &local);
        }
        below = first ? run : snw_matrix_mul(&run, &below);
    }
    return below;
}

void snw_pose_skinning_matrices(snw_pose *pose, snw_matrix *out) {
    const snw_skeleton *skeleton = pose->skeleton;
    skeleton->kernels->chain_one(pose->groups, &skeleton->everything, &skeleton->plans[0], pose->scratch);
    skeleton->kernels->bind_one(pose->scratch, &skeleton->plans[0], out);
}
