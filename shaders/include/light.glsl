// Sunlight with shadows, light from the sky, and what shiny things reflect.

#pragma include "air.glsl"

#ifndef QUALITY
#define QUALITY 1  // 0 low, 1 medium, 2 high
#endif

uniform sampler2DShadow shadow_atlas;  // square tiles in a row, the finest first
uniform mat4 to_sun;                   // world to the sun's axes: right, towards the scene, up
uniform vec4 shadow_tiles[3];          // centre in those axes, and 1 / side
uniform vec4 shadow_layout;            // number of tiles, texels along a side, 1 / depth range

uniform vec4 to_viewer[3];      // rows of: world to the driven vehicle, from the middle of its floor
uniform vec4 viewer_shape[7];   // half its length and width; then six hubs, each with its radius

// The share of the sun that reaches a point.
float sunlit(vec3 position, vec3 normal) {
    vec3 point = (to_sun * vec4(position, 1.0)).xyz;
    vec4 tile = shadow_tiles[2];
    float index = shadow_layout.x - 1.0;
    for (int finer = QUALITY == 0 ? 0 : 1; finer >= 0; finer--) {
        vec2 reach = abs(point.xz - shadow_tiles[finer].xz) * shadow_tiles[finer].w;
        if (max(reach.x, reach.y) < 0.49) {
            tile = shadow_tiles[finer];
            index = float(finer);
        }
    }
    float texel = 1.0 / shadow_layout.y;
    vec3 lift = (mat3(to_sun) * normal * 1.6 - vec3(0.0, 0.8, 0.0)) * texel / tile.w;
    point += lift - tile.xyz;
    vec2 place = point.xz * tile.w;
    vec3 lookup = vec3((place.x + 0.5 + index) / shadow_layout.x, place.y + 0.5,
                       point.y * shadow_layout.z + 0.5);
#if QUALITY == 0
    float lit = textureLod(shadow_atlas, lookup, 0.0);
#else
    float lit = 0.0;
    for (int i = 0; i <= QUALITY; i++)
        for (int j = 0; j <= QUALITY; j++) {
            vec2 step = (vec2(i, j) - 0.5 * QUALITY) * vec2(texel / shadow_layout.x, texel);
            lit += textureLod(shadow_atlas, lookup + vec3(step, 0.0), 0.0);
        }
    lit /= float((QUALITY + 1) * (QUALITY + 1));
#endif
    float edge = index == shadow_layout.x - 1.0 ? max(abs(place.x), abs(place.y)) : 0.0;
    return mix(lit, 1.0, smoothstep(0.42, 0.49, edge));
}

// The share of the sky that the driven vehicle leaves to a point on the ground.
float open_sky(vec3 position) {
    vec3 local = vec4(position, 1.0) * mat3x4(to_viewer[0], to_viewer[1], to_viewer[2]);
    float spread = 0.3 + abs(local.z);
    float outside = length(max(abs(local.xy) - viewer_shape[0].xy + spread, 0.0)) / spread;
    float open = 1.0 - (1.0 - smoothstep(0.0, 2.0, outside)) * min(0.88, 0.2 / (spread * spread));
    if (outside < 3.0) {
        // At low quality, the left wheels stand for both sides.
        if (QUALITY == 0) local.y = abs(local.y);
        for (int i = 1; i < 7; i += QUALITY == 0 ? 2 : 1) {
            vec3 away = (local - viewer_shape[i].xyz) * vec3(1.0, 1.35, 1.0);
            float near = min(viewer_shape[i].w * viewer_shape[i].w / dot(away, away), 1.0);
            open *= 1.0 - 0.85 * near * near;
        }
    }
    return open;
}

vec3 skylight(vec3 normal) {
    return mix(vec3(0.25, 0.23, 0.2), vec3(0.44, 0.54, 0.74), 0.5 + 0.5 * normal.z);
}

vec3 diffuse_light(vec3 normal, float sun, float sky) {
    return SUNLIGHT * max(dot(normal, sun_direction), 0.0) * sun + skylight(normal) * sky;
}

// What a surface sees in a mirror direction: the sky, a line of trees, and the ground.
vec3 surroundings(vec3 direction, float roughness) {
    float blur = 0.06 + roughness * roughness * 1.5;
    float skyline = 0.07 + 0.012 * sin(direction.x * 6.0);
    vec3 land = mix(vec3(0.16, 0.155, 0.15), vec3(0.05, 0.08, 0.05),
                    smoothstep(-0.12 - blur, blur, direction.z));
    vec3 sky = mix(sky_colour(direction), vec3(0.75), 0.22) * 1.5;
    return mix(land, sky, smoothstep(-blur, blur, direction.z - skyline));
}

// The sun's highlight, before Fresnel: GGX with the Kelemen visibility term.
float glint(vec3 normal, vec3 to_eye, float roughness) {
    vec3 halfway = normalize(to_eye + sun_direction);
    float alpha2 = roughness * roughness * roughness * roughness;
    float facing = max(dot(normal, halfway), 0.0);
    float lobe = facing * facing * (alpha2 - 1.0) + 1.0;
    float spread = max(dot(halfway, to_eye), 0.35);
    return alpha2 / (4.0 * lobe * lobe * spread * spread) * max(dot(normal, sun_direction), 0.0);
}

float grazing(vec3 normal, vec3 to_eye) {
    float edge = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    return edge * edge * edge * edge;
}
