"""Cuts arches and hollows out of a shell, and patches out of its surface."""

import itertools
from collections.abc import Iterator

import numpy as np

from game.formats.body_style import Hollow, Pairs, Patch
from game.formats.mesh import Floats, Mesh, faceted
from game.render.body.shell import DRAWN, NORMAL, POSITION, Arch, Soup

LEAST_FACING = 0.12  # a patch ends where the surface turns this near to edge-on
END_DEPTH = 0.75  # m of a shell that a patch on its front or rear can reach
LIP_DEPTH = 0.025  # m


def clip(soup: Soup, field: Floats) -> tuple[Soup, Floats]:
    """Keeps what is on the positive side of a value at each corner. Also gives the cut edges."""
    inside = field >= 0
    count = inside.sum(axis=1)
    crossed = (count == 1) | (count == 2)
    if not crossed.any():
        return soup[count == 3], soup[:0, :2]
    is_tip = count[crossed] == 1
    # Turn each crossed triangle until the corner that is alone on its side comes first.
    order = ((inside[crossed] == is_tip[:, None]).argmax(axis=1)[:, None] + np.arange(3)) % 3
    rows = np.flatnonzero(crossed)[:, None]
    (a, b, c), (fa, fb, fc) = soup[rows, order].swapaxes(0, 1), field[rows, order].T
    ab, ac = a + (b - a) * (fa / (fa - fb))[:, None], a + (c - a) * (fa / (fa - fc))[:, None]
    tips = np.stack([a, ab, ac], axis=1)[is_tip]
    bases = [np.stack(corners, axis=1)[~is_tip] for corners in ((ab, b, c), (ab, c, ac))]
    edges = np.where(is_tip[:, None, None], np.stack([ab, ac], 1), np.stack([ac, ab], 1))
    return np.concatenate([soup[count == 3], tips, *bases]), edges


def cut_arch(soup: Soup, arch: Arch, radius: float) -> tuple[Soup, Mesh, Mesh]:
    """The shell without a wheel's space, the lip round that, and the well behind it."""
    wall = max(arch.y - arch.width / 2 - 0.55 * arch.radius, 0.0)  # room to steer
    x, y, z = np.moveaxis(soup[..., POSITION], -1, 0)
    soup, edges = clip(soup, np.maximum(np.hypot(x - arch.x, z - arch.z) - radius, wall - y))
    rim = edges[..., POSITION]
    lip, back = rim.copy(), rim.copy()
    lip[..., 1] = np.maximum(rim[..., 1] - LIP_DEPTH, wall)
    back[..., 1] = wall
    centre = np.broadcast_to((arch.x, wall, arch.z), back.shape)
    return soup, _bands(rim, lip), _bands(lip, back, centre)


def cut_hollow(soup: Soup, hollow: Hollow, floor: float) -> tuple[Soup, Mesh]:
    """The shell with the hollow open, and that one's walls and floor. `floor` is the fitted one."""
    corners = _rounded(hollow.outline, hollow.rounding, is_line=False)
    x, y, z = np.moveaxis(soup[..., DRAWN], -1, 0)
    beyond = ((corners - (x + 1j * y)[..., None]) * _inward(corners).conj()).real.max(axis=-1)
    soup, edges = clip(soup, np.maximum(beyond, hollow.floor - z))
    rim = edges[..., POSITION]
    foot = rim.copy()
    foot[..., 2] = floor
    centre = foot.sum(axis=(0, 1)) / max(2 * len(foot), 1)
    if corners.imag.min() <= 0:  # it meets its mirror image
        centre[1] = 0.0
    return soup, _bands(rim, foot, np.broadcast_to(centre, foot.shape))


def cut_patch(soup: Soup, patch: Patch) -> Soup:
    first, second, along, side = patch.view.value
    depth = side * soup[..., DRAWN][..., along]
    in_reach = depth.max(axis=1) > (depth.max() - END_DEPTH if along == 0 else -np.inf)
    corners = _rounded(patch.outline, patch.rounding, patch.line_width > 0)
    axes = [DRAWN.start + first, DRAWN.start + second]
    soup = _near(soup[in_reach], axes, corners, patch.line_width)
    soup, _ = clip(soup, side * soup[..., NORMAL.start + along] - LEAST_FACING)
    shapes = _line_quads(corners, patch.line_width) if patch.line_width else [corners]
    return np.concatenate([_inside(_near(soup, axes, shape, 0), axes, shape) for shape in shapes])


def as_mesh(soup: Soup) -> Mesh:
    """Joins the corners that triangles share."""
    rows = np.ascontiguousarray(soup[..., : NORMAL.stop].reshape(-1, 6), np.float32)
    _, first, index = np.unique(rows.view("V24").ravel(), return_index=True, return_inverse=True)
    shared = rows[first].astype(float)
    return Mesh(shared[:, POSITION], shared[:, NORMAL], index.reshape(-1, 3))


def _bands(*rings: Floats) -> Mesh:
    """Joins each edge of one ring to the same edge of the next."""
    quads = np.concatenate(
        [np.concatenate([near[:, ::-1], far], axis=1) for near, far in itertools.pairwise(rings)]
    )
    corners = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return faceted(corners, np.arange(len(corners)).reshape(-1, 3))


def _rounded(outline: Pairs, rounding: float, is_line: bool) -> Floats:
    """The outline as complex numbers, with each corner replaced by a parabola."""
    corners = np.array([complex(*corner) for corner in outline])
    if not rounding:
        return corners
    before, after = (np.roll(corners, shift) - corners for shift in (1, -1))
    before, after = (
        edge * np.minimum(rounding / np.maximum(abs(edge), 1e-9), 0.49) for edge in (before, after)
    )
    t = np.linspace(0, 1, 4)
    arcs = corners[:, None] + before[:, None] * (1 - t) ** 2 + after[:, None] * t**2
    if is_line:
        return np.concatenate([corners[:1], arcs[1:-1].ravel(), corners[-1:]])
    return np.asarray(arcs.ravel())


def _line_quads(points: Floats, width: float) -> Iterator[Floats]:
    for start, end in itertools.pairwise(points):
        ahead = (end - start) / abs(end - start) * width / 2
        start, end = start - 0.3 * ahead, end + 0.3 * ahead  # closes the gap at a bend
        yield np.array([start - 1j * ahead, end - 1j * ahead, end + 1j * ahead, start + 1j * ahead])


def _near(soup: Soup, axes: list[int], corners: Floats, margin: float) -> Soup:
    for axis, values in zip(axes, (corners.real, corners.imag), strict=True):
        a, b, c = soup[..., axis].T
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        soup = soup[(high >= values.min() - margin) & (low <= values.max() + margin)]
    return soup


def _inside(soup: Soup, axes: list[int], corners: Floats) -> Soup:
    for corner, inward in zip(corners, _inward(corners), strict=True):
        points = soup[..., axes[0]] + 1j * soup[..., axes[1]]
        soup, _ = clip(soup, ((points - corner) * inward.conjugate()).real)
    return soup


def _inward(corners: Floats) -> Floats:
    """The unit normal, into a convex outline, of the edge that leaves each corner."""
    edges = np.roll(corners, -1) - corners
    turning = np.sign((corners.conj() * edges).imag.sum())
    return np.asarray(1j * turning * edges / abs(edges))
