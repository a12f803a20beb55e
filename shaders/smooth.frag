#version 330

// Blurs along edges and not across them, after the simplest form of Lottes's FXAA.

uniform sampler2D picture;

out vec4 screen;

float brightness(ivec2 pixel) {
    vec2 red_green = texelFetch(picture, clamp(pixel, ivec2(0), textureSize(picture, 0) - 1), 0).rg;
    return dot(red_green, vec2(0.35, 0.65));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float here = brightness(pixel);
    vec2 after = vec2(brightness(pixel + ivec2(1, 0)), brightness(pixel + ivec2(0, 1))) - here;
    vec2 before = here - vec2(brightness(pixel - ivec2(1, 0)), brightness(pixel - ivec2(0, 1)));
    vec2 across = dot(after, before) < 0.0 ? after - before : after + before;  // a thin line, an edge
    vec2 along = vec2(across.y, -across.x);
    float contrast = length(along);
    vec2 reach = along * smoothstep(0.08, 0.2, contrast) * 0.7 / (contrast + 1e-5);
    vec2 texel = 1.0 / vec2(textureSize(picture, 0));
    screen = vec4(0.5 * (textureLod(picture, (gl_FragCoord.xy + reach) * texel, 0.0).rgb
                       + textureLod(picture, (gl_FragCoord.xy - reach) * texel, 0.0).rgb), 1.0);
}
