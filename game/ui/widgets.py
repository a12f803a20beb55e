"""Widgets made from declarations. Each change is a console command, as if it had been typed."""

import math
import typing
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from imgui_bundle import imgui

from game.console import Console, Variable, syntax, values
from game.ui import theme

_LOGARITHMIC_SPAN = 30  # a range this many times the default leaves a linear slider too coarse


def em(count: float) -> float:
    return count * imgui.get_font_size()


@contextmanager
def panel(
    console: Console,
    title: str,
    variable: str,
    place: tuple[float, float],
    size: tuple[float, float],
) -> Iterator[bool]:
    """A window whose close button clears `variable`. At first, and after the display is resized,
    it is at `place`, a share of the free room, and `size` is in ems. Yields whether its content
    can be seen."""
    display = imgui.get_io().display_size
    margin = em(0.75)
    room = display.x - 2 * margin, display.y - 2 * margin
    if _has_display_changed(title):
        anchor = margin + room[0] * place[0], margin + room[1] * place[1]
        imgui.set_next_window_pos(anchor, imgui.Cond_.always, place)
        imgui.set_next_window_size((min(em(size[0]), room[0]), min(em(size[1]), room[1])))
    is_visible, stays_open = imgui.begin(title, True, imgui.WindowFlags_.no_focus_on_appearing)
    try:
        yield is_visible
    finally:
        imgui.end()
    if not stays_open:
        console.submit(f"{variable} off")


def _has_display_changed(title: str) -> bool:
    """Since that panel last asked."""
    display, storage, key = (
        imgui.get_io().display_size,
        imgui.get_state_storage(),
        imgui.get_id(title),
    )
    before, now = storage.get_int(key), int(display.x) << 15 | int(display.y)
    storage.set_int(key, now)
    return before != now


def command_button(console: Console, label: str, commands: str, width: float = 0.0) -> None:
    if imgui.button(label, (width, 0)):
        console.submit(commands)


def note(text: str, colour: int = theme.DIM) -> None:
    imgui.push_style_color(imgui.Col_.text, colour)
    imgui.push_text_wrap_pos(0)
    imgui.text_unformatted(text)
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def tooltip(text: str) -> None:
    if imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(em(26))
        imgui.text_unformatted(text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def variable_rows(console: Console, variables: Iterable[Variable], prefix: str = "") -> None:
    """A row for each: its name without `prefix`, its editor, and a reset button once changed."""
    if not imgui.begin_table(f"rows {prefix}", 3):
        return
    imgui.table_setup_column("name", imgui.TableColumnFlags_.width_stretch, 1.0)
    imgui.table_setup_column("value", imgui.TableColumnFlags_.width_stretch, 1.0)
    imgui.table_setup_column("reset", imgui.TableColumnFlags_.width_fixed, em(2.8))
    for variable in variables:
        imgui.push_id(variable.name)
        _row(console, variable, variable.name.removeprefix(prefix))
        imgui.pop_id()
    imgui.end_table()


def _row(console: Console, variable: Variable, label: str) -> None:
    value = variable.get()
    is_changed = variable.is_changed
    imgui.table_next_column()
    imgui.align_text_to_frame_padding()
    remark = variable.remark
    colour = theme.floats(theme.AMBER if is_changed else theme.TEXT)
    imgui.text_colored(colour, f"{label} *" if remark else label)
    tooltip(
        f"{variable.name}\n{variable.help}.\nGive {variable.setting.allowed}.\n{remark}".strip()
    )
    imgui.table_next_column()
    imgui.set_next_item_width(-1)
    if (words := _editor(variable, value)) is not None:
        console.submit(f"{variable.name} {words}")
    imgui.table_next_column()
    if is_changed:
        command_button(console, "reset", f"default {variable.name}")
        tooltip(f"Back to {values.show(variable.default)}")


def _editor(variable: Variable, value: Any) -> str | None:
    """The words for the new value, once the user has changed it."""
    setting = variable.setting
    if setting.kind is bool:
        changed, value = imgui.checkbox("##value", value)
    elif isinstance(value, str) and (choices := variable.complete()):
        changed, index = imgui.combo(
            "##value", choices.index(value) if value in choices else -1, choices
        )
        value = choices[index]
    elif setting.kind in (int, float):
        changed, value = _number_editor(variable, value)
    elif typing.get_args(setting.kind) in ((float,) * 2, (float,) * 3):
        changed, value = _vector_editor(variable, value)
    else:
        flags = imgui.InputTextFlags_.enter_returns_true
        is_text = setting.kind is str
        shown = value if is_text else values.show(value)
        entered, text = imgui.input_text("##value", shown, flags)
        if entered or (imgui.is_item_deactivated_after_edit() and text != shown):
            return syntax.quote(text) if is_text else text.replace(";", " ")
        return None
    return values.show(value) if changed else None


def _number_editor(variable: Variable, value: float) -> tuple[bool, float]:
    setting = variable.setting
    low, high, unit = setting.low, setting.high, setting.unit.replace("%", "%%")
    typical = abs(variable.default)
    digits = "%.0f" if setting.kind is int or abs(value) >= 1000 else "%.4g"
    if math.isinf(high - low):
        changed, value = imgui.drag_float(
            "##value", value, (typical or 1) / 200, format=f"{digits} {unit}"
        )
    else:
        is_wide = low >= 0 and 0 < typical * _LOGARITHMIC_SPAN < high
        flags = imgui.SliderFlags_.logarithmic if is_wide else 0
        changed, value = imgui.slider_float("##value", value, low, high, f"{digits} {unit}", flags)
    value = round(value) if setting.kind is int else float(f"{value:.5g}")  # ImGui has float32
    return changed, min(max(value, low), high)


def _vector_editor(variable: Variable, value: list[float]) -> tuple[bool, list[float]]:
    setting = variable.setting
    drag = imgui.drag_float2 if len(value) == 2 else imgui.drag_float3
    speed = max(*map(abs, variable.default), 0.5) / 400
    changed, dragged = drag("##value", value, speed, format="%.4g")
    return changed, [min(max(float(f"{each:.6g}"), setting.low), setting.high) for each in dragged]
