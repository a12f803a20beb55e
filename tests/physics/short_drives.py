"""A few ticks in which a vehicle's wheels each do something different."""

import numpy as np

from tests.support import add_car, add_cart, add_plane, flat_world, rotation_about, run


def short_drives():
    world = flat_world()
    add_plane(world, "ice", x=(-50, 50), y=(0, 5), z=0.001)
    add_plane(world, "gravel", x=(-50, 50), y=(20, 25), z=0.001)
    world.add_box((0.1, 1, 0.1), (2.5, 19.2, 0.03))
    deck = world.add_box((9, 9, 0.2), (0, 40, 0.1), kinematic=True)
    deck.angular_velocity = (0, 0, 0.5)
    braking = add_car(world, {"assists.esc": True}, speed=15)
    braking.controls.brake, braking.controls.steer = 1, 0.5
    add_car(world, position=(0, 20, 1), speed=6).controls.throttle = 1
    add_car(world, position=(0, 40, 1)).controls.handbrake = 1
    add_car(world, name="truck", position=(0, 60, 1), speed=3).controls.steer = -1
    add_cart(world, axles=((0.8, 0), -0.8), at=(0, 80, 0.1))[1].controls.throttle = 1
    tipped = add_car(world, position=(0, 100, 1), speed=14)  # two wheels have never touched
    tipped.position, tipped.rotation = (0, 100, 1), rotation_about("x", 60)
    tipped.group.reset()
    run(world, 0.25)
    wheels = [
        wheel
        for body in world.bodies
        if world.group_of(body)
        for wheel in world.group_of(body).wheels
    ]
    motion = [np.r_[body.position, body.velocity, body.angular_velocity] for body in world.bodies]
    return np.concatenate([*motion, *([wheel.spin, wheel.load / 1000] for wheel in wheels)])
