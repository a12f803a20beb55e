"""The bar that scrubs through a rewound drive or a replay."""

from imgui_bundle import imgui

from game.console import Console
from game.replay.timeline import Timeline
from game.ui import widgets


def draw_timeline_bar(console: Console, timeline: Timeline, now: float, is_paused: bool) -> None:
    if not timeline.is_away:
        return
    widgets.over_the_scene("Timeline", 3.6, 32)
    if timeline.is_replaying:
        widgets.command_button(console, "Play" if is_paused else "Pause", "pause", widgets.em(4))
        imgui.same_line()
        widgets.command_button(console, "End replay", "toggle_replay")
    else:
        widgets.command_button(console, "Take over", "pause off")
    imgui.same_line()
    imgui.set_next_item_width(-1)
    first, last = timeline.span
    changed, time = imgui.slider_float("##time", now, first, last, "%.2f s")
    if changed:
        console.submit(f"seek {max(time, 0.0)}")
    imgui.end()
