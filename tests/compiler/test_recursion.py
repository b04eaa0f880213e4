"""Recursive helpers compile, and give Python's answers."""

import random
import sys
import textwrap
import threading

import pytest
from differential import Calls, assert_calls_compile, compare, digest, function_of

import clew
from clew.engine.abi import Status
from clew.engine.build import Build

HELPERS = """
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def even(n):
    return n <= 0 or odd(n - 1)

def odd(n):
    return n > 0 and even(n - 1)

def ping(n, k):
    return k if n <= 0 else pong(n - 1, k + 1) + ping(n - 2, k)

def pong(n, k):
    return -k if n <= 0 else pong(n - 1, 2 * k) - ping(n - 1, k)

def euclid(a, b):
    if b == 0:
        return a, 1, 0
    g, x, y = euclid(b, a % b)
    return g, y, x - a // b * y

def fill(free, x, y):
    if (x, y) in free:
        free.remove((x, y))
        for dx, dy in (0, 1), (1, 0), (0, -1), (-1, 0):
            fill(free, x + dx, y + dy)

def paint(grid, r, c):
    if not (0 <= r < len(grid) and 0 <= c < len(grid[0])) or grid[r][c]:
        return 0
    grid[r][c] = 1
    return 1 + paint(grid, r + 1, c) + paint(grid, r - 1, c) + paint(grid, r, c + 1)

def merge_sort(items):
    if len(items) < 2:
        return items
    left, right, out = merge_sort(items[::2]), merge_sort(items[1::2]), []
    while left and right:
        out.append(left.pop(0) if left[0] < right[0] else right.pop(0))
    return out + left + right

def subsets(items):
    if not items:
        return [[]]
    rest = subsets(items[1:])
    return rest + [[items[0], *more] for more in rest]

def digits(n):
    return () if n == 0 else (*digits(n // 3), n % 3)

def spell(n):
    return "" if n <= 0 else spell(n // 2) + "ab"[n % 2]

def find(n, wanted, path=()):
    if n <= 0:
        return path if wanted == 0 else None
    return find(n - 1, wanted - n, (*path, n)) or find(n - 1, wanted, path=path)

def repeat(f, n, x):
    return x if n <= 0 else repeat(f, n - 1, f(x))

def ways(n):
    return 1 if n <= 0 else sum(ways(n - k) for k in range(1, n + 1))

def scratch(n):
    row = [n] * 3
    return 1 if n <= 0 else scratch(n - 1) + scratch(n - 2) + sum(row)

def keep(n, path, found):
    if n <= 0:
        found.append(path[:])
    for k in range(1, n + 1):
        path.append(k)
        keep(n - k, path, found)
        path.pop()

def halve(n):
    return 1.0 if n <= 0 else halve(n - 1) / 2 + n

def endless(n):
    return endless(n + 1)

def walk(n, path):
    if n <= 0:
        yield digest(path)
    for k in range(1, n + 1):
        path.append(k)
        yield from walk(n - k, path)
        path.pop()

def up(n):
    if n > 0:
        yield from down(n - 1)
        yield n

def down(n):
    yield -n
    yield from up(n - 1)

def compositions(n):
    if n <= 0:
        yield ()
    for k in range(1, n + 1):
        for rest in compositions(n - k):
            yield (k, *rest)

def scaled(n, factor):
    if n > 0:
        yield factor[0]
        for x in scaled(n - 1, factor):
            yield x + 1

def visit(n, seen):
    seen.append(n)
    for k in {n - 1, n - 2}:
        if k > 0:
            visit(k, seen)

def depth(nest):
    return 1 + max(map(depth, nest)) if isinstance(nest, tuple) else nest

def power(x, n):
    return 1 if n == 0 else x * power(x, n - 1)

def descend(n):
    return 0 if n == 0 else descend(n - 1) ^ n

class Tree:
    children = [[1, 2], [3], [4, 5], [], [6], [], []]

    def size(self, node):
        return 1 + sum(self.size(child) for child in self.children[node])

TREE = Tree()
NEST = tuple(tuple((i, (j, (i, j))) for j in range(4)) for i in range(4))
"""
SCOPE = {"digest": digest}
exec(HELPERS, SCOPE)

COMPILED = {
    "numbers": [
        "fibonacci(a + b)",
        "fibonacci(15) + a",
        "even(a) + 2 * odd(b)",
        "ping(a, b)",
        "digest(euclid(a * 17, b * 5))",
        "repeat(lambda x: 2 * x - b, a, 1)",
        "ways(a)",
        "int(halve(a) * 64)",
        "TREE.size(a)",
        "endless(a) if a == 100 else 0",
        "depth((NEST, a))",
        "fibonacci(12 // b) if b < 2 else 0",
    ],
    "the order of sets, and mixed types": [
        "seen = []; visit(a, seen); return digest(seen)",
        "def go(n):\n    nonlocal a\n    a = 2 * a + n\n    for k in {n - 1, n - 2}:\n"
        "        if k > 0: go(k)\ngo(b); return a",
        "def go(n, x): return go(n - 1, [n] if n % 2 else n) if n > 0 else 0\nreturn go(a, b)",
        "def go(n): return (n, go(n - 1)) if n > 0 else None\nreturn go(a) is None",
    ],
    "containers": [
        "s = {(x, y) for x in range(5) for y in range(4) if (x + a * y) % 4}\n"
        "fill(s, 1, b); return len(s)",
        "g = [[(r * a + c) % 5 == 0 for c in range(4)] for r in range(4)]\n"
        "return paint(g, 1, b) + digest(map(sum, g))",
        "digest(merge_sort([a, 3, b, a * b, -1, 4]))",
        "digest(map(digest, subsets([*range(b, a)][:4])))",
        "digest(digits(abs(a * b)))",
        "digest(map(ord, spell(a * b)))",
        "digest(find(a, b + 3) or ())",
        "x = [a]; y = scratch(a); z = [b, b]; return digest(x + z) + y",
        "found = []; keep(a, [b], found); return digest(map(digest, found))",
    ],
    "nested functions": [
        """
        total, best = 0, None
        def go(n, path):
            nonlocal total, best
            total += b
            if n <= 0 and (best is None or digest(path) % 7 > digest(best) % 7):
                best = path
            for k in range(1, n + 1):
                go(n - k, path + [k])
        go(a, [])
        return total + digest(best)
        """,
        """
        level = 0
        def go(n):
            nonlocal level
            old, level = level, level + n
            result = level if n <= 0 else go(n - 1) + level
            level = old
            return result
        return sum(go(k) for k in range(a)) + go(b) + level
        """,
        """
        def outer(n):
            calls = n
            def inner(k):
                nonlocal calls
                calls += 1
                return outer(n - 2) if k <= 0 else inner(k - 1) + calls
            return b if n <= 0 else inner(n) + calls
        return outer(a)
        """,
    ],
    "sets in any order": [
        "sum(fibonacci(x) for x in {a, b, 3})",
        "def go(s): return 1 + sum(go(s - {x}) for x in s)\nreturn go({a, b, 1, 2})",
        """
        def splits(s, total):
            for x in s:
                if x == total or splits(s - {x}, total - x):
                    return True
            return False
        return splits(frozenset([a, b, 4]), 5)
        """,
    ],
    "generators": [
        "digest(walk(a, [b]))",
        "digest(up(a))",
        "next(walk(a, [b]))",
        "any(x % 5 == b for x in walk(a, []))",
        "digest(tuple(walk(b, [])))",
        """
        path, total = [], 0
        for x in walk(a, path):
            total += x * len(path)
            if x % 7 == b:
                break
            if x % 11 == b:
                return -total
        else:
            total += 1
        return total + digest(path)
        """,
        "digest(map(digest, compositions(a)))",
        "out = []\nfor c in compositions(a):\n    out.append(len(c))\n    if len(c) == b: break\n"
        "return digest(out)",
    ],
}
REFUSED = {
    "def go(n):\n    if n: yield a; yield from (x + 1 for x in go(n - 1))\n"
    "for x in go(b): a += x\nreturn a": "while data changes",
    "f = [1]\nfor x in scaled(a, f): f[0] += x\nreturn f[0]": "while data changes",
    "def go(n, f): return go(n - 1, lambda: f() + 1) if n else f()\nreturn go(a, int)": "types",
}


def compiled(source):
    return function_of(source, SCOPE)


def calls_in(problem):
    return sum(op.name == "invoke" for f in Build(problem).program.functions() for op in f.ops())


@pytest.mark.parametrize("topic", COMPILED)
def test_recursion_compiles(topic):
    assert_calls_compile([*map(compiled, COMPILED[topic])])


@pytest.mark.parametrize("source", REFUSED)
def test_refused_with_the_line(source):
    with pytest.raises(clew.NotCompilable, match=rf"line \d+\) .*{REFUSED[source]}"):
        Build(Calls([compiled(source)], [(1, 2)]))


def test_a_refusal_inside_a_routine_names_its_own_line():
    def noisy(n):
        if n > 0:
            noisy(n - 1)
            print(n)
        return 0

    line = noisy.__code__.co_firstlineno + 3
    with pytest.raises(clew.NotCompilable, match=rf"line {line}\) calls print"):
        Build(Calls([lambda a, b: noisy(a)], [(1, 2)]))


def test_a_small_constant_depth_needs_no_calls():
    assert not calls_in(Calls([compiled("power(a, 5) + fibonacci(6)")], [(1, 2)]))
    assert calls_in(Calls([compiled("power(a, b)")], [(1, 2)]))


def test_numbers_widen_across_calls():
    assert not compare(Calls([compiled("power(a, b) % 1009")], [(3, 4), (3, 70), (-2, 63)]))


def test_python_decides_near_its_recursion_limit():
    depths = [(10, 0), (300, 0), (sys.getrecursionlimit(), 0), (10**7, 0)]
    takeovers = compare(Calls([compiled("descend(a)")], depths))
    assert {at for _, at, *_ in takeovers} == {2, 3}


def test_a_small_machine_stack_is_never_overrun():
    def search():
        found.append(compare(Calls([compiled("descend(a)")], [(100, 0), (200_000, 0)])))

    found, limit, size = [], sys.getrecursionlimit(), threading.stack_size(1 << 20)
    sys.setrecursionlimit(10**6)
    try:
        (thread := threading.Thread(target=search)).start()
        thread.join()
    finally:
        threading.stack_size(size)
        sys.setrecursionlimit(limit)
    assert {at for _, at, *_ in found[0]} == {1}


def test_a_fault_names_the_line_inside_the_routine():
    def ratio(n):
        if n > 0:
            return ratio(n - 1) + 1
        return 1 // n

    build = Build(Calls([lambda a, b: ratio(a)], [(3, 0)]))
    walker = clew.engine.walkers.compiled.Compiled(build)
    walker.restart()
    _, line = walker.code.fault(walker.run(100, 100))
    assert line.number == ratio.__code__.co_firstlineno + 3


class Endless(clew.Problem):
    def start(self):
        return 80

    def choices(self, n):
        return range(2)

    def extend(self, n, choice):
        return n + 1

    def is_solution(self, n):
        return n > 81 and SCOPE["fibonacci"](n) == 0


def test_a_long_recursion_can_be_halted():
    walker = clew.engine.walkers.compiled.Compiled(Build(Endless()))
    walker.restart()
    threading.Timer(0.05, walker.halt).start()
    assert walker.code.fault(walker.run(100, 100))[0].name == "HALTED"


class Regions(clew.Problem):
    """Paints whole regions of a strip. Only `extend` is recursive, and `choices` a generator."""

    def __init__(self):
        self.walls, self.cells = [0, 0, 1, 0, 1, 0, 0, 0], [0] * 8

    def start(self):
        return 0

    def choices(self, depth, at=0):
        if at < len(self.cells):
            yield from self.choices(depth, at + 1 + self.walls[at])
            yield at

    def allows(self, depth, at):
        return not self.cells[at] and not self.walls[at]

    def extend(self, depth, at):
        if 0 <= at < 8 and self.allows(depth, at):
            self.cells[at] = depth + 1
            self.extend(depth, at - 1)
            self.extend(depth, at + 1)
        return depth + 1

    def retract(self, depth, at):
        for at, color in enumerate(self.cells):
            if color == depth + 1:
                self.cells[at] = 0

    def is_solution(self, depth):
        return depth == 2


def test_hooks_may_be_recursive_themselves():
    assert calls_in(Regions()) and not compare(Regions())
    assert clew.count(Regions(), engine="compiled") == clew.count(Regions(), engine="python")


def random_program(rng):
    """Two functions that call each other, share a counter and a list, and return numbers."""

    def expression(depth):
        if not depth:
            return rng.choice(["n", "x", "b", "count", "len(log)", str(rng.randint(-3, 9))])
        one, other = expression(depth - 1), expression(rng.randrange(depth))
        return rng.choice(
            [
                f"({one} {rng.choice('+-^&|')} {other})",
                f"({one} if {other} % 3 else x)",
                f"{rng.choice('fg')}(n - {rng.randint(1, 3)}, {one} % 50)",
                f"sum([{rng.choice('fg')}(n - 3, k) for k in range({one} % 3)])",
            ]
        )

    def function(name):
        forms = "count = {} % 99", "log.append({} % 9)", "x = {}", "if {} % 4 == 0: return x"
        lines = [rng.choice(forms).format(expression(2)) for _ in range(2)]
        lines = ["nonlocal count", f"if n <= 0: return {expression(0)}", *lines]
        body = "\n".join([*lines, f"return {expression(2)} % 1000"])
        return f"def {name}(n, x):\n{textwrap.indent(body, '    ')}\n"

    return (
        f"count, log = 0, [a]\n{function('f')}{function('g')}return digest([f(a, 1), count, *log])"
    )


@pytest.mark.parametrize("seed", range(6))
def test_random_recursive_programs(seed):
    assert_calls_compile([compiled(random_program(random.Random(seed)))])


def test_a_call_frees_the_lists_that_only_it_knows():
    def churn(n, kept):
        rows = []
        for k in range(12):
            rows.append([n, k])
        if n == 17:
            kept.append(rows)
        return 1 if n <= 0 else churn(n - 1, kept) + churn(n - 2, kept) + rows[n % 12][1]

    def both(a, b):
        kept = []
        return churn(a, kept) + digest(x for rows in kept for row in rows for x in row)

    problem = Calls([both], [(19, 0)])
    assert not compare(problem)
    walker = clew.engine.walkers.compiled.Compiled(Build(problem))
    walker.restart()
    assert walker.run(100, 100) == Status.DONE  # within its first arena
