#version 330

#pragma include "include/finish.glsl"
#pragma include "include/dirt.glsl"

in vec3 position;
in vec3 normal;
in vec3 moulded;
flat in vec3 colour;
flat in vec4 surface;  // share of paint, metal, roughness, glow
out vec4 screen;

void main() {
    vec4 coat = dirt_at(moulded);
    screen = finish_colour(position, normalize(normal), mix(colour, coat.rgb, coat.a), dulled(surface, coat.a));
}
