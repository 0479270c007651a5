#version 330 core
layout(location = 0) in vec3 position;
uniform mat4 model_view;
uniform mat4 projection;
out vec2 place;  // In scene lengths.

void main() {
    place = position.xy;
    gl_Position = projection * (model_view * vec4(position, 1.0));
}
