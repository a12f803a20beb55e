"""The two textures, both generated: noise for every surface, and the lettering of a tyre."""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray
from panda3d.core import SamplerState, Texture

from game.formats.mesh import Floats
from game.render.quality import Preset
from game.render.smearing import smear_layers, smear_texture
from game.render.store import Arrays, stored

NOISE_TEXELS = 512

# Strokes on a grid 4 wide and 6 high.
_LETTERS: dict[str, list[list[tuple[float, float]]]] = {
    "S": [[(4, 6), (1, 6), (0, 5), (0, 4), (1, 3), (3, 3), (4, 2), (4, 1), (3, 0), (0, 0)]],
    "K": [[(0, 0), (0, 6)], [(4, 6), (1, 3), (4, 0)]],
    "I": [[(2, 0), (2, 6)], [(0.7, 0), (3.3, 0)], [(0.7, 6), (3.3, 6)]],
    "D": [[(0, 0), (0, 6), (3, 6), (4, 5), (4, 1), (3, 0), (0, 0)]],
    "P": [[(0, 0), (0, 6), (3, 6), (4, 5), (4, 3.5), (3, 2.5), (0, 2.5)]],
    "A": [[(0, 0), (0, 5), (1, 6), (3, 6), (4, 5), (4, 0)], [(0, 2.5), (4, 2.5)]],
}


@functools.cache
def noise(preset: Preset) -> Texture:
    """Tiles seamlessly. Red: grit. Green: mottling. Blue: cracks. Alpha: broad patches."""
    texture = byte_texture("noise", *_noise_texels())
    if preset.level == 0:
        texture.set_minfilter(SamplerState.FT_linear_mipmap_nearest)
    texture.set_anisotropic_degree(preset.anisotropy)
    if preset.anisotropy == 1:  # or the road, seen at a slant, blurs a few metres ahead
        sampler = SamplerState(texture.get_default_sampler())
        sampler.set_lod_bias(-1.0)
        texture.set_default_sampler(sampler)
    return texture


@functools.cache
def sidewall_lettering() -> Texture:
    """Half a turn of the sidewall."""
    return smear_texture("lettering", *_lettering_layers())


@stored
def _noise_texels() -> Arrays:
    random = np.random.default_rng(7)
    grit = _band(random, 50, 190, slope=0.6)
    mottling = _band(random, 9, 120, slope=1.1)
    cracks = np.exp(-((_band(random, 2, 90, slope=1.9) / 0.035) ** 2))
    patches = _band(random, 2, 150, slope=1.55)
    channels = [0.5 + 0.19 * grit, 0.5 + 0.16 * mottling, cracks, 0.5 + 0.14 * patches]
    return (texels_of(np.stack(channels, axis=-1)),)


@stored
def _lettering_layers() -> Arrays:
    word, pitch, pen = "SKIDPAD", 6.2, 0.55
    x, y = np.meshgrid(np.linspace(-2, pitch * len(word), 256), np.linspace(-1.5, 7.5, 64))
    points = x - 0.15 * y + 1j * y
    distance = np.full(x.shape, np.inf)
    for place, letter in enumerate(word):
        for stroke in _LETTERS[letter]:
            for start, end in itertools.pairwise(complex(u + place * pitch, v) for u, v in stroke):
                along = np.clip(((points - start) / (end - start)).real, 0, 1)
                distance = np.minimum(distance, abs(points - start - along * (end - start)))
    ink = np.pad(((pen - distance) * 6 + 0.5).clip(0, 1), ((0, 0), (0, 512)))
    return (smear_layers(ink[None, ..., None].repeat(4, axis=-1)),)


def _band(random: np.random.Generator, lowest: float, highest: float, slope: float) -> Floats:
    """Noise of unit deviation between two frequencies, in cycles a tile."""
    cycles = np.fft.fftfreq(NOISE_TEXELS, 1 / NOISE_TEXELS)
    frequency = np.hypot(cycles[:, None], cycles[None, : NOISE_TEXELS // 2 + 1])
    amplitude = np.maximum(frequency, 1) ** -slope * np.exp(-((frequency / highest) ** 2))
    spectrum = (
        amplitude * (frequency >= lowest) * np.exp(2j * np.pi * random.random(amplitude.shape))
    )
    field = np.fft.irfft2(spectrum)
    return np.asarray(field / field.std())


def texels_of(rgba: Floats) -> NDArray[np.uint8]:
    return np.asarray(rgba.clip(0, 1) * 255, np.uint8)


def byte_texture(name: str, rgba: NDArray[np.uint8]) -> Texture:
    """Its first row is at v = 0."""
    texture = Texture(name)
    texture.setup_2d_texture(rgba.shape[1], rgba.shape[0], Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(rgba[..., [2, 1, 0, 3]].tobytes())
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    texture.set_magfilter(SamplerState.FT_linear)
    return texture
