"""Reads a level file and builds its pieces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from game.formats.files import path_beside
from game.formats.mesh import Floats
from game.formats.table_lists import build_each, refuse_unknown_tables
from game.level.circuit import Circuit
from game.level.crg import Crg
from game.level.file_piece import FilePiece
from game.level.ground import Circle, Lane, Line, Pad, Road, Terrain, Track
from game.level.height_map import HeightMap
from game.level.land import Land
from game.level.level import Level, Sun
from game.level.loose import Cones, LooseLog
from game.level.model import Model, is_model, level_table
from game.level.moving import Ferry, Lift, Seesaw, Turntable
from game.level.obstacles import Bumps, Crate, Kerb, Log, Ramp, Rocks, SideSlope, Slope, Steps
from game.level.parts import (
    Convoy,
    GroundHeight,
    Lap,
    Lettering,
    LooseBox,
    Parked,
    Part,
    Piece,
    Prop,
    Surface,
)
from game.level.ride import Potholes, RoughRoad, Twist, Washboard
from game.level.scenery import Barrier, Building, Lamps, Sign, Signpost
from game.level.spawn import find_spawn, has_ground_at_origin
from game.level.stations import Place, Station, read_stations
from game.level.traffic import Traffic, Vehicle
from game.level.trees import Trees
from physics import MATERIAL_TABLES, MaterialLibrary, assets, shipped_materials
from physics.settings import Problems, SettingError, Table, build, check_version, read_toml

VERSION = 1
MAX_TRIANGLES = 4_000_000
MAX_VEHICLES, MAX_PROPS = 5000, 40_000  # together, fewer bodies than a world holds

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

_LAND = Terrain, HeightMap, Model  # built first, for the others to stand on

# The keys that can name a vehicle file, by the table that they are in.
_VEHICLE_KEYS = {"vehicle": ["model"], "traffic": ["models"], "station": ["vehicle", "trailer"]}


@dataclass(frozen=True)
class LevelFile:
    """What a level's file says, before anything is built."""

    path: Path
    spawn: Place | None  # none: it gives none
    sun: Sun
    stations: list[Station]
    pieces: dict[str, Piece]  # by the key that messages use
    materials: MaterialLibrary | None  # none: they are wrong


def load_level(name_or_path: str | Path) -> Level:
    """A shipped level or a file. Raises `SettingError` with every problem's file, key and cure."""
    path = assets.find("levels", name_or_path)
    with Problems() as problems:
        return build_level(read_level_file(path, problems), problems)


def read_level_file(path: Path, problems: Problems) -> LevelFile:
    table = level_table(path) if is_model(path) else read_toml(path, problems)
    check_version(table, path, VERSION, problems)
    refuse_unknown_tables(
        table, ["spawn", "sun", "station", *PIECES, *MATERIAL_TABLES], path, problems
    )
    _anchor_paths(table, path)
    materials = None
    with problems.gathering():
        materials = shipped_materials().extended(
            {k: table[k] for k in MATERIAL_TABLES if k in table}, path
        )
    return LevelFile(
        path=path,
        spawn=build(Place, table["spawn"], path, "spawn.", problems) if "spawn" in table else None,
        sun=build(Sun, table.get("sun", {}), path, "sun.", problems),
        stations=read_stations(table, path, problems),
        pieces={
            key: piece
            for name, kind in PIECES.items()
            for key, piece in build_each(kind, table, name, path, problems).items()
        },
        materials=materials,
    )


def build_level(file: LevelFile, problems: Problems) -> Level:
    """Tries every piece, and then raises all the problems if there are any."""
    path, pieces = file.path, dict(file.pieces)
    for station in file.stations:
        with problems.gathering():
            pieces |= {f"{station.key}.sign": Signpost.of(station)} if station.sign else {}
    parts = _parts(pieces, path, problems)
    _check_counts(parts, path, problems)
    problems.raise_any()
    assert file.materials
    surfaces = tuple(part for part in parts if isinstance(part, Surface))
    if not any(surface.solid for surface in surfaces):
        raise SettingError(
            f"{path}: nothing to drive on. Add a [[pad]] with a position and a size."
        )
    return Level(
        path=path,
        spawn=file.spawn or _default_spawn(file, surfaces),
        stations={station.name: station for station in file.stations},
        sun=file.sun,
        surfaces=surfaces,
        lettering=tuple(part for part in parts if isinstance(part, Lettering)),
        boxes=tuple(part for part in parts if isinstance(part, LooseBox)),
        materials=file.materials,
        props=tuple(part for part in parts if isinstance(part, Prop)),
        parked=tuple(part for part in parts if isinstance(part, Parked)),
        convoys=tuple(part for part in parts if isinstance(part, Convoy)),
        laps=tuple(part for part in parts if isinstance(part, Lap)),
    )


def _check_counts(parts: Sequence[Part], path: Path, problems: Problems) -> None:
    vehicles = sum(isinstance(part, Parked) for part in parts)
    vehicles += sum(len(part.specs) for part in parts if isinstance(part, Convoy))
    if vehicles > MAX_VEHICLES:
        problems.add(f"{path}: traffic: {vehicles:,} vehicles. Give at most {MAX_VEHICLES:,}.")
    props = sum(isinstance(part, Prop | LooseBox) for part in parts)
    if props > MAX_PROPS:
        problems.add(f"{path}: {props:,} cones, crates and machines. Give at most {MAX_PROPS:,}.")


def _default_spawn(file: LevelFile, surfaces: Sequence[Surface]) -> Place:
    """The origin, unless the level's ground comes from files and is not there."""
    solid = [surface for surface in surfaces if surface.solid]
    meshes = [surface.mesh for surface in solid]
    has_files = any(isinstance(piece, FilePiece) for piece in file.pieces.values())
    if has_files and not has_ground_at_origin(meshes):
        found = find_spawn(meshes, [surface.material for surface in solid])
        if found:
            x, y, z = found[0].tolist()
            return Place((x, y, z), found[1])
    return Place()


def _anchor_paths(table: Table, path: Path) -> None:
    """Makes the files that a level names independent of the level's own place."""
    for name, entries in table.items():
        for entry in entries if isinstance(entries, list) else [entries]:
            if not isinstance(entry, dict):
                continue
            is_file_piece = issubclass(PIECES.get(name, Piece), FilePiece)
            if is_file_piece and isinstance(entry.get("file"), str):
                entry["file"] = str(path_beside(path, entry["file"]))
            for key in entry.keys() & _VEHICLE_KEYS.get(name, ()):
                value = entry[key]
                if isinstance(value, list):
                    entry[key] = [assets.anchored(each, path) for each in value]
                else:
                    entry[key] = assets.anchored(value, path)


def _parts(pieces: dict[str, Piece], path: Path, problems: Problems) -> list[Part]:
    land = Land()
    heights: GroundHeight = land.heights
    parts: list[Part] = []
    triangles = 0
    for key, piece in sorted(pieces.items(), key=lambda item: not isinstance(item[1], _LAND)):
        built = []
        with problems.gathering(f"{path}: {key}."):
            built = list(piece.parts(heights))
        if not built and isinstance(piece, _LAND):  # what stands on it cannot be judged
            heights = partial(_unknown_heights, problems)
        triangles += sum(len(part.mesh.triangles) for part in built if isinstance(part, Surface))
        if triangles > MAX_TRIANGLES:
            raise SettingError(
                f"{path}: {key}: takes the level past {MAX_TRIANGLES:,} triangles. "
                "Use fewer or coarser pieces."
            )
        parts += built
        for part in built if isinstance(piece, _LAND) else ():
            if isinstance(part, Surface) and part.solid:
                land.add(part.mesh)
    return parts


def _unknown_heights(problems: Problems, points: Floats) -> Floats:
    problems.give_up()
