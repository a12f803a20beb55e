"""Tames scrolling: Panda3D makes a whole notch of a trackpad's every movement, however small."""

from dataclasses import dataclass, field

from physics.numerics import clamp


@dataclass
class ScrollLimit:
    """Lets a mouse wheel's few notches through whole, and a stream of them at a steady rate."""

    burst: float  # notches
    rate: float  # notches a second
    _used: float = field(default=0.0, init=False)

    def allow(self, notches: float, dt: float) -> float:
        """Call it every frame. What is over the limit is dropped."""
        self._used = max(self._used - self.rate * dt, 0.0)
        room = self.burst - self._used
        allowed = clamp(notches, -room, room)
        self._used += abs(allowed)
        return allowed
