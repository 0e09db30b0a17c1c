// Blending a take's layers into the value of one property.
#include "io/fbx/reader.h"

// The axes of each of FBX's rotation orders, first turn first.
static const int32_t axes_in_order[FBX_ROTATION_ORDER_COUNT][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                                                   {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

static const double radians_per_degree = 3.14159265358979323846 / 180;

static snw_quat turn_about(int32_t axis, double degrees) {
    // Whole turns go first, in double, since a wheel's angle outgrows a float's precision.
    if (!(fabs(degrees) <= 360))
        degrees = isfinite(degrees) ? fmod(degrees, 360) : 0;
    float half = (float)(degrees * radians_per_degree / 2), parts[3] = {0, 0, 0};
    parts[axis] = snw_sin(half);
    return snw_quat_make(parts[0], parts[1], parts[2], snw_cos(half));
}

snw_quat snw_fbx_euler(const double degrees[3], int32_t order) {
    SNW_ASSERT(order >= 0 && order < FBX_ROTATION_ORDER_COUNT);
    snw_quat rotation = snw_quat_identity();
    for (int32_t i = 0; i < 3; i++) {
        int32_t axis = axes_in_order[order][i];
        if (degrees[axis] != 0)
            rotation = snw_quat_mul(turn_about(axis, degrees[axis]), rotation);
    }
    return rotation;
}

// i, j and k are the axes of the first, second and third turn. At gimbal lock the first and third are about the same
// line, and the first takes all of it.
static void to_euler(snw_quat rotation, int32_t order, double degrees[3]) {
    snw_matrix matrix = snw_matrix_from_transform((snw_transform){.rotation = rotation, .scale = {1, 1, 1}});
    float(*m)[4] = matrix.m;
    int32_t i = axes_in_order[order][0], j = axes_in_order[order][1], k = axes_in_order[order][2];
    float sign = j == (i + 1) % 3 ? 1 : -1;
    float cosine = sqrtf(m[i][i] * m[i][i] + m[j][i] * m[j][i]); // of the second turn
    degrees[j] = snw_atan2(-sign * m[k][i], cosine) / radians_per_degree;
    if (cosine < 1e-4f) {
        degrees[i] = snw_atan2(-sign * m[j][k], m[j][j]) / radians_per_degree;
        degrees[k] = 0;
    } else {
        degrees[i] = snw_atan2(sign * m[k][j], m[k][k]) / radians_per_degree;
        degrees[k] = snw_atan2(sign * m[j][i], m[i][i]) / radians_per_degree;
    }
}

// Writes the layer's own numbers, and returns its weight.
static double sample(const fbx_binding *binding, double time, double out[3]) {
    for (int32_t i = 0; i < 3; i++)
        out[i] = binding->curves[i] ? snw_fbx_curve_value(binding->curves[i], time) : binding->constants[i];
    const fbx_layer *layer = binding->layer;
    if (layer->blend == FBX_REPLACE)
        return 1;
    double percent = layer->percent_curve ? snw_fbx_curve_value(layer->percent_curve, time) : layer->percent;
    return fmin(fmax(percent / 100, 0), 1);
}

// How much of the layers below is left under one of this weight.
static double weight_below(fbx_blend blend, double weight) {
    return blend == FBX_ADD ? 1 : 1 - weight;
}

static void blend_numbers(fbx_blend blend, double weight, const double layer[3], double result[3]) {
    for (int32_t i = 0; i < 3; i++)
        result[i] = result[i] * weight_below(blend, weight) + layer[i] * weight;
}

static double signed_power(double value, double exponent) {
    return exponent <= 0 ? 1 : copysign(pow(fabs(value), exponent), value);
}

static void blend_factors(fbx_blend blend, double weight, const double layer[3], double result[3]) {
    for (int32_t i = 0; i < 3; i++)
        result[i] = signed_power(result[i], weight_below(blend, weight)) * signed_power(layer[i], weight);
}

static snw_vec3 blend_all(const fbx_property *property, bool is_scale, double time) {
    double result[3] = {property->rest.x, property->rest.y, property->rest.z}, layer[3];
    for (const fbx_binding *binding = property->bindings; binding; binding = binding->next) {
        double weight = sample(binding, time, layer);
        if (is_scale && binding->layer->composes_scale)
            blend_factors(binding->layer->blend, weight, layer, result);
        else
            blend_numbers(binding->layer->blend, weight, layer, result);
    }
    return snw_vec3_make((float)result[0], (float)result[1], (float)result[2]);
}

snw_vec3 snw_fbx_blend_vector(const fbx_property *property, double time) {
    return blend_all(property, false, time);
}

snw_vec3 snw_fbx_blend_scale(const fbx_property *property, double time) {
    return blend_all(property, true, time);
}

static snw_quat compose_rotations(fbx_blend blend, float weight, snw_quat layer, snw_quat below) {
    if (blend == FBX_ADD)
        return snw_quat_mul(below, snw_quat_slerp(snw_quat_identity(), layer, weight));
    return snw_quat_slerp(below, layer, weight);
}

snw_quat snw_fbx_blend_rotation(const fbx_property *property, int32_t order, double time) {
    double degrees[3] = {property->rest.x, property->rest.y, property->rest.z}, layer[3];
    snw_quat composed = snw_quat_identity();
    bool is_composed = false; // going back to angles loses precision, so it waits for a layer that needs them
    for (const fbx_binding *binding = property->bindings; binding; binding = binding->next) {
        double weight = sample(binding, time, layer);
        if (binding->layer->composes_rotation) {
            if (!is_composed)
                composed = snw_fbx_euler(degrees, order);
            composed = compose_rotations(binding->layer->blend, (float)weight, snw_fbx_euler(layer, order), composed);
        } else {
            if (is_composed)
                to_euler(composed, order, degrees);
            blend_numbers(binding->layer->blend, weight, layer, degrees);
        }
        is_composed = binding->layer->composes_rotation;
    }
    return is_composed ? composed : snw_fbx_euler(degrees, order);
}
