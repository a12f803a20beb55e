"""A body's parts as the few arrays that the store keeps, and back."""

import numpy as np

from game.formats.body_style import Finish, Finished
from game.formats.mesh import Mesh
from game.render.store import Arrays


def packed(parts: list[Finished]) -> Arrays:
    meshes = [part.mesh for part in parts]
    return (
        np.vstack([np.hstack([m.vertices, m.normals]) for m in meshes], dtype=np.float32),
        np.vstack([each.triangles for each in meshes]).astype(np.uint32),
        np.cumsum([(len(each.vertices), len(each.triangles)) for each in meshes], axis=0),
        np.array([part.finish.name for part in parts]),
        np.array([part.layer for part in parts]),
    )


def unpacked(arrays: Arrays) -> list[Finished]:
    all_points, all_triangles, ends, finishes, layers = arrays
    points = np.split(all_points.astype(float), ends[:-1, 0])
    triangles = np.split(all_triangles.astype(np.intp), ends[:-1, 1])
    rows = zip(points, triangles, finishes, layers.tolist(), strict=True)
    return [Finished(Mesh(p[:, :3], p[:, 3:], t), Finish[f], layer) for p, t, f, layer in rows]
