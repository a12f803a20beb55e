"""Tufts of grass on blended ground, sown a square at a time round the camera."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from panda3d.core import BoundingBox, NodePath

from game.formats.mesh import Floats, Mesh, area_vectors
from game.level.land import Faces, Land
from game.render.blending import Blend
from game.render.geometry import Order, Table, draw_in_order, geom_node, linear
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTERS

SIDE = 16.0  # m, of a square
_BLADES = 9
_TALLEST = 0.9  # m

Square = tuple[int, int]


class Tufts:
    def __init__(
        self, parent: NodePath, blend: Blend, number: int, paving: Sequence[Mesh], preset: Preset
    ) -> None:
        """Where the blend has its look `number`, and no paving lies over it."""
        look, mesh = blend.looks[number], blend.mesh
        triangles = mesh.triangles[blend.shares[mesh.triangles, number].any(axis=1)]
        self._corners = np.column_stack([mesh.vertices, blend.shares[:, number]])[triangles]
        self._areas = abs(area_vectors(mesh.vertices, triangles)[:, 2]) / 2
        plan = self._corners[..., :2]
        self._low, self._high = plan.min(axis=1).T.copy(), plan.max(axis=1).T.copy()
        self._paving = Land([Faces([each]) for each in paving])
        self._range, self._density = preset.tuft_range, look.tufts * preset.tuft_density

        self.node = node = parent.attach_new_node("tufts")
        node.set_shader(program("tuft", "tuft", preset.level))
        node.set_shader_input("grass", (*linear(look.colour).tolist(), self._range))
        look.apply_to(node)
        node.set_two_sided(True)
        node.hide(CASTERS)
        draw_in_order(node, Order.LEAVES)
        self._tuft = NodePath(geom_node("tuft", _tuft()))
        self._sown: dict[Square, NodePath] = {}
        self._waiting: list[Square] = []
        self._middle = (math.inf, math.inf)  # the camera's half square

    def follow(self, eye: Floats) -> None:
        """Sows a square a frame as the camera moves, and all of them after a jump."""
        x, y = middle = (eye[0] // (SIDE / 2), eye[1] // (SIDE / 2))
        has_jumped = math.dist(middle, self._middle) > 2
        if middle != self._middle:
            self._middle = middle
            wanted = self._squares_round((x + 0.5) / 2, (y + 0.5) / 2)
            for square in self._sown.keys() - set(wanted):
                self._sown.pop(square).remove_node()
            self._waiting = [each for each in wanted if each not in self._sown]
        for _ in range(len(self._waiting) if has_jumped else min(len(self._waiting), 1)):
            square = self._waiting.pop()
            self._sown[square] = self._sow(square)

    def places(self, square: Square) -> Floats:
        """x, y, z and a random share for each tuft. A square always has the same ones."""
        random = np.random.default_rng([each % 2**32 for each in square])
        low, high = SIDE * np.array(square), SIDE * np.add(square, 1)
        near = np.flatnonzero((self._low[0] < high[0]) & (self._high[0] > low[0]))
        near = near[(self._low[1, near] < high[1]) & (self._high[1, near] > low[1])]
        areas = np.minimum(self._areas[near], 16 * SIDE**2)  # a far hill's are huge, and go thinner
        corners = self._corners[near.repeat(random.poisson(areas * self._density))]
        places = (random.dirichlet(np.ones(3), (len(corners), 1)) @ corners)[:, 0]
        x, y, _, shares = places.T
        is_kept = (x >= low[0]) & (x < high[0]) & (y >= low[1]) & (y < high[1])
        places = places[is_kept & (shares > random.uniform(0.3, 1, len(places)))]
        if len(places) and self._paving.faces:
            places = places[~(self._paving.heights(places[:, :2]) > places[:, 2])]
        places[:, 3] = random.random(len(places))
        return np.asarray(places)

    def _squares_round(self, x: float, y: float) -> list[Square]:
        """Those that may come into range, the nearest last. The place is in squares."""
        reach = self._range / SIDE + 1
        spans = (range(math.floor(at - reach), math.ceil(at + reach)) for at in (x, y))
        gaps = {(i, j): math.hypot(i + 0.5 - x, j + 0.5 - y) for i, j in itertools.product(*spans)}
        return sorted((each for each in gaps if gaps[each] < reach), key=lambda each: -gaps[each])

    def _sow(self, square: Square) -> NodePath:
        if not len(places := self.places(square)):
            return NodePath("bare")
        table = Table("tufts", len(places), 1)
        table.modify()[:] = places
        node = self._tuft.copy_to(self.node)
        node.set_shader_input("tufts", table.texture)
        node.set_instance_count(len(places))
        low, high = places[:, :3].min(axis=0) - _TALLEST, places[:, :3].max(axis=0) + _TALLEST
        node.node().set_bounds(BoundingBox(tuple(low), tuple(high)))
        node.node().set_final(True)
        return node


def _tuft() -> Mesh:
    """Blades up to 1 high that lean outwards. A blade's normal is the way that it leans."""
    random = np.random.default_rng(2)
    turns = 2.4 * np.arange(_BLADES)
    out = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    side = 0.065 * np.cross(out, (0, 0, 1))
    roots = out * random.uniform(0.03, 0.42, (_BLADES, 1))
    tips = 2.4 * roots + 3 * side + np.outer(random.uniform(0.5, 1, _BLADES), (0, 0, 1))
    vertices = np.stack([roots - side, roots + side, tips], axis=1).reshape(-1, 3)
    return Mesh(vertices, out.repeat(3, axis=0), np.arange(3 * _BLADES).reshape(-1, 3))
