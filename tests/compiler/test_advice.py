"""Each refusal names the user's line and a rewrite, which compiles and gives the same answer."""

import ast
import re
import sys
import warnings
from pathlib import Path

import pytest
from differential import Calls, answers, assert_calls_compile, function_of
from snippets import SCOPE

import clew
from clew.compiler.frontend.opcodes import UNSUPPORTED
from clew.compiler.ir import Fault
from clew.engine.translation.program import HISTORY
from clew.engine.walkers.compiled import UNBALANCED
from clew.search.advice import ADVICE, OWN_ADVICE, advice_for, advised
from clew.search.verbs.visiting import uncompiled_costs

HELPERS = """
import array, functools, numpy, random
from dataclasses import dataclass
from typing import NamedTuple

BYTES = numpy.array([200, 100, 7], numpy.uint8)
BYTE_LIST, ROWS, ARRAY = BYTES.tolist(), GRID.tolist(), array.array("i", [4, 5, 6])
ARRAY_LIST, ERFS = list(ARRAY), [math.erf(n) for n in range(9)]
DRAWN, LIMIT = [random.random() for _ in range(9)], 5

def half(x):
    return x / 2

def row(n):
    return [n, n]

cached_half, cached_row = functools.cache(half), functools.cache(row)
cached_pair = functools.cache(lambda n: (n, n))
stale, cleared = functools.cache(lambda n: n * LIMIT), functools.cache(lambda n: n * LIMIT)
stale(7), cleared(7)
LIMIT = 6
cleared.cache_clear()

class Simple:
    def __init__(self, x):
        self.x = x

class Magic(Simple):
    def __getattr__(self, name):
        return 0

@dataclass
class Tagged:
    weight: int
    tag: int = 0

class Link(NamedTuple):
    rest: object

UNDECLARED, DECLARED = Sack(1), Tagged(1, 2)
UNDECLARED.tag = 2

def looping(n, log):
    log.append(n)
    yield n
    if n > 0:
        for x in looping(n - 1, log):
            yield x + 0

def delegating(n, log):
    log.append(n)
    yield n
    if n > 0:
        yield from delegating(n - 1, log)
"""
NAMES = {**SCOPE, "__name__": __name__}
exec(HELPERS, NAMES)
INPUTS = [(0, 1), (1, 2), (2, 0), (2, 2)]

# Some words of the advice, code that gets it, and that code rewritten.
SNIPPETS = [
    ("take the cache off", "int(cached_half(a / 2))", "int(half(a / 2))"),
    ("convert the array", "int(GRID[a].max())", "max(ROWS[a])"),
    (
        "keep to whole numbers",
        "round(a * 4 / 2 & 3) if b > 5 else a",
        "a * 4 // 2 & 3 if b > 5 else a",
    ),
    ("a pair of ints", "abs(complex(a, b)) > 2", "x, y = a, b; return x * x + y * y > 4"),
    (
        "loop over `sorted",
        "d = collections.defaultdict(int); d[a] = 1; return max(set(d), key=abs) < 9",
        "d = collections.defaultdict(int); d[a] = 1; return max(sorted(d), key=abs) < 9",
    ),
    ("as the key", "len({Sack(a)}) if b > 5 else a", "len({Box(a)}) if b > 5 else a"),
    ("declare every field", "Sack(a) == UNDECLARED", "Tagged(a, 2) == DECLARED"),
    ("a simple class", "Magic(a).x", "Simple(a).x"),
    ("compare with `==`", "a is b", "a == b"),
    (
        "sort a set that it loops over",
        "for x in {a, 9}:\n    any(x for _ in TABLE)\nreturn x * 0",
        "x = 0\nfor x in sorted({a, 9}):\n    any(x for _ in TABLE)\nreturn x * 0",
    ),
    (
        "keep no iterator in it",
        "x = TABLE\nfor _ in range(a): x = map(abs, x)\nreturn sum(x)",
        "x = TABLE\nfor _ in range(a): x = list(map(abs, x))\nreturn sum(x)",
    ),
    (
        "make a list",
        "sum(x * y for x, y in zip(evens(a), evens(b)))",
        "sum(x * y for x, y in zip(evens(a), list(evens(b))))",
    ),
    (
        "a flat list",
        "x = [Link(None)]\nfor _ in range(a): x[0] = Link(x[0])\nreturn x[0].rest is None",
        "x = [0]\nfor _ in range(a): x.append(0)\nreturn len(x) == 1",
    ),
    (
        "keep to one type",
        "isinstance([a, 0.5][b % 2], int)",
        "[float(a), 0.5][b % 2].is_integer()",
    ),
    (
        "make the rest where it is used",
        "len([range(a), range(b)][a % 2])",
        "len(range([a, b][a % 2]))",
    ),
    ("compare the values", "f'{a / 4:g}' == '0.5'", "a / 4 == 0.5"),
    (
        "loop over lists",
        "t = a, *range(15); return sum(x for x in t for _ in t for _ in t)",
        "t = [a, *range(15)]; return sum(x for x in t for _ in t for _ in t)",
    ),
    (
        "plain `def`",
        "match {'x': a}:\n    case {'x': x}: return x",
        "d = {'x': a}\nif 'x' in d: return d['x']",
    ),
    ("one by one", "helper(*TABLE[a:][:2])", "helper(TABLE[a], TABLE[a + 1])"),
    ("define it", "a if b < 5 else LIMITS", "a if b < 5 else LIMIT"),
    ("print the solutions", "print(end=''); return a", "a"),
    ("make a list", "next(reversed({a: 1, b: 2}))", "next(reversed(list({a: 1, b: 2})))"),
    ("draw the numbers", "random.choice(TABLE) > -a", "DRAWN[a] > -a"),
    ("draw the numbers", "random.random() < a + 1", "DRAWN[a] < a + 1"),
    ("write it out", "a.to_bytes(2, 'big')[1]", "a % 256"),
    ("convert it to a number", "ARRAY[a]", "ARRAY_LIST[a]"),
    # The advice that a refusal gives itself
    ("convert it with .tolist()", "int(BYTES[a])", "BYTE_LIST[a]"),
    (
        "convert it with `int`",
        "sum(map(int, clew.bits(GRID[2, a])))",
        "sum(clew.bits(int(GRID[2, a])))",
    ),
    (
        "convert them with `bool`",
        "bool(FLAGS[a] * FLAGS[b])",
        "bool(FLAGS[a]) * bool(FLAGS[b]) > 0",
    ),
    ("convert them with `float`", "bool(HALF**a < 1)", "float(HALF) ** a < 1"),
    ("convert it with `float`", "bool(round(HALF * a, 2) < 1)", "round(float(HALF * a), 2) < 1"),
    ("make a table of its values", "math.erf(a) > 0.9", "ERFS[a] > 0.9"),
    ("use an f-string", "spell('{0.x}'.format(Point(a)))", "spell(f'{Point(a).x}')"),
    ("use `zfill` or `rjust`", "spell(f'{a:{b + 1}}')", "spell(str(a).rjust(b + 1))"),
    (
        "loop over `list(...)` of it",
        "x = collections.deque([a])\nfor _ in x:\n    if b > 5: x.rotate()\nreturn x[0]",
        "x = collections.deque([a])\nfor _ in list(x):\n    if b > 5: x.rotate()\nreturn x[0]",
    ),
    ("name each one", "helper(a, **{'z': b})", "helper(a, z=b)"),
    ("use `yield from`", "sum(looping(a, []))", "sum(delegating(a, []))"),
    (
        "import it at the top of the file",
        "if b > 5: import this\nreturn a",
        "if b > 5: import math\nreturn a",
    ),
    (
        "give a key such as `len`",
        "len(sorted([{a, 9}, {a}])[0])",
        "len(sorted([{a, 9}, {a}], key=len)[0])",
    ),
    (
        "sort it first",
        "digest({a: 0, 3: 0}.keys() - {b})",
        "digest(sorted({a: 0, 3: 0}.keys() - {b}))",
    ),
    (
        "return a tuple",
        "x = cached_row(a); x[0] = b; return sum(x)",
        "x = list(cached_pair(a)); x[0] = b; return sum(x)",
    ),
    ("use cache_clear() first", "stale(a)", "cleared(a)"),
]
if sys.version_info >= (3, 12):
    SNIPPETS += [
        (
            "in a loop with `+=`",
            "sum([a / 2, b]) > 1",
            "x = 0\nfor y in a / 2, b: x += y\nreturn x > 1",
        )
    ]


def calling(source):
    return Calls([function_of(source, NAMES)], INPUTS)


@pytest.mark.parametrize(("advice", "refused", "rewritten"), SNIPPETS, ids=[s[0] for s in SNIPPETS])
def test_a_refused_line_gets_one_piece_of_advice(advice, refused, rewritten, monkeypatch):
    monkeypatch.setattr("clew.compiler.frontend.builder.MAX_INSTRUCTIONS", 20_000)
    with pytest.raises(clew.NotCompilable, match=r"^\S+ \(<string>, line \d+\) ") as refusal:
        next(clew.solutions(calling(refused), engine="compiled"))
    assert_advises(str(refusal.value), advice)
    assert answers(calling(refused)) == answers(calling(rewritten))


@pytest.mark.parametrize("part", range(4))
def test_the_rewritten_lines_compile(part):
    assert_calls_compile([function_of(new, NAMES) for *_, new in SNIPPETS[part::4]], INPUTS)


def assert_advises(message, advice):
    given = [one for one in ADVICE if f"({one})" in message]
    assert advice in message
    assert len(given) == 1 or (not given and len(re.findall(OWN_ADVICE, message)) == 1), message


class Steps(clew.Problem):
    """Climbs by ones and twos. The problems below change its hooks."""

    def __init__(self, **fields):
        self.top, self.log = 12, []
        vars(self).update(fields)

    def start(self):
        return 0

    def choices(self, height):
        return [step for step in (1, 2) if height + step <= self.top]

    def extend(self, height, step):
        return height + step

    def is_solution(self, height):
        return height == self.top


LAST = 0


class InGlobal(Steps):
    def extend(self, height, step):
        global LAST
        LAST = step
        return height + LAST


class InField(Steps):
    def extend(self, height, step):
        self.last = step
        return height + self.last


class Visited(Steps):
    revisit = False


class Priced(Steps):
    def cost(self, height):
        return height


class PricedAndVisited(Priced, Visited):
    pass


class Ragged(Steps):
    def cost(self, height):
        return (height,) * (height // 4)


class HalfInFields(Visited):
    def extend(self, height, step):
        self.log.append(step)
        return height + step

    def retract(self, height, step):
        self.log.pop()


class OwnRung:
    def __init__(self, height):
        self.height = height

    def __eq__(self, other):
        return self.height == other.height

    def __hash__(self):
        return self.height


class OnRungs(Visited):
    def start(self):
        return self.rungs[0]

    def choices(self, rung):
        return super().choices(rung.height)

    def extend(self, rung, step):
        return self.rungs[rung.height + step]

    def is_solution(self, rung):
        return rung.height == self.top


class Mixed(Steps):
    def choices(self, height):
        return [True, 2][: self.top - height]


class Growing(Steps):
    def extend(self, height, step):
        return height + step + (height + 2**3000 < 0)


class Reduced(Steps):
    def extend(self, height, step):
        return height + step + (height + 2**3000 % 1009 < 0)


class Trying(Steps):
    def choices(self, height):
        try:
            return [[1], [1, 2]][self.top - height - 1]
        except IndexError:
            return [1, 2]


def depth_by_calls(n):
    return n and 1 + depth_by_calls(n - 1)


def depth_by_stack(n):
    stack, depth = [n], 0
    while n := stack.pop():
        stack.append(n - 1)
        depth += 1
    return depth


class Deep(Steps):
    def extend(self, height, step):
        return height + self.depth(self.calls + step) - self.calls


class Roomy(Steps):
    def extend(self, height, step):
        return height + step + (sum([n for n in range(40_000 + step)]) < 0)  # noqa: C416


class Thrifty(Steps):
    def extend(self, height, step):
        return height + step + (sum(n for n in range(40_000 + step)) < 0)


class Noting(Steps):
    def choices(self, height):
        return super().choices(height) if len(self.log) < 999 else []

    def solution(self, path):
        self.log.append(0)
        return path


class Passing(Steps):
    def choices(self, height):
        self.room = self.top - height
        return [1, 2]

    def allows(self, height, step):
        return self.room >= 0 and height + step <= self.top


class Carrying(Steps):
    def choices(self, height):
        return [(step, self.top - height) for step in (1, 2)]

    def allows(self, height, choice):
        return choice[0] <= choice[1]

    def extend(self, height, choice):
        return height + choice[0]


class Tidy(Steps):
    def allows(self, height, step):
        return self.taken >= 0

    def extend(self, height, step):
        self.taken += 1
        return height + step

    def retract(self, height, step):
        self.taken -= 1


class KeyedByText(Steps):
    def key(self, height):
        return (str(height), "x" * height)


class KeyedByNumber(Steps):
    def key(self, height):
        return height


class KeyedOnward(KeyedByNumber):
    stop_at_solutions = False


class KeyedInPassing(KeyedOnward):
    def key(self, height):
        self.last = height
        return self.last


def tally(problem, engine):
    return [*clew.tally(problem, "key", engine=engine, workers=1).values()]


def count(problem, engine):
    return clew.count(problem, engine=engine, workers=1)


def solve(problem, engine):
    return clew.solve(problem, engine=engine, workers=1)


def best(problem, engine):
    return clew.best(problem, engine=engine, workers=1).solution


def listing(problem, engine):
    return list(clew.solutions(problem, engine=engine, workers=1))


DEEP = sys.getrecursionlimit() - 190
# Some words of the advice, a verb, a problem that gets it, and that problem rewritten.
PROBLEMS = [
    ("keep it in a field", listing, InGlobal(), InField(last=0)),
    ("one number as the cost", best, Ragged(), Priced()),
    ("keep all that changes in the state", solve, HalfInFields(), Visited()),
    ("make the state of", solve, OnRungs(rungs=[*map(OwnRung, range(13))]), Visited()),
    ("offer numbers", listing, Mixed(), Steps()),
    ("keep numbers smaller", listing, Growing(), Reduced()),
    ("test for that case", listing, Trying(), Steps()),
    (
        "a list as its stack",
        listing,
        Deep(depth=depth_by_calls, calls=DEEP),
        Deep(depth=depth_by_stack, calls=DEEP),
    ),
    ("build less", listing, Roomy(top=8), Thrifty(top=8)),
    ("a tuple of fixed length as the key", tally, KeyedByText(), KeyedByNumber()),
    ("the key of a tally change nothing", tally, KeyedInPassing(last=0), KeyedOnward()),
    ("put that in the choices", count, Passing(room=0), Carrying()),
    ("have solution build", listing, Noting(), Steps()),
]


def complaint(verb, problem):
    with warnings.catch_warnings():
        warnings.simplefilter("error", clew.SlowSearchWarning)
        with pytest.raises((clew.NotCompilable, clew.SlowSearchWarning)) as refusal:
            verb(problem, "compiled")
    return str(refusal.value)


@pytest.mark.parametrize(
    ("advice", "verb", "refused", "rewritten"), PROBLEMS, ids=[p[0] for p in PROBLEMS]
)
@pytest.mark.filterwarnings("error::clew.SlowSearchWarning")
def test_a_refused_problem_gets_advice_that_works(advice, verb, refused, rewritten, monkeypatch):
    monkeypatch.setattr("clew.engine.walkers.compiled.PATIENCE", 0)
    monkeypatch.setattr("clew.engine.walkers.compiled.MAX_CELLS", 0)
    message = complaint(verb, refused)
    assert_advises(message, advice)
    assert f" ({__file__}, line " in message
    assert verb(rewritten, "compiled") == verb(refused, "python")


# Some words of the advice, a reason that is given directly, a verb, and a problem that follows it.
REASONS = [
    ("leave out `revisit = False`", uncompiled_costs(PricedAndVisited(), True), best, Priced()),
    ("have retract undo", UNBALANCED, listing, Tidy(taken=0)),
]


@pytest.mark.parametrize(("advice", "reason", "verb", "rewritten"), REASONS, ids=["cost", "undo"])
@pytest.mark.filterwarnings("error::clew.SlowSearchWarning")
def test_other_reasons_get_advice_that_works(advice, reason, verb, rewritten):
    assert_advises(advised(reason, rewritten), advice)
    assert verb(rewritten, "compiled") == verb(
        PricedAndVisited() if verb is best else Steps(), "python"
    )


def test_the_error_the_warning_and_check_say_the_same(monkeypatch):
    monkeypatch.setattr("clew.search.scheduling.compile_policy.WARNING_SECONDS", 0)
    told = complaint(count, Mixed())
    assert clew.check(Mixed()).not_compiled == told
    with pytest.warns(clew.SlowSearchWarning, match=re.escape(told)):
        list(clew.solutions(Mixed(top=23), workers=1))


@pytest.mark.parametrize(
    ("reason", "hook"),
    [
        ("Priced.choices offers something odd", "choices"),
        ("Priced's costs are not numbers", "cost"),
        ("? (?, line 0) raises an exception", "extend"),
    ],
)
def test_a_reason_without_a_line_points_to_a_hook(reason, hook):
    told, line = advised(reason, Priced()), getattr(Priced, hook).__code__.co_firstlineno
    assert told.endswith(f"; see {hook} ({__file__}, line {line})")
    assert "line 0" not in told


# Causes that no rewrite would help: they only choose between compiled ways, or are no hook's doing.
NEED_NONE = (
    r"^lanes have|X builds X|changes data$|offers a set that|are made or changed|in raw code|"
    r"while choices are tested|saved state|saved path|its start is|overwritten its|max_depth|"
    r"little memory|not written to be|^X X, and its tasks"
)
RECOVERED = Fault.NARROW, Fault.LONG, Fault.HALTED


def causes_in_the_source():
    """The words of every refusal, with X for what is filled in."""
    raisers = {"Refusal", "NotCompilable", "NeedsInterpreter", "refuse"}
    for file in Path(clew.__file__).parent.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        if file.parent.name == "recursion":
            continue  # The advice is about hooks.
        if file.name == "writing.py" or not re.search(
            "|".join([*raisers, "fallback_reason"]), text
        ):
            continue  # A `solution` that is refused just runs as Python.
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in raisers:
                words = node.args[0]
            elif isinstance(node, ast.Assign) and "fallback_reason" in ast.unparse(
                node.targets[-1]
            ):
                words = node.value
            else:
                continue
            parts = words.values if isinstance(words, ast.JoinedStr) else [words]
            cause = "".join(str(p.value) if isinstance(p, ast.Constant) else "X" for p in parts)
            if re.search("[a-z]", cause) and cause != "None":
                yield cause


def test_no_cause_goes_without_advice():
    causes = [*causes_in_the_source(), *UNSUPPORTED.values(), HISTORY, UNBALANCED]
    causes += [fault.value for fault in Fault if fault not in {*RECOVERED, Fault.REFUSED}]
    assert len(causes) > 150
    lacking = [
        c for c in causes if not (advice_for(c) or re.search(f"{OWN_ADVICE}|{NEED_NONE}", c))
    ]
    assert not lacking


def test_all_advice_is_followed_here():
    followed = [row[0] for row in SNIPPETS + PROBLEMS + REASONS] + ["in a loop with `+=`"]
    own = [
        c[found.start() :] for c in causes_in_the_source() if (found := re.search(OWN_ADVICE, c))
    ]
    assert not [one for one in [*ADVICE, *own] if not any(words in one for words in followed)]
