"""A level and its ground materials, into a replay and out of it."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

import physics
from game.console.values import plain
from game.formats.mesh import Mesh
from game.level import Level, Place
from game.level.level import Sun
from game.level.model import in_flat_colours
from game.level.parts import REACH, Lettering, Role, Surface, Triple
from game.replay.archive import Archive
from physics import MARK_PATTERNS, assets, shipped_materials
from physics.settings import REQUIRED, Table, build, setting


@dataclass(frozen=True)
class _Look:
    material: str = setting(REQUIRED, "The tag")
    look: str = setting(REQUIRED, "How it is drawn")
    role: Role = setting(REQUIRED, "What it is")
    colour: tuple[float, ...] = setting(REQUIRED, "sRGB, or empty", "", 0, 1)


@dataclass(frozen=True)
class _Words:
    text: str = setting(REQUIRED, "What it says")
    position: Triple = setting(REQUIRED, "Its centre", "m", -10 * REACH, 10 * REACH)
    heading: float = setting(REQUIRED, "Of its reader", "rad", -100, 100)
    size: tuple[float, float] = setting(REQUIRED, "Width and height", "m", 1e-6, REACH)
    colour: Triple = setting(REQUIRED, "sRGB", "", 0, 1)


def pack_scenery(level: Level, world: physics.World, archive: Archive) -> Table:
    """The triangles themselves, so that the replay outlives edits to the level's file."""
    library = world.ground.library
    rules = [
        {"material": name} | ({} if tag is None else {"tag": tag}) for tag, name in library.lookup
    ]
    return {
        "name": level.name,
        "sun": {
            "bearing_deg": np.degrees(level.sun.bearing).round(6),
            "elevation_deg": np.degrees(level.sun.elevation).round(6),
        },
        "surfaces": [
            {
                "look": {
                    "material": each.material,
                    "look": each.look,
                    "role": plain(each.role),
                    "colour": plain(each.colour or ()),
                },
                "vertices": archive.put(np.hstack([each.mesh.vertices, each.mesh.normals])),
                "triangles": archive.put(each.mesh.triangles, "<u4"),
            }
            for surface in level.surfaces
            for each in in_flat_colours(surface)
            if len(each.mesh.triangles)
        ],
        "lettering": [asdict(each) for each in level.lettering],
        "ground": {kind: _self_contained(tables) for kind, tables in library.tables.items()},
        "lookup": rules,
        "fallback": library.fallback,
    }


def unpack_scenery(table: Table, archive: Archive) -> Level:
    """The level has no boxes: they are among the replay's bodies."""
    ground = {kind: _self_contained(tables) for kind, tables in table["ground"].items()}
    ground |= {"lookup": table["lookup"], "fallback": table["fallback"]}
    return Level(
        Path(f"{table['name']}.toml"),
        Place(),
        {},
        build(Sun, table["sun"], "sun"),
        tuple(_surface(each, archive) for each in table["surfaces"]),
        tuple(Lettering(**asdict(build(_Words, each, "lettering"))) for each in table["lettering"]),
        (),
        shipped_materials().extended(ground, "ground"),
    )


def _surface(table: Table, archive: Archive) -> Surface:
    look = build(_Look, table["look"], "surface")
    points = archive.get(table["vertices"], 6).astype(float)
    triangles = archive.get(table["triangles"], 3, "<u4").astype(np.intp)
    is_unpaired = look.role is Role.LINE and len(points) % 2
    if is_unpaired or triangles.max() >= len(points) or len(look.colour) not in (0, 3):
        raise ValueError("a surface is malformed")
    colour = (look.colour[0], look.colour[1], look.colour[2]) if look.colour else None
    mesh = Mesh(points[:, :3].copy(), points[:, 3:].copy(), triangles)
    return Surface(mesh, look.material, look.role, colour, look.look)


def _self_contained(tables: Any) -> Table:
    """Without what names another file. Frames carry the friction that each tyre had."""
    shipped = {"friction": assets.shipped_names("models/tyres"), "texture": list(MARK_PATTERNS)}
    return {
        name: {
            key: plain(value)
            for key, value in table.items()
            if key != "custom" and (key not in shipped or value in shipped[key])
        }
        for name, table in tables.items()
    }
