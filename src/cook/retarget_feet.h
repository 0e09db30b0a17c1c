// Keeping a clip's contacts on other legs.
#ifndef SNW_COOK_RETARGET_FEET_H
#define SNW_COOK_RETARGET_FEET_H

#include "cook/footfalls.h"
#include "retarget/retarget.h"

// What IK must do at one key, in model space.
typedef struct snw_foot_goal {
    snw_vec3 ankles[2];
    float lift; // of the hips
} snw_foot_goal;

typedef struct snw_foot_goals {
    snw_foot_goal *keys;
    snw_quat levelling[2][SNW_FOOT_POINTS]; // by side: what makes the foot and the toes lie flat, in their own spaces
} snw_foot_goals;

// One goal for each key of `falls`. `from` and `to` are poses to work in. False if the arena fails.
bool snw_find_foot_goals(const snw_retargeter *retargeter, const snw_clip *clip, const snw_footfalls *falls,
                         snw_pose *from, snw_pose *to, snw_arena *arena, snw_foot_goals *out);

// For a pose that has just been retargeted.
void snw_level_feet(const snw_retargeter *retargeter, const snw_foot_goals *goals, snw_pose *pose);

#endif
