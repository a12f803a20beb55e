"""Torque vectoring from a substep hook: the rear wheels turn the car as the steering asks."""

import math

import physics

GAIN = 6000  # N m of wheel torque per rad/s of missing yaw rate
MOST_TORQUE = 500  # N m

world = physics.World()
corners = [(-900, -900, 0), (900, -900, 0), (900, 900, 0), (-900, 900, 0)]
world.add_mesh(corners, [(0, 1, 2), (0, 2, 3)], material="asphalt")
sedan = physics.load_vehicle("sedan")
plain = world.add_vehicle(sedan, position=(0, -300, 0), speed=22)
vectored = world.add_vehicle(sedan, position=(0, 300, 0), speed=22)


def missing_yaw_rate(car: physics.Vehicle) -> float:
    """Against a car that neither understeers nor oversteers."""
    neutral = car.speed * math.tan(car.controls.steer * car.steer_lock) / car.wheelbase
    return neutral - float(car.angular_velocity[2])


def vector_torque(group: physics.WheelGroup) -> None:
    torque = max(-MOST_TORQUE, min(GAIN * missing_yaw_rate(vectored), MOST_TORQUE))
    left, right = group.wheels[2:]
    left.motor_torque, right.motor_torque = -torque, torque


vectored.group.attach(vector_torque)  # the engine still drives the front wheels
for car in (plain, vectored):
    car.controls.throttle, car.controls.steer = 0.3, 0.04
for _ in range(3 * 60):
    world.step()

for name, car in (("plain", plain), ("vectored", vectored)):
    print(f"{name:<9} lacks {math.degrees(missing_yaw_rate(car)):.2f} deg/s of yaw rate")
