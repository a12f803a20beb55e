"""An imported vehicle's body file: which model it is, and where its wheels are."""

import enum
import functools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from game.formats.clutter import without_clutter
from game.formats.files import path_beside
from game.formats.gltf import Primitive, Scene
from game.formats.mesh import Floats, about_z
from game.formats.table_lists import build_each, refuse_unknown_tables
from game.level.parts import Triple
from physics.settings import (
    REQUIRED,
    Problems,
    SettingError,
    build,
    check_version,
    is_file,
    read_toml,
    require_file,
    setting,
)

VERSION = 1
MAX_WHEELS = 64


class Axis(enum.Enum):
    X = (1, 0, 0)
    Y = (0, 1, 0)
    Z = (0, 0, 1)
    MINUS_X = (-1, 0, 0)
    MINUS_Y = (0, -1, 0)
    MINUS_Z = (0, 0, -1)

    def __str__(self) -> str:
        return self.name.lower().replace("minus_", "-")

    @property
    def opposite(self) -> "Axis":
        return Axis(tuple(-each for each in self.value))


@dataclass(frozen=True)
class Source:
    file: str = setting(REQUIRED, "The glTF or GLB file, relative to this one")
    scale: float = setting(1.0, "Metres per unit of the file", "", 1e-6, 1e4)
    forward: Axis = setting(Axis.Z, "The file's axis that points ahead")
    up: Axis = setting(Axis.Y, "The file's axis that points up")
    turn: float = setting(0.0, "To the left, if it was modelled askew", "deg", -180, 180)
    offset: Triple = setting((0.0, 0.0, 0.0), "Moves it into the vehicle's frame", "m", -1e6, 1e6)

    @property
    def matrix(self) -> Floats:
        """From the file's frame to the vehicle's, before `offset`."""
        forward, up = np.array(self.forward.value), np.array(self.up.value)
        axes = np.array([forward, np.cross(up, forward), up], float)
        return np.asarray(self.scale * about_z(self.turn) @ axes)

    def placed(self, scene: Scene) -> list[Primitive]:
        """The vehicle, in its own frame."""
        matrix, offset = self.matrix, self.offset
        return without_clutter(
            [replace(each, mesh=each.mesh.transformed(matrix, offset)) for each in scene.primitives]
        )


@dataclass(frozen=True)
class ModelWheel:
    """Whatever lies wholly inside this cylinder turns with the wheel."""

    hub: Triple = setting(REQUIRED, "In the vehicle's frame", "m", -50, 50)
    radius: float = setting(REQUIRED, "As modelled", "m", 0.01, 5)
    width: float = setting(REQUIRED, "As modelled", "m", 0.001, 5)
    axle: Triple = setting((0.0, 1.0, 0.0), "To the left, as modelled", "", -1, 1)


@dataclass(frozen=True)
class ModelFile:
    source: Source  # its `file` no longer depends on this file's place
    wheels: tuple[ModelWheel, ...]


def is_model_file(path: Path) -> bool:
    if path.suffix.lower() in (".glb", ".gltf"):
        raise SettingError(
            f"{path}: is a model, not a body file. Run 'skidpad import vehicle' on it."
        )
    return _has_model_table(path, path.stat().st_mtime_ns if is_file(path) else 0)


@functools.lru_cache(maxsize=32)
def _has_model_table(path: Path, _changed_at: int) -> bool:
    return isinstance(read_toml(path).get("model"), dict)


def load_model_file(path: Path) -> ModelFile:
    with Problems() as problems:
        table = read_toml(path, problems)
        check_version(table, path, VERSION, problems)
        refuse_unknown_tables(table, ["model", "wheel"], path, problems)
        source = build(Source, table.get("model", {}), path, "model.", problems)
        with problems.gathering(f"{path}: model.file: "):
            require_file(file := path_beside(path, source.file))
        with problems.gathering(f"{path}: model.forward: "):
            if np.dot(source.forward.value, source.up.value):
                raise SettingError("is along model.up. Give another axis.")
        wheels = build_each(ModelWheel, table, "wheel", path, problems)
        if not 1 <= len(wheels) <= MAX_WHEELS:
            problems.add(f"{path}: wheel: give 1 to {MAX_WHEELS} tables headed [[wheel]].")
        for key, wheel in wheels.items():
            with problems.gathering(f"{path}: {key}.axle: "):
                if wheel.axle[1] < 0.5:
                    raise SettingError("must point to the left, as [0, 1, 0] does.")
    return ModelFile(replace(source, file=str(file)), tuple(wheels.values()))
