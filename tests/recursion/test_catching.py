"""Compiled recursion catches the commonest exceptions itself, and leaves others to Python."""

import random
import textwrap

import pytest
from forcing import SPLIT, Way, compare

PROGRAM = """
import collections, fractions, operator
ROW, TABLE, log = [4, 5], {{0: 7, 2: 0}}, []
def share(total, parts):
    log.append(parts)
    return total // parts
def scan(n):
    for at in range(n + 1):
        log.append(ROW[at])
    return n
def step(n):
{body}
@clew.fast
def search(n):
    log.append(step(n))
    return search(n - 1) + search(n - 2) if n > 0 else 1
print(search(4), log)
"""
CAUGHT = [
    "try: return ROW[n]\nexcept IndexError: return -1",
    "try: x = 'ab'[n - 3] + (str(n) + 'c')[n]\nexcept LookupError: x = '?'\nreturn x",
    "try: x = TABLE[n]\nexcept KeyError: TABLE[n] = x = len(log)\nelse: x += 1\nreturn x",
    "try: return 6 / n\nexcept ZeroDivisionError as error: return 0.5",
    "try: return fractions.Fraction(1, 2) / fractions.Fraction(n)\nexcept: return None",
    "try: return share(6, n) + scan(n)\nexcept (ZeroDivisionError, IndexError): return -1",
    "try: return 1 % TABLE[n]\nexcept KeyError: return -1\nexcept ArithmeticError: return -2",
    "try: return ROW[2]\nexcept Exception: return n",
    "try: return ROW[n]\nexcept IndexError: return -1\nfinally: log.append(9)",
    """
    for divide in operator.floordiv, operator.mod, lambda x, y: y // x:
        try: log.append(divide(n - 1, n))
        except ZeroDivisionError: continue
        log.append(8)
    """,
    """
    while True:
        try: log.append(ROW[n])
        except IndexError: break
        n += 1
    return sum(range(n))
    """,
    """
    try:
        for x in {n, 8, 0}: log.append(8 // x)
    except ZeroDivisionError: return -1
    """,
]
UNUSUAL = [
    "try: return ROW[n]\nexcept KeyError: return -1",
    "try: return TABLE[n]\nexcept KeyError as error: return error.args",
    "try: return TABLE[n]\nexcept KeyError as error: return error",
    "try: return ROW[n]\nexcept IndexError: raise ValueError(n)",
    "try: return ROW[n]\nexcept 3: return -1",
    "try: return collections.defaultdict(int)[n], collections.Counter()[n]\nexcept KeyError: pass",
    "try: return '%d' % 0, ROW[n / 1]\nexcept (ZeroDivisionError, IndexError): return -1",
    "try: return [ROW[at] for at in range(n)], sum(6 // x for x in range(n))\nexcept: return -1",
    "try: return step(n - 1) + 1 if n > 0 else ROW[n + 2]\nexcept IndexError: return n // n",
    """
    def inner():
        try: return ROW[n]
        finally: log.append(9)
    try: return inner()
    except IndexError: return -1
    """,
    """
    def inner():
        for x in {n + 8, 0, 1}:
            if 1 // x: return 1
    try: return inner()
    except ZeroDivisionError: return -1
    """,
]


def check(body, folder, ways):
    body = textwrap.indent(textwrap.dedent(body), "    ")
    return compare(folder, PROGRAM.format(body=body), ways)


@pytest.mark.parametrize("body", CAUGHT)
def test_an_exception_is_caught_in_compiled_code(body, tmp_path):
    outcome, [[site], *_] = check(body, tmp_path, [Way(0), SPLIT])
    assert (outcome.error, site.calls, site.cause) == (None, 1, None)


@pytest.mark.parametrize("body", UNUSUAL)
def test_an_unusual_handler_does_as_in_python(body, tmp_path):
    check(body, tmp_path, [Way(0)])


def statement(chance, depth, in_loop):
    """Random loops, branches and handlers, around lines that may raise."""

    def block(in_loop=in_loop):
        lines = [statement(chance, depth - 1, in_loop) for _ in range(chance.randint(1, 2))]
        return textwrap.indent("\n".join(lines), "    ")

    if not depth:
        simple = ["x += ROW[n - x % 3]", "x = TABLE[x % 3]", "x += share(5, x % 3)", "x += scan(n)"]
        leaving = ["return x", *["break", "continue"] * in_loop]
        return chance.choice([*simple * 2, "log.append(x)", *leaving])
    error = chance.choice(["", "KeyError", "LookupError", "(IndexError, KeyError) as e"])
    return chance.choice(
        [
            lambda: f"for _ in range(n):\n{block(True)}",
            lambda: f"while (turns := turns + 1) < 9:\n{block(True)}",
            lambda: f"if x & 1:\n{block()}",
            lambda: f"try:\n{block()}\nexcept {error}:\n{block()}",
            lambda: f"try:\n{block()}\nexcept ArithmeticError:\n{block()}\nelse:\n{block()}",
        ]
    )()


@pytest.mark.parametrize("seed", range(20))
def test_generated_handlers_do_as_in_python(seed, tmp_path):
    body = textwrap.indent(statement(random.Random(seed), 3, False), "    ")
    check(f"x = turns = n\ntry:\n{body}\nexcept: return -x\nreturn x", tmp_path, [Way(0), Way(2)])
