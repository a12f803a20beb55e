#version 330

#pragma include "include/model.glsl"

uniform sampler2D noise;

void main() {
    // A faint grain, without which a flat colour gives no sense of speed.
    vec4 fine = texture(noise, (position.xy + position.z * vec2(0.8, 0.6)) * 0.55);
    screen = model_colour(facing(), 0.76 + 0.3 * fine.r + 0.18 * fine.g, open_sky(position), vec4(0.0));
}
