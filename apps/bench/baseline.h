// Animation as a small engine would first write it, to time sinew against: float keys at 30 Hz, one joint at a time.
#ifndef CLI_BASELINE_H
#define CLI_BASELINE_H

#include "sinew/model.h"
#include "sinew/pose.h"

typedef struct baseline_clip {
    snw_transform *keys; // by frame and joint
    int32_t frame_count;
    float duration;
} baseline_clip;

// An additive clip holds its difference from the rest pose. Returns false if memory runs out.
bool baseline_bake(const snw_clip *clip, bool is_additive, baseline_clip *out);

void baseline_sample(const baseline_clip *clip, int32_t joint_count, float seconds, snw_transform *out);

// `mask` may be NULL.
void baseline_lerp(snw_transform *pose, const snw_transform *other, int32_t joint_count, float weight,
                   const float *mask);
void baseline_add(snw_transform *pose, const snw_transform *difference, int32_t joint_count, float weight);
void baseline_skinning_matrices(const snw_skeleton_desc *rig, const snw_transform *pose, snw_matrix *models,
                                snw_matrix *out);
void baseline_skin(const snw_mesh_desc *mesh, const snw_matrix *matrices, snw_vec3 *positions, snw_vec3 *normals);

#endif
