// The light that leaves a material of an imported model.

#pragma include "light.glsl"

// `base` is the linear colour and alpha, and `finish` the metal and roughness. `glow` is its own
// light, with a negative alpha if it is clear. `sky` is the share of the sky that reaches it.
vec4 material_colour(vec3 position, vec3 n, vec4 base, vec2 finish, vec4 glow, float sky) {
    vec3 to_eye = eye - position;
    float range = length(to_eye);
    to_eye /= range;
    float metal = finish.x, roughness = finish.y;
    float sun = sunlit(position, n);
    vec3 mirrored = surroundings(reflect(-to_eye, n), roughness) * sky;
    vec3 highlight = SUNLIGHT * sun * glint(n, to_eye, max(roughness, 0.2));

    // Rough metal scatters light much as paint does.
    vec3 light = base.rgb * mix(diffuse_light(n, sun, sky), mirrored + 0.2 * highlight,
                              metal * (1.0 - 0.7 * roughness));
    float gloss = (1.0 - roughness) * (1.0 - roughness);
    float mirror = (0.05 + 0.7 * grazing(n, to_eye)) * gloss;
    float cover = glow.a < 0.0 ? mix(base.a, 1.0, mirror) : 1.0;  // glass reflects however clear it is
    light = mix(light, mirrored, mirror / cover) + glow.rgb + 0.04 * gloss * highlight / cover;
    return vec4(to_screen(hazed(light, range)).rgb, cover);
}
