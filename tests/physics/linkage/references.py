"""Other makers' suspensions, as linkage tables of a vehicle file, with their reference rows."""

import json
import re

import numpy as np


def _chrono(data, name):
    text = (data / "suspension" / name).read_text()
    return json.loads(re.sub(r"//.*| ", "", text))


def _arm(name, part):
    return {
        f"{name}_front": part["LocationChassisFront"],
        f"{name}_rear": part["LocationChassisBack"],
        f"{name}_outer": part["LocationUpright"],
    }


def _common(parts, kind):
    points = {"kind": kind, "wheel_centre": parts["Spindle"]["COM"]}
    for name, part in (("tie_rod", "Tierod"), ("spring", "Spring"), ("damper", "Shock")):
        if part in parts:
            inner, outer = (v for k, v in parts[part].items() if k.startswith("Location"))
            points |= {f"{name}_inner": inner, f"{name}_outer": outer}
    return points


def wishbone(data):
    parts = _chrono(data, "HMMWV_DoubleWishboneFront.json")
    arms = _arm("upper", parts["UpperControlArm"]) | _arm("lower", parts["LowerControlArm"])
    return _common(parts, "double_wishbone") | arms


def macpherson(data):
    parts = _chrono(data, "MacPhersonStrut.json")
    points = _common(parts, "macpherson") | _arm("lower", parts["ControlArm"])
    return points | {"strut_top": points["damper_inner"], "strut_bottom": points["damper_outer"]}


def multi_link(data):
    parts = _chrono(data, "Sedan_MultiLink.json")
    points = _common(parts, "multi_link") | _arm("upper", parts["UpperArm"])
    for name, part in (("lower_front", "TrailingLink"), ("lower_rear", "Lateral")):
        points[name] = parts[part]["LocationChassis"]
        points[f"{name}_outer"] = parts[part]["LocationUpright"]
    return points


def beam(data):
    parts = _chrono(data, "MTV_SolidThreeLinkAxleF.json")
    points = _common(parts, "beam_links")
    for name, part in (("upper", "TriangularLink"), ("lower", "LongitudinalLink")):
        points[f"{name}_inner"] = parts[part]["LocationChassis"]
        points[f"{name}_outer"] = parts[part]["LocationAxle"]
    return points


def open_kinematics(data):
    """Also the camber that its axle's two points give, in degrees."""
    text = (data / "suspension" / "openkin_wishbone.yaml").read_text()
    found = re.findall(r"(\w+): \{x: (.+), y: (.+), z: (.+)\}", text)
    given = {name: [float(each) / 1000 for each in xyz] for name, *xyz in found}
    points = {"kind": "double_wishbone", "wheel_centre": given["axle_outboard"]}
    points |= {"tie_rod_inner": given["trackrod_inboard"]}
    points |= {"tie_rod_outer": given["trackrod_outboard"]}
    for arm in ("upper", "lower"):
        points[f"{arm}_outer"] = given[f"{arm}_wishbone_outboard"]
        for end in ("front", "rear"):
            points[f"{arm}_{end}"] = given[f"{arm}_wishbone_inboard_{end}"]
    _, across, up = np.subtract(given["axle_outboard"], given["axle_inboard"])
    return points, -np.degrees(np.arctan2(up, across))


def rows(data, name):
    return np.genfromtxt(data / "suspension" / name, delimiter=",", names=True)


INDEPENDENT = {
    "hmmwv_front_wishbone.csv": wishbone,
    "generic_macpherson.csv": macpherson,
    "sedan_rear_multilink.csv": multi_link,
}
