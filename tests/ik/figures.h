// A figure with straight limbs, whose rest pose may face any way and lie at any height.
#ifndef TESTS_IK_FIGURES_H
#define TESTS_IK_FIGURES_H

#include "ik/chains.h"

enum { BASE, WAIST, CHEST, NAPE, FACE, SHOULDER, ELBOW, PALM, HIP, KNEE, HOCK, TOE, SIDE_JOINTS = TOE - SHOULDER + 1 };
enum { FIGURE_JOINTS = SHOULDER + 2 * SIDE_JOINTS }; // the right side follows the left

// Zeroed, it is a T-pose on the floor that faces +Z. Its ankles are 0.08 up, and its legs are 0.87 long.
typedef struct figure_style {
    float yaw;     // in degrees, and baked into the offsets
    float raised;  // of the rest pose alone
    snw_vec3 knee; // how far the knees are off the line
    bool has_no_names, has_no_toes, arms_hang;
} figure_style;

static inline snw_skeleton *make_figure(figure_style style) {
    static const char *const names[FIGURE_JOINTS] = {
        "Root",   "Hips",  "Chest", "Neck",      "Head",   "arm.L",   "forearm.L", "hand.L", "thigh.L", "shin.L",
        "foot.L", "toe.L", "arm.R", "forearm.R", "hand.R", "thigh.R", "shin.R",    "foot.R", "toe.R"};
    snw_joint joints[FIGURE_JOINTS];
    for (int32_t j = 0; j < FIGURE_JOINTS; j++) {
        int32_t part = j > TOE ? j - SIDE_JOINTS : j;
        snw_vec3 arm = style.arms_hang ? snw_vec3_make(0, -0.28f, 0) : snw_vec3_make(0.28f, 0, 0);
        snw_vec3 toe = style.has_no_toes ? snw_vec3_make(0, 0, 0) : snw_vec3_make(0, -0.06f, 0.14f);
        const snw_vec3 offsets[] = {{0, 0, 0},
                                    {0, 1 + style.raised, 0},
                                    {0, 0.35f, 0},
                                    {0, 0.2f, 0},
                                    {0, 0.1f, 0},
                                    {0.2f, 0.15f, 0},
                                    arm,
                                    arm,
                                    {0.1f, -0.05f, 0},
                                    {style.knee.x, -0.45f, style.knee.z},
                                    {-style.knee.x, -0.42f, -style.knee.z},
                                    toe};
        snw_vec3 offset = offsets[part];
        offset.x *= j > TOE ? -1.0f : 1.0f;
        int32_t parent = j - 1;
        if (part == SHOULDER || part == HIP)
            parent = part == HIP ? WAIST : CHEST;
        joints[j] = (snw_joint){style.has_no_names ? "node" : names[j], parent, snw_transform_identity()};
        joints[j].rest.translation = snw_quat_rotate(turn('y', style.yaw), offset);
    }
    snw_error error;
    return expect_made(
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = FIGURE_JOINTS), &error),
        &error);
}

static inline snw_pose *figure_pose(figure_style style) {
    snw_skeleton *skeleton = make_figure(style);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    snw_skeleton_destroy(skeleton);
    return pose;
}

static inline void set_rotation(snw_pose *pose, int32_t joint, snw_quat rotation) {
    snw_transform local = snw_pose_joint(pose, joint);
    local.rotation = rotation;
    snw_pose_set_joint(pose, joint, local);
}

static inline void set_scale(snw_pose *pose, int32_t joint, snw_vec3 scale) {
    snw_transform local = snw_pose_joint(pose, joint);
    local.scale = scale;
    snw_pose_set_joint(pose, joint, local);
}

// The rest pose, with the hips at a height whatever the style's.
static inline void stand_at(snw_pose *pose, float height) {
    snw_pose_reset(pose);
    snw_pose_set_joint(pose, WAIST, (snw_transform){{0, height, 0}, {0, 0, 0, 1}, {1, 1, 1}});
}

// Plants both feet on level ground at a height.
static inline void plant_figure(snw_pose *pose, const snw_matrix *world, float ground, float dt,
                                snw_foot_state states[2]) {
    const snw_leg legs[] = {{HIP, KNEE, HOCK}, {HIP + SIDE_JOINTS, KNEE + SIDE_JOINTS, HOCK + SIDE_JOINTS}};
    const snw_feet feet = {.pelvis = WAIST, .legs = legs, .leg_count = 2};
    snw_ground_probe probes[2];
    expect_ok(snw_feet_probe(pose, &feet, world, states, probes));
    for (int i = 0; i < 2; i++) {
        probes[i].hit = true;
        probes[i].point = snw_vec3_make(probes[i].origin.x, ground, probes[i].origin.z);
        probes[i].normal = snw_vec3_make(0, 1, 0);
    }
    expect_ok(snw_feet_plant(pose, &feet, world, probes, NULL, dt, states, 1));
}

#endif
