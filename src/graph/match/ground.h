// Vectors along the ground, as a character sees them.
#ifndef SNW_GRAPH_MATCH_GROUND_H
#define SNW_GRAPH_MATCH_GROUND_H

#include "core/axes.h"

// A positive yaw turns `ahead` towards `aside`.
typedef struct snw_ground {
    float ahead, aside;
} snw_ground;

// Those two directions, in model space.
typedef struct snw_ground_axes {
    snw_vec3 ahead, aside;
} snw_ground_axes;

static inline snw_ground_axes snw_make_ground_axes(snw_vec3 front, snw_axes axes) {
    return (snw_ground_axes){.ahead = front, .aside = snw_vec3_cross(snw_up_vector(axes), front)};
}

static inline snw_ground snw_to_ground(const snw_ground_axes *axes, snw_vec3 v) {
    return (snw_ground){snw_vec3_dot(v, axes->ahead), snw_vec3_dot(v, axes->aside)};
}

static inline snw_vec3 snw_from_ground(const snw_ground_axes *axes, snw_ground v) {
    return snw_add_scaled(snw_vec3_scale(axes->ahead, v.ahead), axes->aside, v.aside);
}

static inline snw_ground snw_ground_scale(snw_ground v, float factor) {
    return (snw_ground){v.ahead * factor, v.aside * factor};
}

// a + b * factor
static inline snw_ground snw_ground_add(snw_ground a, snw_ground b, float factor) {
    return (snw_ground){a.ahead + b.ahead * factor, a.aside + b.aside * factor};
}

static inline float snw_ground_dot(snw_ground a, snw_ground b) {
    return a.ahead * b.ahead + a.aside * b.aside;
}

static inline float snw_ground_length(snw_ground v) {
    return sqrtf(snw_ground_dot(v, v));
}

static inline snw_ground snw_ground_limit(snw_ground v, float longest) {
    float length = snw_ground_length(v);
    return length > longest ? snw_ground_scale(v, longest / length) : v;
}

static inline float snw_ground_yaw(snw_ground v) {
    return snw_atan2(v.aside, v.ahead);
}

static inline snw_ground snw_ground_facing(float yaw) {
    return (snw_ground){snw_cos(yaw), snw_sin(yaw)};
}

static inline snw_ground snw_ground_turn(snw_ground v, float yaw) {
    snw_ground turn = snw_ground_facing(yaw);
    return (snw_ground){v.ahead * turn.ahead - v.aside * turn.aside, v.ahead * turn.aside + v.aside * turn.ahead};
}

#endif
