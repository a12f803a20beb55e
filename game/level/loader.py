"""Reads a level file and builds its pieces."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from game.level.circuit import Circuit
from game.level.crg import Crg
from game.level.file_piece import FilePiece
from game.level.ground import Circle, Lane, Line, Pad, Road, Terrain, Track
from game.level.height_map import HeightMap
from game.level.level import Level, Sun
from game.level.loose import Cones, LooseLog
from game.level.model import Model, is_model, level_table
from game.level.moving import Ferry, Lift, Seesaw, Turntable
from game.level.obstacles import Bumps, Crate, Kerb, Log, Ramp, Rocks, SideSlope, Slope, Steps
from game.level.parts import Convoy, Lap, Lettering, LooseBox, Parked, Part, Piece, Prop, Surface
from game.level.ride import Potholes, RoughRoad, Twist, Washboard
from game.level.scenery import Barrier, Building, Lamps, Sign, Signpost
from game.level.stations import Place, read_stations
from game.level.traffic import Traffic, Vehicle, anchor_vehicles
from game.level.trees import Trees
from game.mesh import Floats
from game.table_lists import build_each, refuse_unknown_tables
from physics import assets
from physics.ground.materials import TABLES, shipped_materials
from physics.settings import SettingError, build, check_version, read_toml

VERSION = 1
MAX_TRIANGLES = 4_000_000

# Each is a list of tables in the file, under its name in lower case: [[side_slope]].
PIECES: dict[str, type[Piece]] = {
    re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind.__name__).lower(): kind
    for kind in (
        *(Terrain, Pad, Lane, Road, Track, Circuit, Line, Circle),
        *(Washboard, Potholes, Twist, RoughRoad),
        *(Bumps, Kerb, Steps, Ramp, Slope, SideSlope, Log, Rocks),
        *(Crate, Cones, LooseLog, Seesaw, Turntable, Lift, Ferry, Vehicle, Traffic),
        *(Barrier, Lamps, Sign, Building, Trees),
        *(Model, HeightMap, Crg),
    )
}


def load_level(name_or_path: str | Path) -> Level:
    """A shipped level or a file. Raises `SettingError`, naming the file, the key and the cure."""
    path = assets.find("levels", name_or_path)
    table = level_table(path) if is_model(path) else read_toml(path)
    check_version(table, path, VERSION)
    refuse_unknown_tables(table, ["spawn", "sun", "station", *PIECES, *TABLES], path)
    ground = {key: table[key] for key in TABLES if key in table}
    anchor_vehicles(table, path)
    stations = read_stations(table, path)
    pieces = {
        key: piece.beside(path) if isinstance(piece, FilePiece) else piece
        for name, kind in PIECES.items()
        for key, piece in build_each(kind, table, name, path).items()
    }
    pieces |= {
        f"station '{name}'": Signpost.of(each) for name, each in stations.items() if each.sign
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
        stations=stations,
        sun=build(Sun, table.get("sun", {}), path, "sun."),
        surfaces=surfaces,
        lettering=tuple(part for part in parts if isinstance(part, Lettering)),
        boxes=tuple(part for part in parts if isinstance(part, LooseBox)),
        materials=shipped_materials().extended(ground, path),
        props=tuple(part for part in parts if isinstance(part, Prop)),
        parked=tuple(part for part in parts if isinstance(part, Parked)),
        convoys=tuple(part for part in parts if isinstance(part, Convoy)),
        laps=tuple(part for part in parts if isinstance(part, Lap)),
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
