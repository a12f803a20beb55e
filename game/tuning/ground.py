"""The variables of ground materials, and of the soils, rumble, marks and particles in them."""

import contextlib
import dataclasses
from functools import partial
from typing import Any

from game.console import Registry, Variable
from game.session import Sandbox
from physics import Marks, MaterialSettings, Particles, Rumble, Soil
from physics.settings import Setting, SettingError, declared

KINDS: dict[str, type] = {
    "material": MaterialSettings,
    "rumble": Rumble,
    "marks": Marks,
    "particles": Particles,
    "soil": Soil,
}


class GroundTuning:
    def __init__(self, registry: Registry, sandbox: Sandbox) -> None:
        self._registry, self._sandbox = registry, sandbox
        self._changes: dict[tuple[str, str, str], Any] = {}
        self._declare_variables()
        sandbox.after_level.append(self._declare_variables)
        registry.command("smooth_ground", "", "Take away every rut", self._smooth)

    def _smooth(self) -> None:
        self._sandbox.world.ground.ruts.smooth()

    def _declare_variables(self) -> None:
        """The level's values are the defaults. Changes made in an earlier level still hold."""
        tables = self._sandbox.level.materials.tables  # the world's may be tuned already
        variables = [
            Variable(
                f"{kind}.{name}.{key}",
                dataclasses.replace(setting, default=table.get(key, setting.default)),
                partial(self._get, kind, name, key, setting),
                partial(self._set, kind, name, key),
            )
            for kind, section in KINDS.items()
            for name, table in tables[kind].items()
            for key, setting in declared(section).items()
        ]
        self._registry.replace_family("ground", variables)
        for (kind, name, key), value in list(self._changes.items()):
            if name in tables[kind]:
                with contextlib.suppress(SettingError):  # it names something of the other level's
                    self._set(kind, name, key, value)

    def _get(self, kind: str, name: str, key: str, setting: Setting) -> Any:
        return self._sandbox.world.ground.library.tables[kind][name].get(key, setting.default)

    def _set(self, kind: str, name: str, key: str, value: object) -> None:
        ground = self._sandbox.world.ground
        ground.library = ground.library.extended({kind: {name: {key: value}}}, "the ground")
        self._changes[kind, name, key] = value
