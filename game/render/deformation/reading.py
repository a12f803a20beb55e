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
    clamp,
    cross,
    dot,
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
        # Rays meet the undisturbed soil, so a tyre in its rut is traced as if lifted out.
        tyre.hub = Vec3(hub[0], hub[1], hub[2] + wheel.sinkage)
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
                move_with_ground(tyre, wheel, bodies[body_rows[index]], bodies[wheel.ground])


@kernel
def move_with_ground(tyre: Tyre, wheel: WheelOutput, body: BodyOutput, ground: BodyOutput) -> None:
    """Rays meet a body where it is at the last tick, and not where it is drawn.

    So they start from further on, by the share of the wheel's movement that the body has too.
    """
    hub = body.position + to_world(body.axes, wheel.hub)
    own, carried = velocity_at(body, hub), velocity_at(ground, hub)
    share = clamp(dot(carried, own) / max(dot(own, own), 1e-12), 0.0, 1.0)
    tyre.hub += (hub - tyre.hub) * share
    left = unit(tyre.axes.left + (to_world(body.axes, wheel.axle) - tyre.axes.left) * share)
    forward = unit(cross(left, tyre.axes.up + (body.axes.up - tyre.axes.up) * share))
    tyre.axes = Axes(forward, left, cross(forward, left))


@kernel
def velocity_at(body: BodyOutput, point: Vec3) -> Vec3:
    return body.velocity + cross(body.angular_velocity, point - body.position)
