// A pose's storage, and reading it as transforms and matrices.
#include "pose/pose.h"

#include "asset/clip.h"
#include "core/assert.h"
#include "core/error.h"
#include "core/number.h"

#include <string.h>

size_t snw_pose_bytes(const snw_skeleton *skeleton) {
    size_t group_count = (size_t)skeleton->group_count;
    size_t channel_bytes = (size_t)skeleton->everything.channel_count * sizeof(float);
    return group_count * sizeof(snw_group) + channel_bytes + snw_round_up(group_count, SNW_VECTOR_ALIGNMENT);
}

snw_pose snw_pose_over(const snw_skeleton *skeleton, void *bytes, snw_matrix *scratch) {
    snw_group *groups = bytes;
    float *channels = (float *)(groups + skeleton->group_count);
    return (snw_pose){.groups = groups,
                      .channels = channels,
                      .growing = (uint8_t *)(channels + skeleton->everything.channel_count),
                      .scratch = scratch,
                      .skeleton = skeleton};
}

// One block holds the struct, the groups, the channels and the scratch.
snw_pose *snw_pose_create(const snw_skeleton *skeleton, snw_error *error) {
    if (!skeleton) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "a pose needs a skeleton");
        return NULL;
    }
    size_t header_size = snw_round_up(sizeof(snw_pose), SNW_CACHE_LINE);
    size_t pose_size = snw_pose_bytes(skeleton);
    size_t scratch_size = snw_scratch_bytes(skeleton);
    snw_pose *pose = snw_allocate(&skeleton->arena.allocator, 1, header_size + pose_size + scratch_size);
    if (!pose) {
        snw_set_memory_error(error);
        return NULL;
    }
    uint8_t *bytes = (uint8_t *)pose + header_size;
    *pose = snw_pose_over(snw_skeleton_retain(skeleton), bytes, (snw_matrix *)(void *)(bytes + pose_size));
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
    out->skeleton->kernels->copy(pose->groups, joint_set, out->groups);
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
    SNW_ASSERT(wide->group_count <= pose->skeleton->group_count);
    pose->skeleton->kernels->widen(pose->groups, narrow, wide);
}

void snw_pose_reset(snw_pose *pose) {
    snw_pose_copy_joints(&pose->skeleton->rest, &pose->skeleton->everything, pose);
    memset(pose->growing, 0, (size_t)pose->skeleton->group_count);
}

snw_status snw_pose_copy(const snw_pose *pose, snw_pose *out) {
    if (!snw_skeleton_equal(pose->skeleton, out->skeleton))
        return SNW_ERROR_ARGUMENT;
    snw_pose_copy_joints(pose, &out->skeleton->everything, out);
    memmove(out->growing, pose->growing, (size_t)out->skeleton->group_count);
    return SNW_OK;
}

snw_transform snw_pose_joint(const snw_pose *pose, int32_t joint) {
    if (!snw_has_joint(pose->skeleton, joint))
        return snw_transform_identity();
    return snw_transform_at(pose->groups, pose->skeleton->joint_ranks[joint]);
}

snw_status snw_pose_set_joint(snw_pose *pose, int32_t joint, snw_transform local) {
    if (!snw_has_joint(pose->skeleton, joint) || !SNW_ALL_USABLE(local))
        return SNW_ERROR_ARGUMENT;
    local.rotation = snw_quat_make_unit(local.rotation);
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
    bool is_own_skeleton = skeleton == clip->info.skeleton; // as it nearly always is, which saves a call
    if (!is_own_skeleton && !snw_skeleton_equal(skeleton, clip->info.skeleton))
        return SNW_ERROR_ARGUMENT;
    if (isnan(seconds))
        return SNW_ERROR_ARGUMENT;
    snw_clip_decode(clip, NULL, snw_clamp(seconds, 0, clip->info.duration), skeleton->kernels, &skeleton->everything,
                    out);
    memset(out->growing, 0, (size_t)skeleton->group_count);
    return SNW_OK;
}

void snw_pose_model_matrices(const snw_pose *pose, snw_matrix *out) {
    const snw_skeleton *skeleton = pose->skeleton;
    skeleton->kernels->chain_one(pose->groups, &skeleton->everything, &skeleton->model_plan, out);
}

// Chains a joint onto its nearest ancestors, from the highest down, which is the kernels' order and gives their bits.
// It leaves in `joint` the first ancestor that it had no room for, or SNW_NONE.
static inline snw_matrix chain_ancestors(const snw_pose *pose, int32_t *joint) {
    enum { LONGEST_PATH = 64 };
    int32_t path[LONGEST_PATH];
    int32_t count = 0;
    int32_t above = *joint;
    for (; count < LONGEST_PATH && above != SNW_NONE; above = snw_parent_of(pose->skeleton, above))
        path[count++] = above;
    *joint = above;
    snw_matrix product = snw_matrix_identity();
    for (int32_t i = count - 1; i >= 0; i--) {
        snw_matrix local = snw_matrix_from_transform(snw_pose_joint(pose, path[i]));
        product = snw_matrix_mul(&product, &local);
    }
    return product;
}

snw_matrix snw_pose_model_matrix(const snw_pose *pose, int32_t joint) {
    if (!snw_has_joint(pose->skeleton, joint))
        return snw_matrix_identity();
    snw_matrix model = chain_ancestors(pose, &joint);
    while (joint != SNW_NONE) {
        snw_matrix above = chain_ancestors(pose, &joint);
        model = snw_matrix_mul(&above, &model);
    }
    return model;
}

void snw_pose_skinning_matrices(snw_pose *pose, snw_matrix *out) {
    const snw_skeleton *skeleton = pose->skeleton;
    skeleton->kernels->chain_one(pose->groups, &skeleton->everything, &skeleton->plans[0], pose->scratch);
    skeleton->kernels->bind_one(pose->scratch, &skeleton->plans[0], 0, skeleton->data.bind_count, out);
}
