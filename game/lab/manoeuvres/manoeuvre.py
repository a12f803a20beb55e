"""What every manoeuvre has."""

from dataclasses import dataclass
from typing import ClassVar

from game.lab import course
from game.lab.results import Result
from game.lab.trial import Rig, Ticks, Trial
from game.level.parts import Surface
from physics.settings import Setting, declared


@dataclass(frozen=True)
class Manoeuvre:
    """A subclass declares its settings, and its docstring describes it to users."""

    tows: ClassVar[bool] = False  # it takes a trailer even when none is named

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        kind: type = cls
        return declared(kind)

    def ground(self, rig: Rig) -> list[Surface]:
        return [*course.plain(rig.materials), course.lane()]

    def drive(self, trial: Trial) -> Ticks[Result]:
        raise NotImplementedError
