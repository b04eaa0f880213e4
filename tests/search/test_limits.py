"""A search that is stopped says so, and one that fits its limits is not stopped."""

import itertools
import pickle
import threading
import time
from dataclasses import dataclass

import pytest
from everyday import BitQueens, Digits, ListQueens
from specification import Expected, each_engine

import clew
from clew.puzzles import Queens
from clew.search.preparing import Preparation

pytestmark = pytest.mark.usefixtures("eager_processes")


def stopped(verb, problem, **options):
    with pytest.raises(clew.Incomplete) as caught:
        verb(problem, **options)
    return caught.value


def listed(problem, **options):
    return list(clew.solutions(problem, **options))


@each_engine
@pytest.mark.parametrize("verb", [clew.count, listed])
def test_max_nodes_at_the_boundary(verb, options):
    assert verb(BitQueens(8), max_nodes=2057, **options) == verb(BitQueens(8), workers=1)
    for nodes in 1, 300, 2056:
        stop = stopped(verb, BitQueens(8), max_nodes=nodes, **options)
        assert (stop.limit, stop.stats.nodes) == ("max_nodes", nodes)


@each_engine
def test_rejected_choices_after_the_last_node_are_within_max_nodes(options):
    assert clew.count(ListQueens(6), max_nodes=153, **options) == 4
    assert stopped(clew.count, ListQueens(6), max_nodes=152, **options).limit == "max_nodes"


@each_engine
def test_giving_up_never_looks_like_no_solution(options):
    assert clew.solve(BitQueens(3), **options) is None
    assert stopped(clew.solve, BitQueens(8), max_nodes=5, **options).found is None
    assert stopped(clew.solve, BitQueens(8), max_nodes=113, **options).found is None
    assert clew.solve(BitQueens(8), max_nodes=114, **options) == clew.solve(BitQueens(8))


@each_engine
def test_solutions_before_a_limit_are_delivered(options):
    found, every = [], Expected(BitQueens(8)).solutions
    with pytest.raises(clew.Incomplete) as caught:
        for solution in clew.solutions(BitQueens(8), max_nodes=1000, **options):
            found.append(solution)
    assert found == every[: caught.value.found]
    assert 0 < len(found) < 92


@each_engine
def test_timeout(options):
    stop = stopped(clew.count, BitQueens(30), timeout=0.1, **options)
    assert (stop.limit, stop.found) == ("timeout", stop.stats.solutions)
    assert "0.1 s" in str(stop)


def test_timeout_with_slow_hooks():
    class Slow(Digits):
        def extend(self, state, digit):
            time.sleep(0.01)
            return state + 1

    assert stopped(clew.count, Slow(9), timeout=0.1, workers=1).stats.nodes < 1000


@each_engine
@pytest.mark.parametrize("verb", [clew.count, listed, clew.solve])
def test_max_depth_at_the_boundary(verb, options):
    assert verb(Digits(5, 3), max_depth=5, **options) == verb(Digits(5, 3), workers=1)
    for depth in 0, 4:
        assert stopped(verb, Digits(5, 3), max_depth=depth, **options).limit == "max_depth"
    assert verb(Digits(0), max_depth=0, **options) == verb(Digits(0), workers=1)


@dataclass
class Ring(clew.Problem):
    def start(self):
        return 0

    def choices(self, cell):
        return [1, -1]

    def extend(self, cell, step):
        return (cell + step) % 5

    def is_solution(self, cell):
        return cell == 7


@each_engine
def test_a_cycle_is_named(options):
    stop = stopped(clew.count, Ring(), max_depth=3000, **options)
    assert stop.limit == "max_depth"
    assert "cycle" in str(stop)


def test_a_cycle_with_growing_states_stops_before_memory_runs_out(monkeypatch):
    class Trail(Ring):
        def start(self):
            return ()

        def extend(self, trail, step):
            return (*trail, step)

    monkeypatch.setattr("clew.engine.walkers.interpreted.MAX_STACK_BYTES", 1 << 22)
    stop = stopped(clew.solve, Trail(), workers=1)
    assert stop.limit == "max_depth"
    assert stop.stats.nodes < 20_000


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_depth_100_000(engine):
    assert clew.count(Digits(100_000, 1), engine=engine, workers=2) == 1
    assert clew.solve(Digits(100_000, 1), engine=engine, workers=1) == (0,) * 100_000


@each_engine
def test_the_first_of_a_trillion_solutions_arrive(options):
    search = clew.Search(Digits(12), **options)
    first = list(itertools.islice(search.solutions(), 5))
    assert first == [(0,) * 11 + (digit,) for digit in range(5)]
    assert search.stats.nodes < 100_000


def test_incomplete_survives_pickling():
    stop = pickle.loads(pickle.dumps(stopped(clew.count, Digits(3), max_nodes=20, workers=1)))
    assert (stop.limit, stop.found, str(stop)) == ("max_nodes", 16, "stopped by max_nodes at 20")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("workers", value) for value in (0, -1, 1.5, "2", 10**6)),
        *(("timeout", value) for value in (0, -1, float("nan"), "1")),
        *(("max_nodes", value) for value in (0, 2.5)),
        *(("max_depth", value) for value in (-1, None)),
        ("engine", "fast"),
    ],
)
def test_a_bad_option_is_refused_at_once(name, value):
    with pytest.raises(clew.InputError, match=name):
        clew.solutions(Digits(1), **{name: value})


@each_engine
@pytest.mark.parametrize("name", ["max_nodes", "max_depth", "timeout"])
def test_a_huge_limit_is_no_limit(name, options):
    assert clew.count(BitQueens(8), **{name: 10**30}, **options) == 92


def test_the_timeout_covers_a_slow_for_verb(monkeypatch):
    monkeypatch.setattr("clew.search.preparing.GRACE_SECONDS", 0.01)
    ended = threading.Semaphore(0)

    class Slow(BitQueens):
        def for_verb(self, verb):
            try:
                while True:
                    Preparation.current().check_time()
            finally:
                ended.release()

    stops = [stopped(verb, Slow(4), timeout=0.01) for verb in (clew.count, clew.solve)]
    assert ended.acquire(timeout=10) and ended.acquire(timeout=10)
    assert [(stop.limit, stop.found) for stop in stops] == [("timeout", 0), ("timeout", None)]
    assert clew.count(Queens(4), timeout=30) == 2  # whose for_verb is quick


def test_a_mistyped_option_is_named():
    with pytest.raises(TypeError, match=r"no option 'max_node'.*max_nodes"):
        clew.count(BitQueens(4), max_node=5)


def test_the_timeout_is_noticed_where_nodes_turn_slow():
    class Sieve(clew.Problem):
        """Cheap nodes lengthen the strides, and then each node rejects a long list."""

        def start(self):
            return ()

        def choices(self, path):
            return range([2, 20_000, 50_000 * (path[:1] == (1,))][len(path)])

        def allows(self, path, choice):
            return len(path) < 2

        def extend(self, path, choice):
            return (*path, choice)

        def is_solution(self, path):
            return False

    stop = stopped(clew.count, Sieve(), timeout=0.3, engine="python", workers=1)
    assert stop.stats.tests < 40_000_000
