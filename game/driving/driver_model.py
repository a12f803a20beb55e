"""How a driver steers and works the pedals, compiled so that traffic is cheap."""

import math

from game.driving.route import Waypoint
from physics.numerics import Floats, Ints, Rows, Vec3, clamp, entry_kernel, kernel, lerp, ramp

_LEAD_TIME = 0.15  # s by which steering anticipates a bend: about a car's yaw lag
_STEEPEST_RETURN = 0.7  # rad to the route, from far off it
_UNDERSTEER = 0.003  # rad per m/s2 that is expected; the trim learns the rest
_YAW_DAMPING = 0.15  # rad of steer per rad/s of yaw-rate error
_TRIM_RATE = 0.35  # of the offset's own gain, per preview length driven
_TRIM_BAND = 2.0  # m; farther off than this, the error says nothing about the vehicle
_MOST_SLIP = 0.2  # rad between a steered wheel and its path; more only loses grip
_STEER_RATE = 1.5  # rad/s at the road wheels
_SKID_LEAD_TIME = 0.5  # s; tracks must slide sideways before they push
_SKID_DAMPING = 15.0
_SCRUB_RATE = 40.0  # 1/s

_SPEED_GAIN = 0.5  # pedal per m/s
_SPEED_TRIM_RATE = 0.3  # pedal per m
_EASING_RATE = 0.5  # throttle per m/s gained beyond what the grip allows
_BRAKE_SHARE = 0.4  # brakes are that much stronger than engines
_STOP_SPEED = 0.3  # m/s; asked for less, the driver holds the brake
_HEADWAY = 1.0  # s behind the vehicle ahead
_STANDING_GAP = 2.0  # m
_BRAKING = 4.0  # m/s2, the most that a driver plans on
_SPEED_MARGIN = 5.0  # m/s; a driver looks as far ahead as if it went this much faster
_SIDE_GAP = 0.3  # m; what is nearer than this to its path, a driver does not pass
_OTHER_DECK = 3.0  # m above or below, beyond what a slope explains: a bridge
_STEEPEST_ROAD = 0.15
_JUMP = 3.0  # m in one tick beyond its speed: the vehicle was moved


class DriverState:
    speed: float  # m/s wanted
    grip: float  # m/s2 used in bends, in slowing for them and in speeding up
    preview: float  # s

    steer_base: float  # m from the pivot to the steered axle, signed by the way that it steers
    steer_lock: float  # rad
    skid_yaw_rate: float  # rad/s at full steer, for a vehicle that steers by its tracks
    pivot: float  # m ahead of the centre of mass, where the body does not move sideways
    steered_axle: float  # m ahead of the centre of mass
    nose: float  # m ahead of the centre of mass
    tail: float  # m behind it, trailers included
    half_width: float  # m

    located: bool
    x: float
    y: float
    segment: int
    distance: float  # m along the route
    offset: float  # m to the left of it
    forward_speed: float  # m/s
    acceleration: float  # m/s2
    most_throttle: float
    trim: float  # 1/m
    scrub: float  # rad/s that tracks need beyond geometry, as they must slip to turn
    pedal_trim: float
    steer: float


class Obstacle:
    """A vehicle that does not follow the route."""

    position: Vec3
    velocity: Vec3
    forward: Vec3
    half_length: float  # m
    half_width: float  # m


@kernel
def share_along(route: Rows[Waypoint], segment: int, x: float, y: float) -> float:
    start, end = route[segment], route[segment + 1]
    along = (x - start.x) * (end.x - start.x) + (y - start.y) * (end.y - start.y)
    return along / (end.distance - start.distance) ** 2


@kernel
def nearest_segment(route: Rows[Waypoint], x: float, y: float, heading: float) -> int:
    """Where a route crosses itself, the branch that the vehicle faces along is nearer."""
    best, least = 0, math.inf
    for segment in range(len(route) - 1):
        start, end = route[segment], route[segment + 1]
        share = clamp(share_along(route, segment, x, y), 0.0, 1.0)
        miss = math.hypot(lerp(start.x, end.x, share) - x, lerp(start.y, end.y, share) - y)
        miss -= math.cos(heading - start.heading)
        if miss < least:
            best, least = segment, miss
    return best


@kernel
def locate(driver: DriverState, route: Rows[Waypoint], closed: bool) -> float:
    """Moves the driver's place on along the route, and returns the route's heading there."""
    count = len(route) - 1
    for _ in range(count):
        is_last = driver.segment == count - 1 and not closed
        if is_last or share_along(route, driver.segment, driver.x, driver.y) <= 1.0:
            break
        driver.segment = (driver.segment + 1) % count
    start, end = route[driver.segment], route[driver.segment + 1]
    share, span = (
        share_along(route, driver.segment, driver.x, driver.y),
        end.distance - start.distance,
    )
    driver.distance = start.distance + share * span
    across = (end.x - start.x) * (driver.y - start.y) - (end.y - start.y) * (driver.x - start.x)
    driver.offset = across / span
    return lerp(start.heading, end.heading, clamp(share, 0.0, 1.0))


@kernel
def look_ahead(
    driver: DriverState, route: Rows[Waypoint], closed: bool, reach: float
) -> tuple[float, float]:
    """The curvature and the room, `reach` metres on."""
    segment, distance, count = driver.segment, driver.distance + reach, len(route) - 1
    for _ in range(count):
        if distance <= route[segment + 1].distance or (segment == count - 1 and not closed):
            break
        segment += 1
        if segment == count:
            segment, distance = 0, distance - route[count].distance
    start, end = route[segment], route[segment + 1]
    share = clamp((distance - start.distance) / (end.distance - start.distance), 0.0, 1.0)
    return lerp(start.curvature, end.curvature, share), lerp(start.room, end.room, share)


@kernel
def steer(
    driver: DriverState, bend: float, skew: float, sideways: float, yaw_rate: float, tick: float
) -> float:
    """Asks for the curvature that closes the offset like a critically damped spring.

    `skew` is the body's heading less the route's.
    """
    speed = max(driver.forward_speed, 1.0)
    reach = max(speed * driver.preview, 1.6 * abs(driver.steer_base), 3.0)
    # The slip at the centre of mass follows the steering at once, and would feed back on itself.
    # At a crawl, even the pivot's is mostly the sway of the tyres' carcasses.
    pace = ramp(speed, 4.0, 15.0)
    slip = pace * math.atan((sideways + yaw_rate * driver.pivot) / speed)
    course = skew + slip - math.asin(clamp(bend * driver.pivot, -0.9, 0.9))
    course += clamp(0.5 * driver.offset / reach, -_STEEPEST_RETURN, _STEEPEST_RETURN)
    course = math.atan2(math.sin(course), math.cos(course))
    curvature = bend + driver.trim - 2.0 * course / reach
    yaw_error = curvature * driver.forward_speed - yaw_rate

    if driver.steer_lock > 0.0:
        angle = math.atan(curvature * abs(driver.steer_base))
        angle += _UNDERSTEER * curvature * speed**2
        angle += _YAW_DAMPING * yaw_error * pace
        path = math.atan((sideways + yaw_rate * driver.steered_axle) / speed)
        path *= math.copysign(1.0, driver.steer_base)
        allowed = _MOST_SLIP + 4.0 / speed**2
        wanted = angle / driver.steer_lock
        control = clamp(angle, path - allowed, path + allowed) / driver.steer_lock
        change = _STEER_RATE * tick / driver.steer_lock
        control = clamp(control, driver.steer - change, driver.steer + change)
    else:
        scrub = driver.scrub + _SCRUB_RATE * yaw_error * tick
        driver.scrub = clamp(scrub, -driver.skid_yaw_rate, driver.skid_yaw_rate)
        turn = curvature * speed + _SKID_DAMPING * yaw_error + driver.scrub
        wanted = control = turn / driver.skid_yaw_rate
    driver.steer = clamp(control, -1.0, 1.0)

    is_free = driver.steer == wanted and abs(driver.offset) < _TRIM_BAND
    if is_free or driver.offset * driver.trim > 0.0:
        offset = clamp(driver.offset, -0.25, 0.25)
        driver.trim -= _TRIM_RATE * offset * max(driver.forward_speed, 0.0) * tick / reach**3
    return driver.steer


@kernel
def pedal(driver: DriverState, wanted: float, tick: float) -> float:
    """Throttle if positive, brake if negative."""
    if wanted < _STOP_SPEED:
        driver.pedal_trim = 0.0
        return -1.0 if abs(driver.forward_speed) < 1.0 else -0.6
    error = wanted - driver.forward_speed
    demand = _SPEED_GAIN * error + driver.pedal_trim
    if -1.0 / _BRAKE_SHARE < demand < driver.most_throttle:
        driver.pedal_trim += _SPEED_TRIM_RATE * clamp(error, -1.0, 1.0) * tick
    spare = clamp(driver.grip - driver.acceleration, -10.0, 10.0)
    driver.most_throttle = clamp(driver.most_throttle + _EASING_RATE * spare * tick, 0.1, 1.0)
    return min(demand, driver.most_throttle) if demand > 0.0 else demand * _BRAKE_SHARE


@kernel
def following_speed(driver: DriverState, ahead: float, its_speed: float) -> float:
    """The speed from which it could still stop, if what ends `ahead` metres on braked."""
    braking = min(driver.grip, _BRAKING)
    gap = ahead - driver.nose - _STANDING_GAP
    spare, delay = 2.0 * braking * gap + max(its_speed, 0.0) ** 2, braking * _HEADWAY
    return math.sqrt(delay**2 + max(spare, 0.0)) - delay


@kernel
def speed_behind(
    driver: DriverState, route: Rows[Waypoint], closed: bool, obstacle: Obstacle, sight: float
) -> float:
    """The speed that an obstacle allows: any, unless it is on the next `sight` metres of route."""
    x, y, count = obstacle.position.x, obstacle.position.y, len(route) - 1
    segment, ahead = driver.segment, route[driver.segment].distance - driver.distance
    while ahead < sight and segment < count:
        start, end = route[segment], route[segment + 1]
        span, share = end.distance - start.distance, share_along(route, segment, x, y)
        if share <= 1.0:
            along = Vec3(end.x - start.x, end.y - start.y, 0.0) * (1.0 / span)
            aside = abs(along.x * (y - start.y) - along.y * (x - start.x))
            cos = abs(obstacle.forward.x * along.x + obstacle.forward.y * along.y)
            sin = abs(obstacle.forward.y * along.x - obstacle.forward.x * along.y)
            reach = obstacle.half_length * sin + obstacle.half_width * cos + _SIDE_GAP
            is_abreast = share * span > -reach  # outside a corner it falls between two segments
            if is_abreast and aside < reach + driver.half_width and ahead + share * span > 0.0:
                ahead += share * span - obstacle.half_length * cos - obstacle.half_width * sin
                its_speed = obstacle.velocity.x * along.x + obstacle.velocity.y * along.y
                return following_speed(driver, ahead, its_speed)
        ahead += span
        segment = (segment + 1) % count if closed else segment + 1
    return math.inf


@kernel
def giving_way(
    driver: DriverState, height: float, route: Rows[Waypoint], closed: bool, near: Rows[Obstacle]
) -> float:
    """The highest speed that all the obstacles allow."""
    allowed, speed = math.inf, min(driver.speed, max(driver.forward_speed, 0.0) + _SPEED_MARGIN)
    stopping = speed * (_HEADWAY + 0.5 * speed / min(driver.grip, _BRAKING))
    for index in range(len(near)):
        obstacle = near[index]
        sight = stopping + driver.nose + _STANDING_GAP + obstacle.half_length
        square = (obstacle.position.x - driver.x) ** 2 + (obstacle.position.y - driver.y) ** 2
        if square < sight**2:
            rise = abs(obstacle.position.z - height)
            if rise < _OTHER_DECK + _STEEPEST_ROAD * math.sqrt(square):
                allowed = min(allowed, speed_behind(driver, route, closed, obstacle, sight))
    return allowed


@kernel
def sort_by_distance(order: Ints, drivers: Rows[DriverState]) -> None:
    """By insertion: the order seldom changes."""
    for end in range(1, len(order)):
        index, place = order[end], end
        while place and drivers[order[place - 1]].distance > drivers[index].distance:
            order[place] = order[place - 1]
            place -= 1
        order[place] = index


@entry_kernel
def drive(
    drivers: Rows[DriverState],
    order: Ints,
    route: Rows[Waypoint],
    closed: bool,
    motion: tuple[Floats, Floats, Floats, Floats],
    obstacles: Rows[Obstacle],
    tick: float,
    controls: Floats,
) -> None:
    """Fills a row of throttle, brake and steer for each driver."""
    position, rotation, velocity, angular_velocity = motion
    for index in range(len(drivers)):
        driver, x, y = drivers[index], position[index, 0], position[index, 1]
        heading = math.atan2(rotation[index, 1, 0], rotation[index, 0, 0])
        east, north = velocity[index, 0], velocity[index, 1]
        speed = 0.0
        for axis in range(3):
            speed += velocity[index, axis] * rotation[index, axis, 0]
        moved = math.hypot(x - driver.x, y - driver.y) - math.hypot(east, north) * tick
        if not driver.located or moved > _JUMP:
            driver.segment, driver.located = nearest_segment(route, x, y, heading), True
            driver.trim = driver.scrub = driver.pedal_trim = driver.steer = 0.0
            driver.forward_speed, driver.most_throttle = speed, 1.0
        driver.acceleration = (speed - driver.forward_speed) / tick
        driver.x, driver.y, driver.forward_speed = x, y, speed
        skew = heading - locate(driver, route, closed)
        sideways = north * math.cos(heading) - east * math.sin(heading)
        lead = _LEAD_TIME if driver.steer_lock > 0.0 else _SKID_LEAD_TIME
        bend, _ = look_ahead(driver, route, closed, max(speed, 0.0) * lead)
        controls[index, 2] = steer(driver, bend, skew, sideways, angular_velocity[index, 2], tick)

    sort_by_distance(order, drivers)
    for place, index in enumerate(order):
        driver, leader = drivers[index], drivers[order[(place + 1) % len(order)]]
        wanted = min(driver.speed, giving_way(driver, position[index, 2], route, closed, obstacles))
        is_first = place + 1 == len(order)
        if not is_first or (closed and place):
            ahead = leader.distance - leader.tail - driver.distance
            ahead += route[len(route) - 1].distance if is_first else 0.0
            wanted = min(wanted, following_speed(driver, ahead, leader.forward_speed))
        if driver.grip < math.inf:
            _, here = look_ahead(driver, route, closed, 0.0)
            _, soon = look_ahead(driver, route, closed, 0.5 * max(driver.forward_speed, 0.0))
            wanted = min(wanted, math.sqrt(driver.grip * min(here, soon)))
        demand = pedal(driver, wanted, tick)
        controls[index, 0], controls[index, 1] = max(demand, 0.0), max(-demand, 0.0)
