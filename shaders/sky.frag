#version 330

#pragma include "include/air.glsl"

uniform sampler2D noise;

in vec3 ray;
out vec4 screen;

void main() {
    vec3 direction = normalize(ray);
    vec3 colour = sky_colour(direction);
    float apart = 1.0 - dot(direction, sun_direction);
    colour += SUNLIGHT * (8.0 * (1.0 - smoothstep(1e-4, 3e-4, apart)) + 0.001 / (apart + 0.001));

    vec2 overhead = direction.xy / (max(direction.z, 0.0) + 0.16) * 0.11;
    float density = texture(noise, overhead).a;
#if QUALITY == 0
    float sunward = density;
#else
    density += 0.07 * (texture(noise, overhead * 4.7).a - 0.5);
    float sunward = texture(noise, overhead + sun_direction.xy * 0.008 - direction.xy * 0.006).a;
#endif
    vec3 cloud = mix(vec3(1.7, 1.64, 1.56), vec3(0.62, 0.68, 0.82), smoothstep(0.55, 0.85, sunward));
    float cover = smoothstep(0.55, 0.7, density) * smoothstep(0.01, 0.16, direction.z);
    screen = to_screen(mix(colour, cloud, cover * 0.92));
}
