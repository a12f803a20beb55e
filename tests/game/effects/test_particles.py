import numpy as np
import pytest

from game.bench.effects import measure_burnouts
from game.effects.emission import CROWD_RATE
from tests.support import add_car, rotation_about

PLAIN = {
    "mode": "pressure_and_velocity",
    "emission_rate": 100,
    "emission_shuffle": 0,
    "min_velocity": 4,
    "max_velocity": 12,
    "lift": 0,
    "scatter": 0,
}


def throwing(**particles):
    return {
        "particles": {"test": PLAIN | particles},
        "material": {"concrete": {"particles": "test"}},
    }


def cruise(rig, speed, seconds, sample=None):
    def hold():
        rig.car.velocity = speed, 0, rig.car.velocity[2]
        if sample:
            sample()

    rig.car.teleport((0, 0, 0), speed=speed)
    rig.car.controls.selector = "N"
    rig.run(seconds, hold)


def alive(rig):
    return rig.effects.particles.alive(rig.world.time)


def burn_out(rig, seconds):
    for wheel in rig.car.wheels[2:]:
        wheel.brake_torque = 5000

    def spin():
        for wheel in rig.car.wheels[:2]:
            wheel.spin = 50
        rig.car.velocity = 0, 0, rig.car.velocity[2]

    rig.run(seconds, spin)


def change_by_particles(rig, *view):
    shown = rig.picture(*view)
    rig.effects.particles.clear()
    return (shown - rig.picture(*view)).mean(axis=2)


@pytest.mark.parametrize(("speed", "share"), [(3, 0), (6, 0.25), (20, 1)])
def test_dust_ramps_up_between_its_two_speeds_and_with_load(rig_on, speed, share):
    rig = rig_on("concrete", ground=throwing())
    cruise(rig, speed, 1.5)
    pressure = sum(wheel.load / wheel.nominal_load for wheel in rig.car.wheels)
    assert rig.effects.particles.born == pytest.approx(100 * share * pressure * 1.5, rel=0.03)


def test_emission_follows_simulated_time_whatever_the_frames_and_ticks(rig_on):
    born = []
    for tick_rate, ticks_a_frame in ((60, 1), (60, 7), (200, 3)):
        rig = rig_on("concrete", ground=throwing())
        rig.world.tick_rate = tick_rate

        def frame(rig=rig, ticks=ticks_a_frame):
            if rig.world.tick_count % ticks == 0:
                rig.effects.draw(0.5, 0.01, rig.car)

        cruise(rig, 15, 1, frame)
        born.append(rig.effects.particles.born)
    assert born[0] == born[1] == pytest.approx(born[2], abs=4)


def test_shuffle_varies_the_rate_but_not_its_mean(rig_on):
    counts = {}
    for shuffle in (0, 1):
        rig, born = (
            rig_on("concrete", ground=throwing(emission_rate=600, emission_shuffle=shuffle)),
            [],
        )
        cruise(rig, 15, 2, lambda rig=rig, born=born: born.append(rig.effects.particles.born))
        counts[shuffle] = np.diff(born)
    assert counts[1].mean() == pytest.approx(counts[0].mean(), rel=0.08)
    assert counts[1].std() > 5 * counts[0].std()


@pytest.mark.parametrize("shuffle", [0.4, 0.9])
def test_shuffle_is_the_share_of_each_wheels_rate_that_is_random(rig_on, shuffle):
    ground = throwing(emission_rate=3000, emission_shuffle=shuffle, max_lifetime=0.05)
    rig, born = rig_on("concrete", ground=ground), []
    cruise(rig, 15, 15, lambda: born.append(rig.effects.particles.born))
    each = [3000 / 60 * wheel.load / wheel.nominal_load for wheel in rig.car.wheels]
    spread = shuffle * np.linalg.norm(each) / np.sqrt(3)  # of a sum of four even distributions
    assert np.diff(born).std() == pytest.approx(spread, rel=0.06)


@pytest.mark.parametrize(("speed", "weight", "share"), [(6, 1, 0.25), (20, 1, 1), (20, 0.5, 1)])
def test_smoke_ramps_up_with_slip_speed_and_with_load(rig_on, speed, weight, share):
    rig = rig_on("concrete", ground=throwing(mode="pressure_and_skid", emission_rate=400))
    rig.world.gravity, rig.car.controls.brake = (0, 0, -9.81 * weight), 1

    def skid():
        rig.car.velocity = speed, 0, rig.car.velocity[2]

    rig.world.tick_rate = 240  # so that the car slows little between pushes
    rig.run(1, skid)
    before = rig.effects.particles.born
    rig.run(1, skid)
    assert rig.effects.particles.born - before == pytest.approx(4 * 400 * weight * share, rel=0.03)


def test_a_particle_takes_its_share_of_the_wheels_travel_its_tint_and_its_life(rig_on):
    tints = {"colour": [1, 0, 0], "colour2": [0, 0, 1]}
    rig = rig_on("concrete", ground=throwing(wheel_velocity_ratio=0.4, max_lifetime=0.8, **tints))
    cruise(rig, 15, 1)
    particles = alive(rig)
    assert particles["velocity"].mean(axis=0) == pytest.approx((6, 0, 0), abs=0.05)
    assert 0.75 < (particles["death"] - particles["birth"]).max() <= 0.8
    red, green, blue = particles["colour"].T
    assert red + blue == pytest.approx(1)
    assert (green.max(), red.min() < 0.1, red.max() > 0.9) == (0, True, True)


def test_with_one_colour_every_particle_has_that_tint(rig_on):
    rig = rig_on("concrete", ground=throwing(colour=[1, 0.5, 0]))
    cruise(rig, 15, 0.3)
    tints = np.unique(alive(rig)["colour"], axis=0)
    assert tints == pytest.approx(np.array([[1, 0.214, 0]]), abs=0.005)  # sRGB's 0.5, made linear


def test_a_spinning_tread_throws_particles_back_at_its_share_of_the_slip(rig_on):
    ground = throwing(mode="pressure_and_skid", tyre_velocity_ratio=0.5)
    rig = rig_on("concrete", ground=ground)
    cruise(rig, 20, 0.3)
    assert rig.effects.particles.born == 0
    rig.car.teleport((0, 0, 0))
    burn_out(rig, 1.5)
    slip = rig.car.wheels[0].slip_speed
    assert alive(rig)["velocity"][:, 0].mean() == pytest.approx(-0.5 * slip, rel=0.04)


def test_smoke_shows_in_the_picture_with_soft_edges(rig_on):
    rig = rig_on()
    burn_out(rig, 2)
    rig.pose((0, -9, 3), (0, 0, 0))
    rig.scene.views[rig.car].node.hide()
    change = change_by_particles(rig, (0, -9, 6), (0, 0, 0.5))
    assert (change > 40).sum() > 3000
    at_the_rim = (change[:, 1:] == 0) | (change[:, :-1] == 0)
    assert np.abs(np.diff(change, axis=1))[at_the_rim].max() < 12


def test_a_puff_fades_in_grows_and_fades_out(rig_on):
    rig = rig_on("concrete", ground=throwing(max_lifetime=1, size=0.2, growth=1, opacity=0.5))
    cruise(rig, 15, 1.2)
    rig.pose((12, -40, 5), (12, 0, 0))
    drawn = rig.effects.particles.drawn
    size, alpha, lived = drawn[:, 3], drawn[:, 7], drawn[:, 13]
    newborn, young, old = lived < 0.02, (lived > 0.08) & (lived < 0.2), lived > 0.8
    assert alpha[newborn].mean() < 0.5 * alpha[young].mean() > 5 * alpha[old].mean()
    assert size[old].mean() == pytest.approx(1.12, abs=0.1)
    assert size[newborn].mean() < 0.35
    depths = drawn[:, 1] * 40 - drawn[:, 2] * 5
    assert (np.diff(depths) < 1e-3).all()  # far to near


def test_a_thrown_stone_flies_as_high_as_gravity_lets_it(rig_on):
    stone = {"shape": "grain", "lift": 3, "weight": 1, "air_drag": 0.01, "growth": 0, "opacity": 1}
    rig = rig_on("concrete", ground=throwing(emission_rate=900, **stone))
    cruise(rig, 15, 1.2)
    rig.pose((12, -40, 5), (12, 0, 0))
    particles, heights = alive(rig), rig.effects.particles.drawn[:, 2]
    highest = (particles["origin"][:, 2] + particles["velocity"][:, 2] ** 2 / (2 * 9.81)).max()
    assert heights.max() == pytest.approx(highest, rel=0.05)
    assert heights.min() > 0


@pytest.mark.parametrize(("material", "has_sparks"), [("asphalt", True), ("snow", False)])
def test_a_scraping_body_throws_sparks_on_hard_ground(rig_on, material, has_sparks):
    rig = rig_on(material, settings={"look.colour": [0, 0, 1]})
    rig.car.rotation, rig.car.position = rotation_about("x", 180), (0, 0, 0.95)
    rig.car.velocity = 20, 0, 0
    rig.run(0.7)
    assert rig.effects.particles.born > 30
    x = rig.car.position[0] - 3
    red, _, blue = rig.picture((x, -6, 3), (x, 0, 0)).T
    assert (((red > 220) & (red - blue > 80)).sum() > 20) == has_sparks


def test_smoke_is_thinned_to_the_layers_allowed(rig_on):
    rig = rig_on("concrete", ground=throwing(emission_rate=400))
    cruise(rig, 15, 1)
    counts = []
    for layers in (500, 0.5):
        rig.console.execute(f"effects.smoke_layers {layers}")
        rig.pose((8, -12, 2), (8, 0, 0))
        counts.append(len(rig.effects.particles.drawn))
    assert 0 < counts[1] < counts[0] / 3


def test_a_crowd_shares_a_rate_and_the_driven_car_keeps_its_own(rig_on):
    rig = rig_on("concrete", ground=throwing(max_lifetime=5))
    for lane in range(1, 13):
        add_car(rig.world, position=(0, 4 * lane, 0), speed=15)
    cruise(rig, 15, 1)
    is_own = alive(rig)["origin"][:, 1] < 2
    assert is_own.sum() == pytest.approx(400, rel=0.05)
    assert (~is_own).sum() == pytest.approx(CROWD_RATE, rel=0.05)


@pytest.mark.parametrize("command", ["effects.particles off", "effects.vehicle particles off"])
def test_particles_can_be_switched_off(rig_on, command):
    rig = rig_on("gravel")
    rig.console.execute(command)
    cruise(rig, 15, 0.3)
    assert rig.effects.particles.born == 0
    rig.console.execute(command.replace("off", "on"))
    cruise(rig, 15, 0.3)
    assert rig.effects.particles.born > 0


def test_burnouts_take_no_more_memory_as_they_go_on(base):
    early, late = measure_burnouts(base, minutes=(0.1, 0.45), frames=10, rendered=1)
    assert late.segments > 3 * early.segments > 0
    assert late.particles == pytest.approx(early.particles, rel=0.5)
    assert late.memory_kb - early.memory_kb < 100
