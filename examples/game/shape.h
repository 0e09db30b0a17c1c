// Meshes made of boxes and tubes, for the examples' characters, props and scenery.
#ifndef GAME_SHAPE_H
#define GAME_SHAPE_H

#include "game/game.h"

enum { SHAPE_MOST_VERTICES = 2048 };

// One colour. Zeroed, it is empty and white; what does not fit makes shape_model fail.
typedef struct shape {
    snw_vec3 color;
    snw_vec3 positions[SHAPE_MOST_VERTICES];
    uint16_t binds[SHAPE_MOST_VERTICES][2];
    float weights[SHAPE_MOST_VERTICES][2];
    uint32_t indices[SHAPE_MOST_VERTICES * 6];
    int32_t vertex_count, index_count;
    bool overflowed;
} shape;

// An ellipse across the Z axis of its tube.
typedef struct shape_ring {
    float along, half_width, half_height;
    int32_t joint, other; // `other` has `share` of the weight
    float share;
} shape_ring;

// Bits 0, 1 and 2 of a corner's index say whether it is at the high X, Y and Z.
void shape_add_corners(shape *s, const snw_vec3 corners[8]);
void shape_add_box(shape *s, snw_vec3 centre, snw_vec3 half);
void shape_add_tube(shape *s, const snw_matrix *frame, const shape_ring *rings, int32_t ring_count, int32_t sides);
void shape_add_sphere(shape *s, float radius);

// A model without clips. Its shapes are in the space of the rest pose.
snw_model *shape_model(const shape *shapes, int32_t shape_count, const snw_joint *joints, int32_t joint_count,
                       snw_error *error);

// Spawns shapes as one rigid instance, or returns the zero handle.
snw_instance shape_spawn(snw_world *world, const shape *shapes, int32_t shape_count, snw_error *error);

#endif
