#version 330

#pragma include "include/model_vertex.glsl"
#pragma include "include/tyre_deformation.glsl"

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
    hand_on(moved, facing);
}
