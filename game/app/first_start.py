"""Loads all the kernels that a drive can run. A first start compiles them behind a splash screen.

Numba compiles one function at a time in a process, so a second process compiles the smaller kernels
into the cache while this one compiles the substeps. It must make no vehicle, which would have it
compile the substeps too.
"""

import gc
import os
from contextlib import ExitStack, closing

from direct.showbase.ShowBase import ShowBase
from panda3d.core import GraphicsWindow

import physics
from game import effects
from game.app.interrupts import run_whole
from game.app.new_python import start_python
from game.driving import driver
from game.lab.compiling import MESSAGE, compile_with_progress
from game.render import scene
from game.ui.backend import Backend
from game.ui.splash import draw_splash


def load_kernels(base: ShowBase) -> None:
    if physics.is_compiled():
        physics.compile_kernels()
        compile_the_games_own()
    else:
        gc.enable()  # the compiler makes much garbage
        _compile_behind_a_splash(base)


def _compile_behind_a_splash(base: ShowBase) -> None:
    with ExitStack() as stack:
        backend = stack.enter_context(closing(Backend(base)))
        beside = None
        if (os.cpu_count() or 1) > 1:
            beside = stack.enter_context(start_python("-m", __name__))
            stack.callback(beside.kill)

        def compile_kernels() -> None:
            physics.compile_kernels()
            if beside:
                beside.communicate()  # whatever it failed to cache is compiled next
            compile_the_games_own()

        def show(seconds: float) -> None:
            if isinstance(base.win, GraphicsWindow):
                draw_splash(backend, MESSAGE, seconds)
                run_whole(base.taskMgr.mgr.poll)

        compile_with_progress(compile_kernels, show)


def compile_the_games_own() -> None:
    scene.compile_kernels()
    effects.compile_kernels()
    driver.compile_kernels()
    physics.World().frames().read()


if __name__ == "__main__":
    physics.compile_outer_stages()
    compile_the_games_own()
