"""Writes a group's settings into its rows, leaving its running state as it is."""

from collections.abc import Sequence

import numpy as np

from physics.chassis.fit import GroupFit
from physics.chassis.skid import SKIN
from physics.chassis.stand import FOOT_RADIUS
from physics.collision.shapes import Shape
from physics.ground.lookup import Ground
from physics.group_state import GroupSettings, GroupState, SkidPoint
from physics.powertrain.settings import EngineKind
from physics.records import Rows, new_rows, packed
from physics.spec.wheel_spec import WheelSpec
from physics.tyre.settings import Contact
from physics.vector import Vec3
from physics.wheel_state import WheelState


def new_wheel_rows(count: int) -> Rows[WheelState]:
    rows = new_rows(WheelState, count)
    rows["enabled"][:], rows["resolved_material"][:] = True, -1
    rows["now"]["axle"][:] = (0, 1, 0)
    return rows


def write_wheels(
    rows: Rows[WheelState], specs: Sequence[WheelSpec], fit: GroupFit, ground: Ground
) -> None:
    for row, spec, corner in zip(rows, specs, fit.corners, strict=True):
        row.settings, row.fit = packed(spec.settings), packed(corner)
        row.own_friction = packed(spec.friction)
        row.surface_count = len(spec.surface_frictions)
        for index, (material, friction) in enumerate(spec.surface_frictions):
            row.surface_materials[index] = ground.name_row(material)
            row.surface_frictions[index] = ground.friction_row(friction)


def write_group(group: GroupState, rows: Rows[WheelState], settings: GroupSettings) -> None:
    group.settings = packed(settings)
    group.has_ray_tyres = Contact.RAY in rows["settings"]["tyre"]["contact"]
    powertrain, engine, ratios = group.powertrain, settings.engine, settings.gearbox.ratios
    shares = rows["fit"]["drive_share"]
    powertrain.present = engine.kind != EngineKind.NONE and bool(shares.any())
    speeds, torques = np.array(engine.torque_curve).T
    powertrain.curve_count, powertrain.gear_count = len(speeds), len(ratios)
    powertrain.curve_speeds[: len(speeds)] = speeds * engine.redline
    powertrain.curve_torques[: len(speeds)] = torques * engine.torque
    powertrain.ratios[: len(ratios)] = ratios
    powertrain.gear = min(powertrain.gear, len(ratios))

    # Couplings that no longer exist must not leave their torque behind.
    is_driven = (shares > 0) & powertrain.present
    leads_axle = is_driven & (rows["fit"]["partner"] >= np.arange(len(rows)))
    now = rows["now"]
    now["driveline_torque"][~is_driven] = 0.0
    now["axle_torque"][~leads_axle | (rows["fit"]["partner"] == np.arange(len(rows)))] = 0.0
    now["centre_torque"][~leads_axle] = 0.0
    now["centre_torque"][np.flatnonzero(leads_axle)[-1:]] = 0.0


def skid_rows(shape: Shape, stand: Vec3 | None) -> Rows[SkidPoint]:
    """A point at each vertex of Bullet's hull, and one at the foot of a trailer's leg."""
    points = shape.inset(SKIN)
    rows = new_rows(SkidPoint, len(points) + (stand is not None))
    rows["local"][: len(points)] = points
    if stand is not None:
        rows[len(points)].local = stand + Vec3(0.0, 0.0, FOOT_RADIUS)
        rows[len(points)].is_stand = True
    return rows
