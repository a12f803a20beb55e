"""A vehicle's two set-ups, and the history of the changes to them."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import physics
from game.formats import user_files
from game.tuning import setup_files
from game.tuning.setup_files import bare
from physics.settings import Table

MAX_UNDOS = 200


class PastSetup(NamedTuple):
    """A set-up in the history. It keeps a spec's settings, and not its thousand derived parts."""

    label: str
    original: physics.VehicleSpec
    make_spec: Callable[[], physics.VehicleSpec]


@dataclass(frozen=True, eq=False)
class Setup:
    label: str
    original: physics.VehicleSpec  # as its file has it
    spec: physics.VehicleSpec

    @cached_property
    def file(self) -> Path:
        return self.original.path.resolve()

    @cached_property
    def changes(self) -> Table:
        return setup_files.changes(self.original, self.spec)

    @cached_property
    def fingerprint(self) -> str:
        """A value that was changed and then typed back leaves it as it was."""
        return setup_files.fingerprint(self.original.values, self.changes)

    @cached_property
    def past(self) -> PastSetup:
        return PastSetup(self.label, self.original, self.spec.maker())

    def rebased(self, fresh: physics.VehicleSpec) -> "Setup":
        """On an edited file. The changes stay, except to the settings that the edit touched."""
        edited = {bare(key) for key, _ in fresh.values.items() ^ self.original.values.items()}
        known = fresh.settings()
        kept = {
            key: value
            for key, value in self.changes.items()
            if bare(key) not in edited and key in known
        }
        return replace(self, original=fresh, spec=fresh.changed(kept))


Pair = tuple[Setup, Setup]  # the one that is driven, and the other
PastPair = tuple[PastSetup, PastSetup]


def as_past(pair: Pair) -> PastPair:
    return pair[0].past, pair[1].past


def made_again(past: PastPair) -> Pair:
    first, second = (Setup(each.label, each.original, each.make_spec()) for each in past)
    return first, second


def unchanged(spec: physics.VehicleSpec) -> Pair:
    return Setup("A", spec, spec), Setup("B", spec, spec)


@dataclass(eq=False)
class Setups:
    file: Path  # of the vehicle that they belong to; `swap_setup` can load another into one
    pair: Pair
    undos: deque[PastPair] = field(default_factory=lambda: deque(maxlen=MAX_UNDOS))
    redos: deque[PastPair] = field(default_factory=deque)

    @cached_property
    def name(self) -> str:
        return user_files.name_of(self.file, "models")

    def change(self, pair: Pair, continues: bool = False) -> None:
        """A change that `continues` the last one is undone with it."""
        if not continues:
            self.undos.append(as_past(self.pair))
        self.redos.clear()
        self.pair = pair
