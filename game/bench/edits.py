"""What an edit of the proving ground costs the CPU, up to the end of the frame that shows it."""

import gc
import statistics
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from direct.showbase.ShowBase import ShowBase

import physics
from game.app.app import App
from game.app.launch import FIXED_FRAME
from game.bench import clocks
from game.level import load_level
from game.session import Session

# What is selected, and the command that is timed.
EDITS = {
    "place a ramp": ("none", "place ramp 30 -20"),
    "move it": ("ramp[1]", "move 150 -20"),
    "resize it": ("ramp[1]", "piece.height 1.5"),
    "delete it": ("ramp[1]", "delete"),
    "a station": ("bumps", "turn 15"),
    "a road's point": ("road[1]", "move_point 6 330 -125"),
    "the circuit": ("circuit[1]", "move_point 2 220 255"),
}


@dataclass(frozen=True)
class EditCost:
    edit: str
    milliseconds: float  # of CPU time: the median of the rounds
    undo_milliseconds: float
    pieces_built: int


def measure_edits(base: ShowBase, rounds: int = 9) -> list[EditCost]:
    """The tyres' triangle tree is rebuilt once, in the first frame of driving: the last row."""
    session = Session(load_level("proving_ground"), physics.load_vehicle("sedan"))
    with (
        tempfile.TemporaryDirectory() as no_settings,
        closing(App(base, session, Path(no_settings), is_live=False)) as app,
    ):
        _milliseconds(app, "edit on")
        gc.freeze()  # as the game does after its start
        costs = [_measure(app, edit, rounds) for edit in EDITS]
        gc.unfreeze()
        return [*costs, _measure_leaving(app, rounds)]


def _measure(app: App, edit: str, rounds: int) -> EditCost:
    (selected, command), sandbox = EDITS[edit], app.session.sandbox
    _milliseconds(app, f"select {selected}")
    done, undone = [], []
    for _ in range(rounds):
        before = set(sandbox.level.pieces.values())
        done.append(_milliseconds(app, command))
        built = set(sandbox.level.pieces.values()) - before
        undone.append(_milliseconds(app, "undo"))
    return EditCost(edit, statistics.median(done), statistics.median(undone), len(built))


def _measure_leaving(app: App, rounds: int) -> EditCost:
    done, undone = list[float](), list[float]()
    for _ in range(rounds):
        for command, times in ((EDITS["place a ramp"][1], done), ("undo", undone)):
            _milliseconds(app, f"edit on; {command}")
            times.append(_milliseconds(app, "edit off"))
    return EditCost("driving again", statistics.median(done), statistics.median(undone), 0)


def _milliseconds(app: App, command: str) -> float:
    start = clocks.thread_time()
    app.session.console.execute(command)
    app.frame(FIXED_FRAME, render=False)
    if app.session.console.failures:
        raise RuntimeError(f"'{command}' failed")
    return 1000 * (clocks.thread_time() - start)
