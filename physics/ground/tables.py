"""Ground materials as the substeps see them."""

from typing import Annotated, NamedTuple

from physics.ground.curve import Friction
from physics.ground.rumble import Rumble
from physics.ground.soil import Soil
from physics.numerics import Ints, Rows, by_reference

MAX_SURFACE_PRESETS = 16


class MaterialRow:
    friction: int  # row of its preset among the frictions; -1 leaves the tyre's own
    grip: float
    sliding_friction: float  # of a body on it; the two materials' values are multiplied
    drag: float  # N per kN of load per (m/s)^2
    rolling_resistance: float  # factor on the tyre's
    water_depth: float  # m
    has_soil: bool
    rumble: Rumble
    soil: Soil


class SurfacePresets:
    """The presets that a tyre has on certain materials, in place of the materials' own."""

    count: int
    materials: Annotated[Ints, MAX_SURFACE_PRESETS]  # rows
    frictions: Annotated[Ints, MAX_SURFACE_PRESETS]  # rows


@by_reference
class GroundTables(NamedTuple):
    materials: Rows[MaterialRow]
    tag_materials: Ints  # row in `materials` for each collider's tag
    frictions: Rows[Friction]
    surface_presets: Rows[SurfacePresets]  # row 0 is for tyres that have none
    soil_is_due: Ints  # one number, which any wheel on soil sets in a tick, from any thread
