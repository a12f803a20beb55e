"""The released way to make the readout that `game.render.deformation.tyres.Tyres` takes."""

from physics.world import World

Readout = World.readout
