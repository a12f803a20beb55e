"""A piece whose shape is read from another file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from game.level.parts import REACH, Part, Piece, Triple
from physics.settings import REQUIRED, SettingError, setting


@dataclass(frozen=True)
class FilePiece(Piece):
    position: Triple = setting((0.0, 0.0, 0.0), "Of the file's origin", "m", -REACH, REACH)
    file: str = setting(REQUIRED, "Its path, relative to the level")

    def beside(self, level: Path) -> Self:
        return replace(self, file=str(level.parent / self.file.replace("\\", "/")))

    def read(self, path: Path) -> Iterator[Part]:
        """Its parts in its own frame. An error's message starts with the path."""
        raise NotImplementedError

    def shape(self) -> Iterator[Part]:
        try:
            yield from self.read(Path(self.file))
        except SettingError as error:
            raise SettingError(f"file: {error}") from None
