"""Linkages of our own, one of each kind, about a wheel centre at the origin."""

WISHBONE = {
    "kind": "double_wishbone",
    "wheel_centre": [0, 0, 0],
    "upper_front": [0.12, -0.37, 0.135],
    "upper_rear": [-0.14, -0.37, 0.12],
    "upper_outer": [-0.02, -0.11, 0.16],
    "lower_front": [0.15, -0.45, -0.125],
    "lower_rear": [-0.2, -0.45, -0.115],
    "lower_outer": [0.01, -0.06, -0.13],
    "tie_rod_inner": [0.13, -0.41, -0.062],
    "tie_rod_outer": [0.13, -0.04, -0.06],
    "spring_inner": [0, -0.3, 0.26],
    "spring_outer": [0, -0.16, -0.12],
}
PUSH_ROD = WISHBONE | {
    "push_rod_outer": [0, -0.1, -0.11],
    "push_rod_inner": [0, -0.42, 0.3],
    "rocker_pivot": [0, -0.57, 0.2],
    "spring_outer": [0, -0.57, 0.33],
    "spring_inner": [0, -0.95, 0.33],
}
MACPHERSON = {
    "kind": "macpherson",
    "wheel_centre": [0, 0, 0],
    "strut_top": [-0.05, -0.19, 0.55],
    "strut_bottom": [0, -0.14, 0.05],
    "lower_front": [0.02, -0.42, -0.1],
    "lower_rear": [-0.3, -0.42, -0.085],
    "lower_outer": [0.01, -0.04, -0.125],
    "tie_rod_inner": [-0.14, -0.46, -0.035],
    "tie_rod_outer": [-0.13, -0.075, -0.05],
}
MULTI_LINK = {
    "kind": "multi_link",
    "wheel_centre": [0, 0, 0],
    "upper_front": [0.22, -0.36, 0.115],
    "upper_front_outer": [0.04, -0.1, 0.13],
    "upper_rear": [-0.08, -0.42, 0.1],
    "upper_rear_outer": [-0.03, -0.1, 0.14],
    "lower_front": [0.33, -0.36, -0.085],
    "lower_front_outer": [0.04, -0.08, -0.14],
    "lower_rear": [-0.08, -0.53, -0.115],
    "lower_rear_outer": [-0.02, -0.07, -0.13],
    "tie_rod_inner": [-0.19, -0.47, -0.045],
    "tie_rod_outer": [-0.14, -0.07, -0.03],
}
TRAILING_ARM = {
    "kind": "trailing_arm",
    "wheel_centre": [0, 0, 0],
    "pivot_inboard": [0.33, -0.5, 0.02],
    "pivot_outboard": [0.45, -0.12, 0.02],
    "spring_inner": [0.1, -0.2, 0.3],
    "spring_outer": [0.1, -0.2, -0.03],
}
STEERED_BEAM = {
    "kind": "beam_links",
    "wheel_centre": [0, 0.78, 0],
    "lower_inner": [-0.8, 0.42, 0.0],
    "lower_outer": [0, 0.45, -0.08],
    "upper_inner": [-0.7, 0, 0.17],
    "upper_outer": [0, 0, 0.14],
    "panhard_inner": [0.1, -0.45, 0.08],
    "panhard_outer": [0.1, 0.5, 0.06],
    "kingpin_upper": [-0.01, 0.66, 0.1],
    "kingpin_lower": [0.01, 0.69, -0.1],
    "tie_rod_outer": [-0.17, 0.64, -0.05],
    "drag_link_inner": [0.17, -0.35, 0.07],
    "drag_link_outer": [0.17, 0.66, 0.05],
    "spring_inner": [0, 0.52, 0.45],
    "spring_outer": [0, 0.52, 0.05],
}
LEAVES = {
    "kind": "beam_leaves",
    "wheel_centre": [0, 0.78, 0],
    "leaf_eye": [0.6, 0.54, 0.08],
    "leaf_seat": [0, 0.54, 0.06],
    "leaf_shackle": [-0.8, 0.54, 0.2],
    "damper_inner": [0.2, 0.42, 0.4],
    "damper_outer": [0.05, 0.46, -0.08],
}

PAIRS = {
    "wishbone and multi-link": (WISHBONE, MULTI_LINK),
    "strut and trailing arm": (MACPHERSON, TRAILING_ARM),
    "two beams": (STEERED_BEAM, LEAVES),
    "push rods": (PUSH_ROD, PUSH_ROD),
}


def keys(axle, points):
    return {f"axle.{axle}.linkage.{name}": value for name, value in points.items()}


def changes(front, rear):
    travel = {"suspension.bump_travel": 0.08, "suspension.droop_travel": 0.08}
    return keys("front", front) | keys("rear", rear) | travel | {"steering.lock_deg": 30}
