// Whether the roles that were found, or chosen, make a humanoid.
#include "retarget/humanoid.h"

#include "core/assert.h"
#include "core/error.h"
#include "sinew/ik.h"

#include <string.h>

static float rest_leg_length(const snw_humanoid *body, int32_t side) {
    snw_limb leg = snw_get_limb(body, side, SNW_UPPER_LEG);
    return snw_rest_distance(body->skeleton, leg.root, leg.middle) +
           snw_rest_distance(body->skeleton, leg.middle, leg.end);
}

float snw_leg_length(const snw_humanoid *body) {
    return (rest_leg_length(body, SNW_LEFT) + rest_leg_length(body, SNW_RIGHT)) / 2;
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

// The hips, and the three joints of each limb.
static bool is_needed(int32_t role) {
    int32_t part = snw_part_of_role(role);
    return role == SNW_HIPS || (part >= SNW_UPPER_ARM && part <= SNW_FOOT);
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

// The role that this one hangs from, which may have no joint.
static int32_t role_above(int32_t role) {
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

// The hips must have a joint, which ends each search upward.
static bool are_roles_in_order(const snw_humanoid *body, snw_error *error) {
    const snw_joint *joints = body->skeleton->data.joints;
    for (int32_t role = SNW_HIPS + 1; role < SNW_ROLE_COUNT; role++) {
        int32_t joint = body->joints[role];
        if (joint == SNW_NONE)
            continue;
        int32_t above = role_above(role);
        while (body->joints[above] == SNW_NONE)
            above = role_above(above);
        if (!snw_is_below(body->skeleton, joint, body->joints[above]))
            return snw_fail(error, SNW_ERROR_DATA, "%s \"%s\" is not below %s \"%s\"", snw_name_of_role(role).text,
                            joints[joint].name, snw_name_of_role(above).text, joints[body->joints[above]].name);
        for (int32_t other = 0; other < role; other++)
            if (body->joints[other] == joint)
                return snw_fail(error, SNW_ERROR_DATA, "\"%s\" is both %s and %s", joints[joint].name,
                                snw_name_of_role(other).text, snw_name_of_role(role).text);
    }
    return true;
}

static snw_vec3 direction_from_hip(const snw_humanoid *body, int32_t side, int32_t part) {
    return snw_direction(snw_rest_position(body->skeleton, snw_part(body, side, SNW_UPPER_LEG)),
                         snw_rest_position(body->skeleton, snw_part(body, side, part)));
}

// A quadruped has the same limbs, but its back is level and square to its legs. A biped's is within 60 degrees of
// upright or, if it was saved lying down, within 45 degrees of the line of its legs.
static bool stands_on_two_legs(const snw_humanoid *body) {
    snw_vec3 back = {0};
    snw_vec3 legs = {0};
    for (int32_t side = 0; side < 2; side++) {
        back = snw_vec3_add(back, direction_from_hip(body, side, SNW_UPPER_ARM));
        legs = snw_vec3_add(legs, direction_from_hip(body, side, SNW_FOOT));
    }
    back = snw_vec3_normalize(back);
    bool is_upright = snw_vec3_dot(back, snw_up_vector(body->skeleton->data.axes)) > 0.5f;
    bool is_straight = snw_vec3_dot(back, snw_vec3_normalize(legs)) < -0.7f;
    return is_upright || is_straight;
}

bool snw_check_humanoid(const snw_humanoid *body, snw_error *error) {
    if (!has_needed_roles(body, error) || !are_roles_in_order(body, error))
        return false;
    if (!snw_has_legs(body))
        return snw_fail(error, SNW_ERROR_DATA, "its legs have no length");
    if (!stands_on_two_legs(body))
        return snw_fail(error, SNW_ERROR_DATA, "it does not stand on two legs");
    return true;
}
