#version 330

#define BLENDED
#pragma include "include/surface.glsl"

void main() {
    screen = surface_colour();
}
