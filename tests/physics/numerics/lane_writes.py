"""Finds writes that would reach all four lanes when compiled, but only one as plain Python.

Code under `if anywhere(condition)` runs for every lane as soon as one has the condition. So there,
rows may be written only through `only(...)` or `each_where(...)`, directly or by another kernel.
"""

import ast
import math
from typing import NamedTuple

_EXITS = ast.Return, ast.Continue, ast.Break


class Rows(NamedTuple):
    """A name that stands for rows in lanes."""

    parameter: tuple[int, str] | None  # position and name of the kernel's own that they came from
    guards: float  # how many `anywhere` tests had been passed when `only` last narrowed them


def unmasked_writes(sources, record_names):
    """Lines as "file:number", given each file's text and the classes that are stored in packs."""
    kernels = [
        (file, node)
        for file, source in sources.items()
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef)
        and any("kernel" in ast.unparse(each) for each in node.decorator_list)
    ]
    written = {node.name: set() for _, node in kernels}
    while True:  # until it is known which of its parameters each kernel writes
        count, faults = sum(map(len, written.values())), []
        for file, node in kernels:
            faults += [f"{file}:{line}" for line in _Kernel(node, record_names, written).faults]
        if count == sum(map(len, written.values())):
            return faults


def _callee(node):
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else None


def _has_variable_index(node):
    """An index of unknown origin may be in lanes, as `row` in `bodies[row].x`."""
    return any(
        isinstance(each, ast.Subscript) and not isinstance(each.slice, ast.Constant)
        for each in ast.walk(node)
    )


def _outcomes_for_some_lanes(test, named_tests):
    """The truth values of a test that tell of some lanes only."""
    if isinstance(test, ast.Name):
        return named_tests.get(test.id, set())
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return {not each for each in _outcomes_for_some_lanes(test.operand, named_tests)}
    if isinstance(test, ast.BoolOp):
        return set().union(*(_outcomes_for_some_lanes(each, named_tests) for each in test.values))
    return {"anywhere": {True}, "everywhere": {False}}.get(_callee(test), set())


class _Kernel:
    def __init__(self, node, record_names, written):
        self.faults, self._written, self._own = [], written, written[node.name]
        self._tests = {}  # names that hold the result of `anywhere` or `everywhere`
        self._names = {
            each.arg: Rows((index, each.arg), 0)
            for index, each in enumerate(node.args.args)
            if each.annotation and ast.unparse(each.annotation) in record_names
        }
        self._block(node.body, 0)

    def _rows(self, node, guards):
        if isinstance(node, ast.Attribute):
            return self._rows(node.value, guards)
        if isinstance(node, ast.Subscript):
            # An index in lanes picks a row for each lane, as in `bodies[contact.ground]`.
            return self._rows(node.slice, guards) or self._rows(node.value, guards)
        if _callee(node) == "only":
            rows = self._rows(node.args[0], guards)
            return rows and rows._replace(guards=guards)
        return self._names.get(getattr(node, "id", None))

    def _bind(self, target, value, guards):
        if isinstance(target, ast.Tuple):
            values = getattr(value, "elts", [None] * len(target.elts))
            for pair in zip(target.elts, values, strict=False):
                self._bind(*pair, guards)
        elif isinstance(target, ast.Name):
            self._names[target.id] = self._rows(value, guards)
            self._tests[target.id] = _outcomes_for_some_lanes(value, self._tests)
        else:
            self._write(target, guards)

    def _write(self, node, guards):
        if rows := self._rows(node, guards) or (_has_variable_index(node) and Rows(None, 0)):
            self._own |= {rows.parameter} - {None}
            if rows.guards < guards:
                self.faults.append(node.lineno)

    def _calls(self, node, guards):
        for call in ast.walk(node):
            for index, name in list(self._written.get(_callee(call), ())):
                by_name = [each.value for each in call.keywords if each.arg == name]
                for argument in call.args[index : index + 1] + by_name:
                    self._write(argument, guards)

    def _block(self, statements, guards):
        for node in statements:
            if isinstance(node, ast.If | ast.While):
                self._calls(node.test, guards)
                outcomes = _outcomes_for_some_lanes(node.test, self._tests)
                self._block(node.body, guards + (True in outcomes))
                self._block(node.orelse, guards + (False in outcomes))
                guards += False in outcomes and isinstance(node.body[-1], _EXITS)
            elif isinstance(node, ast.For):
                self._loop(node, guards)
                self._block(node.body, guards)
            else:
                self._calls(node, guards)
                if isinstance(node, ast.AugAssign) and not isinstance(node.target, ast.Name):
                    self._write(node.target, guards)
                if isinstance(node, ast.AnnAssign) and node.value:
                    self._bind(node.target, node.value, guards)
                for target in getattr(node, "targets", ()):
                    self._bind(target, node.value, guards)

    def _loop(self, node, guards):
        first = node.iter.elts[0] if isinstance(node.iter, ast.Tuple) else None
        self._bind(node.target, first, guards)
        passed = {"abreast": guards, "each_where": math.inf}  # a single row needs no mask
        if _callee(node.iter) in passed:
            for name in getattr(node.target, "elts", [node.target]):
                self._names[name.id] = Rows(None, passed[_callee(node.iter)])
