#version 330 core
// Matte clay under a sky, a key light and a fill light. The lights follow the camera, so no side is dark.
in vec3 eye_normal;
uniform vec4 colour;  // Linear light, and opacity.
uniform vec4 cut_colour;  // If it is opaque, back faces get it: through a section, they show where the solid is.
out vec4 pixel;

const vec3 KEY = vec3(-0.43, 0.62, 0.656);
const vec3 FILL = vec3(0.80, -0.12, 0.588);
const vec3 HALFWAY = vec3(-0.236, 0.341, 0.910);

void main() {
    vec3 n = normalize(gl_FrontFacing ? eye_normal : -eye_normal);
    vec3 light = mix(vec3(0.09, 0.085, 0.09), vec3(0.25, 0.27, 0.31), 0.5 + 0.5 * n.y)
        + vec3(0.80, 0.76, 0.69) * max(dot(n, KEY), 0.0)
        + vec3(0.15, 0.17, 0.21) * max(dot(n, FILL), 0.0);
    float sheen = max(dot(n, HALFWAY), 0.0);
    sheen *= sheen; sheen *= sheen; sheen *= sheen; sheen *= sheen;
    pixel = vec4(sqrt(colour.rgb * light + 0.05 * sheen), colour.a);  // Gamma 2: a root is far quicker than pow.
    if (cut_colour.a > 0.0 && !gl_FrontFacing) pixel = cut_colour;
}
