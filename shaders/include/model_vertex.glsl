// What a vertex of an imported model hands to model.glsl.

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform vec4 lamps;  // brightness of: running, tail and brake, reversing

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 tint;     // linear colour, and alpha
in vec4 mapping;  // u, v, metal, roughness
in vec4 lens;     // the colour that it glows in, and its lamp: 1 to 3, or 0 if always lit
in vec4 holes;    // x: the alpha below which it is a hole, negative if it is clear

out vec3 position;
out vec3 normal;
out vec3 moulded;  // the place on the part, which its dirt keeps
out vec4 base;
out vec4 surface;
out vec4 glow;

void hand_on(vec3 point, vec3 facing) {
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0);
    position = (p3d_ModelMatrix * vec4(point, 1.0)).xyz;
    normal = mat3(p3d_ModelMatrix) * facing;
    moulded = p3d_Vertex.xyz;
    base = tint;
    surface = mapping;
    float brightness = dot(vec4(1.0, lamps.xyz), vec4(equal(vec4(lens.a), vec4(0, 1, 2, 3))));
    glow = vec4(lens.rgb * brightness, holes.x);
}
