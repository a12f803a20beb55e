"""Reads a level file and builds its pieces."""

from functools import partial
from pathlib import Path

import numpy as np

from game.level.ground import Circle, Line, Pad, Road, Terrain
from game.level.level import Level, Place, Station, Sun
from game.level.obstacles import Bumps, Crate, Kerb, Log, Ramp, Slope
from game.level.parts import Lettering, LooseBox, Part, Piece, Surface
from game.level.scenery import Barrier, Building, Lamps, Sign
from game.level.trees import Trees
from game.mesh import Floats
from game.table_lists import build_each, refuse_unknown_tables
from physics import assets
from physics.ground.materials import TABLES, shipped_materials
from physics.settings import SettingError, build, check_version, normal_name, read_toml

VERSION = 1
MAX_TRIANGLES = 4_000_000

# Each is a list of tables in the file, under its name in lower case: [[ramp]].
PIECES: dict[str, type[Piece]] = {
    kind.__name__.lower(): kind
    for kind in (
        *(Terrain, Pad, Road, Line, Circle),
        *(Bumps, Kerb, Ramp, Slope, Log, Crate),
        *(Barrier, Lamps, Sign, Building, Trees),
    )
}


def load_level(name_or_path: str | Path) -> Level:
    """A shipped level or a file. Raises `SettingError`, naming the file, the key and the cure."""
    path = assets.find("levels", name_or_path)
    table = read_toml(path)
    check_version(table, path, VERSION)
    refuse_unknown_tables(table, ["spawn", "sun", "station", *PIECES, *TABLES], path)
    ground = {key: table[key] for key in TABLES if key in table}
    pieces = {
        key: piece
        for name, kind in PIECES.items()
        for key, piece in build_each(kind, table, name, path).items()
    }
    parts = _parts(pieces, path)
    surfaces = tuple(part for part in parts if isinstance(part, Surface))
    if not any(surface.solid for surface in surfaces):
        raise SettingError(
            f"{path}: nothing to drive on. Add a [[pad]] with a position and a size."
        )
    return Level(
        path=path,
        spawn=build(Place, table.get("spawn", {}), path, "spawn."),
        stations=_by_name(build_each(Station, table, "station", path), path),
        sun=build(Sun, table.get("sun", {}), path, "sun."),
        surfaces=surfaces,
        lettering=tuple(part for part in parts if isinstance(part, Lettering)),
        boxes=tuple(part for part in parts if isinstance(part, LooseBox)),
        materials=shipped_materials().extended(ground, path),
    )


def _parts(pieces: dict[str, Piece], path: Path) -> list[Part]:
    terrains = [piece for piece in pieces.values() if isinstance(piece, Terrain)]
    parts: list[Part] = []
    triangles = 0
    for key, piece in pieces.items():
        try:
            built = list(piece.parts(partial(_highest, terrains)))
        except SettingError as error:
            raise SettingError(f"{path}: {key}.{error}") from None
        triangles += sum(len(part.mesh.triangles) for part in built if isinstance(part, Surface))
        if triangles > MAX_TRIANGLES:
            raise SettingError(
                f"{path}: {key}: takes the level past {MAX_TRIANGLES:,} triangles. "
                "Use fewer or coarser pieces."
            )
        parts += built
    return parts


def _highest(terrains: list[Terrain], points: Floats) -> Floats:
    heights = np.full(len(points), np.nan)
    for terrain in terrains:
        heights = np.fmax(heights, terrain.height_at(points))
    return heights


def _by_name(stations: dict[str, Station], path: Path) -> dict[str, Station]:
    named: dict[str, Station] = {}
    for key, station in stations.items():
        name = normal_name(station.name)
        if name.split() != [name]:
            raise SettingError(f"{path}: {key}.name: must be one word. Join words with '_'.")
        if name in named:
            raise SettingError(f"{path}: {key}.name: '{name}' is taken. Give another name.")
        named[name] = station
    return named
