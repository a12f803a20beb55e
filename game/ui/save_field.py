"""A file name with a Save button, which asks before it replaces a file."""

from imgui_bundle import imgui

from game.console import Console, syntax
from game.formats import user_files
from game.ui import theme, widgets
from physics.settings import is_file


class SaveField:
    def __init__(self, console: Console, command: str, name: str) -> None:
        self._console = console
        self._command = command
        self._name = name
        self._is_asking = False

    def draw(self, *arguments: str) -> None:
        imgui.set_next_item_width(-widgets.em(3.5))
        edited, self._name = imgui.input_text("##file", self._name)
        imgui.same_line()
        path = user_files.named(self._name, ".toml")
        words = [self._command, self._name, *arguments]
        self._is_asking &= not edited
        if imgui.button("Save") and self._name.strip():
            self._is_asking = is_file(path)
            if not self._is_asking:
                self._console.submit(syntax.join(words))
        if self._is_asking:
            widgets.note(f"{path} exists.", theme.AMBER)
            if imgui.button("Replace it"):
                self._console.submit(syntax.join([*words, "overwrite"]))
                self._is_asking = False
            imgui.same_line()
            self._is_asking &= not imgui.button("Keep it")
