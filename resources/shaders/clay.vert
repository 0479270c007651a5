#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 model_view;
uniform mat4 projection;
uniform vec4 section;  // A plane in the eye's axes. Where clipping is on, only its positive side is drawn.
out vec3 eye_normal;

void main() {
    eye_normal = normalize(mat3(model_view) * normal);
    vec4 eye = model_view * vec4(position, 1.0);
    gl_ClipDistance[0] = dot(section, eye);
    gl_Position = projection * eye;
}
