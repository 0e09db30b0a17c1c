layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uv; // on the colour's image, and on the normal map
layout(location = 3) in ivec4 binds;
layout(location = 4) in vec4 weights;
layout(location = 5) in ivec3 spans; // in `extras`: where morphs start, where further influences start, and their end
layout(location = 6) in float heat;
layout(location = 7) in vec4 tangent;
layout(location = 8) in vec4 tint;
layout(location = 9) in mat3x4 placement;

uniform samplerBuffer extras, channels;
uniform int first_channel, channel_stride, visibility;
uniform mat4 view_projection;

out vec3 world_position, world_normal;
out vec4 world_tangent, surface_uv, surface_tint;
out float surface_heat;

float channel(int index) {
    return texelFetch(channels, first_channel + gl_InstanceID * channel_stride + index).x;
}

void main() {
    vec3 morphed = position, morphed_normal = normal;
    for (int i = spans.x; i < spans.y; i += 2) {
        vec4 offset = texelFetch(extras, i);
        float weight = channel(int(offset.w));
        morphed += weight * offset.xyz;
        morphed_normal += weight * texelFetch(extras, i + 1).xyz;
    }
    mat3x4 skin = skin_matrix(binds, weights);
    for (int i = spans.y; i < spans.z; i++) {
        vec4 influence = texelFetch(extras, i);
        skin += bind_matrix(int(influence.x)) * influence.y;
    }
    world_position = vec4(vec4(morphed, 1) * skin, 1) * placement;
    // The cofactors keep a normal square to its surface under uneven scale.
    mat3 rows = mat3(skin) * mat3(placement);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactors[0]) < 0 ? -1 : 1;
    world_normal = morphed_normal * cofactors * handedness;
    world_tangent = vec4(tangent.xyz * rows, tangent.w * handedness);
    surface_tint = tint;
    surface_uv = uv;
    surface_heat = heat;
    gl_Position = view_projection * vec4(world_position, 1);
    if (visibility > 0 && channel(visibility - 1) < 0.5)
        gl_Position = vec4(2, 2, 2, 1); // out of sight
}
