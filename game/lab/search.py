"""Searches a box of settings for the set-up that best meets some goals.

Differential evolution explores the box, a generation of runs at a time, and COBYQA then closes in
on its best set-up, with the targets as constraints. Neither needs derivatives.
"""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.lab.free import Free
from game.lab.results import Figure, Result, Verdict
from game.lab.setup import Setup
from game.lab.study import Study
from game.lab.workers import Workers
from physics.numerics import Floats
from physics.settings import SettingError

_EXPLORING = 0.5  # of the trials
_GENERATIONS = 4  # at least, within those
_MISS_WEIGHT = 1000.0  # a target missed by 1% of its spread costs 10% of the objective's
_FAILED = 1000.0  # a cost above this is that of a set-up that failed, or reached no figure
_RESOLUTION = 2e-3  # of each range
_INFLUENCE_POINTS = 5


@dataclass(frozen=True)
class Goal:
    manoeuvre: str
    figure: str
    target: float | None = None  # None: it is the objective
    sign: float = 1.0  # -1 maximises the objective

    @property
    def name(self) -> str:
        return f"{self.manoeuvre}.{self.figure}"


@dataclass(frozen=True)
class Candidate:
    values: tuple[float, ...]  # of the free settings
    figures: Floats  # for each goal; NaN if it was not reached
    has_failed: bool
    note: str


class Search:
    """A point has each free setting as a share of its range."""

    def __init__(
        self,
        setup: Setup,
        free: Sequence[Free],
        goals: Sequence[Goal],
        workers: Workers,
        on_better: Callable[["Search"], object] = lambda search: None,
    ) -> None:
        self.setup, self.free, self.goals = setup, free, goals
        self._workers, self._on_better = workers, on_better
        self._manoeuvres = list(dict.fromkeys(goal.manoeuvre for goal in goals))
        self._low, self._high = np.transpose([(each.low, each.high) for each in free])
        self._is_target = np.array([goal.target is not None for goal in goals])
        self._targets = np.array([goal.target or 0.0 for goal in goals])
        self._signs = np.array([goal.sign for goal in goals])
        self.tried: dict[tuple[float, ...], Candidate] = {}
        self.examples: dict[str, Figure] = {}  # by goal's name, for its unit and decimals
        self.spreads = np.ones(len(goals))  # of each figure over the first generation

    def setup_of(self, values: Iterable[float]) -> Setup:
        keys = (each.key for each in self.free)
        return self.setup.changed(dict(zip(keys, values, strict=True)))

    def run(self, trials: int) -> None:
        from scipy import optimize, stats  # here, to keep it out of start-up

        size = max(5, round(_EXPLORING * trials / _GENERATIONS))
        points = stats.qmc.LatinHypercube(len(self.free), rng=0).random(size)
        points[0] = self._point_of([each.start for each in self.free])
        Study(self._manoeuvres, [self.setup_of(self._values_at(points[0]))])  # may refuse, or warn
        self._set_spreads(self._try(points))
        self.start = self._try(points[:1])[0]
        self._on_better(self)

        def costs(columns: Floats, /) -> Any:  # one for each column, which SciPy's types omit
            return self._costs(np.transpose(columns))

        box = optimize.Bounds(np.zeros(len(self.free)), np.ones(len(self.free)))
        optimize.differential_evolution(
            costs,
            box,
            maxiter=max(round(_EXPLORING * trials / size) - 1, 0),
            tol=0,
            rng=0,
            polish=False,
            init=points,
            updating="deferred",
            vectorized=True,
        )
        if (left := trials - len(self.tried)) > 0:
            objective, constraints = self._local_problem()
            settings: Any = {
                "maxfev": left,
                "initial_tr_radius": 0.15,
                "final_tr_radius": _RESOLUTION,
            }
            start = self._point_of(self.best.values)
            optimize.minimize(
                objective,
                start,
                method="COBYQA",
                bounds=box,
                constraints=constraints,
                options=settings,
            )

    @property
    def best(self) -> Candidate:
        return min(self.tried.values(), key=self._cost)

    def influence(self, around: Candidate) -> list[list[Candidate]]:
        """For each setting, set-ups across its range, with the others held."""
        points = np.tile(self._point_of(around.values), (len(self.free), _INFLUENCE_POINTS, 1))
        for index, own in enumerate(points):
            own[:, index] = np.linspace(0, 1, _INFLUENCE_POINTS)
        self._try(points.reshape(-1, len(self.free)))
        return [sorted([*self._try(own), around], key=lambda each: each.values) for own in points]

    def _local_problem(self) -> tuple[Callable[[Floats], float], list[Any]]:
        from scipy.optimize import NonlinearConstraint

        def scaled(point: Floats) -> Floats:
            """A set-up that fails looks a whole spread worse than the best."""
            candidate = self._try_and_tell([point])[0]
            if self._cost(candidate) < _FAILED or candidate is self.best or self.best.has_failed:
                return np.nan_to_num(self._scaled(candidate), nan=_MISS_WEIGHT)
            return self._scaled(self.best) + 1.0

        if self._is_target.all():
            return lambda point: float(np.square(scaled(point)).sum()), []
        misses = NonlinearConstraint(lambda point: scaled(point)[self._is_target], 0, 0)
        return lambda point: float(scaled(point)[~self._is_target].sum()), [misses][
            : self._is_target.sum()
        ]

    def _scaled(self, candidate: Candidate) -> Floats:
        return np.asarray(self._signs * (candidate.figures - self._targets) / self.spreads)

    def _cost(self, candidate: Candidate) -> float:
        scaled = self._scaled(candidate)
        cost = float(np.where(self._is_target, _MISS_WEIGHT * scaled**2, scaled).sum())
        # The logarithm keeps the order of costs, and keeps them all below that of a failure.
        return (
            3 * _FAILED
            if math.isnan(cost)
            else math.asinh(cost) + 2 * _FAILED * candidate.has_failed
        )

    def _costs(self, points: Iterable[Floats]) -> Floats:
        return np.array([self._cost(each) for each in self._try_and_tell(points)])

    def _set_spreads(self, first: Sequence[Candidate]) -> None:
        for index, goal in enumerate(self.goals):
            reached = [each.figures[index] for each in first if np.isfinite(each.figures[index])]
            if not reached:
                raise SettingError(
                    f"{goal.name}: none of {len(first)} set-ups reached this figure"
                    f"{first[0].note and ': '}{first[0].note}. Check it with 'skidpad test "
                    f"{goal.manoeuvre}', or change the ranges."
                )
            middle = float(np.median(reached))
            if goal.target is None:
                self._targets[index] = middle
            spread = 4 * float(np.median(np.abs(np.subtract(reached, middle))))
            self.spreads[index] = max(spread, 1e-3 * abs(middle), 1e-9)

    def _point_of(self, values: Sequence[float]) -> Floats:
        return np.asarray((np.array(values) - self._low) / (self._high - self._low))

    def _values_at(self, point: Floats) -> tuple[float, ...]:
        """Rounded as they will be saved, so that the file gives the figures that were seen."""
        values = (self._low + point * (self._high - self._low)).tolist()
        return tuple(
            min(max(round(value) if each.is_whole else float(f"{value:.6g}"), each.low), each.high)
            for each, value in zip(self.free, values, strict=True)
        )

    def _try_and_tell(self, points: Iterable[Floats]) -> list[Candidate]:
        best, candidates = self.best, self._try(points)
        if self.best is not best:
            self._on_better(self)
        return candidates

    def _try(self, points: Iterable[Floats]) -> list[Candidate]:
        wanted, studies = list(map(self._values_at, points)), {}
        for values in dict.fromkeys(each for each in wanted if each not in self.tried):
            try:
                with warnings.catch_warnings(action="ignore"):  # told once, for the start
                    studies[values] = Study(self._manoeuvres, [self.setup_of(values)])
            except SettingError as error:  # settings that are allowed, but not together
                nothing = np.full(len(self.goals), np.nan)
                self.tried[values] = Candidate(values, nothing, True, str(error))
        outcomes = iter(self._workers.run([t for study in studies.values() for t in study.tasks]))
        for values in studies:
            results = {name: next(outcomes)[0] for name in self._manoeuvres}
            self.tried[values] = self._candidate(values, results)
        return [self.tried[values] for values in wanted]

    def _candidate(self, values: tuple[float, ...], results: dict[str, Result]) -> Candidate:
        own = {f"{name}.{f.name}": f for name, each in results.items() for f in each.figures}
        self.examples |= own
        figures = [own[goal.name].value if goal.name in own else None for goal in self.goals]
        has_failed = any(each.verdict is Verdict.FAILED for each in results.values())
        note = "; ".join(each.note for each in results.values() if each.note)
        return Candidate(values, np.array(figures, float), has_failed, note)
