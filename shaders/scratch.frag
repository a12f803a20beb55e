#version 330

#pragma include "include/light.glsl"

uniform sampler2D noise;
uniform vec4 wear;  // 0 to 1, the reach along the slide and across it in m, and a seed

in vec3 position;
in vec3 normal;
in vec4 in_scratch;
out vec4 screen;

const vec3 PRIMER = vec3(0.3, 0.3, 0.29), STEEL = vec3(0.62, 0.63, 0.66);

void main() {
    // Noise drawn out along the slide; two slanted cuts through it leave lines on any face.
    vec3 at = in_scratch.xyz;
    vec4 one = texture(noise, vec2(at.x * 0.012, (at.y + 0.6 * at.z) * 0.9) + wear.w);
    vec4 two = texture(noise, vec2(at.x * 0.03, (at.z - 0.6 * at.y) * 0.7) - wear.w);
    float lines = 0.4 * (one.r + two.r) + 0.3 * (one.g + two.g) - 0.7;

    float near = 1.0 - smoothstep(0.0, 1.0, length(at / wear.yzz));
    near *= smoothstep(0.35, 0.9, in_scratch.w);
    float bite = lines + near * (0.2 + 0.24 * wear.x) - 0.3;
    float cover = smoothstep(0.0, 0.05, bite) * smoothstep(0.0, 0.15, near) * min(12.0 * wear.x, 0.9);

    vec3 n = normalize(normal), to_eye = normalize(eye - position);
    float sun = sunlit(position, n), bare = smoothstep(0.05, 0.16, bite);
    vec3 light = mix(PRIMER, STEEL, bare) * (0.55 + 0.9 * two.r) * 0.5 * diffuse_light(n, sun, 1.0);
    light += SUNLIGHT * STEEL * sun * bare * 0.3 * glint(n, to_eye, 0.55);
    screen = vec4(to_screen(hazed(light, distance(eye, position))).rgb, cover);
}
