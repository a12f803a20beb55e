"""The contact seam for Python: a tyre held at many poses against one mesh, with no world."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.chassis.rigid_body import BodyState
from physics.collision.shapes import checked_shape, triangle_rows
from physics.collision.triangles import NearTriangle
from physics.numerics import ZERO, Vec3, new_rows, unit
from physics.settings import checks
from physics.tyre.contact import Candidate, ContactPoint, Nearby, find_contact
from physics.tyre.records import TyreParams
from physics.tyre.shape import tread_of


def contact_points(
    params: TyreParams, hubs: ArrayLike, axles: ArrayLike, vertices: ArrayLike, triangles: ArrayLike
) -> ContactPoint:
    """Hubs are (n, 3), and axles that or (3,). Each field of the result has a row for each hub."""
    shape, kept = checked_shape(vertices, triangles)
    hubs = checks.points("hubs", hubs)
    count = len(shape.triangles)
    if not (count and len(hubs)):
        raise ValueError("give at least one hub, and one triangle with some area")
    near, candidates = new_rows(NearTriangle, count), new_rows(Candidate, count)
    near["world"][:], candidates["triangle"][:] = triangle_rows(shape, 0), range(count)
    nearby = Nearby(0, count, candidates, near, new_rows(BodyState, 1))
    found = [
        find_contact(tread_of(params, Vec3(*hub), unit(Vec3(*axle)), ZERO), nearby, ZERO, 0.0)
        for hub, axle in zip(hubs, np.broadcast_to(axles, hubs.shape), strict=True)
    ]
    columns: list[Any] = list(map(np.array, zip(*found, strict=True)))
    return ContactPoint(np.flatnonzero(kept)[columns[0]], *columns[1:])
