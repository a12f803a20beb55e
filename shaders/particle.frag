#version 330

uniform sampler2D puffs;  // two by two: the way the surface leans, and its thickness in alpha

in vec2 corner;
in float clearance;
flat in vec4 lit;
flat in vec3 shaded;
flat in vec3 sun_on_quad;
flat in vec2 form;  // shape: 0 puff, 1 grain, 2 spark; and seed
out vec4 screen;

void main() {
    vec2 tile = floor(fract(form.y * vec2(13.0, 29.0)) * 2.0);
    vec4 puff = texture(puffs, (corner * 0.5 + 0.5 + tile) * 0.5);
    float cover, light;
    if (form.x == 0.0) {
        cover = puff.a * smoothstep(0.0, 1.0, clearance);  // no line where it meets the ground
        light = 0.62 + 1.5 * dot(puff.rg - 0.5, sun_on_quad.xy) + 0.15 * sun_on_quad.z;
    } else if (form.x == 1.0) {
        vec2 lump = corner * vec2(1.0, 1.1 + 0.6 * form.y);
        cover = 1.0 - smoothstep(0.7, 1.0, length(lump) + abs(puff.r - puff.g) * puff.a);
        light = 0.55 + 0.7 * dot(lump, sun_on_quad.xy) + 0.3 * sun_on_quad.z;
    } else {
        cover = (1.0 - corner.x * corner.x) * min(4.0 - 4.0 * corner.y, 0.55 + 0.55 * corner.y);
        light = cover * cover * 1.4;
        cover *= 1.5;
    }
    screen = vec4(mix(shaded, lit.rgb, clamp(light, 0.0, 1.0)), min(cover * lit.a, 1.0));
}
