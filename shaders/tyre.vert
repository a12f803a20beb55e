#version 330

#pragma include "include/tyre_deformation.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;

out vec3 position;
out vec3 normal;
out vec3 moulded;  // the place on the round tyre, which its pattern keeps
out vec3 outwards;
out float height;  // above the hub, in radii

void main() {
    vec3 point = p3d_Vertex.xyz, facing = p3d_Normal;
    deform_tyre(point, facing);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0);
    position = (p3d_ModelMatrix * vec4(point, 1.0)).xyz;
    normal = mat3(p3d_ModelMatrix) * facing;
    outwards = mat3(p3d_ModelMatrix) * vec3(point.x, 0.0, point.z);
    moulded = p3d_Vertex.xyz;
    height = point.z / tyre_size.x;
}
