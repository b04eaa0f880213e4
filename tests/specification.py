"""The walk that defines every answer, with counters. It is the oracle for all the walkers."""

import copy

import pytest

from clew.problem import defines

each_engine = pytest.mark.parametrize(
    "options",
    [{"engine": e, "workers": w} for e in ("python", "compiled") for w in (1, 3)],
    ids=lambda options: "{engine}-{workers}".format(**options),
)


class Expected:
    def __init__(self, problem):
        self.nodes = self.tests = self.count = 0
        problem = copy.deepcopy(problem)
        self.solutions = list(self.walk(problem, problem.start(), (), 1))
        self.totals = self.count, self.nodes, self.tests
        self.can_list = not defines(problem, "weight")

    def walk(self, p, state, path, weight):
        self.nodes += 1
        if p.is_solution(state):
            self.count += weight
            yield p.solution(path)
            if p.stop_at_solutions:
                return
        for choice in list(p.choices(state)):
            self.tests += 1
            if p.allows(state, choice):
                below = weight * p.weight(state, choice)
                yield from self.walk(p, p.extend(state, choice), (*path, choice), below)
                p.retract(state, choice)


def totals(stats):
    return stats.solutions, stats.nodes, stats.tests
