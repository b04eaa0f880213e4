"""Wide words beside narrow ones, at widths that are and are not powers of two."""

import random

import pytest
from differential import RAISED, Calls, compare, function_of
from generating import SCOPE, THEMES, Writer

import clew
from clew.compiler.heap import Format
from clew.compiler.ir import Fault
from clew.engine.build import Build
from clew.engine.walkers.compiled import Compiled

WIDTHS = [128, 192, 256, 768]
SOURCES = [  # of a wide `a` and a small `b`
    "a >> b & 1",
    "a >> b & 0x7FFF_FFFF_FFFF_FFFF",
    "a >> b",
    "a ^ 1 << b",
    "(b - 70) << b",
    "a << b % 5",
    "(a << 67 | a << 3) & 2**126 - 1",
    "(a << 1) + (a >> 70) + (a >> 5000)",
    "a.bit_count() + 1000 * a.bit_length()",
    "sum(bit.bit_length() for bit in clew.bits(abs(a) & (1 << b) - 1))",
    "(a == 1 << b) + 2 * (a != b) + 4 * (a < b) + 8 * bool(a)",
    "max(a, b) if a & -a > b else ~a",
    "x = [b, 3]; x[b % 2] = b * b // 7; return x[0] + x[1] + int(b / 2)",
    "x = [a, b]; x.append(x[b % 2]); return x[2]",
    "def go(x, n): return (x, n) if n < 9 else go(x ^ 1 << n, n // 2)\nreturn sum(go(a, b))",
]


def edges(bits):
    places = 0, 1, 62, 63, 64, 65, bits // 2, bits - 65, bits - 9
    return [sign * (1 << at) + off for at in places for sign in (1, -1) for off in (0, -1)]


@pytest.mark.parametrize("simd", ["avx512", "none"])
@pytest.mark.parametrize("bits", WIDTHS)
def test_masks_shifts_and_counts(bits, simd, monkeypatch):
    monkeypatch.setenv("CLEW_SIMD", simd)
    rng, format = random.Random(bits), Format(bits)
    amounts = [0, 1, 63, 64, 65, 127, bits - 10, bits - 2, bits - 1, bits, bits + 70]
    masks = edges(bits) + [rng.getrandbits(bits - 8) for _ in range(8)]
    inputs = [(a, b) for a in masks for b in rng.sample(amounts, 2)]
    problem = Calls([function_of(source, {"clew": clew}) for source in SOURCES], inputs)
    for case, at, *_ in compare(problem, [format]):
        result = problem.result(case, *inputs[at])
        is_far = inputs[at][1] >= bits - 1
        assert is_far or result == RAISED or not format.holds([result]), SOURCES[case]


@pytest.mark.parametrize("theme", [None, *THEMES])
def test_random_code(theme):
    rng = random.Random(str(theme))
    format = Format(rng.choice(WIDTHS))
    small, functions = [*range(-2, 12)], []
    inputs = [(rng.choice(edges(format.bits) + small), rng.choice(small)) for _ in range(30)]
    for _ in range(2):
        source = Writer(rng, [*small, 64, 1 << 70], THEMES.get(theme)).function()
        functions.append(function_of(source, SCOPE))
    problem = Calls(functions, inputs)
    compare(problem, [format] if Build(problem).formats[-1].bits > 64 else None)


def test_counters_and_indexes_stay_narrow():
    source = "x = 0\nfor i in range(b): x |= 1 << [3, 1, 4][i % 3] * i\nreturn a & x"
    build = Build(Calls([function_of(source)], [(1 << 700, 90)]))
    module = build.depth_first(build.first).module
    ops = [op for op in module.functions[0].ops() if op.dest and op.line.function == "f"]
    wide = {op.name for op in ops if op.dest not in module.narrow}
    assert module.format.bits == 768 and "shl" in wide and not wide & {"mul", "mod"}


def test_a_lost_bet_costs_only_a_compile():
    source = "x = 0\nfor _ in range(b): x += 1000\nreturn x * x * x ^ a"
    problem = Calls([function_of(source)], [(1 << 200, 5), (1 << 200, 5000)])
    walker = Compiled(Build(problem))
    walker.restart()
    assert walker.code.fault(walker.run(100, 100))[0] is Fault.NARROW
    assert not compare(problem)
