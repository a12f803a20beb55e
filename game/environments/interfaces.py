"""Gymnasium's single and vector interfaces to `Episodes`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from game.environments.episodes import BOUND, OBSERVATIONS, TICK_RATE, TICKS_A_STEP, Episodes, Mask
from physics.numerics import Floats

Singles = NDArray[np.float32]
Picture = NDArray[np.uint8]
Info = dict[str, Any]

_METADATA = {"render_modes": ["rgb_array"], "render_fps": TICK_RATE // TICKS_A_STEP}
_NO_LIMIT = -1  # of `max_episode_steps`, as in `gymnasium.make`
_OPTIONS = {"start": "along", "speed": "speed"}  # and their names in `Episodes.start`


class _Shared:
    def _build(self, count: int, render_mode: str | None, arguments: Mapping[str, Any]) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError('render_mode must be "rgb_array" or None. For a window, use `watch`.')
        self.render_mode, self._has_drawn = render_mode, False
        self._episodes = episodes = Episodes(count, **arguments)
        self.world, self.fleet, self.lap_length = (
            episodes.world,
            episodes.fleet,
            episodes.lap_length,
        )

    def _start(self, which: Mask, seeds: Sequence[int | None] | None, options: Info | None) -> None:
        if unknown := (options or {}).keys() - _OPTIONS.keys():
            raise ValueError(f"reset has no option {min(unknown)!r}, only {', '.join(_OPTIONS)}")
        named = {_OPTIONS[key]: value for key, value in (options or {}).items()}
        if seeds is not None:
            self._episodes.random.seed(seeds, which)
        self._episodes.start(which, **named)

    def _pictures(self) -> tuple[Picture, ...]:
        from game.environments.screen import screen  # here, as it loads the renderer

        self._has_drawn = True
        return tuple(screen().picture(self._episodes, car) for car in self.fleet.vehicles)

    def _leave_screen(self) -> None:
        if self._has_drawn:
            from game.environments.screen import screen

            screen().leave(self._episodes)


def _spaces() -> tuple[Any, Any]:
    return Box(-BOUND, BOUND, (OBSERVATIONS,)), Box(-1.0, 1.0, (2,))


class DrivingEnv(_Shared, gymnasium.Env[Singles, Singles]):
    metadata = _METADATA

    def __init__(self, render_mode: str | None = None, **arguments: Any) -> None:
        self._build(1, render_mode, arguments)
        self.observation_space, self.action_space = _spaces()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Singles, Info]:
        super().reset(seed=seed)
        self._start(np.ones(1, bool), [seed], options)
        return self._episodes.observations()[0], self._info()

    def step(self, action: ArrayLike) -> tuple[Singles, float, bool, bool, Info]:
        (reward,), (is_over,) = self._episodes.step(np.asarray(action)[None])
        return self._episodes.observations()[0], float(reward), bool(is_over), False, self._info()

    def render(self) -> Any:
        return self._pictures()[0] if self.render_mode else None

    def close(self) -> None:
        self._leave_screen()

    def _info(self) -> Info:
        return {key: float(value) for key, (value,) in self._episodes.infos().items()}


class DrivingVectorEnv(_Shared, VectorEnv[Singles, Singles, NDArray[Any]]):
    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **arguments: Any,
    ) -> None:
        self._most_steps = np.inf
        if max_episode_steps not in (None, _NO_LIMIT):
            if max_episode_steps < 1:
                raise ValueError("max_episode_steps must be at least 1, or -1 for no limit")
            self._most_steps = max_episode_steps
        self._build(num_envs, render_mode, arguments)
        self.num_envs = self._episodes.count
        self.single_observation_space, self.single_action_space = _spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._has_ended: Mask | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Singles, Info]:
        """As in Gymnasium's own vectors, one seed gives the environments it and those after it."""
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        options, everyone = dict(options or {}), np.ones(self.num_envs, bool)
        which = np.asarray(options.pop("reset_mask", everyone))
        if which.shape != everyone.shape or which.dtype != bool:
            raise ValueError("reset_mask must be true or false for each environment")
        self._start(which, seed, options)
        self._has_ended = ~which & (everyone if self._has_ended is None else self._has_ended)
        return self._episodes.observations(), self._infos()

    def step(self, actions: ArrayLike) -> tuple[Singles, Floats, Mask, Mask, Info]:
        if self._has_ended is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        episodes, restarting = self._episodes, self._has_ended
        rewards, is_over = episodes.step(actions)
        if restarting.any():
            episodes.start(restarting)
        rewards, is_over = np.where(restarting, 0.0, rewards), is_over & ~restarting
        is_cut_short = episodes.steps >= self._most_steps
        self._has_ended = is_over | is_cut_short
        return episodes.observations(), rewards, is_over, is_cut_short, self._infos()

    def render(self) -> Any:
        return self._pictures() if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._leave_screen()

    def _infos(self) -> Info:
        infos = self._episodes.infos()
        return infos | {f"_{key}": np.ones(self.num_envs, bool) for key in infos}


def watch(
    env: gymnasium.Env[Any, Any], policy: Callable[[Singles], ArrayLike], **flags: Any
) -> None:
    """Opens the game with the policy at the wheel, from the start line, until it is left.

    `flags` are the `skidpad` command's: `offscreen`, `frames`, `screenshot` and `size`.
    """
    from game.environments.show import show  # here, as it loads the whole game

    if not isinstance(driving := env.unwrapped, DrivingEnv):
        raise TypeError("give one of Skidpad's environments, from `gymnasium.make`")
    show(driving._episodes, policy, flags)
