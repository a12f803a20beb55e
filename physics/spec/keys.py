"""The dotted keys of a vehicle file.

    body.mass                       a section of the whole vehicle
    tyre.radius                     a corner section, for every wheel
    axle.front.position             where an axle is
    axle.front.tyre.radius          a corner section, for one axle
    axle.front.left.tyre.radius     the same, for one wheel

The narrowest key that applies to a wheel wins. A later change to a wider key, by `set` or in a
file that extends another, replaces the narrower ones. A key replaces its rivals, which set the
same thing another way, just as it does itself.
"""

import dataclasses
import functools
import itertools
import typing
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from physics.chassis.settings import AxleSettings
from physics.settings import Setting, SettingError, declared, has_unit, nearest, partly
from physics.spec.rivals import OTHER_HALF, is_blank, parts_of, rivals_among
from physics.spec.sections import ChassisSettings, CornerSettings, GroupSettings
from physics.spec.suggestions import advice, key_meant

__all__ = [
    "CORNER_KEYS",
    "VEHICLE_KEYS",
    "assemble",
    "default_of",
    "overlaid",
    "rivals_of",
    "setting_of",
    "settings_in",
    "split",
    "updated",
]

Section = TypeVar("Section")
_REPLACED_BY = {"tyre.preset": ("tyre.longitudinal_curve", "tyre.lateral_curve")}
SIDES = ("left", "right")


def _keys_of(sections: type) -> dict[str, Setting]:
    return {
        f"{name}.{key}": each
        for name, section in typing.get_type_hints(sections).items()
        for key, each in declared(section).items()
    }


CORNER_KEYS = _keys_of(CornerSettings)
GROUP_KEYS = _keys_of(GroupSettings)
VEHICLE_KEYS = _keys_of(ChassisSettings) | GROUP_KEYS
_RIVALS = rivals_among(VEHICLE_KEYS | CORNER_KEYS)
_SECTIONS: dict[type, dict[str, Any]] = {
    sections: typing.get_type_hints(sections)
    for sections in (CornerSettings, GroupSettings, ChassisSettings)
}


@functools.lru_cache(maxsize=4096)  # a change of one setting asks thousands of times
def split(key: str) -> tuple[str, str]:
    """The scope, such as "", "axle.front." or "axle.front.left.", and the rest."""
    parts = key.split(".")
    if parts[0] != "axle" or len(parts) < 3:
        return "", key
    depth = 3 if parts[2] in SIDES else 2
    return ".".join(parts[:depth]) + ".", ".".join(parts[depth:])


def settings_in(scope: str) -> Mapping[str, Setting]:
    if not scope:
        return VEHICLE_KEYS | CORNER_KEYS
    return declared(AxleSettings) | CORNER_KEYS if scope.count(".") == 2 else CORNER_KEYS


def find_setting(key: str, known: Mapping[str, Setting], scope: str = "") -> Setting:
    if key in known:
        return known[key]
    if cure := advice(key):
        raise SettingError(f"no such setting. {cure}")
    if meant := _key_meant(key, known, scope):
        raise SettingError(f"no such setting. Did you mean '{meant}'?")
    section = key.partition(".")[0]
    if beside := [each.partition(".")[2] for each in known if each.startswith(f"{section}.")]:
        raise SettingError(f"no such setting. [{section}] has: {', '.join(beside)}.")
    sections = dict.fromkeys(each.partition(".")[0] for each in known)
    raise SettingError(f"no such setting. There are: {', '.join(sections)}.")


def _key_meant(key: str, known: Mapping[str, Setting], scope: str = "") -> str:
    """The whole key that a misspelt or misplaced one stands for; empty if none is near."""
    if scope and key in VEHICLE_KEYS:
        return key
    first, _, rest = key.partition(".")
    if scope.count(".") == 2 and rest in known and (side := nearest(first, SIDES)):
        return f"{scope}{side}.{rest}"
    meant = key_meant(key, known)
    return meant and scope + meant


def settings_meant(given: Iterable[str]) -> set[str]:
    """What keys that may be wrong stand for, with no scope."""
    meant = set()
    for scope, rest in map(split, given):
        known = settings_in(scope)
        meant.add(rest if rest in known else split(_key_meant(rest, known, scope))[1])
    return meant - {""}


def setting_of(key: str) -> Setting:
    scope, rest = split(key)
    return find_setting(rest, settings_in(scope), scope)


def full_key(key: str, value: object) -> str:
    """A key such as `tyre.pressure_kpa` can leave its unit out if the value has one."""
    scope, rest = split(key)
    if isinstance(value, str) and has_unit(value) and rest not in (known := settings_in(scope)):
        for other, each in known.items():
            if other.removesuffix(each.key) + each.name == rest:
                return scope + other
    return key


def rivals_of(key: str) -> frozenset[str]:
    """The keys, with no scope, that set the same thing as this one in another way."""
    return _RIVALS.get(split(key)[1], frozenset())


def clashes(values: Mapping[str, Any]) -> Iterator[str]:
    """An error's line for each two keys of one table that set the same thing."""
    given = [key for key, value in values.items() if rivals_of(key) and not is_blank(value)]
    for first, second in itertools.combinations(given, 2):
        if split(first)[0] == split(second)[0] and split(second)[1] in rivals_of(first):
            cure = "Keep one."
            if "body.centre_of_mass" in (first, second):
                cure = "Give the point, or body.front_weight_share and body.centre_of_mass_height."
            yield f"{second}: sets the same thing as {first}. {cure}"


def frozen(value: Any) -> Any:
    """A checked value in a form that nobody can change behind its spec's back."""
    if isinstance(value, Mapping):
        return tuple(value.items())
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def overlaid(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Later values over earlier ones, as a file's go over those of the file that it extends."""
    kept = _uncovered(values, [split(key) for key in changes] + _old_linkages(changes))
    return _without_rivals(kept, changes) | dict(changes)


def updated(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """As `overlaid`, for changes by a call: a choice of preset also replaces earlier curves."""
    changed = [split(key) for key in changes]
    implied = [
        (scope, curve)
        for scope, rest in changed
        for curve in _REPLACED_BY.get(rest, ())
        if not _is_covered(scope + curve, changed)
    ]
    kept = _uncovered(values, changed + implied + _old_linkages(changes))
    wider = [split(key) for key in kept]
    cleared = {"".join(each): () for each in implied if _is_covered("".join(each), wider)}
    return _without_rivals(kept, changes) | cleared | dict(changes)


def halves_lost(values: Mapping[str, Any], changes: Mapping[str, Any]) -> list[str]:
    """Keys that would fall to their defaults, as a change to their other half replaces a rival.

    A new `brakes.bias` replaces `brakes.torque`, which also said how strong the brakes are.
    """

    def gives(table: Mapping[str, Any], scope: str, wanted: Collection[str]) -> bool:
        return any(
            rest in wanted and (other.startswith(scope) or scope.startswith(other))
            for other, rest in map(split, table)
        )

    return [
        scope + half
        for scope, rest in map(split, changes)
        if (half := OTHER_HALF.get(rest))
        and gives(values, scope, rivals_of(rest))
        and not gives({**values, **changes}, scope, [half])
    ]


def _old_linkages(changes: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A linkage that is given with its kind and its wheel centre or travels starts afresh."""
    return [
        (scope, key)
        for scope, rest in map(split, changes)
        if rest in ("linkage.wheel_centre", "linkage.travel") and f"{scope}linkage.kind" in changes
        for key in CORNER_KEYS
        if key.startswith("linkage.")
    ]


def _without_rivals(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """What is left of earlier values, once the changes have replaced their rivals."""
    winners = [split(key) for key, value in changes.items() if not is_blank(value)]
    beaten = [(scope, rival) for scope, rest in winners for rival in rivals_of(rest)]
    # The point stays for the coordinates that its rivals leave open: see `make_spec`.
    beaten = [each for each in beaten if each != ("", "body.centre_of_mass")]
    if not beaten:
        return dict(values)
    kept = _uncovered(values, beaten)
    parts = {
        split(key)[0] + name: part
        for key in values.keys() - kept.keys()
        for name, part in parts_of(split(key)[1], values[key], values).items()
    }
    return kept | _uncovered(parts, beaten + winners)


def _uncovered(values: Mapping[str, Any], others: Collection[tuple[str, str]]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if not _is_covered(key, others)}


def _is_covered(key: str, others: Iterable[tuple[str, str]]) -> bool:
    """Whether one of these scopes and keys sets the same thing, for the same wheels or more."""
    scope, rest = split(key)
    return any(rest == other and scope.startswith(wider) for wider, other in others)


def as_given(values: Mapping[str, Any], scope: str, key: str) -> str:
    """The key of `values` that gives a wheel this setting, or the wheel's own if none does.

    A linkage's missing key belongs with the rest of that linkage.
    """
    own = [each for each in map(split, values) if scope.startswith(each[0])]
    scopes = [wider for wider, rest in own if rest == key]
    if not scopes and key.startswith("linkage."):
        scopes = [wider for wider, rest in own if rest.startswith("linkage.")]
    return max(scopes, key=len, default=scope) + key


def values_in(values: Mapping[str, Any], scope: str) -> dict[str, Any]:
    """The values that apply in a scope, by their keys without it."""
    tables: dict[str, dict[str, Any]] = {}
    for key, value in values.items():
        wider, rest = split(key)
        if scope.startswith(wider):
            tables.setdefault(wider, {})[rest] = value
    applied: dict[str, Any] = {}
    for wider in sorted(tables, key=len):
        applied = _without_rivals(applied, tables[wider]) | tables[wider]
    return applied


def assemble(
    sections: type[Section], values: Mapping[str, Any], refused: Collection[str] = ()
) -> Section:
    """A dataclass of sections, from values that have been checked. It lacks the refused keys."""
    built = {}
    for name, section in _SECTIONS[sections].items():
        settings = _dotted_settings(name, section)
        given = tuple((key, values[key]) for key in settings if key in values)
        lacking = tuple(key for key in refused if key in settings)
        built[name] = _section(name, section, given, lacking)
    return sections(**built)


@functools.cache
def _dotted_settings(name: str, section: type) -> dict[str, Setting]:
    return {f"{name}.{key}": each for key, each in declared(section).items()}


@functools.lru_cache(maxsize=512)  # a change of one setting leaves the other sections as they were
def _section(
    name: str, section: type, given: tuple[tuple[str, Any], ...], lacking: tuple[str, ...]
) -> Any:
    settings = _dotted_settings(name, section)
    parsed = {settings[key].name: settings[key].parse(value) for key, value in given}
    # To the code, an absolute figure of 0 is one that is not given, so its ratio becomes 0.
    for each in (settings[key] for key, _ in given):
        if each.instead_of and parsed[each.name] == 0:
            parsed[settings[f"{name}.{each.instead_of[0]}"].name] = 0.0
    return partly(section, parsed, (settings[key].name for key in lacking))


def default_of(setting: Setting) -> Any:
    """In the form that a file has it."""
    default = setting.default
    if default is dataclasses.MISSING:
        return None
    return default.name.lower() if hasattr(default, "name") else default
