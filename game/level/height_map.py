"""Terrain from a greyscale PNG."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from panda3d.core import PfmFile, PNMImage, StringStream

from game.formats.files import decode_image, warn
from game.formats.mesh import Floats, sheet
from game.level.file_piece import FilePiece
from game.level.parts import REACH, Part, Role, Surface
from physics.settings import REQUIRED, SettingError, read_bytes, setting

_FELT_STEP = 0.05  # m
_BIT_DEPTH = 24  # the byte of a PNG that gives it


@dataclass(frozen=True)
class HeightMap(FilePiece):
    """Centred on its position, where black lies. The image's right is +x and its top is +y."""

    size: tuple[float, float] = setting(REQUIRED, "Along x and y", "m", 0.1, REACH)
    height: float = setting(REQUIRED, "Of white above black", "m", 0, 5000)
    cells: int = setting(512, "Most grid squares along a side", "", 1, 1400)
    material: str = setting("grass", "Ground material")

    def read(self, path: Path) -> Iterator[Part]:
        shares, levels = read_shares(path)
        if self.height / levels > _FELT_STEP:
            warn(
                f"{path}: its {levels + 1:,} greys make steps of {self.height / levels:.2f} m. "
                "For smooth ground, save it with 16 bits or lower the height."
            )
        heights = self.height * _resampled(_resampled(shares, self.cells)[::-1].T, self.cells)
        x, y = np.meshgrid(*(np.linspace(-0.5, 0.5, n) for n in heights.shape), indexing="ij")
        grid = np.stack([x * self.size[0], y * self.size[1], heights], axis=-1)
        yield Surface(sheet(grid), self.material, Role.GROUND)


def read_shares(path: Path) -> tuple[Floats, int]:
    """Each pixel from 0 to 1, and the number of steps between those."""
    content = read_bytes(path)
    image = decode_image(content, path, ("PNG",))
    if min(image.size) < 2:
        raise SettingError(f"{path}: too small. Give an image of at least 2 by 2 pixels.")
    if image.mode.startswith("I"):
        return np.asarray(image) / 65535, 65535
    pixels = np.asarray(image.convert("RGBA"))
    if np.ptp(pixels[..., :3], axis=2).max() > 2:
        raise SettingError(f"{path}: has colours, which are not heights. Save it as greyscale.")
    if np.ptp(pixels[..., 3]):
        warn(f"{path}: its transparency is not used. Only its greys are heights.")
    if content[_BIT_DEPTH] == 16:
        return _deep_greys(content).reshape(pixels.shape[:2]), 65535
    return pixels[..., 1] / 255, 255


def _deep_greys(content: bytes) -> Floats:
    """Of a PNG with several channels of 16 bits, as Blender bakes. Pillow keeps only 8 of them."""
    image, floats = PNMImage(), PfmFile()
    image.read(StringStream(content), "height.png")
    image.make_grayscale()
    image.remove_alpha()
    floats.load(image)
    return np.array(memoryview(floats), float)  # type: ignore[arg-type]


def _resampled(rows: Floats, cells: int) -> Floats:
    if len(rows) <= cells + 1:
        return rows
    at = np.linspace(0, len(rows) - 1, cells + 1)
    below = np.minimum(at.astype(int), len(rows) - 2)
    return np.asarray(rows[below] + (rows[below + 1] - rows[below]) * (at - below)[:, None])
