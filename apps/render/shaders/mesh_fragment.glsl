in vec3 world_position, world_normal;
in vec4 world_tangent, surface_uv, surface_tint;
in float surface_heat;

uniform sampler2D image, normal_map, glow_map;
uniform vec4 color;
uniform vec3 glow;
uniform float normal_scale; // 0 without a map
uniform vec2 alpha_range;
uniform bool shows_heat, is_see_through;

out vec4 pixel;

vec3 heat_color(float weight) {
    return weight <= 0 ? vec3(0.03, 0.04, 0.3) : clamp(vec3(4 * weight - 2, 2 - abs(4 * weight - 2), 2 - 4 * weight), 0, 1);
}

vec3 unit_or_zero(vec3 v) {
    return dot(v, v) > 0 ? normalize(v) : v;
}

// A mesh without tangents gets them from how its coordinates change across the screen.
vec3 bend_normal(vec3 normal) {
    vec3 dx = dFdx(world_position), dy = dFdy(world_position);
    vec2 uv_dx = dFdx(surface_uv.zw), uv_dy = dFdy(surface_uv.zw);
    float side = sign(uv_dx.x * uv_dy.y - uv_dy.x * uv_dx.y);
    vec3 tangent = (dx * uv_dy.y - dy * uv_dx.y) * side;
    vec3 bitangent = (dx * uv_dy.x - dy * uv_dx.x) * side; // toward the image's top
    if (world_tangent.w != 0) {
        tangent = world_tangent.xyz;
        bitangent = cross(normal, tangent) * world_tangent.w;
    }
    vec3 bend = texture(normal_map, surface_uv.zw).xyz * 2 - 1;
    vec3 across = bend.x * unit_or_zero(tangent) + bend.y * unit_or_zero(bitangent);
    return unit_or_zero(across * normal_scale + normal * bend.z);
}

void main() {
    vec4 surface = color * surface_tint * texture(image, surface_uv.xy);
    vec3 albedo = shows_heat ? heat_color(surface_heat) : surface.rgb;
    vec3 emitted = shows_heat ? vec3(0) : glow * texture(glow_map, surface_uv.xy).rgb;
    // Mirrored joints reverse the winding, so the side that is seen comes from the surface itself.
    vec3 face = normalize(cross(dFdx(world_position), dFdy(world_position)));
    vec3 normal = dot(world_normal, world_normal) > 0 ? normalize(world_normal) : face;
    float side = dot(normal, face) < 0 ? -1 : 1;
    if (normal_scale != 0)
        normal = bend_normal(normal);
    if (surface.a < alpha_range.x || surface.a >= alpha_range.y)
        discard;
    vec3 lit = shade(albedo, world_position, normal * side);
    pixel = vec4(pow(pow(lit, vec3(2.2)) + emitted, vec3(1 / 2.2)), is_see_through ? surface.a : 1);
}
