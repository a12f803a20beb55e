"""Which bodies are hitched to which."""

from typing import Generic, Protocol, TypeVar

from physics.chassis.rigid_body import BodyKind
from physics.objects.body import Body

COUPLING_REACH = 0.5  # m; a trailer farther than this from the hitch is brought to it


class Joint(Protocol):
    """What `Rigs` needs of a `Hitch`."""

    @property
    def tractor(self) -> Body: ...
    @property
    def trailer(self) -> Body: ...
    @property
    def fits(self) -> bool: ...
    @property
    def gap(self) -> float: ...
    def _couple(self) -> None: ...
    def _uncouple(self) -> None: ...
    def _bring_trailer(self, heading: float, speed: float) -> None: ...


AnyJoint = TypeVar("AnyJoint", bound=Joint)


class Rigs(Generic[AnyJoint]):
    def __init__(self) -> None:
        self.hitches: tuple[AnyJoint, ...] = ()

    def couple(self, hitch: AnyJoint) -> None:
        tractor, trailer = hitch.tractor, hitch.trailer
        is_taken = any(each.tractor is tractor or each.trailer is trailer for each in self.hitches)
        if is_taken or trailer in self.rig_of(tractor):
            raise ValueError("that hitch or that coupling is in use: remove its hitch first")
        self.hitches += (hitch,)
        hitch._couple()

    def uncouple(self, hitch: AnyJoint) -> None:
        self.hitches = tuple(each for each in self.hitches if each is not hitch)
        hitch._uncouple()

    def uncouple_all(self, body: Body) -> None:
        for hitch in self._hitches_of(body):
            self.uncouple(hitch)

    def rig_of(self, body: Body) -> list[Body]:
        """The body, and all that are hitched to it however indirectly."""
        rig = [body]
        for member in rig:
            for hitch in self._hitches_of(member):
                rig += [end for end in (hitch.tractor, hitch.trailer) if end not in rig]
        return rig

    def towed_by(self, body: Body) -> list[Body]:
        behind = [hitch.trailer for hitch in self.hitches if hitch.tractor is body]
        return behind and behind + self.towed_by(behind[0])

    def unseen_rows(self, body: Body) -> set[int]:
        """Of the bodies that its own rays pass through: its rig, and for a ghost all free ones."""
        rows = {each._row for each in self.rig_of(body)}
        if body._state.is_ghost:
            bodies = body._tables.bodies_in_use
            is_free = (bodies["kind"] >= BodyKind.DYNAMIC) & ~bodies["is_ghost"]
            rows.update(is_free.nonzero()[0].tolist())
        return rows

    def refit(self, body: Body) -> None:
        """After a vehicle's settings have changed."""
        for hitch in self._hitches_of(body):
            if hitch.fits:
                hitch._couple()
            else:
                self.uncouple(hitch)

    def bring_trailers(self, body: Body, heading: float, speed: float) -> None:
        for hitch in self._hitches_of(body):
            if hitch.tractor is body:
                hitch._bring_trailer(heading, speed)
                self.bring_trailers(hitch.trailer, heading, speed)
            elif hitch.gap > COUPLING_REACH:  # a trailer sent away alone leaves its tractor
                self.uncouple(hitch)

    def _hitches_of(self, body: Body) -> list[AnyJoint]:
        return [each for each in self.hitches if body in (each.tractor, each.trailer)]
