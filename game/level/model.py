"""A glTF model as a piece of a level, or as a whole one."""

import fnmatch
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from game.formats.clutter import without_colliders, without_sky
from game.formats.files import warn
from game.formats.gltf import Primitive, Scene, read_scene
from game.formats.mesh import Floats, Mesh, area_vectors
from game.formats.names import words_of
from game.level.file_piece import FilePiece
from game.level.parts import REACH, Part, Role, Surface
from game.level.spawn import find_spawn
from physics import shipped_materials
from physics.settings import SettingError, Table, normal_name, setting

Z_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])  # from glTF's frame back to Blender's

_OTHER_WORDS = {
    **dict.fromkeys(("road", "tarmac", "street"), "asphalt"),
    **dict.fromkeys(("cobble", "cobblestone", "cobblestones"), "cobbles"),
    **{"kerbs": "kerb", "sidewalk": "pavement", "lawn": "grass", "dirt": "gravel"},
    **{"stone": "rock", "rocks": "rock", "steel": "metal"},
}
_EXTRAS = "ground_material", "ground", "surface", "material"  # custom properties that give a tag
_FLAT = 0.3  # m; a mesh that stays this near the model's lowest point casts no shadow
_SHADES = 47  # of each of red, green and blue, so that like triangles share a surface
_SAMPLES = (np.eye(3) * 3 + 1) / 6  # where in a triangle its colour is taken


@dataclass(frozen=True)
class Model(FilePiece):
    """Every mesh of a glTF or GLB file, solid."""

    scale: float = setting(1.0, "Metres per unit of the file", "", 1e-6, 1e4)
    material: str = setting("asphalt", "Ground material where no name gives one")
    materials: tuple[tuple[str, str], ...] = setting(
        (), "A table from names in the file, or patterns with *, to ground materials"
    )

    def read(self, path: Path) -> Iterator[Part]:
        return self.surfaces_of(read_scene(path))

    def surfaces_of(self, scene: Scene) -> Iterator[Surface]:
        path, everything = scene.path, without_sky(scene)
        primitives = without_colliders(everything)
        if left_out := len(everything) - len(primitives):
            warn(f"{path}: {left_out} collision shapes are left out, as what is drawn is solid.")
        for pattern, _ in self.materials:
            if not any(_is_named(each, pattern) for each in primitives):
                warn(f"{path}: materials.{pattern}: no material, object or mesh has that name.")
        lowest = self.scale * min(each.mesh.vertices[:, 1].min() for each in primitives)
        for primitive in primitives:
            mesh = _facing_up(primitive.mesh.transformed(Z_UP * self.scale))
            if abs(mesh.vertices).max() > REACH:
                raise SettingError(
                    f"{path}: reaches past {REACH:,.0f} m. If it is in millimetres, place it "
                    "with [[model]] and scale = 0.001."
                )
            tag = self._tag(primitive)
            role = Role.GROUND if mesh.vertices[:, 2].max() < lowest + _FLAT else Role.OBSTACLE
            look = "model" if not tag and has_own_colour(primitive) else ""
            yield Surface(mesh, tag or self.material, role, look=look, source=primitive)

    def _tag(self, primitive: Primitive) -> str:
        for pattern, material in self.materials:
            if _is_named(primitive, pattern):
                return material
        for key in _EXTRAS:
            if isinstance(tag := primitive.extras.get(key), str) and tag.strip():
                return normal_name(tag.strip())
        known = shipped_materials().materials
        for name in (primitive.material.name, *primitive.names):
            words = [_OTHER_WORDS.get(word, word) for word in words_of(name)]
            # "Gravel road" is gravel: a material's own name comes before a word for one.
            found = [word for word in (*words_of(name), *words) if word in known]
            if found:
                return "asphalt_wet" if found[0] == "asphalt" and "wet" in words else found[0]
        return ""


def has_own_colour(primitive: Primitive) -> bool:
    """White is glTF's default, and 0.8 is Blender's."""
    is_default = any(np.allclose(primitive.colours, grey, atol=1e-3) for grey in (1.0, 0.8))
    return not is_default or primitive.material.texture is not None


def in_flat_colours(surface: Surface) -> Iterator[Surface]:
    """Without its source, for a file that has no room for that: each triangle has one colour."""
    mesh, source, bare = surface.mesh, surface.source, replace(surface, source=None)
    if not source or not has_own_colour(source):
        yield bare
        return
    texels = np.mean(
        [source.material.sample(at @ source.uvs[mesh.triangles]) for at in _SAMPLES], 0
    )
    colours = (texels * source.colours[mesh.triangles].mean(axis=1)) ** (1 / 2.2)
    shades = np.rint(colours * _SHADES).astype(int) @ (_SHADES + 1) ** np.arange(3)
    order = np.argsort(shades, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(shades[order])) + 1):
        red, green, blue = colours[rows].mean(axis=0).tolist()
        yield replace(bare, mesh=mesh.only(rows)[0], colour=(red, green, blue), distances=None)


def is_model(path: Path) -> bool:
    return path.suffix.lower() in (".glb", ".gltf")


def level_table(path: Path) -> Table:
    """What a level file that holds only this model would say."""
    scene = read_scene(path)
    spawn = _marked_spawn(scene)
    if spawn is None:
        ground = list(Model(file=str(path)).surfaces_of(scene))
        spawn = find_spawn([each.mesh for each in ground], [each.material for each in ground])
        if spawn is None:
            warn(
                f"{path}: has no level place with room for a car, so it starts over the middle. "
                "Add an empty named 'spawn', or scale it in a level file with [[model]]."
            )
            points = np.concatenate([each.mesh.vertices for each in ground])
            low, high = points.min(axis=0), points.max(axis=0)
            spawn = np.append((low + high)[:2] / 2, high[2]), 0.0
    position, heading = spawn
    return {
        "spawn": {"position": position.tolist(), "heading_deg": math.degrees(heading)},
        "model": [{"file": path.name}],
    }


def _marked_spawn(scene: Scene) -> tuple[Floats, float] | None:
    for node in scene.nodes:
        if "".join(words_of(node.names[0])) in ("spawn", "spawnpoint", "playerstart"):
            x, y, _ = Z_UP @ node.matrix[:3, 2]  # glTF's front is +z
            return Z_UP @ node.matrix[:3, 3], math.atan2(y, x)
    return None


def _is_named(primitive: Primitive, pattern: str) -> bool:
    names = map(normal_name, (primitive.material.name, *primitive.names))
    return any(name == pattern or fnmatch.fnmatchcase(name, pattern) for name in names)


def _facing_up(mesh: Mesh) -> Mesh:
    """Ground is drawn from one side, so a sheet that faces down would be solid but unseen."""
    areas = area_vectors(mesh.vertices, mesh.triangles)
    if areas[:, 2].sum() < -0.5 * np.linalg.norm(areas, axis=1).sum():
        return Mesh(mesh.vertices, -mesh.normals, mesh.triangles[:, ::-1])
    return mesh
