"""The widget that edits a value of each declared kind."""

import math
import typing
from typing import Any

from imgui_bundle import imgui

from game.console import Variable, syntax, values
from game.ui import theme
from physics.numerics import clamp, lerp
from physics.settings import Setting

_WIDE = 5  # a range this many times the value would leave a slider too coarse
_REACH = 3  # such a slider ends at this many times the value, and can be dragged on from there
_LEAST_ANGLE = 2.0  # deg each way that the slider of a signed angle covers
_LOGARITHMIC_FROM = 1000  # a range from zero to this is logarithmic, while the value is zero
_NO_INPUT = imgui.SliderFlags_.no_input  # ImGui's own typing rounds to float32, and takes no unit
_OPENING_FRAMES = 4  # within which a text field has taken the keyboard


def edit(variable: Variable) -> str | None:
    """The words for the new value, once the user has changed it. Call it under an ID of its own."""
    setting, value = variable.setting, variable.get()
    storage, typing_key = imgui.get_state_storage(), imgui.get_id("typing")
    if frames := storage.get_int(typing_key):
        if frames == _OPENING_FRAMES:
            imgui.set_keyboard_focus_here()
        words = _text_editor("##typed", variable, value)
        storage.set_int(typing_key, 1 if imgui.is_item_active() and words is None else frames - 1)
        return words
    if setting.kind is bool:
        changed, value = imgui.checkbox("##value", value)
        return values.show(value) if changed else None
    if isinstance(value, str) and (choices := variable.complete()):
        index = choices.index(value) if value in choices and not variable.remark else -1
        changed, index = imgui.combo("##value", index, choices)
        return values.show(choices[index]) if changed else None
    if setting.kind in (int, float):
        changed, value = _number_editor(variable, value)
    elif typing.get_args(setting.kind) in ((float,) * 2, (float,) * 3) or _is_point(variable):
        changed, value = _vector_editor(variable, value)
    else:
        return _text_editor("##value", variable, value)
    if (imgui.is_item_clicked() and imgui.get_io().key_ctrl) or imgui.is_item_clicked(1):
        imgui.internal.clear_active_id()
        storage.set_int(typing_key, _OPENING_FRAMES)
        return None
    return values.show(value) if changed else None


def _is_point(variable: Variable) -> bool:
    """A hardpoint is declared as a list of any length, as it may be empty."""
    setting = variable.setting
    return setting.kind == tuple[float, ...] and setting.unit == "m" and len(variable.get()) == 3


def _text_editor(label: str, variable: Variable, value: Any) -> str | None:
    flags, is_text = imgui.InputTextFlags_, variable.setting.kind is str
    shown = value if is_text else values.show(value)
    entered, text = imgui.input_text(label, shown, flags.enter_returns_true)
    if (entered or imgui.is_item_deactivated_after_edit()) and text != shown:
        return syntax.quote(text) if is_text else text.replace(";", " ").strip() or None
    return None


def _number_editor(variable: Variable, value: float) -> tuple[bool, float]:
    setting = variable.setting
    low, high, unit = setting.low, setting.high, setting.unit.replace("%", "%%")
    typical = abs(variable.default)
    digits = "%.0f" if setting.kind is int or abs(value) >= 1000 else "%.4g"
    shown = "wheels differ" if variable.remark else f"{digits} {unit}"
    if math.isinf(high - low):
        speed = (typical or 1) / 200
        changed, value = imgui.drag_float("##value", value, speed, format=shown, flags=_NO_INPUT)
    else:
        size = _before_the_drag(max(typical, abs(value)))
        is_logarithmic = not size and low >= 0 and high >= _LOGARITHMIC_FROM
        flags = _NO_INPUT | (imgui.SliderFlags_.logarithmic if is_logarithmic else 0)
        changed, value = _slider(value, *_ends(setting, size), shown, flags)
    value = round(value) if setting.kind is int else float(f"{value:.5g}")  # ImGui has float32
    return changed, min(max(value, low), high)


def _slider(value: float, low: float, high: float, shown: str, flags: int) -> tuple[bool, float]:
    """At rest, a line under the value takes the place of the grab, which would cover a digit."""
    imgui.push_style_color(imgui.Col_.slider_grab, 0)
    changed, value = imgui.slider_float("##value", value, low, high, shown, flags)
    imgui.pop_style_color()
    if high > low and not imgui.is_item_active():
        corner, far = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        left, right = sorted(
            lerp(corner.x, far.x, clamp((each - low) / (high - low), 0.0, 1.0))
            for each in (0.0, value)
        )
        colour = theme.faded(theme.AMBER, 0.7 * imgui.get_style().alpha)
        top_left = left - 1, far.y - imgui.get_font_size() / 8
        imgui.get_window_draw_list().add_rect_filled(top_left, (right + 1, far.y), colour)
    return changed, value


def _ends(setting: Setting, size: float) -> tuple[float, float]:
    """Of the slider for a value of about this size."""
    low, high = setting.low, setting.high
    if low < 0 < high and setting.unit == "deg":
        reach = max(_REACH * size, _LEAST_ANGLE)
        return max(low, -reach), min(high, reach)
    is_wide = low >= 0 and 0 < _WIDE * size < high
    return low, min(high, _REACH * max(size, low)) if is_wide else high


def _before_the_drag(number: float) -> float:
    """A slider's range must not move under the hand."""
    storage, key = imgui.get_state_storage(), imgui.get_id("size")
    if imgui.internal.get_active_id() != imgui.get_id("##value"):
        storage.set_float(key, number)
    return storage.get_float(key)


def _vector_editor(variable: Variable, value: list[float]) -> tuple[bool, list[float]]:
    setting = variable.setting
    drag = imgui.drag_float2 if len(value) == 2 else imgui.drag_float3
    speed = max([*map(abs, variable.default), 0.5]) / 400
    changed, dragged = drag("##value", value, speed, format="%.4g", flags=_NO_INPUT)
    return changed, [min(max(float(f"{each:.6g}"), setting.low), setting.high) for each in dragged]
