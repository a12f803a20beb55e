"""A linkage known only by a rig's measurements: columns against travel, and perhaps the rack."""

from typing import Any

import numpy as np

from physics.numerics import Floats, Vec3
from physics.settings import SettingError, declared
from physics.suspension.linkage.mechanism import Assembly, Member
from physics.suspension.linkage.rotation import composed
from physics.suspension.linkage.settings import LinkageSettings

_COLUMNS = ("camber", "toe", "windup", "wheel_x", "wheel_y", "spring_length", "damper_length")
_MOST_ROWS = 10_000


class Measured:
    members: tuple[Member, ...] = ()

    def __init__(self, settings: LinkageSettings, side: float) -> None:
        self._side, self.used = side, {"kind", "travel", "rack", *_COLUMNS}
        count = len(settings.travel)
        given = {name: getattr(settings, name) for name in ("rack", *_COLUMNS)}
        given = {name: np.array(column) for name, column in given.items() if column}
        keys = {each.name: key for key, each in declared(LinkageSettings).items()}
        if len(set(settings.travel)) < 2 or count > _MOST_ROWS:
            raise SettingError(
                f'linkage.travel: a linkage of kind "table" needs a list of 2 to {_MOST_ROWS} '
                "travels, one for each row."
            )
        for name, column in given.items():
            if len(column) != count:
                raise SettingError(
                    f"linkage.{keys[name]}: has {len(column)} rows. Give {count}, as travel has."
                )
        self._travels, rows = np.unique(settings.travel, return_inverse=True)
        self._racks, columns = np.unique(given.pop("rack", np.zeros(count)), return_inverse=True)
        repeats = np.zeros((len(self._travels), len(self._racks)))
        np.add.at(repeats, (rows, columns), 1)
        if not repeats.all():
            row, column = np.argwhere(repeats == 0)[0]
            raise SettingError(
                f"linkage.rack: no row has a travel of {self._travels[row]:g} m with a rack of "
                f"{self._racks[column]:g} m. Give every travel at every place of the rack."
            )
        self._grids = {name: np.zeros_like(repeats) for name in given}
        for name, grid in self._grids.items():  # a rig's way up and way down are averaged
            np.add.at(grid, (rows, columns), given[name] / repeats[rows, columns])

    @property
    def has_rack(self) -> bool:
        return len(self._racks) > 1

    def assemble(self, travel: Floats, rack: Floats, opposite_travel: Floats) -> Assembly:
        """Its last pose is one more, at ride height, which places the wheel centre."""
        by_travel = _weights(self._travels, np.append(travel, 0.0))
        by_rack = _weights(self._racks, np.append(rack * self._side, 0.0))
        values = {name: ((by_travel @ grid) * by_rack).sum(1) for name, grid in self._grids.items()}
        zero: Any = np.zeros(len(travel) + 1)
        x, y, windup = (values.get(name, zero) for name in ("wheel_x", "wheel_y", "windup"))
        toe, camber = (np.tan(values.get(name, zero)[:-1] / 2) for name in ("toe", "camber"))
        x, y, windup, zero = ((each - each[-1])[:-1] for each in (x, y, windup, zero))
        rotation = composed(Vec3(zero, zero, -toe), Vec3(-camber, zero, zero))
        rotation = composed(rotation, Vec3(zero, np.tan(windup / 2), zero))
        spring, damper = (values[name][:-1] if name in values else None for name in _COLUMNS[-2:])
        hub = Vec3(x, y, travel)  # type: ignore[arg-type]
        left = Assembly(hub, rotation, travel, spring, damper, {"wheel_centre": hub}, zero == 0)
        return left if self._side > 0 else left.mirrored()


def _weights(knots: Floats, places: Floats) -> Floats:
    """Each knot's share of a value: a cubic spline between them, and a straight line beyond."""
    if len(knots) == 1:
        return np.ones((len(places), 1))
    from scipy.interpolate import CubicSpline

    spline, within = CubicSpline(knots, np.eye(len(knots))), np.clip(places, knots[0], knots[-1])
    weights: Floats = spline(within) + spline(within, 1) * (places - within)[:, None]
    return weights
