#version 330

#define PLAIN
#pragma include "include/surface.glsl"

in float across;  // -1 and 1 at the edges of the paint

void main() {
    float pixel = fwidth(across) + 1e-4;
    float cover = clamp(across + 0.5 * pixel, -1.0, 1.0) - clamp(across - 0.5 * pixel, -1.0, 1.0);
    screen = vec4(surface_colour().rgb, cover / pixel);
}
