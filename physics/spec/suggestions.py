"""What a wrong key of a vehicle file was meant to be."""

import difflib
import re
from collections.abc import Collection

from physics.settings import nearest

# What data sheets and other simulators call things, with no underscores.
_OTHER_NAMES = {
    name: key
    for key, names in {
        "body.mass": "weight kerbweight kerbmass curbweight curbmass",
        "body.front_weight_share": "weightdistribution frontweight weightsplit",
        "body.centre_of_mass_height": "cgheight cogheight comheight centreofgravityheight",
        "body.centre_of_mass": "cg cog com centreofgravity centerofgravity",
        "body.clearance": "groundclearance",
        "body.size": "length width height dimensions",
        "aero.frontal_area": "area",
        "aero.drag_coefficient": "cd cx cw drag",
        "aero.front_lift": "cl clf lift liftcoefficient liftfront",
        "aero.rear_lift": "clr liftrear",
        "engine.torque": "maxtorque peaktorque",
        "engine.torque_table": "powercurve",
        "engine.power_kw": "maxpower horsepower hp bhp",
        "engine.redline_rpm": "rpm maxrpm revlimit revlimiter",
        "gearbox.kind": "type",
        "gearbox.ratios": "gears gearratios",
        "gearbox.final_drive": "axleratio diffratio",
        "cargo.mass": "weight payload",
        "wheel.mass": "weight unsprungmass unsprungweight",
        "tyre.radius": "diameter",
        "tyre.size": "aspectratio rimdiameter",
        "tyre.vertical_stiffness": "tyrerate verticalrate",
        "suspension.spring_rate": "spring stiffness springstiffness wheelrate rate",
        "suspension.spring_curve": "springtable",
        "suspension.motion_ratio": "installationratio",
        "suspension.damper_curve": "damper dampertable shock",
        "suspension.bump_damper_rate": "damperrate compressiondamping",
        "suspension.anti_roll_bar_nm_per_deg": "arb swaybar rollbar stabiliser stabilizer "
        "rollstiffness antirollbarrate",
        "steering.lock_deg": "maxangle maxsteer steerangle",
        "steering.turns": "locktolock turnslocktolock",
        "brakes.torque": "maxtorque braketorque",
        "brakes.bias": "balance",
    }.items()
    for name in ((key.partition(".")[0], each) for each in names.split())
} | {("drive", "ratio"): "gearbox.final_drive", ("wheel", "diameter"): "tyre.size"}
_OTHER_SECTIONS = {
    **dict.fromkeys(("tire", "tires", "tyres"), "tyre"),
    **{"chassis": "body", "transmission": "gearbox", "differential": "drive", "brake": "brakes"},
}
_NO_KEY = {
    "wheelbase": "Give each axle's position, as in [axle.front] and [axle.rear].",
    "track": "Give it for each axle, as in [axle.front].",
    "turningcircle": "Give steering.lock_deg, whose sine is about 2 wheelbases over that diameter.",
    "displacement": "Leave it out: engine.torque_table describes the engine.",
    "disc": "Give brakes.torque: twice the pad's friction, clamping force and mean radius.",
    "caster": "It follows from an axle's linkage; without one, give tyre.mechanical_trail.",
}
# Words that any part could have, so they say nothing of another section's key.
_ANY_PARTS = {"weight", "length", "width", "height", "diameter", "rate", "stiffness", "type"}
_TWO_WORDS = re.compile("(wheel|turning)_(base|circle)")
_UNIT = re.compile("_(deg|rpm|kmh|kpa|kw|nm_per_deg)$")
_SLIP = 0.75  # likeness of a word to the one that it misspells


def advice(key: str) -> str:
    """For a figure that has no key of its own; else empty."""
    words = re.split(r"[._]", _TWO_WORDS.sub(r"\1\2", key))
    return next((_NO_KEY[word] for word in words if word in _NO_KEY), "")


def key_meant(key: str, known: Collection[str]) -> str:
    """Of these dotted keys, the one that a misspelt, misplaced or foreign one stands for."""
    section, _, name = key.rpartition(".")
    if section in _OTHER_SECTIONS:
        return key_meant(f"{_OTHER_SECTIONS[section]}.{name}", known)
    plain = name.replace("_", "")
    others = {place: each for (place, other), each in _OTHER_NAMES.items() if other == plain}
    beside = [each for each in known if each.rpartition(".")[0] == section]
    namesakes = [each for each in known if each.rpartition(".")[2] == name]
    candidates = (
        others.get(section, ""),
        next((each for each in beside if _UNIT.sub("", each) == key), ""),
        _likest(name, beside, 0.85),
        _likest(name, beside, 0.0),
        nearest(key, namesakes) or next(iter(namesakes), ""),
        *(others.values() if name not in _ANY_PARTS or not beside else ()),
        _likest(name, known, 0.85),
        _likest(key, known, 0.85, whole=True),
    )
    return next((each for each in candidates if each in known), "")


def _likest(name: str, keys: Collection[str], least: float, whole: bool = False) -> str:
    """Shared letters alone make `spring_rate` like `bump_travel`, so words must match too."""
    likeness = {}
    for key in keys:
        other = key if whole else key.rpartition(".")[2]
        ratio = difflib.SequenceMatcher(None, name, other).ratio()
        if ratio >= max(least, 0.8) or (ratio >= least and _words_agree(name, other)):
            likeness[key] = ratio
    return max(likeness, key=likeness.__getitem__, default="")


def _words_agree(name: str, other: str) -> bool:
    """Whether all the words of one are in the other, give or take a slip in each."""
    fewer, more = sorted((re.split("[._]", name), re.split("[._]", other)), key=len)
    return all(difflib.get_close_matches(word, more, 1, _SLIP) for word in fewer)
