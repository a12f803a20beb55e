"""Ground materials, and the TOML tables that define them."""

import dataclasses
import enum
import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any

from physics import assets
from physics.ground.effects import MOST_PARTICLE_KINDS, PATTERNS, Marks, Particles
from physics.ground.material_state import Rumble
from physics.settings import (
    SettingError,
    Table,
    build,
    check_version,
    declared,
    normal_name,
    read_toml,
    setting,
    suggestion,
)
from physics.tyre.curve import Friction
from physics.tyre.presets import load_preset

FORMAT_VERSION = 1
_SHARED = {"rumble": Rumble, "marks": Marks, "particles": Particles}
TABLES = ("material", *_SHARED, "lookup", "fallback")  # the top-level keys of a materials file
_LISTS = ("particles", "scrape_particles")
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg")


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

    def __post_init__(self) -> None:
        """One made in Python, as by a resolver, is held to the limits of a file."""
        where = f"material {self.name!r}: "
        _check_values(self, MaterialSettings, ("grip", "drag", "surface", "sound_pitch"), where)
        for key, kind in (("friction", Friction), ("marks", Marks), ("rumble", Rumble)):
            if not isinstance(getattr(self, key), kind | None):
                raise SettingError(f"{where}{key}: give a {kind.__name__}, or None.")
        for key in _LISTS:
            each = getattr(self, key)
            if not isinstance(each, tuple) or not all(isinstance(p, Particles) for p in each):
                raise SettingError(f"{where}{key}: give a tuple of Particles.")
            if len(each) > MOST_PARTICLE_KINDS:
                raise SettingError(f"{where}{key}: give at most {MOST_PARTICLE_KINDS}.")
        for effect in (self.marks, self.rumble, *self.particles, *self.scrape_particles):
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
        """Lays `material`, `rumble`, `marks`, `particles`, `lookup` and `fallback` over this."""
        for key in sorted(table.keys() - TABLES):
            cure = suggestion(key, TABLES) or f" The keys are: {', '.join(TABLES)}."
            raise SettingError(f"{source}: {key}: no such table.{cure}")
        tables = {kind: _merged(self.tables, table, kind, source) for kind in TABLES[:4]}
        shared: dict[str, dict[str, Any]] = {
            kind: {
                name: _effect(layout, values, source, f"{kind}.{name}.")
                for name, values in tables[kind].items()
            }
            for kind, layout in _SHARED.items()
        }
        materials = {
            name: _material(name, values, shared, source)
            for name, values in tables["material"].items()
        }
        lookup = _lookup(table.get("lookup", []), materials, source) + self.lookup
        fallback = _named(table.get("fallback", self.fallback), materials, f"{source}: fallback")
        return MaterialLibrary(MappingProxyType(materials), lookup, fallback, tables)


@functools.cache
def shipped_materials() -> MaterialLibrary:
    nothing = MaterialLibrary({}, (), "asphalt", {})
    return load_materials(assets.find("models/ground", "materials"), nothing)


def load_materials(path: Path | str, base: MaterialLibrary | None = None) -> MaterialLibrary:
    """A materials file laid over `base`, by default the shipped materials."""
    table = read_toml(Path(path))
    check_version(table, Path(path), FORMAT_VERSION)
    return (base or shipped_materials()).extended(table, Path(path))


def _merged(
    old: Mapping[str, Mapping[str, Table]], new: Mapping[str, Any], kind: str, source: Path | str
) -> dict[str, Table]:
    merged, added = dict(old.get(kind, {})), new.get(kind, {})
    if not isinstance(added, Mapping) or not all(isinstance(v, Mapping) for v in added.values()):
        raise SettingError(f"{source}: {kind}: each needs a table of its own, as [{kind}.NAME].")
    for name, values in added.items():
        values = dict(values)
        for key in values.keys() & {"friction", "texture"} if isinstance(source, Path) else ():
            values[key] = assets.anchored(values[key], Path(source))
        for key in values.keys() & _LISTS:
            if isinstance(values[key], str):
                values[key] = [values[key]] if values[key] else []
        merged[normal_name(name)] = {**merged.get(normal_name(name), {}), **values}
    return merged


def _effect(layout: type, values: Table, source: Path | str, prefix: str) -> Any:
    effect: Any = build(layout, values, source, prefix)
    _check_effect(effect, f"{source}: {prefix}")
    return effect


def _check_values(values: object, layout: type, keys: Iterable[str], where: str) -> None:
    for key in keys:
        try:
            declared(layout)[key].parse(getattr(values, key))
        except SettingError as error:
            raise SettingError(f"{where}{key}: {error}") from None


@functools.lru_cache(maxsize=256)  # a resolver may make a material for each wheel in each tick
def _check_effect(effect: Rumble | Marks | Particles, where: str) -> None:
    layout: type = type(effect)
    _check_values(effect, layout, declared(layout), where)
    problem = ""
    if isinstance(effect, Rumble):
        if effect.full_effect_speed < effect.no_effect_speed:
            problem = (
                f"full_effect_speed: give at least no_effect_speed, {effect.no_effect_speed:g}"
            )
        elif not any(effect.axis):
            problem = "axis: has no direction. Give one such as [1, 0, 0]"
    elif isinstance(effect, Particles):
        if effect.max_velocity < effect.min_velocity:
            problem = f"max_velocity: give at least min_velocity, {effect.min_velocity:g}"
        elif len(effect.colour2) not in (0, 3):
            problem = "colour2: give a list of 3 numbers from 0 to 1, or [] for one colour"
    elif effect.texture.lower() not in PATTERNS:
        path = Path(effect.texture)
        if path.suffix.lower() not in _IMAGE_SUFFIXES or not path.is_file():
            problem = (
                f"texture: {effect.texture!r} is not a pattern or an image."
                f"{suggestion(effect.texture, PATTERNS)} "
                f"Give the path of a PNG or JPEG file, or one of: {', '.join(PATTERNS)}"
            )
    if problem:
        raise SettingError(f"{where}{problem}.")


def _named(name: object, known: Mapping[str, Any], where: str) -> str:
    if not isinstance(name, str) or normal_name(name) not in known:
        raise SettingError(
            f"{where}: {name!r} is not defined.{suggestion(str(name), known)} "
            f"Give one of: {', '.join(known)}."
        )
    return normal_name(name)


def _material(
    name: str, values: Table, shared: Mapping[str, Mapping[str, Any]], source: Path | str
) -> Material:
    where = f"{source}: material.{name}."
    plain = {key: value for key, value in values.items() if key != "custom"}
    settings = dataclasses.asdict(build(MaterialSettings, plain, source, f"material.{name}."))
    for key in ("rumble", "marks"):
        known, wanted = shared[key], settings[key]
        settings[key] = known[_named(wanted, known, where + key)] if wanted else None
    for key in _LISTS:
        known = shared["particles"]
        if len(settings[key]) > MOST_PARTICLE_KINDS:
            raise SettingError(f"{where}{key}: give at most {MOST_PARTICLE_KINDS} names.")
        settings[key] = tuple(known[_named(each, known, where + key)] for each in settings[key])
    try:
        settings["friction"] = load_preset(settings["friction"]) if settings["friction"] else None
    except SettingError as error:
        raise SettingError(f"{where}friction: {error}") from None
    return Material(name, custom=values.get("custom"), **settings)


def _lookup(
    rules: object, materials: Mapping[str, Material], source: Path | str
) -> tuple[tuple[str | None, str], ...]:
    form = (
        'give a list like [{ tag = "road*", material = "asphalt" }]. '
        "Leave out `tag` for colliders that have none."
    )
    if not isinstance(rules, list):
        raise SettingError(f"{source}: lookup: {form}")
    lookup = []
    for index, rule in enumerate(rules, start=1):
        where = f"{source}: lookup[{index}]"
        is_rule = isinstance(rule, Mapping) and rule.keys() - {"tag"} == {"material"}
        if not is_rule or not isinstance(rule.get("tag", ""), str):
            raise SettingError(f"{where}: {form}")
        tag = normal_name(rule["tag"]) if "tag" in rule else None
        lookup.append((tag, _named(rule["material"], materials, f"{where}.material")))
    return tuple(lookup)
