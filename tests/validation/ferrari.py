"""The fit to a measured drive of a Ferrari 250 LM, and the errors that it leaves."""

from pathlib import Path

from game.cli import main
from game.formats.log import Columns
from game.lab.fitting.drive import read_drive
from game.lab.fitting.follow_command import followed
from game.lab.setup import Setup

LOG = "logs/ferrari_250lm.csv"  # in the folder of other makers' files
START = Path(__file__).with_name("ferrari_250lm.toml")
FITTED = Path(__file__).with_name("ferrari_250lm_fitted.toml")
FREE = [
    *(f"axle.{a}.tyre.lateral_{key}" for a in ("front", "rear") for key in ("stiffness", "grip")),
    "tyre.longitudinal_grip",
    "body.centre_of_mass.y",
    "body.centre_of_mass.z",
    "body.inertia.z",
    "sensor.steer_angle.offset",
]
HELD_OUT = 0.25
LIMITS = {"yaw_rate": 1.4, "sideslip": 0.45}  # deg/s and deg RMS, over the whole log


def fit(data):
    files = [data / LOG, "--vehicle", START, "--output", FITTED, "--force"]
    assert main(["fit", *map(str, [*files, "--hold-out", HELD_OUT]), "--free", *FREE]) == 0


def follow(data):
    """With the steering's offset, which the fit notes at the top of its file."""
    offset = FITTED.read_text(encoding="utf-8").partition("steer_angle.offset=")[2].split()[0]
    setup = Setup(str(FITTED), changes={"sensor.steer_angle.offset": float(offset)})
    return followed(read_drive(data / LOG, setup.vehicle_spec(), Columns()), setup)
