"""Shows a picture in a window until that is closed."""

import time

from panda3d.core import CardMaker, PNMImage, SamplerState, StringStream, Texture

from game.app.interrupts import run_whole
from game.render.window import open_window


def show_picture(png: bytes) -> None:
    image, texture = PNMImage(), Texture("picture")
    image.read(StringStream(png), "picture.png")
    texture.set_auto_texture_scale(0)
    texture.load(image)
    texture.minfilter = SamplerState.FT_linear
    base = open_window(False, (image.get_x_size(), image.get_y_size()), is_exact=False)
    card = CardMaker("picture")
    card.set_frame_fullscreen_quad()
    base.render2d.attach_new_node(card.generate()).set_texture(texture)
    pressed: list[str] = []
    base.accept("escape", pressed.append, ["escape"])
    while not pressed:
        run_whole(base.taskMgr.mgr.poll)
        time.sleep(0.05)
