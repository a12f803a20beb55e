"""Bodies and vehicles, into a replay and out of it."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import physics
from game.console.values import plain
from game.formats import user_files
from game.formats.body_style import find_style, load_style
from game.formats.gltf.document import Document, is_embedded
from game.formats.toml import in_sections, write_toml
from game.imports.model_file import load_model_file
from game.imports.model_parts import load_parts
from game.level.traffic import add_offstage
from physics import vehicle_keys
from physics.settings import Table, normal_name, write_atomically

Maker = Callable[[physics.World], physics.Body]

# These can name other files. Frames carry the friction that each tyre had.
_LEFT_OUT = ("tyre.preset", "tyre.file", "tyre.surface_presets", "look.body")
_FROM_TYRE_FILE = (
    *("tyre.radius", "tyre.width", "tyre.rim_radius", "tyre.nominal_load"),
    *("tyre.pressure_kpa", "tyre.nominal_pressure_kpa"),
)


def pack_body(body: physics.Body, read_style: Callable[[Path], Table]) -> Table:
    if isinstance(body, physics.Vehicle):
        spec = body.spec
        path = find_style(spec.look.body, spec.path)
        style, imported = read_style(path), {}
        if "model" in style:  # releases that know no `imported` draw the sedan's body
            gltf = Document(Path(load_model_file(path).source.file)).embedded()
            imported = {"imported": {"body": style, "gltf": gltf}}
            style = read_style(find_style("sedan", None))
        settings = _self_contained({**spec.values, **_tyre_file_values(spec)})
        return {"name": spec.name, "settings": settings, "style": style} | imported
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
    digest = user_files.digest(table.get("imported", table["style"]))
    style, vehicle = stem.with_name(f"{digest}.body.toml"), stem.with_suffix(".toml")
    if not style.exists():
        _write_look(table, style)
    settings = _self_contained(table["settings"]) | {"look.body": style.name}
    write_toml(vehicle, {"name": table["name"], **in_sections(settings)})
    return partial(add_offstage, spec=physics.load_vehicle(vehicle))


def _write_look(table: Table, path: Path) -> None:
    if "imported" not in table:
        write_toml(path, table["style"])
        load_style(path)
        return
    body, gltf, model = (
        table["imported"]["body"],
        table["imported"]["gltf"],
        path.with_suffix(".gltf"),
    )
    if not is_embedded(gltf):
        raise ValueError("a model names another file")
    write_atomically(model, json.dumps(gltf))
    write_toml(path, body | {"model": body["model"] | {"file": model.name}})
    load_parts(path)


def _tyre_file_values(spec: physics.VehicleSpec) -> Table:
    """For each wheel with a .tir file, the keys that give its size and ride height without it."""
    values: Table = {}
    allowed = vehicle_keys.setting_of("tyre.resting_deflection")
    for wheel, fit in zip(spec.wheels, spec.fit.corners, strict=True):
        if wheel.tyre_file:
            values |= {wheel.scope + key: spec.get(wheel.scope + key) for key in _FROM_TYRE_FILE}
            # Without a file, the radial stiffness is in proportion to the pressure.
            tyre = wheel.settings.tyre
            nominal_rate = fit.tyre_rate * tyre.nominal_pressure / tyre.pressure
            share = fit.nominal_load / (nominal_rate * tyre.radius)
            values[f"{wheel.scope}tyre.resting_deflection"] = min(
                max(share, allowed.low), allowed.high
            )
    return values


def _self_contained(settings: Table) -> Table:
    for key in settings:
        vehicle_keys.setting_of(key)  # refuses `extends`, and anything else that is no setting
    return {
        key: plain(value)
        for key, value in settings.items()
        if not normal_name(key).endswith(_LEFT_OUT)
    }
