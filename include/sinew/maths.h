/// Vectors, quaternions, transforms and matrices. The trigonometry here gives the same bits on every CPU.
#ifndef SINEW_MATHS_H
#define SINEW_MATHS_H

#include "sinew/base.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SNW_PI 3.14159265358979323846f

typedef struct snw_vec3 {
    float x, y, z;
} snw_vec3;

typedef struct snw_quat {
    float x, y, z, w;
} snw_quat;

/// Scales, then rotates, then translates.
typedef struct snw_transform {
    snw_vec3 translation;
    snw_quat rotation;
    snw_vec3 scale;
} snw_transform;

/// An affine matrix as three rows of four, which is how the joint buffer holds it: `m[row][3]` is the position, and a
/// point `p` goes to `dot(m[row], (p, 1))`. In GLSL it is a `mat3x4`, used as `vec4(p, 1) * matrix`.
typedef struct snw_matrix {
    float m[3][4];
} snw_matrix;

/// An axis-aligned box. It is empty where `min` exceeds `max`.
typedef struct snw_box {
    snw_vec3 min, max;
} snw_box;

SNW_API float snw_sin(float radians);
SNW_API float snw_cos(float radians);
SNW_API float snw_atan2(float y, float x);
/// The argument is clamped to -1..1.
SNW_API float snw_acos(float cosine);
SNW_API float snw_exp(float x);

/// `axis` must have length 1.
SNW_API snw_quat snw_quat_from_axis_angle(snw_vec3 axis, float radians);
/// The shortest turn from one direction to another, of any length. The identity if either is zero.
SNW_API snw_quat snw_quat_between(snw_vec3 from, snw_vec3 to);
/// The angle of a rotation, from 0 to pi.
SNW_API float snw_quat_angle(snw_quat q);
/// Turns at constant speed along the shorter arc.
SNW_API snw_quat snw_quat_slerp(snw_quat a, snw_quat b, float t);
/// The rotation as its axis times its angle, along the shorter arc.
SNW_API snw_vec3 snw_quat_to_vector(snw_quat q);
SNW_API snw_quat snw_quat_from_vector(snw_vec3 v);

SNW_API snw_matrix snw_matrix_from_transform(snw_transform transform);
/// Applies `b`, then `a`.
SNW_API snw_matrix snw_matrix_mul(const snw_matrix *a, const snw_matrix *b);
/// Returns false, and writes the identity, if the matrix is flat. `out` may be `matrix`.
SNW_API bool snw_matrix_invert(const snw_matrix *matrix, snw_matrix *out);
/// Drops any shear. A mirror becomes a negative X scale.
SNW_API snw_transform snw_matrix_to_transform(const snw_matrix *matrix);

static inline float snw_clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

static inline snw_vec3 snw_vec3_make(float x, float y, float z) {
    snw_vec3 v = {x, y, z};
    return v;
}

static inline snw_vec3 snw_vec3_add(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline snw_vec3 snw_vec3_sub(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline snw_vec3 snw_vec3_scale(snw_vec3 v, float factor) {
    return snw_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

static inline snw_vec3 snw_vec3_lerp(snw_vec3 a, snw_vec3 b, float t) {
    return snw_vec3_add(a, snw_vec3_scale(snw_vec3_sub(b, a), t));
}

static inline float snw_vec3_dot(snw_vec3 a, snw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline snw_vec3 snw_vec3_cross(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float snw_vec3_length(snw_vec3 v) {
    return sqrtf(snw_vec3_dot(v, v));
}

static inline float snw_vec3_distance(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_length(snw_vec3_sub(a, b));
}

/// A vector too short to have a direction gives zero.
static inline snw_vec3 snw_vec3_normalize(snw_vec3 v) {
    float length = snw_vec3_length(v);
    return length > 1e-18f ? snw_vec3_scale(v, 1 / length) : snw_vec3_make(0, 0, 0);
}

static inline snw_quat snw_quat_make(float x, float y, float z, float w) {
    snw_quat q = {x, y, z, w};
    return q;
}

static inline snw_quat snw_quat_identity(void) {
    return snw_quat_make(0, 0, 0, 1);
}

static inline float snw_quat_dot(snw_quat a, snw_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// A zero quaternion gives the identity.
static inline snw_quat snw_quat_normalize(snw_quat q) {
    float length = sqrtf(snw_quat_dot(q, q));
    return length > 1e-18f ? snw_quat_make(q.x / length, q.y / length, q.z / length, q.w / length)
                           : snw_quat_identity();
}

/// The opposite turn of a unit quaternion.
static inline snw_quat snw_quat_inverse(snw_quat q) {
    return snw_quat_make(-q.x, -q.y, -q.z, q.w);
}

/// Turns by `b`, then by `a`.
static inline snw_quat snw_quat_mul(snw_quat a, snw_quat b) {
    return snw_quat_make(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                         a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

static inline snw_vec3 snw_quat_rotate(snw_quat q, snw_vec3 v) {
    snw_vec3 axis = snw_vec3_make(q.x, q.y, q.z);
    snw_vec3 t = snw_vec3_scale(snw_vec3_cross(axis, v), 2);
    return snw_vec3_add(snw_vec3_add(v, snw_vec3_scale(t, q.w)), snw_vec3_cross(axis, t));
}

static inline snw_transform snw_transform_identity(void) {
    snw_transform t = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return t;
}

static inline snw_matrix snw_matrix_identity(void) {
    snw_matrix m = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return m;
}

/// Columns 0 to 2 are the X, Y and Z axes, and column 3 is the position.
static inline snw_vec3 snw_matrix_column(const snw_matrix *matrix, int32_t column) {
    return snw_vec3_make(matrix->m[0][column], matrix->m[1][column], matrix->m[2][column]);
}

static inline snw_vec3 snw_matrix_position(const snw_matrix *matrix) {
    return snw_matrix_column(matrix, 3);
}

/// Transforms a direction, which the matrix's position does not move.
static inline snw_vec3 snw_matrix_vector(const snw_matrix *matrix, snw_vec3 v) {
    const float(*m)[4] = matrix->m;
    return snw_vec3_make(m[0][0] * v.x + m[0][1] * v.y + m[0][2] * v.z, m[1][0] * v.x + m[1][1] * v.y + m[1][2] * v.z,
                         m[2][0] * v.x + m[2][1] * v.y + m[2][2] * v.z);
}

static inline snw_vec3 snw_matrix_point(const snw_matrix *matrix, snw_vec3 point) {
    return snw_vec3_add(snw_matrix_vector(matrix, point), snw_matrix_position(matrix));
}

static inline snw_box snw_box_empty(void) {
    snw_box box = {{1e30f, 1e30f, 1e30f}, {-1e30f, -1e30f, -1e30f}};
    return box;
}

/// The box around `box` and a sphere.
static inline snw_box snw_box_include(snw_box box, snw_vec3 centre, float radius) {
    snw_vec3 low = snw_vec3_make(centre.x - radius, centre.y - radius, centre.z - radius);
    snw_vec3 high = snw_vec3_make(centre.x + radius, centre.y + radius, centre.z + radius);
    box.min = snw_vec3_make(low.x < box.min.x ? low.x : box.min.x, low.y < box.min.y ? low.y : box.min.y,
                            low.z < box.min.z ? low.z : box.min.z);
    box.max = snw_vec3_make(high.x > box.max.x ? high.x : box.max.x, high.y > box.max.y ? high.y : box.max.y,
                            high.z > box.max.z ? high.z : box.max.z);
    return box;
}

#ifdef __cplusplus
}
#endif
#endif
