"""The bar that scrubs through a rewound drive or a replay."""

from imgui_bundle import imgui

from game.replay.timeline import Timeline
from game.session import Session
from game.ui import widgets


def draw_timeline_bar(session: Session, timeline: Timeline) -> None:
    if not timeline.is_away:
        return
    console, display, flags = session.console, imgui.get_io().display_size, imgui.WindowFlags_
    imgui.set_next_window_pos((display.x / 2, widgets.em(3.6)), imgui.Cond_.always, (0.5, 0.0))
    imgui.set_next_window_size((min(widgets.em(32), display.x), 0))
    imgui.begin("Timeline", None, flags.no_decoration | flags.no_move | flags.no_focus_on_appearing)
    if timeline.is_replaying:
        widgets.command_button(
            console, "Play" if session.paused else "Pause", "pause", widgets.em(4)
        )
        imgui.same_line()
        widgets.command_button(console, "End replay", "end_replay")
    else:
        widgets.command_button(console, "Take over", "pause off")
    imgui.same_line()
    imgui.set_next_item_width(-1)
    first, last = timeline.span
    changed, time = imgui.slider_float("##time", session.world.time, first, last, "%.2f s")
    if changed:
        console.submit(f"seek {max(time, 0.0)}")
    imgui.end()
