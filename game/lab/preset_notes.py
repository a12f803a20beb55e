"""Tells a user where the ground's preset, or a .tir file, takes the place of a tyre's preset."""

from collections.abc import Iterable

import physics
from physics.settings import normal_name

PRESET_KEYS = ("tyre.preset", "tyre.longitudinal_curve", "tyre.lateral_curve")


def preset_note(
    spec: physics.VehicleSpec, materials: Iterable[physics.Material], scope: str = ""
) -> str:
    """A sentence naming those of the materials; empty if every tyre keeps its own on all."""
    wheels = [
        wheel
        for wheel in spec.wheels
        if wheel.scope.startswith(scope)
        and not (wheel.settings.tyre.preset_everywhere or wheel.tyre_file)
    ]
    listed = {name for wheel in wheels for name, _ in wheel.surface_frictions}
    names = dict.fromkeys(
        each.name for each in materials if each.friction or normal_name(each.name) in listed
    )
    if not (wheels and names):
        return ""
    return (
        f"The tyre's own preset and curves do not apply on {', '.join(names)}, where the ground's "
        "or tyre.surface_presets do. Turn on tyre.preset_everywhere to use them there too."
    )


def file_note(spec: physics.VehicleSpec, scope: str = "") -> str:
    """Names the .tir files of the wheels in the scope; empty if they have none."""
    files = [wheel.tyre_file for wheel in spec.wheels if wheel.scope.startswith(scope)]
    names = dict.fromkeys(file.path.name for file in files if file)
    if not names:
        return ""
    return (
        f"{'These' if all(files) else 'Some of these'} tyres are from {', '.join(names)}, which "
        "replaces the preset, the size and most settings. The pressure and the grip and stiffness "
        "multipliers still apply."
    )
