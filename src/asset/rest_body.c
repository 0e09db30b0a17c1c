// Which way a rig faces at rest. Its axes name a front, but many rigs were made facing another way.
//
// There are two signs. Joints named left and right give the line across the body, which is exact. Toes point forward,
// which is rough, but holds for a rig without such names, and for one that was mirrored and kept them.
#include "asset/skeleton.h"

#include "core/name_parts.h"

// Feet lie in this share of the body's height, and within so many joints of one that is above it.
#define FOOT_SHARE 0.2f
enum { MOST_FOOT_JOINTS = 6 };
// Feet tell the front if their bones agree on it by this share of their length, and are this long beside the height.
#define FOOT_AGREEMENT 0.6f
#define SHORTEST_FEET 0.04f
// The cosine of 20 degrees. A rig that faces so near to an axis was made along it, and only stands a little askew.
#define NEAR_AN_AXIS 0.94f

static int32_t side_of(const snw_skeleton *skeleton, int32_t joint) {
    return snw_split_name(skeleton->data.joints[joint].name).side;
}

static bool is_mirror(const snw_matrix *matrix) {
    snw_vec3 x = snw_vec3_normalize(snw_matrix_column(matrix, 0));
    snw_vec3 y = snw_vec3_normalize(snw_matrix_column(matrix, 1));
    return snw_vec3_dot(snw_vec3_cross(x, y), snw_matrix_column(matrix, 2)) < 0;
}

// By the joints at which a side begins, such as hips and collar bones, since a pose moves those least. Zero unless both
// sides have them.
static snw_vec3 front_by_names(const snw_skeleton *skeleton) {
    snw_vec3 sums[2] = {{0}};
    int32_t counts[2] = {0};
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t side = side_of(skeleton, j);
        int32_t parent = snw_parent_of(skeleton, j);
        if (side == SNW_NONE || parent == SNW_NONE || side_of(skeleton, parent) != SNW_NONE)
            continue;
        snw_vec3 outward = snw_direction(snw_rest_position(skeleton, parent), snw_rest_position(skeleton, j));
        sums[side] = snw_add_scaled(sums[side], outward, is_mirror(&skeleton->rest_matrices[parent]) ? -1.0f : 1.0f);
        counts[side]++;
    }
    if (counts[SNW_LEFT] == 0 || counts[SNW_RIGHT] == 0)
        return (snw_vec3){0};
    snw_vec3 left = snw_vec3_scale(sums[SNW_LEFT], 1 / (float)counts[SNW_LEFT]);
    snw_vec3 right = snw_vec3_scale(sums[SNW_RIGHT], 1 / (float)counts[SNW_RIGHT]);
    // The front is to the left of the right.
    snw_vec3 front = snw_left_vector(skeleton->data.axes, snw_vec3_sub(right, left));
    const float least_spread = 0.1f; // of 2, for sides that lie straight across
    return snw_vec3_length(front) > least_spread ? snw_vec3_normalize(front) : (snw_vec3){0};
}

// Controls that hang from a root on the floor are as low as feet, but no leg comes down to them.
static bool comes_from_above(const snw_skeleton *skeleton, int32_t joint, float height) {
    for (int32_t i = 0; i < MOST_FOOT_JOINTS && joint != SNW_NONE; i++) {
        if (snw_rest_height(skeleton, joint) > height)
            return true;
        joint = snw_parent_of(skeleton, joint);
    }
    return false;
}

// Zero unless there are two feet or more, and they agree. `needs_side` leaves out a tail or a cloak on the floor.
static snw_vec3 front_by_feet(const snw_skeleton *skeleton, float bottom, float top, bool needs_side) {
    snw_vec3 up = snw_up_vector(skeleton->data.axes);
    float highest = bottom + FOOT_SHARE * (top - bottom);
    snw_vec3 sum = {0};
    float length = 0;
    int32_t feet = 0;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t parent = snw_parent_of(skeleton, j);
        if (parent == SNW_NONE || snw_rest_height(skeleton, j) > highest)
            continue;
        if (needs_side && side_of(skeleton, j) == SNW_NONE)
            continue;
        if (snw_rest_height(skeleton, parent) > highest) {
            feet++;
        } else if (comes_from_above(skeleton, parent, highest)) {
            snw_vec3 bone = snw_vec3_sub(snw_rest_position(skeleton, j), snw_rest_position(skeleton, parent));
            bone = snw_across(bone, up);
            sum = snw_vec3_add(sum, bone);
            length += snw_vec3_length(bone);
        }
    }
    float least = SNW_MAX(FOOT_AGREEMENT * length, SHORTEST_FEET * (top - bottom));
    return feet >= 2 && snw_vec3_length(sum) > least ? snw_vec3_normalize(sum) : (snw_vec3){0};
}

static snw_vec3 snap_to_an_axis(snw_vec3 v) {
    if (fabsf(v.x) > NEAR_AN_AXIS)
        return (snw_vec3){copysignf(1, v.x), 0, 0};
    if (fabsf(v.y) > NEAR_AN_AXIS)
        return (snw_vec3){0, copysignf(1, v.y), 0};
    if (fabsf(v.z) > NEAR_AN_AXIS)
        return (snw_vec3){0, 0, copysignf(1, v.z)};
    return v;
}

static float length_along(const snw_skeleton *skeleton, snw_vec3 direction) {
    float least = SNW_MAX_MAGNITUDE;
    float most = -SNW_MAX_MAGNITUDE;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        float along = snw_vec3_dot(snw_rest_position(skeleton, j), direction);
        least = SNW_MIN(least, along);
        most = SNW_MAX(most, along);
    }
    return most - least;
}

snw_rest_body snw_measure_rest_body(const snw_skeleton *skeleton) {
    // A root says nothing of the body: it may lie far below a rest pose that floats.
    float bottom = SNW_MAX_MAGNITUDE;
    float top = -SNW_MAX_MAGNITUDE;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        float height = snw_rest_height(skeleton, j);
        int32_t parent = snw_parent_of(skeleton, j);
        top = SNW_MAX(top, height);
        if (parent != SNW_NONE && height < snw_rest_height(skeleton, parent))
            bottom = SNW_MIN(bottom, height);
    }
    bottom = SNW_MIN(bottom, top);

    snw_vec3 front = front_by_names(skeleton);
    bool has_sides = !snw_is_zero_vector(front);
    snw_vec3 by_feet = front_by_feet(skeleton, bottom, top, has_sides);
    if (!has_sides)
        front = by_feet;
    else if (snw_vec3_dot(front, by_feet) < -NEAR_AN_AXIS)
        front = snw_vec3_scale(front, -1);
    if (snw_is_zero_vector(front))
        return (snw_rest_body){.front = snw_front_vector(skeleton->data.axes), .bottom = bottom};
    front = snap_to_an_axis(front);
    return (snw_rest_body){
        .front = front, .is_upright = top - bottom > length_along(skeleton, front), .bottom = bottom};
}
