"""Finds what is allowed, but is probably a slip."""

import itertools
import re
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

import physics
from game.formats.mesh import merged
from game.level import Level
from game.level.parts import Piece
from game.level.tags import fallback_slip
from physics import STANDARD_GRAVITY, MaterialLibrary, vehicle_keys
from physics.settings import Problems, declared

_OUT_OF_RANGE = re.compile(r": \[?([-+\d.e, ]+)\]? is not allowed\. .* from (\S+) to (\S+) m\.$")
_DENSITIES = 5.0, 3000.0  # kg per m3 of the box round a vehicle
_FREQUENCIES = 0.5, 9.0  # Hz of a body on its springs
_TABLE_LIMITS = {"damper_curve": (20.0, "m/s"), "bump_stop_curve": (1.0, "m")}  # of a row's first
_FAR_ABOVE_DEFAULT = 300
_TABLE_REACH = 0.85  # of the redline; a sheet's last figure is at peak power


def with_unit_hint(problem: str) -> str:
    """Adds to the refusal of a length that would be allowed if it were in millimetres."""
    if match := _OUT_OF_RANGE.search(problem):
        metres = [float(each) / 1000 for each in re.findall(r"-?\d[-+\d.e]*", match[1])]
        in_range = all(float(match[2]) <= each <= float(match[3]) for each in metres)
        if metres and in_range and max(map(abs, metres)) * 1000 > float(match[3]):
            return (
                f"{problem} If that is in millimetres, write {', '.join(f'{m:g}' for m in metres)}."
            )
    return problem


def vehicle_slips(spec: physics.VehicleSpec) -> Iterator[str]:
    body = spec.body
    if not _DENSITIES[0] < body.mass / np.prod(body.size) < _DENSITIES[1]:
        yield f"body.mass: {body.mass:g} is unlikely for this body.size. Give it in kilograms."
    if not 0 < body.centre_of_mass[2] < body.size[2]:
        yield "body.centre_of_mass: is under the ground or over the roof. z is from the ground."
    supports = np.array([(w.x, w.y) for w in spec.wheels] + ([spec.stand] if spec.stand else []))
    for key, mass in (("body.centre_of_mass", spec.empty), ("cargo.position", spec.laden)):
        arms = supports - mass.centre[:2]
        angles = np.sort(np.arctan2(arms[:, 1], arms[:, 0]))
        if np.diff(angles, append=angles[0] + 2 * np.pi).max() > np.pi + 1e-6:
            yield f"{key}: puts the centre of mass outside the wheels, so it tips. Move it in."
            break
    balance = np.vstack([np.ones(len(supports)), (supports - spec.cargo.position[:2]).T])
    weight = np.array([spec.cargo.mass * STANDARD_GRAVITY, 0, 0])
    cargo = np.linalg.lstsq(balance, weight, rcond=1e-9)[0]
    for wheel, fit, added in zip(spec.wheels, spec.fit.corners, cargo, strict=False):
        axle, tyre = wheel.scope.rsplit(".", 2)[0], wheel.settings.tyre
        suspension = wheel.settings.suspension
        travel, sag = suspension.bump_travel, added / fit.spring_rate
        if sag > travel > 0:
            yield (
                f"{axle}.suspension.{_spring_key(suspension)}: the spring cannot carry cargo.mass: "
                f"it sinks {sag:.2f} m, with {travel:g} m of travel. Raise it or bump_travel."
            )
        if suspension.preload and fit.rest_travel in (travel, -suspension.droop_travel):
            yield (
                f"{axle}.suspension.preload: leaves the empty vehicle on its hard stop. Give the "
                "spring's own force at ride height, or leave it out."
            )
        hertz = spec.get(f"{wheel.scope}suspension.frequency")
        if _spring_key(suspension) != "frequency" and not _FREQUENCIES[0] < hertz < _FREQUENCIES[1]:
            yield (
                f"{axle}.suspension.{_spring_key(suspension)}: makes the body bounce at "
                f'{hertz:.2g} Hz. Check motion_ratio, and the unit: N/m, or text such as "40 N/mm".'
            )
        for key, (most, unit) in _TABLE_LIMITS.items():
            if (size := max((abs(x) for x, _ in getattr(suspension, key)), default=0.0)) > most:
                yield (
                    f"{axle}.suspension.{key}: has a row at {size:g} {unit}. Give {unit}, or text "
                    f'such as "{size:g} m{unit}".'
                )
        if (fit.static_load + added) / fit.tyre_rate > 0.6 * (tyre.radius - fit.rim_radius):
            yield (
                f"{axle}.tyre.pressure_kpa: the tyre is nearly flat at rest. Raise it or "
                "nominal_load, or lower rim_radius."
            )
        if abs(wheel.x) > body.size[0] / 2 + 2 * tyre.radius:
            yield f"{axle}.position: is beyond the body. Measure it from the middle of body.size."
    yield from _torque_table_slips(spec)
    yield from _powertrain_slips(spec)
    scopes = {wheel.scope for wheel in spec.wheels}
    for key in spec.values:
        scope, _ = vehicle_keys.split(key)
        if scope.count(".") == 3 and scope not in scopes:
            yield f"{key}: has no effect, as an axle with a track of 0 has only a left wheel."
    for ahead, behind in itertools.pairwise(spec.wheels):
        if (
            0
            < ahead.x - behind.x
            < 0.9 * (ahead.settings.tyre.radius + behind.settings.tyre.radius)
        ):
            yield f"{behind.scope.rsplit('.', 2)[0]}.position: its tyres overlap those ahead."


def _torque_table_slips(spec: physics.VehicleSpec) -> Iterator[str]:
    if len(table := spec.get("engine.torque_table")) < 2:
        return
    last, redline = table[-1][0], spec.get("engine.redline_rpm")
    ends = f"engine.torque_table: ends at {last:g} rpm, and engine.redline_rpm is {redline:g}"
    if last < _TABLE_REACH * redline:
        yield f"{ends}, so its last torque holds up to there. Add a row, or lower the redline."
    elif last > redline and "engine.redline_rpm" not in spec.values:
        yield f"{ends} by default, which cuts it short. Give the redline."


def _powertrain_slips(spec: physics.VehicleSpec) -> Iterator[str]:
    group = spec.group
    engine, converter = group.engine, group.converter
    has_converter = group.gearbox.clutch == physics.ClutchKind.CONVERTER
    if has_converter and engine.kind == physics.EngineKind.COMBUSTION and not converter.stall:
        rpm = converter.capacity_curve[0][1] * spec.get("engine.torque") ** 0.5
        if rpm > spec.get("engine.redline_rpm"):
            yield (
                f"converter.capacity_curve: stalls at {rpm:.0f} rpm, past the redline, so it "
                "cannot carry this engine's torque. Give converter.stall_rpm, or lower K-factors."
            )
    has_motors = any(wheel.settings.motor.kind for wheel in spec.wheels)
    if group.driveline.track_steer_speed and has_motors and engine.kind == physics.EngineKind.NONE:
        yield (
            "driveline.track_steer_speed: has no effect with no engine, as [motor]s do not steer "
            'tracks. Use engine.kind = "electric".'
        )


def _spring_key(suspension: Any) -> str:
    given = (key for key in ("spring_rate", "spring_curve") if getattr(suspension, key))
    return next(given, "frequency")


def piece_slips(
    key: str, piece: Piece, library: MaterialLibrary | None, problems: Problems
) -> Iterator[str]:
    """The settings that `problems` has refused are passed over."""
    kind: type = type(piece)
    for name, each in declared(kind).items():
        with problems.gathering():
            value = getattr(piece, each.name)
            is_length = each.unit == "m" and isinstance(each.default, float) and each.default > 0
            if is_length and value >= _FAR_ABOVE_DEFAULT * each.default:
                yield f"{key}.{name}: is huge. If it is in millimetres, write {value / 1000:g}."
            tags = {name: value} if name.endswith("material") and value else {}
            tags |= {f"{name}.{k}": tag for k, tag in value} if name == "materials" else {}
            for where, tag in tags.items():
                if library and (slip := fallback_slip(tag, library)):
                    yield f"{key}.{where}: {slip}"


def level_slips(level: Level, told: Collection[str]) -> Iterator[str]:
    """`told` are the slips of its pieces."""
    for tag in dict.fromkeys(each.material for each in level.surfaces if each.solid):
        slip = fallback_slip(tag, level.materials)
        if slip and not any(slip in each for each in told):
            yield f"a model's extras: {slip}"
    world = physics.World()
    ground = merged(each.mesh for each in level.surfaces if each.solid)
    world.add_mesh(ground.vertices, ground.triangles)
    places = {"spawn": level.spawn, **{each.key: each for each in level.stations.values()}}
    starts = np.array([place.position for place in places.values()])
    hits = world.cast_rays(np.add(starts, (0, 0, 0.5)), np.add(starts, (0, 0, -10_000))).hit
    for key, hit in zip(places, hits, strict=True):
        if not hit:
            yield f"{key}: has no ground under it. Put its position on or above the ground."
