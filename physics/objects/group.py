"""The wheels on one rigid body."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import numpy as np

from physics.chassis.rigid_body import BodyKind
from physics.chassis.skid import FOOT_RADIUS
from physics.collision.shapes import solid_inertia
from physics.ground.lookup import Resolver
from physics.numerics import ZERO, Packs, Vec3
from physics.numerics.packs.table import copy_row
from physics.objects.body import Body, Memento
from physics.objects.controls import Assists, Controls
from physics.objects.group_rows import skid_rows, write_group, write_wheels
from physics.objects.misnomers import CONTROL_NAMES, WarnsOfMisnomers
from physics.objects.powertrain_rows import write_powertrain
from physics.objects.rigs import Rigs
from physics.objects.wheel import Wheel
from physics.powertrain.gearbox import match_wheels
from physics.settings import Setting, SettingError, checks, normal_name
from physics.solver.group_row import GroupRow
from physics.solver.outputs import WheelOutput
from physics.solver.posing import pose_wheels
from physics.solver.stepping import own_rate, substep_count
from physics.solver.wheel_row import WheelRow, new_wheels, reset_wheels
from physics.spec import keys
from physics.spec.fit import GroupFit, MassProperties, fit_group
from physics.spec.params import wheel_params
from physics.spec.powertrain_checks import check_powertrain
from physics.spec.sections import GroupSettings
from physics.spec.tyre_file import values_in_use
from physics.spec.wheel_spec import WheelSpec, make_wheel_spec

MAX_WHEELS = 64
Hook = Callable[["WheelGroup"], object]


class WheelGroup(WarnsOfMisnomers):
    """Get one from `world.group_of(body)`. It lasts as long as its body has a wheel."""

    _right_names = CONTROL_NAMES | {
        "motor_torque": "set_motor_torque(...)",
        "wheel_rate": 'set("simulation.wheel_rate", ...)',
    }

    def __init__(self, body: Body, rigs: Rigs[Any]) -> None:
        self.body, self._rigs = body, rigs
        self._tables, self._clock = body._tables, body._backend.clock
        self.controls, self.assists = Controls(self), Assists(self)
        self._wheels: tuple[Wheel, ...] = ()
        self._hooks: tuple[tuple[Hook, bool], ...] = ()  # each with whether it allows sleep
        self._resolver: Resolver | None = None
        self._values: dict[str, Any] = {"engine.kind": "none"}
        self._state.inputs.selector = 1

    @property
    def wheels(self) -> tuple[Wheel, ...]:
        return self._wheels

    @property
    def substeps(self) -> int:
        """In each tick: by the highest wheel rate among the vehicles hitched together."""
        groups, clock = self._tables.state.groups, self._clock
        rates = (
            groups[body._live_row].simulation.wheel_rate for body in self._rigs.rig_of(self.body)
        )
        return substep_count(
            max(own_rate(rate, clock.wheel_rate) for rate in rates), clock.tick_length
        )

    @property
    def step_length(self) -> float:
        """s"""
        return self._clock.tick_length / self.substeps

    @property
    def substep_index(self) -> int:
        """Inside a hook, of the substep that is about to run: from 0 to `substeps` - 1. Else 0."""
        return int(self._tables.tick.substep) if self._clock.is_in_hook else 0

    @property
    def substep_time(self) -> float:
        """s at the start of that substep. `world.time` stands still through a tick."""
        tick = self._tables.tick
        return self._clock.time + self.substep_index * float(tick.length / max(tick.substeps, 1))

    @property
    def resolver(self) -> Resolver | None:
        """Chooses materials for these wheels, in place of the world's resolver or table."""
        return self._resolver

    @resolver.setter
    def resolver(self, resolver: Resolver | None) -> None:
        self._resolver = resolver
        self._tables.forget_materials()

    def get(self, key: str) -> Any:
        """A setting of the group, or of its first wheel, by its dotted key."""
        key, setting = _find(key, keys.GROUP_KEYS | keys.CORNER_KEYS)
        if key in keys.CORNER_KEYS:
            return self._wheels[0].get(key)
        return self._values.get(key, keys.default_of(setting))

    def set(self, key: str, value: object) -> None:
        """A setting of the group, or of all its wheels."""
        change = checked({key: value}, keys.GROUP_KEYS | keys.CORNER_KEYS)
        if change.keys() <= keys.CORNER_KEYS.keys():
            self._change_added(self._wheels, change)
        else:
            values = keys.updated(self._values, change)
            check_powertrain(keys.assemble(GroupSettings, values))
            self._values = values  # a new one: snapshots keep the old
            self._refit()

    def set_motor_torque(self, torque: float) -> None:
        """Shares a torque in N m evenly among the powered wheels."""
        powered = [wheel for wheel in self._wheels if wheel.powered]
        if not powered:
            raise ValueError("no wheel is powered: add one with powered=True")
        for wheel in powered:
            wheel.motor_torque = torque / len(powered)

    def attach(self, hook: Hook, may_sleep: bool = False) -> None:
        """Calls `hook(group)` before each substep.

        The group stays awake for it, unless it `may_sleep`: then it is not called during sleep.
        """
        if not callable(hook):
            raise TypeError(f"a hook must be a function of the group, not {hook!r}")
        self._set_hooks((*self._hooks, (hook, bool(may_sleep))))
        self.body.wake()

    def detach(self, hook: Hook) -> None:
        if not self._has_hook(hook):
            raise ValueError("that hook is not attached to this group")
        self._set_hooks(tuple(each for each in self._hooks if each[0] != hook))

    def _has_hook(self, hook: Hook) -> bool:
        return any(each == hook for each, _ in self._hooks)

    def _set_hooks(self, hooks: tuple[tuple[Hook, bool], ...]) -> None:
        state, self._hooks = self._state, hooks
        state.hooked, state.stays_awake = bool(hooks), not all(sleeps for _, sleeps in hooks)

    def break_hold(self, cooldown: float = 0, clear_history: bool = False) -> None:
        for wheel in self._wheels:
            wheel.break_hold(cooldown, clear_history)

    def reset(self) -> None:
        """Clears spring travel, spin, load, anchors and contact history."""
        reset_wheels(self._wheel_rows())
        pose_wheels(self._tables, self.body._row)
        coupling, self.body._state.remembered = self._state.coupling, 0
        coupling.force, coupling.roll_torque = ZERO, 0.0
        self._match_powertrain()
        self.body.wake()

    def _match_powertrain(self) -> None:
        rows = self._wheel_rows()
        shares, spins = np.column_stack(
            [rows.drive.params.torque_share, rows.tyre.state.spin.speed]
        ).T
        match_wheels(self._state.powertrain, self._state.inputs, float(shares @ spins))

    @property
    def _state(self) -> GroupRow:
        return self._tables.state.groups[self.body._live_row]

    def _wheel_rows(self) -> Packs[WheelRow]:
        return self._tables.wheels_of(self.body._live_row)

    def _has_wheel(self, wheel: Wheel) -> bool:
        """Its index can outlast it, if a snapshot brings back the body without it."""
        index, is_mine = wheel._index, bool(self.body._live_row) and self.body._group is self
        return is_mine and index < len(self._wheels) and self._wheels[index] is wheel

    def _wheel_row(self, index: int) -> WheelRow:
        return self._tables.wheel_of(self.body._row, index)

    def _wheel_output(self, index: int) -> WheelOutput:
        return self._tables.outputs.wheels[int(self._state.first_wheel) + index]

    # Snapshots

    def _memento(self) -> Memento:
        memento: Memento = self._values, self._wheels
        for wheel in self._wheels:
            memento += wheel._memento()
        return memento

    def _forget_rows(self) -> None:
        for wheel in self._wheels:
            wheel._index = -1
        self._wheels = ()

    def _recall(self, memento: Memento) -> None:
        self._values, self._wheels, *of_wheels = memento
        for index, wheel in enumerate(self._wheels):
            size = len(of_wheels) // len(self._wheels)
            wheel._recall(tuple(of_wheels[index * size : (index + 1) * size]))
        self._set_hooks(self._hooks)

    # What a vehicle does differently

    def _centre(self) -> tuple[float, float, float]:
        return (0.0, 0.0, 0.0)

    def _stand(self) -> Vec3 | None:
        return None

    def _scrape_friction(self) -> float:
        return 0.4

    def _settings(self) -> GroupSettings:
        return keys.assemble(GroupSettings, self._values)

    def _fit(self, specs: Sequence[WheelSpec], mass: float) -> tuple[GroupFit, MassProperties]:
        inertia = tuple(solid_inertia(self.body.shape, mass).tolist())
        properties = MassProperties(mass, (0.0, 0.0, 0.0), inertia)
        return fit_group(specs, properties, properties), properties

    def _get_for_wheel(self, wheel: Wheel, key: str) -> Any:
        key, setting = _find(key, keys.CORNER_KEYS)
        return values_in_use(wheel._values, wheel.spec.tyre_file).get(key, keys.default_of(setting))

    def _set_for_wheel(self, wheel: Wheel, key: str, value: object) -> None:
        self._change_added([wheel], checked({key: value}, keys.CORNER_KEYS))

    # Changes. Each is worked out in full before anything is written, so a refusal loses nothing.

    def _change_added(self, wheels: Sequence[Wheel], change: Mapping[str, Any]) -> None:
        values = {wheel: keys.updated(wheel._values, change) for wheel in wheels}
        specs = {
            wheel: make_wheel_spec("", (wheel.spec.x, wheel.spec.y, wheel.spec.z), values[wheel])
            for wheel in wheels
        }
        self._refit({wheel: specs.get(wheel, wheel.spec) for wheel in self._wheels})
        for wheel in wheels:
            wheel._values = values[wheel]

    def _add_wheel(self, position: Sequence[float], settings: Mapping[str, Any]) -> Wheel:
        if len(self._wheels) >= MAX_WHEELS:
            raise ValueError(f"a body holds at most {MAX_WHEELS} wheels")
        values = checked(settings, keys.CORNER_KEYS)
        x, y, z = (checks.vector("position", position) + self._centre()).tolist()
        added = Wheel(self, make_wheel_spec("", (x, y, z), values), values)
        wheels = sorted([*self._wheels, added], key=lambda wheel: (-wheel.spec.x, -wheel.spec.y))
        self._refit({wheel: wheel.spec for wheel in wheels})
        return added

    def _remove_wheel(self, removed: Wheel) -> None:
        self._refit({wheel: wheel.spec for wheel in self._wheels if wheel is not removed})

    def _refit(self, specs: Mapping[Wheel, WheelSpec] | None = None, mass: float = 0.0) -> None:
        """Gives the group these wheels, with these specs. Those that it had keep their state."""
        if specs is None:
            specs = {wheel: wheel.spec for wheel in self._wheels}
        body, row = self.body, self.body._row
        self._tables.changes += 1
        if not specs:
            self._dissolve()
            return
        fit, properties = self._fit(list(specs.values()), mass or body.mass)
        if tuple(specs) != self._wheels:
            self._clock.refuse_in_hook("add or remove wheels")
            self._rearrange(tuple(specs))
        for (wheel, spec), corner in zip(specs.items(), fit.corners, strict=True):
            wheel.spec, wheel._params = spec, wheel_params(spec, corner)
        rows = self._wheel_rows()
        write_wheels(rows, list(specs.values()), fit, body._backend.ground, self._tables)
        write_group(self._state, rows, self._settings(), fit)
        write_powertrain(self._state.powertrain, rows, list(specs.values()), fit)
        self._tables.set_block("skid_points", row, skid_rows(body.shape, self._stand()))

        state, bodies = self._state, self._tables.state.bodies
        state.scrape_friction = self._scrape_friction()
        state.base_inertia = body._state.inertia = Vec3(*properties.inertia)
        bodies["kind"][row], bodies["mass"][row] = BodyKind.WHEELED, properties.mass
        bodies["unsprung"][row] = fit.unsprung
        hubs = np.array([corner.mount for corner in fit.corners])
        sizes = np.array(list(map(_wheel_reach, specs.values())))
        if (stand := self._stand()) is not None:
            hubs, sizes = np.vstack([hubs, stand]), np.append(sizes, FOOT_RADIUS)
        body._state.reach = max(body._shape_reach(), *(np.linalg.norm(hubs, axis=1) + sizes))
        farthest = np.vstack([np.abs(hubs) + sizes[:, None], np.abs(body.shape.vertices)])
        bodies["extent"][row] = farthest.max(axis=0)
        pose_wheels(self._tables, row)
        body._group = self
        body.wake()
        self._clock.check_wheel_rate(state.simulation.wheel_rate)

    def _rearrange(self, wheels: tuple[Wheel, ...]) -> None:
        old, rows = self._wheel_rows(), new_wheels(len(wheels))
        for index, wheel in enumerate(wheels):
            if wheel._index >= 0:
                copy_row(old, wheel._index, rows, index)
            wheel._index = index
        for wheel in set(self._wheels) - set(wheels):
            wheel._index = -1
        self._wheels = wheels
        self._tables.set_block("wheels", self.body._row, rows)

    def _dissolve(self) -> None:
        """With its last wheel gone, the body is a loose one again."""
        body = self.body
        self._clock.refuse_in_hook("remove wheels")
        self._rigs.uncouple_all(body)
        self._rearrange(())
        self._set_hooks(())
        body._group = None
        body._state.kind, body._state.inertia = BodyKind.DYNAMIC, self._state.base_inertia
        self._tables.state.bodies["unsprung"][body._row] = 0.0
        body._state.reach = body._shape_reach()
        body.wake()


def group_of(body: Body) -> WheelGroup | None:
    return cast(WheelGroup | None, body._group)


def checked(values: Mapping[str, Any], known: Mapping[str, Setting]) -> dict[str, Any]:
    result = {}
    for key, value in values.items():
        key, setting = _find(key, known)
        try:
            result[key] = keys.frozen(setting.plain(value))
        except SettingError as error:
            raise SettingError(f"{key}: {error}") from None
    if clash := next(keys.clashes(result), ""):
        raise SettingError(clash)
    return result


def _find(key: str, known: Mapping[str, Setting]) -> tuple[str, Setting]:
    try:
        return normal_name(key), keys.find_setting(normal_name(key), known)
    except SettingError as error:
        raise SettingError(f"{key}: {error}") from None


def _wheel_reach(spec: WheelSpec) -> float:
    """From the hub at ride height to the farthest that the tyre can get."""
    tyre, suspension = spec.settings.tyre, spec.settings.suspension
    return max(tyre.radius, tyre.width / 2) + max(suspension.bump_travel, suspension.droop_travel)
