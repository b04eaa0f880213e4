"""Runs functions of two numbers as compiled hooks, and compares them with plain Python."""

import copy
import itertools
import textwrap
from contextlib import contextmanager
from dataclasses import replace

import pytest

import clew
from clew.engine import build
from clew.engine.walkers import compiled
from clew.engine.walkers.interpreted import Interpreter

RAISED = -987_654
SMALL = list(itertools.product((-7, -1, 0, 1, 2, 3, 6), (-2, 0, 1, 2, 5)))


@contextmanager
def watched(formats=None):
    """Note the paths where compiled code hands over, and let the interpreter take only one node."""
    takeovers, work = [], Interpreter.work

    def one_node(self, task, orders):
        if task:
            takeovers.append((*task.path, *task.pending.get(len(task.path), [])[:1]))
        return work(self, task, replace(orders, nodes=min(orders.nodes, 1)))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Interpreter, "work", one_node)
        patch.setattr(compiled, "PATIENCE", 10**9)
        if formats:
            patch.setattr(build, "FORMATS", formats)
        yield takeovers


def walk(p, state, path=()):
    """The specification."""
    if p.is_solution(state):
        yield p.solution(path)
        return
    for choice in list(p.choices(state)):
        if p.allows(state, choice):
            yield from walk(p, p.extend(state, choice), (*path, choice))
            p.retract(state, choice)


def answers(problem):
    """As text, which tells True from 1 and a list from a tuple."""
    private = copy.deepcopy(problem)
    return [repr(solution) for solution in walk(private, private.start())]


def compare(problem, formats=None):
    """Assert that the compiled answers are Python's. Return where the interpreter helped."""
    expected = answers(problem)
    with watched(formats) as takeovers:
        found = [repr(s) for s in clew.solutions(problem, engine="compiled", workers=1)]
    for one, other in zip(found, expected, strict=False):
        assert one == other, f"compiled {one}, but Python {other}"
    assert len(found) == len(expected)
    return takeovers


def assert_compiles(problem):
    assert answers(problem), "a problem without solutions shows little"
    assert not compare(problem), "the interpreter had to take over"


def dispatcher(functions):
    """One function `(case, a, b)` that calls any of several, so that one compile serves all."""
    branches = "".join(f"\n    if case == {n}: return f{n}(a, b)" for n in range(len(functions)))
    scope = {f"f{n}": function for n, function in enumerate(functions)}
    exec(f"def call(case, a, b):{branches}\n    raise IndexError", scope)
    return scope["call"]


def iter_once(item):
    """A generator, so that only one kind of kernel is compiled."""
    yield item


class Calls(clew.Problem):
    """Each solution is a function's number, the place of its input, and what it returned."""

    def __init__(self, functions, inputs):
        self.call, self.cases, self.inputs = dispatcher(functions), len(functions), list(inputs)

    def start(self):
        return 0, 0, 0

    def choices(self, state):
        depth, case, at = state
        if depth < 2:
            return range(len(self.inputs) if depth else self.cases)
        return iter_once(self.result(case, *self.inputs[at]))

    def result(self, case, a, b):
        try:
            return self.call(case, a, b) + 0
        except Exception:
            return RAISED

    def extend(self, state, choice):
        depth, case, at = state
        return depth + 1, choice if depth == 0 else case, choice if depth == 1 else at

    def is_solution(self, state):
        return state[0] == 3


def assert_calls_compile(functions, inputs=SMALL):
    """The interpreter may take over where Python raises, and nowhere else."""
    problem = Calls(functions, inputs)
    for case, at, *_ in compare(problem):
        assert problem.result(case, *problem.inputs[at]) == RAISED, f"interpreted {case, at}"


def function_of(source, scope=None):
    """A function of `a` and `b`, from an expression or from statements that return."""
    body = textwrap.dedent(source) if "return" in source else f"return {source}"
    scope = dict(scope or {})
    exec(f"def f(a, b):\n{textwrap.indent(body, '    ')}", scope)
    return scope["f"]


def digest(items):
    """One number for a sequence of them, in order."""
    total = 1
    for item in items:
        total = (total * 31 + item) % 1_000_003
    return total
