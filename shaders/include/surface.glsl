// The light that leaves a level's surface, by its look. With PLAIN defined it has no joints, relief
// or gloss, which a software renderer would otherwise pay for on every pixel of asphalt and grass.
// With BLENDED it fades out by its cover, and with RUTS it has the ruts of soil.

#pragma include "light.glsl"

uniform sampler2D noise;    // r: grit, g: mottling, b: cracks, a: broad patches
uniform vec4 grain;         // tiles a metre, strength, strength of cracks, gloss
uniform vec4 patches;       // the colour that patches multiply by, and tiles a metre
uniform vec4 slabs;         // slabs a metre in two directions, a joint's width in m, spread of tones
uniform vec2 joints;        // what joints multiply the colour by, and the white that they add
uniform vec4 relief;        // tiles a metre, strength; the gloss that only puddles have; ripples

#pragma include "ruts.glsl"

in vec3 position;
in vec3 normal;
in vec3 pattern_position;
in vec3 pattern_normal;
in vec3 colour;
in float cover;
out vec4 screen;

// Slabs or planks in staggered rows, averaged over the pixel so that they never shimmer.
vec3 in_slabs(vec3 albedo, vec2 place) {
    vec2 at = place * slabs.xy, width = slabs.z * slabs.xy;
    vec2 pixel = fwidth(at) + 1e-4;
    at.y += slabs.w > 0.2 && slabs.y > 0.0 ? 0.5 * floor(at.x) : 0.0;
    vec2 from = fract(at) - 0.5 * pixel, to = from + pixel;
    vec2 cover = (floor(to) - floor(from)) * width + min(fract(to), width) - min(fract(from), width);
    cover /= pixel;
    vec2 cell = fract(floor(at) * vec2(0.1031, 0.0973));
    float tone = fract(dot(cell, cell.yx + 7.3) * 37.7 * (cell.x + cell.y + 1.0)) - 0.5;
    tone *= slabs.w * clamp(1.0 - max(pixel.x, pixel.y), 0.0, 1.0);
    vec3 joint = albedo * joints.x + joints.y * albedo.r / (colour.r + 1e-4);  // as worn as the rest
    return mix(joint, albedo * (1.0 + 2.0 * tone), (1.0 - cover.x) * (1.0 - cover.y));
}

// The slope of wind ripples, which wander, and fade before they are too fine to draw.
vec2 ripple_slope(vec2 place) {
    const vec2 ACROSS = vec2(3.3, 4.4);  // ripples a metre
    vec4 wander = textureLod(noise, place * 0.006, 2.0);
    float phase = dot(place, ACROSS) + 7.0 * wander.g + 0.22 * sin(4.7 * place.y + 2.0 * sin(3.9 * place.x));
    float shown = (1.0 - smoothstep(0.15, 0.45, fwidth(phase))) * smoothstep(0.3, 0.6, wander.a);
    phase *= 6.2832;
    return normalize(ACROSS) * (sin(phase) + 0.35 * sin(2.0 * phase)) * shown * relief.w;
}

vec4 surface_colour() {
    Spot spot = spot_seen(position, normalize(gl_FrontFacing ? normal : -normal));
    vec3 facing = abs(pattern_normal);
    vec2 place = facing.z > 0.6 ? pattern_position.xy
               : facing.x > facing.y ? pattern_position.yz : pattern_position.xz;
    place += spot.point.xy - position.xy;
    // Scales and angles with no common multiple, so that no repeat shows.
    vec4 fine = texture(noise, place * grain.x);
    vec4 broad = texture(noise, mat2(0.8, 0.6, -0.6, 0.8) * place * patches.a);
    float patchy = 0.65 * broad.a + 0.35 * broad.g;
#if QUALITY > 0
    vec4 middle = texture(noise, mat2(0.28, 0.96, -0.96, 0.28) * place * patches.a * 7.3);
    patchy += 0.3 * (middle.g - 0.5) + 0.2 * (middle.r - 0.5);
    float crack = grain.z * middle.b * smoothstep(0.5, 0.65, broad.a);
#else
    float crack = 0.0;
#endif
    vec3 albedo = colour * mix(vec3(1.0), patches.rgb, clamp((patchy - 0.5) * 3.0 + 0.5, -0.8, 1.2));
    albedo *= (1.0 + grain.y * (2.0 * fine.r + 0.8 * fine.g + broad.r * 0.6 - 1.7)) * (1.0 - 0.7 * crack);
    albedo *= spot.tone;

    vec3 to_eye = eye - position;
    float range = length(to_eye);
    to_eye /= range;
    vec3 n = spot.normal;
    float sun = spot.sun, sky = spot.sky;
#ifdef PLAIN
    vec3 light = albedo * diffuse_light(n, sun, sky);
#else
    // Ground that falls towards the sun is brighter, and ground that rises towards it is shaded.
    vec2 hummock = mat2(0.6, -0.8, 0.8, 0.6) * place * relief.x;
    vec2 sunward = mat2(0.6, -0.8, 0.8, 0.6) * normalize(sun_direction.xy) * 0.008;
    float fall = texture(noise, hummock).a - texture(noise, hummock + sunward).a;
    sun *= clamp(1.0 + relief.y * 6.0 * fall, 0.3, 1.6);
    if (relief.w > 0.0) n = normalize(n - vec3(ripple_slope(place) * (1.0 - spot.trodden), 0.0));
    vec3 light = in_slabs(albedo, place) * diffuse_light(n, sun, sky);

    float dull = 1.0 - smoothstep(0.47, 0.55, patchy + 0.1 * (fine.g - 0.5));
    float gloss = grain.w * (1.0 - relief.z * dull) * (1.0 - 0.7 * spot.trodden);
    float roughness = 0.75 - 0.65 * gloss;
    float mirror = gloss * (0.05 + 0.6 * gloss * grazing(n, to_eye));
    vec3 mirrored = surroundings(reflect(-to_eye, n), roughness) * vec3(0.95, 1.0, 0.8);  // not lilac
    light = mix(light, mirrored * sky, mirror);
    light += SUNLIGHT * sun * glint(n, to_eye, roughness) * 0.06 * fine.r * min(8.0 * gloss, 1.0);
#endif
    vec4 seen = to_screen(hazed(light, range));
#ifdef BLENDED
    // The same ragged edge for every layer. It leaves a cover of 0 or 1 as it is.
    vec4 rag = texture(noise, position.xy * 0.043);
    float ragged = 2.2 * rag.a + 1.6 * rag.g + 0.9 * texture(noise, position.xy * 0.37).g - 2.35;
    seen.a = smoothstep(0.15, 0.85, cover + 3.0 * cover * (1.0 - cover) * ragged);
#endif
    return seen;
}
