#version 330

#pragma include "include/light.glsl"

uniform sampler2D noise;  // r: grit, g: mottling, b: cracks, a: broad patches
uniform vec4 grain;       // tiles a metre, strength, strength of cracks, gloss
uniform vec4 patches;     // the colour that patches multiply by, and tiles a metre
uniform vec4 joints;      // joints a metre in two directions, half their width in m, darkness

in vec3 position;
in vec3 normal;
in vec3 pattern_position;
in vec3 pattern_normal;
in vec3 colour;
out vec4 screen;

// Joints between slabs or planks, which fade as they grow thinner than a pixel.
float joint_cover(vec2 place) {
    vec2 pixel = fwidth(place) + 1e-5;
    vec2 away = (0.5 - abs(fract(place * joints.xy) - 0.5)) / max(joints.xy, 1e-5);
    vec2 cover = clamp((joints.z - away) / pixel + 0.5, 0.0, 1.0) * min(2.0 * joints.z / pixel, 1.0);
    cover *= step(1e-5, joints.xy);
    return max(cover.x, cover.y);
}

void main() {
    vec3 facing = abs(pattern_normal);
    vec2 place = facing.z > 0.6 ? pattern_position.xy
               : facing.x > facing.y ? pattern_position.yz : pattern_position.xz;
    // Scales and angles with no common multiple, so that no repeat shows.
    vec4 fine = texture(noise, place * grain.x);
    vec4 broad = texture(noise, mat2(0.8, 0.6, -0.6, 0.8) * place * patches.a);
    float patchy = 0.65 * broad.a + 0.35 * broad.g;
#if QUALITY > 0
    vec4 middle = texture(noise, mat2(0.28, 0.96, -0.96, 0.28) * place * patches.a * 7.3);
    patchy += 0.3 * (middle.g - 0.5) + 0.2 * (middle.r - 0.5);
    float crack = grain.z * middle.b * smoothstep(0.5, 0.65, broad.a);
#else
    float crack = 0.0;
#endif
    vec3 albedo = colour * mix(vec3(1.0), patches.rgb, clamp((patchy - 0.5) * 3.0 + 0.5, -0.8, 1.2));
    albedo *= 1.0 + grain.y * (2.0 * fine.r + 0.8 * fine.g + broad.r * 0.6 - 1.7);
    albedo *= (1.0 - joints.w * joint_cover(place)) * (1.0 - 0.7 * crack);

    vec3 to_eye = eye - position;
    float range = length(to_eye);
    to_eye /= range;
    vec3 n = normalize(normal);
    float sun = sunlit(position, n);
    float sky = open_sky(position);
    vec3 light = albedo * diffuse_light(n, sun, sky);
    if (grain.w > 0.0) {
        float roughness = 0.75 - 0.65 * grain.w;
        float mirror = grain.w * (0.08 + 0.6 * grain.w * grazing(n, to_eye));
        light += surroundings(reflect(-to_eye, n), roughness) * mirror * sky;
        light += SUNLIGHT * sun * glint(n, to_eye, roughness) * 0.06 * fine.r;
    }
    screen = to_screen(hazed(light, range));
}
