"""A loaded level: what is in it, and where a vehicle can start."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import physics
from game.level.built import Built, add_bodies, add_pieces, add_surfaces, remove_pieces
from game.level.parts import Convoy, Lap, Lettering, LooseBox, Parked, Prop, Surface, Triple
from game.level.stations import Place, Station
from physics import MaterialLibrary, shipped_materials
from physics.settings import setting


@dataclass(frozen=True)
class Sun:
    bearing: float = setting(125.0, "Towards the sun: 0 is +x, positive is left", "deg", -360, 360)
    elevation: float = setting(36.0, "Height above the horizon", "deg", 10, 89)


@dataclass(frozen=True)
class Wind:
    speed: float = setting(0.0, "Steady, and the same everywhere", "m/s", 0, 100)
    heading: float = setting(0.0, "The way it blows: 0 is +x, positive is left", "deg", -360, 360)

    @property
    def velocity(self) -> Triple:
        return self.speed * math.cos(self.heading), self.speed * math.sin(self.heading), 0.0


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
    wind: Wind = field(default_factory=Wind, kw_only=True)
    # Only a level that was loaded from a file has these.
    pieces: dict[str, Built] = field(default_factory=dict)  # by the key that messages use
    buried: dict[str, Triple] = field(default_factory=dict)  # where raised places were, by key
    text: str = ""  # of its file; none for a model

    @property
    def name(self) -> str:
        return self.path.stem

    def add_to(self, world: physics.World) -> None:
        """Gives the world the solid triangles that are drawn, and the bodies and vehicles.

        `Machinery` then runs its machines and traffic.
        """
        world.ground.library, world.wind = self.materials, self.wind.velocity
        if self.pieces:
            add_pieces(world, list(self.pieces.values()))
        else:
            add_surfaces(world, self.surfaces)
            list(add_bodies(world, (*self.boxes, *self.props, *self.parked, *self.convoys)))

    def replace_in(self, world: physics.World, old: "Level") -> None:
        """Changes only the pieces that differ, in a world that holds `old`."""
        before = set(old.pieces.values())
        remove_pieces(world, before.difference(self.pieces.values()))
        add_pieces(world, [each for each in self.pieces.values() if each not in before])
