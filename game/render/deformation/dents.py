"""Moves a tyre's four dents towards its contacts, and writes what the shader reads."""

import math

from game.render.deformation.push import rim_of
from game.render.deformation.state import NO_GRANT, Contact, Tyre
from game.render.deformation.wedge import edge_gain
from physics.numerics import Floats, Rows, clamp, kernel, lerp

SAME_CONTACT = 0.3  # rad that a contact may turn in a frame, beyond what travel explains
DEPTH_WEIGHT = 5.0  # rad/m, so that a deep contact does not take over a faint dent in its path
# A moving wheel meets an obstacle sooner, so its dents grow faster: by `depth_grow_speed` again for
# each of these in its speed. At the default, no obstacle can then come on faster than its dent.
GROWTH_PACE = 1.0  # m/s
RESHAPING_PACE = 0.1  # m/s, likewise: a facet further on, one log can be fitted quite another shape
LOAD_TIME = 0.05  # s for the bulge and the shear to follow the forces
# A car tyre's carcass stiffness, as shares of its radial stiffness.
LATERAL_RATE, TWISTING_RATE = 0.6, 1.2
MOST_SHEAR = 0.4  # of the sidewall's height


@kernel
def follow_contacts(tyre: Tyre, slots: Rows[Contact], targets: Rows[Contact], dt: float) -> bool:
    """Returns whether every dent has arrived."""
    match(tyre, slots, targets)
    dt = 1e6 if tyre.fresh else dt
    growth = tyre.profile.depth_grow_speed * (dt + tyre.travel / GROWTH_PACE)
    allowance = tyre.profile.depth_grow_speed * (dt + tyre.travel / RESHAPING_PACE)
    arrived = True
    for slot in slots:
        wanted = 0.0
        if slot.partner >= 0:
            wanted = targets[slot.partner].dent
            arrived &= reshape(slot, targets[slot.partner], tyre, allowance)
        least = slot.dent - tyre.profile.depth_fade_speed * dt
        slot.dent = clamp(wanted, least, slot.dent + growth)
        arrived &= slot.dent == wanted
    for target in targets:
        arrived &= target.partner >= 0
    return arrived


@kernel
def match(tyre: Tyre, slots: Rows[Contact], targets: Rows[Contact]) -> None:
    """Pairs the most alike first. A new contact takes the spare slot with the least dent."""
    for slot in slots:
        slot.partner = -1
        if tyre.fresh:
            slot.dent = 0.0
    for target in targets:
        target.partner = -1
    widest = SAME_CONTACT + 1.5 * tyre.travel / tyre.radius
    for _ in range(len(targets)):
        pair, least = (-1, -1), math.inf
        for s in range(len(slots)):
            for t in range(len(targets)):
                if slots[s].dent > 0.0 and slots[s].partner < 0 and targets[t].partner < 0:
                    gap = abs(slots[s].angle - targets[t].angle)
                    gap += 0.3 * abs(slots[s].tilt - targets[t].tilt)
                    unlikeness = gap + DEPTH_WEIGHT * abs(slots[s].dent - targets[t].dent)
                    if gap < widest and unlikeness < least:
                        pair, least = (s, t), unlikeness
        if pair[0] >= 0:
            slots[pair[0]].partner, targets[pair[1]].partner = pair[1], pair[0]
    for t in range(len(targets)):
        spare, least = -1, targets[t].dent  # it waits for a deeper dent than its own to fade
        for s in range(len(slots)):
            if slots[s].partner < 0 and slots[s].dent <= least:
                spare, least = s, slots[s].dent - 1e-12
        if targets[t].partner < 0 and spare >= 0:
            slots[spare] = targets[t]
            slots[spare].dent, slots[spare].partner, targets[t].partner = 0.0, t, spare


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
def write_buffer(tyre: Tyre, slots: Rows[Contact], buffer: Floats) -> None:
    for index in range(len(slots)):
        slot, row = slots[index], buffer[index]
        slot.depth = slot.dent - edge_gain(slot, tyre)
        values = slot.angle, slot.depth, slot.radius, slot.wrap
        for column, value in enumerate((*values, slot.tilt, slot.skew, slot.right, slot.left)):
            row[column] = value if slot.dent > 0.0 else 0.0
