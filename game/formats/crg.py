"""Reads OpenCRG through the optional `pycrg`, and refuses the damage that it lets through."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from game.formats.files import warn
from game.formats.mesh import Floats
from physics.settings import SettingError, decoded, prefixed, read_bytes, require_file

MAX_POINTS = 1_900_000  # two triangles each
_ROUGHEST = 100.0  # m between neighbouring points; more is not a measurement
_FIELD = 10  # characters of a number in a text file, or half of them
_TEXT_FORMAT = re.compile(r"#: *L[RD]FI", re.IGNORECASE)
_DAMAGED = "It is damaged, as by a transfer that converts line ends. Copy it again, as binary."


def read_road(path: Path, spacing: float = 0.0) -> tuple[Floats, Floats]:
    """(sections, points from right to left, xyz), and each section's distance from the start."""
    try:
        import pycrg
    except ImportError:
        raise SettingError(
            f"{path}: OpenCRG needs an optional package. Install it: pip install pycrg"
        ) from None
    require_file(path)

    def pass_on(level: int, text: str) -> None:
        if level <= pycrg.MSG_LEVEL_WARN:
            warn(f"{path}: {text.strip()}")

    pycrg.set_message_callback(pass_on)
    try:
        _refuse_loops(path)
        with (
            _as_plain_text(path) as readable,
            pycrg.DataSet.open(readable, apply_modifiers=False) as road,
            np.errstate(all="ignore"),
        ):
            end, stated = road.u_range()[1], road.header.road.get("reference_line_end_u")
            if isinstance(stated, float) and end < stated - road.increments()[0] / 2:
                raise SettingError(
                    f"{path}: reference_line_end_u: is {stated:g}, but the data stops at {end:g}. "
                    "Copy it again."
                )
            if not road.modifier_get_int(pycrg.MOD_GRID_NAN_MODE):  # its edges may be ragged
                road.modifier_set_int(pycrg.MOD_GRID_NAN_MODE, pycrg.GRID_NAN_KEEP_LAST)
            road.modifiers_apply()
            grid = road.grid()
            if min(grid.z.shape) < 2:
                raise SettingError(f"{path}: has no area. Give two or more sections each way.")
            if not (abs(np.diff(grid.z, axis=0)) < _ROUGHEST).all():
                raise SettingError(f"{path}: has missing or impossible heights. {_DAMAGED}")
            rows, columns = _thinned(grid.u, spacing), _thinned(grid.v, spacing)
            if len(rows) * len(columns) > MAX_POINTS:
                raise SettingError(
                    f"{path}: has more than {MAX_POINTS:,} points. Thin them with `spacing`."
                )
            u, v = np.meshgrid(grid.u[rows], grid.v[columns], indexing="ij")
            probe = road.create_contact_point()
            x, y = probe.uv_to_xy_many(u.ravel(), v.ravel())
            z = probe.uv_to_z_many(u.ravel(), v.ravel())
    except (pycrg.OpenCRGError, OSError) as error:
        raise SettingError(f"{path}: not a whole OpenCRG file. Copy it again. {error}") from None
    finally:
        pycrg.clear_message_callback()
    points = np.stack([x, y, z], axis=-1).reshape(*u.shape, 3)
    if not (abs(points) < 1e8).all():
        raise SettingError(f"{path}: has an impossible reference line. {_DAMAGED}")
    return points, u[:, 0] - u[0, 0]


def _refuse_loops(path: Path) -> None:
    """A file can take its data from another. `pycrg` follows a loop of those until it crashes."""
    import pycrg

    chain = [path.resolve()]
    while name := pycrg.read_header(chain[-1]).file_reference:
        with prefixed(f"{path}: $ROAD_CRG_FILE: "):
            require_file(named := chain[-1].parent / os.path.expandvars(name))
            if named.resolve() in chain:
                raise SettingError(f"{name!r} leads back to itself. Name the file with the data.")
        chain.append(named.resolve())


@contextlib.contextmanager
def _as_plain_text(path: Path) -> Iterator[Path]:
    """The file itself if it is binary, or else a copy without what editors do to text.

    Spaces at the end of a line would shift the numbers that follow.
    """
    content = read_bytes(path)
    if not _TEXT_FORMAT.search(decoded(content[:100_000], "replace")):
        yield path
        return
    text = "\n".join(line.rstrip() for line in re.split(r"\r*\n|\r", decoded(content, "replace")))
    is_whole = len(text.rpartition("\n")[2]) % _FIELD == 0  # not cut within its last number
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes((text.rstrip("\n") + "\n" * is_whole).encode())
        yield copy


def _thinned(places: Floats, spacing: float) -> list[int]:
    step = max(1, int(np.ceil(spacing / np.diff(places).mean() - 1e-6)))
    return [*range(0, len(places) - 1, step), len(places) - 1]
