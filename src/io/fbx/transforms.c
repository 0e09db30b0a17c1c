// From FBX's nine properties to one translation, rotation and scale. In the file, a node's matrix is
//
//     Translation * RotationOffset * RotationPivot * PreRotation * Rotation * PostRotation^-1 * RotationPivot^-1
//         * ScalingOffset * ScalingPivot * Scaling * ScalingPivot^-1
//
// Unless a node inherits its parent's whole matrix, the parent's net scale moves it but does not stretch it.
#include "io/fbx/reader.h"

enum { ORDER_XYZ = 0 };

static snw_vec3 multiply(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_make(a.x * b.x, a.y * b.y, a.z * b.z);
}

static bool is_always_zero(const fbx_property *property) {
    return !property->bindings && property->rest.x == 0 && property->rest.y == 0 && property->rest.z == 0;
}

static snw_vec3 vector(const fbx_node *node, fbx_node_property which, double time) {
    return snw_fbx_blend_vector(&node->properties[which], time);
}

static snw_vec3 parent_scale(const fbx_node *node, double time) {
    return snw_fbx_blend_vector(&node->parent->net_scale, time);
}

bool snw_fbx_has_pivots(const fbx_node *node) {
    for (int32_t which = FBX_ROTATION_OFFSET; which < FBX_NODE_PROPERTY_COUNT; which++)
        if (!is_always_zero(&node->properties[which]))
            return true;
    return false;
}

bool snw_fbx_is_under_helper(const fbx_node *node) {
    return node->inherit != FBX_WHOLE_MATRIX && node->parent->helper != SNW_NONE;
}

snw_quat snw_fbx_rotation(const fbx_node *node, double time) {
    const fbx_property *pre = &node->properties[FBX_PRE_ROTATION], *post = &node->properties[FBX_POST_ROTATION];
    snw_quat rotation = snw_fbx_blend_rotation(&node->properties[FBX_ROTATION], node->rotation_order, time);
    if (node->uses_rotation_space && !is_always_zero(pre))
        rotation = snw_quat_mul(snw_fbx_blend_rotation(pre, ORDER_XYZ, time), rotation);
    if (node->uses_rotation_space && !is_always_zero(post))
        rotation = snw_quat_mul(rotation, snw_quat_inverse(snw_fbx_blend_rotation(post, ORDER_XYZ, time)));
    return rotation;
}

static snw_vec3 pivot_shift(const fbx_node *node, double time) {
    snw_vec3 rotation_pivot = vector(node, FBX_ROTATION_PIVOT, time);
    snw_vec3 scaling_pivot = vector(node, FBX_SCALING_PIVOT, time);
    snw_vec3 scale = snw_fbx_blend_scale(&node->properties[FBX_SCALING], time);
    snw_vec3 scaled = snw_vec3_sub(scaling_pivot, multiply(scale, scaling_pivot));
    snw_vec3 arm = snw_vec3_sub(snw_vec3_add(scaled, vector(node, FBX_SCALING_OFFSET, time)), rotation_pivot);
    snw_vec3 turned = snw_vec3_add(snw_quat_rotate(snw_fbx_rotation(node, time), arm), rotation_pivot);
    return snw_vec3_add(turned, vector(node, FBX_ROTATION_OFFSET, time));
}

snw_vec3 snw_fbx_translation(const fbx_node *node, double time) {
    snw_vec3 translation = vector(node, FBX_TRANSLATION, time);
    if (snw_fbx_has_pivots(node))
        translation = snw_vec3_add(translation, pivot_shift(node, time));
    return snw_fbx_is_under_helper(node) ? multiply(translation, parent_scale(node, time)) : translation;
}

// Children could not undo a scale of zero.
static float invertible(float scale) {
    const float smallest = 1e-5f;
    return fabsf(scale) < smallest ? copysignf(smallest, scale) : scale;
}

snw_vec3 snw_fbx_net_scale(const fbx_node *node, double time) {
    snw_vec3 scale = snw_fbx_blend_scale(&node->properties[FBX_SCALING], time);
    if (node->scale_source)
        scale = multiply(scale, snw_fbx_blend_vector(&node->scale_source->net_scale, time));
    return node->is_scale_undone ? snw_vec3_make(invertible(scale.x), invertible(scale.y), invertible(scale.z)) : scale;
}

snw_vec3 snw_fbx_scale(const fbx_node *node, double time) {
    snw_vec3 scale = snw_fbx_net_scale(node, time);
    if (node->inherit == FBX_WHOLE_MATRIX || snw_fbx_is_under_helper(node))
        return scale;
    snw_vec3 parent = parent_scale(node, time);
    return snw_vec3_make(scale.x / invertible(parent.x), scale.y / invertible(parent.y),
                         scale.z / invertible(parent.z));
}

snw_vec3 snw_fbx_helper_scale(const fbx_node *node, double time) {
    snw_vec3 scale = snw_fbx_blend_vector(&node->net_scale, time);
    return snw_vec3_make(1 / invertible(scale.x), 1 / invertible(scale.y), 1 / invertible(scale.z));
}

snw_matrix snw_fbx_geometry_matrix(const fbx_node *node) {
    snw_vec3 angles = snw_fbx_vec3(node->object, "GeometricRotation", 0);
    return snw_matrix_from_transform((snw_transform){
        .translation = snw_fbx_vec3(node->object, "GeometricTranslation", 0),
        .rotation = snw_fbx_euler((double[3]){angles.x, angles.y, angles.z}, ORDER_XYZ),
        .scale = snw_fbx_vec3(node->object, "GeometricScaling", 1),
    });
}
