// The sky, the haze, and the step from light to screen colour. Colours are linear until `to_screen`.

uniform vec3 sun_direction;  // unit, towards the sun
uniform vec3 eye;            // the camera, in the world

const vec3 SUNLIGHT = vec3(2.25, 2.0, 1.65);
const vec3 ZENITH = vec3(0.07, 0.20, 0.62);
const vec3 HORIZON = vec3(0.62, 0.76, 0.95);
const float HAZE_DISTANCE = 5500.0;  // m

vec3 sky_colour(vec3 direction) {
    float low = 1.0 - clamp(direction.z, 0.0, 1.0);
    low *= low;
    low *= low;
    float glow = max(dot(direction, sun_direction), 0.0);
    glow *= glow;
    glow *= glow;
    return mix(ZENITH, HORIZON, low * (0.55 + 0.45 * low)) + vec3(0.3, 0.33, 0.24) * glow * glow;
}

vec3 hazed(vec3 colour, float range) {
    return mix(colour, HORIZON * vec3(0.62, 0.72, 0.9), range / (range + HAZE_DISTANCE));
}

vec4 to_screen(vec3 light) {
    vec3 x = light * 0.8;
    x = clamp(x * (2.51 * x + 0.06) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);  // Narkowicz's ACES
    vec3 root = sqrt(x);
    return vec4(root * (1.14 - 0.14 * root), 1.0);  // close to the sRGB curve, without a pow
}
