#version 330

// The level's solid triangles in flat colours, for the debug overlays.

uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 tint;

out vec4 shaded;

const float TOWARD_THE_EYE = 0.997;  // keeps its place on screen, and wins the depth test

void main() {
    vec4 seen = p3d_ModelViewMatrix * p3d_Vertex;
    gl_Position = p3d_ProjectionMatrix * vec4(seen.xyz * TOWARD_THE_EYE, 1.0);
    float light = 0.65 + 0.35 * dot(p3d_Normal, vec3(-0.36, 0.48, 0.8));
    shaded = vec4(tint.rgb * light, 0.8);
}
