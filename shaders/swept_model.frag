#version 330

#pragma include "include/material.glsl"
#pragma include "include/swept.glsl"

out vec4 screen;

void main() {
    SweptLook look = swept();
    screen = material_colour(position, look.normal, vec4(look.colour, 1.0),
                             vec2(look.metal, look.roughness), vec4(0.0), 1.0);
    screen.a = wheel_motion.y;
}
