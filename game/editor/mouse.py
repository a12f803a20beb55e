"""Turns the mouse and the keys, over the editor's picture, into commands and camera moves."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from imgui_bundle import imgui

from game.console import Console, syntax
from game.editor import handles
from game.editor.camera import EditorCamera, ray_through
from game.editor.editor import Editor
from game.editor.handles import Grip, Handle, Outline
from game.editor.picking import Ray
from game.editor.selection import Selection
from game.editor.starters import KINDS
from game.formats.mesh import Floats, about_z
from game.input.scrolling import ScrollLimit
from game.level.standing import Layer, layer_of_kind
from game.ui import theme
from game.ui.overlays.sheet import Sheet

_ORBIT = math.radians(0.3)  # a pixel
_PAN_SPEED = 1.0  # distances from the camera to its target, in a second
_ZOOM = 0.85  # a notch of the wheel
_CLICK = 4.0  # pixels that the mouse may move in a click
_LEFT, _RIGHT, _MIDDLE = range(3)

Drag = Callable[[Ray], None]


class Mouse:
    def __init__(self, console: Console, editor: Editor, camera: EditorCamera) -> None:
        self.placing = ""  # the kind of piece that a click adds
        self.settings: list[str] = []  # KEY=VALUE, for that piece
        self.camera = camera
        self._console, self._editor = console, editor
        self._zoom_limit = ScrollLimit(burst=4, rate=6)
        self._outline: Outline | None = None
        self._hovered: Handle | None = None
        self._ray: Ray | None = None  # none: the cursor is not over the scene
        self._drag: Drag | None = None
        self._click: Callable[[], None] | None = None  # if the button comes up where it went down
        self._last_command = ""

    @property
    def keys(self) -> dict[str, Callable[[], None]]:
        """What takes the place of the driver's bindings. Those that steer and drive pan."""
        step = round(math.degrees(self._editor.settings.value.grid_turn), 3)
        commands = {
            **{"z": "undo", "y": "redo", "c": "duplicate", "g": "toggle edit.grid 0 1"},
            **{"q": f"turn {step}", "e": f"turn {-step}"},
        }
        keys = {key: partial(self._console.execute, text) for key, text in commands.items()}
        return {
            **keys,
            **dict.fromkeys(("delete", "backspace", "x"), self._delete),
            **dict.fromkeys(("v", "r", "n", "period"), lambda: None),
            **{"space": self._drive_from_here, "f": self._frame},
            **({"escape": self._let_go} if self.placing or self._editor.selection else {}),
        }

    def update(self, sheet: Sheet, held: set[str]) -> None:
        """Once a frame, inside ImGui's. `held` are the driver's actions."""
        io, canvas = imgui.get_io(), sheet.canvas
        cursor = canvas.from_pixels(io.mouse_pos)
        self._ray = None
        if imgui.is_mouse_pos_valid() and (self._drag or not io.want_capture_mouse):
            x, y = (cursor[0] - canvas.width / 2) / canvas.height, cursor[1] / canvas.height - 0.5
            self._ray = Ray(sheet.sandbox, sheet.eye, ray_through(sheet.view.shot, x, y))
        self._draw(sheet, cursor)
        self._editor.draft.hold(imgui.is_mouse_down(_LEFT))
        if self._ray:
            self._follow(self._ray, io)
        if not (imgui.is_mouse_down(_LEFT) or imgui.is_mouse_down(_MIDDLE)):
            self._drag = self._click = None
        ahead, left = (
            (more in held) - (less in held)
            for more, less in (("throttle", "brake"), ("left", "right"))
        )
        pace = _PAN_SPEED * self.camera.distance * io.delta_time
        self.camera.pan(about_z(self.camera.heading) @ (ahead, left, 0) * pace)

    def _draw(self, sheet: Sheet, cursor: tuple[float, float]) -> None:
        selection, step = self._editor.selection, self._editor.settings.value.grid
        if not (selection and self._outline and self._outline.selection is selection):
            self._outline = Outline(selection) if selection else None
        spot = self._spot() if self.placing else None
        if step:
            near = self._outline.pivot if self._outline else self.camera.target
            handles.draw_grid(sheet, near if spot is None else spot, step)
        shown = list(handles.draw_places(sheet, sheet.sandbox.level))
        shown += self._outline.draw(sheet) if self._outline and not self.placing else ()
        under = [each for each in shown if math.dist(each.at, cursor) < handles.REACH]
        is_free = self._ray and not self._drag and not self.placing
        self._hovered = under[-1] if under and is_free else None
        for handle in shown:
            handles.draw_handle(sheet, handle, handle is self._hovered)
        if spot is not None and (at := sheet.project(spot)):
            length = 0.08 * math.dist(spot, sheet.eye)
            sheet.segment(spot, spot + about_z(self._heading()) @ (length, 0, 0), theme.GREEN)
            sheet.canvas.disc(at, 5, theme.GREEN)
            sheet.canvas.tag((at[0] + 16, at[1] + 22), self.placing.replace("_", " "), align=0)

    def _follow(self, ray: Ray, io: imgui.IO) -> None:
        if imgui.is_mouse_clicked(_LEFT):
            self._press(ray)
        elif imgui.is_mouse_clicked(_MIDDLE):
            self._drag = self._panning(ray)
        elif self._drag and any(imgui.is_mouse_dragging(each, _CLICK) for each in (_LEFT, _MIDDLE)):
            self._click = None
            self._drag(ray)
        if imgui.is_mouse_released(_LEFT) and self._click:
            self._click()
        if imgui.is_mouse_dragging(_RIGHT, 0) and not imgui.is_mouse_clicked(_RIGHT):
            self.camera.orbit(-io.mouse_delta.x * _ORBIT, io.mouse_delta.y * _ORBIT)
        if notches := self._zoom_limit.allow(io.mouse_wheel, io.delta_time):
            point = ray.on_ground()
            self.camera.zoom(_ZOOM**notches, self.camera.target if point is None else point)

    def _press(self, ray: Ray) -> None:
        handle, chosen = self._hovered, self._editor.selection
        self._drag, self._last_command = self._panning(ray), ""
        if self.placing:
            self._click = self._place
        elif handle and handle.grip is Grip.PLACE:
            self._click = partial(self._run, "select", handle.key)
        elif handle and chosen:
            self._take(handle, chosen, ray)
        else:
            key = ray.piece()
            self._click = partial(self._run, "select", key or "none")
            if chosen and key == chosen.key and not chosen.is_ground:
                self._drag = self._moving(chosen, ray, chosen.thing.position[2])

    def _take(self, handle: Handle, chosen: Selection, ray: Ray) -> None:
        height = float(handle.point[2])
        if handle.grip is Grip.MOVE:
            self._drag = self._moving(chosen, ray, height)
        elif handle.grip is Grip.TURN:
            self._drag = partial(self._turn, np.append(chosen.pivot[:2], height))
        elif handle.grip in (Grip.COPY, Grip.DELETE):
            self._click = partial(self._run, "duplicate" if handle.grip is Grip.COPY else "delete")
        else:
            if handle.grip is Grip.NEW_POINT:
                self._run("add_point", handle.number, *self._snapped(handle.point))
            is_there = handle.grip is Grip.POINT or self._editor.selection is not chosen
            self._drag = partial(self._move_point, handle.number, height) if is_there else None

    def _panning(self, ray: Ray) -> Drag:
        """The point that was grabbed stays under the cursor."""
        grabbed = ray.on_ground()
        grabbed = ray.on_plane(self.camera.target[2]) if grabbed is None else grabbed

        def pan(ray: Ray) -> None:
            if grabbed is not None and (point := ray.on_plane(grabbed[2])) is not None:
                shift = grabbed - point
                most = 2 * self.camera.distance  # near the horizon a pixel is a long way
                self.camera.pan(shift * min(1, most / max(math.hypot(*shift), 1e-9)))

        return pan

    def _moving(self, chosen: Selection, ray: Ray, height: float) -> Drag:
        def under(ray: Ray) -> Floats | None:
            point = None if chosen.is_ground else ray.on_ground()
            return ray.on_plane(height) if point is None else point

        grabbed = under(ray)

        def move(ray: Ray) -> None:
            if grabbed is not None and (point := under(ray)) is not None:
                self._run("move", *self._snapped(point - grabbed + chosen.thing.position))

        return move

    def _turn(self, pivot: Floats, ray: Ray) -> None:
        point, chosen = ray.on_plane(pivot[2]), self._editor.selection
        if point is not None and chosen:
            settings = self._editor.settings.value
            step = settings.grid_turn if settings.grid else math.radians(1)
            heading = round(math.atan2(point[1] - pivot[1], point[0] - pivot[0]) / step) * step
            turn = round(math.degrees(math.remainder(heading - chosen.thing.heading, math.tau)), 3)
            if turn:
                self._console.execute(f"turn {turn}")

    def _move_point(self, number: int, height: float, ray: Ray) -> None:
        if (point := ray.on_plane(height)) is not None:
            self._run("move_point", number, *self._snapped(point))

    def _spot(self) -> Floats | None:
        """Where a click would put the piece."""
        hit = self._ray.on_anything() if self._ray else None
        point = hit[0] if hit else self._ray.on_plane(0.0) if self._ray else None
        return None if point is None else np.array([*self._snapped(point), point[2]])

    def _heading(self) -> float:
        """Away from the camera, by the nearest step."""
        step = self._editor.settings.value.grid_turn
        return math.remainder(round(self.camera.heading / step) * step, math.tau)

    def _place(self) -> None:
        spot, hit = self._spot(), self._ray.on_anything() if self._ray else None
        if spot is None:
            return
        is_stacked = hit and layer_of_kind(type(hit[1].piece)) is Layer.THING
        is_stacked = is_stacked and layer_of_kind(KINDS[self.placing]) is Layer.THING
        position = spot.round(3).tolist()[: 3 if is_stacked else 2]
        heading = f"heading_deg={math.degrees(self._heading()):.6g}"
        words = ["place", self.placing, *map(str, position), heading, *self.settings]
        self._console.execute(syntax.join(words))
        self.placing = ""

    def _snapped(self, point: Floats) -> list[float]:
        return [self._editor.snapped(each) for each in point[:2].tolist()]

    def _run(self, *words: object) -> None:
        """Once, however many frames the mouse rests for."""
        command = syntax.join([str(word) for word in words])
        if command != self._last_command:
            self._last_command = command
            self._console.execute(command)

    def _delete(self) -> None:
        is_a_point = self._hovered and self._hovered.grip is Grip.POINT
        self._console.execute(
            f"delete_point {self._hovered.number}" if self._hovered and is_a_point else "delete"
        )

    def _drive_from_here(self) -> None:
        hit = self._ray.on_anything() if self._ray else None
        if hit is None:
            self._console.execute("edit off; pause off")
            return
        (x, y, z), heading = hit[0], math.degrees(math.remainder(self.camera.heading, math.tau))
        self._console.execute(
            f"teleport {x:.3f} {y:.3f} {z:.3f} {heading:.1f}; edit off; pause off"
        )

    def _frame(self) -> None:
        if self._outline:
            self._console.execute("look_at {:.3f} {:.3f}".format(*self._outline.pivot))

    def _let_go(self) -> None:
        if not self.placing:
            self._console.execute("select none")
        self.placing = ""
