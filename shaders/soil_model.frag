#version 330

#define RUTS
#pragma include "include/model.glsl"

uniform sampler2D noise;

#pragma include "include/ruts.glsl"

void main() {
    Spot spot = spot_seen(position, facing());
    screen = model_colour(spot.normal, spot.tone, spot.sky, vec4(0.0));
}
