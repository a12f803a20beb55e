#version 330

#pragma include "include/light.glsl"

uniform sampler2D pattern;
uniform sampler2D noise;
uniform vec4 ink;  // linear colour, and the depth of the pattern's black in m
uniform vec2 cut;  // the share of the pattern that does not repeat, and its length in m
uniform vec4 now;  // s: the frame lies between two ticks, and a mark must not outrun its tyre

in vec3 position;
in vec3 normal;
in vec4 across;  // unit, and the width in m
in vec4 mark;    // place in the pattern, strength, smear
in float laid_at;
out vec4 screen;

vec4 printed(vec2 place, vec4 steps) {
    place.y = place.y < 1.0 ? place.y : cut.x + mod(place.y - cut.x, 1.0 - cut.x);
    return textureGrad(pattern, place, steps.xy, steps.zw);
}

void main() {
    vec4 steps = vec4(dFdx(mark.xy), dFdy(mark.xy)) * 0.6;
    vec4 grit = texture(noise, position.xy * 0.9);
    if (laid_at > now.x + 0.002) discard;

    vec2 place = mark.xy;
    vec4 here = printed(place, steps);
    vec3 n = normalize(normal);
    vec3 tilted = n;
    if (ink.a > 0.0) {
        const float RUN = 0.008;  // m
        // A sliding tread drags its print out into streaks.
        float streak = textureGrad(noise, vec2(mark.x * 0.11, mark.y * cut.y * 0.03),
                                   steps.xy * 0.11, steps.zw * 0.11).g;
        vec2 rise = vec2(printed(place + vec2(RUN / across.w, 0.0), steps).g,
                         printed(place + vec2(0.0, RUN / cut.y), steps).g) - here.g;
        float inside = smoothstep(0.08, 0.22, min(mark.x, 1.0 - mark.x)) * mark.w;
        rise = mix(rise, vec2((streak - 0.5) * 0.25, 0.0), inside) * ink.a / RUN;
        here.rgb = mix(here.rgb, vec3(0.3 + 0.65 * streak), inside);
        tilted = normalize(n - across.xyz * rise.x - cross(across.xyz, n) * rise.y);
    }
    float edge = smoothstep(0.0, 0.06, min(mark.x, 1.0 - mark.x));
    float cover = here.a * edge * mark.z * (1.0 + (0.5 - grit.r) * (1.6 - 1.2 * mark.z));

    vec3 albedo = ink.rgb * here.rgb * (0.8 + 0.4 * grit.r);
    vec3 light = albedo * diffuse_light(tilted, sunlit(position, n), open_sky(position));
    screen = vec4(to_screen(hazed(light, distance(eye, position))).rgb, clamp(cover, 0.0, 1.0));
}
