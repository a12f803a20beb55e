"""A body file: shells, hollows and tubes give the form; patches give glass, lamps and trim."""

import enum
import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.formats.mesh import Mesh
from game.formats.table_lists import build_each, refuse_unknown_tables
from physics import assets
from physics.settings import (
    REQUIRED,
    Problems,
    SettingError,
    build,
    check_version,
    is_file,
    read_toml,
    setting,
    suggestion,
)

VERSION = 1
MAX_PARTS = 300

Pairs = tuple[tuple[float, float], ...]


class Finish(enum.Enum):
    """Each value is sRGB, then the `finish` of shaders/vehicle.vert."""

    PAINT = (0.5, 0.5, 0.5, 1, 0.72, 0.36, 0)
    GLASS = (0.05, 0.075, 0.09, 0, 0, 0.03, 0)
    CLEAR_GLASS = (0.2, 0.26, 0.3, 0, 0, 0.03, 0)
    GLOSS_WHITE = (0.82, 0.82, 0.82, 0, 0, 0.15, 0)
    GLOSS_YELLOW = (0.9, 0.66, 0.05, 0, 0, 0.3, 0)
    LEATHER = (0.5, 0.33, 0.2, 0, 0, 0.55, 0)
    GLOSS_BLACK = (0.03, 0.03, 0.035, 0, 0, 0.15, 0)
    PLASTIC = (0.13, 0.13, 0.135, 0, 0, 0.6, 0)
    SHADOW = (0.035, 0.035, 0.035, 0, 0, 1.0, 0)
    CHROME = (0.85, 0.86, 0.88, 0, 1, 0.15, 0)
    ALLOY = (0.6, 0.61, 0.63, 0, 0.9, 0.36, 0)
    STEEL = (0.33, 0.33, 0.34, 0, 0.85, 0.45, 0)
    PLATE = (0.85, 0.85, 0.8, 0, 0, 0.5, 0)
    RED_LENS = (0.17, 0.02, 0.03, 0, 0, 0.1, 0)
    AMBER_LENS = (0.85, 0.45, 0.05, 0, 0, 0.1, 0)
    HEAD_LAMP = (0.85, 0.9, 1.0, 0, 0, 0.1, 1)
    BRAKE_LAMP = (0.56, 0.1, 0.095, 0, 0, 0.1, 2)
    REVERSE_LAMP = (0.5, 0.5, 0.5, 0, 0, 0.1, 3)

    @property
    def is_lamp(self) -> bool:
        return bool(self.value[-1])


class Finished(NamedTuple):
    mesh: Mesh
    finish: Finish
    layer: float = 0  # a higher one covers a lower; the fraction is a line's width in m


class View(enum.Enum):
    """Each value is the two axes of an outline, the axis looked along, and the side seen."""

    SIDE = (0, 2, 1, 1)
    FRONT = (1, 2, 0, 1)
    REAR = (1, 2, 0, -1)
    TOP = (0, 1, 2, 1)


@dataclass(frozen=True)
class Drawing:
    """The vehicle that the file is drawn for. The body is stretched from it to the real one."""

    size: tuple[float, float, float] = setting(REQUIRED, "Length, width, height", "m", 0.1, 50)
    clearance: float = setting(REQUIRED, "Height of the floor", "m", 0, 10)
    axles: tuple[float, ...] = setting((), "x of each axle", "m", -25, 25)
    shows_cargo: bool = setting(False, "Draws the vehicle's cargo, for an open load bed")


@dataclass(frozen=True)
class Wheels:
    spokes: int = setting(5, "Number of spokes, each a pair of arms", "", 3, 16)
    spoke_width: float = setting(0.085, "Width of an arm, in rim radii", "", 0.02, 0.6)
    finish: Finish = setting(Finish.ALLOY, "Finish of the rim")
    arch_gap: float = setting(0.14, "Gap from tyre to arch, in tyre radii", "", 0, 2)
    flare: float = setting(0.02, "How far an arch stands out", "m", 0, 0.3)
    tracks: bool = setting(False, "Draws a moving track round each side's wheels")
    strut_height: float = setting(1.15, "Of a plain strut above the hub, in tyre radii", "", 0.2, 4)


@dataclass(frozen=True)
class Shell:
    """A rounded box bent to fit curves. A height share is 0 at its bottom and 1 at its top."""

    name: str = setting(REQUIRED, "What patches call it")
    top: Pairs = setting(REQUIRED, "[x, z] along the middle of the top", "m", -50, 50)
    bottom: Pairs = setting(REQUIRED, "[x, z] along the bottom", "m", -50, 50)
    plan: Pairs = setting(REQUIRED, "[x, half the width]", "m", -50, 50)
    front: Pairs = setting(REQUIRED, "[height share, x] up the front", "", -50, 50)
    rear: Pairs = setting(REQUIRED, "[height share, x] up the rear", "", -50, 50)
    section: Pairs = setting(((0.0, 1.0),), "[height share, share of the width]", "", 0, 2)
    crown: float = setting(0.0, "Fall of the top from its middle to its sides", "m", -1, 1)
    sweep: tuple[float, float] = setting((0.0, 0.0), "Set-back of rear, front corners", "m", -2, 2)
    rounding: tuple[float, float, float] = setting((0.05,) * 3, "Edge radii: x, y, z", "m", 1e-3, 5)
    offset: float = setting(0.0, "Above 0: a pair, this far to each side", "m", 0, 25)
    arches: bool = setting(False, "Cuts an arch for each wheel")
    stand: bool = setting(False, "Part of a trailer's leg: drawn only while it is uncoupled")
    finish: Finish = setting(Finish.PAINT, "Finish")


@dataclass(frozen=True)
class Patch:
    """A shape projected on to a shell, and mirrored. Later patches cover earlier ones."""

    shell: str = setting(REQUIRED, "Name of the shell")
    view: View = setting(REQUIRED, "side: [x, z]; front and rear: [y, z]; top: [x, y]")
    outline: Pairs = setting(REQUIRED, "Corners of a convex shape, or of a line", "m", -50, 50)
    finish: Finish = setting(REQUIRED, "Finish")
    rounding: float = setting(0.0, "Length over which each corner is rounded", "m", 0, 5)
    line_width: float = setting(0.0, "Above 0: draws a line, and fills nothing", "m", 0, 1)


@dataclass(frozen=True)
class Hollow:
    """A cockpit or a load bed, cut down into a shell from above, and mirrored."""

    shell: str = setting(REQUIRED, "Name of the shell")
    outline: Pairs = setting(REQUIRED, "[x, y] corners of a convex shape", "m", -50, 50)
    floor: float = setting(REQUIRED, "Height of its floor", "m", -50, 50)
    finish: Finish = setting(Finish.PLASTIC, "Finish of its walls and floor")
    rounding: float = setting(0.0, "Length over which each corner is rounded", "m", 0, 5)


@dataclass(frozen=True)
class Tube:
    """A bent round bar."""

    path: tuple[tuple[float, float, float], ...] = setting(REQUIRED, "[x, y, z]", "m", -50, 50)
    radius: float = setting(REQUIRED, "Of the bar", "m", 1e-3, 1)
    finish: Finish = setting(Finish.PAINT, "Finish")
    mirrored: bool = setting(True, "Draws it on both sides")


@dataclass(frozen=True)
class Style:
    drawing: Drawing
    wheels: Wheels
    shells: tuple[Shell, ...]
    patches: tuple[Patch, ...]
    hollows: tuple[Hollow, ...] = ()
    tubes: tuple[Tube, ...] = ()

    def only(self, stand: bool) -> "Style":
        """The shells of the stand, or everything else."""
        shells = tuple(each for each in self.shells if each.stand == stand)
        return replace(self, shells=shells, tubes=() if stand else self.tubes)


def find_style(name_or_path: str, vehicle_file: Path | None) -> Path:
    """A shipped body, or a file whose path is relative to the vehicle's."""
    shipped = {path.stem: path for path in (assets.folder("models") / "bodies").glob("*.toml")}
    path = shipped.get(name_or_path.lower()) or (vehicle_file or Path()).parent / name_or_path
    if not is_file(path):
        hint = suggestion(name_or_path, shipped)
        raise SettingError(
            f"{vehicle_file}: look.body: no such file as {path}.{hint} "
            f"Give the path of a body file, or one of: {', '.join(sorted(shipped))}."
        )
    return path


def load_style(path: Path) -> Style:
    return _load_style(path, path.stat().st_mtime_ns)


@functools.lru_cache(maxsize=32)
def _load_style(path: Path, modified: int) -> Style:
    with Problems() as problems:
        table = read_toml(path, problems)
        check_version(table, path, VERSION, problems)
        known = ["drawing", "wheels", "shell", "patch", "hollow", "tube"]
        refuse_unknown_tables(table, known, path, problems)
        drawing = build(Drawing, table.get("drawing", {}), path, "drawing.", problems)
        wheels = build(Wheels, table.get("wheels", {}), path, "wheels.", problems)
        shells = build_each(Shell, table, "shell", path, problems)
        patches = build_each(Patch, table, "patch", path, problems)
        hollows = build_each(Hollow, table, "hollow", path, problems)
        tubes = build_each(Tube, table, "tube", path, problems)
        with problems.gathering(f"{path}: drawing."):
            _refuse(_drawing_problems(drawing))
        for key, shell in shells.items():
            with problems.gathering(f"{path}: {key}."):
                _refuse(_shell_problems(shell))
        for key, shape in (patches | hollows).items():
            with problems.gathering(f"{path}: {key}."):
                _refuse(_outline_problems(shape, [shell.name for shell in shells.values()]))
        for key, tube in tubes.items():
            with problems.gathering(f"{path}: {key}."):
                _refuse(_tube_problems(tube))
        count = len(shells) + len(patches) + len(hollows) + len(tubes)
        if count > MAX_PARTS or all(shell.stand for shell in shells.values()):
            raise SettingError(
                f"{path}: shell: give one [[shell]] or more besides the stand, "
                f"and {MAX_PARTS} parts at most."
            )
    return Style(
        drawing,
        wheels,
        tuple(shells.values()),
        tuple(patches.values()),
        tuple(hollows.values()),
        tuple(tubes.values()),
    )


def _refuse(problems: list[str]) -> None:
    if problems:
        raise SettingError("\n".join(problems))


def _drawing_problems(drawing: Drawing) -> list[str]:
    length, _, height = drawing.size
    problems = []
    if drawing.clearance >= height:
        problems.append(f"clearance: give less than the height, {height:g} m.")
    if any(abs(x) >= length / 2 for x in drawing.axles):
        problems.append(
            f"axles: give each within the body, under {length / 2:g} m from its middle."
        )
    return problems


def _shell_problems(shell: Shell) -> list[str]:
    curves = {
        key: np.array(getattr(shell, key))
        for key in ("top", "bottom", "plan", "front", "rear", "section")
    }
    if problems := [
        f"{key}: give one pair or more, with their first numbers rising."
        for key, pairs in curves.items()
        if len(pairs) == 0 or (np.diff(pairs[:, 0]) < 1e-6).any()
    ]:
        return problems
    sizes = {key: pairs[:, 1].max() for key, pairs in curves.items()}
    sizes["top"] -= curves["bottom"][:, 1].min()
    sizes["front"] -= curves["rear"][:, 1].min()
    cures = {"top": "above `bottom`", "front": "ahead of `rear`", "plan": "above 0"}
    return [f"{key}: must be {cure}." for key, cure in cures.items() if sizes[key] <= 0]


def _tube_problems(tube: Tube) -> list[str]:
    if not 2 <= len(tube.path) <= 64:
        return ["path: give 2 to 64 points."]
    if np.linalg.norm(np.diff(tube.path, axis=0), axis=1).min() < 1e-6:
        return ["path: two points in a row are the same. Remove one."]
    return []


def _outline_problems(shape: Patch | Hollow, shells: list[str]) -> list[str]:
    if shape.shell not in shells:
        return [f"shell: no such shell. Give one of: {', '.join(shells)}."]
    is_line = isinstance(shape, Patch) and shape.line_width > 0
    fewest = 2 if is_line else 3
    corners = np.array([complex(*corner) for corner in shape.outline])
    if not fewest <= len(corners) <= 64:
        return [f"outline: give {fewest} to 64 corners."]
    edges = np.diff(corners) if is_line else np.roll(corners, -1) - corners
    if abs(edges).min() < 1e-6:
        return ["outline: two corners in a row are the same. Remove one."]
    turns = (np.roll(edges, -1) / edges).imag
    if not is_line and turns.min() < -1e-9 and turns.max() > 1e-9:
        cure = "Split it into two patches" if isinstance(shape, Patch) else "Move its corners"
        return [f"outline: is not convex. {cure}."]
    return []
