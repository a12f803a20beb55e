"""How far a wheel's pattern is smeared, and the textures that shaders/include/smear.glsl reads."""

import math

import numpy as np
from numpy.typing import NDArray
from panda3d.core import SamplerState, Texture

from game.formats.mesh import Floats

FOLLOWED = math.radians(4.0)  # about so much of a frame's turn, the eye follows


def smear_of(turn: float) -> float:
    """Radians, from those turned in a frame: nearly all of a large turn, little of a small one."""
    return min(turn * turn / (abs(turn) + FOLLOWED), math.tau)


def smear_layers(patterns: Floats) -> NDArray[np.float32]:
    """`patterns` is (count, rows, columns, RGBA), each periodic along its rows.

    A pattern takes two layers: each row's mean, and the running sum of what is left. The sum is
    periodic too, and the mean over any arc is a difference of two of its values.
    """
    _, rows, columns, _ = patterns.shape
    means = np.broadcast_to(patterns.mean(axis=2, keepdims=True), patterns.shape)
    sums = (patterns - means).cumsum(axis=2) / columns
    layers = np.stack([means, sums], axis=1)[..., [2, 1, 0, 3]]
    return np.ascontiguousarray(layers.reshape(-1, rows, columns, 4), np.float32)


def smear_texture(name: str, layers: NDArray[np.float32]) -> Texture:
    """`layers` are from `smear_layers`."""
    count, rows, columns, _ = layers.shape
    texture = Texture(name)
    texture.setup_2d_texture_array(columns, rows, count, Texture.T_float, Texture.F_rgba32)
    texture.set_ram_image(layers)
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    texture.set_magfilter(SamplerState.FT_linear)
    texture.set_wrap_v(SamplerState.WM_clamp)
    return texture
