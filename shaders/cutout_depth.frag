#version 330

uniform sampler2D p3d_Texture0;

in vec4 texel;

void main() {
    if (texture(p3d_Texture0, texel.xy).a * texel.z < texel.w) discard;
}
