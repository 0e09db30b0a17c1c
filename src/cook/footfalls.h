// When a biped's feet are planted in a clip.
#ifndef SNW_COOK_FOOTFALLS_H
#define SNW_COOK_FOOTFALLS_H

#include "asset/clip.h"
#include "retarget/humanoid.h"

// A foot at one key, with root motion applied. Point 0 is the ankle, and 1 the toes, or the ankle again without any.
typedef struct snw_foot_key {
    snw_vec3 points[2];
    bool planted;  // from the key before to this one
    int32_t pivot; // the point that moved less over the ground in that time
} snw_foot_key;

typedef struct snw_footfalls {
    const float *times;
    int32_t count;
    snw_foot_key *keys[2];
    float floors[2][2]; // the height of each side's points when they are on the ground
    snw_vec3 ground_velocity;
    bool loops; // the last key stands as the first does
} snw_footfalls;

// A clip's key times, with more wherever they are too far apart to follow a foot. NULL if the arena fails.
float *snw_contact_times(const snw_clip *clip, snw_arena *arena, int32_t *count);

snw_matrix snw_root_matrix(snw_motion motion, snw_axes axes);
void snw_read_foot(const snw_humanoid *body, int32_t side, const snw_pose *pose, const snw_matrix *root,
                   snw_vec3 *points);

// `body` must be measured. False if memory runs out.
bool snw_find_footfalls(const snw_clip *clip, const snw_humanoid *body, snw_arena *arena, snw_footfalls *out);

#endif
