#include "bench/baseline.h"

#include <stdlib.h>

enum { KEYS_PER_SECOND = 30 };

bool baseline_bake(const snw_clip *clip, bool is_additive, baseline_clip *out) {
    const snw_clip_info *info = snw_clip_data(clip);
    int32_t joints = snw_skeleton_data(info->skeleton)->joint_count;
    int32_t frames = (int32_t)(info->duration * KEYS_PER_SECOND + 0.5f) + 1;
    // One frame more is stored, so that sampling the last may read the one after it.
    *out = (baseline_clip){.keys = calloc((size_t)frames + 1, (size_t)joints * sizeof(snw_transform)),
                           .frame_count = frames,
                           .duration = info->duration};
    snw_pose *pose = snw_pose_create(info->skeleton, NULL);
    snw_pose *rest = snw_pose_create(info->skeleton, NULL);
    bool is_ready = out->keys && pose && rest;
    for (int32_t f = 0; is_ready && f <= frames; f++) {
        snw_clip_sample(clip, (float)f / KEYS_PER_SECOND, pose);
        if (is_additive)
            snw_pose_subtract(pose, rest);
        for (int32_t j = 0; j < joints; j++)
            out->keys[(size_t)f * (size_t)joints + (size_t)j] = snw_pose_joint(pose, j);
    }
    snw_pose_destroy(pose);
    snw_pose_destroy(rest);
    return is_ready;
}

static inline snw_transform mix(const snw_transform *a, const snw_transform *b, float u) {
    snw_quat p = a->rotation;
    snw_quat q = b->rotation;
    float from = 1 - u;
    float to = snw_quat_dot(p, q) < 0 ? -u : u; // by the shorter arc
    snw_quat sum = {p.x * from + q.x * to, p.y * from + q.y * to, p.z * from + q.z * to, p.w * from + q.w * to};
    return (snw_transform){.translation = snw_vec3_lerp(a->translation, b->translation, u),
                           .rotation = snw_quat_normalize(sum),
                           .scale = snw_vec3_lerp(a->scale, b->scale, u)};
}

void baseline_sample(const baseline_clip *clip, int32_t joint_count, float seconds, snw_transform *out) {
    float position = snw_clamp(seconds * KEYS_PER_SECOND, 0, (float)(clip->frame_count - 1));
    const snw_transform *keys = clip->keys + (size_t)position * (size_t)joint_count;
    for (int32_t j = 0; j < joint_count; j++)
        out[j] = mix(&keys[j], &keys[joint_count + j], position - (float)(int32_t)position);
}

void baseline_lerp(snw_transform *pose, const snw_transform *other, int32_t joint_count, float weight,
                   const float *mask) {
    for (int32_t j = 0; j < joint_count; j++)
        if (!mask || mask[j] > 0)
            pose[j] = mix(&pose[j], &other[j], mask ? weight * mask[j] : weight);
}

void baseline_add(snw_transform *pose, const snw_transform *difference, int32_t joint_count, float weight) {
    const snw_transform none = snw_transform_identity();
    for (int32_t j = 0; j < joint_count; j++) {
        snw_transform part = mix(&none, &difference[j], weight);
        snw_transform *own = &pose[j];
        *own = (snw_transform){
            .translation = snw_vec3_add(own->translation, part.translation),
            .rotation = snw_quat_mul(own->rotation, part.rotation),
            .scale = {own->scale.x * part.scale.x, own->scale.y * part.scale.y, own->scale.z * part.scale.z}};
    }
}

void baseline_skinning_matrices(const snw_skeleton_desc *rig, const snw_transform *pose, snw_matrix *models,
                                snw_matrix *out) {
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_matrix local = snw_matrix_from_transform(pose[j]);
        models[j] = rig->joints[j].parent == SNW_NONE ? local : snw_matrix_mul(&models[rig->joints[j].parent], &local);
    }
    for (int32_t b = 0; b < rig->bind_count; b++)
        out[b] = snw_matrix_mul(&models[rig->binds[b].joint], &rig->binds[b].inverse_bind);
}

void baseline_skin(const snw_mesh_desc *mesh, const snw_matrix *matrices, snw_vec3 *positions, snw_vec3 *normals) {
    size_t width = (size_t)mesh->influence_count;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++) {
        snw_matrix sum = {{{0}}};
        for (size_t i = v * width; i < (v + 1) * width; i++)
            for (int r = 0; r < 3; r++)
                for (int c = 0; c < 4; c++)
                    sum.m[r][c] += matrices[mesh->binds[i]].m[r][c] * mesh->weights[i];
        positions[v] = snw_matrix_point(&sum, mesh->positions[v]);
        normals[v] = snw_matrix_vector(&sum, mesh->normals[v]);
    }
}
