"""A glTF or GLB file's JSON, and the buffers and accessors that it points to."""

import base64
import contextlib
import copy
import json
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from game.formats.files import path_beside
from game.formats.foreign import refuse_foreign
from physics.settings import Problems, SettingError, is_file, read_bytes

MAX_ELEMENTS = 12_000_000  # in one accessor

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_READ = (
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "EXT_texture_webp",
    "EXT_mesh_gpu_instancing",
)
_ONLY_SHADING = ("KHR_materials_", "KHR_lights_", "KHR_texture_basisu", "EXT_texture_avif")
_CUT_SHORT = "is cut short. Copy or export it again."

Json = dict[str, Any]


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        refuse_foreign(path)
        content = read_bytes(path)
        text, self._chunk = self._chunks(content) if content[:4] == b"glTF" else (content, None)
        self._buffers: dict[int, bytes] = {}
        try:
            self.json: Json = json.loads(
                text.rstrip(b"\0") if self._chunk else text, parse_float=_number
            )
        except (ValueError, RecursionError) as error:
            if content.startswith(b"version https://git-lfs"):
                raise SettingError(f"{path}: is a Git LFS pointer. Run 'git lfs pull'.") from None
            raise SettingError(
                f"{path}: not glTF, or damaged ({error}). Export it again as glTF 2.0."
            ) from None
        with self.reading("asset.version"):
            version = str(self.json["asset"]["version"])
        if version.partition(".")[0] != "2":
            raise self.error("asset.version", f"is {version!r}. Export it as glTF 2.0.")
        with Problems() as problems, self.reading("extensionsRequired"):
            for name in self.json.get("extensionsRequired", []):
                if name not in _READ and not name.startswith(_ONLY_SHADING):
                    cure = "compression" if "compression" in name else "that extension"
                    problems.add(
                        f"{path}: extensionsRequired: {name!r} is not supported. "
                        f"Export it again without {cure}."
                    )

    def error(self, key: str, problem: str) -> SettingError:
        return SettingError(f"{self.path}: {key}: {problem}")

    @contextlib.contextmanager
    def reading(self, key: str) -> Iterator[None]:
        """Turns JSON of the wrong shape into an error that names where it is."""
        try:
            yield
        except SettingError:
            raise
        except OSError as error:
            raise self.error(key, f"cannot be read: {error.strerror}.") from None
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
            raise self.error(key, f"not valid glTF ({cause}). Export it again.") from None

    def item(self, kind: str, index: object) -> Json:
        items = self.json.get(kind, [])
        if type(index) is not int or not 0 <= index < len(items):
            raise self.error(f"{kind}[{index!r}]", "is used but is not there. Export it again.")
        found: Json = items[index]
        return found

    def count(self, accessor: int) -> int:
        return _whole(self.item("accessors", accessor)["count"])

    def accessor(self, index: int) -> NDArray[Any]:
        """(count, components). Whole numbers stay whole unless they are marked as normalised."""
        key = f"accessors[{index}]"
        with self.reading(key):
            accessor = self.item("accessors", index)
            kind = np.dtype(_COMPONENTS[accessor["componentType"]])
            count, width = self.count(index), _WIDTHS[accessor["type"]]
            if count > MAX_ELEMENTS:
                raise self.error(key, f"has more than {MAX_ELEMENTS:,} items. Simplify the mesh.")
            if "bufferView" in accessor:
                values = self._array(accessor, kind, count, width)
            elif "sparse" in accessor:
                values = np.zeros((count, width), kind)
            else:
                raise self.error(key, "has no data. Export it again without compression.")
            if sparse := accessor.get("sparse"):
                changed, where = _whole(sparse["count"]), sparse["indices"]
                rows = self._array(where, np.dtype(_COMPONENTS[where["componentType"]]), changed, 1)
                values[rows[:, 0]] = self._array(sparse["values"], kind, changed, width)
            if accessor.get("normalized"):
                return np.asarray(np.maximum(values / np.iinfo(kind).max, -1.0))
            return values

    def view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        start, length = _whole(view.get("byteOffset", 0)), _whole(view["byteLength"])
        buffer = self._buffer(view["buffer"])
        if start + length > len(buffer):
            raise self.error(f"buffers[{view['buffer']}]", _CUT_SHORT)
        return memoryview(buffer)[start : start + length]

    def fetch(self, uri: str, key: str) -> bytes:
        """Embedded data, or a file that is named relative to this one."""
        if uri[:5].lower() == "data:":
            return base64.b64decode(uri.partition(",")[2])
        names = [name.replace("\\", "/") for name in (unquote(uri), uri)]
        if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|/", names[0]):
            raise self.error(
                key,
                f"{uri[:80]!r} is an address or an absolute path, and is not opened. "
                "Put the file beside the model and name it relative to it, or export as GLB.",
            )
        paths = [path_beside(self.path, name) for name in names]
        try:
            return read_bytes(next((path for path in paths if is_file(path)), paths[0]))
        except SettingError as error:
            raise self.error(key, str(error)) from None

    def embedded(self) -> Json:
        """Its JSON with every buffer and image inside it, so that it names no other file."""
        whole = copy.deepcopy(self.json)
        with self.reading("buffers"):
            for index, buffer in enumerate(whole.get("buffers", [])):
                buffer["uri"] = _data_uri(self._buffer(index))
        with self.reading("images"):
            for image in (each for each in whole.get("images", []) if "uri" in each):
                content = b""
                with contextlib.suppress(SettingError):  # a model is drawn without a lost texture
                    content = self.fetch(image["uri"], "images")
                image["uri"] = _data_uri(content)
        return whole

    def _array(self, source: Json, kind: np.dtype[Any], count: int, width: int) -> NDArray[Any]:
        index, start = source["bufferView"], _whole(source.get("byteOffset", 0))
        data, size = self.view(index), kind.itemsize * width
        stride = _whole(self.item("bufferViews", index).get("byteStride", 0)) or size
        if stride < size or start + stride * (count - 1) + size > len(data):
            raise ValueError(f"it does not fit in bufferViews[{index}]")
        return np.ndarray((count, width), kind, data, start, (stride, kind.itemsize)).copy()

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            key, buffer = f"buffers[{index}]", self.item("buffers", index)
            data = self.fetch(buffer["uri"], f"{key}.uri") if "uri" in buffer else self._chunk
            if data is None:
                raise self.error(key, "has no data. Export it again without compression.")
            self._buffers[index] = data
        return self._buffers[index]

    def _chunks(self, content: bytes) -> tuple[bytes, bytes | None]:
        version, length = struct.unpack_from("<II", content.ljust(12), 4)
        if len(content) < 20 or length > len(content):
            raise SettingError(f"{self.path}: the file {_CUT_SHORT}")
        if version != 2:
            raise self.error("version", f"is {version}. Export it as glTF 2.0.")
        chunks: dict[bytes, bytes] = {}
        start = 12
        while start + 8 <= length and len(chunks) < 2:
            size, kind = struct.unpack_from("<I4s", content, start)
            if start + 8 + size > length or kind != (b"BIN\0" if chunks else b"JSON"):
                break
            chunks[kind] = content[start + 8 : start + 8 + size]
            start += 8 + size
        if not chunks or (len(chunks) == 1 and start + 8 <= length):
            raise SettingError(f"{self.path}: the file is damaged. Copy or export it again.")
        return chunks[b"JSON"], chunks.get(b"BIN\0")


def is_embedded(whole: Json) -> bool:
    items = [*whole.get("buffers", []), *whole.get("images", [])]
    return all(each.get("uri", "data:").startswith("data:") for each in items)


def _data_uri(content: bytes) -> str:
    return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"


def _number(text: str) -> float:
    """glTF allows an index to be written as 1.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _whole(number: object) -> int:
    if isinstance(number, int) and number >= 0:
        return number
    raise ValueError(f"{number!r} is not a count")
