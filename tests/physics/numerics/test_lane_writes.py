from pathlib import Path

import pytest

from physics.numerics.layout import fields_of, is_number, is_tuple
from physics.solver.wheel_row import WheelRow
from tests.physics.numerics.lane_writes import unmasked_writes

ROOT = Path(__file__).parents[3]
KERNELS = """
@kernel
def heat(tyre: Tyre):
    tyre.state.heat += 1.0

@kernel
def warm(tyre: Tyre):
    heat(tyre)

@kernel
def copy_heat(source: Tyre, target: Tyre):
    target.state.heat = source.state.heat

@kernel
def warm_by_keyword(tyre: Tyre):
    heat(tyre=tyre)

@kernel
def work(tyre: Tyre, body: BodyState, hot: bool):
    state = tyre.state
"""


def record_names(record):
    parts = [kind for kind in fields_of(record).values() if not (is_number(kind) or is_tuple(kind))]
    return {record.__name__}.union(*map(record_names, parts))


def faults_in(lines):
    source = KERNELS + "".join(f"    {line}\n" for line in lines.split("\n"))
    return unmasked_writes({"sample": source}, {"Tyre"})


def test_no_kernel_writes_to_lanes_that_its_test_did_not_choose():
    paths = [*ROOT.glob("physics/**/*.py"), *ROOT.glob("game/**/*.py")]
    sources = {path: path.read_text(encoding="utf-8") for path in paths}
    assert unmasked_writes(sources, record_names(WheelRow) | {"Candidate"}) == []

    spin = ROOT / "physics/tyre/spin.py"
    sources[spin] = sources[spin].replace("lock(only(state, is_locked),", "lock(state,")
    assert len(unmasked_writes(sources, record_names(WheelRow))) == 1


@pytest.mark.parametrize(
    "lines",
    [
        "if anywhere(hot):\n    tyre.state.heat = 0.0",
        "if anywhere(hot):\n    state.heat += 1.0",
        "if anywhere(hot):\n    warm(tyre)",
        "if body.asleep and anywhere(hot):\n    x, state.heat = 1, 2",
        "if not everywhere(hot):\n    state.heat = 0.0",
        "if not anywhere(hot):\n    return\nstate.heat = 0.0",
        "while anywhere(hot):\n    state.heat = 0.0",
        "is_any = anywhere(hot)\nif is_any:\n    state.heat = 0.0",
        "if anywhere(hot):\n    own = only(tyre, hot)\n    state.heat = 0.0",
        "if anywhere(hot):\n    own = only(state, hot)\n    if anywhere(b):\n        own.heat = 0",
        "if anywhere(hot):\n    for axis in (state.x, state.y):\n        axis.force = 0.0",
        "for row in abreast(rows):\n    if anywhere(row.hot):\n        row.heat = 0.0",
        "if anywhere(hot):\n    heat(tyre=tyre)",
        "if anywhere(hot):\n    warm_by_keyword(tyre)",
        "if anywhere(hot):\n    copy_heat(target=tyre, source=only(tyre, hot))",
        "if anywhere(hot):\n    state.heat: float = 0.0",
        "own: TyreState = tyre.state\nif anywhere(hot):\n    own.heat = 0.0",
        "is_any: bool = anywhere(hot)\nif is_any:\n    state.heat = 0.0",
        "if anywhere(hot):\n    bodies[row].heat = 0.0",
        "if anywhere(hot):\n    bodies[state.ground].heat += 1.0",
        "ground = bodies[state.ground]\nif anywhere(hot):\n    ground.heat = 0.0",
        "if anywhere(hot):\n    state.strips[0] = 0.0",
        "is_any = anywhere(hot)\nif body.asleep and is_any:\n    state.heat = 0.0",
        "is_any = anywhere(hot)\nif body.asleep or is_any:\n    state.heat = 0.0",
        "is_any = anywhere(hot)\nif body.asleep or not is_any:\n    return\nstate.heat = 0.0",
        "is_any = anywhere(hot)\nis_due = is_any and body.asleep\nif is_due:\n    state.heat = 0.0",
    ],
)
def test_unmasked_write_is_found(lines):
    assert len(faults_in(lines)) == 1


@pytest.mark.parametrize(
    "lines",
    [
        "state.heat = where(hot, 0.0, state.heat)",
        "if anywhere(hot):\n    only(state, hot).heat = 0.0\nstate.cold = 1.0",
        "if anywhere(hot):\n    own = only(tyre, hot).state\n    own.heat = 0.0",
        "if anywhere(hot):\n    warm(only(tyre, hot))",
        "if anywhere(hot):\n    for one in each_where(tyre, hot):\n        warm(one)",
        "if anywhere(hot):\n    body.heat += total(tyre, state.heat)",
        "if anywhere(hot):\n    copy_heat(target=only(tyre, hot), source=tyre)",
        "if anywhere(hot):\n    own: Tyre = only(tyre, hot)\n    own.state.heat = 0.0",
        "if anywhere(hot):\n    state.heat: float",
        "bodies[row].heat = 0.0",
        "if anywhere(hot):\n    for one in each_where(state, hot):\n        bodies[one.row].x = 0",
        "if anywhere(hot):\n    ticks[0].is_hot = True",
        "is_awake = not body.asleep\nif is_awake and body.is_near:\n    state.heat = 0.0",
    ],
)
def test_masked_write_is_let_through(lines):
    assert faults_in(lines) == []
