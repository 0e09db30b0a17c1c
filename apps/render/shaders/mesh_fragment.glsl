in vec3 world_position, world_normal;
in vec2 surface_uv;
in float surface_heat;

uniform sampler2D image;
uniform vec4 color;
uniform bool shows_heat;

out vec4 pixel;

vec3 heat_color(float weight) {
    return weight <= 0 ? vec3(0.03, 0.04, 0.3) : clamp(vec3(4 * weight - 2, 2 - abs(4 * weight - 2), 2 - 4 * weight), 0, 1);
}

void main() {
    vec4 texel = texture(image, surface_uv);
    vec3 albedo = shows_heat ? heat_color(surface_heat) : color.rgb * texel.rgb;
    // Mirrored joints reverse the winding, so the side that is seen comes from the surface itself.
    vec3 face = normalize(cross(dFdx(world_position), dFdy(world_position)));
    vec3 normal = dot(world_normal, world_normal) > 0 ? normalize(world_normal) : face;
    pixel = vec4(shade(albedo, world_position, dot(normal, face) < 0 ? -normal : normal), 1);
}
