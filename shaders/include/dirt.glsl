// The dirt on a vehicle. game/effects/dirt.py gathers it.

uniform sampler2D noise;
// Its linear colour, and its amount from 0 to 1. Then the x of the first and last axles and their
// wheels' radius, which is 0 on a wheel itself.
uniform vec4 dirt[2];

// The colour and cover of the dirt at a place on the body or on a wheel, in that one's own frame.
vec4 dirt_at(vec3 place) {
    float amount = dirt[0].a, radius = dirt[1].z;
    if (amount <= 0.0) return vec4(0.0);
    float exposure = 0.1 + 1.3 * length(place.xz);
    vec2 streak = place.xz + place.y * vec2(0.7, 0.4);
    if (radius > 0.0) {
        // The sills get most, and each wheel throws a fan up and back.
        vec2 behind = dirt[1].xy - place.x;
        vec2 fan = smoothstep(-1.6 * radius, 0.8 * radius, behind) * exp(-max(behind, 0.0) / (4.0 * radius));
        exposure = 1.2 - place.z / (radius * (1.65 + 1.25 * max(fan.x, fan.y)));
        streak = vec2(0.6 * place.x - 0.4 * place.z + place.y, place.z + 0.45 * place.x + 0.3 * place.y);
    }
    vec4 coarse = texture(noise, streak * 0.31), fine = texture(noise, streak * 0.6 + 0.37);
    float thickness = amount * (0.3 + exposure) - 0.42;
    float cake = smoothstep(0.0, 0.1, thickness + amount * (0.9 * coarse.a + 0.7 * coarse.g - 0.8));
    float specks = smoothstep(0.0, 0.06, 0.3 * thickness + fine.g - 0.66);
    float film = 0.6 * min(amount, 0.4) * smoothstep(-0.2, 1.0, exposure) * (0.5 + coarse.g);
    float cover = max(max(cake, specks) * smoothstep(0.0, 0.1, amount), film);
    float wet = smoothstep(0.1, 0.6, thickness + 2.0 * (coarse.a - 0.5));  // thin dirt dries pale
    return vec4(dirt[0].rgb * (0.3 + 0.7 * fine.g + 0.5 * fine.r) * mix(1.25, 0.7, wet), cover);
}

// On a wheel that turns too fast for its splashes to be seen. `place` need not spin.
vec4 blurred_dirt(vec2 place) {
    return vec4(dirt[0].rgb * 0.75, smoothstep(0.1, 0.75, dirt[0].a * (0.3 + 1.3 * length(place))));
}

// A finish, as in finish.glsl, under dirt. A lamp still glows through it.
vec4 dulled(vec4 surface, float cover) {
    return mix(surface, vec4(0.0, 0.0, 0.85, 0.4 * surface.w), cover);
}
