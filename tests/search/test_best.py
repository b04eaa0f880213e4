import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from layered import Bounded, Lattice, Layered, Priced
from specification import Expected, each_engine

import clew

engines = pytest.mark.parametrize("engine", ["python", "compiled"])


def brute_force(problem):
    def cost(path):
        state = problem.start()
        for choice in path:
            state = problem.extend(state, choice)
        return problem.cost(state)

    path = min(Expected(problem).solutions, key=cost, default=None)
    return None if path is None else (path, cost(path))


class Distance(Lattice):
    """Words whose weighted digit sum is nearest a total; very many tie."""

    merge = False

    def extend(self, state, digit):
        return state[0] + 1, state[1] + digit * (state[0] % 5 + 1) * 2

    def is_solution(self, state):
        return state[0] == self.length

    def cost(self, state):
        return abs(state[1] - self.total)


@pytest.mark.parametrize("kind", [Priced, Bounded])
@given(st.integers(0, 10**6))
def test_best_matches_brute_force(kind, seed):
    expected = brute_force(kind(seed))
    for engine, workers in ("python", 1), ("compiled", 1), ("compiled", 4):
        assert clew.best(kind(seed), engine=engine, workers=workers) == expected


@each_engine
def test_ties_go_to_the_first_whatever_the_workers(options, eager_processes, monkeypatch):
    monkeypatch.setattr("clew.search.verbs.optimizing.SLICE_SECONDS", 0)
    problem = Distance(9, 3, 71)
    assert clew.best(problem, **options) == brute_force(problem)


@engines
def test_it_stops_once_the_roots_bound_is_met(engine):
    class Floored(Distance):
        def bound(self, state):
            return 0

    search = clew.Search(Floored(60, 2, 12), engine=engine, workers=1)
    assert search.best().cost == 0
    assert search.stats.nodes < 1000


@engines
def test_a_limit_carries_the_best_so_far_as_unproved(engine):
    with pytest.raises(clew.Incomplete) as caught:
        clew.best(Distance(60, 2, 1001), engine=engine, max_nodes=5000)
    assert not caught.value.found.proved
    assert len(caught.value.found.solution) == 60
    assert clew.best(Distance(3, 2, 1)).proved


class Boastful(Distance):
    def bound(self, state):
        return 5


@engines
def test_a_bound_above_a_real_cost_is_an_error(engine):
    with pytest.raises(clew.ProblemError, match=r"bound gave 5, above a solution that costs \d"):
        clew.best(Boastful(4, 2, 4), engine=engine)


def test_check_finds_a_bad_bound_that_pruning_would_hide():
    class Hiding(Distance):
        def bound(self, state):
            return 99 if state == (1, 2) else 0

    assert clew.best(Hiding(4, 2, 3)).cost == 1
    with pytest.raises(clew.ProblemError, match="bound gave 99"):
        clew.check(Hiding(4, 2, 3))


@pytest.mark.parametrize("scale", [0.5, 1 << 70])
def test_costs_may_be_floats_or_huge(scale, eager_compiling):
    class Scaled(Distance):
        def cost(self, state):
            return super().cost(state) * scale

    assert clew.best(Scaled(8, 2, 13)) == brute_force(Scaled(8, 2, 13))


def test_best_needs_a_cost(cli):
    with pytest.raises(clew.InputError, match="has no cost"):
        clew.best(Layered(1))
    assert cli("best queens 4").status == 2


def test_the_command_line(cli):
    status, out, _ = cli("best --json", f"{__file__}:Distance", 4, 2, 5)
    assert (status, json.loads(out)["cost"]) == (0, 1)
    status, out, _ = cli("best --max-nodes 99", f"{__file__}:Distance", 30, 2, 501)
    assert status == 3
    assert "not proved" in out


class Wander(clew.Problem):
    """A random directed graph with cycles, whose vertices may be spread far apart."""

    revisit = False

    def __init__(self, seed, size=40, spread=1):
        generator = random.Random(seed)
        self.size, self.spread = size, spread
        self.to = [generator.randrange(size) for _ in range(2 * size)] + [0, size - 1]

    def start(self):
        return 0

    def choices(self, vertex):
        return 0, 1

    def extend(self, vertex, way):
        return self.to[2 * (vertex // self.spread) + way] * self.spread

    def is_solution(self, vertex):
        return vertex == (self.size - 1) * self.spread


def first_path(problem, shortest):
    seen, waiting = set(), [(problem.start(), ())]
    while waiting:
        vertex, path = waiting.pop(0)
        if problem.is_solution(vertex):
            return path
        if vertex not in seen:
            seen.add(vertex)
            more = [(problem.extend(vertex, way), (*path, way)) for way in (0, 1)]
            waiting = waiting + more if shortest else more + waiting
    return None


@pytest.mark.parametrize("spread", [1, -(1 << 40)])
@given(st.integers(0, 10**6))
def test_no_state_is_entered_twice(spread, seed):
    problem = Wander(seed, spread=spread)
    shortest = first_path(problem, shortest=True)
    for engine in ("python", "compiled"):
        assert clew.solve(problem, engine=engine) == first_path(problem, shortest=False)
        assert clew.best(problem, engine=engine) == (shortest and (shortest, len(shortest)))


def test_the_table_of_visited_states_grows():
    class Line(Wander):
        def extend(self, vertex, way):
            return vertex + (way * 2 - 1) * self.spread if vertex else self.spread

    assert clew.best(Line(0, 100_000, -7), engine="compiled").cost == 99_999


def test_best_by_cost_without_revisiting():
    class Highest(Wander):
        def is_solution(self, vertex):
            return vertex >= 30

        def cost(self, vertex):
            return -vertex

    problem, reached, waiting = Highest(3), set(), [0]
    for vertex in waiting:
        if vertex not in reached:
            reached.add(vertex)
            waiting += [] if vertex >= 30 else [problem.extend(vertex, way) for way in (0, 1)]
    assert clew.best(problem).cost == -max(reached) <= -30


@pytest.mark.parametrize("verb", [clew.count, clew.solutions, clew.sample, clew.estimate])
def test_counting_verbs_refuse_revisit_false(verb):
    with pytest.raises(clew.InputError, match="revisit = False"):
        verb(Wander(1))


class Hops(clew.Problem):
    """Its states lie on both sides of 0, where the compiled walker marks them in two ways."""

    revisit = False

    def start(self):
        return 1

    def choices(self, state):
        return range(4)

    def extend(self, state, choice):
        return (state * (choice + 2) + choice) % 2003 - 1000

    def is_solution(self, state):
        return state == 777


def test_breadth_first_keeps_its_order_among_small_and_other_states():
    assert clew.best(Hops(), engine="compiled") == clew.best(Hops(), engine="python") is not None


def test_a_cost_with_other_parameters_is_named():
    class Words(clew.Sequences):
        def cost(self):
            return 0

    with pytest.raises(clew.InputError, match=r"other parameters .* cost\(self, state\)"):
        clew.best(Words("ab", 2))
