"""Gymnasium environments. Importing this registers them; it needs the `gym` extra."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'The environments need Gymnasium. In the clone, run: pip install ".[gym]"', name=error.name
    ) from None

from game.environments.interfaces import DrivingEnv, DrivingVectorEnv, watch
from game.environments.tasks import TASKS

__all__ = ["DrivingEnv", "DrivingVectorEnv", "watch"]

for _name, _task in TASKS.items():
    gymnasium.register(
        f"Skidpad/{_name.title()}-v0",
        entry_point=f"{__name__}:DrivingEnv",
        vector_entry_point=f"{__name__}:DrivingVectorEnv",
        max_episode_steps=_task.steps,
        kwargs={"task": _name},
    )
