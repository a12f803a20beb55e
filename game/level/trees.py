"""Woods: trees scattered over a rectangle, standing on the land."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.formats.mesh import Floats, Mesh, about_z, column, merged, unit
from game.level.parts import REACH, GroundHeight, Part, Piece, Role, Surface
from physics.settings import REQUIRED, setting

# sRGB, the darkest and the lightest of each kind
CONIFER_GREENS = np.array([(0.12, 0.21, 0.13), (0.2, 0.29, 0.16)])
BROADLEAF_GREENS = np.array([(0.2, 0.29, 0.13), (0.35, 0.4, 0.17)])
SHAPES_PER_KIND = 4


@dataclass(frozen=True)
class Trees(Piece):
    """Trees scattered over a rectangle centred on its position. Only the trunks are solid."""

    size: tuple[float, float] = setting(REQUIRED, "Length and width of the wood", "m", 0, REACH)
    count: int = setting(20, "Number of trees", "", 1, 5000)
    height: float = setting(12.0, "Mean height", "m", 1, 60)
    conifers: float = setting(0.5, "Share that are conifers", "", 0, 1)
    seed: int = setting(1, "Picks their places and sizes", "", 0, 2**31)

    def parts(self, ground: GroundHeight) -> Iterator[Part]:
        random = np.random.default_rng(self.seed)
        trunk, conifers, broadleaves = _shapes()

        spots = self.scattered(self.size, self.count, random)
        feet = np.column_stack([spots, np.nan_to_num(ground(spots), nan=self.position[2])])
        for number, foot in enumerate(feet):
            is_conifer = random.random() < self.conifers
            crown = (conifers if is_conifer else broadleaves)[number % SHAPES_PER_KIND]
            dark, light = CONIFER_GREENS if is_conifer else BROADLEAF_GREENS
            red, green, blue = dark + (light - dark) * random.random()
            scale = self.height * random.uniform(0.7, 1.3)
            turn = about_z(random.uniform(0, 2 * np.pi))
            yield Surface(_planted(trunk, turn, scale, foot), "rock", look="bark")
            leaves = _planted(crown, turn, scale, foot)
            yield Surface(leaves, "", Role.LEAVES, (red, green, blue), look="leaves")


@functools.cache
def _shapes() -> tuple[Mesh, list[Mesh], list[Mesh]]:
    """A trunk, and the crowns of each kind, which all woods share."""
    random = np.random.default_rng(1)
    conifers = [_conifer(random) for _ in range(SHAPES_PER_KIND)]
    broadleaves = [_broadleaf(random) for _ in range(SHAPES_PER_KIND)]
    return column([(0.028, -0.05), (0.012, 0.5)], 5), conifers, broadleaves


def _planted(mesh: Mesh, turn: Floats, scale: float, foot: Floats) -> Mesh:
    return Mesh(mesh.vertices @ turn.T * scale + foot, mesh.normals @ turn.T, mesh.triangles)


def _conifer(random: np.random.Generator) -> Mesh:
    """A crown for a tree 1 high: a stack of drooping skirts."""
    skirts = []
    for share in np.linspace(0, 1, 6):
        radius, hem = 0.22 - 0.16 * share, 0.12 + 0.68 * share
        skirt = column([(radius, hem), (0, hem + 0.34 - 0.12 * share)], 7)
        ragged = skirt.vertices + random.normal(0, radius * 0.1, skirt.vertices.shape)
        skirts.append(Mesh(ragged, skirt.normals, skirt.triangles))
    return merged(skirts)


def _broadleaf(random: np.random.Generator) -> Mesh:
    """A crown for a tree 1 high: a cluster of clumps."""
    ball = column([(0, -1), (0.85, -0.45), (0.85, 0.45), (0, 1)], 5)
    round_ball = Mesh(ball.vertices, unit(ball.vertices), ball.triangles)
    clumps = [round_ball.transformed(np.diag([0.3, 0.3, 0.36]), (0, 0, 0.6))]
    for turn in np.arange(7) * 2.4:
        reach, height = random.uniform(0.16, 0.25), 0.36 + turn * 0.03
        centre = (reach * np.cos(turn), reach * np.sin(turn), height)
        clumps.append(round_ball.transformed(about_z(turn) * random.uniform(0.16, 0.22), centre))
    return merged(clumps)
