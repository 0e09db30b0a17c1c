// Skins one vertex of one instance, from sinew's joint buffer.

#ifdef JOINTS_IN_TEXTURE
uniform samplerBuffer joints; // the same bytes, as GL_RGBA32F
mat3x4 joint(int i) {
    return mat3x4(texelFetch(joints, 3 * i), texelFetch(joints, 3 * i + 1), texelFetch(joints, 3 * i + 2));
}
#else
layout(std430, binding = 0) readonly buffer Joints { mat3x4 joints[]; };
mat3x4 joint(int i) { return joints[i]; }
#endif

uniform int first_matrix, matrix_stride; // from snw_range

mat3x4 bind_matrix(int bind) {
    return joint(first_matrix + gl_InstanceID * matrix_stride + bind);
}

// Use the result as `vec4(position, 1) * skin` and `vec4(normal, 0) * skin`.
mat3x4 skin_matrix(ivec4 binds, vec4 weights) {
    return bind_matrix(binds.x) * weights.x + bind_matrix(binds.y) * weights.y +
           bind_matrix(binds.z) * weights.z + bind_matrix(binds.w) * weights.w;
}
