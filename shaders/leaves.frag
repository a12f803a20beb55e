#version 330

#pragma include "include/light.glsl"

uniform sampler2D noise;

in vec3 position;
in vec3 normal;
in vec3 colour;
out vec4 screen;

void main() {
    vec3 to_eye = eye - position;
    float range = length(to_eye);
    vec3 n = normalize(normal);
    vec2 place = vec2(abs(n.x) > abs(n.y) ? position.y : position.x, position.z + 0.3 * position.x);
    vec4 leaf = texture(noise, place * 0.045);
    float clump = 0.55 * leaf.g + 0.45 * leaf.r;
    // Eat into the outline, so that a few triangles read as foliage.
    if (dot(n, to_eye) / range < 0.42 + (0.5 - clump) * 3.2) discard;

    float sun = QUALITY == 0 ? 0.8 : mix(0.2, 1.0, sunlit(position + sun_direction * 0.8, n));
    float wrapped = clamp(0.3 + 0.6 * dot(n, sun_direction) + (clump - 0.5) * 2.5, 0.0, 1.0);
    vec3 light = colour * (SUNLIGHT * wrapped * sun + skylight(n) * (0.1 + 1.5 * clump));
    screen = to_screen(hazed(light, range));
}
