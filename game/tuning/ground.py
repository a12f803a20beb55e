"""The variables of ground materials, and of the rumble, marks and particles that they share."""

from __future__ import annotations

import contextlib
import dataclasses
from functools import partial
from typing import TYPE_CHECKING, Any

from game.console import Variable
from physics.ground.effects import Marks, Particles
from physics.ground.material_state import Rumble
from physics.ground.materials import MaterialSettings
from physics.settings import Setting, SettingError, declared

if TYPE_CHECKING:
    from game.session import Session

KINDS: dict[str, type] = {
    "material": MaterialSettings,
    "rumble": Rumble,
    "marks": Marks,
    "particles": Particles,
}


class GroundTuning:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._changes: dict[tuple[str, str, str], Any] = {}
        self._declare_variables()
        session.after_level.append(self._declare_variables)

    def _declare_variables(self) -> None:
        """The level's values are the defaults. Changes made in an earlier level still hold."""
        tables = self._session.world.ground.library.tables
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
        self._session.console.registry.replace_family("ground", variables)
        for (kind, name, key), value in list(self._changes.items()):
            if name in tables[kind]:
                with contextlib.suppress(SettingError):  # it names something of the other level's
                    self._set(kind, name, key, value)

    def _get(self, kind: str, name: str, key: str, setting: Setting) -> Any:
        return self._session.world.ground.library.tables[kind][name].get(key, setting.default)

    def _set(self, kind: str, name: str, key: str, value: object) -> None:
        ground = self._session.world.ground
        ground.library = ground.library.extended({kind: {name: {key: value}}}, "the ground")
        self._changes[kind, name, key] = value
