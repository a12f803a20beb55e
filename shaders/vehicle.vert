#version 330

#pragma include "include/layer.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform vec3 paint;  // linear
uniform vec4 lamps;  // brightness of: running, tail and brake, reversing

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 tint;    // linear colour, and the layer of a patch
in vec4 finish;  // share of paint, metal, roughness, lamp (0: none)

out vec3 position;
out vec3 normal;
out vec3 moulded;  // the place on the part, which its dirt keeps
flat out vec3 colour;
flat out vec4 surface;  // share of paint, metal, roughness, glow

void main() {
    gl_Position = layered(p3d_ModelViewProjectionMatrix * p3d_Vertex, tint.a);
    position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    moulded = p3d_Vertex.xyz;
    colour = mix(tint.rgb, paint, finish.x);
    surface = vec4(finish.xyz, dot(lamps.xyz, vec3(equal(vec3(finish.w), vec3(1, 2, 3)))));
}
