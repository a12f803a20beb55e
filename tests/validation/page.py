"""Measures again the tables and plots of docs/validation.md: python -m tests.validation.page"""

import re
from dataclasses import replace
from pathlib import Path

from game.lab.charts import svg_of
from game.lab.results import DEG, Curve, Plot
from game.lab.tables import shown
from physics.settings import write_atomically
from tests.validation import closed_forms, commonroad
from tests.validation.sedan import RANGES, sedan_result, sine_dwell

PAGE = Path(__file__).parents[2] / "docs" / "validation.md"


def table(heading, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def compared(ours, theirs):
    return [shown(ours), shown(theirs), f"{ours / theirs - 1:+.1%}"]


def label(result, name):
    figure = next(each for each in result.figures if each.name == name)
    return f"{figure.label}, {figure.unit}".removesuffix(", ")


def curve_of(result, title):
    return next(plot for plot in result.plots if plot.title == title).curves[0]


def against_commonroad():
    rows, plots = [], {"Yaw rate": [], "Roll": []}
    for colour, degrees in enumerate((1, 2)):
        ours, (theirs, time, *signals) = (
            commonroad.our_step(degrees),
            commonroad.their_step(degrees),
        )
        rows += [
            [f"{degrees}°", label(ours, name), *compared(ours[name], theirs[name]), f"{limit:.0%}"]
            for name, limit in commonroad.LIMITS.items()
        ]
        for (title, curves), signal in zip(plots.items(), signals, strict=True):
            early = time < 2.5
            curves += [
                replace(curve_of(ours, title), label=f"Skidpad, {degrees}°", colour=colour),
                Curve(f"CommonRoad, {degrees}°", time[early], signal[early] * DEG, "--", colour),
            ]
    return table(["step", "figure", "Skidpad", "CommonRoad", "difference", "limit"], rows), [
        Plot(title, "time from half steer, s", unit, curves)
        for (title, curves), unit in zip(plots.items(), ("deg/s", "deg"), strict=True)
    ]


def against_single_track():
    rows, curves = [], []
    for colour, kmh in enumerate(closed_forms.SPEEDS):
        ours, theory = closed_forms.gentle_step(kmh), closed_forms.single_track_figures(kmh)
        rows.append([str(kmh), *(c for name in theory for c in compared(ours[name], theory[name]))])
        own, (time, gain) = curve_of(ours, "Yaw rate"), closed_forms.single_track_step(kmh)
        curves += [
            Curve(f"{kmh} km/h", own.x, own.y / ours["steer_angle"], "-", colour),
            Curve("", time[time < 2.5], gain[time < 2.5], "--", colour),
        ]
    heading = ["km/h", "gain, 1/s", "theory", "difference", "response, s", "theory", "difference"]
    title = "Yaw rate per steer; theory is dashed"
    return table(heading, rows), [Plot(title, "time from half steer, s", "1/s", curves)]


def against_quarter_car():
    cases = {
        "theory": closed_forms.quarter_car_modes(),
        "substeps at 240 Hz (the default)": closed_forms.measured_modes(),
        "at 480 Hz": closed_forms.measured_modes(wheel_rate=480),
        "at 1920 Hz": closed_forms.measured_modes(tick_rate=240, wheel_rate=1920),
    }
    rows = [[name, *(shown(x) for mode in modes for x in mode)] for name, modes in cases.items()]
    return table(["", "body, Hz", "damping ratio", "wheel, Hz", "damping ratio"], rows), []


def against_real_sedans():
    rows = [
        [name, label(sedan_result(name), figure), shown(sedan_result(name)[figure]), f"{a} to {b}"]
        for (name, figure), (a, b) in RANGES.items()
    ]
    plots = [sedan_result("acceleration").plots[0], sedan_result("skidpad").plots[0]]
    return table(["manoeuvre", "figure", "the sedan", "real sedans"], rows), plots


def stability_control():
    results = {
        "sedan with ESC": sine_dwell("sedan", True),
        "sedan without": sine_dwell("sedan", False),
        "coupe without": sine_dwell("coupe", False),
    }
    first = results["sedan with ESC"]
    rows = [
        [label(first, figure.name), *(shown(each[figure.name]) for each in results.values())]
        for figure in first.figures
    ]
    rows.append(["verdict", *(each.verdict.value for each in results.values())])
    curves = [
        replace(result.plots[0].curves[0], label=name, colour=colour)
        for colour, (name, result) in enumerate(results.items())
    ]
    return table(["", *results], rows), [replace(first.plots[0], curves=curves)]


def main():
    text = PAGE.read_text(encoding="utf-8")
    for name, section in {
        "commonroad": against_commonroad,
        "single-track": against_single_track,
        "quarter-car": against_quarter_car,
        "sedan": against_real_sedans,
        "sine-dwell": stability_control,
    }.items():
        figures, plots = section()
        text, count = re.subn(rf"(<!-- {name} -->\n\n?)(\|.*\n)*", rf"\g<1>{figures}", text)
        assert count == 1, f"{PAGE} needs one <!-- {name} -->"
        if plots:
            write_atomically(PAGE.parent / "images" / f"validation-{name}.svg", svg_of(plots))
    write_atomically(PAGE, text)


if __name__ == "__main__":
    main()
