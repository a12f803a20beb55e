import math
import runpy
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from PIL import Image

import physics
from game.environments.streams import Streams

ROOT = Path(__file__).parents[3]
OVAL = Path(__file__).with_name("oval.toml")
LAP, DRIFT = "game.environments:Skidpad/Lap-v0", "game.environments:Skidpad/Drift-v0"
EXAMPLE = ROOT / "examples" / "learn_to_lap.py"


def follow(seen, speed=12.0):
    """Steers at the centre line 10 m ahead."""
    return np.stack([seen[..., 7], speed / 20 * 5 - 5 * seen[..., 0]], axis=-1).clip(-1, 1)


def in_a_process(code, folder):
    """A process has one window, and this one's belongs to other tests."""
    lines = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import gymnasium, numpy as np\n{code}"
    done = subprocess.run([sys.executable, "-c", lines], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", [LAP, DRIFT])
def test_gymnasiums_checker_passes_with_no_warning(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(name, level=OVAL).unwrapped, skip_render_check=True)


def test_a_lap_earns_its_length_and_is_timed():
    env = gymnasium.make(LAP, level=OVAL)
    (seen, info), rewards, speeds = env.reset(options={"start": 30, "speed": 12}), [], []
    while not info["lap_time"]:
        seen, reward, is_over, is_late, info = env.step(follow(seen))
        assert (is_over, is_late) == (False, False)
        rewards.append(reward)
        speeds.append(env.unwrapped.fleet.vehicles[0].speed)
        assert 20 * seen[0] == pytest.approx(speeds[-1], abs=1e-4)
    length = env.unwrapped.lap_length
    assert sum(rewards) == pytest.approx(info["distance"])
    assert length <= info["distance"] < length + 1
    assert info["lap_time"] == pytest.approx(len(rewards) / 20 - 0.025, abs=0.025)
    assert info["lap_time"] == pytest.approx(length / np.mean(speeds), rel=0.02)


def test_rolling_back_over_the_finish_does_not_time_another_lap():
    episodes = gymnasium.make(LAP, level=OVAL).unwrapped._episodes
    episodes.start(np.ones(1, bool), along=0.0)
    length, times = episodes.lap_length, []
    for along in (*np.linspace(0, length - 0.3, 60), length + 0.3, length - 0.3, length + 0.3):
        (position,), _ = episodes._progress.places(np.array([along]), np.zeros(1))
        episodes.fleet.vehicles[0].position = position
        episodes.judge()
        times.append(episodes.infos()["lap_time"][0])
    assert times[-4:] == pytest.approx([0, *[60.5 / 20] * 3], abs=0.01)


def test_a_vector_takes_gymnasiums_minus_one_for_no_limit_of_steps():
    envs = gymnasium.make_vec(LAP, num_envs=2, level=OVAL, max_episode_steps=-1)
    envs.reset(seed=0)
    assert not envs.step(np.zeros((2, 2)))[3].any()
    with pytest.raises(ValueError, match="max_episode_steps"):
        gymnasium.make_vec(LAP, level=OVAL, max_episode_steps=0)


@pytest.mark.parametrize(("action", "latest"), [((1, 0.3), 60), ((0, -1), 140)])
def test_leaving_the_road_or_stopping_ends_an_episode(action, latest):
    env = gymnasium.make(LAP, level=OVAL)
    env.reset(seed=0)
    ends = [env.step(np.float32(action))[2] for _ in range(latest)]
    assert ends.index(True) > 10


def test_a_manual_car_changes_its_own_gears_and_a_range_may_carry_its_keys_unit():
    ranges = {"tyre.pressure": ("2 bar", "2.1 bar")}
    env = gymnasium.make(LAP, level=OVAL, vehicle="roadster", randomise=ranges)
    (seen, info), (car,) = env.reset(options={"start": 0, "speed": 0}), env.unwrapped.fleet.vehicles
    assert 200 < info["tyre.pressure_kpa"] == car.get("tyre.pressure_kpa") < 210
    for _ in range(80):
        seen, *_ = env.step(follow(seen, 30))
    assert car.gear > 1


def test_drift_pays_only_for_going_sideways():
    env = gymnasium.make(DRIFT, level=OVAL)
    (seen, _), (car,) = env.reset(options={"start": 0}), env.unwrapped.fleet.vehicles
    assert env.step(follow(seen))[1] == 0
    (x, y, _), turn = car.rotation[:, 0], math.radians(40)
    heading = math.atan2(y, x) + turn
    velocity = car.velocity
    car.teleport(car.position, heading, 10 * math.cos(turn))
    car.velocity = velocity
    assert env.step(np.zeros(2, np.float32))[1] == pytest.approx(10 / 20, rel=0.1)


def rollout(envs, seed, steps=70):
    random, (seen, _) = np.random.default_rng(0), envs.reset(seed=seed)
    rows = [seen]
    for _ in range(steps):
        seen, rewards, is_over, _, info = envs.step(random.uniform((0, -1), 1, (len(seen), 2)))
        rows += [seen, rewards, is_over, info["cargo.mass"]]
    return np.concatenate([np.ravel(each) for each in rows])


def test_a_seed_repeats_exactly_whatever_went_before():
    arguments = {"level": OVAL, "vehicle": "racer", "randomise": {"cargo.mass": (0, "200 lb")}}
    envs, other = (gymnasium.make_vec(LAP, num_envs=6, **arguments) for _ in range(2))
    assert type(envs).__name__ == "DrivingVectorEnv"
    first = rollout(envs, 1)
    assert (envs.unwrapped._episodes.steps < 70).any(), "none was restarted"
    assert not np.array_equal(rollout(envs, 2), first)
    assert np.array_equal(rollout(envs, 1), first)
    assert np.array_equal(rollout(other, 1), first)
    masses = envs.unwrapped.fleet.get("cargo.mass")
    assert len(set(masses)) == 6
    assert 0 < min(masses) < max(masses) < 90.8


def test_each_of_a_vector_has_a_seed_of_its_own_as_in_gymnasiums_vectors():
    arguments = {"level": OVAL, "randomise": {"cargo.mass": (0, 100)}, "max_episode_steps": 1}
    native, apart = (
        gymnasium.make_vec(LAP, 2, vectorization_mode=mode, **arguments) for mode in (None, "sync")
    )
    for seed in (7, [3, 3], [None, 4]):
        assert native.reset(seed=seed)[0] == pytest.approx(apart.reset(seed=seed)[0], abs=1e-6)
        for _ in range(2):
            (*_, info), (*_, expected) = (each.step(np.zeros((2, 2))) for each in (native, apart))
        assert (info["cargo.mass"] == expected["cargo.mass"]).all()
    with pytest.raises(ValueError, match="one for each environment"):
        native.reset(seed=[1, 2, 3])


def test_draws_are_even_and_independent():
    streams, everyone = Streams(4000), np.ones(4000, bool)
    streams.seed(range(4000), everyone)
    first, second = (streams.uniform(2, 5, everyone) for _ in range(2))
    assert np.quantile(first, [0, 0.25, 0.5, 1]) == pytest.approx([2, 2.75, 3.5, 5], abs=0.08)
    assert np.abs(np.corrcoef(first, [second, np.roll(first, 1)])[0, 1:]).max() < 0.05


def test_each_of_a_vector_drives_as_a_single_one_and_restarts_a_step_after_its_end():
    envs = gymnasium.make_vec(LAP, num_envs=3, level=OVAL, max_episode_steps=12)
    env = gymnasium.make(LAP, level=OVAL)
    seen, _ = envs.reset(seed=0, options={"start": [0, 50, 50]})
    alone, _ = env.reset(options={"start": 50})
    for step in range(1, 13):
        seen, rewards, _, is_late, _ = envs.step(follow(seen))
        alone, reward, *_ = env.step(follow(alone))
        assert seen[2] == pytest.approx(alone, abs=1e-6)
        assert rewards[2] == pytest.approx(reward)
        assert (is_late == (step == 12)).all()
    seen, rewards, is_over, is_late, info = envs.step(follow(seen))
    assert seen in envs.observation_space
    assert not np.any([rewards, is_over, is_late])
    assert info["distance"] == pytest.approx(0, abs=0.3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"vehicle": "sedna"}, "sedan"),
        ({"level": ROOT / "tests" / "game" / "yard.toml"}, "no circuit"),
        ({"randomise": {"cargo.mas": (0, 1)}}, "cargo.mass"),
        ({"randomise": ["cargo.mass"]}, "randomise: give a dictionary"),
        ({"randomise": {"tyre.radius": (0.25, 0.4), "tyre.rim_radius": (0.2, 0.28)}}, "sidewall"),
        ({"randomise": {"cargo.mass": 3}}, "as a pair"),
        ({"randomise": {"cargo.mass": (9, 1)}}, "lowest first"),
        ({"randomise": {"assists.abs": (False, True)}}, "any number"),
    ],
)
def test_wrong_arguments_are_refused_at_once(arguments, message):
    with pytest.raises(physics.SettingError, match=message):
        gymnasium.make(LAP, **{"level": OVAL} | arguments)


def test_pictures_pass_the_checker_and_change_nothing(base, tmp_path):
    in_a_process(
        f"""
from gymnasium.utils.env_checker import check_env
env = gymnasium.make({LAP!r}, level={str(OVAL)!r}, render_mode="rgb_array")
plain = gymnasium.make({LAP!r}, level={str(OVAL)!r})
check_env(env.unwrapped)
env.reset(seed=1), plain.reset(seed=1)
pictures, action = [], np.float32([0.1, 1])
for _ in range(3):
    pictures.append(env.render())
    assert (env.step(action)[0] == plain.step(action)[0]).all()
envs = gymnasium.make_vec({LAP!r}, num_envs=2, level={str(OVAL)!r}, render_mode="rgb_array")
envs.reset(seed=0)
np.save("pictures.npy", [*pictures, *envs.render()])
import game.environments, pytest
with pytest.raises(Exception, match="only one window"):
    game.environments.watch(env, lambda seen: (0, 0), offscreen=True, frames=1)
""",
        tmp_path,
    )
    pictures = np.load(tmp_path / "pictures.npy").astype(float)
    assert pictures.shape == (5, 360, 640, 3)
    assert (np.abs(np.diff(pictures, axis=0)).mean(axis=(1, 2, 3)) > 0.5).all()
    sky = pictures[:, :30].mean(axis=(1, 2))
    assert (sky[:, 2] > sky[:, 0] + 10).all()


def test_the_game_shows_a_policy(base, tmp_path):
    in_a_process(
        f"""
from pathlib import Path
import game.environments
env = gymnasium.make({LAP!r}, level={str(OVAL)!r})
flags = dict(offscreen=True, frames=60, screenshot=Path("shown.png"), size=(320, 180))
game.environments.watch(env, lambda seen: (seen[7], 1), **flags)
assert env.unwrapped.fleet.vehicles[0].speed > 11
""",
        tmp_path,
    )
    assert np.asarray(Image.open(tmp_path / "shown.png")).std() > 10


def test_the_example_learns(capsys):
    runpy.run_path(str(EXAMPLE))["learn"](generations=3, starts=1)
    first, *_, last = (float(line.split()[-2]) for line in capsys.readouterr().out.splitlines())
    assert last > first + 20
