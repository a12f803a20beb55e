#version 330

#pragma include "include/model.glsl"
#pragma include "include/dirt.glsl"

in vec3 moulded;

void main() {
    screen = model_colour(facing(), 1.0, 1.0, dirt_at(moulded));
}
