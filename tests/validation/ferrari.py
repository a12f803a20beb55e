"""The fit to a measured drive of a Ferrari 250 LM, and the errors that it leaves.

`python -m tests.validation.ferrari FOLDER` fits it again, and prints the manual's figures.
FOLDER holds `ferrari_250lm.csv`.
"""

import sys
from pathlib import Path

from game.cli import main
from game.formats.log import Columns
from game.lab.fitting.drive import read_drive
from game.lab.fitting.follow_command import followed
from game.lab.setup import Setup

LOG = "ferrari_250lm.csv"
START = Path(__file__).with_name("ferrari_250lm.toml")
FITTED = Path(__file__).with_name("ferrari_250lm_fitted.toml")
FREE = [
    *(f"axle.{a}.tyre.lateral_{key}" for a in ("front", "rear") for key in ("stiffness", "grip")),
    "tyre.longitudinal_grip",
    "axle.rear.drive.lock",
    "body.centre_of_mass.z",
    "body.inertia.z",
    "sensor.steer_angle.offset",
]
HELD_OUT = 0.25
LIMITS = {"yaw_rate": 1.4, "sideslip": 0.45}  # deg/s and deg RMS


def fit(folder):
    files = [folder / LOG, "--vehicle", START, "--output", FITTED, "--force"]
    return main(["fit", *map(str, [*files, "--hold-out", HELD_OUT]), "--free", *FREE])


def follow(folder):
    """With the steering's offset, which the fit notes at the top of its file."""
    offset = FITTED.read_text(encoding="utf-8").partition("steer_angle.offset=")[2].split()[0]
    setup = Setup(str(FITTED), changes={"sensor.steer_angle.offset": float(offset)})
    return followed(read_drive(folder / LOG, setup.vehicle_spec(), Columns()), setup)


if __name__ == "__main__":
    sys.exit(fit(Path(sys.argv[1])))
