#version 330

#pragma include "include/finish.glsl"
#pragma include "include/swept.glsl"

uniform vec3 paint;  // linear

out vec4 screen;

void main() {
    SweptLook look = swept();
    vec4 surface = vec4(look.paint, look.metal, look.roughness, 0.0);
    screen = finish_colour(position, look.normal, look.colour + paint * look.paint, surface);
    screen.a = wheel_motion.y;
}
