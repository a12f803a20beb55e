#version 330

#pragma include "include/light.glsl"

uniform sampler2D noise;
uniform vec4 water_clock;  // s, and the driven vehicle's speed in m/s

in vec3 position;
in vec3 colour;  // x: the water's depth in m
in float cover;
out vec4 screen;

const vec3 MURK = vec3(0.035, 0.05, 0.032);
const float CLEARNESS = 0.55;  // m of water that hide two thirds of the bed

vec2 slope_of(vec2 place) {
    const vec2 RUN = vec2(0.008, 0.0);
    return vec2(texture(noise, place + RUN).a, texture(noise, place + RUN.yx).a) - texture(noise, place).a;
}

void main() {
    float depth = max(colour.x, 0.0), time = water_clock.x;
    vec3 to_eye = eye - position;
    float range = length(to_eye);
    to_eye /= range;
    vec2 slope = slope_of(position.xy * 0.05 + time * vec2(0.012, 0.004))
               + slope_of(position.yx * 0.083 - time * vec2(0.007, 0.016));
    slope *= mix(0.22, 0.55, smoothstep(0.0, 0.2, depth));

    // Rings and foam round the driven vehicle's wheels.
    vec3 local = vec4(position, 1.0) * mat3x4(to_viewer[0], to_viewer[1], to_viewer[2]);
    float foam = 0.0, stir = smoothstep(0.2, 2.5, water_clock.y);
    if (length(local.xy) < viewer_shape[0].x + 4.0) {
        for (int i = 1; i < 7; i++) {
            vec3 away = local - viewer_shape[i].xyz;
            float gap = length(away.xy * vec2(0.6, 1.0)), radius = viewer_shape[i].w;
            float wet = (1.0 - smoothstep(1.0, 1.3, abs(away.z) / (radius + 1e-4))) * stir;
            float near = wet * (1.0 - smoothstep(0.0, 0.4 + 7.0 * min(depth, 0.25), gap));
            vec2 outwards = (away.x * to_viewer[0].xy + away.y * to_viewer[1].xy) / (gap + 0.01);
            slope += outwards * 0.16 * near * sin(15.0 * gap - 9.0 * time);
            foam = max(foam, near * near);
        }
    }
    vec4 rag = texture(noise, position.xy * 0.11);
    foam = smoothstep(0.45, 1.1, foam + 1.6 * (rag.g - 0.5) * min(4.0 * foam, 1.0));

    vec3 n = normalize(vec3(-slope, 1.0));
    float sun = sunlit(position, vec3(0.0, 0.0, 1.0)), sky = open_sky(position);
    vec3 daylight = diffuse_light(vec3(0.0, 0.0, 1.0), sun, sky);
    vec3 mirrored = reflect(-to_eye, n);
    mirrored.z = abs(mirrored.z);
    float mirror = 0.13 + 0.7 * grazing(n, to_eye);
    float murk = (1.0 - exp(-depth / (CLEARNESS * max(to_eye.z, 0.3)))) * (1.0 - mirror);
    vec3 light = surroundings(mirrored, 0.12) * vec3(0.8, 0.9, 0.85) * sky * mirror + MURK * daylight * murk;
    light += SUNLIGHT * sun * min(0.03 * glint(n, to_eye, 0.16), 2.0);
    float hidden = mix(mirror + murk, 0.9, foam);
    light = mix(light / (mirror + murk), 0.6 * daylight, foam);

    float shore = smoothstep(0.4, 0.6, cover + 6.0 * cover * (1.0 - cover) * (rag.a - 0.5));
    // The screen's colours are blended, in which a faint bright layer counts for more.
    screen = vec4(to_screen(hazed(light, range)).rgb, pow(hidden, 0.8) * shore * smoothstep(0.0, 0.004, depth));
}
