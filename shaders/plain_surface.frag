#version 330

#define PLAIN
#pragma include "include/surface.glsl"

void main() {
    screen = surface_colour();
}
