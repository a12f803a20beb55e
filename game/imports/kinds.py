"""Tells what kind of file a file is, from its name and content."""

import difflib
from pathlib import Path

from game.formats.foreign import refuse_foreign
from game.formats.gltf import read_scene
from game.imports.measuring import NoWheelsError, measure
from game.level.centre_line import is_centre_line
from game.level.loader import PIECES
from game.level.model import is_model
from physics import MATERIAL_TABLES, vehicle_keys
from physics.settings import Problems, SettingError, read_toml

_BY_SUFFIX = {".tir": "tir", ".crg": "crg", ".png": "height_map"}
_VEHICLE_TABLES = {key.partition(".")[0] for key in vehicle_keys.settings_in("")}
_TOP_KEYS = {  # where two kinds match equally, the earlier is taken
    "preset": {"longitudinal", "lateral"},
    "materials": set(MATERIAL_TABLES),
    "vehicle": {"name", "extends", "axle", *_VEHICLE_TABLES},
    "level": {"spawn", "sun", "wind", "station", *PIECES, *MATERIAL_TABLES},
    "body": {"drawing", "wheels", "shell", "patch"},
}


def kind_of(path: Path) -> str:
    refuse_foreign(path)
    if is_model(path):
        scene = read_scene(path)
        try:
            measure(scene)
        except NoWheelsError:
            return "level"
        except SettingError as error:
            raise SettingError(f"{error} If it is a level, give --as level.") from None
        return "vehicle"
    if is_centre_line(path):
        return "level"
    if path.suffix.lower() in _BY_SUFFIX:
        return _BY_SUFFIX[path.suffix.lower()]
    table = read_toml(path, Problems())  # its check tells of them
    names = table.keys() - {"version"}
    if isinstance(table.get("model"), dict) and "wheel" in names:
        return "body"
    scores = {
        kind: sum((n in known) + bool(difflib.get_close_matches(n, known, 1, 0.75)) for n in names)
        for kind, known in _TOP_KEYS.items()
    }
    kind = max(scores, key=lambda each: scores[each])
    if not scores[kind]:
        raise SettingError(f"{path}: no key tells what it is. Give --as {'|'.join(_TOP_KEYS)}.")
    return kind
