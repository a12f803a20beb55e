"""The editor as the window has it: its commands, camera, mouse and panels, joined up."""

from pathlib import Path

import numpy as np

from game.console import values
from game.editor.camera import FARTHEST, NEAREST, EditorCamera
from game.editor.editor import Editor
from game.editor.findings import Findings
from game.editor.mouse import Mouse
from game.editor.panels import Panels
from game.editor.recorder import StationRecorder
from game.input.bindings import Bindings
from game.level.parts import REACH
from game.level.standing import Layer, land_of
from game.session import Session
from game.ui.canvas import Canvas
from game.ui.overlays.sheet import Sheet
from game.ui.view import View

_LOOK_AHEAD = 10.0  # m


class Workbench:
    def __init__(self, session: Session, view: View, bindings: Bindings, folder: Path) -> None:
        console, sandbox, clock = session.console, session.sandbox, session.clock
        self._session, self._view, self._bindings = session, view, bindings
        self.editor = editor = Editor(console, sandbox, clock, folder)
        self.findings = Findings(console, sandbox)
        self.mouse = Mouse(console, editor, self._over_the_car())
        recorder = StationRecorder(console, sandbox, clock, editor)
        self._panels = Panels(console, editor, self.findings, recorder)
        self._path = sandbox.level.path
        editor.after_switch.append(self._switched)
        meaning = "Open the editor, and look at a point from this far"
        console.registry.command("look_at", "X Y [METRES]", meaning, self._look_at)

    def draw(self, canvas: Canvas) -> None:
        self._panels.draw_recording()
        if self.editor.is_open:
            session = self._session
            self._panels.draw(self.mouse)
            self._bindings.diverted = {**self.mouse.keys, **self._bindings.diverted}
            sheet = Sheet(canvas, session.sandbox, self._view, session.stopwatch)
            self.mouse.update(sheet, session.driver.held)

    def _over_the_car(self) -> EditorCamera:
        car = self._session.car
        return EditorCamera(car.position + _LOOK_AHEAD * car.rotation[:, 0], car.heading)

    def _switched(self) -> None:
        """A reload of the level leaves the camera where it is."""
        path = self._session.sandbox.level.path
        if not self._view.borrowed_camera or path != self._path:
            self.mouse = Mouse(self._session.console, self.editor, self._over_the_car())
        self._path = path
        self._view.borrowed_camera = self.mouse.camera if self.editor.is_open else None
        self._view.cameras.cut()

    def _look_at(self, x: str, y: str, metres: str = "") -> None:
        plan = [values.number(*each, -REACH, REACH, "m") for each in ((x, "X"), (y, "Y"))]
        distance = values.number(metres, "METRES", NEAREST, FARTHEST, "m") if metres else None
        self._session.console.registry.find("edit")(["on"])
        ground = land_of(self._session.sandbox.level.pieces.values(), Layer.PAVING)
        camera = self.mouse.camera
        camera.target = np.append(plan, np.nan_to_num(ground.heights(np.array([plan]))))
        camera.distance = distance or camera.distance
