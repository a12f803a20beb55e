"""The smooth surface of one shell, stretched to a vehicle."""

from dataclasses import dataclass

import numpy as np

import physics
from game.formats.body_style import Drawing, Pairs, Shell, Wheels
from game.formats.mesh import Floats, grid_triangles, unit

# Loose triangles, as (triangles, 3 corners, 9): position, normal, and position in the drawing.
Soup = Floats
POSITION, NORMAL, DRAWN = slice(0, 3), slice(3, 6), slice(6, 9)

MOST_CELLS = 110  # along one side of a shell
FLARE_WIDTH = 0.55  # in tyre radii


@dataclass(frozen=True)
class Arch:
    """Where a left wheel is, in the vehicle's frame."""

    x: float
    y: float
    z: float
    radius: float
    width: float


@dataclass(frozen=True)
class Fit:
    """The vehicle that a body is stretched to."""

    size: tuple[float, float, float]
    clearance: float
    arches: tuple[Arch, ...]
    axles: tuple[float, ...] = ()  # x of those that it was built with, if not those of its arches

    @staticmethod
    def of(vehicle: physics.Vehicle) -> "Fit":
        arches = (
            Arch(x, abs(y), z, wheel.radius, wheel.width)
            for wheel in vehicle.wheels
            for x, y, z in [np.round(wheel.rest_position, 3).tolist()]
        )
        body = vehicle.spec.body
        axles = tuple(round(wheel.x, 3) for wheel in vehicle.spec.wheels)
        return Fit(body.size, body.clearance, tuple(dict.fromkeys(arches)), axles)

    def stretch(self, drawn: Floats, drawing: Drawing) -> Floats:
        """Carries the ends, the outer axles, the floor and the roof to this vehicle's."""
        axles = self.axles or [arch.x for arch in self.arches]
        ends, drawn_ends = self.size[0] / 2, drawing.size[0] / 2
        old, new = [-drawn_ends, drawn_ends], [-ends, ends]
        if len(set(drawing.axles)) > 1 and len(set(axles)) > 1 and max(map(abs, axles)) < ends:
            old[1:1] = min(drawing.axles), max(drawing.axles)
            new[1:1] = min(axles), max(axles)
        x, y, z = np.moveaxis(drawn, -1, 0)
        inside = np.clip(x, -drawn_ends, drawn_ends)
        rise = (self.size[2] - self.clearance) / (drawing.size[2] - drawing.clearance)
        return np.stack(
            [
                curve(tuple(zip(old, new, strict=True)), inside) + x - inside,
                y * self.size[1] / drawing.size[1],
                self.clearance + (z - drawing.clearance) * rise,
            ],
            axis=-1,
        )


def curve(pairs: Pairs, at: Floats) -> Floats:
    """A smooth curve through the pairs that never overshoots them, and is level beyond them."""
    knots, values = np.array(pairs).T
    if len(knots) == 1:
        return np.full_like(at, values[0])
    spans = np.diff(knots)
    slopes = np.diff(values) / spans
    product, total = slopes[:-1] * slopes[1:], slopes[:-1] + slopes[1:]
    inner = np.divide(2 * product, total, out=np.zeros_like(total), where=product > 0)
    tangents = np.concatenate([slopes[:1], inner, slopes[-1:]])
    span = np.clip(np.searchsorted(knots, at) - 1, 0, len(spans) - 1)
    t = np.clip((at - knots[span]) / spans[span], 0, 1)
    bend = (tangents[span] - slopes[span]) * (1 - t) - (tangents[span + 1] - slopes[span]) * t
    return np.asarray(values[span] + spans[span] * t * (slopes[span] + (1 - t) * bend))


class ShellSurface:
    """Maps the faces of a box, centred on the origin, to the shell."""

    def __init__(self, shell: Shell, drawing: Drawing, wheels: Wheels, fit: Fit) -> None:
        self._shell, self._drawing, self._wheels, self._fit = shell, drawing, wheels, fit
        length = max(x for _, x in shell.front) - min(x for _, x in shell.rear)
        height = max(z for _, z in shell.top) - min(z for _, z in shell.bottom)
        self._half = np.array([length / 2, max(y for _, y in shell.plan), height / 2])
        self._radii = np.minimum(shell.rounding, self._half * 0.99)

    def left_half(self, cell: float) -> Soup:
        """Triangles about `cell` metres long. Of a pair of shells, all of the left one."""
        is_pair = self._shell.offset > 0
        lines = [self._grid_lines(axis, cell * scale) for axis, scale in enumerate((1, 1.5, 0.55))]
        if not is_pair:
            lines[1] = lines[1][lines[1] > -1e-9]
        faces = [(0, 1), (0, -1), (1, 1), (2, 1), (2, -1)] + [(1, -1)] * is_pair
        return np.concatenate([self._face(axis, side, lines) for axis, side in faces])

    def _face(self, axis: int, side: int, lines: list[Floats]) -> Soup:
        down, across = ((axis + 1) % 3, (axis + 2) % 3)[::side]
        points = np.empty((len(lines[down]), len(lines[across]), 3))
        points[..., axis] = side * self._half[axis]
        points[..., down], points[..., across] = lines[down][:, None], lines[across]
        # Normals come from the map itself: those of the triangles would ripple the reflections.
        nudges = 1e-3 * np.eye(3)[[down, down, across, across]] * [[1], [-1], [1], [-1]]
        drawn = self._drawn(points.reshape(-1, 3) + np.vstack([np.zeros(3), nudges])[:, None])
        fitted = self._flared(self._fit.stretch(drawn, self._drawing))
        normals = unit(np.cross(fitted[1] - fitted[2], fitted[3] - fitted[4]))
        rows = np.hstack([fitted[0], normals, drawn[0]])
        return rows[grid_triangles(*points.shape[:2])]

    def _grid_lines(self, axis: int, cell: float) -> Floats:
        flat, radius = self._half[axis] - self._radii[axis], self._radii[axis]
        cells = int(np.clip(np.ceil(flat / cell), 1, MOST_CELLS // 2))
        steps = int(np.clip(np.ceil(radius / cell * 1.5), 1 if radius < cell / 3 else 2, 5))
        edge = flat + radius * np.tan(np.linspace(0, np.pi / 4, steps + 1)[1:])
        half = np.concatenate([np.linspace(0, flat, cells + 1), edge])
        return np.concatenate([-half[:0:-1], half])

    def _drawn(self, on_box: Floats) -> Floats:
        shell, flat = self._shell, self._half - self._radii
        core = np.clip(on_box, -flat, flat)
        rounded = core + self._radii * unit((on_box - core) / self._radii)
        along, across, up = np.moveaxis(rounded / self._half, -1, 0)
        along, up = (along + 1) / 2, (up + 1) / 2
        corner = 0.6 * across**2 + 0.4 * across**4
        rear = curve(shell.rear, up) + shell.sweep[0] * corner
        front = curve(shell.front, up) - shell.sweep[1] * corner
        x = rear + (front - rear) * along
        y = shell.offset + across * curve(shell.plan, x) * curve(shell.section, up)
        bottom, top = curve(shell.bottom, x), curve(shell.top, x) - shell.crown * across**2
        return np.stack([x, y, bottom + (top - bottom) * up], axis=-1)

    def _flared(self, points: Floats) -> Floats:
        if not self._shell.arches:
            return points
        x, y, z = np.moveaxis(points, -1, 0)
        swell = np.zeros_like(x)
        for arch in self._fit.arches:
            beyond = np.hypot(x - arch.x, z - arch.z) / arch.radius - 1 - self._wheels.arch_gap
            near = np.clip(1.15 - beyond / FLARE_WIDTH, 0, 1)
            swell = np.maximum(swell, near * near * (3 - 2 * near))
        outer = (2 * y / self._fit.size[1]) ** 5
        return np.stack([x, y + self._wheels.flare * swell * outer, z], axis=-1)
