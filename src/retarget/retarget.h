#ifndef SNW_RETARGET_RETARGET_H
#define SNW_RETARGET_RETARGET_H

#include "retarget/humanoid.h"
#include "sinew/retarget.h"

// How one joint of the target follows the source.
typedef struct snw_drive {
    int32_t source; // or SNW_NONE, to stay at rest

    // By name.
    bool travels;     // the hips or a joint above them
    bool reparented;  // its parent is not its source's, so it goes through model space
    float stretch;    // of its translation
    snw_vec3 scaling; // of its scale

    // By role. A source's model rotation times its `to_frame` is its turn from the T-pose.
    int32_t second; // a spine with other joints lies `blend` of the way from `source` to this
    float blend;
    snw_quat to_frame, second_to_frame, from_frame;
    int32_t aim_from, aim_to; // source joints that `bone` must point between, or SNW_NONE
    snw_vec3 bone;
} snw_drive;

enum { SNW_SOLE_INFLUENCES = 4 };

typedef struct snw_sole_vertex {
    int32_t joints[SNW_SOLE_INFLUENCES];
    float weights[SNW_SOLE_INFLUENCES];
    snw_vec3 places[SNW_SOLE_INFLUENCES]; // in each joint's own space
} snw_sole_vertex;

// The vertices that follow one foot.
typedef struct snw_sole {
    snw_sole_vertex *vertices;
    int32_t count;
    float floor; // below zero if the rig stands that deep
} snw_sole;

struct snw_retargeter {
    snw_arena arena;
    snw_humanoid source, target;
    bool by_role;
    bool measured; // both have legs
    bool keeps_contacts;
    snw_drive *drives;      // for each joint of the target
    int32_t *target_joints; // for each joint of the source
    int32_t *channels;      // the source of each channel of the target
    float ratio;            // of the target's size to the source's
    snw_quat facing;        // from the source's front to the target's
    snw_sole soles[2];
    const char *map;
};

// What a map's text asks for.
typedef struct snw_map_choices {
    int32_t roles[2][SNW_ROLE_COUNT]; // in the source and the target, or SNW_UNCHOSEN
    bool has_roles;
    snw_joint_pair *pairs;
    int32_t pair_count;
} snw_map_choices;

bool snw_read_map(const char *text, const snw_skeleton *source, const snw_skeleton *target, snw_arena *arena,
                  snw_map_choices *out, snw_error *error);

// NULL if the arena fails.
const char *snw_write_map(snw_retargeter *retargeter, const snw_map_choices *choices);

// Pairs joints by name, and returns whether the two trees then agree well enough to be one skeleton.
bool snw_match_names(snw_retargeter *retargeter, const snw_map_choices *choices);
void snw_plan_by_name(snw_retargeter *retargeter);
void snw_apply_by_name(const snw_retargeter *retargeter, const snw_pose *source, snw_pose *out);

// Whether two humanoids whose names match also share their joint axes.
bool snw_share_axes(const snw_retargeter *retargeter);
void snw_plan_by_role(snw_retargeter *retargeter, const snw_map_choices *choices);
void snw_apply_by_role(const snw_retargeter *retargeter, snw_pose *source, snw_pose *out);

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

// False if the arena fails.
bool snw_gather_soles(snw_retargeter *retargeter, const snw_model *model);

// How far a sole is above the ground, given the target's model matrices. Vast for a sole without vertices.
float snw_sole_clearance(const snw_retargeter *retargeter, int32_t side, const snw_matrix *matrices);

// What IK must do at one key, in model space.
typedef struct snw_foot_goal {
    snw_vec3 ankles[2];
    float lift; // of the hips
} snw_foot_goal;

typedef struct snw_foot_goals {
    snw_foot_goal *keys;
    snw_quat levelling[2][2]; // what makes each side's foot and toes lie flat, in their own spaces
} snw_foot_goals;

// One goal for each key of `falls`. `from` and `to` are poses to work in. False if the arena fails.
bool snw_plan_feet(const snw_retargeter *retargeter, const snw_clip *clip, const snw_footfalls *falls, snw_pose *from,
                   snw_pose *to, snw_arena *arena, snw_foot_goals *out);
void snw_reach_foot_goal(const snw_retargeter *retargeter, const snw_foot_goals *goals, int32_t key, snw_pose *pose);

#endif
