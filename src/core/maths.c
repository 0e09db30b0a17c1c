// The calls of sinew/maths.h. They give the same bits on every CPU, so the order of each sum and product here is part
// of the result. Trigonometry is by series in double, from the four exact operations, because libm differs between
// platforms.
#include "sinew/maths.h"

#include "core/geometry.h"

#define PI 3.14159265358979323846
#define TAN_OF_EIGHTH_PI 0.41421356

// Past this many radians, a double no longer tells one quadrant from the next.
#define LARGEST_ANGLE 1e15

// Taylor series, good to a float's precision within pi / 4 of zero.
static double sine_series(double x) {
    double s = x * x;
    return x * (1 + s * (-1 / 6.0 + s * (1 / 120.0 + s * (-1 / 5040.0 + s * (1 / 362880.0 - s * (1 / 39916800.0))))));
}

static double cosine_series(double x) {
    double s = x * x;
    return 1 + s * (-1 / 2.0 + s * (1 / 24.0 + s * (-1 / 720.0 + s * (1 / 40320.0 + s * (-1 / 3628800.0)))));
}

// Good for a tangent up to that of pi / 8.
static double arc_tangent_series(double t) {
    double s = t * t;
    double tail = 1 / 11.0 - s * (1 / 13.0 - s * (1 / 15.0 - s * (1 / 17.0 - s * (1 / 19.0))));
    return t * (1 - s * (1 / 3.0 - s * (1 / 5.0 - s * (1 / 7.0 - s * (1 / 9.0 - s * tail)))));
}

// The sine of `x` plus a number of quarter turns.
static double sine(double x, int64_t quarters) {
    if (!(x > -LARGEST_ANGLE && x < LARGEST_ANGLE))
        return 0;
    double half = x < 0 ? -0.5 : 0.5;
    int64_t nearest_quarter = (int64_t)(x * (2 / PI) + half);
    x -= (double)nearest_quarter * (PI / 2);
    uint64_t quadrant = (uint64_t)(nearest_quarter + quarters) % 4;
    double value = quadrant % 2 == 0 ? sine_series(x) : cosine_series(x);
    return quadrant < 2 ? value : -value;
}

// It folds the point into the first sixteenth of the circle, and unfolds the angle.
static double arc_tangent(double y, double x) {
    double run = x < 0 ? -x : x;
    double rise = y < 0 ? -y : y;
    if (!(run + rise > 0))
        return 0;
    bool is_steep = rise > run;
    double tangent = is_steep ? run / rise : rise / run;
    double angle = 0;
    if (tangent > TAN_OF_EIGHTH_PI) {
        tangent = (tangent - 1) / (tangent + 1);
        angle = PI / 4;
    }
    angle += arc_tangent_series(tangent);
    if (is_steep)
        angle = PI / 2 - angle;
    if (x < 0)
        angle = PI - angle;
    return y < 0 ? -angle : angle;
}

static double arc_cosine(double cosine) {
    return arc_tangent(sqrt(1 - cosine * cosine), cosine);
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
    return (float)arc_cosine(snw_clamp(cosine, -1, 1));
}

// It halves the argument until a short series will do, and squares the result as often.
float snw_exp(float x) {
    enum { LOWEST = -87, HIGHEST = 88 }; // between which the result is a normal float
    enum { HALVINGS = 10 };
    if (!(x > LOWEST))
        return 0;
    if (x > HIGHEST)
        x = HIGHEST;
    double t = (double)x / (1 << HALVINGS);
    double value = 1 + t * (1 + t * (1 / 2.0 + t * (1 / 6.0 + t * (1 / 24.0 + t * (1 / 120.0 + t * (1 / 720.0))))));
    for (int i = 0; i < HALVINGS; i++)
        value *= value;
    return (float)value;
}

snw_quat snw_quat_from_axis_angle(snw_vec3 axis, float radians) {
    float s = snw_sin(radians / 2);
    return (snw_quat){axis.x * s, axis.y * s, axis.z * s, snw_cos(radians / 2)};
}

static snw_vec3 any_perpendicular(snw_vec3 v) {
    return snw_vec3_normalize(snw_vec3_cross(v, snw_axis_away_from(v)));
}

snw_quat snw_quat_between(snw_vec3 from, snw_vec3 to) {
    from = snw_vec3_normalize(from);
    to = snw_vec3_normalize(to);
    if (snw_length_squared(from) == 0 || snw_length_squared(to) == 0)
        return snw_quat_identity();
    // The half-way vector keeps its accuracy near a half turn, where 1 + dot(from, to) has none.
    snw_vec3 half_way = snw_vec3_add(from, to);
    float squared = snw_length_squared(half_way);
    bool are_opposite = squared < 1e-12f;
    snw_vec3 axis = are_opposite ? any_perpendicular(from) : snw_vec3_cross(from, half_way);
    return snw_quat_normalize((snw_quat){axis.x, axis.y, axis.z, squared / 2});
}

float snw_quat_angle(snw_quat q) {
    return 2 * snw_atan2(snw_vec3_length(snw_quat_xyz(q)), fabsf(q.w));
}

snw_quat snw_quat_slerp(snw_quat a, snw_quat b, float t) {
    const double nearly_equal = 0.99999; // a cosine, above which a straight line is as good as the arc
    double cosine = (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
    double sign = cosine < 0 ? -1 : 1; // -b is the same rotation, and may be the nearer
    cosine *= sign;
    double a_weight = 1.0 - t;
    double b_weight = t;
    if (cosine < nearly_equal) {
        // Normalising takes the place of the usual division by the angle's sine.
        double angle = arc_cosine(cosine);
        a_weight = sine(a_weight * angle, 0);
        b_weight = sine(b_weight * angle, 0);
    }
    b_weight *= sign;
    double x = a.x * a_weight + b.x * b_weight;
    double y = a.y * a_weight + b.y * b_weight;
    double z = a.z * a_weight + b.z * b_weight;
    double w = a.w * a_weight + b.w * b_weight;
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (!(length > 0))
        return snw_quat_identity();
    return (snw_quat){(float)(x / length), (float)(y / length), (float)(z / length), (float)(w / length)};
}

snw_vec3 snw_quat_to_vector(snw_quat q) {
    float angle = snw_quat_angle(q);
    return snw_vec3_scale(snw_vec3_normalize(snw_quat_xyz(q)), q.w < 0 ? -angle : angle);
}

snw_quat snw_quat_from_vector(snw_vec3 v) {
    return snw_quat_from_axis_angle(snw_vec3_normalize(v), snw_vec3_length(v));
}

// The kernels repeat this and snw_matrix_mul operation for operation, so that all give the same bits.
snw_matrix snw_matrix_from_transform(snw_transform transform) {
    snw_quat q = transform.rotation;
    snw_vec3 s = transform.scale;
    snw_vec3 t = transform.translation;
    // Each product is doubled, as the matrix needs it.
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    float xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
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

static double cofactor(const snw_matrix *matrix, int row, int column) {
    const float *upper = matrix->m[(row + 1) % 3];
    const float *lower = matrix->m[(row + 2) % 3];
    int left = (column + 1) % 3;
    int right = (column + 2) % 3;
    return (double)upper[left] * lower[right] - (double)upper[right] * lower[left];
}

static bool invert_by_cofactors(const snw_matrix *in, snw_matrix *out) {
    const double largest_entry = 1e30; // of an inverse that is any use in float
    double cofactors[3][3];
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            cofactors[r][c] = cofactor(in, r, c);
    double determinant = in->m[0][0] * cofactors[0][0] + in->m[0][1] * cofactors[0][1] + in->m[0][2] * cofactors[0][2];
    if (determinant == 0)
        return false;
    for (int r = 0; r < 3; r++) {
        double row[4] = {0};
        for (int c = 0; c < 3; c++) {
            row[c] = cofactors[c][r] / determinant;
            row[3] -= row[c] * in->m[c][3];
        }
        for (int c = 0; c < 4; c++) {
            if (!(fabs(row[c]) < largest_entry))
                return false;
            out->m[r][c] = (float)row[c];
        }
    }
    return true;
}

bool snw_matrix_invert(const snw_matrix *matrix, snw_matrix *out) {
    const snw_matrix in = *matrix; // `out` may be `matrix`
    if (invert_by_cofactors(&in, out))
        return true;
    *out = snw_matrix_identity();
    return false;
}

// Each case builds the quaternion around a component that is sure to be large, so that none loses its accuracy.
static snw_quat quat_from_axes(snw_vec3 x, snw_vec3 y, snw_vec3 z) {
    if (x.x + y.y + z.z > 0)
        return snw_quat_normalize((snw_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    if (x.x > y.y && x.x > z.z)
        return snw_quat_normalize((snw_quat){1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y});
    if (y.y > z.z)
        return snw_quat_normalize((snw_quat){x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y, z.x - x.z});
    return snw_quat_normalize((snw_quat){x.z + z.x, y.z + z.y, 1 + z.z - x.x - y.y, x.y - y.x});
}

// Puts unit axes at right angles around the one that is kept, and rebuilds any that has been scaled to nothing.
static void square_up_axes(snw_vec3 axes[3], int kept) {
    int next = (kept + 1) % 3;
    int last = (kept + 2) % 3;
    snw_vec3 normal = snw_vec3_cross(axes[kept], axes[next]);
    if (snw_length_squared(normal) < SNW_PARALLEL_SINE_SQUARED)
        normal = snw_vec3_cross(axes[kept], snw_vec3_cross(axes[last], axes[kept]));
    if (snw_length_squared(normal) < SNW_PARALLEL_SINE_SQUARED)
        axes[last] = any_perpendicular(axes[kept]);
    else
        axes[last] = snw_vec3_normalize(normal);
    axes[next] = snw_vec3_cross(axes[last], axes[kept]);
}

snw_transform snw_matrix_to_transform(const snw_matrix *matrix) {
    const float clearly_longer = 1.001f; // so that rounding does not choose between axes of one length
    snw_vec3 axes[3];
    float scales[3];
    int longest = 0;
    for (int c = 0; c < 3; c++) {
        // GCC 12 would take two of these roots in one vector, whose spare lanes hold anything, and can trap.
        volatile float length = snw_vec3_length(snw_matrix_column(matrix, c));
        scales[c] = length;
        axes[c] = snw_vec3_normalize(snw_matrix_column(matrix, c));
        if (scales[c] > scales[longest] * clearly_longer)
            longest = c;
    }
    bool is_mirrored = snw_vec3_dot(snw_vec3_cross(axes[0], axes[1]), axes[2]) < 0;
    if (is_mirrored) {
        scales[0] = -scales[0];
        axes[0] = snw_vec3_scale(axes[0], -1);
    }
    snw_quat rotation = snw_quat_identity();
    if (snw_length_squared(axes[longest]) > 0) {
        square_up_axes(axes, longest);
        rotation = quat_from_axes(axes[0], axes[1], axes[2]);
    }
    return (snw_transform){
        .translation = snw_matrix_position(matrix), .rotation = rotation, .scale = {scales[0], scales[1], scales[2]}};
}
