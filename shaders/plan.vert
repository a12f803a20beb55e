#version 330

// The level from above, for its map.

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform float is_water;  // then the tint holds its depth, in metres

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 tint;

out vec4 colour;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    // Slopes are lit from the top left, as on any relief map.
    float light = 1.0 + 1.5 * (p3d_Normal.y - p3d_Normal.x);
    colour = vec4(tint.rgb * clamp(light, 0.35, 1.8), tint.a);
    if (is_water > 0.5)
        colour = vec4(0.06, 0.2, 0.42, tint.r > 0.0 ? 0.8 * tint.a : 0.0);
}
