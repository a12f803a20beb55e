"""A cart made of a box and four wheels, driven by direct torques and steer angles."""

import physics

world = physics.World()
world.add_box(size=(400, 400, 1), position=(0, 0, -0.5), material="asphalt")
cart = world.add_box(size=(2.0, 1.0, 0.3), position=(0, 0, 0.44), mass=180)

small = {"tyre.radius": 0.25, "tyre.width": 0.12}
front = [world.add_wheel(cart, (0.8, y, -0.2), steered=True, settings=small) for y in (0.6, -0.6)]
rear = [world.add_wheel(cart, (-0.8, y, -0.2), powered=True, settings=small) for y in (0.6, -0.6)]


def drive(label: str, seconds: float) -> None:
    for _ in range(round(seconds * world.tick_rate)):
        world.step()
    x, y, _ = cart.position
    speed = cart.velocity @ cart.rotation[:, 0]
    print(f"{label:<8} x {x:6.2f} m  y {y:6.2f} m  speed {speed:5.2f} m/s  {rear[0].mode}")


for wheel in rear:
    wheel.motor_torque = 40  # N m
drive("driven", 3)

for wheel in rear:
    wheel.motor_torque = 0
for wheel in front:
    wheel.steer_angle = 0.2  # rad, to the left
drive("steered", 2)

for wheel in front + rear:
    wheel.brake_torque = 50
drive("braked", 6)
