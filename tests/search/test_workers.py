"""Answers and errors are the same from every thread and process."""

import itertools
import multiprocessing
import os
import sys
import threading
import traceback
import warnings
from dataclasses import dataclass

import pytest
from everyday import QUEENS, BitQueens, Digits, ListQueens
from specification import Expected, each_engine, totals
from styles import Style, maker, walk

import clew
from clew.engine.data.workspace import Workspace
from clew.engine.task import Orders
from clew.engine.walkers.interpreted import Interpreter
from clew.search.executors.processes import Processes

pytestmark = pytest.mark.usefixtures("eager_processes")


@pytest.fixture(autouse=True)
def nothing_is_left_running():
    yield
    assert not multiprocessing.active_children()
    for thread in threading.enumerate():
        if thread.name.startswith("clew"):
            thread.join(30)
            assert not thread.is_alive()


@pytest.fixture(params=["forked", "spawned"])
def either_kind_of_process(request, monkeypatch):
    if request.param == "forked" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr("clew.search.executors.processes.FORK", request.param == "forked")


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_order_does_not_depend_on_workers(engine):
    expected = Expected(BitQueens(10)).solutions
    assert len(expected) == 724
    for workers in 2, 8:
        assert list(clew.solutions(BitQueens(10), engine=engine, workers=workers)) == expected


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_far_more_workers_than_tasks(engine):
    assert clew.count(BitQueens(6), engine=engine, workers=20) == 4


@each_engine
def test_searches_in_one_process_are_independent(options):
    sizes = 7, 6, 8
    assert [clew.count(BitQueens(n), **options) for n in sizes] == [QUEENS[n] for n in sizes]
    rows = list(itertools.zip_longest(*(clew.solutions(BitQueens(n), **options) for n in sizes)))
    assert [len(set(column) - {None}) for column in zip(*rows, strict=True)] == [40, 4, 92]


@dataclass
class Comb(clew.Problem):
    """A long spine with dead ends for teeth, and all the solutions in a bush at its end."""

    spine: int
    bush: int

    def start(self):
        return 0

    def choices(self, depth):
        return range(0 if depth < 0 else 3)

    def extend(self, depth, choice):
        return depth + 1 if depth >= self.spine or choice == 1 else -1

    def is_solution(self, depth):
        return depth == self.spine + self.bush


@pytest.mark.parametrize(("engine", "bush"), [("python", 10), ("compiled", 14)])
def test_a_lopsided_tree_is_shared(engine, bush):
    search = clew.Search(Comb(200, bush), engine=engine, workers=3)
    assert search.count() == 3**bush
    assert search.stats.nodes == 3 * 200 + (3 ** (bush + 1) - 1) // 2
    assert search.stats.workers > 1


@dataclass
class Faulty(Digits):
    """The named hook divides by zero at the path (2, 1, 0), or just below it."""

    hook: str = ""

    def __post_init__(self):
        self.in_choices, self.in_allows = self.hook == "choices", self.hook == "allows"
        self.in_extend, self.in_is_solution = self.hook == "extend", self.hook == "is_solution"
        self.hook = 0

    def trip(self, armed, number):
        return 1 // (number - 1210 if armed else 1)

    def start(self):
        return 1

    def choices(self, number):
        self.trip(self.in_choices, number)
        return range(self.base)

    def allows(self, number, digit):
        return self.trip(self.in_allows, 10 * number + digit) < 2

    def extend(self, number, digit):
        self.trip(self.in_extend, 10 * number + digit)
        return 10 * number + digit

    def is_solution(self, number):
        self.trip(self.in_is_solution, number)
        return number >= 10**self.length


def assert_arrives(hook, path, verb, *args):
    with pytest.raises(ZeroDivisionError) as caught:
        verb(*args)
    assert hook in [frame.name for frame in traceback.extract_tb(caught.value.__traceback__)]
    assert caught.value.__notes__ == [f"clew: raised on the path {path}"]


@each_engine
@pytest.mark.parametrize("hook", ["choices", "allows", "extend", "is_solution"])
def test_an_exception_arrives_with_its_traceback_and_path(hook, options):
    search, found = clew.Search(Faulty(5, 3, hook), **options), []
    assert_arrives(hook, (2, 1, 0), search.count)
    assert_arrives(hook, (2, 1, 0), found.extend, search.solutions())
    assert found == [p for p in itertools.product(range(3), repeat=5) if p < (2, 1, 0)]
    assert search.solve() == (0,) * 5  # which comes before the error


@each_engine
def test_an_exception_in_the_other_hooks(options):
    class BadStart(Digits):
        def start(self):
            return 1 // 0

    class BadSolution(Digits):
        def solution(self, path):
            return 1 // (path != (2, 1))

    class BadRetract(Digits):
        def __init__(self):
            self.length, self.base, self.last = 2, 3, [0]

        def retract(self, state, digit):
            self.last[0] = 1 // (digit - 2 + 3 * state)

    assert_arrives("start", (), clew.Search(BadStart(2), **options).count)
    assert_arrives("solution", (2, 1), list, clew.solutions(BadSolution(2, 3), **options))
    assert_arrives("retract", (2,), clew.Search(BadRetract(), **options).count)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("kind", [StopIteration, SystemExit, type("Local", (Exception,), {})])
def test_awkward_exceptions_are_not_lost(kind, workers):
    class Raises(Faulty):
        def trip(self, armed, number):
            if number == 1210:
                raise kind
            return 0

    with pytest.raises((kind, RuntimeError)) as caught:
        clew.count(Raises(8, 3), engine="python", workers=workers)
    assert kind in (caught.type, type(caught.value.__cause__))


def test_processes_really_do_the_work(either_kind_of_process):
    class Local(ListQueens):
        pass

    task = Interpreter(Local(6)).work(None, Orders(nodes=1)).rest
    executor = Processes(problem := Local(6), Workspace(problem), 1, None)
    try:
        assert executor.submit(task, Orders()).result(120).count == 4
    finally:
        executor.close()


def test_a_search_on_processes(either_kind_of_process):
    expected, search = Expected(BitQueens(9)), clew.Search(BitQueens(9), engine="python", workers=2)
    assert list(search.solutions()) == expected.solutions
    assert totals(search.stats) == expected.totals


@pytest.mark.parametrize("pick", ["shuffled", "objects", "drift"])
def test_a_fresh_process_never_searches_another_tree(pick, monkeypatch):
    monkeypatch.setattr("clew.search.executors.processes.FORK", False)
    make = maker(Style("list", "both", "bins", pick, "none"), size=9)
    solutions, options = [found for found, _ in walk(make())], {"engine": "python", "workers": 2}
    with warnings.catch_warnings(action="ignore", category=clew.SlowSearchWarning):
        assert list(clew.solutions(make(), **options)) == solutions


def test_a_set_of_strings_keeps_its_order(either_kind_of_process):
    class Letters(Digits):
        def choices(self, state):
            return set("abcdefg") if state > 3 else range(6)

    found = clew.solutions(Letters(5), engine="python", workers=2)
    assert list(found) == Expected(Letters(5)).solutions


class Token:
    """Equal only to itself."""

    def __init__(self, value):
        self.value = value


class Incomparable(Token):
    def __eq__(self, other):
        raise TypeError("no comparing")


def as_array(value):
    import numpy

    return numpy.array([value, value])


WRAPPERS = {
    "lambda": (lambda value: lambda: value, lambda choice: choice()),
    "identity": (Token, lambda choice: choice.value),
    "incomparable": (Incomparable, lambda choice: choice.value),
    "array": (as_array, lambda choice: int(choice[0])),
    "list": (lambda value: [value], lambda choice: choice[0]),
    "nan": (lambda value: (value, float("nan")), lambda choice: choice[0]),
}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_choices_that_cannot_be_pickled_or_compared(wrapper, workers):
    wrap, unwrap = WRAPPERS[wrapper]

    class Wrapped(ListQueens):
        def choices(self, row):
            return [wrap(column) for column in range(self.n)]

        def allows(self, row, choice):
            return super().allows(row, unwrap(choice))

        def extend(self, row, choice):
            return super().extend(row, unwrap(choice))

    found = clew.solutions(Wrapped(7), engine="python", workers=workers)
    assert [tuple(map(unwrap, path)) for path in found] == Expected(ListQueens(7)).solutions


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_solutions_that_cannot_be_pickled_or_compared(wrapper):
    wrap, unwrap = WRAPPERS[wrapper]

    class Wrapped(Digits):
        def solution(self, path):
            return wrap(int("".join(map(str, path))))

    found = clew.solutions(Wrapped(3), engine="python", workers=2)
    assert list(map(unwrap, found)) == list(range(1000))


@pytest.mark.parametrize("workers", [1, 2])
def test_solutions_hold_the_callers_own_objects(workers):
    tokens = [Token(value) for value in range(4)]
    found = clew.solutions(clew.Sequences(tokens, 5), engine="python", workers=workers)
    assert list(found) == list(itertools.product(tokens, repeat=5))


def test_choices_that_are_known_by_identity_deep_in_the_tree():
    tokens = {Token(value) for value in range(3)}

    class Deep(Digits):
        def choices(self, depth):
            return range(3) if depth < 2 else tokens

        def allows(self, depth, choice):
            return depth < 2 or choice in tokens

    assert clew.count(Deep(10), engine="python", workers=2) == 3**10


@each_engine
def test_a_solution_that_is_the_live_board_is_copied(options):
    class Live(ListQueens):
        def solution(self, path):
            return self.queens

    assert list(clew.solutions(Live(4), **options)) == [[1, 3, 0, 2], [2, 0, 3, 1]]


def test_a_worker_that_dies_costs_only_time():
    class Fragile(BitQueens):
        def extend(self, state, bit):
            if multiprocessing.parent_process():
                os._exit(1)
            return super().extend(state, bit)

    assert clew.count(Fragile(8), engine="python", workers=2) == 92


def test_a_long_interpreted_search_warns_once(monkeypatch, eager_compiling):
    class Floats(Digits):
        def is_solution(self, state):
            return float(str(state**0.5)) % 9 > 2.2

    monkeypatch.setattr("clew.search.scheduling.compile_policy.WARNING_SECONDS", 0)
    with pytest.warns(clew.SlowSearchWarning, match="test_workers.py") as caught:
        assert clew.count(Floats(5), workers=1) == 100_000
    assert [warning.filename for warning in caught] == [__file__]


@each_engine
def test_the_empty_solution_is_not_no_solution(options):
    assert (clew.count(Digits(0), **options), clew.solve(Digits(0), **options)) == (1, ())
    assert (clew.count(Digits(1, 0), **options), clew.solve(Digits(1, 0), **options)) == (0, None)


@each_engine
def test_a_count_past_64_bits(options):
    class Colorings(Digits):
        """Of a path, in three colors: one branch stands for all that are open."""

        def weight(self, vertex, choice):
            return 2 if vertex else 3

    assert clew.count(Colorings(70, 1), **options) == 1770887431076116955136
