"""The bar that scrubs through a rewound drive or a replay."""

from imgui_bundle import imgui

from game.console import Console
from game.replay.timeline import Timeline
from game.ui import widgets


def draw_timeline_bar(console: Console, timeline: Timeline, now: float, is_paused: bool) -> None:
    if not timeline.is_away:
        return
    display, flags = imgui.get_io().display_size, imgui.WindowFlags_
    imgui.set_next_window_pos((display.x / 2, widgets.em(3.6)), imgui.Cond_.always, (0.5, 0.0))
    imgui.set_next_window_size((min(widgets.em(32), display.x), 0))
    imgui.begin("Timeline", None, flags.no_decoration | flags.no_move | flags.no_focus_on_appearing)
    if timeline.is_replaying:
        widgets.command_button(console, "Play" if is_paused else "Pause", "pause", widgets.em(4))
        imgui.same_line()
        widgets.command_button(console, "End replay", "end_replay")
    else:
        widgets.command_button(console, "Take over", "pause off")
    imgui.same_line()
    imgui.set_next_item_width(-1)
    first, last = timeline.span
    changed, time = imgui.slider_float("##time", now, first, last, "%.2f s")
    if changed:
        console.submit(f"seek {max(time, 0.0)}")
    imgui.end()
