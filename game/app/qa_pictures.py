"""Drives stations in the game, offscreen, for a picture of each and a contact sheet."""

import io
import math
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.image import imread

import physics
from game.app.app import App
from game.level import Level
from game.level.stations import Station
from game.qa.drive import Outcome
from game.qa.report import picture_name
from game.render.window import DisplayError, open_window
from game.session import Session
from physics.settings import SettingError, write_atomically

SIZE = 800, 450
SHEET_NAME = "contact-sheet.png"
_COLUMNS = 5
_CELL = 4.0, 2.55  # inches, at 100 pixels each
_LEAD_IN = 1.5  # s before the picture for which the camera and the particles are run
_COLOURS = {"pass": "#4fdb7a", "fail": "#ff5a4f", "skip": "#a5afbd"}


def drive_and_photograph(
    level: Level, stations: Sequence[Station], folder: Path
) -> Iterator[Outcome]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        base = open_window(offscreen=True, size=SIZE)
    except OSError as error:
        raise SettingError(f"{folder}: cannot be made: {error.strerror}. Give a folder.") from None
    except DisplayError as error:
        raise SettingError(f"{error} Or leave out --screenshots.") from None
    session = Session(level, physics.load_vehicle("sedan"))
    cells: list[tuple[Path, str, str]] = []
    with (
        tempfile.TemporaryDirectory() as unsaved,
        closing(App(base, session, Path(unsaved), is_live=False)) as app,
    ):
        app.guide.shows_panel = False  # it would hide much of so small a picture
        if not stations:
            app.screenshot(folder / "start.png")
            cells.append((folder / "start.png", "start", "skip"))
        for station in stations:
            path = folder / picture_name(level, station)
            outcome = _photograph(app, station, path)
            cells.append((path, station.name, outcome.verdict))
            yield outcome
    write_atomically(folder / SHEET_NAME, _contact_sheet(cells))


def _photograph(app: App, station: Station, path: Path) -> Outcome:
    guide, session = app.guide, app.session
    if not station.drive:
        guide.visit(station)
        app.screenshot(path)
        return Outcome(station, [], [])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        guide.watch(station.name)
        drive, world = guide.drive, session.world
        assert drive
        while not drive.finished and world.time < station.picture_at:
            session.clock.step()
            if world.time > station.picture_at - _LEAD_IN:
                app.view.update(1.0, world.tick_length)
        app.screenshot(path)
        while not drive.finished:
            drive.tick()
    return Outcome.of(station, drive.checks, caught)


def _contact_sheet(cells: list[tuple[Path, str, str]]) -> bytes:
    columns = min(_COLUMNS, len(cells))
    rows = math.ceil(len(cells) / columns)
    figure = Figure((_CELL[0] * columns, _CELL[1] * rows), dpi=100, facecolor="#10141a")
    for number, (path, name, verdict) in enumerate(cells):
        row, column = divmod(number, columns)
        corner = (column + 0.01) / columns, 1 - (row + 0.99) / rows
        axes = figure.add_axes((*corner, 0.98 / columns, 0.87 / rows))
        axes.imshow(imread(path))
        axes.set_axis_off()
        title = f"{name}: {verdict}"
        axes.set_title(title, color=_COLOURS[verdict], loc="left", pad=3, parse_math=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
