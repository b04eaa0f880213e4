"""On random trees, every walker, slice size and executor gives the specification's answers."""

import copy
from dataclasses import dataclass

import pytest
from everyday import BitQueens, BoardQueens, ListQueens
from hypothesis import given, settings
from hypothesis import strategies as st
from specification import Expected, each_engine, totals

import clew
from clew.engine.build import Build
from clew.engine.task import UNLIMITED, Orders, Outcome
from clew.engine.walkers.batched import Batched
from clew.engine.walkers.compiled import Compiled
from clew.engine.walkers.interpreted import Interpreter

PLACES, WIDTH = 8, 4


@dataclass
class Tree(clew.Problem):
    """Walks through a random graph. Only its tables vary, so each class compiles about once."""

    exits: list  # for each place, a mask of the exits that are open
    leads: list  # for each place and exit, the next place
    gates: list  # likewise, 0 for a choice to reject, or else its weight
    goals: list  # for each place, the depth from which it is a solution
    depth: list  # of the tree

    def start(self):
        return 0, 0

    def open(self, state):
        return self.exits[state[1]] if state[0] < self.depth[0] else 0

    def choices(self, state):
        return clew.bits(self.open(state))

    def edge(self, state, choice):
        return state[1] * WIDTH + (choice - (choice >> 2) - 2 * (choice >> 3)) % WIDTH

    def extend(self, state, choice):
        return state[0] + 1, self.leads[self.edge(state, choice)]

    def is_solution(self, state):
        return state[0] >= self.goals[state[1]]


class Pruned(Tree):
    def allows(self, state, choice):
        return self.gates[self.edge(state, choice)] > 0


class Ranged(Pruned):
    def choices(self, state):
        return range(self.open(state) % 5)


class Listed(Pruned):
    def choices(self, state):
        return [choice for choice in (8, 1, 4, 2) if self.open(state) & choice]


class Generated(Tree):
    def choices(self, state):
        for choice in range(WIDTH):
            if self.open(state) >> choice & 1:
                yield -choice


class Weighed(Tree):
    def weight(self, state, choice):
        return self.gates[self.edge(state, choice)]


class InPlace(Ranged):
    """Where it may go depends on how often it has been there."""

    def __init__(self, *tables):
        super().__init__(*tables)
        self.visits = [0] * PLACES
        self.trail = [0]

    def open(self, state):
        return super().open(state) + self.visits[self.trail[-1]] * (state[0] < self.depth[0])

    def extend(self, state, choice):
        state = super().extend(state, choice)
        self.visits[state[1]] += 1
        self.trail.append(state[1])
        return state

    def retract(self, state, choice):
        self.visits[self.trail.pop()] -= 1

    def solution(self, path):
        return path, tuple(self.trail)


VALUE_KINDS = [Tree, Pruned, Ranged, Listed, Generated, Weighed]
KINDS = [*VALUE_KINDS, InPlace]


def table(size, *values):
    return st.randoms(use_true_random=True).map(lambda random: random.choices(values, k=size))


def trees(kind):
    return st.builds(
        kind,
        table(PLACES, *range(16), 9, 14, 14),
        table(PLACES * WIDTH, *range(PLACES)),
        table(PLACES * WIDTH, 0, 1, 1, 2, 3),
        table(PLACES, 0, 2, 3, 4, 5, 5, 6, 6, 9, 9),
        table(1, 0, 1, 4, 5, 6, 6, 6),
    )


slices = st.sampled_from([1, 2, 7, 50, UNLIMITED])
cuts = st.lists(st.none() | st.integers(0, 6), min_size=1, max_size=4)


def shared_out(walkers, keep, nodes, cuts):
    """Search in slices, taking turns, and splitting what is left at each of `cuts` in turn."""
    total, tasks, turn = Outcome(""), [None], 0
    while tasks:
        turn += 1
        outcome = walkers[turn % len(walkers)].work(tasks.pop(), Orders(keep, nodes))
        assert outcome.error is None
        assert outcome.nodes <= nodes
        total.add_later(outcome)
        if outcome.rest:
            cut = cuts[turn % len(cuts)]
            tasks += [outcome.rest] if cut is None else reversed(outcome.rest.split(cut))
    return total


def assert_matches(problem, walkers, nodes, cuts, keep=0):
    expected = Expected(problem)
    keep *= expected.can_list
    found = shared_out(walkers, keep, nodes, cuts)
    assert (found.count, found.nodes, found.tests) == expected.totals
    assert found.solutions == (expected.solutions if keep else [])


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=10)
@given(st.data(), slices, cuts, st.sampled_from([0, 1, 3, UNLIMITED]))
def test_depth_first_walkers_alone_and_in_turn(kind, data, nodes, cuts, keep):
    problem = data.draw(trees(kind))
    build = Build(lent := copy.deepcopy(problem), lanes=False)
    walkers = Interpreter(lent, build.space), Compiled(build)
    for team in walkers[:1], walkers[1:], walkers:
        assert_matches(problem, team, nodes, cuts, keep)
    assert (walkers[1].faults, build.fallback_reason) == (0, None)


@pytest.mark.parametrize(
    ("kind", "simd"),
    [
        (Pruned, "avx512"),
        (Ranged, "avx2"),
        (Weighed, "avx2"),
        (Weighed, "avx512"),
        (Ranged, "none"),
    ],
)
@settings(max_examples=6)
@given(st.data(), slices, cuts)
def test_batched_walker(kind, simd, data, nodes, cuts):
    problem = data.draw(trees(kind))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLEW_SIMD", simd)
        walker = Batched(Build(problem, lanes=True))
        assert walker.lane_codes
        for size in {nodes, UNLIMITED}:
            assert_matches(problem, [walker], size, cuts)


@pytest.mark.parametrize("simd", ["avx512", "avx2", "none"])
def test_lanes_on_a_tree_that_fills_them(simd, monkeypatch):
    monkeypatch.setenv("CLEW_SIMD", simd)
    monkeypatch.setattr("clew.search.verbs.counting.WORTH_A_TRIAL", 1e9)  # on a busy machine
    search = clew.Search(BitQueens(10), engine="compiled")
    assert search.count() == 724
    assert (search.stats.walker, search.stats.nodes) == ("batched", 35539)


def assert_verbs_match(problem, **options):
    expected, search = Expected(problem), clew.Search(problem, **options)
    assert search.count() == expected.count
    assert totals(search.stats) == expected.totals
    if expected.can_list:
        assert search.solve() == next(iter(expected.solutions), None)
        assert list(search.solutions()) == expected.solutions
        assert totals(search.stats) == expected.totals


@each_engine
@settings(max_examples=6)
@given(st.sampled_from(KINDS).flatmap(trees))
def test_verbs(options, problem):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("clew.search.scheduling.tiering.PROCESS_SECONDS", -1)
        assert_verbs_match(problem, **options)


@each_engine
@pytest.mark.parametrize(
    "problem", [BitQueens(8), BoardQueens(6), ListQueens(6)], ids=lambda p: type(p).__name__
)
def test_queens_in_each_style(problem, options, eager_processes):
    assert_verbs_match(problem, **options)
