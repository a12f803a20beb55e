import pytest

import physics
from game.level import load_level
from game.render.quality import Quality
from tests.game.effects.rig import Rig
from tests.support import add_car


@pytest.fixture
def rig_on(base, tmp_path):
    """Makes a rig on a large pad of a material, with more pieces and materials laid over."""
    rigs = []

    def make(
        material="asphalt", pieces="", ground=None, settings=None, quality=Quality.LOW, **placement
    ):
        path = tmp_path / "level.toml"
        pad = f'[[pad]]\nposition = [0, 0, 0]\nsize = [900, 900]\nmaterial = "{material}"\n'
        path.write_text(pad + pieces)
        level, world = load_level(path), physics.World()
        level.add_to(world)
        world.ground.library = world.ground.library.extended(ground or {}, path)
        unaided = {"assists.abs": False, "assists.tcs": False}
        while rigs:
            rigs.pop().close()
        rigs.append(
            Rig(
                base, world, level, add_car(world, unaided | (settings or {}), **placement), quality
            )
        )
        return rigs[-1]

    lens = base.camLens.make_copy()
    base.camLens.set_near_far(0.1, 6000)
    yield make
    while rigs:
        rigs.pop().close()
    base.camLens.set_fov(lens.get_fov())
    base.camLens.set_near_far(lens.get_near(), lens.get_far())
