// The light that leaves an imported model.

#pragma include "light.glsl"

uniform sampler2D p3d_Texture0;

in vec3 position;
in vec3 normal;
in vec4 base;     // linear colour, and alpha
in vec4 surface;  // u, v, metal, roughness
in vec4 glow;     // its own light; and the alpha below which it is a hole, negative if it is clear
out vec4 screen;

// `wear` multiplies its colour, and `sky` is the share of the sky that reaches it.
vec4 model_colour(float wear, float sky) {
    vec4 texel = texture(p3d_Texture0, surface.xy);
    float alpha = base.a * texel.a;
    if (alpha < abs(glow.a)) discard;
    vec3 colour = base.rgb * pow(texel.rgb, vec3(2.2)) * wear;
    vec3 to_eye = eye - position;
    float range = length(to_eye);
    to_eye /= range;
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float metal = surface.z, roughness = surface.w;
    float sun = sunlit(position, n);
    vec3 mirrored = surroundings(reflect(-to_eye, n), roughness) * sky;
    vec3 highlight = SUNLIGHT * sun * glint(n, to_eye, max(roughness, 0.2));

    // Rough metal scatters light much as paint does.
    vec3 light = colour * mix(diffuse_light(n, sun, sky), mirrored + 0.2 * highlight,
                              metal * (1.0 - 0.7 * roughness));
    float gloss = (1.0 - roughness) * (1.0 - roughness);
    float mirror = (0.05 + 0.7 * grazing(n, to_eye)) * gloss;
    float cover = glow.a < 0.0 ? mix(alpha, 1.0, mirror) : 1.0;  // glass reflects however clear it is
    light = mix(light, mirrored, mirror / cover) + glow.rgb + 0.04 * gloss * highlight / cover;
    return vec4(to_screen(hazed(light, range)).rgb, cover);
}
