#version 330

// Pale blue, and brighter towards its outline.

uniform vec4 opacity;  // in x

in vec3 position;
in vec3 normal;
out vec4 screen;

void main() {
    float edge = 1.0 - abs(dot(normalize(normal), normalize(position)));
    screen = vec4(mix(vec3(0.2, 0.55, 0.95), vec3(0.85, 0.95, 1.0), edge),
                  opacity.x * (0.45 + 0.5 * edge));
}
