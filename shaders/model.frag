#version 330

#pragma include "include/light.glsl"

uniform sampler2D p3d_Texture0;

in vec3 position;
in vec3 normal;
in vec4 base;     // linear colour, and the alpha below which a texel is a hole
in vec4 surface;  // u, v, metal, roughness
out vec4 screen;

void main() {
    vec4 texel = texture(p3d_Texture0, surface.xy);
    if (texel.a < base.a) discard;
    vec3 colour = base.rgb * pow(texel.rgb, vec3(2.2));
    vec3 to_eye = eye - position;
    float range = length(to_eye);
    to_eye /= range;
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float metal = surface.z, roughness = surface.w;
    float sun = sunlit(position, n);
    vec3 mirrored = surroundings(reflect(-to_eye, n), roughness);
    vec3 highlight = SUNLIGHT * sun * glint(n, to_eye, max(roughness, 0.2));

    // Rough metal scatters light much as paint does.
    vec3 light = colour * mix(diffuse_light(n, sun, 1.0), mirrored + 0.2 * highlight,
                              metal * (1.0 - 0.7 * roughness));
    float gloss = (1.0 - roughness) * (1.0 - roughness);
    light = mix(light, mirrored, (0.05 + 0.7 * grazing(n, to_eye)) * gloss);
    screen = to_screen(hazed(light + 0.04 * gloss * highlight, range));
}
