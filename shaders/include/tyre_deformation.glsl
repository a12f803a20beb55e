// Deforms a tyre against its contacts. Call `deform_tyre` from a vertex shader.
//
// Everything is in the wheel's frame, which steers but does not spin: the origin is the hub,
// y is the axle to the left, x is forward and z is up. docs/deformation.md gives the layout.

uniform vec4 tyre_contacts[8];
uniform vec4 tyre_size;    // radius, rim radius, half the width
uniform vec4 tyre_strain;  // load factor, sideways drag in m, wind-up in rad, spin in rad

// An obstacle: a wedge with a round nose. A plane, a log and a sharp edge are all one.
struct TyreContact {
    float angle;   // rad from straight down to the nose, positive forwards
    float depth;   // m, the dent in the middle of the tread
    float radius;  // m, of the nose
    float wrap;    // rad by which each flank falls away from the nose; 0 is a plane
    float tilt;    // rad from the wheel's plane to the nose, positive to the left
    float skew;    // rad by which the obstacle's length is turned from the axle
    float right;   // m, the y at which the obstacle ends; equal to `left` in an empty slot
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

// From the hub to the nose.
vec3 tyre_towards(TyreContact contact) {
    float level = cos(contact.tilt);
    return vec3(sin(contact.angle) * level, sin(contact.tilt), -cos(contact.angle) * level);
}

// The dent at a place across the tread. It fades over `drape` beyond the obstacle's end.
float tyre_dent(TyreContact contact, float y, float drape) {
    float within = clamp(y, contact.right, contact.left);
    float dent = contact.depth + sin(contact.tilt) * within;
    return dent - max(dent, 0.0) * smoothstep(0.0, drape, abs(y - within));
}

// How far a point lies inside an obstacle, measured towards the hub.
float tyre_overlap(TyreContact contact, vec3 point) {
    vec3 towards = tyre_towards(contact);
    vec3 ahead = vec3(cos(contact.angle), 0.0, sin(contact.angle));
    vec3 sideways = ahead * cos(contact.skew) + cross(ahead, towards) * sin(contact.skew);
    float aside = abs(dot(point, sideways));
    float on_nose = min(aside, contact.radius * sin(contact.wrap));
    float fall = contact.radius - sqrt(max(contact.radius * contact.radius - on_nose * on_nose, 0.0))
               + (aside - on_nose) * tan(contact.wrap);
    float clear = tyre_size.x * cos(contact.tilt) - tyre_dent(contact, point.y, TYRE_DRAPE);
    return dot(point.xz, towards.xz) - clear - fall;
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
        float dent = max(tyre_dent(contact, 0.6 * point.y, 1.5 * tyre_size.z), 0.0);
        float arc = (0.04 + 1.3 * dent / tyre_size.x) * (1.0 - 0.45 * sin(contact.wrap));
        float apart = 1.0 - dot(outwards, vec2(sin(contact.angle), -cos(contact.angle)));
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
        if (contact.left <= contact.right) continue;
        float edge = clamp(tyre_dent(contact, point.y, TYRE_DRAPE), 0.0, TYRE_EDGE);
        float squash = tyre_ramp(tyre_overlap(contact, tread), edge);
        float shared_out = height * max(0.4 * squash, squash - 0.12 * wall);
        float shift = min(max(tyre_ramp(tyre_overlap(contact, point), edge), shared_out), room);
        point -= tyre_towards(contact) * shift;
        tread -= tyre_towards(contact) * squash;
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
