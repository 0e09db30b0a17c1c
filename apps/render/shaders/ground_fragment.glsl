in vec3 world_position;

uniform vec3 centre, background;
uniform float reach, tile;

out vec4 pixel;

void main() {
    vec2 wave = abs(fract(world_position.xz / (2 * tile) + 0.25) - 0.5) - 0.25;
    vec2 side = clamp(wave * 4 * tile / fwidth(world_position.xz), -1, 1);
    vec3 lit = shade(vec3(0.17, 0.19, 0.22) * (1 + 0.1 * side.x * side.y), world_position, vec3(0, 1, 0));
    pixel = vec4(mix(lit, background, smoothstep(0.3, 1.0, distance(world_position, centre) / reach)), 1);
}
