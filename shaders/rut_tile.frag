#version 330

uniform sampler2D tiles;  // as in rut_tile.vert
uniform vec3 tiling;

flat in int row;
out vec4 node;  // of `rut_map` in ruts.glsl

void main() {
    int nodes = int(tiling.y);
    ivec2 place = ivec2(gl_FragCoord.xy) % nodes;
    vec4 sent = floor(texelFetch(tiles, ivec2(place.y * nodes + place.x, row), 0) * 65535.0 + 0.5);
    node = vec4((32768.0 - sent.a) * tiling.z, sent.bgr);
}
