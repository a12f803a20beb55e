"""Which material a collider's tag means, kept in step with the tables that the substeps read."""

import fnmatch
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from physics import checks
from physics.ground.material_state import Rumble
from physics.ground.materials import Material, MaterialLibrary, shipped_materials
from physics.records import Floats, grown, packed
from physics.settings import SettingError, normal_name, suggestion
from physics.tables import Tables
from physics.tyre.curve import Friction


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


class Ground:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._surfaces: list[tuple[Any, str | None]] = [(None, None)]
        self._spare_surfaces: list[int] = []
        self._materials: list[Material] = []
        self._material_rows: dict[str, int] = {}
        self._friction_rows: dict[Friction, int] = {}
        self.library = shipped_materials()

    @property
    def library(self) -> MaterialLibrary:
        """Assign an extended one to add materials or change them."""
        return self._library

    @library.setter
    def library(self, library: MaterialLibrary) -> None:
        self._library = library
        for material in library.materials.values():
            self.material_row(material)
        for index, (_, tag) in enumerate(self._surfaces):
            self._tables.state.tag_materials[index] = self.material_row(self.material_for(tag))
        self._tables.wake(slice(None))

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

    def sliding_friction(self, tag: str | None) -> float:
        """For Bullet, which multiplies two: 0.6 between dry surfaces."""
        material = self.material_for(tag)
        capacity = material.friction.longitudinal.capacity if material.friction else 1.15
        return 0.67 * capacity * material.grip

    def add_surface(self, collider: object, tag: str | None) -> int:
        if tag is not None and not isinstance(tag, str):
            raise ValueError(f"material must be a tag in quotes or None, not {tag!r}")
        if not self._spare_surfaces:
            self._spare_surfaces.append(len(self._surfaces))
            self._surfaces.append((None, None))
        index = self._spare_surfaces.pop()
        self._surfaces[index] = collider, tag
        if index >= len(self._tables.state.tag_materials):
            self._tables.replace(
                tag_materials=np.resize(self._tables.state.tag_materials, 2 * index)
            )
        self._tables.state.tag_materials[index] = self.material_row(self.material_for(tag))
        return index

    def remove_surface(self, index: int) -> None:
        self._surfaces[index] = None, None
        self._spare_surfaces.append(index)

    def name_row(self, name: str) -> int:
        """The row kept for a material's name, whether or not it is defined yet."""
        if name not in self._material_rows:
            self._material_rows[name] = len(self._materials)
            self._materials.append(Material(""))
            self._tables.replace(
                materials=grown(self._tables.state.materials, len(self._materials))
            )
        return self._material_rows[name]

    def material_row(self, material: Material) -> int:
        row = self.name_row(material.name)
        if self._materials[row] is not material:
            friction = self.friction_row(material.friction) if material.friction else -1
            grip = checks.finite("a material's grip", material.grip, 0)
            drag = checks.finite("a material's drag", material.drag, 0)
            self._materials[row] = material
            state = self._tables.state
            state.materials[row] = friction, grip, drag, packed(material.rumble or Rumble())
        return row

    def friction_row(self, friction: Friction) -> int:
        if friction not in self._friction_rows:
            row = self._friction_rows[friction] = len(self._friction_rows)
            self._tables.replace(frictions=grown(self._tables.state.frictions, row + 1))
            self._tables.state.frictions[row] = packed(friction)
        return self._friction_rows[friction]
