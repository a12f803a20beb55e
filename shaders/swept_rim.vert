#version 330

#pragma include "include/swept_vertex.glsl"

void main() {
    hand_on(p3d_Vertex.xyz, p3d_Vertex.xyz, vec3(0.0));
}
