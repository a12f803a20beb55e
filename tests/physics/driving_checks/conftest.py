import functools

import pytest

from tests import support


@functools.cache
def spec_on_tir(name="sedan", spec=support.spec):
    return spec(name).changed(support.on_tir()) if name == "sedan" else spec(name)


@pytest.fixture(autouse=True, params=["preset", "tir"])
def law(request, monkeypatch):
    """Each check runs on the sedan's own tyres, and again on a .tir file's."""
    if request.param == "tir":
        monkeypatch.setattr(support, "spec", spec_on_tir)
    return request.param
