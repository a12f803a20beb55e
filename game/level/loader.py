"""Reads a level file and builds its pieces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from game.formats.files import path_beside, warn
from game.formats.foreign import refuse_foreign
from game.formats.table_lists import entries_of, refuse_unknown_tables
from game.level.centre_line import CentreLine, circuit_table, is_centre_line
from game.level.circuit import Circuit
from game.level.crg import Crg
from game.level.file_piece import FilePiece
from game.level.ground import Circle, Lane, Line, Pad, Road, Terrain, Track
from game.level.height_map import HeightMap
from game.level.level import Level, Sun, Wind
from game.level.loose import Cones, LooseLog
from game.level.model import Model, is_model, level_table
from game.level.moving import Ferry, Lift, Seesaw, Turntable
from game.level.obstacles import Bumps, Crate, Kerb, Log, Ramp, Rocks, SideSlope, Slope, Steps
from game.level.parts import (
    Convoy,
    Lap,
    Lettering,
    LooseBox,
    Parked,
    Part,
    Piece,
    Prop,
    Surface,
    with_height,
)
from game.level.ride import Potholes, RoughRoad, Twist, Washboard
from game.level.scenery import Barrier, Building, Lamps, Sign, Signpost
from game.level.spawn import find_spawn, has_ground_at_origin, heading_at_origin
from game.level.standing import Builder, stood
from game.level.stations import Place, Station, check_names, read_spawn, read_station
from game.level.traffic import Traffic, Vehicle
from game.level.trees import Trees
from physics import MATERIAL_TABLES, MaterialLibrary, assets, shipped_materials
from physics.settings import (
    Problems,
    SettingError,
    build,
    check_version,
    decoded,
    read_bytes,
    read_toml,
)

VERSION = 1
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
        *(Model, HeightMap, Crg, CentreLine),
    )
}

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
    text: str
    wind: Wind = field(default_factory=Wind)


def load_level(name_or_path: str | Path) -> Level:
    """A shipped level or a file. Raises `SettingError` with every problem's file, key and cure."""
    path = assets.find("levels", name_or_path)
    with Problems() as problems:
        return build_level(read_level_file(path, problems), problems)


def is_imported(path: Path) -> bool:
    """Whether it is another kind of file that stands for a whole level."""
    return is_model(path) or is_centre_line(path)


def read_level_file(path: Path, problems: Problems) -> LevelFile:
    refuse_foreign(path)
    if is_imported(path):
        table = level_table(path) if is_model(path) else circuit_table(path)
    else:
        table = read_toml(path, problems)
    check_version(table, path, VERSION, problems)
    refuse_unknown_tables(
        table, ["spawn", "sun", "wind", "station", *PIECES, *MATERIAL_TABLES], path, problems
    )
    materials = None
    with problems.gathering():
        materials = shipped_materials().extended(
            {k: table[k] for k in MATERIAL_TABLES if k in table}, path
        )
    stations = entries_of(table, "station", path, problems)
    return LevelFile(
        path=path,
        spawn=read_spawn(table["spawn"], path, problems) if "spawn" in table else None,
        sun=build(Sun, table.get("sun", {}), path, "sun.", problems),
        wind=build(Wind, table.get("wind", {}), path, "wind.", problems),
        stations=[station_from(entry, key, path, problems) for key, entry in stations.items()],
        pieces={
            key: piece_from(name, entry, key, path, problems)
            for name in PIECES
            for key, entry in entries_of(table, name, path, problems).items()
        },
        materials=materials,
        text="" if is_imported(path) else decoded(read_bytes(path), "replace"),
    )


def station_from(entry: object, key: str, path: Path, problems: Problems) -> Station:
    return read_station(_anchored("station", entry, path), key, path, problems)


def piece_from(name: str, entry: object, key: str, path: Path, problems: Problems) -> Piece:
    entry, on_land = with_height(_anchored(name, entry, path))
    return build(PIECES[name], entry, path, f"{key}.", problems, on_land=on_land)


def build_level(file: LevelFile, problems: Problems, before: Level | None = None) -> Level:
    """Tries every piece, and then raises all the problems if there are any.

    Pieces that are as they were in the level `before` are taken from it.
    """
    path = file.path
    check_names(file.stations, path, problems)
    builder = Builder(path, problems, before.pieces.values() if before else ())
    builder.add(file.pieces)
    _check_counts([part for each in builder.built.values() for part in each.parts], path, problems)
    problems.raise_any()
    assert file.materials
    ground = [surface for each in builder.built.values() for surface in each.surfaces]
    if not any(surface.solid for surface in ground):
        raise SettingError(
            f"{path}: nothing to drive on. Add a [[pad]] with a position and a size."
        )
    written: dict[str, Place] = {"spawn": file.spawn or _default_spawn(file, ground, before)}
    written |= {station.key: station for station in file.stations}
    places = stood(written, builder.built.values())
    stations = [each for each in places.values() if isinstance(each, Station)]
    builder.add({f"{each.key}.sign": Signpost.of(each) for each in stations if each.sign})
    problems.raise_any()
    parts = [part for each in builder.built.values() for part in each.parts]
    level = Level(
        path=path,
        spawn=places["spawn"],
        stations={station.name: station for station in stations},
        sun=file.sun,
        wind=file.wind,
        surfaces=tuple(part for part in parts if isinstance(part, Surface)),
        lettering=tuple(part for part in parts if isinstance(part, Lettering)),
        boxes=tuple(part for part in parts if isinstance(part, LooseBox)),
        materials=file.materials,
        props=tuple(part for part in parts if isinstance(part, Prop)),
        parked=tuple(part for part in parts if isinstance(part, Parked)),
        convoys=tuple(part for part in parts if isinstance(part, Convoy)),
        laps=tuple(part for part in parts if isinstance(part, Lap)),
        pieces=builder.built,
        buried={
            key: each.position
            for key, each in written.items()
            if not each.on_land and each.position != places[key].position
        },
        text=file.text,
    )
    for key, position in level.buried.items():
        if not before or position not in before.buried.values():
            x, y, z = places[key].position
            warn(
                f"{path}: {key}.position: is under the ground, so it is put on the surface, at "
                f"z = {z:.2f}. Write [{x:g}, {y:g}] to stand it there."
            )
    return level


def _check_counts(parts: Sequence[Part], path: Path, problems: Problems) -> None:
    vehicles = sum(isinstance(part, Parked) for part in parts)
    vehicles += sum(len(part.specs) for part in parts if isinstance(part, Convoy))
    if vehicles > MAX_VEHICLES:
        problems.add(f"{path}: traffic: {vehicles:,} vehicles. Give at most {MAX_VEHICLES:,}.")
    props = sum(isinstance(part, Prop | LooseBox) for part in parts)
    if props > MAX_PROPS:
        problems.add(f"{path}: {props:,} cones, crates and machines. Give at most {MAX_PROPS:,}.")


def _default_spawn(file: LevelFile, surfaces: Sequence[Surface], before: Level | None) -> Place:
    """The origin, unless the level's ground comes from files and is not there."""
    solid = [surface for surface in surfaces if surface.solid]
    meshes, materials = [each.mesh for each in solid], [each.material for each in solid]
    if not any(isinstance(piece, FilePiece) for piece in file.pieces.values()):
        return Place()
    if before:
        return before.spawn
    if has_ground_at_origin(meshes):
        return Place(heading=heading_at_origin(meshes, materials))
    if found := find_spawn(meshes, materials):
        x, y, z = found[0].tolist()
        return Place((x, y, z), found[1])
    return Place()


def _anchored(name: str, entry: object, path: Path) -> object:
    """With the files that it names made independent of the level's own place."""
    if not isinstance(entry, dict):
        return entry
    table = dict(entry)
    if issubclass(PIECES.get(name, Piece), FilePiece) and isinstance(table.get("file"), str):
        table["file"] = str(path_beside(path, table["file"]))
    for key in table.keys() & _VEHICLE_KEYS.get(name, ()):
        if isinstance(table[key], list):
            table[key] = [assets.anchored(each, path) for each in table[key]]
        else:
            table[key] = assets.anchored(table[key], path)
    return table
