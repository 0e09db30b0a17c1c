uniform mat4 view_projection;
uniform vec3 centre;
uniform float reach;

out vec3 world_position;

void main() {
    world_position = centre + reach * vec3((gl_VertexID & 1) * 2 - 1, 0, (gl_VertexID & 2) - 1);
    gl_Position = view_projection * vec4(world_position, 1);
}
