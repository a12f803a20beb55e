"""A closed, timed road with kerbs and gravel at its bends, one of which can be banked."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.level.ground import PathPiece
from game.level.parts import REACH, Part
from game.level.paths import Path
from game.level.roadway import MAX_LENGTH, Roadway
from physics.settings import SettingError, setting


@dataclass(frozen=True)
class Circuit(PathPiece):
    """Its start line lies about midway between its first two points."""

    closed: bool = True
    width: float = setting(11.0, "Width", "m", 3, 60)
    kerb_radius: float = setting(110.0, "Tighter bends get kerbs and gravel", "m", 0, 2000)
    run_off: float = setting(12.0, "Width of the gravel outside a bend", "m", 0, 100)
    bank: float = setting(0.0, "Angle of the banked turn", "deg", 0, 45)
    bank_at: tuple[float, float] = setting((0.0, 0.0), "A point by its middle", "m", -REACH, REACH)
    bank_length: float = setting(250.0, "Its length, with the way in and out", "m", 20, 5000)
    material: str = setting("asphalt", "Ground material")

    def shape(self) -> Iterator[Part]:
        if self.path.length > MAX_LENGTH:
            raise SettingError(f"points: the lap is over {MAX_LENGTH:g} m long. Shorten it.")
        path = Path(np.array(self.points), closed=True, rounding=5)
        plan = Roadway(path, np.full((len(path.points), 2), self.width / 2))
        plan.bank(self.bank, self.bank_at, self.bank_length)
        yield from plan.parts(self.material, self.kerb_radius, self.run_off)
