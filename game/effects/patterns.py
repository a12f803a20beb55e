"""The textures of marks and puffs, generated, or read from a user's image."""

import functools
import warnings

import numpy as np
from panda3d.core import Filename, PNMImage, SamplerState, Texture

import physics
from game.formats.mesh import Floats
from game.render.quality import Preset
from game.render.store import Arrays, stored
from game.render.textures import byte_texture, texels_of
from physics import MARK_PATTERNS

PUFF_TEXELS = 128  # along the side of one; the texture has two by two


@functools.lru_cache(maxsize=64)
def mark_texture(name: str, preset: Preset) -> Texture:
    """Across the strip is x. Colour multiplies the mark's, dark lies deep, and alpha covers."""
    if name.lower() in MARK_PATTERNS:
        across, along = np.meshgrid((np.arange(64) + 0.5) / 32 - 1, np.arange(256) / 256)
        draw = {"rubber": _rubber, "tread": _tread, "rut": _rut}[name.lower()]
        shade, cover = draw(across, along, np.random.default_rng(3))
        texture = byte_texture(name, texels_of(np.stack([shade, shade, shade, cover], axis=-1)))
    else:
        image, texture = PNMImage(), Texture(name)
        if not image.read(Filename.from_os_specific(name)):
            message = f"{name}: a damaged image, so marks are plain. Save it again as PNG or JPEG."
            warnings.warn(message, physics.SimulationWarning, stacklevel=1)
            return mark_texture("rubber", preset)
        image.make_rgb()
        if not image.has_alpha():
            image.add_alpha()
            image.alpha_fill(1)
        texture.load(image)
        texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    texture.set_wrap_u(SamplerState.WM_clamp)
    texture.set_anisotropic_degree(preset.anisotropy)
    return texture


@functools.cache
def puff_texture() -> Texture:
    """Four clouds. Red and green: the way the surface leans. Alpha: thickness."""
    return byte_texture("puffs", *_puff_texels())


@stored
def _puff_texels() -> Arrays:
    random = np.random.default_rng(5)
    x, y = np.meshgrid(*[np.linspace(-1, 1, PUFF_TEXELS)] * 2)
    puffs = []
    for _ in range(4):
        billows = np.abs(_noise(random, x.shape, (2.6, 2.6))) * 0.7
        billows += np.abs(_noise(random, x.shape, (6.0, 6.0))) * 0.24
        billows += np.abs(_noise(random, x.shape, (14.0, 14.0))) * 0.07
        dome = np.clip(1 - x * x - y * y, 0, 1)
        thickness = _smooth(dome * (0.5 + 0.6 * billows), 0.08, 1.15)
        rise_y, rise_x = np.gradient(dome + 0.16 * billows, 2 / PUFF_TEXELS)
        lean = [0.5 - 0.5 * np.tanh(0.5 * rise) for rise in (rise_x, rise_y)]
        puffs.append(np.stack([*lean, 0 * x, thickness], axis=-1))
    return (texels_of(np.vstack([np.hstack(puffs[:2]), np.hstack(puffs[2:])])),)


def _rubber(across: Floats, along: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    grooves = sum(np.exp(-(((np.abs(across) - at) / 0.05) ** 2)) for at in (0.17, 0.5))
    streaks = 0.13 * _noise(random, across.shape, (3.0, 18.0))
    blotches = 0.08 * _noise(random, across.shape, (14.0, 2.0))
    cover = (0.84 + 0.12 * across**2 + streaks + blotches) * (1 - 0.5 * grooves)
    return np.ones_like(across), cover * _smooth(np.abs(across), 1.0, 0.8)


def _tread(across: Floats, along: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Eight rows of chevron blocks, between the ridges that the tyre pushes up."""
    out = np.abs(across) + 0.025 * _noise(random, across.shape, (14.0, 2.0))
    phase = 8 * along + 0.8 * out + 0.5 * (across > 0)
    blocks = _smooth(np.cos(2 * np.pi * phase), -0.75, -0.1)
    blocks *= 1 - np.exp(-((out / 0.07) ** 2))
    inside = _smooth(out, 0.86, 0.68)
    shade = 1 - inside * (0.16 + 0.36 * blocks) + 0.03 * _noise(random, out.shape, (50.0, 16.0))
    return shade, _smooth(out, 1.0, 0.8)


def _rut(across: Floats, along: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    out = np.abs(across) + 0.08 * _noise(random, across.shape, (22.0, 2.0))
    lumps = _noise(random, across.shape, (60.0, 9.0))
    shade = 0.95 - 0.4 * _smooth(out, 0.9, 0.35) + 0.09 * lumps
    return shade, _smooth(out, 1.0, 0.55) * (0.85 + 0.15 * lumps)


def _smooth(value: Floats, start: float, end: float) -> Floats:
    share = np.clip((value - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _noise(
    random: np.random.Generator, shape: tuple[int, ...], cycles: tuple[float, float]
) -> Floats:
    """Tiling noise of unit deviation, with detail up to so many cycles down and across."""
    down, across = (np.fft.fftfreq(n, 1 / n) / most for n, most in zip(shape, cycles, strict=True))
    spectrum = np.fft.fft2(random.normal(size=shape)) * np.exp(-(down[:, None] ** 2) - across**2)
    spectrum[0, 0] = 0
    field = np.fft.ifft2(spectrum).real
    return np.asarray(field / field.std())
