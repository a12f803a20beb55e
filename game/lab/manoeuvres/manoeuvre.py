"""What every manoeuvre has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from game.lab import course
from game.lab.results import Plot, Result
from game.lab.trial import Rig, Ticks, Trial
from game.level import Level
from game.level.parts import Surface
from physics.settings import Setting, declared


@dataclass(frozen=True)
class Manoeuvre:
    """A subclass declares its settings, and its docstring describes it to users."""

    figures: ClassVar[tuple[str, ...]] = ()  # the names of those that it reports
    tows: ClassVar[bool] = False  # it takes a trailer even when none is named
    takes_level: ClassVar[bool] = False  # it is driven on `Rig.level`
    drives: ClassVar[bool] = True  # if not, `--csv` writes the `table` of its result

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        kind: type = cls
        return declared(kind)

    @classmethod
    def comparison(cls, results: Mapping[str, Result]) -> list[Plot]:
        """Plots that need the results of several set-ups, which are given by their labels."""
        return []

    def level(self, rig: Rig) -> Level:
        return course.course(self.ground(rig))

    def ground(self, rig: Rig) -> list[Surface]:
        return [*course.plain(rig.materials), course.lane()]

    def drive(self, trial: Trial) -> Ticks[Result]:
        raise NotImplementedError
