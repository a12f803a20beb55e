"""The process in which `game_parts` measures a part. It prints the result as JSON."""

import contextlib
import json
import sys
from dataclasses import asdict
from typing import Any

from game.bench import deformation, edits, effects, frames, pictures
from game.render.window import DisplayError, open_window, renderer_name


def measure(part: str, size: tuple[int, int]) -> dict[str, Any]:
    """For a start, it only finds out whether anything can be drawn."""
    if part == "deformation":  # which needs no window
        return _rows(deformation.measure_deformation())
    frames.play_sound_to_no_device()
    try:
        base = open_window(offscreen=True, size=size)
    except DisplayError as error:
        return {"skipped": str(error)}
    if part == "frames":
        return _rows([frames.measure_frames(base, drive) for drive in frames.DRIVES])
    if part == "edits":
        return _rows(edits.measure_edits(base))
    if part == "picture":
        drawn = f"{size[0]}x{size[1]} on {renderer_name(base)}"
        return {"drawn": drawn} | _rows(pictures.measure_pictures(base))
    return _rows(effects.measure_burnouts(base) if part == "effects" else [])


def _rows(figures: list[Any]) -> dict[str, Any]:
    return {"rows": [asdict(each) for each in figures]}


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):  # whatever the game's console prints
        result = measure(sys.argv[1], (int(sys.argv[2]), int(sys.argv[3])))
    print(json.dumps(result))
