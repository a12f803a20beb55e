#version 330

#pragma include "include/light.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform samplerBuffer tufts;  // each one's place, and a random share
uniform sampler2D noise;
uniform vec4 grass;    // linear colour, and the range in m at which the last tuft has gone
uniform vec4 patches;  // as in surface.glsl

in vec4 p3d_Vertex;  // on a tuft 1 high
in vec3 p3d_Normal;

centroid out vec3 shade;

void main() {
    vec4 tuft = texelFetch(tufts, gl_InstanceID);
    vec3 random = fract(tuft.w * vec3(17.0, 131.0, 977.0));
    float range = distance(eye, tuft.xyz);
    float clump = smoothstep(0.36, 0.62, textureLod(noise, tuft.xy * 0.017, 1.0).a);
    float size = mix(0.2, 0.5, clump) * mix(0.6, 1.4, random.x);
    size *= 1.0 - smoothstep(0.7, 1.0, range / (grass.w * mix(0.45, 1.0, tuft.w)));

    // It bends under the driven vehicle, so as not to stand through its floor.
    vec3 local = vec4(tuft.xyz, 1.0) * mat3x4(to_viewer[0], to_viewer[1], to_viewer[2]);
    float outside = length(max(abs(local.xy) - viewer_shape[0].xy, 0.0));
    float upright = mix(0.3, 1.0, smoothstep(0.0, 0.3, outside));

    float breadth = max(1.0, range / 14.0);  // far tufts are fewer, and stand for several
    float turn = 6.2832 * random.y;
    mat2 turned = mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    vec3 point = tuft.xyz + size * vec3(turned * p3d_Vertex.xy * breadth, p3d_Vertex.z * upright);
    gl_Position = p3d_ViewProjectionMatrix * vec4(point, 1.0);

    vec4 broad = textureLod(noise, mat2(0.8, 0.6, -0.6, 0.8) * tuft.xy * patches.a, 0.0);
    float patchy = clamp((0.65 * broad.a + 0.35 * broad.g - 0.5) * 3.0 + 0.5, -0.8, 1.2);
    vec3 albedo = grass.rgb * mix(vec3(1.0), patches.rgb, patchy);
    vec3 tip = mix(vec3(1.1, 1.35, 0.9), vec3(2.6, 2.0, 2.2), random.z * random.z);
    albedo *= mix(vec3(0.55), tip, p3d_Vertex.z);
    vec3 n = normalize(vec3(turned * p3d_Normal.xy * 0.4, 1.0));
    vec3 light = albedo * diffuse_light(n, sunlit(point, vec3(0.0, 0.0, 1.0)), 1.0);
    shade = to_screen(hazed(light, range)).rgb;
}
