// Pose operations without their checks, over a part of a pose.
#ifndef SNW_POSE_POSE_H
#define SNW_POSE_POSE_H

#include "asset/mask.h"
#include "asset/skeleton.h"

// The bytes of one pose's groups and channels, and a pose over such a block.
size_t snw_pose_bytes(const snw_skeleton *skeleton);
snw_pose snw_pose_over(const snw_skeleton *skeleton, void *bytes, snw_matrix *scratch);

// It leaves what lies outside the set as it was.
void snw_pose_copy_joints(const snw_pose *pose, const snw_joint_set *joint_set, snw_pose *out);

// Writes the difference that adds nothing.
void snw_pose_set_neutral(const snw_joint_set *joint_set, snw_pose *out);

// Fills in what `wide` covers and `narrow` does not.
void snw_pose_widen(snw_pose *pose, const snw_joint_set *narrow, const snw_joint_set *wide);

// Fills in all that lies outside `joint_set`, so that the public calls can work on the pose.
static inline void snw_pose_complete(snw_pose *pose, const snw_joint_set *joint_set) {
    snw_pose_widen(pose, joint_set, &pose->skeleton->everything);
}

// Adds to `growing` the joints whose scale in `reference` is nothing, or next to nothing beside that in `pose`.
void snw_find_growing(const snw_pose *pose, const snw_pose *reference, uint8_t *growing);

typedef enum snw_combination { SNW_COMBINE_LERP, SNW_COMBINE_ADD, SNW_COMBINE_SUBTRACT } snw_combination;

void snw_pose_combine(snw_pose *pose, const snw_pose *other, snw_combination how, float weight, const snw_mask *mask,
                      const snw_kernels *kernels, const snw_joint_set *joint_set);

// As above, with rotations in model space. It works in the pose's scratch.
void snw_pose_combine_model_space(snw_pose *pose, const snw_pose *other, snw_combination how, float weight,
                                  const snw_mask *mask, const snw_kernels *kernels, const snw_joint_set *joint_set);

#endif
