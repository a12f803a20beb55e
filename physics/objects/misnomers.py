"""Warns of an assignment that looks like a control or a setting, but only makes a new attribute."""

import difflib
import functools
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from physics.solver.clock import SimulationWarning

CONTROL_NAMES = {
    **{name: f"controls.{name}" for name in ("throttle", "brake", "handbrake", "clutch", "steer")},
    **{name: f"assists.{name}" for name in ("abs", "tcs", "esc")},
    **{"selector": "controls.selector", "steering": "controls.steer"},
    **{"steer_angle": "controls.steer", "brake_torque": "controls.brake"},
    **{"drive_torque": "controls.throttle", "preset": 'set("tyre.preset", ...)'},
}
_TYPO = 0.87  # difflib's ratio: one wrong letter in a long name, but not a name of the user's own


class WarnsOfMisnomers:
    """The attribute is set all the same, as it may be the user's own."""

    _right_names: ClassVar[Mapping[str, str]] = {}

    if not TYPE_CHECKING:  # a type checker would then allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            if right := _meant(type(self), name):
                warnings.warn(
                    f"assigning {type(self).__name__.lstrip('_')}.{name} does nothing to the "
                    f"simulation. Use {right}.",
                    SimulationWarning,
                    stacklevel=2,
                )
            super().__setattr__(name, value)


@functools.lru_cache(maxsize=1024)
def _meant(kind: type[WarnsOfMisnomers], name: str) -> str:
    if name.startswith("_") or hasattr(kind, name):
        return ""
    assignable = [each for each in dir(kind) if getattr(getattr(kind, each), "fset", None)]
    known = {each: each for each in assignable} | dict(kind._right_names)
    near = difflib.get_close_matches(name, known, 1, _TYPO)
    # A known name with an ending, such as position0, is the user's own.
    return next((known[each] for each in near if name == each or not name.startswith(each)), "")
