"""Gives ImGui's text fields the system's clipboard."""

import contextlib

from imgui_bundle import imgui


def install() -> None:
    """For the current ImGui context."""
    platform = imgui.get_platform_io()
    platform.platform_get_clipboard_text_fn = _paste
    platform.platform_set_clipboard_text_fn = _copy


def _paste(_: object) -> str:
    import copykitten

    with contextlib.suppress(copykitten.CopykittenError):  # it holds no text
        return copykitten.paste()
    return ""


def _copy(_: object, text: str) -> None:
    import copykitten

    with contextlib.suppress(copykitten.CopykittenError):  # another program is holding it
        copykitten.copy(text)
