#version 330

#pragma include "include/finish.glsl"

in vec3 position;
in vec3 normal;
flat in vec3 colour;
flat in vec4 surface;  // share of paint, metal, roughness, glow
out vec4 screen;

void main() {
    screen = finish_colour(position, normalize(normal), colour, surface);
}
