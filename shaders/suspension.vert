#version 330

#pragma include "include/suspension.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;

in vec3 p3d_Normal;
in vec4 tint;  // as in vehicle.vert
in vec4 finish;

out vec3 position;
out vec3 normal;
flat out vec3 colour;
flat out vec4 surface;

void main() {
    vec3 swing;
    vec4 vertex = moved_vertex(swing);
    gl_Position = p3d_ModelViewProjectionMatrix * vertex;
    position = (p3d_ModelMatrix * vertex).xyz;
    normal = mat3(p3d_ModelMatrix) * swung(swing, p3d_Normal);
    colour = tint.rgb;
    surface = finish;
}
