"""The guided test's panel: what to do, what to see, and the verdict."""

from imgui_bundle import imgui

from game.console import Console, syntax
from game.qa.guide import VERDICTS, Guide
from game.ui import theme, widgets

_WIDTH = 24  # ems


class GuidePanel:
    def __init__(self, guide: Guide, console: Console) -> None:
        self._guide, self._console = guide, console
        self._note = ""

    def draw(self) -> None:
        guide, station, console = self._guide, self._guide.station, self._console
        if station is None or not guide.shows_panel:
            return
        display, flags = imgui.get_io().display_size, imgui.WindowFlags_
        corner = widgets.em(0.75), display.y - widgets.em(2.75)
        imgui.set_next_window_pos(corner, imgui.Cond_.always, (0, 1))
        imgui.set_next_window_size((widgets.em(_WIDTH), 0))
        imgui.begin("QA", None, flags.no_title_bar | flags.no_resize | flags.no_focus_on_appearing)
        progress = f"   {guide.report.progress}" if guide.report else ""
        widgets.note(station.name + progress, theme.AMBER)
        widgets.note(station.instruction or "Drive about.", theme.TEXT)
        if station.look_for:
            widgets.note(f"You should see: {station.look_for}")
        for check in guide.drive.checks if guide.drive else ():
            widgets.note(str(check), theme.GREEN if check.passed else theme.RED)
        if not guide.is_watching:
            for action in dict.fromkeys(leg.action for leg in station.drive if leg.action):
                label = action.replace("_", " ").capitalize()
                widgets.command_button(console, label, f"qa.do {action}")
        if guide.report:
            self._draw_verdicts()
        widgets.command_button(console, "Drive it", syntax.join(["qa", station.name]))
        if station.drive:
            imgui.same_line()
            widgets.command_button(console, "Watch it", "qa.watch")
        imgui.same_line()
        widgets.command_button(console, "Leave", "qa.stop")
        imgui.end()

    def _draw_verdicts(self) -> None:
        imgui.set_next_item_width(-1)
        _, self._note = imgui.input_text_with_hint("##note", "A note", self._note)
        for verdict in VERDICTS:
            if imgui.button(verdict.capitalize()):
                self._console.submit(syntax.join([f"qa.{verdict}", self._note]))
                self._note = ""
            imgui.same_line()
