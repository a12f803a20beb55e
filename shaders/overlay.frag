#version 330

in vec4 shaded;

out vec4 colour;

void main() {
    colour = shaded;
}
