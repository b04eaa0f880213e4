"""`del`, `import`, `**keywords` and class patterns."""

import pytest
from differential import Calls, assert_calls_compile, function_of

import clew
from clew.engine.build import Build

HELPERS = """
import enum, functools
from dataclasses import dataclass
from typing import NamedTuple

class Point(NamedTuple):
    x: int
    y: int = 9

@dataclass(frozen=True)
class Jump:
    length: int

class Color(enum.Enum):
    RED, BLUE = 1, 2

OPTIONS = {"y": 4, "scale": 2}

def weigh(x, y=1, *, scale=1):
    return (x + 10 * y) * scale

def passing(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper

@passing
def triangle(n):
    return 0 if n <= 0 else n + triangle(n - 1)

def options(x, /, **more):
    more["seen"] = 1
    return x + len(more) + 10 * more.get("x", 7) + sum(more.values())

WRAPPED = passing(weigh)
"""
SCOPE = {"__name__": __name__}
exec(HELPERS, SCOPE)

COMPILED = {
    "del and import": [
        "x = [a]; y = x; del x; x = b; return x + y[0]",
        "f = lambda: a; y = f(); del a; a = y + b; return f()",
        "import math; return math.gcd(a, b)",
        "from itertools import pairwise as two; return sum(y - x for x, y in two([a, b, 1]))",
        "import os.path; from os import path; return len(os.sep + path.sep) + a",
        "from math import nothing; return a",
    ],
    "keywords": [
        "weigh(a, **OPTIONS) + weigh(**OPTIONS, x=b)",
        "weigh(*(a, b), scale=a if b else 3)",
        "weigh(*(a,), y=b, scale=a)",
        "WRAPPED(a, scale=b) + WRAPPED(a, b) + triangle(a)",
        "options(a) + options(b, x=a, z=3)",
        "WRAPPED(a, y=b, **OPTIONS) if a > 1 else 0",
    ],
    "class patterns": [
        """
        match Point(a, b) if a > 0 else Jump(b) if a else None:
            case Point(x, 0): return x
            case Point(y=y, x=1): return 100 + y
            case Jump(n) if n > 0: return 200 + n
            case Jump(): return -1
        return -2
        """,
        """
        match a if b > 0 else "none" if b else None:
            case int(n): return n
            case str(): return 50
            case _: return 60
        """,
        "match (Color.RED, Color.BLUE)[a % 2]:\n    case Color(value=v): return v + b",
        "match Jump(a):\n    case Jump(x, y): return 1\nreturn 0",
    ],
}
REFUSED = {
    "import this; return 0": "imports a module",
    "weigh(a, **{'y': b})": "a hook builds",
}


@pytest.mark.parametrize("topic", COMPILED)
def test_statements_compile(topic):
    assert_calls_compile([function_of(source, SCOPE) for source in COMPILED[topic]])


@pytest.mark.parametrize("source", REFUSED)
def test_refused_with_the_line(source):
    with pytest.raises(clew.NotCompilable, match=rf"line \d+\) .*{REFUSED[source]}"):
        Build(Calls([function_of(source, SCOPE)], [(1, 2)]))
