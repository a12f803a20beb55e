"""Prints the reference of vehicle settings from their declarations.

python -m game.lab.reference > docs/vehicle-settings.md
"""

import itertools
import sys
from collections.abc import Iterator, Mapping

from game.formats.toml import toml_value
from physics import AxleSettings, vehicle_keys
from physics.settings import Setting, declared

_INTRODUCTION = """\
# Vehicle settings

Every key of a [vehicle file](vehicles.md). `car.get`, `car.set` and the console take the same keys.
This page is generated from the declarations:
`python -m game.lab.reference > docs/vehicle-settings.md`.
"""
_PARTS = (
    (
        "The whole vehicle",
        "Places are in the vehicle frame: x forward, y left and z up, from the ground under the\n"
        "middle of the body. `hitch` is where it tows, and `coupling` where it is towed.",
        vehicle_keys.VEHICLE_KEYS,
    ),
    (
        "Each axle",
        "NAME is any name, such as `front`.",
        {f"axle.NAME.{key}": each for key, each in declared(AxleSettings).items()},
    ),
    (
        "Each wheel",
        "`tyre.radius` sets every wheel, `axle.front.tyre.radius` one axle, and\n"
        "`axle.front.left.tyre.radius` one wheel.",
        vehicle_keys.CORNER_KEYS,
    ),
)


def reference_page() -> str:
    lines = [_INTRODUCTION]
    for title, note, settings in _PARTS:
        lines += [f"## {title}\n", f"{note}\n", *_tables(settings)]
    return "\n".join(lines)


def _tables(settings: Mapping[str, Setting]) -> Iterator[str]:
    for section, names in itertools.groupby(settings, lambda key: key.rpartition(".")[0]):
        yield f"### [{section}]\n\n| key | default | allowed | meaning |\n|---|---|---|---|"
        for setting in map(settings.__getitem__, names):
            yield f"| `{setting.key}` | {_default(setting)} | {setting.allowed} | {setting.help} |"
        yield ""


def _default(setting: Setting) -> str:
    default = vehicle_keys.default_of(setting)
    return "required" if default is None else f"`{toml_value(default)}`"


if __name__ == "__main__":
    sys.stdout.write(reference_page())
