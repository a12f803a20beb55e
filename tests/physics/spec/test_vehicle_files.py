import dataclasses
import math

import pytest

import physics
from physics import assets
from tests.support import add_car, flat_world, run, spec

SEDAN = assets.find("models", "sedan").read_text()


def load(tmp_path, text, name="mine.toml"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return physics.load_vehicle(tmp_path / name)


def test_two_axles_are_a_whole_vehicle_file(tmp_path):
    text = (
        "[axle.b]\nposition = -1\ntrack = 1.5\ndrive.share = 1\n[axle.a]\nposition = 1\ntrack = 1.5"
    )
    world = flat_world()
    car = world.add_vehicle(load(tmp_path, text))
    car.controls.throttle = 1
    run(world, 2)
    assert car.spec.axles == ("a", "b")
    assert car.speed > 3


def test_spec_cannot_be_changed_and_cars_do_not_share_settings():
    with pytest.raises(dataclasses.FrozenInstanceError):
        spec().body.mass = 1
    with pytest.raises(TypeError):
        spec().values["body.mass"] = 1
    world = flat_world()
    one, two = add_car(world), add_car(world, position=(0, 9, 0))
    one.set("body.mass", 1800)
    assert (one.mass, two.mass, spec().body.mass) == (1800, 1500, 1500)


def test_keys_keep_the_files_unit_and_code_gets_si():
    car = add_car(flat_world())
    car.set("steering.lock_deg", 30)
    assert car.get("steering.lock_deg") == 30
    assert car.steer_lock == pytest.approx(math.pi / 6)


def test_every_key_can_be_read_and_set_back():
    car = add_car(flat_world())
    values = {
        key: car.get(key) for key in car.spec.settings() if ".left." in key or ".right." in key
    }
    car.update(values)
    assert car.spec.wheels == spec().wheels


def test_narrow_key_wins_and_a_later_wide_key_replaces_it(tmp_path):
    text = 'extends = "sedan"\ntyre.width = 0.3\n'
    text += "[axle.rear]\ntyre.width = 0.4\nleft.tyre.width = 0.5"
    car = flat_world().add_vehicle(load(tmp_path, text))
    assert [wheel.width for wheel in car.wheels] == [0.3, 0.3, 0.5, 0.4]
    car.set("axle.rear.tyre.width", 0.2)
    assert [wheel.width for wheel in car.wheels] == [0.3, 0.3, 0.2, 0.2]


def test_paths_are_relative_to_the_file_that_gives_them(tmp_path):
    (tmp_path / "é dir").mkdir()
    (tmp_path / "é dir" / "slick.toml").write_text("longitudinal = [12, 1.9, 1.6, 0.9]")
    load(tmp_path, 'extends = "sedan"\ntyre.preset = "slick.toml"', "é dir/base.toml")
    vehicle = load(tmp_path, 'extends = "é dir/base.toml"')
    assert vehicle.wheels[0].friction.longitudinal.capacity == pytest.approx(1.6)


@pytest.mark.parametrize(
    "text",
    [
        b"\xef\xbb\xbf" + SEDAN.replace("\n", "\r\n").encode(),
        SEDAN.encode("utf-16"),
        SEDAN.replace("\n", "\r"),
        SEDAN.replace("tyre", "Tire").replace("[body]", "[BODY]").replace("= 1500", "= 1500.0"),
    ],
    ids=["byte-order mark and CRLF", "UTF-16", "CR", "spellings"],
)
def test_file_as_people_save_it_gives_the_same_vehicle(text, tmp_path):
    assert load(tmp_path, text) == spec()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("body.mass = -5", ["body.mass", "from 20 to 200000 kg"]),
        ("body.mass = nan", ["body.mass", "nan"]),
        ("body.mass = true", ["body.mass", "a number"]),
        ("body.masss = 5", ["Did you mean 'body.mass'"]),
        ("steering.lock = 30", ["Did you mean 'steering.lock_deg'"]),
        ('tyre.contact = "beam"', ['"shape", "ray"']),
        ("tyre.radius = 330\nbody.mass = 1", ["tyre.radius", "body.mass"]),
        ("axle.third.position = 0", ["axle.third.track", "missing"]),
        ("tyre.rim_radius = 0.5", ["rim_radius", "no sidewall"]),
        ("wheel.mass = 400", ["wheel.mass", "body.mass"]),
        ("version = 2", ["version", "Upgrade"]),
        ("tyre.width = 1\ntire.width = 2", ["two spellings"]),
        ("body.mass =\u00a01", ["line 2", "\\xa0", "not a plain space"]),
        ("cargo.position = [\u22120.5, 0, 1]", ["minus sign"]),
        ("cargo.position = [0,05, 0, 1]", ["decimal point"]),
        ("suspension.spring_rate = 35 000", ["no thousands separator"]),
        ("gearbox.ratios = [3.5\t2.1]", ["commas between"]),
        ("body.mass: 1250", ["in place of the colon"]),
        ("body.mass = 1250 // kg", ["comment with #"]),
        ("body.mass = ", ["not valid TOML", "line 2"]),
    ],
)
def test_bad_file_is_refused_with_file_key_and_cure(line, words, tmp_path):
    with pytest.raises(physics.SettingError) as refusal:
        load(tmp_path, f'extends = "sedan"\n{line}\n')
    for word in ["mine.toml", *words]:
        assert word in str(refusal.value)


def test_file_that_extends_itself_is_refused(tmp_path):
    with pytest.raises(physics.SettingError, match="leads back"):
        load(tmp_path, 'extends = "mine.toml"')


def test_missing_vehicle_lists_the_shipped_ones():
    with pytest.raises(physics.SettingError, match=r"Did you mean 'sedan'.*shipped"):
        physics.load_vehicle("sedna")


@pytest.mark.parametrize(
    ("key", "value"), [("tyre.radius", -1), ("wheel.mass", 900), ("axle.middle.tyre.width", 0.2)]
)
def test_refused_change_leaves_the_car_as_it_was(key, value):
    car = add_car(flat_world())
    with pytest.raises(physics.SettingError, match=key):
        car.set(key, value)
    assert car.spec == spec()
