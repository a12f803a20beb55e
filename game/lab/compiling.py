"""Compiles kernels while the main thread shows progress and answers Ctrl-C."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

import physics

MESSAGE = "Compiling the physics. This takes a minute or two, and happens only once."
_GLANCE = 0.2  # s between showings
_LOADING = 3.0  # s; a shorter wait is not told, as the kernels in use may all be cached


def compile_with_progress(
    compile_kernels: Callable[[], None] = physics.compile_kernels,
    show: Callable[[float], None] = lambda seconds: None,
) -> None:
    """`show` is given the time so far, several times a second. A long wait is told on stderr."""
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            compile_kernels()
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    is_cached, has_told, is_terminal = physics.is_compiled(), False, sys.stderr.isatty()
    compiler, started = threading.Thread(target=work, daemon=True), time.perf_counter()
    compiler.start()
    try:
        while compiler.is_alive():
            seconds = time.perf_counter() - started
            show(seconds)
            if not is_cached and seconds > _LOADING and (is_terminal or not has_told):
                line = f"\r{MESSAGE} {seconds:.0f} s" if is_terminal else f"{MESSAGE}\n"
                print(line, end="", file=sys.stderr, flush=True)
                has_told = True
            compiler.join(_GLANCE)
    finally:
        if has_told and is_terminal:
            print(file=sys.stderr)
    outcome.result()
