"""Merged counts whose levels are many and small, which the kernel passes without returning."""

from dataclasses import dataclass

import pytest

import clew
from clew.engine import native


@dataclass
class Chain(clew.Problem):
    """One state a level. Three of the steps can be taken in two ways."""

    length: int
    merge = True

    def start(self):
        return 0

    def choices(self, at):
        return range(2 if at % (self.length // 3) == 5 else 1)

    def extend(self, at, way):
        return at + 1

    def is_solution(self, at):
        return at == self.length


@dataclass
class Corridor(clew.Problem):
    """Weighted walks with ways out along the wall, and one level as wide as `bulge`."""

    length: int
    width: int
    bulge: int
    merge = True

    def start(self):
        return 0, 0

    def choices(self, state):
        if state[0] == 300 and state[1] == 0:
            return range(self.bulge)
        return range(2 if state[0] < self.length else 0)

    def extend(self, state, step):
        across = state[1] + step
        return state[0] + 1, across if state[0] == 300 else across % self.width

    def weight(self, state, step):
        return 1 + step % 3

    def is_solution(self, state):
        return state[0] % 7 == 0 and state[1] == self.width - 1


def test_a_long_chain_takes_few_calls(monkeypatch):
    calls, call = [], native.Kernel.__call__
    monkeypatch.setattr(native.Kernel, "__call__", lambda *args: calls.append(1) or call(*args))
    search = clew.Search(Chain(900_000), engine="compiled", max_depth=900_000)
    assert (search.count(), search.stats.walker, search.stats.nodes) == (8, "merged", 900_004)
    assert len(calls) < 300


@pytest.mark.parametrize(("width", "bulge"), [(2, 2), (5, 2000), (5, 20_000), (40, 2)])
def test_the_count_and_the_statistics_are_those_of_the_interpreter(width, bulge):
    def counted(engine):
        search = clew.Search(Corridor(600, width, bulge), engine=engine, workers=1)
        return search.count(), search.stats.nodes, search.stats.tests, search.stats.walker

    assert counted("compiled") == counted("python")


def test_max_depth_is_exact():
    assert clew.count(Chain(3000), engine="compiled", max_depth=3000) == 8
    with pytest.raises(clew.Incomplete, match="max_depth"):
        clew.count(Chain(3000), engine="compiled", max_depth=2999)


def test_sampling_remembers_the_states_of_every_level():
    class Forks(Chain):
        def choices(self, at):
            return range(2)

    compiled, python = (clew.sample(Forks(3000), 2, 1, engine=e) for e in ("compiled", "python"))
    assert compiled == python
