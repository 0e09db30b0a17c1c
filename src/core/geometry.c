// The geometry that IK, retargeting and the clip editor share. Each function gives a finite answer for a vector of no
// length, since real rigs have bones of no length.
#include "core/geometry.h"

#include "core/memory.h"

snw_vec3 snw_perpendicular(snw_vec3 axis, snw_vec3 wanted) {
    snw_vec3 across = snw_across(snw_vec3_normalize(wanted), axis);
    if (snw_length_squared(across) < SNW_PARALLEL_SINE_SQUARED)
        across = snw_axis_away_from(axis);
    // A short remainder is mostly rounding, so even then it is squared up to the axis once more.
    return snw_vec3_normalize(snw_across(across, axis));
}

// The rotation that takes X to `first`, and Y toward `second`.
static snw_quat basis_rotation(snw_vec3 first, snw_vec3 second) {
    snw_vec3 x = snw_vec3_normalize(first);
    snw_vec3 y = snw_perpendicular(x, second);
    snw_vec3 z = snw_vec3_cross(x, y);
    snw_matrix basis = {{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}};
    return snw_rotation_of(&basis);
}

snw_quat snw_align(snw_vec3 from, snw_vec3 from_side, snw_vec3 to, snw_vec3 to_side) {
    if (snw_is_zero_vector(snw_vec3_normalize(from)) || snw_is_zero_vector(snw_vec3_normalize(to)))
        return snw_quat_identity();
    return snw_turn_between(basis_rotation(from, from_side), basis_rotation(to, to_side));
}

float snw_signed_angle(float along, float w) {
    // Of the two quaternions for a turn, the one with a positive w goes the shorter way.
    if (w < 0)
        return 2 * snw_atan2(-along, -w);
    return 2 * snw_atan2(along, w);
}

snw_quat snw_limit_turn(snw_quat turn, float most) {
    bool has_limit = most > 0;
    if (!has_limit || snw_quat_angle(turn) <= most)
        return turn;
    return snw_quat_from_axis_angle(snw_vec3_normalize(snw_quat_to_vector(turn)), most);
}

snw_quat snw_turn_within(const snw_matrix *space, snw_quat turn) {
    snw_vec3 x = snw_vec3_normalize(snw_matrix_column(space, 0));
    snw_vec3 y = snw_vec3_normalize(snw_matrix_column(space, 1));
    snw_vec3 z = snw_vec3_normalize(snw_matrix_column(space, 2));
    // In a mirror, a turn goes the other way about its axis.
    bool is_mirrored = snw_vec3_dot(snw_vec3_cross(x, y), z) < 0;
    snw_vec3 axis = snw_vec3_scale(snw_quat_xyz(turn), is_mirrored ? -1.0f : 1.0f);
    return snw_quat_normalize((snw_quat){snw_vec3_dot(x, axis), snw_vec3_dot(y, axis), snw_vec3_dot(z, axis), turn.w});
}

snw_matrix snw_inverse_of(const snw_matrix *matrix) {
    snw_matrix inverse;
    snw_matrix_invert(matrix, &inverse);
    return inverse;
}

float snw_matrix_largest_scale(const snw_matrix *matrix) {
    float largest = 0;
    for (int32_t c = 0; c < 3; c++) {
        float squared = snw_length_squared(snw_matrix_column(matrix, c));
        largest = SNW_MAX(largest, squared);
    }
    return sqrtf(largest);
}

// Bounds the largest eigenvalue of the three vectors' dot products, by the largest sum of a row.
static float bound_squared_stretch(const snw_vec3 vectors[3]) {
    float largest = 0;
    for (int i = 0; i < 3; i++) {
        float sum = 0;
        for (int k = 0; k < 3; k++)
            sum += fabsf(snw_vec3_dot(vectors[i], vectors[k]));
        largest = SNW_MAX(largest, sum);
    }
    return largest;
}

// The columns give an exact answer for a scale and then a rotation, and the rows for the inverse of one.
float snw_matrix_largest_stretch(const snw_matrix *matrix) {
    snw_vec3 columns[3];
    snw_vec3 rows[3];
    for (int i = 0; i < 3; i++) {
        columns[i] = snw_matrix_column(matrix, i);
        rows[i] = (snw_vec3){matrix->m[i][0], matrix->m[i][1], matrix->m[i][2]};
    }
    float by_columns = bound_squared_stretch(columns);
    float by_rows = bound_squared_stretch(rows);
    return sqrtf(SNW_MIN(by_columns, by_rows));
}

snw_transform snw_change_parent(snw_transform local, const snw_matrix *old_parent, const snw_matrix *new_parent) {
    snw_matrix inward;
    if (!snw_matrix_invert(new_parent, &inward))
        return local;
    // The change is a plain turn and a shift, whatever rotation, uniform scale or mirror the two parents share.
    snw_matrix change = snw_matrix_mul(&inward, old_parent);
    local.translation = snw_matrix_point(&change, local.translation);
    local.rotation = snw_quat_mul(snw_rotation_of(&change), local.rotation);
    return local;
}

// Three times over, the largest entry whose row and column are both free becomes 1 or -1.
snw_matrix snw_snap_axes(const snw_matrix *matrix) {
    snw_matrix snapped = {0};
    bool is_row_taken[3] = {false};
    bool is_column_taken[3] = {false};
    for (int pick = 0; pick < 3; pick++) {
        int row = SNW_NONE;
        int column = SNW_NONE;
        for (int r = 0; r < 3; r++) {
            for (int c = 0; c < 3; c++) {
                if (is_row_taken[r] || is_column_taken[c])
                    continue;
                if (row == SNW_NONE || fabsf(matrix->m[r][c]) > fabsf(matrix->m[row][column])) {
                    row = r;
                    column = c;
                }
            }
        }
        snapped.m[row][column] = matrix->m[row][column] < 0 ? -1.0f : 1.0f;
        is_row_taken[row] = true;
        is_column_taken[column] = true;
    }
    return snapped;
}
