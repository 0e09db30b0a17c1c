// The mannequin's skeleton, and the model that joins it to the body and the clips.
#include "characters/mannequin.h"
#include "characters/characters.h"

#include <stdlib.h>

// A row for each joint of the middle and of the left side: its names by side, its parent, and its place in model space.
static const struct {
    const char *names[2];
    int32_t parent;
    snw_vec3 position;
} layout[] = {
    [HIPS] = {{"Hips"}, SNW_NONE, {0, 0.98f, 0}},
    [SPINE] = {{"Spine"}, HIPS, {0, 1.08f, 0}},
    [SPINE1] = {{"Spine1"}, SPINE, {0, 1.2f, 0}},
    [SPINE2] = {{"Spine2"}, SPINE1, {0, 1.32f, 0}},
    [NECK] = {{"Neck"}, SPINE2, {0, 1.51f, -0.01f}},
    [HEAD] = {{"Head"}, NECK, {0, 1.6f, 0}},
    [HEAD_TOP] = {{"HeadTop_End"}, HEAD, {0, 1.8f, 0}},
    [SHOULDER] = {{"LeftShoulder", "RightShoulder"}, SPINE2, {0.05f, 1.44f, 0}},
    [ARM] = {{"LeftArm", "RightArm"}, SHOULDER, {0.19f, 1.44f, 0}},
    [FOREARM] = {{"LeftForeArm", "RightForeArm"}, ARM, {0.47f, 1.44f, -0.01f}},
    [HAND] = {{"LeftHand", "RightHand"}, FOREARM, {0.72f, 1.44f, 0}},
    [UP_LEG] = {{"LeftUpLeg", "RightUpLeg"}, HIPS, {0.09f, 0.93f, 0}},
    [LEG] = {{"LeftLeg", "RightLeg"}, UP_LEG, {0.09f, 0.51f, 0.015f}},
    [FOOT] = {{"LeftFoot", "RightFoot"}, LEG, {0.09f, 0.085f, 0}},
    [TOE] = {{"LeftToeBase", "RightToeBase"}, FOOT, {0.09f, 0.02f, 0.13f}},
    [TOE_END] = {{"LeftToe_End", "RightToe_End"}, TOE, {0.09f, 0.02f, 0.205f}},
};

static int32_t side_of(int32_t joint) {
    return joint >= SHOULDER + SIDE_JOINTS ? RIGHT : LEFT;
}

snw_vec3 mannequin_rest_position(int32_t joint) {
    snw_vec3 position = layout[joint - side_of(joint) * SIDE_JOINTS].position;
    position.x *= side_sign(side_of(joint));
    return position;
}

static snw_joint make_joint(int32_t index) {
    int32_t side = side_of(index);
    int32_t row = index - side * SIDE_JOINTS;
    snw_joint joint = {
        .name = layout[row].names[side], .parent = on_side(layout[row].parent, side), .rest = snw_transform_identity()};
    joint.rest.translation = mannequin_rest_position(index);
    if (joint.parent != SNW_NONE)
        joint.rest.translation = snw_vec3_sub(joint.rest.translation, mannequin_rest_position(joint.parent));
    return joint;
}

static snw_skeleton *make_skeleton(const body *shape, snw_error *error) {
    static const snw_channel channels[] = {[SMILE] = {.name = "Smile"}, [BLINK] = {.name = "Blink"}};
    snw_joint joints[JOINT_COUNT];
    snw_bind binds[JOINT_COUNT];
    for (int32_t j = 0; j < JOINT_COUNT; j++) {
        joints[j] = make_joint(j);
        snw_transform to_joint = snw_transform_identity();
        to_joint.translation = snw_vec3_scale(mannequin_rest_position(j), -1);
        binds[j] = (snw_bind){.joint = j, .inverse_bind = snw_matrix_from_transform(to_joint)};
    }
    for (int32_t i = 0; i < BODY_MESHES; i++) {
        snw_mesh_desc mesh = body_mesh(shape, i);
        if (snw_mesh_measure(&mesh, binds, JOINT_COUNT, error) != SNW_OK)
            return NULL;
    }
    return snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = JOINT_COUNT, .binds = binds,
                                        .bind_count = JOINT_COUNT, .channels = channels, .channel_count = CHANNEL_COUNT,
                                        .extent = 1.8f),
                               error);
}

static snw_model *make_model(const body *shape, const snw_skeleton *skeleton, snw_error *error) {
    snw_mesh *meshes[BODY_MESHES] = {0};
    snw_clip *clips[MANNEQUIN_CLIPS] = {0};
    bool made = true;
    for (int32_t i = 0; made && i < BODY_MESHES; i++) {
        snw_mesh_desc mesh = body_mesh(shape, i);
        mesh.skeleton = skeleton;
        meshes[i] = snw_mesh_create(&mesh, error);
        made = meshes[i] != NULL;
    }
    for (int32_t i = 0; made && i < MANNEQUIN_CLIPS; i++) {
        clips[i] = mannequin_clip(skeleton, i, error);
        made = clips[i] != NULL;
    }
    snw_model_desc desc = {.size = sizeof desc,
                           .skeleton = skeleton,
                           .meshes = (const snw_mesh *const *)meshes,
                           .mesh_count = BODY_MESHES,
                           .clips = (const snw_clip *const *)clips,
                           .clip_count = MANNEQUIN_CLIPS};
    snw_model *model = made ? snw_model_create(&desc, error) : NULL;
    for (int32_t i = 0; i < BODY_MESHES; i++)
        snw_mesh_destroy(meshes[i]);
    for (int32_t i = 0; i < MANNEQUIN_CLIPS; i++)
        snw_clip_destroy(clips[i]);
    return model;
}

snw_model *mannequin_create(snw_error *error) {
    body *shape = body_create();
    if (!shape) {
        if (error)
            *error = (snw_error){.status = SNW_ERROR_MEMORY, .message = "out of memory"};
        return NULL;
    }
    snw_skeleton *skeleton = make_skeleton(shape, error);
    snw_model *model = skeleton ? make_model(shape, skeleton, error) : NULL;
    snw_skeleton_destroy(skeleton);
    free(shape);
    return model;
}
