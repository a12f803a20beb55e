"""Reads and writes files: glTF, OpenCRG, TOML, body files and meshes. It needs no window."""
