#version 330

#pragma include "include/light.glsl"
#pragma include "include/smear.glsl"
#pragma include "include/dirt.glsl"

uniform vec4 tyre_size;  // radius, rim radius, half the width; 1 for a slick
uniform sampler2DArray sidewall_lettering;

in vec3 position;
in vec3 normal;
in vec3 moulded;
in vec3 outwards;
in float height;
out vec4 screen;

const float BLOCKS = 64.0;

// The length from 0 to `x` that lies within `half_width` of a whole number.
float lined(float x, float half_width) {
    float whole = floor(x + 0.5);
    return 2.0 * half_width * whole + clamp(x - whole, -half_width, half_width);
}

// 1 within `half_width` of each whole number, averaged over `blur`.
float lines(float x, float half_width, float blur) {
    float mean = (lined(x + 0.5 * blur, half_width) - lined(x - 0.5 * blur, half_width)) / blur;
    return mix(mean, 2.0 * half_width, smoothstep(0.6, 1.0, blur));  // or a fine pattern strobes
}

void main() {
    float radius = length(moulded.xz);
    float up_wall = (radius - tyre_size.y) / (tyre_size.x - tyre_size.y);
    float across = moulded.y / tyre_size.z;
    float around = atan(moulded.x, moulded.z) / TURN;
    float pixel = length(fwidth(moulded));
    float smear = max(pixel / radius, wheel_motion.x) / TURN;

    float on_tread = smoothstep(0.8, 0.84, up_wall);
    float grooves = lines(across * 2.6 + 0.5, 0.11, 2.6 * pixel / tyre_size.z)
                  * step(abs(across), 0.7);
    float slant = abs(across) < 0.58 ? across * 2.0 : 0.0;
    float sipes = lines(around * BLOCKS + slant, abs(across) < 0.58 ? 0.05 : 0.1, smear * BLOCKS);
    float cut = max(grooves, sipes) * on_tread * (1.0 - tyre_size.w);

    vec2 place = vec2(around * 2.0 * -sign(across), (up_wall - 0.36) / 0.3);  // twice in a turn
    vec2 footprint = 0.6 * pixel * vec2(2.0 / (TURN * radius), 1.0 / (0.3 * (tyre_size.x - tyre_size.y)));
    float letters = 0.0;
    if (abs(place.y - 0.5) < 0.5)
        letters = max(smeared(sidewall_lettering, 0.0, place, 2.0 * wheel_motion.x / TURN, footprint).r, 0.0);
    float ribs = lines(up_wall * 2.0 - 0.48, 0.02, 2.0 * pixel / (tyre_size.x - tyre_size.y));
    float shade = mix(0.018 + 0.014 * ribs + 0.3 * letters, 0.04, on_tread) * (1.0 - 0.85 * cut);

    // Dirt packs the grooves first.
    vec4 coat = mix(dirt_at(moulded), blurred_dirt(moulded.xz), smoothstep(0.03, 0.2, wheel_motion.x));
    coat.a = max(0.9 * coat.a, cut * smoothstep(0.0, 0.25, dirt[0].a));
    vec3 albedo = mix(shade * vec3(0.95, 1.0, 1.1), coat.rgb * (1.0 - 0.4 * cut), coat.a);
    float bare = (1.0 - cut) * (1.0 - coat.a);

    vec3 to_eye = eye - position;
    float range = length(to_eye);
    to_eye /= range;
    vec3 n = normalize(normal);
    float sun = sunlit(position, n);
    float in_arch = smoothstep(-0.3, 0.7, height) * max(dot(n, normalize(outwards)), 0.0);
    float sky = 1.0 - 0.85 * in_arch;
    float roughness = mix(0.48, 0.7, on_tread);
    vec3 light = albedo * diffuse_light(n, sun, sky);
    light += surroundings(reflect(-to_eye, n), roughness) * (0.018 + 0.08 * grazing(n, to_eye))
           * sky * bare;
    light += sun * 0.026 * glint(n, to_eye, roughness) * bare;
    screen = to_screen(hazed(light, range));
}
