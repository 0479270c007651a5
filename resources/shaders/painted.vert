#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 vertex_colour;
layout(location = 3) in vec2 vertex_uv;
uniform mat4 model_view;
uniform mat4 projection;
uniform vec4 section;  // A plane in the eye's axes. Where clipping is on, only its positive side is drawn.
out vec3 eye_normal;
out vec4 colour;
out vec2 uv;

void main() {
    eye_normal = normalize(mat3(model_view) * normal);
    colour = vertex_colour;
    uv = vertex_uv;
    vec4 eye = model_view * vec4(position, 1.0);
    gl_ClipDistance[0] = dot(section, eye);
    gl_Position = projection * eye;
}
