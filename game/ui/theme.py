"""The fonts, colours and sizes that every panel and overlay shares."""

from dataclasses import dataclass, field
from pathlib import Path

import imgui_bundle
from imgui_bundle import imgui

FONT_SIZE = 16.0  # pixels, in a 1280 x 720 window
_MOST_WIDTHS = 1000
_SIZES = (
    "window_padding", "frame_padding", "cell_padding", "item_spacing", "item_inner_spacing",
    "indent_spacing", "scrollbar_size", "grab_min_size", "window_rounding", "frame_rounding",
    "grab_rounding", "popup_rounding",
)  # fmt: skip


def rgb(code: int, alpha: float = 1.0) -> int:
    """ImGui's packed colour, from 0xRRGGBB."""
    return round(alpha * 255) << 24 | (code & 0xFF) << 16 | code & 0xFF00 | code >> 16


def faded(colour: int, alpha: float) -> int:
    return round((colour >> 24) * alpha) << 24 | colour & 0xFFFFFF


def floats(colour: int) -> imgui.ImVec4:
    return imgui.color_convert_u32_to_float4(colour)


TEXT = rgb(0xF2F4F7)
DIM = rgb(0xA5AFBD)
FAINT = rgb(0xFFFFFF, 0.16)
CARD = rgb(0x10141A, 0.82)
PLATE = rgb(0x1B212A)  # a card in a panel
OUTLINE = rgb(0x000000, 0.65)
AMBER = rgb(0xFFB02E)
RED = rgb(0xFF5A4F)
GREEN = rgb(0x4FDB7A)
BLUE = rgb(0x4DB2FF)
VIOLET = rgb(0xC58BFF)


@dataclass(frozen=True)
class Fonts:
    regular: imgui.ImFont
    bold: imgui.ImFont
    mono: imgui.ImFont
    _widths: dict[tuple[imgui.ImFont, int, str], float] = field(default_factory=dict)

    def width(self, font: imgui.ImFont, height: int, text: str) -> float:
        """In pixels. Most of a frame's texts are those of the frame before."""
        key = font, height, text
        if key not in self._widths:
            if len(self._widths) > _MOST_WIDTHS:
                self._widths.clear()
            imgui.push_font(font, height / imgui.get_style().font_scale_main)
            self._widths[key] = imgui.calc_text_size(text).x
            imgui.pop_font()
        return self._widths[key]


def scale_for(width: int, height: int, display_scale: float) -> float:
    """Text grows with the window, and stays readable in a small one."""
    return max(min(width / 1280, height / 720), 0.75 * display_scale)


def resize(scale: float) -> None:
    """Sets the size of the text. The gaps and handles grow with it, but never shrink."""
    style, usual = imgui.get_style(), imgui.Style()
    style.font_scale_main = scale
    usual.window_rounding = 6
    usual.frame_rounding = usual.grab_rounding = usual.popup_rounding = 3
    usual.grab_min_size = 6  # it lies over the value
    usual.window_padding = imgui.ImVec2(12, 10)
    usual.scale_all_sizes(max(scale, 1.0))
    for name in _SIZES:
        setattr(style, name, getattr(usual, name))


def install() -> Fonts:
    """Styles the current ImGui context."""
    style = imgui.get_style()
    style.font_size_base = FONT_SIZE
    style.window_border_size = 1  # or a dialogue would run into the panels behind it
    resize(1.0)
    part = imgui.Col_
    resting, hovered, active = rgb(0x2A323E), rgb(0x3A4556), rgb(0x4A586E)
    for colour, parts in {
        TEXT: [part.text],
        DIM: [part.text_disabled],
        rgb(0x10141A): [part.window_bg, part.popup_bg],
        PLATE: [part.title_bg, part.title_bg_collapsed, part.tab, part.tab_dimmed],
        resting: [
            part.frame_bg,
            part.button,
            part.header,
            part.title_bg_active,
            part.tab_dimmed_selected,
        ],
        hovered: [
            part.frame_bg_hovered,
            part.button_hovered,
            part.header_hovered,
            part.tab_selected,
            part.border,
        ],
        active: [part.frame_bg_active, part.button_active, part.header_active, part.tab_hovered],
        AMBER: [part.check_mark, part.plot_histogram, part.nav_cursor],
        faded(AMBER, 0.45): [part.slider_grab, part.docking_preview, part.tab_selected_overline],
        faded(AMBER, 0.65): [part.slider_grab_active],
    }.items():
        for each in parts:
            style.set_color_(each, floats(colour))

    folder = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
    names = ("Roboto/Roboto-Regular.ttf", "Roboto/Roboto-Bold.ttf", "Inconsolata-Medium.ttf")
    atlas = imgui.get_io().fonts
    regular, bold, mono = (
        atlas.add_font_from_file_ttf(str(folder / name), FONT_SIZE) for name in names
    )
    return Fonts(regular, bold, mono)
