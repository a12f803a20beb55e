// The colour of a fragment of an imported model.

#pragma include "material.glsl"

uniform sampler2D p3d_Texture0;

in vec3 position;
in vec3 normal;
in vec4 base;     // linear colour, and alpha
in vec4 surface;  // u, v, metal, roughness
in vec4 glow;     // its own light; and the alpha below which it is a hole, negative if it is clear
out vec4 screen;

vec3 facing() {
    return normalize(gl_FrontFacing ? normal : -normal);
}

// `wear` multiplies its colour, and `sky` is the share of the sky that reaches it. `coat` is the
// colour and cover of dirt.
vec4 model_colour(vec3 n, float wear, float sky, vec4 coat) {
    vec4 texel = texture(p3d_Texture0, surface.xy);
    float alpha = base.a * texel.a;
    if (alpha < abs(glow.a)) discard;
    vec3 colour = base.rgb * pow(texel.rgb, vec3(2.2)) * wear;
    vec4 seen = mix(vec4(colour, alpha), vec4(coat.rgb, 1.0), coat.a);
    return material_colour(position, n, seen, mix(surface.zw, vec2(0.0, 0.85), coat.a), glow, sky);
}
