// Blurs a pattern that goes round a wheel. game/render/smearing.py makes the textures.

// x: the angle in rad over which the wheel is smeared in this frame. y: the opacity of its swept
// solid. z: its spin in rad.
uniform vec4 wheel_motion;

const float TURN = 6.2831853;

// The mean of a pattern over `arc` along its row, where 1 is its period. `pixel` is the size of
// one in the same units, along the row and across the rows.
vec4 smeared(sampler2DArray patterns, float pattern, vec2 place, float arc, vec2 pixel) {
    vec2 size = vec2(textureSize(patterns, 0).xy);
    arc = max(arc, max(pixel.x, 1.0 / size.x));
    float level = log2(max(min(pixel.y * size.y, arc * size.x), 1.0));
    vec3 sums = vec3(place.x - 0.5 / size.x, place.y, 2.0 * pattern + 1.0);
    vec3 half_arc = vec3(0.5 * arc, 0.0, 0.0);
    return textureLod(patterns, vec3(place, 2.0 * pattern), log2(max(pixel.y * size.y, 1.0)))
         + (textureLod(patterns, sums + half_arc, level) - textureLod(patterns, sums - half_arc, level)) / arc;
}
