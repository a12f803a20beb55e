"""Reads glTF 2.0 into arrays. It needs no window, and never opens a network address."""

from game.formats.gltf.materials import Material
from game.formats.gltf.scene import Node, Primitive, Scene, read_scene

__all__ = ["Material", "Node", "Primitive", "Scene", "read_scene"]
