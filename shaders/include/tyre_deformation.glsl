// Deforms a tyre against its contacts. Call `deform_tyre` from a vertex shader.
//
// Everything is in the wheel's frame, which steers but does not spin: the origin is the hub,
// y is the axle to the left, x is forward and z is up. docs/deformation.md gives the layout.

uniform vec4 tyre_contacts[8];
uniform vec4 tyre_size;    // radius, rim radius, half the width
uniform vec4 tyre_strain;  // load factor, sideways drag in m, wind-up in rad, spin in rad

struct TyreContact {
    float angle;   // rad from straight down to the deepest point, positive forwards
    float depth;   // m; 0 or less only where `tilt` makes it so, or the slot is empty
    float radius;  // m, of the obstacle's nose
    float wrap;    // rad by which each flank falls away from the nose; 0 is a plane
    float tilt;    // depth gained per metre to the left
    float skew;    // forward shift of the nose per metre to the left
    float right;   // m, the y at which the obstacle ends
    float left;
};

TyreContact tyre_contact(int slot) {
    vec4 a = tyre_contacts[2 * slot], b = tyre_contacts[2 * slot + 1];
    return TyreContact(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

const float TYRE_EDGE = 0.006;   // m over which the edge of a dent is rounded
const float TYRE_BULGE = 0.85;   // sidewall swell per metre of dent, at nominal load
const float TYRE_DRAPE = 0.045;  // m over which rubber hangs beyond an obstacle's end

// Never below max(x, 0), so that rounding cannot leave rubber inside an obstacle.
float tyre_ramp(float x, float width) {
    float near = max(width - abs(x), 0.0);
    return max(x, 0.0) + near * near / (4.0 * width + 1e-9);
}

vec2 tyre_towards(TyreContact contact) {
    return vec2(sin(contact.angle), -cos(contact.angle));
}

// How far a point lies inside an obstacle, measured towards the hub.
float tyre_overlap(TyreContact contact, vec3 point) {
    vec2 towards = tyre_towards(contact);
    float aside = abs(dot(point.xz, vec2(-towards.y, towards.x)) - contact.skew * point.y);
    float on_nose = min(aside, contact.radius * sin(contact.wrap));
    float fall = contact.radius - sqrt(max(contact.radius * contact.radius - on_nose * on_nose, 0.0))
               + (aside - on_nose) * tan(contact.wrap);
    float y = clamp(point.y, contact.right, contact.left);
    float dent = contact.depth + contact.tilt * y;
    dent *= 1.0 - smoothstep(0.0, TYRE_DRAPE, abs(point.y - y));
    return dot(point.xz, towards) - (tyre_size.x - dent + fall);
}

vec3 tyre_spun(vec3 v, float angle) {
    float c = cos(angle), s = sin(angle);
    return vec3(c * v.x + s * v.z, v.y, c * v.z - s * v.x);
}

vec3 tyre_deformed(vec3 point) {
    float wall = tyre_size.x - tyre_size.y;
    float radius = length(point.xz);
    float height = clamp((radius - tyre_size.y) / wall, 0.0, 1.0);  // 0 at the rim, 1 at the tread
    if (height <= 0.0) return point;
    vec2 outwards = point.xz / radius;

    // The carcass swells and shears over a wider arc than the one that touches.
    float swell = 0.0, held = 0.0;
    for (int slot = 0; slot < 4; slot++) {
        TyreContact contact = tyre_contact(slot);
        float y = clamp(0.5 * point.y, contact.right, contact.left);
        float dent = max(contact.depth + contact.tilt * y, 0.0);
        dent *= 1.0 - 0.7 * smoothstep(0.0, tyre_size.z, abs(0.5 * point.y - y));
        float arc = (0.04 + 1.3 * dent / tyre_size.x) * (1.0 - 0.45 * sin(contact.wrap));
        float apart = 1.0 - dot(outwards, tyre_towards(contact));
        swell = max(swell, dent * exp(-apart / arc));
        held = max(held, min(dent / TYRE_EDGE, 1.0) * exp(-apart / (3.0 * arc)));
    }
    float belly = 4.0 * height * (1.0 - height);
    swell *= TYRE_BULGE * (0.5 + 0.5 * tyre_strain.x);
    swell = wall * swell / (wall + 1.3 * swell);  // cords do not stretch, so the swell levels off
    point.y += clamp(point.y / tyre_size.z, -1.0, 1.0) * swell * (belly + 0.3 * height * height);
    point.y += tyre_strain.y * held * smoothstep(0.0, 1.0, height);
    point = tyre_spun(point, tyre_strain.z * height * (0.4 + 0.6 * held));

    // The tread lies on each obstacle in turn, and the sidewall shares out the squash.
    vec3 tread = vec3(point.xz * tyre_size.x / radius, point.y).xzy;
    float room = radius - tyre_size.y;
    for (int slot = 0; slot < 4; slot++) {
        TyreContact contact = tyre_contact(slot);
        float edge = clamp(contact.depth + abs(contact.tilt) * tyre_size.z, 0.0, TYRE_EDGE);
        if (edge <= 0.0) continue;
        float squash = tyre_ramp(tyre_overlap(contact, tread), edge);
        float shared_out = height * max(0.4 * squash, squash - 0.12 * wall);
        float shift = min(max(tyre_ramp(tyre_overlap(contact, point), edge), shared_out), room);
        point.xz -= tyre_towards(contact) * shift;
        tread.xz -= tyre_towards(contact) * squash;
    }
    return point;
}

// Takes a vertex of the round tyre, spins it, and presses it on the contacts.
void deform_tyre(inout vec3 position, inout vec3 normal) {
    position = tyre_spun(position, tyre_strain.w);
    normal = tyre_spun(normal, tyre_strain.w);
    vec3 along = normalize(vec3(position.z, 0.0, -position.x) + 1e-9);
    vec3 across = cross(normal, along);
    float step = 0.012 * tyre_size.x;
    vec3 moved = tyre_deformed(position);
    normal = normalize(cross(tyre_deformed(position + along * step) - moved,
                             tyre_deformed(position + across * step) - moved) + normal * 1e-9);
    position = moved;
}
