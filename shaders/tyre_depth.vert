#version 330

#pragma include "include/tyre_deformation.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;

void main() {
    vec3 point = tyre_deformed(tyre_spun(p3d_Vertex.xyz, tyre_strain.w));
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0);
}
