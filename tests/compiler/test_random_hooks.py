"""Random code, on numbers at the edges of each word, must fault or give Python's answer.

For a longer run, pass `--hypothesis-profile thorough`.
"""

import pytest
from differential import Calls, answers, compare, function_of
from generating import EDGES, SCOPE, THEMES, Writer
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st
from lanes import FORMS, INPUTS, compare_lanes, lane_code

import clew
from clew.compiler.heap import Format
from clew.engine.build import Build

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


def functions(random, format, count, fits, theme=None):
    found = []
    while len(found) < count:
        source = Writer(random, numbers(format), theme).function()
        if fits(function := function_of(source, SCOPE)):
            note(f"case {len(found)}:\n{source}")
            found.append(function)
    return found


def check_depth_first(random, format, theme):
    def fits(function):
        return format in Build(Calls([function], inputs), lanes=False).formats

    inputs = pairs(random, format)
    note(inputs)
    problem = Calls(functions(random, format, 2 if theme else 4, fits, THEMES.get(theme)), inputs)
    compare(problem, [format])


def check_lanes(random, form, format, theme=None):
    def fits(function):
        return lane_code(FORMS["bits"]([function], inputs, format), format)

    inputs = pairs(random, format)
    note(inputs)
    problem = FORMS[form](functions(random, format, 3, fits, THEMES.get(theme)), inputs, format)
    return compare_lanes(problem, lane_code(problem, format))


@pytest.mark.parametrize(
    ("format", "theme"),
    [*((format, None) for format in WORDS), *((Format(64), theme) for theme in THEMES)],
    ids=str,
)
@randomly(share=30)
def test_depth_first(format, theme, random):
    check_depth_first(random, format, theme)


@randomly(share=30)
def test_floats_in_lanes(random):
    assert any(check_lanes(random, "bits", Format(64), "floats") for _ in range(5))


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


@pytest.fixture(autouse=True)
def counts_go_path_by_path(monkeypatch):
    monkeypatch.setattr("clew.search.verbs.counting.WORTH_A_TRIAL", float("inf"))


def outcome(problem, engine):
    search = clew.Search(problem, engine=engine, workers=1)
    try:
        return search.count(), search.stats.nodes, search.stats.tests
    except (ArithmeticError, IndexError, ValueError):
        return "raises"


def check_machine(random):
    writer = Writer(random, numbers(random.choice(LANES)))
    source = writer.fill([MACHINE.replace("CHOICES", random.choice(CHOICES))], 3)
    note(source)
    exec(source, scope := {"clew": clew, **SCOPE})
    assert outcome(scope["Machine"](), "compiled") == outcome(scope["Machine"](), "python")


@randomly(share=6)
def test_states_that_outgrow_a_word(random):
    check_machine(random)


IN_PLACE = """
class InPlace(clew.Problem):
    def start(self):
        a, b = 2, 3
        {start}
        self.{fields} = {names}
        self.saved = []
        return 0, 1

    def choices(self, state):
        return [{item} for i in range(3)] if state[0] < 4 else []

    def extend(self, state, a):
        b, x = state
        y, t = a, state
        {names} = self.{fields}
        self.saved.append(({copies}))
{block}
        self.{fields} = {names}
        return b + 1, ({number}) % 1000

    def retract(self, state, a):
        self.{fields} = self.saved.pop()

    def is_solution(self, state):
        return state[0] == 4 and state[1] & 1
"""
COPIES = {
    "lists": "u[:], v[:], [row[:] for row in g], s",
    "sets and dicts": "set(s), z, dict(d)",
    "None and strings": "m, n, w, k[:]",
}


def check_in_place(random, name):
    """Fields that hooks keep replacing, so that memory is pinned and taken back all the time."""
    theme = THEMES[name]
    writer, names = Writer(random, range(9), theme), theme.start.split(" = ")[0]
    lines = [writer.fill(theme.statements, 2) for _ in range(4)]
    source = IN_PLACE.format(
        start=theme.start,
        names=names,
        fields=names.replace(", ", ", self."),
        copies=COPIES[name],
        item=random.choice(["i", "i * 5 + state[1]"]),
        block="\n".join(f"        {line}" for line in lines),
        number=" + ".join(writer.fill(theme.numbers, 2) for _ in range(3)),
    )
    note(source)
    exec(source, scope := {"clew": clew, **SCOPE})
    try:
        answers(scope["InPlace"]())
    except (ArithmeticError, LookupError):
        return False
    compare(scope["InPlace"]())
    return True


@pytest.mark.parametrize("theme", COPIES)
@randomly(share=30)
def test_changes_in_place(theme, random):
    assert any(check_in_place(random, theme) for _ in range(200))


def test_lanes_that_wait_in_a_loop_are_not_skipped():
    source = """
    while True:
        if a & 1:
            if b > 0:
                a -= 1
                continue
            b = 1000 // (b + 9) % 77
        if b != 99:
            return b
    """
    inputs = [(at % 4, at // 4 - 1) for at in range(INPUTS)]
    problem = FORMS["bits"]([function_of(source)], inputs, Format(32))
    assert compare_lanes(problem, lane_code(problem, Format(32))) == INPUTS
