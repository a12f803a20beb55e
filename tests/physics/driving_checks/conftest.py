import re

import pytest

from tests import support


@pytest.fixture(scope="session")
def tir_settings(tmp_path_factory):
    """Without the file's rolling resistance, so that the checks can set their own."""
    path = tmp_path_factory.mktemp("tyre") / "touring.tir"
    path.write_text(re.sub(r"QSY.*", "", support.TOURING.read_text()))
    return support.on_tir(path)


@pytest.fixture(autouse=True, params=["preset", "tir"])
def tyres(request, monkeypatch, tir_settings):
    """Each check runs on the sedan's own tyres, and again on a .tir file's."""
    settings, spec = tir_settings if request.param == "tir" else {}, support.spec
    sedan = spec().changed(settings)
    monkeypatch.setattr(support, "spec", lambda name: sedan if name == "sedan" else spec(name))
    return settings
