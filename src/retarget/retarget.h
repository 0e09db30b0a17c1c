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

// Checks the arguments of snw_retargeter_create, where `desc` is of this release's size.
bool snw_check_retarget(const snw_skeleton *source, const snw_skeleton *target, const snw_retarget_desc *desc,
                        snw_error *error);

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

// False if the arena fails.
bool snw_gather_soles(snw_retargeter *retargeter, const snw_model *model);

// How far a sole is above the ground, given the target's model matrices. Vast for a sole without vertices.
float snw_sole_clearance(const snw_retargeter *retargeter, int32_t side, const snw_matrix *matrices);

#endif
