// Moving a pose from one rig to another. Each joint of the target gets a drive, which says how it follows the source.
// The drives are made once, by one of two methods: by_name.c for one skeleton in other proportions, and by_role.c for
// two different humanoids. Twist joints and IK bones come last, and go by the target's own pose.
#ifndef SNW_RETARGET_RETARGET_H
#define SNW_RETARGET_RETARGET_H

#include "retarget/flesh.h"
#include "sinew/retarget.h"

// How one joint of the target follows the source.
typedef struct snw_drive {
    int32_t source; // or SNW_NONE, to stay at rest

    bool travels;    // a joint above the hips, or by name the hips too
    bool is_derived; // a twist joint or an IK bone, which takes nothing from its source

    // By name.
    bool is_reparented; // its parent is not its source's, so it goes through model space
    bool may_rest;      // it keeps its own rest rotation through a clip that leaves its source at rest
    float stretch;      // of its source's translation from rest
    snw_vec3 scaling;   // of its scale

    // By role. A source's model rotation times its `to_frame` is its turn from the T-pose.
    int32_t second; // a spine with other joints lies `blend` of the way from `source` to this
    float blend;
    snw_quat to_frame, second_to_frame;
    snw_quat from_frame;      // the other way, for the target
    int32_t aim_from, aim_to; // source joints that `bone` must point between, or SNW_NONE
    snw_vec3 bone;            // in the T-pose
    snw_matrix axes;          // the target joint's, in its source's space

    // By role, for a joint that has none.
    bool is_extra;
    snw_matrix between_parents; // takes a translation of its source to one of its own
} snw_drive;

typedef struct snw_twist {
    int32_t joint;
    int32_t next;  // its child that leads to the rest of the limb, and must not turn with it, or SNW_NONE
    snw_vec3 axis; // in its own space
    float share;   // of the roll
} snw_twist;

// How far `joint` has turned about a bone, as seen from `above`.
typedef struct snw_roll {
    int32_t above, joint;
    snw_quat rest;
    snw_vec3 axis; // in the joint's own space
    snw_twist *twists;
    int32_t twist_count;
} snw_roll;

enum { SNW_MOST_ROLLS = 8 }; // two to a limb

// An IK bone, and the hand or foot that it stands in for.
typedef struct snw_control {
    int32_t joint, leader;
    snw_matrix offset; // in the leader's space
} snw_control;

// A guess or a doubt, for the report and the map's comments.
typedef struct snw_remark {
    snw_severity severity;
    const char *text;
} snw_remark;

struct snw_retargeter {
    snw_arena arena;
    snw_humanoid source, target;
    bool by_role;
    bool is_measured; // both have some kind of legs, and so have been through snw_measure_humanoid
    bool is_own_rig;  // the rigs may be of different files, and differ in size, but they are of one character
    bool keeps_contacts;
    int32_t *namesakes;                   // for each joint of the target, the source's of that name, or SNW_NONE
    snw_drive *drives;                    // for each joint of the target
    int32_t *target_joints;               // for each joint of the source
    int32_t *channels;                    // the source of each channel of the target
    float ratio;                          // of the target's size to the source's
    snw_quat facing;                      // from the source's front to the target's
    snw_flesh source_flesh, target_flesh; // if they are measured
    snw_roll rolls[SNW_MOST_ROLLS];
    int32_t roll_count;
    snw_control *controls;
    int32_t control_count;
    const char *map;
    bool is_misfit; // the rigs could not be matched, and the caller has accepted that
    snw_remark *remarks;
    int32_t remark_count;
};

// A foot's points from this one on meet the ground. A creature walks on its toes, and its hock may be at any height.
static inline int32_t snw_first_ground_point(const snw_humanoid *body) {
    return body->is_creature ? SNW_AT_TOES : SNW_AT_ANKLE;
}

static inline bool snw_both_have(const snw_retargeter *retargeter, int32_t role) {
    return retargeter->source.joints[role] != SNW_NONE && retargeter->target.joints[role] != SNW_NONE;
}

// A joint's model rotation times this is its turn from the T-pose.
static inline snw_quat snw_to_frame(const snw_humanoid *body, int32_t joint) {
    return snw_quat_mul(snw_quat_inverse(snw_rotation_of(&body->matrices[joint])), body->frames[joint]);
}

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

// Parts of that, which are false if memory runs out. The first adds pairs for what two creatures have beside roles.
bool snw_match_chains(snw_retargeter *retargeter, const snw_clip *clip, snw_map_choices *choices);
bool snw_make_remarks(snw_retargeter *retargeter, const snw_map_choices *choices, snw_report *report);

// Lists the source's joints that have no entry in `target_joints`, as far as they fit, and returns how many there are.
// It passes over those that are false in `matter`, unless that is NULL.
int32_t snw_list_unmatched(const snw_retargeter *retargeter, const bool *matter, char *list, size_t capacity);

// NULL if the arena fails.
const char *snw_write_map(snw_retargeter *retargeter, const snw_map_choices *choices);

// Each of the functions below that returns whether it worked fails only if memory runs out.

// Fill in `namesakes` and `channels`.
bool snw_find_namesakes(snw_retargeter *retargeter);
bool snw_match_channels(snw_retargeter *retargeter);

// Names the source's channels that have nowhere to go: those that `clip` moves, or all if it is NULL.
bool snw_warn_of_lost_channels(const snw_retargeter *retargeter, const snw_clip *clip, snw_report *report);

// Whether a clip ever takes each part from rest.
typedef struct snw_moved_parts {
    bool *joints; // in any way
    bool *rotations;
    bool *channels;
} snw_moved_parts;

bool snw_find_moved_parts(const snw_clip *clip, snw_arena *arena, snw_moved_parts *out);

// Pairs joints by name, and returns whether the two trees then agree well enough to be one skeleton.
bool snw_match_names(snw_retargeter *retargeter, const snw_map_choices *choices);

void snw_index_drives(snw_retargeter *retargeter);
void snw_drive_by_name(snw_retargeter *retargeter);
void snw_apply_by_name(const snw_retargeter *retargeter, const snw_pose *source, snw_pose *out);

// Whether names have given a source to each of a humanoid target's four limbs.
bool snw_are_limbs_paired(const snw_retargeter *retargeter);

// Whether two humanoids whose names match would also stand alike with the same local rotations.
bool snw_share_axes(const snw_retargeter *retargeter);

// Whether two measured rigs, whose joints have been paired by name, have the same bones and flesh but for their size.
bool snw_have_same_build(const snw_retargeter *retargeter);

// `clip` is the source's, or NULL.
void snw_drive_by_role(snw_retargeter *retargeter, const snw_map_choices *choices, const snw_clip *clip);

// It leaves the source's upright matrices in its scratch.
void snw_apply_by_role(const snw_retargeter *retargeter, snw_pose *source, snw_pose *out);

// Adds the extras to the pairs of `choices`.
bool snw_drive_extras(snw_retargeter *retargeter, snw_map_choices *choices);
snw_matrix snw_axes_in_source(const snw_retargeter *retargeter, snw_joint_pair pair);
void snw_move_extra(const snw_drive *drive, const snw_pose *source, int32_t joint, snw_pose *out);
void snw_carry_scale(const snw_drive *drive, const snw_pose *source, int32_t joint, snw_pose *out);

// Whether a joint of the target has no role, and nothing drives it but perhaps its namesake.
bool snw_is_spare(const snw_retargeter *retargeter, int32_t joint);
void snw_derive_joint(snw_retargeter *retargeter, int32_t joint);

bool snw_find_twists(snw_retargeter *retargeter);
void snw_share_rolls(const snw_retargeter *retargeter, snw_pose *pose);

bool snw_find_controls(snw_retargeter *retargeter);
void snw_place_controls(const snw_retargeter *retargeter, snw_pose *pose);

// The joint above the hips whose name says that it is the root, or SNW_NONE.
int32_t snw_find_root_bone(const snw_humanoid *body);

// snw_retargeter_apply is the first and then the second. Baking keeps contacts between the two.
void snw_retarget_body(const snw_retargeter *retargeter, snw_pose *source, snw_pose *out);
void snw_finish_retargeting(const snw_retargeter *retargeter, snw_pose *pose);

#endif
