import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from layered import Lattice, Layered, Subsets, Weighted
from specification import Expected

import clew
from clew.puzzles import Queens

engines = pytest.mark.parametrize("engine", ["python", "compiled"])


@pytest.mark.parametrize("kind", [Layered, Weighted])
@given(st.integers(0, 10**6))
def test_merged_batched_and_depth_first_counts_agree(kind, seed):
    expected = Expected(kind(seed)).count
    for merge in (False, True):
        for engine in ("python", "compiled"):
            search = clew.Search(kind(seed, merge), engine=engine, workers=1)
            assert search.count() == expected
            assert (search.stats.walker == "merged") == merge


@engines
@pytest.mark.parametrize("length", [66, 70, 135, 300])
def test_counts_cross_64_and_128_bits(engine, length):
    assert clew.count(Lattice(length, 2, length // 2), engine=engine) == math.comb(
        length, length // 2
    )


@engines
def test_a_tiny_memory_budget_only_costs_time(engine):
    roomy, tight = (clew.Search(Subsets(12), engine=engine, max_memory=m) for m in (None, 1))
    assert roomy.count() == tight.count() == math.factorial(12)
    assert tight.stats.walker == "merged"
    assert tight.stats.nodes > roomy.stats.nodes


@pytest.mark.parametrize(("workers", "memory"), [(1, None), (3, None), (3, 2_000_000)])
def test_large_levels_are_merged_in_shards(workers, memory, monkeypatch):
    monkeypatch.setattr("clew.engine.walkers.merged_compiled.IN_ORDER", 1 << 18)
    search = clew.Search(Subsets(16), engine="compiled", workers=workers, max_memory=memory)
    assert (search.count(), search.stats.workers) == (math.factorial(16), workers)


def test_a_state_with_very_many_choices():
    assert clew.count(Lattice(1, 100_000, 5), engine="compiled") == 1


def test_states_of_several_wide_words():
    class Wide(Lattice):
        def extend(self, state, digit):
            return state[0] + 1, state[1] + (digit << 60)

    search = clew.Search(Wide(40, 2, 20 << 60), engine="compiled")
    assert (search.count(), search.stats.walker) == (math.comb(40, 20), "merged")


def test_states_that_are_proved_to_be_values_merge_unasked():
    search = clew.Search(Subsets(19, merge=False), timeout=100)
    assert (search.count(), search.stats.walker) == (math.factorial(19), "merged")


def test_merging_is_dropped_where_states_do_not_meet():
    class Hopeful(Queens):
        merge = True

        def extend(self, state, bit):
            row, columns, left, right = state
            return row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1

        def for_verb(self, verb):
            return self

    search = clew.Search(Hopeful(10), engine="python", workers=1)
    assert (search.count(), search.stats.nodes, search.stats.walker) == (724, 35539, "interpreted")


def test_any_hashable_state_merges():
    class Words(Lattice):
        def start(self):
            return frozenset(), 0

        def choices(self, state):
            return "abcde" if state[1] < self.length else ""

        def extend(self, state, letter):
            return state[0] | {letter}, state[1] + 1

        def is_solution(self, state):
            return state[1] == self.length and len(state[0]) == 5

    onto = sum((-1) ** k * math.comb(5, k) * (5 - k) ** 60 for k in range(6))
    assert clew.count(Words(60, 0, 0)) == onto


def test_an_unhashable_state_is_named():
    class Listed(Lattice):
        def start(self):
            return [0, 0]

    with pytest.raises(clew.ProblemError, match="merge = True needs states that are values"):
        clew.count(Listed(3, 2, 1))


@engines
def test_an_exception_has_its_path(engine):
    class Faulty(Lattice):
        def allows(self, state, digit):
            return 1 // ((state[0] - 30) ** 2 + (state[1] + digit - 31) ** 2) < 2

    with pytest.raises(ZeroDivisionError) as caught:
        clew.count(Faulty(40, 2, 20), engine=engine)
    assert caught.value.__notes__ == [f"clew: raised on the path {(1,) * 31}"]


@engines
@pytest.mark.parametrize("limit", [{"timeout": 0.3}, {"max_nodes": 500}, {"max_depth": 3}])
def test_limits_stop_it(engine, limit):
    with pytest.raises(clew.Incomplete) as caught:
        clew.count(Subsets(40), engine=engine, **limit)
    assert (caught.value.limit, caught.value.found) == (*limit, 0)


def test_check_catches_a_false_promise_to_merge():
    class Board(Lattice):
        """Only the board knows the sum."""

        def start(self):
            self.board = [0] * self.length
            return 0

        def choices(self, at):
            return range(2 if at < self.length else 0)

        def extend(self, at, digit):
            self.board[at] = digit
            return at + 1

        def is_solution(self, at):
            return at == self.length and sum(self.board) == self.total

    with pytest.raises(clew.ProblemError, match="merge = True"):
        clew.check(Board(6, 2, 3))


def test_a_trial_is_not_given_up_for_one_parent_with_many_children():
    class Dice(clew.Problem):
        merge, faces = True, (6, 10_000, 6, 6)

        def start(self):
            return 0, 0

        def choices(self, state):
            return range(self.faces[state[0]])

        def extend(self, state, face):
            return state[0] + 1, state[1] + face

        def is_solution(self, state):
            return state[0] == len(self.faces)

    search = clew.Search(Dice(), engine="python", workers=1)
    assert (search.count(), search.stats.walker) == (2_160_000, "merged")
