"""The shipped bodies fit their vehicles; tracks, cargo and stands follow what the vehicle does."""

import numpy as np
import pytest
from panda3d.core import NodePath

from game.formats.body_style import Finish, find_style, load_style
from game.formats.mesh import merged
from game.render.body.assembly import COARSE_CELL, body_parts
from game.render.body.shell import Arch, Fit
from game.render.body_view import view_of
from game.render.geometry import matrix
from game.render.quality import Quality, preset_for
from game.render.track_view import Belt
from physics import assets
from tests.drives import start, tow
from tests.support import run, spec


@pytest.fixture
def draw(base):
    def drawn(vehicle):
        view = view_of(NodePath("scene"), vehicle, preset_for(Quality.LOW, base))
        view.place(matrix(np.eye(3), vehicle.centre_of_mass))
        view.update()
        return view

    return drawn


@pytest.mark.parametrize("name", assets.shipped_names("models"))
def test_each_vehicle_has_its_own_body_drawn_for_its_size(name):
    vehicle = spec(name)
    body, style = vehicle.body, load_style(find_style(vehicle.look.body, vehicle.path))
    assert vehicle.look.body == name
    assert (style.drawing.size, style.drawing.clearance) == (body.size, body.clearance)
    assert style.drawing.axles == tuple(wheel.x for wheel in vehicle.wheels[::2])

    tyres = [(wheel, wheel.settings.tyre) for wheel in vehicle.wheels[::2]]
    arches = tuple(Arch(w.x, w.y, 0.96 * t.radius, t.radius, t.width) for w, t in tyres)
    parts = body_parts(style, Fit(body.size, body.clearance, arches), COARSE_CELL)
    assert {Finish.PAINT, Finish.BRAKE_LAMP} <= {part.finish for part in parts}
    x, y, z = merged(part.mesh for part in parts).vertices.T
    assert z.max() == pytest.approx(body.size[2], rel=0.05)
    for arch in arches:
        beside = np.abs(y - arch.y) < 0.4 * arch.width
        assert np.hypot(x - arch.x, z - arch.z)[beside].min(initial=9) > arch.radius


def test_track_wraps_its_wheels_and_its_lower_run_stays_on_the_ground_as_it_drives():
    world, carrier = start(name="carrier")
    wheels = carrier.wheels[::2]
    belt = Belt(wheels)
    before = belt.mesh().vertices
    assert np.ptp(before[:, 0]) == pytest.approx(2 * (1.52 + 0.36), abs=0.1)
    assert np.ptp(before[:, 2]) == pytest.approx(2 * 0.36, abs=0.1)

    parked, carrier.controls.throttle = carrier.position[0], 0.2
    run(world, 1)
    driven, moved = carrier.position[0] - parked, (belt.mesh().vertices - before)[:, 0]
    is_middle = np.abs(before[:, 0]) < 0.5
    assert driven > 0.1
    assert moved[is_middle & (before[:, 2] < 0.1)] == pytest.approx(-driven, rel=0.1)
    assert moved[is_middle & (before[:, 2] > 0.6)] == pytest.approx(driven, rel=0.1)


@pytest.mark.parametrize(("name", "has_tracks"), [("carrier", True), ("sedan", False)])
def test_only_a_tracked_body_draws_tracks(draw, name, has_tracks):
    tracks = draw(start(name=name)[1]).node.find("**/tracks")
    assert (not tracks.is_empty() and tracks.node().get_num_geoms() == 1) == has_tracks


def test_cargo_is_drawn_where_it_is(draw):
    _, trailer = start(name="trailer")
    view = draw(trailer)
    trailer.set("cargo.position", (-0.9, 0, 0.7))
    assert view.is_stale()
    view = draw(trailer)
    corners = view.node.find("**/cargo").get_tight_bounds(view.node)
    assert np.mean(corners, axis=0) == pytest.approx((-0.9, 0, 0.7), abs=1e-3)


def test_trailer_lifts_its_stand_and_shows_its_tractors_brake_lamps_when_coupled(draw):
    world, car = start(brake=1)
    trailer, hitch = tow(world, car)

    def look():
        view = draw(trailer)
        return view.node.find("**/stand").is_hidden(), view._lamps[1]

    is_lifted, braking = look()
    world.remove(hitch)
    is_still_lifted, idle = look()
    assert (is_lifted, is_still_lifted) == (True, False)
    assert braking > idle


def test_a_wheel_added_to_a_vehicle_does_not_stretch_its_body():
    world, car = start()
    style, points = load_style(find_style("sedan", None)), np.outer(np.linspace(-2, 2), (1, 0, 0))
    before = Fit.of(car).stretch(points, style.drawing)
    world.add_wheel(car, (2.1, 0.8, -0.2))
    assert len(Fit.of(car).arches) == 3
    assert Fit.of(car).stretch(points, style.drawing) == pytest.approx(before)
