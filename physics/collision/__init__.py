"""Geometry: triangles, shapes, the tree over the static ground, and batched rays."""
