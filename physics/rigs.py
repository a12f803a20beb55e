"""Which vehicles are hitched to which."""

from physics.body import Body
from physics.group import WheelGroup
from physics.hitch import Hitch
from physics.vehicle import Vehicle

_COUPLING_REACH = 0.5  # m; a trailer farther than this from the hitch is brought to it


class Rigs:
    def __init__(self) -> None:
        self.hitches: tuple[Hitch, ...] = ()

    def couple(self, tractor: Vehicle, trailer: Vehicle) -> Hitch:
        hitch = Hitch(tractor, trailer)
        if not hitch.fits or not (tractor.wheels and trailer.wheels):
            raise ValueError(
                f"{tractor.spec.name} cannot tow {trailer.spec.name}: both need wheels, and its "
                f'hitch.kind, "{tractor.get("hitch.kind")}", must be "ball" or "fifth_wheel" '
                f'and the same as the trailer\'s coupling.kind, "{trailer.get("coupling.kind")}"'
            )
        is_taken = any(each.tractor is tractor or each.trailer is trailer for each in self.hitches)
        if is_taken or trailer.group in self.rig_of(tractor.group):
            raise ValueError("that hitch or that coupling is in use: remove its hitch first")
        self.hitches += (hitch,)
        hitch._couple()
        if hitch.gap > _COUPLING_REACH:
            self.bring_trailers(tractor, tractor.heading, tractor.speed)
        return hitch

    def uncouple(self, hitch: Hitch) -> None:
        self.hitches = tuple(each for each in self.hitches if each is not hitch)
        hitch._uncouple()

    def uncouple_all(self, body: Body) -> None:
        for hitch in self._hitches_of(body):
            self.uncouple(hitch)

    def rig_of(self, group: WheelGroup) -> list[WheelGroup]:
        """The group, and all that are hitched to it however indirectly."""
        rig = [group]
        for member in rig:
            for hitch in self.hitches:
                ends = hitch.tractor.group, hitch.trailer.group
                rig += [end for end in ends if member in ends and end not in rig]
        return rig

    def refit(self, vehicle: Vehicle) -> None:
        """After its settings have changed."""
        for hitch in self._hitches_of(vehicle):
            if hitch.fits:
                hitch._couple()
            else:
                self.uncouple(hitch)

    def bring_trailers(self, vehicle: Vehicle, heading: float, speed: float) -> None:
        for hitch in self._hitches_of(vehicle):
            if hitch.tractor is vehicle:
                hitch._bring_trailer(heading, speed)
                self.bring_trailers(hitch.trailer, heading, speed)
            elif hitch.gap > _COUPLING_REACH:  # a trailer sent away alone leaves its tractor
                self.uncouple(hitch)

    def _hitches_of(self, body: Body) -> list[Hitch]:
        return [each for each in self.hitches if body in (each.tractor, each.trailer)]
