// The spot of the ground that a pixel shows. With RUTS defined, the line of sight is followed
// through the soil's height field, and the pixel takes the depth of what it meets: a tyre shows in
// its rut, on any mesh. It needs light.glsl and `noise`.

struct Spot {
    vec3 point;
    vec3 normal;
    float sun;      // the shares that reach it
    float sky;
    float tone;     // multiplies its colour
    float trodden;  // 0 to 1
};

Spot on_mesh(vec3 position, vec3 n) {
    return Spot(position, n, sunlit(position, n), open_sky(position), 1.0, 0.0);
}

#ifndef RUTS

Spot spot_seen(vec3 position, vec3 n) {
    return on_mesh(position, n);
}

#else

uniform mat4 p3d_ViewProjectionMatrix;
// It repeats in plan. Depth in m, negative on a lip; then the three numbers of `Ruts.prints`.
uniform sampler2D rut_map;
// Its nodes along a side, and their spacing in m. Then its middle, 1 / its range, and 0 with no map.
uniform vec4 rut_window[2];

const float HIGHEST_LIP = 0.1;  // m, as in physics/solver/soft_ground.py
const float TREAD_PITCH = 1.0 / 9.0;  // whole rows in a metre, at which a print's distance wraps
const float HALF_WIDTH = 0.125;       // of a usual tyre, for the way from a node to a pixel
const float TREAD_DEPTH = 0.011;
const int LIP_STEPS = 4 + 2 * QUALITY;
const int RUT_STEPS = 12 + 8 * QUALITY;
const int SUN_STEPS = 2 + QUALITY;

float rut_depth(vec2 place) {
    return textureLod(rut_map, (place / rut_window[0].y + 0.5) / rut_window[0].x, 0.0).r;
}

// How far along `ray` from a point of the mesh the soil is. The ray sinks `fall` in each metre.
float march(vec2 start, vec2 ray, float fall, float scale) {
    float stride = min(HIGHEST_LIP / fall, 0.5) / float(LIP_STEPS);
    float at = -stride * float(LIP_STEPS), gap = max(scale * rut_depth(start + ray * at) - at * fall, 1e-4);
    for (int i = 1 - LIP_STEPS; i <= RUT_STEPS; i++) {
        if (i == 1) stride = rut_window[0].y * (QUALITY == 0 ? 0.6 : 0.35);
        if (i > 1) stride *= QUALITY == 0 ? 1.22 : 1.1;
        float next = i == 0 ? 0.0 : at + stride;
        float next_gap = scale * rut_depth(start + ray * next) - next * fall;
        if (next_gap <= 0.0) {  // two steps of the false position method
            float middle = mix(at, next, gap / (gap - next_gap));
            float left = scale * rut_depth(start + ray * middle) - middle * fall;
            return left > 0.0 ? mix(middle, next, left / (left - next_gap))
                              : mix(at, middle, gap / (gap - left));
        }
        at = next;
        gap = next_gap;
    }
    return at;
}

// The height of the tread's print, from -1 to 1: rows of chevrons, staggered at the centre line.
float print_height(float along, float across) {
    float rows = along / TREAD_PITCH + 0.7 * abs(across) + (across > 0.0 ? 0.5 : 0.0);
    return max(clamp(2.0 * cos(6.2832 * rows) - 0.5, -1.0, 1.0), 1.0 - 12.0 * abs(across));
}

// The print's slopes in plan, and its height, by the nearest node's place on the tread.
vec3 print_at(vec2 place) {
    vec2 node = floor(place / rut_window[0].y + 0.5), offset = place - node * rut_window[0].y;
    vec3 print = texelFetch(rut_map, ivec2(mod(node, rut_window[0].x)), 0).gba;
    if (print.y < 0.5) return vec3(0.0);
    float heading = print.x * 6.2832 / 256.0, reach = 0.1 * TREAD_PITCH;
    vec2 ahead = vec2(cos(heading), sin(heading));
    float along = print.z / 256.0 + dot(offset, ahead);
    float across = (print.y - 128.0) / 100.0 + dot(offset, vec2(-ahead.y, ahead.x)) / HALF_WIDTH;
    float rise = print_height(along + reach, across) - print_height(along - reach, across);
    return vec3(ahead * rise / (4.0 * reach), print_height(along, across));
}

Spot spot_seen(vec3 position, vec3 n) {
    vec3 ray = position - eye;
    float range = length(ray), pixel = length(fwidth(position));
    ray /= range;
    float outward = distance(position.xy, rut_window[1].xy) * rut_window[1].z;
    float scale = (1.0 - smoothstep(0.8, 0.97, outward)) * step(0.3, n.z) * rut_window[1].w;
    float at = march(position.xy, ray.xy, max(-dot(ray, n) / max(n.z, 0.3), 0.02), scale);
    vec3 point = position + ray * max(at, -0.5 * range);
    vec4 mesh = p3d_ViewProjectionMatrix * vec4(position, 1.0);
    vec4 clip = p3d_ViewProjectionMatrix * vec4(point, 1.0);
    gl_FragDepth = gl_FragCoord.z + 0.5 * (clip.z / clip.w - mesh.z / mesh.w);

    Spot spot = on_mesh(point, n);
    vec2 run = vec2(0.6 * rut_window[0].y, 0.0);
    vec4 near = scale * vec4(rut_depth(point.xy + run), rut_depth(point.xy - run),
                              rut_depth(point.xy + run.yx), rut_depth(point.xy - run.yx));
    if (near == vec4(0.0)) return spot;

    float depth = scale * rut_depth(point.xy);
    vec2 slope = (near.yw - near.xz) / (2.0 * run.x);
    spot.trodden = smoothstep(0.0, 0.012, abs(depth));
    float on_floor = smoothstep(0.004, 0.015, depth) * (1.0 - smoothstep(0.3, 0.8, length(slope)));
    vec3 print = print_at(point.xy) * on_floor * (1.0 - smoothstep(0.4, 1.2, pixel / TREAD_PITCH));
    slope += TREAD_DEPTH * print.xy;
    // What was pushed aside lies in crumbs.
    float loose = spot.trodden * (1.0 - 0.75 * on_floor);
    slope += (textureLod(noise, point.xy * 0.21, 0.0).gr - 0.5) * 1.3 * loose / (1.0 + 20.0 * pixel);
    spot.normal = normalize(n - n.z * vec3(slope, 0.0));

    float climb = dot(sun_direction, n) / n.z;
    for (int i = 1; i <= SUN_STEPS; i++) {
        float reach = (0.06 + 2.0 * max(depth, 0.0)) * float(i) / float(SUN_STEPS);
        float gap = scale * rut_depth(point.xy + sun_direction.xy * reach) - depth + climb * reach;
        spot.sun *= smoothstep(-0.1, 0.15, gap / reach);
    }
    spot.sky *= 1.0 - 0.45 * smoothstep(0.0, 0.25, depth);
    spot.tone = (1.0 - 0.3 * smoothstep(0.0, 0.05, depth)) * (1.0 + 0.2 * print.z);
    return spot;
}

#endif
