"""How a tyre's deformation is drawn. Nothing here changes how a vehicle moves."""

from dataclasses import dataclass

from physics.settings import setting

MOST_ARC_SAMPLES, MOST_LATERAL_ROWS = 41, 7


@dataclass(frozen=True)
class DeformationProfile:
    arc_samples: int = setting(13, "Rays across the contact arc", "", 3, MOST_ARC_SAMPLES)
    lateral_rows: int = setting(3, "Rows of rays across the tread", "", 1, MOST_LATERAL_ROWS)
    max_deflection: float = setting(0.14, "The deepest dent", "m", 0, 2)
    depth_grow_speed: float = setting(2.0, "How fast a dent can deepen", "m/s", 0.001, 1000)
    depth_fade_speed: float = setting(0.6, "How fast a dent can fade", "m/s", 0.001, 1000)
    load_sensitivity: float = setting(1.0, "How much load swells the sidewall", "", 0, 10)
    max_load_factor: float = setting(2.5, "Limit of that swell; 1 is nominal load", "", 0, 10)
    merge_angle: float = setting(
        45.0, "Hits whose normals differ by more stay apart", "deg", 0, 180
    )
    min_obstacle_radius: float = setting(0.03, "A thinner obstacle is drawn this round", "m", 0, 1)
    rim_radius_override: float = setting(0.0, "The rim to keep clear; 0: the wheel's", "m", 0, 2.4)
    rubber_margin: float = setting(0.02, "Rubber kept between rim and obstacle", "m", 0, 1)
    max_push: float = setting(0.1, "How far the drawn wheel may move to keep it", "m", 0, 1)
    trace_mask: int = setting(7, "What dents it; add 1 the level, 2 bodies, 4 vehicles", "", 0, 7)
