"""Widgets made from declarations. Each change is a console command, as if it had been typed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from imgui_bundle import imgui

from game.console import Console, Variable, values
from game.ui import labels, theme
from game.ui.docking import scene_room
from game.ui.value_editors import edit

_Flags = imgui.WindowFlags_
FLOATING = _Flags.no_docking | _Flags.no_move | _Flags.no_saved_settings
QUIET = _Flags.no_focus_on_appearing


def em(count: float) -> float:
    return count * imgui.get_font_size()


@contextmanager
def panel(console: Console, title: str, variable: str) -> Iterator[bool]:
    """A docked window whose close button clears `variable`. Yields whether it can be seen."""
    imgui.set_next_window_size((em(27), em(27)), imgui.Cond_.first_use_ever)
    with _window(console, title, variable, QUIET) as is_visible:
        yield is_visible


@contextmanager
def dialogue(console: Console, title: str, variable: str) -> Iterator[None]:
    """A window over everything, for a choice that is made while time stands still."""
    display, flags = imgui.get_io().display_size, imgui.WindowFlags_
    imgui.set_next_window_pos((display.x / 2, display.y / 2), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size((min(0.94 * display.x, em(90)), 0.94 * display.y))
    with _window(console, title, variable, FLOATING | flags.no_resize | flags.no_collapse):
        yield


@contextmanager
def palette(
    console: Console, title: str, variable: str, size: tuple[float, float]
) -> Iterator[bool]:
    """A window that starts at the scene's top left, and returns there when the display is resized.
    `size` is in ems."""
    room, margin = scene_room(), em(0.75)
    if _has_display_changed(title):
        imgui.set_next_window_pos((room.x + margin, room.y + margin))
        imgui.set_next_window_size((em(size[0]), min(em(size[1]), room.height - 2 * margin)))
    with _window(console, title, variable, imgui.WindowFlags_.no_docking | QUIET) as is_visible:
        yield is_visible


@contextmanager
def _window(console: Console, title: str, variable: str, flags: int) -> Iterator[bool]:
    is_visible, stays_open = imgui.begin(title, True, flags)
    try:
        yield is_visible
    finally:
        imgui.end()
    if not stays_open:
        console.submit(f"{variable} off")


def over_the_scene(title: str, down: float, width: float = 0.0) -> None:
    """Begins a bare window, `down` ems from the middle of the scene's top. `width` is in ems."""
    room, flags = scene_room(), imgui.WindowFlags_
    imgui.set_next_window_pos((room.x + room.width / 2, room.y + em(down)), 0, (0.5, 0.0))
    imgui.set_next_window_size((min(em(width), 0.96 * room.width), 0))
    imgui.begin(title, None, FLOATING | QUIET | flags.no_decoration)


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


def command_button(console: Console, label: str, commands: str, width: float = 0.0) -> bool:
    is_pressed = imgui.button(label, (width, 0))
    if is_pressed:
        console.submit(commands)
    return is_pressed


def command_buttons(console: Console, commands: Mapping[str, str]) -> None:
    """A row that wraps, by their labels. One with no command is greyed."""
    for number, (label, command) in enumerate(commands.items()):
        if number:
            imgui.same_line()
            width = imgui.calc_text_size(label, True).x + em(0.5)
            if imgui.get_content_region_avail().x < width:
                imgui.new_line()
        imgui.begin_disabled(not command)
        command_button(console, label, command)
        imgui.end_disabled()


def literal(label: str) -> str:
    """A user's text, which ImGui would cut short at ##."""
    return label.replace("##", "# #")


def text(words: str, colour: int, align: float) -> None:
    """One line. `align` is 0 left, 0.5 centre or 1 right."""
    spare = imgui.get_content_region_avail().x - imgui.calc_text_size(words).x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(align * spare, 0))
    imgui.push_style_color(imgui.Col_.text, colour)
    imgui.text_unformatted(words)
    imgui.pop_style_color()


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


def variable_rows(
    console: Console, variables: Iterable[Variable], prefix: str = "", keeps: bool = False
) -> None:
    """A row for each, named without `prefix`. With `keeps`, a change lasts to the next start."""
    rows = {
        labels.label_of(each.name.removeprefix(prefix), each.setting): [each] for each in variables
    }
    variable_table(console, rows, keeps=keeps)


def variable_table(
    console: Console,
    rows: Mapping[str, Sequence[Variable]],
    headings: Sequence[str] = (),
    keeps: bool = False,
) -> None:
    """Each row has a label, an editor under each heading, and a reset button once it is changed."""
    if not (rows and begin_columns(next(iter(rows.values()))[0].name, headings)):
        return
    for label, variables in rows.items():
        changed = [each for each in variables if each.is_changed]
        imgui.table_next_row()
        imgui.table_next_column()
        imgui.align_text_to_frame_padding()
        note(label, theme.AMBER if changed else theme.TEXT)
        first = variables[0]
        tooltip(f"{first.general}\n{first.help}.\nGive {first.setting.allowed}.")
        for variable in variables:
            imgui.table_next_column()
            imgui.push_id(variable.name)
            imgui.set_next_item_width(-1)
            why_unused = variable.why_unused
            imgui.begin_disabled(bool(why_unused))
            if (words := edit(variable)) is not None:
                console.submit(f"{variable.name} {words}" + f"; keep {variable.name}" * keeps)
            imgui.end_disabled()
            if remark := f"This {why_unused}" if why_unused else variable.remark:
                tooltip(remark)
            imgui.pop_id()
        imgui.table_next_column()
        if changed:
            imgui.push_id(label)
            commands = [f"default {each.name}" + f"; keep {each.name}" * keeps for each in changed]
            command_button(console, "reset", "; ".join(commands))
            tooltip(f"Back to {' and '.join(values.show(each.default) for each in changed)}")
            imgui.pop_id()
    imgui.end_table()


def begin_columns(name: str, headings: Sequence[str]) -> bool:
    """A table of labels, values and reset buttons. Those of one panel line up."""
    count, flags = max(len(headings), 1), imgui.TableColumnFlags_
    if not imgui.begin_table(f"{name} {count}", count + 2, imgui.TableFlags_.no_saved_settings):
        return False
    imgui.table_setup_column("label", flags.width_stretch, 0.62)
    for column in range(count):
        imgui.table_setup_column(str(column), flags.width_stretch, 1 / count)
    imgui.table_setup_column("reset", flags.width_fixed, em(2.4))
    if headings:
        imgui.table_next_column()
        for heading in headings:
            imgui.table_next_column()
            text(heading, theme.DIM, align=0.5)
    return True
