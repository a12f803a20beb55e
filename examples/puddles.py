"""A resolver that paints puddles on a dry road by position, and a stop with one side in one."""

import dataclasses
import math

import physics

PUDDLES = [((45.0, 30.0), 30.0), ((120.0, 0.0), 6.0)]  # centre and radius, m


def build_world(has_puddles: bool) -> physics.World:
    world = physics.World()
    corners = [(-200, -200, 0), (200, -200, 0), (200, 200, 0), (-200, 200, 0)]
    world.add_mesh(corners, [(0, 1, 2), (0, 2, 3)], material="asphalt")
    water = dataclasses.replace(world.ground.named("asphalt_wet"), name="puddle", drag=0.1)

    def choose(vehicle: physics.Vehicle, hit: physics.GroundHit) -> physics.Material:
        if any(math.dist(hit.point[:2], centre) < radius for centre, radius in PUDDLES):
            return water
        return world.ground.material_for(hit.tag)

    if has_puddles:
        # The answer depends on the point, so it is wanted in each tick, not only for a new tag.
        world.resolver = physics.Resolver(choose, each_tick=True)
    return world


def stop(has_puddles: bool) -> tuple[float, float]:
    """Metres to a halt from 20 m/s along the first puddle's edge, and degrees turned left."""
    world = build_world(has_puddles)
    car = world.add_vehicle(physics.load_vehicle("sedan"), position=(35, 0, 0), speed=20.0)
    car.update({"brakes.split_share": 1, "brakes.split_time": 0})  # or ABS would hide the pull
    start = car.position
    car.controls.brake = 1.0
    while car.speed > 0.05:
        world.step()
    return math.dist(start, car.position), math.degrees(car.heading)


if __name__ == "__main__":
    for name, has_puddles in (("dry", False), ("left wheels in a puddle", True)):
        distance, turn = stop(has_puddles)
        print(f"{name}: stops in {distance:.1f} m, turned {turn:+.1f} degrees")
