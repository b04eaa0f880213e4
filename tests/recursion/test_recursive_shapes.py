"""The ways in which people write recursion: each compiles, and means what it means in Python."""

import math
from unittest.mock import patch

import pytest
from forcing import SPLIT, Generous, Way, compare, has_compiled

SHAPES = {
    "a NumPy board": """
        import numpy as np
        board = np.zeros((4, 4), dtype=int)
        @clew.fast
        def fill(at):
            if at == 16:
                return True
            r, c = divmod(at, 4)
            before = board[r] == 0
            for digit in range(1, 5):
                box = board[r // 2 * 2 : r // 2 * 2 + 2, c // 2 * 2 : c // 2 * 2 + 2].flatten()
                if not (np.any(board[r] == digit) or (board[:, c] == digit).any() or digit in box):
                    board[r, c] = digit
                    if before[c] and digit not in box and fill(at + 1):
                        return True
                    board[r, c] = 0
            return False
        print(fill(0), board)
        """,
    "fractions": """
        from fractions import Fraction
        values = {1}
        @clew.fast
        def combine(numbers):
            if len(numbers) == 1:
                values.add(numbers[0])
                return numbers[0]
            a, b, *rest = numbers
            results = [a + b, a - b, a * b] + ([a / b] if b else [])
            return max(combine([*rest, result]) for result in results)
        print(repr(combine([Fraction(n) for n in (3, 4, 1, 4)])), values)
        """,
    "an IntEnum": """
        import enum
        class Cell(enum.IntEnum):
            EMPTY, RED, BLUE = range(3)
        rows, totals = [], {}
        @clew.fast
        def paint(row, at):
            if at == len(row):
                totals[row[1]] = totals.get(row[1], 0) + sum(row)
                return rows.append(row[:])
            for cell in Cell:
                if cell is not row[at - 1] or not cell:
                    row[at] = cell
                    paint(row, at + 1)
                    row[at] = 0
        paint([0] * 4, 0)
        print(rows, totals)
        """,
    "sets of letters, and printing sets and objects": """
        class Step:
            def __init__(self, letter):
                self.letter = letter
            def __repr__(self):
                return f"<{self.letter}>"
        @clew.fast
        def arrange(left, steps, used):
            print(steps, used, {len(left): Step(left)})
            print(*steps, sep="-")
            for letter in set(left):
                rest = left.replace(letter, "", 1)
                arrange(rest, [*steps, Step(letter)], used | {rest})
        arrange("abca", [], set())
        """,
    "byte arrays": """
        used, rows = bytearray(4), []
        @clew.fast
        def arrange(row):
            if len(row) == 4:
                used[0] += 1
                return rows.append(row[::-1])
            for at in range(1, 4):
                if not used[at] or len(row) == 3:
                    used[at] = True
                    arrange(row + bytearray([at * 80]))
                    used[at] = False
        arrange(bytearray())
        print(used, rows)
        """,
    "logging that is switched off": """
        import logging, sys
        log = logging.Logger("search", logging.INFO)
        log.addHandler(logging.StreamHandler(sys.stdout))
        @clew.fast
        def count(n):
            log.debug("at %d", n)
            if n == 3:
                log.info("three")
            return count(n - 1) + count(n - 1) if n else 1
        print(count(2), count(4))
        log.level = logging.DEBUG
        log._cache.clear()
        print(count(2))
        """,
    "a grid or False": """
        def put(grid, at, digit):
            return digit not in grid.values() and {**grid, at: digit}
        @clew.fast
        def fill(grid):
            if grid is False:
                return 0
            return sum(fill(put(grid, len(grid), d)) for d in range(4)) if len(grid) < 3 else 1
        print(fill({}), fill(False))
        """,
    "a namespace and a cached property": """
        import functools, types
        stats = types.SimpleNamespace(calls=0)
        class Clock:
            @functools.cached_property
            def first_leaf(self):
                return stats.calls
        clock = Clock()
        @clew.fast
        def count(n):
            stats.calls += 1
            return count(n - 1) + count(n - 1) if n else clock.first_leaf
        print(count(4), stats)
        """,
    "writing to sys.stdout": """
        import sys
        write = sys.stdout.write
        @clew.fast
        def spell(word):
            if len(word) == 3:
                return sys.stdout.write(word) + write("\\n")
            print(len(word), end=" ", file=sys.stdout)
            return spell(word + "a") + spell(word + "b")
        print(spell(""))
        """,
    "a generator that passes items on by a loop": """
        @clew.fast
        def arrange(path, n):
            if len(path) == n:
                yield path[:]
            for x in range(n):
                if x not in path:
                    path.append(x)
                    for found in arrange(path, n):
                        yield found
                    path.pop()
        print(list(arrange([], 4)))
        """,
    "a generator that reads the last item that it passed on": """
        @clew.fast
        def count(n):
            x = 0
            if n:
                for x in count(n - 1):
                    yield x
            yield x + n
        print(list(count(4)))
        """,
    "a count": """
        @clew.fast
        def place(row, n, columns, rising, falling):
            if row == n:
                return 1
            total = 0
            for c in range(n):
                if c not in columns and row + c not in rising and row - c not in falling:
                    columns.add(c); rising.add(row + c); falling.add(row - c)
                    total += place(row + 1, n, columns, rising, falling)
                    columns.remove(c); rising.remove(row + c); falling.remove(row - c)
            return total
        print([place(0, n, set(), set(), set()) for n in (4, 6, 7, 7, 7)])
        """,
    "a best value": """
        COST = [[0, 2.5, 9, 10], [1, 0, 6, 4], [15, 7, 0, 8], [6, 3, 12, 0]]
        @clew.fast
        def tour(at, left):
            if not left:
                return COST[at][0]
            return min(COST[at][to] + tour(to, left - {to}) for to in left)
        print(tour(0, frozenset({1, 2, 3})))
        """,
    "a tuple": """
        ITEMS = [("map", 9, 150), ("water", 153, 200), ("tin", 68, 45), ("cheese", 23, 30)]
        @clew.fast
        def pack(i, room):
            if i == len(ITEMS):
                return 0, []
            name, weight, worth = ITEMS[i]
            best = pack(i + 1, room)
            if weight <= room:
                value, names = pack(i + 1, room - weight)
                if value + worth > best[0]:
                    best = value + worth, [name] + names
            return best
        print(pack(0, 200))
        """,
    "the first solution, left on the board": """
        @clew.fast
        def fill(board, at=0):
            if at == 16:
                return True
            r, c = divmod(at, 4)
            if board[r][c]:
                return fill(board, at + 1)
            for digit in range(1, 5):
                if digit not in board[r] and all(row[c] != digit for row in board):
                    board[r][c] = digit
                    if fill(board, at + 1):
                        return True
                    board[r][c] = 0
            return False
        board = [[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0], [2, 0, 1, 0]]
        rows = board[:]
        print(fill(board))
        """,
    "nonlocal": """
        def split(weights):
            best, calls = float("inf"), 0
            @clew.fast
            def share(i, gap):
                nonlocal best, calls
                calls += 1
                if i == len(weights):
                    best = min(best, abs(gap))
                elif abs(gap) - sum(weights[i:]) < best:
                    share(i + 1, gap + weights[i])
                    share(i + 1, gap - weights[i])
            share(0, 0)
            return best, calls
        print(split([31, 10, 20, 19, 4, 3, 6]), split([5, 8, 13, 27]))
        """,
    "global counters": """
        calls, counts = 0, [0] * 7
        @clew.fast
        def grow(size, last):
            global calls
            calls += 1
            counts[size] += 1
            for part in range(last, 7 - size):
                grow(size + part, part)
        grow(0, 1)
        """,
    "results.append": """
        @clew.fast
        def subsets(items, start, path, results):
            results.append(path[:])
            for i in range(start, len(items)):
                path.append(items[i])
                subsets(items, i + 1, path, results)
                path.pop()
        results = []
        subsets(["a", "bc", "d", "e"], 0, [], results)
        """,
    "results.append, with the copy forgotten": """
        path, results = [], []
        @clew.fast
        def bits(n):
            if not n:
                return results.append(path)
            for bit in 0, 1:
                path.append(bit)
                bits(n - 1)
                path.pop()
        bits(4)
        """,
    "methods": """
        class Coloring:
            tries = 0
            def __init__(self, edges):
                self.edges, self.colors, self.found = edges, {}, 0
            def fits(self, node, color):
                return all(self.colors.get(other) != color for other in self.edges[node])
            @clew.fast
            def paint(self, nodes):
                if not nodes:
                    self.found += 1
                    return
                for color in "red", "green", "blue":
                    Coloring.tries += 1
                    if self.fits(nodes[0], color):
                        self.colors[nodes[0]] = color
                        self.paint(nodes[1:])
                        del self.colors[nodes[0]]
        graph = Coloring({"a": "bc", "b": "ac", "c": "abd", "d": "c"})
        graph.paint(list("abcd"))
        """,
    "static methods and class methods": """
        class Stairs:
            STEPS = 1, 2, 3
            @staticmethod
            @clew.fast
            def slow(n):
                return 1 if n < 2 else Stairs.slow(n - 1) + Stairs.slow(n - 2)
            @classmethod
            @clew.fast
            def quick(cls, n):
                return sum(cls.quick(n - step) for step in cls.STEPS if step <= n) or 1
        print(Stairs.slow(8), Stairs().quick(7))
        """,
    "lists that are built and returned": """
        @clew.fast
        def orders(word):
            if len(word) <= 1:
                return [word]
            return [c + end for i, c in enumerate(word) for end in orders(word[:i] + word[i + 1 :])]
        print(orders("clew"))
        """,
    "print": """
        @clew.fast
        def move(n, source, target, spare):
            if n:
                move(n - 1, source, spare, target)
                print("disk", n, f"{source} -> {target}", sep=": ", end=".\\n")
                move(n - 1, spare, target, source)
        move(4, "A", "C", "B")
        """,
    "mutual recursion": """
        @clew.fast
        def highest(pile):
            return max(lowest(pile - take) for take in (1, 2, 3) if take <= pile) if pile else -1
        @clew.fast
        def lowest(pile):
            return min(highest(pile - take) for take in (1, 2, 3) if take <= pile) if pile else 1
        print(highest(7), lowest(8))
        """,
    "ints of any size": """
        @clew.fast
        def product(low, high):
            if high - low < 2:
                return low
            return product(low, (low + high) // 2) * product((low + high) // 2, high)
        print(product(1, 10), product(1, 22), product(1, 60))
        """,
    "every kind of parameter": """
        @clew.fast
        def walk(n, /, step=1, *taken, goal=5, log=[]):
            if n >= goal:
                log.append(n)
                return n == goal
            return walk(n + step) + walk(n + 2, step=2, goal=goal)
        print(walk(0), walk(0, goal=6))
        """,
    "a tree of objects": """
        class Node:
            def __init__(self, depth):
                self.value = depth
                self.left, self.right = (Node(depth - 1) if depth else None for _ in "lr")
        @clew.fast
        def mirror(node):
            if node is None:
                return 0
            node.left, node.right = node.right, node.left
            node.value += mirror(node.left) + mirror(node.right)
            return node.value
        root = Node(3)
        left = root.left
        print(mirror(root))
        """,
    "the order of a set": """
        @clew.fast
        def visit(n, seen):
            seen.add(n * 8 % 50)
            if n:
                visit(n - 1, seen)
                visit(n // 2, seen)
            if n % 3 == 0:
                seen.discard(n * 16 % 50)
        seen = set()
        visit(9, seen)
        print(seen, seen.pop())
        """,
    "stopping by an exception": """
        class Found(Exception):
            pass
        @clew.fast
        def search(path, left):
            if left == 0:
                raise Found(path[:])
            for coin in 9, 7, 5:
                if coin <= left:
                    path.append(coin)
                    search(path, left - coin)
                    path.pop()
        path = []
        try:
            search(path, 22)
        except Found as found:
            print(found)
        """,
}

CHANGES = {
    "a global is rebound": "WAYS = [1, 3]",
    "a list is changed": "WAYS[1] = 4",
    "a list grows": "WAYS.append(3)",
    "a number becomes a float": "UNIT = 0.5",
    "a number becomes a bool": "UNIT = True",
    "a number becomes huge": "UNIT = 10**30",
    "a helper is replaced": "def worth(n): return n - 7",
    "a helper's code is replaced": "worth.__code__ = (lambda n, extra=0: 9).__code__",
    "a helper's default is replaced": "worth.__defaults__ = (5,)",
    "a method is replaced": "Rule.bonus = lambda self: 3",
    "a field hides a method": "rule.bonus = lambda: 4",
    "a field hides a class attribute": "rule.size = 6",
    "a class attribute is changed": "Rule.size = 2",
    "a special method is replaced": "Rule.__neg__ = lambda self: 3",
    "a property is replaced": "Rule.fee = property(lambda self: 3)",
    "an object changes its class": "rule.__class__ = type('Other', (Rule,), {'size': 5})",
    "a builtin is replaced": "builtins.spell = lambda n: 'three'",
    "a namespace is changed": "options.toll = 3",
    "a builtin is hidden": "abs = lambda n: 8",
    "a global is deleted": "del UNIT",
    "the function's name is rebound": "first, climb = climb, lambda n: 100; print(first(5))",
}

FAILURES = {
    "raise": 'raise ValueError("no way", path)',
    "raise from": 'raise KeyError(n) from OSError("first")',
    "exit": "raise SystemExit(3)",
    "assert": 'assert n > 1, f"at {n}"',
    "index": "path[10] = 1",
    "division": "print(1 / n)",
    "types": 'print(n + "1")',
    "a name": "print(missing)",
    "an unbound local": "print(step)",
    "in a helper": "check(n)",
    "a dict that grows in a loop": "for k in table: table[k + 1] = 0",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_compiles_and_agrees_with_python(shape, tmp_path):
    outcome, runs = compare(tmp_path, SHAPES[shape], [Way(0), Way(1), SPLIT])
    assert outcome.error is None
    for sites in runs:
        assert has_compiled(sites), [site.cause for site in sites]


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_between_calls_is_seen(change, tmp_path):
    source = f"""
        class Rule:
            size = 1
            def bonus(self):
                return self.size
            def __neg__(self):
                return 0
            fee = property(lambda self: 0)
        import builtins, types
        options = types.SimpleNamespace(toll=0)
        WAYS, UNIT, rule, builtins.spell = [1, 2], 1, Rule(), repr
        def worth(n, extra=0):
            return abs(n) * UNIT + extra + rule.bonus() + -rule + rule.fee + len(spell(n))
        @clew.fast
        def climb(n):
            return sum(climb(n - way) for way in WAYS) if n > 0 else worth(n) + options.toll
        print(climb(5))
        {CHANGES[change]}
        print(climb(5))
        """
    with patch("builtins.spell", create=True):
        outcome, [sites] = compare(tmp_path, source, [Way()])
    assert outcome.printed[0] != outcome.printed[1] or "True" in source
    assert has_compiled(sites)


@pytest.mark.parametrize(
    "spy", ["patch('builtins.print', Spy().write)", "patch('sys.stdout', Spy())"]
)
@pytest.mark.parametrize("name", ["course", "my-packages"])
def test_code_that_takes_the_output_sees_the_data_of_that_moment(spy, name, tmp_path):
    (folder := tmp_path / name).mkdir()
    source = f"""
        from unittest.mock import patch
        calls, seen = 0, set()
        class Spy:
            def write(self, text):
                seen.add(calls)
        @clew.fast
        def count(n):
            global calls
            calls += 1
            print(n)
            return n and count(n - 1)
        count(2)
        with {spy}:
            count(2)
        """
    outcome, _ = compare(folder, source, [Way()])
    assert outcome.data["seen"][1][1] == ["'int 4'", "'int 5'", "'int 6'"]


@pytest.mark.parametrize("failure", FAILURES)
def test_an_error_has_pythons_traceback_and_leaves_pythons_data(failure, tmp_path):
    source = f"""
        path, table, calls = [], {{0: 0}}, 0
        def check(n):
            return [][n]
        @clew.fast
        def descend(n):
            global calls
            calls += 1
            print(path)
            if path == [2, 1]:
                {FAILURES[failure]}
            for step in range(1, n + 1):
                path.append(step)
                descend(n - step)
                path.pop()
        descend(3)
        """
    outcome, _ = compare(tmp_path, source, [Way(0), Way(1), SPLIT])
    with patch("clew.recursion.calls.LONG_FAULT", -1):
        compare(tmp_path, source, [Way(0), Way(workers=2)])
    assert [name for name, _ in outcome.error[2]].count("descend") == 3


@pytest.mark.parametrize(
    "step",
    ["1 + dive(n - 1)", "1 + other(n)", "sum([dive(n - 1) + 1 for _ in range(1)])"],
    ids=["itself", "through a helper", "through a comprehension"],
)
@pytest.mark.parametrize("start", [-1, 5000], ids=["endless", "too deep"])
def test_recursion_stops_where_python_stops_it(step, start, tmp_path):
    source = f"""
        calls = 0
        def other(n):
            return dive(n - 1)
        @clew.fast
        def dive(n):
            global calls
            calls += 1
            return {step} if n else 0
        print(dive(300))
        dive({start})
        """
    outcome, runs = compare(tmp_path, source, [Way(0), Way(2)])
    assert outcome.error[0] == "RecursionError"
    assert all(map(has_compiled, runs))


def test_recursion_goes_as_deep_as_a_raised_limit_allows(tmp_path):
    source = """
        import sys
        sys.setrecursionlimit(10**6)
        @clew.fast
        def dive(n):
            return (3 * dive(n - 1) + n) % 1009 if n else 0
        print(dive(200_000))
        """
    outcome, [sites] = compare(tmp_path, source, [Way()])
    assert outcome.error is None
    assert has_compiled(sites)


@pytest.mark.parametrize(
    "arguments",
    [
        "n, 'x%d', [n, None], (n,), n / 4",
        "(n, n)",
        "",
        "*range(n), sep='%s', end='%'",
        "n, n, sep=None, end=None",
        "n, flush=True",
        "n, 'é' if n == 1 else 'e'",
        "n, n, sep=1 if n == 1 else None",
    ],
)
def test_a_file_gets_what_print_would_write(arguments, tmp_path):
    source = f"""
        import contextlib, io
        @clew.fast
        def count(n):
            print({arguments})
            return n and count(n - 1) + print_too(n)
        def print_too(n):
            print("back at", n)
            return 1
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as file:
            with contextlib.suppress(TypeError, UnicodeError):
                count(3)
        text = file.detach().getvalue()
        """
    outcome, [sites] = compare(tmp_path, source, [Way()])
    assert outcome.error is None
    assert has_compiled(sites)


@pytest.mark.parametrize("shape", ["a count", "a tuple", "writing to sys.stdout"])
def test_a_call_that_is_raced_has_its_effects_once(shape, tmp_path, monkeypatch):
    monkeypatch.setattr(Generous, "wants_race", lambda self, *seconds: True)
    _, [[site]] = compare(tmp_path, SHAPES[shape], [Way(1)])
    assert (site.translations > 0, site.calls, site.rest_ends) == (True, 0, -math.inf)


def test_a_guess_leaves_no_keys_in_a_defaultdict(tmp_path, monkeypatch):
    source = """
        from collections import defaultdict
        groups = defaultdict(list, {0: [5]})
        @clew.fast
        def visit(n):
            groups[n].append(len(groups))
            return visit(n - 1) + visit(n - 1) if n else 1
        visit(3)
        print(groups[3], groups[2])
        """
    monkeypatch.setattr("clew.recursion.guessing.Guess.is_safe", lambda self: True)
    outcome, _ = compare(tmp_path, source, [SPLIT])
    assert outcome.printed[0] == "[2] [3, 4]"


def test_a_long_count_uses_the_workers(tmp_path):
    _, [[site]] = compare(tmp_path, SHAPES["a count"], [SPLIT])
    assert site.workers == SPLIT.workers
