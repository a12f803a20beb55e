#version 330

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 tint;

out vec3 position;
out vec3 normal;
out vec3 pattern_position;  // in the model, so that a moving box carries its pattern
out vec3 pattern_normal;
out vec3 colour;
out float cover;  // the share of a blended surface that is this one

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    pattern_position = p3d_Vertex.xyz;
    pattern_normal = p3d_Normal;
    colour = tint.rgb;
    cover = tint.a;
}
