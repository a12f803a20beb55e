"""What pieces are built into: surfaces, lettering, bodies, vehicles and laps."""

import enum
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from game.driving.track import Track
from game.formats.gltf import Primitive
from game.formats.mesh import Floats, Mesh, about_z
from physics import VehicleSpec
from physics.settings import REQUIRED, setting

Triple = tuple[float, float, float]
GroundHeight = Callable[[Floats], Floats]  # (n, 2) points to their heights

REACH = 20_000.0  # m from the origin
WHITE: Triple = (0.92, 0.92, 0.9)
BLACK: Triple = (0.13, 0.13, 0.14)
YELLOW: Triple = (0.95, 0.74, 0.12)
RED: Triple = (0.76, 0.13, 0.11)


class Role(enum.Enum):
    GROUND = enum.auto()  # solid, and too flat to cast a shadow
    OBSTACLE = enum.auto()  # solid
    PAINT = enum.auto()  # lies on another surface
    LINE = enum.auto()  # paint whose vertices come in pairs, one on each edge
    LEAVES = enum.auto()  # driven through
    BLENDED = enum.auto()  # one sheet of ground, whose materials fade into each other


@dataclass(frozen=True, eq=False)
class Surface:
    mesh: Mesh
    material: str  # the tag that physics gets
    role: Role = Role.OBSTACLE
    colour: Triple | None = None  # sRGB; none: that of its look
    look: str = ""  # how it is drawn, if not as its material
    distances: Floats | None = None  # m along the piece at each vertex, which ribs lie across
    source: Primitive | None = None  # the part of a model whose vertices these are

    @property
    def solid(self) -> bool:
        return self.role in (Role.GROUND, Role.OBSTACLE, Role.BLENDED)


@dataclass(frozen=True)
class Lettering:
    """Upright text, centred on `position` and read by someone who faces `heading`."""

    text: str
    position: Triple
    heading: float
    size: tuple[float, float]  # m, the width and height that it must fit
    colour: Triple


@dataclass(frozen=True)
class LooseBox:
    position: Triple  # of its centre
    heading: float
    size: Triple
    mass: float
    material: str


@dataclass(frozen=True)
class Shuttle:
    """Waits, goes out by `travel`, waits, and comes back."""

    travel: Triple  # m, in the prop's frame
    seconds: float  # one way
    pause: float  # s at each end


@dataclass(frozen=True)
class Spin:
    rate: float  # rad/s about z


@dataclass(frozen=True)
class Rock:
    """Turns about its y axis under the wheels on it. Unladen, its rear end is down."""

    limit: float  # rad to each side
    inertia: float  # kg m2
    bias: float  # N m
    reach: float  # m from the pivot within which a wheel can be on it


@dataclass(frozen=True)
class Prop:
    """A convex body: loose if it has a mass, else moved by its `motion`."""

    position: Triple  # of the origin of its surfaces, which is its centre of mass
    heading: float
    surfaces: tuple[Surface, ...]  # the solid ones together are its hull
    mass: float = 0.0
    motion: Shuttle | Spin | Rock | None = None


@dataclass(frozen=True)
class Placed:
    """Something laid out in plan, in the frame of its position and heading."""

    position: Triple
    heading: float

    def in_world(self, points: Floats) -> Floats:
        return np.asarray(points @ about_z(self.heading)[:2, :2].T + self.position[:2])


@dataclass(frozen=True)
class Parked(Placed):
    spec: VehicleSpec


@dataclass(frozen=True, eq=False)
class Convoy(Placed):
    """Vehicles, evenly spaced, that drive themselves round a loop."""

    points: Floats
    specs: tuple[VehicleSpec, ...]
    speed: float


@dataclass(frozen=True, eq=False)
class Lap(Placed):
    """A timed loop. It starts at its first point, which is also its last."""

    points: Floats
    width: float  # m, at its widest
    widths: Floats | None = None  # m to the right edge and to the left, at each point
    heights: Floats | None = None  # m of those edges over its position
    material: str = "asphalt"

    def track(self) -> Track:
        widths = np.full(self.points.shape, self.width / 2) if self.widths is None else self.widths
        heights = 0 * widths if self.heights is None else self.heights
        return Track(self.in_world(self.points[:-1]), widths[:-1], heights[:-1] + self.position[2])


Part = Surface | Lettering | LooseBox | Prop | Parked | Convoy | Lap


@dataclass(frozen=True)
class Piece:
    """One table of a level file. A subclass declares its settings and gives its `shape`."""

    position: Triple = setting(REQUIRED, "x, y and z; with no z, on the ground", "m", -REACH, REACH)
    heading: float = setting(0.0, "Its direction: 0 is +x, positive is left", "deg", -360, 360)
    on_land: bool = field(default=False, kw_only=True)  # its file gives no z

    def shape(self) -> Iterator[Part]:
        """Its parts in its own frame: x along its heading, z up from `position`."""
        raise NotImplementedError

    def parts(self, ground: GroundHeight) -> Iterator[Part]:
        """Its parts in the world."""
        shape = list(self.shape())  # first, so that it is checked even if its place is refused
        turn = about_z(self.heading)
        for part in shape:
            if isinstance(part, Surface):
                along = part.mesh.vertices[:, 0] if part.distances is None else part.distances
                mesh = part.mesh.transformed(turn, self.position)
                yield replace(part, mesh=mesh, distances=along)
            else:
                x, y, z = (turn @ part.position + np.array(self.position)).tolist()
                yield replace(part, position=(x, y, z), heading=part.heading + self.heading)

    def scattered(
        self, size: tuple[float, float], count: int, random: np.random.Generator
    ) -> Floats:
        """Points in the world's plan, over a rectangle centred on its position."""
        spots = random.uniform(-0.5, 0.5, (count, 2)) * size
        return Placed(self.position, self.heading).in_world(spots)


def with_height(entry: object) -> tuple[object, bool]:
    """A file's table with a z of 0 in a position that has none, and whether it had none."""
    match entry:
        case {"position": [int() | float() as x, int() | float() as y], **rest}:
            return rest | {"position": [x, y, 0]}, True
    return entry, False


def paint(mesh: Mesh, colour: Triple) -> Surface:
    return Surface(mesh, "", Role.PAINT, colour, look="paint")


def painted_line(mesh: Mesh, colour: Triple) -> Surface:
    """For a mesh made of pairs of vertices across a line. It stays whole however far off."""
    return Surface(mesh, "", Role.LINE, colour, look="paint")
