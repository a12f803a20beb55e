// Carries a vertex of a suspension member from where it is at ride height to where it is now.

uniform samplerBuffer joints;  // for each point: where it is now, and where at ride height

in vec4 p3d_Vertex;
in vec4 binding;  // its member's start and end; the end's share in its motion; 1 if it turns too

// `swing` is a Gibbs vector: the axis times the tangent of half the angle.
vec3 swung(vec3 swing, vec3 vector) {
    vec3 tangent = cross(swing, vector);
    return vector + (tangent + cross(swing, tangent)) * 2.0 / (1.0 + dot(swing, swing));
}

vec4 moved_vertex(out vec3 swing) {
    ivec2 rows = 2 * ivec2(binding.xy);
    vec3 start = texelFetch(joints, rows.x).xyz, rest_start = texelFetch(joints, rows.x + 1).xyz;
    vec3 end = texelFetch(joints, rows.y).xyz, rest_end = texelFetch(joints, rows.y + 1).xyz;
    vec3 was = normalize(rest_end - rest_start), now = end - start;
    swing = binding.w * cross(was, now) / max(length(now) + dot(was, now), 1e-5);
    vec3 offset = p3d_Vertex.xyz - mix(rest_start, rest_end, binding.z);
    return vec4(mix(start, end, binding.z) + swung(swing, offset), 1.0);
}
