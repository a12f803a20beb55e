#version 330

uniform mat4 p3d_ViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform vec3 eye;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 place;  // m from the middle of the scratch, along the slide and twice across it;
                // and 1 where the face lies along the slide

out vec3 position;
out vec3 normal;
out vec4 in_scratch;

void main() {
    position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    in_scratch = place;
    // It is cut from the fine body, and must also lie over the coarse one.
    gl_Position = p3d_ViewProjectionMatrix * vec4(position + normalize(eye - position) * 0.02, 1.0);
}
