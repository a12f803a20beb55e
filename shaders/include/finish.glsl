// The light that leaves a finish of a generated vehicle.

#pragma include "light.glsl"

// `surface` is the share of paint, the metal, the roughness and the glow.
vec4 finish_colour(vec3 position, vec3 n, vec3 colour, vec4 surface) {
    vec3 to_eye = eye - position;
    float range = length(to_eye);
    to_eye /= range;
    vec3 mirrored = reflect(-to_eye, n);
    float metal = surface.y, roughness = surface.z;
    float sun = sunlit(position, n);

    vec3 light = colour * (1.0 - metal) * diffuse_light(n, sun, 1.0);
    light += colour * metal * (surroundings(mirrored, roughness) + 0.15 * skylight(n)
                               + SUNLIGHT * sun * (0.03 + 0.5 * glint(n, to_eye, max(roughness, 0.4))));

    // Paint has a clear coat over its rough base; glass and plastic are their own coat.
    float coat = mix(roughness, 0.06, surface.x);
    float fresnel = (0.05 + 0.7 * grazing(n, to_eye)) * (1.0 - coat) * (1.0 - coat);
    light = mix(light, surroundings(mirrored, coat), fresnel);
    light += SUNLIGHT * sun * min(0.04 * (1.0 - coat) * glint(n, to_eye, max(coat, 0.1)), 3.0);

    return to_screen(hazed(light + colour * surface.w, range));
}
