// Each line is a quad, since a core profile need not draw wide lines.
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in uint color;

uniform mat4 view_projection;
uniform vec2 viewport;

flat out vec3 line_color;

void main() {
    const float width = 2; // in pixels
    vec4 a = view_projection * vec4(from, 1), b = view_projection * vec4(to, 1);
    vec2 along = (b.xy * a.w - a.xy * b.w) * viewport;
    vec2 across = dot(along, along) > 0 ? normalize(vec2(-along.y, along.x)) : vec2(0);
    gl_Position = gl_VertexID < 2 ? a : b;
    gl_Position.xy += across * ((gl_VertexID & 1) * 2 - 1) * width / viewport * gl_Position.w;
    line_color = vec3(uvec3(color >> 16, color >> 8, color) & 255u) / 255;
}
