"""One wheel's row: the records of its mechanical parts, and its search for the ground."""

from physics.numerics import Packs, Vec3, new_packs
from physics.numerics.packs.kinds import pack_layout
from physics.numerics.packs.table import words_of
from physics.powertrain.records import Brake, Disc, Drive, Motor
from physics.suspension.kinematics import hub_position
from physics.suspension.records import Suspension
from physics.tyre.records import Tyre


class WheelRay:
    """Bullet's ray under a wheel, in this tick. Points are in the world frame."""

    is_wanted: bool
    hit: bool
    start: Vec3
    end: Vec3
    point: Vec3
    normal: Vec3
    body: int  # row
    tag: int


class WheelRow:
    suspension: Suspension
    brake: Brake
    drive: Drive
    first_candidate: int  # the triangles that it may touch in this tick
    candidate_count: int
    tyre: Tyre
    ray: WheelRay
    motor: Motor
    disc: Disc


# The words of a pack that every wheel reads in every substep. Links and tables come before them.
_LAYOUT = pack_layout(WheelRow)
LINK_WORDS = _LAYOUT.field_at("suspension", "params").word
FIRST_BUSY_WORD = _LAYOUT.field_at("suspension", "params", "frequency").word
BUSY_END = _LAYOUT.field_at("tyre", "heat").word


def new_wheels(count: int) -> Packs[WheelRow]:
    wheels = new_packs(WheelRow, count)
    wheels.tyre.enabled, wheels.tyre.resolved_material = True, -1
    wheels.suspension.state.axle, wheels.tyre.heat.state.air = (0, 1, 0), 1.0
    return wheels


def reset_wheels(wheels: Packs[WheelRow]) -> None:
    """Clears travel, spin, load, anchors and contact history."""
    for part in (
        wheels.suspension.links,
        wheels.suspension,
        wheels.tyre,
        wheels.brake,
        wheels.drive,
        wheels.motor,
    ):
        words_of(part.state)[:] = 0.0
    wheels.suspension.state.axle = (0, 1, 0)
    wheels.tyre.rolling_radius = wheels.tyre.rest_rolling_radius
    wheels.tyre.state.anchor.just_placed, wheels.tyre.resolved_material = True, -1
    place_hubs(wheels)


def place_hubs(wheels: Packs[WheelRow]) -> None:
    """Call after a change from Python to a wheel's travel or mount."""
    suspension = wheels.suspension
    suspension.state.hub = hub_position(suspension.params, suspension.state.travel)
