"""Which material a collider's tag means, kept in step with the tables that the substeps read."""

import fnmatch
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from physics.ground.curve import Friction
from physics.ground.materials import Material, MaterialLibrary, shipped_materials
from physics.ground.rumble import Rumble
from physics.ground.ruts import Ruts
from physics.ground.soil import Soil
from physics.ground.tables import GroundTables, MaterialRow, SurfacePresets
from physics.numerics import Floats, grown, new_rows, packed
from physics.settings import SettingError, normal_name, suggestion

NamedFrictions = tuple[tuple[str, Friction], ...]  # a material's name, and a tyre's curves on it


class TableOwner(Protocol):
    """Holds the tables that the substeps read, which are replaced as they grow."""

    ground: GroundTables
    ruts: Ruts

    def wake_all(self) -> None: ...


class WheelKey(Protocol):
    """A `Wheel`. Its spec has the tyre's `surface_frictions`."""

    @property
    def spec(self) -> Any: ...


def new_ground_tables() -> GroundTables:
    tags, presets = np.zeros(1, np.int64), new_rows(SurfacePresets, 1)
    is_due = np.zeros(1, np.int64)
    return GroundTables(new_rows(MaterialRow, 1), tags, new_rows(Friction, 1), presets, is_due)


class GroundHit(NamedTuple):
    tag: str | None
    collider: Any  # the mesh or body
    point: Floats


@dataclass(frozen=True)
class Resolver:
    """Takes the table's place: `choose(vehicle, hit)` returns a material, or the name of one.

    It is asked when a wheel's tag changes, or in each tick if the answer depends on more.
    """

    choose: Callable[[Any, GroundHit], Material | str]
    each_tick: bool = False

    def __post_init__(self) -> None:
        if not callable(self.choose):
            raise TypeError(f"a resolver needs a function of vehicle and hit, not {self.choose!r}")


class Ground:
    def __init__(self, owner: TableOwner) -> None:
        self._owner = owner
        self._surfaces: list[tuple[Any, str | None]] = [(None, None)]
        self._spare_surfaces: list[int] = []
        self._materials: list[Material] = []
        self._material_rows: dict[str, int] = {}
        self._lasting_rows: dict[tuple[Material, Friction | None, int], int] = {}
        self._wheel_rows: weakref.WeakKeyDictionary[WheelKey, int] = weakref.WeakKeyDictionary()
        self._spare_rows: list[int] = []
        self._friction_rows: dict[Friction, int] = {}
        self._preset_rows: dict[NamedFrictions, int] = {(): 0}
        self.library = shipped_materials()

    @property
    def ruts(self) -> Ruts:
        """What wheels have pressed into the soil."""
        return self._owner.ruts

    @property
    def library(self) -> MaterialLibrary:
        """Assign an extended one to add materials or change them."""
        return self._library

    @library.setter
    def library(self, library: MaterialLibrary) -> None:
        if not isinstance(library, MaterialLibrary):
            raise TypeError(f"give a library from physics.load_materials, not {library!r}")
        self._library = library
        for material in library.materials.values():
            self._write(self.name_row(material.name), material, material.friction)
        for index, (_, tag) in enumerate(self._surfaces):
            self._owner.ground.tag_materials[index] = self.name_row(self.material_for(tag).name)
        self._owner.wake_all()

    def material_for(self, tag: str | None) -> Material:
        """By the first matching rule, else the material of the tag's name, else the fallback."""
        library, name = self._library, None if tag is None else normal_name(tag)
        for pattern, material in library.lookup:
            if name == pattern or (name and pattern and fnmatch.fnmatchcase(name, pattern)):
                return library.materials[material]
        return library.materials.get(name or "", library.materials[library.fallback])

    def named(self, name: str) -> Material:
        materials = self._library.materials
        if normal_name(name) not in materials:
            raise SettingError(
                f"no material is named {name!r}.{suggestion(name, materials)} "
                f"The materials are: {', '.join(materials)}."
            )
        return materials[normal_name(name)]

    def surface(self, index: int) -> tuple[Any, str | None]:
        """The collider and tag behind a tag index of a triangle, a wheel or a ray."""
        return self._surfaces[index]

    def material_at(self, row: int) -> Material:
        return self._materials[row]

    @property
    def materials_by_row(self) -> list[Material]:
        return list(self._materials)

    def sliding_friction(self, tag: str | None) -> float:
        """Of a loose body. Two materials' values are multiplied: 0.6 between dry surfaces."""
        return _sliding_friction(self.material_for(tag))

    def add_surface(self, collider: object, tag: str | None) -> int:
        if tag is not None and not isinstance(tag, str):
            raise ValueError(f"material must be a tag in quotes or None, not {tag!r}")
        if not self._spare_surfaces:
            self._spare_surfaces.append(len(self._surfaces))
            self._surfaces.append((None, None))
        index = self._spare_surfaces.pop()
        self._surfaces[index] = collider, tag
        if index >= len(self._owner.ground.tag_materials):
            self._replace(tag_materials=np.resize(self._owner.ground.tag_materials, 2 * index))
        self._owner.ground.tag_materials[index] = self.name_row(self.material_for(tag).name)
        return index

    def remove_surface(self, index: int) -> None:
        self._surfaces[index] = None, None
        self._spare_surfaces.append(index)

    def name_row(self, name: str) -> int:
        """The row kept for a material's name, whether or not it is defined yet."""
        if name not in self._material_rows:
            self._material_rows[name] = self._new_row()
        return self._material_rows[name]

    def resolved_row(self, wheel: WheelKey, material: Material, for_one_tick: bool) -> int:
        """The row for a material that a resolver chose for a wheel.

        A variation on one of the library's gets a new row, as other wheels are using the original.
        An answer for one tick gets the wheel's own row, or the table would grow in every tick.
        """
        if self._library.materials.get(material.name) is material:
            return self.name_row(material.name)
        presets = dict(wheel.spec.surface_frictions)
        friction = presets.get(normal_name(material.name), material.friction)
        if for_one_tick:
            row = self._own_row(wheel)
        else:
            key = material, friction, id(material.custom)
            row = self._lasting_rows[key] = self._lasting_rows.get(key) or self._new_row()
        self._write(row, material, friction)
        return row

    def friction_row(self, friction: Friction) -> int:
        if friction not in self._friction_rows:
            row = self._friction_rows[friction] = len(self._friction_rows)
            self._replace(frictions=grown(self._owner.ground.frictions, row + 1))
            self._owner.ground.frictions[row] = packed(friction)
        return self._friction_rows[friction]

    def presets_row(self, presets: NamedFrictions) -> int:
        """The row that lists a tyre's own presets for certain materials."""
        if presets not in self._preset_rows:
            row = self._preset_rows[presets] = len(self._preset_rows)
            self._replace(surface_presets=grown(self._owner.ground.surface_presets, row + 1))
            listed = self._owner.ground.surface_presets[row]
            listed.count = len(presets)
            for index, (material, friction) in enumerate(presets):
                listed.materials[index] = self.name_row(material)
                listed.frictions[index] = self.friction_row(friction)
        return self._preset_rows[presets]

    def _replace(self, **tables: Any) -> None:
        self._owner.ground = self._owner.ground._replace(**tables)

    def _own_row(self, wheel: WheelKey) -> int:
        if wheel not in self._wheel_rows:
            row = self._spare_rows.pop() if self._spare_rows else self._new_row()
            self._wheel_rows[wheel] = row
            weakref.finalize(wheel, self._spare_rows.append, row)
        return self._wheel_rows[wheel]

    def _new_row(self) -> int:
        self._materials.append(Material(""))
        self._replace(materials=grown(self._owner.ground.materials, len(self._materials)))
        return len(self._materials) - 1

    def _write(self, row: int, material: Material, friction: Friction | None) -> None:
        preset = self.friction_row(friction) if friction else -1
        self._materials[row] = material
        self._owner.ground.materials[row] = (
            preset,
            material.grip,
            _sliding_friction(material),
            material.drag,
            material.rolling_resistance,
            material.water_depth,
            material.soil is not None,
            packed(material.rumble or Rumble()),
            packed(material.soil or Soil()),
        )


def _sliding_friction(material: Material) -> float:
    capacity = material.friction.longitudinal.capacity if material.friction else 1.15
    return 0.67 * capacity * material.grip
