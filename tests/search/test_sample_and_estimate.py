import json
import math
import random
import time
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from layered import Lattice, Layered, Weighted
from specification import Expected, each_engine

import clew
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Trusted
from clew.puzzles import Queens


class Lopsided(Lattice):
    """A word may end at its first 1, so a random descent would favor the short ones."""

    def is_solution(self, state):
        return state[1] == 1 or state[0] == self.length


@pytest.mark.parametrize("merge", [False, True])
def test_samples_are_uniform_on_a_lopsided_tree(merge):
    problem = Lopsided(20, 2, 0)
    problem.merge = merge
    seen = Counter(clew.sample(problem, 4200, seed=7))
    assert len(seen) == 21
    chi_squared = sum((count - 200) ** 2 / 200 for count in seen.values())
    assert 5.9 < chi_squared < 45.3  # the 0.1% tails for 20 degrees of freedom


@given(st.integers(0, 10**6))
def test_a_seed_picks_the_same_solutions_on_every_walker(seed):
    everything, generator = Expected(Layered(seed)).solutions, random.Random(seed)
    expected = [everything[generator.randrange(len(everything))] for _ in everything[:1] * 9]
    for merge in (False, True):
        for engine in ("python", "compiled"):
            assert clew.sample(Layered(seed, merge), 9, seed, engine=engine) == expected


@each_engine
def test_samples_come_from_the_right_slices(options, eager_processes, monkeypatch):
    monkeypatch.setattr("clew.search.executors.local.Executor.slice_seconds", 0)
    monkeypatch.setattr("clew.search.executors.local.Inline.slice_seconds", 0)
    monkeypatch.setattr("clew.engine.task.STRIDE_SECONDS", 1e-4)
    monkeypatch.setattr("clew.search.verbs.sampling.MAX_SLICES", 4)
    everything, generator = Expected(Queens(9)).solutions, random.Random(1)
    expected = [everything[generator.randrange(352)] for _ in range(200)]
    assert clew.sample(Queens(9), 200, 1, **options) == expected


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_sampling_from_more_than_10_to_the_30(engine):
    words = clew.sample(Lattice(110, 2, 55), 20, seed=1, engine=engine)
    assert math.comb(110, 55) > 10**30
    assert {sum(word) for word in words} == {55}
    assert len(set(words)) == 20


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_sampling_with_no_room_to_remember(engine):
    problem = Lattice(14, 2, 7)
    assert clew.sample(problem, 3, 1, engine=engine, max_memory=1) == clew.sample(problem, 3, 1)


def test_a_seed_may_be_numpys():
    assert clew.sample(Queens(6), 5, np.int64(3)) == clew.sample(Queens(6), 5, 3)


def test_a_stopped_sample_has_found_nothing():
    with pytest.raises(clew.Incomplete) as stop:
        clew.sample(Queens(8), max_nodes=10)
    assert stop.value.found is None


def test_samples_are_fresh_without_a_seed():
    assert clew.sample(Lattice(80, 2, 40)) != clew.sample(Lattice(80, 2, 40))


def test_sampling_nothing_or_the_empty_solution(cli):
    assert clew.sample(Queens(3), 5) == []
    assert clew.sample(Lattice(0, 2, 0), 2) == clew.sample(Queens(0), 2) == [(), ()]
    assert cli("sample queens 3").status == 1
    assert len(cli("sample queens 6 -k 3 --json").out.splitlines()) == 3


def test_a_small_search_is_estimated_exactly():
    expected, guess = Expected(Weighted(5)), clew.estimate(Weighted(5))
    assert (guess.nodes, guess.solutions) == ((expected.nodes,) * 3, (expected.count,) * 3)


def test_the_seconds_leave_out_a_first_compile(monkeypatch):
    monkeypatch.setattr("clew.search.verbs.estimating.TRIAL_SECONDS", 0.05)
    waits = [0.3]

    def work(self, task, orders, real=Interpreter.work):
        time.sleep(waits.pop() if waits else 0)
        return real(self, task, orders)

    class Kernel(Lattice, Trusted):
        runs, merge = "threaded", False

    monkeypatch.setattr(Interpreter, "work", work)
    assert clew.estimate(Kernel(2, 2, 1)).seconds.value < 0.3
    assert not waits


def test_estimates_cover_the_truth_and_keep_to_their_seed(monkeypatch):
    class Plain(Lattice):
        merge = False

    monkeypatch.setattr("clew.search.verbs.estimating.TESTS", 60_000)
    monkeypatch.setattr("clew.search.verbs.estimating.TRIAL_SECONDS", 0.02)
    problem, truth = Plain(40, 2, 20), math.comb(40, 20)
    guesses = [clew.estimate(problem, seed, engine="python", workers=1) for seed in [0, *range(20)]]
    assert guesses[0].solutions == guesses[1].solutions
    assert sum(truth / 4 < g.solutions.low < truth < g.solutions.high for g in guesses[1:]) >= 18
    assert {guess.nodes for guess in guesses} == {((1 << 41) - 1,) * 3}
    assert all(1e4 < g.seconds.low < g.seconds.value < g.seconds.high for g in guesses)


def test_meeting_no_solution_does_not_claim_that_there_is_none():
    class Needle(Lattice):
        merge = False

    solutions = clew.estimate(Needle(2000, 2, 0), seed=1, engine="python").solutions
    assert solutions.value == solutions.low == 0 < solutions.high


def test_estimate_on_the_command_line(cli):
    assert cli("estimate queens 6").out.splitlines()[1] == "solutions 4"
    assert json.loads(cli("estimate queens 6 --json").out)["solutions"]["value"] == 4


def test_a_sample_says_when_its_count_is_hopeless(monkeypatch):
    monkeypatch.setattr("clew.search.verbs.sampling.PATIENCE_SECONDS", -1)
    assert len(clew.sample(clew.Sequences("ab", 3), engine="python")) == 1
    with (
        pytest.warns(clew.SlowSearchWarning, match="has to count all the solutions first"),
        pytest.raises(clew.Incomplete),
    ):
        clew.sample(clew.Sequences("ab", 60), engine="python", workers=1, max_nodes=5000)
