// What each joint of a humanoid is, and how its rig differs from a plain T-pose.
//
// A role is a place in the body, such as the left hand. It is one of the trunk's, or else a side and a part:
//
//     hips - chest - neck - head
//      |       +---- shoulder - upper arm - lower arm - hand - five fingers of three joints
//      +------------ upper leg - lower leg - foot - toes
//
// Each is numbered after the role that it hangs from. Other joints, such as a spine's, may lie between two roles.
//
// Only the hips, the upper arms and the upper legs are sure to have joints. A role's joint need not be below that of
// the role above it: a foot may hang from the root, as an IK control does. Such a joint is *loose*.
//
// A quadruped has the same roles, with its forelegs as the arms.
#ifndef SNW_RETARGET_HUMANOID_H
#define SNW_RETARGET_HUMANOID_H

#include "core/error.h"
#include "core/name_parts.h"
#include "pose/joints.h"
#include "sinew/model.h"

enum { SNW_THUMB, SNW_INDEX_FINGER, SNW_MIDDLE_FINGER, SNW_RING_FINGER, SNW_LITTLE_FINGER, SNW_FINGER_COUNT };
enum { SNW_FINGER_JOINTS = 3 };

// The parts of one side.
enum {
    SNW_SHOULDER,
    SNW_UPPER_ARM,
    SNW_LOWER_ARM,
    SNW_HAND,
    SNW_UPPER_LEG,
    SNW_LOWER_LEG,
    SNW_FOOT,
    SNW_TOES,
    SNW_FINGERS, // the first joint of the thumb
    SNW_SIDE_ROLES = SNW_FINGERS + SNW_FINGER_COUNT * SNW_FINGER_JOINTS
};

enum { SNW_HIPS, SNW_CHEST, SNW_NECK, SNW_HEAD, SNW_TRUNK_ROLES };
enum { SNW_ROLE_COUNT = SNW_TRUNK_ROLES + 2 * SNW_SIDE_ROLES };

static inline int32_t snw_role(int32_t side, int32_t part) {
    return SNW_TRUNK_ROLES + side * SNW_SIDE_ROLES + part;
}

// SNW_NONE for a role of the trunk.
static inline int32_t snw_part_of_role(int32_t role) {
    if (role < SNW_TRUNK_ROLES)
        return SNW_NONE;
    return (role - SNW_TRUNK_ROLES) % SNW_SIDE_ROLES;
}

// Not for a role of the trunk.
static inline int32_t snw_side_of_role(int32_t role) {
    return (role - SNW_TRUNK_ROLES) / SNW_SIDE_ROLES;
}

// `knuckle` counts from the hand.
static inline int32_t snw_finger_part(int32_t finger, int32_t knuckle) {
    return SNW_FINGERS + finger * SNW_FINGER_JOINTS + knuckle;
}

// The two points by which a foot is followed. On a rig without toes, both are the ankle.
enum { SNW_AT_ANKLE, SNW_AT_TOES, SNW_FOOT_POINTS };

// The joints of an arm or a leg. It may lack its end, or its middle and its end.
typedef struct snw_limb {
    int32_t root, middle, end;
} snw_limb;

// In a list of chosen roles, one that is left to the search.
enum { SNW_UNCHOSEN = -2 };

typedef struct snw_role_name {
    char text[32];
} snw_role_name;

snw_role_name snw_name_of_role(int32_t role);

// SNW_NONE if there is no such role.
int32_t snw_role_of_name(const char *name);

// The role that this one hangs from, which may have no joint. Not for the hips.
int32_t snw_role_above(int32_t role);

// Whether a name's word is one that rigs use for the hips.
bool snw_is_hips_word(const char *word);

// The name with its side exchanged, or itself if it has none. NULL if the arena fails.
const char *snw_other_side_name(const char *name, snw_arena *arena);

// The names that a twin might have, likeliest first, for a caller that can tell which exist. NULL past the last
// `choice`, or if the arena fails. "leg_RR" may be a rear right leg, or a right rear one.
const char *snw_possible_twin_name(const char *name, int32_t choice, snw_arena *arena);

// What is known of a rig beside its skeleton. Any of it may be NULL or zero.
typedef struct snw_witnesses {
    const int32_t *chosen;  // by role: a joint or SNW_NONE to override the search, or SNW_UNCHOSEN
    const snw_model *model; // for its meshes
    const snw_clip *clip;
    bool may_be_turned; // it is a source, whose file may have another axis up than its skeleton says
    bool may_crawl;     // it is a source for a biped, and so may be one, though it is only seen on all fours
    snw_vec3 up, front; // in the file's space, in place of those that would be detected
} snw_witnesses;

// A choice that the witnesses left open, or disagreed on.
typedef struct snw_doubt {
    int32_t role;  // or SNW_NONE
    int32_t joint; // stands for its role while that may still change, or SNW_NONE
    const char *why;
} snw_doubt;

// A joint that belongs on another, and is not below it.
typedef struct snw_loose_joint {
    int32_t joint, carrier;
    bool turns; // it has no role, and so takes its rotation from the carrier too
} snw_loose_joint;

typedef enum snw_stance_kind { SNW_STANCE_REST, SNW_STANCE_BIND, SNW_STANCE_FRAME } snw_stance_kind;

typedef struct snw_humanoid {
    const snw_skeleton *skeleton;
    int32_t joints[SNW_ROLE_COUNT]; // or SNW_NONE
    snw_vec3 tips[2][2];            // see snw_limb_end
    snw_loose_joint *loose;         // each comes after any that its carrier hangs from
    int32_t loose_count;
    snw_doubt *doubts;
    int32_t doubt_count;
    bool has_forelegs; // its arms are named as legs

    // The rest is set by snw_measure_humanoid, and is in upright space: the rig's model space, turned by `upright`.
    // That is the identity for every target, and for any source but one such as a Z-up capture.
    snw_quat upright;
    bool is_turned;
    snw_stance_kind stance;   // where the reference came from
    float stance_time;        // in the clip, if it is a frame
    snw_pose reference;       // in the rig's own space, as any pose is
    snw_matrix *matrices;     // of the reference
    snw_quat *frames;         // for each joint, the turn from a T-pose that faces front to the reference
    bool is_level;            // the reference is upright and symmetric, not some frame of a clip
    bool is_creature;         // its back is level. It has no T-pose, so its reference serves as one.
    float facing;             // its yaw, in whole quarter turns
    snw_vec3 up, front, left; // those of the skeleton's axes
    float leg_length;
    float floors[2][SNW_FOOT_POINTS]; // by side: the height of each point when the foot stands flat
} snw_humanoid;

// Gives roles to as many joints as it can. `witnesses` may be NULL. False if the arena fails.
bool snw_find_roles(snw_humanoid *body, const snw_skeleton *skeleton, const snw_witnesses *witnesses, snw_arena *arena);

// A failure shows in the arena. The second is for the search for roles.
void snw_add_doubt(snw_humanoid *body, snw_arena *arena, int32_t role, const char *format, ...) SNW_PRINTF(4, 5);
void snw_doubt_joint(snw_humanoid *body, snw_arena *arena, int32_t joint, const char *format, ...) SNW_PRINTF(4, 5);

// The first role that has this joint, or SNW_NONE.
int32_t snw_role_of_joint(const snw_humanoid *body, int32_t joint);

// Whether the joint has a role, or is above one that does.
bool snw_carries_role(const snw_humanoid *body, int32_t joint);

// The nearest role above this one that has a joint. The hips must have one.
int32_t snw_filled_role_above(const snw_humanoid *body, int32_t role);

// Whether it has hips, and two legs of some length.
bool snw_can_measure(const snw_humanoid *body);

// Whether each leg is also a chain of a thigh, a shin and a foot below the hips, which IK can solve.
bool snw_has_legs(const snw_humanoid *body);

// Whether all that retargeting needs is there and in order. If not, the error says what is wrong.
bool snw_check_humanoid(const snw_humanoid *body, snw_error *error);

// Needs snw_can_measure. `witnesses` may be NULL. False if memory runs out.
bool snw_measure_humanoid(snw_humanoid *body, const snw_witnesses *witnesses, snw_arena *arena);

// Hip to knee to ankle at rest, as the mean of both sides. Needs both upper legs.
float snw_leg_length(const snw_humanoid *body);

// Where a limb's wrist or ankle is, given every joint's matrix. Without a joint there, it is a point that is fixed to
// the limb's last joint. `first_part` is SNW_UPPER_ARM or SNW_UPPER_LEG, and must have a joint.
snw_vec3 snw_limb_end(const snw_humanoid *body, const snw_matrix *matrices, int32_t side, int32_t first_part);

// A loose joint's carrier, or any other's parent. Going on from one to the next always ends at a root.
int32_t snw_carrier_of(const snw_humanoid *body, int32_t joint);

// snw_shown_matrices, in upright space. The body must be measured.
void snw_upright_matrices(const snw_humanoid *body, const snw_pose *pose, snw_matrix *out);

// snw_joint_position, in upright space.
static inline snw_vec3 snw_upright_position(const snw_humanoid *body, const snw_pose *pose, int32_t joint) {
    snw_vec3 place = snw_joint_position(pose, joint);
    return body->is_turned ? snw_quat_rotate(body->upright, place) : place;
}

// Moves each loose joint to the place on its carrier that it has in the reference. One with a role keeps its
// rotation. Call it after whatever turns or moves a target's joints.
void snw_carry_loose_joints(const snw_humanoid *body, snw_pose *pose);

static inline int32_t snw_part(const snw_humanoid *body, int32_t side, int32_t part) {
    return body->joints[snw_role(side, part)];
}

// `first_part` is SNW_UPPER_ARM or SNW_UPPER_LEG.
static inline snw_limb snw_get_limb(const snw_humanoid *body, int32_t side, int32_t first_part) {
    const int32_t *joints = &body->joints[snw_role(side, first_part)];
    return (snw_limb){.root = joints[0], .middle = joints[1], .end = joints[2]};
}

static inline void snw_set_limb(snw_humanoid *body, int32_t side, int32_t first_part, snw_limb limb) {
    int32_t *joints = &body->joints[snw_role(side, first_part)];
    joints[0] = limb.root;
    joints[1] = limb.middle;
    joints[2] = limb.end;
}

// The last joint that the limb has.
static inline int32_t snw_last_joint(snw_limb limb) {
    if (limb.end != SNW_NONE)
        return limb.end;
    return limb.middle != SNW_NONE ? limb.middle : limb.root;
}

static inline bool snw_has_both(const snw_humanoid *body, int32_t part) {
    return snw_part(body, SNW_LEFT, part) != SNW_NONE && snw_part(body, SNW_RIGHT, part) != SNW_NONE;
}

// Where that side's arm points in the T-pose. The body must be measured.
static inline snw_vec3 snw_outward(const snw_humanoid *body, int32_t side) {
    return snw_vec3_scale(body->left, side == SNW_LEFT ? 1.0f : -1.0f);
}

#endif
