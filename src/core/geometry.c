#include "core/geometry.h"

#include "core/memory.h"

snw_matrix snw_inverse_of(const snw_matrix *matrix) {
    snw_matrix inverse;
    snw_matrix_invert(matrix, &inverse);
    return inverse;
}

snw_vec3 snw_perpendicular(snw_vec3 axis, snw_vec3 wanted) {
    snw_vec3 across = snw_across(snw_vec3_normalize(wanted), axis);
    if (snw_vec3_dot(across, across) < 1e-10f)
        across = fabsf(axis.x) < 0.7f ? (snw_vec3){1, 0, 0} : (snw_vec3){0, 1, 0};
    return snw_vec3_normalize(snw_across(across, axis));
}

static snw_quat basis_rotation(snw_vec3 first, snw_vec3 second) {
    snw_vec3 x = snw_vec3_normalize(first), y = snw_perpendicular(x, second), z = snw_vec3_cross(x, y);
    return snw_rotation_of(&(snw_matrix){{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}});
}

snw_quat snw_align(snw_vec3 from, snw_vec3 from_side, snw_vec3 to, snw_vec3 to_side) {
    if (snw_is_zero_vector(snw_vec3_normalize(from)) || snw_is_zero_vector(snw_vec3_normalize(to)))
        return snw_quat_identity();
    return snw_quat_mul(basis_rotation(to, to_side), snw_quat_inverse(basis_rotation(from, from_side)));
}

float snw_twist_angle(snw_quat q, snw_vec3 axis) {
    float along = snw_vec3_dot((snw_vec3){q.x, q.y, q.z}, axis);
    return 2 * (q.w < 0 ? snw_atan2(-along, -q.w) : snw_atan2(along, q.w));
}

snw_quat snw_limit_turn(snw_quat q, float most) {
    if (!(most > 0) || snw_quat_angle(q) <= most)
        return q;
    return snw_quat_from_axis_angle(snw_vec3_normalize(snw_quat_to_vector(q)), most);
}

snw_quat snw_turn_within(const snw_matrix *space, snw_quat turn) {
    snw_vec3 x = snw_vec3_normalize(snw_matrix_column(space, 0)), y = snw_vec3_normalize(snw_matrix_column(space, 1));
    snw_vec3 z = snw_vec3_normalize(snw_matrix_column(space, 2));
    float hand = snw_vec3_dot(snw_vec3_cross(x, y), z) < 0 ? -1.0f : 1.0f;
    snw_vec3 axis = {turn.x * hand, turn.y * hand, turn.z * hand};
    return snw_quat_normalize((snw_quat){snw_vec3_dot(x, axis), snw_vec3_dot(y, axis), snw_vec3_dot(z, axis), turn.w});
}

float snw_matrix_largest_scale(const snw_matrix *matrix) {
    float largest = 0;
    for (int32_t c = 0; c < 3; c++) {
        snw_vec3 axis = snw_matrix_column(matrix, c);
        largest = SNW_MAX(largest, snw_vec3_dot(axis, axis));
    }
    return sqrtf(largest);
}

snw_matrix snw_snap_axes(const snw_matrix *matrix) {
    snw_matrix snapped = {0};
    for (uint32_t rows = 0, columns = 0; rows != 7;) {
        int best = -1;
        for (int i = 0; i < 9; i++)
            if (!(rows >> i / 3 & 1) && !(columns >> i % 3 & 1) &&
                (best < 0 || fabsf(matrix->m[i / 3][i % 3]) > fabsf(matrix->m[best / 3][best % 3])))
                best = i;
        snapped.m[best / 3][best % 3] = matrix->m[best / 3][best % 3] < 0 ? -1.0f : 1.0f;
        rows |= 1u << best / 3, columns |= 1u << best % 3;
    }
    return snapped;
}
