"""Parts given as ratios resize with the mass. This says when they have, and pins their sizes."""

from collections.abc import Iterator
from typing import Any

from physics.spec import keys
from physics.spec.fit import CornerFit
from physics.spec.tyre_file import unused_keys
from physics.spec.vehicle_spec import VehicleSpec
from physics.spec.wheel_spec import WheelSpec

_LOAD_KEYS = frozenset(
    {"body.mass", "body.centre_of_mass", "body.front_weight_share", "position", "wheel.mass"}
)
# Each part, its figures in the fit, and what the keys that size it on purpose start with.
_PARTS = {
    "springs": (("spring_rate",), ("suspension.frequency", "suspension.spring")),
    "dampers": (("bump_damping", "rebound_damping"), ("suspension.",)),
    "tyres": (("nominal_load", "tyre_rate"), ("tyre.",)),
    "brakes": (("brake_torque",), ("brakes.", "tyre.", "wheel.reference_load")),
}
# The absolute key for each figure, and the keys that say as much already.
_FIGURES = {
    "suspension.spring_rate": ("suspension.spring_curve",),
    "suspension.preload": ("suspension.ride_height",),
    "suspension.bump_damper_rate": ("suspension.damper_curve",),
    "suspension.rebound_damper_rate": ("suspension.damper_curve",),
    "suspension.bump_stop_force": ("suspension.bump_stop_curve",),
    "tyre.vertical_stiffness": (),
    "brakes.torque": (),
    "brakes.handbrake_torque": (),
}
_DIGITS = 9


def resize_note(before: VehicleSpec, after: VehicleSpec) -> str:
    """Says which parts were resized by a change of mass or balance; empty if none was."""
    edited = {keys.split(key)[1] for key, _ in before.values.items() ^ after.values.items()}
    if not edited & _LOAD_KEYS or len(before.wheels) != len(after.wheels):
        return ""
    resized = [
        part
        for part, (figures, own_keys) in _PARTS.items()
        if not any(key.startswith(own_keys) for key in edited)
        and any(_has_changed(name, before, after) for name in figures)
    ]
    if not resized:
        return ""
    parts = " and ".join(filter(None, [", ".join(resized[:-1]), resized[-1]]))
    return (
        f"The {parts} are resized to suit the new loads, as this vehicle gives them as ratios. To "
        "keep its parts, add cargo.mass instead, or rewrite it with 'skidpad absolute'."
    )


def _has_changed(figure: str, before: VehicleSpec, after: VehicleSpec) -> bool:
    """A table is the same part, though its slope at rest differs."""
    for wheel, old, new in zip(after.wheels, before.fit.corners, after.fit.corners, strict=True):
        is_table = figure == "spring_rate" and wheel.settings.suspension.spring_curve
        was, now = getattr(old, figure), getattr(new, figure)
        if not is_table and abs(now - was) > 1e-6 * abs(was):
            return True
    return False


def absolute_values(spec: VehicleSpec) -> dict[str, Any]:
    """All of a vehicle's values by dotted key, with absolute figures in place of its ratios."""
    by_key: dict[str, dict[str, float]] = {}
    for wheel, corner in zip(spec.wheels, spec.fit.corners, strict=True):
        for key, figure in _figures(spec, wheel, corner):
            by_key.setdefault(key, {})[wheel.scope] = float(f"{figure:.{_DIGITS}g}")
    figures = {}
    for key, by_wheel in by_key.items():
        for scope, figure in by_wheel.items():
            wider = ("", scope.rsplit(".", 2)[0] + ".", scope)
            figures[next(each for each in wider if _agree(spec, by_wheel, each)) + key] = figure
    values = keys.overlaid(spec.values, figures)
    return {key: value for key, value in values.items() if _is_used(spec, values, key)}


def _figures(spec: VehicleSpec, wheel: WheelSpec, corner: CornerFit) -> Iterator[tuple[str, float]]:
    given = {key for key, value in keys.values_in(spec.values, wheel.scope).items() if value}
    yield "wheel.mass", corner.mass
    yield "wheel.inertia", corner.inertia
    if wheel.tyre_file or wheel.settings.wheel.reference_load:
        yield "wheel.reference_load", corner.reference_load
    if not wheel.tyre_file:
        yield "tyre.nominal_load", corner.nominal_load
    for key, equivalents in _FIGURES.items():
        is_in_file = wheel.tyre_file is not None and key in unused_keys(wheel.tyre_file)
        is_absent = key == "brakes.handbrake_torque" and not corner.handbrake_torque
        if not (given.intersection(equivalents) or is_in_file or is_absent):
            yield key, spec.get(wheel.scope + key)


def _agree(spec: VehicleSpec, by_wheel: dict[str, float], scope: str) -> bool:
    within = [wheel.scope for wheel in spec.wheels if wheel.scope.startswith(scope)]
    return len({by_wheel.get(each) for each in within}) == 1


def _is_used(spec: VehicleSpec, values: dict[str, Any], key: str) -> bool:
    """A ratio for all wheels is left over once each axle has its own absolute figure."""
    scope, rest = keys.split(key)
    scopes = [wheel.scope for wheel in spec.wheels if wheel.scope.startswith(scope)]
    return not keys.rivals_of(key) or any(rest in keys.values_in(values, each) for each in scopes)
