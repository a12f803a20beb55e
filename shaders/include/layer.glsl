// A patch on a body lies exactly on what it covers: each layer comes a ten-thousandth nearer.

uniform mat4 p3d_ProjectionMatrix;
uniform vec4 pixel_angle;  // x: rad

// The fraction of `layer` is the width of a line in m. One that is too thin to be drawn unbroken
// goes behind the body.
vec4 layered(vec4 clip, float layer) {
    float thinnest = (QUALITY == 0 ? 0.6 : 0.2) * pixel_angle.x * clip.w;
    float shown = fract(layer) > 0.0 && fract(layer) < thinnest ? -1.0 : floor(layer);
    return clip + vec4(0.0, 0.0, shown * 1e-4 * p3d_ProjectionMatrix[3][2], 0.0);
}
