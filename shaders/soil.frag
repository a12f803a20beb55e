#version 330

#define BLENDED
#define RUTS
#pragma include "include/surface.glsl"

void main() {
    screen = surface_colour();
}
