// The outside of a body, as far as the floor and its own hands can tell.
#ifndef SNW_RETARGET_FLESH_H
#define SNW_RETARGET_FLESH_H

#include "retarget/humanoid.h"

// The parts of a body that meet the floor each in their own way. Those with sides are numbered by side.
enum {
    SNW_LEFT_SOLE, // with the lower half of the shin
    SNW_RIGHT_SOLE,
    SNW_LEFT_FOREARM, // its lower half, with the hand
    SNW_RIGHT_FOREARM,
    SNW_LOWER_BODY, // from the knees to the waist
    SNW_UPPER_BODY, // from there to the elbows and the head
    SNW_TRIMMINGS,  // hair, tails and skirts, which bear little weight
    SNW_REGION_COUNT
};

enum { SNW_FLESH_INFLUENCES = 4 };

typedef struct snw_flesh_vertex {
    int32_t joints[SNW_FLESH_INFLUENCES];
    float weights[SNW_FLESH_INFLUENCES];   // heaviest first
    snw_vec3 places[SNW_FLESH_INFLUENCES]; // in each joint's own space
} snw_flesh_vertex;

// The outermost vertices of one joint. Where there is no mesh, it is one point with a thickness around it.
typedef struct snw_lump {
    int32_t joint;
    int32_t branch;  // of a trimming: the joint where it leaves the body
    snw_vec3 centre; // of a sphere around the vertices, in the joint's own space
    float radius;
    float thickness; // in model space
    snw_flesh_vertex *vertices;
    int32_t vertex_count;
} snw_lump;

typedef struct snw_flesh_region {
    snw_lump *lumps;
    int32_t lump_count;
    bool is_from_mesh;
    float floor; // below zero for a sole or a hem that stands so deep
} snw_flesh_region;

enum { SNW_BELLY_RINGS = 14, SNW_BELLY_DIRECTIONS = 16 };

// The trunk of the reference pose, as level slices. The first and the last are empty.
typedef struct snw_belly {
    bool is_known;
    snw_vec3 base; // where the trunk's line meets the first ring
    float spacing;
    snw_vec3 directions[SNW_BELLY_DIRECTIONS];
    float extents[SNW_BELLY_RINGS][SNW_BELLY_DIRECTIONS]; // how far each ring goes from that line
} snw_belly;

typedef struct snw_flesh {
    snw_flesh_region regions[SNW_REGION_COUNT];
    snw_belly belly;
    int32_t paws[2]; // of a creature with forelegs: the joint that each stands on
} snw_flesh;

// `body` must be measured, and `model` may be NULL. False if the arena fails.
bool snw_gather_flesh(const snw_humanoid *body, const snw_model *model, snw_arena *arena, snw_flesh *out);

// How far a region is above the floor, given each joint's matrix. It is `ceiling` if it is higher, or has nothing.
float snw_region_height(const snw_flesh_region *region, const snw_matrix *matrices, snw_vec3 up, float ceiling);

// What a joint's vertices belong to.
typedef struct snw_joint_flesh {
    int32_t region; // or SNW_NONE, for what is no part of the body
    int32_t leg;    // the side whose leg it is on, above the foot, or SNW_NONE
    int32_t branch; // as in a lump
    bool is_trunk;
} snw_joint_flesh;

// One for each joint. NULL if the arena fails.
snw_joint_flesh *snw_sort_flesh(const snw_humanoid *body, snw_arena *arena);

// A belly is begun, given each mesh, and finished. `places` are a mesh's vertices in the reference pose.
void snw_begin_belly(const snw_humanoid *body, snw_belly *belly);
void snw_add_to_belly(const snw_humanoid *body, const snw_mesh_desc *mesh, const snw_vec3 *places, const bool *is_trunk,
                      snw_belly *belly);
void snw_finish_belly(const snw_humanoid *body, snw_belly *belly);

// The level step that takes a point out of the trunk, or zero. Both are in the space of `matrices`.
snw_vec3 snw_leave_belly(const snw_humanoid *body, const snw_belly *belly, const snw_matrix *matrices, snw_vec3 point);

// Shoulder to elbow to wrist, as the mean of both sides. The body must be measured, and have both upper arms.
float snw_arm_length(const snw_humanoid *body);

#endif
