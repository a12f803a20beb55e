"""Ground materials, and the TOML tables that define them."""

import enum
import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any

from physics.ground.curve import Friction
from physics.ground.effects import MOST_PARTICLE_KINDS, PATTERNS, Marks, Particles
from physics.ground.presets import load_preset
from physics.ground.rumble import Rumble
from physics.ground.soil import Soil
from physics.settings import (
    REQUIRED,
    Problems,
    SettingError,
    Table,
    assets,
    build,
    check_version,
    declared,
    normal_name,
    prefixed,
    read_toml,
    setting,
    suggestion,
)
from physics.settings.files import is_file

FORMAT_VERSION = 1
_SHARED = {"rumble": Rumble, "marks": Marks, "particles": Particles, "soil": Soil}
TABLES = ("material", *_SHARED, "lookup", "fallback")  # the top-level keys of a materials file
_LISTS = ("particles", "scrape_particles")
_PLAIN = ("grip", "drag", "rolling_resistance", "water_depth", "surface", "sound_pitch")
_TEXTURE_SUFFIXES = (".png", ".jpg", ".jpeg")


class Surface(enum.IntEnum):
    HARD = 0
    SOFT = 1
    NEUTRAL = 2


@dataclass(frozen=True)
class MaterialSettings:
    friction: str = setting("", "A tyre preset; without one, each tyre keeps its own")
    grip: float = setting(1.0, "Multiplies tyre friction", "", 0, 10)
    drag: float = setting(0.0, "Force on a wheel per kN of load per (m/s)^2", "N", 0, 1000)
    surface: Surface = setting(Surface.HARD, "Chooses sounds, and whether it scratches")
    marks: str = setting("", "The name of its marks")
    particles: tuple[str, ...] = setting((), "The name of its particles, or a list of names")
    scrape_particles: tuple[str, ...] = setting((), "The same, for a body that scrapes it")
    rumble: str = setting("", "The name of its rumble")
    sound_pitch: float = setting(1.0, "Multiplies the pitch of rolling on it", "", 0.25, 4)
    look: str = setting("", "The shipped material that it is drawn like")
    colour: tuple[float, ...] = setting((), "Red, green and blue, in place of its look's", "", 0, 1)
    rolling_resistance: float = setting(1.0, "Multiplies the tyre's own", "", 0, 50)
    soil: str = setting("", "The name of its soil, into which wheels sink")
    water_depth: float = setting(0.0, "Of the water that stands on it", "m", 0, 1)


@dataclass(frozen=True)
class _Rule:
    tag: str = setting("", "A tag, or a pattern with *; left out, colliders that have none")
    material: str = setting(REQUIRED, "The material that it means")


@dataclass(frozen=True)
class Material:
    name: str
    friction: Friction | None = None
    grip: float = 1.0
    drag: float = 0.0
    surface: Surface = Surface.HARD
    marks: Marks | None = None
    particles: tuple[Particles, ...] = ()
    scrape_particles: tuple[Particles, ...] = ()
    rumble: Rumble | None = None
    sound_pitch: float = 1.0
    custom: Any = field(default=None, compare=False)
    look: str = ""  # these two only draw
    colour: tuple[float, ...] = ()
    rolling_resistance: float = 1.0
    soil: Soil | None = None
    water_depth: float = 0.0

    def __post_init__(self) -> None:
        """One made in Python, as by a resolver, is held to the limits of a file."""
        where = f"material {self.name!r}: "
        _check_values(self, MaterialSettings, _PLAIN, where)
        for key, kind in {
            "friction": Friction,
            "marks": Marks,
            "rumble": Rumble,
            "soil": Soil,
        }.items():
            if not isinstance(getattr(self, key), kind | None):
                raise SettingError(f"{where}{key}: give a {kind.__name__}, or None.")
        for key in _LISTS:
            each = getattr(self, key)
            if not isinstance(each, tuple) or not all(isinstance(p, Particles) for p in each):
                raise SettingError(f"{where}{key}: give a tuple of Particles.")
            if len(each) > MOST_PARTICLE_KINDS:
                raise SettingError(f"{where}{key}: give at most {MOST_PARTICLE_KINDS}.")
        for effect in (self.marks, self.rumble, self.soil, *self.particles, *self.scrape_particles):
            if effect is not None:
                _check_effect(effect, f"{where}{type(effect).__name__.lower()}.")


@dataclass(frozen=True)
class MaterialLibrary:
    """Materials by name, and the tables that they were made from, so that more can be laid over."""

    materials: Mapping[str, Material]
    lookup: tuple[tuple[str | None, str], ...]  # tag or pattern, and material; first match wins
    fallback: str
    tables: Mapping[str, Mapping[str, Table]]

    def extended(self, table: Mapping[str, Any], source: Path | str) -> "MaterialLibrary":
        """Lays the tables of a materials file, which `TABLES` names, over this."""
        with prefixed(f"{source}: "), Problems() as problems:
            for key in sorted(table.keys() - TABLES):
                cure = suggestion(key, TABLES) or f" The keys are: {', '.join(TABLES)}."
                problems.add(f"{key}: no such table.{cure}")
            tables = {
                kind: _merged(
                    self.tables.get(kind, {}), table.get(kind, {}), kind, source, problems
                )
                for kind in ("material", *_SHARED)
            }
            effects = {kind: _effects(kind, tables[kind], problems) for kind in _SHARED}
            names = tables["material"]
            fields = {name: _fields(name, names[name], effects, problems) for name in names}
            lookup = _lookup(table.get("lookup", []), names, problems) + self.lookup
            fallback = _named(table.get("fallback", self.fallback), names, "fallback")
        materials = {name: Material(name, **each) for name, each in fields.items()}
        return MaterialLibrary(MappingProxyType(materials), lookup, fallback, tables)


@functools.cache
def shipped_materials() -> MaterialLibrary:
    nothing = MaterialLibrary({}, (), "asphalt", {})
    return load_materials(assets.find("models/ground", "materials"), nothing)


def load_materials(path: Path | str, base: MaterialLibrary | None = None) -> MaterialLibrary:
    """A materials file laid over `base`, by default the shipped materials."""
    with Problems() as problems:
        table = read_toml(Path(path), problems)
        check_version(table, Path(path), FORMAT_VERSION, problems)
        return (base or shipped_materials()).extended(table, Path(path))


def _merged(
    old: Mapping[str, Table], added: object, kind: str, source: Path | str, problems: Problems
) -> dict[str, Table]:
    merged = dict(old)
    for name, values in added.items() if isinstance(added, Mapping) else [("", None)]:
        if not isinstance(values, Mapping):
            problems.add(f"{kind}: each needs a table of its own, as [{kind}.NAME].")
            continue
        values = dict(values)
        for key in values.keys() & {"friction", "texture"} if isinstance(source, Path) else ():
            values[key] = assets.anchored(values[key], Path(source))
        for key in values.keys() & _LISTS:
            if isinstance(values[key], str):
                values[key] = [values[key]] if values[key] else []
        merged[normal_name(name)] = {**merged.get(normal_name(name), {}), **values}
    return merged


def _effects(kind: str, tables: Mapping[str, Table], problems: Problems) -> dict[str, Any]:
    effects: dict[str, Any] = {}
    for name, values in tables.items():
        effects[name] = build(_SHARED[kind], values, None, f"{kind}.{name}.", problems)
        with problems.gathering(f"{kind}.{name}."):
            _check_between_settings(effects[name])
    return effects


def _check_values(values: object, layout: type, keys: Iterable[str], where: str) -> None:
    for key in keys:
        declaration = declared(layout)[key]
        value = getattr(values, declaration.name)
        if key != declaration.name and isinstance(value, float | int):  # it is held in SI units
            value = round(value / declaration.parse(1), 9)
        try:
            declaration.parse(value)
        except SettingError as error:
            raise SettingError(f"{where}{key}: {error}") from None


@functools.lru_cache(maxsize=256)  # a resolver may make a material for each wheel in each tick
def _check_effect(effect: Rumble | Marks | Particles | Soil, where: str) -> None:
    layout: type = type(effect)
    _check_values(effect, layout, declared(layout), where)
    with prefixed(where):
        _check_between_settings(effect)


def _check_between_settings(effect: Rumble | Marks | Particles | Soil) -> None:
    with Problems() as problems:
        if isinstance(effect, Rumble):
            with problems.gathering():
                _check_order(effect, "no_effect_speed", "full_effect_speed")
            if not any(effect.axis):
                problems.add("axis: has no direction. Give one such as [1, 0, 0].")
        elif isinstance(effect, Particles):
            with problems.gathering():
                _check_order(effect, "min_velocity", "max_velocity")
            if len(effect.colour2) not in (0, 3):
                problems.add("colour2: give a list of 3 numbers from 0 to 1, or [] for one colour.")
        elif isinstance(effect, Marks) and effect.texture.lower() not in PATTERNS:
            path = Path(effect.texture)
            if path.suffix.lower() not in _TEXTURE_SUFFIXES or not is_file(path):
                problems.add(
                    f"texture: {effect.texture!r} is not a pattern or an image."
                    f"{suggestion(effect.texture, PATTERNS)} "
                    f"Give the path of a PNG or JPEG file, or one of: {', '.join(PATTERNS)}."
                )


def _check_order(effect: object, low: str, high: str) -> None:
    if getattr(effect, high) < getattr(effect, low):
        raise SettingError(f"{high}: give at least {low}, {getattr(effect, low):g}.")


def _named(name: object, known: Mapping[str, Any], where: str) -> str:
    if not isinstance(name, str) or normal_name(name) not in known:
        raise SettingError(
            f"{where}: {name!r} is not defined.{suggestion(str(name), known)} "
            f"Give one of: {', '.join(known)}."
        )
    return normal_name(name)


def _fields(
    name: str, values: Table, effects: Mapping[str, Mapping[str, Any]], problems: Problems
) -> Table:
    """Of a `Material`."""
    settings = build(MaterialSettings, values, None, f"material.{name}.", problems, ("custom",))
    fields = {"custom": values.get("custom")}
    for key in declared(MaterialSettings):
        with problems.gathering(f"material.{name}."):
            fields[key] = _looked_up(key, getattr(settings, key), effects)
    return fields


def _looked_up(key: str, value: Any, effects: Mapping[str, Mapping[str, Any]]) -> Any:
    """A material's setting, with the things that it names in place of their names."""
    if key == "friction":
        with prefixed("friction: "):
            return load_preset(value) if value else None
    if key in _LISTS:
        with Problems() as problems:
            if len(value) > MOST_PARTICLE_KINDS:
                problems.add(f"{key}: give at most {MOST_PARTICLE_KINDS} names.")
            for each in value:
                with problems.gathering():
                    _named(each, effects["particles"], key)
        return tuple(effects["particles"][normal_name(each)] for each in value)
    if key == "look" and value:
        return _named(value, shipped_materials().materials, key)
    if key == "colour" and len(value) not in (0, 3):
        raise SettingError("colour: give a list of 3 numbers from 0 to 1: red, green and blue.")
    if key in effects:
        return effects[key][_named(value, effects[key], key)] if value else None
    return value


def _lookup(
    rules: object, materials: Mapping[str, Any], problems: Problems
) -> tuple[tuple[str | None, str], ...]:
    if not isinstance(rules, list):
        problems.add('lookup: give a list like [{ tag = "road*", material = "asphalt" }].')
        return ()
    lookup = []
    for number, table in enumerate(rules, start=1):
        rule = build(_Rule, table, None, f"lookup[{number}].", problems)
        with problems.gathering():
            material = _named(rule.material, materials, f"lookup[{number}].material")
            lookup.append((normal_name(rule.tag) if "tag" in table else None, material))
    return tuple(lookup)
