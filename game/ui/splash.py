"""The screen that is shown while the kernels compile."""

from game.ui import theme
from game.ui.backend import Backend
from game.ui.canvas import Canvas


def draw_splash(backend: Backend, message: str, elapsed: float) -> None:
    backend.begin(0.2)
    canvas = Canvas(backend.fonts)
    x, y = canvas.width / 2, canvas.height / 2
    canvas.box((0, 0), (canvas.width, canvas.height), theme.rgb(0x10141A))
    canvas.text((x, y - 70), "Skidpad", size=56, align=0.5, bold=True)
    size = 20 * min(0.95 * canvas.width / canvas.text_width(message, 20), 1.0)
    canvas.text((x, y - 10), message, theme.DIM, max(size, 8), align=0.5)
    canvas.ring((x, y + 60), 28, theme.FAINT, 4)
    canvas.arc((x, y + 60), 28, (1.5 * elapsed, 1.5 * elapsed + 1.6), theme.AMBER, 4)
    canvas.text((x, y + 60), f"{elapsed:.0f} s", theme.DIM, 16, align=0.5)
    backend.end()
