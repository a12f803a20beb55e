"""Moves a tyre's four dents towards its contacts, and writes what the shader reads."""

import math

from game.render.deformation.state import NO_GRANT, Contact, Frame, Tyre
from game.render.deformation.wedge import edge_gain, towards
from physics.numerics import ZERO, Floats, Rows, clamp, dot, kernel, lerp, to_world

SAME_CONTACT = 0.3  # rad that a contact may turn in a frame, beyond what travel explains
LOAD_TIME = 0.05  # s for the bulge and the shear to follow the forces
# A car tyre's carcass stiffness, as shares of its radial stiffness.
LATERAL_RATE, TWISTING_RATE = 0.6, 1.2
MOST_SHEAR = 0.4  # of the sidewall's height


@kernel
def follow_contacts(tyre: Tyre, slots: Rows[Contact], targets: Rows[Contact], dt: float) -> bool:
    """Returns whether every dent has arrived."""
    match(tyre, slots, targets)
    dt = 1e6 if tyre.fresh else dt
    arrived = True
    for slot in slots:
        wanted = 0.0
        if slot.partner >= 0:
            wanted = targets[slot.partner].dent
            allowance = tyre.profile.depth_grow_speed * dt + tyre.travel
            arrived &= reshape(slot, targets[slot.partner], tyre, allowance)
        least = slot.dent - tyre.profile.depth_fade_speed * dt
        slot.dent = clamp(wanted, least, slot.dent + tyre.profile.depth_grow_speed * dt)
        arrived &= slot.dent == wanted
    for target in targets:
        arrived &= target.partner >= 0
    return arrived


@kernel
def match(tyre: Tyre, slots: Rows[Contact], targets: Rows[Contact]) -> None:
    """Pairs the nearest first. A new contact takes a free slot, or waits for a dent to fade."""
    for slot in slots:
        slot.partner = -1
        if tyre.fresh:
            slot.dent = 0.0
    for target in targets:
        target.partner = -1
    for _ in range(len(targets)):
        pair, least = (-1, -1), SAME_CONTACT + 1.5 * tyre.travel / tyre.radius
        for s in range(len(slots)):
            for t in range(len(targets)):
                if slots[s].dent > 0.0 and slots[s].partner < 0 and targets[t].partner < 0:
                    gap = abs(slots[s].angle - targets[t].angle)
                    gap += 0.3 * abs(slots[s].tilt - targets[t].tilt)
                    if gap < least:
                        pair, least = (s, t), gap
        if pair[0] >= 0:
            slots[pair[0]].partner, targets[pair[1]].partner = pair[1], pair[0]
    for t in range(len(targets)):
        for s in range(len(slots)):
            if targets[t].partner < 0 and slots[s].dent == 0.0 and slots[s].partner < 0:
                slots[s] = targets[t]
                slots[s].dent, slots[s].partner, targets[t].partner = 0.0, t, s


@kernel
def reshape(slot: Contact, target: Contact, tyre: Tyre, allowance: float) -> bool:
    """Blends a dent's shape so that rubber moves about `allowance` at most. True on arrival."""
    half_patch = math.sqrt(2.0 * tyre.radius * slot.dent)
    movement = half_patch * (abs(target.angle - slot.angle) + abs(target.wrap - slot.wrap))
    movement += tyre.half_width * (abs(target.tilt - slot.tilt) + abs(target.skew - slot.skew))
    ends = abs(target.left - slot.left) + abs(target.right - slot.right)
    movement += slot.dent * (ends / 0.04 + abs(target.radius - slot.radius) / 0.1)
    share = min(allowance / max(movement, 1e-12), 1.0)
    slot.angle = lerp(slot.angle, target.angle, share)
    slot.radius = lerp(slot.radius, target.radius, share)
    slot.wrap = lerp(slot.wrap, target.wrap, share)
    slot.tilt = lerp(slot.tilt, target.tilt, share)
    slot.skew = lerp(slot.skew, target.skew, share)
    slot.right = lerp(slot.right, target.right, share)
    slot.left = lerp(slot.left, target.left, share)
    return share == 1.0


@kernel
def follow_forces(tyre: Tyre, dt: float) -> bool:
    """Moves the load factor, the sideways drag and the wind-up. Returns whether any moved."""
    profile = tyre.profile
    factor, drag, wind_up = 1.0, 0.0, 0.0
    if tyre.tier != NO_GRANT:
        factor += profile.load_sensitivity * (tyre.load / tyre.nominal_load - 1.0)
        factor = clamp(factor, 0.0, profile.max_load_factor)
        most = MOST_SHEAR * (tyre.radius - rim_of(tyre))
        drag = tyre.side_force / (LATERAL_RATE * tyre.radial_rate)
        twist = tyre.rolling_force / (TWISTING_RATE * tyre.radial_rate)
        drag, wind_up = clamp(drag, -most, most), -clamp(twist, -most, most) / tyre.radius
    gap = 0.02 * abs(factor - tyre.load_factor) + abs(drag - tyre.drag)
    if gap + tyre.radius * abs(wind_up - tyre.wind_up) < 2e-5 and not tyre.fresh:
        if tyre.tier != NO_GRANT or tyre.drag == tyre.wind_up == 0.0:
            return False
        dt = 1e6  # so that it ends exactly round
    share = 1.0 if tyre.fresh else 1.0 - math.exp(-dt / LOAD_TIME)
    tyre.load_factor = lerp(tyre.load_factor, factor, share)
    tyre.drag = lerp(tyre.drag, drag, share)
    tyre.wind_up = lerp(tyre.wind_up, wind_up, share)
    return True


@kernel
def rim_of(tyre: Tyre) -> float:
    """0 if unknown."""
    override = tyre.profile.rim_radius_override
    return min(override, tyre.radius) if override > 0.0 else tyre.rim_radius


@kernel
def write_buffer(tyre: Tyre, slots: Rows[Contact], frame: Frame, buffer: Floats) -> None:
    """Pushes the drawn wheel off its deepest dent, and takes that from every dent."""
    deepest = slots[0]
    for slot in slots:
        if slot.dent > deepest.dent:
            deepest = slot
    room = max(tyre.radius - rim_of(tyre) - tyre.profile.rubber_margin, 0.0)
    tyre.wanted_push = max(deepest.dent - room, 0.0)
    push = ZERO
    if frame.may_push and rim_of(tyre) > 0.0:
        push = towards(deepest) * -min(tyre.wanted_push, tyre.profile.max_push)
    tyre.push = to_world(tyre.axes, push)

    for index in range(len(slots)):
        slot, row = slots[index], buffer[index]
        dent = slot.dent + dot(push, towards(slot))
        slot.depth = dent - edge_gain(slot, tyre)
        values = slot.angle, slot.depth, slot.radius, slot.wrap
        for column, value in enumerate((*values, slot.tilt, slot.skew, slot.right, slot.left)):
            row[column] = value if min(dent, slot.dent) > 0.0 else 0.0
