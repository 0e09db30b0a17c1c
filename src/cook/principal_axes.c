// They are the eigenvectors of the covariance, found by Jacobi's rotations.
#include "cook/principal_axes.h"

#include <math.h>

enum { JACOBI_SWEEPS = 12 };

typedef struct square_matrix {
    double *values;
    size_t width;
} square_matrix;

static double *cell(square_matrix m, size_t row, size_t column) {
    return &m.values[row * m.width + column];
}

static void find_mean(const float *points, size_t count, size_t width, float *mean) {
    for (size_t i = 0; i < width; i++) {
        double sum = 0;
        for (size_t p = 0; p < count; p++)
            sum += points[p * width + i];
        mean[i] = (float)(sum / (double)count);
    }
}

static void sum_covariance(const float *points, size_t count, const float *mean, square_matrix covariance) {
    size_t width = covariance.width;
    for (const float *point = points; point < points + count * width; point += width)
        for (size_t i = 0; i < width; i++)
            for (size_t j = 0; j < width; j++)
                *cell(covariance, i, j) += (double)(point[i] - mean[i]) * (double)(point[j] - mean[j]);
}

static void turn_pair(double *a, double *b, double cosine, double sine) {
    double turned = cosine * *a - sine * *b;
    *b = sine * *a + cosine * *b;
    *a = turned;
}

// Turns two axes in their plane until they do not covary.
static void decorrelate(square_matrix covariance, square_matrix axes, size_t p, size_t q) {
    const double negligible = 1e-14;
    double shared = *cell(covariance, p, q);
    if (fabs(shared) <= negligible * (fabs(*cell(covariance, p, p)) + fabs(*cell(covariance, q, q))))
        return;
    double cotangent = (*cell(covariance, q, q) - *cell(covariance, p, p)) / (2 * shared); // of twice the angle
    double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1);
    double sine = tangent * cosine;
    for (size_t i = 0; i < covariance.width; i++)
        turn_pair(cell(covariance, i, p), cell(covariance, i, q), cosine, sine);
    for (size_t i = 0; i < covariance.width; i++) {
        turn_pair(cell(covariance, p, i), cell(covariance, q, i), cosine, sine);
        turn_pair(cell(axes, p, i), cell(axes, q, i), cosine, sine);
    }
}

// It uses the variances up.
static void write_in_order(square_matrix covariance, square_matrix axes, float *out) {
    for (size_t rank = 0; rank < axes.width; rank++) {
        size_t widest = 0;
        for (size_t i = 1; i < axes.width; i++)
            if (*cell(covariance, i, i) > *cell(covariance, widest, widest))
                widest = i;
        *cell(covariance, widest, widest) = -INFINITY;
        for (size_t i = 0; i < axes.width; i++) {
            const double dust = 1e-9;
            double value = *cell(axes, widest, i);
            out[rank * axes.width + i] = fabs(value) < dust ? 0 : (float)value;
        }
    }
}

void snw_find_principal_axes(const float *points, int32_t count, int32_t width, float *mean, float *axes,
                             snw_arena *scratch) {
    square_matrix covariance = {SNW_NEW(scratch, double, width *width), (size_t)width};
    square_matrix turned = {SNW_NEW(scratch, double, width *width), (size_t)width};
    if (scratch->failed)
        return;
    find_mean(points, (size_t)count, (size_t)width, mean);
    sum_covariance(points, (size_t)count, mean, covariance);
    for (size_t i = 0; i < turned.width; i++)
        *cell(turned, i, i) = 1;
    for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++)
        for (size_t p = 0; p < turned.width; p++)
            for (size_t q = p + 1; q < turned.width; q++)
                decorrelate(covariance, turned, p, q);
    write_in_order(covariance, turned, axes);
}
