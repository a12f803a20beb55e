"""The picture of a load in the open: a strapped stack of slabs, round the cargo's own place."""

import numpy as np
from panda3d.core import GeomNode

from game.formats.body_style import Finish, Finished
from game.formats.mesh import box, merged
from game.render.body.assembly import finished_node
from physics import CargoSettings

_DENSITY = 1300.0  # kg/m3
_PROPORTIONS = np.array([1.15, 1.3, 0.67])
_SLABS = 4


def cargo_node(cargo: CargoSettings) -> GeomNode:
    length, width, height = _PROPORTIONS * (cargo.mass / _DENSITY) ** (1 / 3)
    levels = (np.arange(_SLABS) + 0.5) / _SLABS - 0.5
    slabs = (box((length, width, 0.9 * height / _SLABS), (0, 0, z * height)) for z in levels)
    straps = (box((0.05, width + 0.01, height), (x * length, 0, 0)) for x in (-0.28, 0.28))
    parts = [(merged(slabs), Finish.PLATE), (merged(straps), Finish.AMBER_LENS)]
    return finished_node("cargo", [Finished(mesh.moved(cargo.position), f) for mesh, f in parts])
