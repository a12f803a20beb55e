#version 330

#pragma include "include/swept_vertex.glsl"
#pragma include "include/tyre_deformation.glsl"

void main() {
    vec3 point = p3d_Vertex.xyz, facing = p3d_Normal;
    deform_tyre(point, facing);
    hand_on(tyre_spun(p3d_Vertex.xyz, tyre_strain.w), point,
            facing - tyre_spun(p3d_Normal, tyre_strain.w));
}
