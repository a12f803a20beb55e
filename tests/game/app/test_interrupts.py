import ctypes
import signal
import time

import pytest

from game.app.interrupts import run_whole, surely_interrupted
from game.lab import compiling


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def inside_a_callback_from_c():
    ctypes.CFUNCTYPE(None)(ctrl_c)()
    for _ in range(100):
        time.sleep(0.1)


def inside_an_import():
    try:
        ctrl_c()
    except KeyboardInterrupt as error:
        raise ImportError from error


def terminated():
    signal.raise_signal(signal.SIGTERM)


@pytest.mark.parametrize("work", [ctrl_c, inside_a_callback_from_c, inside_an_import, terminated])
def test_a_signal_ends_the_work_as_an_interrupt(work, capfd):
    with pytest.raises(KeyboardInterrupt), surely_interrupted():
        work()
    assert capfd.readouterr().err == ""
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_work_that_must_be_whole_is_finished_first():
    done = []
    with pytest.raises(KeyboardInterrupt), surely_interrupted():
        run_whole(lambda: (ctrl_c(), done.append(True)))
    assert done


def test_other_errors_pass_through():
    with pytest.raises(ImportError), surely_interrupted():
        raise ImportError


def test_a_long_compile_is_told_once_and_its_failure_is_raised(monkeypatch, capsys):
    monkeypatch.setattr(compiling, "_LOADING", 0.0)
    monkeypatch.setattr(compiling.physics, "is_compiled", lambda: False)
    shown = []

    def compile_kernels():
        while len(shown) < 3:
            time.sleep(0.01)
        raise MemoryError

    with pytest.raises(MemoryError):
        compiling.compile_with_progress(compile_kernels, shown.append)
    assert capsys.readouterr().err == f"{compiling.MESSAGE}\n"
