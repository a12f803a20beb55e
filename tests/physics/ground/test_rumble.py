import numpy as np
import pytest

import physics
from physics.ground.rumble import rumble_height
from physics.numerics import Vec3
from tests.support import add_car, add_plane, run, spec

RATE = 240


def ribbed_world(**rumble):
    world = physics.World(tick_rate=RATE, wheel_rate=RATE, sleep=False)
    values = {"waveform": "triangle", "amplitude": 0.004, "period": 0.5} | rumble
    table = {"rumble": {"test": values}, "material": {"test": {"rumble": "test"}}}
    world.ground.library = world.ground.library.extended(table, "test")
    return world


def coast(speed, sample, heading=0.0, world=None, seconds=2, **rumble):
    """Samples of a car held at a speed."""
    if world is None:
        world = ribbed_world(**rumble)
        add_plane(world, "test")
    car = add_car(world, {"aero.drag_area": 0}, speed=speed, heading=heading)
    car.controls.selector = "N"

    def hold():
        car.velocity = speed * np.cos(heading), speed * np.sin(heading), car.velocity[2]
        return sample(car)

    run(world, 2, hold)
    return run(world, seconds, hold)


def loads(speed, **options):
    return coast(speed, lambda car: car.wheels[0].load, **options)


def ride_height(speed, **rumble):
    """Of a hub: the body's own sinks on bumps, as its dampers are firmer in rebound."""
    return coast(speed, lambda car: car.wheels[0].hub_position[2], **rumble).mean()


def peak_frequency(samples):
    spectrum = np.abs(np.fft.rfft((samples - samples.mean()) * np.hanning(len(samples))))
    return spectrum.argmax() * RATE / len(samples)


@pytest.mark.parametrize(
    ("waveform", "speed", "period"), [("triangle", 10, 0.5), ("triangle", 21, 0.5), ("saw", 9, 0.3)]
)
def test_wheel_load_peaks_at_speed_over_period(waveform, speed, period):
    samples = loads(speed, waveform=waveform, period=period)
    assert peak_frequency(samples) == pytest.approx(speed / period, abs=0.5)


def test_ribs_lie_across_their_axis():
    samples = loads(20, heading=np.radians(30), axis=[0, 1, 0])
    assert peak_frequency(samples) == pytest.approx(20 * np.sin(np.radians(30)) / 0.5, abs=0.5)


def test_ribs_follow_the_distances_of_their_piece_before_any_axis():
    world = ribbed_world()
    corners = np.array([(-50, -50, 0), (50, -50, 0), (50, 150, 0), (-50, 150, 0)])
    world.add_mesh(corners, [(0, 1, 2), (0, 2, 3)], material="test", distances=corners[:, 1])
    assert peak_frequency(loads(10, heading=np.pi / 2, world=world)) == pytest.approx(20, abs=0.5)


def test_the_swing_of_load_is_in_proportion_to_amplitude():
    assert loads(10, amplitude=0.006).std() / loads(10, amplitude=0.002).std() == pytest.approx(
        3, rel=0.03
    )


@pytest.mark.parametrize("mid_point", [0, 0.5, 1])
def test_mid_point_sets_the_mean_height(mid_point):
    lift = ride_height(10, amplitude=0.008, mid_point=mid_point) - ride_height(10, amplitude=0)
    assert lift == pytest.approx(0.008 * (0.5 - mid_point), abs=2e-4)


@pytest.mark.parametrize("height", [0.01, 0.06])
def test_a_step_lifts_the_car_by_its_amplitude(height):
    step = {"waveform": "step", "mid_point": 0, "force_limit": 8}
    lift = ride_height(10, amplitude=height, **step) - ride_height(10, amplitude=0)
    assert lift == pytest.approx(height, rel=0.02)


def test_force_limit_caps_the_rumble_at_a_share_of_the_suspension_force():
    """A step held at its limit presses with that force, so it lifts as much as that squashes."""
    force, load, squash = coast(
        10,
        lambda car: (car.wheels[0].suspension_force, car.wheels[0].load, car.wheels[0].deflection),
        amplitude=0,
    ).mean(axis=0)
    step = {"waveform": "step", "mid_point": 0, "force_limit": 0.25}
    lift = ride_height(10, amplitude=0.05, **step) - ride_height(10, amplitude=0)
    assert lift == pytest.approx(0.25 * force * squash / load, rel=0.03)
    assert loads(10, force_limit=0).std() < 2


@pytest.mark.parametrize(("speed", "share"), [(3, 0), (6, 0.25), (10, 0.75), (15, 1)])
def test_rumble_fades_in_between_its_two_speeds(speed, share):
    step = {"waveform": "step", "mid_point": 0, "no_effect_speed": 4, "full_effect_speed": 12}
    lift = ride_height(speed, amplitude=0.01, **step) - ride_height(speed, amplitude=0)
    assert lift == pytest.approx(0.01 * share, abs=2e-4)


@pytest.mark.parametrize("waveform", ["triangle", "saw", "perlin", "step"])
def test_there_is_no_rumble_at_rest(waveform):
    rough = {"waveform": waveform, "amplitude": 0.1, "no_effect_speed": 0, "full_effect_speed": 0}
    assert loads(0, **rough).std() < 1
    assert ride_height(0, **rough) == pytest.approx(ride_height(0, amplitude=0), abs=1e-4)


def test_the_rear_wheel_meets_the_bumps_that_the_front_one_met():
    samples = coast(
        11, lambda car: [wheel.load for wheel in car.wheels], waveform="perlin", seconds=6
    )
    front, rear = (samples - samples.mean(axis=0)).T[[0, 2]]
    lag = np.correlate(rear, front, "full").argmax() - (len(front) - 1)
    assert lag / RATE == pytest.approx(2.75 / 11, abs=2 / RATE)


def slower_than(samples, frequency):
    """The part of the samples that is slower than that, with the ends faded."""
    spectrum = np.fft.rfft((samples - samples.mean()) * np.hanning(len(samples)))
    return np.fft.irfft(spectrum * (np.fft.rfftfreq(len(samples), 1 / RATE) < frequency))


@pytest.mark.parametrize("waveform", ["triangle", "saw", "perlin"])
@pytest.mark.parametrize("cycles_a_substep", [0.98, 1.01, 2.02])
def test_bumps_shorter_than_a_substep_make_no_slow_false_one(waveform, cycles_a_substep):
    period = 20 / RATE / cycles_a_substep
    samples = loads(20, waveform=waveform, period=period, amplitude=0.02)
    assert slower_than(samples, 40).std() < 5


@pytest.mark.parametrize(
    ("waveform", "rms"), [("triangle", 0.289), ("saw", 0.289), ("perlin", 0.15)]
)
@pytest.mark.parametrize("cycles_a_substep", [0.3, 0.4, 0.46, 0.5, 1.0, 3.3])
def test_rough_ground_stays_rough_at_any_speed(waveform, rms, cycles_a_substep):
    """Far above its hop the wheel stays put, so load varies as the tyre's rate times the bumps."""
    rate = spec().wheel_params[0].tyre.radial_rate
    period = 30 / RATE / cycles_a_substep
    swing = loads(30, waveform=waveform, period=period, amplitude=0.008, seconds=6).std()
    assert 0.55 < swing / (rate * rms * 0.008) < 1.2  # the longest of the noise excites the hop
    if cycles_a_substep >= 0.5:
        assert swing / (rate * rms * 0.008) == pytest.approx(0.9, rel=0.1)


@pytest.mark.parametrize("waveform", ["triangle", "saw", "perlin"])
def test_stated_rms_is_that_of_the_wave(waveform):
    kind = physics.Waveform[waveform.upper()]
    stated = physics.rumble_rms(physics.Rumble(kind, amplitude=0.1), 5)
    both = np.concatenate([heights(waveform=kind, seed=seed) for seed in range(4)])
    assert both.std() == pytest.approx(stated, rel=0.05)


@pytest.mark.parametrize("name", ["sedan", "coupe", "offroader", "truck", "carrier"])
@pytest.mark.parametrize("limit", [0.5, 1.1, 1.2, 1.5, 3, 10])
def test_wheel_settles_on_a_step_and_from_a_limit_of_1_5_at_its_full_height(name, limit):
    random = np.random.default_rng(int(10 * limit) + len(name))
    height, drop = random.uniform(0.02, 0.12), random.uniform(0, 0.5)
    world = ribbed_world(waveform="step", amplitude=height, mid_point=0, force_limit=limit)
    world.tick_rate = 60
    add_plane(world, "test")
    car = add_car(world, name=name, speed=5)
    car.controls.selector, resting = "N", car.position[2]
    car.position += (0, 0, drop)

    def hold():
        car.velocity = 5, 0, car.velocity[2]

    run(world, 10 if limit >= 1.5 else 60, hold)
    samples = run(world, 2, lambda: hold() or [wheel.load for wheel in car.wheels])
    assert np.ptp(samples, axis=0).max() < 0.01 * samples.mean()
    if limit >= 1.5:
        assert car.position[2] - resting == pytest.approx(height, abs=1e-3)


def test_force_limit_holds_as_a_wheel_meets_a_tall_step():
    world = ribbed_world(waveform="step", amplitude=0.1, mid_point=0, force_limit=2)
    add_plane(world, "asphalt", x=(-50, 10))
    add_plane(world, "test", x=(10, 500))
    wheel = add_car(world, speed=10).wheels[0]
    run(world, 0.5)
    resting = wheel.load
    loads, forces = run(world, 1, lambda: (wheel.load, wheel.suspension_force)).T
    rising = slice(loads.argmax() + 1)
    assert loads.max() > resting + 1.8 * forces[0]
    assert (loads[rising] - resting <= 2 * forces[rising]).all()


def heights(**settings):
    rumble = physics.Rumble(amplitude=0.1, mid_point=0, period=2, **settings)
    places = [Vec3(x, 0.77 * x, 0.0) for x in np.arange(0.005, 200, 0.05)]
    return np.array([rumble_height(rumble, at, np.nan, Vec3(5, 0, 0), 1e-6) for at in places])


def test_a_triangle_rises_and_falls_and_a_saw_rises_and_drops():
    phase = np.arange(0.005, 200, 0.05) / 2 % 1
    assert heights(waveform=physics.Waveform.SAW) == pytest.approx(0.1 * phase, abs=1e-6)
    triangle = 0.2 * np.minimum(phase, 1 - phase)
    assert heights(waveform=physics.Waveform.TRIANGLE) == pytest.approx(triangle, abs=1e-6)


def test_noise_is_smooth_within_its_amplitude_and_chosen_by_its_seed():
    one, two = heights(seed=1), heights(seed=2)
    assert 0 <= one.min() < 0.025
    assert 0.075 < one.max() <= 0.1
    assert np.abs(np.diff(one)).max() < 0.005
    assert abs(np.corrcoef(one, two)[0, 1]) < 0.3


@pytest.mark.parametrize("control", [{"brake": 1}, {"steer": 0.12}])
def test_a_step_carries_wheels_that_braking_or_cornering_loads(control):
    def hubs(amplitude):
        world = ribbed_world(waveform="step", amplitude=amplitude, mid_point=0, force_limit=1.5)
        add_plane(world, "test")
        car = add_car(world, speed=22)
        run(world, 6)
        for name, value in control.items():
            setattr(car.controls, name, value)
        return run(world, 1.2, lambda: [wheel.hub_position[2] for wheel in car.wheels])

    assert hubs(0.1) - hubs(0) == pytest.approx(0.1, abs=0.005)


@pytest.mark.parametrize("substeps", [3, 4, 5])
@pytest.mark.parametrize("waveform", ["triangle", "perlin"])
def test_the_buzz_is_no_slow_wave_when_read_once_a_tick(waveform, substeps):
    each_tick = loads(30, waveform=waveform, period=0.05, amplitude=0.008, seconds=4)[::substeps]
    power = abs(np.fft.rfft((each_tick - each_tick.mean()) * np.hanning(len(each_tick)))) ** 2
    assert power[np.fft.rfftfreq(len(each_tick)) < 0.085].sum() < 0.01 * power.sum()
