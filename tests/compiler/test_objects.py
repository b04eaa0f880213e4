"""Objects of plain classes: made, changed, compared and copied as in Python."""

import copy
import heapq
import operator
from dataclasses import dataclass, field

import pytest
from differential import (
    SMALL,
    Calls,
    assert_calls_compile,
    assert_compiles,
    compare,
    digest,
    function_of,
)

import clew


class Vector:
    def __init__(self, x, y=0):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __rmul__(self, times):
        return Vector(times * self.x, times * self.y)

    def __neg__(self):
        return -1 * self

    def __eq__(self, other):
        if not isinstance(other, Vector):
            return NotImplemented
        return (self.x, self.y) == (other.x, other.y)

    def __hash__(self):
        return hash((self.x, self.y))

    def __lt__(self, other):
        return self.x < other.x


class Stack:
    limit = 4

    def __init__(self, *items):
        self.items = list(items)

    def __len__(self):
        return len(self.items)

    def __getitem__(self, at):
        return self.items[at]

    def __setitem__(self, at, item):
        self.items[at] = item

    def __contains__(self, item):
        return item + 1 in self.items

    def __iter__(self):
        yield from reversed(self.items)

    @property
    def top(self):
        return self.items[-1]

    @top.setter
    def top(self, item):
        self.items[-1] = item


class Tall(Stack):
    def __init__(self, height):
        super().__init__()
        self.items += range(height)
        self.limit = height


class Link:
    __slots__ = "note", "rest", "value"

    def __init__(self, value, rest=None):
        self.value, self.rest = value, rest


@dataclass(order=True)
class Task:
    rank: int
    steps: list = field(default_factory=list, compare=False)


@dataclass(frozen=True)
class City:
    number: int
    size: int = field(default=0, compare=False)


class Odd:
    def __eq__(self, other):
        return False


@dataclass
class Sack:
    weight: int


CHAIN = None
for n in range(3000):
    CHAIN = Link(n, CHAIN)
SCOPE = {
    **{cls.__name__: cls for cls in (Vector, Stack, Tall, Link, Task, Sack, City, Odd, digest)},
    **{module.__name__: module for module in (copy, heapq)},
    "CORNERS": [Vector(0, 0), Vector(1, 2), Vector(3, 5)],
    "WALLS": {Vector(1, 2), Vector(6, 5)},
    "CHAIN": CHAIN,
    "OPERATORS": [operator.add, max, lambda x, y: x - y],
    "BY_SIGN": {"+": operator.add, "*": operator.mul},
}
MUST_COMPILE = {
    "operators": [
        *("(Vector(a, b) + CORNERS[a]).y", "(-Vector(a)).x + (b * Vector(a)).x", "Vector(a) == a"),
        *("Vector(a, b) in WALLS", "CORNERS.index(Vector(a, b))", "Vector(a) != Vector(b)"),
        *("max(Vector(a, 1), Vector(b, 2)).y", "len({Vector(a), Vector(b), CORNERS[0]})"),
        "digest([v.x for v in {Vector(a, b), Vector(b, a), Vector(9)}])",
        "x = Vector(a); y = x; y.x += 1; return x.x + (x is y) + (x is CORNERS[0])",
    ],
    "containers": [
        *("len(Stack(a, b))", "Stack(a, b)[b]", "a in Stack(b, 3)", "digest(Stack(a, b))"),
        *("bool(Tall(a))", "Tall(a).limit + Stack().limit", "(Tall(a) if b else Stack(b)).limit"),
        "x = Stack(1, 2); x.top = a; x[b] = 7; return x.top",
        "x = [Stack(a), Tall(2)]; return x[b].limit + isinstance(x[b], Tall)",
    ],
    "links": [
        *("Link(a).note", "x = Link(a)\nif b: x.note = b\nreturn x.note", "Link(a).rest is None"),
        "x = CHAIN\nfor _ in range(400 * a): x = x.rest\nreturn x.value",
        "x = CHAIN\nfor n in range(a): x = Link(n * b, x)\nreturn x.rest.value",
        "x = Link(a); return len({x, Link(a), x, CHAIN}) + (CHAIN in {x: 1})",
    ],
    "dataclasses": [
        *(
            "City(a, b) == City(1)",
            "len({City(a, 1), City(b, 2)})",
            "x = City(a); x.size = b; return 0",
        ),
        "x = Sack(a); y = x; y.weight += b; return x.weight + (x == Sack(3))",
        "x = [Task(a), Task(b), Task(1)]; heapq.heapify(x); x[0].steps.append(b); return x[0].rank",
    ],
    "copies": [
        "x = Stack(a); y = copy.copy(x); y.items.append(b); y.limit = 1; return len(x) + x.limit",
        "x = Stack(a); y = copy.deepcopy(x); y.top = b; return 10 * x.top + y.top",
        "x = {a: [b], 9: [1]}; y = copy.deepcopy(x); y[9].pop(); return len(x[9]) + len(y[a])",
        "x = ([a], {b}); y = copy.deepcopy(x); y[1].add(a); return len(x[1]) + 2 * len(y[1])",
    ],
    "functions as values": ["OPERATORS[a](a, b)", "BY_SIGN['+*'[a]](a, b)"],
}


@pytest.mark.parametrize("topic", MUST_COMPILE)
def test_snippets_compile(topic):
    assert_calls_compile([function_of(source, SCOPE) for source in MUST_COMPILE[topic]])


class Bin:
    def __init__(self):
        self.load = 0


class Packing(clew.Problem):
    """Assigns a field of one of several objects."""

    def __init__(self, count=7):
        self.bins, self.count = [Bin() for _ in range(3)], count

    def start(self):
        return 1

    def choices(self, size):
        return [at for at, one in enumerate(self.bins) if one.load + size <= self.count**2 // 4]

    def extend(self, size, at):
        self.bins[at].load += size
        return size + 1

    def retract(self, size, at):
        self.bins[at].load -= size

    def is_solution(self, size):
        return size > self.count


def test_a_container_finds_an_object_that_does_not_equal_itself():
    compare(Calls([function_of("x = Odd(); return x in [x if a else Odd()]", SCOPE)], SMALL))


def test_one_of_several_objects_is_changed_in_place():
    assert_compiles(Packing())


def test_a_field_that_retract_leaves_changed_is_noticed():
    class Leaky(Packing):
        def retract(self, size, at):
            self.bins[at].load -= size - (size == 9 and self.bins[0].load == 29)

    def plain(p, size=1):
        if p.is_solution(size):
            return 1
        total = 0
        for at in p.choices(size):
            total += plain(p, p.extend(size, at))
            p.retract(size, at)
        return total

    try:
        assert clew.count(Leaky(11), engine="compiled", workers=2) == plain(Leaky(11))
    except clew.ProblemError as error:
        assert "load" in str(error) or "bins" in str(error)


@dataclass
class Crate:
    load: int


@pytest.mark.parametrize("workers", [1, 2])
def test_equal_objects_are_different_choices(workers):
    class Crates(Packing):
        def choices(self, size):
            return self.bins

        def allows(self, size, crate):
            return crate.load + size <= 6

        def extend(self, size, crate):
            crate.load += size
            return size + 1

        def retract(self, size, crate):
            crate.load -= size

        def solution(self, path):
            return repr(path)

    problem = Crates(5)
    problem.bins = [Crate(0) for _ in range(3)]
    found = [*clew.solutions(problem, engine="compiled", workers=workers)]
    assert found == [*clew.solutions(problem, engine="python", workers=1)] != []


class Board:
    def __init__(self, rows=()):
        self.rows = list(rows)

    def with_queen(self, column):
        board = copy.deepcopy(self)
        board.rows.append(column)
        return board


def test_a_state_may_be_an_object():
    class Queens(clew.Problem):
        def start(self):
            return Board()

        def choices(self, board):
            return range(6)

        def allows(self, board, c):
            row = len(board.rows)
            return all(c != x and abs(c - x) != row - r for r, x in enumerate(board.rows))

        def extend(self, board, c):
            return board.with_queen(c)

        def is_solution(self, board):
            return len(board.rows) == 6

    assert_compiles(Queens())


class Shopping(clew.Problem):
    """Its choices are records that it already has, two of which are equal."""

    def __init__(self):
        self.goods = [{"name": "pen", "price": 1 + at % 6, "sold": False} for at in range(8)]

    def start(self):
        return 0

    def choices(self, spent):
        return self.goods if spent < 9 else []

    def allows(self, spent, good):
        return not good["sold"]

    def extend(self, spent, good):
        good["sold"] = True
        return spent + good["price"]

    def retract(self, spent, good):
        good["sold"] = False

    def is_solution(self, spent):
        return spent == 9


def test_records_as_choices_are_told_apart_by_identity():
    problem = Shopping()
    expected = list(clew.solutions(problem, engine="python"))
    assert list(clew.solutions(problem, engine="compiled", workers=2)) == expected
    assert clew.count(problem, engine="compiled", workers=2) == len(expected) > 100
