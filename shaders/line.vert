#version 330

// A painted line, widened by a pixel on each side. line.frag fades it by as much, so that a thin
// line is faint in the distance and does not break into crawling dashes.

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec3 eye;
uniform vec4 pixel_angle;  // x: rad

in vec4 p3d_Vertex;  // in the world
in vec3 p3d_Normal;
in vec4 tint;
in vec4 span;  // from the middle of the line to this edge, and its side: -1 or 1

out vec3 position;
out vec3 normal;
out vec3 pattern_position;
out vec3 pattern_normal;
out vec3 colour;
out float across;

const float MOST_GROWTH = 8.0;  // m

void main() {
    vec3 to_eye = eye - p3d_Vertex.xyz;
    float half_width = length(span.xyz), height = abs(dot(to_eye, p3d_Normal)) + 1e-3;
    float slant = length(vec2(dot(to_eye, span.xyz) / half_width, height)) / height;
    float growth = min(pixel_angle.x * length(to_eye) * slant, MOST_GROWTH) / half_width;
    position = pattern_position = p3d_Vertex.xyz + span.xyz * growth;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(position, 1.0);
    normal = pattern_normal = p3d_Normal;
    colour = tint.rgb;
    across = span.w * (1.0 + growth);
}
