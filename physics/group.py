"""The wheels on one rigid body."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from physics import checks
from physics.body import Body
from physics.chassis.fit import GroupFit, MassProperties, fit_group
from physics.chassis.rigid_body import BodyKind
from physics.collision.shapes import solid_inertia
from physics.controls import Assists, Controls
from physics.ground.lookup import Resolver
from physics.group_rows import new_wheel_rows, skid_rows, write_group, write_wheels
from physics.group_state import GroupSettings, GroupState
from physics.powertrain.gearbox import engage, fitting_gear
from physics.powertrain.settings import EngineKind
from physics.records import Rows, new_rows
from physics.settings import Setting, SettingError, normal_name
from physics.spec import keys
from physics.spec.vehicle_spec import check_powertrain
from physics.spec.wheel_spec import WheelSpec, make_wheel_spec
from physics.stepping import substep_count
from physics.vector import Vec3
from physics.wheel import Wheel
from physics.wheel_state import Corner, WheelState

MAX_WHEELS = 64
Hook = Callable[["WheelGroup"], object]


class WheelGroup:
    """Get one from `world.group_of(body)`. It lasts as long as its body has a wheel."""

    def __init__(self, body: Body) -> None:
        self.body, self._tables = body, body._tables
        self.controls, self.assists = Controls(self), Assists(self)
        self._wheels: tuple[Wheel, ...] = ()
        self._hooks: tuple[Hook, ...] = ()
        self._resolver: Resolver | None = None
        self._values: dict[str, Any] = {"engine.kind": "none"}
        self._state.selector = 1

    @property
    def wheels(self) -> tuple[Wheel, ...]:
        return self._wheels

    @property
    def substeps(self) -> int:
        """In each tick: by the highest wheel rate among the vehicles hitched together."""
        world = self.body.world
        rates = (group._state.settings.simulation.wheel_rate for group in world._rigs.rig_of(self))
        return substep_count(max(rate or world.wheel_rate for rate in rates), world.tick_length)

    @property
    def step_length(self) -> float:
        """s"""
        return self.body.world.tick_length / self.substeps

    @property
    def resolver(self) -> Resolver | None:
        """Chooses materials for these wheels, in place of the world's resolver or table."""
        return self._resolver

    @resolver.setter
    def resolver(self, resolver: Resolver | None) -> None:
        self._resolver = resolver
        self.body.world._resolving.forget()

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
            check_powertrain(keys.assemble(GroupSettings, self._values | change))
            self._values |= change
            self._refit()

    def set_motor_torque(self, torque: float) -> None:
        """Shares a torque in N m evenly among the powered wheels."""
        powered = [wheel for wheel in self._wheels if wheel.powered]
        if not powered:
            raise ValueError("no wheel is powered: add one with powered=True")
        for wheel in powered:
            wheel.motor_torque = torque / len(powered)

    def attach(self, hook: Hook) -> None:
        """Calls `hook(group)` before each substep. A group with a hook does not sleep."""
        if not callable(hook):
            raise TypeError(f"a hook must be a function of the group, not {hook!r}")
        self._hooks += (hook,)
        self._state.hooked = True
        self.body.wake()

    def detach(self, hook: Hook) -> None:
        if hook not in self._hooks:
            raise ValueError("that hook is not attached to this group")
        self._hooks = tuple(each for each in self._hooks if each != hook)
        self._state.hooked = bool(self._hooks)

    def break_hold(self, cooldown: float = 0, clear_history: bool = False) -> None:
        for wheel in self._wheels:
            wheel.break_hold(cooldown, clear_history)

    def reset(self) -> None:
        """Clears spring travel, spin, load, anchors and contact history."""
        now = self._wheel_rows()["now"]
        now[:] = new_rows(Corner, 1)[0]
        now["axle"], now["just_placed"] = (0, 1, 0), True
        self._wheel_rows()["resolved_material"][:] = -1
        for wheel in self._wheels:
            wheel._resolved_for = None
        coupling = self._state.coupling
        coupling.force, coupling.roll_torque = Vec3(0.0, 0.0, 0.0), 0.0
        self._match_powertrain()
        self.body.wake()

    def _match_powertrain(self) -> None:
        """Takes the gear and the revs that suit the wheels' spin."""
        state, rows = self._state, self._wheel_rows()
        powertrain, engine = state.powertrain, state.settings.engine
        spin = float(rows["fit"]["drive_share"] @ rows["now"]["spin"])
        engage(state, fitting_gear(state, spin) if state.selector > 0 else state.selector)
        revs = min(spin * powertrain.ratio, engine.redline)
        if engine.kind == EngineKind.COMBUSTION:
            revs = max(revs, engine.idle)
        powertrain.engine_speed = powertrain.next_engine_speed = revs
        powertrain.clutch_torque, powertrain.shift_request = 0.0, 0
        powertrain.since_shift = 1e3

    @property
    def _state(self) -> GroupState:
        return self._tables.state.groups[self.body._live_row]

    def _wheel_rows(self) -> Rows[WheelState]:
        return self._tables.block("wheels", self.body._row)

    def _wheel_state(self, index: int) -> WheelState:
        return self._tables.state.wheels[self._state.first_wheel + index]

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
        return wheel._values.get(key, keys.default_of(setting))

    def _set_for_wheel(self, wheel: Wheel, key: str, value: object) -> None:
        self._change_added([wheel], checked({key: value}, keys.CORNER_KEYS))

    # Changes. Each is worked out in full before anything is written, so a refusal loses nothing.

    def _change_added(self, wheels: Sequence[Wheel], change: Mapping[str, Any]) -> None:
        specs = {
            wheel: make_wheel_spec(
                "", (wheel.spec.x, wheel.spec.y, wheel.spec.z), wheel._values | dict(change)
            )
            for wheel in wheels
        }
        self._refit({wheel: specs.get(wheel, wheel.spec) for wheel in self._wheels})
        for wheel in wheels:
            wheel._values |= change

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
        body, row, world = self.body, self.body._row, self.body.world
        world._changes += 1
        if not specs:
            self._dissolve()
            return
        fit, properties = self._fit(list(specs.values()), mass or body.mass)
        if tuple(specs) != self._wheels:
            world._refuse_inside_step("add or remove wheels")
            self._rearrange(tuple(specs))
        for wheel, spec in specs.items():
            wheel.spec = spec
        rows = self._wheel_rows()
        write_wheels(rows, list(specs.values()), fit, world.ground)
        write_group(self._state, rows, self._settings())
        self._tables.set_block("skid_points", row, skid_rows(body.shape, self._stand()))

        state, bodies = self._state, self._tables.state.bodies
        state.wheelbase, state.scrape_friction = fit.wheelbase, self._scrape_friction()
        state.base_inertia = body._state.inertia = Vec3(*properties.inertia)
        bodies["kind"][row], bodies["mass"][row] = BodyKind.WHEELED, properties.mass
        bodies["unsprung"][row] = fit.unsprung
        hubs, sizes = rows["fit"]["mount"], np.array(list(map(_wheel_reach, specs.values())))
        body._state.reach = max(body._shape_reach(), *(np.linalg.norm(hubs, axis=1) + sizes))
        farthest = np.vstack([np.abs(hubs) + sizes[:, None], np.abs(body.shape.vertices)])
        bodies["extent"][row] = farthest.max(axis=0)
        world._groups[row] = self
        body._tell_bullet()
        world._check_rate(state.settings.simulation.wheel_rate)

    def _rearrange(self, wheels: tuple[Wheel, ...]) -> None:
        old, rows = self._wheel_rows(), new_wheel_rows(len(wheels))
        for index, wheel in enumerate(wheels):
            if wheel._index >= 0:
                rows[index] = old[wheel._index]
            wheel._index = index
        for wheel in set(self._wheels) - set(wheels):
            wheel._index = -1
        self._wheels = wheels
        self._tables.set_block("wheels", self.body._row, rows)

    def _dissolve(self) -> None:
        """With its last wheel gone, the body is Bullet's again."""
        body = self.body
        body.world._refuse_inside_step("remove wheels")
        body.world._rigs.uncouple_all(body)
        self._rearrange(())
        self._hooks, self._state.hooked = (), False
        body.world._groups.pop(body._row, None)
        body._state.kind, body._state.inertia = BodyKind.DYNAMIC, self._state.base_inertia
        self._tables.state.bodies["unsprung"][body._row] = 0.0
        body._state.reach = body._shape_reach()
        body._tell_bullet()


def checked(values: Mapping[str, Any], known: Mapping[str, Setting]) -> dict[str, Any]:
    result = {}
    for key, value in values.items():
        key, setting = _find(key, known)
        try:
            setting.parse(value)
        except SettingError as error:
            raise SettingError(f"{key}: {error}") from None
        result[key] = keys.frozen(value)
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
