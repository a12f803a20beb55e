"""Reads a tyre's vertices back from shaders/tyre.vert, with the uniforms that a scene gave it."""

import numpy as np
import pytest
from panda3d.core import (
    Camera,
    FrameBufferProperties,
    Geom,
    GeomNode,
    GeomPoints,
    GraphicsOutput,
    NodePath,
    OmniBoundingVolume,
    Shader,
    Texture,
)

from game.level import load_level
from game.render.buffers import make_buffer
from game.render.detail import Detail
from game.render.geometry import geom_node
from game.render.programs import source
from game.render.quality import Quality
from game.render.scene import Scene
from game.render.wheel_meshes import tyre_mesh
from physics import assets

SIDE = 80
ONE_PIXEL_EACH = f"""
uniform int wanted;
flat out vec3 result;
void main() {{
    shipped_main();
    result = wanted == 0 ? position : normal;
    vec2 pixel = vec2(gl_VertexID % {SIDE}, gl_VertexID / {SIDE}) + 0.5;
    gl_Position = vec4(pixel * 2.0 / {SIDE}.0 - 1.0, 0.0, 1.0);
}}
"""
WRITE = "#version 330\nflat in vec3 result; out vec4 rgba; void main() { rgba = vec4(result, 1); }"


class Studio:
    def __init__(self, base, level):
        self.base, self.level, self.scene = base, level, None
        wanted = FrameBufferProperties()
        wanted.set_rgba_bits(32, 32, 32, 32)
        wanted.set_float_color(True)
        self.buffer = make_buffer(base, "vertices", -30, wanted, (SIDE, SIDE))
        self.texture = Texture()
        self.buffer.add_render_texture(self.texture, GraphicsOutput.RTM_copy_ram)
        self.root = NodePath("vertices")
        self.buffer.make_display_region().set_camera(self.root.attach_new_node(Camera("any")))
        shipped = source(assets.folder("shaders") / "tyre.vert", 0)
        vertex = shipped.replace("void main()", "void shipped_main()") + ONE_PIXEL_EACH
        self.shader = Shader.make(Shader.SL_GLSL, vertex, WRITE)

    def watch(self, world, viewer):
        self.world, self.viewer = world, viewer
        self.scene = Scene(self.base, world, self.level, Quality.LOW)
        self.scene.root.hide()
        self.base.camera.set_pos(*(viewer.position + np.array([0, 3, 0])))
        self.draw()

    def draw(self, dt=1 / 60):
        self.scene.draw(1.0, dt, self.viewer)

    def look_afresh(self):
        self.scene.snap()
        self.draw()

    def run(self, seconds):
        for _ in range(round(seconds * self.world.tick_rate)):
            self.world.step()
            self.scene.capture()
            self.draw(self.world.tick_length)

    def view(self, wheel):
        return self.scene.views[wheel.group.body].wheels[wheel.group.wheels.index(wheel)]

    def contacts(self, wheel):
        """The slots in use, as rows of eight."""
        buffer = self.scene.tyres.buffers[self.scene.tyres.readout.wheels.index(wheel)]
        return buffer[buffer[:, 7] > buffer[:, 6]]

    def mesh(self, wheel):
        return tyre_mesh(wheel.radius, wheel.rim_radius, wheel.width, Detail.FINE)

    def vertices(self, wheel, normals=False):
        """In the world."""
        tyre, mesh = self.view(wheel).tyre, self.mesh(wheel)
        points = GeomPoints(Geom.UH_static)
        points.add_consecutive_vertices(0, len(mesh.vertices))
        geom = Geom(geom_node("tyre", mesh).get_geom(0).get_vertex_data())
        geom.add_primitive(points)
        node = GeomNode("points")
        node.add_geom(geom)
        node.set_bounds(OmniBoundingVolume())
        node.set_final(True)
        path = self.root.attach_new_node(node)
        path.set_state(tyre.get_net_state())
        path.set_transform(tyre.get_net_transform())
        path.set_shader(self.shader)
        path.set_shader_input("wanted", int(normals))
        self.base.graphics_engine.render_frame()
        path.remove_node()
        pixels = np.frombuffer(bytes(self.texture.get_ram_image_as("RGBA")), np.float32)
        return pixels.reshape(-1, 4)[: len(mesh.vertices), :3].astype(float)

    def in_wheel_frame(self, wheel):
        frame = np.array(self.view(wheel).node.get_mat(self.base.render), float)[:, :3]
        return (self.vertices(wheel) - frame[3]) @ frame[:3].T

    def round_vertices(self, wheel):
        """Spun but not deformed, in the wheel's frame."""
        cos, sin = np.cos(wheel.spin_angle), np.sin(wheel.spin_angle)
        return self.mesh(wheel).vertices @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])

    def movement(self, wheel):
        return np.linalg.norm(self.in_wheel_frame(wheel) - self.round_vertices(wheel), axis=1)

    def close(self):
        if self.scene:
            self.scene.destroy()
        self.base.graphics_engine.remove_window(self.buffer)


@pytest.fixture
def studio(base, tmp_path):
    (tmp_path / "pad.toml").write_text("[[pad]]\nposition = [0, 0, 0]\nsize = [40, 40]")
    made = Studio(base, load_level(tmp_path / "pad.toml"))
    yield made
    made.close()
