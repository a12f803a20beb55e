#version 330

uniform sampler2D p3d_Texture0;

in vec2 uv;
in vec4 tint;

out vec4 colour;

void main() {
    colour = tint * texture(p3d_Texture0, uv).bgra;  // Panda3D takes ImGui's RGBA bytes as BGRA
}
