"""What the checks need in order to run on every vehicle of the fixture `tyres`."""

import pytest

VEHICLES = ("preset", "tir", "roadster", "racer", "pickup")
NO_HEAT = {"heat.enabled": False, "brake_heat.enabled": False}  # nothing sleeps while it cools


def only_on(*vehicles):
    return pytest.mark.parametrize("tyres", vehicles, indirect=True)


def each_with(name, vehicles_of):
    """Gives the parameter of that name each value, on the vehicles that are listed for it."""
    cases = [(vehicle, value) for value, vehicles in vehicles_of.items() for vehicle in vehicles]
    return pytest.mark.parametrize(("tyres", name), cases, indirect=["tyres"])


sedan_only = only_on("preset", "tir")


def stop_creep(car):
    """A torque converter pulls at idle, so it is put in neutral."""
    if car.get("gearbox.clutch") == "converter":
        car.controls.selector = "N"
