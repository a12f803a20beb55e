#version 330

in vec3 colour;
out vec4 screen;

void main() {
    screen = vec4(1.15 * pow(colour, vec3(1.0 / 2.2)), 1.0);
}
