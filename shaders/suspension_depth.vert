#version 330

#pragma include "include/suspension.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;

void main() {
    vec3 swing;
    gl_Position = p3d_ModelViewProjectionMatrix * moved_vertex(swing);
}
