import os
import re
import shutil
import subprocess

import pytest

from game.render.programs import source
from physics import assets

FOLDER = assets.folder("shaders")


@pytest.mark.parametrize("quality", [0, 1, 2])
def test_every_shader_is_valid_glsl_330(quality, tmp_path):
    if not shutil.which("glslangValidator") and not os.environ.get("CI"):
        pytest.skip("needs glslangValidator (Debian: glslang-tools)")
    files = []
    for path in [*FOLDER.glob("*.vert"), *FOLDER.glob("*.frag")]:
        text = source(path, quality)
        assert text.startswith("#version 330"), path
        files.append(tmp_path / path.name)
        files[-1].write_text(text)
    result = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_no_smoothstep_has_reversed_edges():
    """GLSL leaves the result undefined, though Mesa gives the mirrored curve."""
    number = r"\s*(-?[\d.]+(?:e-?\d+)?)\s*"
    edges = [
        (path.name, float(low), float(high))
        for path in FOLDER.rglob("*.*")
        for low, high in re.findall(rf"smoothstep\({number},{number},", path.read_text("utf-8"))
    ]
    assert len(edges) > 10
    assert [each for each in edges if each[1] >= each[2]] == []


def test_the_manuals_own_tyre_shader_is_valid(tmp_path):
    if not shutil.which("glslangValidator") and not os.environ.get("CI"):
        pytest.skip("needs glslangValidator (Debian: glslang-tools)")
    manual = (FOLDER.parent / "docs" / "deformation.md").read_text(encoding="utf-8")
    shutil.copytree(FOLDER / "include", tmp_path / "include")
    own = tmp_path / "own.vert"
    own.write_text(manual.partition("```glsl\n")[2].partition("```")[0])
    own.write_text(source(own, 0))
    assert "tyre_contacts" in own.read_text()
    subprocess.run(["glslangValidator", own], check=True)
