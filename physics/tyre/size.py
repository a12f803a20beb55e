"""The size on a tyre's sidewall, such as 205/45R17."""

import re
from typing import NamedTuple

from physics.settings import SettingError

_INCH = 0.0254  # m
_NUMBER = r"(\d{1,3}(?:\.\d{1,2})?)"
_RIM = rf"(?:[HVWYZ]?R ?F?|[-BD]) ?{_NUMBER}"
_RATINGS = r"(?:(?:C|LT)\b)?(?: [\w/()+ ]{1,20})?"  # load index, speed rating and marks
_METRIC = re.compile(rf"(?:P|LT|ST|T)? ?{_NUMBER} ?/ ?{_NUMBER} ?/? ?{_RIM}{_RATINGS}", re.ASCII)
_FLOTATION = re.compile(rf"(?:LT)? ?{_NUMBER} ?X ?{_NUMBER} ?{_RIM}{_RATINGS}", re.ASCII)
_TALLEST_ASPECT = 150  # %; a larger second number is a racing tyre's diameter in mm


class TyreSize(NamedTuple):
    radius: float  # m
    width: float  # m
    rim_radius: float  # m


def read_size(text: str) -> TyreSize:
    marking = " ".join(text.upper().replace("\u00d7", "X").split())
    if match := _METRIC.fullmatch(marking):
        width, second, rim = float(match[1]) / 1000, float(match[2]), float(match[3]) * _INCH / 2
        radius = second / 2000 if second > _TALLEST_ASPECT else rim + width * second / 100
    elif match := _FLOTATION.fullmatch(marking):
        diameter, width, rim_diameter = (float(each) * _INCH for each in match.groups())
        radius, rim = diameter / 2, rim_diameter / 2
    else:
        raise SettingError(
            f"{text!r:.60} is not a tyre size. Give one such as "
            '"205/45R17", "33x12.5R15" or "250/575R13".'
        )
    if not (0.05 <= radius <= 2.5 and 0.02 <= width <= 2 and 0 < rim <= 0.95 * radius):
        raise SettingError(
            f"{text!r} makes a tyre {2 * radius:.3g} m tall and {width:.3g} m wide on a "
            f'{2 * rim:.3g} m rim. Give width in mm, aspect in % and rim in inches: "205/45R17".'
        )
    return TyreSize(round(radius, 9), round(width, 9), round(rim, 9))
