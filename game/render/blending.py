"""Ground whose materials fade into each other: the layers that paint it, and their shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from game.formats.mesh import Flags, Floats, Indices, Mesh, merged
from game.level.parts import Surface
from game.render.looks import Look

_WELD = 1e-3  # m
_BATCH = 3000  # triangles
_FAINTEST = 0.12  # share below which a look is left out, which keeps the fringes narrow


@dataclass(frozen=True, eq=False)
class Blend:
    """Where two materials meet, each has half the share at the edge that the tyres feel."""

    mesh: Mesh
    looks: list[Look]  # in the order of painting
    shares: Floats  # (vertices, looks); a row sums to 1

    @staticmethod
    def of(surfaces: Sequence[Surface], looks: Sequence[Look]) -> "Blend":
        looks = [each.overgrown() for each in looks]
        order = sorted(dict.fromkeys(looks), key=lambda look: (not look.tufts, look.is_soil))
        mesh = _welded(merged(each.mesh for each in surfaces))
        counts = [len(each.mesh.triangles) for each in surfaces]
        own = np.eye(len(order))[np.repeat([order.index(each) for each in looks], counts)]
        shares = _at_vertices(mesh, _at_vertices(mesh, own)[mesh.triangles].mean(axis=1))
        shares = np.maximum(shares - np.minimum(_FAINTEST, 0.5 / len(order)), 0)
        return Blend(mesh, order, shares / shares.sum(axis=1, keepdims=True).clip(1e-9))

    def layers(self) -> Iterator["Layer"]:
        """A triangle is painted whole in the first look that it has, and then in the others."""
        has = self.shares[self.mesh.triangles].max(axis=1) > 0
        first, on_soil = has.argmax(axis=1), has[:, [each.is_soil for each in self.looks]].any(1)
        covers = self.shares[:, ::-1].cumsum(axis=1)[:, ::-1]  # a look lies under all later ones
        middles = self.mesh.vertices[self.mesh.triangles].mean(axis=1)
        for number, look in enumerate(self.looks):
            for is_fringe in (False, True):
                for has_ruts in (False, True):
                    chosen: Flags = has[:, number] & ((first < number) == is_fringe)
                    for rows in _batches(np.flatnonzero(chosen & (on_soil == has_ruts)), middles):
                        mesh, used = self.mesh.only(rows)
                        yield Layer(mesh, look, covers[used, number], is_fringe, has_ruts)


@dataclass(frozen=True, eq=False)
class Layer:
    mesh: Mesh
    look: Look
    cover: Floats  # at each vertex, from 0 to 1
    is_fringe: bool  # it lies over another layer
    has_ruts: bool


def _batches(rows: Indices, middles: Floats) -> Iterator[Indices]:
    """Triangles in groups that lie together, so that those out of view are culled."""
    if len(rows) > _BATCH:
        along = middles[rows, middles[rows].std(axis=0).argmax()]
        for half in np.array_split(rows[along.argsort()], 2):
            yield from _batches(half, middles)
    elif len(rows):
        yield rows


def _welded(mesh: Mesh) -> Mesh:
    cells = np.round(mesh.vertices / _WELD).astype(np.int64)
    _, kept, numbers = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    return Mesh(mesh.vertices[kept], mesh.normals[kept], numbers.ravel()[mesh.triangles])


def _at_vertices(mesh: Mesh, rows: Floats) -> Floats:
    """The mean of the rows of the triangles round each vertex."""
    corners, count = mesh.triangles.ravel(), len(mesh.vertices)
    sums = np.column_stack([np.bincount(corners, each.repeat(3), count) for each in rows.T])
    return np.asarray(sums / np.bincount(corners, minlength=count).clip(1)[:, None])
