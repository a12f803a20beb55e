"""Sets up a found contact for one substep: its material, its axes and its rumble."""

import math

from physics.chassis.rigid_body import BodyState, pose_at
from physics.collision.triangles import NearTriangle
from physics.ground.curve import Curve, Friction
from physics.ground.rumble import Rumble, rumble_height
from physics.ground.tables import GroundTables
from physics.numerics import (
    Rows,
    Vec3,
    anywhere,
    clamp,
    cross,
    dot,
    each_where,
    everywhere,
    kernel,
    length,
    only,
    to_local,
    unit,
    where,
)
from physics.tyre.records import Contact, Slip, Tyre, TyreState

_TEST_ROAD = (1.15, 1.1)  # the `asphalt` preset's capacities: a file was measured on such a road
_WHEEL_PHASES = Vec3(2.3, 3.7, 0.0)  # substeps a metre, so that no two wheels buzz in step


@kernel
def choose_material(tyre: Tyre, near: NearTriangle, ground: GroundTables) -> None:
    """The friction curves are the tyre's for this material, else the material's, else its own."""
    contact, resolved = tyre.state.contact, tyre.resolved_material
    contact.ground, contact.tag = near.owner, near.world.tag
    contact.material = where(resolved >= 0, resolved, ground.tag_materials[near.world.tag])
    material = ground.materials[contact.material]
    contact.rolling_factor, contact.water_depth = material.rolling_resistance, material.water_depth
    if anywhere(material.has_soil):
        ground.soil_is_due[0] = 1
    source = where(tyre.params.preset_everywhere, -1, material.friction) + 2
    may_change = (source != tyre.state.slip.friction_source) | (tyre.surface_presets > 0)
    for one in each_where(tyre, may_change):
        choose_friction(one, ground)


@kernel
def choose_friction(tyre: Tyre, ground: GroundTables) -> None:
    slip, material = tyre.state.slip, tyre.state.contact.material
    row, presets = ground.materials[material].friction, ground.surface_presets[tyre.surface_presets]
    for index in range(presets.count):
        if presets.materials[index] == material:
            row = presets.frictions[index]
    if tyre.params.preset_everywhere:
        row = -1
    if row + 2 != slip.friction_source:
        slip.friction_source = row + 2
        if row >= 0 and not tyre.params.has_file:
            use_friction(slip, ground.frictions[row])
            return
        use_friction(slip, tyre.params.friction)
        if row >= 0:  # a file keeps its curves' shape, and the ground's preset scales them
            preset = ground.frictions[row]
            scale_curve(slip.friction.longitudinal, preset.longitudinal.capacity / _TEST_ROAD[0])
            scale_curve(slip.friction.lateral, preset.lateral.capacity / _TEST_ROAD[1])


@kernel
def scale_curve(curve: Curve, factor: float) -> None:
    curve.d, curve.capacity = curve.d * factor, curve.capacity * factor  # type: ignore[misc]


@kernel
def use_friction(slip: Slip, friction: Friction) -> None:
    used = slip.friction
    for to, curve in ((used.longitudinal, friction.longitudinal), (used.lateral, friction.lateral)):
        to.b, to.c, to.d, to.e = curve.b, curve.c, curve.d, curve.e  # type: ignore[misc]
        to.capacity, to.peak_slip = curve.capacity, curve.peak_slip  # type: ignore[misc]


@kernel
def orient_contact(
    state: TyreState, axle: Vec3, normal: Vec3, up: Vec3, bodies: Rows[BodyState], step: float
) -> None:
    """Sets the directions in which the wheel rolls and slides. `up` is the vehicle's."""
    contact, slip = state.contact, state.slip
    forward = cross(axle, normal)
    is_upright = dot(forward, forward) > 1e-12
    if not everywhere(is_upright):
        forward = where(is_upright, forward, cross(up, normal))
    forward = unit(forward)
    left = cross(normal, forward)

    if anywhere(state.anchor.holds):  # its force keeps its way on the ground as the wheel steers
        before, held = contact.longitudinal.direction, only(slip, state.anchor.holds)
        before += cross(bodies[contact.ground].angular_velocity, before) * step
        cosine, sine = dot(before, forward), dot(before, left)
        fx, fy = slip.longitudinal.carcass_force, slip.lateral.carcass_force
        held.longitudinal.carcass_force = fx * cosine - fy * sine
        held.lateral.carcass_force = fx * sine + fy * cosine
    contact.normal.direction, contact.sin_inclination = normal, dot(axle, normal)
    contact.longitudinal.direction, contact.lateral.direction = forward, left


@kernel
def add_rumble(
    contact: Contact,
    rumble: Rumble,
    most: float,
    near: NearTriangle,
    body: BodyState,
    ground: BodyState,
    step: float,
) -> None:
    """Deepens the contact by the rumble's height there.

    The rumble's force is the load with it less the load without, and `most` is the deflection that
    gives the largest allowed. A wheel that is clear of the true surface has no load without it,
    however high it rides.
    """
    triangle, place = near.world, body.position + contact.arm
    normal_velocity = contact.normal.direction * contact.predicted_separation_speed
    velocity = contact.predicted_velocity - normal_velocity
    if contact.ground:
        _, axes = pose_at(ground, body.clock)
        triangle = near.local
        place, velocity = to_local(axes, contact.ground_arm), to_local(axes, velocity)
    gradient = triangle.distance_gradient
    distance = dot(gradient, place) + triangle.distance_offset if length(gradient) else math.nan
    contact.rumble_substeps += 1
    phase = contact.rumble_substeps + dot(contact.local_point, _WHEEL_PHASES)
    depth = contact.depth + rumble_height(rumble, place, distance, velocity, step, phase)
    plain = max(contact.depth, 0.0)
    contact.depth = clamp(depth, plain - most if plain > most else -math.inf, plain + most)
