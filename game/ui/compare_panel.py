"""The lab's figures for the two set-ups, side by side."""

from imgui_bundle import imgui

from game.console import Console
from game.tuning.comparison import QUICK, Comparison
from game.tuning.vehicle import VehicleTuning
from game.ui import labels, theme, widgets


def draw_compare_panel(console: Console, comparison: Comparison, tuning: VehicleTuning) -> None:
    with widgets.panel(console, "Compare", "show.compare") as is_visible:
        if not is_visible:
            return
        can_run = not (comparison.is_running or comparison.is_complete)
        buttons = {
            "Run the quick tests": "compare" if can_run else "",
            "Swap##set-ups": "swap_setup",
        }
        widgets.command_buttons(console, buttons)
        imgui.same_line()
        if comparison.is_running:
            done, count = comparison.progress
            imgui.progress_bar(done / count, (-1, 0), f"{done} of {count}")
        else:
            widgets.note("Not yet run as it is now" if can_run else f"You drive {tuning.label}")
        imgui.begin_child("figures", child_flags=imgui.ChildFlags_.nav_flattened)
        for manoeuvre in QUICK:
            title = labels.words(manoeuvre.replace("-", " "))
            if imgui.collapsing_header(title, imgui.TreeNodeFlags_.default_open):
                _draw_figures(comparison, manoeuvre)
        imgui.end_child()


def _draw_figures(comparison: Comparison, manoeuvre: str) -> None:
    for note in comparison.notes(manoeuvre):
        widgets.note(note, theme.AMBER)
    rows = comparison.rows(manoeuvre)
    if not (rows and imgui.begin_table(manoeuvre, 4, imgui.TableFlags_.row_bg)):
        return
    imgui.table_setup_column("figure", imgui.TableColumnFlags_.width_stretch)
    for heading in "AB-":
        imgui.table_setup_column(heading, imgui.TableColumnFlags_.width_fixed, widgets.em(3.3))
    for heading in ("", "A", "B", "A - B"):
        imgui.table_next_column()
        widgets.text(heading, theme.DIM, align=1)
    for row in rows:
        imgui.table_next_column()
        widgets.note(labels.words(row.label) + f", {row.unit}" * bool(row.unit), theme.TEXT)
        for text, colour in zip(row.cells, (theme.TEXT, theme.TEXT, theme.AMBER), strict=True):
            imgui.table_next_column()
            widgets.text(text, colour, align=1)
    imgui.end_table()
