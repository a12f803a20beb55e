"""What a manoeuvre reports: figures, plots and a verdict."""

import enum
import math
from dataclasses import dataclass, field

from physics import STANDARD_GRAVITY
from physics.numerics import Floats

G = STANDARD_GRAVITY
KMH = 3.6  # per m/s
DEG = math.degrees(1.0)  # per rad


class Verdict(enum.Enum):
    MEASURED = "measured"  # the manoeuvre has no criterion
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"  # it does not apply to the vehicle


@dataclass(frozen=True)
class Figure:
    name: str
    value: float | None  # None: it was not reached
    unit: str = ""
    decimals: int | None = None  # to show, where three significant figures are too few

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").replace("kmh", "km/h")


@dataclass(frozen=True)
class Curve:
    label: str
    x: Floats
    y: Floats
    style: str = "-"  # "-", "--", "o" or "o-"
    colour: int = 0  # index in the palette
    shade: Floats | None = None  # a value at each point, which colours it in place of the palette


@dataclass(frozen=True)
class Contours:
    """Values over a grid, drawn as filled contours."""

    x: Floats
    y: Floats
    values: Floats  # a row for each y; NaN where there is none


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    curves: list[Curve]
    logarithmic: bool = False
    is_map: bool = False  # both axes have one scale
    contours: Contours | None = None
    shade_label: str = ""  # of the colour bar, for contours or a shaded curve
    is_wide: bool = False  # a long record: the width of a page, with thin lines
    y_range: tuple[float, float] | None = None  # by default, that of the curves


@dataclass(frozen=True)
class Result:
    figures: list[Figure] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    verdict: Verdict = Verdict.MEASURED
    note: str = ""
    traces: dict[str, Floats] = field(default_factory=dict)  # for `Manoeuvre.comparison`
    table: dict[str, Floats] | None = None  # columns that `--csv` writes in place of telemetry

    def __getitem__(self, name: str) -> float | None:
        return {figure.name: figure.value for figure in self.figures}[name]


def plot_of(title: str, x_label: str, y_label: str, x: Floats, y: Floats, style: str = "-") -> Plot:
    return Plot(title, x_label, y_label, [Curve("", x, y, style)])


def judged(has_passed: bool) -> Verdict:
    return Verdict.PASSED if has_passed else Verdict.FAILED
