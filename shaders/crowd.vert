#version 330

#pragma include "include/layer.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
// For each vehicle: its forward, left and up axes, with its origin in their w; then its paint, and
// the brightness of its tail lamps.
uniform samplerBuffer instances;
uniform vec4 first_instance;
uniform float running_glow;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 tint;    // as in vehicle.vert
in vec4 finish;

out vec3 position;
out vec3 normal;
out vec3 moulded;
flat out vec3 colour;
flat out vec4 surface;

void main() {
    int row = 4 * (int(first_instance.x) + gl_InstanceID);
    vec4 forward = texelFetch(instances, row), left = texelFetch(instances, row + 1);
    vec4 up = texelFetch(instances, row + 2), paint = texelFetch(instances, row + 3);
    mat3 turn = mat3(forward.xyz, left.xyz, up.xyz);
    position = turn * p3d_Vertex.xyz + vec3(forward.w, left.w, up.w);
    normal = turn * p3d_Normal;
    gl_Position = layered(p3d_ModelViewProjectionMatrix * vec4(position, 1.0), tint.a);
    moulded = p3d_Vertex.xyz;
    colour = mix(tint.rgb, paint.rgb, finish.x);
    vec2 lamp = vec2(equal(vec2(finish.w), vec2(1, 2)));
    surface = vec4(finish.xyz, dot(vec2(running_glow, paint.a), lamp));
}
