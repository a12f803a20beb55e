"""The guided test's panel: what to do, what to see, and the verdict. It also asks about a bug."""

from imgui_bundle import imgui

from game.console import Console, syntax
from game.level.stations import Station
from game.qa.guide import VERDICTS, Guide
from game.qa.logbook import Logbook
from game.qa.report import Report
from game.session import Clock
from game.ui import theme, widgets

_WIDTH = 24  # ems
_COLOURS = {"pass": theme.GREEN, "fail": theme.RED, "skip": theme.DIM}


class GuidePanel:
    def __init__(self, guide: Guide, logbook: Logbook, console: Console, clock: Clock) -> None:
        self._guide, self._logbook, self._console, self._clock = guide, logbook, console, clock
        self._bug_note = ""
        self._was_typing = self._has_paused = False

    def draw(self) -> None:
        guide = self._guide
        is_typing = self._logbook.is_asking and self._ask_about_the_bug()
        if guide.station and guide.shows_panel:
            is_typing |= self._draw_station(guide.station)
        if is_typing != self._was_typing and guide.shows_panel:  # unpausing would close the editor
            if self._has_paused or (is_typing and not self._clock.paused):
                self._console.submit("pause on" if is_typing else "pause off")
                self._has_paused = is_typing
            self._was_typing = is_typing

    def _ask_about_the_bug(self) -> bool:
        display, flags = imgui.get_io().display_size, imgui.WindowFlags_
        imgui.set_next_window_pos((display.x / 2, display.y / 3), imgui.Cond_.always, (0.5, 0.5))
        imgui.set_next_window_size((widgets.em(_WIDTH), 0))
        imgui.begin("Bug", None, flags.no_decoration | widgets.FLOATING)
        widgets.note("The bug is logged. What went wrong?", theme.AMBER)
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        self._bug_note, _ = _note_field(self._bug_note)
        if imgui.is_item_deactivated():
            self._console.submit(syntax.join(["qa.describe", self._bug_note]))
            self._bug_note = ""
        imgui.end()
        return True

    def _draw_station(self, station: Station) -> bool:
        guide = self._guide
        imgui.begin("QA", None, widgets.QUIET)
        progress = f"   {guide.report.progress}" if guide.report else ""
        widgets.note(station.label + progress, theme.AMBER)
        widgets.note(station.instruction or "Drive about.", theme.TEXT)
        if station.look_for:
            widgets.note(f"You should see: {station.look_for}")
        for check in guide.drive.checks if guide.drive else ():
            widgets.note(str(check), theme.GREEN if check.passed else theme.RED)
        if not guide.is_watching:
            actions = dict.fromkeys(leg.action for leg in station.drive if leg.action)
            self._buttons(
                {each.replace("_", " ").capitalize(): f"qa.do {each}" for each in actions}
            )
        buttons = {"Drive it": syntax.join(["qa", station.name])}
        buttons |= {"Watch it": "qa.watch"} if station.drive else {}
        if station.camera != "chase":
            buttons |= {
                "View ahead": "camera chase",
                station.camera.title(): f"camera {station.camera}",
            }
        self._buttons(buttons | {"Leave": "qa.stop"})
        is_typing = False
        if guide.report:
            is_typing = self._draw_verdicts(station, guide.report)
            self._draw_tour(station, guide.report)
        imgui.end()
        return is_typing

    def _draw_verdicts(self, station: Station, report: Report) -> bool:
        guide = self._guide
        imgui.separator()
        if result := report.results.get(station.name):
            widgets.note(f"{result.verdict.capitalize()}. {result.note}", _colour(result.verdict))
        old = report.run.notes.get(station.name, "")
        note, is_typing = _note_field(old)
        if note != old or imgui.is_item_activated():
            self._console.submit(syntax.join(["qa.note", note]))
        has_picture = guide.moment and guide.moment.picture is not None
        picture = "Retake the picture" if has_picture else "Take the picture"
        verdicts = {each.capitalize(): f"qa.{each}" for each in VERDICTS}
        self._buttons(verdicts | {picture: "qa.picture"})
        return is_typing

    def _draw_tour(self, station: Station, report: Report) -> None:
        console, guide = self._console, self._guide
        imgui.separator()
        self._buttons({"Previous": "qa.previous", "Next": "qa.next"})
        imgui.same_line()
        imgui.set_next_item_width(-1)
        if imgui.begin_combo("##stations", "Stations", imgui.ComboFlags_.height_large):
            for number, each in enumerate(guide.listed):
                result = report.results.get(each.name)
                verdict = (
                    result.verdict if result else "failed before" * report.has_failed(each.name)
                )
                if imgui.selectable(f"##{number}", each.name == station.name)[0]:
                    console.submit(syntax.join(["qa", each.name]))
                if each.name == station.name:
                    imgui.set_item_default_focus()
                imgui.same_line()
                widgets.note(f"{each.label}   {verdict}", _colour(verdict))
            if not guide.listed:
                widgets.note("None has failed.")
            imgui.end_combo()
        if imgui.checkbox("Failed only", guide.settings.value.failed_only)[0]:
            console.submit("toggle qa.failed_only")
        imgui.same_line()
        self._buttons({"Open the report": "qa.report", "New run": "qa.new"})

    def _buttons(self, commands: dict[str, str]) -> None:
        widgets.command_buttons(self._console, commands)


def _note_field(text: str) -> tuple[str, bool]:
    """The text, and whether it is being typed."""
    imgui.set_next_item_width(-1)
    _, text = imgui.input_text_with_hint("##note", "A note; Enter keeps it", text)
    return text, imgui.is_item_active()


def _colour(verdict: str) -> int:
    return _COLOURS.get(verdict, theme.TEXT)
