layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in ivec4 binds;
layout(location = 4) in vec4 weights;
layout(location = 5) in ivec3 spans; // in `extras`: where morphs start, where further influences start, and their end
layout(location = 6) in float heat;
layout(location = 7) in mat3x4 placement;

uniform samplerBuffer extras, channels;
uniform int first_channel, channel_stride;
uniform mat4 view_projection;

out vec3 world_position, world_normal;
out vec2 surface_uv;
out float surface_heat;

void main() {
    vec3 morphed = position, morphed_normal = normal;
    for (int i = spans.x; i < spans.y; i += 2) {
        vec4 offset = texelFetch(extras, i);
        float weight = texelFetch(channels, first_channel + gl_InstanceID * channel_stride + int(offset.w)).x;
        morphed += weight * offset.xyz;
        morphed_normal += weight * texelFetch(extras, i + 1).xyz;
    }
    mat3x4 skin = skin_matrix(binds, weights);
    for (int i = spans.y; i < spans.z; i++) {
        vec4 influence = texelFetch(extras, i);
        skin += bind_matrix(int(influence.x)) * influence.y;
    }
    world_position = vec4(vec4(morphed, 1) * skin, 1) * placement;
    world_normal = vec4(vec4(morphed_normal, 0) * skin, 0) * placement;
    surface_uv = uv;
    surface_heat = heat;
    gl_Position = view_projection * vec4(world_position, 1);
}
