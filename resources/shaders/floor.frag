#version 330 core
// A grid that fades with distance, and the model's soft shadow.
in vec2 place;
uniform float cell;
uniform float radius;
uniform vec4 line_colour;
uniform sampler2D shadow;
out vec4 pixel;

void main() {
    vec2 cells = place / cell;
    vec2 pixels_off = abs(fract(cells - 0.5) - 0.5) / fwidth(cells);
    float fade = 1.0 - smoothstep(0.25 * radius, radius, length(place));
    float line = (1.0 - min(min(pixels_off.x, pixels_off.y), 1.0)) * line_colour.a * fade;
    float shade = texture(shadow, 0.5 + 0.5 * place / radius).r * min(4.0 * fade, 1.0);
    float alpha = line + shade - line * shade;
    pixel = vec4(line_colour.rgb * line * (1.0 - shade) / max(alpha, 0.001), alpha);
}
