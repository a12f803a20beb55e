"""What a material leaves behind a tyre. The simulation only carries these; the game draws them."""

from dataclasses import dataclass

from physics.settings import setting


@dataclass(frozen=True)
class Marks:
    max_marks: int = setting(4096, "Segments kept", "", 16, 200_000)


@dataclass(frozen=True)
class Particles:
    emission_rate: float = setting(60.0, "Particles a second from one wheel", "1/s", 0, 5000)
