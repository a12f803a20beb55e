"""The standard manoeuvres, by the names that `skidpad test` takes."""

from game.lab.manoeuvres.brake_in_turn import BrakeInTurn
from game.lab.manoeuvres.drift import Drift
from game.lab.manoeuvres.fishhook import Fishhook
from game.lab.manoeuvres.gg import GG
from game.lab.manoeuvres.kinematics import Kinematics
from game.lab.manoeuvres.lane_change import LaneChange
from game.lab.manoeuvres.lap import Lap
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.manoeuvres.ride import Ride
from game.lab.manoeuvres.sine_dwell import SineDwell
from game.lab.manoeuvres.skidpad import Skidpad
from game.lab.manoeuvres.step_steer import StepSteer
from game.lab.manoeuvres.straight import Acceleration, Braking, HillHold
from game.lab.manoeuvres.trailer_sway import TrailerSway

MANOEUVRES: dict[str, type[Manoeuvre]] = {
    "acceleration": Acceleration,
    "braking": Braking,
    "skidpad": Skidpad,
    "step-steer": StepSteer,
    "lane-change": LaneChange,
    "sine-dwell": SineDwell,
    "fishhook": Fishhook,
    "brake-in-turn": BrakeInTurn,
    "drift": Drift,
    "trailer-sway": TrailerSway,
    "hill-hold": HillHold,
    "ride": Ride,
    "kinematics": Kinematics,
    "gg": GG,
    "lap": Lap,
}
