"""Single rays. Bullet finds the triangle, and the hit on it is refined in float64.

In Bullet's world every shape is triangles, and a body is present only while rays pass near it. So
rays are exact, and casting them never changes how anything moves.
"""

import weakref
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import starmap
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import BulletRigidBodyNode, BulletTriangleMeshShape, BulletWorld
from panda3d.core import ConfigVariableBool, LPoint3f

from physics.collision.panda import transform_of, triangle_mesh
from physics.collision.shapes import Shape
from physics.collision.triangles import Triangle
from physics.numerics import Floats, Ints, Rows


class RayHits(NamedTuple):
    """A row for each ray. One that misses has fraction 1, its end as point, and no normal."""

    hit: NDArray[np.bool_]
    fraction: Floats
    point: Floats
    normal: Floats  # unit, facing the ray's start
    is_back: NDArray[np.bool_]  # it met the triangle from behind: from inside, on a body
    body_row: Ints  # 0 for the static ground
    tag: Ints  # `world.ground.surface(tag)` gives the collider and the tag's name


def misses(ends: Floats) -> RayHits:
    count = len(ends)
    return RayHits(
        np.zeros(count, np.bool_),
        np.ones(count),
        ends.copy(),
        np.zeros((count, 3)),
        np.zeros(count, np.bool_),
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
    )


def meet_planes(
    hits: RayHits, rays: Ints, starts: Floats, ends: Floats, corner: Floats, normal: Floats
) -> None:
    """Writes where `rays` meet their triangles' planes. The later arrays have a row for each."""
    path = ends - starts
    along = (path * normal).sum(axis=1)
    height = ((corner - starts) * normal).sum(axis=1)
    fraction = (height / np.where(along == 0, 1.0, along)).clip(0, 1)
    hits.hit[rays], hits.fraction[rays], hits.is_back[rays] = True, fraction, along > 0
    hits.point[rays] = starts + path * fraction[:, None]
    hits.normal[rays] = np.where(along[:, None] > 0, -normal, normal)


class Targets(Protocol):
    """The bodies that rays can hit, by row."""

    shapes: dict[int, Shape]

    @property
    def bodies_in_use(self) -> Rows[Any]:
        """Each has a `position`, `axes` and `reach`. Rays pass through one that `is_ghost`."""

    def triangles_of(self, row: int) -> Rows[Triangle]: ...


@dataclass
class _Proxy:
    node: BulletRigidBodyNode
    shape: Shape
    pose: bytes


class RayCaster:
    def __init__(self, targets: Targets) -> None:
        # Nothing frees Panda3D's cache of poses when there is no window.
        ConfigVariableBool("transform-cache").set_value(False)
        self._targets, self._shapes = targets, targets.shapes
        self._world = BulletWorld()
        self._meshes: dict[str, Rows[Triangle]] = {}
        self._mesh_nodes: dict[str, BulletRigidBodyNode] = {}
        self._proxies: dict[int, _Proxy] = {}
        self._bullet_shapes: weakref.WeakKeyDictionary[Shape, BulletTriangleMeshShape]
        self._bullet_shapes = weakref.WeakKeyDictionary()

    def add_mesh(self, name: str, shape: BulletTriangleMeshShape, rows: Rows[Triangle]) -> None:
        node = BulletRigidBodyNode(name)
        node.add_shape(shape)
        self._world.attach(node)
        self._meshes[name], self._mesh_nodes[name] = rows, node

    def remove_mesh(self, name: str) -> None:
        self._world.remove(self._mesh_nodes.pop(name))
        del self._meshes[name]

    def cast(self, starts: Floats, ends: Floats, ignored_rows: Collection[int] = ()) -> RayHits:
        hits = misses(ends)
        if len(starts) == 0:
            return hits
        self._place_bodies_near(starts, ends, ignored_rows)
        begins, finishes = (starmap(LPoint3f, each.tolist()) for each in (starts, ends))
        found: dict[str, list[int]] = defaultdict(list)  # a ray and its triangle, in turn
        for ray, result in enumerate(map(self._world.ray_test_closest, begins, finishes)):
            if result.has_hit():
                found[result.node.name] += ray, result.triangle_index
        for name, pairs in found.items():
            rays, indices = np.array(pairs[::2]), np.array(pairs[1::2])
            self._refine(hits, name, rays, indices, starts[rays], ends[rays])
        return hits

    def _refine(
        self, hits: RayHits, name: str, rays: Ints, indices: Ints, starts: Floats, ends: Floats
    ) -> None:
        row = 0 if name in self._meshes else int(name)
        rows = self._targets.triangles_of(row) if row else self._meshes[name]
        corner, normal = rows["a"][indices], rows["normal"][indices]
        if row:
            bodies = self._targets.bodies_in_use
            axes = bodies["axes"][row]
            corner, normal = corner @ axes + bodies["position"][row], normal @ axes
        meet_planes(hits, rays, starts, ends, corner, normal)
        hits.body_row[rays], hits.tag[rays] = row, rows["tag"][indices]

    def _place_bodies_near(self, starts: Floats, ends: Floats, ignored: Collection[int]) -> None:
        bodies = self._targets.bodies_in_use
        points, position = np.concatenate([starts, ends]).T.copy(), bodies["position"]
        low, high = points.min(axis=1), points.max(axis=1)
        gaps = np.maximum(low - position, position - high)
        is_near = (gaps < bodies["reach"][:, None]).all(axis=1) & ~bodies["is_ghost"]
        wanted = {
            row: position[row].tobytes() + bodies["axes"][row].tobytes()
            for row in is_near.nonzero()[0].tolist()
            if row not in ignored and row in self._shapes
        }
        for row, proxy in list(self._proxies.items()):
            if wanted.get(row) != proxy.pose or self._shapes[row] is not proxy.shape:
                self._world.remove(self._proxies.pop(row).node)
        for row in wanted.keys() - self._proxies.keys():
            shape = self._shapes[row]
            if shape not in self._bullet_shapes:
                self._bullet_shapes[shape] = triangle_mesh(shape)
            node = BulletRigidBodyNode(str(row))
            node.add_shape(self._bullet_shapes[shape])
            node.set_transform(transform_of(bodies[row].position, bodies[row].axes))
            self._world.attach(node)
            self._proxies[row] = _Proxy(node, shape, wanted[row])
