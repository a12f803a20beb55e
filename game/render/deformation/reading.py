"""Copies what the deformation needs from the physics tables."""

from game.render.deformation.state import BODIES, LEVEL, VEHICLES, Tyre
from physics.chassis.rigid_body import BodyKind, BodyState
from physics.kernel import entry_kernel, kernel
from physics.records import Floats, Ints, Rows
from physics.vector import ZERO, Axes, Vec3, cross, to_world, unit
from physics.wheel_state import WheelState


@entry_kernel
def read_wheels(
    tyres: Rows[Tyre],
    wheels: Rows[WheelState],
    bodies: Rows[BodyState],
    rows: Ints,
    body_rows: Ints,
    hubs: Floats,
    axes: Floats,
) -> None:
    """`hubs` and `axes` are as drawn, between two ticks."""
    for index in range(len(tyres)):
        tyre, wheel, hub, frame = tyres[index], wheels[rows[index]], hubs[index], axes[index]
        tyre.body, tyre.profile = body_rows[index], wheel.settings.deformation
        tyre.radius, tyre.half_width = wheel.settings.tyre.radius, wheel.settings.tyre.width / 2
        tyre.rim_radius, tyre.nominal_load = wheel.fit.rim_radius, wheel.fit.nominal_load
        tyre.radial_rate = wheel.fit.tyre_rate
        tyre.hub = Vec3(hub[0], hub[1], hub[2])
        tyre.axes = Axes(
            Vec3(frame[0, 0], frame[0, 1], frame[0, 2]),
            Vec3(frame[1, 0], frame[1, 1], frame[1, 2]),
            Vec3(frame[2, 0], frame[2, 1], frame[2, 2]),
        )

        now = wheel.now
        tyre.load, tyre.deflection = now.normal.force, now.deflection
        tyre.rolling_force, tyre.side_force = now.along.force, now.across.force
        tyre.ground, tyre.ground_group, tyre.ground_normal = -1, 0, ZERO
        if now.touching:
            tyre.ground, tyre.ground_normal = now.tag, now.normal.direction
            is_vehicle = bodies[now.ground].kind == BodyKind.WHEELED
            tyre.ground_group = LEVEL if now.ground == 0 else VEHICLES if is_vehicle else BODIES
            if now.ground:
                place_at_last_tick(tyre, wheel, bodies[body_rows[index]])


@kernel
def place_at_last_tick(tyre: Tyre, wheel: WheelState, body: BodyState) -> None:
    """Rays meet a moving body where it is at the last tick, so they must start there too."""
    raised = wheel.fit.mount + Vec3(0.0, 0.0, wheel.now.travel)
    tyre.hub = body.position + to_world(body.axes, raised)
    left = to_world(body.axes, wheel.now.axle)
    forward = unit(cross(left, body.axes.up))
    tyre.axes = Axes(forward, left, cross(forward, left))
