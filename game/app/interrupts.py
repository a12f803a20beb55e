"""Makes Ctrl-C, and a request to terminate, end a command wherever they land."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

_RETRY = 0.02  # s


@dataclass
class _Interrupt:
    has_come: bool = False
    must_wait: bool = False


_interrupt = _Interrupt()


@contextmanager
def surely_interrupted() -> Iterator[None]:
    """Either signal leaves the block as `KeyboardInterrupt`, with every `finally` run.

    Python drops an exception that is raised in a callback from C, as the compiler makes, and a
    library may turn one into an error of its own, as imports do.
    """
    report_dropped = sys.unraisablehook
    retries: list[threading.Timer] = []

    def try_again(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            retries.append(threading.Timer(_RETRY, _thread.interrupt_main))
            retries[-1].start()
        else:
            report_dropped(dropped)

    if threading.current_thread() is not threading.main_thread():  # where no signal arrives
        yield
        return
    handlers = {each: signal.signal(each, _on_signal) for each in (signal.SIGINT, signal.SIGTERM)}
    sys.unraisablehook = try_again
    try:
        yield
    except Exception:
        if _interrupt.has_come:
            raise KeyboardInterrupt from None
        raise
    finally:
        for retry in retries:
            retry.cancel()
        sys.unraisablehook, _interrupt.has_come = report_dropped, False
        for each, handler in handlers.items():
            signal.signal(each, handler)


def run_whole(work: Callable[[], object]) -> None:
    """An interrupt waits until the work is done: Panda3D reports one in a task as a failure."""
    _interrupt.must_wait = True
    try:
        work()
    finally:
        _interrupt.must_wait = False
    if _interrupt.has_come:
        raise KeyboardInterrupt


def _on_signal(*_: object) -> None:
    _interrupt.has_come = True
    if not _interrupt.must_wait:
        raise KeyboardInterrupt
