"""The container of a replay: a zip file with a JSON index and arrays of plain numbers."""

import io
import json
import lzma
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics import FRAME_VERSION
from physics.settings import SettingError, Table, check_version, is_file, write_atomically

FORMAT_VERSION = FRAME_VERSION  # a replay's one version number also says how to read its frames
MOST_BYTES = 1_500_000_000  # unpacked
_INDEX, _FORMAT = "index.json", "skidpad replay"
# All that zipfile and json raise for bytes that are not what they expect.
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError),
    *(KeyError, ValueError, OverflowError, RuntimeError),
)


@dataclass
class Archive:
    index: Table = field(default_factory=dict)
    members: dict[str, bytes] = field(default_factory=dict)
    version: int = FORMAT_VERSION

    def put(self, array: ArrayLike, kind: str = "<f4") -> str:
        """Adds an array, and returns the name for the index to call it by."""
        name = f"{len(self.members)}.bin"
        self.members[name] = np.asarray(array).astype(kind).tobytes()
        return name

    def get(self, name: str, width: int, kind: str = "<f4") -> NDArray[Any]:
        array = np.frombuffer(self.members[name], kind).reshape(-1, width)
        if not np.isfinite(array).all():
            raise ValueError(f"{name} has a number that is not finite")
        return array

    def save(self, path: Path) -> None:
        index = {"format": _FORMAT, "version": self.version, **self.index}
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in {_INDEX: json.dumps(index).encode(), **self.members}.items():
                archive.writestr(name, content)
        write_atomically(path, packed.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Archive":
        """Zip's checksums catch a file that was cut short or altered."""
        if not is_file(path):
            raise SettingError(f"{path}: no such file. Give one that save_replay wrote.")
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise SettingError(f"{path}: too large. The limit is {MOST_BYTES // 10**6} MB.")
                index = json.loads(archive.read(_INDEX))
                if not isinstance(index, dict) or index.pop("format") != _FORMAT:
                    raise ValueError
                version = check_version(index, path, FORMAT_VERSION)
                names = set(archive.namelist()) - {_INDEX}
                return cls(index, {name: archive.read(name) for name in names}, version)
        except SettingError:
            raise
        except PermissionError as error:
            raise SettingError(f"{path}: cannot be read: {error.strerror}.") from None
        except _UNREADABLE:
            raise SettingError(f"{path}: damaged, or not a replay. Get another copy.") from None
