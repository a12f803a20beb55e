"""A sunk tyre within a substep: the floor that it stands on, and the soil's resistance.

The soil gives no energy. The floor sinks freely, but it rises under a load only as the wheel moves,
by no more than `climb` a metre, and the resistance is at least `climb` times the load. A rut's side
is a true slope: it pushes the wheel only as far as the floor falls that way.
"""

from physics.numerics import Vec3, clamp, kernel, norm, where
from physics.tyre.law import ground_speed
from physics.tyre.records import Contact, Tyre
from physics.tyre.steady import TINY

_CATCHING_UP = 1.0  # m/s; in a tick, less than the margin within which triangles are gathered


@kernel
def unsunk(contact: Contact, point: Vec3) -> Vec3:
    """Where a point of the wheel meets the mesh, whose triangles stay as they are."""
    return Vec3(point.x, point.y, point.z + contact.sinkage)


@kernel
def move_floor(tyre: Tyre, step: float) -> None:
    contact, slip, footing = tyre.state.contact, tyre.state.slip, tyre.footing
    speed = max(footing.sink_speed, footing.dig_speed - footing.climb * ground_speed(slip))
    speed += footing.longitudinal.slope * slip.longitudinal.speed
    speed += footing.lateral.slope * slip.lateral.speed
    contact.sinkage = max(contact.sinkage + speed * step, 0.0)


@kernel
def follow_tyre(tyre: Tyre, depth: float, rise: float, step: float) -> None:
    """Soil is pressed no deeper than the tyre reaches. `depth` is negative for a gap.

    That gap may be to something else, or to nothing, when the floor is too far to have been
    gathered. So the floor gains slowly on the hub, which `rise`s that many metres in this substep.
    """
    contact = tyre.state.contact
    least = min(contact.sinkage, tyre.footing.hollow)
    gap = clamp(-depth, 0.0, max(rise, 0.0) + _CATCHING_UP * step)
    contact.sinkage = max(contact.sinkage - gap, least)


@kernel
def resist_motion(tyre: Tyre) -> Vec3:
    """Adds the soil's resistance, as dry friction, and its slope. Returns the force in N.

    The speeds include the last substep's force, so this corrects it towards what would stop them.
    """
    contact, slip, footing = tyre.state.contact, tyre.state.slip, tyre.footing
    load = contact.normal.force
    impedance = 1.0 / max(max(slip.longitudinal.compliance, slip.lateral.compliance), TINY)
    needed_x = footing.longitudinal.force - slip.longitudinal.speed * impedance
    needed_y = footing.lateral.force - slip.lateral.speed * impedance
    needed, total = max(norm(needed_x, needed_y), TINY), contact.normal.direction * 0.0
    for axis, contact_axis, wanted in (
        (footing.longitudinal, contact.longitudinal, needed_x),
        (footing.lateral, contact.lateral, needed_y),
    ):
        axis.force = where(load > 0.0, wanted * min(axis.resistance * load / needed, 1.0), 0.0)
        force = axis.force + axis.slope * load
        contact_axis.force += force
        total += contact_axis.direction * force
    return total
