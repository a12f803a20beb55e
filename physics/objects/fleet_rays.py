"""Many rays in one compiled call. Bullet's take a call from Python each."""

import numpy as np

from physics.chassis.rigid_body import BodyKind
from physics.collision.rays import RayHits, meet_planes, misses
from physics.numerics import Floats, Ints, Rows, new_rows
from physics.objects.body import Backend
from physics.solver.ranges import Sighting, cast_fans


def sight(
    backend: Backend,
    last_kind: BodyKind,
    carriers: Ints,
    origins: Floats,
    directions: Floats,
    reach: float,
) -> Rows[Sighting]:
    """What each ray of each carrier's fan meets, but for ghosts and kinds after `last_kind`."""
    backend.static.build_tree()
    state, bodies = backend.tables.state, backend.tables.bodies_in_use
    is_seen = (
        (bodies["kind"] != BodyKind.NONE) & (bodies["kind"] <= last_kind) & ~bodies["is_ghost"]
    )
    world = state.tree, state.bodies, state.body_triangles, np.flatnonzero(is_seen)
    sightings = new_rows(Sighting, len(directions))
    cast_fans(*world, carriers, origins, np.ascontiguousarray(directions), reach, sightings)
    return sightings


def cast_together(backend: Backend, last_kind: BodyKind, starts: Floats, ends: Floats) -> RayHits:
    """Each ray is a fan of one, carried by the static ground."""
    lengths, carriers = np.linalg.norm(ends - starts, axis=1), np.zeros(len(starts), np.int64)
    directions = (ends - starts) / lengths[:, None]
    seen = sight(backend, last_kind, carriers, starts.copy(), directions, float(lengths.max()))
    state, hits = backend.tables.state, misses(ends)
    is_hit, is_body = (seen["triangle"] >= 0) & (seen["distance"] <= lengths), seen["body"] > 0
    for triangles, is_own in ((state.tree.triangles, ~is_body), (state.body_triangles, is_body)):
        if len(rays := np.flatnonzero(is_hit & is_own)):
            rows, owners = seen["triangle"][rays], seen["body"][rays]
            axes = state.bodies["axes"][owners]
            corner, normal = ((triangles[of][rows, None] @ axes)[:, 0] for of in ("a", "normal"))
            corner += state.bodies["position"][owners]
            meet_planes(hits, rays, starts[rays], ends[rays], corner, normal)
            hits.body_row[rays], hits.tag[rays] = owners, triangles["tag"][rows]
    return hits
