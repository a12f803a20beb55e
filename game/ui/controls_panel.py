"""Rebinding, the settings of keys, gamepad and wheel, and the calibration screen."""

from imgui_bundle import imgui

from game.console import Console, syntax
from game.input.bindings import Bindings
from game.input.calibration import STEPS, Calibration
from game.input.controllers import UNCHECKED, Controllers
from game.ui import theme, widgets
from game.ui.key_help import ACTIONS, key_label
from game.ui.widgets import em

_PULSING = "Keep your hands off the wheel while it turns."


class ControlsPanel:
    """What is changed in it is kept for the next start."""

    def __init__(self, console: Console, bindings: Bindings, controllers: Controllers) -> None:
        self._console, self._bindings, self._controllers = console, bindings, controllers
        self._was_capturing = False

    def draw(self) -> None:
        console, bindings, controllers = self._console, self._bindings, self._controllers
        if self._was_capturing and bindings.capturing is None:
            console.submit("keep bindings")

        def rows(*groups: str) -> None:
            for group in groups:
                imgui.separator_text(group)
                widgets.variable_rows(
                    console, console.registry.variables(f"{group}."), f"{group}.", keeps=True
                )

        with widgets.panel(console, "Controls", "show.controls") as is_visible:
            if not is_visible:
                return
            imgui.begin_tab_bar("devices")
            if imgui.begin_tab_item("Bindings")[0]:
                _draw_bindings(console, bindings)
                imgui.end_tab_item()
            if imgui.begin_tab_item("Keys and gamepad")[0]:
                rows("steering", "reverse", "clutch_key", "pad")
                imgui.end_tab_item()
            if imgui.begin_tab_item("Wheel and pedals")[0]:
                widgets.command_button(console, "Calibrate...", "calibrate")
                imgui.same_line()
                widgets.command_button(console, "Clutch and shifter...", "calibrate manual")
                if controllers.wheel and controllers.wheel.has_motor:
                    imgui.same_line()
                    widgets.command_button(console, "Check the force...", "calibrate force")
                _draw_wheel_meters(controllers)
                rows("feedback", "wheel", "pedal", "shifter")
                imgui.end_tab_item()
            imgui.end_tab_bar()
        self._was_capturing = bindings.capturing is not None


def draw_calibration(console: Console, controllers: Controllers, calibration: Calibration) -> None:
    step = calibration.step
    if step is None:
        return
    display, flags = imgui.get_io().display_size, imgui.WindowFlags_
    imgui.set_next_window_pos((display.x / 2, display.y / 2), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size((em(32), 0))
    imgui.begin(
        "Calibrate the wheel and pedals",
        None,
        flags.no_resize | flags.no_collapse | flags.no_docking,
    )
    widgets.note("Step {} of {}".format(*calibration.progress))
    imgui.push_font(None, 1.25 * theme.FONT_SIZE)
    widgets.note(_PULSING if calibration.is_pulsing else STEPS[step], theme.AMBER)
    imgui.pop_font()
    widgets.command_button(console, "Next (Enter)", "calibrate next")
    if imgui.is_key_pressed(imgui.Key.enter, False) and not imgui.get_io().want_text_input:
        console.submit("calibrate next")
    if step not in ("rest", "right"):
        imgui.same_line()
        widgets.command_button(
            console, "Skip" if step == "force" else "I have none", "calibrate skip"
        )
    imgui.same_line()
    widgets.command_button(console, "Cancel", "calibrate cancel")
    for name, device in controllers.devices.by_name.items():
        imgui.separator_text(name)
        for axis, reading in enumerate(device.axes()):
            _meter(f"axis {axis}", (reading + 1) / 2, f"{reading:+z.2f}")
    if not controllers.devices.by_name:
        widgets.note("No controller is plugged in.")
    imgui.end()


def _draw_bindings(console: Console, bindings: Bindings) -> None:
    widgets.note("Click + and press a key or a button to add it. Click a binding to remove it.")
    own = {commands: commands for commands in bindings.table.values() if commands not in ACTIONS}
    for commands, meaning in (ACTIONS | own).items():
        imgui.push_id(commands)
        imgui.text_unformatted(meaning)
        imgui.same_line(em(12.5))
        if bindings.capturing == commands:
            imgui.text_colored(theme.floats(theme.AMBER), "Press it now, or Escape")
        else:
            if imgui.small_button("+"):
                bindings.capturing = commands
            for key in bindings.keys_for(commands):
                imgui.same_line()
                if imgui.small_button(key_label(key)):
                    console.submit(syntax.join(["unbind", key]) + "; keep bindings")
        imgui.pop_id()
    widgets.command_button(console, "Back to the defaults", "default_bindings; keep bindings")


def _draw_wheel_meters(controllers: Controllers) -> None:
    wheel, feedback = controllers.wheel, controllers.feedback
    demand = controllers.rig.read(controllers.devices.by_name)
    _meter("steer", (1 - demand.steer) / 2, f"{demand.steer:+z.2f}")
    for name in controllers.rig.pedals:
        _meter(name, getattr(demand, name), f"{getattr(demand, name):.0%}")
    _meter("force", abs(feedback.force), f"{feedback.force:+z.0%}")
    _meter("clipping", feedback.clipping, f"{feedback.clipping:.0%} of the time")
    if wheel is None:
        widgets.note("No calibrated wheel is plugged in.")
    elif not wheel.has_motor:
        widgets.note(f"{wheel.name} has no force feedback that SDL can drive.")
    elif controllers.is_force_unchecked:
        widgets.note(UNCHECKED, theme.AMBER)


def _meter(label: str, share: float, text: str) -> None:
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(label)
    imgui.same_line(em(6))
    imgui.progress_bar(share, (em(15), 0), "")
    imgui.same_line()
    imgui.text_unformatted(text)
