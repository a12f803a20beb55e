"""The static meshes, kept alike in the triangle tree and the ray world."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from physics.collision.mesh_tree import MeshTree
from physics.collision.panda import triangle_mesh
from physics.collision.probe import StaticProbe
from physics.collision.rays import RayCaster
from physics.collision.shapes import Shape, checked_shape, triangle_rows
from physics.collision.tree import TriangleCache
from physics.collision.triangles import NearTriangle
from physics.ground.lookup import Ground
from physics.numerics import new_rows
from physics.solver.tables import Tables


class Mesh:
    """Static ground. It can be removed, but not moved."""

    def __init__(self, name: str, shape: Shape, surfaces: list[int]) -> None:
        self._name, self._surfaces = name, surfaces
        self.shape = shape


class StaticGround:
    def __init__(self, tables: Tables, ground: Ground, rays: RayCaster) -> None:
        self._tables, self._ground, self._rays = tables, ground, rays
        self._meshes: dict[Mesh, None] = {}
        self._tree = MeshTree()
        self._names = (f"mesh {number}" for number in itertools.count())
        self._is_tree_current = True
        self._probe_scratch = new_rows(NearTriangle, 64), new_rows(TriangleCache, 1)

    @property
    def probe(self) -> StaticProbe:
        self.build_tree()  # a mesh may have come since the last tick
        return StaticProbe(self._tables.state.tree, *self._probe_scratch)

    @property
    def meshes(self) -> list[Mesh]:
        return list(self._meshes)

    def add(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        material: str | Sequence[str | None] | None,
        distances: ArrayLike | None,
    ) -> Mesh:
        shape, kept = checked_shape(vertices, triangles)
        is_one = material is None or isinstance(material, str)
        tags = np.asarray(material, dtype=object).ravel().tolist()
        if not is_one and len(tags) != len(kept):
            raise ValueError(f"material must be one tag, or {len(kept)}: one for each triangle")
        along_piece = None if distances is None else np.asarray(distances, dtype=np.float64)
        if along_piece is not None and (
            along_piece.shape != (len(shape.vertices),) or not np.isfinite(along_piece).all()
        ):
            raise ValueError("distances must be one finite number for each vertex")

        mesh = Mesh(next(self._names), shape, [])
        surfaces = {tag: self._ground.add_surface(mesh, tag) for tag in dict.fromkeys(tags)}
        mesh._surfaces = list(surfaces.values())
        indices = np.array([surfaces[tag] for tag in tags], dtype=np.int64)
        rows = triangle_rows(shape, indices if is_one else indices[kept], along_piece)
        self._tree.add(mesh, rows)
        self._meshes[mesh], self._is_tree_current = None, False
        if len(shape.triangles):
            self._rays.add_mesh(mesh._name, triangle_mesh(shape), rows)
        return mesh

    def remove(self, mesh: Mesh) -> None:
        del self._meshes[mesh]
        self._tree.remove(mesh)
        if len(mesh.shape.triangles):
            self._rays.remove_mesh(mesh._name)
        for surface in mesh._surfaces:
            self._ground.remove_surface(surface)
        self._is_tree_current = False

    def build_tree(self) -> None:
        """Does nothing unless meshes have come or gone."""
        if not self._is_tree_current:
            self._tables.replace(tree=self._tree.update())
            self._tables.state.bodies["ground_cache"]["is_filled"] = False
            self._is_tree_current = True
