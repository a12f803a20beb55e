#version 330

// A windscreen, or a body that is seen through: faint face-on, and stronger towards its outline.

#pragma include "include/light.glsl"

uniform vec4 clear_colour;  // linear, and the opacity face-on

in vec3 position;
in vec3 normal;
out vec4 screen;

void main() {
    vec3 n = normalize(normal), to_eye = normalize(eye - position);
    float edge = grazing(n, to_eye);
    vec3 light = clear_colour.rgb * diffuse_light(n, 1.0, 1.0);
    light = mix(light, surroundings(reflect(-to_eye, n), 0.05), 0.15 + 0.4 * edge);
    screen = vec4(to_screen(light).rgb, clear_colour.a + 0.45 * edge);
}
