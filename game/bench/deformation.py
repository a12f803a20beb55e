"""What tyre deformation costs the CPU in a frame: reading, rays, fitting and the buffer."""

from dataclasses import dataclass

import numpy as np

import physics
from game.bench import clocks
from game.formats.mesh import turned
from game.render.deformation.budget import BudgetSettings, Scope
from game.render.deformation.tyres import Tyres
from game.render.poses import Poses
from game.render.viewpoint import Viewpoint

_AWAKE = -1.0  # as a sleep distance


@dataclass(frozen=True)
class DeformationCost:
    scene: str
    tyres: int
    rays: int  # in a frame
    milliseconds: float  # of CPU time a frame


def measure_deformation(frames: int = 300) -> list[DeformationCost]:
    full_detail = BudgetSettings(lod1=100, lod2=100, sleep_distance=_AWAKE)
    return [
        _measure("4 wheels", 1, False, full_detail, frames),
        _measure("4 wheels, 2 on a log", 1, True, full_detail, frames),
        _measure("30 wheels, all at full detail", 8, False, full_detail, frames),
        _measure("30 of 160, by tier", 40, False, BudgetSettings(sleep_distance=_AWAKE), frames),
        _measure("32 wheels asleep", 8, False, BudgetSettings(scope=Scope.UNLIMITED), frames),
    ]


def _measure(
    scene: str, cars: int, on_log: bool, settings: BudgetSettings, frames: int
) -> DeformationCost:
    world, spec = physics.World(), physics.load_vehicle("sedan")
    corners = [(-200, -200, 0), (200, -200, 0), (200, 200, 0), (-200, 200, 0)]
    world.add_mesh(corners, [(0, 1, 2), (0, 2, 3)], material="asphalt")
    for number in range(cars):
        world.add_vehicle(
            spec, position=(7 * (number // 2), 4 * (number % 2), 0)
        ).controls.brake = 1
    viewer = world.vehicles[0]
    if on_log:
        viewer.position = viewer.position + np.array([0, 0, 0.1])
        log = turned([(0.1, -2), (0.1, 2)], 48).moved(viewer.wheels[0].hub_position * (1, 0, 0))
        world.add_mesh(log.vertices, log.triangles)
    for _ in range(180):
        world.step()

    poses = Poses(world)
    pose, tyres = poses.at(1.0), Tyres(poses.readout)
    view = Viewpoint(np.array([-7.0, 0, 2]), np.eye(3), (0.8, 0.45))
    tyres.update(pose.hubs, pose.wheel_axes, 1 / 60, viewer, view, settings)
    start = clocks.thread_time()
    for _ in range(frames):
        tyres.update(pose.hubs, pose.wheel_axes, 1 / 60, viewer, view, settings)
    seconds = (clocks.thread_time() - start) / frames
    counts = tyres.counts()
    return DeformationCost(scene, counts.granted, counts.rays, 1000 * seconds)
