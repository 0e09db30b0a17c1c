uniform sampler2DShadow shadow_map;
uniform mat4 shadow_projection;
uniform vec3 sun, eye;
uniform float shadow_texel; // in world units

float sunlight(vec3 position, vec3 normal) {
    vec3 at = (shadow_projection * vec4(position + normal * 3 * shadow_texel, 1)).xyz * 0.5 + 0.5;
    if (any(greaterThan(abs(at - 0.5), vec3(0.5))))
        return 1.0;
    return (textureOffset(shadow_map, at, ivec2(-1, 0)) + textureOffset(shadow_map, at, ivec2(1, 0)) +
            textureOffset(shadow_map, at, ivec2(0, -1)) + textureOffset(shadow_map, at, ivec2(0, 1))) / 4;
}

// From a linear colour to what the screen shows.
vec3 shade(vec3 albedo, vec3 position, vec3 normal) {
    vec3 sky = mix(vec3(0.14, 0.13, 0.12), vec3(0.28, 0.31, 0.37), normal.y * 0.5 + 0.5);
    float fill = 0.16 * max(dot(normal, normalize(eye - position)), 0);
    vec3 direct = vec3(0.74, 0.70, 0.62) * max(dot(normal, sun), 0) * sunlight(position, normal);
    return pow(albedo * (sky + fill + direct), vec3(1 / 2.2));
}
