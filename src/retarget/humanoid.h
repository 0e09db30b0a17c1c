// What each joint of a humanoid is, and how its rig differs from a plain T-pose.
#ifndef SNW_RETARGET_HUMANOID_H
#define SNW_RETARGET_HUMANOID_H

#include "pose/joints.h"

enum { SNW_LEFT, SNW_RIGHT };

// The roles of one side. Each of five fingers has three joints, from the thumb on.
enum {
    SNW_SHOULDER,
    SNW_UPPER_ARM,
    SNW_LOWER_ARM,
    SNW_HAND,
    SNW_UPPER_LEG,
    SNW_LOWER_LEG,
    SNW_FOOT,
    SNW_TOES,
    SNW_FINGERS,
    SNW_SIDE_ROLES = SNW_FINGERS + 15
};

enum { SNW_HIPS, SNW_CHEST, SNW_NECK, SNW_HEAD, SNW_SIDES, SNW_ROLE_COUNT = SNW_SIDES + 2 * SNW_SIDE_ROLES };

static inline int32_t snw_role(int32_t side, int32_t part) {
    return SNW_SIDES + side * SNW_SIDE_ROLES + part;
}

// In a list of chosen roles, one that is left to the search.
enum { SNW_UNCHOSEN = -2 };

typedef struct snw_role_name {
    char text[32];
} snw_role_name;

snw_role_name snw_name_of_role(int32_t role);

// A name taken apart: "mixamorig:LeftUpLeg", "Bip01 L Thigh" and "DEF-thigh.L.001" are left "upleg" or "thigh".
typedef struct snw_name_parts {
    char word[48];
    int32_t side;        // or SNW_NONE
    size_t side_at;      // where in the name the side is written...
    size_t side_length;  // ...and in how many bytes
    int32_t first_digit; // after the word, or SNW_NONE
} snw_name_parts;

snw_name_parts snw_split_name(const char *name);

// Whether `word` is one of a list that has a space before and after each.
bool snw_word_in(const char *word, const char *list);

// The name with its side exchanged, or itself if it has none. NULL if the arena fails.
const char *snw_other_side_name(const char *name, snw_arena *arena);

typedef struct snw_humanoid {
    const snw_skeleton *skeleton;
    int32_t joints[SNW_ROLE_COUNT]; // or SNW_NONE

    // The rest is set by snw_measure_humanoid. The reference is the rest pose, or the bind pose if only that is level.
    snw_pose reference;
    snw_matrix *matrices; // of the reference
    snw_quat *frames;     // for each joint, the turn from a T-pose that faces front to the reference
    bool level;           // the reference is upright and symmetric, not some frame of a clip
    float facing;         // its yaw, in whole quarter turns
    snw_vec3 up, front, left;
    float leg_length;
    float floors[2][2]; // the height of each side's ankle and toes when the foot stands flat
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

#endif
