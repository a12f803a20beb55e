import csv
import math

import numpy as np
import pytest

import physics
from tests.physics.crashes import energies_of
from tests.physics.tyre.rig import LOAD, RADIUS, Rig
from tests.support import add_car, add_plane, flat_world, on_tir, run, run_until

WIDTH = 0.215
STIFF = {"tyre.resting_deflection": 0.005, "tyre.pressure_kpa": 1500}
STIFF |= {"tyre.nominal_pressure_kpa": 1500}
KEYS = ("n", "kc_kpa", "kphi_kpa", "cohesion_kpa", "friction_angle_deg")
# From Wong's Theory of Ground Vehicles.
DRY_SAND, CLAYEY_SOIL = (1.1, 0.99, 1528.43, 1.04, 28), (0.5, 13.19, 692.15, 4.14, 13)
SANDY_LOAM = (0.7, 5.27, 1515.04, 1.72, 29)


def soil_rig(soil=DRY_SAND, settings=STIFF, load=LOAD, **more):
    rig = Rig(settings, load, rate=240, sprung=True)
    table = {"soil": {"bin": dict(zip(KEYS, soil, strict=True)) | more}}
    table["material"] = {"asphalt": {"soil": "bin"}}
    rig.world.ground.library = rig.world.ground.library.extended(table, "the test")
    return rig


def settled(rig, slip=0.0, speed=1.0, angle=0.0):
    """Sinkage, resistance, drawbar pull and side force. Slip is over the tread's speed."""
    rig.move(speed, slip / (1 - slip) if slip > 0 else slip, angle)
    samples = rig.run(3, lambda w: (w.sinkage, w.ground_resistance, *w.force[:2]))
    return samples[-120:].mean(axis=0)


def bekker(soil, load=LOAD, width=WIDTH, diameter=2 * RADIUS):
    """The sinkage and compaction resistance of a rigid wheel."""
    n, modulus = soil[0], 1000 * (soil[1] / width + soil[2])
    depth = (3 * load / (width * (3 - n) * modulus * math.sqrt(diameter))) ** (2 / (2 * n + 1))
    return depth, width * modulus * depth ** (n + 1) / (n + 1)


def sinkages(car):
    return np.array([wheel.sinkage for wheel in car.wheels])


@pytest.mark.parametrize(
    ("soil", "load", "radius", "width"),
    [(soil, LOAD, RADIUS, WIDTH) for soil in (DRY_SAND, CLAYEY_SOIL, SANDY_LOAM)]
    + [(DRY_SAND, 1000, RADIUS, WIDTH), (DRY_SAND, LOAD, 0.29, 0.5)],
)
def test_a_stiff_wheel_sinks_and_resists_as_in_bekkers_closed_forms(soil, load, radius, width):
    rig = soil_rig(soil, STIFF | {"tyre.radius": radius, "tyre.width": width}, load)
    expected = bekker(soil, load, width, 2 * radius)
    assert settled(rig)[:2] == pytest.approx(expected, rel=0.03)
    assert radius - rig.wheel.hub_position[2] == pytest.approx(expected[0], abs=0.003)


def test_bekkers_closed_forms_hold_on_each_of_wongs_terrains_that_bears_the_wheel(data):
    with (data / "soil" / "wong_terrain_values.csv").open() as file:
        soils = [tuple(map(float, row[1:])) for row in list(csv.reader(file))[1:]]
    borne = [soil for soil in soils if 0.005 < bekker(soil, 1500)[0] < 0.22]
    assert len(borne) >= 12
    for soil in borne:
        assert settled(soil_rig(soil, load=1500))[:2] == pytest.approx(bekker(soil, 1500), rel=0.03)


def test_a_soft_tyre_sinks_no_deeper_than_where_the_soil_bears_its_pressure():
    soft = {"tyre.resting_deflection": 0.2, "tyre.rim_radius": 0.1, "tyre.width": 0.4}
    soft |= {"tyre.pressure_kpa": 40, "tyre.nominal_pressure_kpa": 40}
    elastic = (40 / (0.99 / 0.4 + 1528.43)) ** (1 / 1.1)  # Wong's elastic wheel
    assert 0.7 * elastic < settled(soil_rig(settings=soft))[0] < elastic


SLIPS = (0, 0.1, 0.231, 0.5, 0.75, 0.9)  # most are those of the measured runs


@pytest.fixture(scope="module")
def slipping():
    """Slip, sinkage, resistance and drawbar pull of the stiff wheel in dry sand."""
    rigs = [soil_rig() for _ in SLIPS]
    results = np.transpose([settled(rig, slip)[:3] for slip, rig in zip(SLIPS, rigs, strict=True)])
    ratios = np.array([rig.wheel.slip_ratio for rig in rigs])  # the carriage yields a bit
    return ratios / (1 + ratios), *results


def test_thrust_rises_with_slip_by_janosi_to_the_mohr_coulomb_limit(slipping):
    slips, depths, resistances, pulls = (each[1:] for each in slipping)
    lengths = np.sqrt(2 * RADIUS * depths)
    limits, x = 1040 * WIDTH * lengths + LOAD * math.tan(math.radians(28)), slips * lengths / 0.02
    thrusts = pulls + resistances
    assert thrusts == pytest.approx(limits * (1 - (1 - np.exp(-x)) / x), rel=0.03)
    assert 0.9 * limits[-1] < thrusts[-1] < limits[-1]


def test_a_wheel_that_slip_has_sunk_meets_bekkers_resistance_for_that_depth(slipping):
    """His two closed forms give R / W = 3 sqrt(z / D) / ((n + 1) (3 - n)), for any modulus."""
    _, depths, resistances, _ = slipping
    expected = 3 * np.sqrt(depths / (2 * RADIUS)) / (2.1 * 1.9)
    assert resistances / LOAD == pytest.approx(expected, rel=0.03)


def test_sinkage_rises_with_slip_and_pull_rises_and_levels_off_as_in_measured_runs(data, slipping):
    runs = np.genfromtxt(data / "soil" / "single_wheel_smooth.csv", delimiter=",", names=True)
    runs = runs[runs["slip_angle_deg"] == 0]
    at_each = [runs[np.abs(runs["slip"] - slip) < 0.01] for slip in np.delete(SLIPS, 1)]
    measured = np.array([each["sinkage_mm"].mean() for each in at_each])
    _, depth, _, pull = np.delete(slipping, 1, axis=1)
    assert depth / depth[0] == pytest.approx(measured / measured[0], rel=0.08)
    assert np.corrcoef(pull, [each["drawbar_N"].mean() for each in at_each])[0, 1] > 0.95
    assert pull[0] < 0 < pull[1] < pull[2] < pull[3]
    assert pull[4] == pytest.approx(pull[3], rel=0.05)


def test_firm_ground_under_the_soil_bounds_sinkage_and_the_work_of_compaction():
    work = WIDTH * 1000 * (0.99 / WIDTH + 1528.43) * 0.03**2.1 / 2.1
    assert settled(soil_rig(depth=0.03))[:2] == pytest.approx((0.03, work), rel=0.02)


def test_a_wheel_that_slides_sideways_ploughs_harder_than_the_soil_shears():
    rig = soil_rig()
    rig.velocity = (0, 1)
    side_force, friction = rig.run(3, lambda w: (w.force[1], w.lateral_force))[-120:].mean(axis=0)
    assert -friction == pytest.approx(LOAD * math.tan(math.radians(28)), rel=0.1)
    assert friction - side_force > bekker(DRY_SAND)[1]  # a wider path than rolling makes
    behind = np.add(rig.wheel.hub_position[:2], [(-0.14, -0.8), (0.14, -0.8)])
    assert (rig.world.ground.ruts.height_at(behind) < -0.05).all()


@pytest.mark.parametrize(
    ("name", "settings"),
    [("sedan", {}), ("sedan", {"tyre.contact": "ray"}), ("sedan", on_tir()), ("pickup", {})],
)
def test_a_parked_car_stops_at_its_balance_and_sleeps(name, settings):
    world = flat_world("deep_sand", grade=0.05, sleep=True)
    car = add_car(world, settings, name)
    car.controls.brake = 1
    run_until(world, lambda: car.sleeping, 10)
    rigid = [bekker((1.1, 0.99, 600), w.load, w.width, 2 * w.radius)[0] for w in car.wheels]
    assert sinkages(car) / rigid == pytest.approx(0.92, abs=0.08)
    places = [wheel.contact_point for wheel in car.wheels]
    assert -world.ground.ruts.height_at(places) == pytest.approx(sinkages(car), abs=0.003)


def pull_away(name, settings=None, material="deep_sand", seconds=8, grade=0.0):
    world = flat_world(material, grade)
    car = add_car(world, settings, name)
    car.controls.brake = 1
    run(world, 1.5)
    car.controls.brake, car.controls.throttle = 0, 0.7
    run(world, seconds)
    return car


@pytest.mark.parametrize("tcs", [True, False])
def test_the_sedan_sticks_in_deep_sand(tcs):
    car = pull_away("sedan", {"assists.tcs": tcs})
    assert car.position[0] < 1.5
    assert abs(car.speed) < 0.02


@pytest.mark.parametrize("tcs", [True, False])
@pytest.mark.parametrize("throttle", [0.4, 1])
def test_a_run_up_does_not_get_the_sedan_through_deep_sand(tcs, throttle):
    world = flat_world("deep_sand")
    car = add_car(world, {"assists.tcs": tcs}, speed=30 / 3.6)
    car.controls.throttle = throttle
    run_until(world, lambda: car.speed < 0.05, 20)
    assert car.position[0] < 60


def test_spinning_digs_the_sedan_in_until_its_floor_grounds():
    car = pull_away("sedan", {"assists.tcs": False})
    assert sinkages(car)[:2].min() > 0.16 > sinkages(car)[2:].max()
    assert sum(wheel.load for wheel in car.wheels) < 0.8 * car.mass * 9.81


@pytest.mark.parametrize("material", ["deep_sand", "deep_snow"])
def test_a_floor_sinks_into_soil_by_bekker_and_drags_with_its_own_friction(material):
    """With its wheels switched off, the car is a sledge. It is lowered gently."""
    world = flat_world(material, sleep=True)
    car = add_car(world, {"aero.drag_area": 0})
    for wheel in car.wheels:
        wheel.enabled = False
    for _ in range(600):
        car.velocity = (0, 0, 0)
        world.step()
    run_until(world, lambda: car.sleeping, 10)
    soil, (length, width, _) = world.ground.material_for(material).soil, car.spec.body.size
    plate = (car.mass * 9.81 / (0.75 * length * width * soil.kphi)) ** (1 / soil.n)
    depth = -np.mean([(car.position + car.rotation @ s.local_point)[2] for s in car.scrapes])
    assert depth == pytest.approx(plate, rel=0.15)
    start, car.velocity = car.position[0], (4, 0, 0)
    run(world, 2)
    friction = car.get("body.scrape_friction")
    assert car.position[0] - start == pytest.approx(4**2 / (2 * friction * 9.81), rel=0.02)


def test_airing_down_gets_the_offroader_through_and_up_a_dune():
    assert pull_away("offroader", {"tyre.pressure_kpa": 60}).position[0] > 30
    hard, soft = (pull_away("offroader", {"tyre.pressure_kpa": p}, grade=0.27) for p in (140, 60))
    assert hard.position[0] < 2 < 5 < soft.position[0]


def test_airing_down_frees_the_pickup_whose_wheels_are_on_links():
    hard, soft = (pull_away("pickup", {"tyre.pressure_kpa": p}) for p in (240, 80))
    assert hard.position[0] < 2 < 30 < soft.position[0]


def test_a_soft_tyre_floats_better_and_tracks_float_best():
    def depth(name, settings=None):
        return sinkages(pull_away(name, settings, seconds=0)).mean()

    hard, soft = depth("offroader"), depth("offroader", {"tyre.pressure_kpa": 60})
    assert depth("carrier") < 0.5 * soft < 0.4 * hard


def coasting(world, name="offroader", settings=None, **placement):
    car = add_car(world, settings, name, **placement)
    car.controls.selector = "N"
    return car


@pytest.mark.parametrize("ghost", [False, True])
def test_the_rear_wheel_rolls_more_easily_in_the_front_ones_rut(ghost):
    world = flat_world("deep_sand")
    car = coasting(world, speed=6, heading=0.5, ghost=ghost)
    run(world, 1.2)
    front, rear = car.wheels[0], car.wheels[2]
    assert rear.ground_resistance / rear.load < 0.6 * front.ground_resistance / front.load
    assert front.sinkage < rear.sinkage < 1.4 * front.sinkage


def test_a_second_pass_coasts_further():
    world, losses = flat_world("deep_sand"), []
    for _ in range(2):
        car = coasting(world, speed=8)
        run(world, 1.5)
        losses.append(8 - car.speed)
        world.remove(car)
    assert losses[1] < 0.75 * losses[0]


def test_a_rut_steers_a_car_that_meets_it_at_a_slant():
    def drift(is_rutted):
        world = flat_world("deep_sand")
        if is_rutted:
            first = add_car(world, name="offroader", position=(-5, 0, 0), speed=5)
            first.controls.throttle = 0.3
            run_until(world, lambda: first.position[0] > 25)
            world.remove(first)
        car = add_car(world, name="offroader", speed=4, heading=0.04)
        car.controls.throttle = 0.2
        run_until(world, lambda: car.position[0] > 20)
        return car.position[1]

    assert drift(False) == pytest.approx(0.8, abs=0.05)
    assert abs(drift(True)) < 0.15


def test_a_wheel_climbs_out_onto_a_road_without_a_jump():
    world = physics.World(sleep=False)
    add_plane(world, "deep_sand", x=(-50, 6))
    add_plane(world, "asphalt", x=(6, 100))
    car = coasting(world, speed=7)
    loads = run(world, 3, lambda: [wheel.load for wheel in car.wheels])
    assert 0 < loads.min() < loads.max() < 2.5 * loads.mean()
    assert (sinkages(car) == 0).all()


@pytest.mark.parametrize("material", ["deep_sand", "deep_mud", "deep_snow"])
@pytest.mark.parametrize("tick_rate", [30, 60, 240])
def test_no_energy_comes_from_soil_or_ruts(material, tick_rate):
    """Each car is thrown across the ruts of those before it, and over the edge of the soil."""
    world, random = physics.World(tick_rate), np.random.default_rng(tick_rate)
    add_plane(world, material, x=(-100, 6))
    add_plane(world, "asphalt", x=(6, 3000))
    for name in ("offroader", "sedan", "carrier", "offroader", "hatch"):
        car = coasting(world, name, speed=random.uniform(3, 12), heading=random.uniform(-0.4, 0.4))
        car.velocity = car.velocity + random.uniform(-3, 3, 3) * (0, 1, 0.5)
        energy, with_carcass = run(world, 4, lambda: energies_of(world)).T
        rise = (energy[1:] - np.minimum.accumulate(with_carcass)[:-1]).max()
        assert rise < 0.002 * (energy[0] - energy[-1]), name
        world.remove(car)


def test_soil_is_only_in_ground_that_stays_put():
    world = physics.World()
    for y, kinematic in ((0, False), (20, True)):
        world.add_box((10, 10, 1), (0, y, 0), kinematic=kinematic, material="deep_sand")
    fixed, carried = (add_car(world, position=(0, y, 1)) for y in (0, 20))
    run(world, 1)
    assert sinkages(fixed).min() > 0.05
    assert sinkages(carried).max() == 0


def test_sinkage_is_a_channel():
    world = flat_world("deep_mud")
    car = add_car(world)
    log = physics.Telemetry(car, ["*sinkage"])
    run(world, 1, log.sample)
    assert [log[name][-1] for name in log if "sinkage" in name] == list(sinkages(car))


def test_a_materials_factor_multiplies_rolling_resistance():
    def slowing(factor):
        world = flat_world()
        table = {"material": {"asphalt": {"rolling_resistance": factor}}}
        world.ground.library = world.ground.library.extended(table, "the test")
        car = coasting(world, "sedan", {"aero.drag_area": 0}, speed=5)
        run(world, 2)
        return (5 - car.speed) / 2

    assert slowing(6) == pytest.approx(6 * 0.012 * 9.81 / 1.03, rel=0.03)  # 3% is the wheels' spin


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"material": {"bog": {"soil": "mudd"}}}, r"material\.bog\.soil: 'mudd'.*'mud'"),
        ({"soil": {"peat": {"kphi_kpa": 0}}}, r"soil\.peat\.kphi_kpa"),
        ({"soil": {"peat": {"kphi": 100}}}, r"soil\.peat\.kphi.*kphi_kpa"),
        ({"material": {"pond": {"water_depth": 10}}}, r"material\.pond\.water_depth.*0 to 1 m"),
    ],
)
def test_bad_soil_and_water_are_refused_by_name(table, message):
    with pytest.raises(physics.SettingError, match=message):
        physics.shipped_materials().extended(table, "the test")


def test_a_soil_made_in_python_is_held_to_the_same_limits():
    assert physics.Material("bog", soil=physics.Soil(friction_angle=math.radians(60))).soil
    with pytest.raises(physics.SettingError, match="friction_angle"):
        physics.Material("bog", soil=physics.Soil(friction_angle=30))


def test_wheel_that_hangs_in_a_rut_which_ends_is_not_thrown_out_of_the_soil():
    world = flat_world()
    world.ground.library = soil_rig().world.ground.library
    car = add_car(world, name="offroader")
    world.gravity, car.position = (0, 0, 0), car.position - np.array([0, 0, 0.1])
    for wheel in car.wheels:  # further above its floor than a tyre looks for the ground
        contact = wheel._state.tyre.state.contact
        contact.sinkage, contact.is_sunk, contact.is_on_soil = 0.5, True, True
    loads = run(world, 1, lambda: max(wheel.load for wheel in car.wheels))
    assert loads.max() < car.mass * 9.81 / 4  # all that a spring can push with
    assert sinkages(car).max() < 0.3  # the floor has come up to the tyres
