#version 330

// The panels and overlays: Dear ImGui's triangles, in pixels from the top left.

uniform vec2 display_size;

in vec4 p3d_Vertex;
in vec2 p3d_MultiTexCoord0;
in vec4 p3d_Color;

out vec2 uv;
out vec4 tint;

void main() {
    vec2 share = p3d_Vertex.xy / display_size;
    gl_Position = vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
    uv = p3d_MultiTexCoord0;
    tint = p3d_Color;
}
