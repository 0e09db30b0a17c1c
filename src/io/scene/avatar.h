// A VRM file's springs, expressions and look-at, between the file and the skeleton. They keep the file's axes, units
// and spring settings, and name the scene's nodes, until the rig is made.
#ifndef SNW_IO_SCENE_AVATAR_H
#define SNW_IO_SCENE_AVATAR_H

#include "io/scene/scene.h"
#include "sinew/avatar.h"

typedef struct snw_scene_bone {
    int32_t node;
    int32_t tail; // a node below it, or SNW_NONE for a leaf of version 0.x
    float stiffness, drag, radius;
    snw_vec3 gravity;
} snw_scene_bone;

typedef struct snw_scene_springs {
    snw_scene_bone *bones;
    int32_t bone_count;
    snw_collider *colliders;
    int32_t collider_count;
    int32_t center; // or SNW_NONE
} snw_scene_springs;

typedef struct snw_scene_avatar {
    snw_scene_springs *springs;
    int32_t springs_count;
    snw_expression *expressions;
    int32_t expression_count;
    snw_look_at *look_at; // or NULL
    snw_quat turn;        // that has brought the model to face the front
} snw_scene_avatar;

// For a skeleton of the scene's joints, whose model matrices at rest are `rest`. NULL if the arena fails.
const snw_avatar_desc *snw_scene_make_avatar(snw_import *import, const snw_scene *scene, const snw_skeleton_desc *rig,
                                             const snw_matrix *rest);

#endif
