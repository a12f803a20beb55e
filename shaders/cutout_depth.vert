#version 330

uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec4 tint;  // these three as in include/model_vertex.glsl
in vec4 mapping;
in vec4 holes;

out vec4 texel;  // u, v, what its alpha is multiplied by, and the least that is solid

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    texel = vec4(mapping.xy, tint.a, holes.x);
}
