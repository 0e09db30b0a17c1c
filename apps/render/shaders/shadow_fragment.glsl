in vec4 surface_uv, surface_tint;

uniform sampler2D image;
uniform vec4 color;
uniform vec2 alpha_range;

void main() {
    if (alpha_range.x > 0 && color.a * surface_tint.a * texture(image, surface_uv.xy).a < alpha_range.x)
        discard;
}
