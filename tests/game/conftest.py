import os

import pytest

from game.render.window import DisplayError, open_window


@pytest.fixture(scope="session")
def base():
    """The one offscreen 640x360 `ShowBase`. A test removes what it adds to it."""
    try:
        window = open_window(offscreen=True, size=(640, 360))
    except DisplayError as error:
        if os.environ.get("CI"):
            pytest.fail(f"CI must be able to draw: {error}")
        pytest.skip(str(error))
    yield window
    window.destroy()
