#version 330 core
// The model's own colours, under the clay's lights made white and softer, so that each colour stays itself.
// It is compiled plain, TEXTURED, and CUT_OUT as well, as a software renderer pays for every branch.
in vec3 eye_normal;
in vec4 colour;  // sRGB, as the texture is.
in vec2 uv;
uniform sampler2D image;
uniform float cutoff;
uniform vec4 cut_colour;  // If it is opaque, back faces get it: through a section, they show where the solid is.
out vec4 pixel;

const vec3 KEY = vec3(-0.43, 0.62, 0.656);
const vec3 FILL = vec3(0.80, -0.12, 0.588);
const vec3 HALFWAY = vec3(-0.236, 0.341, 0.910);

void main() {
    vec4 own = colour;
#ifdef TEXTURED
    own *= texture(image, uv);
#endif
#ifdef CUT_OUT
    if (own.a < cutoff) discard;
#endif
    vec3 n = normalize(gl_FrontFacing ? eye_normal : -eye_normal);
    float light = 0.27 + 0.09 * n.y + 0.68 * max(dot(n, KEY), 0.0) + 0.2 * max(dot(n, FILL), 0.0);
    float sheen = max(dot(n, HALFWAY), 0.0), rim = 1.0 - abs(n.z);
    sheen *= sheen; sheen *= sheen; sheen *= sheen; sheen *= sheen;
    // The sheen and the rim give a black model its shape, also against a dark window.
    float gloss = 0.022 * sheen + 0.06 * rim * rim * rim;
    pixel = vec4(sqrt(own.rgb * own.rgb * light + gloss), 1.0);  // Gamma 2: a root is far quicker than pow.
    if (cut_colour.a > 0.0 && !gl_FrontFacing) pixel = cut_colour;
}
