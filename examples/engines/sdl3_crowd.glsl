// The shaders of sdl3_crowd.c. SDL gives each stage's resources a set of their own.
#version 450

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec4 binds;
layout(location = 4) in vec4 weights;
layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_color;
layout(std430, set = 0, binding = 0) readonly buffer Joints { mat3x4 joints[]; };
layout(std140, set = 1, binding = 0) uniform Draw {
    vec4 color;
    float aspect, spacing;
    int side, matrix_stride;
};

void main() {
    uint first = gl_InstanceIndex * matrix_stride;
    mat3x4 skin = joints[first + binds.x] * weights.x + joints[first + binds.y] * weights.y +
                  joints[first + binds.z] * weights.z + joints[first + binds.w] * weights.w;
    // The crowd stands on a grid, in units of its spacing. A game would read each instance's own matrix here.
    vec3 place = vec3(gl_InstanceIndex % side - (side - 1) / 2.0, 0, -(gl_InstanceIndex / side));
    vec3 seen = vec4(position, 1) * skin / spacing + place - vec3(0, 2.6, 3.4);
    seen.yz = mat2(0.92, 0.39, -0.39, 0.92) * seen.yz; // the camera looks down a little
    gl_Position = vec4(2 * seen.x / aspect, 2 * seen.y, -seen.z - 0.1, -seen.z);
    float light = 0.65 + 0.35 * dot(normalize(vec4(normal, 0) * skin), vec3(0.36, 0.8, 0.48));
    out_color = vec4(pow(color.rgb, vec3(1 / 2.2)) * light, 1);
    out_uv = uv;
}
#else
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 pixel;
layout(set = 2, binding = 0) uniform sampler2D image;

void main() {
    pixel = texture(image, uv) * color;
}
#endif
