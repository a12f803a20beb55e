"""Puts a body together from its shells, hollows, patches and tubes."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from panda3d.core import GeomNode, NodePath

from game.formats.body_style import Finish, Finished, Style
from game.formats.mesh import Floats, corners_cut, merged
from game.render.body.cutting import as_mesh, cut_arch, cut_hollow, cut_patch
from game.render.body.packing import packed, unpacked
from game.render.body.shell import Fit, ShellSurface
from game.render.body.tubes import tube
from game.render.clear import make_clear
from game.render.detail import Detail
from game.render.geometry import geom_node, linear
from game.render.store import Arrays, stored

FINE_CELL, COARSE_CELL = 0.05, 0.11  # m
PLAIN_CELL = 0.4
SMALLEST_PLAIN_PART = 0.25  # m across
_GLASS_OPACITY = 0.3


def body_parts(style: Style, fit: Fit, cell: float) -> list[Finished]:
    """The whole body, in the vehicle's frame."""
    left = [part for part in _left_half(style, fit, cell) if len(part.mesh.triangles)]
    single: list[Finished] = []
    for each in style.tubes:
        is_fine = cell < COARSE_CELL
        line = corners_cut(np.array(each.path), 1 + (cell < PLAIN_CELL) + is_fine, closed=False)
        mesh = tube(fit.stretch(line, style.drawing), each.radius, 10 if is_fine else 5)
        (left if each.mirrored else single).append(Finished(mesh, each.finish))
    return left + [part._replace(mesh=part.mesh.mirrored()) for part in left] + single


@stored
def _packed_parts(style: Style, fit: Fit, cell: float) -> Arrays:
    return packed(body_parts(style, fit, cell))


@functools.lru_cache(maxsize=32)
def plain_parts(style: Style, fit: Fit) -> list[Finished]:
    """The body from afar, without those of its lines and small parts that are not lamps."""
    patches = tuple(each for each in style.patches if each.finish.is_lamp or not each.line_width)
    parts = unpacked(_packed_parts(replace(style, patches=patches), fit, PLAIN_CELL))
    sizes = [np.ptp(part.mesh.vertices, axis=0).max() for part in parts]
    least = min(SMALLEST_PLAIN_PART, max(sizes))
    return [p for p, size in zip(parts, sizes, strict=True) if size >= least or p.finish.is_lamp]


@functools.lru_cache(maxsize=64)  # three details and a stand for 16 kinds; up to 6 MB each
def body_node(style: Style, fit: Fit, detail: Detail) -> GeomNode:
    if detail is Detail.PLAIN:
        return finished_node("body", plain_parts(style, fit))
    cell = FINE_CELL if detail is Detail.FINE else COARSE_CELL
    parts = unpacked(_packed_parts(style, fit, cell))
    panes = [part for part in parts if part.finish is Finish.CLEAR_GLASS]
    if len(panes) in (0, len(parts)):
        return finished_node("body", parts)
    node = finished_node("body", [part for part in parts if part.finish is not Finish.CLEAR_GLASS])
    glass = NodePath(node).attach_new_node(finished_node("glass", panes))
    make_clear(glass, linear(Finish.CLEAR_GLASS.value[:3]), _GLASS_OPACITY)
    return node


def finished_node(name: str, parts: list[Finished], **attributes: Floats) -> GeomNode:
    """One batch for shaders/vehicle.vert. Further attributes are as for `geom_node`."""
    rows = np.array([(*linear(f.value[:3]), layer, *f.value[3:]) for _, f, layer in parts])
    rows = rows.repeat([len(part.mesh.vertices) for part in parts], axis=0)
    return geom_node(
        name,
        merged(part.mesh for part in parts),
        tint=rows[:, :4],
        finish=rows[:, 4:],
        **attributes,
    )


def _left_half(style: Style, fit: Fit, cell: float) -> Iterator[Finished]:
    for shell in style.shells:
        soup = ShellSurface(shell, style.drawing, style.wheels, fit).left_half(cell)
        for arch in fit.arches if shell.arches else ():
            soup, lip, well = cut_arch(soup, arch, arch.radius * (1 + style.wheels.arch_gap))
            yield Finished(lip, Finish.PLASTIC)
            yield Finished(well, Finish.SHADOW)
        for hollow in (each for each in style.hollows if each.shell == shell.name):
            floor = fit.stretch(np.array([0.0, 0.0, hollow.floor]), style.drawing)[2]
            soup, lining = cut_hollow(soup, hollow, floor)
            yield Finished(lining, hollow.finish)
        if not len(soup):
            continue
        is_floor = (soup[..., 5].max(axis=1) < -0.85) & shell.arches
        yield Finished(as_mesh(soup[is_floor]), Finish.SHADOW)
        yield Finished(as_mesh(soup[~is_floor]), shell.finish)
        patches = [patch for patch in style.patches if patch.shell == shell.name]
        for layer, patch in enumerate(patches, start=1):
            width = 0.0 if patch.finish.is_lamp else patch.line_width  # a lamp must never vanish
            yield Finished(as_mesh(cut_patch(soup, patch)), patch.finish, layer + width)
