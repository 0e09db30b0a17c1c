// Moving a pose from one rig to another. Each joint of the target gets a drive, which says how it follows the source.
// The drives are made once, by one of two methods: by_name.c for one skeleton in other proportions, and by_role.c for
// two different humanoids.
#ifndef SNW_RETARGET_RETARGET_H
#define SNW_RETARGET_RETARGET_H

#include "retarget/humanoid.h"
#include "sinew/retarget.h"

// How one joint of the target follows the source.
typedef struct snw_drive {
    int32_t source; // or SNW_NONE, to stay at rest

    bool travels; // a joint above the hips, or by name the hips too

    // By name.
    bool is_reparented; // its parent is not its source's, so it goes through model space
    float stretch;      // of its translation
    snw_vec3 scaling;   // of its scale

    // By role. A source's model rotation times its `to_frame` is its turn from the T-pose.
    int32_t second; // a spine with other joints lies `blend` of the way from `source` to this
    float blend;
    snw_quat to_frame, second_to_frame;
    snw_quat from_frame;      // the other way, for the target
    int32_t aim_from, aim_to; // source joints that `bone` must point between, or SNW_NONE
    snw_vec3 bone;            // in the T-pose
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
    bool is_measured; // both have some kind of legs, and so have been through snw_measure_humanoid
    bool keeps_contacts;
    snw_drive *drives;      // for each joint of the target
    int32_t *target_joints; // for each joint of the source
    int32_t *channels;      // the source of each channel of the target
    float ratio;            // of the target's size to the source's
    snw_quat facing;        // from the source's front to the target's
    snw_sole soles[2];      // by side
    const char *map;
};

// Checks the arguments of snw_retargeter_create, where `desc` is of this release's size.
bool snw_check_retarget(const snw_skeleton *source, const snw_skeleton *target, const snw_retarget_desc *desc,
                        snw_error *error);

// What a map's text asks for.
typedef struct snw_map_choices {
    int32_t source_roles[SNW_ROLE_COUNT]; // a joint, SNW_NONE or SNW_UNCHOSEN
    int32_t target_roles[SNW_ROLE_COUNT];
    bool has_roles;
    snw_vec3 up, front;    // of the source, or zero
    snw_joint_pair *pairs; // from its "joint" lines
    int32_t pair_count;
} snw_map_choices;

bool snw_read_map(const char *text, const snw_skeleton *source, const snw_skeleton *target, snw_arena *arena,
                  snw_map_choices *out, snw_error *error);

// Finds both bodies, pairs joints by name, and chooses between the two methods. It may add pairs to `choices`.
bool snw_match_rigs(snw_retargeter *retargeter, const snw_retarget_desc *desc, snw_map_choices *choices,
                    snw_error *error);

// Lists the source's joints that have no entry in `target_joints`, as far as they fit, and returns how many there are.
int32_t snw_list_unmatched(const snw_retargeter *retargeter, char *list, size_t capacity);

// NULL if the arena fails.
const char *snw_write_map(snw_retargeter *retargeter, const snw_map_choices *choices);

// Pairs joints by name, and returns whether the two trees then agree well enough to be one skeleton.
bool snw_match_names(snw_retargeter *retargeter, const snw_map_choices *choices);
void snw_drive_by_name(snw_retargeter *retargeter);
void snw_apply_by_name(const snw_retargeter *retargeter, const snw_pose *source, snw_pose *out);

// Whether two humanoids whose names match also share their joint axes.
bool snw_share_axes(const snw_retargeter *retargeter);
void snw_drive_by_role(snw_retargeter *retargeter, const snw_map_choices *choices);
void snw_apply_by_role(const snw_retargeter *retargeter, snw_pose *source, snw_pose *out);

// False if the arena fails.
bool snw_gather_soles(snw_retargeter *retargeter, const snw_model *model);

// How far a sole is above the ground, given the target's model matrices. Vast for a sole without vertices.
float snw_sole_clearance(const snw_retargeter *retargeter, int32_t side, const snw_matrix *matrices);

#endif
