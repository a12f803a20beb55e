"""Ground materials, and the TOML tables that define them."""

import dataclasses
import enum
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any

from physics import assets
from physics.ground.effects import Marks, Particles
from physics.ground.material_state import Rumble
from physics.settings import (
    SettingError,
    Table,
    build,
    check_version,
    normal_name,
    read_toml,
    setting,
    suggestion,
)
from physics.tyre.curve import Friction
from physics.tyre.presets import load_preset

FORMAT_VERSION = 1
_SHARED = {"rumble": Rumble, "marks": Marks, "particles": Particles}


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
    particles: str = setting("", "The name of its particles")
    rumble: str = setting("", "The name of its rumble")


@dataclass(frozen=True)
class Material:
    name: str
    friction: Friction | None = None
    grip: float = 1.0
    drag: float = 0.0
    surface: Surface = Surface.HARD
    marks: Marks | None = None
    particles: Particles | None = None
    rumble: Rumble | None = None
    custom: Any = field(default=None, compare=False)


@dataclass(frozen=True)
class MaterialLibrary:
    """Materials by name, and the tables that they were made from, so that more can be laid over."""

    materials: Mapping[str, Material]
    lookup: tuple[tuple[str | None, str], ...]  # tag or pattern, and material; first match wins
    fallback: str
    tables: Mapping[str, Mapping[str, Table]]

    def extended(self, table: Mapping[str, Any], source: Path | str) -> "MaterialLibrary":
        """Lays `material`, `rumble`, `marks`, `particles`, `lookup` and `fallback` over this."""
        known = ["material", *_SHARED, "lookup", "fallback"]
        for key in table.keys() - known:
            cure = suggestion(key, known) or f" The keys are: {', '.join(known)}."
            raise SettingError(f"{source}: {key}: no such table.{cure}")
        tables = {kind: _merged(self.tables, table, kind, source) for kind in known[:4]}
        shared: dict[str, dict[str, Any]] = {
            kind: {
                name: build(layout, values, source, f"{kind}.{name}.")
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
        if kind == "material" and isinstance(source, Path) and "friction" in values:
            values["friction"] = assets.anchored(values["friction"], source)
        merged[name] = {**merged.get(name, {}), **values}
    return merged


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
    for kind, known in shared.items():
        wanted = settings[kind]
        settings[kind] = known[_named(wanted, known, where + kind)] if wanted else None
    try:
        settings["friction"] = load_preset(settings["friction"]) if settings["friction"] else None
    except SettingError as error:
        raise SettingError(f"{where}friction: {error}") from None
    return Material(name, custom=values.get("custom"), **settings)


def _lookup(
    rules: object, materials: Mapping[str, Material], source: Path | str
) -> tuple[tuple[str | None, str], ...]:
    form = 'give a list like [{ tag = "road*", material = "asphalt" }]; no tag matches no tag.'
    if not isinstance(rules, list):
        raise SettingError(f"{source}: lookup: {form}")
    lookup = []
    for index, rule in enumerate(rules):
        where = f"{source}: lookup[{index}]"
        is_rule = isinstance(rule, Mapping) and rule.keys() - {"tag"} == {"material"}
        if not is_rule or not isinstance(rule.get("tag", ""), str):
            raise SettingError(f"{where}: {form}")
        tag = normal_name(rule["tag"]) if "tag" in rule else None
        lookup.append((tag, _named(rule["material"], materials, f"{where}.material")))
    return tuple(lookup)
