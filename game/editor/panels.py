"""The editor's panels: the palette with the tools, and the settings of what is selected."""

import inspect
import itertools

from imgui_bundle import imgui

from game.console import Console
from game.editor.editor import Editor
from game.editor.findings import Findings
from game.editor.mouse import Mouse
from game.editor.recorder import StationRecorder
from game.editor.starters import KINDS
from game.editor.variables import PREFIX
from game.level.file_piece import FilePiece
from game.ui import theme, widgets
from game.ui.docking import scene_room
from game.ui.save_field import SaveField

_PALETTE, _SETTINGS = 17.5, 23.0  # ems wide
_GRIDS = 0, 0.1, 0.25, 0.5, 1, 2, 5, 10  # m
_HELP = (
    "Drag to pan, right-drag to orbit, wheel to zoom. Q and E turn, C copies, Delete deletes, "
    "Z undoes, Y redoes. Space drives from the cursor."
)


class Panels:
    def __init__(
        self, console: Console, editor: Editor, findings: Findings, recorder: StationRecorder
    ) -> None:
        self._console, self._editor = console, editor
        self._findings, self._recorder = findings, recorder
        self._save_as = SaveField(console, "save_level", "my_level.toml")
        self._file = ""

    def draw(self, mouse: Mouse) -> None:
        draft = self._editor.draft
        title = widgets.literal(draft.level.name + " (unsaved)" * draft.is_unsaved)
        with widgets.palette(self._console, f"{title}###Editor", "edit", (_PALETTE, 40.5)) as shown:
            if shown:
                self._draw_tools()
                self._draw_findings()
                self._draw_palette(mouse)
                widgets.note(_HELP)
        if chosen := self._editor.selection:
            flags, margin = imgui.WindowFlags_, widgets.em(0.75)
            room = scene_room()
            corner = room.x + room.width - margin, room.y + margin
            imgui.set_next_window_pos(corner, imgui.Cond_.always, (1, 0))
            size = widgets.em(_SETTINGS), room.height - 2 * margin
            imgui.set_next_window_size_constraints((size[0], 0), size)
            imgui.begin(
                "Piece",
                None,
                flags.no_title_bar | flags.always_auto_resize | widgets.FLOATING | widgets.QUIET,
            )
            widgets.note(chosen.key, theme.AMBER)
            imgui.push_id(chosen.key)
            widgets.variable_rows(self._console, self._console.registry.family("piece"), PREFIX)
            imgui.pop_id()
            imgui.end()

    def draw_recording(self) -> None:
        if take := self._recorder.take:
            widgets.over_the_scene("Recording", 4)
            imgui.align_text_to_frame_padding()
            imgui.text_unformatted(f"{take.table['name']}: {take.seconds:.1f} s recorded")
            for label, command in (("Finish", "end_station"), ("Discard", "end_station discard")):
                imgui.same_line()
                widgets.command_button(self._console, label, command)
            imgui.end()

    def _draw_tools(self) -> None:
        console, draft = self._console, self._editor.draft
        for label, command, is_possible in (
            ("Undo", "undo", draft.undos),
            ("Redo", "redo", draft.redos),
            ("Audit", "audit", True),
            ("Drive", "edit off; pause off", True),
        ):
            imgui.begin_disabled(not is_possible)
            widgets.command_button(console, label, command)
            imgui.end_disabled()
            imgui.same_line()
        imgui.new_line()
        if draft.own_file:
            widgets.command_button(console, "Save", "save_level", -1)
        else:
            self._save_as.draw()
        names = (f"drive_{number}" for number in itertools.count(1))
        name = next(each for each in names if each not in draft.level.stations)
        record = f"edit off; record_station {name}; pause off"
        widgets.command_button(console, "Record a station from the car", record, -1)
        step = self._editor.settings.value.grid
        if imgui.begin_combo("Grid", f"{step:g} m" if step else "none"):
            for each in _GRIDS:
                if imgui.selectable(f"{each:g} m" if each else "none", each == step)[0]:
                    console.submit(f"edit.grid {each}")
            imgui.end_combo()

    def _draw_findings(self) -> None:
        for number, finding in enumerate(self._findings.latest):
            command = "look_at {} {}".format(*finding.position)
            widgets.command_button(self._console, f"Show##{number}", command)
            imgui.same_line()
            widgets.note(finding.message, theme.RED)

    def _draw_palette(self, mouse: Mouse) -> None:
        imgui.separator()
        if imgui.begin_table("palette", 2):
            for name, kind in KINDS.items():
                imgui.table_next_column()
                if imgui.selectable(name.replace("_", " "), mouse.placing == name)[0]:
                    mouse.placing = "" if mouse.placing == name else name
                widgets.tooltip((inspect.getdoc(kind) or "").partition("\n")[0])
            imgui.end_table()
        mouse.settings = []
        if mouse.placing and issubclass(KINDS[mouse.placing], FilePiece):
            imgui.set_next_item_width(-1)
            _, self._file = imgui.input_text_with_hint("##from", "Its file; then click", self._file)
            mouse.settings = [f"file={self._file}"] if self._file else []
        imgui.separator()
