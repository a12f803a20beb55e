#version 330

#pragma include "include/tyre_deformation.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 tint;     // linear colour, and the alpha below which a texel is a hole
in vec4 mapping;  // u, v, metal, roughness

out vec3 position;
out vec3 normal;
out vec4 base;
out vec4 surface;

void main() {
    // Not `deform_tyre`, whose tangents fail on the faces of spokes and tread blocks.
    vec3 point = tyre_spun(p3d_Vertex.xyz, tyre_strain.w);
    vec3 facing = tyre_spun(p3d_Normal, tyre_strain.w);
    vec3 along = normalize(cross(facing, abs(facing.y) < 0.7 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    float step = 0.012 * tyre_size.x;
    vec3 moved = tyre_deformed(point);
    facing = normalize(cross(tyre_deformed(point + along * step) - moved,
                             tyre_deformed(point + cross(facing, along) * step) - moved)
                       + facing * 1e-9);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(moved, 1.0);
    position = (p3d_ModelMatrix * vec4(moved, 1.0)).xyz;
    normal = mat3(p3d_ModelMatrix) * facing;
    base = tint;
    surface = mapping;
}
