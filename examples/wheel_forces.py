"""Drives the sedan into a bend with no window, and prints what each tyre carries."""

import physics

world = physics.World()
corners = [(-500, -500, 0), (500, -500, 0), (500, 500, 0), (-500, 500, 0)]
world.add_mesh(corners, [(0, 1, 2), (0, 2, 3)], material="asphalt")
car = world.add_vehicle(physics.load_vehicle("sedan"), speed=15)

car.controls.throttle, car.controls.steer = 0.3, 0.12
for _ in range(3 * 60):
    world.step()

print(f"after {world.time:.1f} s, at {car.speed * 3.6:.0f} km/h in gear {car.gear}")
print(f"{'wheel':<12}{'load N':>8}{'along N':>9}{'across N':>10}  mode")
names = ("front left", "front right", "rear left", "rear right")
for name, wheel in zip(names, car.wheels, strict=True):
    along, across = wheel.longitudinal_force, wheel.lateral_force
    print(f"{name:<12}{wheel.load:>8.0f}{along:>9.0f}{across:>10.0f}  {wheel.mode}")
