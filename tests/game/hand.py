"""A user's hand on the mouse and the keys of an offscreen app."""

from imgui_bundle import imgui

_WIDGETS = (
    *("button", "small_button", "checkbox", "slider_float", "begin_tab_item"),
    *("selectable", "input_text_with_hint"),
)


class Hand:
    """Finds widgets by watching ImGui make them, and clicks through ImGui's own input queue."""

    def __init__(self, app, monkeypatch):
        self.app = app
        self.boxes = {}
        for kind in _WIDGETS:
            monkeypatch.setattr(imgui, kind, self.watching(getattr(imgui, kind)))

    def watching(self, make, name=""):
        """Widgets go by their labels, or the first that `make` makes goes by `name`."""

        def watched(label, *arguments, **options):
            result = make(label, *arguments, **options)
            box = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            self.boxes.setdefault(name or label, box)
            return result

        return watched

    def frames(self, count=2):
        for _ in range(count):
            self.boxes.clear()
            self.app.frame(1 / 60, render=False)

    def open(self, commands):
        self.app.session.console.execute(commands)
        self.frames(3)

    def drag(self, *places, button=0):
        io = imgui.get_io()
        for place, is_down in [
            (places[0], False),
            *((p, True) for p in places),
            (places[-1], False),
        ]:
            io.add_mouse_pos_event(*place)
            io.add_mouse_button_event(button, is_down)
            self.frames()

    def click(self, label, across=0.5):
        low, high = self.boxes[label]
        place = low.x + across * (high.x - low.x), (low.y + high.y) / 2
        self.drag(place, place)

    def press(self, key):
        self.app.bindings.press(key)
        self.app.bindings.release(key)
        self.frames()

    def type(self, text):
        imgui.get_io().add_input_characters_utf8(text)
        self.frames()

    def enter(self):
        for is_down in (True, False):
            imgui.get_io().add_key_event(imgui.Key.enter, is_down)
            self.frames()
