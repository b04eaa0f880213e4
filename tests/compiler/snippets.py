"""Hook code by topic. Each snippet is an expression in `a` and `b`, or statements that return."""

import bisect
import collections
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from differential import digest

import clew


class Point(NamedTuple):
    x: int
    y: int = 4

    def __add__(self, other):
        return Point(self.x + other[0], self.y + other[1])

    def norm(self):
        return abs(self.x) + abs(self.y)


@dataclass(frozen=True)
class Box:
    width: int
    height: int = 2

    @property
    def area(self):
        return self.width * self.height


class Guest:
    def __init__(self, name, age, friends=()):
        self.name, self.age, self.friends = name, age, list(friends)

    def is_older(self, other):
        return self.age > other.age

    @property
    def initial(self):
        return self.name[0]


@dataclass
class Item:
    weight: int
    value: float


@dataclass
class Sack:
    weight: int = 0
    names: list = dataclasses.field(default_factory=list)


class Color(enum.Enum):
    RED = 1
    GREEN = 5


class Suit(enum.IntEnum):
    NONE = 0
    CLUBS = 1
    HEARTS = 2
    SPADES = 5

    def doubled(self):
        return 2 * self


@functools.total_ordering
class Tag:
    def __init__(self, number):
        self.number = number

    def __lt__(self, other):
        return self.number < other.number

    def __str__(self):
        return f"<{self.number}>"

    def __repr__(self):
        return f"Tag({self.number})"


def terms(x):
    """A number that tells a fraction from others, and from an int."""
    return digest((x.numerator, x.denominator)) if isinstance(x, Fraction) else -x


class Base:
    scale = 3

    def scaled(self, x):
        return self.scale * x

    @staticmethod
    def double(x):
        return 2 * x

    @classmethod
    def triple(cls, x):
        return cls.scale * x


class Derived(Base):
    def scaled(self, x):
        return super().scaled(x) + 1


def helper(x, y=2, *rest, z=3):
    return x + 10 * y + 100 * z + sum(rest)


def adder(n):
    return lambda x: x + n


def evens(n):
    for i in range(n):
        if i % 2 == 0:
            yield i


def spell(text):
    return digest(map(ord, text))


def exact(x):
    """A number that tells a small float from its neighbors."""
    return int(x * 2**20) * 3 + int((x * 2**20 - int(x * 2**20)) * 2**40)


def find(a, b):
    for at, x in enumerate((5, 3, 1)):
        if x == a:
            return at, x + b
    return None


SCOPE = {
    **{f.__name__: f for f in (spell, exact, find)},
    **{m.__name__: m for m in (collections, clew, copy, dataclasses, functools, itertools, math)},
    **{m.__name__: m for m in (bisect, heapq, operator)},
    **{f.__name__: f for f in (Point, Box, Sack, Color, Base, digest, helper, adder, evens)},
    **{f.__name__: f for f in (Fraction, Suit, Tag, terms)},
    "THIRDS": {Fraction(1, 3): 1, 2: 2, 0.5: 3, Fraction(-7, 5): 4},
    "SUITS": [Suit.HEARTS, Suit.NONE, Suit.SPADES, Suit.CLUBS],
    "RANKS": {Suit.CLUBS: 7, Suit.SPADES: 8},
    "SIEVE": bytearray([0, 0, 1, 1, 0, 255]),
    "DERIVED": Derived(),
    "TABLE": [5, 3, 8, 1, 9, 2, 7],
    "LONG": tuple(range(100, 140)),
    "NESTED": [[1, 2, 3], [], [4], [5, 6]],
    "PAIRS": [(1, 2), (0, -1), (3, 3)],
    "DENSE": {0: 4, 1: 7, 2: 9},
    "SPARSE": {-7: 1, 6: 2, 100: 3},
    "BY_PAIR": {(0, 0): 1, (1, 2): 5, (3, 5): 6},
    "NAMES": ["ann", "bob", "", "cy"],
    "AGES": {"ann": 30, "bob": 41},
    "PRIMES": {2, 3, 5, 7},
    "LINKS": [{1, 8, 16}, set(), {9, 2}, {3}],
    "ROADS": {"ann": {"bob": 4, "cy": 2}, "bob": {"ann": 4}, "cy": {}},
    "GRAPH": collections.defaultdict(list, {0: [1, 2], 1: [], 2: [0]}),
    "NEAR": collections.defaultdict(list, {0: [1, 2], 2: [0]}),
    "SCORES": collections.defaultdict(int, {(0, 1): 4}),
    "EMPTY": Sack(),
    "SECOND": operator.itemgetter(1),
    "np": np,
    "GRID": np.arange(12).reshape(3, 4) - 2,
    "LENGTHS": np.array([[0.1, math.inf], [2.5, 1 / 3]]).T,
    "FLAGS": np.array([True, False, True]),
    "SCALARS": list(np.array([4, -1, 2])),
    "HALF": np.float64(0.5),
    "TALLY": collections.Counter("banana"),
    "MAZE": ["#.S", "..#", "7é."],
    "GUESTS": [Guest("ann", 30, [1, 2]), Guest("bob", 41), Guest("cy", 9, [0])],
    "ITEMS": [Item(3, 1.5), Item(4, 0.1), Item(9, 2.0)],
    "BOXES": [Box(1), Box(2, 3), Box(1)],
    "COLORS": [Color.GREEN, Color.RED, None],
    "MILES": [0.1, 0.2, 0.7, 1e16, -1e16, 3.0, 1 / 3],
    "SHUFFLED": [x * 7919 % 101 for x in range(60)],
}

MUST_COMPILE = {
    "arithmetic": [
        *(f"a {op} b" for op in "+ - * // % & | ^ << >> < <= == != > >= and or".split()),  # noqa: SIM905
        *("-a", "+a", "~a", "not a", "a ** abs(b)", "2 ** abs(a)", "a // 4", "a % 8", "a % -3"),
        *("0 <= a < b", "a if b else -a", "(a > 0) + (b > 0)", "(a > 0) & (b > 0) | a"),
    ],
    "fractions": [
        *(f"terms(Fraction(a, b) {op} Fraction(b - 1, 6))" for op in ("+", "-", "*", "/", "%")),
        *(f"terms(a {op} Fraction(b, 4))" for op in ("+", "-", "*", "/", "//", "%")),
        *(f"Fraction(a, 3) {op} b" for op in ("<", "<=", "==", "!=", ">", ">=")),
        *("terms(Fraction(a, 2) ** b)", "terms(-Fraction(a))", "terms(abs(Fraction(a, b)))"),
        *("bool(Fraction(a, b))", "Fraction(a, b) < math.inf", "b / 4 >= Fraction(a, 2)"),
        *("terms(sum(Fraction(1, n) for n in range(1, a)))", "Fraction(a, b) in (None, 1, 'x')"),
    ],
    "functions of fractions": [
        *(f"{f}(Fraction(a, b))" for f in ("int", "round", "math.floor", "math.ceil", "hash")),
        *("hash(Fraction(a, 1_000_003 + b))", "exact(float(Fraction(a, b)))"),
        *(
            "spell(str(Fraction(a, b)))",
            "spell(repr(Fraction(a, b)))",
            "terms(Fraction('1/3') * a)",
        ),
        *("THIRDS.get(Fraction(a, b + (b == 0) * 3), 0)", "Fraction(a, b) in PRIMES"),
        *("len({Fraction(a, b), Fraction(b, 2), 1})", "terms(max(Fraction(a, 3), Fraction(b, 2)))"),
        "digest(map(terms, sorted(Fraction(a, n) for n in (3, 1, 2))))",
    ],
    "members of an IntEnum": [
        *("Suit(a) + b", "-Suit(a)", "SUITS[a] * SUITS[b]", "SUITS[a] < b", "SUITS[a] == SUITS[b]"),
        *("SUITS[a] is Suit.CLUBS", "SUITS[a] is b", "bool(SUITS[a])", "TABLE[SUITS[a]]"),
        *("SUITS[a].value", "spell(SUITS[a].name)", "SUITS[a].doubled()", "hash(SUITS[a])"),
        *(
            "RANKS.get(a, 0)",
            "RANKS[SUITS[a]]",
            "SUITS[a] in PRIMES",
            "a in SUITS",
            "DENSE[Suit(a)]",
        ),
        *(
            "len({SUITS[a], b})",
            "a in {SUITS[b]}",
            "sum(s * a for s in Suit)",
            "int(max(SUITS[:a]))",
        ),
        *("digest([a] * SUITS[b])", "exact(SUITS[a] / 4)", "isinstance(SUITS[a] + 0, Suit)"),
    ],
    "byte arrays": [
        *("SIEVE[a]", "a in SIEVE", "digest(SIEVE[a:b])", "digest(SIEVE[::b])", "SIEVE.count(a)"),
        *("SIEVE.index(a)", "digest(bytearray(a))", "digest(bytearray([a, b > 0]) * b + SIEVE)"),
        *("bytearray([a]) == SIEVE[b : b + 1]", "bytearray([a]) == [a]", "digest(reversed(SIEVE))"),
        "x = SIEVE.copy(); x[a] = b * 100; x[0] += 1; x.append(a); return digest(x) + x.pop()",
        "x = bytearray(2); x[b] = a > 0; return type(x[b]) is int and x[b]",
    ],
    "enums by value and by name": [
        *("Color(a).value", "Color(a) is COLORS[b]", "Suit(a > b) + 0", "Color[NAMES[a]].value"),
        *("Color[('RED', 'GREEN')[a]].value", "Suit[SUITS[a].name] + 0"),
    ],
    "hashes of built strings": [
        *("hash(str(a) * (a + b + 9))", "hash('é' * a + str(b))", "hash('€' * a + str(b))"),
        *("hash('\\U0001f600' * a + 'x' * b)", "spell(''.join(set(str(a * 7919 + b))))"),
        "spell(''.join({name + str(a) for name in NAMES} | {'ann'}))",
    ],
    "floats as text": [
        *("spell(f'{a / 8:.2f}')", "spell(f'{a / 2:.0f}')", "spell(f'{0.001 * a:7.1f}')"),
        *("spell(f'{a:<6.3f}')", "spell('%.1f|%-7.2f|%6.2f' % (a * 0.35, b, 2.675 * a))"),
        "spell(format(MILES[b % 3] * a, '^16.12f'))",
    ],
    "objects and containers as text": [
        *(
            "spell(f'{Tag(a)} {Tag(b)!r} {[Tag(a)]}')",
            "spell('%s' % Tag(a))",
            "spell(ascii(Tag(a)))",
        ),
        *("spell(str({a, b, 8}))", "spell(str(set(range(a))))", "spell(str({a: [b], 'x': None}))"),
    ],
    "turned arrays": ["int(GRID.T[a, b])", "GRID[:a].size", "digest(GRID[:, a:].T.tolist()[b])"],
    "identity of bools": [
        *("{0: False, 1: True}.get(a) is False", "a is True", "NAMES[a] is not False"),
        *("operator.index(a > b) is True", "Tag(a) >= Tag(b)"),
    ],
    "number functions": [
        *("a.bit_count()", "a.bit_length()", "digest(divmod(a, b))", "abs(a)", "bool(a)", "int(a)"),
        *("min(a, b)", "max(a, b, 1)", "pow(a, 3)", "math.gcd(a, b)", "math.isqrt(a)"),
        *("math.prod((a, b, 2))", "digest(clew.bits(a))", "a + math.comb(5, 2)"),
        *(
            "math.comb(a, b)",
            "math.factorial(a)",
            "round(a)",
            "functools.reduce(operator.mul, (a, b))",
        ),
    ],
    "generator expressions": [
        "any(x == a for x in TABLE)",
        "all(x > b for x in range(a))",
        "sum(x * a for x in TABLE if x > b)",
        "min(x - a for x in range(b))",
        "max((x for x in TABLE if x < a), default=-1)",
        "min(TABLE, key=lambda x: abs(x - a))",
        "next((x for x in TABLE if x < a), b)",
        "digest(x + y for x in range(a) for y in range(x, b))",
        "digest(evens(a))",
        "max(PAIRS, key=operator.itemgetter(a))[0]",
        "digest(map(operator.sub, range(a), TABLE))",
        "digest(map(abs, filter(None, (a, b, 3))))",
    ],
    "loops": [
        "digest(i * x for i, x in enumerate(TABLE, a))",
        "digest(x - y for x, y in zip(range(a), TABLE))",
        "digest(x - y for x, y in zip(range(a), range(b), strict=True))",
        "digest(x + y for x, y in zip(range(a), SPARSE))",
        "digest(reversed(range(a, 5, 2)))",
        "digest(reversed(SPARSE)) + a",
        "digest(range(a, -a, b))",
        "len(range(a, 9, b)) + (a in range(1, 9, b))",
        """
        while a > 0 and b < 9:
            a, b = a - 1, b + a
            if b == 4:
                continue
            if b == 7:
                break
        else:
            b = -b
        return b
        """,
        """
        for x in range(a):
            for y in range(b):
                if x * y == 2:
                    break
            else:
                continue
            return x
        return -1
        """,
        """
        def first():
            for x in range(a):
                if x > b:
                    return (y for y in range(x))
            return ()
        return digest(first())
        """,
    ],
    "tuples": [
        *("a in (1, 2, 3)", "(a, b) in PAIRS", "(a, b, 3)[a]", "LONG[a * b]", "(a, b) < (b, 1)"),
        *("digest((a, b) + (1,))", "digest((a,) * b)", "digest((*range(a), b))"),
        *("digest(LONG[a:b])", "digest(tuple(x for x in TABLE if x > a))", "(a, b, 1).index(1)"),
        *("(a, b, a).count(b)", "(a, (b, 1)) == (1, (2, 1))", "digest(PAIRS[a])"),
    ],
    "lists": [
        *("TABLE[a]", "NESTED[a][b]", "len(NESTED[a])", "digest(TABLE[a::b])", "[a, b] in NESTED"),
        *("digest([a] * b + [1])", "[a, b] == [1, 2]", "[1, a] <= NESTED[b]", "not NESTED[a]"),
        "digest([x * a for x in TABLE if x > b])",
        "digest(sorted([a, b, 1, -a], reverse=True))",
        "digest(sorted(TABLE, key=lambda x: x % 3 * a))",
    ],
    "changing lists": [
        "x = [1, 2, 3]; x[a] = b; x[0] += 1; return digest(x)",
        "x = [1, 2, 3]; x.append(a); return x.pop(b) + digest(x)",
        "x = [1, 2, 3]; x.insert(a, b); x.remove(2); x.reverse(); return digest(x)",
        "x = [3, a, b]; y = x.copy(); x.sort(); del y[a]; y += x; return digest(y)",
        "x = [a, b]; x.extend(x); x.extend(y for y in (1, 2, 2) if y not in x); return digest(x)",
        "x = collections.deque(range(a)); x.append(b); return x.popleft() + 7 * x.pop() + len(x)",
        "x = [[0, 0]] * 2; x[0][1] = a; return x[1][1]",
        "x = [[a], [b, 1]]; x[0], x[1] = x[1], x[0]; return digest(x[0])",
        """
        x = list(range(a))
        for y in reversed(x):
            b = 3 * b + y + x.pop()
        return b
        """,
        """
        x = [1]
        for y in x:
            if y < 5 * a:
                x.append(y + 1)
        return digest(x)
        """,
    ],
    "tables": [
        *("DENSE[a]", "SPARSE.get(a, b)", "a in SPARSE", "BY_PAIR.get((a, b), 0)", "a in PRIMES"),
        *("AGES[NAMES[a]]", "NAMES[a] == 'bob'", "bool(NAMES[a])", "'abc'[a] == 'b'"),
        "sum(k * v for k, v in SPARSE.items() if k < a)",
        "(None if a else b) is None",
        "(Color.RED if a else Color.GREEN) is Color.RED",
        "a + Color.GREEN.value",
        "sum(color.value > a for color in Color)",
    ],
    "unpacking": [
        "first, *rest = TABLE[:a]; return first + digest(rest)",
        "x, *middle, y = a, b, 1, 2; return x - y + digest(middle)",
        "*rest, last = range(a); return last + len(rest)",
        "digest([*TABLE[a:], b, *range(b)])",
        """
        match TABLE[:a] if b else (a, "x") if a else None:
            case (1, "x") | []:
                return 1
            case [first, *_, last] if first != b:
                return 2 + (last == 3)
        return 0
        """,
        "x = TABLE[:]; x[a:b] = [b, b]; return digest(x)",
        "x = TABLE[:]; del x[a:]; y = x; x[:] = x + [b]; return digest(y)",
        """
        def both():
            yield from evens(a)
            yield from (b, 1)
        return digest(both())
        """,
        """
        def guarded():
            if a < 3:
                for i in range(b):
                    yield i
        return digest(guarded())
        """,
    ],
    "None or a value": [
        "found = find(a, b); return -1 if found is None else found[1]",
        "x, y = find(a, b); return x + y",
        "digest(find(a, b) or (7, 8))",
        "find(a, b) == (2, 3)",
        "x = [None] * 3; x[a % 3] = [a]; x[b % 3].append(b); return digest(x[a % 3])",
        "x = [find(a, b), None]; return x.index(None) + (x[0] in PAIRS)",
        "(abs if a > b else adder(b))(a)",
        """
        best, fewest = None, math.inf
        for at, row in enumerate(NESTED):
            if b < len(row) < fewest and at != a:
                best, fewest = row, len(row)
        return -1 if best is None else best[fewest - 1]
        """,
    ],
    "sets": [
        *("len({a, b, 1})", "len(set(TABLE[a:]) | {b})", "digest(sorted({a, b, 3} - PRIMES))"),
        *("sum(PRIMES & {a, b})", "max({a, 2} ^ {b, 2}, default=9)", "{a, b} <= PRIMES"),
        *("{a, b} == {1, 2}", "frozenset((a, b)) > {a}", "PRIMES.isdisjoint(range(a, b))"),
        *("len({x % 3 for x in range(a)})", "digest(LINKS[a])", "digest(PRIMES) + a"),
        *("all(x > 1 for x in {a, b})", "any(6 // x > 2 for x in {a + 9, b + 9})"),
        "x = {1}; x.add(a); x.discard(b); x |= {5}; x -= {6}; x.remove(1); return sum(x)",
        "x = {1, 2}; y = x; x &= {a, 2}; x ^= {b}; x.update(range(a)); return sum(y)",
    ],
    "loops over sets": [
        *("sum({x % 3 for x in {a, b, 9}})", "digest(sorted([x // 2 for x in {a, b} if x]))"),
        *("len(list({a, b}))", "1 in [x * y for x in {a, b} for y in {b, 1}]"),
        "max([digest([x, y][1:]) for x in {a, 8} for y in range(b) if any(x > z for z in DENSE)])",
        "x = []\nfor y in {a, b}:\n    x.append(2 * y)\nx.append(1)\nreturn sum(x)",
        """
        for x in {a, b, 8}:
            for y in {a, 5}:
                if 6 // (x + 9) == y:
                    return 7
            if x < -1:
                return 7
        return b
        """,
    ],
    "dicts": [
        *("{1: a, b: 2}.get(1, 0)", "len({x % 3: x for x in range(a)})", "TALLY['abc'[a % 3]]"),
        *("ROADS[NAMES[a]][NAMES[b]]", "sum(ROADS[NAMES[a]].values())", "digest(GRAPH[a % 3])"),
        *("digest({**SPARSE, a: b}.values())", "digest(DENSE | {a: 1})", "a in DENSE.values()"),
        *("digest(NEAR[a])", "SCORES[a, b]", "collections.Counter(TABLE[:a] + [b, 3])[3]"),
        "digest((TALLY - collections.Counter(NAMES[a])).values())",
        "x = collections.Counter((a, b)).copy(); x[1] -= 2; del x[5]; return digest(x + x)",
        "x = {1: 2}; x[a] = b; x[b] = x.get(b, 0) + 1; del x[1]; return digest(x)",
        "x = dict(PAIRS); y = x.copy(); x.pop(a, 0); return x.setdefault(b, len(y)) + len(x)",
        """
        x = {0: 1, 1: 2}
        for key, value in x.items():
            x[a] = value + b
        return digest(x.values())
        """,
    ],
    "strings": [
        *("MAZE[a][b] == '#'", "len(NAMES[a])", "spell(NAMES[a][::-1])", "NAMES[a] < NAMES[b]"),
        *("MAZE[a][b] in '.S'", "MAZE[a][b].isdigit()", "spell(NAMES[a].upper())"),
        *("'ab'[a] + NAMES[b][1:] in AGES", "AGES.get(''.join(w[b] for w in NAMES[:a]), 0)"),
        *("NAMES[a].startswith('abc'[b])", "NAMES[a][b:] in NAMES[0]", "spell(str(a * 37))"),
        *("int(''.join(str(x) for x in (abs(a), 0, 4)))", "spell('-'.join(NAMES[a:]))"),
        *("sum(x == y for x, y in zip(MAZE[a], MAZE[b]))", "'banana'.count('abc'[a])"),
        *("spell(f'{NAMES[a]}-{b}')", "spell(NAMES[a] * b)", "(NAMES[a] + 'b').index('b' * b)"),
        *(
            "spell(bin(a))",
            "(NAMES[a] + 'n').find('nn')",
            "spell((NAMES[a] + 'nnn').replace('nn', NAMES[1], b))",
        ),
        """
        word = ""
        for x in range(a):
            word += chr(97 + x + b)
        return spell(word) + (word == "ab")
        """,
    ],
    "objects": [
        *("GUESTS[a].age", "digest(GUESTS[a].friends)", "GUESTS[a].is_older(GUESTS[b])"),
        *("GUESTS[a] is GUESTS[b]", "GUESTS[a] in GUESTS[1:]", "GUESTS[a].initial == 'b'"),
        *("ITEMS[a].weight", "BOXES[a] == BOXES[b]", "BOXES[a].area", "COLORS[a].value"),
        *("isinstance(COLORS[a], Color)", "isinstance(a if b else None, int)"),
        *("isinstance((a, b), (list, tuple))", "bool(GUESTS[a] if b else None)"),
        *("(Sack(a) if b else EMPTY).weight", "Sack(a) == EMPTY", "isinstance(a or 'x', list)"),
        "dataclasses.replace(EMPTY, weight=a).weight",
    ],
    "floats": [
        *("exact(a / b)", "exact(MILES[a % 3] * b + 0.1 - a)", "MILES[a] < b", "a / 2 == b"),
        *("exact(sum(MILES[:a] + MILES[5:]) / 1e16)", "exact(sum(MILES[a % 3 :]))"),
        *("exact(math.sqrt(abs(a)))", "math.floor(a / 4) + 9 * math.ceil(b / 4)"),
        *("exact(min(a, 1.5))", "exact(abs(-ITEMS[a].value))", "bool(float(a))"),
        *("min(math.inf, a) % 4", "max(-math.inf, a if b else math.inf) > 2"),
        *("exact(abs(a) ** 0.5)", "exact((a / 7) ** b)", "exact((a or 0.3) ** 2)", "round(a / 2)"),
    ],
    "whole arrays": [
        *("bool(np.any(GRID[:, a] == b))", "bool((GRID[a:, 1:b] > 3).all())", "int(GRID[a].sum())"),
        *("int(np.sum(GRID[a:b, :a] != 2))", "int(np.count_nonzero(GRID[:a]))", "int(FLAGS.sum())"),
        *("b in GRID[a:, :3].flatten()", "int(GRID[:, a:].flatten()[b])", "any(GRID[a] <= b)"),
        *("bool((GRID[:, a:] > 4)[1, b])", "bool(np.all(LENGTHS[:a] < b))", "len(GRID[a:] < b)"),
        *(
            "int(not np.any(GRID[a]))",
            "int(GRID[a].any() & GRID[b].all())",
            "int(GRID[:a].sum() // 2)",
        ),
    ],
    "NumPy": [
        *(
            "int(GRID[a, b])",
            "int(GRID[a][b] * -GRID[1, 1] // 3)",
            "b in GRID[:, a]",
            "a in GRID[b:, 1:3]",
        ),
        *(
            "int(sum(GRID[a]))",
            "int(max(min(row) for row in GRID[a:]))",
            "GRID[a:b].shape[0] + len(GRID)",
        ),
        *(
            "exact(min(LENGTHS[a, b], 9) * HALF)",
            "int(sum(FLAGS[:a]))",
            "not FLAGS[a] & (GRID[0, b] < 0)",
        ),
        *(
            "int(SCALARS[a] + sum(x * b for x in SCALARS))",
            "int(digest(x - y for x, y in zip(TABLE, GRID[a])))",
        ),
    ],
    "library": [
        "digest(x * y for x, y in itertools.product(range(a), (1, b)))",
        "digest(digest(row) for row in itertools.product((a, b), repeat=3))",
        "digest(x - y for x, y in itertools.combinations(TABLE[:a], 2))",
        "digest(x - 2 * y for x, y in itertools.permutations(range(a), 2))",
        "digest(y - x for x, y in itertools.pairwise(TABLE[a:]))",
        "digest(itertools.accumulate(itertools.chain(range(a), (b,))))",
        "next(x for x in itertools.count(a) if x * x > b + 9)",
        "functools.reduce(lambda x, y: 2 * x - y, range(a))",
        "digest(sorted(SHUFFLED, key=lambda x: x % (abs(a) + 1), reverse=b > 0))",
        "pow(a, 77, b) + math.lcm(a, b)",
        "digest(itertools.chain.from_iterable(NESTED[a:]))",
        "digest(map(digest, zip(*NESTED[a : b + 9 : 3])))",
        "x = [[a], [b]]; y = copy.deepcopy(x); y[0][0] = 9; return x[0][0] + y[1][0]",
        "x = [[a], [b]]; y = copy.copy(x); y[0][0] = 9; y.pop(); return x[0][0] + len(x)",
        "dataclasses.replace(Box(a), height=b).area",
    ],
    "more number functions": [
        *("math.perm(a, b)", "math.perm(a)", "math.gcd(a, b, 6)", "math.lcm(a, b, 4)"),
        *("math.gcd(a) + math.lcm()", "round(25 * a, b - 1)", "round(a * 50, -2)"),
        *("math.trunc(a / 4)", "(a / 2).is_integer()", "math.isinf(a or math.inf)"),
        *("math.isfinite(a or math.inf) + math.isnan(b)", "math.isclose(a / 10 * 3, 0.3)"),
        *("(a or 0.5) // b == 1", "(a if b else 0.5) % 4 > 1", "int(abs(a) ** 0.5 % 1 == 0)"),
    ],
    "operator and type": [
        *(
            f"operator.{name}(a, b)"
            for name in "floordiv mod lshift rshift lt le eq ne ge gt".split()  # noqa: SIM905
        ),
        *(f"operator.{name}(a)" for name in ("neg", "pos", "invert", "abs", "not_", "truth")),
        *("operator.contains(TABLE, a)", "operator.getitem(TABLE, a)", "operator.pow(a, 2)"),
        *("digest(operator.itemgetter(a, b)(TABLE))", "getattr(GUESTS[a], 'age')"),
        "digest(operator.attrgetter('x', 'y')(Point(a, b)))",
        "max(GUESTS[a:], key=operator.attrgetter('age')).age",
        *("digest(sorted(range(a), key=TABLE.__getitem__))", "len(set.union({a}, {b}))"),
        *("digest(filter(PRIMES.__contains__, range(a)))", "digest(map(list.pop, [[a], [b]]))"),
        *("type(a) is int", "type((a, b)) is list", "type(Point(a))(b).x", "type([a]) is list"),
        *("type((1, 'x', None)[a]) is str", "type(find(a, b)) is tuple", "type(a > b) is int"),
    ],
    "iterators": [
        *("next(iter(TABLE[a:]), b)", "next(iter(DENSE)) + a", "digest(iter(evens(a)))"),
        "digest(x - y for x, y in zip(TABLE[b:], evens(a)))",
        "digest(x * y - z for x, y, z in zip(TABLE, reversed(TABLE[a:]), range(b)))",
        "digest(x * y for x, y in zip(range(b), (6 // (a - x) for x in itertools.count())))",
        "digest(x * y for x, y in zip(TABLE, itertools.cycle(range(a))))",
        "digest(x - y for x, y in itertools.zip_longest(range(a), TABLE[:b], fillvalue=9))",
        *("digest(itertools.islice(TABLE, a))", "digest(itertools.islice(TABLE, a, b))"),
        "digest(itertools.islice(TABLE, a, None, b))",
        "digest(itertools.islice((6 // (3 - x) for x in itertools.count()), a, b, 2))",
        *("digest(itertools.repeat(a, b))", "digest(map(pow, range(a), itertools.repeat(2)))"),
        "digest(itertools.takewhile(lambda x: x > a, TABLE))",
        "digest(itertools.dropwhile(lambda x: x > a, TABLE))",
        "digest(itertools.filterfalse(lambda x: x > a, TABLE))",
        "digest(itertools.starmap(operator.mul, PAIRS[a:]))",
        "digest(itertools.compress(TABLE, (x % 2 for x in range(a))))",
        "digest(itertools.accumulate(TABLE[a:], max, initial=b))",
        "digest(sum(NESTED[a:], [b])) + digest(sum(PAIRS[b:], ()))",
        *("TABLE.index(3, a)", "(1, 2, a, 1).index(1, a, b)"),
    ],
    "groups": [
        "digest(k + 2 * len(list(g)) for k, g in itertools.groupby(TABLE, lambda x: x > a))",
        "digest(k for k, _ in itertools.groupby([a, 1, b, 2]))",
        "digest(next(g) for _, g in itertools.groupby(SHUFFLED[:a], key=lambda x: x % b))",
        "spell(''.join(f'{len(list(g))}{k}' for k, g in itertools.groupby(str(11 * a * b))))",
    ],
    "selections": [
        *(
            f"digest(map(digest, itertools.{name}(TABLE[:a], {length})))"
            for name in ("combinations", "combinations_with_replacement", "permutations")
            for length in ("b", "2")
        ),
        "digest(map(digest, itertools.permutations(range(a))))",
        "digest(map(digest, itertools.product(range(a % 4), (1, 5), repeat=min(b, 2))))",
        "digest(spell(''.join(row)) for row in itertools.product('ab', repeat=b))",
    ],
    "heaps": [
        "x = SHUFFLED[: a + 9]; heapq.heapify(x); return digest(x)",
        "x = TABLE[:a]; heapq.heappush(x, b); return digest(x)",
        "x = SHUFFLED[: 3 * a]; return heapq.heappop(x) + digest(x)",
        "x = TABLE[:a]; return heapq.heapreplace(x, b) + digest(x)",
        "x = TABLE[:a]; return heapq.heappushpop(x, 2 * b) + digest(x)",
        "digest(heapq.nsmallest(a, TABLE[b:]))",
        "digest(heapq.nlargest(a, SHUFFLED, key=lambda x: x % b))",
        """
        heap, popped = [], []
        for x in SHUFFLED:
            heapq.heappush(heap, (x % (abs(a) + 1), x % 3))
            if x % 5 < b:
                popped.append(digest(heapq.heappop(heap)))
        return digest(popped) + digest(map(digest, heap))
        """,
    ],
    "bisection": [
        *("bisect.bisect_left((0, 1, 1, 3), a)", "bisect.bisect(LONG, 103 + a, b)"),
        *("bisect.bisect_right(TABLE, 4, a, b)", "bisect.bisect_left(TABLE, 4, hi=a + b)"),
        "bisect.bisect_left(range(99), a * b, key=lambda x: x * x)",
        "x = [0, 2, 2, 5]; bisect.insort(x, a, lo=b); return digest(x)",
        "x = [0, -2, 2, 5]; bisect.insort_left(x, a, key=abs); return digest(x)",
        "digest(sorted(SHUFFLED[: 9 * a + b]))",
    ],
    "any number of arguments": [
        *("max(*TABLE[:a], b)", "min(*TABLE[a:])", "math.gcd(*range(a, 9, 2))"),
        *("math.lcm(*TABLE[:a])", "digest(itertools.chain(*NESTED[a:]))"),
        "digest(map(digest, itertools.product(*NESTED[a:b])))",
    ],
    "odds and ends": [
        *("max(PAIRS[a:], key=SECOND)[0]", "type(a) == int", "type(a > b) != int"),
        *(
            "spell('%02d,%s' % (a, NAMES[b]))",
            "digest(spell(str(x)) + a for x in range(21, -9, -3))",
        ),
        *("collections.deque(range(a))[b]", "b in collections.deque(range(a))"),
        "x = collections.deque(range(a)); x[b] = 9; x.popleft(); return digest(x)",
    ],
    "queues": [
        *(
            f"x = collections.deque(range(a)); {change}\n"
            "return digest(x.pop() for _ in range(len(x)))"
            for change in (
                *("x.appendleft(b)", "x.extendleft(range(b))", "x.rotate(b)", "x.rotate()"),
                *("x.remove(b)", "x.insert(b, 9)", "x.reverse()", "x.clear()", "x = x.copy()"),
                "x.append(x.count(b) + x.index(1))",
            )
        ),
        *(
            f"""
            queue, seen = {new}, []
            while queue:
                seen.append(x := queue.{take})
                if x[0] < a:
                    queue.extend([(x[0] + 1, b), (x[0] + 2, x[0])])
            return digest(map(digest, seen))
            """
            for new, take in [("collections.deque([(0, 0)])", "popleft()"), ("[(0, 0)]", "pop(0)")]
        ),
    ],
    "functions and records": [
        *("helper(a)", "helper(a, b, 1, 2, z=b)", "helper(*(a, b))", "adder(a)(b)"),
        *("Base.double(a)", "DERIVED.triple(a)"),
        *("DERIVED.scaled(a)", "Base.triple(b)", "Point(a).norm()", "Point(a, b)._replace(x=1).x"),
        *("Box(a, height=b).area", "Point(a, b) == (1, 2)"),
        *("digest(Point(a) + (b, 1) + Point(2))", "digest((1,) + Point(a))", "len(Sack(a).names)"),
        """
        def bump():
            nonlocal a
            a += b
        for _ in range(b):
            bump()
        return a
        """,
        "later = (x + a for x in range(b)); a += 5; return digest(later)",
        """
        if a < 0:
            raise ValueError(f"{a} is negative")
        assert b, "zero"
        return a
        """,
        """
        try:
            return a // b
        finally:
            a += 1
        """,
    ],
}
