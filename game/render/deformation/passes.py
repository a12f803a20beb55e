"""The compiled steps of a frame. Python casts the rays between them."""

import math

import numpy as np
from numpy.typing import NDArray

from game.render.deformation.crests import aim_at_crests
from game.render.deformation.dents import follow_contacts, follow_forces, write_buffer
from game.render.deformation.fan import aim_fan, aim_probes, meet_contact_plane, most_rays
from game.render.deformation.flat import meet_flat_ground, triangles_in_reach
from game.render.deformation.merging import merge_hits, sort_into
from game.render.deformation.push import push_off
from game.render.deformation.state import (
    EVERYTHING,
    LEVEL,
    NO_GRANT,
    PLANE_TIER,
    SLOTS,
    VEHICLES,
    Contact,
    Frame,
    Ray,
    Tyre,
)
from physics import BodyOutput, DeformationProfile, StaticProbe
from physics.numerics import Axes, Floats, Rows, Vec3, entry_kernel, kernel, length, to_local

LOAD_CHANGE = 0.02  # of the nominal load, which wakes a tyre
DEFLECTION_CHANGE = 0.0005  # m, as when the pressure is changed
PUSHED_SLEEP_DISTANCE = 0.001  # m: any further would come out of the rim's margin


@entry_kernel
def look_round(tyres: Rows[Tyre], frames: Rows[Frame]) -> None:
    """Before a budget pass. What was seen before a jump no longer counts."""
    for tyre in tyres:
        if is_on_screen(tyre, frames[0]):
            tyre.unseen_time = 0.0
        elif tyre.fresh:
            tyre.unseen_time = math.inf


@entry_kernel
def begin(
    tyres: Rows[Tyre],
    frames: Rows[Frame],
    rays: Rows[Ray],
    segments: Floats,
    hits: Floats,
    probe: StaticProbe,
    bodies: Rows[BodyOutput],
) -> int:
    """Wakes tyres and aims their fans. Returns the number of rays.

    If `segments` may be too short it does nothing, and returns minus the length needed.
    """
    frame, count, needed = frames[0], 0, 0
    for tyre in tyres:
        if tyre.tier != NO_GRANT:
            needed += most_rays(tyre.profile.arc_samples, tyre.profile.lateral_rows)
    if needed > len(segments):
        return -needed
    frame.any_alone = frame.any_to_cast = False
    for tyre in tyres:
        tyre.unseen_time = 0.0 if is_on_screen(tyre, frame) else tyre.unseen_time + frame.dt
        tyre.mask = tyre.profile.trace_mask & frame.trace_mask
        tyre.alone = tyre.mask != EVERYTHING or tyre.ground_group == VEHICLES
        frame.any_alone |= tyre.alone
        tyre.ray_count = tyre.probe_count = 0
        tyre.first_ray = tyre.first_probe = count
        tyre.tracing = tyre.tier != NO_GRANT and not may_sleep(tyre, frame)
        tyre.travel = 0.0
        if tyre.tracing:
            note_trace(tyre)
            if tyre.tier != PLANE_TIER:
                count = aim_fan(tyre, rays, segments, count)
                tyre.is_flat = False
                if tyre.mask & LEVEL:
                    near = triangles_in_reach(tyre, probe)
                    found = probe.found[:near]
                    if near == len(found):
                        tyre.is_flat = meet_flat_ground(tyre, segments, hits, found, bodies)
                    if not tyre.is_flat:
                        aim_at_crests(tyre, found, rays, segments)
                frame.any_to_cast |= not tyre.is_flat
    return count


@entry_kernel
def look_closer(
    tyres: Rows[Tyre], rays: Rows[Ray], segments: Floats, hits: Floats, count: int
) -> int:
    """Takes in the fans' hits and aims probes after them. Returns the number of rays in all."""
    for tyre in tyres:
        tyre.first_probe = count
        if tyre.ray_count:
            take_hits(tyre, rays, hits, tyre.first_ray, tyre.ray_count)
            if not tyre.is_flat:
                count = aim_probes(tyre, rays, segments, count)
    return count


@entry_kernel
def finish(
    tyres: Rows[Tyre],
    frames: Rows[Frame],
    rays: Rows[Ray],
    hits: Floats,
    contacts: Rows[Contact],
    buffers: NDArray[np.float32],
) -> None:
    """`contacts` is four slots a tyre, then scratch; the rays after those cast are scratch too."""
    frame, found = frames[0], contacts[SLOTS * len(tyres) :]
    ordered = rays[len(hits) :]
    for index in range(len(tyres)):
        tyre, slots = tyres[index], contacts[SLOTS * index : SLOTS * (index + 1)]
        tyre.changed = follow_forces(tyre, frame.dt)
        tyre.since_shortfall += frame.dt
        is_relaxing = tyre.tier == NO_GRANT and tyre.traced_tier != NO_GRANT
        if tyre.tracing or is_relaxing:
            count = 0
            if tyre.tier == PLANE_TIER:
                count = meet_contact_plane(tyre, ordered)
            elif tyre.tracing:
                take_hits(tyre, rays, hits, tyre.first_probe, tyre.probe_count)
                count = sort_into(rays[tyre.first_ray :][: tyre.ray_count], ordered, 0)
                count = sort_into(rays[tyre.first_probe :][: tyre.probe_count], ordered, count)
            targets = found[: merge_hits(tyre, ordered[:count], found)]
            tyre.settled = push_off(tyre, targets, frame)
            tyre.settled &= follow_contacts(tyre, slots, targets, frame.dt)
            if is_relaxing and tyre.settled:
                tyre.traced_tier = NO_GRANT
            write_buffer(tyre, slots, buffers[index])
            tyre.changed = True
        tyre.fresh = False


@kernel
def take_hits(tyre: Tyre, rays: Rows[Ray], hits: Floats, first: int, count: int) -> None:
    """A row of `hits` is the fraction, 1 for a miss, and the normal."""
    for index in range(first, first + count):
        ray, fraction = rays[index], hits[index, 0]
        if fraction < 1.0:
            ray.hit = True
            ray.point = Vec3(ray.point.x * fraction, ray.point.y, ray.point.z * fraction)
            ray.normal = to_local(tyre.axes, Vec3(hits[index, 1], hits[index, 2], hits[index, 3]))


@kernel
def is_on_screen(tyre: Tyre, frame: Frame) -> bool:
    seen = to_local(frame.camera, tyre.hub - frame.eye)
    across, up = frame.slope_across, frame.slope_up
    within_sides = abs(seen.y) - across * seen.x < tyre.radius * math.sqrt(1.0 + across * across)
    return within_sides and abs(seen.z) - up * seen.x < tyre.radius * math.sqrt(1.0 + up * up)


@kernel
def turn_between(a: Axes, b: Axes) -> float:
    return max(length(a.left - b.left), length(a.up - b.up), length(a.forward - b.forward))


@kernel
def may_sleep(tyre: Tyre, frame: Frame) -> bool:
    distance = frame.sleep_distance
    if length(tyre.push) > 0.0:
        distance = min(distance, PUSHED_SLEEP_DISTANCE)
    return (
        tyre.settled
        and not tyre.fresh
        and (tyre.tier, tyre.mask) == (tyre.traced_tier, tyre.traced_mask)
        and shaping(tyre.profile) == shaping(tyre.traced_profile)
        and length(tyre.hub - tyre.traced_hub) <= distance
        and turn_between(tyre.axes, tyre.traced_axes) <= frame.sleep_angle
        and abs(tyre.load - tyre.traced_load) <= LOAD_CHANGE * tyre.nominal_load
        and abs(tyre.deflection - tyre.traced_deflection) <= DEFLECTION_CHANGE
        and tyre.ground == tyre.traced_ground
        and length(tyre.ground_normal - tyre.traced_normal) <= frame.sleep_angle
    )


@kernel
def shaping(profile: DeformationProfile) -> tuple[float, ...]:
    """The settings that change a settled tyre's buffer."""
    fan = float(profile.arc_samples), float(profile.lateral_rows), profile.merge_angle
    rim = profile.rim_radius_override, profile.rubber_margin, profile.max_push
    return (*fan, *rim, profile.max_deflection, profile.min_obstacle_radius)


@kernel
def note_trace(tyre: Tyre) -> None:
    turn = turn_between(tyre.axes, tyre.traced_axes)
    moved = length(tyre.hub - tyre.traced_hub) + tyre.radius * turn
    pressed = tyre.deflection - tyre.traced_deflection  # by a body that moves into it
    if tyre.traced_tier != NO_GRANT:
        tyre.travel = min(max(moved, pressed), tyre.radius)
    tyre.traced_tier, tyre.traced_hub, tyre.traced_axes = tyre.tier, tyre.hub, tyre.axes
    tyre.traced_profile, tyre.traced_mask = tyre.profile, tyre.mask
    tyre.traced_load, tyre.traced_deflection = tyre.load, tyre.deflection
    tyre.traced_ground, tyre.traced_normal = tyre.ground, tyre.ground_normal
