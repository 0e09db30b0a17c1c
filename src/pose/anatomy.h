// What proportions need to know of a rig, read from its rest pose: which way each bone points, and what it stands on.
#ifndef SNW_POSE_ANATOMY_H
#define SNW_POSE_ANATOMY_H

#include "asset/skeleton.h"

// One joint's proportions. They are all zero until they have been given.
typedef struct snw_joint_measures {
    float length, width, size;
    float total_size; // with those of its ancestors
} snw_joint_measures;

// Each of these joints is below the one before it, or is the same.
typedef struct snw_rest_leg {
    int32_t top;   // where it leaves the trunk
    int32_t swing; // where it starts to point down, which is past a shoulder blade
    int32_t ankle; // the first that is near the floor
    int32_t sole;  // the first that is on it
} snw_rest_leg;

typedef struct snw_anatomy {
    snw_vec3 *axes;    // by joint: the direction of its bone, in its own space
    float *clearances; // by joint: its height when its flesh touches the floor
    snw_rest_leg *legs;
    int32_t leg_count;
    int32_t fork;      // the deepest joint that all the legs hang from, or SNW_NONE without legs
    int32_t hips;      // the highest joint above that which is off the floor. It carries the trunk too.
    float foot_height; // a joint below this is near the floor
} snw_anatomy;

// A failure shows in the arena.
snw_anatomy snw_find_anatomy(const snw_skeleton *skeleton, snw_arena *arena);

// Along its bones, from where it swings to the ankle. `models` is by joint.
float snw_swinging_length(const snw_skeleton *skeleton, const snw_rest_leg *leg, const snw_matrix *models);

#endif
