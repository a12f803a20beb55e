"""The solid triangles of the level and the shapes of bodies, as the physics has them."""

import colorsys
import functools

import numpy as np
from panda3d.core import DepthTestAttrib, NodePath, TransparencyAttrib

from game.formats.mesh import merged
from game.level.parts import Surface
from game.render.geometry import geom_node
from game.render.programs import program
from game.render.shadows import CASTERS
from game.ui import theme
from game.ui.overlays.sheet import Sheet
from physics import Shape
from physics.numerics import Floats

_GOLDEN = 0.618034  # steps of this share of the hue circle keep any number of colours apart
_NEAREST_BODIES = 24
_FAMILIAR = {
    "asphalt": 0x7C8DB5, "asphalt_wet": 0x2F62D9, "concrete": 0xE9E2CF, "kerb": 0xF0524A,
    "pavement": 0xF29AC2, "cobbles": 0x9B6BD3, "gravel": 0xF29A3A, "grass": 0x4DC94D,
    "sand": 0xF5DE55, "mud": 0x8A5528, "rock": 0xA8406E, "snow": 0xFFFFFF, "ice": 0x8FF0FF,
    "metal": 0x1FB5A5,
}  # fmt: skip


class WithGround:
    """An overlay that draws the level's solid triangles again, over the scene's own."""

    def __init__(self) -> None:
        self._node: NodePath | None = None

    def close(self) -> None:
        if self._node is not None:
            self._node.remove_node()

    def _add_ground(self, sheet: Sheet, groups: dict[int, list[Surface]]) -> NodePath:
        """`groups` gives the surfaces to draw in each colour."""
        self._node = node = sheet.view.base.render.attach_new_node("overlay")
        for colour, surfaces in groups.items():
            mesh = merged(surface.mesh for surface in surfaces)
            node.attach_new_node(geom_node("ground", mesh, tint=tuple(theme.floats(colour))))
        node.set_shader(program("overlay", "overlay"))
        node.set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_less_equal))
        node.set_transparency(TransparencyAttrib.M_alpha)
        node.set_bin("fixed", 0)
        node.set_depth_write(False)
        node.set_two_sided(True)
        node.hide(CASTERS)
        return node


class GroundColours(WithGround):
    def __call__(self, sheet: Sheet) -> None:
        if self._node is None:
            by_name: dict[str, list[Surface]] = {}
            for surface in _solid(sheet):
                material = sheet.sandbox.world.ground.material_for(surface.material)
                by_name.setdefault(material.name, []).append(surface)
            self._colours = {
                name: theme.rgb(_FAMILIAR.get(name) or _hue(number))
                for number, name in enumerate(sorted(by_name))
            }
            self._add_ground(sheet, {self._colours[name]: by_name[name] for name in by_name})
        sheet.key("Ground", self._colours)


class StaticWireframe(WithGround):
    def __call__(self, sheet: Sheet) -> None:
        if self._node is None and (solid := _solid(sheet)):
            wires = self._add_ground(sheet, {theme.BLUE: solid})
            wires.set_render_mode_wireframe()
            wires.set_bin("fixed", 1)  # over the ground's colours
        bodies = sorted(
            sheet.sandbox.world.bodies, key=lambda each: np.linalg.norm(each.position - sheet.eye)
        )
        for body in bodies[:_NEAREST_BODIES]:
            edges = _creases(body.shape) @ body.rotation.T + body.position
            sheet.segments(sheet.drawn(edges, body), theme.GREEN)
        car = sheet.car
        for point in sheet.drawn(car.skid_points @ car.rotation.T + car.position):
            sheet.dot(point, theme.AMBER, 3)
        for scrape in car.scrapes:
            sheet.dot(sheet.drawn(car.rotation @ scrape.local_point + car.position), theme.RED, 7)
        key = {"level": theme.BLUE, "bodies": theme.GREEN, "skid point": theme.AMBER}
        sheet.key("Shapes", key | {"scraping": theme.RED})


def _solid(sheet: Sheet) -> list[Surface]:
    return [surface for surface in sheet.sandbox.level.surfaces if surface.solid]


def _hue(number: int) -> int:
    red, green, blue = (
        round(255 * x) for x in colorsys.hsv_to_rgb(0.6 + number * _GOLDEN % 1, 0.65, 0.95)
    )
    return red << 16 | green << 8 | blue


@functools.lru_cache(maxsize=2 * _NEAREST_BODIES)
def _creases(shape: Shape) -> Floats:
    """(n, 2, 3): the edges that are not merely the diagonal of a flat face."""
    corners = shape.corners
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    faces: dict[tuple[int, int], list[int]] = {}
    for face, (a, b, c) in enumerate(np.sort(shape.triangles).tolist()):
        for edge in ((a, b), (b, c), (a, c)):
            faces.setdefault(edge, []).append(face)
    edges = [
        edge
        for edge, beside in faces.items()
        if len(beside) != 2 or normals[beside[0]] @ normals[beside[1]] < 0.97
    ]
    return np.asarray(shape.vertices[np.array(edges, int).reshape(-1, 2)])
