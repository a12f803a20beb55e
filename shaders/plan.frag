#version 330

in vec4 colour;
out vec4 screen;

void main() {
    screen = vec4(1.15 * pow(colour.rgb, vec3(1.0 / 2.2)), colour.a);
}
