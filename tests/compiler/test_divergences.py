"""Where machine arithmetic or a naive compiler differs from Python, ours is exact or refuses."""

import collections
import dataclasses
import random
import sys
from typing import NamedTuple

import numpy as np
import pytest
from differential import Calls, answers, assert_calls_compile, assert_compiles, compare, function_of
from snippets import SCOPE, Sack

import clew
from clew.compiler.heap import Format
from clew.compiler.ir import Fault
from clew.compiler.shapes import FIRST_ATOM
from clew.engine.build import Build
from clew.engine.task import Orders, Task
from clew.engine.walkers.compiled import Compiled

LOWEST, HIGHEST = -(2**63), 2**63 - 1
EDGY = [(0, 0), (1, 2), (5, 64), (8, -1), (2, 64), (LOWEST, -1), (HIGHEST, 1), (HIGHEST, 63)]
ATOM_LIKE = [(0, 0), (1, FIRST_ATOM), (1, FIRST_ATOM + 1)]


class Doubling(NamedTuple):
    x: int

    def __rmul__(self, other):
        return 2 * self.x


@dataclasses.dataclass(frozen=True)
class Shifted:
    x: int

    def __init__(self, x):
        object.__setattr__(self, "x", x + 1)


def tidy(log):
    try:
        yield 1
        yield 2
    finally:
        log.append(3)


def has(items, wanted):
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


ODD_SCOPE = {
    **SCOPE,
    **{f.__name__: f for f in (Doubling, Shifted, tidy, has, random)},
    "vectorized": np.vectorize(lambda x: x * x),
    "BYTES": np.array([200, 100], np.uint8),
    "MIXED": [1, (2, 3), 4],
    "NAN": float("nan"),
    "SACK": Sack(),
    "TAGGED": Sack(),
}
ODD_SCOPE["TAGGED"].tag = 1

EXACT = {
    "integers": [
        *(
            "2**b > 1",
            "a**abs(b % 5)",
            "2**abs(b)",
            "a >> b",
            "a << b",
            "-a",
            "-(a > 0)",
            "abs(a)",
            "a // b",
        ),
        *("a % b", "a & ((1 << 64) - 1)", "a + 2**63", "sum((a, a, b))", "(lambda x: x * x)(a)"),
        *("sum([x + x for x in (a, b)])", "len(range(a, b))", "TABLE[a]", "a.bit_length()"),
        "10**10**10 if b == 77 else 1",
        """
        try:
            return a * a
        except OverflowError:
            return 0
        """,
    ],
    "floats": [
        *("int(a / 3)", "int(min(a, 2.5))", "int(a if b else 0.5) * 3", "a + 0.0 == a"),
        *("(a if b else 0.5) + 1 == a + 1", "a < math.inf", "min(a, math.inf) % 7"),
        "math.inf - (math.inf if b else 1) > 0",
    ],
    "NumPy": [
        "int(GRID[2, 3] * a)",
        "int(GRID[0, 3] << b % 70)",
        "int(a // GRID[0, 2])",
        "int((1 << b % 70) & GRID[0, 3])",
        "int((2**64 | GRID[0, 3]) & a & 7)",
        "len(GRID[a / 2 :])",
    ],
    "sets": [
        "for x in {a, 8}:\n    if 9 // x: return 1\nreturn 0",
        "sum({a % 9, 10**15, -(10**15)}, 0.1) > a % 9 + 0.11",
        "len([x for x in {a, 1} if has({b, 1}, x)])",
    ],
    "lists": [
        "len(TABLE[: math.inf if a else 2])",
        "x = [True, False]; x[0] = 2; return x[0] + b",
        "x = [a]; y = x + x; y[0] = 1; return x[0] + (x == y[1:]) + bool(x[1:])",
        "x = [a]; y = x[:]; y[0] = b; return x[0]",
        "x = [[0, 0]] * 2; x[0][0] = b; return x[1][0]",
        "x = [[a], [b]]; x[0], x[1] = x[1], x[0]; return x[0][0]",
        "x = copy.deepcopy([[0]] * 2); x[0][0] = b; return x[1][0]",
        "[b] in [[1], [2, 64], [64]]",
        "(a if b else 'a') == 'a'",
        "(a + b if b else None) is None",
        "try:\n    iter([a] if b else None)\nexcept TypeError:\n    return 1\nreturn 2",
    ],
}

REFUSED = {
    "a / 2 & 3": "whole numbers",
    "round(HALF * a, 2)": "NumPy number",
    "math.erf(a)": "math.erf",
    "f'{a / 3:.2e}' == ''": "formats a float",
    "f'{a:{b}}' == ''": "not a constant",
    "str((a, True)[b > 0]) == ''": "into a string",
    "len(sorted([{a}, {b}]))": "sorts sets",
    "sum(x * y for x, y in zip(evens(a), evens(b)))": "an iterator",
    "len(list(itertools.groupby(TABLE[a:])))": "stores an iterator",
    "FLAGS[a] + FLAGS[b]": "NumPy's bools",
    "~(GRID[a, b] > 0)": "NumPy's bools",
    "GRID[a, b] == (1, 2)": "NumPy number",
    "len(GRID[a] + GRID[b])": "NumPy array",
    "isinstance(GRID[a, b], int)": "type of a NumPy number",
    "GRID[a, b] = 0; return 0": "not the problem's own",
    "len({Sack(a)})": "as a key",
    "(SACK if a else Sack(b)) is SACK": "`is`",
    "SACK is (SACK if a else Sack(b))": "`is`",
    "Sack(a) == TAGGED": "not a field",
    "pow(GRID[a, b], 2, 5)": "type of a NumPy number",
    "vectorized(a)": "reads .pyfunc",
    "BYTES[a] + BYTES[b]": "tolist",
    "for x in {a, b}:\n    any(x for _ in TABLE)\nreturn x": "may be unset",
    "x = collections.deque([a])\nfor y in x:\n    x.rotate()\nreturn 0": "changes a deque",
    "a is b": "`is`",
    "random.randrange(3)": "calls",
    "t = a, *range(15); return sum(x for x in t for _ in t for _ in t)": "too long",
    "x = evens(a); return sum(x) + sum(x)": "iterator twice",
    "x = evens(a); return sum(sum(x) for _ in range(b))": "iterator twice",
    "x = []; any(tidy(x)); return len(x)": "`try`",
    "3 * Doubling(a)": "Doubling",
    "(NAN, a) == (NAN, a)": "float",
    "TABLE.append(a); return 0": "not the problem's own",
    "global TABLE; TABLE = a; return 0": "assigns a global",
    "print(a)": "calls print",
}
# Each is translated alone, since it must be what makes the compiler give up a shortcut.
NO_SHORTCUT = [
    "Shifted(a).x",
    "x = a\nif b: del x\nreturn x",
    "if a:\n    x = 1\nelif b > 1:\n    x = b\nreturn x",
    "for x in range(a):\n    if x > b: break\nreturn x",
    "for n in range(3):\n    if n > b: a += x[0]\n    if a: x = [n]\nreturn a",
    "x = list({a, b}); heapq.heapify(x); return x[-1]",
    "x = Sack(a); x.weight = b; return 0",
    "x = DENSE if a else [b]\nwhile a: a = collections.Counter(x)[0] // 5\nreturn a",
    "x = [[0], [0]]; min(x[y] for y in {a, b}).append(1); return len(x[0])",
    "y = []\nfor x in {a, b}:\n    if len(y if a else ()) < 1: y.append(x)\nreturn 0",
    "digest({a, b, 8})",
    "next(x for x in {a, b})",
    "len(max({frozenset((a,)), frozenset((b, 1))}))",
    "x = []; return any(x.append(y) for y in {a, b}) + x[0]",
    "[x for x in {a, b}][0]",
    "list({a, b}) == [a, b]",
    "digest({x: 0 for x in {a, b}})",
    "for x in {a, b}:\n    return x",
    "for x in {a, b}:\n    if x > 1: return 1\n    if x: return 2\nreturn 0",
    "for x in {a, b}:\n    a = 2 * a + x\nreturn a",
    "for x in {a, b}:\n    if x: break\nreturn digest([x, a, x, b, x])",
    "y = []\nfor x in {a, b}:\n    y.append(x * len(y))\nreturn sum(y)",
    "y = [0]\nfor x in {a, b}:\n    y[0] = x\nreturn y[0]",
    "x = MIXED if a else [b]; return len(x) + MIXED[b]",
    "x = [a] if b else [(a, b)]; return len(x)",
    "x = None\nfor y in range(a):\n    x = y, x\nreturn x is None",
]
if sys.version_info >= (3, 15):
    NO_SHORTCUT += "digest([*(x, 1) for x in {a, b}])", "digest({**{x: 1} for x in {a, b}})"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("topic", EXACT)
def test_exact(topic):
    compare(Calls([function_of(source, ODD_SCOPE) for source in EXACT[topic]], EDGY))


@pytest.mark.parametrize("source", NO_SHORTCUT)
def test_exact_without_a_shortcut(source):
    inputs = [(0, 1), (1, 0), (8, 0), (0, 8), (9, 1)]
    assert_calls_compile([function_of(source, ODD_SCOPE)], inputs)


@pytest.mark.parametrize("source", REFUSED)
def test_refused_with_the_line(source, monkeypatch):
    monkeypatch.setattr("clew.compiler.frontend.builder.MAX_INSTRUCTIONS", 20_000)
    problem = Calls([function_of(source, ODD_SCOPE)], [(1, 2)])
    with pytest.raises(clew.NotCompilable, match=rf"line \d+\) .*{REFUSED[source]}"):
        Build(problem)


@pytest.mark.parametrize("bits", [128, 256])
def test_wide_arithmetic_needs_no_runtime_library(bits):
    functions = [function_of(source) for source in ("a // b", "a % b", "a * b", "a % 10")]
    inputs = [(2**100 + 7, -3), (-(2**100), 2**20 + 1), (2**64 - 1, 7), (17, 5), (-17, 5)]
    takeovers = compare(Calls(functions, inputs), [Format(bits)])
    assert {(case, at) for case, at, *_ in takeovers} == {  # Python divides wider ones faster.
        (case, at) for case in (0, 1, 3) for at in range(3) if bits > 128
    }


@dataclasses.dataclass
class Twice(clew.Problem):
    offered: object

    def start(self):
        return 0

    def choices(self, depth):
        return self.offered

    def extend(self, depth, choice):
        return depth + 1

    def is_solution(self, depth):
        return depth & 2  # true, but not True


@pytest.mark.parametrize(
    "offered",
    [
        range(2**63 - 2, 2**63 + 2),
        range(2**70, 2**70 + 3),
        (True, False),
        ("a", None, 3),
        (0.5, -1e300),
        ((1, 2), None, (3,)),
        ({1}, {2}),
    ],
    ids=str,
)
def test_choices_keep_their_value_and_type(offered):
    assert_compiles(Twice(offered))


@pytest.mark.parametrize("offered", [(0, True), (1, 0.5)], ids=str)
def test_choices_that_would_come_back_changed_are_refused(offered):
    with pytest.raises(clew.NotCompilable, match="offers something that"):
        clew.count(Twice(offered), engine="compiled")


WIDTH = 2


def test_globals_are_read_at_each_search(monkeypatch):
    class Wide(Twice):
        def choices(self, depth):
            return range(WIDTH)

    assert clew.count(Wide(None), engine="compiled") == 4
    monkeypatch.setitem(globals(), "WIDTH", 3)
    assert clew.count(Wide(None), engine="compiled") == 9


class Capped:
    """Like most descriptors that people write, it cannot be read on the class."""

    def __get__(self, owner, cls):
        return owner.stored

    def __set__(self, owner, value):
        owner.stored = min(value, 2)


def test_an_assignment_does_not_pass_over_a_descriptor():
    class Levels(Twice):
        level, stored = Capped(), 0

        def allows(self, depth, choice):
            self.level = choice
            return self.level == choice

    assert clew.count(Levels(range(5))) == 9
    with pytest.raises(clew.NotCompilable, match="not a plain field"):
        clew.count(Levels(range(5)), engine="compiled")


class Counting(Twice):
    used = 0

    @property
    def left(self):
        return 3 - self.used


def test_a_property_reached_through_super_sees_changes():
    class Narrowing(Counting):
        def choices(self, depth):
            return range(super().left)

        def extend(self, depth, choice):
            self.used += 1
            return super().extend(depth, choice)

        def retract(self, depth, choice):
            self.used -= 1

    assert_compiles(Narrowing(None))


def test_a_key_that_a_defaultdict_gains_is_seen():
    class Peeking(Twice):
        def extend(self, depth, choice):
            return depth + self.table[choice] + (choice in self.table)

    problem = Peeking((0, 1))
    problem.table = collections.defaultdict(int)
    compare(problem)


def test_a_dataclass_that_changes_is_not_taken_for_a_value():
    class Filling(Twice):
        def extend(self, depth, choice):
            self.sack.weight = choice
            return depth + 1 + (self.sack == Sack(1))

    problem = Filling((0, 1))
    problem.sack = Sack()
    compare(problem)


def test_a_window_on_an_array_that_changes_is_refused():
    class Watching(Twice):
        def start(self):
            self.row = np.zeros(3, int)
            self.windows = np.lib.stride_tricks.sliding_window_view(self.row, 2)
            return 0

        def extend(self, depth, choice):
            self.row[0] = choice
            return depth + 1 + int(self.windows[0, 0])

    with pytest.raises(clew.NotCompilable, match="view of a NumPy array"):
        Build(Watching((0, 1)))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_board_that_solution_fills_in_is_copied(workers):
    class Drawing(Twice):
        def start(self):
            self.board = [0, 0]
            return 0

        def solution(self, path):
            self.board[:] = path
            return self.board

    found = clew.solutions(Drawing(range(2)), engine="compiled", workers=workers)
    assert list(found) == [[0, 0], [0, 1], [1, 0], [1, 1]]


@dataclasses.dataclass
class Move:
    to: int


@dataclasses.dataclass(frozen=True)
class Route:
    stops: list = dataclasses.field(repr=False)


@pytest.mark.parametrize("make", [Move, lambda to: Route([to])], ids=["Move", "Route"])
def test_choices_without_a_hash_are_told_apart_and_not_shared(make):
    class Moving(Twice):
        def choices(self, depth):
            return [self.offered(to) for to in range(3)]

    task = Task([make(1)], {0: [make(2)], 1: [make(2)]})
    found = Compiled(Build(Moving(make))).work(task, Orders(keep=9)).solutions
    assert found == [(make(x), make(y)) for x, y in [(1, 2), (2, 0), (2, 1), (2, 2)]]
    assert found[0][1] is not found[-1][1]


def test_a_negated_zero_keeps_its_sign():
    class Negating(Twice):
        def choices(self, depth):
            return [-(depth / 2)]

    assert_compiles(Negating(None))


def test_a_long_listing_reuses_its_arena():
    class Littering(Twice):
        def start(self):
            self.rows = [[0]]
            return 0

        def extend(self, depth, choice):
            self.rows[0] = [choice] * 5
            return depth + 1

    walker = Compiled(Build(Littering(range(400))))
    room, task = walker.room, Task([], {0: [*range(400)]})
    while task:
        task = walker.work(task, Orders(keep=1000)).rest
    assert walker.room == room


class Groups(clew.Problem):
    """Puts new lists and sets in old containers, and takes them out again."""

    def __init__(self, size):
        self.size, self.groups, self.latest, self.undo = size, [], [{0}], []

    def start(self):
        return 0

    def choices(self, item):
        return range(len(self.groups) + 1)

    def allows(self, item, at):
        return len(self.latest[0]) + sum(map(sum, self.groups)) > item * (item - 1) // 2

    def extend(self, item, at):
        if at == len(self.groups):
            self.groups.append([])
        self.groups[at].append(item)
        self.undo.append(self.latest[0])
        self.latest[0] = self.latest[0] | {at}
        return item + 1

    def retract(self, item, at):
        self.latest[0] = self.undo.pop()
        self.groups[at].pop()
        if not self.groups[at]:
            self.groups.pop()

    def is_solution(self, item):
        return item == self.size


def test_what_retract_takes_out_is_freed():
    walker = Compiled(Build(Groups(10), keeps=False))
    start = walker.work(None, Orders(nodes=1))
    assert walker.work(start.rest, Orders()).count == 115_975  # the Bell number
    assert walker.control.arena_floor < 5000


def test_what_retract_builds_outlives_the_node():
    class Rebuilding(Twice):
        def start(self):
            self.rows = [[[0]]]
            return 0

        def choices(self, depth):
            return [self.rows[0][0][0] + step for step in range(3)]

        def extend(self, depth, choice):
            self.put(max([self.rows[0][0][0] + 1] * 30))
            return depth + 1

        def retract(self, depth, choice):
            self.put(self.rows[0][0][0] - 1)

        def put(self, number):
            row = self.rows[0] = []
            row.append([number])

    assert_compiles(Rebuilding(None))


def test_nested_short_loops_can_be_halted():
    class Slow(Twice):
        def is_solution(self, depth):
            loop = self.offered
            return depth and sum(x * y % (z + 1) for x in loop for y in loop for z in loop)

    walker = Compiled(Build(Slow(list(range(4000)))))
    walker.halt()
    walker.restart()
    status = walker.run(10, 10)
    assert walker.code.fault(status)[0] is Fault.HALTED


@pytest.mark.filterwarnings("ignore:Bitwise inversion")
def test_numbers_are_not_taken_for_truth_values_or_none():
    compare(Calls([function_of("~(a > 0)"), function_of("(b if a else None) is None")], ATOM_LIKE))


def test_a_stretch_without_solutions_lists_none():
    class Barren(Twice):
        def choices(self, depth):
            return self.offered if depth < 8 else ()

        def is_solution(self, depth):
            return False

    assert not list(clew.solutions(Barren((-5, -6, -7)), engine="compiled", workers=1))


class Contrary:
    """Its `!=` is not the opposite of its `==`."""

    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return self.x == other.x

    def __ne__(self, other):
        return self.x == 1

    def __lt__(self, other):
        return self.x < other.x


class Aloof:
    def __eq__(self, other):
        return False


@pytest.mark.parametrize(
    "source",
    [
        "[C(a)] == [C(b)]",
        "[C(a)] != [C(b)]",
        "(C(a), 1) != (C(b), 1)",
        "[C(a), C(0)] < [C(b), C(1)]",
        "{0: C(a)} == {0: C(b)}",
        "[C(0), C(1), C(2), C(a)].index(C(b), 1)",
        "[ONE, TWO][a % 2] in [ONE]",
        "[ONE] == [ONE] and a",
        "(ONE, a) == (ONE, b)",
        "[ONE, TWO].index(TWO) + [ONE][: a].count(ONE)",
        "s = {a, b}; s.update(x + 1 for x in s); return len(s)",
        "s = {a, b}; s.update(x for x in s); return len(s)",
        "s = {a, b}; s.difference_update(x for x in s if x > 1); return len(s)",
        "s = {9}; s.update(x for x in {a, b, 8} if len(s) < 2); return sum(s)",
        "s = {a, b, 8}; s.difference_update(x for x in {a, b, 8} if len(s) > 1); return sum(s)",
    ],
)
def test_containers_compare_and_change_as_pythons_do(source):
    function = function_of(source, {"C": Contrary, "ONE": Aloof(), "TWO": Aloof()})
    compare(Calls([function], [(a, b) for a in (-1, 0, 1, 2) for b in (0, 1, 2)]))


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_view_inside_a_solution_is_read_at_once(engine):
    class Viewing(Twice):
        def extend(self, depth, choice):
            self.taken[depth] = choice
            return depth + 1

        def retract(self, depth, choice):
            del self.taken[depth]

        def solution(self, path):
            return {"views": (self.taken.keys(), [self.taken.values()])}

    problem = Viewing((5, 6))
    problem.taken = {}
    assert [*clew.solutions(problem, engine=engine)][1] == {"views": ([0, 1], [[5, 6]])}


@pytest.mark.parametrize(
    ("factory", "do", "undo", "test"),
    [
        (list, "d[c].append(n)", "d[c].pop()", "len(d[c]) < 2"),
        (set, "d[n % 2].add(c)", "d[n % 2].remove(c)", "c not in d[n % 2]"),
        (lambda: 2, "d[c] -= 1", "d[c] += 1", "d[c] > 0"),
        (lambda: [0], "d[c][0] += 1", "d[c][0] -= 1", "d[c][0] < 2"),
        (int, "d[c] += 1", "d[c] -= 1", "max(d.values(), default=0) < 3"),
        (int, "pass", "pass", "d[c + n] + len(d) != 4 + c"),
        (lambda: collections.defaultdict(int), "d[0][c] += 1", "d[0][c] -= 1", "d[0][c] < 2"),
    ],
)
def test_a_defaultdict_that_was_made_beforehand_gains_keys_in_compiled_code(
    factory, do, undo, test, monkeypatch
):
    source = f"""class Case(clew.Problem):
        def start(self): return 0
        def choices(self, n): return range(4)
        def allows(self, n, c): return {test}
        def extend(self, n, c): {do}; return n + 1
        def retract(self, n, c): {undo}
        def is_solution(self, n): return n == 4"""
    source = source.replace("d[", "self.d[").replace("(d", "(self.d")
    exec(source, scope := {"clew": clew, "__name__": __name__})
    problem = scope["Case"]()
    problem.d = collections.defaultdict(factory)
    monkeypatch.delattr("clew.engine.walkers.python_side.PythonSide.take_over")
    compare(problem)
    assert clew.count(problem, engine="compiled", workers=2) == len(answers(problem))
    assert not problem.d


@pytest.mark.usefixtures("short_slices")
@pytest.mark.parametrize(
    "source",
    [
        "[frozenset((8 * i + 8, 0, 8 * a + 32)) for i in range(3)]",
        "[(i, frozenset([16, 8, 0][:i])) for i in range(4)]",
        "[frozenset({(i, 'x'), (a, 'yz')}) for i in range(3)]",
        "[frozenset(), frozenset((8, 0))]",
    ],
)
def test_frozensets_that_hooks_build_are_choices_in_their_own_order(source):
    offer = function_of(source)

    class Offering(Twice):
        def choices(self, depth):
            return offer(depth, 0)

    problem = Offering(None)
    assert [*map(repr, clew.solutions(problem, engine="compiled", workers=2))] == answers(problem)
    assert clew.count(problem, engine="compiled", workers=2) == len(answers(problem))


def test_a_constant_that_was_refused_is_not_then_taken_to_be_empty():
    class Rows(clew.Problem):
        rows, order = (range(4), range(4, 8)), dict.fromkeys([0, 1])

        def start(self):
            return 0

        def choices(self, depth):
            return self.rows[[*self.order][depth]]

        def extend(self, depth, choice):
            return depth + 1

        def is_solution(self, depth):
            return depth == 2

    with pytest.raises(clew.NotCompilable, match="keeps a range"):
        clew.count(Rows(), engine="compiled")
