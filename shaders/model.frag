#version 330

#pragma include "include/model.glsl"

void main() {
    screen = model_colour(1.0, 1.0);
}
