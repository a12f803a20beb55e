import os
from pathlib import Path

import pytest

from tests.released.game_run import NoDisplayError

RELEASES = sorted(Path(__file__).parent.glob("v[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Calls a survey or a reader inside the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(function):
        try:
            return function(Path.cwd())
        except NoDisplayError as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(str(error))

    return run
