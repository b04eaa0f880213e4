"""Hook code by topic. Each snippet is an expression in `a` and `b`, or statements that return."""

import enum
import functools
import itertools
import math
import operator
from dataclasses import dataclass
from typing import NamedTuple

from differential import digest

import clew


class Point(NamedTuple):
    x: int
    y: int = 4

    def norm(self):
        return abs(self.x) + abs(self.y)


@dataclass(frozen=True)
class Box:
    width: int
    height: int = 2

    @property
    def area(self):
        return self.width * self.height


class Color(enum.Enum):
    RED = 1
    GREEN = 5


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


SCOPE = {
    **{m.__name__: m for m in (clew, functools, itertools, math, operator)},
    **{f.__name__: f for f in (Point, Box, Color, Base, digest, helper, adder, evens)},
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
}

MUST_COMPILE = {
    "arithmetic": [
        *(f"a {op} b" for op in "+ - * // % & | ^ << >> < <= == != > >= and or".split()),  # noqa: SIM905
        *("-a", "+a", "~a", "not a", "a ** abs(b)", "2 ** abs(a)", "a // 4", "a % 8", "a % -3"),
        *("0 <= a < b", "a if b else -a", "(a > 0) + (b > 0)", "(a > 0) & (b > 0) | a"),
    ],
    "number functions": [
        *("a.bit_count()", "a.bit_length()", "digest(divmod(a, b))", "abs(a)", "bool(a)", "int(a)"),
        *("min(a, b)", "max(a, b, 1)", "pow(a, 3)", "math.gcd(a, b)", "math.isqrt(a)"),
        *("math.prod((a, b, 2))", "digest(clew.bits(a))", "a + math.comb(5, 2)"),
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
    ],
    "functions and records": [
        *("helper(a)", "helper(a, b, 1, 2, z=b)", "helper(*(a, b))", "adder(a)(b)"),
        *("Base.double(a)", "DERIVED.triple(a)"),
        *("DERIVED.scaled(a)", "Base.triple(b)", "Point(a).norm()", "Point(a, b)._replace(x=1).x"),
        *("Box(a, height=b).area", "Point(a, b) == (1, 2)"),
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
