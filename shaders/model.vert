#version 330

#pragma include "include/model_vertex.glsl"

void main() {
    hand_on(p3d_Vertex.xyz, p3d_Normal);
}
