"""What a compiled `solution` gives is what the interpreter gives, as objects and as lines."""

import enum
import gc
import math
import random
import warnings
from collections import Counter, OrderedDict, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import pytest
from specification import Expected

import clew
from clew.cli.output import Lines
from clew.engine.build import Build
from clew.engine.presenting import Listed
from clew.engine.walkers import python_side
from clew.search.scheduling.compile_policy import CompilePolicy
from clew.search.scheduling.pacing import Pacer
from clew.search.verbs import listing


class Color(enum.Enum):
    RED, GREEN, BLUE = range(3)


class Point(NamedTuple):
    x: int
    name: str


@dataclass
class Box:
    size: int
    inside: list


class Size(enum.IntEnum):
    SMALL, MEDIUM, LARGE = 1, 2, 3


class Person:
    def __init__(self, name):
        self.name, self.visits = name, 0

    def __repr__(self):
        return self.name


class Triples(clew.Problem):
    """Rows of up to three digits, which are also kept on a board."""

    def __init__(self, make, length=3):
        self.make, self.length, self.row = make, length, []
        self.grid = [[0] * 3 for _ in range(length)]
        self.words = ["", "it's", 'é\n\0"\U0001f600\ud800€']
        self.mixed, self.colors = [None, -4, "x"], [*Color]
        self.people, self.thirds = [*map(Person, "abc")], [Fraction(n, 3) for n in range(3)]
        self.ordered, self.lists = OrderedDict(a=1), defaultdict(list, a=[1])

    def start(self):
        return 0

    def choices(self, depth):
        return range(3)

    def extend(self, depth, digit):
        self.row.append(digit)
        self.grid[depth][digit] = 1
        return depth + 1

    def retract(self, depth, digit):
        self.row.pop()
        self.grid[depth][digit] = 0

    def is_solution(self, depth):
        return depth == self.length or self.row == [2]

    def solution(self, path):
        return self.make(self, path)


def triples(source):
    scope = {"math": math, "Point": Point, "Box": Box, "Counter": Counter, "Size": Size}
    return Triples(eval(f"lambda p, path: {source}", scope))


def is_compiled(problem):
    return Build(problem, keeps=Listed()).python.is_compiled


def lines(problem, as_json, engine):
    batches = clew.Search(problem, engine=engine).batches(printer=Lines(as_json))
    return [line for batch in batches for line in batch]


def assert_agree(problem, printed=(False, True)):
    expected = [*clew.solutions(problem, engine="python")]
    assert repr([*clew.solutions(problem, engine="compiled")]) == repr(expected)
    for as_json in printed:
        assert lines(problem, as_json, "compiled") == Lines(as_json).lines(expected)


COMPILED = [
    "p.grid, p.row, path, (), [], None, [d > 0 for d in path], (path[0],)",
    "[(d - 1) * 10 ** (6 * d + len(path)) + 127 * d for d in path], -2**31 * path[0], 2**31",
    "[p.words[d] for d in path], [p.mixed[d] for d in path], [p.colors[d] for d in path]",
    "{d: [at] * d for at, d in enumerate(path)}, {str(d): (d, 'x') if d else None for d in path}",
    "''.join(p.words[d] for d in path)",
    "[p.words[d] + 'z' for d in path], ['abcdefg' * d + 'h' * path[0] for d in path]",
    "[d / 3 for d in path], -0.0 * path[0], math.inf, Counter(path), {(1, d): 2 for d in path}",
    "[Point(d, 'p') for d in path], Box(len(path), p.row), [p.people[d] for d in path]",
    "p.thirds[path[0]], [Size(d + 1) for d in path]",
]
LEFT_TO_PYTHON = [
    "[d or False for d in path]",
    "[d or 0.5 for d in path]",
    "p.ordered, p.lists",
    "bytearray(path)",
    "frozenset(path), range(path[0])",
    "bytes(path)",
]


@pytest.mark.parametrize("source", COMPILED)
def test_a_solution_that_compiles(source):
    problem = triples(f"({source})")
    assert is_compiled(problem)
    assert_agree(problem)


@pytest.mark.parametrize("source", LEFT_TO_PYTHON)
def test_a_solution_that_only_python_makes_exactly(source):
    problem = triples(f"({source})")
    assert not is_compiled(problem)
    assert_agree(problem, printed=[False])


def expression(chance, depth):
    """The source of a random value, in which `d` is a digit."""
    leaves = ["d", "d - 1 << 40", "d == 1", "d * 0.1", "p.words[d]", "p.mixed[d]", "'ab' * d"]
    forms = ["[{} for d in path]", "tuple({} for d in path[1:])", "({}, {})", "[{}] * (d > 0)"]
    forms += ["{{d: {} for d in path}}", "(({},) if d else None)", "Point(d, {})"]
    if not depth:
        return f"({chance.choice(leaves)})"
    return chance.choice(forms).format(expression(chance, depth - 1), expression(chance, 0))


@pytest.mark.parametrize("seed", range(6))
def test_random_values(seed):
    chance = random.Random(seed)
    parts = ", ".join(expression(chance, depth) for depth in (1, 2, 3))
    problem = triples(f"(lambda d: ({parts}))(path[-1])")
    assert is_compiled(problem)
    assert_agree(problem, printed=[seed % 2 == 0])


def test_a_board_is_not_replayed_and_each_solution_has_its_own(monkeypatch):
    monkeypatch.delattr(python_side.PythonSide, "without_replay")
    problem = Triples(lambda p, path: (p.grid, [p.people[d] for d in path]), length=9)
    found = [*clew.solutions(problem, engine="compiled", workers=2)]
    assert repr(found) == repr(Expected(Triples(copied, length=9)).solutions)
    assert len({id(row) for grid, _ in found for row in grid}) == 9 * len(found)
    assert {id(one) for _, people in found for one in people} == {*map(id, problem.people)}


def copied(p, path):
    return [row[:] for row in p.grid], [p.people[d] for d in path]


def test_a_list_that_is_in_a_solution_twice_is_one_list():
    found = [*clew.solutions(triples("(p.row, p.row)"), engine="compiled")]
    assert len(found) == 19 and all(one is other for one, other in found)


class Visits(Triples):
    def extend(self, depth, digit):
        self.people[0].visits += digit
        return super().extend(depth, digit)

    def retract(self, depth, digit):
        self.people[0].visits -= digit
        super().retract(depth, digit)


def test_an_object_that_hooks_change_is_copied():
    found = clew.solutions(Visits(lambda p, path: (p.people[0], path)), engine="compiled")
    assert [person.visits - sum(path) for person, path in found] == [0] * 19


def test_more_distinct_items_than_the_memo_holds():
    make = "[(at, sum(d * 3**k for k, d in enumerate(path[:at]))) for at in range(len(path) + 1)]"
    problem = Triples(eval(f"lambda p, path: {make}"), length=9)
    assert [*clew.solutions(problem, engine="compiled")] == Expected(problem).solutions


def test_an_exception_comes_after_the_solutions_before_it():
    found = []
    with pytest.raises(ZeroDivisionError) as raised:
        found += clew.solutions(triples("6 // (4 - sum(path))"), engine="compiled")
    assert found == [1, 2, 3, 2, 3, 6, 3, 6]
    assert "(0, 2, 2)" in raised.value.__notes__[0]


@pytest.mark.parametrize("source", ["p.sets[path[0]], path", "{8 * d for d in path}"])
def test_sets_come_in_the_interpreters_order(source):
    problem = triples(f"({source})")
    problem.sets = [set(), {8, 0, 16}, {3, -1}]
    assert_agree(problem, printed=[True])


@pytest.mark.parametrize("collecting", [True, False])
def test_solutions_that_are_kept_leave_the_collector_as_it_was(collecting):
    problem = Triples(lambda p, path: [*path], length=9)
    try:
        gc.enable() if collecting else gc.disable()
        found = [(one, gc.isenabled()) for one in clew.solutions(problem, engine="compiled")]
    finally:
        gc.enable()
    assert found == [(one, collecting) for one in Expected(problem).solutions]


def test_a_number_that_outgrows_its_word():
    assert_agree(triples("[7 ** (20 * sum(path))]"), printed=[False])


def test_only_a_listing_translates_solution():
    assert not Build(triples("p.row")).program.writing


class Numbered(clew.Problem):
    def __init__(self, length):
        self.length, self.made = length, 0

    def start(self):
        return 0

    def choices(self, depth):
        return range(4)

    def extend(self, depth, digit):
        return depth + 1

    def is_solution(self, depth):
        return depth == self.length

    def solution(self, path):
        self.made += 1
        return self.made, path


class NumberedBoards(Triples):
    def solution(self, path):
        self.mixed[1] += 1
        return self.mixed[1], self.row[:]


class Rationed(Numbered):
    """The search sees what `solution` has done."""

    def allows(self, depth, digit):
        return digit < 2 or self.made < 5000


@pytest.mark.parametrize("engine", ["auto", "compiled"])
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("problem", [Numbered(8), NumberedBoards(None, 9)])
def test_a_solution_with_effects_meets_every_path_in_turn(problem, workers, engine):
    expected = Expected(problem).solutions
    with warnings.catch_warnings(action="ignore", category=clew.SlowSearchWarning):
        assert [*clew.solutions(problem, engine=engine, workers=workers)] == expected
        assert clew.solve(problem, engine=engine, workers=workers) == expected[0]


@pytest.mark.filterwarnings("ignore::clew.SlowSearchWarning")
@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_effects_that_the_search_can_see_are_the_interpreters_to_judge(engine):
    with pytest.raises(clew.ProblemError, match=r"changes self\.made"):
        list(clew.solutions(Rationed(9), engine=engine, workers=2))


def test_effects_that_the_search_cannot_see_leave_it_compiled():
    search = clew.Search(Numbered(6), engine="compiled")
    assert [*search.solutions()][-1][0] == 4**6
    assert search.stats.walker == "compiled"


@pytest.mark.parametrize("workers", [1, 2])
def test_solution_is_translated_once_solutions_prove_plenty(monkeypatch, workers):
    builds, init = [], Build.__init__
    monkeypatch.setattr(Build, "__init__", lambda *a, **k: init(*a, **k) or builds.append(a[0]))
    monkeypatch.setattr(CompilePolicy, "translate_if_due", translate_at_once)
    monkeypatch.setattr(Pacer, "review", lambda self, executor, seconds: executor)
    monkeypatch.setattr(listing, "PLENTY", 1000)
    problem = Triples(lambda p, path: p.row[:], length=9)
    assert [*clew.solutions(problem, workers=workers)] == Expected(problem).solutions
    assert [build.python.is_compiled for build in builds] == [False, True]


def translate_at_once(policy, spent):
    policy.translation = policy.translate()[0]
    return True
