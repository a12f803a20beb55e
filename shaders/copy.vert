#version 330

in vec4 p3d_Vertex;  // xy: a corner in clip space

void main() {
    gl_Position = vec4(p3d_Vertex.xy, 0.0, 1.0);
}
