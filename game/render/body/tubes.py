"""Round bars bent along a line: roll hoops, frames and coil springs."""

import numpy as np

from game.formats.mesh import Floats, Mesh, merged, polygon, sheet, unit


def tube(line: Floats, radius: float, sides: int) -> Mesh:
    """Both its ends are closed."""
    tangents = unit(np.gradient(line, axis=0))
    normals = np.empty_like(line)
    normal = np.eye(3)[np.abs(tangents[0]).argmin()]
    for index, tangent in enumerate(tangents):  # parallel transport, so that it never twists
        normals[index] = normal = unit(normal - tangent * (normal @ tangent))
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None, None]
    rings = line + radius * (
        np.cos(angles) * normals + np.sin(angles) * np.cross(tangents, normals)
    )
    return merged([sheet(rings, closed=True), polygon(rings[::-1, 0]), polygon(rings[:, -1])])
