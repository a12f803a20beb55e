// The colour of a fragment of an imported model.

#pragma include "material.glsl"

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
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    return material_colour(position, n, vec4(colour, alpha), surface.zw, glow, sky);
}
