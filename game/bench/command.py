"""`skidpad bench`: what a car costs, beside other engines' in the same run."""

import argparse
import json
import os
import platform
import sys
import time
import tracemalloc
from typing import Any

import numpy as np

import physics
from game.app.arguments import picture_size
from game.bench import clocks, game_parts, peers
from game.bench.environments import environment_cases
from game.bench.scene import TICK, WHEEL_RATE, Scene, costs_per_car, driving_world, make_scene
from game.bench.soil import soil_cases
from game.lab.compiling import compile_with_progress
from physics import MAX_BODIES

_USUAL_COUNTS = [1, 10, 100, 500, 1000, 5000]
_MOST_FOR_PEERS = 1000
_SAMPLE_TIR = physics.assets.folder("models") / "tyres" / "touring.tir"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cars", type=_count, nargs="+", metavar="N", help="measure only these numbers of cars"
    )
    parser.add_argument(
        "--game",
        choices=game_parts.PARTS,
        nargs="+",
        metavar="PART",
        help=f"measure only these parts of the game: {', '.join(game_parts.PARTS)}",
    )
    parser.add_argument(
        "--size",
        type=picture_size,
        default=game_parts.USUAL_SIZE,
        metavar="WxH",
        help="of the picture in the parts picture and effects (640x360)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, not tables")


def run(arguments: argparse.Namespace) -> int:
    compile_with_progress()
    is_whole = not (arguments.cars or arguments.game)
    counts = _USUAL_COUNTS if is_whole else arguments.cars or []
    results: dict[str, Any] = {
        "version": 1,
        "machine": f"{platform.platform()}, Python {platform.python_version()}",
        "clock": "cpu" if clocks.COUNTS_CPU else "elapsed",
        "cars": [_measure_count(count) for count in counts],
    }
    if is_whole:
        results["cases"] = _measure_cases()
    parts = game_parts.USUAL_PARTS if is_whole else arguments.game or ()
    results["game"] = game_parts.measure_game(parts, _progress, arguments.size)
    print(json.dumps(results, indent=2) if arguments.json else _tables(results))
    stalled = [row["cars"] for row in results["cars"] if not row["slowest_speed"] > 1]
    if stalled:
        print(f"skidpad: cars stopped in the runs of {stalled}: those are void", file=sys.stderr)
    return 1 if stalled else 0


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_BODIES:
        raise argparse.ArgumentTypeError(f"'{text}' is not allowed. Give 1 to {MAX_BODIES}.")
    return int(text)


def _progress(what: str) -> None:
    print(f"{what}...", file=sys.stderr, flush=True)


def _measure_count(count: int) -> dict[str, Any]:
    _progress(f"{count} cars")
    scene = make_scene(count)
    world = driving_world(scene)
    makers = {"bullet": peers.stock_bullet}
    if peers.has_jolt():
        makers["jolt"] = peers.jolt
    rivals = {
        f"{name}_{rate}_hz": make(scene, round(rate * TICK))
        for name, make in (makers.items() if count <= _MOST_FOR_PEERS else ())
        for rate in (WHEEL_RATE, 60)
    }
    costs = costs_per_car(
        {"skidpad": world.step} | {name: rivals[name].tick for name in rivals}, count
    )
    speeds = [
        *(car.speed for car in world.vehicles),
        *(peer.mean_speed() for peer in rivals.values()),
    ]
    shares = _stage_shares(world)
    return {"cars": count, "us_per_car": costs, "stages": shares, "slowest_speed": min(speeds)}


def _stage_shares(world: physics.World) -> dict[str, float]:
    ticks = []
    for _ in range(30):
        world.step()
        ticks.append(world.stage_times)
    typical = {name: float(np.median([tick[name] for tick in ticks])) for name in ticks[0]}
    return {name: seconds / sum(typical.values()) for name, seconds in typical.items()}


def _measure_cases() -> dict[str, float]:
    _progress("special cases")
    one = _costs(1, ground=driving_world(make_scene(1)), platform=_on_a_platform())
    scene = make_scene(1000)
    finer = driving_world(make_scene(1000, 10 * len(scene.triangles)))
    many = _costs(1000, awake=driving_world(scene), finer=finer, asleep=_asleep(scene))
    tyres = _costs(
        1000,
        preset=driving_world(scene),
        tir=driving_world(scene, settings={"tyre.file": str(_SAMPLE_TIR)}),
        heat=driving_world(scene, settings={"heat.enabled": True}),
        independent=driving_world(scene, settings=_linkages_of("roadster")),
        beam=driving_world(scene, settings=_linkages_of("pickup")),
    )
    threads = min(os.cpu_count() or 1, 8)
    shared = {"one": driving_world(scene).step, "all": driving_world(scene, threads).step}
    elapsed = costs_per_car(shared, 1000, time.perf_counter)
    return (
        {
            "one car, times real time": TICK * 1e6 / one["ground"],
            "one car on a moving platform, times real time": TICK * 1e6 / one["platform"],
            "1000 sleeping cars, share of their cost awake": many["asleep"] / many["awake"],
            "1000 cars on .tir tyres, times the cost": tyres["tir"] / tyres["preset"],
            "1000 cars with heat and wear, times the cost": tyres["heat"] / tyres["preset"],
            "1000 cars with four linkages, times the cost": tyres["independent"] / tyres["preset"],
            "1000 cars with wishbones and a beam, times the cost": tyres["beam"] / tyres["preset"],
            "ten times the triangles, times the cost": many["finer"] / many["awake"],
            f"1000 cars on {threads} threads, times the speed": elapsed["one"] / elapsed["all"],
            "loading a million triangles, s": _load_time(1_000_000),
            "memory a car, kB": _memory_per_car(500) / 1000,
        }
        | _racer_case(scene)
        | _powertrain_cases(scene)
        | environment_cases()
        | soil_cases()
    )


def _powertrain_cases(scene: Scene) -> dict[str, float]:
    parts: dict[str, dict[str, Any]] = {
        "a converter and a turbo": {"gearbox.clutch": "converter", "turbo.boost_kpa": 50},
        "a motor on each axle": {"engine.kind": "none", "motor.kind": "axle", "motor.torque": 100},
        "brake heat": {"brake_heat.enabled": True},
    }
    worlds = {name: driving_world(scene, settings=each) for name, each in parts.items()}
    costs = _costs(1000, plain=driving_world(scene), **worlds)
    return {
        f"1000 cars with {name}, times the cost": costs[name] / costs["plain"] for name in parts
    }


def _racer_case(scene: Scene) -> dict[str, float]:
    """It has linkages, .tir tyres and heat."""
    if not peers.has_jolt():
        return {}
    racers, jolt = (
        driving_world(scene, vehicle="racer"),
        peers.jolt(scene, round(WHEEL_RATE * TICK)),
    )
    costs = costs_per_car({"racer": racers.step, "jolt": jolt.tick}, len(scene.places))
    return {f"1000 racers, share of Jolt's cost at {WHEEL_RATE} Hz": costs["racer"] / costs["jolt"]}


def _linkages_of(name: str) -> dict[str, object]:
    """With the travel and lock that they were made for."""
    wanted = (
        "linkage.",
        "bump_travel",
        "droop_travel",
        "lock_deg",
        "steering.turns",
        "steering.ratio",
    )
    values = physics.load_vehicle(name).values
    return {key: value for key, value in values.items() if any(each in key for each in wanted)}


def _costs(cars: int, **worlds: physics.World) -> dict[str, float]:
    return costs_per_car({name: world.step for name, world in worlds.items()}, cars)


def _on_a_platform() -> physics.World:
    world = physics.World(wheel_rate=WHEEL_RATE)
    deck = world.add_box((200, 200, 0.4), kinematic=True, material="asphalt")
    deck.velocity, deck.angular_velocity = np.array([5.0, 0, 0]), np.array([0, 0, 0.1])
    world.add_vehicle(physics.load_vehicle("sedan"), (0, 0, 1), speed=10).controls.throttle = 0.3
    return world


def _asleep(scene: Scene) -> physics.World:
    world = driving_world(scene)
    for car in world.vehicles:
        car.controls.throttle, car.controls.brake = 0, 1
    while world.time < 20 and not all(car.sleeping for car in world.vehicles):
        for _ in range(60):
            world.step()
    return world


def _load_time(triangles: int) -> float:
    scene, start = make_scene(1, triangles), clocks.process_time()
    driving_world(scene).step()
    return clocks.process_time() - start


def _memory_per_car(count: int) -> float:
    def bytes_for(cars: int) -> int:
        tracemalloc.start()
        world = driving_world(make_scene(cars, 2))
        world.step()
        used = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return used

    return (bytes_for(count + 1) - bytes_for(1)) / count


def _tables(results: dict[str, Any]) -> str:
    lines = _car_tables(results) if results["cars"] else []
    lines += game_parts.game_tables(results["game"])
    if results["clock"] == "elapsed":
        lines += ["", "This system's CPU clock is coarse, so short times are elapsed times."]
    return "\n".join([*lines, "", results["machine"]]).lstrip()


def _car_tables(results: dict[str, Any]) -> list[str]:
    names = list(dict.fromkeys(name for row in results["cars"] for name in row["us_per_car"]))
    lines = [
        f"CPU microseconds per car per 1/60 s; Skidpad's wheels at {WHEEL_RATE} Hz.",
        "In brackets: Skidpad's cost as a share of that.",
        "",
        f"{'cars':>6}" + "".join(f"{name.replace('_', ' '):>18}" for name in names),
    ]
    for row in results["cars"]:
        costs = row["us_per_car"]
        cells = [f"{costs['skidpad']:.1f}"]
        cells += [
            f"{costs[name]:.1f} ({costs['skidpad'] / costs[name]:.2f})" if name in costs else "-"
            for name in names[1:]
        ]
        lines.append(f"{row['cars']:>6}" + "".join(f"{cell:>18}" for cell in cells))
    lines += ["", f"{'cars':>6}" + "".join(f"{name:>18}" for name in results["cars"][0]["stages"])]
    for row in results["cars"]:
        lines.append(f"{row['cars']:>6}" + "".join(f"{s:>18.0%}" for s in row["stages"].values()))
    lines += ["", *(f"{name}: {value:.3g}" for name, value in results.get("cases", {}).items())]
    if not peers.has_jolt():
        lines.append("Jolt was not measured: it needs Python 3.12 and the `peers` group.")
    return lines
