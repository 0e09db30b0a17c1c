// Trigonometry is by series in double, from the four exact operations, because libm differs between platforms.
#include "sinew/maths.h"

#define PI 3.14159265358979323846

// The sine of `x` plus a number of quarter turns.
static double sine(double x, int64_t quarters) {
    if (!(x > -1e15 && x < 1e15))
        return 0;
    int64_t nearest = (int64_t)(x * (2 / PI) + (x < 0 ? -0.5 : 0.5));
    x -= (double)nearest * (PI / 2);
    uint64_t quadrant = (uint64_t)(nearest + quarters) & 3;
    double s = x * x;
    double value =
        quadrant & 1 ? 1 + s * (-1 / 2.0 + s * (1 / 24.0 + s * (-1 / 720.0 + s * (1 / 40320.0 + s * (-1 / 3628800.0)))))
                     : x * (1 + s * (-1 / 6.0 +
                                     s * (1 / 120.0 + s * (-1 / 5040.0 + s * (1 / 362880.0 - s * (1 / 39916800.0))))));
    return quadrant & 2 ? -value : value;
}

static double arc_tangent(double y, double x) {
    double across = x < 0 ? -x : x, up = y < 0 ? -y : y;
    if (!(across + up > 0))
        return 0;
    double t = up > across ? across / up : up / across, angle = 0;
    if (t > 0.41421356) {
        t = (t - 1) / (t + 1);
        angle = PI / 4;
    }
    double s = t * t;
    double tail = 1 / 11.0 - s * (1 / 13.0 - s * (1 / 15.0 - s * (1 / 17.0 - s * (1 / 19.0))));
    angle += t * (1 - s * (1 / 3.0 - s * (1 / 5.0 - s * (1 / 7.0 - s * (1 / 9.0 - s * tail)))));
    angle = up > across ? PI / 2 - angle : angle;
    angle = x < 0 ? PI - angle : angle;
    return y < 0 ? -angle : angle;
}

float snw_sin(float radians) {
    return (float)sine(radians, 0);
}

float snw_cos(float radians) {
    return (float)sine(radians, 1);
}

float snw_atan2(float y, float x) {
    return (float)arc_tangent(y, x);
}

float snw_acos(float cosine) {
    double c = snw_clamp(cosine, -1, 1);
    return (float)arc_tangent(sqrt(1 - c * c), c);
}

float snw_exp(float x) {
    if (!(x > -87))
        return 0;
    double t = (x > 88 ? 88.0 : x) / 1024;
    double value = 1 + t * (1 + t * (1 / 2.0 + t * (1 / 6.0 + t * (1 / 24.0 + t * (1 / 120.0 + t * (1 / 720.0))))));
    for (int i = 0; i < 10; i++)
        value *= value;
    return (float)value;
}

snw_quat snw_quat_from_axis_angle(snw_vec3 axis, float radians) {
    float s = snw_sin(radians / 2);
    return (snw_quat){axis.x * s, axis.y * s, axis.z * s, snw_cos(radians / 2)};
}

static snw_vec3 any_perpendicular(snw_vec3 v) {
    return snw_vec3_normalize(snw_vec3_cross(v, fabsf(v.x) < 0.7f ? (snw_vec3){1, 0, 0} : (snw_vec3){0, 1, 0}));
}

snw_quat snw_quat_between(snw_vec3 from, snw_vec3 to) {
    from = snw_vec3_normalize(from);
    to = snw_vec3_normalize(to);
    if (snw_vec3_dot(from, from) == 0 || snw_vec3_dot(to, to) == 0)
        return snw_quat_identity();
    // The half-way vector keeps its accuracy near a half turn, where 1 + dot(from, to) has none.
    snw_vec3 half = snw_vec3_add(from, to);
    float squared = snw_vec3_dot(half, half);
    snw_vec3 axis = squared < 1e-12f ? any_perpendicular(from) : snw_vec3_cross(from, half);
    return snw_quat_normalize((snw_quat){axis.x, axis.y, axis.z, squared / 2});
}

float snw_quat_angle(snw_quat q) {
    return 2 * snw_atan2(snw_vec3_length((snw_vec3){q.x, q.y, q.z}), fabsf(q.w));
}

snw_quat snw_quat_slerp(snw_quat a, snw_quat b, float t) {
    double cosine = (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
    double sign = cosine < 0 ? -1 : 1, from = 1.0 - t, to = t;
    cosine *= sign;
    if (cosine < 0.99999) {
        double angle = arc_tangent(sqrt(1 - cosine * cosine), cosine);
        from = sine(from * angle, 0);
        to = sine(to * angle, 0);
    }
    to *= sign;
    double x = a.x * from + b.x * to, y = a.y * from + b.y * to, z = a.z * from + b.z * to, w = a.w * from + b.w * to;
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (!(length > 0))
        return snw_quat_identity();
    return (snw_quat){(float)(x / length), (float)(y / length), (float)(z / length), (float)(w / length)};
}

snw_vec3 snw_quat_to_vector(snw_quat q) {
    float angle = snw_quat_angle(q);
    return snw_vec3_scale(snw_vec3_normalize((snw_vec3){q.x, q.y, q.z}), q.w < 0 ? -angle : angle);
}

snw_quat snw_quat_from_vector(snw_vec3 v) {
    return snw_quat_from_axis_angle(snw_vec3_normalize(v), snw_vec3_length(v));
}

// The kernels repeat this and snw_matrix_mul operation for operation, so that all give the same bits.
snw_matrix snw_matrix_from_transform(snw_transform transform) {
    snw_quat q = transform.rotation;
    snw_vec3 s = transform.scale, t = transform.translation;
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (snw_matrix){{{(1 - yy - zz) * s.x, (xy - wz) * s.y, (xz + wy) * s.z, t.x},
                         {(xy + wz) * s.x, (1 - xx - zz) * s.y, (yz - wx) * s.z, t.y},
                         {(xz - wy) * s.x, (yz + wx) * s.y, (1 - xx - yy) * s.z, t.z}}};
}

snw_matrix snw_matrix_mul(const snw_matrix *a, const snw_matrix *b) {
    snw_matrix out;
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 4; c++)
            out.m[r][c] = a->m[r][0] * b->m[0][c] + a->m[r][1] * b->m[1][c] + a->m[r][2] * b->m[2][c];
        out.m[r][3] += a->m[r][3];
    }
    return out;
}

bool snw_matrix_invert(const snw_matrix *matrix, snw_matrix *out) {
    const snw_matrix in = *matrix;
    double cofactors[3][3];
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            cofactors[r][c] = (double)in.m[(r + 1) % 3][(c + 1) % 3] * in.m[(r + 2) % 3][(c + 2) % 3] -
                              (double)in.m[(r + 1) % 3][(c + 2) % 3] * in.m[(r + 2) % 3][(c + 1) % 3];
    double determinant = in.m[0][0] * cofactors[0][0] + in.m[0][1] * cofactors[0][1] + in.m[0][2] * cofactors[0][2];
    bool usable = determinant != 0;
    for (int r = 0; r < 3 && usable; r++) {
        double row[4] = {0};
        for (int c = 0; c < 3; c++) {
            row[c] = cofactors[c][r] / determinant;
            row[3] -= row[c] * in.m[c][3];
        }
        for (int c = 0; c < 4; c++) {
            usable = usable && fabs(row[c]) < 1e30;
            out->m[r][c] = usable ? (float)row[c] : 0;
        }
    }
    if (!usable)
        *out = snw_matrix_identity();
    return usable;
}

static snw_quat quat_from_axes(snw_vec3 x, snw_vec3 y, snw_vec3 z) {
    if (x.x + y.y + z.z > 0)
        return snw_quat_normalize((snw_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    if (x.x > y.y && x.x > z.z)
        return snw_quat_normalize((snw_quat){1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y});
    if (y.y > z.z)
        return snw_quat_normalize((snw_quat){x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y, z.x - x.z});
    return snw_quat_normalize((snw_quat){x.z + z.x, y.z + z.y, 1 + z.z - x.x - y.y, x.y - y.x});
}

snw_transform snw_matrix_to_transform(const snw_matrix *matrix) {
    snw_vec3 axes[3];
    float scales[3];
    int longest = 0;
    for (int c = 0; c < 3; c++) {
        scales[c] = snw_vec3_length(snw_matrix_column(matrix, c));
        axes[c] = snw_vec3_normalize(snw_matrix_column(matrix, c));
        longest = scales[c] > scales[longest] * 1.001f ? c : longest;
    }
    if (snw_vec3_dot(snw_vec3_cross(axes[0], axes[1]), axes[2]) < 0) {
        scales[0] = -scales[0];
        axes[0] = snw_vec3_scale(axes[0], -1);
    }
    // Square the frame up around its longest axis, rebuilding any axis that has been scaled to nothing.
    int next = (longest + 1) % 3, last = (longest + 2) % 3;
    snw_quat rotation = snw_quat_identity();
    if (snw_vec3_dot(axes[longest], axes[longest]) > 0) {
        snw_vec3 normal = snw_vec3_cross(axes[longest], axes[next]);
        if (snw_vec3_dot(normal, normal) < 1e-10f)
            normal = snw_vec3_cross(axes[longest], snw_vec3_cross(axes[last], axes[longest]));
        axes[last] =
            snw_vec3_dot(normal, normal) < 1e-10f ? any_perpendicular(axes[longest]) : snw_vec3_normalize(normal);
        axes[next] = snw_vec3_cross(axes[last], axes[longest]);
        rotation = quat_from_axes(axes[0], axes[1], axes[2]);
    }
    return (snw_transform){snw_matrix_position(matrix), rotation, {scales[0], scales[1], scales[2]}};
}
