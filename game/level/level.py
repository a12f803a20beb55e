"""A loaded level: what is in it, and where a vehicle can start."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from game.formats.mesh import about_z, merged
from game.level.machines import add_props
from game.level.parts import Convoy, Lap, Lettering, LooseBox, Parked, Prop, Surface
from game.level.stations import Place, Station
from game.level.traffic import add_vehicles
from physics import MaterialLibrary, shipped_materials
from physics.settings import setting

if TYPE_CHECKING:
    import physics


@dataclass(frozen=True)
class Sun:
    bearing: float = setting(125.0, "Towards the sun: 0 is +x, positive is left", "deg", -360, 360)
    elevation: float = setting(36.0, "Height above the horizon", "deg", 10, 89)


@dataclass(frozen=True)
class Level:
    path: Path
    spawn: Place
    stations: dict[str, Station]
    sun: Sun
    surfaces: tuple[Surface, ...]
    lettering: tuple[Lettering, ...]
    boxes: tuple[LooseBox, ...]
    materials: MaterialLibrary = field(default_factory=shipped_materials)
    props: tuple[Prop, ...] = ()
    parked: tuple[Parked, ...] = ()
    convoys: tuple[Convoy, ...] = ()
    laps: tuple[Lap, ...] = ()

    @property
    def name(self) -> str:
        return self.path.stem

    def add_to(self, world: physics.World) -> None:
        """Gives the world the solid triangles that are drawn, and the bodies and vehicles.

        `Machinery` then runs its machines and traffic.
        """
        world.ground.library = self.materials
        solid = [surface for surface in self.surfaces if surface.solid]
        for material in dict.fromkeys(surface.material for surface in solid):
            alike = [surface for surface in solid if surface.material == material]
            mesh = merged(surface.mesh for surface in alike)
            along = [s.mesh.vertices[:, 0] if s.distances is None else s.distances for s in alike]
            world.add_mesh(mesh.vertices, mesh.triangles, material, np.concatenate(along))
        for box in self.boxes:
            body = world.add_box(
                size=box.size, position=box.position, mass=box.mass, material=box.material
            )
            body.rotation = about_z(box.heading)
        add_props(world, self.props)
        add_vehicles(world, self.parked, self.convoys)
