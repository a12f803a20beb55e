"""The tyre and the rim. Their axle is y, and a rim shows its face to +y."""

import functools

import numpy as np
from panda3d.core import BoundingSphere, GeomNode

from game.formats.body_style import Finish, Finished, Wheels
from game.formats.mesh import Mesh, about_y, corners_cut, merged, sheet, turned
from game.render.body.assembly import finished_node
from game.render.detail import Detail
from game.render.geometry import geom_node

# Half a section from the bead to the middle of the tread: (share of the wall, share of the width).
_FINE_SECTION = (
    *((0.0, 0.86), (0.1, 0.9), (0.21, 0.945), (0.33, 0.98), (0.45, 0.998), (0.56, 1.0)),
    *((0.67, 0.99), (0.77, 0.968), (0.86, 0.935), (0.925, 0.89), (0.967, 0.82), (0.988, 0.7)),
    *((0.996, 0.48), (0.999, 0.24), (1.0, 0.0)),
)
_SECTIONS = {
    Detail.FINE: _FINE_SECTION,
    Detail.COARSE: tuple(_FINE_SECTION[index] for index in (0, 3, 6, 9, 11, 14)),
    Detail.PLAIN: tuple(_FINE_SECTION[index] for index in (0, 6, 10, 14)),
}
_TYRE_SEGMENTS = {Detail.FINE: 144, Detail.COARSE: 48, Detail.PLAIN: 20}
_RIM_SEGMENTS = {Detail.FINE: 64, Detail.COARSE: 24, Detail.PLAIN: 10}


def tyre_mesh(radius: float, rim_radius: float, width: float, detail: Detail) -> Mesh:
    half = np.array(_SECTIONS[detail])
    section = np.vstack([half * (1, -1), half[-2::-1]])
    profile = section * (radius - rim_radius, width / 2) + (rim_radius, 0)
    return turned(profile, _TYRE_SEGMENTS[detail])


@functools.lru_cache(maxsize=128)
def tyre_node(radius: float, rim_radius: float, width: float, detail: Detail) -> GeomNode:
    node = geom_node("tyre", tyre_mesh(radius, rim_radius, width, detail))
    node.set_bounds(BoundingSphere((0, 0, 0), radius + width))  # room to bulge
    return node


@functools.lru_cache(maxsize=128)
def rim_node(style: Wheels, radius: float, width: float, left: bool, detail: Detail) -> GeomNode:
    return finished_node("rim", rim_parts(style, radius, width, left, detail))


def rim_parts(
    style: Wheels, radius: float, width: float, left: bool, detail: Detail
) -> list[Finished]:
    face, segments = 0.86 * width / 2 / radius, _RIM_SEGMENTS[detail]  # lengths are in rim radii
    fine = detail is Detail.FINE
    lip = [(0.99, face - 0.02), (1.025, face), (1.015, face + 0.03), (0.97, face + 0.03)]
    lip += [(0.94, face), (0.92, face - 0.08)]
    barrel = [(0.92, face - 0.08), (0.86, -face)]
    back = [(0.86, -face), (1.02, -face), (1.02, -face), (1.02, -face + 0.05)]
    disc_face = max(face - 0.3, -face + 0.03)
    disc = [(0.72, disc_face - 0.1), (0.72, disc_face), (0.72, disc_face), (0.0, disc_face)]
    depth = max(disc_face - 0.11, -face + 0.01)  # of a backing plate: the upright is behind it
    plate = [(0, depth), (0.93, depth), (0.93, depth), (0, depth)]
    hub = [(0.3, disc_face), (0.27, face - 0.06), (0.23, face - 0.035), (0.13, face - 0.05)]
    cap = [(0.13, face - 0.05), (0.11, face - 0.035), (0.11, face - 0.035), (0, face - 0.033)]
    parts = [
        Finished(turned(lip, segments), style.finish),
        Finished(turned(barrel, segments), Finish.PLASTIC),
        Finished(turned(back, segments), Finish.PLASTIC),
        Finished(turned(plate, segments), Finish.SHADOW),
        Finished(turned(disc, segments // 2), Finish.STEEL),
        Finished(turned(hub, segments // 2), style.finish),
        Finished(turned(cap, segments // 2), Finish.GLOSS_BLACK),
        Finished(_spokes(style, face, fine), style.finish),
    ]
    if fine:
        parts.append(Finished(_nuts(style, face), Finish.GLOSS_BLACK))
    scale = np.diag([radius, radius if left else -radius, radius])
    return [part._replace(mesh=part.mesh.transformed(scale)) for part in parts]


def _nuts(style: Wheels, face: float) -> Mesh:
    nut = turned([(0.036, face - 0.07), (0.033, face - 0.025), (0, face - 0.02)], 8)
    turns = (np.arange(style.spokes) + 0.5) * 2 * np.pi / style.spokes
    return merged(nut.moved((0, 0, 0.19)).transformed(about_y(turn)) for turn in turns)


def _spokes(style: Wheels, face: float, fine: bool) -> Mesh:
    """Each spoke is two arms that part in a V."""
    line = np.array([(0.18, face - 0.05), (0.62, face + 0.035), (0.96, face)])
    reach, y = corners_cut(line, 2 if fine else 0, closed=False).T[..., None]
    half = style.spoke_width / 2 * (1.25 - 0.45 * reach)
    across = np.array([-1.35, -1.0, -0.75, 0.75, 1.0, 1.35])
    depth = np.array([-0.13, -0.015, 0.0, 0.0, -0.015, -0.13])
    parting = reach**1.3 * 0.75 / style.spokes
    points = np.broadcast_arrays(parting + across * half, y + depth, reach)
    arm = sheet(np.stack(points, axis=-1))
    spoke = merged([arm, arm.transformed(np.diag([-1.0, 1.0, 1.0]))])
    turns = np.arange(style.spokes) * 2 * np.pi / style.spokes
    return merged(spoke.transformed(about_y(turn)) for turn in turns)
