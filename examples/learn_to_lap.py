"""Learns to lap the circuit by the cross-entropy method, with NumPy alone.

uv run --extra gym python examples/learn_to_lap.py           # learns, and saves policy.npy
uv run --extra gym python examples/learn_to_lap.py --watch   # shows that policy in the game
"""

import argparse
import os
from pathlib import Path

import gymnasium
import numpy as np
from numpy.typing import NDArray

import game.environments

LAP = "Skidpad/Lap-v0"
CANDIDATES, ELITES = 48, 8
STEPS, FINAL_STEPS = 400, 1600  # of 0.05 s, from each start
CRASH = 200.0  # m taken off
Array = NDArray[np.floating]


def drive(weights: Array, seen: Array) -> Array:
    """Steering is linear in what is to the left or right, and the pedal in the sizes of those."""
    speed, room = seen[..., :1], seen[..., 5:6] - seen[..., 4:5]
    sided = np.concatenate([seen[..., 1:4], room, seen[..., 6:]], axis=-1)
    even = np.concatenate([np.ones_like(speed), -speed, -speed * np.abs(sided)], axis=-1)
    count = sided.shape[-1]
    steer = np.vecdot(weights[..., :count], sided) / (1 + 4 * speed[..., 0] ** 2)
    return np.stack([steer, 3 * np.vecdot(weights[..., count:], even)], axis=-1).clip(-1, 1)


def score(envs: gymnasium.vector.VectorEnv, candidates: Array, places: Array, steps: int) -> Array:
    """The mean distance that each candidate covers from those places."""
    weights = np.repeat(candidates, len(places), axis=0)
    seen, _ = envs.reset(seed=0, options={"start": np.tile(places, len(candidates))})
    scores, is_running = np.zeros(len(seen)), np.ones(len(seen), bool)
    for _ in range(steps):
        seen, metres, has_crashed, _, _ = envs.step(drive(weights, seen))
        scores += is_running * (metres - CRASH * has_crashed)
        is_running &= ~has_crashed
    return scores.reshape(len(candidates), -1).mean(axis=1)


def learn(generations: int, starts: int = 8, seed: int = 0) -> Array:
    threads = min(os.cpu_count() or 1, 8)
    envs = gymnasium.make_vec(LAP, num_envs=CANDIDATES * starts, threads=threads)
    random, gap = np.random.default_rng(seed), envs.unwrapped.lap_length / starts
    size = 2 * envs.single_observation_space.shape[0] - 2
    mean, spread = np.zeros(size), np.full(size, 0.5)
    for generation in range(generations):
        candidates = random.normal(mean, spread, (CANDIDATES, size))
        scores = score(envs, candidates, gap * (np.arange(starts) + random.random()), STEPS)
        best = np.argsort(-scores)[:ELITES]
        mean = candidates[best].mean(axis=0)
        spread = 0.7 * spread + 0.3 * candidates[best].std(axis=0)
        print(f"generation {generation + 1:2}: the best score {scores[best].mean():4.0f} m")

    # A short drive may never meet a bend at its highest speed, so whole laps choose the winner.
    finalists = random.normal(mean, spread, (CANDIDATES, size))
    return finalists[score(envs, finalists, gap * np.arange(starts), FINAL_STEPS).argmax()]


def time_a_lap(weights: Array) -> str:
    env = gymnasium.make(LAP)
    seen, info = env.reset(options={"start": 0})
    while not info["lap_time"]:
        seen, _, has_crashed, is_late, info = env.step(drive(weights, seen))
        if has_crashed or is_late:
            return f"It got {info['distance']:.0f} m round. Give it more generations."
    return f"It laps in {info['lap_time']:.1f} s."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generations", type=int, default=16)
    parser.add_argument("--policy", type=Path, default="policy.npy", help="its .npy file")
    parser.add_argument("--watch", action="store_true", help="show the saved policy")
    arguments = parser.parse_args()
    path = arguments.policy.with_suffix(".npy")
    if arguments.watch:
        if not path.is_file():
            parser.error(f"there is no {path}: run this without --watch first, to learn one")
        saved = np.load(path)
        game.environments.watch(gymnasium.make(LAP), lambda seen: drive(saved, seen))
    else:
        learned = learn(arguments.generations)
        np.save(path, learned)
        print(time_a_lap(learned))
