"""The game with two more commands, for tests.

`where` prints the widgets' places and the readouts. After `render_less`, frames are rendered only
for screenshots, as that is slow with no graphics card.
"""

import json
import sys
import time
from pathlib import Path


def read_events(engine):
    """Panda3D reads a window's events only as it renders a frame."""
    active = [each for each in engine.windows if each.is_active()]
    for each in active:
        each.set_active(False)
    engine.render_frame()
    for each in active:
        each.set_active(True)


def main():
    sys.path[0] = str(Path(__file__).parents[3])
    from imgui_bundle import imgui

    from game import cli
    from game.app.app import App
    from game.ui import widgets

    making, made, frames, renders = {}, {}, 0, True

    def watch(module, name, label_of=str):
        make = getattr(module, name)

        def watched(first, *arguments, **options):
            result = make(first, *arguments, **options)
            middle = (imgui.get_item_rect_min() + imgui.get_item_rect_max()) / 2
            if imgui.is_item_visible() and not (name == "begin_combo" and result):
                making.setdefault(label_of(first), (round(middle.x), round(middle.y)))
            return result

        setattr(module, name, watched)

    for name in (
        "button",
        "begin_combo",
        "selectable",
        "collapsing_header",
        "input_text_with_hint",
    ):
        watch(imgui, name)
    watch(widgets, "edit", lambda variable: variable.name)
    start, frame = App.__init__, App.frame

    def render_less():
        nonlocal renders
        renders = False

    def started(app, *arguments):
        start(app, *arguments)

        def where():
            readouts = [text for text, _ in app.interface.readouts.rows()]
            seen = {"widgets": made, "readouts": readouts, "frame": frames}
            print("where", json.dumps(seen | {"speed": app.session.car.speed}), flush=True)

        app.session.console.registry.command("where", "", "", where)
        app.session.console.registry.command("render_less", "", "", render_less)

    def framed(app, dt):
        nonlocal frames
        frames += 1
        making.clear()
        frame(app, dt, renders)
        if not renders:
            read_events(app.view.base.graphicsEngine)
        made.clear()
        made.update(making)
        time.sleep(0.03)  # the cores are shared with other tests

    App.__init__, App.frame = started, framed
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
