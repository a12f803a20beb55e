"""Runs the audit in the game: on a command, and when the level's file is reloaded."""

import physics
from game.console import Console
from game.qa.audit import Finding, audit
from game.session import Sandbox

_TOLD = 20


class Findings:
    def __init__(self, console: Console, sandbox: Sandbox) -> None:
        self.latest: list[Finding] = []
        self._console, self._sandbox = console, sandbox
        sandbox.after_level.append(self.latest.clear)
        console.registry.command("audit", "", "List the faults of the level's geometry", self._run)

    def reloaded(self) -> None:
        self._tell(self._sandbox.world)

    def _run(self) -> str | None:
        world = physics.World()  # with the machines and the crates where they start
        self._sandbox.level.add_to(world)
        self._tell(world)
        return None if self.latest else "The audit finds no fault."

    def _tell(self, world: physics.World) -> None:
        self.latest[:] = audit(self._sandbox.level, world)
        for finding in self.latest[:_TOLD]:
            self._console.warn(str(finding))
        if more := len(self.latest[_TOLD:]):
            self._console.warn(f"The audit finds {more} more. The editor lists them all.")
