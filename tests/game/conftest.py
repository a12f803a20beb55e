import os
from contextlib import closing
from pathlib import Path

import pytest

import physics
from game.app.app import App
from game.level import load_level
from game.render.window import DisplayError, open_window
from game.session import Session
from game.tuning.ground import GroundTuning
from game.tuning.vehicle import VehicleTuning
from tests.game.hand import Hand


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


@pytest.fixture(autouse=True)
def config_folder(tmp_path, monkeypatch):
    """No test, nor any game that one starts, touches the user's own settings."""
    monkeypatch.setenv("SKIDPAD_CONFIG_DIR", str(tmp_path / "config"))
    return tmp_path / "config"


@pytest.fixture(scope="session")
def yard():
    """A small level: flat asphalt, a kerb at x = 75, and a building behind the start."""
    return load_level(Path(__file__).with_name("yard.toml"))


@pytest.fixture
def tir_file(tmp_path):
    """A tyre that is smaller than the sedan's, with a peak friction of 0.9 along and 0.8 across."""
    path = tmp_path / "small.tir"
    path.write_text(
        "[MODEL]\nFITTYP = 61\n"
        "[DIMENSION]\nUNLOADED_RADIUS = 0.28\nWIDTH = 0.17\nRIM_RADIUS = 0.19\n"
        "[OPERATING_CONDITIONS]\nINFLPRES = 200000\nNOMPRES = 200000\n"
        "[VERTICAL]\nFNOMIN = 4000\nVERTICAL_STIFFNESS = 250000\nPFZ1 = 0.7\n"
        "[LONGITUDINAL_COEFFICIENTS]\nPCX1 = 1.6\nPDX1 = 0.9\nPKX1 = 19\nRBX1 = 12\nRCX1 = 1\n"
        "[LATERAL_COEFFICIENTS]\nPCY1 = 1.4\nPDY1 = 0.8\nPKY1 = -14\nPKY2 = 1\nPKY4 = 2\n"
        "RBY1 = 10\nRCY1 = 1\n"
    )
    return path


@pytest.fixture
def bare_session(yard):
    return Session(yard, physics.load_vehicle("sedan"))


@pytest.fixture
def app(base, bare_session, config_folder):
    with closing(App(base, bare_session, config_folder, is_live=False)) as app:
        yield app


@pytest.fixture
def hand(app, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Hand(app, monkeypatch)


@pytest.fixture
def tuning(bare_session, request):
    """Declares the `car.` and ground variables, unless the test has an app, which does so."""
    if "app" in request.fixturenames:
        return request.getfixturevalue("app").tuning
    console, sandbox = bare_session.console, bare_session.sandbox
    vehicle_tuning = VehicleTuning(console, sandbox)
    GroundTuning(console.registry, sandbox)
    return vehicle_tuning


@pytest.fixture
def session(bare_session, tuning):
    """The sedan in the yard, which commands can tune."""
    return bare_session


@pytest.fixture
def towing(session):
    """The session's car has a tow ball, and the cart is on it."""
    cart = Path(__file__).with_name("cart.toml")
    session.console.execute(f"car.hitch.kind ball; car.hitch.position -2.4 0 0.45; hitch '{cart}'")
    assert len(session.sandbox.trailers) == 1, session.console.log[-1].text
