"""What a frame costs, and how hard the solver works."""

from game.ui.overlays.sheet import Sheet


def draw(sheet: Sheet) -> None:
    world, car = sheet.sandbox.world, sheet.car
    stages = sheet.stopwatch.average
    group = car.group
    rows = [
        *((name, f"{1000 * seconds:.2f} ms") for name, seconds in stages.items()),
        *(
            (f"last tick: {name}", f"{1e6 * seconds:.0f} µs")
            for name, seconds in world.stage_times.items()
        ),
        ("tick rate", f"{world.tick_rate:g} Hz"),
        ("substeps", f"{group.substeps} of {1000 * group.step_length:.2f} ms"),
        ("spin iterations", " ".join(str(wheel.iterations) for wheel in car.wheels)),
        ("solves at the cap", str(sum(wheel.unconverged for wheel in car.wheels))),
    ]
    sheet.table("Timing", rows, f"{1000 * sum(stages.values()):.1f} ms a frame")
