// The shaders of sdl3_crowd.c. SDL gives each stage's resources a set of their own.
#version 450

#ifdef VERTEX
struct Vertex { // an snw_vertex
    float x, y, z, normal_x, normal_y, normal_z;
    vec2 uv;
    vec4 binds, weights;
};
layout(std430, set = 0, binding = 0) readonly buffer Joints { mat3x4 joints[]; };
layout(std430, set = 0, binding = 1) readonly buffer Vertices { Vertex vertices[]; };
layout(std140, set = 1, binding = 0) uniform Crowd { float aspect, spacing, side, matrix_stride; };
layout(std140, set = 1, binding = 1) uniform Mesh { vec4 color; };
layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_color;

void main() {
    Vertex v = vertices[gl_VertexIndex];
    ivec4 binds = gl_InstanceIndex * int(matrix_stride) + ivec4(v.binds);
    mat3x4 skin = joints[binds.x] * v.weights.x + joints[binds.y] * v.weights.y + joints[binds.z] * v.weights.z +
                  joints[binds.w] * v.weights.w;
    // The crowd stands on a grid, in units of its spacing. A game would read each instance's own matrix here.
    vec3 place = vec3(gl_InstanceIndex % int(side) - (side - 1) / 2.0, 0, -(gl_InstanceIndex / int(side)));
    vec3 seen = vec4(v.x, v.y, v.z, 1) * skin / spacing + place - vec3(0, 2.6, 3.4);
    seen.yz = mat2(0.92, 0.39, -0.39, 0.92) * seen.yz; // the camera looks down a little
    gl_Position = vec4(2 * seen.x / aspect, 2 * seen.y, -seen.z - 0.1, -seen.z);
    float light = 0.65 + 0.35 * dot(normalize(vec4(v.normal_x, v.normal_y, v.normal_z, 0) * skin), vec3(0.36, 0.8, 0.48));
    out_color = vec4(pow(color.rgb, vec3(1 / 2.2)) * light, 1);
    out_uv = v.uv;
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
