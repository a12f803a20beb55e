#version 330

uniform mat4 p3d_ViewProjectionMatrix;
uniform vec3 eye;
uniform samplerBuffer carriers;  // three for each body: an axis, and one part of its position
uniform vec4 progress;           // the ring's next slot, its size, and the slots that fade

in vec4 p3d_Vertex;  // in the frame of the body that it lies on
in vec3 p3d_Normal;
in vec4 span;    // unit across the strip, and its width in m
in vec4 print;   // place in the texture, strength, smear
in vec4 record;  // slot in the ring, body row, time in s, and 1 at the newer end

out vec3 position;
out vec3 normal;
out vec4 across;
out vec4 mark;
out float laid_at;

void main() {
    position = p3d_Vertex.xyz;
    normal = p3d_Normal;
    across = span;
    int row = 3 * int(record.y);
    if (row > 0) {
        vec4 x = texelFetch(carriers, row), y = texelFetch(carriers, row + 1);
        vec4 z = texelFetch(carriers, row + 2);
        mat3 axes = mat3(x.xyz, y.xyz, z.xyz);
        position = axes * position + vec3(x.w, y.w, z.w);
        normal = axes * normal;
        across.xyz = axes * span.xyz;
    }
    // Slots until this one is written over; its older end has one fewer.
    float left = mod(record.x - progress.x + 0.5, progress.y) - 0.5 + record.w;
    mark = print * vec4(1.0, 1.0, min(left / progress.z, 1.0), 1.0);
    laid_at = record.z;

    // Sliding along the line of sight changes only depth, so it wins at any range and slope.
    vec3 to_eye = eye - position;
    float range = length(to_eye);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position + to_eye * (0.015 / range + 0.002), 1.0);
}
