"""Still pictures for the panels: a vehicle's portrait, and a level from above."""

import math
import warnings

import numpy as np
from direct.showbase.ShowBase import ShowBase
from numpy.typing import NDArray
from panda3d.core import (
    Camera,
    FrameBufferProperties,
    GraphicsOutput,
    NodePath,
    OrthographicLens,
    PerspectiveLens,
    RenderState,
    ShaderAttrib,
    Texture,
)

import physics
from game.render.buffers import make_buffer
from game.render.geometry import shared_uniform
from game.render.ghost import standing_view
from game.render.programs import program
from game.render.scene import Scene

Pixels = NDArray[np.uint8]  # (rows from the top, columns, RGBA)

_TO_CAMERA = np.array([0.66, 0.72, 0.21])
_TO_SUN = 0.55, 0.35, 0.76
_PORTRAIT_FOV = 20.0  # deg, across
_BACKDROP = 0.36, 0.41, 0.49, 1.0
_NO_GROUND = 0.06, 0.08, 0.1, 1.0
_HEIGHT = 3000.0  # m from which a level is seen


def portrait(
    base: ShowBase, scene: Scene, spec: physics.VehicleSpec, size: tuple[int, int]
) -> Pixels:
    """In the scene's light, but out of its shadows."""
    root = NodePath("studio")
    root.set_state(scene.root.get_state())
    root.set_shader_input("sun_direction", _TO_SUN)
    shared_uniform(root, "shadow_tiles", 3)[:] = 1e6, 0, 1e6, 1
    shared_uniform(root, "to_viewer", 3)[:, 3] = 1e6
    with warnings.catch_warnings(action="ignore"):  # it will warn if it is driven
        standing_view(root, physics.World().add_vehicle(spec), scene.preset)
    length, width, height = spec.body.size
    middle = np.array([0, 0, 0.45 * height]) - spec.laden.centre
    span = max(0.9 * length + 0.6 * width, 2.2 * height + 0.4 * length)  # m across the picture
    eye = middle + _TO_CAMERA * span / 2 / math.tan(math.radians(_PORTRAIT_FOV / 2))
    shared_uniform(root, "eye", 1)[0, :3] = eye
    lens = PerspectiveLens()
    lens.set_aspect_ratio(size[0] / size[1])
    lens.set_fov(_PORTRAIT_FOV)
    camera = Camera("portrait", lens)
    camera.set_camera_mask(base.camNode.get_camera_mask())
    camera.set_lod_center(root)  # so that every part is drawn in full detail
    placed = root.attach_new_node(camera)
    placed.set_pos(*eye.tolist())
    placed.look_at(*middle.tolist())
    large = _photograph(base, placed, (2 * size[0], 2 * size[1]), _BACKDROP)
    return np.asarray(large.reshape(size[1], 2, size[0], 2, 4).mean((1, 3)), np.uint8)


def plan(
    base: ShowBase, scene: Scene, centre: tuple[float, float], side: float, pixels: int
) -> Pixels:
    """A square of the level in flat colours, with +x to the right and +y up."""
    lens = OrthographicLens()
    lens.set_film_size(side, side)
    lens.set_near_far(0, 2 * _HEIGHT)
    camera = Camera("plan", lens)
    shading = ShaderAttrib.make(program("plan", "plan"), 10).set_shader_input("is_water", 0.0)
    camera.set_initial_state(RenderState.make(shading))
    camera.set_camera_mask(base.camNode.get_camera_mask())
    camera.set_scene(scene.root.find("level"))
    placed = scene.root.attach_new_node(camera)
    placed.set_pos_hpr((*centre, _HEIGHT), (0, -90, 0))
    try:
        return _photograph(base, placed, (pixels, pixels), _NO_GROUND)
    finally:
        placed.remove_node()


def _photograph(
    base: ShowBase,
    camera: NodePath,
    size: tuple[int, int],
    backdrop: tuple[float, float, float, float],
) -> Pixels:
    wanted = FrameBufferProperties()
    wanted.set_rgba_bits(8, 8, 8, 0)
    wanted.set_depth_bits(24)
    buffer, picture = make_buffer(base, "a picture", -5, wanted, size), Texture("picture")
    buffer.add_render_texture(picture, GraphicsOutput.RTM_copy_ram)
    buffer.set_clear_color_active(True)
    buffer.set_clear_color(backdrop)
    buffer.make_display_region().set_camera(camera)
    for _ in range(2):  # a new buffer can take a frame to open
        if not picture.has_ram_image():
            base.graphics_engine.render_frame()
    buffer.remove_all_display_regions()
    base.graphics_engine.remove_window(buffer)
    pixels = np.full((size[1], size[0], 4), 255, np.uint8)
    colours = np.frombuffer(bytes(picture.get_ram_image_as("RGB")), np.uint8)
    pixels[..., :3] = colours.reshape(size[1], size[0], 3)[::-1]
    return pixels
