#version 330

// Blurs along edges and not across them, after the simplest form of Lottes's FXAA.

uniform sampler2D picture;

out vec4 screen;

float brightness(vec2 place) {
    return dot(textureLod(picture, place, 0.0).rgb, vec3(0.3, 0.59, 0.11));
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(picture, 0)), here = gl_FragCoord.xy * texel;
    float rising = brightness(here + 0.5 * texel) - brightness(here - 0.5 * texel);
    vec2 other = vec2(0.5, -0.5) * texel;
    float falling = brightness(here + other) - brightness(here - other);
    vec2 along = vec2(falling - rising, falling + rising);
    float contrast = length(along);
    vec2 reach = along * (smoothstep(0.05, 0.16, contrast) * 0.7 / (contrast + 1e-5)) * texel;
    vec3 sum = textureLod(picture, here + reach, 0.0).rgb + textureLod(picture, here - reach, 0.0).rgb;
    screen = vec4(0.5 * sum, 1.0);
}
