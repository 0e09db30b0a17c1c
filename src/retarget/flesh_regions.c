// Which region of the body each joint's vertices belong to.
#include "retarget/flesh.h"

// A branch off the body is a trimming if it reaches this many times as far as the flesh that it grows from.
#define STICKS_OUT 1.5f

// In leg lengths: the least that any joint's flesh is taken to reach, and the shortest chain that is taken to dangle.
#define LEAST_FLESH 0.15f
#define SHORTEST_DANGLER 0.25f

enum { DANGLER_JOINTS = 3 };

typedef struct joint_kin {
    int32_t role;   // or SNW_NONE
    bool is_frame;  // it has a role, or lies above one that does
    float bone;     // the distance to its farthest child that is part of the frame
    int32_t levels; // how many joints have vertices, in the longest line down from it
} joint_kin;

static void find_kin(const snw_humanoid *body, joint_kin *kin) {
    const snw_skeleton *skeleton = body->skeleton;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        kin[j].role = SNW_NONE;
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        if (body->joints[role] != SNW_NONE)
            kin[body->joints[role]] = (joint_kin){.role = role, .is_frame = true};
    for (int32_t j = skeleton->data.joint_count - 1; j >= 0; j--) {
        int32_t parent = snw_parent_of(skeleton, j);
        kin[j].levels += skeleton->radius[j] > 0;
        if (parent == SNW_NONE)
            continue;
        kin[parent].levels = SNW_MAX(kin[parent].levels, kin[j].levels);
        if (kin[j].is_frame) {
            kin[parent].is_frame = true;
            kin[parent].bone = SNW_MAX(kin[parent].bone, snw_rest_distance(skeleton, j, parent));
        }
    }
}

static snw_joint_flesh flesh_of_role(int32_t role) {
    if (role < SNW_TRUNK_ROLES)
        return (snw_joint_flesh){.region = role == SNW_HIPS ? SNW_LOWER_BODY : SNW_UPPER_BODY,
                                 .leg = SNW_NONE,
                                 .is_trunk = role <= SNW_CHEST};
    int32_t side = snw_side_of_role(role);
    switch (snw_part_of_role(role)) {
    case SNW_SHOULDER:
    case SNW_UPPER_ARM:
        return (snw_joint_flesh){.region = SNW_UPPER_BODY, .leg = SNW_NONE};
    case SNW_UPPER_LEG:
    case SNW_LOWER_LEG:
        return (snw_joint_flesh){.region = SNW_LOWER_BODY, .leg = side};
    case SNW_FOOT:
    case SNW_TOES:
        return (snw_joint_flesh){.region = SNW_LEFT_SOLE + side, .leg = SNW_NONE};
    default:
        return (snw_joint_flesh){.region = SNW_LEFT_FOREARM + side, .leg = SNW_NONE};
    }
}

// For a joint that branches off the frame, in some region.
static bool is_trimming(const snw_humanoid *body, const joint_kin *kin, int32_t joint, int32_t region) {
    const snw_skeleton *skeleton = body->skeleton;
    int32_t parent = snw_parent_of(skeleton, joint);
    float own_flesh = skeleton->radius[parent] * snw_parent_scale(skeleton, joint);
    float flesh = SNW_MAX(SNW_MAX(own_flesh, kin[parent].bone), LEAST_FLESH * body->leg_length);
    bool sticks_out = snw_rest_distance(skeleton, joint, parent) + skeleton->reach[joint] > STICKS_OUT * flesh;
    if (region <= SNW_RIGHT_SOLE)
        return false;
    if (region <= SNW_RIGHT_FOREARM) // a sword, but not a paw, nor a rigid mesh in the place of a skin
        return sticks_out && !body->is_creature && own_flesh > 0;
    if (kin[joint].levels >= DANGLER_JOINTS)
        return skeleton->reach[joint] > SHORTEST_DANGLER * body->leg_length;
    return sticks_out && kin[joint].levels > 1; // what has one joint is rigid, as a helmet is
}

snw_joint_flesh *snw_sort_flesh(const snw_humanoid *body, snw_arena *arena) {
    const snw_skeleton *skeleton = body->skeleton;
    snw_joint_flesh *sorted = SNW_NEW(arena, snw_joint_flesh, skeleton->data.joint_count);
    joint_kin *kin = SNW_NEW(arena, joint_kin, skeleton->data.joint_count);
    if (!sorted || !kin)
        return NULL;
    find_kin(body, kin);
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t parent = snw_parent_of(skeleton, j);
        sorted[j] = (snw_joint_flesh){.region = SNW_NONE, .leg = SNW_NONE};
        if (kin[j].role != SNW_NONE) {
            sorted[j] = flesh_of_role(kin[j].role);
            continue;
        }
        if (parent == SNW_NONE || sorted[parent].region == SNW_NONE || skeleton->is_hidden[j])
            continue;
        sorted[j] = sorted[parent];
        bool is_waist = sorted[j].is_trunk && kin[j].is_frame && kin[parent].role == SNW_NONE;
        if (is_waist && !snw_is_below(skeleton, snw_part(body, SNW_LEFT, SNW_UPPER_LEG), j))
            sorted[j].region = SNW_UPPER_BODY;
        bool branches_off = kin[parent].is_frame && !kin[j].is_frame;
        if (branches_off && is_trimming(body, kin, j, sorted[j].region)) {
            bool is_held = sorted[j].region <= SNW_RIGHT_FOREARM; // nobody lies on a sword
            sorted[j] = (snw_joint_flesh){.region = is_held ? SNW_NONE : SNW_TRIMMINGS, .leg = SNW_NONE, .branch = j};
        }
    }
    return sorted;
}
