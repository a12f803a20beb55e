#version 330

uniform sampler2D tiles;  // a row for each: its nodes, and then its place in the map
uniform vec3 tiling;      // tiles along the map's side, nodes along a tile's, and the unit of height

in vec4 p3d_Vertex;  // a corner of the square from 0 to 1

flat out int row;

void main() {
    row = gl_InstanceID;
    int side = int(tiling.x), nodes = int(tiling.y);
    int tile = int(texelFetch(tiles, ivec2(nodes * nodes, row), 0).a * 65535.0 + 0.5);
    gl_Position = vec4((vec2(tile % side, tile / side) + p3d_Vertex.xy) * 2.0 / tiling.x - 1.0, 0.0, 1.0);
}
