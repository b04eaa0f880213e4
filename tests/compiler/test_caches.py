"""Helpers under `functools.cache` compile where the cache cannot change an answer."""

import functools

import pytest
from differential import Calls, assert_calls_compile, compare, digest, function_of, watched

import clew
from clew.caches import past_calls
from clew.engine.build import Build
from clew.engine.walkers.compiled import Compiled

HELPERS = """
from functools import cache, lru_cache

SCALE, TABLE = 3, [2, 7, 1, 8]

@cache
def square(n):
    return SCALE * n * n

@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

@lru_cache(maxsize=16, typed=True)
def paths(x, y=2, *, wall=False):
    return 1 if x <= 0 or y <= 0 else paths(x - 1, y) + paths(x, y=y - 1, wall=not wall) + wall

@cache
def divisors(n):
    found = []
    for d in range(1, n + 1):
        if n % d == 0:
            found.append(d)
    return found

@cache
def longest(n):
    return () if n <= 0 else max((longest(n - k) + (k,) for k in range(1, 3)), key=digest)

@cache
def arrangements(record, groups):
    if not groups:
        return 0 if "#" in record else 1
    if len(record) < sum(groups):
        return 0
    total = arrangements(record[1:], groups) if record[0] in ".?" else 0
    if "." not in record[: groups[0]] and record[groups[0] : groups[0] + 1] != "#":
        total += arrangements(record[groups[0] + 1 :], groups[1:])
    return total

def plain(n):
    return 1 if n <= 0 else through(n - 1) + through(n - 2)

@cache
def through(n):
    return plain(n) + TABLE[n % 4]

@cache
def halves(n):
    return 1 if n % 7 == 0 else halves(n - 1) / 2

@cache
def kind(x):
    return isinstance(x, bool) + 0

@cache
def grown(n):
    if n <= 0:
        return [0]
    items = grown(n - 1)
    items.append(n)
    return items

@cache
def odds(n):
    yield from range(1, n, 2)

class Stairs:
    def __init__(self, steps):
        self.steps = steps

    @cache
    def ways(self, n):
        return sum(self.ways(n - step) for step in self.steps) if n > 0 else int(n == 0)

STAIRS = Stairs([1, 3])
Stairs([1, 2]).ways(9)
"""
COMPILED = [
    "square(a) + square(b)",
    "fibonacci(10 * a + b) % 1009",
    "paths(a, b) + paths(b, wall=a > 0)",
    "digest(divisors(a * b)) + len(divisors(12))",
    "sum(fibonacci(x) for x in {a, b})",
    "digest(longest(a + b))",
    "arrangements('??#???.????'[abs(b) :], (2, 1, 1)[a % 3 :])",
    "plain(10 * a) % 1009",
    "STAIRS.ways(10 * a + b) % 1009",
    "int(halves(a) * 64)",
    "fibonacci(12 // b)",
    """
    weights = []
    weights.extend([a, b, 3, 4, 2])
    @lru_cache(None)
    def best(at, room):
        if at == len(weights):
            return room
        return min(best(at + 1, room - k * abs(weights[at])) for k in range(2) if room >= k * limit)
    limit = 7
    return sum(best(0, room) for room in range(8, 11))
    """,
    """
    total = 0
    for k in range(b):
        step = cache(lambda n: 1 if n <= 0 else step(n - 1) + step(n - 2) + k)
        total += step(8 * a) % 1009
    return total
    """,
]
REFUSED = {
    "kind(a) + kind(a > b)": "keep their type",
    "kind(a / 2)": "keep their type",
    "kind([a])": "keep their type",
    "divisors(a).append(b); return len(divisors(a))": "may be changed",
    "len(grown(a)) + len(grown(b))": "may be changed",
    "sum(odds(a)) + sum(odds(a))": "generator",
    "x = [a]; f = cache(lambda i: x[i]); y = f(0); x[0] = b; return y + f(0)": "reads changes",
    "x = [a]; f = cache(lambda i: x[i])\nfor k in range(b): x[0] += f(0)\nreturn x[0]": "changes",
    "x = []; f = cache(lambda i: x.append(i)); f(a); f(a); return len(x)": "changes data",
    "f = cache(lambda i: a + i); y = f(0); a += 1; return y + f(0)": "variable changed",
    "f = cache(lambda i: k + i); y = 0\nfor k in range(b): y += f(0)\nreturn y": "variable changed",
    "@cache\ndef f(i):\n    nonlocal a\n    a += 1\nf(0); f(0); return a": "changes data",
}


@pytest.fixture
def scope():
    exec(HELPERS, scope := {"digest": digest})
    return scope


def test_cached_helpers_compile(scope):
    assert_calls_compile([function_of(source, scope) for source in COMPILED])


@pytest.mark.parametrize("source", REFUSED)
def test_refused_with_the_line(source, scope):
    with pytest.raises(clew.NotCompilable, match=rf"line \d+\) .*{REFUSED[source]}"):
        Build(Calls([function_of(source, scope)], [(1, 2)]))


@pytest.mark.parametrize(
    "before", ["square(2); SCALE = 4", "kind(True)", "kind(x=1.0)", "divisors(2).pop()"]
)
def test_entries_that_the_function_would_not_make_now_are_refused(before, scope):
    exec(before, scope)
    problem = Calls([function_of("square(b) + kind(x=a) + len(divisors(b))", scope)], [(1, 2)])
    with pytest.raises(clew.NotCompilable, match="cache_clear"):
        Build(problem)
    for name in "square", "kind", "divisors":
        scope[name].cache_clear()
    assert not compare(problem)


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("maxsize", [None, 8])
def test_past_calls_are_read_back(maxsize, typed):
    function = functools.lru_cache(maxsize, typed)(lambda *args, **keywords: [args, keywords])
    calls = [((), {}), ((1,), {}), (((1, 2),), {}), ((1, "a"), {"x": 2}), ((), {"x": 1, "y": 2})]
    results = [function(*args, **keywords) for args, keywords in calls]
    assert [*past_calls(function)] == [(*call, r) for call, r in zip(calls, results, strict=True)]


class Tallied(clew.Problem):
    """The cache hides from `is_solution` what `extend` does to the tally."""

    def __init__(self):
        self.tally = [0]
        self.seen = functools.cache(lambda: self.tally[0])

    def start(self):
        return 0

    def choices(self, depth):
        return range(2 * (depth < 3))

    def extend(self, depth, choice):
        self.tally[0] += choice
        return depth + 1

    def retract(self, depth, choice):
        self.tally[0] -= choice

    def is_solution(self, depth):
        return self.seen() == 2


def test_a_cache_of_data_that_the_search_changes_is_refused():
    with pytest.raises(clew.NotCompilable, match="reads data that changes"):
        Build(Tallied())


@functools.cache
def chain(n):
    return (n,) if n % 8 == 0 else (*chain(n - 1), n % 5)


class Sums(clew.Problem):
    def start(self):
        return 0, 0

    def choices(self, state):
        return range(3)

    def allows(self, state, choice):
        return sum(chain(state[1] + choice)) % 4 != 1

    def extend(self, state, choice):
        return state[0] + 1, (7 * state[1] + choice) % 200

    def is_solution(self, state):
        return state[0] == 9


class MergedSums(Sums):
    merge = True


@pytest.mark.parametrize("cls", [Sums, MergedSums])
def test_a_memo_serves_a_whole_search(cls, monkeypatch):
    monkeypatch.setattr("clew.compiler.library.memos.MOST_ENTRIES", 150)
    expected = clew.count(cls(), engine="python")
    with watched() as takeovers:
        assert clew.count(cls(), engine="compiled", workers=2) == expected > 100
    assert not takeovers


def test_a_memo_takes_no_more_room_once_it_is_full_and_goes_with_the_arena():
    walker, floors = Compiled(Build(Sums())), []
    for _ in range(2):
        walker.restart()
        walker.run(10**6, 100)
        floors.append((walker.control.low, walker.control.arena_floor))
    assert floors[0] == floors[1] and floors[0][1] < 20_000 and walker.control.nodes > 1000
