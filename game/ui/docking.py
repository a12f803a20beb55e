"""Docks the panels round the scene, which gets the room that they leave."""

import re
from typing import NamedTuple

from imgui_bundle import imgui

_SPACE = 0x5C1DBAD  # the dock space's ID, which saved layouts hold
_SETTLING_FRAMES = 4  # after a drag, ImGui takes some frames to dock a window
_PIXELS = re.compile(r"\b(Pos|Size|SizeRef)=(-?\d+),(-?\d+)")

# Each panel has a node of its own, so that none is behind another's tab. ImGui gives the room of
# a closed panel to its neighbours. These are the panels' titles, and how much room each wants.
_LEFT = {"Keys": 4.5, "Overlays": 2.2, "Cards": 5.0}
_RIGHT = {"QA": 1.0, "Tuning": 1.4, "Compare": 1.0, "Friction curves": 1.0, "Controls": 1.0}
_BOTTOM = {"Plots": 1.0}


class Room(NamedTuple):
    """In pixels, from the top left."""

    x: float
    y: float
    width: float
    height: float


class Arrangement(NamedTuple):
    """ImGui's own account of where the user has put the panels, in a display of this size."""

    text: str
    width: int
    height: int


def scene_room() -> Room:
    node = imgui.internal.dock_builder_get_central_node(_SPACE)
    display = imgui.get_io().display_size
    if node is None or min(node.size.x, node.size.y) < 1:
        return Room(0, 0, display.x, display.y)
    return Room(node.pos.x, node.pos.y, node.size.x, node.size.y)


class Docking:
    def __init__(self) -> None:
        self.arrangement: Arrangement | None = None  # none: as shipped
        self._fitted: tuple[object, ...] = ()  # what the nodes were last made for
        self._frames_to_capture = 0
        imgui.get_io().config_flags |= imgui.ConfigFlags_.docking_enable.value

    def before_frame(self, width: int, height: int) -> None:
        """The user's arrangement grows with the display. ImGui loads one only between frames."""
        kept = self.arrangement
        if kept and self._fitted != (kept, width, height):
            self._fitted = kept, width, height
            across, down = width / kept.width, height / kept.height

            def scaled(pair: re.Match[str]) -> str:
                return f"{pair[1]}={round(int(pair[2]) * across)},{round(int(pair[3]) * down)}"

            imgui.load_ini_settings_from_memory(_PIXELS.sub(scaled, kept.text))

    def draw(self) -> None:
        """Before any panel."""
        display, em = imgui.get_io().display_size, imgui.get_font_size()
        if self.arrangement is None and self._fitted != (display.x, display.y, em):
            self._fitted = display.x, display.y, em
            _build(display, em)
        flags, more = imgui.DockNodeFlags_, imgui.internal.DockNodeFlagsPrivate_
        chosen = flags.passthru_central_node.value | flags.no_docking_over_central_node.value
        chosen |= more.no_window_menu_button.value | more.no_close_button.value
        imgui.dock_space_over_viewport(_SPACE, None, chosen)
        self._notice_drags(round(display.x), round(display.y))

    def restore(self) -> None:
        self.arrangement, self._fitted, self._frames_to_capture = None, (), 0

    def _notice_drags(self, width: int, height: int) -> None:
        if imgui.is_mouse_dragging(0) and imgui.get_io().want_capture_mouse:
            self._frames_to_capture = _SETTLING_FRAMES
        elif self._frames_to_capture:
            self._frames_to_capture -= 1
            if not self._frames_to_capture:
                self.arrangement = Arrangement(imgui.save_ini_settings_to_memory(), width, height)
                self._fitted = self.arrangement, width, height


def _build(display: imgui.ImVec2, em: float) -> None:
    builder, side = imgui.internal, imgui.Dir
    builder.dock_builder_remove_node(_SPACE)
    builder.dock_builder_add_node(_SPACE, builder.DockNodeFlagsPrivate_.dock_space.value)
    builder.dock_builder_set_node_size(_SPACE, display)
    rest, left = _SPACE, min(18.75 * em, 0.33 * display.x)
    for way, share, panels in (
        (side.left, left / display.x, _LEFT),
        (side.right, min(27 * em / (display.x - left), 0.65), _RIGHT),
        (side.down, 0.38, _BOTTOM),
    ):
        split = builder.dock_builder_split_node(rest, way, share)
        _stack(split.id_at_dir, panels)
        rest = split.id_at_opposite_dir
    builder.dock_builder_finish(_SPACE)


def _stack(node: int, panels: dict[str, float]) -> None:
    """From the top down. Halving the list leaves any two open panels a fair part of the room each,
    where splitting off one at a time would leave the first a sliver."""
    if len(panels) == 1:
        imgui.internal.dock_builder_dock_window(next(iter(panels)), node)
        return
    entries, half = list(panels.items()), len(panels) // 2
    upper, lower = dict(entries[:half]), dict(entries[half:])
    above, below = max(upper.values()), max(lower.values())
    split = imgui.internal.dock_builder_split_node(node, imgui.Dir.up, above / (above + below))
    _stack(split.id_at_dir, upper)
    _stack(split.id_at_opposite_dir, lower)
