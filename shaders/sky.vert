#version 330

uniform mat4 p3d_ProjectionMatrixInverse;
uniform mat4 p3d_ViewMatrixInverse;

in vec4 p3d_Vertex;  // xy: a corner in clip space
out vec3 ray;

void main() {
    gl_Position = vec4(p3d_Vertex.xy, 1.0, 1.0);
    ray = mat3(p3d_ViewMatrixInverse) * (p3d_ProjectionMatrixInverse * gl_Position).xyz;
}
