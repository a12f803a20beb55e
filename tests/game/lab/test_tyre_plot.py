import numpy as np
import pytest
from matplotlib.image import imread

import physics
from game import cli
from game.lab.tyre_plot import combined_force, plot
from tests.support import magic_formula


def test_tyre_command_draws_both_curves_into_a_png(tmp_path):
    preset, picture = tmp_path / "my $tyre^$.toml", tmp_path / "plot.png"
    preset.write_text("longitudinal = [9, 1.6, 0.9, 0.9]\nlateral = [8, 1.5, 0.7, 0.5]")
    assert cli.main(["tyre", str(preset), "--output", str(picture)]) == 0
    left = (imread(picture)[:, :600, :3] * 255).round()
    for colour in ((0x1F, 0x6F, 0xB2), (0xD9, 0x54, 0x1E)):
        assert np.all(left == colour, axis=2).sum() > 500


def test_plot_marks_each_peak():
    curves = plot(physics.load_preset("gravel"), "gravel").axes[0]
    marks = [line.get_xydata()[0] for line in curves.lines if line.get_marker() == "o"]
    assert np.array(marks) == pytest.approx(np.array([(0.284, 0.74), (0.269, 0.68)]), abs=1e-3)


def test_combined_force_without_a_slip_angle_is_the_curve():
    ratios = np.linspace(-1, 1, 21)
    along = combined_force(physics.load_preset("asphalt"), ratios, 0)[:, 0]
    assert along == pytest.approx(
        np.sign(ratios) * magic_formula((12, 1.9, 1.15, 0.97), ratios), abs=1e-3
    )


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        (["snoe"], "Did you mean 'snow'"),
        (["snow", "-o", "no/such/folder.png"], "cannot be written"),
    ],
)
def test_tyre_command_explains_bad_input(words, cure, capsys):
    assert cli.main(["tyre", *words]) == 1
    assert cure in capsys.readouterr().err
