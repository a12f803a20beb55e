#version 330

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelViewMatrix;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;

out vec3 position;  // from the camera
out vec3 normal;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    position = (p3d_ModelViewMatrix * p3d_Vertex).xyz;
    normal = mat3(p3d_ModelViewMatrix) * p3d_Normal;
}
