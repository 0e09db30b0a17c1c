// What each joint of a humanoid is, and how its rig differs from a plain T-pose.
//
// A role is a place in the body, such as the left hand. It is one of the trunk's, or else a side and a part:
//
//     hips - chest - neck - head
//      |       +---- shoulder - upper arm - lower arm - hand - five fingers of three joints
//      +------------ upper leg - lower leg - foot - toes
//
// Each is numbered after the role that it hangs from. Other joints, such as a spine's, may lie between two roles.
#ifndef SNW_RETARGET_HUMANOID_H
#define SNW_RETARGET_HUMANOID_H

#include "core/name_parts.h"
#include "pose/joints.h"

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

// `knuckle` counts from the hand.
static inline int32_t snw_finger_part(int32_t finger, int32_t knuckle) {
    return SNW_FINGERS + finger * SNW_FINGER_JOINTS + knuckle;
}

// The two points by which a foot is followed. On a rig without toes, both are the ankle.
enum { SNW_AT_ANKLE, SNW_AT_TOES, SNW_FOOT_POINTS };

// The joints of an arm or a leg.
typedef struct snw_limb {
    int32_t root, middle, end;
} snw_limb;

// In a list of chosen roles, one that is left to the search.
enum { SNW_UNCHOSEN = -2 };

typedef struct snw_role_name {
    char text[32];
} snw_role_name;

snw_role_name snw_name_of_role(int32_t role);

// Whether a name's word is one that rigs use for the hips.
bool snw_is_hips_word(const char *word);

// The name with its side exchanged, or itself if it has none. NULL if the arena fails.
const char *snw_other_side_name(const char *name, snw_arena *arena);

// The names that a twin might have, likeliest first, for a caller that can tell which exist. NULL past the last
// `choice`, or if the arena fails. "leg_RR" may be a rear right leg, or a right rear one.
const char *snw_possible_twin_name(const char *name, int32_t choice, snw_arena *arena);

typedef struct snw_humanoid {
    const snw_skeleton *skeleton;
    int32_t joints[SNW_ROLE_COUNT]; // or SNW_NONE

    // The rest is set by snw_measure_humanoid. The reference is the rest pose, or the bind pose if only that is level.
    snw_pose reference;
    snw_matrix *matrices; // of the reference
    snw_quat *frames;     // for each joint, the turn from a T-pose that faces front to the reference
    bool is_level;        // the reference is upright and symmetric, not some frame of a clip
    float facing;         // its yaw, in whole quarter turns
    snw_vec3 up, front, left;
    float leg_length;
    float floors[2][SNW_FOOT_POINTS]; // by side: the height of each point when the foot stands flat
} snw_humanoid;

// Gives roles to as many joints as it can. `chosen` overrides the search, or is NULL. False if the arena fails.
bool snw_find_roles(snw_humanoid *body, const snw_skeleton *skeleton, const int32_t *chosen, snw_arena *arena);

// Finds arms and legs from the tree's shape alone, for those limbs that have no roles yet.
bool snw_find_limbs_by_shape(snw_humanoid *body, snw_arena *arena);

bool snw_has_legs(const snw_humanoid *body);

// Whether all that retargeting needs is there and in order. If not, the error says what is wrong.
bool snw_check_humanoid(const snw_humanoid *body, snw_error *error);

// Needs legs. False if the arena fails.
bool snw_measure_humanoid(snw_humanoid *body, snw_arena *arena);

// Hip to knee to ankle at rest, as the mean of both sides. Needs legs.
float snw_leg_length(const snw_humanoid *body);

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

// Where that side's arm points in the T-pose. The body must be measured.
static inline snw_vec3 snw_outward(const snw_humanoid *body, int32_t side) {
    return snw_vec3_scale(body->left, side == SNW_LEFT ? 1.0f : -1.0f);
}

#endif
