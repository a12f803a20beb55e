"""Textbook models of the proving ground's drives, from which the stations' limits are taken.

They read the vehicle's and the level's numbers, and share no equation with the simulation.
"""

import math

import numpy as np
from scipy.optimize import brentq

import physics
from game.level.land import Land

G, AIR = 9.81, 1.225
CORNERS = [f"axle.{axle}.{side}." for axle in ("front", "rear") for side in ("left", "right")]


class Car:
    """Arrays have a value for each wheel: front left, front right, rear left, rear right."""

    def __init__(self, name, changes=None):
        self.spec = spec = physics.load_vehicle(name).changed(changes or {})
        self.mass, (ahead, _, self.height) = spec.get("body.mass"), spec.get("body.centre_of_mass")
        self.x = np.array([wheel.x for wheel in spec.wheels]) - ahead
        self.y = np.array([wheel.y for wheel in spec.wheels])
        self.wheelbase, self.nominal = self.x[0] - self.x[2], self.mass * G / 4
        self.static = self.mass * G * abs(self.x[::-1]) / self.wheelbase / 2
        self.unsprung, self.radius = self.each("wheel.mass"), self.each("tyre.radius")
        self.sprung = self.static / G - self.unsprung
        self.omega = math.tau * self.each("suspension.frequency")
        self.spring = self.sprung * self.omega**2
        self.tyre_rate = self.nominal / (self.each("tyre.resting_deflection") * self.radius)

    def each(self, key):
        return np.array([self.spec.get(corner + key) for corner in CORNERS])


def magic_formula(curve, slip):
    b, c, d, e = curve.b, curve.c, curve.d, curve.e
    return d * np.sin(c * np.arctan(b * slip - e * (b * slip - np.arctan(b * slip))))


def friction(material, is_locked):
    """ABS holds the peak, but no more than 30% of slip."""
    curve = (material.friction or physics.load_preset("asphalt")).longitudinal
    slips = np.ones(1) if is_locked else np.linspace(0, 0.3, 301)
    return material.grip * magic_formula(curve, slips).max()


def pull(car, frictions, drag, speed):
    """The deceleration in m/s2, with the load transfer that it causes. Negative friction drives."""

    def excess(deceleration):
        loads = (
            car.static + np.sign(car.x) * car.mass * deceleration * car.height / car.wheelbase / 2
        )
        tyres = (
            frictions
            * car.nominal
            * (loads / car.nominal) ** car.each("tyre.longitudinal_load_sensitivity")
        )
        air = (AIR / 2 * car.spec.get("aero.drag_area") + drag * car.mass * G / 1000) * speed**2
        return (tyres.sum() + air) / car.mass - deceleration

    return brentq(excess, -12, 18)


def braking(car, material, speed, legs):
    """The mean deceleration in g of each leg: its seconds, and whether the wheels are locked."""
    means = []
    for seconds, is_locked in legs:
        start, mu = speed, friction(material, is_locked)
        for _ in range(20):
            speed -= pull(car, mu, material.drag, speed) * seconds / 20
        means.append((start - speed) / seconds / G)
    return means


def stopping_distance(car, material, speed):
    speeds = speed * (np.arange(50) + 0.5) / 50
    return sum(v / pull(car, friction(material, False), 0, v) for v in speeds) * speed / 50


def roll_in_a_bend(car, lateral):
    """Degrees: springs and bars about the roll axis, in series with the tyres."""
    track = 2 * car.y[::2]
    springs = (car.spring + 2 * car.each("suspension.anti_roll"))[::2] * track**2 / 2
    tyres = car.tyre_rate[::2] * track**2 / 2
    links = 2 * car.static[::2] / G * lateral * car.each("suspension.roll_centre_height")[::2]
    in_series = 1 / (1 / springs + 1 / tyres)
    moment = car.mass * lateral * car.height - (links * in_series / springs).sum()
    return math.degrees(moment / (in_series.sum() - car.mass * G * car.height))


def ride(car, level, station, speed, start, end):
    """Seven degrees of freedom, on discs that can leave the ground. It is sampled as a leg is,
    from `start` to `end` metres after the station, which must face +x."""
    step = 1 / 1200
    ground = Land(each.faces for key, each in level.pieces.items() if "sign" not in key)
    along = np.arange(0, end, speed * step)
    fine = np.arange(-3, end + 4, 0.01)
    reach = np.arange(-0.25, 0.251, 0.01)
    road = np.zeros((len(along), 4))
    for wheel in range(4):
        x, y = station.position[0] + fine, station.position[1] + car.y[wheel] + 0 * fine
        heights = ground.heights(np.column_stack([x, y]))
        under = np.interp(along[:, None] + car.x[wheel] + reach, fine, heights)
        radius = car.radius[wheel]
        road[:, wheel] = (under + np.sqrt(radius**2 - reach**2)).max(axis=1) - radius

    arms = np.column_stack([np.ones(4), car.y, -car.x])  # heave, roll, pitch
    whole = np.diag([car.mass, *car.spec.get("body.inertia")[:2]])
    inverse = np.linalg.inv(whole - arms.T * car.unsprung @ arms)
    critical = 2 * car.sprung * car.omega
    bump, rebound = (
        critical * car.each(f"suspension.{way}_damping") for way in ("bump", "rebound")
    )
    tyre_damping = 2 * car.each("tyre.radial_damping") * np.sqrt(car.tyre_rate * car.unsprung)
    bars, stop_length = car.each("suspension.anti_roll"), car.each("suspension.bump_stop_length")
    free = car.each("suspension.bump_travel") - stop_length
    stop_force = car.each("suspension.bump_stop_load") * car.static
    topple = np.array([0, 1, 1]) * car.mass * G * car.height
    body, body_speed, hubs, hub_speeds = np.zeros(3), np.zeros(3), np.zeros(4), np.zeros(4)
    rows = []
    for height, rise in zip(road, np.gradient(road, step, axis=0), strict=True):
        travel, closing = hubs - arms @ body, hub_speeds - arms @ body_speed
        struts = car.spring * travel + np.where(closing > 0, bump, rebound) * closing
        struts += bars * (travel - travel[[1, 0, 3, 2]])
        struts += stop_force * (np.maximum(travel - free, 0) / stop_length) ** 2
        loads = car.static + car.tyre_rate * (height - hubs)
        loads = np.maximum(loads + tyre_damping * (rise - hub_speeds), 0) * (loads > 0)
        body_speed += step * inverse @ (arms.T @ struts + topple * body)
        hub_speeds += step * (loads - car.static - struts) / car.unsprung
        body, hubs = body + step * body_speed, hubs + step * hub_speeds
        rows.append((body_speed[0], travel[0], loads[0], *body[1:]))
    rising, travel, load, roll, pitch = np.array(rows)[along >= start][::20].T
    return {
        "sd_vertical_g": np.std(np.diff(rising) * 60 / G),
        "sd_rise_speed": np.std(rising),
        "sd_travel_mm": np.std(1000 * travel),
        "sd_load": np.std(load / car.nominal),
        "sd_roll_deg": np.std(np.degrees(roll)),
        "sd_pitch_deg": np.std(np.degrees(pitch)),
    }


def pitch_on_a_hill(car, grade):
    """Degrees that the springs and tyres add to the slope's, if the links carry none of it."""
    transfer = car.mass * G * math.sin(math.atan(grade)) * car.height / car.wheelbase / 2
    compliance = (1 / car.spring + 1 / car.tyre_rate)[::2].sum()
    return math.degrees(transfer * compliance / car.wheelbase)


def speed_at_full_throttle(car, material, seconds):
    """km/h from rest, in the best gear, with no drive while it changes."""
    get, radius = car.spec.get, car.radius[0] * (1 - car.each("tyre.resting_deflection")[0] / 3)
    shares, torques = np.transpose(get("engine.torque_curve"))
    ratios = np.array(get("gearbox.ratios")) * get("gearbox.final_drive") / radius
    redline, mu = get("engine.redline_rpm") * math.pi / 30, friction(material, False)
    grip = -pull(car, np.array([-mu, -mu, 0, 0]), 0, 0)
    speed, gear, waiting, step = 0.0, 0, 0.0, 0.01
    for _ in range(round(seconds / step)):
        if speed * ratios[gear] > redline:
            gear, waiting = gear + 1, get("gearbox.shift_time")
        share = max(speed * ratios[gear] / redline, get("gearbox.launch"))
        torque = get("engine.torque") * np.interp(share, shares, torques) * (waiting <= 0)
        drag = AIR / 2 * get("aero.drag_area") * speed**2
        drag += car.each("tyre.rolling_resistance") @ car.static
        turning = (
            car.each("wheel.inertia").sum() / radius**2 + get("engine.inertia") * ratios[gear] ** 2
        )
        force = torque * ratios[gear] * get("gearbox.efficiency") - drag
        speed, waiting = speed + step * min(force / (car.mass + turning), grip), waiting - step
    return 3.6 * speed


def cornering(car, lateral):
    """Each wheel's load and its lean toward the force, in a steady left turn."""
    track, roll = 2 * car.y[0], math.radians(roll_in_a_bend(car, lateral))
    springs = (car.spring + 2 * car.each("suspension.anti_roll")) * track**2 / 2
    tyres = car.tyre_rate * track**2 / 2
    links = 2 * car.static / G * lateral * car.each("suspension.roll_centre_height")
    moments = (roll + links / springs) / (1 / springs + 1 / tyres)
    travel = -car.y * (moments - links) / springs
    camber = (
        car.each("suspension.camber_deg") + car.each("suspension.camber_gain_deg") * travel / 0.1
    )
    return car.static - np.sign(car.y) * moments / track, np.sign(car.y) * np.radians(camber) - roll


def side_forces(car, lateral, slip):
    """Of each wheel at a slip angle, by the formulas of the manual's page on tyres."""
    loads, lean = cornering(car, lateral)
    z, lean, stiffest = loads / car.nominal, np.sin(lean), car.each("tyre.stiffest_load")
    peak = z ** car.each("tyre.lateral_load_sensitivity")
    peak *= 1 + car.each("tyre.camber_grip") * lean - car.each("tyre.lateral_camber_loss") * lean**2
    stiffness = np.sin(2 * np.arctan(z / stiffest)) / np.sin(2 * np.arctan(1 / stiffest))
    slip = (slip + car.each("tyre.camber_thrust") * lean) * car.each("tyre.lateral_stiffness")
    curve = physics.load_preset("asphalt").lateral
    grip = car.each("tyre.lateral_grip") * car.nominal
    return grip * peak * magic_formula(curve, slip * stiffness / peak)


def steer_in_a_bend(car, speed, radius):
    """Degrees at the road wheels: Ackermann's angle, the two slip angles, and compliance."""
    lateral = speed**2 / radius
    wanted = 2 * car.static[::2] / G * lateral
    front, rear = (
        brentq(
            lambda slip, n=n: side_forces(car, lateral, slip)[2 * n : 2 * n + 2].sum() - wanted[n],
            0,
            0.14,
        )
        for n in range(2)
    )
    compliance = car.each("suspension.compliance_steer_deg")[0] * wanted[0] / 2 / car.nominal
    return math.degrees(car.wheelbase / radius + front - rear) + compliance


def cornering_limit(car):
    """In g, where the front axle runs out of grip."""

    def spare(lateral):
        forces = max(side_forces(car, lateral, slip)[:2].sum() for slip in np.linspace(0, 0.4, 41))
        return forces - 2 * car.static[0] / G * lateral

    return brentq(spare, 1, 10) / G
