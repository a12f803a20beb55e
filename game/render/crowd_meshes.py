"""The meshes of a vehicle in a crowd: its plain body, still wheels and a patch of shade."""

import functools
from dataclasses import astuple

import numpy as np
from panda3d.core import GeomNode

from game.formats.body_style import Finish, Finished, Style
from game.formats.mesh import Mesh, about_z, column, turned
from game.render.body.assembly import finished_node, plain_parts
from game.render.body.shell import Fit

NEAR, ROUGH, ROUGHEST, SHADE = range(4)  # the last is for one that is drawn in full
_CELLS = 0.3, 0.65  # m; the two rough meshes have one vertex in each cube of this side


@functools.lru_cache(maxsize=32)
def crowd_nodes(style: Style, fit: Fit) -> tuple[GeomNode, ...]:
    parts = list(plain_parts(style.only(stand=False), fit))
    for x, y, z, radius, width in map(astuple, fit.arches):
        tyre = turned([(radius, -width / 2), (radius, width / 2), (0.62 * radius, width / 2)], 10)
        rim = turned([(0.62 * radius, width / 2), (0, width / 2)], 10)
        for mesh, finish in ((tyre, Finish.PLASTIC), (rim, style.wheels.finish)):
            left = mesh.moved((x, y, z))
            parts += [Finished(left, finish), Finished(left.mirrored(), finish)]
    disc = column([(1, 0), (0, 0)], 4).transformed(about_z(np.pi / 4))
    shade = disc.transformed(np.diag([0.64 * fit.size[0], 0.66 * fit.size[1], 1]), (0, 0, 0.04))
    bodies: list[list[Finished]] = [parts, *(_roughened(parts, cell) for cell in _CELLS), []]
    return tuple(finished_node("crowd", [*each, Finished(shade, Finish.SHADOW)]) for each in bodies)


def _roughened(parts: list[Finished], cell: float) -> list[Finished]:
    """Draws the vertices in each cube together, and drops the triangles that collapse."""
    vertices = np.concatenate([part.mesh.vertices for part in parts])
    cubes = np.unique(np.round(vertices / cell), axis=0, return_inverse=True)[1].ravel()
    means = np.stack([np.bincount(cubes, axis) / np.bincount(cubes) for axis in vertices.T], axis=1)
    rough, start = [], 0
    for mesh, finish, layer in parts:
        own = cubes[start : start + len(mesh.vertices)]
        start += len(own)
        corners, first = np.unique(np.sort(own[mesh.triangles]), axis=0, return_index=True)
        kept = mesh.triangles[first[(np.diff(corners) > 0).all(axis=1)]]
        used, triangles = np.unique(kept, return_inverse=True)
        if len(used):
            mesh = Mesh(means[own[used]], mesh.normals[used], triangles.reshape(-1, 3))
            # A patch no longer lies exactly on its shell, so it is drawn further in front.
            rough.append(Finished(mesh, finish, layer + 10 * (layer > 0)))
    return rough
