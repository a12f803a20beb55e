"""The `piece.` variables: the declared settings of whatever is selected."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from game.console import Variable, values
from game.editor.selection import Selection, whole
from game.editor.starters import STARTERS
from game.qa.validation import choices_of_stations
from physics import assets
from physics.settings import REQUIRED, Table

PREFIX = "piece."


@dataclass(frozen=True, kw_only=True)
class PieceVariable(Variable):
    """The level's reader checks its values, as it does a file's."""

    choices: Callable[[], Iterable[str]]
    start: Any  # stands for the default of a setting that has none

    @property
    def default(self) -> Any:
        return self.start if self.setting.default is REQUIRED else super().default

    def restore(self) -> None:
        self.setter(self.start if self.setting.default is REQUIRED else None)

    def complete(self) -> list[str]:
        return [*self.choices()] or super().complete()

    def set(self, value: object) -> None:
        self.setter(whole(values.plain(value)))


def variables_of(selection: Selection, change: Callable[[Table], None]) -> Iterator[Variable]:
    for key, setting in selection.settings.items():
        value = selection.table.get(key, setting.default)
        if key == "position" and key not in selection.table:
            value = selection.thing.position
        if isinstance(value, dict):
            value = list(value.items())
        yield PieceVariable(
            PREFIX + key,
            setting,
            partial(lambda value: value, value),
            partial(lambda key, value: change({key: value}), key),
            choices=partial(_choices, selection, key),
            start=STARTERS.get(selection.kind, {}).get(key, value),
        )


def _choices(selection: Selection, key: str) -> list[str]:
    """The usual names, and the present one. The console can give any other."""
    if key.endswith("material"):
        names = list(selection.level.materials.materials)
    elif key in ("model", "vehicle", "trailer"):
        names = assets.shipped_names("models")
    else:
        names = list(choices_of_stations().get(key, ())) if selection.kind == "station" else []
    present = str(selection.table.get(key, ""))
    return names + [present] * bool(names and present and present not in names)
