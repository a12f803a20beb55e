#version 330

centroid in vec3 shade;
out vec4 screen;

void main() {
    screen = vec4(shade, 1.0);
}
