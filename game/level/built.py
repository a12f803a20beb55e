"""A piece as it was built, and the putting of built pieces into a world."""

import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import physics
from game.formats.mesh import about_z, merged
from game.level.land import Faces
from game.level.machines import add_prop
from game.level.parts import Convoy, LooseBox, Parked, Part, Piece, Prop, Shuttle, Spin, Surface
from game.level.traffic import add_convoy, add_parked


@dataclass(frozen=True, eq=False)
class Built:
    piece: Piece  # with the height at which it stands
    parts: tuple[Part, ...]

    @cached_property
    def surfaces(self) -> list[Surface]:
        return [part for part in self.parts if isinstance(part, Surface)]

    @cached_property
    def triangles(self) -> int:
        return sum(len(surface.mesh.triangles) for surface in self.surfaces)

    @cached_property
    def faces(self) -> Faces | None:
        """What can be stood on: its solid surfaces, and level decks as they start."""
        meshes = [surface.mesh for surface in self.surfaces if surface.solid]
        for part in self.parts:
            if isinstance(part, Prop) and isinstance(part.motion, Shuttle | Spin):
                deck = merged(surface.mesh for surface in part.surfaces if surface.solid)
                meshes.append(deck.transformed(about_z(part.heading), part.position))
        return Faces(meshes) if meshes else None


_owners: weakref.WeakKeyDictionary[object, Built] = weakref.WeakKeyDictionary()


def owner_of(collider: object) -> Built | None:
    """The piece that a mesh or a body of a world came from."""
    return _owners.get(collider)


def add_pieces(world: physics.World, pieces: Sequence[Built]) -> None:
    for built in pieces:
        _owners.update(dict.fromkeys(add_surfaces(world, built.surfaces), built))
    for built in pieces:  # vehicles are stood on the ground, so that comes first
        _owners.update(dict.fromkeys(add_bodies(world, built.parts), built))


def remove_pieces(world: physics.World, pieces: set[Built]) -> None:
    for mesh in [each for each in world.meshes if owner_of(each) in pieces]:
        world.remove(mesh)
    for body in [each for each in world.bodies if owner_of(each) in pieces]:
        world.remove(body)


def add_surfaces(world: physics.World, surfaces: Iterable[Surface]) -> list[physics.Mesh]:
    """The solid ones, as a mesh for each material."""
    solid, meshes = [surface for surface in surfaces if surface.solid], []
    for material in dict.fromkeys(surface.material for surface in solid):
        alike = [surface for surface in solid if surface.material == material]
        mesh = merged(surface.mesh for surface in alike)
        along = [s.mesh.vertices[:, 0] if s.distances is None else s.distances for s in alike]
        meshes.append(
            world.add_mesh(mesh.vertices, mesh.triangles, material, np.concatenate(along))
        )
    return meshes


def add_bodies(world: physics.World, parts: Iterable[Part]) -> Iterator[physics.Body]:
    for part in parts:
        if isinstance(part, LooseBox):
            box = world.add_box(part.size, part.position, part.mass, material=part.material)
            box.rotation = about_z(part.heading)
            yield box
        elif isinstance(part, Prop):
            yield add_prop(world, part)
        elif isinstance(part, Parked):
            yield add_parked(world, part)
        elif isinstance(part, Convoy):
            yield from add_convoy(world, part)
