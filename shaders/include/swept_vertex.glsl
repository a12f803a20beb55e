// What a vertex of a wheel's swept solid hands to swept.glsl.

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 row;  // x: its row of the look, from 0 to 1

out vec3 position;
out vec3 moulded;
out vec3 outwards;
out vec3 axle;
out vec3 bending;

// `turned` is the place on the round wheel, before any deformation.
void hand_on(vec3 turned, vec3 point, vec3 bent) {
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0);
    position = (p3d_ModelMatrix * vec4(point, 1.0)).xyz;
    moulded = vec3(turned.x, row.x, turned.z);
    outwards = mat3(p3d_ModelMatrix) * vec3(turned.x, 0.0, turned.z);
    axle = p3d_ModelMatrix[1].xyz;
    bending = mat3(p3d_ModelMatrix) * bent;
}
