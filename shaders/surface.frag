#version 330

#pragma include "include/surface.glsl"

void main() {
    screen = surface_colour();
}
