// Keeping a retargeted body on the floor, and its hands where they belong. retarget_feet.h has already chosen where the
// feet go. All that is here looks at one key alone, and changes smoothly with the pose, so a loop stays a loop.
#ifndef SNW_COOK_RETARGET_CONTACTS_H
#define SNW_COOK_RETARGET_CONTACTS_H

#include "cook/retarget_feet.h"

// How a part of the source meets the floor. Heights are at the target's size.
typedef struct snw_touch {
    float weight; // 1 if it is on the floor, falling to 0 as it leaves
    float height; // where the target's part belongs, to the extent of `weight`
    float least;  // below zero only if the source goes through its own floor
} snw_touch;

// What the source touches at one key.
typedef struct snw_touches {
    snw_touch feet, lower_body, upper_body, forearms[2];
    float floor;         // its height in the target's model space, which root motion may have raised
    float lean;          // of the trunk from straight up, in radians
    float lying;         // 0 for an upright trunk, and 1 for a level one
    float meeting;       // 1 if the hands are together, falling to 0 as they part
    snw_vec3 wrist_step; // from the right one to the left, for the target's arms and facing
} snw_touches;

// Whether a clip swims or hangs below its own floor, which must then be left out of account.
bool snw_is_afloat(const snw_humanoid *source, const snw_footfalls *falls);

// `source` has its upright matrices at that key of `falls`, or near it.
snw_touches snw_read_touches(const snw_retargeter *retargeter, const snw_clip *clip, const snw_footfalls *falls,
                             int32_t key, const snw_matrix *source);

// Raises or lowers the body, and puts the feet at their goals. It leaves the model matrices in the pose's scratch.
void snw_rest_on_floor(const snw_retargeter *retargeter, const snw_touches *touches, const snw_foot_goal *goal,
                       snw_pose *pose);

// Brings the hands together, and keeps them out of the belly and the floor. It needs those matrices.
void snw_place_hands(const snw_retargeter *retargeter, const snw_touches *touches, snw_pose *pose);

// Moves a wrist or an ankle toward `goal`, and keeps the model rotation of the hand or the foot. `first_part` is
// SNW_UPPER_ARM or SNW_UPPER_LEG. It works in the pose's scratch.
void snw_reach_with_limb(const snw_humanoid *body, int32_t side, int32_t first_part, snw_vec3 goal, snw_pose *pose);

// Lifts each tail or braid that hangs through the floor. It needs the model matrices in the pose's scratch,
// and keeps them there.
void snw_lift_trimmings(const snw_retargeter *retargeter, const snw_touches *touches, snw_pose *pose);

// The turn, of at most so many radians, that takes the end of a unit vector `rise` higher.
snw_quat snw_lifting_turn(snw_vec3 direction, snw_vec3 up, float rise, float most);

// From 0 at `from` to 1 at `to`, which may be the lesser.
static inline float snw_ramp(float value, float from, float to) {
    return snw_smoothstep(snw_clamp((value - from) / (to - from), 0, 1));
}

static inline snw_vec3 snw_limit_length(snw_vec3 v, float most) {
    float length = snw_vec3_length(v);
    return length > most ? snw_vec3_scale(v, most / length) : v;
}

#endif
