// Whether the roles that were found, or chosen, make a humanoid.
#include "retarget/humanoid.h"

#include "core/assert.h"
#include "core/error.h"
#include "sinew/ik.h"

#include <string.h>

static float rest_leg_length(const snw_humanoid *body, int32_t side) {
    const snw_skeleton *skeleton = body->skeleton;
    snw_limb leg = snw_get_limb(body, side, SNW_UPPER_LEG);
    int32_t knee = leg.middle != SNW_NONE ? leg.middle : leg.root;
    snw_vec3 ankle = snw_limb_end(body, skeleton->rest_matrices, side, SNW_UPPER_LEG);
    return snw_rest_distance(skeleton, leg.root, knee) + snw_vec3_distance(snw_rest_position(skeleton, knee), ankle);
}

float snw_leg_length(const snw_humanoid *body) {
    return (rest_leg_length(body, SNW_LEFT) + rest_leg_length(body, SNW_RIGHT)) / 2;
}

bool snw_can_measure(const snw_humanoid *body) {
    return body->joints[SNW_HIPS] != SNW_NONE && snw_has_both(body, SNW_UPPER_LEG) && snw_leg_length(body) > 0;
}

bool snw_has_legs(const snw_humanoid *body) {
    for (int32_t side = 0; side < 2; side++) {
        snw_limb leg = snw_get_limb(body, side, SNW_UPPER_LEG);
        const int32_t chain[] = {body->joints[SNW_HIPS], leg.root, leg.middle, leg.end};
        if (snw_ik_check_chain(body->skeleton, chain, SNW_COUNT_OF(chain), NULL) != SNW_OK)
            return false;
    }
    return snw_leg_length(body) > 0;
}

static bool is_needed(int32_t role) {
    int32_t part = snw_part_of_role(role);
    return role == SNW_HIPS || part == SNW_UPPER_ARM || part == SNW_UPPER_LEG;
}

static bool has_needed_roles(const snw_humanoid *body, snw_error *error) {
    char missing[400] = "";
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++) {
        if (!is_needed(role) || body->joints[role] != SNW_NONE)
            continue;
        size_t used = strlen(missing);
        snw_format(missing + used, sizeof missing - used, "%s%s", used > 0 ? ", " : "", snw_name_of_role(role).text);
    }
    if (missing[0])
        return snw_fail(error, SNW_ERROR_DATA, "no joint was found for %s", missing);
    return true;
}

int32_t snw_role_above(int32_t role) {
    SNW_ASSERT(role != SNW_HIPS);
    int32_t part = snw_part_of_role(role);
    if (part == SNW_SHOULDER)
        return SNW_CHEST;
    if (part == SNW_UPPER_LEG)
        return SNW_HIPS;
    bool starts_finger = part >= SNW_FINGERS && (part - SNW_FINGERS) % SNW_FINGER_JOINTS == 0;
    if (starts_finger)
        return role - part + SNW_HAND;
    return role - 1;
}

int32_t snw_filled_role_above(const snw_humanoid *body, int32_t role) {
    int32_t above = snw_role_above(role);
    while (body->joints[above] == SNW_NONE)
        above = snw_role_above(above);
    return above;
}

int32_t snw_role_of_joint(const snw_humanoid *body, int32_t joint) {
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        if (body->joints[role] == joint)
            return role;
    return SNW_NONE;
}

bool snw_carries_role(const snw_humanoid *body, int32_t joint) {
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        if (snw_chain_length(body->skeleton, joint, body->joints[role]) > 0)
            return true;
    return false;
}

static bool is_role_below(int32_t role, int32_t ancestor) {
    while (role > ancestor)
        role = snw_role_above(role);
    return role == ancestor;
}

// A loose joint may hang from the root, or from the trunk, but not from another limb, nor over its own carrier.
static bool is_misplaced(const snw_humanoid *body, int32_t role, int32_t above) {
    const snw_skeleton *skeleton = body->skeleton;
    int32_t joint = body->joints[role];
    for (int32_t other = SNW_TRUNK_ROLES; other < SNW_ROLE_COUNT; other++)
        if (!is_role_below(role, other) && snw_is_below(skeleton, joint, body->joints[other]))
            return true;
    if (role < SNW_TRUNK_ROLES)
        return !snw_is_below(skeleton, joint, body->joints[above]);
    return snw_is_below(skeleton, body->joints[above], joint);
}

// The hips must have a joint, which ends each search upward.
static bool are_roles_in_order(const snw_humanoid *body, snw_error *error) {
    const snw_joint *joints = body->skeleton->data.joints;
    for (int32_t role = SNW_HIPS + 1; role < SNW_ROLE_COUNT; role++) {
        int32_t joint = body->joints[role];
        if (joint == SNW_NONE)
            continue;
        int32_t above = snw_filled_role_above(body, role);
        if (is_misplaced(body, role, above))
            return snw_fail(error, SNW_ERROR_DATA, "%s \"%s\" is not below %s \"%s\"", snw_name_of_role(role).text,
                            joints[joint].name, snw_name_of_role(above).text, joints[body->joints[above]].name);
        int32_t first = snw_role_of_joint(body, joint);
        if (first != role)
            return snw_fail(error, SNW_ERROR_DATA, "\"%s\" is both %s and %s", joints[joint].name,
                            snw_name_of_role(first).text, snw_name_of_role(role).text);
    }
    return true;
}

bool snw_check_humanoid(const snw_humanoid *body, snw_error *error) {
    if (!has_needed_roles(body, error) || !are_roles_in_order(body, error))
        return false;
    if (!snw_can_measure(body))
        return snw_fail(error, SNW_ERROR_DATA, "its legs have no length");
    return true;
}
