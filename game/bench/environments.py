"""The benchmark's cases for learning: what an environment adds to its car's cost."""

import importlib.util
from collections.abc import Callable
from typing import Any

import numpy as np

from game.bench import clocks

_COUNT = 1024
_LEAD_IN = 100  # steps, after which episodes end at their usual rate
_STEPS = 100
_RACETRACK_STEPS = 200


def environment_cases(count: int = _COUNT) -> dict[str, float]:
    """There are none without Gymnasium."""
    if importlib.util.find_spec("gymnasium") is None:
        return {}
    import gymnasium

    from game.environments.episodes import TICK_RATE, TICKS_A_STEP

    cases, seconds = {}, TICKS_A_STEP / TICK_RATE
    for name, policy in (("driven round", _following), ("acting at random", _at_random)):
        envs: Any = gymnasium.make_vec("game.environments:Skidpad/Lap-v0", num_envs=count)
        whole, bare = _step_costs(envs, policy)
        cases[f"{count} environments {name}, times the cost of their bare cars"] = whole / bare
        cases[f"{count} environments {name}, simulated seconds a second"] = seconds * 1e6 / whole
    if importlib.util.find_spec("highway_env"):
        cases["highway-env's racetrack, simulated seconds a second"] = _racetrack_pace()
    return cases


def _following(seen: Any, random: np.random.Generator) -> Any:
    return np.column_stack([seen[:, 7], 3 - 5 * seen[:, 0]])


def _at_random(seen: Any, random: np.random.Generator) -> Any:
    return random.uniform(-1, 1, (len(seen), 2))


def _step_costs(
    envs: Any, policy: Callable[[Any, np.random.Generator], Any]
) -> tuple[float, float]:
    """Microseconds per environment: of its step, restarts included, and of the ticks in that."""
    random, (seen, _) = np.random.default_rng(0), envs.reset(seed=0)
    world, step, ticking, whole = envs.world, envs.world.step, 0.0, 0.0

    def timed_tick() -> None:
        nonlocal ticking
        start = clocks.process_time()
        step()
        ticking += clocks.process_time() - start

    for _ in range(_LEAD_IN):
        seen = envs.step(policy(seen, random))[0]
    world.step = timed_tick
    for _ in range(_STEPS):
        actions, start = policy(seen, random), clocks.process_time()
        seen = envs.step(actions)[0]
        whole += clocks.process_time() - start
    scale = 1e6 / _STEPS / envs.num_envs
    return whole * scale, ticking * scale


def _racetrack_pace() -> float:
    import gymnasium

    env: Any = gymnasium.make("highway_env:racetrack-v1")
    env.reset(seed=0)
    start = clocks.process_time()
    for _ in range(_RACETRACK_STEPS):
        if any(env.step(0 * env.action_space.sample())[2:4]):
            env.reset()
    simulated = _RACETRACK_STEPS / env.unwrapped.config["policy_frequency"]
    return float(simulated / (clocks.process_time() - start))
