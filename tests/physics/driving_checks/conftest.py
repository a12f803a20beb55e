import functools
import re
from pathlib import Path

import pytest

from tests import support
from tests.physics.driving_checks.vehicles import VEHICLES


@pytest.fixture(scope="session")
def rolling_freely(tmp_path_factory):
    """Copies a .tir file without its rolling resistance, so that the checks can set their own."""
    folder = tmp_path_factory.mktemp("tyres")

    @functools.cache
    def copy(file):
        path = folder / Path(file).name
        path.write_text(re.sub(r"QSY.*", "", Path(file).read_text()))
        return path

    return copy


@pytest.fixture(autouse=True, params=VEHICLES)
def tyres(request, monkeypatch, rolling_freely):
    """Each check runs on the sedan, on its own tyres and on a .tir file's, and on each car with
    linkages. That vehicle takes the sedan's name. Gives the settings of its tyres' files.
    """
    name, settings = request.param if request.param not in ("preset", "tir") else "sedan", {}
    if request.param == "tir":
        settings = support.on_tir(rolling_freely(support.TOURING))
    for wheel in support.spec(name).wheels:
        if wheel.tyre_file:
            settings[f"{wheel.scope}tyre.file"] = str(rolling_freely(wheel.settings.tyre.file))
    vehicle, spec = _changed(name, tuple(settings.items())), support.spec
    monkeypatch.setattr(support, "spec", lambda name: vehicle if name == "sedan" else spec(name))
    return settings


@functools.cache
def _changed(name, settings):
    return support.spec(name).changed(dict(settings))
