"""The game's part of `skidpad bench`. Each part runs offscreen, in a process of its own."""

import json
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from game.app.new_python import start_python

Row = dict[str, Any]

PARTS = {
    "frames": "The game's own CPU time a frame, drawing excluded",
    "edits": "An edit of the proving ground and its frame, in CPU time; the target is 100 ms",
    "start": "From the command to the first frame at 1280x720",
    "first_start": "The same, with nothing compiled yet",
    "picture": "Drawing, by quality",
    "effects": "Marks, particles and sound in ten minutes of burnouts",
    "deformation": "Tyre deformation, in a frame",
}
USUAL_PARTS = ("frames", "edits", "start")  # the others take a minute or so each
USUAL_SIZE = (640, 360)
_WARM_STARTS = 3
_ONE_FRAME = """
import time
from game.cli import main
status = main(["--offscreen", "--frames", "1"])
print(time.time())
raise SystemExit(status)
"""


def measure_game(
    parts: Iterable[str] = USUAL_PARTS,
    progress: Callable[[str], None] = lambda part: None,
    size: tuple[int, int] = USUAL_SIZE,
) -> dict[str, Row]:
    """For each part {"rows": [...]}, or {"skipped": why} where nothing can be drawn."""
    results = {}
    for part in parts:
        progress(f"the game: {part.replace('_', ' ')}")
        results[part] = _measure(part, size)
    return results


def game_tables(results: Mapping[str, Row]) -> list[str]:
    """Lines of text, with a column for each of a part's rows."""
    lines = []
    for part, result in results.items():
        lines += ["", f"{PARTS[part]}:"]
        if "skipped" in result:
            lines.append(f"  skipped. {result['skipped']}")
            continue
        if "drawn" in result:
            lines.append(f"  {result['drawn']}")
        columns = [dict(_cells(row)) for row in result["rows"]]
        widths = [2 + max(map(len, column.values())) for column in columns]
        for name in columns[0]:
            cells = (each.get(name, "-").rjust(w) for each, w in zip(columns, widths, strict=True))
            lines.append(f"  {name:<24}{''.join(cells)}")
    return lines


def _cells(row: Row, indent: str = "") -> Iterable[tuple[str, str]]:
    for name, value in row.items():
        if isinstance(value, dict):
            yield from _cells(value, "  ")
        else:
            text = f"{value:.2f}" if isinstance(value, float) else str(value)
            yield indent + name.replace("_", " "), text


def _measure(part: str, size: tuple[int, int]) -> Row:
    result: Row = json.loads(_python("-m", "game.bench.process", part, *map(str, size)))
    if "skipped" in result or part not in ("start", "first_start"):
        return result
    if part == "start":  # one more, as the first may compile
        starts = [_time_a_start({}) for _ in range(1 + _WARM_STARTS)]
        return {"rows": [min(starts, key=lambda row: row["seconds"])]}
    with tempfile.TemporaryDirectory() as empty:
        caches = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"), empty)
        return {"rows": [_time_a_start(caches)]}


def _time_a_start(variables: Mapping[str, str]) -> Row:
    """Python may keep its bytecode, as it does by default."""
    start = time.time()
    output = _python("-c", _ONE_FRAME, PYTHONDONTWRITEBYTECODE="", **variables)
    return {"seconds": float(output.split()[-1]) - start, "seconds_with_exit": time.time() - start}


def _python(*arguments: str, **variables: str) -> str:
    """What a new Python prints, with none of the user's settings."""
    with (
        tempfile.TemporaryDirectory() as no_settings,
        start_python(*arguments, SKIDPAD_CONFIG_DIR=no_settings, **variables) as process,
    ):
        try:
            output, errors = process.communicate()
        finally:
            process.kill()
    if process.returncode:
        raise RuntimeError(f"the game's benchmark failed:\n{errors[-2000:]}")
    return output
