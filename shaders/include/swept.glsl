// The blurred look of a wheel's swept solid. game/render/blur/swept.py bakes it.

#pragma include "smear.glsl"

uniform sampler2DArray swept_look;

in vec3 position;
in vec3 moulded;  // x and z on the round wheel, which does not spin; y is the row of the look
in vec3 outwards;
in vec3 axle;
in vec3 bending;  // what deformation adds to the normal

struct SweptLook {
    vec3 colour;  // linear, without the paint
    float paint;  // share
    float metal;
    float roughness;
    vec3 normal;
};

SweptLook swept() {
    vec2 place = vec2((atan(moulded.x, moulded.z) - wheel_motion.z) / TURN, moulded.y);
    vec2 pixel = vec2(0.5 * length(fwidth(moulded.xz)) / (TURN * length(moulded.xz) + 1e-6),
                      0.7 * fwidth(moulded.y));
    float arc = wheel_motion.x / TURN;
    vec4 colour = max(smeared(swept_look, 0.0, place, arc, pixel), 0.0);
    float weight = 0.02 + 0.3 * dot(colour, vec4(1.0));
    vec4 finish = smeared(swept_look, 1.0, place, arc, pixel) / weight;
    vec3 facing = normalize(finish.z * normalize(outwards + 1e-9) + finish.w * axle + 1e-6);
    return SweptLook(colour.rgb, colour.a, clamp(finish.x, 0.0, 1.0), clamp(finish.y, 0.0, 1.0),
                     normalize(facing + bending));
}
