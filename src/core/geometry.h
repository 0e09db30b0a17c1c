// Scalar geometry that the library shares within itself, beyond what sinew/maths.h makes public.
#ifndef SNW_CORE_GEOMETRY_H
#define SNW_CORE_GEOMETRY_H

#include "core/number.h"
#include "sinew/maths.h"

static inline bool snw_is_usable_vector(snw_vec3 v) {
    return snw_is_usable(v.x) && snw_is_usable(v.y) && snw_is_usable(v.z);
}

static inline bool snw_is_zero_vector(snw_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline snw_vec3 snw_add_scaled(snw_vec3 a, snw_vec3 b, float factor) {
    return snw_vec3_add(a, snw_vec3_scale(b, factor));
}

// The part of `v` at right angles to a unit `axis`.
static inline snw_vec3 snw_across(snw_vec3 v, snw_vec3 axis) {
    return snw_add_scaled(v, axis, -snw_vec3_dot(v, axis));
}

static inline snw_vec3 snw_direction(snw_vec3 from, snw_vec3 to) {
    return snw_vec3_normalize(snw_vec3_sub(to, from));
}

static inline snw_quat snw_rotation_of(const snw_matrix *matrix) {
    return snw_matrix_to_transform(matrix).rotation;
}

// The identity if the matrix is flat.
snw_matrix snw_inverse_of(const snw_matrix *matrix);

// A unit vector at right angles to a unit `axis`: toward `wanted`, if that leaves the axis at all.
snw_vec3 snw_perpendicular(snw_vec3 axis, snw_vec3 wanted);

// Takes the direction `from` to `to` exactly, and `from_side` as near to `to_side` as that allows.
snw_quat snw_align(snw_vec3 from, snw_vec3 from_side, snw_vec3 to, snw_vec3 to_side);

// The signed angle of a rotation's part about a unit axis.
float snw_twist_angle(snw_quat q, snw_vec3 axis);

// No more of a rotation than `most` radians. Zero is no limit.
snw_quat snw_limit_turn(snw_quat q, float most);

// A turn in model space as seen from inside `space`, which may be mirrored.
snw_quat snw_turn_within(const snw_matrix *space, snw_quat turn);

// The length of a matrix's longest axis.
float snw_matrix_largest_scale(const snw_matrix *matrix);

// The nearest matrix that only exchanges and negates axes.
snw_matrix snw_snap_axes(const snw_matrix *matrix);

#endif
