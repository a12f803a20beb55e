#version 330

#pragma include "include/material.glsl"
#pragma include "include/swept.glsl"
#pragma include "include/dirt.glsl"

out vec4 screen;

void main() {
    SweptLook look = swept();
    vec4 coat = blurred_dirt(moulded.xz);
    screen = material_colour(position, look.normal, vec4(mix(look.colour, coat.rgb, coat.a), 1.0),
                             mix(vec2(look.metal, look.roughness), vec2(0.0, 0.85), coat.a), vec4(0.0), 1.0);
    screen.a = wheel_motion.y;
}
