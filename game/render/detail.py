"""Levels of detail: a vehicle's parts have three meshes each, chosen by distance."""

import enum
from collections.abc import Callable, Sequence

from numpy.typing import ArrayLike
from panda3d.core import LODNode, LPoint3, NodePath, PandaNode

from game.render.quality import Preset

ENDLESS = 1e6  # m
_CAR_LENGTH = 5.0  # m


class Detail(enum.Enum):
    FINE = enum.auto()
    COARSE = enum.auto()
    PLAIN = enum.auto()


def detailed(
    make: Callable[[Detail], PandaNode | NodePath], preset: Preset, length: float = 0.0
) -> NodePath:
    """The meshes are copied, so `make` may keep them."""
    node = switch((preset.detail_ranges[0], coarse_range(preset, length), ENDLESS))
    for mesh in map(make, Detail):
        NodePath(mesh).copy_to(node)
    return node


def coarse_range(preset: Preset, length: float) -> float:
    """m beyond which a thing is plain. A long one is seen from farther off."""
    return preset.detail_ranges[1] * max(length / _CAR_LENGTH, 1.0)


def switch(ranges: Sequence[float], centre: ArrayLike = (0, 0, 0)) -> NodePath:
    """Shows the first of its children within whose range the camera is, if there is one."""
    node = LODNode("switch")
    node.set_center(LPoint3(*centre))  # type: ignore[misc]
    for near, far in zip((0, *ranges), ranges, strict=False):
        node.add_switch(far, near)
    return NodePath(node)
