// Scalar geometry that the library shares within itself, beyond what sinew/maths.h makes public.
//
// A "rotation" is how something is oriented, and a "turn" is a change of that. Both are unit quaternions.
#ifndef SNW_CORE_GEOMETRY_H
#define SNW_CORE_GEOMETRY_H

#include "core/number.h"
#include "sinew/maths.h"

// From 0 to 1 as `u` goes from 0 to 1, and level at both ends.
static inline float snw_smoothstep(float u) {
    return u * u * (3 - 2 * u);
}

// Vectors

static inline bool snw_is_usable_vector(snw_vec3 v) {
    return snw_is_usable(v.x) && snw_is_usable(v.y) && snw_is_usable(v.z);
}

// It counts, where stopping at the first fault would keep a compiler from using vectors.
static inline bool snw_is_usable_matrix(const snw_matrix *m) {
    int usable[4] = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            usable[column] += snw_is_usable(m->m[row][column]);
    return usable[0] + usable[1] + usable[2] + usable[3] == 12;
}

static inline bool snw_is_zero_vector(snw_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline float snw_length_squared(snw_vec3 v) {
    return snw_vec3_dot(v, v);
}

// By size, and without its sign.
static inline float snw_largest_component(snw_vec3 v) {
    float of_y_and_z = fabsf(v.y) > fabsf(v.z) ? fabsf(v.y) : fabsf(v.z);
    return fabsf(v.x) > of_y_and_z ? fabsf(v.x) : of_y_and_z;
}

static inline bool snw_scale_mirrors(snw_vec3 scale) {
    int negative_count = (scale.x < 0) + (scale.y < 0) + (scale.z < 0);
    return negative_count % 2 == 1;
}

// a + b * factor
static inline snw_vec3 snw_add_scaled(snw_vec3 a, snw_vec3 b, float factor) {
    return snw_vec3_add(a, snw_vec3_scale(b, factor));
}

// Each component times its own factor.
static inline snw_vec3 snw_scale_components(snw_vec3 v, snw_vec3 factors) {
    return (snw_vec3){v.x * factors.x, v.y * factors.y, v.z * factors.z};
}

// The part of `v` at right angles to a unit `axis`.
static inline snw_vec3 snw_across(snw_vec3 v, snw_vec3 axis) {
    return snw_add_scaled(v, axis, -snw_vec3_dot(v, axis));
}

// A unit vector, or zero if the points are the same.
static inline snw_vec3 snw_direction(snw_vec3 from, snw_vec3 to) {
    return snw_vec3_normalize(snw_vec3_sub(to, from));
}

// X or Y, whichever is safely away from a unit vector: by 44 degrees at least.
static inline snw_vec3 snw_axis_away_from(snw_vec3 v) {
    return fabsf(v.x) < 0.7f ? (snw_vec3){1, 0, 0} : (snw_vec3){0, 1, 0};
}

// Two unit vectors are taken as parallel if the squared sine of their angle is less than this.
#define SNW_PARALLEL_SINE_SQUARED 1e-10f

// A unit vector at right angles to a unit `axis`: toward `wanted`, if that leaves the axis at all.
snw_vec3 snw_perpendicular(snw_vec3 axis, snw_vec3 wanted);

// Rotations

// The axis times the sine of half the angle.
static inline snw_vec3 snw_quat_xyz(snw_quat q) {
    return (snw_vec3){q.x, q.y, q.z};
}

// False if it is too short to be normalised, or NaN.
static inline bool snw_quat_has_length(snw_quat q) {
    return snw_quat_dot(q, q) > 1e-20f;
}

// Normalises, unless only rounding keeps the length from 1. So a second call changes no bit, and a rotation that is
// stored and given back stays what it was.
static inline snw_quat snw_quat_make_unit(snw_quat q) {
    const float rounding = 5e-7f;
    return fabsf(snw_quat_dot(q, q) - 1) > rounding ? snw_quat_normalize(q) : q;
}

// The turn that takes one rotation to another, in the space that both are in.
static inline snw_quat snw_turn_between(snw_quat from, snw_quat to) {
    return snw_quat_mul(to, snw_quat_inverse(from));
}

// Takes the direction `from` to `to` exactly, and `from_side` as near to `to_side` as that allows.
snw_quat snw_align(snw_vec3 from, snw_vec3 from_side, snw_vec3 to, snw_vec3 to_side);

// The angle, from -pi to pi, of a turn whose quaternion has `along` on its axis.
float snw_signed_angle(float along, float w);

// No more of a turn than `most` radians. Zero is no limit.
snw_quat snw_limit_turn(snw_quat turn, float most);

// A turn in model space as seen from inside `space`, which may be mirrored.
snw_quat snw_turn_within(const snw_matrix *space, snw_quat turn);

// Matrices

static inline snw_quat snw_rotation_of(const snw_matrix *matrix) {
    return snw_matrix_to_transform(matrix).rotation;
}

// The identity if the matrix is flat.
snw_matrix snw_inverse_of(const snw_matrix *matrix);

// The length of a matrix's longest axis.
float snw_matrix_largest_scale(const snw_matrix *matrix);

// No unit vector comes out longer than this. It is the longest axis, unless the axes are skewed.
float snw_matrix_largest_stretch(const snw_matrix *matrix);

// The same place and rotation in model space, under another parent of the same scale. It is left as it is if that
// parent is flat.
snw_transform snw_change_parent(snw_transform local, const snw_matrix *old_parent, const snw_matrix *new_parent);

// The nearest matrix that only exchanges and negates axes.
snw_matrix snw_snap_axes(const snw_matrix *matrix);

#endif
