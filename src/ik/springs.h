// Groups of strands, worked out into single bones for the solver in lanes/springs.h.
#ifndef SNW_IK_SPRINGS_H
#define SNW_IK_SPRINGS_H

#include "asset/skeleton.h"
#include "sinew/springs.h"

// A joint, and how many are above it.
typedef struct snw_leveled_joint {
    int32_t joint;
    int32_t level;
} snw_leveled_joint;

// The end of the bone is a particle, whose acceleration is
//
//     gravity - stiffness * (its offset from its animated place) - friction * (the rate of that) - drag * velocity.
typedef struct snw_spring_bone {
    snw_leveled_joint at;
    int32_t child; // that it ends at, or SNW_NONE to end at `end`
    snw_vec3 end;
    float stiffness, friction, drag;
    snw_vec3 gravity;
    float radius;
    float least_cosine; // of its angle to the animation, or -1
} snw_spring_bone;

typedef struct snw_spring_collider {
    snw_collider given;
    int32_t level;
    snw_vec3 bone_axis;   // along which proportions stretch it
    snw_vec3 tangents[2]; // of a plane
} snw_spring_collider;

typedef struct snw_bone_group {
    const snw_spring_bone *bones; // parents first
    int32_t bone_count;
    const snw_spring_collider *colliders;
    int32_t collider_count;
    int32_t center; // or SNW_NONE
} snw_bone_group;

// The floats of a history: first the character's, and then for each group its colliders' and its bones'.
enum {
    SNW_SPRINGS_ORIGIN_FLOATS = 4,    // its place in the world, and 1 once it has started
    SNW_SPRINGS_COLLIDER_FLOATS = 16, // its place in the last pose, and room to note that in the one before
    SNW_SPRINGS_BONE_FLOATS = 16,     // four vectors, and room to note the animated rotation
};

typedef struct snw_spring_plan {
    const snw_bone_group *groups;
    int32_t group_count;
    int32_t history_count; // of floats
} snw_spring_plan;

// The groups must have been checked. It leaves out the joints that are `taken`, and takes those that it turns. Check
// the arena afterwards.
snw_spring_plan snw_plan_springs(const snw_skeleton *skeleton, const snw_spring_group *groups, int32_t count,
                                 bool *is_taken, snw_arena *arena);

void snw_shift_spring_history(float *history, snw_vec3 offset);

#endif
