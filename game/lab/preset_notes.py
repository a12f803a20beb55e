"""Tells a user where the ground's friction preset takes the place of the tyre's own."""

from collections.abc import Iterable

import physics
from physics.settings import normal_name

PRESET_KEYS = ("tyre.preset", "tyre.longitudinal_curve", "tyre.lateral_curve")


def preset_note(spec: physics.VehicleSpec, materials: Iterable[physics.Material]) -> str:
    """A sentence naming those of the materials; empty if every tyre keeps its own on all."""
    wheels = [wheel for wheel in spec.wheels if not wheel.settings.tyre.preset_everywhere]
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
