#version 330

// The level from above, for its map.

uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 tint;

out vec3 colour;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    // Slopes are lit from the top left, as on any relief map.
    float light = 1.0 + 1.5 * (p3d_Normal.y - p3d_Normal.x);
    colour = tint.rgb * clamp(light, 0.35, 1.8);
}
