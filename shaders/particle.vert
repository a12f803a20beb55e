#version 330

#pragma include "include/light.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 camera_axes[2];  // right, with the width of a pixel at 1 m; up
// Four for each: place and width; colour and opacity; the ground's normal and the height above it;
// age and share of life, or a spark's velocity, and then shape + seed.
uniform samplerBuffer particles;

in vec4 p3d_Vertex;  // a corner of the square from -1 to 1

out vec2 corner;
out float clearance;        // from the ground, in widths of the fade
flat out vec4 lit;          // screen colour in the sun, and opacity
flat out vec3 shaded;       // the same away from it
flat out vec3 sun_on_quad;  // towards the sun, in the quad's axes
flat out vec2 form;         // shape, seed

const float SHUTTER = 0.035;  // s of flight that a spark's streak shows

void main() {
    int row = 4 * gl_InstanceID;
    vec4 place = texelFetch(particles, row), tint = texelFetch(particles, row + 1);
    vec4 ground = texelFetch(particles, row + 2), life = texelFetch(particles, row + 3);
    form = vec2(floor(life.w), fract(life.w * 7.0));
    corner = p3d_Vertex.xy;
    vec3 to_eye = eye - place.xyz;
    float range = length(to_eye);

    // Under a pixel or so it would flicker: draw it wider and fainter.
    float width = max(place.w, 1.6 * camera_axes[0].w * range);
    float opacity = tint.a * place.w / width;
    float turn = 40.0 * form.y + life.x * (form.y - 0.5) * (form.x == 0.0 ? 1.1 : 30.0);
    vec3 right = camera_axes[0].xyz * cos(turn) + camera_axes[1].xyz * sin(turn);
    vec3 up = camera_axes[1].xyz * cos(turn) - camera_axes[0].xyz * sin(turn);
    vec3 offset = (right * corner.x + up * corner.y) * 0.5 * width;
    sun_on_quad = vec3(dot(sun_direction, right), dot(sun_direction, up),
                       dot(sun_direction, to_eye) / range);

    float sun = sunlit(place.xyz + ground.xyz * 0.35 * place.w, ground.xyz);
    vec3 bright = tint.rgb * (skylight(ground.xyz) + SUNLIGHT * 0.7 * sun);
    vec3 dark = tint.rgb * (skylight(ground.xyz) * 0.62 + SUNLIGHT * 0.06 * sun);
    clearance = 1.0;
    if (form.x == 0.0) {
        sun = 0.45 + 0.55 * sun;  // a cloud is larger than the shadows that cross it
        bright = tint.rgb * (skylight(ground.xyz) * 0.75 + SUNLIGHT * 0.58 * sun);
        dark = tint.rgb * (skylight(ground.xyz) * 0.5 + SUNLIGHT * 0.05 * sun);
        clearance = (ground.w + dot(offset, ground.xyz)) / (0.22 * width);
    } else if (form.x == 2.0) {
        vec3 side = normalize(cross(life.xyz, to_eye) + 1e-6);
        vec3 streak = life.xyz * SHUTTER + cross(to_eye / range, side) * width;
        offset = side * corner.x * width + streak * 0.5 * (corner.y - 1.0);
        bright = tint.rgb * 14.0;
        dark = tint.rgb * vec3(3.5, 1.2, 0.5);
    }
    lit = vec4(to_screen(hazed(bright, range)).rgb, opacity);
    shaded = to_screen(hazed(dark, range)).rgb;
    gl_Position = p3d_ViewProjectionMatrix * vec4(place.xyz + offset, 1.0);
}
