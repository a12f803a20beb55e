"""Gives a placed wheel its linkage, whose geometry takes the place of some of its settings."""

import dataclasses
from typing import Any

from physics.settings import Problems, declared
from physics.spec.sections import CornerSettings
from physics.suspension.linkage.settings import LinkageKind, LinkageSettings
from physics.suspension.linkage.solved import Linkage, solved_linkage

_BY_GEOMETRY = ("camber_gain", "roll_steer", "roll_centre_height", "anti_dive", "anti_squat")


def linkage_of(settings: CornerSettings, y: float, has_kind: bool) -> Linkage | None:
    """For a wheel `y` metres left of the middle. Each line of its error starts with a key."""
    given, suspension, steering = settings.linkage, settings.suspension, settings.steering
    if given == LinkageSettings() or (has_kind and given.kind == LinkageKind.NONE):
        return None
    known = declared(LinkageSettings)
    keys = [key for key, each in known.items() if getattr(given, each.name) != each.default]
    with Problems() as problems:
        if given.kind == LinkageKind.NONE:
            problems.add(f"linkage.kind: missing, beside {keys[0]}. Give {known['kind'].allowed}.")
            problems.give_up()
        travels, lock = (suspension.droop_travel, suspension.bump_travel), steering.lock
        side = -1.0 if y < 0 else 1.0
        linkage = solved_linkage(given, side, abs(y), travels, lock * abs(steering.share))
        for key in keys:
            if known[key].name not in linkage.used:
                problems.add(
                    f'linkage.{key}: this "{given.kind.name.lower()}" linkage has no use for it. '
                    "Take it out, or choose another kind."
                )
    return linkage


def with_geometry(settings: CornerSettings, linkage: Linkage) -> CornerSettings:
    changes: dict[str, Any] = dict.fromkeys(_BY_GEOMETRY, 0.0)
    ratios = {"motion_ratio": linkage.spring_ratio, "damper_motion_ratio": linkage.damper_ratio}
    changes |= {name: abs(ratio) for name, ratio in ratios.items() if ratio}
    steering = settings.steering
    if linkage.has_rack:
        steering = dataclasses.replace(steering, ackermann=0.0)
    suspension = dataclasses.replace(settings.suspension, **changes)
    return dataclasses.replace(settings, suspension=suspension, steering=steering)


def replaced_keys(linkage: Linkage | None) -> set[str]:
    """The keys that do nothing, as the linkage's geometry gives their figures."""
    if not linkage:
        return set()
    names = ["camber_gain_deg", "roll_steer_deg", *_BY_GEOMETRY[2:]]
    names += ["motion_ratio"] * bool(linkage.spring_ratio)
    names += ["damper_motion_ratio"] * bool(linkage.damper_ratio)
    by_rack = {"steering.ackermann", "tyre.mechanical_trail"} if linkage.has_rack else set()
    return {f"suspension.{name}" for name in names} | by_rack
