"""Random code, on numbers at the edges of each word, must fault or give Python's answer.

For a longer run, pass `--hypothesis-profile thorough`.
"""

import pytest
from differential import Calls, compare, function_of
from generating import EDGES, SCOPE, Writer
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st
from lanes import FORMS, INPUTS, compare_lanes, lane_code

import clew
from clew.engine.build import Build
from clew.engine.compiler.image import Format

WORDS = [Format(64), Format(64, signed=False), Format(128)]
LANES = [Format(32), Format(32, signed=False), *WORDS[:2]]
SIMD = ["avx512", "avx2", "none"]


def randomly(share):
    """An example costs a compile, so there are few, and each holds many functions."""
    examples = max(1, settings().max_examples // share)
    few = settings(max_examples=examples, phases=[Phase.generate])
    return lambda test: few(given(random=st.randoms(use_true_random=True))(test))


def numbers(format):
    return [n for n in EDGES if format.holds([n])] + [*range(12)] * 3


def pairs(random, format):
    return [tuple(random.choices(numbers(format), k=2)) for _ in range(INPUTS)]


def functions(random, format, count, fits, heap=False):
    found = []
    while len(found) < count:
        source = Writer(random, numbers(format), heap).function()
        if fits(function := function_of(source, SCOPE)):
            note(f"case {len(found)}:\n{source}")
            found.append(function)
    return found


def check_depth_first(random, format):
    def fits(function):
        return format in Build(Calls([function], inputs), lanes=False).formats

    inputs = pairs(random, format)
    note(inputs)
    problem = Calls(functions(random, format, 6, fits, heap=format.signed), inputs)
    assert len({path[:2] for path in compare(problem, [format])}) < 6 * INPUTS


def check_lanes(random, form, format):
    def fits(function):
        return lane_code(FORMS["bits"]([function], inputs, format), format)

    inputs = pairs(random, format)
    note(inputs)
    problem = FORMS[form](functions(random, format, 3, fits), inputs, format)
    return compare_lanes(problem, lane_code(problem, format))


@pytest.mark.parametrize("format", WORDS, ids=str)
@randomly(share=15)
def test_depth_first(format, random):
    check_depth_first(random, format)


@pytest.mark.parametrize("simd", SIMD)
@pytest.mark.parametrize("form", FORMS)
@randomly(share=30)
def test_lanes(form, simd, random):
    format = LANES[(SIMD.index(simd) + [*FORMS].index(form)) % len(LANES)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLEW_SIMD", simd)
        assert any(check_lanes(random, form, format) for _ in range(5))


MACHINE = """
class Machine(clew.Problem):
    def start(self):
        return 0, {constant}, {constant}

    def choices(self, state):
        depth, x, y = state
        a, b, t = x, y, (y, x)
        return CHOICES

    def allows(self, state, a):
        depth, x, y = state
        b, t = depth, (y, x)
        return depth < 7 and ({test} or a & 2)

    def extend(self, state, a):
        depth, x, y = state
        b, t = depth, (y, x)
        return depth + 1, ((x {operator} a) << {digit}) {operator} {name}, {number}

    def is_solution(self, state):
        depth, x, y = state
        return depth > 4 and (x {operator} y) & 3 == 1
"""
CHOICES = [
    "clew.bits(~({name} | {number}) & 15)",
    "clew.bits({name} & ({name} & 7 | 2))",
    "range({name} & 1, {few} + 1)",
    "range(3, {few} - 3, -2)",
    "range(-1, 2)",
    "(2, 3, 9)",
    "(i for i in (1, 2, 6) if {test} or i > 1)",
]


def outcome(problem, engine):
    search = clew.Search(problem, engine=engine, workers=1)
    try:
        return search.count(), search.stats.nodes, search.stats.tests
    except (ArithmeticError, IndexError, ValueError):
        return "raises"


def check_machine(random):
    writer = Writer(random, numbers(random.choice(LANES)), heap=False)
    source = writer.fill([MACHINE.replace("CHOICES", random.choice(CHOICES))], 3)
    note(source)
    exec(source, scope := {"clew": clew, **SCOPE})
    assert outcome(scope["Machine"](), "compiled") == outcome(scope["Machine"](), "python")


@randomly(share=4)
def test_states_that_outgrow_a_word(random):
    check_machine(random)
