#version 330

#pragma include "include/finish.glsl"
#pragma include "include/swept.glsl"
#pragma include "include/dirt.glsl"

uniform vec3 paint;  // linear

out vec4 screen;

void main() {
    SweptLook look = swept();
    vec4 surface = vec4(look.paint, look.metal, look.roughness, 0.0);
    vec4 coat = blurred_dirt(moulded.xz);
    vec3 colour = mix(look.colour + paint * look.paint, coat.rgb, coat.a);
    screen = finish_colour(position, look.normal, colour, dulled(surface, coat.a));
    screen.a = wheel_motion.y;
}
