"""Runs the batched kernel by itself, so that a fault in one lane hides no answer from another."""

from differential import dispatcher

import clew
from clew.compiler.heap import Format
from clew.engine.abi import ROW, Status
from clew.engine.build import Build
from clew.engine.kernels.batched import Control
from clew.engine.native import Array
from clew.engine.walkers.batched import LEVELS

INPUTS = 24


class Agreements(clew.Problem):
    """Below the node `(case, mask, 0)`, a solution for each input in the mask on which the
    compiled function gives what Python gave."""

    def __init__(self, functions, inputs, format):
        self.call, self.inputs = dispatcher(functions), inputs
        results = [[attempt(function, *pair) for pair in inputs] for function in functions]
        self.expected = [[r if r and format.holds([r]) else 0 for r in row] for row in results]
        self.agreeing = [
            sum((result == kept) << at for at, (result, kept) in enumerate(zip(*rows, strict=True)))
            for rows in zip(results, self.expected, strict=True)
        ]

    def start(self):
        return 0, 0, 0

    def allows(self, state, at):
        return state[1] >> at & 1

    def extend(self, state, at):
        return state[0], 0, at + 1

    def is_solution(self, state):
        case, _, after = state
        return after and self.call(case, *self.inputs[after - 1]) == self.expected[case][after - 1]


class Bits(Agreements):
    def choices(self, state):
        return clew.bits(state[1])

    def allows(self, state, bit):
        return True

    def extend(self, state, bit):
        return state[0], 0, bit.bit_length()


class Range(Agreements):
    def choices(self, state):
        return range(state[1].bit_length())


class Menu(Agreements):
    def choices(self, state):
        return range(INPUTS)


class All(Agreements):
    def choices(self, state):
        return (at for at in range(state[1].bit_length()))


FORMS = {"bits": Bits, "range": Range, "menu": Menu, "all": All}


def attempt(function, a, b):
    try:
        return function(a, b)
    except Exception:
        return None


def lane_code(problem, format):
    """The batched kernel with words of that format, or None if the hooks' numbers do not fit."""
    build = Build(problem, lanes=True)
    assert FORMS[build.program.lane_form] is type(problem) and build.program.lanes
    source = Format(64) if format.bits < 64 else format
    return next((code for code in build.batched(source) if code.format == format), None)


def compare_lanes(problem, code):
    """Assert that the kernel faults or is right. Return how many answers it gave."""
    _, word_bytes, rows, _ = code.module.layout
    control, seeds, sizes = Control(), Array(1 << 12), Array(LEVELS)
    heap, levels = Array(len(code.heap) // 8), Array(8 * rows * ROW * word_bytes // 8)
    heap.bytes[: len(code.heap)] = code.heap

    def answered(masks):
        """Whether the kernel got through some pairs of a case and a mask of its inputs."""
        nodes = code.module.source.pack([word for pair in masks for word in (*pair, 0)])
        seeds.bytes[: len(nodes)] = nodes
        control.seeds, control.budget, control.max_depth = len(masks), 10**6, 4
        if code.run(control, heap, seeds, levels, sizes) != Status.DONE:
            return False
        assert not any(mask & ~problem.agreeing[case] for case, mask in masks), f"no fault {masks}"
        assert control.low == sum(mask.bit_count() for _, mask in masks), masks
        return True

    cases = range(len(problem.agreeing))
    passing = [(c, 1 << at) for c in cases for at in range(INPUTS) if answered([(c, 1 << at)])]
    whole = [(case, sum(bit for c, bit in passing if c == case)) for case in cases]
    mixed = sorted(passing, key=lambda pair: pair[1])
    assert all(map(answered, (passing, mixed, whole))), "lanes disturb each other"
    return len(passing)
