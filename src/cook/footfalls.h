// When a biped's feet are planted in a clip.
#ifndef SNW_COOK_FOOTFALLS_H
#define SNW_COOK_FOOTFALLS_H

#include "asset/clip.h"
#include "retarget/humanoid.h"

// A foot at one key, with root motion applied.
typedef struct snw_foot_key {
    snw_vec3 points[SNW_FOOT_POINTS];
    bool is_planted; // from the key before to this one, so never at the first
    int32_t pivot;   // the point that moved less over the ground in that time
} snw_foot_key;

typedef struct snw_footfalls {
    const float *times;
    int32_t count;
    snw_foot_key *keys[2];            // by side
    float floors[2][SNW_FOOT_POINTS]; // by side: the height of each point when it is on the ground
    snw_vec3 ground_velocity;
    float planted_share; // of the keys, at which either foot is
    bool loops;          // the last key stands as the first does
} snw_footfalls;

// A foot that lifts, or slips, for fewer seconds than this is taken to have stayed planted.
#define SNW_LONGEST_FLICKER 0.07f

// How far a point of a foot is over its floor.
static inline float snw_foot_clearance(const snw_footfalls *falls, int32_t side, int32_t key, int32_t point,
                                       snw_vec3 up) {
    return snw_vec3_dot(falls->keys[side][key].points[point], up) - falls->floors[side][point];
}

// A clip's key times, with more wherever they are too far apart to follow a foot. NULL if the arena fails.
float *snw_contact_times(const snw_clip *clip, snw_arena *arena, int32_t *count);

// The points of one foot, with `root` applied.
void snw_read_foot(const snw_humanoid *body, int32_t side, const snw_pose *pose, const snw_matrix *root,
                   snw_vec3 points[SNW_FOOT_POINTS]);

// `body` must be measured. False if memory runs out.
bool snw_find_footfalls(const snw_clip *clip, const snw_humanoid *body, snw_arena *arena, snw_footfalls *out);

#endif
