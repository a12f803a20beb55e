"""Copies what the deformation needs from the wheels' outputs."""

from game.render.deformation.state import BODIES, LEVEL, VEHICLES, Tyre
from physics import BodyKind, BodyOutput, WheelOutput
from physics.numerics import (
    ZERO,
    Axes,
    Floats,
    Ints,
    Packs,
    Rows,
    Vec3,
    cross,
    entry_kernel,
    kernel,
    to_world,
    unit,
)


@entry_kernel
def read_wheels(
    tyres: Rows[Tyre],
    wheels: Packs[WheelOutput],
    bodies: Rows[BodyOutput],
    rows: Ints,
    body_rows: Ints,
    hubs: Floats,
    axes: Floats,
) -> None:
    """`hubs` and `axes` are as drawn, between two ticks."""
    for index in range(len(tyres)):
        tyre, wheel, hub, frame = tyres[index], wheels[rows[index]], hubs[index], axes[index]
        tyre.body = body_rows[index]
        tyre.radius, tyre.half_width = wheel.radius, wheel.width / 2
        tyre.rim_radius, tyre.nominal_load = wheel.rim_radius, wheel.nominal_load
        tyre.radial_rate = wheel.radial_rate
        tyre.hub = Vec3(hub[0], hub[1], hub[2])
        tyre.axes = Axes(
            Vec3(frame[0, 0], frame[0, 1], frame[0, 2]),
            Vec3(frame[1, 0], frame[1, 1], frame[1, 2]),
            Vec3(frame[2, 0], frame[2, 1], frame[2, 2]),
        )

        tyre.load, tyre.deflection = wheel.load, wheel.deflection
        tyre.rolling_force, tyre.side_force = wheel.longitudinal_force, wheel.lateral_force
        tyre.ground, tyre.ground_group, tyre.ground_normal = -1, 0, ZERO
        if wheel.touching:
            tyre.ground, tyre.ground_normal = wheel.tag, wheel.normal
            is_vehicle = bodies[wheel.ground].kind == BodyKind.WHEELED
            tyre.ground_group = LEVEL if wheel.ground == 0 else VEHICLES if is_vehicle else BODIES
            if wheel.ground:
                place_at_last_tick(tyre, wheel, bodies[body_rows[index]])


@kernel
def place_at_last_tick(tyre: Tyre, wheel: WheelOutput, body: BodyOutput) -> None:
    """Rays meet a moving body where it is at the last tick, so they must start there too."""
    tyre.hub = body.position + to_world(body.axes, wheel.hub)
    left = to_world(body.axes, wheel.axle)
    forward = unit(cross(left, body.axes.up))
    tyre.axes = Axes(forward, left, cross(forward, left))
