"""Finished runs, kept on disk until their command ends, so that an interrupted one resumes."""

import contextlib
import functools
import hashlib
import io
import pickle
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import physics
from game.formats.user_files import config_folder
from game.lab import results
from physics.settings import SettingError, write_atomically

_KEPT_FOR = 30 * 86400  # s; the runs of a command that is never resumed
_PROTOCOL = 5
_ARRAY_PARTS = ("_frombuffer", "_reconstruct", "dtype", "ndarray", "scalar")


@functools.cache
def code_digest() -> str:
    """Changes with the code and the shipped ground, on which results depend."""
    game, ground = Path(__file__).parents[1], physics.assets.folder("models/ground")
    folders = [Path(physics.__file__).parent, *(game / f for f in ("lab", "level", "driving"))]
    files = [*ground.glob("*.toml"), *(file for each in folders for file in each.rglob("*.py"))]
    texts = sorted(file.read_text(encoding="utf-8") for file in files)
    return hashlib.sha256("".join(texts).encode()).hexdigest()


class _Fingerprinter(pickle.Pickler):
    """Gives equal tasks equal bytes in every process, whatever objects they happen to share."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, _PROTOCOL)
        self.fast = True

    def persistent_id(self, value: object) -> str | None:
        return repr(sorted(map(repr, value))) if isinstance(value, set | frozenset) else None


class _DataReader(pickle.Unpickler):
    """Builds only arrays and the classes of `results`, so that a saved run cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        own = getattr(getattr(results, name, None), "__module__", "") == module == results.__name__
        if own and isinstance(getattr(results, name), type):
            return getattr(results, name)
        if module.partition(".")[0] == "numpy" and name in _ARRAY_PARTS:
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"{module}.{name} is not data")


class SavedRuns:
    """A file for each run, named by a hash of everything that its outcome depends on."""

    def __init__(self) -> None:
        self.folder = config_folder() / "unfinished"
        self._used: set[Path] = set()
        self._can_save, self._has_resumed = True, False

    def path_of(self, task: object) -> Path:
        pickled = io.BytesIO()
        _Fingerprinter(pickled).dump((code_digest(), task))
        return self.folder / f"{hashlib.sha256(pickled.getbuffer()).hexdigest()[:32]}.run"

    def load(self, path: Path) -> Any:
        """None if the run was not saved, or its file is damaged."""
        try:
            content = path.read_bytes()
            if hashlib.sha256(content[32:]).digest() != content[:32]:
                return None
            outcome = _DataReader(io.BytesIO(content[32:])).load()
        except (OSError, pickle.UnpicklingError):
            return None
        if not (self._has_resumed or path in self._used):
            print("Resuming with the runs that were saved earlier.", file=sys.stderr)
            self._has_resumed = True
        self._used.add(path)
        return outcome

    def save(self, path: Path, outcome: object) -> None:
        if not self._can_save:
            return
        content = pickle.dumps(outcome, _PROTOCOL)
        try:
            write_atomically(path, hashlib.sha256(content).digest() + content, make_folder=True)
            self._used.add(path)
        except SettingError as error:
            self._can_save = False
            warnings.warn(f"{error} If interrupted, this command will start again.", stacklevel=2)

    def discard(self) -> None:
        """This command's runs, and any that are long abandoned."""
        for path in self.folder.glob("*.run"):
            with contextlib.suppress(OSError):
                if path in self._used or time.time() - path.stat().st_mtime > _KEPT_FOR:
                    path.unlink()
