"""Bodies and vehicles, into a replay and out of it."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import physics
from game.console.values import plain
from game.formats.body_style import find_style, load_style
from game.formats.toml import in_sections, write_toml
from physics import vehicle_keys
from physics.settings import Table, normal_name

Maker = Callable[[physics.World], physics.Body]

# These can name other files. Frames carry the friction that each tyre had.
_LEFT_OUT = ("tyre.preset", "tyre.surface_presets", "look.body")


def pack_body(body: physics.Body, read_style: Callable[[Path], Table]) -> Table:
    if isinstance(body, physics.Vehicle):
        spec = body.spec
        style = read_style(find_style(spec.look.body, spec.path))
        if "model" in style:  # an imported mesh is not carried, so the sedan's body stands in
            style = read_style(find_style("sedan", None))
        return {"name": spec.name, "settings": _self_contained(dict(spec.values)), "style": style}
    return {
        "vertices": body.shape.vertices.tolist(),
        "triangles": body.shape.triangles.tolist(),
        "material": body.material,
    }


def unpack_body(table: Table, stem: Path) -> Maker:
    """A vehicle is written out as files beside `stem`, and so gets every check that files do."""
    if "settings" not in table:
        return lambda world: world.add_hull(
            table["vertices"], table["triangles"], mass=1.0, material=table["material"]
        )
    # A crowd shares a few styles, and each takes 20 ms to write, so a file is named by its content.
    digest = hashlib.sha256(ascii(table["style"]).encode()).hexdigest()[:16]
    style, vehicle = stem.with_name(f"{digest}.body.toml"), stem.with_suffix(".toml")
    if not style.exists():
        write_toml(style, table["style"])
    settings = _self_contained(table["settings"]) | {"look.body": style.name}
    write_toml(vehicle, {"name": table["name"], **in_sections(settings)})
    load_style(style)
    return partial(physics.World.add_vehicle, spec=physics.load_vehicle(vehicle))


def _self_contained(settings: Table) -> Table:
    for key in settings:
        vehicle_keys.setting_of(key)  # refuses `extends`, and anything else that is no setting
    return {
        key: plain(value)
        for key, value in settings.items()
        if not normal_name(key).endswith(_LEFT_OUT)
    }
