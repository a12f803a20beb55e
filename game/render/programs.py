"""Loads the GLSL programs in shaders/."""

import functools
import re
from pathlib import Path

from panda3d.core import Shader

from physics import assets

_INCLUDE = re.compile(r'^#pragma include "(.+)"$', re.MULTILINE)


def source(path: Path, quality: int) -> str:
    """The text of a shader with its includes in place and QUALITY defined."""
    version, _, rest = _expanded(path).partition("\n")
    return f"{version}\n#define QUALITY {quality}\n{rest}"


@functools.cache
def program(vertex: str, fragment: str, quality: int = 0) -> Shader:
    folder = assets.folder("shaders")
    return Shader.make(
        Shader.SL_GLSL,
        source(folder / f"{vertex}.vert", quality),
        source(folder / f"{fragment}.frag", quality),
    )


def _expanded(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda match: _expanded(path.parent / match[1]), text)
