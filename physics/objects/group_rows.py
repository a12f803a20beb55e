"""Writes a group's parameters into its rows, leaving its running state as it is."""

import functools
from collections.abc import Sequence

import numpy as np

from physics.chassis.skid import FOOT_RADIUS, SKIN, SkidPoint
from physics.collision.shapes import Shape
from physics.ground.lookup import Ground
from physics.numerics import Floats, Packs, Rows, Vec3, new_rows, packed
from physics.numerics.packs.table import words_of
from physics.solver.group_row import GroupRow
from physics.solver.tables import Tables
from physics.solver.wheel_row import WheelRow
from physics.spec.fit import GroupFit
from physics.spec.params import group_aero, wheel_params
from physics.spec.powertrain_params import powertrain_params
from physics.spec.sections import GroupSettings
from physics.spec.wheel_spec import WheelSpec
from physics.suspension.kinematics import hub_position
from physics.suspension.records import link_params
from physics.tyre.condition import condition_of
from physics.tyre.heat import restart_temperatures, update_condition
from physics.tyre.records import Condition, Tyre, TyreParams
from physics.tyre.settings import ContactKind, HeatSettings
from physics.tyre.tir.structure import rolling_radius


def write_wheels(
    wheels: Packs[WheelRow],
    specs: Sequence[WheelSpec],
    fit: GroupFit,
    ground: Ground,
    tables: Tables,
) -> None:
    files = tables.file_rows(
        [spec.tyre_file.coefficients if spec.tyre_file else None for spec in specs]
    )
    for wheel, spec, corner, file_row in zip(wheels, specs, fit.corners, files, strict=True):
        params, suspension, tyre = wheel_params(spec, corner), wheel.suspension, wheel.tyre
        suspension.params, tyre.params, wheel.brake.params, wheel.drive.params = params
        suspension.state.hub = hub_position(params.suspension, suspension.state.travel)
        linkage = spec.linkage
        suspension.links.params = link_params(linkage, tables.first_node(linkage) if linkage else 0)
        tyre.surface_presets = ground.presets_row(spec.surface_frictions)
        tyre.state.slip.friction_source = 0
        tyre.file_row = file_row
        _write_condition(tyre, params.tyre, spec.settings.heat, corner.static_load)


def _write_condition(tyre: Tyre, params: TyreParams, heat: HeatSettings, load: float) -> None:
    """A tyre that is warming keeps its temperatures, unless its preheat has changed."""
    old = tyre.heat.params
    goes_on = heat.enabled and old.enabled and heat.preheat == old.preheat
    tyre.heat.params = heat
    if goes_on:
        tyre.heat.state.is_settling = True
    else:
        restart_temperatures(tyre)
    if heat.enabled or tyre.heat.state.leak_rate:
        update_condition(tyre)
    else:  # the same, but far quicker
        tyre.condition, tyre.is_changing = _cold_condition(params), False
    tyre.rolling_radius = params.radius
    if params.tir:
        tyre.rolling_radius = rolling_radius(params.tir.coefficients, load, params.radial_rate, 0.0)
    tyre.rest_rolling_radius = tyre.rolling_radius


@functools.lru_cache(maxsize=256)
def _cold_condition(params: TyreParams) -> Condition:
    return condition_of(params, params.pressure, 1.0, 1.0)


def write_group(
    group: GroupRow, wheels: Packs[WheelRow], settings: GroupSettings, fit: GroupFit
) -> None:
    group.simulation, group.aero = (
        packed(settings.simulation),
        packed(group_aero(settings.aero, fit)),
    )
    group.slide_stability = packed(settings.slide_stability)
    group.has_ray_tyres = ContactKind.RAY in wheels.tyre.params.contact
    suspension = wheels.suspension
    group.has_linkage = suspension.params.has_linkage.any()
    group.has_tandem = (suspension.params.tandem_count > 1).any()
    words_of(suspension.links.state)[:] = 0.0
    suspension.state.equaliser = _balanced(suspension.state.equaliser, fit)
    params, powertrain = powertrain_params(settings, fit), group.powertrain
    powertrain.params = packed(params)
    powertrain.state.gear = min(powertrain.state.gear, params.gear_count)

    # Couplings that no longer exist must not leave their torque behind.
    drive, spin, indices = wheels.drive, wheels.tyre.state.spin, np.arange(len(wheels))
    is_driven, partner = (drive.params.torque_share > 0) & params.present, drive.params.partner
    has_centre = is_driven & (partner >= indices)
    has_centre[np.flatnonzero(has_centre)[-1:]] = False
    spin.driveline_torque = np.where(is_driven, spin.driveline_torque, 0.0)
    axles = drive.state
    axles.axle_torque = np.where(is_driven & (partner > indices), axles.axle_torque, 0.0)
    axles.centre_torque = np.where(has_centre, axles.centre_torque, 0.0)


def _balanced(shifts: Floats, fit: GroupFit) -> Floats:
    """An equaliser's shifts must still sum to zero after its tandem has changed."""
    means: Floats = np.array([shifts[list(corner.tandem)].mean() for corner in fit.corners])
    return shifts - means


def skid_rows(shape: Shape, stand: Vec3 | None) -> Rows[SkidPoint]:
    """A point at each vertex of the hull's core, and one at the foot of a trailer's leg."""
    points = shape.inset(SKIN)
    rows = new_rows(SkidPoint, len(points) + (stand is not None))
    rows["local"][: len(points)] = rows["place"][: len(points)] = points
    if stand is not None:
        rows[len(points)].local = stand + Vec3(0.0, 0.0, FOOT_RADIUS)
        rows[len(points)].is_stand = True
    return rows
