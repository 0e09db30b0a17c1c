// A body on four legs of any number of bones, and the ground that it stands on.
#ifndef TESTS_IK_BEASTS_H
#define TESTS_IK_BEASTS_H

#include "ik/chains.h"

#include <stdio.h>

enum { TRUNK = 1, FIRST_HIP, BEAST_LEGS = 4, MOST_BEAST_JOINTS = FIRST_HIP + BEAST_LEGS * SNW_MAX_LEG_JOINTS };

// The hips are 0.6 above the paws, at 0.15 to each side and 0.4 before and behind. The first two legs are in front.
typedef struct beast_style {
    int32_t bones; // of each leg
    float zigzag;  // how far each joint between is before or behind the line
    float raised;  // of the rest pose alone
    float sole;    // of the front paws over the floor; their legs are shorter by that
} beast_style;

typedef struct beast {
    snw_pose *pose;
    int32_t joints[BEAST_LEGS * SNW_MAX_LEG_JOINTS];
    int32_t counts[BEAST_LEGS];
    snw_creature_desc desc;
    snw_foot_state feet[BEAST_LEGS];
    snw_lean_state lean;
    snw_ground_probe probes[BEAST_LEGS];
} beast;

// A plane through the origin of `frame`, which may be cut into stairs that rise along Z.
typedef struct landscape {
    snw_matrix frame;
    float rise_x, rise_z;
    float tread;
} landscape;

static inline int32_t beast_joint(const beast *b, int32_t leg, int32_t index) {
    return FIRST_HIP + leg * b->counts[0] + index;
}

static inline int32_t paw_of(const beast *b, int32_t leg) {
    return beast_joint(b, leg, b->counts[leg] - 1);
}

static inline snw_vec3 place_in_leg(beast_style style, int32_t leg, int32_t index) {
    float height = leg < 2 ? 0.6f - style.sole : 0.6f;
    float aside = index % 2 ? style.zigzag : -style.zigzag;
    bool is_between = index > 0 && index < style.bones;
    return snw_vec3_make(0, -height * (float)index / (float)style.bones, is_between ? aside : 0);
}

// The joints of the legs are named "0.0" to "3.7".
static inline void make_beast(beast *b, beast_style style) {
    *b = (beast){0};
    char names[MOST_BEAST_JOINTS][24];
    snw_joint joints[MOST_BEAST_JOINTS] = {{"Root", SNW_NONE, snw_transform_identity()},
                                           {"Trunk", 0, snw_transform_identity()}};
    joints[TRUNK].rest.translation.y = 0.6f + style.raised;
    int32_t count = FIRST_HIP;
    for (int32_t leg = 0; leg < BEAST_LEGS; leg++) {
        b->counts[leg] = style.bones + 1;
        for (int32_t i = 0; i <= style.bones; i++, count++) {
            snprintf(names[count], sizeof names[count], "%d.%d", (int)leg, (int)i);
            joints[count] = (snw_joint){names[count], i == 0 ? TRUNK : count - 1, snw_transform_identity()};
            snw_vec3 *offset = &joints[count].rest.translation;
            if (i == 0)
                *offset = snw_vec3_make(leg % 2 ? -0.15f : 0.15f, 0, leg < 2 ? 0.4f : -0.4f);
            else
                *offset = snw_vec3_sub(place_in_leg(style, leg, i), place_in_leg(style, leg, i - 1));
            b->joints[count - FIRST_HIP] = count;
        }
    }
    snw_error error;
    snw_skeleton *skeleton = expect_made(
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = count), &error), &error);
    b->pose = snw_pose_create(skeleton, NULL);
    snw_skeleton_destroy(skeleton);
    b->desc = (snw_creature_desc){.size = sizeof b->desc,
                                  .pelvis = TRUNK,
                                  .joints = b->joints,
                                  .leg_joint_counts = b->counts,
                                  .leg_count = BEAST_LEGS};
}

// The clip: the rest pose, with the trunk at a height whatever the style's.
static inline void stand_beast(beast *b, float height) {
    snw_pose_reset(b->pose);
    snw_pose_set_joint(b->pose, TRUNK, (snw_transform){{0, height, 0}, {0, 0, 0, 1}, {1, 1, 1}});
}

static inline landscape sloping(float rise_x, float rise_z) {
    return (landscape){.frame = snw_matrix_identity(), .rise_x = rise_x, .rise_z = rise_z};
}

// The point is in the landscape's frame.
static inline float height_of_land(const landscape *land, snw_vec3 point) {
    float z = land->tread > 0 ? floorf(point.z / land->tread) * land->tread : point.z;
    return land->rise_x * point.x + land->rise_z * z;
}

// The probe must point down the landscape's Y. As a real ray does, it finds nothing beyond its ends.
static inline void cast_at_land(const landscape *land, snw_ground_probe *probe) {
    snw_matrix to_land;
    assert_true(snw_matrix_invert(&land->frame, &to_land));
    snw_vec3 point = snw_matrix_point(&to_land, probe->origin);
    snw_vec3 ray = snw_matrix_vector(&to_land, snw_vec3_scale(probe->direction, probe->length));
    expect_point(snw_vec3_normalize(ray), 0, -1, 0, 1e-5);
    float depth = point.y - height_of_land(land, point);
    point.y -= depth;
    snw_vec3 normal = {-land->rise_x, 1, land->tread > 0 ? 0 : -land->rise_z};
    probe->hit = depth >= 0 && depth <= -ray.y;
    probe->point = snw_matrix_point(&land->frame, point);
    probe->normal = snw_vec3_normalize(snw_matrix_vector(&land->frame, normal));
}

static inline void plant_beast(beast *b, const snw_matrix *world, const landscape *land, float dt, float weight) {
    expect_ok(snw_creature_probe(b->pose, &b->desc, world, b->feet, &b->lean, b->probes, NULL));
    for (int32_t i = 0; i < BEAST_LEGS; i++)
        cast_at_land(land, &b->probes[i]);
    expect_ok(snw_creature_plant(b->pose, &b->desc, world, b->probes, NULL, dt, b->feet, &b->lean, weight, NULL));
}

static inline void settle_beast(beast *b, const snw_matrix *world, const landscape *land) {
    for (int frame = 0; frame < 60; frame++) {
        stand_beast(b, 0.6f);
        plant_beast(b, world, land, 1 / 60.0f, 1);
    }
}

#endif
