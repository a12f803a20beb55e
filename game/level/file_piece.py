"""A piece whose shape is read from another file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from game.formats.foreign import refuse_foreign
from game.level.parts import REACH, Part, Piece, Triple
from physics.settings import REQUIRED, prefixed, require_file, setting


@dataclass(frozen=True)
class FilePiece(Piece):
    position: Triple = setting((0.0, 0.0, 0.0), "Of the file's origin", "m", -REACH, REACH)
    file: str = setting(REQUIRED, "Its path, relative to the level")

    def read(self, path: Path) -> Iterator[Part]:
        """Its parts in its own frame. An error's message starts with the path."""
        raise NotImplementedError

    def shape(self) -> Iterator[Part]:
        with prefixed("file: "):
            require_file(Path(self.file))
            refuse_foreign(Path(self.file))
            yield from self.read(Path(self.file))
