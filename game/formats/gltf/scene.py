"""A glTF scene as flat triangle meshes, with every transform and skin applied."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.formats.files import warn
from game.formats.gltf.document import Document, Json
from game.formats.gltf.materials import Material, Materials, extras_of
from game.formats.mesh import Floats, Indices, Mesh, unit
from physics.settings import Problems, SettingError

MAX_TRIANGLES = 4_000_000
MAX_NODES = 200_000
_DEEPEST = 256
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_FARTHEST = 1e12  # beyond it, areas overflow


@dataclass(frozen=True, eq=False)
class Node:
    names: tuple[str, ...]  # its own, then its ancestors'
    extras: dict[str, Any]  # with those that it inherits
    matrix: Floats  # 4x4, to the scene


@dataclass(frozen=True, eq=False)
class Primitive:
    names: tuple[str, ...]  # of its node, its mesh, then the node's ancestors
    extras: dict[str, Any]  # the node's over the mesh's over the material's
    material: Material
    mesh: Mesh  # in the scene's frame
    uvs: Floats  # (n, 2)
    colours: Floats  # (n, 3), linear: the vertices' times the material's


@dataclass(frozen=True, eq=False)
class Scene:
    path: Path
    nodes: tuple[Node, ...]
    primitives: tuple[Primitive, ...]


def read_scene(path: Path) -> Scene:
    """Raises `SettingError` if the file is wrong, and warns of what it leaves out."""
    with np.errstate(all="ignore"):  # whatever is not finite is refused by name
        return _Reader(Document(path)).scene()


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document, self._materials = document, Materials(document)
        self._nodes: dict[int, Node] = {}
        self._lines = 0
        self._problems = Problems()

    def scene(self) -> Scene:
        document = self._document
        with self._problems:
            with document.reading("scenes"):
                self._walk()
            self._refuse_too_many()
            primitives: list[Primitive] = []
            for index in self._nodes:
                with self._problems.gathering(), document.reading(f"nodes[{index}].mesh"):
                    primitives += self._primitives(index)
        if not primitives:
            raise document.error("meshes", "the scene has no triangles. Export it with its meshes.")
        if self._lines:
            warn(f"{document.path}: meshes: {self._lines:,} sets of lines or points are left out.")
        return Scene(document.path, tuple(self._nodes.values()), tuple(primitives))

    def _walk(self) -> None:
        document = self._document
        nodes = document.json.get("nodes", [])
        if len(nodes) > MAX_NODES:
            raise document.error("nodes", f"more than {MAX_NODES:,}. Join some objects.")
        if document.json.get("scenes"):
            roots = document.item("scenes", document.json.get("scene", 0)).get("nodes", [])
        else:
            children = {child for node in nodes for child in node.get("children", [])}
            roots = [index for index in range(len(nodes)) if index not in children]
        waiting = [(index, Node((), {}, np.eye(4))) for index in reversed(roots)]
        while waiting:
            index, parent = waiting.pop()
            key = f"nodes[{index}]"
            with self._problems.gathering(), document.reading(key):
                if index in self._nodes or len(parent.names) > _DEEPEST:
                    raise document.error(
                        key,
                        f"has two parents, is its own, or is over {_DEEPEST} deep. "
                        "Export it again.",
                    )
                node = document.item("nodes", index)
                self._nodes[index] = placed = Node(
                    (str(node.get("name", "")), *parent.names),
                    parent.extras | extras_of(node),
                    parent.matrix @ self._transform(node, key),
                )
                waiting += [(child, placed) for child in reversed(node.get("children", []))]

    def _transform(self, node: Json, key: str) -> Floats:
        """A wrong one is reported and left out, so that what is under it is still read."""
        with self._problems.gathering(), self._document.reading(key):
            matrix = _local_matrix(node)
            if (abs(matrix) < _FARTHEST).all():
                return matrix
            raise self._document.error(key, "its transform is not a number. Reset it and export.")
        return np.eye(4)

    def _refuse_too_many(self) -> None:
        """From the counts alone, before any memory is spent."""
        document, triangles, parts = self._document, 0, 0
        for node in (document.item("nodes", index) for index in self._nodes):
            with contextlib.suppress(SettingError), document.reading("meshes"):  # told later
                copies = max([1, *map(document.count, _instancing(node).values())])
                for source in document.item("meshes", node["mesh"])["primitives"]:
                    parts += copies
                    with contextlib.suppress(SettingError), document.reading("meshes"):
                        triangles += copies * self._triangle_count(source)
        if triangles > MAX_TRIANGLES or parts > MAX_NODES:
            raise document.error(
                "meshes",
                f"more than {MAX_TRIANGLES:,} triangles or {MAX_NODES:,} parts. Simplify them.",
            )

    def _triangle_count(self, source: Json) -> int:
        corners = self._document.count(source.get("indices", source["attributes"]["POSITION"]))
        return corners // 3 if source.get("mode", _TRIANGLES) <= _TRIANGLES else corners

    def _primitives(self, index: int) -> Iterator[Primitive]:
        document, placed = self._document, self._nodes[index]
        node = document.item("nodes", index)
        if "mesh" not in node:
            return
        mesh = document.item("meshes", node["mesh"])
        names = placed.names[0], str(mesh.get("name", "")), *placed.names[1:]
        for number, source in enumerate(mesh["primitives"]):
            key = f"meshes[{node['mesh']}].primitives[{number}]"
            key += f" of {names[0]!r}" if names[0] else ""
            with self._problems.gathering(), document.reading(key):
                is_surface = source.get("mode", _TRIANGLES) >= _TRIANGLES
                if not (is_surface and "POSITION" in source["attributes"]):
                    self._lines += 1
                    continue
                material = self._materials.get(source.get("material"))
                extras = material.extras | extras_of(mesh) | placed.extras
                for shape in self._shapes(source, node, mesh, placed, material, key):
                    yield Primitive(names, extras, material, *shape)

    def _shapes(
        self, source: Json, node: Json, mesh: Json, placed: Node, material: Material, key: str
    ) -> Iterator[tuple[Mesh, Floats, Floats]]:
        read, attributes = self._document.accessor, source["attributes"]
        vertices = read(attributes["POSITION"]).astype(float)
        count = len(vertices)
        corners = read(source["indices"]).ravel() if "indices" in source else np.arange(count)
        if corners.dtype.kind == "f" or ((corners < 0) | (corners >= count)).any():
            raise ValueError("an index names a vertex that is not there")
        triangles = _triangles(corners.astype(np.intp), source.get("mode", _TRIANGLES))
        weights = node.get("weights") or mesh.get("weights") or []
        for weight, target in zip(weights, source.get("targets", []), strict=False):
            if weight and "POSITION" in target:
                vertices += weight * read(target["POSITION"])

        def column(name: str, width: int, default: float) -> Floats:
            if name not in attributes:
                return np.full((count, width), default)
            values = read(attributes[name])[:, :width].reshape(count, width).astype(float)
            return np.where(np.isfinite(values), values, default)

        normals = column("NORMAL", 3, 0.0)
        uvs = column(f"TEXCOORD_{material.uv_set}", 2, 0.0) @ material.uv_matrix[:2]
        uvs = np.nan_to_num(uvs + material.uv_matrix[2], posinf=0, neginf=0)
        colours = np.clip(column("COLOR_0", 3, 1.0), 0, 1) * material.colour[:3]
        for matrices in self._placings(node, placed, attributes):
            linear = matrices[..., :3, :3]
            points = np.einsum("...ij,...j->...i", linear, vertices) + matrices[..., :3, 3]
            if not (abs(points) < _FARTHEST).all():
                raise self._document.error(key, "a vertex is not a number. Delete it and export.")
            facing = _turned_normals(normals, linear)
            wound = triangles if np.linalg.det(linear).mean() >= 0 else triangles[:, ::-1]
            if shape := self._cleaned(Mesh(points, facing, wound), uvs, colours):
                yield shape

    def _placings(self, node: Json, placed: Node, attributes: Json) -> Iterator[Floats]:
        """For each copy of a mesh, a matrix; or one for each vertex, if it is skinned."""
        document = self._document
        if "skin" in node and "JOINTS_0" in attributes:
            skin = document.item("skins", node["skin"])
            joints = np.array([self._nodes[joint].matrix for joint in skin["joints"]])
            if "inverseBindMatrices" in skin:
                bound = document.accessor(skin["inverseBindMatrices"])[: len(joints)]
                joints = joints @ bound.reshape(-1, 4, 4).transpose(0, 2, 1)
            weights = document.accessor(attributes["WEIGHTS_0"]).astype(float)
            weights /= weights.sum(axis=1, keepdims=True)
            used = document.accessor(attributes["JOINTS_0"])
            yield np.sum([weights[:, i, None, None] * joints[used[:, i]] for i in range(4)], axis=0)
        elif instancing := _instancing(node):
            columns = {name.lower(): document.accessor(each) for name, each in instancing.items()}
            for row in zip(*columns.values(), strict=True):
                yield placed.matrix @ _local_matrix(dict(zip(columns, row, strict=True)))
        else:
            yield placed.matrix

    def _cleaned(
        self, mesh: Mesh, uvs: Floats, colours: Floats
    ) -> tuple[Mesh, Floats, Floats] | None:
        """Without flat triangles and unused vertices, and faceted if it lacks normals."""
        a, b, c = mesh.vertices[mesh.triangles.T]
        areas = np.cross(b - a, c - a)
        kept = np.linalg.norm(areas, axis=1) > 1e-9 * ((b - a) ** 2 + (c - a) ** 2).sum(axis=1)
        corners = mesh.triangles[kept].ravel()
        if not len(corners):
            return None
        if mesh.normals[corners].any(axis=1).all():
            used, corners = np.unique(corners, return_inverse=True)
            normals = mesh.normals[used]
        else:
            used, corners = corners, np.arange(len(corners))
            normals = unit(areas[kept]).repeat(3, axis=0)
        return Mesh(mesh.vertices[used], normals, corners.reshape(-1, 3)), uvs[used], colours[used]


def _instancing(node: Json) -> Json:
    found: Json = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {})
    return dict(found.get("attributes", {}))


def _turned_normals(normals: Floats, linear: Floats) -> Floats:
    """By the cofactors, which also serve a matrix that flattens its mesh."""
    x, y, z = np.moveaxis(linear, -1, 0)
    cofactors = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=-1)
    sign = np.where(np.linalg.det(linear) < 0, -1.0, 1.0)[..., None]
    return unit(np.einsum("...ij,...j->...i", cofactors, normals) * sign)


def _triangles(corners: NDArray[np.intp], mode: int) -> Indices:
    if mode == _TRIANGLES:
        return corners.reshape(-1, 3)
    first = np.arange(max(len(corners) - 2, 0))
    odd = first % 2
    steps = {
        _STRIP: (first, first + 1 + odd, first + 2 - odd),
        _FAN: (0 * first, first + 1, first + 2),
    }
    return corners[np.stack(steps[mode], axis=1)]


def _local_matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = unit(np.array(node.get("rotation", (0, 0, 0, 1)), float))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * (w * cross + cross @ cross)
    matrix[:3, :3] *= np.array(node.get("scale", (1, 1, 1)), float).reshape(3)
    matrix[:3, 3] = np.array(node.get("translation", (0, 0, 0)), float).reshape(3)
    return matrix
